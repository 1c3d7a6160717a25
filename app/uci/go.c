#include "uci/go.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/perft.h"
#include "engine/chances.h"
#include "engine/timing.h"
#include "notation/coordinates.h"
#include "notation/move_reader.h"
#include "uci/client.h"

// Large enough for any client, and small enough to count in microseconds.
#define MAX_LIMIT INT64_C(1000000000000000)

static const char *const LIMIT_NAMES[GO_LIMIT_COUNT] = {
    "wtime", "btime", "winc", "binc", "movestogo", "movetime", "nodes", "depth", "mate", "perft"};

// A clock that has run out may be sent as negative. A limit without a number is taken as 0.
static int64_t read_limit(const char **arguments, const char *name) {
    char *end;
    int64_t value = strtoll(*arguments, &end, 10);
    if (end == *arguments) {
        uci_reply("info string error: go: %s needs a number", name);
    }
    *arguments = end;
    return max_int64(0, min_int64(value, MAX_LIMIT));
}

static bool add_search_move(GoArguments *go, Word word, const Position *position, Error *error) {
    Move move;
    if (word_is(word, "0000")) {
        return true;
    }
    if (!move_read(position, word, &move, error)) {
        return FAIL_AT(error, "searchmoves %.*s", WORD_SHOWN(word));
    }
    if (!move_list_has(&go->search_moves, move)) {
        go->search_moves.moves[go->search_moves.count++] = move;
    }
    return true;
}

void go_read(GoArguments *go, const char *arguments, const Position *position) {
    *go = (GoArguments){0};
    for (int i = 0; i < GO_LIMIT_COUNT; i++) {
        go->limits[i] = NOT_GIVEN;
    }
    bool lists_moves = false;
    for (Word word = word_next(&arguments, ""); word.length > 0; word = word_next(&arguments, "")) {
        int limit = word_index(word, LIMIT_NAMES, GO_LIMIT_COUNT);
        Error error;
        if (limit >= 0) {
            go->limits[limit] = read_limit(&arguments, LIMIT_NAMES[limit]);
        } else if (word_is(word, "infinite")) {
            go->is_infinite = true;
        } else if (word_is(word, "ponder")) {
            go->is_ponder = true;
        } else if (word_is(word, "searchmoves")) {
            lists_moves = true;
        } else if (lists_moves ? !add_search_move(go, word, position, &error)
                               : !FAIL(&error, "go: unknown word %.*s", WORD_SHOWN(word))) {
            uci_reply_error(&error);
        }
    }
}

// Whether the search would end by itself.
static bool go_is_bounded(const GoArguments *go, Color side) {
    bool has_limit = go->limits[GO_WHITE_TIME + side] != NOT_GIVEN;
    for (int i = GO_MOVE_TIME; i < GO_LIMIT_COUNT; i++) {
        has_limit |= go->limits[i] != NOT_GIVEN;
    }
    return has_limit && !go->is_infinite && !go->is_ponder;
}

static void write_moves(TextBuffer *text, const Move *moves, int count, const char *separator) {
    for (int i = 0; i < count; i++) {
        text_add(text, i > 0 ? separator : "");
        text_add(text, coordinates_write(moves[i]).text);
    }
}

static void write_wdl(TextBuffer *text, const Position *position, const SearchLine *line,
                      const UciOptions *options) {
    WdlEstimate chances;
    if (options->values[OPTION_SHOW_WDL] && chances_estimate(position, line, &chances)) {
        text_add_format(text, " wdl %d %d %d", chances.win, chances.draw, chances.loss);
    }
}

// Clients read "mate 0" as a loss for the side to move, so its win is given as the nearest there
// is.
static void write_game_over(TextBuffer *text, int score, const Position *position,
                            const UciOptions *options) {
    text_add(text, "info depth 0 score ");
    text_add(text, score > 0 ? "mate 1" : score < 0 ? "mate 0" : "cp 0");
    write_wdl(text, position, &(SearchLine){.score = score, .is_draw = score == 0}, options);
}

