#include "series/eval/guide.h"

#include <string.h>

static int role_value(const Weights *weights, Piece piece, Square square, int size) {
    const int material[ROLE_COUNT] = {
        0, weights->pawn, weights->knight, weights->bishop, weights->rook, weights->queen};
    Role role = piece_role(piece);
    if (role == PAWN) {
        int advance = piece_color(piece) == WHITE ? rank_of(square) - 1 : 6 - rank_of(square);
        return weights->pawn + weights->pawn_advance * advance * advance;
    }
    if (role == KING) {
        int edges = (file_of(square) % (size - 1) == 0) + (rank_of(square) % (size - 1) == 0);
        return weights->king_on_edge * edges;
    }
    return material[role];
}

// What any piece of `color` but the king gains from standing on a square.
static int place_value(const Weights *weights, const SeriesBoard *board, Color player, Color color,
                       Square square) {
    bool is_own = color == player;
    int size = board->rules->size;
    int nearness = size - square_distance(square, board->kings[opponent_of(color)]);
    int from_home = square_distance(square, board->kings[color]);
    int guard = from_home == 1   ? (is_own ? weights->inner_guard : weights->enemy_inner_guard)
                : from_home == 2 ? (is_own ? weights->outer_guard : weights->enemy_outer_guard)
                                 : 0;
    return guard + (is_own ? weights->raider : weights->intruder) * nearness * nearness /
                       (size == 16 ? 225 : 49);
}

void guide_fill(Guide *guide, const Weights *weights, const SeriesBoard *board, int noise,
                Random *random) {
    memset(guide->values[NO_PIECE], 0, sizeof guide->values[NO_PIECE]);
    Role weakest = bits256_any(board->men.pawns) ? PAWN : KNIGHT;
    FOR_EACH_SQUARE(square, series_inside(board)) {
        for (Color color = WHITE; color <= BLACK; color++) {
            int place = place_value(weights, board, board->side, color, square);
            uint64_t dice = random_next(random);
            for (Role role = weakest; role <= KING; role++, dice >>= 8) {
                Piece piece = piece_of(color, role);
                int value = role_value(weights, piece, square, board->rules->size) +
                            (role == KING ? 0 : place) + noise * ((int)(dice & 255) - 128) / 128;
                guide->values[piece][square] = (int16_t)(color == board->side ? value : -value);
            }
        }
    }
}

int guide_total(const Weights *weights, const SeriesBoard *board, Color player) {
    int total = 0;
    FOR_EACH_SQUARE(square, series_occupied(board)) {
        Piece piece = series_piece_at(board, square);
        Color color = piece_color(piece);
        int value =
            role_value(weights, piece, square, board->rules->size) +
            (piece_role(piece) == KING ? 0 : place_value(weights, board, player, color, square));
        total += color == player ? value : -value;
    }
    return total;
}
