// Conversions are the moves that change the material: captures and promotions. They lead into
// tables that are finished, and are scored for a whole group at once.
//
// Such a table orders its men otherwise, and lacks the positions with a capture. A *view* hides
// both: it gives, for a group with the men in the generator's order, the score of a move into each
// of its positions. The view of a smaller ending works a group out when it is first asked for, and
// keeps it.
#include "base/pages.h"
#include "losing/tablebase/generator.h"
#include "losing/tablebase/group.h"

struct TableView {
    CaptureTargets targets; // with the men in the view's order
    // The men as the table has them. In place of its square, each has its place in the view, with
    // the ranks mirrored if the colours are swapped.
    Placement stored;
    int last_place; // of the view's last man, in `stored`
    // Unless it is 0: the index grows by so much with each square of the last man's, whose place
    // and symmetry do not depend on that square.
    size_t stride;
    GroupBytes *entries; // of the table, with the side to move
    GroupBytes *scores;  // these two by group, or NULL if the view keeps nothing
    bool *is_scored;
    TableView *next;
};

static size_t view_groups(const TableView *view) {
    return (size_t)1 << 6 * (view->targets.ending.count - 1);
}

static void view_close(TableView *view) {
    pages_free(view->entries, index_groups(&view->stored.ending) * sizeof *view->entries);
    pages_free(view->scores, view_groups(view) * sizeof *view->scores);
    free(view->is_scored);
    free(view);
}

void SIMD_NAME(conversions_reset)(Generator *gen) {
    while (gen->views) {
        TableView *view = gen->views;
        gen->views = view->next;
        view_close(view);
    }
    for (Color side = WHITE; side <= BLACK; side++) {
        gen->targets[side] = (CaptureTargets){gen->table.ending, side};
    }
}

static void find_stored_order(TableView *view) {
    Placement *stored = &view->stored;
    *stored = (Placement){view->targets.ending, .side = view->targets.side};
    int last = group_last(stored);
    for (int man = 0; man <= last; man++) {
        stored->squares[man] = man;
    }
    placement_normalise(stored);
    for (int place = 0; place <= last; place++) {
        view->last_place = stored->squares[place] % 8 == last ? place : view->last_place;
    }
    int likes = 0;
    for (int man = 0; man <= last; man++) {
        likes += stored->ending.men[man] == stored->ending.men[view->last_place];
    }
    int men_that_orient = ending_has_pawns(&stored->ending) ? 1 : 2;
    bool is_regular = likes == 1 && view->last_place >= men_that_orient;
    view->stride = is_regular ? (size_t)1 << 6 * (last - view->last_place) : 0;
}

// NULL after a failure.
static TableView *view_open(Generator *gen, const Ending *men, Color side) {
    TableView *view = gen->has_ended ? NULL : calloc(1, sizeof *view);
    if (!view) {
        generator_fail(gen, gen->has_ended || FAIL_MEMORY(gen->error));
        return NULL;
    }
    *view = (TableView){{*men, side}, .next = gen->views};
    gen->views = view;
    find_stored_order(view);
    view->entries = table_unpack(gen->directory, &view->stored.ending, gen->table.metric,
                                 view->stored.side, gen->error);
    generator_fail(gen, view->entries != NULL);
    return view->entries ? view : NULL;
}

// A view that keeps its scores, opened if need be.
static TableView *view_of(Generator *gen, const Ending *men, Color side) {
    for (TableView *view = gen->views; view && !gen->has_ended; view = view->next) {
        const CaptureTargets *own = &view->targets;
        if (own->side == side && own->ending.count == men->count &&
            memcmp(own->ending.men, men->men, (size_t)men->count) == 0) {
            return view;
        }
    }
    TableView *view = view_open(gen, men, side);
    if (view) {
        view->scores = pages_new(view_groups(view) * sizeof *view->scores);
        view->is_scored = calloc(view_groups(view), sizeof *view->is_scored);
    }
    if (view && (!view->scores || !view->is_scored)) {
        generator_fail(gen, FAIL_MEMORY(gen->error));
        return NULL;
    }
    return view;
}

