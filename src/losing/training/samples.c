#include "losing/training/samples.h"

#include "rules/losing/moves.h"

Sample sample_of(const Position *position, Move move, int score) {
    int flip = position->side == WHITE ? 0 : 56;
    int seen_move = losing_move_pack(move) ^ losing_move_of(flip, flip, NO_ROLE);
    Sample sample = {.move = {(uint8_t)seen_move, (uint8_t)(seen_move >> 8)},
                     .score = {(uint8_t)score, (uint8_t)(score >> 8)}};
    int count = 0;
    for (int index = 0; index < 64; index++) {
        Piece piece = position->squares[square_of_index64(index ^ flip)];
        if (piece != NO_PIECE) {
            sample.occupied[index / 8] |= (uint8_t)(1 << index % 8);
            Piece seen =
                piece_of(piece_color(piece) == position->side ? WHITE : BLACK, piece_role(piece));
            sample.pieces[count / 2] |= (uint8_t)(seen << 4 * (count % 2));
            count++;
        }
    }
    return sample;
}

LosingBoard sample_board(const Sample *sample, bool is_mirrored) {
    Piece squares[64] = {0};
    Bitboard occupied;
    memcpy(&occupied, sample->occupied, sizeof occupied);
    for (int count = 0; occupied && count < MAX_SAMPLE_MEN; count++) {
        squares[bb_pop(&occupied) ^ (is_mirrored ? 7 : 0)] =
            sample->pieces[count / 2] >> 4 * (count % 2) & 15;
    }
    return (LosingBoard){planes_read(squares, 8), WHITE, NO_SQUARE};
}

// The trainer indexes its weights by the men and by their moves, so both must be valid.
static bool is_sound(const void *bytes) {
    const Sample *sample = bytes;
    Bitboard occupied;
    memcpy(&occupied, sample->occupied, sizeof occupied);
    int men = bb_count(occupied);
    bool are_men = men <= MAX_SAMPLE_MEN;
    for (int i = 0; are_men && i < men; i++) {
        Role role = piece_role(sample->pieces[i / 2] >> 4 * (i % 2) & 15);
        are_men = role >= PAWN && role <= KING;
    }
    LosingBoard board = sample_board(sample, false);
    return are_men && !(board.men.pawns & BB_END_RANKS) && losing_count_moves(&board) > 0;
}

const SampleFormat LOSING_SAMPLES = {
    {"TRM-DATA", 1, "training data"}, sizeof(Sample), is_sound, "position with a move"};
