#include "baseline_value.h"

enum {
    GUARD = 20,     // for a piece near its own king
    RAID_STEP = 2,  // for each step towards the other king
    PAWN_STEP = 10, // towards promotion
    CHECK = 80,     // it costs the reply its first move
    NOISE = 6,
};

static int value_at(const SeriesBoard *board, Piece piece, Square square) {
    static const int MATERIAL[ROLE_COUNT] = {
        [PAWN] = 20, [KNIGHT] = 60, [BISHOP] = 100, [ROOK] = 140, [QUEEN] = 260};
    Role role = piece_role(piece);
    Color color = piece_color(piece);
    if (role == KING) {
        return 0;
    }
    return MATERIAL[role] + (square_distance(square, board->kings[color]) <= 2 ? GUARD : 0) +
           RAID_STEP * (15 - square_distance(square, board->kings[opponent_of(color)])) +
           (role == PAWN ? PAWN_STEP * baseline_advance(color, square) : 0);
}

int baseline_value(const SeriesBoard *board, Color color) {
    int value = 0;
    FOR_EACH_SQUARE(square, series_occupied(board)) {
        Piece piece = series_piece_at(board, square);
        value += (piece_color(piece) == color ? 1 : -1) * value_at(board, piece, square);
    }
    return value;
}

void baseline_weigh(Weights *weights, const SeriesBoard *board) {
    *weights = (Weights){.allows_checks = true, .check = CHECK};
    FOR_EACH_SQUARE(square, series_inside(board)) {
        for (Role role = PAWN; role < KING; role++) {
            Piece own = piece_of(board->side, role);
            Piece other = piece_of(opponent_of(board->side), role);
            weights->of[own][square] = value_at(board, own, square);
            weights->of[other][square] = -value_at(board, other, square);
        }
    }
}

static int noise_within(Random *random, int most) {
    return random_below(random, 2 * most + 1) - most;
}

void baseline_vary(Weights *weights, const SeriesBoard *board, int caution, Random *random) {
    enum { INTRUDER = 100, KING_WALK = 40 };
    Color side = board->side;
    weights->check += caution * CHECK;
    FOR_EACH_SQUARE(square, series_inside(board)) {
        int distance = max_int(1, square_distance(square, board->kings[side]));
        for (Role role = PAWN; role < KING; role++) {
            weights->of[piece_of(side, role)][square] +=
                noise_within(random, NOISE * (1 + caution));
            weights->of[piece_of(opponent_of(side), role)][square] +=
                noise_within(random, NOISE * (1 + caution)) - caution * INTRUDER / distance;
        }
        weights->of[piece_of(side, KING)][square] = noise_within(random, KING_WALK * caution);
    }
}
