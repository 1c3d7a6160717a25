// Breadth-first search on bitboards, for all pieces at once, and shortest routes traced back
// through its layers. Each layer is one move.
//
// A piece may capture whatever it lands on, and a pawn may promote. A piece cannot move on from a
// square where it gives check, as that would end the series, and each own piece in its way costs
// one move, or two if it is boxed in. The map is only an estimate, so route_follow verifies every
// move that it plays.
#include "series/route/route.h"

ALWAYS_INLINE void find_propagators(TravelMasks *masks) {
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 open = bb256_not(masks->occupied);
#pragma GCC unroll 4
        for (int doubling = 0; doubling < FILL_STEPS; doubling++) {
            masks->propagators[direction][doubling] = open;
            Step shift = step_times(LINE_STEPS[direction], 1 << doubling);
            open = bb256_and(open, bb256_shift(open, shift));
        }
    }
}

// The own pieces that could move to one of the `landings`.
ALWAYS_INLINE Bitboard256 find_movable(const TravelMasks *masks, Bitboard256 landings) {
    const SeriesBoard *board = masks->board;
    const SeriesMen *men = &board->men;
    Bitboard256 beside = bb256_beside(landings, 1);
    Bitboard256 straight = bb256_or(beside, bb256_above_and_below(landings, 1));
    Bitboard256 sliders = bb256_or(bb256_and(men->straight, straight),
                                   bb256_and(men->diagonal, bb256_above_and_below(beside, 1)));
    Bitboard256 behind_empty =
        pawns256_advance(bb256_not(masks->occupied), opponent_of(board->side));
    Bitboard256 steppers = bb256_or(bb256_and(men->knights, knights256_attacks(landings)),
                                    bb256_and(men->pawns, behind_empty));
    Bitboard256 king = tables256.square[board->kings[board->side]];
    return bb256_and(masks->own, bb256_or(bb256_or(sliders, steppers), king));
}

ALWAYS_INLINE void find_checks(TravelMasks *masks) {
    const SeriesBoard *board = masks->board;
    Color enemy = opponent_of(board->side);
    Square king = masks->enemy_king;
    Bitboard256 *checks = masks->checks;
    checks[PAWN] = tables256.pawn[enemy][king];
    checks[KNIGHT] = tables256.knight[king];
    checks[BISHOP] = attacks256_lines(king, masks->occupied, true);
    checks[ROOK] = attacks256_lines(king, masks->occupied, false);
    checks[QUEEN] = bb256_or(checks[BISHOP], checks[ROOK]);
    checks[NO_ROLE] = checks[KING] = BB256_NONE;
    masks->enemy_blockers = series_king_blockers(board, enemy);
    masks->own_blockers = series_king_blockers(board, board->side);
    Bitboard256 blockers =
        bb256_and(masks->own, bb256_or(masks->enemy_blockers, masks->own_blockers));
    for (Role role = PAWN; role < KING; role++) {
        masks->barred[role] = bb256_or(checks[role], blockers);
    }
    masks->barred[KING] = masks->king_travels ? series_attacked_by(board, enemy) : BB256_ALL;
    masks->movable = bb256_without(find_movable(masks, masks->landings), blockers);
    masks->boxed_in = masks->king_travels ? BB256_NONE
                                          : bb256_without(find_movable(masks, masks->movable),
                                                          bb256_or(masks->movable, blockers));
}

void travel_masks_init(TravelMasks *masks, const SeriesBoard *board) {
    masks->board = board;
    masks->enemy_king = series_enemy_king(board);
    masks->own = board->men.colors[board->side];
    masks->king_travels = !series_army_is_large(board);
    masks->occupied = series_occupied(board);
    masks->landings = bb256_without(series_inside(board),
                                    bb256_or(masks->own, tables256.square[masks->enemy_king]));
    find_propagators(masks);
    find_checks(masks);
}

void distance_map_start(DistanceMap *map, const TravelMasks *masks, Square excluded) {
    const SeriesBoard *board = masks->board;
    Bitboard256 absent = excluded == NO_SQUARE ? BB256_NONE : tables256.square[excluded];
    map->masks = masks;
    map->excluded = excluded;
    map->depth = 0;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        map->within[0].squares[role] =
            bb256_without(series_men_of(board, board->side, role), absent);
    }
}

