#include <inttypes.h>

#include "base/random.h"
#include "base/simd.h"
#include "cli/command.h"
#include "engine/engine.h"
#include "io/json.h"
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
    json_int_t speed = (json_int_t)((double)nodes * SECOND / (double)max_int64(elapsed, 1));
    if (as_json) {
        json_print(json_pack("{sI sI ss}", "nodes", (json_int_t)nodes, "nps", speed, "simd",
                             simd_path_name()));
    } else {
        printf("SIMD path: %s\n%" PRIu64 " nodes %" JSON_INTEGER_FORMAT " nps\n", simd_path_name(),
               nodes, speed);
    }
}

static ExitStatus run(const Flags *flags, Error *error) {
    if (flags_have_position(flags)) {
        error_set(error, "bench has positions of its own; use analyse for yours");
        return EXIT_BAD_USAGE;
    }
    const Stop *stop = flags_stop(flags);
    Engine *engine = engine_new(error);
    uint64_t nodes = 0;
    bool is_done = engine != NULL;
    for (const Rules *const *rules = VARIANTS; is_done && *rules; rules++) {
        if (flags->rules ? flags->rules == *rules : capabilities_of(*rules)->bench.positions > 0) {
            is_done = search_variant(engine, *rules, stop, &nodes, error);
        }
    }
    if (is_done) {
        print_result(nodes, clock_now() - flags->started, flags->json);
    }
    engine_free(engine);
    return exit_status_of(is_done);
}

const Command BENCH_COMMAND = {
    .name = "bench",
    .summary = "Search a fixed workload; its node count is the engine's signature",
    .example = "tremolo bench --variant losing",
    .idle_flags = POSITION_FLAGS " ten-series no-ten-series nodes seed threads hash",
    .run = run,
};
