// Finds the moves that could prepare a mate in one, so that the exhaustive search skips the rest
// when two moves are left. A preparation brings the checking piece, opens its way, sets up a
// discovered check, or spoils every escape from a check that can be given already.
//
// The set may be too large, but never too small, or `none` would be false.
#include "series/mate/searches.h"

enum { ESCAPES_CONSIDERED = 4 };

// What one position's preparations are gathered from, and in.
typedef struct Survey {
    const SeriesBoard *board;
    Preparations *all;
    const MovesByOrigin *skipped;
    RoleSquares moves;  // includes the targets of each role that are not skipped, but not castling
    Bitboard256 movers; // includes the pieces that have such a target
    bool knows_king;    // whether the rest has been filled in
    // For each square beside the enemy king, by its direction: the own pieces that cover it, and
    // those that alone stand between it and an own slider.
    Bitboard256 coverers[DIRECTION_COUNT];
    Bitboard256 screens[DIRECTION_COUNT];
    Bitboard256 beside;        // those squares; none if a step there might discover a check
    Bitboard256 enemy_screens; // the enemies whose capture might open a line to one of them
} Survey;

// A check, on the board, and what a move before it would have to do to make it mate.
typedef struct TrialCheck {
    SeriesBoard board;
    Square square;
    int wanted;             // how many more escapes are to be looked for
    Preparations *spoilers; // of all the escapes so far; NULL if one escape is enough to know
    bool finds_origins;     // of spoilers too, and not only their targets
} TrialCheck;

// The functions on aligned sliders do the work of series_is_attacked and series_king_blockers. They
// are quicker where few sliders share a line with the square, as in all but the large armies.
ALWAYS_INLINE Bitboard256 aligned_sliders(const SeriesMen *men, Square square, Color color) {
    return bb256_and(men->colors[color],
                     bb256_or(bb256_and(tables256.lines[0][square], men->straight),
                              bb256_and(tables256.lines[1][square], men->diagonal)));
}

ALWAYS_INLINE Bitboard256 stepping_attackers(const SeriesBoard *board, Square square, Color color) {
    const SeriesMen *men = &board->men;
    Bitboard256 pawns = bb256_and(tables256.pawn[opponent_of(color)][square], men->pawns);
    Bitboard256 king = bb256_and(tables256.king[square], tables256.square[board->kings[color]]);
    return bb256_and(men->colors[color], bb256_or(bb256_and(tables256.knight[square], men->knights),
                                                  bb256_or(pawns, king)));
}

ALWAYS_INLINE bool is_attacked(const SeriesBoard *board, Square square, Color by,
                               Bitboard256 occupied) {
    if (bb256_any(stepping_attackers(board, square, by))) {
        return true;
    }
    FOR_EACH_SQUARE(slider, aligned_sliders(&board->men, square, by)) {
        if (!bb256_meet(squares256_between(square, slider), occupied)) {
            return true;
        }
    }
    return false;
}

ALWAYS_INLINE Bitboard256 king_blockers(const SeriesBoard *board, Color color) {
    Square king = board->kings[color];
    Bitboard256 blockers = BB256_NONE;
    FOR_EACH_SQUARE(slider, aligned_sliders(&board->men, king, opponent_of(color))) {
        Bitboard256 between = bb256_and(squares256_between(king, slider), series_occupied(board));
        blockers = bb256_count(between) == 1 ? bb256_or(blockers, between) : blockers;
    }
    return blockers;
}

