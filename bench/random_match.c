// Plays a UCI engine, on a clock, against a random mover. The tests' reference rules check its
// moves. Usage: random_match ENGINE VARIANT GAMES CLOCK_MS INCREMENT_MS [SKILL]
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/random.h"
#include "core/history.h"
#include "notation/coordinates.h"
#include "notation/fen.h"
#include "reference/reference.h"
#include "rules/variants.h"

typedef enum Ending { WON, DRAWN, LOST, ILLEGAL_MOVE, OUT_OF_TIME, ENDING_COUNT, GOES_ON } Ending;

typedef struct Match {
    const Rules *rules;
    FILE *to_engine;
    FILE *from_engine;
    Microseconds initial;
    Microseconds increment;
    Random random;
    History history;
    Microseconds clock;
} Match;

// The rest of the first line that begins with `prefix`; empty if the engine has gone.
static char *await(Match *match, const char *prefix) {
    fflush(match->to_engine);
    g_autofree char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, match->from_engine) > 0) {
        if (g_str_has_prefix(line, prefix)) {
            return g_strdup(line + strlen(prefix));
        }
    }
    return g_strdup("");
}

static MoveList reference_moves(const Match *match) {
    RefState state = ref_state_of(&match->history.position);
    MoveList moves;
    ref_game_for(match->rules)->moves(&state, &moves);
    return moves;
}

static void play(Match *match, Move move) {
    Error error;
    if (!history_play(&match->history, move, &error)) {
        g_error("%s", error.message);
    }
}

static bool play_named(Match *match, Word name) {
    MoveList moves = reference_moves(match);
    for (int i = 0; i < moves.count; i++) {
        if (word_is(name, coordinates_write(moves.moves[i]).text)) {
            play(match, moves.moves[i]);
            return true;
        }
    }
    return false;
}

static Ending take_engine_turn(Match *match) {
    fputs("position startpos moves", match->to_engine);
    for (size_t i = 0; i < match->history.count; i++) {
        fprintf(match->to_engine, " %s", coordinates_write(match->history.steps[i].move).text);
    }
    Color side = match->history.position.side;
    char letter = side == WHITE ? 'w' : 'b';
    fprintf(match->to_engine, "\ngo %ctime %" PRId64 " %cinc %" PRId64 "\n", letter,
            match->clock / MILLISECOND, letter, match->increment / MILLISECOND);
    Microseconds start = clock_now();
    g_autofree char *answer = await(match, "bestmove ");
    match->clock -= clock_now() - start;
    if (match->clock < 0) {
        return OUT_OF_TIME;
    }
    match->clock += match->increment;
    answer[strcspn(answer, " ")] = '\0';
    const char *rest = answer;
    while (match->history.position.side == side && reference_moves(match).count > 0) {
        if (!play_named(match, word_next(&rest, ","))) {
            return ILLEGAL_MOVE;
        }
    }
    return word_next(&rest, ",").length == 0 ? GOES_ON : ILLEGAL_MOVE;
}

static Ending play_game(Match *match, Color engine_color) {
    fputs("ucinewgame\nisready\n", match->to_engine);
    g_free(await(match, "readyok"));
    Position start = fen_start_position(match->rules);
    history_start(&match->history, &start);
    match->clock = match->initial;
    Outcome outcome;
    while (history_outcome(&match->history, &outcome, &(Error){""}) &&
           outcome.result == RESULT_NONE) {
        if (match->history.position.side != engine_color) {
            MoveList moves = reference_moves(match);
            play(match, moves.moves[random_below(&match->random, moves.count)]);
            continue;
        }
        Ending ending = take_engine_turn(match);
        if (ending != GOES_ON) {
            return ending;
        }
    }
    return outcome.result == RESULT_DRAW             ? DRAWN
           : outcome.result == win_for(engine_color) ? WON
                                                     : LOST;
}

static void start_engine(Match *match, char *path) {
    int input;
    int output;
    GError *error = NULL;
    if (!g_spawn_async_with_pipes(NULL, (char *[]){path, NULL}, NULL, G_SPAWN_DEFAULT, NULL, NULL,
                                  NULL, &input, &output, NULL, &error)) {
        g_error("%s", error->message);
    }
    match->to_engine = fdopen(input, "w");
    match->from_engine = fdopen(output, "r");
    fprintf(match->to_engine, "uci\nsetoption name UCI_Variant value %s\n", match->rules->uci_name);
}

int main(int argc, char **argv) {
    Error error = {"usage: random_match ENGINE VARIANT GAMES CLOCK_MS INCREMENT_MS [SKILL]"};
    Match match = {.rules = argc == 6 || argc == 7 ? variant_named(argv[2], &error) : NULL,
                   .random = {1}};
    if (!match.rules) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    long games = strtol(argv[3], NULL, 10);
    match.initial = strtol(argv[4], NULL, 10) * MILLISECOND;
    match.increment = strtol(argv[5], NULL, 10) * MILLISECOND;
    start_engine(&match, argv[1]);
    if (argc == 7) {
        fprintf(match.to_engine, "setoption name Skill Level value %s\n", argv[6]);
    }
    int endings[ENDING_COUNT] = {0};
    for (long game = 0; game < games; game++) {
        endings[play_game(&match, (Color)(game % 2))]++;
    }
    fclose(match.to_engine);
    fclose(match.from_engine);
    history_free(&match.history);
    printf("%s: %d won, %d drawn, %d lost, %d illegal moves, %d out of time\n", match.rules->name,
           endings[WON], endings[DRAWN], endings[LOST], endings[ILLEGAL_MOVE],
           endings[OUT_OF_TIME]);
    return endings[ILLEGAL_MOVE] + endings[OUT_OF_TIME] > 0;
}
