// Retrograde analysis of an ending that has a piece, in either metric.
//
// Each pawn slice is solved by itself. Stalemates and zeroing moves, whose values are known from
// other tables and slices, seed it: each position starts with the entry that they alone give it,
// and *falls due* when the analysis reaches that entry. The analysis takes the entries in ascending
// order, and takes moves back (un-moves) from whatever it decides: a predecessor of a loss is won,
// and a predecessor of a win is lost if all its moves turn out to lose. What is never decided is
// drawn.
//
// Invariants:
// - After entry e, exactly the wins and losses with an entry of at most e are decided.
// - Only reversible moves, which neither capture nor move a pawn, are taken back. The reverse of
//   one is again such a move, so the same attack sets give both moves and un-moves.
#include "base/array.h"
#include "board/quad64.h"
#include "losing/tablebase/generator.h"
#include "losing/tablebase/group.h"

// The candidates for three entries wait at once: a loss, and in DTZ the next two wins.
enum { CANDIDATE_SETS = 3 };

// The state of the analysis for one side to move. Its arrays go by the groups of the slice.
typedef struct RetrogradeSide {
    GroupBytes *entries;
    uint8_t *due;       // the next entry at which a position of the group falls due, or 0
    Bitboard *open;     // undecided, and without a capture
    Bitboard *may_lose; // without a zeroing move, or with only such as have fallen due as losses
    Bitboard *won;
    Bitboard *candidates[CANDIDATE_SETS]; // the predecessors of what has been decided
    bool has_candidates[CANDIDATE_SETS];
    bool is_due[UINT8_MAX + 1]; // by entry, for any group
} RetrogradeSide;

typedef struct PawnSlice {
    Generator *gen;
    size_t first_group;
    int groups;
    int last_entry; // for which anything is waiting
    RetrogradeSide sides[2];
} PawnSlice;

static inline int candidate_set(int entry) {
    return entry % 2 ? entry / 2 % 2 : 2;
}

static inline bool falls_due(const RetrogradeSide *side, int entry) {
    return entry <= UINT8_MAX && side->is_due[entry];
}

// Moves and un-moves.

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

// Un-moves: adds to `candidates` the positions from which the group's side could move into
// `positions`, if it had no capture.
ALWAYS_INLINE void mark_predecessors(const Generator *gen, const Placement *group, int number,
                                     Bitboard positions, Bitboard *candidates) {
    Bitboard occupied = group_occupied(group);
    candidates[number] |= last_man_targets(group, positions, occupied);
    for (Bitboard targets = reversible_targets(group, 0, occupied); targets;) {
        int to = bb_pop(&targets);
        Symmetry symmetry = index_symmetry(false, to);
        Bitboard origins = bb_transformed(positions & ~gen->paths[group->squares[0]][to], symmetry);
        candidates[group_number(group, false, to, symmetry)] |= origins;
        if (is_on_diagonal(square_transformed(to, symmetry))) { // both mirror images have an index
            candidates[group_number(group, false, to, symmetry | TRANSPOSE)] |=
                bb_transposed(origins);
        }
    }
    for (int man = 1; man < group_last(group); man++) {
        const Bitboard *paths = gen->paths[group->squares[man]];
        for (Bitboard targets = reversible_targets(group, man, occupied); targets;) {
            int to = bb_pop(&targets);
            candidates[group_after_move(group, number, man, to)] |= positions & ~paths[to];
        }
    }
}

// Those of `positions` in which every reversible move leads into `bounds`.
ALWAYS_INLINE Bitboard with_all_moves_into(const Generator *gen, const Placement *group, int number,
                                           Bitboard positions, const Bitboard *bounds) {
    Bitboard occupied = group_occupied(group);
    positions &= ~last_man_targets(group, ~bounds[number] & ~occupied, occupied);
    for (int man = group_last(group) - 1; positions && man > 0; man--) {
        const Bitboard *paths = gen->paths[group->squares[man]];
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
                     gen->paths[group->squares[0]][to];
    }
    return positions;
}

// Seeding.

// The place in the table of a group of the slice.
static size_t table_group(const PawnSlice *slice, int number, Color side) {
    return side * index_groups(&slice->gen->table.ending) + slice->first_group + (size_t)number;
}

