#include "series/eval/evaluate.h"

#include "base/random.h"

// A check costs the opponent the first move of the reply.
enum { LAST_CHECK = 80 };

// Guards count beside their own king, and raiders the more the nearer they are to the other.
static int piece_value(const SeriesBoard *board, Piece piece, Square square) {
    static const int MATERIAL[ROLE_COUNT] = {
        [KNIGHT] = 60, [BISHOP] = 100, [ROOK] = 140, [QUEEN] = 260};
    Role role = piece_role(piece);
    Color color = piece_color(piece);
    int from_enemy = square_distance(square, board->kings[opponent_of(color)]);
    if (role == KING) {
        return 0;
    }
    bool is_guard = square_distance(square, board->kings[color]) <= 2;
    return MATERIAL[role] + (is_guard ? 20 : 0) + 2 * (15 - from_enemy);
}

int series_evaluate(const SeriesBoard *board, Color color) {
    int score = 0;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = series_piece_at(board, square);
        if (piece != NO_PIECE) {
            int value = piece_value(board, piece, square);
            score += piece_color(piece) == color ? value : -value;
        }
    }
    return score;
}

void series_guide(Guide *guide, const SeriesBoard *board, int noise, uint64_t seed) {
    Random random = {seed};
    guide->last_check = LAST_CHECK;
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Role role = KNIGHT; role <= KING; role++) {
            Piece piece = piece_of(color, role);
            for (Square square = 0; square < SQUARE_COUNT; square++) {
                int value = piece_value(board, piece, square);
                value += noise ? random_below(&random, 2 * noise + 1) - noise : 0;
                guide->values[piece][square] = (int16_t)(color == board->side ? value : -value);
            }
        }
    }
}