// One "info" line for each of the report's lines, or the score of a finished position. The last
// line has no break.
static void write_info(TextBuffer *text, const SearchReport *report, const Position *position,
                       const UciOptions *options, Microseconds elapsed) {
    if (report->line_count == 0) {
        write_game_over(text, report->lines[0].score, position, options);
    }
    double speed = (double)report->nodes * SECOND / (double)max_int64(elapsed, 1);
    for (int i = 0; i < report->line_count; i++) {
        const SearchLine *line = &report->lines[i];
        text_add_format(text, "%sinfo depth %d multipv %d score %s %d", i > 0 ? "\n" : "",
                        report->depth, i + 1, line->mate ? "mate" : "cp",
                        line->mate ? line->mate : line->score);
        write_wdl(text, position, line, options);
        text_add_format(text, " nodes %" PRIu64 " nps %.0f time %" PRId64 " pv ", report->nodes,
                        speed, elapsed / MILLISECOND);
        write_moves(text, line->moves, line->length, " ");
    }
}

void uci_send_best_move(const SearchReport *report) {
    if (!report || report->line_count == 0) {
        uci_reply("bestmove (none)");
        return;
    }
    const SearchLine *line = &report->lines[0];
    TextBuffer text = {0};
    text_add(&text, "bestmove ");
    write_moves(&text, line->moves, line->turn_length, ",");
    if (line->length > line->turn_length) {
        text_add_format(&text, " ponder %s",
                        coordinates_write(line->moves[line->turn_length]).text);
    }
    uci_reply_text(&text);
    if (text.has_failed) {
        uci_send_best_move(NULL);
    }
    free(text.chars);
}

#define INFO_INTERVAL (50 * MILLISECOND)

bool uci_search_open(UciSearch *search, Error *error) {
    search->lock = NEW_MUTEX;
    search->woken = NEW_CONDITION;
    search->answered = NEW_CONDITION;
    search->engine = engine_new(error);
    return search->engine != NULL;
}

static void wake_with(UciSearch *search, bool *flag) {
    mutex_lock(&search->lock);
    *flag = true;
    mutex_unlock(&search->lock);
    condition_signal(&search->woken);
}

void uci_search_close(UciSearch *search) {
    uci_search_finish(search);
    if (search->has_thread) {
        wake_with(search, &search->is_closing);
        thread_join(&search->thread);
    }
    engine_free(search->engine);
    proof_inputs_close(&search->inputs);
    history_free(&search->history);
    free(search->info.chars);
    free(search->store_path);
}

void uci_search_take_inputs(UciSearch *search, ProofInputs *inputs) {
    proof_inputs_close(&search->inputs);
    search->inputs = *inputs;
    *inputs = (ProofInputs){0};
    engine_forget(search->engine);
}

static bool is_on_clock(const UciSearch *search) {
    return search->go.limits[GO_WHITE_TIME + search->history.position.side] != NOT_GIVEN;
}

static void start_clock(UciSearch *search, Microseconds start) {
    const int64_t *limits = search->go.limits;
    const Position *position = &search->history.position;
    if (limits[GO_MOVE_TIME] != NOT_GIVEN) {
        timing_limit_to(&search->stop, start, limits[GO_MOVE_TIME] * MILLISECOND);
    }
    if (is_on_clock(search)) {
        PlayerClock clock = {
            .remaining = limits[GO_WHITE_TIME + position->side] * MILLISECOND,
            .increment = max_int64(limits[GO_WHITE_INCREMENT + position->side], 0) * MILLISECOND,
            .turns_to_go = (int)min_int64(limits[GO_MOVES_TO_GO], MAX_COUNTER),
            .overhead = search->options.values[OPTION_MOVE_OVERHEAD] * MILLISECOND,
        };
        timing_share_clock(&search->stop, start, &clock, position->rules);
    }
}

