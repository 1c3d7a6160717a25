// The series player: an anytime search by generate and test, where a chess engine has alpha-beta.
// This file has what a search keeps, its threads and its reports; jobs.c has the work. In an exact
// ending the jobs run briefly, in case the tables take too long, and then those decide.
//
// A legal series is in the report before the first job starts, so the search may stop at any time.
#include "series/search/search.h"

#include <string.h>

#include "base/pages.h"
#include "series/ending/lone_king.h"
#include "series/search/jobs.h"
#include "series/solve/any_series.h"

enum {
    FIRST_ROUND_NODES_PER_MOVE = 100,
    MAX_ROUNDS = 40,
    NODES_BEFORE_TABLES = 8000,
    LOWEST_ENDING_SCORE = -3000,
};

static void free_threads(SeriesPlayer *player) {
    for (int i = 0; i < player->thread_count; i++) {
        series_worker_free(&player->threads[i].worker);
        free(player->threads[i].own_mate.exhaustive.frames);
        free(player->threads[i].opponent_mate.exhaustive.frames);
    }
    free(player->threads);
}

static void forget(void *state) {
    SeriesPlayer *player = state;
    ending_cache_clear(&player->endings);
    series_prover_free(player->prover);
    player->prover = NULL;
    player->remembered = NULL;
}

static void destroy(void *state) {
    SeriesPlayer *player = state;
    forget(player);
    free_threads(player);
    series_network_free(player->built_in);
    free(player->table.entries);
    free(player);
}

// The hash is taken only when a search needs it, which is too late to choose a smaller one.
static bool check_hash(int hash_mb, Error *error) {
    size_t bytes = (size_t)max_int(hash_mb, 1) << 20;
    void *trial = pages_new(bytes);
    bool fits = trial != NULL;
    pages_free(trial, bytes);
    return fits || FAIL(error, "cannot allocate %d MB of hash", hash_mb);
}