// Returns the squares that this layer reaches. One that holds an own piece is reached when that
// piece has stepped aside.
ALWAYS_INLINE Bitboard256 advance_layer(DistanceMap *map, Holdup *holdup, Holdup before,
                                        Bitboard256 attacked) {
    holdup->leaving = bb256_or(before.waiting, bb256_and(attacked, map->masks->movable));
    holdup->waiting = bb256_and(attacked, map->masks->boxed_in);
    return bb256_or(before.leaving, bb256_and(attacked, map->masks->landings));
}

ALWAYS_INLINE Holdup holdup_of(const DistanceMap *map, Role role, int direction) {
    return map->depth > 0 ? map->holdups[role][direction] : (Holdup){BB256_NONE, BB256_NONE};
}

ALWAYS_INLINE Bitboard256 step(DistanceMap *map, Role role, Bitboard256 attacked) {
    return advance_layer(map, &map->holdups[role][0], holdup_of(map, role, 0), attacked);
}

ALWAYS_INLINE Bitboard256 slide(DistanceMap *map, Role role, Bitboard256 from) {
    Bitboard256 reached = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        if (!role_slides(role, direction_is_diagonal(direction))) {
            continue;
        }
        Holdup *holdup = &map->holdups[role][direction];
        if (!bb256_any(from)) {
            *holdup = (Holdup){BB256_NONE, BB256_NONE};
            continue;
        }
        Holdup before = holdup_of(map, role, direction);
        Bitboard256 attacked = travel_slide(map->masks, bb256_or(from, before.leaving), direction);
        reached = bb256_or(reached, advance_layer(map, holdup, before, attacked));
    }
    return reached;
}

ALWAYS_INLINE Bitboard256 advance_pawns(DistanceMap *map, Bitboard256 pawns) {
    const TravelMasks *masks = map->masks;
    Color side = masks->board->side;
    Bitboard256 enemies = masks->board->men.colors[opponent_of(side)];
    Bitboard256 third_rank = rank256(side == WHITE ? 2 : 5);
    Bitboard256 ahead = pawns256_advance(pawns, side);
    Bitboard256 halfway = bb256_without(bb256_and(ahead, third_rank), masks->occupied);
    Bitboard256 pushes = bb256_without(bb256_or(ahead, pawns256_advance(halfway, side)), enemies);
    return step(map, PAWN, bb256_or(pushes, bb256_and(bb256_beside(ahead, 1), enemies)));
}

void distance_map_extend(DistanceMap *map) {
    const TravelMasks *masks = map->masks;
    const Bitboard256 *before = map->within[map->depth].squares;
    Bitboard256 from[ROLE_COUNT];
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        from[role] = bb256_without(before[role], masks->barred[role]);
    }
    Bitboard256 *after = map->within[map->depth + 1].squares;
    Bitboard256 promoted = BB256_NONE;
    after[PAWN] = before[PAWN];
    if (bb256_any(before[PAWN])) {
        Bitboard256 last_rank = promotion_rank256(masks->board->side);
        after[PAWN] =
            bb256_or(before[PAWN], advance_pawns(map, bb256_without(from[PAWN], last_rank)));
        promoted = bb256_and(after[PAWN], last_rank);
    }
    after[KNIGHT] = step(map, KNIGHT, knights256_attacks(from[KNIGHT]));
    after[BISHOP] = slide(map, BISHOP, from[BISHOP]);
    after[ROOK] = slide(map, ROOK, from[ROOK]);
    after[QUEEN] = slide(map, QUEEN, from[QUEEN]);
#pragma GCC unroll 4
    for (Role role = KNIGHT; role <= QUEEN; role++) {
        after[role] = bb256_or(after[role], bb256_or(before[role], promoted));
    }
    Bitboard256 safe_steps = bb256_without(bb256_grow(from[KING]), masks->barred[KING]);
    after[KING] = bb256_or(before[KING], step(map, KING, safe_steps));
    map->depth++;
}