static void send_info(UciSearch *search, const SearchReport *report) {
    mutex_lock(&search->lock);
    text_clear(&search->info);
    write_info(&search->info, report, &search->history.position, &search->options,
               clock_now() - search->start);
    uci_reply_text(&search->info);
    mutex_unlock(&search->lock);
}

static void report_progress(void *context, const SearchReport *report) {
    UciSearch *search = context;
    Microseconds now = clock_now();
    if (now - search->last_info >= INFO_INTERVAL) {
        search->last_info = now;
        send_info(search, report);
    }
}

// In a request 0 is no limit, so a limit of 0 becomes 1.
static int64_t limit_or_none(const GoArguments *go, GoLimit limit, int64_t max) {
    return go->limits[limit] == NOT_GIVEN ? 0 : max_int64(1, min_int64(go->limits[limit], max));
}

// Analysis does not vary its openings. A search without a time limit counts as analysis, because it
// should be repeatable.
static bool is_analysis(const UciSearch *search) {
    const GoArguments *go = &search->go;
    bool has_time = is_on_clock(search) || go->limits[GO_MOVE_TIME] != NOT_GIVEN;
    return !has_time || search->options.values[OPTION_ANALYSE_MODE] || go->is_infinite ||
           go->limits[GO_MATE] != NOT_GIVEN || go->search_moves.count > 0;
}

static EngineTask make_task(UciSearch *search) {
    const GoArguments *go = &search->go;
    uint64_t nodes = (uint64_t)limit_or_none(go, GO_NODES, INT64_MAX);
    bool is_capped = search->max_nodes && (!nodes || search->max_nodes < nodes);
    int mate = (int)limit_or_none(go, GO_MATE, MATE_RANGE);
    // A search for a mate must end when there is none. The extra plies make up for reductions.
    int depth_for_mate = mate ? 2 * mate + 4 : 0;
    int depth = (int)limit_or_none(go, GO_DEPTH, MAX_SEARCH_DEPTH);
    return (EngineTask){
        .request = {.history = &search->history,
                    .first_moves = go->search_moves.count ? &go->search_moves : NULL,
                    .lines = search->options.values[OPTION_MULTI_PV],
                    .threads = search->options.values[OPTION_THREADS],
                    .depth = depth ? depth : depth_for_mate,
                    .mate = mate,
                    .nodes = is_capped ? search->max_nodes : nodes,
                    .seed = search->seed,
                    .stop = &search->stop,
                    .progress = report_progress,
                    .context = search},
        .hash_mb = search->options.values[OPTION_HASH],
        .level = uci_level(&search->options),
        .saves_time = is_on_clock(search) && !go->is_infinite,
        .varies_opening = search->options.values[OPTION_VARIED_OPENINGS] && !is_analysis(search),
        .opening_seed = search->opening_seed,
    };
}

static void wait_for_release(UciSearch *search) {
    mutex_lock(&search->lock);
    while ((search->go.is_infinite || search->go.is_ponder) && !search->stop.requested) {
        if (search->listener) {
            mutex_unlock(&search->lock);
            search->listener->listen(search->listener, search, true);
            mutex_lock(&search->lock);
        } else {
            condition_wait(&search->woken, &search->lock);
        }
    }
    mutex_unlock(&search->lock);
}

static Oracle oracle_for(UciSearch *search, bool is_repeatable) {
    Error error;
    if (capabilities_of(search->history.position.rules)->has_solver &&
        !proof_inputs_view_store(&search->inputs, search->store_path, is_repeatable, &error)) {
        uci_reply_error(&error);
    }
    return proof_inputs_oracle(&search->inputs);
}

