#pragma once

#include "core/rules.h"

extern const Rules TREMENDOUS_RULES;
