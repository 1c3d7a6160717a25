// Finds the moves that could prepare a mate in one, so that the exhaustive search skips the rest
// when two moves are left. A preparation brings the checking piece, opens its way, sets up a
// discovered check, or spoils every escape from a check that can be given already.
//
// The set may be too large, but never too small, or `none` would be false.
#include "series/mate/searches.h"

enum { ESCAPES_CONSIDERED = 3 };

// A check, on the board, and what a move before it would have to do to make it mate.
typedef struct TrialCheck {
    SeriesBoard board;
    Square square;
    int wanted;             // how many more escapes are to be looked for
    Preparations *spoilers; // of all the escapes so far; NULL if one escape is enough to know
} TrialCheck;

// An escape is spoilt by a capture or block, or by a move after which it would leave its own king
// in check, or give check.
static void keep_spoilers(Preparations *spoilers, const SeriesBoard *escaped, Move escape) {
    Color side = escaped->side;
    Color enemy = opponent_of(side);
    RoleSquares goal = goal_attacking(escaped->kings[enemy], side, series_occupied(escaped));
    if (bb256_any(spoilers->targets.squares[KING])) {
        goal.squares[KING] = bb256_or(goal.squares[KING], series_attacked_by(escaped, enemy));
    }
    Bitboard256 way =
        bb256_or(squares256_between(escape.from, escape.to),
                 bb256_or(tables256.square[escape.from], tables256.square[escape.to]));
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        spoilers->targets.squares[role] =
            bb256_and(spoilers->targets.squares[role], bb256_or(goal.squares[role], way));
    }
    spoilers->origins = bb256_or(spoilers->origins, bb256_or(series_king_blockers(escaped, enemy),
                                                             series_king_blockers(escaped, side)));
}

// Returns whether enough escapes are known. One that gives check never counts.
static bool try_escape(TrialCheck *check, Square from, Square to) {
    SeriesBoard board = check->board;
    Color enemy = opponent_of(board.side);
    Role role = series_role_at(&board, from);
    series_men_put(&board.men, bb256_or(tables256.square[from], tables256.square[to]),
                   piece_of(enemy, role == PAWN && square_promotes(to) ? QUEEN : role), to);
    if (role == KING) {
        board.kings[enemy] = to;
    }
    if (series_is_attacked(&board, board.kings[enemy], board.side) ||
        series_is_attacked(&board, board.kings[board.side], enemy)) {
        return false;
    }
    if (check->spoilers) {
        keep_spoilers(check->spoilers, &board, move_of(from, to, NO_ROLE));
    }
    return --check->wanted == 0;
}

static bool try_defenders(TrialCheck *check, Square target) {
    FOR_EACH_SQUARE(defender, series_defenders(&check->board, target, target == check->square)) {
        if (try_escape(check, defender, target)) {
            return true;
        }
    }
    return false;
}

// Puts a piece on `to`, after it and any other have emptied the squares of `left`.
ALWAYS_INLINE void trial_start(TrialCheck *check, const SeriesBoard *board, Role role, Square to,
                               Bitboard256 left) {
    check->board = *board;
    series_men_put(&check->board.men, bb256_or(left, tables256.square[to]),
                   piece_of(board->side, role), to);
    check->square = to;
    check->wanted = 1;
    check->spoilers = NULL;
}

static bool has_escapes(TrialCheck *check) {
    const SeriesBoard *board = &check->board;
    Square king = series_enemy_king(board);
    Square square = check->square;
    Role role = series_role_at(board, square);
    if (try_defenders(check, square)) {
        return true;
    }
    FOR_EACH_SQUARE(flight, bb256_without(series_flights(board, opponent_of(board->side)),
                                          attacks256_unhindered(role, square))) {
        if (try_escape(check, king, flight)) {
            return true;
        }
    }
    FOR_EACH_SQUARE(gap, squares256_between(square, king)) {
        if (try_defenders(check, gap)) {
            return true;
        }
    }
    return false;
}

// Adds those of the `candidates` that could spoil the escapes from a check.
static void add_spoilers(Preparations *all, TrialCheck *check, Preparations *candidates) {
    check->wanted = ESCAPES_CONSIDERED;
    check->spoilers = candidates;
    has_escapes(check);
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        all->targets.squares[role] =
            bb256_or(all->targets.squares[role], candidates->targets.squares[role]);
    }
}

