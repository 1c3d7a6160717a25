// Retrograde analysis, to the distance to zeroing (DTZ), of an ending that has a piece.
//
// Each pawn slice is solved by itself. Stalemates and zeroing moves, whose values are known from
// other tables and slices, seed the frontier. Then each ply takes moves back (un-moves) from what
// the ply before decided: a predecessor of a loss is won, and a predecessor of a win is lost if all
// its moves turn out to lose. What is never decided is drawn.
//
// Invariants:
// - After ply n, exactly the positions with a DTZ of at most n are decided, and never change.
// - Only reversible moves, which neither capture nor move a pawn, are taken back. The reverse of
//   one is again such a move, so the same attack sets give both moves and un-moves.
#include "board/quad64.h"
#include "losing/tablebase/generator.h"

static inline Bitboard swap_bits(Bitboard bits, Bitboard lower, int distance) {
    Bitboard differences = (bits ^ bits >> distance) & lower;
    return bits ^ differences ^ differences << distance;
}

static inline Bitboard bb_transposed(Bitboard positions) {
    positions = swap_bits(positions, UINT64_C(0x00000000f0f0f0f0), 28);
    positions = swap_bits(positions, UINT64_C(0x0000cccc0000cccc), 14);
    return swap_bits(positions, UINT64_C(0x00aa00aa00aa00aa), 7);
}

static inline Bitboard bb_mirrored(Bitboard positions, Symmetry symmetry) {
    if (symmetry & MIRROR_FILES) {
        positions = swap_bits(positions, UINT64_C(0x0f0f0f0f0f0f0f0f), 4);
        positions = swap_bits(positions, UINT64_C(0x3333333333333333), 2);
        positions = swap_bits(positions, UINT64_C(0x5555555555555555), 1);
    }
    return symmetry & MIRROR_RANKS ? __builtin_bswap64(positions) : positions;
}

static inline Bitboard bb_transformed(Bitboard positions, Symmetry symmetry) {
    positions = bb_mirrored(positions, symmetry);
    return symmetry & TRANSPOSE ? bb_transposed(positions) : positions;
}

// The inverse of bb_transformed.
static inline Bitboard bb_restored(Bitboard positions, Symmetry symmetry) {
    return bb_mirrored(symmetry & TRANSPOSE ? bb_transposed(positions) : positions, symmetry);
}

// The number of the group with the first man on `first`, once `symmetry` has brought it to a slot.
ALWAYS_INLINE int group_number(const Placement *group, bool has_pawns, int first,
                               Symmetry symmetry) {
    int number = index_slot(has_pawns, first);
    for (int i = 1; i < group_last(group); i++) {
        number = number * 64 + square_transformed(group->squares[i], symmetry);
    }
    return number;
}

// The number of the group in which a man other than the first and the last has moved to `to`.
static inline int group_after_move(const Placement *group, int number, int man, int to) {
    return number + (to - group->squares[man]) * (1 << 6 * (group_last(group) - 1 - man));
}

static inline bool is_mover_piece(const Placement *group, int man) {
    Piece piece = group->ending.men[man];
    return piece_color(piece) == group->side && piece_role(piece) != PAWN;
}

// The reversible moves of a man other than the last, if the last is not in its way.
ALWAYS_INLINE Bitboard reversible_targets(const Placement *group, int man, Bitboard occupied) {
    return is_mover_piece(group, man)
               ? attacks64(group->ending.men[man], group->squares[man], occupied) & ~occupied
               : 0;
}

// The empty squares that a piece other than a pawn can move to from any of `origins`.
ALWAYS_INLINE Bitboard fill_targets(Role role, Bitboard origins, Bitboard empty) {
    Quad up = quad_repeat(origins);
    Quad down = up;
    if (role == KNIGHT) {
        return empty &
               quad_union(quad_or(quad_step(up, KNIGHT_STEPS), quad_step(down, KNIGHT_STEPS + 4)));
    }
    if (role != KING) {
        Bitboard straight = role_slides(role, false) ? origins : 0;
        Bitboard diagonal = role_slides(role, true) ? origins : 0;
        Quad sliders = quad_of(straight, diagonal, straight, diagonal);
        up = quad_fill(sliders, quad_repeat(empty), LINE_STEPS);
        down = quad_fill(sliders, quad_repeat(empty), LINE_STEPS + 4);
    }
    return empty & quad_union(quad_or(quad_step(up, LINE_STEPS), quad_step(down, LINE_STEPS + 4)));
}

