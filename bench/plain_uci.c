#include "plain_uci.h"

#include <glib.h>
#include <stdio.h>

#include "base/random.h"
#include "notation/coordinates.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "rules/variants.h"

typedef struct UciState {
    const PlainEngine *engine;
    const Rules *rules;
    History history;
} UciState;

static bool plays(const PlainEngine *engine, const Rules *rules) {
    return rules->has_series || !engine->plays_only_series;
}

static const Rules *usual_variant(const PlainEngine *engine) {
    const Rules *const *rules = VARIANTS;
    while (!plays(engine, *rules)) {
        rules++;
    }
    return *rules;
}

static void print_id(const PlainEngine *engine) {
    printf("id name %s\noption name UCI_Variant type combo default %s", engine->name,
           usual_variant(engine)->uci_name);
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        if (plays(engine, *rules)) {
            printf(" var %s", (*rules)->uci_name);
        }
    }
    puts("\nuciok");
}

static bool set_variant(UciState *state, const char *name, Error *error) {
    state->rules = variant_named(name, error);
    return state->rules && (plays(state->engine, state->rules) ||
                            FAIL(error, "this engine plays only series games"));
}

static bool set_position(UciState *state, const char *line, Error *error) {
    g_auto(GStrv) parts = g_strsplit(line, " moves", 2);
    const char *fen = strstr(parts[0], " fen ");
    Position start;
    if (!fen_read_or_usual(state->rules, fen ? fen + strlen(" fen ") : NULL, &start, error)) {
        return false;
    }
    history_start(&state->history, &start);
    return !parts[1] || moves_play(&state->history, parts[1], error);
}

// 0 if it is not given.
static int64_t limit_in(const char *go, const char *name) {
    const char *found = strstr(go, name);
    return found ? strtoll(found + strlen(name), NULL, 10) : 0;
}

static Allowance allowance_of(const char *go, Color side) {
    enum { TURNS_TO_PLAN_FOR = 8 };
    int64_t clock = limit_in(go, side == WHITE ? "wtime" : "btime");
    int64_t increment = limit_in(go, side == WHITE ? "winc" : "binc");
    int64_t nodes = limit_in(go, "nodes");
    Microseconds time =
        MILLISECOND * (clock ? min_int64(clock / TURNS_TO_PLAN_FOR + increment, clock / 2)
                             : limit_in(go, "movetime"));
    Microseconds margin = min_int64(2 * MILLISECOND + time / 50, time / 2);
    return (Allowance){nodes && !time ? NEVER : clock_now() + time - margin,
                       nodes ? nodes : INT64_MAX};
}

// The choice depends on the position alone, so that games can be repeated.
static bool choose_at_random(Position position, Turn *turn, Error *error) {
    Random random = {position_key(&position) + (uint64_t)position.number};
    turn->length = 0;
    for (Color side = position.side; position.side == side;) {
        MoveList moves;
        if (!position_moves(&position, NO_SQUARE, &moves, error)) {
            return false;
        }
        if (moves.count == 0) {
            break;
        }
        turn->moves[turn->length] = moves.moves[random_below(&random, moves.count)];
        position.rules->play(&position, turn->moves[turn->length++]);
    }
    return true;
}

static bool go(const UciState *state, const char *line, Error *error) {
    const Position *position = &state->history.position;
    if (!position->rules) {
        return FAIL(error, "no position was given");
    }
    Allowance allowance = allowance_of(line, position->side);
    Turn turn;
    if (!choose_at_random(*position, &turn, error)) {
        return false;
    }
    const PlainEngine *engine = state->engine;
    if (turn.length > 0 && engine->improve) {
        engine->improve(engine->context, position, &allowance, &turn);
    }
    fputs("bestmove ", stdout);
    for (int i = 0; i < turn.length; i++) {
        printf("%s%s", i > 0 ? "," : "", coordinates_write(turn.moves[i]).text);
    }
    puts(turn.length > 0 ? "" : "(none)");
    return true;
}

static bool run_command(UciState *state, const char *line, Error *error) {
    static const char SET_VARIANT[] = "setoption name UCI_Variant value ";
    if (strcmp(line, "uci") == 0) {
        print_id(state->engine);
    } else if (strcmp(line, "isready") == 0) {
        puts("readyok");
    } else if (g_str_has_prefix(line, SET_VARIANT)) {
        return set_variant(state, line + strlen(SET_VARIANT), error);
    } else if (g_str_has_prefix(line, "position ")) {
        return set_position(state, line, error);
    } else if (g_str_has_prefix(line, "go")) {
        return go(state, line, error);
    }
    return true;
}

int plain_uci_run(const PlainEngine *engine) {
    UciState state = {engine, usual_variant(engine)};
    Error error;
    char *line = NULL;
    size_t capacity = 0;
    bool is_ok = true;
    while (is_ok && getline(&line, &capacity, stdin) > 0 && strcmp(g_strstrip(line), "quit") != 0) {
        is_ok = run_command(&state, line, &error);
        fflush(stdout);
    }
    if (!is_ok) {
        fprintf(stderr, "%s: %s\n", engine->name, error.message);
    }
    free(line);
    history_free(&state.history);
    return is_ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