ALWAYS_INLINE Bitboard256 starts_within(const DistanceMap *map, Role role, int moves) {
    return moves < 0 ? BB256_NONE
                     : bb256_without(map->within[moves].squares[role], map->masks->barred[role]);
}

static Bitboard256 pawn_origins(const TravelMasks *masks, Square to) {
    Color side = masks->board->side;
    if (bb256_has(&masks->board->men.colors[opponent_of(side)], to)) {
        return tables256.pawn[opponent_of(side)][to];
    }
    Square behind = to - pawn_step(side);
    bool may_double_step =
        rank_of(to) == (side == WHITE ? 3 : 4) && !bb256_has(&masks->occupied, behind);
    return bb256_or(tables256.square[(uint8_t)behind],
                    may_double_step ? tables256.square[behind - pawn_step(side)] : BB256_NONE);
}

// The origins of slides that pass own pieces. The moves in which those step aside are missing
// on the way to the origin.
static Bitboard256 origins_behind_own(const DistanceMap *map, Role role, Square to, int moves) {
    const TravelMasks *masks = map->masks;
    Bitboard256 origins = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 passed = tables256.square[to];
        Bitboard256 waiting = BB256_NONE;
        for (int left = moves - 1; left >= 0 && bb256_any(bb256_or(passed, waiting)) &&
                                   role_slides(role, direction_is_diagonal(direction));
             left--) {
            Bitboard256 seen = travel_slide(masks, passed, direction);
            origins = bb256_or(origins, bb256_and(seen, starts_within(map, role, left)));
            passed = bb256_or(waiting, bb256_and(seen, masks->movable));
            waiting = bb256_and(seen, masks->boxed_in);
        }
    }
    return origins;
}

// The squares before `to` on the routes that reach it in `moves`.
static Bitboard256 find_origins(const DistanceMap *map, Role role, Square to, int moves) {
    const TravelMasks *masks = map->masks;
    moves -= bb256_has(&masks->own, to) + bb256_has(&masks->boxed_in, to);
    Bitboard256 near = role == PAWN ? pawn_origins(masks, to)
                                    : attacks256(piece_of(WHITE, role), to, masks->occupied);
    Bitboard256 origins = bb256_and(near, starts_within(map, role, moves - 1));
    return bb256_any(origins) ? origins : origins_behind_own(map, role, to, moves);
}

ALWAYS_INLINE Bitboard256 narrow_if_possible(Bitboard256 all, Bitboard256 some) {
    return bb256_any(some) ? some : all;
}

bool route_trace(DistanceMap *map, Role role, Square square, const RouteHints *hints,
                 MacroMove *route) {
    Move backwards[MAX_TRAVEL];
    int count = 0;
    for (int moves; (moves = distance_to(map, role, square, MAX_TRAVEL)) > 0;) {
        bool promotes = role != PAWN && role != KING && square_promotes(square) &&
                        bb256_has(&map->within[moves].squares[PAWN], square);
        Role promotion = promotes ? role : NO_ROLE;
        role = promotes ? PAWN : role;
        Bitboard256 origins = find_origins(map, role, square, moves);
        if (!bb256_any(origins)) {
            return false;
        }
        origins = narrow_if_possible(origins, bb256_and(origins, hints->prefer));
        origins = narrow_if_possible(origins, bb256_without(origins, hints->avoid));
        Square origin = bb256_pick(origins, hints->random);
        backwards[count++] = move_of(origin, square, promotion);
        square = origin;
    }
    route->count = (uint8_t)count;
    for (int i = 0; i < count; i++) {
        route->moves[i] = backwards[count - 1 - i];
    }
    return true;
}

ALWAYS_INLINE bool shares_line(Square a, Square b) {
    return tables256.direction[a][b] != NO_DIRECTION;
}