// The reversible moves of the last man, from all of `origins` at once.
ALWAYS_INLINE Bitboard last_man_targets(const Placement *group, Bitboard origins,
                                        Bitboard occupied) {
    int last = group_last(group);
    return is_mover_piece(group, last)
               ? fill_targets(piece_role(group->ending.men[last]), origins, ~occupied)
               : 0;
}

// The positions in which the side to move has a reversible move.
static inline Bitboard with_reversible_move(const Placement *group) {
    Bitboard occupied = group_occupied(group);
    Bitboard movers = last_man_targets(group, ~occupied, occupied);
    for (int man = 0; man < group_last(group); man++) {
        if (!is_mover_piece(group, man)) {
            continue;
        }
        // On a full board a piece attacks just its first steps, and any one of them will do.
        Bitboard steps = attacks64(group->ending.men[man], group->squares[man], BB_ALL) & ~occupied;
        while (steps && ~movers) {
            movers |= ~bb_of(bb_pop(&steps));
        }
    }
    return movers;
}

// Un-moves: adds to `candidates` the positions from which the group's side can move into
// `positions`. As captures are compulsory, only those in `no_capture` can.
static inline void mark_predecessors(const GeneratorShared *shared, const Placement *group,
                                     int number, Bitboard positions, const Bitboard *no_capture,
                                     Bitboard *candidates) {
    Bitboard occupied = group_occupied(group);
    candidates[number] |= last_man_targets(group, positions, occupied) & no_capture[number];
    for (Bitboard targets = reversible_targets(group, 0, occupied); targets;) {
        int to = bb_pop(&targets);
        Symmetry symmetry = index_symmetry(false, to);
        Bitboard origins =
            bb_transformed(positions & ~shared->paths[group->squares[0]][to], symmetry);
        int origin = group_number(group, false, to, symmetry);
        candidates[origin] |= origins & no_capture[origin];
        if (is_on_diagonal(square_transformed(to, symmetry))) { // both mirror images have an index
            origin = group_number(group, false, to, symmetry | TRANSPOSE);
            candidates[origin] |= bb_transposed(origins) & no_capture[origin];
        }
    }
    for (int man = 1; man < group_last(group); man++) {
        const Bitboard *paths = shared->paths[group->squares[man]];
        for (Bitboard targets = reversible_targets(group, man, occupied); targets;) {
            int to = bb_pop(&targets);
            int origin = group_after_move(group, number, man, to);
            candidates[origin] |= positions & ~paths[to] & no_capture[origin];
        }
    }
}

// Those of `positions` in which every reversible move leads into `bounds`.
static inline Bitboard with_all_moves_into(const GeneratorShared *shared, const Placement *group,
                                           int number, Bitboard positions, const Bitboard *bounds) {
    Bitboard occupied = group_occupied(group);
    positions &= ~last_man_targets(group, ~bounds[number] & ~occupied, occupied);
    for (int man = group_last(group) - 1; positions && man > 0; man--) {
        const Bitboard *paths = shared->paths[group->squares[man]];
        for (Bitboard targets = reversible_targets(group, man, occupied); positions && targets;) {
            int to = bb_pop(&targets);
            positions &= bounds[group_after_move(group, number, man, to)] | paths[to];
        }
    }
    for (Bitboard targets = positions ? reversible_targets(group, 0, occupied) : 0;
         positions && targets;) {
        int to = bb_pop(&targets);
        Symmetry symmetry = index_symmetry(false, to);
        positions &= bb_restored(bounds[group_number(group, false, to, symmetry)], symmetry) |
                     shared->paths[group->squares[0]][to];
    }
    return positions;
}

static Placement group_at(const Generator *gen, int group, Color side) {
    Placement placement = {gen->table.ending, .side = side};
    index_group_squares(&placement.ending, (size_t)group, placement.squares);
    return placement;
}

static size_t stored_group(const Generator *gen, int group, Color side) {
    return side * index_groups(&gen->table.ending) + (size_t)group;
}

static void add_promotions(Generator *gen, Placement after, int pawn, Bitboard positions,
                           ZeroingMoves *pushes) {
    for (Role role = KING; role >= KNIGHT; role--) {
        Bitboard unsettled = positions & ~pushes->best.above[ABOVE_CURSED_WIN];
        if (unsettled) {
            after.ending.men[pawn] = piece_of(opponent_of(after.side), role);
            zeroing_add(pushes, unsettled, SIMD_NAME(conversions_probe)(gen, &after, unsettled));
        }
    }
}

