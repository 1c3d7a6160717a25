#include "losing/tablebase/exits.h"
#include "losing/tablebase/shelf.h"

Outcomes SIMD_NAME(exits_look_up)(Exits *exits, const Placement *row, Bitboard places) {
    Choices captures = SIMD_NAME(exits_captures)(exits, row);
    Placement position = *row;
    for (Bitboard quiet = places & ~captures.places; quiet && !exits->has_failed;) {
        int square = position.squares[row_last(row)] = bb_pop(&quiet);
        Cell cell = 0;
        exits->has_failed =
            !shelf_cell_unrolled(exits->groundwork->tablebase, position, &cell, exits->error);
        outcomes_raise(&captures.best, bb_of(square), value_of_cell(cell).wdl);
    }
    return captures.best;
}

static Outcomes *make_view(Exits *exits, Placement row) {
    size_t rows = (size_t)1 << 6 * row_last(&row);
    Outcomes *view = calloc(rows, sizeof *view);
    if (!view) {
        exits->has_failed = !FAIL_MEMORY(exits->error);
        return NULL;
    }
    for (size_t i = 0; i < rows; i++) {
        row.squares[0] = (int)(i % 64);
        row.squares[1] = (int)(i / 64);
        Bitboard places = row_places(&row);
        if (places) {
            view[i] = SIMD_NAME(exits_look_up)(exits, &row, places);
        }
    }
    if (exits->has_failed) {
        free(view);
        return NULL;
    }
    return view;
}

static bool mover_has_men(const Placement *row) {
    bool has_men = false;
    for (int i = 0; i < row->ending.count; i++) {
        has_men |= piece_color(row->ending.men[i]) == row->side;
    }
    return has_men;
}

// The values in a row that a capture leads to.
static Outcomes replies_in(Exits *exits, Placement row) {
    Outcomes replies = {0};
    if (!mover_has_men(&row)) {
        outcomes_raise(&replies, BB_ALL, WDL_WIN);
        return replies;
    }
    Piece *men = row.ending.men;
    if (row.ending.count == 3 && men[0] > men[1]) { // one view serves both orders
        row =
            (Placement){{3, {men[1], men[0], men[2]}}, {row.squares[1], row.squares[0]}, row.side};
    }
    Outcomes *_Atomic *shared = &exits->groundwork->views[2 * ending_key(&row.ending) + row.side];
    Outcomes *view = *shared;
    if (!view) {
        Outcomes *made = exits->has_failed ? NULL : make_view(exits, row);
        if (!made) {
            return replies;
        }
        if (atomic_compare_exchange_strong(shared, &view, made)) {
            view = made;
        } else {
            free(made);
        }
    }
    return view[row.squares[0] + (row.ending.count == 3 ? row.squares[1] * 64 : 0)];
}

// The row without one man, and with the other side to move.
static Placement row_after_losing(Placement row, int man) {
    for (int i = man; i < row_last(&row); i++) {
        row.ending.men[i] = row.ending.men[i + 1];
        row.squares[i] = row.squares[i + 1];
    }
    row.ending.count--;
    row.side = opponent_of(row.side);
    return row;
}

// What a man may be after its move.
typedef struct Roles {
    Role first;
    Role last;
} Roles;

static Roles roles_after(Piece man, Bitboard targets) {
    Role role = piece_role(man);
    return role == PAWN && (targets & BB_END_RANKS) ? (Roles){KNIGHT, KING} : (Roles){role, role};
}

// Neither the taker nor the victim is the last man, which can only be in the way.
static void add_capture(Exits *exits, Placement row, int taker, int victim, int to, Bitboard places,
                        Choices *captures) {
    Roles roles = roles_after(row.ending.men[taker], bb_of(to));
    row.squares[taker] = to;
    for (Role role = roles.first; role <= roles.last; role++) {
        row.ending.men[taker] = piece_of(row.side, role);
        choices_add(captures, places, replies_in(exits, row_after_losing(row, victim)));
    }
}

// The taker becomes the last man, on its victim's square.
static void add_captures_of_last(Exits *exits, const Placement *row, int taker, Bitboard places,
                                 Choices *captures) {
    Roles roles = roles_after(row->ending.men[taker], places);
    Placement after = row_after_losing(*row, taker);
    for (Role role = roles.first; role <= roles.last; role++) {
        after.ending.men[row_last(&after)] = piece_of(row->side, role);
        choices_add(captures, places, replies_in(exits, after));
    }
}

// From wherever the last man takes, the same position results.
static void add_captures_by_last(Exits *exits, const Placement *row, int victim, Bitboard places,
                                 Choices *captures) {
    Bitboard target = bb_of(row->squares[victim]);
    Roles roles = roles_after(row->ending.men[row_last(row)], target);
    Placement after = row_after_losing(*row, victim);
    for (Role role = roles.first; role <= roles.last; role++) {
        after.ending.men[row_last(&after)] = piece_of(row->side, role);
        Outcomes replies = replies_in(exits, after);
        for (int step = 0; step < OUTCOME_STEPS; step++) {
            replies.above[step] = replies.above[step] & target ? BB_ALL : 0;
        }
        choices_add(captures, places, replies);
    }
}

static void add_captures_by(Exits *exits, const Placement *row, int taker, Bitboard places,
                            Choices *captures) {
    const Piece *men = row->ending.men;
    int from = row->squares[taker];
    Bitboard attacks = man_attacks(men[taker], from, row_occupied(row));
    for (int victim = 0; victim < row_last(row); victim++) {
        int to = row->squares[victim];
        if (piece_color(men[victim]) != row->side && (attacks & bb_of(to))) {
            Bitboard unblocked = places & ~exits->groundwork->paths[from][to];
            add_capture(exits, *row, taker, victim, to, unblocked, captures);
        }
    }
    if (piece_color(men[row_last(row)]) != row->side && (attacks & places)) {
        add_captures_of_last(exits, row, taker, attacks & places, captures);
    }
}

Choices SIMD_NAME(exits_captures)(Exits *exits, const Placement *row) {
    Choices captures = {0};
    Bitboard places = row_places(row);
    Piece last = row->ending.men[row_last(row)];
    for (int man = 0; man < row_last(row); man++) {
        if (piece_color(row->ending.men[man]) == row->side) {
            add_captures_by(exits, row, man, places, &captures);
        } else if (piece_color(last) == row->side) {
            Piece reversed = piece_of(opponent_of(row->side), piece_role(last));
            Bitboard origins = places & man_attacks(reversed, row->squares[man], row_occupied(row));
            if (origins) {
                add_captures_by_last(exits, row, man, origins, &captures);
            }
        }
    }
    return captures;
}

void SIMD_NAME(exits_add_en_passant)(Exits *exits, const Placement *row, int stepper,
                                     Choices *captures) {
    Bitboard passed = pawns64_advance(bb_of(row->squares[stepper]), row->side);
    for (int taker = 0; taker < row_last(row); taker++) {
        if (row->ending.men[taker] == piece_of(row->side, PAWN) &&
            (pawns64_attacks(bb_of(row->squares[taker]), row->side) & passed)) {
            add_capture(exits, *row, taker, stepper, bb_first(passed), BB_ALL, captures);
        }
    }
}
