// The yardstick for Tremendous perft: a square-by-square generator on a padded board, which plays
// each move and tests both kings. Usage: square_perft DEPTH [FEN]
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "notation/fen.h"
#include "rules/series/rules.h"

enum { WIDTH = 20, BORDER = 2, EDGE = PIECE_COUNT };

// Straight lines first, then diagonals.
static const int LINES[8] = {1, -1, WIDTH, -WIDTH, WIDTH + 1, WIDTH - 1, -WIDTH + 1, -WIDTH - 1};
static const int JUMPS[8] = {WIDTH + 2,     WIDTH - 2,     -WIDTH + 2,     -WIDTH - 2,
                             2 * WIDTH + 1, 2 * WIDTH - 1, -2 * WIDTH + 1, -2 * WIDTH - 1};

typedef struct Board {
    uint8_t cells[WIDTH * WIDTH];
    int kings[2];
} Board;

typedef struct Turn {
    Color side;
    int series;
    int played;
} Turn;

static bool is_in_check(const Board *board, Color color) {
    Color enemy = opponent_of(color);
    int king = board->kings[color];
    for (int i = 0; i < 8; i++) {
        int at = king + LINES[i];
        if (board->cells[king + JUMPS[i]] == piece_of(enemy, KNIGHT) || at == board->kings[enemy]) {
            return true;
        }
        while (board->cells[at] == NO_PIECE) {
            at += LINES[i];
        }
        if (board->cells[at] == piece_of(enemy, QUEEN) ||
            board->cells[at] == piece_of(enemy, i < 4 ? ROOK : BISHOP)) {
            return true;
        }
    }
    return false;
}

// Depth 0 asks only whether there is a move.
static uint64_t count_paths(Board *board, Turn turn, int depth);

static uint64_t count_after_move(Board *board, Turn turn, int depth) {
    if (is_in_check(board, turn.side)) {
        return 0;
    }
    Turn next = {opponent_of(turn.side), turn.series + 1, 0};
    if (turn.played + 1 < turn.series) {
        if (is_in_check(board, next.side)) {
            return depth <= 1 && count_paths(board, next, 0) == 0;
        }
        next = (Turn){turn.side, turn.series, turn.played + 1};
    }
    return depth <= 1 ? 1 : count_paths(board, next, depth - 1);
}

static uint64_t try_move(Board *board, Turn turn, int depth, int from, int to) {
    uint8_t piece = board->cells[from];
    uint8_t victim = board->cells[to];
    int king = board->kings[turn.side];
    board->cells[to] = piece;
    board->cells[from] = NO_PIECE;
    board->kings[turn.side] = king == from ? to : king;
    uint64_t count = count_after_move(board, turn, depth);
    board->cells[from] = piece;
    board->cells[to] = victim;
    board->kings[turn.side] = king;
    return count;
}

static uint64_t try_piece(Board *board, Turn turn, int depth, int from) {
    Role role = piece_role(board->cells[from]);
    const int *steps = role == KNIGHT ? JUMPS : LINES;
    bool slides = role != KNIGHT && role != KING;
    uint64_t count = 0;
    for (int i = role == BISHOP ? 4 : 0; i < (role == ROOK ? 4 : 8); i++) {
        for (int to = from + steps[i];; to += steps[i]) {
            uint8_t target = board->cells[to];
            if (target == EDGE || (target != NO_PIECE && piece_color(target) == turn.side)) {
                break;
            }
            count += try_move(board, turn, depth, from, to);
            if (target != NO_PIECE || !slides) {
                break;
            }
        }
    }
    return count;
}

static uint64_t count_paths(Board *board, Turn turn, int depth) {
    uint64_t count = 0;
    for (int from = BORDER * WIDTH; from < (WIDTH - BORDER) * WIDTH && (depth || !count); from++) {
        uint8_t piece = board->cells[from];
        if (piece != NO_PIECE && piece != EDGE && piece_color(piece) == turn.side) {
            count += try_piece(board, turn, depth, from);
        }
    }
    return count;
}

int main(int argc, char **argv) {
    Position start;
    Error error = {"usage: square_perft DEPTH [FEN]"};
    int depth = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (depth < 1 || !fen_read(&TREMENDOUS_RULES, argc > 2 ? argv[2] : TREMENDOUS_RULES.start_fen,
                               &start, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    Board board;
    memset(board.cells, EDGE, sizeof board.cells);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        int cell = (rank_of(square) + BORDER) * WIDTH + file_of(square) + BORDER;
        board.cells[cell] = start.squares[square];
        if (piece_role(start.squares[square]) == KING) {
            board.kings[piece_color(start.squares[square])] = cell;
        }
    }
    printf("%" PRIu64 "\n",
           count_paths(&board, (Turn){start.side, start.number, start.played}, depth));
    return 0;
}