// An escape is spoilt by a capture or block, or by a move after which it would leave its own king
// in check, or give check. Returns whether any move is left that might spoil them all.
static bool keep_spoilers(const TrialCheck *check, const SeriesBoard *escaped, Move escape) {
    Preparations *spoilers = check->spoilers;
    Color side = escaped->side;
    Color enemy = opponent_of(side);
    Bitboard256 occupied = series_occupied(escaped);
    Square king = escaped->kings[enemy];
    const Bitboard256 *targets = spoilers->targets.squares;
    RoleSquares goal;
    goal.squares[PAWN] = tables256.pawn[enemy][king];
    goal.squares[KNIGHT] = tables256.knight[king];
    goal.squares[KING] = tables256.king[king];
#pragma GCC unroll 2
    for (Role role = BISHOP; role <= ROOK; role++) {
        bool is_aligned = bb256_meet(bb256_or(targets[role], targets[QUEEN]),
                                     tables256.lines[role == BISHOP][king]);
        goal.squares[role] =
            is_aligned ? attacks256_lines(king, occupied, role == BISHOP) : BB256_NONE;
    }
    goal.squares[QUEEN] = bb256_or(goal.squares[BISHOP], goal.squares[ROOK]);
    FOR_EACH_SQUARE(step, spoilers->targets.squares[KING]) {
        if (is_attacked(escaped, step, enemy,
                        bb256_without(occupied, tables256.square[escaped->kings[side]]))) {
            goal.squares[KING] = bb256_or(goal.squares[KING], tables256.square[step]);
        }
    }
    Bitboard256 way =
        bb256_or(squares256_between(escape.from, escape.to),
                 bb256_or(tables256.square[escape.from], tables256.square[escape.to]));
    Bitboard256 left = BB256_NONE;
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        spoilers->targets.squares[role] =
            bb256_and(spoilers->targets.squares[role], bb256_or(goal.squares[role], way));
        left = bb256_or(left, spoilers->targets.squares[role]);
    }
    if (check->finds_origins) {
        spoilers->origins = bb256_or(spoilers->origins, bb256_or(king_blockers(escaped, enemy),
                                                                 king_blockers(escaped, side)));
    }
    return bb256_any(left);
}

// Returns whether enough escapes are known. One that gives check never counts.
static bool try_escape(TrialCheck *check, Square from, Square to) {
    SeriesBoard board = check->board;
    Color enemy = opponent_of(board.side);
    Role role = series_role_at(&check->board, from);
    series_men_put(&board.men, bb256_or(tables256.square[from], tables256.square[to]),
                   piece_of(enemy, role == PAWN && square_promotes(to) ? QUEEN : role), to);
    if (role == KING) {
        board.kings[enemy] = to;
    }
    Bitboard256 occupied = series_occupied(&board);
    if (is_attacked(&board, board.kings[enemy], board.side, occupied) ||
        is_attacked(&board, board.kings[board.side], enemy, occupied)) {
        return false;
    }
    check->wanted--;
    return (check->spoilers && !keep_spoilers(check, &board, move_of(from, to, NO_ROLE))) ||
           check->wanted == 0;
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
    check->finds_origins = false;
}

static bool has_escapes(TrialCheck *check) {
    const SeriesBoard *board = &check->board;
    Square king = series_enemy_king(board);
    Square square = check->square;
    Role role = series_role_at(board, square);
    FOR_EACH_SQUARE(flight, bb256_without(series_flights(board, opponent_of(board->side)),
                                          attacks256_unhindered(role, square))) {
        if (try_escape(check, king, flight)) {
            return true;
        }
    }
    if (try_defenders(check, square)) {
        return true;
    }
    FOR_EACH_SQUARE(gap, squares256_between(square, king)) {
        if (try_defenders(check, gap)) {
            return true;
        }
    }
    return false;
}

bool check_is_escaped(const SeriesBoard *board, Move check) {
    TrialCheck trial = {*board, check.to, 1};
    series_move_piece(&trial.board, check);
    return has_escapes(&trial);
}

