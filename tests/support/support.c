#include "support/support.h"

#include <ftw.h>

#include <stdio.h>
#include <string.h>

#include "notation/fen.h"
#include "notation/move_reader.h"
#include "notation/san.h"

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" lacks \"%s\"", text, part);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_folder(const char *path) {
    assert_int_equal(nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS), 0);
}

Position position_in(const Rules *rules, const char *fen) {
    Position position;
    ASSERT_SUCCEEDS(fen_read(rules, fen, &position, &error));
    return position;
}

Position position_of(const char *fen) {
    return position_in(NULL, fen);
}

Position position_with(const char *men, const char *fields) {
    Position position = {.rules = &TREMENDOUS_RULES};
    for (Word man = word_next(&men, ""); man.length > 0; man = word_next(&men, "")) {
        Square square = coordinates_take_square(&man, 16);
        assert_int_not_equal(square, NO_SQUARE);
        position.squares[(uint8_t)square] = piece_from_letter(man.text[0]);
    }
    Fen fen = fen_write(&position);
    size_t board_length = strcspn(fen.text, " ");
    snprintf(fen.text + board_length, sizeof fen.text - board_length, " %s", fields);
    return position_of(fen.text);
}

History history_of(Position start, const char *moves) {
    History history = {0};
    history_start(&history, &start);
    ASSERT_SUCCEEDS(moves_play(&history, moves, &error));
    return history;
}

MoveList moves_of(const Position *position) {
    MoveList moves;
    ASSERT_SUCCEEDS(position_moves(position, NO_SQUARE, &moves, &error));
    return moves;
}

Outcome outcome_of(const Position *position) {
    Outcome outcome;
    ASSERT_SUCCEEDS(position->rules->outcome(position, &outcome, &error));
    return outcome;
}

static Square random_square(int size, int span, int corner, Random *random) {
    int file = random_below(random, span);
    int rank = random_below(random, span);
    return square_at(corner & 1 ? size - 1 - file : file, corner & 2 ? size - 1 - rank : rank);
}

Position random_setup(const Rules *rules, const char *letters, int men, int span, Random *random) {
    for (;;) {
        Position position = {.rules = rules,
                             .side = (Color)random_below(random, 2),
                             .number = 1 + random_below(random, 5)};
        int corner = random_below(random, 4);
        for (int i = 0; i < men; i++) {
            Piece piece = piece_from_letter(letters[random_below(random, (int)strlen(letters))]);
            Square square = random_square(rules->size, span, corner, random);
            if (piece_role(piece) != PAWN || rank_of(square) % 7 != 0) {
                position.squares[square] = piece;
            }
        }
        for (Color color = WHITE; rules->has_series && color <= BLACK; color++) {
            position.squares[random_square(rules->size, span, corner, random)] =
                piece_of(color, KING);
        }
        Error refusal;
        if (rules->validate(&position, &refusal)) {
            return position;
        }
    }
}

// Kings and rooks at home with their rights, and pawns at home or ready to take en passant.
static Position random_castling_setup(const Rules *rules, int men, Random *random) {
    const Position frame =
        position_in(rules, "r3k2r/p1p1p1p1/8/1P1P1P1P/p1p1p1p1/8/1P1P1P1P/R3K2R w KQkq - 0 1");
    for (;;) {
        Position position = random_setup(rules, "NBRQnbrq", men, 8, random);
        position.castling = frame.castling;
        for (Square square = 0; square < SQUARE_COUNT; square++) {
            if (frame.squares[square] != NO_PIECE || piece_role(position.squares[square]) == KING) {
                position.squares[square] = frame.squares[square];
            }
        }
        Error refusal;
        if (rules->validate(&position, &refusal)) {
            return position;
        }
    }
}

static Position random_progressive_start(const Rules *rules, int kind, Random *random) {
    return kind % 2 ? random_castling_setup(rules, kind, random)
                    : random_setup(rules, "PPPNBRQpppnbrq", 3 + 3 * kind, kind < 3 ? 4 : 8, random);
}

Position random_start(const Rules *rules, int index, Random *random) {
    static const struct {
        int men;
        int span;
    } SERIES_DENSITIES[] = {{3, 3}, {6, 4}, {10, 5}, {25, 7}, {12, 16}, {60, 16}, {200, 16}};
    int kind = index % (COUNT_OF(SERIES_DENSITIES) + 1);
    if (kind == COUNT_OF(SERIES_DENSITIES)) {
        return fen_start_position(rules);
    }
    if (rules->has_castling) {
        return random_progressive_start(rules, kind, random);
    }
    if (rules->has_series) {
        return random_setup(rules, "NBRQnbrq", SERIES_DENSITIES[kind].men,
                            SERIES_DENSITIES[kind].span, random);
    }
    if (kind == 0) {
        return antichess960_position(random_below(random, ANTICHESS960_COUNT));
    }
    const char *letters = kind == 1 ? "BPbp" : kind == 2 ? "Pp" : "PPPNBRQKpppnbrqk";
    return random_setup(rules, letters, 4 * kind * kind / 3 + 3, 8, random);
}
