#include "series/eval/guide.h"

#include <string.h>

// Among two hundred pieces one counts for little, and stands in the way of those behind it. Among
// twenty it counts for much.
static void find_material(const Weights *weights, const SeriesBoard *board,
                          int material[ROLE_COUNT]) {
    enum { FULL_BOARD = 224, UNCLUTTERED_MEN = 64, FEWEST_MEN = 24 };
    const int values[ROLE_COUNT] = {
        0, weights->pawn, weights->knight, weights->bishop, weights->rook, weights->queen};
    int men = min_int(bb256_count(series_occupied(board)), FULL_BOARD);
    int clutter =
        weights->clutter * max_int(0, men - UNCLUTTERED_MEN) / (FULL_BOARD - UNCLUTTERED_MEN);
    for (int role = 0; role < ROLE_COUNT; role++) {
        material[role] = board->rules->size == 8
                             ? values[role]
                             : values[role] * FULL_BOARD / max_int(men, FEWEST_MEN) - clutter;
    }
}

static int role_value(const Weights *weights, const int *material, Piece piece, Square square,
                      int size) {
    Role role = piece_role(piece);
    if (role == PAWN) {
        int advance = piece_color(piece) == WHITE ? rank_of(square) - 1 : 6 - rank_of(square);
        return material[PAWN] + weights->pawn_advance * advance * advance;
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
    int material[ROLE_COUNT];
    find_material(weights, board, material);
    Role weakest = bb256_any(board->men.pawns) ? PAWN : KNIGHT;
    FOR_EACH_SQUARE(square, series_inside(board)) {
        for (Color color = WHITE; color <= BLACK; color++) {
            int place = place_value(weights, board, board->side, color, square);
            uint64_t dice = random_next(random);
            for (Role role = weakest; role <= KING; role++, dice >>= 8) {
                Piece piece = piece_of(color, role);
                int value = role_value(weights, material, piece, square, board->rules->size) +
                            (role == KING ? 0 : place) + noise * ((int)(dice & 255) - 128) / 128;
                guide->values[piece][square] = (int16_t)(color == board->side ? value : -value);
            }
        }
    }
}

int guide_total(const Weights *weights, const SeriesBoard *board, Color player) {
    int total = 0;
    int material[ROLE_COUNT];
    find_material(weights, board, material);
    FOR_EACH_SQUARE(square, series_occupied(board)) {
        Piece piece = series_piece_at(board, square);
        Color color = piece_color(piece);
        int value =
            role_value(weights, material, piece, square, board->rules->size) +
            (piece_role(piece) == KING ? 0 : place_value(weights, board, player, color, square));
        total += color == player ? value : -value;
    }
    return total;
}
