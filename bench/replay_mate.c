// Checks by the tests' reference rules that some moves mate within the current series.
// Usage: replay_mate VARIANT FEN MOVE...
#include <stdio.h>

#include "notation/coordinates.h"
#include "notation/fen.h"
#include "reference/reference.h"
#include "rules/variants.h"

static bool play_named(const RefGame *game, RefState *state, const char *name) {
    MoveList moves;
    game->moves(state, &moves);
    for (int i = 0; i < moves.count; i++) {
        if (strcmp(name, coordinates_write(moves.moves[i]).text) == 0) {
            *state = game->play(state, moves.moves[i]);
            return true;
        }
    }
    return false;
}

static bool check_mate(const Position *start, char **moves, Error *error) {
    const RefGame *game = ref_game_for(start->rules);
    RefState state = ref_state_of(start);
    for (; *moves; moves++) {
        if (state.number != start->number || !play_named(game, &state, *moves)) {
            return FAIL(error, "%s is no legal move of the series", *moves);
        }
    }
    return game->outcome(&state).result == win_for(start->side) ||
           FAIL(error, "the moves do not mate");
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: replay_mate VARIANT FEN MOVE...\n", stderr);
        return 2;
    }
    Error error;
    Position start;
    const Rules *rules = variant_named(argv[1], &error);
    if (!rules || !fen_read(rules, argv[2], &start, &error) ||
        !check_mate(&start, &argv[3], &error)) {
        fprintf(stderr, "%s: %s\n", argv[2], error.message);
        return 1;
    }
    return 0;
}