static void add_ready_check(Preparations *all, TrialCheck *check) {
    Preparations candidates = {goal_of(BB256_ALL), BB256_NONE};
    add_spoilers(all, check, &candidates);
    all->origins = bb256_or(all->origins, candidates.origins);
}

// Adds what prepares a check by `move`, after which its piece has `role`. One own piece among those
// `in_way` can step aside, and must then spoil the escapes itself.
static void add_check(Preparations *all, const SeriesBoard *board, Move move, Role role,
                      Bitboard256 in_way) {
    if (bb256_count(in_way) > 1 || bb256_meet(in_way, series_enemies(board))) {
        return;
    }
    Square blocker = bb256_first(in_way);
    TrialCheck check;
    trial_start(&check, board, role, move.to, bb256_or(tables256.square[move.from], in_way));
    if (blocker == NO_SQUARE) {
        add_ready_check(all, &check);
    } else if (blocker == board->kings[board->side]) {
        all->origins = bb256_or(all->origins, in_way);
    } else {
        Preparations candidates = {goal_of(BB256_NONE), BB256_NONE};
        candidates.targets.squares[series_role_at(board, blocker)] = series_targets(board, blocker);
        add_spoilers(all, &check, &candidates);
    }
}

// The pieces that stand in the way of a move, or of the check from its target.
ALWAYS_INLINE Bitboard256 find_in_way(const SeriesBoard *board, Move move, bool may_capture) {
    Bitboard256 way = bb256_or(squares256_between(move.from, move.to),
                               squares256_between(move.to, series_enemy_king(board)));
    Bitboard256 target =
        bb256_without(tables256.square[move.to], may_capture ? series_enemies(board) : BB256_NONE);
    return bb256_without(bb256_and(bb256_or(way, target), series_occupied(board)),
                         tables256.square[move.from]);
}

// A knight or slider that might give the check.
typedef struct CheckingPiece {
    const SeriesBoard *board;
    Role role;
    Square from;
    Bitboard256 occupied;  // without it
    Bitboard256 stopovers; // where it can move without giving check
    Bitboard256 covered;   // by the other pieces; everything if a king's step might give check
} CheckingPiece;

static bool may_mate_after(const CheckingPiece *checker, Square square, Bitboard256 captured) {
    TrialCheck check;
    trial_start(&check, checker->board, checker->role, square,
                bb256_or(tables256.square[checker->from], captured));
    return !has_escapes(&check);
}

// The stopovers on the way to a check from `square` that might be mate.
ALWAYS_INLINE Bitboard256 find_stopovers(const CheckingPiece *checker, Square square) {
    const SeriesBoard *board = checker->board;
    Bitboard256 stopovers = bb256_and(
        checker->stopovers, attacks256(piece_of(WHITE, checker->role), square, checker->occupied));
    Bitboard256 captures = bb256_and(stopovers, checker->occupied);
    Bitboard256 flights =
        bb256_or(series_flights(board, opponent_of(board->side)),
                 bb256_and(tables256.king[series_enemy_king(board)], tables256.square[square]));
    Bitboard256 found = BB256_NONE;
    if (bb256_meet(flights, bb256_not(bb256_or(checker->covered,
                                               attacks256_unhindered(checker->role, square))))) {
        // The king can flee, unless a capture opens another piece's line.
        captures = bb256_and(captures, checker->covered);
    } else if (bb256_meet(stopovers, bb256_not(captures)) &&
               may_mate_after(checker, square, BB256_NONE)) {
        found = bb256_without(stopovers, captures);
    }
    FOR_EACH_SQUARE(capture, captures) {
        if (may_mate_after(checker, square, tables256.square[capture])) {
            found = bb256_or(found, tables256.square[capture]);
        }
    }
    return found;
}

ALWAYS_INLINE Bitboard256 covered_without(const SeriesBoard *board, Square from) {
    Square king = series_enemy_king(board);
    int direction = tables256.direction[board->kings[board->side]][king];
    if (direction != NO_DIRECTION &&
        bb256_meet(tables256.rays[king][direction],
                   bb256_and(series_enemies(board), *series_sliders(board, direction)))) {
        return BB256_ALL;
    }
    SeriesBoard others = *board;
    series_men_put(&others.men, tables256.square[from], NO_PIECE, from);
    return series_attacked_by(&others, board->side);
}

