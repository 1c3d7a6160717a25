#include "uci/bench.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/random.h"
#include "base/simd.h"
#include "engine/engine.h"
#include "notation/fen.h"
#include "rules/variants.h"

static bool play_random_moves(History *history, int moves, Random *random, Error *error) {
    MoveList legal = {.count = 1};
    for (int i = 0; i < moves && legal.count > 0; i++) {
        if (!position_moves(&history->position, NO_SQUARE, &legal, error) ||
            (legal.count > 0 &&
             !history_play(history, legal.moves[random_below(random, legal.count)], error))) {
            return false;
        }
    }
    return true;
}

static bool search_variant(Engine *engine, const Rules *rules, const Stop *stop, uint64_t *nodes,
                           Error *error) {
    const BenchWorkload *workload = &capabilities_of(rules)->bench;
    if (workload->positions == 0) {
        return FAIL(error, "there is no bench workload for %s", rules->title);
    }
    History history = {0};
    Position start = fen_start_position(rules);
    history_start(&history, &start);
    EngineTask task = {
        .request = {.history = &history, .lines = 1, .depth = workload->depth, .stop = stop},
        .hash_mb = DEFAULT_HASH_MB,
        .level = MAX_LEVEL,
    };
    Random random = {1};
    bool is_done = true;
    for (int i = 0; is_done && i < workload->positions; i++) {
        const SearchReport *report = engine_search(engine, &task, error);
        *nodes += report ? report->nodes : 0;
        is_done = report && play_random_moves(&history, workload->moves_between, &random, error);
    }
    history_free(&history);
    return is_done && (!stop_is_due(stop) || FAIL(error, "stopped before the workload was done"));
}

static void print_result(uint64_t nodes, Microseconds elapsed, bool as_json) {
    int64_t speed = (int64_t)((double)nodes * SECOND / (double)max_int64(elapsed, 1));
    if (as_json) {
        printf("{\"nodes\": %" PRIu64 ", \"nps\": %" PRId64 ", \"simd\": \"%s\"}\n", nodes, speed,
               simd_path_name());
    } else {
        printf("SIMD path: %s\n%" PRIu64 " nodes %" PRId64 " nps\n", simd_path_name(), nodes,
               speed);
    }
}

bool bench_run(const Rules *only, const Stop *stop, bool as_json, Error *error) {
    Microseconds start = clock_now();
    Engine *engine = engine_new(error);
    uint64_t nodes = 0;
    bool is_done = engine != NULL;
    for (const Rules *const *rules = VARIANTS; is_done && *rules; rules++) {
        if (only ? only == *rules : capabilities_of(*rules)->bench.positions > 0) {
            is_done = search_variant(engine, *rules, stop, &nodes, error);
        }
    }
    if (is_done) {
        print_result(nodes, clock_now() - start, as_json);
    }
    engine_free(engine);
    return is_done;
}
