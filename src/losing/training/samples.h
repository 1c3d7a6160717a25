// Training samples, which are positions with their labels, and the files that hold them.
#pragma once

#include "base/sealed.h"
#include "rules/losing/board.h"

enum { MAX_SAMPLE_MEN = 32, SAMPLES_PER_BLOCK = 2048, TD_RETURN_WIN = 127 };

// A position, with the colours swapped and the ranks mirrored if need be so that White is to move.
// All bytes, so that it has no padding.
typedef struct Sample {
    uint8_t occupied[8];
    uint8_t pieces[MAX_SAMPLE_MEN / 2]; // a Piece in each half-byte, from the lowest square up
    uint8_t move[2];                    // the search's choice, a LosingMove
    uint8_t score[2];                   // the search's, in centipawns
    int8_t td_return;                   // the TD(lambda) return; TD_RETURN_WIN is a win
} Sample;

// The position has at most MAX_SAMPLE_MEN.
Sample sample_of(const Position *position, Move move, int score);

// The rules are symmetric, so a sample may also be used with its files mirrored.
LosingBoard sample_board(const Sample *sample, bool is_mirrored);

static inline LosingMove sample_move(const Sample *sample, bool is_mirrored) {
    return (LosingMove)((sample->move[0] | sample->move[1] << 8) ^
                        (is_mirrored ? losing_move_of(7, 7, NO_ROLE) : 0));
}

static inline int sample_score(const Sample *sample) {
    return (int16_t)(sample->score[0] | sample->score[1] << 8);
}

// A zeroed list is valid and empty. The caller frees `items`.
typedef struct Samples {
    Sample *items;
    size_t count;
    size_t capacity;
} Samples;

// Adds a file's samples to the list.
bool samples_load(const char *path, Samples *samples, Error *error);

typedef struct DataSize {
    size_t samples;
    size_t blocks;
} DataSize;

// Opens a file to append to, creating it if need be, and counts what it has. A last block that a
// kill has cut short is dropped. NULL is an error.
FILE *samples_open_to_append(const char *path, DataSize *size, Error *error);

// At most SAMPLES_PER_BLOCK.
bool samples_append(FILE *file, const Sample *samples, size_t count, Error *error);
