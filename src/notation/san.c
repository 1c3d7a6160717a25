#include "notation/san.h"

typedef struct Disambiguation {
    bool needs_file;
    bool needs_rank;
} Disambiguation;

// Names the file if that is enough, or else the rank, or else both.
static Disambiguation disambiguate(const Position *position, Move move,
                                   const MoveList *to_same_square) {
    bool has_rival = false;
    bool shares_file = false;
    bool shares_rank = false;
    for (int i = 0; i < to_same_square->count; i++) {
        Square other = to_same_square->moves[i].from;
        if (other != move.from && position->squares[other] == position->squares[move.from]) {
            has_rival = true;
            shares_file |= file_of(other) == file_of(move.from);
            shares_rank |= rank_of(other) == rank_of(move.from);
        }
    }
    return (Disambiguation){has_rival && (!shares_file || shares_rank), shares_file};
}

static bool write_suffix(const Position *before, Move move, char *end, Error *error) {
    Position after = *before;
    after.rules->play(&after, move);
    Outcome outcome;
    if (!after.rules->outcome(&after, &outcome, error)) {
        return false;
    }
    if (outcome.result == RESULT_WHITE_WINS || outcome.result == RESULT_BLACK_WINS) {
        *end = '#';
    } else if (after.rules->in_check(&after)) {
        *end = '+';
    }
    return true;
}

bool san_write(const Position *position, Move move, MoveText *san, Error *error) {
    *san = (MoveText){{0}};
    char *end = san->text;
    Role role = piece_role(position->squares[move.from]);
    if (role == KING && square_distance(move.from, move.to) > 1) {
        end = stpcpy(end, move.to > move.from ? "O-O" : "O-O-O");
        return write_suffix(position, move, end, error);
    }
    bool is_capture = position_is_capture(position, move);
    Disambiguation origin = {.needs_file = is_capture};
    if (role != PAWN) {
        MoveList rivals;
        if (!position->rules->legal_moves(position, move.to, &rivals, error)) {
            return false;
        }
        origin = disambiguate(position, move, &rivals);
        *end++ = piece_letter(piece_of(WHITE, role));
    }
    SquareName from = square_name(move.from);
    if (origin.needs_file) {
        *end++ = from.text[0];
    }
    if (origin.needs_rank) {
        end = stpcpy(end, from.text + 1);
    }
    if (is_capture) {
        *end++ = 'x';
    }
    end = stpcpy(end, square_name(move.to).text);
    if (move.promotion != NO_ROLE) {
        *end++ = '=';
        *end++ = piece_letter(piece_of(WHITE, (Role)move.promotion));
    }
    return write_suffix(position, move, end, error);
}