// Reads the table's entries for these positions of a group, none of which may have a capture.
ALWAYS_INLINE void read_entries(const TableView *view, int count, const int *squares,
                                Bitboard positions, GroupBytes *entries) {
    const uint8_t *table = (const uint8_t *)view->entries;
    int flip = view->stored.squares[0] & MIRROR_RANKS;
    Placement stored = view->stored;
    stored.ending.count = count;
    for (int man = 0; man < count; man++) {
        stored.squares[man] = man == view->last_place ? 0 : squares[stored.squares[man] % 8] ^ flip;
    }
    if (view->stride) {
        Symmetry symmetry;
        size_t index = index_with_symmetry(&stored, &symmetry);
        table += index - (size_t)square_transformed(0, symmetry) * view->stride;
        while (positions) {
            int square = bb_pop(&positions);
            size_t digit = (size_t)square_transformed(square ^ flip, symmetry);
            entries->of[square] = table[digit * view->stride];
        }
    }
    while (positions) {
        int square = bb_pop(&positions);
        Placement position = stored;
        for (int man = 0; man < count; man++) {
            position.squares[man] = man == view->last_place ? square ^ flip : stored.squares[man];
        }
        entries->of[square] = table[index_of(&position)];
    }
}

// The same, with the loops over the men unrolled.
static void read_entries_unrolled(const TableView *view, const int *squares, Bitboard positions,
                                  GroupBytes *entries) {
    _Static_assert(MAX_TABLE_MEN == 5, "each number of men has a case");
    switch (view->stored.ending.count) {
    case 2:
        read_entries(view, 2, squares, positions, entries);
        return;
    case 3:
        read_entries(view, 3, squares, positions, entries);
        return;
    case 4:
        read_entries(view, 4, squares, positions, entries);
        return;
    default:
        read_entries(view, 5, squares, positions, entries);
    }
}

static Bitboard score_captures(Generator *gen, CaptureTargets *targets, const Placement *group,
                               Bitboard positions, GroupBytes *best);

// The scores of the moves into these positions, which must be legal.
static void score_in_view(Generator *gen, TableView *view, const Placement *group,
                          Bitboard positions, GroupBytes *scores) {
    Bitboard no_capture =
        positions & ~score_captures(gen, &view->targets, group, positions, scores);
    FOR_EACH_BYTE_LANES(i) {
        bytes_put(scores, i, entries_of_scores(bytes_at(scores, i)));
    }
    if (no_capture) {
        read_entries_unrolled(view, group->squares, no_capture, scores);
    }
    FOR_EACH_BYTE_LANES(i) {
        bytes_put(scores, i, scores_before_zeroing(gen->table.metric, bytes_at(scores, i)));
    }
}

// Captures.

typedef struct GroupCapture {
    int taker;
    int victim;
    int to;    // unless the victim is the last man
    Role role; // the taker's, afterwards
} GroupCapture;

// The man whose place the smaller ending lacks. Whoever takes the last man becomes the last man.
ALWAYS_INLINE int vacated_place(const Placement *group, GroupCapture capture) {
    return capture.victim == group_last(group) ? capture.taker : capture.victim;
}

static Placement group_after(const Placement *group, GroupCapture capture) {
    Placement after = *group;
    int place = capture.victim == group_last(group) ? capture.victim : capture.taker;
    after.ending.men[place] = piece_of(group->side, capture.role);
    after.squares[place] = capture.to;
    for (int i = vacated_place(group, capture); i < group_last(group); i++) {
        after.ending.men[i] = after.ending.men[i + 1];
        after.squares[i] = after.squares[i + 1];
    }
    after.ending.count--;
    after.side = opponent_of(group->side);
    return after;
}