static void *create(int hash_mb, Error *error) {
    if (!check_hash(hash_mb, error)) {
        return NULL;
    }
    SeriesPlayer *player = calloc(1, sizeof *player);
    if (!player || !no_mate_table_create(&player->table, 0, error)) {
        free(player);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    player->hash_mb = hash_mb;
    player->endings = ending_cache_of(hash_mb);
    player->lock = NEW_MUTEX;
    return player;
}

static bool create_threads(SeriesPlayer *player, int count, Error *error) {
    if (player->thread_count != count) {
        free_threads(player);
        player->threads = calloc((size_t)count, sizeof *player->threads);
        player->thread_count = player->threads ? count : 0;
        for (int i = 0; i < player->thread_count; i++) {
            player->threads[i].worker = series_worker_of(count);
            player->threads[i].opponent_mate.exhaustive = (ExhaustiveSearch){&player->table};
            player->threads[i].own_mate.exhaustive =
                (ExhaustiveSearch){&player->table, random_mix((uint64_t)i)};
        }
    }
    return player->threads || FAIL_MEMORY(error);
}

static void write_series(SearchLine *line, const MoveLine *series) {
    line->turn_length = line->length = series->length;
    memcpy(line->moves, series->moves, (size_t)series->length * sizeof(Move));
}

// Any legal way to the end of the series, found at once in case there is time for no better.
static bool find_any_series(const SeriesPlayer *player, SearchLine *line, Error *error) {
    MoveLine series = {1, {player->request->first_moves->moves[0]}};
    bool is_found = line_complete(&player->start, &series, error);
    *line = (SearchLine){0};
    write_series(line, &series);
    return is_found;
}

// `mate` counts the winner's series, and is negative for a loss.
static void write_mate(SearchLine *line, int mate) {
    line->mate = mate;
    line->score = mate > 0 ? MATE_SCORE - (2 * mate - 1) : -(MATE_SCORE + 2 * mate);
}

static void update_report(const SeriesPlayer *player) {
    SearchReport *report = player->report;
    report->nodes = player->nodes;
    if (!player->wins_in) {
        candidates_report(&player->candidates, player->request->lines, report);
        return;
    }
    write_mate(&report->lines[0], player->wins_in);
    write_series(&report->lines[0], &player->win);
    report->line_count = 1;
}

// A round, which is reported as the depth, ends each time that the nodes have doubled. The first
// waits for the generator, however many nodes went into the search for a mate.
static bool is_round_over(const SeriesPlayer *player) {
    uint64_t first =
        (uint64_t)FIRST_ROUND_NODES_PER_MOVE * (uint64_t)(series_moves_left(&player->start) + 2);
    return player->wins_in > 0 ||
           (player->charges[JOB_GENERATE] > 0 && player->nodes >= first << player->round);
}

static void end_round(SeriesPlayer *player) {
    update_report(player);
    Budget all = {.nodes = player->nodes};
    bool goes_on = search_end_round(player->request, &all, ++player->round, player->report);
    player->is_settled = player->is_settled || !goes_on || player->round == MAX_ROUNDS;
}

// Progress is reported only from the caller's thread.
static void run_thread(void *state, int index) {
    SeriesPlayer *player = state;
    const SearchRequest *request = player->request;
    PlayerThread *thread = &player->threads[index];
    SeriesWorker *worker = &thread->worker;
    worker->random.state = random_mix(request->seed + (uint64_t)index) ^ series_key(&player->start);
    worker->budget =
        budget_share(request->stop, player->max_nodes, player->thread_count, &player->is_settled);
    worker->lacks_memory = false;
    jobs_start(player, thread);
    mutex_lock(&player->lock);
    while (!worker->budget.is_spent && !player->is_settled) {
        jobs_run_one(player, thread);
        if (index == 0 && is_round_over(player) &&
            (!worker->budget.is_spent || player->wins_in > 0)) {
            end_round(player);
        }
    }
    mutex_unlock(&player->lock);
}

static bool choose_evaluator(SeriesPlayer *player, Error *error) {
    const Rules *rules = player->start.rules;
    const SeriesKnowledge *given =
        player->request->knowledge ? player->request->knowledge : &(SeriesKnowledge){0};
    bool is_given = given->network && given->network->board_size == rules->size;
    if (!is_given && (!player->built_in || player->built_in->board_size != rules->size)) {
        series_network_free(player->built_in);
        player->built_in = series_network_built_in(rules, error);
    }
    player->evaluator = (SeriesEvaluator){is_given ? given->network : player->built_in,
                                          given->weights ? given->weights : weights_for(rules)};
    return player->evaluator.network != NULL;
}

static float own_margin_of(const SeriesPlayer *player) {
    SeriesBoard board = player->start;
    board.series = series_moves_left(&board);
    board.played = 0;
    Budget unlimited = budget_share(player->request->stop, 0, 1, NULL);
    return SIMD_CHOOSE(eval_series)(player->evaluator, &board, &unlimited)
        .judgement.outputs[OUTPUT_MARGIN];
}

static bool start_search(SeriesPlayer *player, const SearchRequest *request, Error *error) {
    MoveList legal;
    if (!position_moves(&request->history->position, NO_SQUARE, &legal, error)) {
        return false;
    }
    player->request = request;
    player->first_moves = request->first_moves->count < legal.count ? request->first_moves : NULL;
    player->start = series_board_of(&request->history->position);
    if (!choose_evaluator(player, error)) {
        return false;
    }
    player->confines =
        !request->mate_horizon && king_is_lone(&player->start, opponent_of(player->start.side));
    player->generator_width = 1;
    player->verdict = MATE_UNKNOWN;
    player->wins_in = 0;
    player->proof_nodes = FIRST_PROOF_NODES;
    player->nodes = 0;
    memset(player->charges, 0, sizeof player->charges);
    if (player->remembered != player->start.rules) {
        player->remembered = player->start.rules;
        memset(player->table.entries, 0, player->table.count * sizeof *player->table.entries);
        for (int i = 0; i < player->thread_count; i++) {
            player->threads[i].killers = (KillerTable){0};
        }
    }
    player->own_margin = player->confines ? 0 : own_margin_of(player);
    candidates_start(&player->candidates, player->evaluator.weights);
    return true;
}

static bool run_threads(SeriesPlayer *player, uint64_t max_nodes, Error *error) {
    player->max_nodes = max_nodes;
    player->is_settled = false;
    threads_run(player->thread_count, run_thread, player);
    update_report(player);
    return !player->threads[0].worker.lacks_memory || FAIL_MEMORY(error);
}

// The nodes that the request has left, where 0 is no limit.
static uint64_t nodes_left(const SeriesPlayer *player) {
    uint64_t limit = player->request->nodes;
    return limit == 0 ? 0 : limit > player->nodes ? limit - player->nodes : 1;
}

// The jobs' series stays where the tables have none, as when no series wins.
static void report_ending(SeriesPlayer *player, const SeriesValue *value) {
    SearchReport *report = player->report;
    SearchLine *line = &report->lines[0];
    if (value->line.length > 0) {
        write_series(line, &value->line);
        report->line_count = 1;
        // The jobs may have found a mate against their own series, but this one holds out.
        line->score = max_int(line->score, LOWEST_ENDING_SCORE);
    }
    if (value->verdict == VERDICT_WIN || value->verdict == VERDICT_LOSS) {
        write_mate(line, value->verdict == VERDICT_WIN ? value->wins_in : -value->wins_in);
    }
    for (int i = 0; value->verdict == VERDICT_DRAW && i < report->line_count; i++) {
        report->lines[i].score = 0;
        report->lines[i].is_draw = true;
    }
    report->nodes = player->nodes;
    if (value->verdict != VERDICT_UNKNOWN) {
        search_end_round(player->request, &(Budget){.nodes = player->nodes}, ++player->round,
                         report);
    }
}

static bool play_ending(SeriesPlayer *player, Error *error) {
    const SearchRequest *request = player->request;
    uint64_t first_nodes = request->nodes && request->nodes / 2 < NODES_BEFORE_TABLES
                               ? request->nodes / 2 + 1
                               : NODES_BEFORE_TABLES;
    if (!run_threads(player, first_nodes, error)) {
        return false;
    }
    if (player->wins_in > 0) {
        return true;
    }
    Budget budget = budget_share(request->stop, nodes_left(player), 1, NULL);
    EndingRequest ending = {&request->history->position, player->first_moves,
                            history_has_ten_series(request->history), &budget};
    SeriesValue value;
    if (!ending_solve(&player->endings, &ending, &value, error)) {
        return false;
    }
    player->nodes += budget.nodes;
    report_ending(player, &value);
    return true;
}

// Nothing is proved in a search of one round either, which is meant to end at once.
static bool is_at_full_strength(const SearchRequest *request) {
    return !request->noise && !request->mate_horizon && request->depth != 1;
}

// The tables of an exact ending and the prover take turns at the hash. The prover cannot keep to
// some first moves.
static bool share_hash(SeriesPlayer *player, Error *error) {
    const SearchRequest *request = player->request;
    bool is_exact = ending_is_exact(&request->history->position);
    player->can_prove = is_at_full_strength(request) && !is_exact && !player->first_moves &&
                        !series_is_too_large(&player->start, player->hash_mb);
    if (is_exact) {
        series_prover_free(player->prover);
        player->prover = NULL;
    } else if (player->can_prove && !player->prover) {
        ending_cache_clear(&player->endings);
        player->prover = series_prover_new(player->hash_mb, error);
    }
    return player->prover || !player->can_prove;
}

static bool search(void *state, const SearchRequest *request, SearchReport *report, Error *error) {
    SeriesPlayer *player = state;
    player->report = report;
    player->round = 0;
    report->line_count = 1;
    if (!create_threads(player, series_threads(request->threads), error) ||
        !start_search(player, request, error) || !share_hash(player, error) ||
        !find_any_series(player, &report->lines[0], error)) {
        return false;
    }
    return is_at_full_strength(request) && ending_is_exact(&request->history->position)
               ? play_ending(player, error)
               : run_threads(player, request->nodes, error);
}

const Searcher SERIES_SEARCHER = {create, destroy, forget, search};
