#include "losing/tablebase/retrograde.h"

#include "losing/tablebase/quiet.h"

static Placement row_at(const Retrograde *work, int row, Color side) {
    Placement placement = {work->draft->ending, .side = side};
    index_row_squares(&placement.ending, (size_t)row, placement.squares);
    return placement;
}

static size_t draft_row(const Retrograde *work, int row, Color side) {
    return side * index_rows(&work->draft->ending) + (size_t)row;
}

static void add_promotions(Retrograde *work, Placement after, int pawn, Bitboard places,
                           Choices *pushes) {
    for (Role role = KING; role >= KNIGHT; role--) {
        Bitboard unsettled = places & ~pushes->best.above[ABOVE_CURSED_WIN];
        if (unsettled) {
            after.ending.men[pawn] = piece_of(opponent_of(after.side), role);
            choices_add(pushes, unsettled,
                        SIMD_NAME(exits_look_up)(work->exits, &after, unsettled));
        }
    }
}

// A capture en passant is compulsory too, so it shuts out the quiet replies.
static Outcomes replies_to_double_step(Retrograde *work, const Placement *after, int pawn) {
    Choices captures = {0};
    SIMD_NAME(exits_add_en_passant)(work->exits, after, pawn, &captures);
    if (!captures.places) {
        return work->sides[after->side].outcomes[row_number(after)];
    }
    captures = SIMD_NAME(exits_captures)(work->exits, after);
    SIMD_NAME(exits_add_en_passant)(work->exits, after, pawn, &captures);
    return captures.best;
}

static void add_pushes(Retrograde *work, const Placement *row, int pawn, Bitboard places,
                       Choices *pushes) {
    Bitboard empty = ~row_occupied(row);
    Bitboard step = pawns64_advance(bb_of(row->squares[pawn]), row->side) & empty;
    if (!step) {
        return;
    }
    Placement after = *row;
    after.side = opponent_of(row->side);
    after.squares[pawn] = bb_first(step);
    if (step & BB_END_RANKS) {
        add_promotions(work, after, pawn, places & ~step, pushes);
        return;
    }
    choices_add(pushes, places & ~step, work->sides[after.side].outcomes[row_number(&after)]);
    Bitboard third_rank = bb_rank(row->side == WHITE ? 2 : 5);
    Bitboard leap = pawns64_advance(step & third_rank, row->side) & empty;
    if (leap) {
        after.squares[pawn] = bb_first(leap);
        choices_add(pushes, places & ~step & ~leap, replies_to_double_step(work, &after, pawn));
    }
}

static void decide(Retrograde *work, Color color, int row, Bitboard places, bool is_win,
                   int plies) {
    RetrogradeSide *side = &work->sides[color];
    Wave *wave = is_win ? &side->wins : &side->losses;
    Cell cell = cell_of(is_win, plies);
    wave->latest[wave->latest_count++] = (RowPlaces){row, places};
    side->open[row] &= ~places;
    side->won[row] |= is_win ? places : 0;
    outcomes_raise(&side->outcomes[row], places, value_of_cell(cell).wdl);
    size_t stored = draft_row(work, row, color);
    for (Bitboard needed = places & work->draft->needed[stored]; needed;) {
        work->draft->cells[stored][bb_pop(&needed)] = cell;
    }
}

// Values the zeroing moves, marks where they could decide, and decides the stalemates.
static void open_row(Retrograde *work, int number, Color color, Bitboard used) {
    RetrogradeSide *side = &work->sides[color];
    Placement row = row_at(work, number, color);
    Bitboard places = row_places(&row);
    Choices zeroing = places ? SIMD_NAME(exits_captures)(work->exits, &row) : (Choices){0};
    Bitboard quiet = places & ~zeroing.places;
    for (int man = 0; quiet && man < row_last(&row); man++) {
        if (row.ending.men[man] == piece_of(color, PAWN)) {
            add_pushes(work, &row, man, quiet, &zeroing);
        }
    }
    side->outcomes[number] = zeroing.best;
    side->quiet[number] = quiet;
    side->open[number] = places;
    side->won[number] = 0;
    side->wins.marks[number] = zeroing.best.above[ABOVE_CURSED_WIN];
    side->losses.marks[number] = zeroing.places;
    side->wins.has_marks = side->losses.has_marks = true;
    size_t stored = draft_row(work, number, color);
    work->draft->needed[stored] = quiet & used;
    memset(work->draft->cells[stored], 0, sizeof work->draft->cells[stored]);
    Bitboard stalemates = quiet ? quiet & ~zeroing.places & ~quiet_movers(&row) : 0;
    if (stalemates) {
        decide(work, color, number, stalemates, true, 0);
    }
}

