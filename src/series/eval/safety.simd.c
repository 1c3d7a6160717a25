#include "series/eval/safety.h"

#include "series/eval/guide.h"

enum {
    PATTERNS_COUNTED = 4,
    PATTERN_MARGIN = 24,
    SUSPECTS = 6,
    SUSPECT_MARGIN = 32,
    // Past this length, a longer series adds nothing to the danger.
    LONGEST_THREAT = 24,
    MAX_EVALUATION = 20000,
};

// By how much the cheapest mate misses a series of `moves`, but no more than `margin`.
static int slack_of(const Weights *weights, const Ranking *ranking, int moves, int margin) {
    if (ranking->count == 0) {
        return margin;
    }
    int cost = ranking->costs[0];
    for (int i = 1; i < min_int(ranking->count, PATTERNS_COUNTED); i++) {
        cost -= max_int(0, ranking->costs[0] + PATTERN_MARGIN - ranking->costs[i]) *
                weights->second_pattern / 100;
    }
    return cost - moves * MOVE_COST;
}

static void rank_threats(const SeriesBoard *board, int bar, const Ranking *suspects, Scene *scene,
                         Ranking *ranking) {
    Random random = {0}; // the same position must get the same score
    scene_start(scene, board, bar / MOVE_COST + 1, &random);
    if (suspects) {
        patterns_rerank(scene, &(RankingRequest){PATTERNS_COUNTED, bar, PATTERN_MARGIN}, suspects,
                        ranking);
    } else {
        patterns_rank(scene, &(RankingRequest){SUSPECTS, bar, SUSPECT_MARGIN}, ranking);
    }
}

static int penalty_for_promotion(const Weights *weights, Scene *scene, int moves) {
    const SeriesBoard *board = scene->terrain.board;
    if (!bb256_any(series_men_of(board, board->side, PAWN))) {
        return 0;
    }
    Destinations goal = goal_of(BB256_NONE);
    goal.squares[PAWN] = promotion_rank256(board->side);
    int needed = reach_goal(scene_reach(scene, NO_SQUARE), &goal, moves - 1);
    return weights->promotion * clamp_int(moves - needed, 0, 6);
}

static SeriesBoard with_turn(const SeriesBoard *board, Color side) {
    SeriesBoard turned = *board;
    turned.side = side;
    return turned;
}

void safety_danger(const DangerRequest *request, Scene *scene, Danger *danger) {
    const Weights *weights = request->weights;
    const SeriesBoard *board = request->board;
    SeriesBoard turned = with_turn(board, opponent_of(request->player));
    int moves = min_int(request->series + 1, LONGEST_THREAT);
    bool is_check = board->side != request->player &&
                    series_is_attacked(board, board->kings[board->side], request->player);
    rank_threats(&turned, moves * MOVE_COST + weights->far_margin, request->suspects, scene,
                 &danger->patterns);
    int slack = slack_of(weights, &danger->patterns, moves, weights->far_margin) +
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
    safety_danger(&(DangerRequest){weights, end, player, end->series - 1}, scene, &danger);
    SeriesBoard turned = with_turn(end, player);
    int moves = min_int(end->series + 1, LONGEST_THREAT);
    Ranking threats;
    rank_threats(&turned, moves * MOVE_COST + weights->threat_margin, NULL, scene, &threats);
    int slack = slack_of(weights, &threats, moves, weights->threat_margin);
    int score = guide_total(weights, end, player) - danger.penalty +
                weights->threat * (weights->threat_margin - slack) / MOVE_COST;
    return clamp_int(score, -MAX_EVALUATION, MAX_EVALUATION);
}
