// The admissible lower bound of the exhaustive search. It takes each check that the mover could
// end with, and lists the landings that mate needs: a move onto the checking square, one onto each
// enemy in the check's way, and one that captures, cuts off or pins each defender. Landings on
// different squares are different moves, and each has an earliest move (reach.h). If they cannot
// all be scheduled, or a flight cannot be covered, that check is no mate.
//
// Whatever is in doubt is left out, since a landing too many would make `none` false.
#include "series/mate/reach.h"
#include "series/mate/searches.h"

typedef struct MateBound {
    const SeriesBoard *board;
    Square king; // the enemy's
    Bitboard256 occupied;
    Bitboard256 enemies;
    Bitboard256 beside; // the squares to which the king could flee, if they were free
    Bitboard256 flights;
    Reach reach;
    Exposure exposure;
} MateBound;

// The landings so far. Each takes the first free move that is not too early.
typedef struct Schedule {
    uint64_t free_moves; // bit n for move n
    Bitboard256 squares; // on which they may be
} Schedule;

enum { MAX_SCHEDULED = 62 };

// Returns false if no move is left for a landing on one of `squares`. One that may coincide with
// an earlier landing takes no move.
ALWAYS_INLINE bool schedule_landing(const MateBound *bound, Schedule *schedule, Bitboard256 squares,
                                    int earliest) {
    if (bb256_meet(squares, schedule->squares)) {
        return true;
    }
    uint64_t fitting = earliest > MAX_SCHEDULED ? 0 : schedule->free_moves >> earliest << earliest;
    schedule->squares = bb256_or(schedule->squares, squares);
    schedule->free_moves ^= bound->reach.moves > MAX_SCHEDULED ? 0 : fitting & -fitting;
    return fitting != 0;
}

ALWAYS_INLINE bool schedule_any(const MateBound *bound, Schedule *schedule, Bitboard256 squares) {
    return schedule_landing(bound, schedule, squares,
                            reach_moves_to(&bound->reach, NO_ROLE, squares));
}

// A slider can aim at the king through `blocker` only after a landing between that and the next
// enemy, or on that enemy. Returns false if one stands there already.
ALWAYS_INLINE bool find_rear_landings(const MateBound *bound, Square blocker,
                                      Bitboard256 *squares) {
    const SeriesBoard *board = bound->board;
    int direction = tables256.direction[bound->king][blocker];
    *squares = attacks256_ray(blocker, bound->enemies, direction);
    return !bb256_meet(
        *squares, bb256_and(board->men.colors[board->side], *series_sliders(board, direction)));
}

// Whether the defender's move to `target` might give a check that the rules forbid.
ALWAYS_INLINE bool may_cross_check(const MateBound *bound, Square defender, Square target) {
    const Exposure *exposure = &bound->exposure;
    Role role = series_role_at(bound->board, defender);
    return bb256_has(&exposure->discoverers, defender) ||
           bb256_has(&exposure->checks[role], target);
}

static bool schedule_defenders(const MateBound *bound, Schedule *schedule, Square target,
                               bool is_capture) {
    FOR_EACH_SQUARE(defender, series_defenders(bound->board, target, is_capture)) {
        Bitboard256 squares =
            bb256_or(tables256.square[defender], squares256_between(defender, target));
        bool needs_landing = !may_cross_check(bound, defender, target);
        if (needs_landing && tables256.direction[bound->king][defender] != NO_DIRECTION) {
            Bitboard256 pins = bb256_and(squares256_between(bound->king, defender), bound->enemies);
            needs_landing = bb256_any(pins) || find_rear_landings(bound, defender, &pins);
            squares = bb256_or(squares, pins);
        }
        if (needs_landing && !schedule_any(bound, schedule, squares)) {
            return false;
        }
    }
    return true;
}