// Marks where the opponent has a move to what this wave last decided.
static void pass_back(Retrograde *work, Wave *wave, Color mover, Wave *earlier) {
    for (int i = 0; i < wave->latest_count; i++) {
        RowPlaces decided = wave->latest[i];
        Placement row = row_at(work, decided.row, mover);
        quiet_mark_origins(work->exits->groundwork, &row, decided.row, decided.places,
                           work->sides[mover].quiet, earlier->marks);
    }
    earlier->has_marks |= wave->latest_count > 0;
    wave->latest_count = 0;
}

// A marked place is lost when no zeroing move does better, and all else leads to known wins.
static void find_losses(Retrograde *work, Color color, int plies) {
    RetrogradeSide *side = &work->sides[color];
    int better = plies < SPOILED_PLIES ? ABOVE_LOSS : ABOVE_BLESSED_LOSS;
    for (int number = work->first_row; number < work->end_row; number++) {
        Bitboard lost = side->losses.marks[number];
        if (!lost) {
            continue;
        }
        side->losses.marks[number] = 0;
        lost &= side->open[number] & ~side->outcomes[number].above[better];
        Bitboard quiet = lost & side->quiet[number];
        if (quiet) {
            Placement row = row_at(work, number, color);
            lost ^= quiet ^ quiet_confined(work->exits->groundwork, &row, number, quiet,
                                           work->sides[opponent_of(color)].won);
        }
        if (lost) {
            decide(work, color, number, lost, false, plies);
        }
    }
    side->losses.has_marks = false;
}

static void find_wins(Retrograde *work, Color color, int plies) {
    RetrogradeSide *side = &work->sides[color];
    for (int number = work->first_row; number < work->end_row; number++) {
        Bitboard won = side->wins.marks[number];
        if (won) {
            side->wins.marks[number] = 0;
            if (won & side->open[number]) {
                decide(work, color, number, won & side->open[number], true, plies);
            }
        }
    }
    side->wins.has_marks = false;
}

// Zeroing moves into cursed and blessed positions count from here on.
static void mark_spoiled(Retrograde *work, RetrogradeSide *side) {
    for (int number = work->first_row; number < work->end_row; number++) {
        const Bitboard *above = side->outcomes[number].above;
        side->wins.marks[number] |= side->open[number] & above[ABOVE_DRAW];
        side->losses.marks[number] |= side->open[number] & above[ABOVE_LOSS];
    }
    side->wins.has_marks = side->losses.has_marks = true;
}

// Decides all that takes just so many plies. False if there was nothing to examine.
static bool advance(Retrograde *work, int plies) {
    bool has_examined = false;
    for (Color color = WHITE; color <= BLACK; color++) {
        RetrogradeSide *side = &work->sides[color];
        RetrogradeSide *other = &work->sides[opponent_of(color)];
        pass_back(work, &other->losses, color, &side->wins);
        pass_back(work, &other->wins, color, &side->losses);
        if (plies == SPOILED_PLIES) {
            mark_spoiled(work, side);
        }
        has_examined |= side->wins.has_marks || side->losses.has_marks;
    }
    // Losses go first, as they may rest only on the wins of earlier plies.
    for (Color color = WHITE; color <= BLACK; color++) {
        if (work->sides[color].losses.has_marks) {
            find_losses(work, color, plies);
        }
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        if (work->sides[color].wins.has_marks) {
            find_wins(work, color, plies);
        }
    }
    return has_examined;
}

static void solve_slice(Retrograde *work) {
    for (int number = work->first_row; number < work->end_row; number++) {
        Bitboard used = index_used_places(&work->draft->ending, (size_t)number);
        open_row(work, number, WHITE, used);
        open_row(work, number, BLACK, used);
    }
    int plies = 1;
    while (advance(work, plies) || plies < SPOILED_PLIES) {
        plies++;
    }
    for (RetrogradeSide *side = work->sides; side < work->sides + 2; side++) {
        for (int number = work->first_row; number < work->end_row; number++) {
            outcomes_raise(&side->outcomes[number], side->open[number], WDL_DRAW);
        }
    }
}

// Splits the rows by the square of one pawn after another, and takes the furthest squares first,
// so that each pawn move leads to a slice that is done.
static void solve_slices(Retrograde *work, int man, int first_row, int rows) {
    const Ending *ending = &work->draft->ending;
    if (man == MAX_TABLEBASE_MEN - 1 || piece_role(ending->men[man]) != PAWN) {
        work->first_row = first_row;
        work->end_row = first_row + rows;
        solve_slice(work);
        return;
    }
    int parts = man == 0 ? PAWN_SLOTS : 64;
    for (int i = 0; i < parts && !work->exits->has_failed && !stop_is_due(work->stop); i++) {
        int part = piece_color(ending->men[man]) == WHITE ? parts - 1 - i : i;
        solve_slices(work, man + 1, first_row + part * (rows / parts), rows / parts);
    }
}

void SIMD_NAME(retrograde_solve)(Retrograde *work) {
    solve_slices(work, 0, 0, (int)index_rows(&work->draft->ending));
}
