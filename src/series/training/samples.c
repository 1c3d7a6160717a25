#include "series/training/samples.h"

#include "base/array.h"
#include "rules/series/rules.h"

static const Rules *const VARIANTS[] = {&TREMENDOUS_RULES, &ITALIAN_RULES, &SCOTTISH_RULES};

SeriesSample series_sample_of(const SeriesBoard *board) {
    SeriesSample sample = {.side = (uint8_t)board->side,
                           .series = (uint8_t)board->series,
                           .castling = board->castling,
                           .en_passant = board->en_passant,
                           .value = NO_SAMPLE_VALUE};
    for (int variant = 0; variant < COUNT_OF(VARIANTS); variant++) {
        sample.variant = VARIANTS[variant] == board->rules ? (uint8_t)variant : sample.variant;
    }
    FOR_EACH_SQUARE(square, series_occupied(board)) {
        sample.pieces[square / 2] |= (uint8_t)(series_piece_at(board, square) << 4 * (square % 2));
    }
    return sample;
}

const Rules *series_sample_rules(const SeriesSample *sample) {
    return VARIANTS[sample->variant];
}

static Position position_of(const SeriesSample *sample) {
    Position position = {.rules = series_sample_rules(sample),
                         .side = (Color)sample->side,
                         .castling = sample->castling,
                         .en_passant = sample->en_passant,
                         .number = sample->series};
    for (int pair = 0; pair < SQUARE_COUNT / 2; pair++) {
        position.squares[2 * pair] = sample->pieces[pair] & 15;
        position.squares[2 * pair + 1] = sample->pieces[pair] >> 4;
    }
    return position;
}

SeriesBoard series_sample_board(const SeriesSample *sample) {
    Position position = position_of(sample);
    return series_board_of(&position);
}

// The trainer indexes its weights by the men and plans mates against the kings.
static bool is_sound(const SeriesSample *sample, int size) {
    if (sample->variant >= COUNT_OF(VARIANTS) || sample->side > BLACK ||
        sample->mate_moves > sample->horizon ||
        (sample->value > SERIES_SAMPLE_WIN && sample->value != NO_SAMPLE_VALUE)) {
        return false;
    }
    Position position = position_of(sample);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position.squares[square];
        bool is_man = piece_role(piece) >= PAWN && piece_role(piece) <= KING;
        if (piece != NO_PIECE && !(is_man && file_of(square) < size && rank_of(square) < size)) {
            return false;
        }
    }
    return position.rules->size == size && position.rules->validate(&position, &(Error){""});
}

static bool is_tremendous(const void *sample) {
    return is_sound(sample, 16);
}

static bool is_progressive(const void *sample) {
    return is_sound(sample, 8);
}

const SampleFormat TREMENDOUS_SAMPLES = {{"TRM-SD16", 1, "Tremendous training data"},
                                         sizeof(SeriesSample),
                                         is_tremendous,
                                         "legal position"};

const SampleFormat PROGRESSIVE_SAMPLES = {{"TRM-SD08", 1, "progressive training data"},
                                          sizeof(SeriesSample),
                                          is_progressive,
                                          "legal position"};
