// The series player: an anytime search by generate and test, where a chess engine has alpha-beta. A
// series has too many forms to enumerate, so the player keeps a list of candidate series, and each
// thread repeatedly takes whichever of four jobs has had least of its share of the nodes:
// - Find mate: one more step of the mate finder, for the player's own mate.
// - Generate: a beam search for new candidates, wider each time.
// - Test: a search for the opponent's mate after one candidate, twice as wide as its last.
// - Look ahead: a search for the opponent's best reply to one candidate, likewise.
//
// A lone king has no mate and no reply worth a search, so against it only the first two jobs run.
// In an exact ending the jobs run briefly, in case the tables take too long, and then those decide.
//
// A legal series is in the report before the first job starts, so the search may stop at any time.
// A test or a lookahead that the budget cuts short does not count as passed.
#include "series/search/search.h"

#include <pthread.h>
#include <string.h>

#include "series/ending/ending.h"
#include "series/ending/lone_king.h"
#include "series/search/player.h"
#include "series/solve/any_series.h"

enum {
    FIRST_ROUND_NODES_PER_MOVE = 100,
    MAX_ROUNDS = 40,
    EXHAUSTIVE_SHARE = 1,
    // The longest replies that a mate test searches exhaustively, on 8x8 and on 16x16.
    LONGEST_PROVED_8 = 5,
    LONGEST_PROVED_16 = 3,
    GROWTH_PERCENT = 25,  // of the generator's width, from one run to the next
    RESTART_DIVISOR = 64, // and what it is divided by after the widest that fits in memory
    SPARE_GENERATED = 3,
    MAX_GENERATED = 48, // series in one run
    NODES_PER_JOB = 4,
    CHARGE_PER_STEP = 12,
    NODES_BEFORE_TABLES = 8000,
    LOWEST_ENDING_SCORE = -3000,
};

typedef enum PlayerJob {
    JOB_FIND_MATE,
    JOB_GENERATE,
    JOB_TEST,
    JOB_LOOK_AHEAD,
    PLAYER_JOBS
} PlayerJob;

typedef struct PlayerThread {
    SeriesWorker worker;
    MateSearch own_mate;      // for the player's mate
    MateSearch opponent_mate; // and the opponent's
    KillerMates killers;
    Lookahead lookahead;
    ScoredSeries generated[MAX_GENERATED];
    MoveLine mate;
} PlayerThread;

typedef struct SeriesPlayer {
    PlayerThread *threads;
    int thread_count;
    const SearchRequest *request;
    const MoveList *first_moves; // NULL for all
    SeriesBoard start;
    bool confines;      // a lone king
    uint64_t max_nodes; // of this run of the threads; 0 for no limit
    NoMateTable table;
    EndingCache endings;
    atomic_bool is_settled;
    pthread_mutex_t lock; // for the rest
    CandidateList candidates;
    uint64_t nodes;
    uint64_t charges[PLAYER_JOBS]; // the nodes that each job has used of its share
    int generator_width;
    MateVerdict verdict; // on the player's own mate
    MoveLine mate;
    SearchReport *report;
    int round;
} SeriesPlayer;

static void record_verdict(SeriesPlayer *player, MateVerdict verdict, const MoveLine *mate) {
    if (player->verdict == MATE_UNKNOWN && verdict != MATE_UNKNOWN) {
        player->verdict = verdict;
        player->mate = *mate;
        player->is_settled = player->is_settled || verdict == MATE_FOUND;
    }
}

static void find_mate(SeriesPlayer *player, PlayerThread *thread) {
    pthread_mutex_unlock(&player->lock);
    MateVerdict verdict = mate_search_step(&thread->own_mate, &thread->worker, &thread->mate);
    pthread_mutex_lock(&player->lock);
    record_verdict(player, verdict, &thread->mate);
}

static bool reaches_ten_series(const SeriesPlayer *player, const SeriesBoard *end) {
    const History *history = player->request->history;
    const Position *start = &history->position;
    bool has_captured =
        bb256_count(series_occupied(end)) < bb256_count(series_occupied(&player->start));
    bool has_moved_pawn = bb256_any(bb256_without(player->start.men.pawns, end->men.pawns));
    return history_has_ten_series(history) && !has_captured && !has_moved_pawn &&
           start->clock + (start->played == 0) >= TEN_SERIES;
}

static void generate(SeriesPlayer *player, PlayerThread *thread) {
    const SearchRequest *request = player->request;
    int width = player->generator_width;
    int widest = beam_max_width(&thread->worker.beam, series_moves_left(&player->start));
    player->generator_width =
        width < widest ? width + 1 + width * GROWTH_PERCENT / 100 : 1 + widest / RESTART_DIVISOR;
    GeneratorRequest wanted = {
        player->candidates.weights,
        &player->start,
        player->first_moves,
        &thread->killers,
        width,
        request->noise / 4,
        min_int(request->lines + SPARE_GENERATED + width / 2, MAX_GENERATED)};
    pthread_mutex_unlock(&player->lock);
    int count =
        player->confines
            ? SIMD_CHOOSE(confine_king)(&thread->worker, &wanted, thread->generated, &thread->mate)
            : SIMD_CHOOSE(generate_series)(&thread->worker, &wanted, thread->generated);
    pthread_mutex_lock(&player->lock);
    if (player->confines && thread->mate.length > 0) {
        record_verdict(player, MATE_FOUND, &thread->mate);
    }
    for (ScoredSeries *series = thread->generated; series < thread->generated + count; series++) {
        series->is_draw |= reaches_ten_series(player, &series->end);
        series->score +=
            random_below(&thread->worker.random, 2 * request->noise + 1) - request->noise;
        candidates_add(&player->candidates, series);
    }
}

