// Losing Chess behind the Rules interface, and the start positions of Antichess960. The searches
// use the bitboards of board.h and moves.h directly.
#include "rules/losing/rules.h"

#include <stdlib.h>

#include "rules/losing/endings.h"
#include "rules/losing/moves.h"

// Whether a pawn has just passed this square, and the side to move can take it there.
static bool can_take_en_passant(const Position *position, Square passed) {
    if (passed == NO_SQUARE || rank_of(passed) != (position->side == WHITE ? 5 : 2)) {
        return false;
    }
    const Piece *squares = position->squares;
    int forward = pawn_step(position->side);
    Square victim = passed - forward;
    Piece taker = piece_of(position->side, PAWN);
    // The squares beside the a-file and h-file exist in a Position, and are empty.
    return squares[victim] == piece_of(opponent_of(position->side), PAWN) &&
           squares[passed] == NO_PIECE && squares[passed + forward] == NO_PIECE &&
           (squares[victim - 1] == taker || squares[victim + 1] == taker);
}

static void set_en_passant(Position *position, Square passed) {
    position->en_passant =
        can_take_en_passant(position, passed) ? (uint8_t)(1 << file_of(passed)) : 0;
}

static bool validate(Position *position, Error *error) {
    position->castling = 0;
    set_en_passant(position, losing_passed_square(position));
    LosingBoard board = losing_board_of(position);
    if (!losing_occupied(&board)) {
        return FAIL(error, "board: there is no piece on it");
    }
    Bitboard stranded = board.men.pawns & BB_END_RANKS;
    if (stranded) {
        return FAIL(error, "board: the pawn on %s stands on an end rank",
                    square_name(square_of_index64(bb_first(stranded))).text);
    }
    return true;
}

static bool legal_moves(const Position *position, Square to, MoveList *moves, Error *error) {
    (void)error;
    SIMD_CHOOSE(losing_legal_moves)(position, to, moves);
    return true;
}

static void play(Position *position, Move move) {
    Piece *squares = position->squares;
    bool is_pawn = piece_role(squares[move.from]) == PAWN;
    position->clock = is_pawn || squares[move.to] != NO_PIECE ? 0 : position->clock + 1;
    if (is_pawn && move.to == losing_passed_square(position)) {
        squares[square_at(file_of(move.to), rank_of(move.from))] = NO_PIECE;
    }
    squares[move.to] =
        move.promotion ? piece_of(position->side, (Role)move.promotion) : squares[move.from];
    squares[move.from] = NO_PIECE;
    position->number += position->side == BLACK;
    position->side = opponent_of(position->side);
    bool is_double_step = is_pawn && abs(move.to - move.from) == 2 * RANK_STEP;
    set_en_passant(position, is_double_step ? (move.from + move.to) / 2 : NO_SQUARE);
}

static bool in_check(const Position *position) {
    (void)position;
    return false;
}

static bool outcome(const Position *position, Outcome *found, Error *error) {
    (void)error;
    LosingBoard board = losing_board_of(position);
    if (!board.men.colors[board.side]) {
        *found = (Outcome){win_for(board.side), REASON_NO_PIECES};
    } else if (losing_waiting_side_has_won(&board)) {
        *found = (Outcome){win_for(opponent_of(board.side)), REASON_NO_PIECES};
    } else if (losing_count_moves(&board) == 0) {
        *found = (Outcome){win_for(board.side), REASON_STALEMATE};
    } else {
        *found = (Outcome){RESULT_NONE, REASON_NONE};
    }
    return true;
}

static Refusal refusal(const Position *position, Move move) {
    (void)move;
    LosingBoard board = losing_board_of(position);
    LosingMoves list;
    losing_list_moves(&board, &list);
    return list.are_captures ? REFUSAL_MUST_CAPTURE : REFUSAL_UNREACHABLE;
}

static bool is_dead(const Position *position) {
    LosingBoard board = losing_board_of(position);
    return losing_is_dead(&board);
}

static bool can_win(const Position *position, Color color) {
    LosingBoard board = losing_board_of(position);
    return losing_can_win(&board, color);
}

// Any piece in the way may have gone by then, so the board is taken as empty.
static Bitboard premove_targets(Piece piece, int from) {
    Color color = piece_color(piece);
    Bitboard step = piece_role(piece) == PAWN ? pawns64_advance(bb_of(from), color) : 0;
    return attacks64(piece, from, 0) | step | pawns64_second_step(step, color);
}

static void premoves(const Position *position, MoveList *moves) {
    moves->count = 0;
    for (Bitboard men = losing_board_of(position).men.colors[opponent_of(position->side)]; men;) {
        int index = bb_pop(&men);
        Square from = square_of_index64(index);
        for (Bitboard targets = premove_targets(position->squares[from], index); targets;) {
            moves->moves[moves->count++] =
                move_of(from, square_of_index64(bb_pop(&targets)), NO_ROLE);
        }
    }
}

static bool perft(const Position *position, int depth, uint64_t *count, Error *error) {
    (void)error;
    LosingBoard board = losing_board_of(position);
    *count = SIMD_CHOOSE(losing_perft)(&board, depth);
    return true;
}

const Rules LOSING_RULES = {
    .name = "losing",
    .title = "Losing Chess",
    .uci_name = "antichess",
    .pgn_name = "Antichess",
    .aliases = (const char *const[]){"suicide", "giveaway", "antichess960", NULL},
    .start_fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
    .size = 8,
    .has_compulsory_captures = true,
    .validate = validate,
    .legal_moves = legal_moves,
    .play = play,
    .in_check = in_check,
    .outcome = outcome,
    .refusal = refusal,
    .is_dead = is_dead,
    .can_win = can_win,
    .premoves = premoves,
    .perft = perft,
};

Position position_of_board(const LosingBoard *board, int clock) {
    Position position = {.rules = &LOSING_RULES, .side = board->side, .clock = clock, .number = 1};
    for (Bitboard men = losing_occupied(board); men;) {
        int index = bb_pop(&men);
        position.squares[square_of_index64(index)] = losing_piece_at(board, index);
    }
    position.en_passant =
        board->en_passant == NO_SQUARE ? 0 : (uint8_t)(1 << board->en_passant % 8);
    return position;
}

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
