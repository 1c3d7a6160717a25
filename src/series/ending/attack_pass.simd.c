// One move of the attacker, backwards, for all placings and all squares of the lone king at once.
//
// The lone king never blocks a piece: a piece that could reach its square would be giving check, so
// the series would be over. The sets therefore pass from placing to placing whole, by loops over
// rows that the compiler vectorises. A table is empty where two men share a cell.
#include <string.h>

#include "series/ending/passes.h"

// The rows of one man's states, for one state of the other man.
typedef struct ManRows {
    const EndingMan *man;
    const uint64_t *after;
    uint64_t *before;
    size_t stride;
    int obstacle; // the other man's cell, or NO_SQUARE
} ManRows;

ALWAYS_INLINE void add_row(uint64_t *restrict sum, const uint64_t *restrict row, int size) {
    for (int king = 0; king < size * size; king++) {
        sum[king] |= row[king];
    }
}

// Overwrites `before`.
ALWAYS_INLINE void move_king(uint64_t *restrict before, const uint64_t *restrict after, int size) {
    int cells = size * size;
    uint64_t columns[SQUARE_COUNT + 2];
    columns[0] = columns[cells + 1] = 0;
    for (int king = 0; king < size; king++) {
        before[king] = after[king + size];
        before[cells - size + king] = after[cells - 2 * size + king];
    }
    for (int king = size; king < cells - size; king++) {
        before[king] = after[king - size] | after[king + size];
    }
    for (int king = 0; king < cells; king++) {
        columns[king + 1] = before[king] | after[king];
    }
    static const uint64_t BUT_FIRST[17] = {0,      BB_ALL, BB_ALL, BB_ALL, BB_ALL, BB_ALL,
                                           BB_ALL, BB_ALL, BB_ALL, BB_ALL, BB_ALL, BB_ALL,
                                           BB_ALL, BB_ALL, BB_ALL, BB_ALL, 0};
    const uint64_t *but_last = &BUT_FIRST[17 - size];
    for (int first = 0; first < cells; first += size) {
#pragma GCC unroll 1
        for (int file = 0; file < size; file++) {
            before[first + file] |= (columns[first + file] & BUT_FIRST[file]) |
                                    (columns[first + file + 2] & but_last[file]);
        }
    }
}

ALWAYS_INLINE bool is_on_board(int file, int rank, int size) {
    return (unsigned)(file | rank) < (unsigned)size;
}

ALWAYS_INLINE void pass_cell(uint64_t *restrict before, const uint64_t *restrict after,
                             uint64_t *restrict passed, int size) {
    for (int king = 0; king < size * size; king++) {
        before[king] |= passed[king];
        passed[king] |= after[king];
    }
}

// Walks along a whole line, and gives each cell the union of the rows that a slider there sees.
ALWAYS_INLINE void slide(const ManRows *rows, int first_state, int cell, Step step, int size) {
    uint64_t passed[SQUARE_COUNT];
    size_t bytes = (size_t)(size * size) * sizeof *passed;
    bool is_open = false;
    for (int file = cell % size, rank = cell / size; is_on_board(file, rank, size);
         file += step.files, rank += step.ranks) {
        int at = rank * size + file;
        size_t row = (size_t)(first_state + (at >> rows->man->is_bishop)) * rows->stride;
        if (is_open) {
            pass_cell(rows->before + row, rows->after + row, passed, size);
        } else {
            memcpy(passed, rows->after + row, bytes);
        }
        passed[at] = 0; // the king blocks the line
        is_open = at != rows->obstacle;
    }
}

ALWAYS_INLINE void move_piece(const ManRows *rows, int first_state, int size) {
    Role role = rows->man->states[first_state].role;
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        bool slides = role_slides(role, direction_is_diagonal(direction));
        Step step = slides ? LINE_STEPS[direction] : KNIGHT_STEPS[direction];
        for (int cell = 0; (slides || role == KNIGHT) && cell < size * size; cell++) {
            bool has_source = is_on_board(cell % size - step.files, cell / size - step.ranks, size);
            bool is_reachable =
                !rows->man->is_bishop ||
                cell_shade(cell, size) == cell_shade(rows->man->states[0].cell, size);
            if (slides && !has_source && is_reachable) {
                slide(rows, first_state, cell, step, size);
            } else if (!slides && has_source) {
                int source = cell - step.ranks * size - step.files;
                add_row(rows->before + (size_t)(first_state + source) * rows->stride,
                        rows->after + (size_t)(first_state + cell) * rows->stride, size);
            }
        }
    }
}

