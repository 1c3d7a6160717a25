#include "losing/training/samples.h"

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

// Whether the half-bytes from `first` to `end` are all men of at least this role.
static bool are_men(const Sample *sample, int first, int end, Role lowest) {
    bool are_all = true;
    for (int i = first; i < end; i++) {
        Role role = piece_role(sample_piece(sample, i));
        are_all &= role >= lowest && role <= KING;
    }
    return are_all;
}

// The trainer indexes its weights by the men and by their moves, so no pawn may be on an end rank.
static bool is_sound(const void *bytes) {
    const Sample *sample = bytes;
    Bitboard occupied = sample_occupied(sample);
    int men = bb_count(occupied);
    int first_inner = bb_count(occupied & bb_rank(0));
    int first_top = men - bb_count(occupied & bb_rank(7));
    return men <= MAX_SAMPLE_MEN && are_men(sample, 0, first_inner, KNIGHT) &&
           are_men(sample, first_inner, first_top, PAWN) && are_men(sample, first_top, men, KNIGHT);
}

const SampleFormat LOSING_SAMPLES = {
    {"TRM-DATA", 1, "training data"}, sizeof(Sample), is_sound, "position of Losing Chess"};

const SampleFormat SOLVER_SAMPLES = {{"TRM-COST", 1, "solver's training data"},
                                     sizeof(Sample),
                                     is_sound,
                                     "position of Losing Chess"};