// Tries the killers, then a mate beam, and where the reply is short the exhaustive search too.
static MateVerdict find_refutation(const SeriesPlayer *player, PlayerThread *thread,
                                   const SeriesBoard *end, int width) {
    if (killers_refute(&thread->killers, &thread->worker, end, &thread->mate)) {
        return MATE_FOUND;
    }
    bool is_short = end->series <= (end->rules->size == 8 ? LONGEST_PROVED_8 : LONGEST_PROVED_16);
    MateBeamRequest beam = {end, NULL, width, player->request->mate_horizon};
    mate_search_start(&thread->opponent_mate, &beam, is_short);
    MateVerdict verdict = mate_search_step(&thread->opponent_mate, &thread->worker, &thread->mate);
    if (verdict == MATE_FOUND) {
        killers_add(&thread->killers, &thread->mate);
    }
    return verdict;
}

// A busy candidate keeps its series and its counts, so they may be read without the lock.
static void test_candidate(SeriesPlayer *player, PlayerThread *thread, SeriesCandidate *candidate) {
    candidate->is_busy = true;
    pthread_mutex_unlock(&player->lock);
    MateVerdict verdict =
        find_refutation(player, thread, &candidate->series.end, 1 << candidate->tests);
    pthread_mutex_lock(&player->lock);
    candidate->is_busy = false;
    candidate->is_refuted = verdict == MATE_FOUND;
    if (candidate->is_refuted) {
        candidate->reply = thread->mate;
    } else if (!thread->worker.budget.is_spent) {
        candidates_record_survival(&player->candidates, candidate, verdict == MATE_NONE);
    }
}

static void look_ahead(SeriesPlayer *player, PlayerThread *thread, SeriesCandidate *candidate) {
    candidate->is_busy = true;
    pthread_mutex_unlock(&player->lock);
    const ScoredSeries *reply = lookahead_search(
        &thread->lookahead, &thread->worker, &candidate->series.end, 1 << candidate->lookaheads, 0);
    pthread_mutex_lock(&player->lock);
    candidate->is_busy = false;
    if (!thread->worker.budget.is_spent) {
        candidates_record_reply(&player->candidates, candidate, reply);
    }
}

// The job that is furthest below its share, of those that have something to do.
static PlayerJob choose_job(SeriesPlayer *player, SeriesCandidate *subjects[PLAYER_JOBS]) {
    const SeriesWeights *weights = player->candidates.weights;
    const int shares[PLAYER_JOBS] = {weights->mate_share, weights->generate_share,
                                     weights->test_share, weights->lookahead_share};
    if (!player->confines) {
        subjects[JOB_TEST] = candidates_select(&player->candidates, false);
        subjects[JOB_LOOK_AHEAD] = candidates_select(&player->candidates, true);
    }
    const bool is_open[PLAYER_JOBS] = {player->verdict == MATE_UNKNOWN, true,
                                       subjects[JOB_TEST] != NULL,
                                       subjects[JOB_LOOK_AHEAD] != NULL};
    PlayerJob chosen = PLAYER_JOBS;
    for (PlayerJob job = 0; job < PLAYER_JOBS; job++) {
        if (is_open[job] &&
            (chosen == PLAYER_JOBS || player->charges[job] * (uint64_t)shares[chosen] <
                                          player->charges[chosen] * (uint64_t)shares[job])) {
            chosen = job;
        }
    }
    return chosen;
}

// The least that a job counts against its share. A mate beam that finds no plan ends at once. If
// that were free, beams would soon be so wide that the first one with a plan took all the time.
static uint64_t least_charge(const SeriesPlayer *player, const PlayerThread *thread, PlayerJob job,
                             const SeriesCandidate *subject) {
    int width = job == JOB_FIND_MATE ? thread->own_mate.beam.width
                : job == JOB_TEST    ? 1 << subject->tests
                                     : 0;
    return (uint64_t)width * (uint64_t)min_int(player->start.series, MAX_BEAM_MOVES) *
           CHARGE_PER_STEP;
}