static void move_pawn(const ManRows *rows, int state) {
    int ahead = rows->man->states[state].cell + 8;
    uint64_t *before = rows->before + (size_t)state * rows->stride;
    if (ahead / 8 == 7) {
        for (int piece = ahead; piece < rows->man->piece_states; piece += 64) {
            add_row(before, rows->after + (size_t)piece * rows->stride, 8);
        }
        return;
    }
    add_row(before, rows->after + (size_t)(state + 1) * rows->stride, 8);
    const uint64_t *leapt = rows->after + (size_t)(state + 2) * rows->stride;
    for (int king = 0; ahead / 8 == 2 && ahead != rows->obstacle && king < 64; king++) {
        before[king] |= king == ahead ? 0 : leapt[king] & ~bb_of(ahead);
    }
}

// A rook that may castle has the king at home.
static void move_unmoved_rook(const ManRows *rows, int state) {
    int corner = rows->man->states[state].cell;
    const int steps[] = {8, corner < KING_HOME ? 1 : -1};
    for (int i = 0; i < 2; i++) {
        for (int to = corner + steps[i]; to < 64 && to != KING_HOME && to != rows->obstacle;
             to += steps[i]) {
            rows->before[(size_t)state * rows->stride + KING_HOME] |=
                rows->after[(size_t)to * rows->stride + KING_HOME];
        }
    }
}

ALWAYS_INLINE void move_man(const ManRows *rows, int size) {
    const EndingMan *man = rows->man;
    for (int state = 0; state < man->piece_states; state += size * size) {
        move_piece(rows, state, size);
    }
    for (int state = man->piece_states; state < man->captured; state++) {
        (man->states[state].role == PAWN ? move_pawn : move_unmoved_rook)(rows, state);
    }
}

static int obstacle_of(const EndingMan *man, int state) {
    return state == man->captured ? NO_SQUARE : man->states[state].cell;
}

// The same state without the right to castle.
static int moved_state(const EndingMan *man, int state) {
    return man->states[state].may_castle ? man->states[state].cell : state;
}

static void castle(const EndingMaterial *material, const uint64_t *after, uint64_t *before,
                   int rook) {
    const EndingMan *other = &material->men[!rook];
    int unmoved = material->men[rook].piece_states;
    int corner = material->men[rook].states[unmoved].cell;
    int step = corner < KING_HOME ? -1 : 1;
    for (int state = 0; state <= other->captured; state++) {
        int obstacle = obstacle_of(other, state);
        if (obstacle > min_int(corner, KING_HOME) && obstacle < max_int(corner, KING_HOME)) {
            continue;
        }
        Placing from = {KING_HOME};
        Placing to = {KING_HOME + 2 * step};
        from.states[rook] = unmoved;
        from.states[!rook] = state;
        to.states[rook] = KING_HOME + step;
        to.states[!rook] = moved_state(other, state);
        before[material_index(material, from)] |=
            after[material_index(material, to)] & ~material->king_covers[KING_HOME + step];
    }
}

// With the king away from home, a row with a right to castle repeats the one without. So a move of
// the king loses the right, and its return does not bring it back.
static void forfeit_castling(const EndingMaterial *material, uint64_t *table) {
    const EndingMan *men = material->men;
    for (int second = 0; second <= men[1].captured; second++) {
        for (int first = 0; first <= men[0].captured; first++) {
            uint64_t *row = table + material_row(material, first, second);
            const uint64_t *moved = table + material_row(material, moved_state(&men[0], first),
                                                         moved_state(&men[1], second));
            if (row != moved) {
                uint64_t at_home = row[KING_HOME];
                memcpy(row, moved, 64 * sizeof *row);
                row[KING_HOME] = at_home;
            }
        }
    }
}

