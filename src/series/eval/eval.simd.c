// The evaluation is the sum of material, king tropism, a penalty for the opponent's cheapest mating
// plans and promotions, and a bonus for the player's own plans. It is not symmetric: it judges the
// end of a series for the side that played it, and the opponent moves next.
#include "series/eval/eval.h"

#include <string.h>

// Among two hundred pieces one counts for little, and stands in the way of those behind it. Among
// twenty it counts for much.
static void find_material(const SeriesWeights *weights, const SeriesBoard *board,
                          int material[ROLE_COUNT]) {
    enum { FULL_BOARD = 224, UNCLUTTERED_MEN = 64, FEWEST_MEN = 24 };
    const int values[ROLE_COUNT] = {
        0, weights->pawn, weights->knight, weights->bishop, weights->rook, weights->queen};
    int men = min_int(bb256_count(series_occupied(board)), FULL_BOARD);
    int clutter =
        weights->clutter * max_int(0, men - UNCLUTTERED_MEN) / (FULL_BOARD - UNCLUTTERED_MEN);
    for (int role = 0; role < ROLE_COUNT; role++) {
        material[role] = board->rules->size == 8
                             ? values[role]
                             : values[role] * FULL_BOARD / max_int(men, FEWEST_MEN) - clutter;
    }
}

static int role_value(const SeriesWeights *weights, const int *material, Piece piece, Square square,
                      int size) {
    Role role = piece_role(piece);
    if (role == PAWN) {
        int advance = piece_color(piece) == WHITE ? rank_of(square) - 1 : 6 - rank_of(square);
        return material[PAWN] + weights->pawn_advance * advance * advance;
    }
    if (role == KING) {
        int edges = (file_of(square) % (size - 1) == 0) + (rank_of(square) % (size - 1) == 0);
        return weights->king_on_edge * edges;
    }
    return material[role];
}

// King tropism: what any piece of `color` but the king gains from its distance to the two kings.
static int tropism_value(const SeriesWeights *weights, const SeriesBoard *board, Color player,
                         Color color, Square square) {
    bool is_own = color == player;
    int size = board->rules->size;
    int nearness = size - square_distance(square, board->kings[opponent_of(color)]);
    int from_home = square_distance(square, board->kings[color]);
    int guard = from_home == 1   ? (is_own ? weights->inner_guard : weights->enemy_inner_guard)
                : from_home == 2 ? (is_own ? weights->outer_guard : weights->enemy_outer_guard)
                                 : 0;
    return guard + (is_own ? weights->own_tropism : weights->enemy_tropism) * nearness * nearness /
                       (size == 16 ? 225 : 49);
}

void psqt_fill(PieceSquareTable *psqt, const SeriesWeights *weights, const SeriesBoard *board,
               int noise, Random *random) {
    memset(psqt->values[NO_PIECE], 0, sizeof psqt->values[NO_PIECE]);
    int material[ROLE_COUNT];
    find_material(weights, board, material);
    Role weakest = bb256_any(board->men.pawns) ? PAWN : KNIGHT;
    FOR_EACH_SQUARE(square, series_inside(board)) {
        for (Color color = WHITE; color <= BLACK; color++) {
            int place = tropism_value(weights, board, board->side, color, square);
            uint64_t dice = random_next(random);
            for (Role role = weakest; role <= KING; role++, dice >>= 8) {
                Piece piece = piece_of(color, role);
                int value = role_value(weights, material, piece, square, board->rules->size) +
                            (role == KING ? 0 : place) + noise * ((int)(dice & 255) - 128) / 128;
                psqt->values[piece][square] = (int16_t)(color == board->side ? value : -value);
            }
        }
    }
}

// The sum of the table's terms for `player`, by where the kings stand now.
static int psqt_total(const SeriesWeights *weights, const SeriesBoard *board, Color player) {
    int total = 0;
    int material[ROLE_COUNT];
    find_material(weights, board, material);
    FOR_EACH_SQUARE(square, series_occupied(board)) {
        Piece piece = series_piece_at(board, square);
        Color color = piece_color(piece);
        int value =
            role_value(weights, material, piece, square, board->rules->size) +
            (piece_role(piece) == KING ? 0 : tropism_value(weights, board, player, color, square));
        total += color == player ? value : -value;
    }
    return total;
}

