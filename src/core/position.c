#include "core/position.h"

#include <string.h>
#include <xxhash.h>

#include "core/rules.h"

static const char LETTERS[PIECE_COUNT + 1] = ".PNBRQK..pnbrqk.";

const char *color_name(Color color) {
    return color == WHITE ? "White" : "Black";
}

const char *role_name(Role role) {
    static const char *const NAMES[ROLE_COUNT] = {"piece", "pawn",  "knight", "bishop",
                                                  "rook",  "queen", "king"};
    return NAMES[role];
}

char piece_letter(Piece piece) {
    return LETTERS[piece];
}

Piece piece_from_letter(char letter) {
    const char *found = memchr(LETTERS, letter, PIECE_COUNT);
    return found ? (Piece)(found - LETTERS) : NO_PIECE;
}

uint64_t position_key(const Position *position) {
    size_t used = (size_t)position->rules->size * RANK_STEP;
    uint64_t state =
        (uint64_t)position->castling << 9 | (uint64_t)position->en_passant << 1 | position->side;
    return XXH3_64bits_withSeed(position->squares, used, state);
}

bool position_is_capture(const Position *position, Move move) {
    return position->squares[move.to] != NO_PIECE ||
           (piece_role(position->squares[move.from]) == PAWN &&
            file_of(move.from) != file_of(move.to));
}

Position position_after(Position position, const Move *moves, int count) {
    for (int i = 0; i < count; i++) {
        position.rules->play(&position, moves[i]);
    }
    return position;
}

int position_count_men(const Position *position) {
    int men = 0;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        men += position->squares[square] != NO_PIECE;
    }
    return men;
}

int position_moves_left(const Position *position) {
    return position->rules->has_series ? position->number - position->played : 1;
}

bool position_is_past_series_limit(const Position *position) {
    return position->rules->has_series && position->number > MAX_SERIES;
}

bool position_moves(const Position *position, Square to, MoveList *moves, Error *error) {
    moves->count = 0;
    return position_is_past_series_limit(position) ||
           position->rules->legal_moves(position, to, moves, error);
}

bool position_can_win(const Position *position, Outcome outcome, Color color) {
    if (outcome.result != RESULT_NONE) {
        return outcome.result == win_for(color);
    }
    return !position_is_past_series_limit(position) && !position->rules->is_dead(position) &&
           position->rules->can_win(position, color);
}