// Keeps the squares on which the lone king is not attacked, and takes the others from `checks`.
ALWAYS_INLINE void finish_row(const EndingMaterial *material, int band, Placing placing,
                              const uint64_t *restrict checks, uint64_t *restrict row, int size) {
    int cells = size * size;
    int first = obstacle_of(&material->men[0], placing.states[0]);
    int second = obstacle_of(&material->men[1], placing.states[1]);
    if (first == second) {
        memset(row, 0, (size_t)cells * sizeof *row);
        return;
    }
    first = first == NO_SQUARE ? second : first;
    second = second == NO_SQUARE ? first : second;
    const uint64_t *king_covers = &material->king_covers[(size_t)band * (size_t)cells];
    const uint64_t *first_covers = material_covers(material, 0, band, placing.states[0]);
    const uint64_t *second_covers = material_covers(material, 1, band, placing.states[1]);
    uint64_t first_open = first_covers[second];
    uint64_t second_open = second_covers[first];
    for (int king = 0; king < cells; king++) {
        uint64_t covered = king_covers[king] | (first_covers[king] & first_open) |
                           (second_covers[king] & second_open);
        row[king] = (row[king] & ~covered) | (checks ? checks[king] & covered : 0);
    }
    row[first] = row[second] = 0;
}

typedef struct AttackPass {
    const EndingMaterial *material;
    const uint64_t *after;
    const uint64_t *checks;
    uint64_t *before;
    Budget *budget;
} AttackPass;

ALWAYS_INLINE void move_king_and_first_man(const AttackPass *pass, size_t band_start, int size) {
    const EndingMaterial *material = pass->material;
    const EndingMan *men = material->men;
    size_t words = material_row(material, 0, 1);
    for (int second = 0; second <= men[1].captured &&
                         budget_spend(pass->budget, (int)(words / TABLE_WORDS_PER_NODE));
         second++) {
        size_t start = band_start + material_row(material, 0, second);
        ManRows rows = {&men[0], pass->after + start, pass->before + start, (size_t)material->cells,
                        obstacle_of(&men[1], second)};
        for (size_t row = 0; row < words; row += rows.stride) {
            move_king(rows.before + row, rows.after + row, size);
        }
        move_man(&rows, size);
    }
}

ALWAYS_INLINE void move_second_man_and_finish(const AttackPass *pass, int band, int size) {
    const EndingMaterial *material = pass->material;
    const EndingMan *men = material->men;
    size_t band_start = (size_t)band * material->band_words;
    int nodes = (men[1].captured + 1) * size * size / TABLE_WORDS_PER_NODE;
    for (int first = 0; first <= men[0].captured && budget_spend(pass->budget, nodes); first++) {
        size_t start = band_start + material_row(material, first, 0);
        ManRows rows = {&men[1], pass->after + start, pass->before + start,
                        material_row(material, 0, 1), obstacle_of(&men[0], first)};
        move_man(&rows, size);
        for (int second = 0; second <= men[1].captured; second++) {
            size_t row = start + (size_t)second * rows.stride;
            finish_row(material, band, (Placing){0, {first, second}},
                       pass->checks ? pass->checks + row : NULL, pass->before + row, size);
        }
    }
}

static void pass_small_board(const AttackPass *pass) {
    const EndingMaterial *material = pass->material;
    move_king_and_first_man(pass, 0, 8);
    bool has_rights = false;
    for (int man = 0; man < MAX_ENDING_MEN && !pass->budget->is_spent; man++) {
        if (material->men[man].states[material->men[man].piece_states].may_castle) {
            castle(material, pass->after, pass->before, man);
            has_rights = true;
        }
    }
    move_second_man_and_finish(pass, 0, 8);
    if (has_rights && !pass->budget->is_spent) {
        forfeit_castling(material, pass->before);
    }
}

void SIMD_NAME(attack_pass)(const EndingMaterial *material, const uint64_t *after,
                            const uint64_t *checks, uint64_t *before, Budget *budget) {
    AttackPass pass = {material, after, checks, before, budget};
    if (material->size == 8) {
        pass_small_board(&pass);
        return;
    }
    for (int band = 0; band < material_stored_bands(material); band++) {
        move_king_and_first_man(&pass, (size_t)band * material->band_words, 16);
        move_second_man_and_finish(&pass, band, 16);
    }
}
