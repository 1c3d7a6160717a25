#include "engine/engine.h"
#include "api/api.h"
#include "base/text.h"
#include "engine/capabilities.h"
#include "notation/coordinates.h"
#include "series/mate/finder.h"

struct trm_engine {
    Engine *engine;
    Stop stop;
};

trm_engine *trm_engine_new(trm_error *error) {
    trm_engine *handle = calloc(1, sizeof *handle);
    if (!handle || !(handle->engine = engine_new(&(Error){""}))) {
        free(handle);
        return api_fail_memory(error);
    }
    stop_reset(&handle->stop);
    return handle;
}

void trm_engine_free(trm_engine *engine) {
    if (engine) {
        engine_free(engine->engine);
        free(engine);
    }
}

typedef struct AnalysisCall {
    Engine *engine;
    const EngineTask *task;
    const SearchReport *report;
    Error cause;
} AnalysisCall;

static void analyse(void *context) {
    AnalysisCall *call = context;
    call->report = engine_search(call->engine, call->task, &call->cause);
}

char *trm_engine_analyse(trm_engine *engine, const trm_game *game, double seconds, uint64_t nodes,
                         int *score, trm_error *error) {
    if (!api_limit_time(&engine->stop, seconds, error)) {
        return NULL;
    }
    const History *history = &game->game.main_line;
    EngineTask task = {
        .request = {.history = history, .lines = 1, .nodes = nodes, .stop = &engine->stop},
        .hash_mb = DEFAULT_HASH_MB,
        .level = MAX_LEVEL,
    };
    AnalysisCall call = {engine->engine, &task};
    api_search(analyse, &call);
    stop_reset(&engine->stop);
    if (!call.report) {
        return api_fail(error, &call.cause);
    }
    const SearchLine *best = &call.report->lines[0];
    if (score) {
        *score = best->score;
    }
    return api_join_moves(&history->position, best->moves, best->turn_length, TRM_COORDINATES,
                          error);
}

_Static_assert((int)TRM_MATE_FOUND == MATE_FOUND && (int)TRM_MATE_NONE == MATE_NONE,
               "verdicts are passed on as they are");

typedef struct MateCall {
    MateRequest request;
    bool wants_all;
    Solutions solutions;
    bool is_done;
    Error cause;
} MateCall;

static void find_mate(void *context) {
    MateCall *call = context;
    call->is_done = call->wants_all
                        ? solutions_find(&call->request, &call->solutions, &call->cause)
                        : mate_find(&call->request, &call->solutions.answer, &call->cause);
}

static char *join_mates(const Solutions *solutions, trm_error *error) {
    const MateAnswer *answer = &solutions->answer;
    if (solutions->count == 0) {
        int length = answer->verdict == MATE_FOUND ? answer->line.length : 0;
        return api_join_moves(NULL, answer->line.moves, length, TRM_COORDINATES, error);
    }
    TextBuffer text = {0};
    for (size_t i = 0; i < solutions->count; i++) {
        const Solution *solution = &solutions->items[i];
        for (int move = 0; move < solution->length; move++) {
            text_add(&text, move > 0 ? " " : i > 0 ? "\n" : "");
            text_add(&text, coordinates_write(solutions->moves[solution->first_move + move]).text);
        }
    }
    if (text.has_failed) {
        free(text.chars);
        return api_fail_memory(error);
    }
    return text.chars;
}

static bool check_mate_call(const Rules *rules, int flags, int threads, Error *error) {
    return (capabilities_of(rules)->has_mate_finder ||
            FAIL(error, "%s has no mate", rules->title)) &&
           (!(flags & ~(TRM_MATE_SHORTEST | TRM_MATE_ALL)) ||
            FAIL(error, "flags: expected 0, TRM_MATE_SHORTEST, TRM_MATE_ALL or both")) &&
           ((threads >= 0 && threads <= MAX_THREADS) ||
            FAIL(error, "threads: expected 0 to %d", MAX_THREADS));
}

char *trm_engine_find_mate(trm_engine *engine, const trm_game *game, int flags, int threads,
                           double seconds, uint64_t nodes, trm_mate *mate, trm_error *error) {
    const Position *position = &game->game.main_line.position;
    MateCall call = {{.position = position,
                      .wants_shortest = flags & TRM_MATE_SHORTEST,
                      .threads = threads,
                      .hash_mb = USUAL_MATE_HASH_MB,
                      .nodes = nodes,
                      .stop = &engine->stop},
                     .wants_all = flags & TRM_MATE_ALL};
    if (!check_mate_call(position->rules, flags, threads, &call.cause)) {
        return api_fail(error, &call.cause);
    }
    if (!api_limit_time(&engine->stop, seconds, error)) {
        return NULL;
    }
    api_search(find_mate, &call);
    stop_reset(&engine->stop);
    char *moves = call.is_done ? join_mates(&call.solutions, error) : api_fail(error, &call.cause);
    const MateAnswer *answer = &call.solutions.answer;
    if (moves && mate) {
        *mate = (trm_mate){(trm_mate_verdict)answer->verdict, answer->none_within,
                           answer->is_shortest, call.solutions.is_complete, answer->nodes};
    }
    solutions_free(&call.solutions);
    return moves;
}

void trm_engine_stop(trm_engine *engine) {
    engine->stop.requested = true;
}
