#pragma once

#include <glib.h>
#include <stdio.h>

#include "base/error.h"

// For `return FAIL_WITH(...)`: moves GLib's error into ours, and is false.
#define FAIL_WITH(error, cause) (error_take(error, cause), false)

void error_take(Error *error, GError *cause);

// Replaces the file in one step, so that a failure leaves what was there before.
bool file_save(const char *path, const char *text, Error *error);