static void run_search(UciSearch *search) {
    EngineTask task = make_task(search);
    task.oracle = oracle_for(search, task.request.nodes != 0);
    Error error;
    const SearchReport *report = engine_search(search->engine, &task, &error);
    // Mending could cost a game on time, so damage is only named.
    Error damage;
    if (task.oracle.stored && !store_check(task.oracle.stored, &damage)) {
        uci_reply_error(&damage);
    }
    proof_inputs_close_store(&search->inputs);
    if (report && report->warning.message[0]) {
        uci_reply_error(&report->warning);
    }
    if (report) {
        send_info(search, report);
    } else {
        uci_reply_error(&error);
    }
    wait_for_release(search);
    search->is_busy = false;
    uci_send_best_move(report);
}

static void run_perft(UciSearch *search) {
    PerftRequest request = {.depth = (int)min_int64(search->go.limits[GO_PERFT], MAX_PERFT_DEPTH),
                            .threads = 1,
                            .stop = &search->stop};
    PerftCounts counts;
    Error error;
    bool is_counted = perft_count(&search->history.position, &request, &counts, &error);
    search->is_busy = false;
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

static void answer(UciSearch *search) {
    if (search->go.limits[GO_PERFT] != NOT_GIVEN) {
        run_perft(search);
    } else {
        run_search(search);
    }
}

static void answer_until_closed(void *context) {
    UciSearch *search = context;
    mutex_lock(&search->lock);
    while (!search->is_closing) {
        if (search->owes_answer) {
            mutex_unlock(&search->lock);
            answer(search);
            mutex_lock(&search->lock);
            search->owes_answer = false;
            condition_signal(&search->answered);
        } else {
            condition_wait(&search->woken, &search->lock);
        }
    }
    mutex_unlock(&search->lock);
}

static void hear_client(Pacer *pacer) {
    UciSearch *search = (UciSearch *)pacer;
    search->listener->listen(search->listener, search, false);
}

bool uci_search_start(UciSearch *search, Microseconds start, Error *error) {
    stop_reset(&search->stop);
    text_clear(&search->info);
    free(search->store_path);
    const char *store_path = search->options.store_path;
    search->store_path = store_path ? strdup(store_path) : NULL;
    if (store_path && !search->store_path) {
        return FAIL_MEMORY(error);
    }
    search->start = search->last_info = start;
    if (!search->go.is_infinite && !search->go.is_ponder) {
        start_clock(search, start);
    }
    search->is_busy = true;
    if (search->listener) {
        search->pacer.yield = hear_client;
        search->stop.pacer = &search->pacer;
        answer(search);
        return true;
    }
    if (!search->has_thread) {
        search->thread = (Thread){answer_until_closed, search};
        search->has_thread = thread_start(&search->thread);
    }
    if (!search->has_thread) {
        search->is_busy = false;
        return FAIL(error, "cannot start the search: the system has no thread to give");
    }
    wake_with(search, &search->owes_answer);
    return true;
}

void uci_search_stop(UciSearch *search) {
    mutex_lock(&search->lock);
    search->stop.requested = true;
    condition_signal(&search->woken);
    mutex_unlock(&search->lock);
}

void uci_search_ponderhit(UciSearch *search) {
    mutex_lock(&search->lock);
    if (search->go.is_ponder && !search->stop.requested) {
        // Clients discard "info" while the engine ponders, and the search may already be over.
        if (search->info.length > 0) {
            uci_reply_text(&search->info);
        }
        search->go.is_ponder = false;
        start_clock(search, clock_now());
        condition_signal(&search->woken);
    }
    mutex_unlock(&search->lock);
}

bool uci_search_ends_by_itself(const UciSearch *search) {
    return go_is_bounded(&search->go, search->history.position.side);
}

void uci_search_finish(UciSearch *search) {
    if (!search->has_thread) {
        return;
    }
    if (!uci_search_ends_by_itself(search)) {
        uci_search_stop(search);
    }
    mutex_lock(&search->lock);
    while (search->owes_answer) {
        condition_wait(&search->answered, &search->lock);
    }
    mutex_unlock(&search->lock);
}