static bool mover_has_men(const Placement *group) {
    bool has_men = false;
    for (int i = 0; i < group->ending.count; i++) {
        has_men |= piece_color(group->ending.men[i]) == group->side;
    }
    return has_men;
}

// The slow path of scores_after, which opens the view and works the group out.
static const GroupBytes *find_scores_after(Generator *gen, TableView **view, const Placement *group,
                                           GroupCapture capture, size_t number) {
    Placement after = group_after(group, capture);
    if (!*view && (!mover_has_men(&after) || !(*view = view_of(gen, &after.ending, after.side)))) {
        return NULL;
    }
    if (!(*view)->is_scored[number]) {
        score_in_view(gen, *view, &after, group_positions(&after), &(*view)->scores[number]);
        (*view)->is_scored[number] = true;
    }
    return &(*view)->scores[number];
}

// The scores of a capture, by the square of the last man afterwards. NULL if it takes the
// opponent's only man, and after a failure.
ALWAYS_INLINE const GroupBytes *scores_after(Generator *gen, CaptureTargets *targets,
                                             const Placement *group, GroupCapture capture) {
    size_t number = 0;
    for (int man = 0; man < group_last(group); man++) {
        int square = man == capture.taker ? capture.to : group->squares[man];
        number = man == vacated_place(group, capture) ? number : number * 64 + (size_t)square;
    }
    TableView **view = &targets->views[capture.taker][capture.victim][capture.role];
    return *view && (*view)->is_scored[number]
               ? &(*view)->scores[number]
               : find_scores_after(gen, view, group, capture, number);
}

// Adds a capture that is legal in `positions`, with each promotion that it allows.
ALWAYS_INLINE void add_capture(Generator *gen, CaptureTargets *targets, const Placement *group,
                               GroupCapture capture, Bitboard positions, GroupBytes *best) {
    bool takes_last = capture.victim == group_last(group);
    bool last_takes = capture.taker == group_last(group);
    Role role = piece_role(group->ending.men[capture.taker]);
    bool promotes = role == PAWN && (takes_last ? positions : bb_of(capture.to)) & BB_END_RANKS;
    for (capture.role = promotes ? KNIGHT : role; capture.role <= (promotes ? KING : role);
         capture.role++) {
        const GroupBytes *scores = scores_after(gen, targets, group, capture);
        if (scores && !last_takes) {
            group_raise(best, positions, scores);
            continue;
        }
        // From wherever the last man takes, the same position results.
        ByteLanes score = bytes_repeat(scores ? scores->of[capture.to] : QUICKEST_LOSS_SCORE);
        FOR_EACH_BYTE_LANES(i) {
            bytes_raise(best, i, positions, score);
        }
    }
}

// The captures by a man other than the last. Returns the positions that have one.
ALWAYS_INLINE Bitboard add_captures_by(Generator *gen, CaptureTargets *targets,
                                       const Placement *group, int taker, Bitboard positions,
                                       GroupBytes *best) {
    const Piece *men = group->ending.men;
    int last = group_last(group);
    int from = group->squares[taker];
    Bitboard attacks = attacks64(men[taker], from, group_occupied(group));
    Bitboard takers = piece_color(men[last]) != group->side ? attacks & positions : 0;
    if (takers) {
        add_capture(gen, targets, group, (GroupCapture){taker, last}, takers, best);
    }
    for (int victim = 0; victim < last; victim++) {
        int to = group->squares[victim];
        if (piece_color(men[victim]) != group->side && (attacks & bb_of(to))) {
            Bitboard unblocked = positions & ~gen->paths[from][to];
            add_capture(gen, targets, group, (GroupCapture){taker, victim, to}, unblocked, best);
            takers |= unblocked;
        }
    }
    return takers;
}

