// The guide's inputs, and its network. It works in integers, so that every machine searches alike.
#include "series/mate/guide.h"

enum { FAR = 6 }; // moves; longer distances count as this

ALWAYS_INLINE int16_t *put(int16_t *next, int value) {
    *next = (int16_t)value;
    return next + 1;
}

ALWAYS_INLINE int16_t *put_count(int16_t *next, Bitboard256 pieces, Bitboard256 zone) {
    return put(next, bb256_count(bb256_and(pieces, zone)));
}

ALWAYS_INLINE int16_t *describe_check(const Planner *planner, const MatePlan *plan, int16_t *next) {
    const TravelMasks *masks = &planner->masks;
    MatePattern pattern = plan->pattern;
    int moves_left = min_int(planner->moves_left, MAX_TRAVEL);
    next = put(next, moves_left);
    next = put(next, plan->cost / 8);
    next = put(next, clamp_int(moves_left - plan->travel - plan->task_count, -FAR, FAR));
    next = put(next, plan->travel);
    next = put(next, pattern.is_discovered);
    next = put(next, pattern.is_double);
    next = put(next, pattern.role == KNIGHT);
    next = put(next, pattern.role == BISHOP);
    next = put(next, pattern.role == QUEEN);
    next = put(next, min_int(square_distance(pattern.square, masks->enemy_king), FAR));
    next = put(next, square_distance(plan->source, masks->enemy_king));
    next = put(next, bb256_has(&masks->occupied, pattern.square));
    next = put(next, plan->travel - plan->approach.count);
    return put(next, pattern.is_double
                         ? min_int(square_distance(pattern.via, masks->enemy_king), FAR)
                         : 0);
}

ALWAYS_INLINE int16_t *describe_tasks(const PlanTask *tasks, int count, int16_t *next) {
    int sum = 0;
    int longest = 0;
    int at_once = 0;
    for (int i = 0; i < count; i++) {
        sum += tasks[i].moves;
        longest = max_int(longest, tasks[i].moves);
        at_once += tasks[i].moves <= 1;
    }
    return put(put(put(put(next, count), sum), longest), at_once);
}

// A plan lets the checking piece remove the defenders too. These say how well the others could.
ALWAYS_INLINE int16_t *describe_helpers(Planner *planner, const MatePlan *plan, int16_t *next) {
    enum { NEAR = 2 };
    const TravelMasks *masks = &planner->masks;
    DistanceMap *map = planner_map(planner, plan->source);
    int sum = 0;
    int far = 0;
    for (int i = 0; i < plan->first_cover && !plan->pattern.is_double; i++) {
        int moves = distance_to_goal(map, &plan->tasks[i].goal, NEAR);
        sum += min_int(moves, NEAR + 1);
        far += moves > NEAR;
    }
    next = put(put(put(next, sum), far), plan->backed_count);
    Bitboard256 near = bb256_grow(tables256.king[masks->enemy_king]);
    for (int moves = 1; moves <= NEAR; moves++) {
        const Bitboard256 *within = squares_within(map, moves)->squares;
        next = put_count(next, within[KNIGHT], near);
        next = put_count(next, within[BISHOP], near);
        next = put_count(next, within[ROOK], near);
        next = put_count(next, within[QUEEN], near);
    }
    return next;
}

// The mover's sliders that aim at a zone through own pieces, and those behind one enemy as well.
ALWAYS_INLINE int16_t *describe_batteries(const TravelMasks *masks, Bitboard256 zone,
                                          int16_t *next) {
    const SeriesBoard *board = masks->board;
    Bitboard256 open = bb256_not(series_enemies(board));
    Bitboard256 aiming = BB256_NONE;
    Bitboard256 screened = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 sliders = bb256_and(masks->own, *series_sliders(board, direction));
        Bitboard256 seen = bb256_slide(zone, open, LINE_STEPS[direction]);
        aiming = bb256_or(aiming, bb256_and(seen, sliders));
        screened =
            bb256_or(screened, bb256_and(bb256_slide(seen, open, LINE_STEPS[direction]), sliders));
    }
    Bitboard256 queens = bb256_and(board->men.diagonal, board->men.straight);
    next = put_count(put_count(next, aiming, queens), aiming, bb256_not(queens));
    return put_count(put_count(next, screened, queens), screened, bb256_not(queens));
}

