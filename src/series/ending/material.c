#include "series/ending/material.h"

static Square square_of_cell(const EndingMaterial *material, int cell) {
    return square_at(cell % material->size, cell / material->size);
}

static uint64_t band_of(const EndingMaterial *material, Bitboard256 squares, int band) {
    if (material->bands > 1) {
        return squares.words[band];
    }
    uint64_t cells = 0;
    for (int rank = 0; rank < 8; rank++) {
        cells |= (squares.words[rank / 4] >> RANK_STEP * (rank % 4) & 0xff) << 8 * rank;
    }
    return cells;
}

static bool may_castle(const SeriesBoard *board, Square square) {
    for (int i = 0; i < CASTLING_COUNT; i++) {
        if (board->castling & CASTLINGS[i].right && CASTLINGS[i].rook.from == square) {
            return true;
        }
    }
    return false;
}

// The men beside the king, and captured ones for those that are missing.
static void find_men(const EndingMaterial *material, const SeriesBoard *board, Color attacker,
                     ManState men[MAX_ENDING_MEN]) {
    int count = 0;
    men[0] = men[1] = (ManState){NO_ROLE};
    FOR_EACH_SQUARE(square, board->men.colors[attacker]) {
        if (square != board->kings[attacker] && count < MAX_ENDING_MEN) {
            men[count++] = (ManState){series_role_at(board, square),
                                      material_cell(material, square), may_castle(board, square)};
        }
    }
}

// Men of one kind have the same states.
static uint64_t kind_of(ManState man) {
    int file = man.role == PAWN || man.may_castle ? 1 + man.cell % 8 : 0;
    return (uint64_t)man.role << 4 |
           (uint64_t)(man.role == BISHOP ? cell_shade(man.cell, 8) : file);
}

static void list_states(EndingMan *man, ManState now, int size, bool underpromotes) {
    int count = 0;
    man->is_bishop = now.role == BISHOP;
    for (Role role = QUEEN; role >= KNIGHT; role--) {
        bool is_possible = now.role == PAWN ? underpromotes || role == QUEEN : role == now.role;
        for (int cell = 0; is_possible && cell < size * size; cell++) {
            if (!man->is_bishop || cell_shade(cell, size) == cell_shade(now.cell, size)) {
                man->states[count++] = (ManState){role, cell};
            }
        }
    }
    man->piece_states = count;
    for (int rank = 1; now.role == PAWN && rank <= PAWN_RANKS; rank++) {
        man->states[count++] = (ManState){PAWN, 8 * rank + now.cell % 8};
    }
    if (now.may_castle) {
        man->states[count++] = now;
    }
    man->captured = count;
}

static void fill_covers(const EndingMaterial *material, EndingMan *man, int state) {
    Square from = square_of_cell(material, man->states[state].cell);
    Bitboard256 open = attacks256(piece_of(WHITE, man->states[state].role), from, BB256_NONE);
    bb256_add(&open, from);
    for (int cell = 0; cell < material->cells; cell++) {
        Square blocker = square_of_cell(material, cell);
        int direction = tables256.direction[from][blocker];
        Bitboard256 covered = direction == NO_DIRECTION
                                  ? open
                                  : bb256_without(open, tables256.rays[blocker][direction]);
        for (int band = 0; band < material->bands; band++) {
            man->covers[(band * (man->captured + 1) + state) * material->cells + cell] =
                band_of(material, covered, band);
        }
    }
}

static bool create_covers(EndingMaterial *material) {
    for (int i = 0; i < material->bands * material->cells; i++) {
        Square king = square_of_cell(material, i % material->cells);
        material->king_covers[i] =
            band_of(material, bb256_grow(tables256.square[king]), i / material->cells);
    }
    for (EndingMan *man = material->men; man < material->men + MAX_ENDING_MEN; man++) {
        int words = material->bands * (man->captured + 1) * material->cells;
        man->covers = calloc((size_t)words, sizeof *man->covers);
        if (!man->covers) {
            return false;
        }
        for (int state = 0; state < man->captured; state++) {
            fill_covers(material, man, state);
        }
    }
    return true;
}

// On 16x16, which has no pawns, the flip serves to bring the lone king into the lower two bands.
static int flip_for(const SeriesBoard *board, Color attacker) {
    int size = board->rules->size;
    bool flips = size == 8 ? attacker == BLACK : rank_of(board->kings[opponent_of(attacker)]) >= 8;
    return flips ? square_at(0, size - 1) : 0;
}

// The outline gives the rules, the size and the key.
static EndingMaterial *material_new(const EndingMaterial *outline, const ManState *men,
                                    bool underpromotes) {
    EndingMaterial *material = calloc(1, sizeof *material);
    if (!material) {
        return NULL;
    }
    material->rules = outline->rules;
    material->size = outline->size;
    material->key = outline->key;
    material->cells = material->size * material->size;
    material->bands = material->cells / BAND_CELLS;
    for (int i = 0; i < MAX_ENDING_MEN; i++) {
        list_states(&material->men[i], men[i], material->size, underpromotes);
    }
    material->band_words = material_row(material, 0, material->men[1].captured + 1);
    if (!create_covers(material)) {
        material_free(material);
        return NULL;
    }
    return material;
}

const EndingMaterial *material_for(EndingCache *cache, const SeriesBoard *board, Color attacker,
                                   bool underpromotes) {
    EndingMaterial outline;
    outline.rules = board->rules;
    outline.size = board->rules->size;
    outline.flip = flip_for(board, attacker);
    ManState found[MAX_ENDING_MEN];
    find_men(&outline, board, attacker, found);
    bool swaps = kind_of(found[1]) > kind_of(found[0]);
    const ManState men[MAX_ENDING_MEN] = {found[swaps], found[!swaps]};
    outline.key = (uint64_t)outline.size << 3 | board->rules->early_check << 1 | underpromotes;
    outline.key = outline.key << 16 | kind_of(men[0]) << 8 | kind_of(men[1]);
    EndingMaterial **materials = cache->materials;
    int index = 0;
    while (index < CACHED_MATERIALS - 1 && materials[index] &&
           materials[index]->key != outline.key) {
        index++;
    }
    EndingMaterial *material = materials[index];
    if (!material || material->key != outline.key) {
        material = material_new(&outline, men, underpromotes);
        if (!material) {
            return NULL;
        }
        material_free(materials[index]);
    }
    for (; index > 0; index--) {
        materials[index] = materials[index - 1];
    }
    materials[0] = material;
    material->flip = outline.flip;
    return material;
}

void material_free(EndingMaterial *material) {
    if (material) {
        free(material->men[0].covers);
        free(material->men[1].covers);
        free(material);
    }
}

// Negative if the man has no such state.
static int state_of(const EndingMan *man, ManState wanted) {
    int state = man->captured;
    while (state >= 0 &&
           (man->states[state].role != wanted.role || man->states[state].cell != wanted.cell ||
            man->states[state].may_castle != wanted.may_castle)) {
        state--;
    }
    return state;
}

// Where the men fit in either order, both placings have the same values.
bool material_place(const EndingMaterial *material, const SeriesBoard *board, Color attacker,
                    Placing *placing) {
    ManState men[MAX_ENDING_MEN];
    find_men(material, board, attacker, men);
    for (int first = 0; first < MAX_ENDING_MEN; first++) {
        *placing = (Placing){
            material_cell(material, board->kings[attacker]),
            {state_of(&material->men[0], men[first]), state_of(&material->men[1], men[!first])}};
        if (placing->states[0] >= 0 && placing->states[1] >= 0) {
            return true;
        }
    }
    return false;
}
