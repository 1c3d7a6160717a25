// An ending is a set of men. It shares its table with its mirror image in colour.
#pragma once

#include "base/error.h"
#include "base/numbers.h"
#include "core/piece.h"

// The format and the index reach further than the generator does.
enum { MAX_INDEXED_MEN = 5 };

// White is the side with more men, or with the higher ones. The men stand in the order of the
// index: pawns first, and like men side by side.
typedef struct Ending {
    int count;
    Piece men[MAX_INDEXED_MEN];
} Ending;

// Men on their squares.
typedef struct Placement {
    Ending ending;
    int squares[MAX_INDEXED_MEN];
    Color side;
} Placement;

// Follows the name in that of a file.
#define TABLE_SUFFIX ".table"

typedef struct EndingName {
    char text[8];
} EndingName;

// How many endings have 2 to MAX_TABLEBASE_MEN men, and a bound on their keys.
enum { ENDING_COUNT = 714, ENDING_KEY_COUNT = 1 << 16 };

static inline int ending_key(const Ending *ending) {
    int key = 0;
    for (int i = 0; i < ending->count; i++) {
        key = key * PIECE_COUNT + ending->men[i];
    }
    return key;
}

static inline bool ending_has_pawns(const Ending *ending) {
    return piece_role(ending->men[0]) == PAWN;
}

int ending_pawns(const Ending *ending);

// Whether both sides have the same men, so that only White to move is stored.
bool ending_is_symmetric(const Ending *ending);

static inline int ending_stored_sides(const Ending *ending) {
    return ending_is_symmetric(ending) ? 1 : 2;
}

// Such as "KBNvK".
EndingName ending_name(const Ending *ending);

// Reads a name, in any order and letter case.
bool ending_read(const char *name, Ending *ending, Error *error);

// Puts men in any order and colours into an Ending's.
Ending ending_normalised(Ending men);

// Lists them all by men and then by pawns, so that each follows those that it can turn into.
void endings_list(Ending endings[ENDING_COUNT]);

// The order of men in the index. Of those tried, this one compresses best.
static inline int man_rank(Piece man) {
    static const uint8_t RANKS[2][8] = {
        [WHITE] = {[PAWN] = 0, [QUEEN] = 7, [ROOK] = 8, [BISHOP] = 9, [KING] = 10, [KNIGHT] = 11},
        [BLACK] = {[PAWN] = 1, [QUEEN] = 2, [ROOK] = 3, [BISHOP] = 4, [KING] = 5, [KNIGHT] = 6},
    };
    return RANKS[piece_color(man)][piece_role(man)];
}

// Positive when White has more men, or as many and the higher ones; 0 when both have the same.
static inline int ending_balance(const Ending *ending) {
    int balance = 0;
    for (int i = 0; i < ending->count; i++) {
        int weight = 1 << 3 * ROLE_COUNT | 1 << 3 * piece_role(ending->men[i]);
        balance += piece_color(ending->men[i]) == WHITE ? weight : -weight;
    }
    return balance;
}

// Swaps the colours if need be, and sorts the men, so that they are an Ending's.
static inline void placement_normalise(Placement *placement) {
    Ending *ending = &placement->ending;
    int balance = ending_balance(ending);
    int swaps = balance < 0 || (balance == 0 && placement->side == BLACK);
    int entries[MAX_INDEXED_MEN];
    for (int i = 0; i < ending->count; i++) {
        Piece man = ending->men[i] ^ piece_of((Color)swaps, NO_ROLE);
        entries[i] = man_rank(man) << 16 | man << 8 | (placement->squares[i] ^ swaps * 56);
        // Sorts without branches, which could not be predicted.
        for (int j = i; j > 0; j--) {
            int low = min_int(entries[j - 1], entries[j]);
            entries[j] = max_int(entries[j - 1], entries[j]);
            entries[j - 1] = low;
        }
    }
    for (int i = 0; i < ending->count; i++) {
        ending->men[i] = (Piece)(entries[i] >> 8);
        placement->squares[i] = entries[i] & 63;
    }
    placement->side = (Color)((int)placement->side ^ swaps);
}
