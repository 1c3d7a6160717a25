// A selective negamax over whole series, which finds the opponent's best reply to a candidate. At
// each ply it generates series, drops those that allow a mate, and follows the best few with a
// narrower beam.
#include "series/search/player.h"

enum {
    NARROWING = 4, // of the beams, for each series further ahead
    REPLIES_FOLLOWED = 3,
    LONGEST_SHORT_SERIES = 6, // after a longer one, the search goes no deeper
    MATE_BEAM_WIDENING = 2,
};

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
                                     const SeriesState *node, int width, int ply) {
    const SeriesWeights *weights = lookahead->evaluator.weights;
    KillerMates *killers = killers_against(lookahead->killers, &node->board);
    ScoredSeries *replies = lookahead->replies[ply];
    GeneratorRequest request = {lookahead->evaluator,
                                &node->board,
                                .killers = killers,
                                .width = width,
                                .wanted = min_int(3 + width, MAX_REPLIES),
                                .draws_if_quiet =
                                    lookahead->has_ten_series && series_may_be_tenth(node)};
    int count = SIMD_CHOOSE(generate_series)(worker, &request, replies);
    bool goes_on = ply + 1 < MAX_LOOKAHEAD_PLIES && width >= NARROWING &&
                   node->board.series <= LONGEST_SHORT_SERIES;
    const ScoredSeries *best = NULL;
    for (int i = 0, wanted = goes_on ? REPLIES_FOLLOWED : 1; i < count && wanted > 0; i++) {
        ScoredSeries *reply = &replies[i];
        if (!series_ends_game(reply) &&
            allows_mate(lookahead, worker, killers, &reply->end, MATE_BEAM_WIDENING * width)) {
            continue;
        }
        reply->score = tested_score(weights, reply);
        if (goes_on && !reply->is_draw) {
            SeriesState child = {reply->end, series_clock_after(node, &reply->end)};
            const ScoredSeries *answer =
                lookahead_search(lookahead, worker, &child, width / NARROWING, ply + 1);
            reply->score += answer ? -(answer->score + reply->score) * weights->reply_percent / 100
                                   : weights->no_defence;
        }
        best = !best || reply->score > best->score ? reply : best;
        wanted--;
    }
    return best;
}