ALWAYS_INLINE Bitboard256 targets_of(const Survey *survey, Square from) {
    return bb256_without(series_targets(survey->board, from),
                         moves_by_origin_get(survey->skipped, from));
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

static void add_ready_check(const Survey *survey, TrialCheck *check) {
    Preparations *all = survey->all;
    Preparations candidates = {survey->moves, BB256_NONE};
    check->finds_origins = true;
    add_spoilers(all, check, &candidates);
    all->origins = bb256_or(all->origins, candidates.origins);
    all->may_mate_at_once |= check->wanted == ESCAPES_CONSIDERED;
}

// Adds the steps of the mover's king, out of a check's way, after which that might be mate.
static void add_king_steps(const Survey *survey, const TrialCheck *check) {
    Color side = check->board.side;
    Bitboard256 *found = &survey->all->targets.squares[KING];
    FOR_EACH_SQUARE(step, bb256_without(survey->moves.squares[KING], *found)) {
        TrialCheck after = *check;
        series_men_put(&after.board.men, tables256.square[step], piece_of(side, KING), step);
        after.board.kings[side] = step;
        if (step != check->square && !has_escapes(&after)) {
            *found = bb256_or(*found, tables256.square[step]);
        }
    }
}

// Adds what prepares a check by `move`, after which its piece has `role`. One own piece among those
// `in_way` can step aside, and must then spoil the escapes itself.
ALWAYS_INLINE void add_check(const Survey *survey, Move move, Role role, Bitboard256 in_way) {
    const SeriesBoard *board = survey->board;
    Preparations *all = survey->all;
    if (bb256_meet(in_way, series_enemies(board)) || bb256_count(in_way) > 1) {
        return;
    }
    Square blocker = bb256_first(in_way);
    Bitboard256 asides = BB256_NONE;
    if (blocker != NO_SQUARE) {
        asides = bb256_meet(in_way, survey->movers) ? targets_of(survey, blocker) : BB256_NONE;
        if (!bb256_any(asides)) {
            return;
        }
    }
    TrialCheck check;
    trial_start(&check, board, role, move.to, bb256_or(tables256.square[move.from], in_way));
    if (blocker == NO_SQUARE) {
        add_ready_check(survey, &check);
    } else if (blocker == board->kings[board->side]) {
        add_king_steps(survey, &check);
    } else {
        Preparations candidates = {goal_of(BB256_NONE), BB256_NONE};
        candidates.targets.squares[series_role_at(board, blocker)] = asides;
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

static bool may_mate_after(const SeriesBoard *board, Role role, Square square, Bitboard256 left) {
    TrialCheck check;
    trial_start(&check, board, role, square, left);
    return !has_escapes(&check);
}

ALWAYS_INLINE void survey_square(Survey *survey, Square square, int direction) {
    const SeriesBoard *board = survey->board;
    Bitboard256 occupied =
        bb256_without(series_occupied(board), tables256.square[series_enemy_king(board)]);
    Bitboard256 coverers = stepping_attackers(board, square, board->side);
    Bitboard256 screens = BB256_NONE;
    FOR_EACH_SQUARE(slider, aligned_sliders(&board->men, square, board->side)) {
        Bitboard256 between = bb256_and(squares256_between(square, slider), occupied);
        int count = bb256_count(between);
        coverers = count == 0 ? bb256_or(coverers, tables256.square[slider]) : coverers;
        screens = count == 1 ? bb256_or(screens, between) : screens;
        if (count <= 2) {
            survey->enemy_screens =
                bb256_or(survey->enemy_screens, bb256_and(between, series_enemies(board)));
        }
    }
    survey->coverers[direction] = coverers;
    survey->screens[direction] = screens;
}

static void survey_king(Survey *survey) {
    const SeriesBoard *board = survey->board;
    Square king = series_enemy_king(board);
    int direction = tables256.direction[board->kings[board->side]][king];
    bool may_discover =
        direction != NO_DIRECTION &&
        bb256_meet(tables256.rays[king][direction],
                   bb256_and(series_enemies(board), *series_sliders(board, direction)));
    survey->beside =
        may_discover ? BB256_NONE : bb256_and(tables256.king[king], series_inside(board));
    survey->enemy_screens = BB256_NONE;
    survey->knows_king = true;
    FOR_EACH_SQUARE(square, survey->beside) {
        survey_square(survey, square, tables256.direction[king][square]);
    }
}

// Those `checks` by the piece on `from` that the king could not simply flee or capture.
ALWAYS_INLINE Bitboard256 keep_confining(const Survey *survey, Role role, Square from,
                                         Bitboard256 checks) {
    const SeriesBoard *board = survey->board;
    Bitboard256 piece = tables256.square[from];
    FOR_EACH_SQUARE(square, survey->beside) {
        int direction = tables256.direction[series_enemy_king(board)][square];
        if (!bb256_any(bb256_or(bb256_without(survey->coverers[direction], piece),
                                bb256_and(survey->screens[direction], piece)))) {
            checks = bb256_has(&board->men.colors[opponent_of(board->side)], square)
                         ? bb256_without(checks, tables256.square[square])
                         : bb256_and(checks, attacks256_unhindered(role, square));
        }
    }
    return checks;
}

// Adds the stopovers of a knight or slider on its way to a check that might be mate.
ALWAYS_INLINE void add_stopovers(Survey *survey, Role role, Square from, Bitboard256 checks,
                                 Bitboard256 stopovers) {
    const SeriesBoard *board = survey->board;
    Bitboard256 piece = tables256.square[from];
    Bitboard256 occupied = bb256_without(series_occupied(board), piece);
    Bitboard256 *found = &survey->all->targets.squares[role];
    checks = bb256_without(checks, board->men.colors[board->side]);
    if (!survey->knows_king) {
        survey_king(survey);
    }
    Bitboard256 confining = keep_confining(survey, role, from, checks);
    FOR_EACH_SQUARE(square, confining) {
        Bitboard256 quiet =
            bb256_and(bb256_without(stopovers, occupied), attacks256_unhindered(role, square));
        if (bb256_any(quiet) && may_mate_after(board, role, square, piece)) {
            *found = bb256_or(
                *found, bb256_and(quiet, attacks256(piece_of(WHITE, role), square, occupied)));
        }
    }
    FOR_EACH_SQUARE(capture, bb256_and(stopovers, occupied)) {
        Bitboard256 squares = bb256_has(&survey->enemy_screens, capture) ? checks : confining;
        FOR_EACH_SQUARE(square, bb256_and(squares, attacks256_unhindered(role, capture))) {
            if (!bb256_meet(squares256_between(capture, square), occupied) &&
                may_mate_after(board, role, square, bb256_or(piece, tables256.square[capture]))) {
                *found = bb256_or(*found, tables256.square[capture]);
            }
        }
    }
}

ALWAYS_INLINE void add_checker(const Survey *survey, Role role, Square from, Bitboard256 squares) {
    const SeriesBoard *board = survey->board;
    FOR_EACH_SQUARE(square, bb256_and(squares, attacks256_unhindered(role, from))) {
        Move move = move_of(from, square, NO_ROLE);
        add_check(survey, move, role, find_in_way(board, move, true));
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

// The role in which a pawn that lands on `to` might give check, or NO_ROLE. What escapes from a new
// queen's check would escape from a rook's or bishop's too.
ALWAYS_INLINE Role checking_role(const SeriesBoard *board, Square to) {
    Square king = series_enemy_king(board);
    if (!square_promotes(to)) {
        return bb256_has(&tables256.pawn[board->side][to], king) ? PAWN : NO_ROLE;
    }
    return bb256_has(&tables256.knight[king], to)          ? KNIGHT
           : tables256.direction[king][to] != NO_DIRECTION ? QUEEN
                                                           : NO_ROLE;
}

// Whether a pawn's move might be followed by its own mate.
static bool pawn_may_go_on(const SeriesBoard *board, Move move) {
    Bitboard256 left = bb256_or(tables256.square[move.from], tables256.square[move.to]);
    FOR_EACH_SQUARE(square, series_pawn_targets(board, move.to)) {
        Role role = checking_role(board, square);
        if (role != NO_ROLE && may_mate_after(board, role, square, left)) {
            return true;
        }
    }
    return false;
}

static void add_pawn(const Survey *survey, Square from) {
    const SeriesBoard *board = survey->board;
    Preparations *all = survey->all;
    FOR_EACH_SQUARE(to, pawn_targets_unhindered(board, from)) {
        Move move = move_of(from, to, NO_ROLE);
        Role role = checking_role(board, to);
        if (role != NO_ROLE) {
            add_check(survey, move, role, find_in_way(board, move, file_of(from) != file_of(to)));
        }
        if (square_promotes(to)) {
            all->origins = bb256_or(all->origins, tables256.square[from]);
        } else if (bb256_has(&survey->moves.squares[PAWN], to) && pawn_may_go_on(board, move)) {
            all->targets.squares[PAWN] = bb256_or(all->targets.squares[PAWN], tables256.square[to]);
        }
    }
}

// Adds what prepares the check that a piece discovers from `slider`. Returns false for a king or a
// pawn that may promote, which are too rare to be worth the trouble.
static bool add_discoverer(const Survey *survey, Square from, Square slider) {
    const SeriesBoard *board = survey->board;
    Preparations *all = survey->all;
    Role role = series_role_at(board, from);
    Bitboard256 reach = role == PAWN
                            ? pawn_targets_unhindered(board, from)
                            : attacks256(piece_of(WHITE, role), from, series_occupied(board));
    if (role == KING || (role == PAWN && bb256_meet(reach, promotion_rank256(board->side)))) {
        return false;
    }
    Bitboard256 line = squares256_between(slider, series_enemy_king(board));
    // Its own way may be opened, a pawn may first advance along the line, and the slider retreat.
    Bitboard256 *retreats = &all->targets.squares[series_role_at(board, slider)];
    *retreats = bb256_or(*retreats, tables256.rays[slider][tables256.direction[from][slider]]);
    all->origins = bb256_or(all->origins, bb256_or(reach, tables256.square[from]));
    FOR_EACH_SQUARE(to, bb256_without(series_targets(board, from), line)) {
        TrialCheck check;
        trial_start(&check, board, role, to, tables256.square[from]);
        check.square = slider;
        add_ready_check(survey, &check);
    }
    return true;
}

// Adds the moves that leave one own piece between the king and a slider.
// Returns false if it cannot tell.
ALWAYS_INLINE bool add_line(const Survey *survey, int direction) {
    const SeriesBoard *board = survey->board;
    Preparations *all = survey->all;
    Bitboard256 occupied = series_occupied(board);
    const Bitboard256 *own = &board->men.colors[board->side];
    Square king = series_enemy_king(board);
    if (!bb256_meet(tables256.rays[king][direction], *own)) {
        return true;
    }
    Square first = ray256_blocker(king, occupied, direction);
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
    return !is_aimed_at || add_discoverer(survey, first, second);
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
            all->landings = bb256_or(all->landings, tables256.square[castling->king.to]);
        }
    }
    return true;
}

// Lists the moves of each role, and adds the stopovers among them.
ALWAYS_INLINE void survey_moves(Survey *survey) {
    const SeriesBoard *board = survey->board;
    Color side = board->side;
    Bitboard256 occupied = series_occupied(board);
    Bitboard256 open = bb256_without(series_inside(board), board->men.colors[side]);
    Bitboard256 *moves = survey->moves.squares;
    Bitboard256 ahead = pawns256_advance(series_men_of(board, side, PAWN), side);
    Bitboard256 pushes = bb256_without(ahead, occupied);
    Bitboard256 further = pawns256_advance(bb256_and(pushes, rank256(side == WHITE ? 2 : 5)), side);
    moves[NO_ROLE] = BB256_NONE;
    moves[PAWN] = bb256_or(bb256_or(pushes, bb256_without(further, occupied)),
                           bb256_and(bb256_beside(ahead, 1), series_enemies(board)));
    moves[KING] = bb256_without(series_flights(board, side),
                                moves_by_origin_get(survey->skipped, board->kings[side]));
    survey->movers = bb256_or(series_men_of(board, side, PAWN), series_men_of(board, side, KING));
    RoleSquares checks = goal_attacking(series_enemy_king(board), side, occupied);
#pragma GCC unroll 4
    for (Role role = KNIGHT; role <= QUEEN; role++) {
        Bitboard256 squares = bb256_and(checks.squares[role], series_inside(board));
        moves[role] = BB256_NONE;
        FOR_EACH_SQUARE(from, series_men_of(board, side, role)) {
            Bitboard256 targets =
                bb256_without(bb256_and(attacks256(piece_of(side, role), from, occupied), open),
                              moves_by_origin_get(survey->skipped, from));
            if (bb256_any(targets)) {
                moves[role] = bb256_or(moves[role], targets);
                survey->movers = bb256_or(survey->movers, tables256.square[from]);
            }
            if (bb256_meet(targets, bb256_not(squares))) {
                add_stopovers(survey, role, from, squares, bb256_without(targets, squares));
            }
        }
    }
}

// Includes the squares from which a pawn could land on one of `squares` within two moves.
ALWAYS_INLINE Bitboard256 pawns_near(Bitboard256 squares, const SeriesBoard *board) {
    Color enemy = opponent_of(board->side);
    Bitboard256 origins = BB256_NONE;
    for (int move = 0; move < 2; move++) {
        Bitboard256 behind = pawns256_advance(squares, enemy);
        Bitboard256 halfway = bb256_and(behind, rank256(board->side == WHITE ? 2 : 5));
        squares = bb256_or(bb256_or(behind, pawns256_advance(halfway, enemy)),
                           pawns256_attacks(bb256_and(squares, series_enemies(board)), enemy));
        origins = bb256_or(origins, squares);
    }
    return origins;
}

ALWAYS_INLINE void add_checks(const Survey *survey) {
    const SeriesBoard *board = survey->board;
    Color side = board->side;
    RoleSquares checks = goal_attacking(series_enemy_king(board), side, series_enemies(board));
#pragma GCC unroll 4
    for (Role role = KNIGHT; role <= QUEEN; role++) {
        FOR_EACH_SQUARE(from, series_men_of(board, side, role)) {
            add_checker(survey, role, from, bb256_and(checks.squares[role], series_inside(board)));
        }
    }
    Bitboard256 near =
        bb256_or(pawns_near(tables256.pawn[opponent_of(side)][series_enemy_king(board)], board),
                 bb256_or(rank256(side == WHITE ? 5 : 2), rank256(side == WHITE ? 6 : 1)));
    FOR_EACH_SQUARE(from, bb256_and(series_men_of(board, side, PAWN), near)) {
        add_pawn(survey, from);
    }
}

void preparations_find(Preparations *all, const SeriesBoard *board, const MovesByOrigin *skipped) {
    all->targets = goal_of(BB256_NONE);
    all->origins = all->landings = BB256_NONE;
    all->may_mate_at_once = false;
    Survey survey;
    survey.board = board;
    survey.all = all;
    survey.skipped = skipped;
    survey.knows_king = false;
    survey_moves(&survey);
    bool is_plain = !(board->played == 0 && board->en_passant) && add_castling(all, board);
    FOR_EACH_DIRECTION(direction) {
        is_plain &= add_line(&survey, direction);
    }
    if (!is_plain) {
        all->origins = all->landings = BB256_ALL;
        all->may_mate_at_once = true;
        return;
    }
    add_checks(&survey);
#pragma GCC unroll 6
    for (Role role = PAWN; role <= KING; role++) {
        all->landings = bb256_or(all->landings,
                                 bb256_and(all->targets.squares[role], survey.moves.squares[role]));
    }
    FOR_EACH_SQUARE(from, bb256_and(all->origins, survey.movers)) {
        all->landings = bb256_or(all->landings, targets_of(&survey, from));
    }
}
