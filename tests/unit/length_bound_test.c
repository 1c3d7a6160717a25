// The lower bound on the length of a win, against random play backwards from a stalemate.
#include "losing/solver/length_bound.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"
#include "support/solving.h"

static bool is_stuck(const LosingBoard *board, Color color) {
    LosingBoard own_turn = {board->men, color, NO_SQUARE};
    return losing_count_moves(&own_turn) == 0;
}

// Adds the men that shut in the one on `square`, or fails.
static bool shut_in(Position *position, int square, Random *random) {
    Piece *squares = position->squares;
    Piece piece = squares[square_of_index64(square)];
    bool is_pawn = piece_role(piece) == PAWN;
    for (Bitboard steps = is_pawn ? bb_of(square + 8) : attacks64(piece, square, BB_ALL); steps;) {
        int next = bb_pop(&steps);
        bool is_inner = !(bb_of(next) & BB_END_RANKS);
        if (squares[square_of_index64(next)]) {
            continue;
        }
        bool is_enemy = is_pawn && random_below(random, 4);
        Role role = is_inner && random_below(random, is_enemy ? 2 : 8)
                        ? PAWN
                        : (Role)(KNIGHT + random_below(random, 5));
        squares[square_of_index64(next)] = piece_of(is_enemy ? BLACK : WHITE, role);
        LosingBoard board = losing_board_of(position);
        if (bb_count(board.men.colors[WHITE]) > 12 ||
            (!is_enemy && !shut_in(position, next, random))) {
            return false;
        }
    }
    return true;
}

// A random stalemate of White, with a caged piece.
static Position random_cage(Random *random) {
    for (;;) {
        Position position = position_of_board(&(LosingBoard){.en_passant = NO_SQUARE}, 0);
        int square = random_below(random, 64);
        position.squares[square_of_index64(square)] =
            piece_of(WHITE, (Role)(KNIGHT + random_below(random, 5)));
        if (shut_in(&position, square, random)) {
            LosingBoard board = losing_board_of(&position);
            if (is_stuck(&board, WHITE)) {
                return position;
            }
        }
    }
}

// Takes back a random move of the side that is not to move, perhaps a capture or a promotion.
static bool retract(Position *position, Random *random) {
    Color side = opponent_of(position->side);
    LosingBoard after = losing_board_of(position);
    for (int tries = 0; tries < 2000; tries++) {
        int from = random_below(random, 64);
        int to = random_below(random, 64);
        Position before = *position;
        Piece piece = before.squares[square_of_index64(to)];
        if (!(after.men.colors[side] & bb_of(to)) || before.squares[square_of_index64(from)]) {
            continue;
        }
        bool promotes = bb_of(to) & BB_END_RANKS && random_below(random, 2);
        Role taken = (Role)(random_below(random, 2) * (PAWN + random_below(random, 6)));
        before.side = side;
        before.squares[square_of_index64(from)] = promotes ? piece_of(side, PAWN) : piece;
        before.squares[square_of_index64(to)] = taken ? piece_of(position->side, taken) : 0;
        LosingBoard board = losing_board_of(&before);
        LosingMoves legal;
        if (board.men.pawns & BB_END_RANKS) {
            continue;
        }
        // Whether a capture was due does not matter to the bound.
        board.men.colors[position->side] &= bb_of(to);
        losing_list_moves(&board, &legal);
        if (losing_moves_have(&legal,
                              losing_move_of(from, to, promotes ? piece_role(piece) : NO_ROLE))) {
            *position = before;
            return true;
        }
    }
    return false;
}

static LosingBoard with_colors_swapped(const LosingBoard *board) {
    const Planes *men = &board->men;
    LosingBoard swapped = {.side = opponent_of(board->side), .en_passant = NO_SQUARE};
    swapped.men.colors[WHITE] = __builtin_bswap64(men->colors[BLACK]);
    swapped.men.colors[BLACK] = __builtin_bswap64(men->colors[WHITE]);
    swapped.men.pawns = __builtin_bswap64(men->pawns);
    swapped.men.knights = __builtin_bswap64(men->knights);
    swapped.men.diagonal = __builtin_bswap64(men->diagonal);
    swapped.men.straight = __builtin_bswap64(men->straight);
    swapped.men.kings = __builtin_bswap64(men->kings);
    return swapped;
}

static bool rules_out(const LosingBoard *board, int plies, Bitboard idle) {
    LosingBoard swapped = with_colors_swapped(board);
    bool is_ruled_out = length_rules_out(board, WHITE, plies, idle, &(uint64_t){0});
    assert_int_equal(
        length_rules_out(&swapped, BLACK, plies, __builtin_bswap64(idle), &(uint64_t){0}),
        is_ruled_out);
    return is_ruled_out;
}

// Where Black's move between these positions has landed, if it was idle.
static Bitboard idle_square(const LosingBoard *before, const LosingBoard *after) {
    Bitboard fronts = (before->men.pawns & before->men.colors[WHITE]) << 8;
    return after->men.colors[BLACK] & ~losing_occupied(before) & ~fronts;
}

TEST(the_bound_allows_every_way_into_a_cage) {
    enum { CAGES = 1000 };
    Random random = {2};
    int tight = 0;
    for (int i = 0; i < CASES(CAGES); i++) {
        Position position = random_cage(&random);
        LosingBoard after = losing_board_of(&position);
        Bitboard idle = 0;
        for (int plies = 0; plies <= 12 && (plies == 0 || retract(&position, &random)); plies++) {
            LosingBoard board = losing_board_of(&position);
            idle = idle_square(&board, &after) ? idle_square(&board, &after) : idle;
            if (rules_out(&board, plies, 0) || rules_out(&board, plies, idle)) {
                fail_msg("%s is stalemate in %d plies", fen_write(&position).text, plies);
            }
            tight += plies >= 2 && rules_out(&board, plies - 2, 0);
            after = board;
        }
    }
    assert_true(tight > CASES(CAGES));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_allows_every_way_into_a_cage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