// Adds a pawn's move into a slice that is solved. A capture en passant is compulsory too, so it
// rules out the replies that are no captures.
static void add_push(Generator *gen, const Placement *after, int pawn, bool is_double_step,
                     Bitboard positions, GroupBytes *best) {
    size_t number = (size_t)group_number(after, true, after->squares[0], 0);
    const GroupBytes *replies =
        &gen->table.entries[after->side * index_groups(&after->ending) + number];
    GroupBytes captures;
    bool is_taken =
        is_double_step && SIMD_NAME(conversions_en_passant)(gen, after, pawn, &captures);
    FOR_EACH_BYTE_LANES(i) {
        ByteLanes entries =
            is_taken ? entries_of_scores(bytes_at(&captures, i)) : bytes_at(replies, i);
        bytes_raise(best, i, positions, scores_before_zeroing(gen->table.metric, entries));
    }
}

// Promotions are scored already.
static void add_pushes(Generator *gen, const Placement *group, int pawn, Bitboard positions,
                       GroupBytes *best) {
    Bitboard empty = ~group_occupied(group) & ~BB_END_RANKS;
    Bitboard step = pawns64_advance(bb_of(group->squares[pawn]), group->side) & empty;
    Bitboard leap = pawns64_second_step(step, group->side) & empty;
    Placement after = *group;
    after.side = opponent_of(group->side);
    if (step) {
        after.squares[pawn] = bb_first(step);
        add_push(gen, &after, pawn, false, positions & ~step, best);
    }
    if (leap) {
        after.squares[pawn] = bb_first(leap);
        add_push(gen, &after, pawn, true, positions & ~step & ~leap, best);
    }
}

// Notes when the group next falls due, after this entry.
ALWAYS_INLINE void schedule(PawnSlice *slice, RetrogradeSide *side, int number, int entry) {
    uint8_t due = side->due[number] = group_least_above(&side->entries[number], (uint8_t)entry);
    side->is_due[due] = true;
    slice->last_entry = max_int(slice->last_entry, due);
}

// Turns the scores of the group's zeroing moves into the entries at which its positions fall due.
static void seed_group(PawnSlice *slice, const Placement *group, int number) {
    Generator *gen = slice->gen;
    RetrogradeSide *side = &slice->sides[group->side];
    GroupBytes *entries = &side->entries[number];
    Bitboard no_capture = gen->table.needed[table_group(slice, number, group->side)];
    for (int man = 0; no_capture && man < group_last(group); man++) {
        if (group->ending.men[man] == piece_of(group->side, PAWN)) {
            add_pushes(gen, group, man, no_capture, entries);
        }
    }
    Bitboard no_zeroing = no_capture & group_find(entries, NO_MOVE_SCORE);
    FOR_EACH_BYTE_LANES(i) {
        bytes_put(entries, i, entries_of_scores(bytes_at(entries, i)));
    }
    if (no_zeroing) {
        group_fill(entries, no_zeroing & ~with_reversible_move(group), ENTRY_WON);
    }
    side->open[number] = no_capture;
    side->may_lose[number] = no_zeroing;
    side->won[number] = 0;
    schedule(slice, side, number, ENTRY_DRAW);
}

// The analysis.

static void note_wide_entries(PawnSlice *slice, size_t group, Bitboard positions, int entry) {
    Generator *gen = slice->gen;
    RawTable *table = &gen->table;
    if (table->metric == METRIC_DTW) {
        generator_fail(gen, FAIL(gen->error, "a win in %s is too long for the generator",
                                 ending_name(&table->ending).text));
    } else if (ARRAY_RESERVE(table->wide, table->wide_capacity, table->wide_count + 1)) {
        table->wide[table->wide_count++] =
            (WideEntries){positions, (uint32_t)group, (TableEntry)entry};
    } else {
        generator_fail(gen, FAIL_MEMORY(gen->error));
    }
}