// Whether the other pieces could cover the flights that the last move's piece leaves open.
ALWAYS_INLINE bool may_cover_flights(const MateBound *bound, Role role, Square square) {
    Bitboard256 open = bb256_or(bound->flights, bb256_and(bound->beside, tables256.square[square]));
    open = bb256_without(open, attacks256_unhindered(role, square));
    return !bb256_meet(open, bb256_not(bound->reach.covered_beside[role]));
}

// The earliest move on which a role can land on a square; 0 if it stands there.
ALWAYS_INLINE int arrival(const MateBound *bound, Role role, Square square) {
    return reach_moves_to(&bound->reach, role, tables256.square[square]);
}

ALWAYS_INLINE bool schedule_arrival(const MateBound *bound, Schedule *schedule, Square square,
                                    int earliest) {
    return earliest == 0 || schedule_landing(bound, schedule, tables256.square[square], earliest);
}

// Only the last move can bring a check that cannot be discovered.
ALWAYS_INLINE int last_move(const MateBound *bound) {
    return min_int(bound->reach.moves, MAX_SCHEDULED);
}

static bool may_mate_by_contact(const MateBound *bound, const Schedule *empty, Role role,
                                Bitboard256 squares) {
    FOR_EACH_SQUARE(square, bb256_and(squares, reach_all(&bound->reach, role))) {
        Schedule schedule = *empty;
        if (may_cover_flights(bound, role, square) &&
            schedule_arrival(bound, &schedule, square, last_move(bound)) &&
            schedule_defenders(bound, &schedule, square, true)) {
            return true;
        }
    }
    return false;
}

// A slider's check from `square`, direct or discovered. `cleared` has the landings on the way.
static bool may_mate_from(const MateBound *bound, const Schedule *cleared, Square square,
                          Role slider) {
    Bitboard256 between = squares256_between(bound->king, square);
    int earliest = UNREACHABLE;
    bool may_be_discovered =
        !bb256_meet(bound->flights, bb256_not(bound->reach.covered)) &&
        bb256_meet(between, bb256_or(bound->occupied, reach_before_last(&bound->reach, NO_ROLE)));
    for (Role role = slider; role <= QUEEN; role += QUEEN - slider) {
        if (may_be_discovered || may_cover_flights(bound, role, square)) {
            earliest = min_int(earliest, arrival(bound, role, square));
        }
    }
    Schedule schedule = *cleared;
    if (earliest == UNREACHABLE ||
        !schedule_arrival(bound, &schedule, square,
                          may_be_discovered ? earliest : last_move(bound)) ||
        !schedule_defenders(bound, &schedule, square, true)) {
        return false;
    }
    FOR_EACH_SQUARE(gap, between) {
        if (!schedule_defenders(bound, &schedule, gap, false)) {
            return false;
        }
    }
    return true;
}

// A double check by a piece that leaves `via`. Only the king can answer it.
static bool may_mate_by_double(const MateBound *bound, const Schedule *cleared, Square via,
                               Role role) {
    const Reach *reach = &bound->reach;
    Bitboard256 ready = reach_before_last(reach, role);
    if (!bb256_has(&ready, via)) {
        return false;
    }
    Schedule schedule = *cleared;
    Bitboard256 rear;
    if (!schedule_arrival(bound, &schedule, via, arrival(bound, role, via)) ||
        (find_rear_landings(bound, via, &rear) && !schedule_any(bound, &schedule, rear))) {
        return false;
    }
    Bitboard256 checks = attacks256_unhindered(role, bound->king);
    if (role == PAWN) {
        return bb256_meet(tables256.king[via],
                          bb256_or(checks, promotion_rank256(bound->board->side)));
    }
    FOR_EACH_SQUARE(square, bb256_and(bb256_and(checks, attacks256_unhindered(role, via)),
                                      reach_all(reach, role))) {
        Schedule whole = schedule;
        Bitboard256 way =
            bb256_or(squares256_between(via, square), squares256_between(square, bound->king));
        bool fits = schedule_arrival(bound, &whole, square, last_move(bound));
        FOR_EACH_SQUARE(enemy, bb256_and(way, bound->enemies)) {
            fits = fits && schedule_any(bound, &whole, tables256.square[enemy]);
        }
        if (fits) {
            return true;
        }
    }
    return false;
}

