// The men of an ending against a lone king, and the layout of its tables.
//
// A "placing" puts the attacker's king and men on the board. A table holds, for each placing, a set
// of squares of the lone king. Squares are counted as "cells", rank by rank without gaps, and a set
// is cut into "bands" of 64 cells, one on 8x8 and four on 16x16. A table's words are indexed by
// band, second man, first man and king, so that a "row" has a word for each cell of the king. On
// 16x16 a table leaves out the upper two bands, which are mirror images of the lower.
#pragma once

#include "series/ending/ending.h"
#include "series/ending/lone_king.h"

enum {
    MAX_ENDING_MEN = 2, // beside the king
    BAND_CELLS = 64,
    PROMOTIONS = 4,
    PAWN_RANKS = 6,
    MAX_MAN_STATES = PROMOTIONS * 64 + PAWN_RANKS + 1,
    MIRROR_RANKS = 0xf0, // xor a cell of 16x16 with this
    KING_HOME = 4,       // the cell from which the king castles
};

static inline int cell_shade(int cell, int size) {
    return (cell + cell / size) % 2;
}

// What a man may be, and where. A captured man has NO_ROLE.
typedef struct ManState {
    Role role;
    int cell;
    bool may_castle;
} ManState;

// A man's states are, in order: every cell for each piece that it is or may become; a pawn's cells
// up its file, or a rook's corner with the right to castle; and its capture. An ending of one man
// has a second that is always captured.
typedef struct EndingMan {
    bool is_bishop; // from the start, so that it has only every other cell: those of its shade
    int piece_states;
    int captured; // the last state
    ManState states[MAX_MAN_STATES];
    // What it attacks or stands on, by band, state and the cell of a blocker. A blocker on its own
    // cell is none.
    uint64_t *covers;
} EndingMan;

typedef struct Placing {
    int king;
    int states[MAX_ENDING_MEN];
} Placing;

struct EndingMaterial {
    const Rules *rules;
    int size;
    int cells;
    int bands;
    int flip; // xor a Square with this, and the attacker plays up the board
    EndingMan men[MAX_ENDING_MEN];
    uint64_t king_covers[4 * SQUARE_COUNT]; // by band and cell
    size_t band_words;
    uint64_t key; // the same for all positions that share tables
};

// The board must hold an ending that ending_is_exact accepts. Without `underpromotes`, pawns become
// only queens. The material lasts until the next call. NULL when memory runs out.
const EndingMaterial *material_for(EndingCache *cache, const SeriesBoard *board, Color attacker,
                                   bool underpromotes);

void material_free(EndingMaterial *material);

// The placing of a board that arose from the material's own. False after a promotion that the
// material leaves out.
bool material_place(const EndingMaterial *material, const SeriesBoard *board, Color attacker,
                    Placing *placing);

static inline int material_cell(const EndingMaterial *material, Square square) {
    return rank_of(square ^ material->flip) * material->size + file_of(square);
}

// Where a row begins within a band.
static inline size_t material_row(const EndingMaterial *material, int first, int second) {
    return (size_t)(second * (material->men[0].captured + 1) + first) * (size_t)material->cells;
}

static inline size_t material_index(const EndingMaterial *material, Placing placing) {
    return material_row(material, placing.states[0], placing.states[1]) + (size_t)placing.king;
}

static inline int material_stored_bands(const EndingMaterial *material) {
    return (material->bands + 1) / 2;
}

static inline size_t material_table_bytes(const EndingMaterial *material) {
    return material->band_words * (size_t)material_stored_bands(material) * sizeof(uint64_t);
}

static inline const uint64_t *material_covers(const EndingMaterial *material, int man, int band,
                                              int state) {
    const EndingMan *own = &material->men[man];
    return &own->covers[(size_t)(band * (own->captured + 1) + state) * (size_t)material->cells];
}

static inline bool table_has(const EndingMaterial *material, const uint64_t *table, Placing placing,
                             Square lone_king) {
    int cell = material_cell(material, lone_king);
    if (cell / BAND_CELLS >= material_stored_bands(material)) {
        cell ^= MIRROR_RANKS;
        placing.king ^= MIRROR_RANKS;
        placing.states[0] ^= placing.states[0] == material->men[0].captured ? 0 : MIRROR_RANKS;
    }
    size_t band = (size_t)(cell / BAND_CELLS) * material->band_words;
    return table[band + material_index(material, placing)] >> cell % BAND_CELLS & 1;
}
