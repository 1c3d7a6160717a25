#include "engine/capabilities.h"

#include "base/array.h"
#include "losing/search/search.h"
#include "rules/losing/rules.h"
#include "rules/series/rules.h"
#include "series/search/search.h"

static const Capabilities LOSING = {
    .searcher = &LOSING_SEARCHER,
    .bench = {.positions = 8, .moves_between = 4, .depth = 6},
    .has_network = true,
    .has_wdl = true,
    .varies_openings = true,
    .has_solver = true,
    .has_tablebase = true,
    .has_antichess960 = true,
    .puzzles = WIN_PUZZLES,
};

static const Capabilities SERIES = {
    .searcher = &SERIES_SEARCHER,
    .bench = {.positions = 6, .moves_between = 7, .depth = 4},
    .has_mate_finder = true,
    .puzzles = MATE_PUZZLES,
};

static const struct {
    const Rules *rules;
    const Capabilities *capabilities;
} DECLARED[] = {
    {&LOSING_RULES, &LOSING},
    {&TREMENDOUS_RULES, &SERIES},
    {&ITALIAN_RULES, &SERIES},
    {&SCOTTISH_RULES, &SERIES},
};

const Capabilities *capabilities_of(const Rules *rules) {
    static const Capabilities NONE = {0};
    for (int i = 0; i < COUNT_OF(DECLARED); i++) {
        if (DECLARED[i].rules == rules) {
            return DECLARED[i].capabilities;
        }
    }
    return &NONE;
}
