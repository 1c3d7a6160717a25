// Breadth-first searches for lower bounds. A piece's journey takes its own moves, and one more for
// each occupied square that it passes and each own piece that it replaces, since some move must
// leave that square. Checks and pins are ignored.
//
// No move is counted twice: a journey that meets a square again could have gone on from there the
// first time. That fails for a pawn that promotes in between, so its new piece meets no obstacles.
#include "series/mate/reach.h"

enum { LONGEST_LINE = 16 };

// The state between two layers.
typedef struct Frontier {
    const SeriesBoard *board;
    Bitboard256 own;
    Bitboard256 obstacles; // all pieces but the enemy king, through which flights are covered
    Bitboard256 landings;
    Bitboard256 promoted[ROLE_COUNT]; // where the new pieces could stand, even on own squares
    Bitboard256 attacked[ROLE_COUNT]; // by the moves so far
    Bitboard256 stopped[ROLE_COUNT][DIRECTION_COUNT]; // the obstacles that slides have met
    Bitboard256 blocked_pushes;
} Frontier;

ALWAYS_INLINE Bitboard256 slide(const Frontier *frontier, Bitboard256 from, int direction) {
    return bb256_slide(from, bb256_not(frontier->obstacles), LINE_STEPS[direction]);
}

ALWAYS_INLINE Bitboard256 slide_on(Frontier *frontier, Role role, Bitboard256 from) {
    Bitboard256 attacked = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        if (role_slides(role, direction_is_diagonal(direction))) {
            Bitboard256 *stopped = &frontier->stopped[role][direction];
            Bitboard256 seen = slide(frontier, bb256_or(from, *stopped), direction);
            *stopped = bb256_and(seen, frontier->obstacles);
            attacked = bb256_or(attacked, seen);
        }
    }
    return attacked;
}

ALWAYS_INLINE Bitboard256 attacks_unhindered(Role role, Bitboard256 from) {
    Bitboard256 attacked = role == KNIGHT ? knights256_attacks(from) : BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        if (role_slides(role, direction_is_diagonal(direction))) {
            attacked = bb256_or(attacked, bb256_slide(from, BB256_ALL, LINE_STEPS[direction]));
        }
    }
    return attacked;
}

// Enemies only ever leave the board, so a pawn can capture only where one stands now.
ALWAYS_INLINE Bitboard256 advance_pawns(Frontier *frontier, Bitboard256 pawns) {
    const SeriesBoard *board = frontier->board;
    Color side = board->side;
    Bitboard256 ahead = pawns256_advance(pawns, side);
    Bitboard256 single =
        bb256_or(bb256_without(ahead, frontier->obstacles), frontier->blocked_pushes);
    Bitboard256 further = pawns256_advance(bb256_and(single, rank256(side == WHITE ? 2 : 5)), side);
    Bitboard256 pushes = bb256_or(single, bb256_without(further, frontier->obstacles));
    frontier->blocked_pushes = bb256_or(ahead, further);
    frontier->attacked[PAWN] = bb256_beside(ahead, 1);
    Bitboard256 captures = bb256_and(frontier->attacked[PAWN], series_enemies(board));
    return bb256_and(bb256_or(pushes, captures), frontier->landings);
}

ALWAYS_INLINE void add_promotions(Frontier *frontier, Bitboard256 pawns, RoleSquares *landed) {
    Bitboard256 promotions = bb256_and(pawns, promotion_rank256(frontier->board->side));
    if (!bb256_any(promotions)) {
        return;
    }
#pragma GCC unroll 4
    for (Role role = KNIGHT; role <= QUEEN; role++) {
        Bitboard256 attacked = attacks_unhindered(role, frontier->promoted[role]);
        frontier->attacked[role] = bb256_or(frontier->attacked[role], attacked);
        frontier->promoted[role] = bb256_or(bb256_or(frontier->promoted[role], promotions),
                                            bb256_and(attacked, frontier->landings));
        landed->squares[role] = bb256_or(landed->squares[role], frontier->promoted[role]);
    }
}