// A capture en passant is compulsory too, so it rules out the replies that are no captures.
static GroupWdl replies_to_double_step(Generator *gen, const Placement *after, int pawn) {
    ZeroingMoves captures = {0};
    SIMD_NAME(conversions_add_en_passant)(gen, after, pawn, &captures);
    if (!captures.positions) {
        return gen->sides[after->side].wdl[group_number(after, true, after->squares[0], 0)];
    }
    captures = SIMD_NAME(conversions_captures)(gen, after);
    SIMD_NAME(conversions_add_en_passant)(gen, after, pawn, &captures);
    return captures.best;
}

static void add_pushes(Generator *gen, const Placement *group, int pawn, Bitboard positions,
                       ZeroingMoves *pushes) {
    Bitboard empty = ~group_occupied(group);
    Bitboard step = pawns64_advance(bb_of(group->squares[pawn]), group->side) & empty;
    if (!step) {
        return;
    }
    Placement after = *group;
    after.side = opponent_of(group->side);
    after.squares[pawn] = bb_first(step);
    if (step & BB_END_RANKS) {
        add_promotions(gen, after, pawn, positions & ~step, pushes);
        return;
    }
    int number = group_number(&after, true, after.squares[0], 0);
    zeroing_add(pushes, positions & ~step, gen->sides[after.side].wdl[number]);
    Bitboard leap = pawns64_second_step(step, group->side) & empty;
    if (leap) {
        after.squares[pawn] = bb_first(leap);
        zeroing_add(pushes, positions & ~step & ~leap, replies_to_double_step(gen, &after, pawn));
    }
}

// Gives positions their final value, a win or a loss with this DTZ, and puts them on the frontier.
static void decide(Generator *gen, Color color, int group, Bitboard positions, bool is_win,
                   int plies) {
    RetrogradeSide *side = &gen->sides[color];
    RetroFrontier *frontier = is_win ? &side->wins : &side->losses;
    DtzEntry entry = entry_of(is_win, plies);
    frontier->latest[frontier->latest_count++] = (GroupPositions){group, positions};
    side->undecided[group] &= ~positions;
    side->won[group] |= is_win ? positions : 0;
    group_wdl_raise(&side->wdl[group], positions, value_of_entry(entry).wdl);
    size_t stored = stored_group(gen, group, color);
    for (Bitboard needed = positions & gen->table.needed[stored]; needed;) {
        gen->table.entries[stored][bb_pop(&needed)] = entry;
    }
}

// Values the zeroing moves, makes candidates of the positions that they could decide, and decides
// the stalemates.
static void seed_group(Generator *gen, int number, Color color, Bitboard used) {
    RetrogradeSide *side = &gen->sides[color];
    Placement group = group_at(gen, number, color);
    Bitboard positions = group_positions(&group);
    ZeroingMoves zeroing =
        positions ? SIMD_NAME(conversions_captures)(gen, &group) : (ZeroingMoves){0};
    Bitboard no_capture = positions & ~zeroing.positions;
    for (int man = 0; no_capture && man < group_last(&group); man++) {
        if (group.ending.men[man] == piece_of(color, PAWN)) {
            add_pushes(gen, &group, man, no_capture, &zeroing);
        }
    }
    side->wdl[number] = zeroing.best;
    side->no_capture[number] = no_capture;
    side->undecided[number] = positions;
    side->won[number] = 0;
    side->wins.candidates[number] = zeroing.best.above[ABOVE_CURSED_WIN];
    side->losses.candidates[number] = zeroing.positions;
    side->wins.has_candidates = side->losses.has_candidates = true;
    size_t stored = stored_group(gen, number, color);
    gen->table.needed[stored] = no_capture & used;
    memset(gen->table.entries[stored], 0, sizeof gen->table.entries[stored]);
    Bitboard stalemates =
        no_capture ? no_capture & ~zeroing.positions & ~with_reversible_move(&group) : 0;
    if (stalemates) {
        decide(gen, color, number, stalemates, true, 0);
    }
}

// Takes back the moves of `mover` that lead to what the frontier last decided.
static void unmove_frontier(Generator *gen, RetroFrontier *frontier, Color mover,
                            RetroFrontier *earlier) {
    for (int i = 0; i < frontier->latest_count; i++) {
        GroupPositions decided = frontier->latest[i];
        Placement group = group_at(gen, decided.group, mover);
        mark_predecessors(gen->shared, &group, decided.group, decided.positions,
                          gen->sides[mover].no_capture, earlier->candidates);
    }
    earlier->has_candidates |= frontier->latest_count > 0;
    frontier->latest_count = 0;
}