ALWAYS_INLINE void add_checker(Preparations *all, const SeriesBoard *board, Role role, Square from,
                               Bitboard256 checks) {
    Bitboard256 own = board->men.colors[board->side];
    CheckingPiece checker = {board, role, from,
                             bb256_without(series_occupied(board), tables256.square[from])};
    checker.stopovers = bb256_without(series_targets(board, from), checks);
    Bitboard256 aligned = bb256_and(attacks256_unhindered(role, series_enemy_king(board)),
                                    attacks256_unhindered(role, from));
    FOR_EACH_SQUARE(square, bb256_and(aligned, series_inside(board))) {
        Move move = move_of(from, square, NO_ROLE);
        add_check(all, board, move, role, find_in_way(board, move, true));
    }
    if (bb256_any(checker.stopovers)) {
        checker.covered = covered_without(board, from);
        FOR_EACH_SQUARE(square, bb256_without(checks, own)) {
            all->targets.squares[role] =
                bb256_or(all->targets.squares[role], find_stopovers(&checker, square));
        }
    }
}

// Where a pawn could move if no piece stood on its file.
ALWAYS_INLINE Bitboard256 pawn_targets_unhindered(const SeriesBoard *board, Square from) {
    Bitboard256 ahead = pawns256_advance(tables256.square[from], board->side);
    Bitboard256 further =
        pawns256_advance(bb256_and(ahead, rank256(board->side == WHITE ? 2 : 5)), board->side);
    return bb256_or(bb256_or(ahead, further),
                    bb256_and(tables256.pawn[board->side][from], series_enemies(board)));
}

// What escapes from a new queen's check would escape from a rook's or bishop's too.
static void add_pawn(Preparations *all, const SeriesBoard *board, Square from) {
    Square king = series_enemy_king(board);
    Bitboard256 checks = tables256.pawn[opponent_of(board->side)][king];
    FOR_EACH_SQUARE(to, pawn_targets_unhindered(board, from)) {
        Move move = move_of(from, to, NO_ROLE);
        Role role = !square_promotes(to)                     ? PAWN
                    : bb256_has(&tables256.knight[king], to) ? KNIGHT
                                                             : QUEEN;
        if (bb256_meet(role == PAWN ? checks : attacks256_unhindered(role, king),
                       tables256.square[to])) {
            add_check(all, board, move, role,
                      find_in_way(board, move, file_of(from) != file_of(to)));
        }
        if (role != PAWN) {
            all->origins = bb256_or(all->origins, tables256.square[from]);
            continue;
        }
        Bitboard256 next = pawn_targets_unhindered(board, to);
        bool may_mate = bb256_meet(next, promotion_rank256(board->side));
        FOR_EACH_SQUARE(square, bb256_and(next, checks)) {
            may_mate = may_mate || square == board->kings[board->side] ||
                       may_mate_after(&(CheckingPiece){board, PAWN, from}, square,
                                      bb256_and(tables256.square[to], series_enemies(board)));
        }
        if (may_mate) {
            all->targets.squares[PAWN] = bb256_or(all->targets.squares[PAWN], tables256.square[to]);
        }
    }
}

// Adds what prepares the check that a piece discovers from `slider`. Returns false for a king or a
// pawn that may promote, which are too rare to be worth the trouble.
static bool add_discoverer(Preparations *all, const SeriesBoard *board, Square from,
                           Square slider) {
    Role role = series_role_at(board, from);
    Bitboard256 reach = role == PAWN
                            ? pawn_targets_unhindered(board, from)
                            : attacks256(piece_of(WHITE, role), from, series_occupied(board));
    if (role == KING || (role == PAWN && bb256_meet(reach, promotion_rank256(board->side)))) {
        return false;
    }
    Bitboard256 line = squares256_between(slider, series_enemy_king(board));
    all->origins = bb256_or(bb256_or(all->origins, reach),
                            bb256_or(tables256.square[from], tables256.square[slider]));
    FOR_EACH_SQUARE(to, bb256_without(series_targets(board, from), line)) {
        TrialCheck check;
        trial_start(&check, board, role, to, tables256.square[from]);
        check.square = slider;
        add_ready_check(all, &check);
    }
    return true;
}