// Does one job. The lock must be held, and each job releases it while it searches.
static void run_job(SeriesPlayer *player, PlayerThread *thread) {
    SeriesCandidate *subjects[PLAYER_JOBS] = {NULL};
    PlayerJob job = choose_job(player, subjects);
    uint64_t charge = least_charge(player, thread, job, subjects[job]);
    player->charges[job] += charge;
    Budget *budget = &thread->worker.budget;
    uint64_t before = budget->nodes;
    if (job == JOB_FIND_MATE) {
        find_mate(player, thread);
    } else if (job == JOB_GENERATE) {
        generate(player, thread);
    } else if (job == JOB_TEST) {
        test_candidate(player, thread, subjects[job]);
    } else {
        look_ahead(player, thread, subjects[job]);
    }
    budget_spend(budget, NODES_PER_JOB);
    uint64_t nodes = budget->nodes - before;
    player->nodes += nodes;
    player->charges[job] += nodes > charge ? nodes - charge : 0;
}

static void free_threads(SeriesPlayer *player) {
    for (int i = 0; i < player->thread_count; i++) {
        series_worker_free(&player->threads[i].worker);
        free(player->threads[i].own_mate.exhaustive.frames);
        free(player->threads[i].opponent_mate.exhaustive.frames);
    }
    free(player->threads);
}

static void forget(void *state) {
    ending_cache_clear(&((SeriesPlayer *)state)->endings);
}

static void destroy(void *state) {
    SeriesPlayer *player = state;
    forget(player);
    free_threads(player);
    free(player->table.entries);
    pthread_mutex_destroy(&player->lock);
    free(player);
}

// The hash holds only the tables of exact endings.
static void *create(int hash_mb, Error *error) {
    SeriesPlayer *player = calloc(1, sizeof *player);
    if (!player || !no_mate_table_create(&player->table, 0, error)) {
        free(player);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    player->endings = ending_cache_of(hash_mb);
    pthread_mutex_init(&player->lock, NULL);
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

static void update_report(const SeriesPlayer *player) {
    SearchReport *report = player->report;
    report->nodes = player->nodes;
    if (player->verdict != MATE_FOUND) {
        candidates_report(&player->candidates, player->request->lines, report);
        return;
    }
    SearchLine *line = &report->lines[0];
    line->score = MATE_SCORE - 1;
    line->mate = 1;
    write_series(line, &player->mate);
    report->line_count = 1;
}

// A round, which is reported as the depth, ends each time that the nodes have doubled. The first
// waits for the generator, however many nodes went into the search for a mate.
static bool is_round_over(const SeriesPlayer *player) {
    uint64_t first =
        (uint64_t)FIRST_ROUND_NODES_PER_MOVE * (uint64_t)(series_moves_left(&player->start) + 2);
    return player->verdict == MATE_FOUND ||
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
    thread->killers.count = 0;
    mate_search_start(
        &thread->own_mate,
        &(MateBeamRequest){&player->start, player->first_moves, 1, request->mate_horizon},
        EXHAUSTIVE_SHARE);
    lookahead_start(&thread->lookahead, player->candidates.weights, request->mate_horizon);
    pthread_mutex_lock(&player->lock);
    while (!worker->budget.is_spent && !player->is_settled) {
        run_job(player, thread);
        if (index == 0 && is_round_over(player) &&
            (!worker->budget.is_spent || player->verdict == MATE_FOUND)) {
            end_round(player);
        }
    }
    pthread_mutex_unlock(&player->lock);
}

static bool start_search(SeriesPlayer *player, const SearchRequest *request, Error *error) {
    MoveList legal;
    if (!position_moves(&request->history->position, NO_SQUARE, &legal, error)) {
        return false;
    }
    player->request = request;
    player->first_moves = request->first_moves->count < legal.count ? request->first_moves : NULL;
    player->start = series_board_of(&request->history->position);
    player->confines =
        !request->mate_horizon && king_is_lone(&player->start, opponent_of(player->start.side));
    player->generator_width = 1;
    player->verdict = MATE_UNKNOWN;
    player->nodes = 0;
    memset(player->charges, 0, sizeof player->charges);
    memset(player->table.entries, 0, player->table.count * sizeof *player->table.entries);
    candidates_start(&player->candidates,
                     request->knowledge ? request->knowledge : weights_for(player->start.rules));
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
    if (value->verdict == VERDICT_WIN) {
        line->mate = value->wins_in;
        line->score = MATE_SCORE - (2 * value->wins_in - 1);
    } else if (value->verdict == VERDICT_LOSS) {
        line->mate = -value->wins_in;
        line->score = -(MATE_SCORE - 2 * value->wins_in);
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
    if (player->verdict == MATE_FOUND) {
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

// Only at full strength, and not in a search of one round, which is meant to end at once.
static bool uses_tables(const SearchRequest *request) {
    return !request->noise && !request->mate_horizon && request->depth != 1 &&
           ending_is_exact(&request->history->position);
}

static bool search(void *state, const SearchRequest *request, SearchReport *report, Error *error) {
    SeriesPlayer *player = state;
    player->report = report;
    player->round = 0;
    report->line_count = 1;
    if (!create_threads(player, series_threads(request->threads), error) ||
        !start_search(player, request, error) ||
        !find_any_series(player, &report->lines[0], error)) {
        return false;
    }
    return uses_tables(request) ? play_ending(player, error)
                                : run_threads(player, request->nodes, error);
}

const Searcher SERIES_SEARCHER = {create, destroy, forget, search};