// Adds a move to a layer. Returns whether anything has changed.
static bool advance(Frontier *frontier, RoleSquares *layer) {
    RoleSquares landed;
    Bitboard256 added = BB256_NONE;
#pragma GCC unroll 5
    for (Role role = KNIGHT; role <= KING; role++) {
        Bitboard256 from = layer->squares[role];
        Bitboard256 attacked = role == KNIGHT ? knights256_attacks(from)
                               : role == KING ? bb256_grow(from)
                                              : slide_on(frontier, role, from);
        landed.squares[role] =
            bb256_and(bb256_or(bb256_without(attacked, frontier->own), frontier->attacked[role]),
                      frontier->landings);
        frontier->attacked[role] = bb256_or(frontier->attacked[role], attacked);
    }
    landed.squares[PAWN] = BB256_NONE;
    if (bb256_any(layer->squares[PAWN])) {
        landed.squares[PAWN] = advance_pawns(frontier, layer->squares[PAWN]);
        add_promotions(frontier, landed.squares[PAWN], &landed);
    }
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        added = bb256_or(added, bb256_without(landed.squares[role], layer->squares[role]));
        layer->squares[role] = bb256_or(layer->squares[role], landed.squares[role]);
        layer->squares[NO_ROLE] = bb256_or(layer->squares[NO_ROLE], landed.squares[role]);
    }
    return bb256_any(added);
}

// What a role's pieces would attack with one more move.
ALWAYS_INLINE Bitboard256 attacks_next(const Frontier *frontier, Role role, Bitboard256 from) {
    Bitboard256 attacked = role == PAWN     ? pawns256_attacks(from, frontier->board->side)
                           : role == KNIGHT ? knights256_attacks(from)
                           : role == KING   ? bb256_grow(from)
                                            : BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        if (role_slides(role, direction_is_diagonal(direction))) {
            Bitboard256 stopped = frontier->stopped[role][direction];
            attacked = bb256_or(attacked, slide(frontier, bb256_or(from, stopped), direction));
        }
    }
    return attacked;
}

// A piece that does not make the last move can still gain by it, if that opens its line.
ALWAYS_INLINE void find_covered(Reach *reach, const Frontier *frontier) {
    const SeriesBoard *board = frontier->board;
    Bitboard256 early[ROLE_COUNT];
    Bitboard256 shared = BB256_NONE;
    reach->covered = BB256_NONE;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        early[role] = bb256_or(frontier->attacked[role], attacks_next(frontier, role, BB256_NONE));
        Bitboard256 late = attacks_next(frontier, role, reach_all(reach, role));
        bool is_promoted = bb256_any(frontier->promoted[role]);
        if (is_promoted) {
            late = bb256_or(late, attacks_unhindered(role, frontier->promoted[role]));
        }
        if (is_promoted || bb256_count(series_men_of(board, board->side, role)) > 1) {
            shared = bb256_or(shared, early[role]);
        }
        reach->covered = bb256_or(reach->covered, bb256_or(early[role], late));
    }
#pragma GCC unroll 5
    for (Role role = PAWN; role < KING; role++) {
        reach->covered_beside[role] = shared;
#pragma GCC unroll 6
        for (Role other = PAWN; other <= KING; other++) {
            reach->covered_beside[role] =
                bb256_or(reach->covered_beside[role], other == role ? BB256_NONE : early[other]);
        }
    }
}

// Castling moves two pieces at once, so it is taken as done, and as leaving no obstacle behind.
ALWAYS_INLINE void allow_castling(Reach *reach, const SeriesBoard *board) {
    Bitboard256 *start = reach->within[0].squares;
    for (const Castling *castling = CASTLINGS; castling < CASTLINGS + CASTLING_COUNT; castling++) {
        if (board->castling & castling->right && castling->color == board->side &&
            bb256_count(bb256_and(squares256_between(castling->king.from, castling->rook.from),
                                  series_occupied(board))) < reach->moves) {
            bb256_add(&start[KING], castling->king.to);
            bb256_add(&start[ROOK], castling->rook.to);
            bb256_add(&start[NO_ROLE], castling->king.to);
            bb256_add(&start[NO_ROLE], castling->rook.to);
            reach->obstacles =
                bb256_without(reach->obstacles, bb256_or(tables256.square[castling->king.from],
                                                         tables256.square[castling->rook.from]));
        }
    }
}

