#include "uci/thinker.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "core/perft.h"
#include "engine/timing.h"
#include "notation/coordinates.h"
#include "uci/info.h"
#include "uci/reply.h"

#define INFO_INTERVAL (50 * MILLISECOND)

bool thinker_open(Thinker *thinker, Error *error) {
    pthread_mutex_init(&thinker->lock, NULL);
    pthread_cond_init(&thinker->released, NULL);
    thinker->engine = engine_new(error);
    return thinker->engine != NULL;
}

void thinker_close(Thinker *thinker) {
    thinker_finish(thinker);
    engine_free(thinker->engine);
    proof_inputs_close(&thinker->inputs);
    history_free(&thinker->history);
    g_free(thinker->info);
    pthread_cond_destroy(&thinker->released);
    pthread_mutex_destroy(&thinker->lock);
}

void thinker_take_inputs(Thinker *thinker, ProofInputs *inputs) {
    proof_inputs_close(&thinker->inputs);
    thinker->inputs = *inputs;
    *inputs = (ProofInputs){0};
    engine_forget(thinker->engine);
}

static bool is_on_clock(const Thinker *thinker) {
    return thinker->go.limits[GO_WHITE_TIME + thinker->history.position.side] != NOT_GIVEN;
}

static void start_clock(Thinker *thinker, Microseconds start) {
    const int64_t *limits = thinker->go.limits;
    const Position *position = &thinker->history.position;
    if (limits[GO_MOVE_TIME] != NOT_GIVEN) {
        timing_limit_to(&thinker->stop, start, limits[GO_MOVE_TIME] * MILLISECOND);
    }
    if (is_on_clock(thinker)) {
        PlayerClock clock = {
            .remaining = limits[GO_WHITE_TIME + position->side] * MILLISECOND,
            .increment = max_int64(limits[GO_WHITE_INCREMENT + position->side], 0) * MILLISECOND,
            .turns_to_go = (int)min_int64(limits[GO_MOVES_TO_GO], MAX_COUNTER),
            .overhead = thinker->options.values[OPTION_MOVE_OVERHEAD] * MILLISECOND,
        };
        timing_share_clock(&thinker->stop, start, &clock, position->rules);
    }
}

static void send_info(Thinker *thinker, const SearchReport *report) {
    char *info = uci_info_text(report, &thinker->history.position, &thinker->options,
                               clock_now() - thinker->start);
    pthread_mutex_lock(&thinker->lock);
    g_free(thinker->info);
    thinker->info = info;
    uci_reply("%s", info);
    pthread_mutex_unlock(&thinker->lock);
}

static void report_progress(void *context, const SearchReport *report) {
    Thinker *thinker = context;
    Microseconds now = clock_now();
    if (now - thinker->last_info >= INFO_INTERVAL) {
        thinker->last_info = now;
        send_info(thinker, report);
    }
}

// In a request 0 is no limit, so a limit of 0 becomes 1.
static int64_t limit_or_none(const Go *go, GoLimit limit, int64_t max) {
    return go->limits[limit] == NOT_GIVEN ? 0 : max_int64(1, min_int64(go->limits[limit], max));
}

// A search without a time is one that should be repeatable.
static bool is_analysis(const Thinker *thinker) {
    const Go *go = &thinker->go;
    bool has_time = is_on_clock(thinker) || go->limits[GO_MOVE_TIME] != NOT_GIVEN;
    return !has_time || thinker->options.values[OPTION_ANALYSE_MODE] || go->is_infinite ||
           go->limits[GO_MATE] != NOT_GIVEN || go->search_moves.count > 0;
}

static EngineTask make_task(Thinker *thinker) {
    const Go *go = &thinker->go;
    uint64_t nodes = (uint64_t)limit_or_none(go, GO_NODES, INT64_MAX);
    bool is_capped = thinker->max_nodes && (!nodes || thinker->max_nodes < nodes);
    int mate = (int)limit_or_none(go, GO_MATE, MATE_RANGE);
    // A search for a mate must end when there is none. The extra plies make up for reductions.
    int depth_for_mate = mate ? 2 * mate + 4 : 0;
    int depth = (int)limit_or_none(go, GO_DEPTH, MAX_SEARCH_DEPTH);
    return (EngineTask){
        .request = {.history = &thinker->history,
                    .first_moves = go->search_moves.count ? &go->search_moves : NULL,
                    .lines = thinker->options.values[OPTION_MULTI_PV],
                    .threads = thinker->options.values[OPTION_THREADS],
                    .depth = depth ? depth : depth_for_mate,
                    .mate = mate,
                    .nodes = is_capped ? thinker->max_nodes : nodes,
                    .seed = thinker->seed,
                    .stop = &thinker->stop,
                    .progress = report_progress,
                    .context = thinker},
        .oracle = proof_inputs_oracle(&thinker->inputs),
        .hash_mb = thinker->options.values[OPTION_HASH],
        .level = uci_level(&thinker->options),
        .saves_time = is_on_clock(thinker) && !go->is_infinite,
        .varies_opening = thinker->options.values[OPTION_VARIED_OPENINGS] && !is_analysis(thinker),
        .opening_seed = thinker->opening_seed,
    };
}