// Plays a pseudo-legal move if it is legal and gives no check. The mover must not be in check.
static bool play_if_quiet(SeriesBoard *board, Move move, MacroMove *played) {
    bool has_ended = played->count > 0 && board->played == 0;
    if (played->count == MAX_TRAVEL || has_ended) {
        return false;
    }
    Color side = board->side;
    Color enemy = opponent_of(side);
    Square target = board->kings[enemy];
    bool may_expose = board->kings[side] == move.from || shares_line(board->kings[side], move.from);
    bool may_check = shares_line(target, move.from) || shares_line(target, move.to) ||
                     bb256_has(&tables256.knight[target], move.to);
    SeriesBoard after = *board;
    series_play(&after, move, false);
    if ((may_expose && series_is_attacked(&after, after.kings[side], enemy)) ||
        (may_check && series_is_attacked(&after, target, side))) {
        return false;
    }
    *board = after;
    played->moves[played->count++] = move;
    return true;
}

// Moves a piece off the `needed` squares, and roughly towards the enemy king.
static bool step_aside(SeriesBoard *board, Square from, Bitboard256 needed, Random *random,
                       MacroMove *played) {
    enum { ATTEMPTS = 3, JITTER = 4 };
    Square king = series_enemy_king(board);
    Bitboard256 targets = bb256_without(series_targets(board, from), needed);
    bool is_pawn = bb256_has(&board->men.pawns, from);
    for (int attempt = 0; attempt < ATTEMPTS && bb256_any(targets); attempt++) {
        Square best = 0;
        int nearest = INT32_MAX;
        FOR_EACH_SQUARE(to, targets) {
            int distance = square_distance(to, king) + random_below(random, JITTER);
            best = distance < nearest ? to : best;
            nearest = min_int(nearest, distance);
        }
        Role promotion = is_pawn && square_promotes(best) ? QUEEN : NO_ROLE;
        if (play_if_quiet(board, move_of(from, best, promotion), played)) {
            return true;
        }
        targets = bb256_without(targets, tables256.square[best]);
    }
    return false;
}

// As step_aside, but a piece that is boxed in takes the place of a neighbour that is not.
static bool make_way(SeriesBoard *board, Square from, Bitboard256 needed, Random *random,
                     MacroMove *played) {
    if (step_aside(board, from, needed, random, played)) {
        return true;
    }
    if (!series_army_is_large(board)) {
        return false;
    }
    Bitboard256 neighbours =
        bb256_and(attacks256(series_piece_at(board, from), from, series_occupied(board)),
                  bb256_without(board->men.colors[board->side], needed));
    while (bb256_any(neighbours)) {
        Square neighbour = bb256_pick(neighbours, random);
        Bitboard256 kept = bb256_or(needed, squares256_between(from, neighbour));
        if (step_aside(board, neighbour, kept, random, played)) {
            return play_if_quiet(board, move_of(from, neighbour, NO_ROLE), played);
        }
        neighbours = bb256_without(neighbours, tables256.square[neighbour]);
    }
    return false;
}

ALWAYS_INLINE Bitboard256 squares_crossed(Move move) {
    return bb256_or(squares256_between(move.from, move.to), tables256.square[move.to]);
}

static bool can_make(const SeriesBoard *board, Move move) {
    if (!bb256_has(&board->men.pawns, move.from)) {
        return !bb256_meet(squares256_between(move.from, move.to), series_occupied(board));
    }
    Bitboard256 targets = series_pawn_targets(board, move.from);
    return bb256_has(&targets, move.to) && square_promotes(move.to) == (move.promotion != NO_ROLE);
}

bool route_follow(SeriesBoard *board, const MacroMove *route, Random *random, MacroMove *played) {
    Bitboard256 needed = BB256_NONE;
    for (int i = 0; i < route->count; i++) {
        needed = bb256_or(needed, squares_crossed(route->moves[i]));
    }
    played->count = 0;
    for (int i = 0; i < route->count; i++) {
        Move move = route->moves[i];
        FOR_EACH_SQUARE(blocker, bb256_and(squares_crossed(move), board->men.colors[board->side])) {
            Bitboard256 kept = bb256_or(needed, tables256.square[move.from]);
            if (!make_way(board, blocker, kept, random, played)) {
                return false;
            }
        }
        if (!can_make(board, move) || !play_if_quiet(board, move, played)) {
            return false;
        }
    }
    return played->count > 0;
}
