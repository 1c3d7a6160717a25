// Endings, which are material configurations such as KBNvK, and sets of them. An ending shares its
// table with its colour-flipped twin.
#pragma once

#include "base/error.h"
#include "base/numbers.h"
#include "rules/losing/board.h"

enum {
    MIN_TABLE_MEN = 2,
    MAX_TABLE_MEN = 5,
    USUAL_TABLE_MEN = 4, // the set that is built unless more is asked for
    MAX_DTW_MEN = 4,     // larger endings have no distances to win
};

// Once normalised, White is the side with more men, or with the higher ones, and the men stand in
// the order of man_rank: pawns first, and like men side by side.
typedef struct Ending {
    int count;
    Piece men[MAX_TABLE_MEN];
} Ending;

// A position as a piece list, without en passant.
typedef struct Placement {
    Ending ending;
    int squares[MAX_TABLE_MEN];
    Color side;
} Placement;

typedef struct EndingName {
    char text[8];
} EndingName;

// How many endings have MIN_TABLE_MEN to MAX_TABLE_MEN men, and a bound on their numbers.
enum { ALL_ENDINGS = 2646, ENDING_NUMBERS = 6188 };

_Static_assert(MAX_TABLE_MEN == 5, "the two counts above are for five men");
_Static_assert(MAX_TABLE_MEN + 2 <= sizeof(EndingName), "a name has a v and a final zero too");

static inline bool ending_has_pawns(const Ending *ending) {
    return piece_role(ending->men[0]) == PAWN;
}

int ending_pawns(const Ending *ending);

// Such as "KBNvK".
EndingName ending_name(const Ending *ending);

// Reads a name, in any order and letter case.
bool ending_read(const char *name, Ending *ending, Error *error);

// Normalises men that are given in any order, and with either side as White.
Ending ending_normalised(Ending men);

// Lists all endings by their number of men and then of pawns, so that each follows those that a
// capture or a promotion can turn it into.
void endings_list(Ending endings[ALL_ENDINGS]);

// Each man may be taken, with or without a promotion by each other man, or be promoted itself.
enum { MAX_SUCCESSORS = MAX_TABLE_MEN * (1 + MAX_TABLE_MEN * (KING - PAWN)) };

// The endings that one move leads to, some of them twice. Those with fewer men follow a capture.
typedef struct EndingSuccessors {
    int count;
    Ending endings[MAX_SUCCESSORS];
} EndingSuccessors;

void ending_find_successors(const Ending *ending, EndingSuccessors *successors);

enum { MAN_RANKS = 12 };

// The order of men in the index. Of those tried, this one compresses best.
static inline int man_rank(Piece man) {
    static const uint8_t RANKS[2][8] = {
        [WHITE] = {[PAWN] = 0, [QUEEN] = 7, [ROOK] = 8, [BISHOP] = 9, [KING] = 10, [KNIGHT] = 11},
        [BLACK] = {[PAWN] = 1, [QUEEN] = 2, [ROOK] = 3, [BISHOP] = 4, [KING] = 5, [KNIGHT] = 6},
    };
    return RANKS[piece_color(man)][piece_role(man)];
}

// Numbers the normalised endings, with gaps, by the combinatorial number system for multisets:
// fewer men come first. Checkpoints and the store's index hold these numbers.
static inline int ending_number(const Ending *ending) {
    // C(rank + i, i + 1): how many multisets of i + 1 men have only ranks below this one.
    static const uint16_t BELOW[MAX_TABLE_MEN][MAN_RANKS + 1] = {
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
        {0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78},
        {0, 1, 4, 10, 20, 35, 56, 84, 120, 165, 220, 286, 364},
        {0, 1, 5, 15, 35, 70, 126, 210, 330, 495, 715, 1001, 1365},
        {0, 1, 6, 21, 56, 126, 252, 462, 792, 1287, 2002, 3003, 4368},
    };
    int number = 0;
    for (int i = 0; i < ending->count; i++) {
        number += BELOW[i][man_rank(ending->men[i])] + (i ? BELOW[i - 1][MAN_RANKS] : 1);
    }
    return number;
}

// The inverse of ending_number.
Ending ending_of_number(int number);

// Positive when White has more men, or as many and the higher ones; 0 when both have the same.
static inline int ending_balance(const Ending *ending) {
    int balance = 0;
    for (int i = 0; i < ending->count; i++) {
        int weight = 1 << 3 * ROLE_COUNT | 1 << 3 * piece_role(ending->men[i]);
        balance += piece_color(ending->men[i]) == WHITE ? weight : -weight;
    }
    return balance;
}

// Swaps the colours and mirrors the ranks if need be, and sorts the men, to normalise the ending.
static inline void placement_normalise(Placement *placement) {
    Ending *ending = &placement->ending;
    int balance = ending_balance(ending);
    int swaps = balance < 0 || (balance == 0 && placement->side == BLACK);
    int entries[MAX_TABLE_MEN];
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

// The board must have at most MAX_TABLE_MEN men.
static inline Placement placement_of(const LosingBoard *board) {
    Placement placement = {.side = board->side};
    for (Bitboard left = losing_occupied(board); left; placement.ending.count++) {
        int square = bb_pop(&left);
        placement.squares[placement.ending.count] = square;
        placement.ending.men[placement.ending.count] = losing_piece_at(board, square);
    }
    return placement;
}

// The normalised ending of a board with at most MAX_TABLE_MEN men.
Ending ending_of_board(const LosingBoard *board);

// A bit for each ending's number. A zeroed set is empty.
typedef struct EndingSet {
    Bitboard words[(ENDING_NUMBERS + 63) / 64];
} EndingSet;

static inline bool ending_set_has(const EndingSet *set, const Ending *ending) {
    int number = ending_number(ending);
    return set->words[number / 64] >> number % 64 & 1;
}

static inline void ending_set_add(EndingSet *set, const Ending *ending) {
    int number = ending_number(ending);
    set->words[number / 64] |= bb_of(number % 64);
}

// Every ending of at most so many men.
EndingSet ending_set_up_to(int men);

bool ending_set_includes(const EndingSet *set, const EndingSet *subset);

// Whether `set` lacks one of the `wanted` endings. `missing` then gets one with the fewest men.
bool ending_set_lacks(const EndingSet *set, const EndingSet *wanted, Ending *missing);
