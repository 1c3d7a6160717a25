#include "io/review_json.h"

#include <math.h>

#include "engine/chances.h"
#include "io/json.h"
#include "io/position_json.h"

static json_t *evaluation_json(const ReviewStep *step) {
    if (!step->has_score) {
        return json_null();
    }
    int score = review_score_for(step, WHITE);
    int turns = score > 0 ? score_turns_to_end(step->score) : -score_turns_to_end(step->score);
    return json_pack("{si so sf}", "score", score, "mate",
                     score_is_forced(score) ? json_integer(turns) : json_null(), "expected",
                     chances_expected(step->position.rules, score));
}

static json_t *turn_json(const History *game, const ReviewStep *step, const ReviewStep *next) {
    json_t *moves = json_array();
    for (size_t ply = step->ply; ply < next->ply; ply++) {
        json_array_append_new(moves, json_move(game->steps[ply].move));
    }
    return json_pack("{ss so so ss? sb so ss ss sb}", "side", json_color_name(step->position.side),
                     "moves", moves, "eval", evaluation_json(next), "mark", mark_name(step->mark),
                     "misses_win", step->misses_win, "better",
                     json_moves(step->best, review_better_length(step)), "before",
                     verdict_name(step->verdict), "after", verdict_name(review_verdict_after(step)),
                     "throws_win", review_throws_win(step));
}

json_t *review_json(const Review *review) {
    json_t *turns = json_array();
    for (size_t i = 1; i < review->count; i++) {
        json_array_append_new(turns,
                              turn_json(review->game, &review->steps[i - 1], &review->steps[i]));
    }
    return turns;
}

json_t *review_graph_json(const Review *review) {
    json_t *graph = json_array();
    for (const ReviewStep *step = review->steps; step < review->steps + review->count; step++) {
        double expected = chances_expected(step->position.rules, review_score_for(step, WHITE));
        json_array_append_new(graph, step->has_score ? json_integer(lround(1000 * expected))
                                                     : json_null());
    }
    return graph;
}

json_t *review_result_json(const Review *review, Error *error) {
    json_auto_t *better = json_array();
    for (const ReviewStep *step = review->steps; step + 1 < review->steps + review->count; step++) {
        json_t *san = san_line_json(step->position, step->best, review_better_length(step), error);
        if (!san) {
            return NULL;
        }
        json_array_append_new(better, san);
    }
    return json_pack("{so so sO}", "turns", review_json(review), "graph", review_graph_json(review),
                     "better_san", better);
}