// Sets `best` to the score of the best capture, other than en passant, in each of `positions`, and
// returns those that have one.
static Bitboard score_captures(Generator *gen, CaptureTargets *targets, const Placement *group,
                               Bitboard positions, GroupBytes *best) {
    *best = (GroupBytes){0};
    Bitboard takers = 0;
    int last = group_last(group);
    Piece last_man = group->ending.men[last];
    for (int man = 0; positions && man < last; man++) {
        if (piece_color(group->ending.men[man]) == group->side) {
            takers |= add_captures_by(gen, targets, group, man, positions, best);
        } else if (piece_color(last_man) == group->side) {
            Piece reversed = piece_of(opponent_of(group->side), piece_role(last_man));
            int to = group->squares[man];
            Bitboard origins = positions & attacks64(reversed, to, group_occupied(group));
            if (origins) {
                add_capture(gen, targets, group, (GroupCapture){last, man, to}, origins, best);
            }
            takers |= origins;
        }
    }
    return takers;
}

bool SIMD_NAME(conversions_en_passant)(Generator *gen, const Placement *group, int stepper,
                                       GroupBytes *best) {
    CaptureTargets *targets = &gen->targets[group->side];
    Bitboard passed = pawns64_advance(bb_of(group->squares[stepper]), group->side);
    bool is_possible = false;
    for (int taker = 0; taker < group_last(group); taker++) {
        if (group->ending.men[taker] == piece_of(group->side, PAWN) &&
            (pawns64_attacks(bb_of(group->squares[taker]), group->side) & passed)) {
            if (!is_possible) {
                score_captures(gen, targets, group, group_positions(group), best);
            }
            GroupCapture capture = {taker, stepper, bb_first(passed)};
            add_capture(gen, targets, group, capture, BB_ALL, best);
            is_possible = true;
        }
    }
    return is_possible;
}

// The passes over the table.

static void score_all_captures(Generator *gen, Color side) {
    RawTable *table = &gen->table;
    size_t groups = index_groups(&table->ending);
    Placement group = {table->ending, .side = side};
    for (size_t number = 0; number < groups && generator_goes_on(gen, number); number++) {
        index_group_squares(&group.ending, number, group.squares);
        Bitboard positions = group_positions(&group);
        size_t place = side * groups + number;
        table->needed[place] = positions & ~score_captures(gen, &gen->targets[side], &group,
                                                           positions, &table->entries[place]);
    }
}

// One pawn's steps to the last rank, as one piece. Only one large table is unpacked at a time.
static void score_promotions(Generator *gen, int pawn, Role role) {
    RawTable *table = &gen->table;
    size_t groups = index_groups(&table->ending);
    Color side = piece_color(table->ending.men[pawn]);
    Placement after = {table->ending, .side = opponent_of(side)};
    after.ending.men[pawn] = piece_of(side, role);
    TableView *view = view_open(gen, &after.ending, after.side);
    for (size_t number = 0; number < groups && generator_goes_on(gen, number); number++) {
        index_group_squares(&table->ending, number, after.squares);
        Bitboard step = pawns64_advance(bb_of(after.squares[pawn]), side) & BB_END_RANKS;
        size_t place = side * groups + number;
        if (!step || !table->needed[place]) {
            continue;
        }
        after.squares[pawn] = bb_first(step);
        Bitboard positions = table->needed[place] & group_positions(&after) &
                             ~group_find(&table->entries[place], QUICKEST_WIN_SCORE);
        if (positions) {
            GroupBytes scores;
            score_in_view(gen, view, &after, positions, &scores);
            group_raise(&table->entries[place], positions, &scores);
        }
    }
}

// Each pass needs other views than the last, so those are closed to save memory.
void SIMD_NAME(conversions_score)(Generator *gen) {
    for (Color side = WHITE; side <= BLACK; side++) {
        SIMD_NAME(conversions_reset)(gen);
        score_all_captures(gen, side);
    }
    for (int pawn = 0; pawn < ending_pawns(&gen->table.ending); pawn++) {
        for (Role role = KING; role >= KNIGHT; role--) {
            SIMD_NAME(conversions_reset)(gen);
            score_promotions(gen, pawn, role);
        }
    }
    SIMD_NAME(conversions_reset)(gen);
}