static void wait_for_release(Thinker *thinker) {
    pthread_mutex_lock(&thinker->lock);
    while ((thinker->go.is_infinite || thinker->go.is_ponder) && !thinker->stop.requested) {
        pthread_cond_wait(&thinker->released, &thinker->lock);
    }
    pthread_mutex_unlock(&thinker->lock);
}

static void search(Thinker *thinker) {
    EngineTask task = make_task(thinker);
    Error error;
    const SearchReport *report = engine_search(thinker->engine, &task, &error);
    if (report && report->warning.message[0]) {
        uci_reply_error(&report->warning);
    }
    if (report) {
        send_info(thinker, report);
    } else {
        uci_reply_error(&error);
    }
    wait_for_release(thinker);
    thinker->is_busy = false;
    uci_send_best_move(report);
}

static void count_paths(Thinker *thinker) {
    PerftRequest request = {.depth = (int)min_int64(thinker->go.limits[GO_PERFT], MAX_PERFT_DEPTH),
                            .threads = 1,
                            .stop = &thinker->stop};
    PerftCounts counts;
    Error error;
    bool is_counted = perft_count(&thinker->history.position, &request, &counts, &error);
    thinker->is_busy = false;
    if (!is_counted) {
        uci_reply_error(&error);
        return;
    }
    for (int i = 0; i < counts.first_moves.count; i++) {
        uci_reply("%s: %" PRIu64, coordinates_write(counts.first_moves.moves[i]).text,
                  counts.by_first_move[i]);
    }
    uci_reply("\nNodes searched: %" PRIu64 "\n", counts.total);
}

static void *think(void *context) {
    Thinker *thinker = context;
    if (thinker->go.limits[GO_PERFT] != NOT_GIVEN) {
        count_paths(thinker);
    } else {
        search(thinker);
    }
    return NULL;
}

bool thinker_start(Thinker *thinker, Microseconds start, Error *error) {
    stop_reset(&thinker->stop);
    g_clear_pointer(&thinker->info, g_free);
    thinker->start = thinker->last_info = start;
    if (!thinker->go.is_infinite && !thinker->go.is_ponder) {
        start_clock(thinker, start);
    }
    thinker->is_busy = true;
    int failure = pthread_create(&thinker->thread, NULL, think, thinker);
    thinker->has_thread = failure == 0;
    if (failure) {
        thinker->is_busy = false;
        return FAIL(error, "cannot start the search: %s", strerror(failure));
    }
    return true;
}

void thinker_stop(Thinker *thinker) {
    pthread_mutex_lock(&thinker->lock);
    thinker->stop.requested = true;
    pthread_cond_signal(&thinker->released);
    pthread_mutex_unlock(&thinker->lock);
}

void thinker_ponderhit(Thinker *thinker) {
    pthread_mutex_lock(&thinker->lock);
    if (thinker->go.is_ponder && !thinker->stop.requested) {
        // Clients drop what they hear while the engine ponders, and the search may be over.
        if (thinker->info) {
            uci_reply("%s", thinker->info);
        }
        thinker->go.is_ponder = false;
        start_clock(thinker, clock_now());
        pthread_cond_signal(&thinker->released);
    }
    pthread_mutex_unlock(&thinker->lock);
}

bool thinker_ends_by_itself(const Thinker *thinker) {
    return go_is_bounded(&thinker->go, thinker->history.position.side);
}

void thinker_finish(Thinker *thinker) {
    if (!thinker->has_thread) {
        return;
    }
    if (!thinker_ends_by_itself(thinker)) {
        thinker_stop(thinker);
    }
    pthread_join(thinker->thread, NULL);
    thinker->has_thread = false;
}
