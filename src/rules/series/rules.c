// The Rules tables of Tremendous Chess and of Italian and Scottish progressive chess. They share
// all their functions, and differ in the board and in what an early check does. See docs/rules.md.
#include "rules/series/rules.h"

#include <stddef.h>

#include "rules/series/legality.h"

static bool validate_men(const Position *position, Error *error) {
    int kings[2] = {0, 0};
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position->squares[square];
        if (piece_role(piece) == PAWN && position->rules->size == 8 && square_promotes(square)) {
            return FAIL(error, "board: the pawn on %s stands on an end rank",
                        square_name(square).text);
        }
        if (piece_role(piece) == PAWN && position->rules->size == 16) {
            return FAIL(error, "board: %s has no pawns, but one stands on %s",
                        position->rules->title, square_name(square).text);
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

static uint8_t possible_castlings(const Position *position) {
    uint8_t rights = 0;
    for (int i = 0; position->rules->has_castling && i < CASTLING_COUNT; i++) {
        const Castling *castling = &CASTLINGS[i];
        if (position->squares[castling->king.from] == piece_of(castling->color, KING) &&
            position->squares[castling->rook.from] == piece_of(castling->color, ROOK)) {
            rights |= castling->right;
        }
    }
    return rights;
}

// The files on which a pawn stands as if after its double step.
static uint8_t possible_double_steps(const Position *position) {
    Color color = position_passed_rank(position) == 2 ? WHITE : BLACK;
    Piece pawn = piece_of(color, PAWN);
    uint8_t files = 0;
    for (int file = 0; file < 8; file++) {
        const Piece *passed = &position->squares[square_at(file, position_passed_rank(position))];
        if (passed[pawn_step(color)] == pawn && passed[-pawn_step(color)] != pawn) {
            files |= (uint8_t)(1 << file);
        }
    }
    return files;
}

static bool validate(Position *position, Error *error) {
    if (!validate_men(position, error)) {
        return false;
    }
    position->castling &= possible_castlings(position);
    position->en_passant &= possible_double_steps(position);
    SeriesBoard board = series_board_of(position);
    Color waiting = opponent_of(board.side);
    if (series_in_check(&board, waiting)) {
        return FAIL(error, "side to move: %s is in check but not on move", color_name(waiting));
    }
    if (board.played > 0 && series_in_check(&board, board.side)) {
        return FAIL(error, "played: %s is in check, so no move of the series can have been played",
                    color_name(board.side));
    }
    position->en_passant = en_passant_to_keep(&board);
    return true;
}

static void append_moves(const SeriesBoard *board, const MoveSet *set, MoveList *list) {
    MoveCursor cursor = move_cursor_of(board, set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        list->moves[list->count++] = move;
    }
}

static bool legal_moves(const Position *position, Square to, MoveList *list, Error *error) {
    SeriesBoard board = series_board_of(position);
    ChessMoves moves;
    series_chess_moves(&board, &moves);
    if (to != NO_SQUARE) {
        move_set_keep_targets(&moves.quiet, tables256.square[to]);
        move_set_keep_targets(&moves.checks, tables256.square[to]);
    }
    LegalitySearch legality = legality_of(MAX_CROSS_CHECKS);
    bool decided = legality_filter(&legality, &board, &moves);
    legality_free(&legality);
    list->count = 0;
    append_moves(&board, &moves.quiet, list);
    append_moves(&board, &moves.checks, list);
    return decided || legality_give_up(error);
}

static void play(Position *position, Move move) {
    bool is_pawn = piece_role(position->squares[move.from]) == PAWN;
    position->clock = is_pawn || position_is_capture(position, move)
                          ? 0
                          : position->clock + (position->played == 0);
    SeriesBoard board = series_board_of(position);
    Bitboard256 before = series_occupied(&board);
    series_play_any(&board, move);
    Bitboard256 after = series_occupied(&board);
    Bitboard256 changed = bb256_or(bb256_without(before, after), bb256_without(after, before));
    FOR_EACH_SQUARE(square, bb256_or(changed, tables256.square[move.to])) {
        position->squares[square] = series_piece_at(&board, square);
    }
    position->side = board.side;
    position->number = board.series;
    position->played = board.played;
    position->castling = board.castling;
    position->en_passant = en_passant_to_keep(&board);
}

static bool in_check(const Position *position) {
    SeriesBoard board = series_board_of(position);
    return series_in_check(&board, board.side);
}

static bool outcome(const Position *position, Outcome *found, Error *error) {
    SeriesBoard board = series_board_of(position);
    ChessMoves moves;
    series_chess_moves(&board, &moves);
    LegalitySearch legality = legality_of(MAX_CROSS_CHECKS);
    Tristate has_move = legality_has_move(&legality, &board, &moves);
    legality_free(&legality);
    if (has_move != TRI_NO) {
        *found = (Outcome){RESULT_NONE, REASON_NONE};
    } else if (!series_in_check(&board, board.side)) {
        *found = (Outcome){RESULT_DRAW, REASON_STALEMATE};
    } else {
        Reason reason = moves.checks.count > 0 ? REASON_PROGRESSIVE_CHECKMATE : REASON_CHECKMATE;
        *found = (Outcome){win_for(opponent_of(board.side)), reason};
    }
    return has_move != TRI_UNKNOWN || legality_give_up(error);
}

// Whether a move is pseudo-legal, or is a castling or an en passant capture that gives check.
static bool is_pseudo_legal(const SeriesBoard *board, Move move) {
    Bitboard256 targets = series_targets(board, move.from);
    ChessMoves moves;
    series_chess_moves(board, &moves);
    move_set_keep_targets(&moves.checks, tables256.square[move.to]);
    for (int i = 0; i < moves.checks.listed_count; i++) {
        if (moves.checks.listed[i].from == move.from) {
            return true;
        }
    }
    return bb256_has(&targets, move.to);
}

static Refusal refusal(const Position *position, Move move) {
    SeriesBoard board = series_board_of(position);
    if (!is_pseudo_legal(&board, move)) {
        return REFUSAL_UNREACHABLE;
    }
    series_move_piece(&board, move);
    return series_in_check(&board, board.side) ? REFUSAL_EXPOSES_KING : REFUSAL_EARLY_CHECK;
}

static bool is_dead(const Position *position) {
    SeriesBoard board = series_board_of(position);
    return series_is_dead(&board);
}

static bool can_win(const Position *position, Color color) {
    return bb256_count(series_board_of(position).men.colors[color]) > 1;
}

static bool count_paths(LegalitySearch *legality, const SeriesBoard *board, int depth,
                        uint64_t *count) {
    ChessMoves moves;
    series_chess_moves(board, &moves);
    if (!legality_filter(legality, board, &moves)) {
        return false;
    }
    if (depth == 1) {
        *count += (uint64_t)(moves.quiet.count + moves.checks.count);
        return true;
    }
    for (int checking = 0; checking <= 1; checking++) {
        MoveCursor cursor = move_cursor_of(board, checking ? &moves.checks : &moves.quiet);
        for (Move move; move_cursor_next(&cursor, &move);) {
            SeriesBoard next = *board;
            series_play(&next, move, checking);
            if (!count_paths(legality, &next, depth - 1, count)) {
                return false;
            }
        }
    }
    return true;
}

static bool perft(const Position *position, int depth, uint64_t *count, Error *error) {
    SeriesBoard board = series_board_of(position);
    LegalitySearch legality = legality_of(MAX_CROSS_CHECKS);
    *count = 0;
    bool decided = count_paths(&legality, &board, depth, count);
    legality_free(&legality);
    return decided || legality_give_up(error);
}

#define SERIES_FUNCTIONS                                                                           \
    .has_series = true, .validate = validate, .legal_moves = legal_moves, .play = play,            \
    .in_check = in_check, .outcome = outcome, .refusal = refusal, .is_dead = is_dead,              \
    .can_win = can_win, .perft = perft

#define CHESS_START "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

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
    .early_check = EARLY_CHECK_IF_MATE,
    .always_records_start = true,
    SERIES_FUNCTIONS,
};

const Rules ITALIAN_RULES = {
    .name = "italian",
    .title = "Italian Progressive Chess",
    .uci_name = "italian",
    .pgn_name = "Italian Progressive",
    .aliases = (const char *const[]){"progressive italian", NULL},
    .start_fen = CHESS_START,
    .size = 8,
    .early_check = EARLY_CHECK_ILLEGAL,
    .has_ten_series = true,
    .has_castling = true,
    SERIES_FUNCTIONS,
};

const Rules SCOTTISH_RULES = {
    .name = "scottish",
    .title = "Scottish Progressive Chess",
    .uci_name = "scottish",
    .pgn_name = "Scottish Progressive",
    .aliases = (const char *const[]){"progressive scottish", "scotch", "scotch progressive", NULL},
    .start_fen = CHESS_START,
    .size = 8,
    .early_check = EARLY_CHECK_ENDS_SERIES,
    .has_ten_series = true,
    .has_castling = true,
    SERIES_FUNCTIONS,
};
