#include "engine/capabilities.h"

#include "base/array.h"
#include "losing/search/search.h"
#include "rules/losing/rules.h"
#include "rules/series/rules.h"
#include "series/search/search.h"

#define SERIES_CAPABILITIES                                                                        \
    .searcher = &SERIES_SEARCHER, .bench = {.positions = 6, .moves_between = 7, .depth = 4},       \
    .centipawns_per_logit = SERIES_CENTIPAWNS_PER_LOGIT, .has_series_solver = true,                \
    .has_mate_finder = true, .puzzles = MATE_PUZZLES

static const Capabilities DECLARED[] = {
    {.rules = &LOSING_RULES,
     .searcher = &LOSING_SEARCHER,
     .bench = {.positions = 8, .moves_between = 4, .depth = 6},
     .centipawns_per_logit = CENTIPAWNS_PER_LOGIT,
     .wdl_model = &LOSING_WDL_MODEL,
     .varies_openings = true,
     .has_solver = true,
     .has_tablebase = true,
     .has_antichess960 = true,
     .puzzles = WIN_PUZZLES},
    {.rules = &TREMENDOUS_RULES, SERIES_CAPABILITIES},
    {.rules = &ITALIAN_RULES, SERIES_CAPABILITIES},
    {.rules = &SCOTTISH_RULES, SERIES_CAPABILITIES},
};

const Capabilities *capabilities_of(const Rules *rules) {
    static const Capabilities NONE = {0};
    for (int i = 0; i < COUNT_OF(DECLARED); i++) {
        if (DECLARED[i].rules == rules) {
            return &DECLARED[i];
        }
    }
    return &NONE;
}