// Gives positions their final entry, and makes candidates of their predecessors.
ALWAYS_INLINE void decide(PawnSlice *slice, Placement *group, int number, Bitboard positions,
                          int entry) {
    Generator *gen = slice->gen;
    RetrogradeSide *side = &slice->sides[group->side];
    bool is_dtw = gen->table.metric == METRIC_DTW;
    bool is_win = entry_is_win((TableEntry)entry);
    if (positions & side->open[number]) { // the others have their entry from a capture
        group_fill(&side->entries[number], positions, entry_narrowed((TableEntry)entry));
    }
    if (entry > (is_dtw ? MAX_DTW_ENTRY : UINT8_MAX)) {
        note_wide_entries(slice, table_group(slice, number, group->side), positions, entry);
    }
    side->open[number] &= ~positions;
    side->won[number] |= is_win ? positions : 0;
    int earlier = entry + (is_win || is_dtw ? 1 : 3);
    group->side = opponent_of(group->side);
    RetrogradeSide *other = &slice->sides[group->side];
    mark_predecessors(gen, group, number, positions, other->candidates[candidate_set(earlier)]);
    other->has_candidates[candidate_set(earlier)] = true;
    slice->last_entry = max_int(slice->last_entry, earlier);
}

// A candidate for a win has a move to a loss, and so is won. One for a loss is lost when no zeroing
// move does better, and every other move leads to a known win.
ALWAYS_INLINE void examine_group(PawnSlice *slice, Placement group, int number, int entry) {
    RetrogradeSide *side = &slice->sides[group.side];
    Bitboard open = side->open[number];
    Bitboard decided = side->candidates[candidate_set(entry)][number] & open;
    Bitboard due = 0;
    if (side->due[number] == entry) {
        due = group_find(&side->entries[number], (uint8_t)entry);
        schedule(slice, side, number, entry);
    }
    decided |= due;
    index_group_squares(&group.ending, slice->first_group + (size_t)number, group.squares);
    if (!entry_is_win((TableEntry)entry)) {
        Bitboard suspects = decided & open & (side->may_lose[number] |= due);
        const Bitboard *won = slice->sides[opponent_of(group.side)].won;
        decided = (due & ~open) |
                  (suspects ? with_all_moves_into(slice->gen, &group, number, suspects, won) : 0);
    }
    if (decided) {
        decide(slice, &group, number, decided, entry);
    }
}

// Of the 64 groups from `first` on, those with an open candidate.
ALWAYS_INLINE Bitboard groups_with_candidates(const RetrogradeSide *side, int set, int first) {
    const Bitboard *candidates = side->candidates[set] + first;
    const Bitboard *open = side->open + first;
    Bitboard groups = 0;
#ifdef SIMD_AVX2
    for (int i = 0; i < 64; i += 4) {
        Quad both = quad_and(*(const Quad *)&candidates[i], *(const Quad *)&open[i]);
        Quad is_empty = _mm256_cmpeq_epi64(both, _mm256_setzero_si256());
        groups |= (Bitboard)(_mm256_movemask_pd(_mm256_castsi256_pd(is_empty)) ^ 15) << i;
    }
#else
    for (int i = 0; i < 64; i++) {
        groups |= (Bitboard)((candidates[i] & open[i]) != 0) << i;
    }
#endif
    return groups;
}

// Late in the analysis most rows have no candidate, and are only read.
ALWAYS_INLINE bool row_is_empty(const Bitboard *candidates) {
    Bitboard any = 0;
    for (int i = 0; i < 64; i++) {
        any |= candidates[i];
    }
    return !any;
}

// Decides all the positions of one side that have this entry, in rows of 64 groups.
ALWAYS_INLINE void solve_entry(PawnSlice *slice, int count, Color color, int entry) {
    RetrogradeSide *side = &slice->sides[color];
    Placement group = {slice->gen->table.ending, .side = color};
    group.ending.count = count;
    int set = candidate_set(entry);
    Bitboard *candidates = side->candidates[set];
    if (slice->groups == 1) {
        examine_group(slice, group, 0, entry);
        *candidates = 0;
        return;
    }
    bool is_due = falls_due(side, entry);
    for (int first = 0; first < slice->groups; first += 64) {
        bool has_candidates = side->has_candidates[set] && !row_is_empty(&candidates[first]);
        Bitboard groups =
            (has_candidates ? groups_with_candidates(side, set, first) : 0) |
            (is_due ? group_find((const GroupBytes *)&side->due[first], (uint8_t)entry) : 0);
        while (groups) {
            examine_group(slice, group, first + bb_pop(&groups), entry);
        }
        if (has_candidates) {
            memset(&candidates[first], 0, 64 * sizeof *candidates);
        }
        if (!generator_goes_on(slice->gen, (size_t)first + 64)) {
            return;
        }
    }
}

