#include "notation/special_moves.h"

#include "core/rules.h"

static Square king_home(Color color) {
    return square_at('e' - 'a', color == WHITE ? 0 : 7);
}

bool castling_is_meant(const Position *position, const MovePattern *pattern) {
    Square home = king_home(position->side);
    return pattern->is_castling ||
           (position->rules->has_castling && abs(pattern->to - home) == 2 &&
            position->squares[home] == piece_of(position->side, KING) && pattern->from_rank >= 0 &&
            pattern->from_file >= 0 && move_pattern_fits(pattern, position, home));
}

static bool is_unsafe_for_king(Position position, Square square) {
    position.squares[king_home(position.side)] = NO_PIECE;
    position.squares[square] = piece_of(position.side, KING);
    return position.rules->in_check(&position);
}

const char *castling_obstacle(const Position *position, const MovePattern *pattern) {
    Square home = king_home(position->side);
    int step = pattern->to > home ? 1 : -1;
    int right = (step > 0 ? CASTLE_WHITE_SHORT : CASTLE_WHITE_LONG) << 2 * position->side;
    if (!(position->castling & right)) {
        return "the right to castle on that side is lost";
    }
    for (Square square = home + step; file_of(square) % 7 != 0; square += step) {
        if (position->squares[square] != NO_PIECE) {
            return "castling needs empty squares between the king and the rook";
        }
    }
    if (position->rules->in_check(position)) {
        return "you cannot castle out of check";
    }
    if (is_unsafe_for_king(*position, home + step)) {
        return "you cannot castle through check";
    }
    return is_unsafe_for_king(*position, pattern->to) ? "you cannot castle into check" : NULL;
}

bool en_passant_is_meant(const Position *position, Move move) {
    Color side = position->side;
    Square victim = move.to - pawn_step(side);
    return position->squares[move.from] == piece_of(side, PAWN) &&
           rank_of(move.to) == (side == WHITE ? 5 : 2) && abs(victim - move.from) == 1 &&
           position->squares[victim] == piece_of(opponent_of(side), PAWN) &&
           position->squares[move.to] == NO_PIECE;
}

bool en_passant_exposes_king(const Position *position, Move move) {
    Position after = *position;
    after.squares[move.to] = after.squares[move.from];
    after.squares[move.from] = after.squares[move.to - pawn_step(after.side)] = NO_PIECE;
    return after.rules->in_check(&after);
}

const char *en_passant_obstacle(const Position *position) {
    if (!position->rules->has_series) {
        return "en passant is allowed only right after the pawn's double step";
    }
    return position->played > 0 ? "en passant is allowed only on the first move of a series"
                                : "en passant takes only a pawn whose double step was its one "
                                  "move in the last series";
}
