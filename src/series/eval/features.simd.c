// The kings' views, and the attack features: the costs of the opponent's mating plans, and how soon
// the opponent's pieces reach the king, the other pieces and promotion. Each is scaled to about 1.
#include "series/eval/features.h"

enum {
    PATTERNS_COUNTED = 4,
    PATTERN_MARGIN = 24, // over the cheapest; dearer patterns are not counted
    PATTERNS_KEPT = 6,   // for similar positions
    KEPT_MARGIN = 32,
    // The moves by which a plan may be too long for the series and still count, on each board.
    FARTHEST_PLAN_8 = 5,
    FARTHEST_PLAN_16 = 10,
    REACH_MOVES = 4,
    FAR = 7, // moves; longer distances count as this
};

static void start_large_view(KingView *view, Square king) {
    int file_flip = file_of(king) < 8 ? 0 : 15;
    int rank_flip = rank_of(king) < 8 ? 0 : 15;
    int king_file = file_of(king) ^ file_flip;
    int king_rank = rank_of(king) ^ rank_flip;
    bool is_turned = king_file < king_rank;
    uint8_t by_file[16];
    uint8_t by_rank[16];
    for (int line = 0; line < 16; line++) {
        int files = (line ^ file_flip) - king_file;
        int ranks = (line ^ rank_flip) - king_rank;
        int across = clamp_int((is_turned ? ranks : files) + VIEW_BESIDE, 0, 2 * VIEW_BESIDE);
        int up = 16 * clamp_int((is_turned ? files : ranks) + VIEW_BELOW, 0, 15);
        by_file[line] = (uint8_t)(is_turned ? up : across);
        by_rank[line] = (uint8_t)(is_turned ? across : up);
    }
    for (int rank = 0; rank < 16; rank++) {
        for (int file = 0; file < 16; file++) {
            view->cells[16 * rank + file] = (uint8_t)(by_rank[rank] + by_file[file]);
        }
    }
    view->cells[king] =
        (uint8_t)square_at(max_int(king_file, king_rank), min_int(king_file, king_rank));
}

static void start_small_view(KingView *view, Square king) {
    int flip = (file_of(king) < 4 ? 0 : 7) | (view->color == WHITE ? 0 : 56);
    for (int rank = 0; rank < 8; rank++) {
        for (int file = 0; file < 8; file++) {
            int distance = max_int(abs(file - file_of(king)), abs(rank - rank_of(king)));
            view->cells[16 * rank + file] =
                (uint8_t)(64 * clamp_int(distance - 1, 0, 3) + ((8 * rank + file) ^ flip));
        }
    }
}

void view_start(KingView *view, const SeriesBoard *board, Color color) {
    view->color = color;
    (board->rules->size == 16 ? start_large_view : start_small_view)(view, board->kings[color]);
}

ALWAYS_INLINE float *put(float *next, int value, int unit) {
    *next = (float)value / (float)unit;
    return next + 1;
}

ALWAYS_INLINE float *describe_patterns(const PatternRanking *ranking, int cheapest, int moves,
                                       float *next) {
    next = put(next, cheapest - moves * MOVE_COST, 4 * MOVE_COST);
    next = put(next, ranking->count == 0, 1);
    for (int i = 1; i < PATTERNS_COUNTED; i++) {
        int gap = i < ranking->count ? ranking->costs[i] - cheapest : PATTERN_MARGIN;
        next = put(next, max_int(0, PATTERN_MARGIN - gap), PATTERN_MARGIN);
    }
    return next;
}

ALWAYS_INLINE int worth_of(const SeriesMen *men, Bitboard256 pieces) {
    return bb256_count(bb256_and(pieces, men->pawns)) +
           3 * bb256_count(bb256_and(pieces, bb256_or(men->knights, men->diagonal))) +
           5 * bb256_count(bb256_and(pieces, men->straight));
}