enum {
    PATTERNS_COUNTED = 4,
    PATTERN_MARGIN = 24,
    PATTERNS_KEPT = 6,
    KEPT_MARGIN = 32,
    // Past this length, a longer series adds nothing to the danger.
    LONGEST_THREAT = 24,
    MAX_EVALUATION = 20000,
};

// The slack of a mate is its cost less that of a whole series of `moves`, so it is negative if the
// mate seems to fit. Other patterns that are nearly as cheap lower it. With no pattern it is
// `margin`.
static int slack_of(const SeriesWeights *weights, const PatternRanking *ranking, int moves,
                    int margin) {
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

static void rank_threats(const SeriesBoard *board, int cutoff, const PatternRanking *known_patterns,
                         Planner *planner, PatternRanking *ranking) {
    Random random = {0}; // the same position must get the same score
    planner_start(planner, board, cutoff / MOVE_COST + 1, &random);
    if (known_patterns) {
        patterns_rerank(planner, &(RankingRequest){PATTERNS_COUNTED, cutoff, PATTERN_MARGIN},
                        known_patterns, ranking);
    } else {
        patterns_rank(planner, &(RankingRequest){PATTERNS_KEPT, cutoff, KEPT_MARGIN}, ranking);
    }
}

static int penalty_for_promotion(const SeriesWeights *weights, Planner *planner, int moves) {
    const SeriesBoard *board = planner->masks.board;
    if (!bb256_any(series_men_of(board, board->side, PAWN))) {
        return 0;
    }
    RoleSquares goal = goal_of(BB256_NONE);
    goal.squares[PAWN] = promotion_rank256(board->side);
    int needed = distance_to_goal(planner_map(planner, NO_SQUARE), &goal, moves - 1);
    return weights->promotion * clamp_int(moves - needed, 0, 6);
}

static SeriesBoard with_turn(const SeriesBoard *board, Color side) {
    SeriesBoard turned = *board;
    turned.side = side;
    return turned;
}

void eval_king_danger(const DangerRequest *request, Planner *planner, KingDanger *danger) {
    const SeriesWeights *weights = request->weights;
    const SeriesBoard *board = request->board;
    SeriesBoard turned = with_turn(board, opponent_of(request->player));
    int moves = min_int(request->series + 1, LONGEST_THREAT);
    bool is_check = board->side != request->player &&
                    series_is_attacked(board, board->kings[board->side], request->player);
    rank_threats(&turned, moves * MOVE_COST + weights->far_margin, request->known_patterns, planner,
                 &danger->patterns);
    int slack = slack_of(weights, &danger->patterns, moves, weights->far_margin) +
                is_check * weights->check_delay;
    danger->penalty = (weights->far_danger * max_int(0, weights->far_margin - slack) +
                       weights->near_danger * max_int(0, weights->near_margin - slack)) /
                          MOVE_COST +
                      penalty_for_promotion(weights, planner, moves - is_check) -
                      is_check * weights->check;
}

int eval_series(const SeriesWeights *weights, const SeriesBoard *end, Planner *planner) {
    Color player = opponent_of(end->side);
    KingDanger danger;
    eval_king_danger(&(DangerRequest){weights, end, player, end->series - 1}, planner, &danger);
    SeriesBoard turned = with_turn(end, player);
    int moves = min_int(end->series + 1, LONGEST_THREAT);
    PatternRanking threats;
    rank_threats(&turned, moves * MOVE_COST + weights->threat_margin, NULL, planner, &threats);
    int slack = slack_of(weights, &threats, moves, weights->threat_margin);
    int score = psqt_total(weights, end, player) - danger.penalty +
                weights->threat * (weights->threat_margin - slack) / MOVE_COST;
    return clamp_int(score, -MAX_EVALUATION, MAX_EVALUATION);
}
