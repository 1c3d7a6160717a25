#include "series/route/route.h"

ALWAYS_INLINE Bitboard256 starts_within(const Reach *reach, Role role, int moves) {
    return moves < 0
               ? BB256_NONE
               : bb256_without(reach->within[moves].squares[role], reach->terrain->barred[role]);
}

static Bitboard256 pawn_origins(const Terrain *terrain, Square to) {
    Color side = terrain->board->side;
    if (bb256_has(&terrain->board->men.colors[opponent_of(side)], to)) {
        return tables256.pawn[opponent_of(side)][to];
    }
    Square behind = to - pawn_step(side);
    bool may_leap =
        rank_of(to) == (side == WHITE ? 3 : 4) && !bb256_has(&terrain->occupied, behind);
    return bb256_or(tables256.square[(uint8_t)behind],
                    may_leap ? tables256.square[behind - pawn_step(side)] : BB256_NONE);
}

// Each own piece that is passed leaves one move fewer to get to the origin.
static Bitboard256 origins_behind_own(const Reach *reach, Role role, Square to, int moves) {
    const Terrain *terrain = reach->terrain;
    Bitboard256 origins = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 passed = tables256.square[to];
        for (int left = moves - 1;
             left >= 0 && bb256_any(passed) && role_slides(role, direction_is_diagonal(direction));
             left--) {
            Bitboard256 seen = terrain_slide(terrain, passed, direction);
            origins = bb256_or(origins, bb256_and(seen, starts_within(reach, role, left)));
            passed = bb256_and(seen, terrain->movable);
        }
    }
    return origins;
}

static Bitboard256 find_origins(const Reach *reach, Role role, Square to, int moves) {
    const Terrain *terrain = reach->terrain;
    moves -= bb256_has(&terrain->own, to);
    Bitboard256 near = role == PAWN ? pawn_origins(terrain, to)
                                    : attacks256(piece_of(WHITE, role), to, terrain->occupied);
    Bitboard256 origins = bb256_and(near, starts_within(reach, role, moves - 1));
    return bb256_any(origins) ? origins : origins_behind_own(reach, role, to, moves);
}

ALWAYS_INLINE Bitboard256 narrow_if_possible(Bitboard256 all, Bitboard256 some) {
    return bb256_any(some) ? some : all;
}

bool route_trace(Reach *reach, Role role, Square square, const Taste *taste, Stride *route) {
    Move backwards[MAX_TRAVEL];
    int count = 0;
    for (int moves; (moves = reach_square(reach, role, square, MAX_TRAVEL)) > 0;) {
        bool promotes = role != PAWN && role != KING && square_promotes(square) &&
                        bb256_has(&reach->within[moves].squares[PAWN], square);
        Role promotion = promotes ? role : NO_ROLE;
        role = promotes ? PAWN : role;
        Bitboard256 origins = find_origins(reach, role, square, moves);
        if (!bb256_any(origins)) {
            return false;
        }
        origins = narrow_if_possible(origins, bb256_and(origins, taste->liked));
        origins = narrow_if_possible(origins, bb256_without(origins, taste->disliked));
        Square origin = bb256_pick(origins, taste->random);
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

// The move must be one that the piece can make, by a side that is not in check.
static bool play_if_quiet(SeriesBoard *board, Move move, Stride *played) {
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

// A piece that makes way may as well head for the enemy king.
static bool make_way(SeriesBoard *board, Square from, Bitboard256 needed, Random *random,
                     Stride *played) {
    enum { ATTEMPTS = 3, WHIM = 4 };
    Square king = board->kings[opponent_of(board->side)];
    Bitboard256 targets = bb256_without(series_targets(board, from), needed);
    bool is_pawn = bb256_has(&board->men.pawns, from);
    for (int attempt = 0; attempt < ATTEMPTS && bb256_any(targets); attempt++) {
        Square best = 0;
        int nearest = INT32_MAX;
        FOR_EACH_SQUARE(to, targets) {
            int distance = square_distance(to, king) + random_below(random, WHIM);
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

bool route_follow(SeriesBoard *board, const Stride *route, Random *random, Stride *played) {
    Bitboard256 needed = BB256_NONE;
    for (int i = 0; i < route->count; i++) {
        needed = bb256_or(needed, squares_crossed(route->moves[i]));
    }
    played->count = 0;
    for (int i = 0; i < route->count; i++) {
        Move move = route->moves[i];
        FOR_EACH_SQUARE(blocker, bb256_and(squares_crossed(move), board->men.colors[board->side])) {
            if (!make_way(board, blocker, needed, random, played)) {
                return false;
            }
        }
        if (!can_make(board, move) || !play_if_quiet(board, move, played)) {
            return false;
        }
    }
    return played->count > 0;
}
