// Training samples of the series games: the end of a series, with its labels.
#pragma once

#include "learn/sample_file.h"
#include "rules/series/board.h"

enum { SERIES_SAMPLE_WIN = 250, NO_SAMPLE_VALUE = 255 };

// All bytes, so that it has no padding. The side to move begins its series.
typedef struct SeriesSample {
    uint8_t pieces[SQUARE_COUNT / 2]; // a Piece in each half-byte, the lower square first
    uint8_t variant;                  // 0 for Tremendous Chess, 1 for Italian and 2 for Scottish
    uint8_t side;
    uint8_t series;
    uint8_t castling;
    uint8_t en_passant;
    uint8_t horizon;    // the longest mate by the side to move that was searched for
    uint8_t mate_moves; // of the shortest that was found; 0 for none
    // The other side's TD(lambda) return, up to SERIES_SAMPLE_WIN. NO_SAMPLE_VALUE if it is mated.
    uint8_t value;
} SeriesSample;

// Each board has a network, and so its own kind of file.
extern const SampleFormat TREMENDOUS_SAMPLES;
extern const SampleFormat PROGRESSIVE_SAMPLES;

// Without labels. The series must be below 256.
SeriesSample series_sample_of(const SeriesBoard *board);

const Rules *series_sample_rules(const SeriesSample *sample);

SeriesBoard series_sample_board(const SeriesSample *sample);
