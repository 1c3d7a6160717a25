#include "rules/series/board.h"

#include "board/planes.h"

SeriesBoard series_board_of(const Position *position) {
    SeriesBoard board = {.rules = position->rules,
                         .side = position->side,
                         .series = position->number,
                         .played = position->played,
                         .castling = position->castling,
                         .en_passant = position->en_passant};
    for (int word = 0; word < position->rules->size / 4; word++) {
        Square first = 64 * word;
        Planes planes = planes_read(&position->squares[first], 8);
        board.men.pawns.words[word] = planes.pawns;
        board.men.knights.words[word] = planes.knights;
        board.men.diagonal.words[word] = planes.diagonal;
        board.men.straight.words[word] = planes.straight;
        for (Color color = WHITE; color <= BLACK; color++) {
            board.men.colors[color].words[word] = planes.colors[color];
            uint64_t king = planes.kings & planes.colors[color];
            if (king) {
                board.kings[color] = first + __builtin_ctzll(king);
            }
        }
    }
    return board;
}

bool series_in_check(const SeriesBoard *board, Color color) {
    return series_is_attacked(board, board->kings[color], opponent_of(color));
}

static void prepare_pawn_move(SeriesBoard *board, Move move) {
    bool is_diagonal = file_of(move.from) != file_of(move.to);
    if (is_diagonal && series_piece_at(board, move.to) == NO_PIECE) {
        Square victim = square_at(file_of(move.to), rank_of(move.from));
        series_men_put(&board->men, tables256.square[victim], NO_PIECE, victim);
    }
    uint8_t file = (uint8_t)(1 << file_of(move.from));
    if (abs(move.to - move.from) == 2 * RANK_STEP) {
        board->en_passant |= file;
    } else if (rank_of(move.from) == (board->side == WHITE ? 3 : 4)) {
        board->en_passant &= (uint8_t)~file;
    }
}

static void prepare_castling(SeriesBoard *board, Move move) {
    uint8_t rights = board->castling;
    for (int i = 0; i < CASTLING_COUNT; i++) {
        const Castling *castling = &CASTLINGS[i];
        if (rights & castling->right && move_equals(move, castling->king)) {
            series_men_put(&board->men, tables256.square[castling->rook.from],
                           piece_of(board->side, ROOK), castling->rook.to);
        }
        if (move.from == castling->king.from || move.from == castling->rook.from ||
            move.to == castling->rook.from) {
            board->castling &= (uint8_t)~castling->right;
        }
    }
}

void series_prepare_special(SeriesBoard *board, Move move) {
    if (board->played == 0) {
        board->en_passant = 0;
    }
    if (bb256_has(&board->men.pawns, move.from)) {
        prepare_pawn_move(board, move);
    }
    if (board->castling) {
        prepare_castling(board, move);
    }
}

void series_play_any(SeriesBoard *board, Move move) {
    series_move_piece(board, move);
    series_count_move(board, series_in_check(board, opponent_of(board->side)));
}

bool series_is_dead(const SeriesBoard *board) {
    const SeriesMen *men = &board->men;
    if (bb256_any(bb256_or(men->straight, men->pawns))) {
        return false;
    }
    if (bb256_any(men->knights)) {
        return bb256_count(men->knights) == 1 && !bb256_any(men->diagonal);
    }
    // Where an escape may not give check, bishops of one shade on both sides can still mate.
    bool both_have_men = bb256_count(men->colors[WHITE]) > 1 && bb256_count(men->colors[BLACK]) > 1;
    if (both_have_men && board->rules->early_check != EARLY_CHECK_ENDS_SERIES) {
        return false;
    }
    return !bb256_meet(men->diagonal, BB256_DARK) ||
           !bb256_meet(men->diagonal, bb256_not(BB256_DARK));
}
