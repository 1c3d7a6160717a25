// A selective negamax over whole series, which finds the opponent's best reply to a candidate. At
// each ply it generates series, drops those that allow a mate, and follows the best few with a
// narrower beam. It does not heed the ten-series rule.
#include "series/search/player.h"

enum {
    NARROWING = 4, // of the beams, for each series further ahead
    REPLIES_FOLLOWED = 3,
    LONGEST_SHORT_SERIES = 6, // after a longer one, the search goes no deeper
    MATE_BEAM_WIDENING = 2,
};

void lookahead_start(Lookahead *lookahead, const SeriesWeights *weights, int max_mate_moves) {
    lookahead->weights = weights;
    lookahead->max_mate_moves = max_mate_moves;
    for (int ply = 0; ply < MAX_LOOKAHEAD_PLIES; ply++) {
        lookahead->killers[ply].count = 0;
    }
}

static bool allows_mate(const Lookahead *lookahead, SeriesWorker *worker, KillerMates *killers,
                        const SeriesBoard *end, int width) {
    MoveLine mate;
    if (killers_refute(killers, worker, end, &mate)) {
        return true;
    }
    MateBeamRequest request = {end, NULL, width, lookahead->max_mate_moves};
    bool is_found = SIMD_CHOOSE(mate_beam_run)(worker, &request, &mate);
    if (is_found) {
        killers_add(killers, &mate);
    }
    return is_found;
}

const ScoredSeries *lookahead_search(Lookahead *lookahead, SeriesWorker *worker,
                                     const SeriesBoard *board, int width, int ply) {
    const SeriesWeights *weights = lookahead->weights;
    KillerMates *killers = &lookahead->killers[ply];
    ScoredSeries *replies = lookahead->replies[ply];
    GeneratorRequest request = {
        weights, board, NULL, killers, width, 0, min_int(3 + width, MAX_REPLIES)};
    int count = SIMD_CHOOSE(generate_series)(worker, &request, replies);
    bool goes_on = ply + 1 < MAX_LOOKAHEAD_PLIES && width >= NARROWING &&
                   board->series <= LONGEST_SHORT_SERIES;
    const ScoredSeries *best = NULL;
    int best_value = 0;
    for (int i = 0, wanted = goes_on ? REPLIES_FOLLOWED : 1; i < count && wanted > 0; i++) {
        ScoredSeries *reply = &replies[i];
        if (!reply->is_draw &&
            allows_mate(lookahead, worker, killers, &reply->end, MATE_BEAM_WIDENING * width)) {
            continue;
        }
        int value = reply->score;
        if (goes_on && !reply->is_draw) {
            const ScoredSeries *answer =
                lookahead_search(lookahead, worker, &reply->end, width / NARROWING, ply + 1);
            // Only the choice among replies changes, so that scores of any depth stay comparable.
            value += answer ? -(answer->score + reply->score) * weights->reply_percent / 100
                            : weights->no_defence;
        }
        if (!best || value > best_value) {
            best = reply;
            best_value = value;
        }
        wanted--;
    }
    return best;
}
