#include <stdlib.h>

#include "api/handles.h"
#include "engine/engine.h"

struct trm_engine {
    Engine *engine;
    Stop stop;
};

trm_engine *trm_engine_new(trm_error *error) {
    trm_engine *handle = calloc(1, sizeof *handle);
    Error cause;
    if (handle) {
        stop_reset(&handle->stop);
        handle->engine = engine_new(&cause);
    }
    if (!handle || !handle->engine) {
        free(handle);
        return api_fail_memory(error);
    }
    return handle;
}

void trm_engine_free(trm_engine *engine) {
    if (engine) {
        engine_free(engine->engine);
        free(engine);
    }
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
    Error cause;
    const SearchReport *report = engine_search(engine->engine, &task, &cause);
    stop_reset(&engine->stop);
    if (!report) {
        return api_fail(error, &cause);
    }
    const SearchLine *best = &report->lines[0];
    if (score) {
        *score = best->score;
    }
    return api_join_moves(&history->position, best->moves, best->turn_length, TRM_COORDINATES,
                          error);
}

void trm_engine_stop(trm_engine *engine) {
    engine->stop.requested = true;
}
