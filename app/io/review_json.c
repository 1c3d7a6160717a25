#include "io/review_json.h"

#include <math.h>

#include "engine/chances.h"
#include "game/pgn_writer.h"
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

// The reviewed line as `analyse` would write it, or NULL.
static json_t *annotated_pgn_json(const Review *review, Error *error) {
    const History *line = review->game;
    Game game = {0};
    bool is_built = game_start(&game, &line->start, error);
    game.main_line.ten_series = line->ten_series;
    for (size_t ply = 0; is_built && ply < line->count; ply++) {
        is_built = game_play(&game, line->steps[ply].move, error);
    }
    is_built = is_built && annotate_game(&game, review, error);
    char *pgn = is_built ? pgn_to_string(&game, error) : NULL;
    json_t *text = pgn ? json_text(pgn) : NULL;
    free(pgn);
    game_free(&game);
    return text;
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
    json_t *pgn = annotated_pgn_json(review, error);
    return pgn ? json_pack("{so so sO so}", "turns", review_json(review), "graph",
                           review_graph_json(review), "better_san", better, "pgn", pgn)
               : NULL;
}