ALWAYS_INLINE float *describe_reach(Planner *planner, float *next) {
    const TravelMasks *masks = &planner->masks;
    const SeriesBoard *board = masks->board;
    DistanceMap *map = planner_map(planner, NO_SQUARE);
    Bitboard256 near = bb256_grow(tables256.king[masks->enemy_king]);
    Bitboard256 victims = bb256_and(masks->occupied, masks->landings);
    for (int moves = 1; moves <= REACH_MOVES; moves++) {
        const Bitboard256 *within = squares_within(map, moves)->squares;
        Bitboard256 reached = bb256_or(within[PAWN], within[KING]);
        for (Role role = KNIGHT; role <= QUEEN; role++) {
            next = put(next, bb256_count(bb256_and(within[role], near)), 8);
            reached = bb256_or(reached, within[role]);
        }
        next = put(next, worth_of(&board->men, bb256_and(reached, victims)),
                   board->rules->size == 8 ? 8 : 128);
    }
    return next;
}

ALWAYS_INLINE void describe_goals(Planner *planner, int moves, float *next) {
    const TravelMasks *masks = &planner->masks;
    const SeriesBoard *board = masks->board;
    DistanceMap *map = planner_map(planner, NO_SQUARE);
    int to_promote = UNREACHABLE;
    if (bb256_any(series_men_of(board, board->side, PAWN))) {
        RoleSquares goal = goal_of(BB256_NONE);
        goal.squares[PAWN] = promotion_rank256(board->side);
        to_promote = distance_to_goal(map, &goal, MAX_TRAVEL);
    }
    next = put(next, min_int(to_promote, MAX_TRAVEL), 6);
    next = put(next, clamp_int(moves + 1 - to_promote, 0, FAR), 3);
    for (Role role = PAWN; role <= QUEEN; role++) {
        Bitboard256 prey = series_men_of(board, opponent_of(board->side), role);
        RoleSquares goal = goal_of(prey);
        int distance = bb256_any(prey) ? distance_to_goal(map, &goal, FAR) : UNREACHABLE;
        next = put(next, max_int(0, FAR + 1 - distance), 4);
    }
    next =
        put(next, bb256_count(bb256_without(masks->barred[KING], masks->own)) * masks->king_travels,
            board->rules->size * board->rules->size / 2);
    next = put(next, worth_of(&board->men, masks->own), board->rules->size == 8 ? 16 : 256);
    put(next, worth_of(&board->men, series_enemies(board)), board->rules->size == 8 ? 16 : 256);
}

void attack_describe(Attack *attack, const SeriesBoard *board, Color player,
                     const PatternRanking *known_patterns, Planner *planner) {
    SeriesBoard turned = *board;
    turned.side = opponent_of(player);
    int moves = min_int(board->series + (board->side == player), LONGEST_THREAT);
    int farthest = moves + (board->rules->size == 8 ? FARTHEST_PLAN_8 : FARTHEST_PLAN_16);
    int cutoff = farthest * MOVE_COST;
    Random random = {0}; // the same position must get the same score
    planner_start(planner, &turned, farthest + 1, &random);
    PatternRanking *ranking = &attack->patterns;
    if (known_patterns) {
        patterns_rerank(planner, &(RankingRequest){PATTERNS_COUNTED, cutoff, PATTERN_MARGIN},
                        known_patterns, ranking);
    } else {
        patterns_rank(planner, &(RankingRequest){PATTERNS_KEPT, cutoff, KEPT_MARGIN}, ranking);
    }
    int cheapest = ranking->count > 0 ? ranking->costs[0] : cutoff;
    attack->plan_margin = (float)(cheapest - moves * MOVE_COST) / (2 * MOVE_COST) + 1;
    bool is_check =
        board->side != player && series_is_attacked(board, board->kings[board->side], player);
    float *next = put(attack->features, 1, 1);
    next = put(put(next, moves - 8, 4), is_check, 1);
    next = put(next, min_int(moves, 6) - 6, 2);
    next = put(next, board->rules->early_check == EARLY_CHECK_ILLEGAL, 1);
    next = describe_patterns(ranking, cheapest, moves, next);
    describe_goals(planner, moves, describe_reach(planner, next));
}