// The same, with the loops over the men unrolled where that matters.
static void solve_entry_unrolled(PawnSlice *slice, Color color, int entry) {
    int count = slice->gen->table.ending.count;
    if (count == 4) {
        solve_entry(slice, 4, color, entry);
    } else if (count == 5) {
        solve_entry(slice, 5, color, entry);
    } else {
        solve_entry(slice, count == 2 ? 2 : 3, color, entry);
    }
}

static void solve_entries(PawnSlice *slice) {
    for (int entry = ENTRY_WON; entry <= slice->last_entry && !slice->gen->has_ended; entry++) {
        for (Color color = WHITE; color <= BLACK; color++) {
            RetrogradeSide *side = &slice->sides[color];
            bool *has_candidates = &side->has_candidates[candidate_set(entry)];
            if (*has_candidates || falls_due(side, entry)) {
                solve_entry_unrolled(slice, color, entry);
                *has_candidates = false;
            }
        }
    }
}

static void solve_slice(PawnSlice *slice) {
    Generator *gen = slice->gen;
    RawTable *table = &gen->table;
    Placement group = {table->ending};
    slice->last_entry = 0;
    for (group.side = WHITE; group.side <= BLACK; group.side++) {
        RetrogradeSide *side = &slice->sides[group.side];
        side->entries = &table->entries[table_group(slice, 0, group.side)];
        memset(side->is_due, 0, sizeof side->is_due);
        for (int i = 0; i < slice->groups && generator_goes_on(gen, slice->first_group + i); i++) {
            index_group_squares(&group.ending, slice->first_group + (size_t)i, group.squares);
            seed_group(slice, &group, i);
        }
    }
    solve_entries(slice);
    for (int i = 0; i < slice->groups && !gen->has_ended; i++) {
        Bitboard used = index_used_positions(&table->ending, slice->first_group + (size_t)i);
        for (Color color = WHITE; color <= BLACK; color++) {
            RetrogradeSide *side = &slice->sides[color];
            group_fill(&side->entries[i], side->open[i], ENTRY_DRAW);
            table->needed[table_group(slice, i, color)] &= used;
        }
    }
}

// Lays out one side's arrays, and returns the end of them.
static void *lay_out(RetrogradeSide *side, Bitboard *memory, size_t groups) {
    side->open = memory;
    side->may_lose = memory += groups;
    side->won = memory += groups;
    for (int set = 0; set < CANDIDATE_SETS; set++) {
        side->candidates[set] = memory += groups;
    }
    side->due = (uint8_t *)(memory + groups);
    _Static_assert(RETROGRADE_GROUP_BYTES == (3 + CANDIDATE_SETS) * sizeof *memory + 1,
                   "the generator allocates just these arrays");
    return side->due + groups;
}

// Whether each pawn of the slice has a square of its own, off the end ranks.
static bool has_legal_pawns(const Ending *ending, size_t first_group) {
    Placement pawns = {*ending};
    index_group_squares(ending, first_group, pawns.squares);
    pawns.ending.count = ending_pawns(ending) + 1;
    return group_positions(&pawns) != 0;
}

// The most advanced pawns come first, so that each pawn move leads to a slice that is solved.
void SIMD_NAME(retrograde_solve)(Generator *gen) {
    const Ending *ending = &gen->table.ending;
    size_t groups = slice_groups(ending);
    PawnSlice slice = {gen, .groups = (int)groups};
    void *rest = lay_out(&slice.sides[WHITE], gen->slice_memory, retrograde_groups(ending));
    lay_out(&slice.sides[BLACK], rest, retrograde_groups(ending));
    for (size_t place = 0; place < index_groups(ending) && generator_goes_on(gen, place);
         place += groups) {
        slice.first_group = index_group_in_pawn_order(ending, place);
        if (has_legal_pawns(ending, slice.first_group)) {
            solve_slice(&slice);
        }
    }
}