ALWAYS_INLINE int16_t *describe_king(const TravelMasks *masks, int16_t *next) {
    const SeriesBoard *board = masks->board;
    Bitboard256 queens = bb256_and(board->men.diagonal, board->men.straight);
    Bitboard256 enemies = series_enemies(board);
    Bitboard256 beside = tables256.king[masks->enemy_king];
    Bitboard256 near = bb256_grow(beside);
    Bitboard256 far = bb256_grow(bb256_grow(near));
    next = put(next, bb256_count(series_flights(board, opponent_of(board->side))));
    next = put_count(next, bb256_and(enemies, queens), beside);
    next = put_count(next, enemies, beside);
    next = put_count(next, bb256_not(enemies), near);
    next = put_count(next, masks->own, beside);
    next = put_count(next, masks->own, near);
    next = put_count(next, masks->own, far);
    next = put_count(next, bb256_and(masks->own, board->men.knights), far);
    next = put_count(next, bb256_and(masks->own, queens), far);
    next = put_count(next, bb256_and(masks->own, board->men.straight), far);
    next = put_count(next, masks->enemy_blockers, masks->own);
    return put_count(next, masks->enemy_blockers, enemies);
}

ALWAYS_INLINE int16_t *describe_square(Planner *planner, const MatePlan *plan, int16_t *next) {
    const TravelMasks *masks = &planner->masks;
    const SeriesBoard *board = masks->board;
    Square square = plan->pattern.square;
    Bitboard256 attackers = series_attackers(board, square, masks->occupied);
    next = put_count(next, attackers, masks->own);
    next = put_count(next, attackers, series_enemies(board));
    next = put_count(next, tables256.king[square], series_enemies(board));
    next = put_count(next, tables256.king[square], masks->own);
    int captures = 0;
    for (int i = 0; i < plan->approach.count; i++) {
        captures += bb256_has(&masks->occupied, plan->approach.moves[i].to);
    }
    next = put(next, captures);
    const Bitboard256 *within = squares_within(planner_map(planner, NO_SQUARE), 1)->squares;
    Bitboard256 beside = tables256.king[masks->enemy_king];
    next = put_count(next, within[QUEEN], beside);
    next = put_count(next, bb256_or(within[ROOK], within[BISHOP]), beside);
    return put_count(next, within[KNIGHT], bb256_grow(beside));
}

void guide_describe(Planner *planner, const MatePlan *plan, GuideInputs *inputs) {
    const TravelMasks *masks = &planner->masks;
    int16_t *next = describe_check(planner, plan, put(inputs->values, 1));
    next = describe_tasks(plan->tasks, plan->first_cover, next);
    next =
        describe_tasks(plan->tasks + plan->first_cover, plan->task_count - plan->first_cover, next);
    next = describe_helpers(planner, plan, next);
    next = describe_batteries(masks, tables256.king[masks->enemy_king], next);
    Square focus = plan->pattern.is_double ? plan->pattern.via : plan->pattern.square;
    next = describe_batteries(masks, tables256.square[focus], next);
    next = describe_square(planner, plan, describe_king(masks, next));
    next = put(next, bb256_has(&tables256.lines[0][masks->enemy_king], focus));
    put(next,
        bb256_count(bb256_and(tables256.king[masks->enemy_king], series_inside(masks->board))));
}

int guide_correction(const MateGuide *guide, const GuideInputs *inputs) {
    int64_t sum = 0;
    for (int unit = 0; unit < GUIDE_HIDDEN; unit++) {
        int activation = 0;
        for (int i = 0; i < GUIDE_INPUTS; i++) {
            activation += guide->hidden[unit][i] * inputs->values[i];
        }
        sum += (int64_t)max_int(activation, 0) * guide->output[unit];
    }
    return (int)(sum * MOVE_COST / GUIDE_UNIT / GUIDE_UNIT);
}
