#include "fuzz/positions.h"

#include "notation/fen.h"
#include "notation/move_reader.h"
#include "notation/san.h"
#include "rules/variants.h"

bool position_take(char **text, Position *position) {
    char *fen = strsep(text, "\n");
    const char *name = strsep(&fen, " ");
    Error error;
    const Rules *rules = variant_named(name, &error);
    return *text && rules && fen_read_or_usual(rules, fen, position, &error);
}

void require_fen_round_trip(const Position *position) {
    Position again;
    REQUIRE_SUCCESS(fen_read(position->rules, fen_write(position).text, &again, &error));
    REQUIRE(position_key(&again) == position_key(position));
    REQUIRE(strcmp(fen_write(&again).text, fen_write(position).text) == 0);
}

static void require_reads_as(const Position *position, MoveText text, Move move) {
    Move read;
    REQUIRE_SUCCESS(move_read(position, word_of(text.text), &read, &error));
    REQUIRE(move_equals(read, move));
}

// A position past the limit on cross-checks has no list of moves, and no SAN.
void require_move_round_trip(const Position *position, Move move) {
    MoveList legal;
    MoveText san;
    Error error;
    if (position_moves(position, NO_SQUARE, &legal, &error) &&
        san_write(position, move, &san, &error)) {
        REQUIRE(move_list_has(&legal, move));
        require_reads_as(position, san, move);
        require_reads_as(position, coordinates_write(move), move);
    }
}
