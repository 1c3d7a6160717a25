#include "rules/losing/rules.h"

// Puts a piece on the free square that has `skipped` free squares to its left.
static void place(Role *rank, int skipped, Role role) {
    for (int file = 0; file < 8; file++) {
        if (rank[file] == NO_ROLE && skipped-- == 0) {
            rank[file] = role;
        }
    }
}

static void arrange_back_rank(int number, Role *rank) {
    static const int KNIGHTS[10][2] = {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {1, 2},
                                       {1, 3}, {1, 4}, {2, 3}, {2, 4}, {3, 4}};
    int light_file = number % 4 * 2 + 1;
    int dark_file = number / 4 % 4 * 2;
    rank[light_file] = BISHOP;
    rank[dark_file] = BISHOP;
    place(rank, number / 16 % 6, QUEEN);
    place(rank, KNIGHTS[number / 96][1], KNIGHT);
    place(rank, KNIGHTS[number / 96][0], KNIGHT);
    place(rank, 0, ROOK);
    place(rank, 0, KING);
    place(rank, 0, ROOK);
}

Position antichess960_position(int number) {
    Role back_rank[8] = {NO_ROLE};
    arrange_back_rank(number, back_rank);
    Position position = {.rules = &LOSING_RULES, .number = 1};
    for (int file = 0; file < 8; file++) {
        position.squares[square_at(file, 0)] = piece_of(WHITE, back_rank[file]);
        position.squares[square_at(file, 1)] = piece_of(WHITE, PAWN);
        position.squares[square_at(file, 6)] = piece_of(BLACK, PAWN);
        position.squares[square_at(file, 7)] = piece_of(BLACK, back_rank[file]);
    }
    return position;
}
