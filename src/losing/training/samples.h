// Training samples of Losing Chess, which are positions with their labels.
#pragma once

#include "learn/sample_file.h"
#include "rules/losing/board.h"

enum { MAX_SAMPLE_MEN = 32, TD_RETURN_WIN = 127, SAMPLE_DEFENDS = 0x80 };

// A position, with the colours swapped and the ranks mirrored if need be so that White is to move.
// All bytes, so that it has no padding.
typedef struct Sample {
    uint8_t occupied[8];
    uint8_t pieces[MAX_SAMPLE_MEN / 2]; // a Piece in each half-byte, from the lowest square up
    uint8_t move[2];                    // the search's choice, a LosingMove; see sample_defends
    uint8_t score[2];                   // the search's, in centipawns
    int8_t td_return;                   // the TD(lambda) return; TD_RETURN_WIN is a win
} Sample;

// The position has at most MAX_SAMPLE_MEN.
Sample sample_of(const Position *position, Move move, int score);

static inline Bitboard sample_occupied(const Sample *sample) {
    Bitboard occupied;
    memcpy(&occupied, sample->occupied, sizeof occupied);
    return occupied;
}

static inline Piece sample_piece(const Sample *sample, int index) {
    return sample->pieces[index / 2] >> 4 * (index % 2) & 15;
}

// The rules are symmetric, so a sample may also be used with its files mirrored.
static inline LosingBoard sample_board(const Sample *sample, bool is_mirrored) {
    Piece squares[64] = {0};
    Bitboard occupied = sample_occupied(sample);
    for (int count = 0; occupied; count++) {
        squares[bb_pop(&occupied) ^ (is_mirrored ? 7 : 0)] = sample_piece(sample, count);
    }
    return (LosingBoard){planes_read(squares, 8), WHITE, NO_SQUARE};
}

static inline LosingMove sample_move(const Sample *sample, bool is_mirrored) {
    return (LosingMove)((sample->move[0] | (sample->move[1] & ~SAMPLE_DEFENDS) << 8) ^
                        (is_mirrored ? losing_move_of(7, 7, NO_ROLE) : 0));
}

// The move's top bit says that the mover defends against the solver.
static inline bool sample_defends(const Sample *sample) {
    return sample->move[1] & SAMPLE_DEFENDS;
}

static inline int sample_score(const Sample *sample) {
    return (int16_t)(sample->score[0] | sample->score[1] << 8);
}

// For the engine's network and for the solver's, whose labels mean different things.
extern const SampleFormat LOSING_SAMPLES;
extern const SampleFormat SOLVER_SAMPLES;
