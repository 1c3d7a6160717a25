#pragma once

#define DRILL_TABLES ""
