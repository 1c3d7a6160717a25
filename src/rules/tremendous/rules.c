#include "rules/tremendous/rules.h"

#include <stddef.h>

#include "rules/tremendous/referee.h"

static bool validate_men(const Position *position, Error *error) {
    int kings[2] = {0, 0};
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position->squares[square];
        if (piece_role(piece) == PAWN) {
            return FAIL(error, "board: Tremendous Chess has no pawns, but one stands on %s",
                        square_name(square).text);
        }
        kings[piece_color(piece)] += piece_role(piece) == KING;
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        if (kings[color] != 1) {
            return FAIL(error, "board: %s must have one king, not %d", color_name(color),
                        kings[color]);
        }
    }
    return true;
}

static bool validate(Position *position, Error *error) {
    position->en_passant = NO_SQUARE;
    if (!validate_men(position, error)) {
        return false;
    }
    TremendousBoard board = tremendous_board_of(position);
    Color waiting = opponent_of(board.side);
    if (tremendous_in_check(&board, waiting)) {
        return FAIL(error, "side to move: %s is in check but not on move", color_name(waiting));
    }
    if (board.played > 0 && tremendous_in_check(&board, board.side)) {
        return FAIL(error, "played: %s is in check, so no move of the series can have been played",
                    color_name(board.side));
    }
    return true;
}

static void append_moves(const TremendousBoard *board, const MoveSet *set, MoveList *list) {
    MoveCursor cursor = move_cursor_of(board, set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        list->moves[list->count++] = move;
    }
}

static bool legal_moves(const Position *position, Square to, MoveList *list, Error *error) {
    TremendousBoard board = tremendous_board_of(position);
    ChessMoves moves;
    tremendous_chess_moves(&board, &moves);
    if (to != NO_SQUARE) {
        move_set_keep_target(&moves.quiet, to);
        move_set_keep_target(&moves.checks, to);
    }
    Referee referee = referee_of(MAX_CROSS_CHECKS);
    bool decided = referee_keep_legal(&referee, &board, &moves);
    referee_free(&referee);
    list->count = 0;
    append_moves(&board, &moves.quiet, list);
    append_moves(&board, &moves.checks, list);
    return decided || referee_give_up(error);
}

static void play(Position *position, Move move) {
    position->clock =
        position_is_capture(position, move) ? 0 : position->clock + (position->played == 0);
    position->squares[move.to] = position->squares[move.from];
    position->squares[move.from] = NO_PIECE;
    TremendousBoard board = tremendous_board_of(position);
    tremendous_count_move(&board, tremendous_in_check(&board, opponent_of(board.side)));
    position->side = board.side;
    position->number = board.series;
    position->played = board.played;
}

static bool in_check(const Position *position) {
    TremendousBoard board = tremendous_board_of(position);
    return tremendous_in_check(&board, board.side);
}

static bool outcome(const Position *position, Outcome *found, Error *error) {
    TremendousBoard board = tremendous_board_of(position);
    ChessMoves moves;
    tremendous_chess_moves(&board, &moves);
    Referee referee = referee_of(MAX_CROSS_CHECKS);
    Verdict has_move = referee_has_move(&referee, &board, &moves);
    referee_free(&referee);
    if (has_move != VERDICT_NO) {
        *found = (Outcome){RESULT_NONE, REASON_NONE};
    } else if (!tremendous_in_check(&board, board.side)) {
        *found = (Outcome){RESULT_DRAW, REASON_STALEMATE};
    } else {
        Reason reason = moves.checks.count > 0 ? REASON_PROGRESSIVE_CHECKMATE : REASON_CHECKMATE;
        *found = (Outcome){win_for(opponent_of(board.side)), reason};
    }
    return has_move != VERDICT_UNDECIDED || referee_give_up(error);
}

static bool reaches(const TremendousBoard *board, Move move) {
    Role role = piece_role(tremendous_piece_at(board, move.from));
    if (role == KNIGHT || role == KING) {
        return bits256_has(&(role == KING ? tables256.king : tables256.knight)[move.from], move.to);
    }
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        Square blocker = ray256_blocker(move.from, tremendous_occupied(board), direction);
        Bits256 ray = ray256_until(move.from, blocker, direction);
        if (bits256_has(tremendous_sliders(board, direction), move.from) &&
            bits256_has(&ray, move.to)) {
            return true;
        }
    }
    return false;
}

static Refusal refusal(const Position *position, Move move) {
    TremendousBoard board = tremendous_board_of(position);
    if (!reaches(&board, move) || bits256_has(&board.men.colors[board.side], move.to)) {
        return REFUSAL_UNREACHABLE;
    }
    tremendous_move_piece(&board, move);
    return tremendous_in_check(&board, board.side) ? REFUSAL_EXPOSES_KING : REFUSAL_EARLY_CHECK;
}

static bool is_dead(const Position *position) {
    TremendousBoard board = tremendous_board_of(position);
    return tremendous_is_dead(&board);
}

static bool can_win(const Position *position, Color color) {
    return bits256_count(tremendous_board_of(position).men.colors[color]) > 1;
}

static bool count_paths(Referee *referee, const TremendousBoard *board, int depth,
                        uint64_t *count) {
    ChessMoves moves;
    tremendous_chess_moves(board, &moves);
    if (!referee_keep_legal(referee, board, &moves)) {
        return false;
    }
    if (depth == 1) {
        *count += (uint64_t)(moves.quiet.count + moves.checks.count);
        return true;
    }
    for (int checking = 0; checking <= 1; checking++) {
        MoveCursor cursor = move_cursor_of(board, checking ? &moves.checks : &moves.quiet);
        for (Move move; move_cursor_next(&cursor, &move);) {
            TremendousBoard next = *board;
            tremendous_play(&next, move, checking);
            if (!count_paths(referee, &next, depth - 1, count)) {
                return false;
            }
        }
    }
    return true;
}

static bool perft(const Position *position, int depth, uint64_t *count, Error *error) {
    TremendousBoard board = tremendous_board_of(position);
    Referee referee = referee_of(MAX_CROSS_CHECKS);
    *count = 0;
    bool decided = count_paths(&referee, &board, depth, count);
    referee_free(&referee);
    return decided || referee_give_up(error);
}

const Rules TREMENDOUS_RULES = {
    .name = "tremendous",
    .title = "Tremendous Chess",
    .uci_name = "tremendous",
    .pgn_name = "Tremendous",
    .aliases = (const char *const[]){NULL},
    // A reconstruction: see docs/rules.md. Nothing else may depend on this array.
    .start_fen = "qqqqqqqqkqqqqqqq/rrrrrrrrrrrrrrrr/rrrrrrrrrrrrrrrr/bbbbbbbbbbbbbbbb/"
                 "bbbbbbbbbbbbbbbb/nnnnnnnnnnnnnnnn/nnnnnnnnnnnnnnnn/16/16/NNNNNNNNNNNNNNNN/"
                 "NNNNNNNNNNNNNNNN/BBBBBBBBBBBBBBBB/BBBBBBBBBBBBBBBB/RRRRRRRRRRRRRRRR/"
                 "RRRRRRRRRRRRRRRR/QQQQQQQQKQQQQQQQ w - - 0 1",
    .size = 16,
    .has_series = true,
    .always_records_start = true,
    .validate = validate,
    .legal_moves = legal_moves,
    .play = play,
    .in_check = in_check,
    .outcome = outcome,
    .refusal = refusal,
    .is_dead = is_dead,
    .can_win = can_win,
    .perft = perft,
};
