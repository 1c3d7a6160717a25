#include "engine/opening.h"

#include "base/random.h"
#include "core/rules.h"
#include "engine/capabilities.h"
#include "notation/fen.h"

enum {
    VARIED_PLIES = 4, // a search of several lines is shallower, and the game soon turns sharp
    MARGIN = 40,      // centipawns, which cost at most a twentieth of a point
};

bool opening_is_varied(const History *history) {
    return capabilities_of(history->start.rules)->varies_openings &&
           history->count < VARIED_PLIES && fen_is_usual_start(&history->start);
}

void opening_choose(SearchReport *report, const Position *position, uint64_t seed) {
    SearchLine *lines = report->lines;
    bool has_choice = report->depth > 0 && !lines[0].mate;
    int count = 1;
    while (has_choice && count < report->line_count &&
           lines[count].score >= lines[0].score - MARGIN) {
        count++;
    }
    Random random = {random_mix(seed) ^ position_key(position)};
    lines[0] = lines[random_below(&random, count)];
    report->line_count = 1;
}
