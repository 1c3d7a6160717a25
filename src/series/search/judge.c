#include "series/search/judge.h"

#include "series/eval/evaluate.h"

enum { MAX_EVALUATION = 20000 };

void judge_free(Judge *judge) {
    hunt_free(&judge->hunt);
    beam_free(&judge->replies);
}

static bool reaches_ten_series(const Hearing *hearing) {
    const Position *start = &hearing->history->position;
    SeriesBoard before = series_board_of(start);
    bool has_captured =
        bits256_count(series_occupied(hearing->end)) < bits256_count(series_occupied(&before));
    return !hearing->history->ignores_ten_series && !has_captured &&
           start->clock + (start->played == 0) >= TEN_SERIES;
}

static bool is_draw(const Hearing *hearing) {
    return hearing->end->series > MAX_SERIES || series_is_dead(hearing->end) ||
           reaches_ten_series(hearing);
}

// Each series wins material that the next wins back, so the truth lies between the two ends.
static int weigh_exchange(const Hearing *hearing, const Beam *replies) {
    Color player = opponent_of(hearing->end->side);
    if (replies->count == 0 && !series_in_check(hearing->end, hearing->end->side)) {
        return 0; // stalemate
    }
    const SeriesBoard *after = replies->count > 0 ? &replies->nodes[0].board : hearing->end;
    int score = (series_evaluate(hearing->end, player) + series_evaluate(after, player)) / 2;
    return max_int(-MAX_EVALUATION, min_int(score, MAX_EVALUATION));
}

bool judge_series(Judge *judge, const Hearing *hearing, int *score) {
    *score = 0;
    if (is_draw(hearing)) {
        return true;
    }
    series_guide(&judge->guide, hearing->end, 0, 0);
    BeamRequest reply = {.start = hearing->end,
                         .guide = &judge->guide,
                         .width = max_int(1, hearing->width / 8),
                         .budget = hearing->budget};
    if (!beam_start(&judge->replies, &reply)) {
        return false;
    }
    beam_finish(&judge->replies);
    *score = weigh_exchange(hearing, &judge->replies);
    if (*score <= hearing->to_beat) {
        return true;
    }
    reply.width = hearing->width;
    if (!hunt_mate(&judge->hunt, reply)) {
        return false;
    }
    // The longer the mate, the likelier the opponent is to miss it.
    *score = judge->hunt.length > 0 ? ALLOWS_MATE_SCORE + judge->hunt.length : *score;
    return true;
}