// Adds the moves that leave one own piece between the king and a slider.
// Returns false if it cannot tell.
ALWAYS_INLINE bool add_line(Preparations *all, const SeriesBoard *board, int direction) {
    Bitboard256 occupied = series_occupied(board);
    const Bitboard256 *own = &board->men.colors[board->side];
    Square first = ray256_blocker(series_enemy_king(board), occupied, direction);
    if (first == NO_SQUARE) {
        return true;
    }
    bool is_aimed_at = series_is_aimed_at(board, first, direction, board->side);
    Bitboard256 *targets = all->targets.squares;
    // Of two blockers one may leave, or a king or pawn may capture the other, in either order.
    Square second = ray256_blocker(first, occupied, direction);
    if (second != NO_SQUARE && series_is_aimed_at(board, second, direction, board->side)) {
        all->origins =
            bb256_or(all->origins, bb256_or(tables256.square[first], tables256.square[second]));
    }
    if (!bb256_has(own, first)) {
        for (Role role = PAWN; is_aimed_at && role <= KING; role++) {
            targets[role] = bb256_or(targets[role], tables256.square[first]);
        }
        return true;
    }
    Bitboard256 behind = attacks256_ray(first, occupied, direction);
    Role slider = direction_is_diagonal(direction) ? BISHOP : ROOK;
    targets[slider] = bb256_or(targets[slider], behind);
    targets[QUEEN] = bb256_or(targets[QUEEN], behind);
    return !is_aimed_at || add_discoverer(all, board, first, second);
}

// Returns false if castling might give the check.
ALWAYS_INLINE bool add_castling(Preparations *all, const SeriesBoard *board) {
    for (const Castling *castling = CASTLINGS; castling < CASTLINGS + CASTLING_COUNT; castling++) {
        if (!(board->castling & castling->right) || castling->color != board->side) {
            continue;
        }
        int in_way = bb256_count(bb256_and(
            squares256_between(castling->king.from, castling->rook.from), series_occupied(board)));
        Square king = series_enemy_king(board);
        Bitboard256 way = bb256_or(squares256_between(castling->king.from, castling->rook.from),
                                   squares256_between(castling->rook.to, king));
        way = bb256_without(way, tables256.square[castling->king.from]);
        if (bb256_has(&tables256.lines[0][castling->rook.to], king) &&
            bb256_count(bb256_and(way, series_occupied(board))) <= 1) {
            return false;
        }
        if (in_way == 0) {
            Bitboard256 *targets = &all->targets.squares[KING];
            *targets = bb256_or(*targets, tables256.square[castling->king.to]);
        }
    }
    return true;
}

void preparations_find(Preparations *all, const SeriesBoard *board) {
    Color side = board->side;
    Square king = series_enemy_king(board);
    *all = (Preparations){goal_of(BB256_NONE), BB256_NONE};
    bool is_plain = !(board->played == 0 && board->en_passant) && add_castling(all, board);
    FOR_EACH_DIRECTION(direction) {
        is_plain &= add_line(all, board, direction);
    }
    if (!is_plain) {
        all->origins = BB256_ALL;
        return;
    }
    RoleSquares checks = goal_attacking(king, side, series_occupied(board));
#pragma GCC unroll 4
    for (Role role = KNIGHT; role <= QUEEN; role++) {
        Bitboard256 squares = bb256_and(checks.squares[role], series_inside(board));
        FOR_EACH_SQUARE(from, series_men_of(board, side, role)) {
            add_checker(all, board, role, from, squares);
        }
    }
    Bitboard256 near =
        bb256_or(bb256_grow(bb256_grow(bb256_grow(tables256.king[king]))),
                 bb256_or(rank256(side == WHITE ? 5 : 2), rank256(side == WHITE ? 6 : 1)));
    FOR_EACH_SQUARE(from, bb256_and(series_men_of(board, side, PAWN), near)) {
        add_pawn(all, board, from);
    }
}