// Walks away from the king, until the enemies on the way cannot all be captured.
static bool may_mate_along(const MateBound *bound, Schedule cleared, int direction) {
    const Reach *reach = &bound->reach;
    bool is_diagonal = direction_is_diagonal(direction);
    Role slider = is_diagonal ? BISHOP : ROOK;
    Bitboard256 ray =
        bb256_and(tables256.rays[bound->king][direction], series_inside(bound->board));
    Bitboard256 sliders =
        bb256_and(ray, bb256_or(reach_all(reach, slider), reach_all(reach, QUEEN)));
    bool may_cover = !bb256_meet(bound->flights, bb256_not(reach->covered));
    int step = square_at(LINE_STEPS[direction].files, LINE_STEPS[direction].ranks);
    for (Square square = bound->king + step; bb256_any(sliders); square += step) {
        if (bb256_has(&sliders, square) && may_mate_from(bound, &cleared, square, slider)) {
            return true;
        }
        sliders = bb256_without(sliders, tables256.square[square]);
        if (may_cover && bb256_any(sliders) &&
            (may_mate_by_double(bound, &cleared, square, KNIGHT) ||
             may_mate_by_double(bound, &cleared, square, is_diagonal ? ROOK : BISHOP) ||
             may_mate_by_double(bound, &cleared, square, PAWN))) {
            return true;
        }
        if (bb256_has(&bound->enemies, square) &&
            !schedule_any(bound, &cleared, tables256.square[square])) {
            return false;
        }
    }
    return false;
}

// Whether the mover's king might discover the check, on a line without too many pieces.
ALWAYS_INLINE bool king_may_discover(const MateBound *bound) {
    FOR_EACH_SQUARE(square, bb256_and(reach_before_last(&bound->reach, KING),
                                      attacks256_unhindered(QUEEN, bound->king))) {
        Bitboard256 behind = tables256.rays[square][tables256.direction[bound->king][square]];
        Bitboard256 in_way =
            bb256_and(squares256_between(bound->king, square), bound->reach.obstacles);
        if (bb256_count(in_way) < bound->reach.moves &&
            bb256_meet(behind, series_inside(bound->board))) {
            return true;
        }
    }
    return false;
}

bool bound_allows_mate(const SeriesBoard *board, int moves) {
    if (board->played == 0 && board->en_passant) {
        return true;
    }
    MateBound bound;
    Color enemy = opponent_of(board->side);
    bound.board = board;
    bound.king = board->kings[enemy];
    bound.occupied = series_occupied(board);
    bound.enemies = board->men.colors[enemy];
    reach_find(&bound.reach, board, moves);
    if (!bb256_has(&bound.reach.covered, bound.king)) {
        return false;
    }
    exposure_find(&bound.exposure, &bound.reach, board, king_may_discover(&bound));
    // A step that discovers a forbidden check is no flight.
    bound.beside = bb256_has(&bound.exposure.discoverers, bound.king) ? BB256_NONE
                                                                      : tables256.king[bound.king];
    bound.flights = bb256_and(bound.beside, series_flights(board, enemy));
    Schedule empty = {(UINT64_C(2) << last_move(&bound)) - 2,
                      bound.reach.within[0].squares[NO_ROLE]};
    if (may_mate_by_contact(&bound, &empty, KNIGHT, tables256.knight[bound.king]) ||
        may_mate_by_contact(&bound, &empty, PAWN, tables256.pawn[enemy][bound.king])) {
        return true;
    }
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        if (may_mate_along(&bound, empty, direction)) {
            return true;
        }
    }
    return false;
}
