#include "series/eval/safety.h"

#include "series/eval/guide.h"

enum {
    PATTERNS_COUNTED = 4,
    PATTERN_MARGIN = 24,
    // Past this length, a longer series adds nothing to the danger.
    LONGEST_THREAT = 24,
    MAX_EVALUATION = 20000,
};

// By how much the cheapest mate misses a series of `moves`, but no more than `margin`.
static int find_slack(const Weights *weights, const SeriesBoard *board, int moves, int margin,
                      Scene *scene, Ranking *ranking) {
    Random random = {0}; // the same position must get the same score
    int bar = moves * MOVE_COST + margin;
    scene_start(scene, board, bar / MOVE_COST + 1, &random);
    patterns_rank(scene, PATTERNS_COUNTED, bar, PATTERN_MARGIN, ranking);
    if (ranking->count == 0) {
        return margin;
    }
    int cost = ranking->costs[0];
    for (int i = 1; i < ranking->count; i++) {
        cost -= (ranking->costs[0] + PATTERN_MARGIN - ranking->costs[i]) * weights->second_pattern /
                100;
    }
    return cost - moves * MOVE_COST;
}

static int penalty_for_promotion(const Weights *weights, Scene *scene, int moves) {
    const SeriesBoard *board = scene->terrain.board;
    if (!bits256_any(series_men_of(board, board->side, PAWN))) {
        return 0;
    }
    Goal goal = {{[PAWN] = rank256(board->side == WHITE ? 7 : 0)}};
    int needed = reach_goal(scene_reach(scene, NO_SQUARE), &goal, moves - 1);
    return weights->promotion * max_int(0, min_int(moves - needed, 6));
}

static SeriesBoard with_turn(const SeriesBoard *board, Color side) {
    SeriesBoard turned = *board;
    turned.side = side;
    return turned;
}

void safety_danger(const Weights *weights, const SeriesBoard *board, Color player, int series,
                   Scene *scene, Danger *danger) {
    SeriesBoard turned = with_turn(board, opponent_of(player));
    int moves = min_int(series + 1, LONGEST_THREAT);
    bool is_check =
        board->side != player && series_is_attacked(board, board->kings[board->side], player);
    int slack = find_slack(weights, &turned, moves, weights->far_margin, scene, &danger->patterns) +
                is_check * weights->check_delay;
    danger->penalty = (weights->far_danger * max_int(0, weights->far_margin - slack) +
                       weights->near_danger * max_int(0, weights->near_margin - slack)) /
                          MOVE_COST +
                      penalty_for_promotion(weights, scene, moves - is_check) -
                      is_check * weights->check;
}

int safety_evaluate(const Weights *weights, const SeriesBoard *end, Scene *scene) {
    Color player = opponent_of(end->side);
    Danger danger;
    safety_danger(weights, end, player, end->series - 1, scene, &danger);
    SeriesBoard turned = with_turn(end, player);
    int slack = find_slack(weights, &turned, min_int(end->series + 1, LONGEST_THREAT),
                           weights->threat_margin, scene, &danger.patterns);
    int score = guide_total(weights, end, player) - danger.penalty +
                weights->threat * (weights->threat_margin - slack) / MOVE_COST;
    return max_int(-MAX_EVALUATION, min_int(score, MAX_EVALUATION));
}
