#pragma once

#include "core/rules.h"

extern const Rules TREMENDOUS_RULES;
extern const Rules ITALIAN_RULES;
extern const Rules SCOTTISH_RULES;