// A candidate is lost when no zeroing move does better, and every other move leads to a known win.
static void find_losses(Generator *gen, Color color, int plies) {
    RetrogradeSide *side = &gen->sides[color];
    int better = plies < CURSED_PLIES ? ABOVE_LOSS : ABOVE_BLESSED_LOSS;
    for (int number = gen->first_group; number < gen->end_group; number++) {
        Bitboard lost = side->losses.candidates[number];
        if (!lost) {
            continue;
        }
        side->losses.candidates[number] = 0;
        lost &= side->undecided[number] & ~side->wdl[number].above[better];
        Bitboard no_capture = lost & side->no_capture[number];
        if (no_capture) {
            Placement group = group_at(gen, number, color);
            lost ^= no_capture ^ with_all_moves_into(gen->shared, &group, number, no_capture,
                                                     gen->sides[opponent_of(color)].won);
        }
        if (lost) {
            decide(gen, color, number, lost, false, plies);
        }
    }
    side->losses.has_candidates = false;
}

// Every undecided candidate is won: it has a move to a loss.
static void find_wins(Generator *gen, Color color, int plies) {
    RetrogradeSide *side = &gen->sides[color];
    for (int number = gen->first_group; number < gen->end_group; number++) {
        Bitboard won = side->wins.candidates[number];
        if (won) {
            side->wins.candidates[number] = 0;
            if (won & side->undecided[number]) {
                decide(gen, color, number, won & side->undecided[number], true, plies);
            }
        }
    }
    side->wins.has_candidates = false;
}

// From CURSED_PLIES on, zeroing moves into cursed and blessed positions can decide too.
static void seed_cursed(Generator *gen, RetrogradeSide *side) {
    for (int number = gen->first_group; number < gen->end_group; number++) {
        const Bitboard *above = side->wdl[number].above;
        side->wins.candidates[number] |= side->undecided[number] & above[ABOVE_DRAW];
        side->losses.candidates[number] |= side->undecided[number] & above[ABOVE_LOSS];
    }
    side->wins.has_candidates = side->losses.has_candidates = true;
}

// Decides all positions whose DTZ is `plies`. False if there was no candidate.
static bool solve_ply(Generator *gen, int plies) {
    bool has_examined = false;
    for (Color color = WHITE; color <= BLACK; color++) {
        RetrogradeSide *side = &gen->sides[color];
        RetrogradeSide *other = &gen->sides[opponent_of(color)];
        unmove_frontier(gen, &other->losses, color, &side->wins);
        unmove_frontier(gen, &other->wins, color, &side->losses);
        if (plies == CURSED_PLIES) {
            seed_cursed(gen, side);
        }
        has_examined |= side->wins.has_candidates || side->losses.has_candidates;
    }
    // Losses go first, as they may rest only on the wins of earlier plies.
    for (Color color = WHITE; color <= BLACK; color++) {
        if (gen->sides[color].losses.has_candidates) {
            find_losses(gen, color, plies);
        }
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        if (gen->sides[color].wins.has_candidates) {
            find_wins(gen, color, plies);
        }
    }
    return has_examined;
}

static void solve_slice(Generator *gen) {
    for (int number = gen->first_group; number < gen->end_group; number++) {
        Bitboard used = index_used_positions(&gen->table.ending, (size_t)number);
        seed_group(gen, number, WHITE, used);
        seed_group(gen, number, BLACK, used);
    }
    int plies = 1;
    while (solve_ply(gen, plies) || plies < CURSED_PLIES) {
        plies++;
    }
    for (RetrogradeSide *side = gen->sides; side < gen->sides + 2; side++) {
        for (int number = gen->first_group; number < gen->end_group; number++) {
            group_wdl_raise(&side->wdl[number], side->undecided[number], WDL_DRAW);
        }
    }
}

// Splits the groups by the square of one pawn after another, and takes the most advanced squares
// first, so that each pawn move leads to a slice that is solved.
static void solve_slices(Generator *gen, int man, int first_group, int groups) {
    const Ending *ending = &gen->table.ending;
    if (man == MAX_TABLEBASE_MEN - 1 || piece_role(ending->men[man]) != PAWN) {
        gen->first_group = first_group;
        gen->end_group = first_group + groups;
        solve_slice(gen);
        return;
    }
    int parts = man == 0 ? PAWN_SLOTS : 64;
    for (int i = 0; i < parts && !gen->has_failed && !stop_is_due(gen->stop); i++) {
        int part = piece_color(ending->men[man]) == WHITE ? parts - 1 - i : i;
        solve_slices(gen, man + 1, first_group + part * (groups / parts), groups / parts);
    }
}

void SIMD_NAME(retrograde_solve)(Generator *gen) {
    solve_slices(gen, 0, 0, (int)index_groups(&gen->table.ending));
}
