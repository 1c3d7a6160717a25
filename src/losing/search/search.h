#pragma once

#include "core/search.h"

// Iterative alpha-beta for Losing Chess.
extern const Searcher LOSING_SEARCHER;