ALWAYS_INLINE void frontier_start(Frontier *frontier, const Reach *reach,
                                  const SeriesBoard *board) {
    Bitboard256 king = tables256.square[series_enemy_king(board)];
    frontier->board = board;
    frontier->obstacles = bb256_without(reach->obstacles, king);
    frontier->own = bb256_and(board->men.colors[board->side], reach->obstacles);
    frontier->landings = bb256_without(series_inside(board), king);
    frontier->blocked_pushes = BB256_NONE;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        frontier->promoted[role] = frontier->attacked[role] = BB256_NONE;
        FOR_EACH_DIRECTION(direction) {
            if (role_slides(role, direction_is_diagonal(direction))) {
                frontier->stopped[role][direction] = BB256_NONE;
            }
        }
    }
}

void reach_find(Reach *reach, const SeriesBoard *board, int moves) {
    reach->moves = moves;
    reach->depth = 0;
    reach->obstacles = series_occupied(board);
    reach->within[0].squares[NO_ROLE] = BB256_NONE;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        reach->within[0].squares[role] = series_men_of(board, board->side, role);
    }
    if (board->castling) {
        allow_castling(reach, board);
    }
    Frontier frontier;
    frontier_start(&frontier, reach, board);
    // A slide can pass a whole line of obstacles before it lands on a new square.
    for (int idle = 0; moves > 0 && idle <= LONGEST_LINE; moves--) {
        if (reach->depth + 1 < REACH_LAYERS) {
            reach->within[reach->depth + 1] = reach->within[reach->depth];
            reach->depth++;
        }
        idle = advance(&frontier, &reach->within[reach->depth]) ? 0 : idle + 1;
    }
    find_covered(reach, &frontier);
}

// `stopped` has the obstacles that the lines from the king met with one move fewer.
ALWAYS_INLINE void expose(Exposure *exposure, const Reach *reach, const SeriesBoard *board,
                          const Bitboard256 *stopped, Bitboard256 king) {
    Bitboard256 empty = bb256_not(reach->obstacles);
    Bitboard256 *checks = exposure->checks;
    checks[BISHOP] = checks[ROOK] = exposure->discoverers = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        Step step = LINE_STEPS[direction];
        Role role = direction_is_diagonal(direction) ? BISHOP : ROOK;
        Bitboard256 seen = bb256_slide(bb256_or(king, stopped[direction]), empty, step);
        checks[role] = bb256_or(checks[role], seen);
        Bitboard256 beyond = bb256_slide(seen, empty, step);
        Bitboard256 sliders =
            bb256_and(beyond, bb256_and(series_enemies(board), *series_sliders(board, direction)));
        if (bb256_any(sliders)) {
            Bitboard256 line = bb256_slide(sliders, BB256_ALL, step_times(step, -1));
            exposure->discoverers = bb256_or(exposure->discoverers, bb256_and(seen, line));
        }
    }
    checks[QUEEN] = bb256_or(checks[BISHOP], checks[ROOK]);
    checks[KNIGHT] = knights256_attacks(king);
    checks[PAWN] =
        bb256_or(pawns256_attacks(king, board->side), promotion_rank256(opponent_of(board->side)));
}

void exposure_find(Exposure *exposure, const Reach *reach, const SeriesBoard *board,
                   bool king_may_move_last) {
    if (board->rules->early_check == EARLY_CHECK_ENDS_SERIES) {
        *exposure = (Exposure){0};
        return;
    }
    bool has_layers = reach->moves == reach->depth; // if not, any line may open
    Bitboard256 stopped[DIRECTION_COUNT];
    FOR_EACH_DIRECTION(direction) {
        stopped[direction] = has_layers ? BB256_NONE : BB256_ALL;
    }
    for (int moves = 0; has_layers && moves < reach->moves; moves++) {
        FOR_EACH_DIRECTION(direction) {
            Bitboard256 from = bb256_or(reach->within[moves].squares[KING], stopped[direction]);
            stopped[direction] =
                bb256_and(bb256_slide(from, bb256_not(reach->obstacles), LINE_STEPS[direction]),
                          reach->obstacles);
        }
    }
    expose(exposure, reach, board, stopped,
           king_may_move_last ? reach_all(reach, KING) : reach_before_last(reach, KING));
}
