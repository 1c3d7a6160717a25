// A series has too many forms to enumerate, so the player keeps a list of candidate series, and
// each thread repeatedly takes whichever job has had least of its share of the nodes:
// - Find mate: one more step of the mate finder, for the player's own mate.
// - Generate: a beam search for new candidates, wider each time.
// - Test: a search for the opponent's mate after one candidate, twice as wide as its last.
// - Look ahead: a search for the opponent's best reply to one candidate, likewise.
// - Prove: the solver's search for a forced mate over several series, twice as long each time.
//
// A lone king has no mate and no reply worth a search, so against it nothing is tested or looked
// ahead. A test or a lookahead that the budget cuts short does not count as passed.
#include "series/search/jobs.h"

#include <math.h>

enum {
    EXHAUSTIVE_SHARE = 1,
    // The longest replies that a mate test searches exhaustively, on 8x8 and on 16x16.
    LONGEST_PROVED_8 = 7,
    LONGEST_PROVED_16 = 5,
    GROWTH_PERCENT = 25,  // of the generator's width, from one run to the next
    RESTART_DIVISOR = 64, // and what it is divided by after the widest that fits in memory
    SPARE_GENERATED = 3,
    NODES_PER_JOB = 4,
    CHARGE_PER_STEP = 12,
    SHARE_UNIT = 8,        // what a share is multiplied by, before it is halved at most three times
    PROMISING_SCORE = 250, // below it, a forced win is seldom sought
};

static const uint64_t MOST_PROOF_NODES = UINT64_C(1) << 40;

void jobs_start(const SeriesPlayer *player, PlayerThread *thread) {
    const SearchRequest *request = player->request;
    killers_start(&thread->killers, player->start.series);
    mate_search_start(
        &thread->own_mate,
        &(MateBeamRequest){&player->start, player->first_moves, 1, request->mate_horizon},
        EXHAUSTIVE_SHARE);
    thread->lookahead.evaluator = player->evaluator;
    thread->lookahead.max_mate_moves = request->mate_horizon;
    thread->lookahead.has_ten_series = history_has_ten_series(request->history);
    thread->lookahead.killers = &thread->killers;
    thread->has_tried_killers = player->first_moves != NULL;
}

static void record_win(SeriesPlayer *player, int wins_in, const MoveLine *line) {
    if (!player->wins_in || wins_in < player->wins_in) {
        player->wins_in = wins_in;
        player->win = *line;
        player->is_settled = true;
    }
}

static void record_verdict(SeriesPlayer *player, MateVerdict verdict, const MoveLine *mate) {
    player->verdict = player->verdict == MATE_UNKNOWN ? verdict : player->verdict;
    if (verdict == MATE_FOUND) {
        record_win(player, 1, mate);
    }
}

// The last search may have found the mate already, when it looked ahead.
static void find_mate(SeriesPlayer *player, PlayerThread *thread) {
    mutex_unlock(&player->lock);
    bool is_known = !thread->has_tried_killers &&
                    killers_refute(killers_for(&thread->killers, &player->start), &thread->worker,
                                   &player->start, &thread->mate);
    thread->has_tried_killers = true;
    MateVerdict verdict =
        is_known ? MATE_FOUND : mate_search_step(&thread->own_mate, &thread->worker, &thread->mate);
    mutex_lock(&player->lock);
    record_verdict(player, verdict, &thread->mate);
}

// The prover keeps what it learns, so each attempt goes on from the last, as the next search does.
static void prove(SeriesPlayer *player, PlayerThread *thread) {
    const History *history = player->request->history;
    SeriesWorker *worker = &thread->worker;
    uint64_t nodes = player->proof_nodes;
    player->proof_nodes *= 2;
    player->can_prove = false;
    mutex_unlock(&player->lock);
    SeriesQuestion question = {series_state_of(&history->position), history_has_ten_series(history),
                               VERDICT_WIN, .shortening_nodes = nodes, .wants_line = true};
    uint64_t limit = worker->budget.max_nodes;
    uint64_t end = worker->budget.nodes + nodes;
    series_worker_limit(worker, end < limit ? end : limit);
    SeriesValue value;
    series_prove(player->prover, worker, &question, &value);
    series_worker_limit(worker, limit);
    mutex_lock(&player->lock);
    player->can_prove = value.verdict == VERDICT_UNKNOWN && nodes < MOST_PROOF_NODES;
    if (value.verdict == VERDICT_WIN && value.line.length > 0) {
        record_win(player, value.wins_in, &value.line);
    }
}

static void generate(SeriesPlayer *player, PlayerThread *thread) {
    const SearchRequest *request = player->request;
    int width = player->generator_width;
    int widest = beam_max_width(&thread->worker.beam, series_moves_left(&player->start));
    player->generator_width =
        width < widest ? width + 1 + width * GROWTH_PERCENT / 100 : 1 + widest / RESTART_DIVISOR;
    SeriesState root = series_state_of(&request->history->position);
    // An earlier search's killers may refute every series, and the report still needs one.
    KillerMates none;
    none.count = none.used = 0;
    bool needs_any = width > 1 && player->candidates.count == 0;
    GeneratorRequest wanted = {
        player->evaluator,
        &player->start,
        player->first_moves,
        needs_any ? &none : killers_against(&thread->killers, &player->start),
        width,
        request->noise / 4,
        min_int(request->lines + SPARE_GENERATED + width / 2, MAX_GENERATED),
        history_has_ten_series(request->history) && series_may_be_tenth(&root)};
    mutex_unlock(&player->lock);
    int count =
        player->confines
            ? SIMD_CHOOSE(confine_king)(&thread->worker, &wanted, thread->generated, &thread->mate)
            : SIMD_CHOOSE(generate_series)(&thread->worker, &wanted, thread->generated);
    mutex_lock(&player->lock);
    if (player->confines && thread->mate.length > 0) {
        record_verdict(player, MATE_FOUND, &thread->mate);
    }
    for (ScoredSeries *series = thread->generated; series < thread->generated + count; series++) {
        series->score +=
            random_below(&thread->worker.random, 2 * request->noise + 1) - request->noise;
        candidates_add(&player->candidates, series);
    }
}

// Tries the killers, then a mate beam, and where the reply is short the exhaustive search too.
static MateVerdict find_refutation(const SeriesPlayer *player, PlayerThread *thread,
                                   const SeriesBoard *end, int width) {
    if (killers_refute(killers_for(&thread->killers, end), &thread->worker, end, &thread->mate)) {
        return MATE_FOUND;
    }
    bool is_short = end->series <= (end->rules->size == 8 ? LONGEST_PROVED_8 : LONGEST_PROVED_16);
    MateBeamRequest beam = {end, NULL, width, player->request->mate_horizon};
    mate_search_start(&thread->opponent_mate, &beam, is_short);
    MateVerdict verdict = mate_search_step(&thread->opponent_mate, &thread->worker, &thread->mate);
    if (verdict == MATE_FOUND) {
        killers_add(killers_for(&thread->killers, end), &thread->mate);
    }
    return verdict;
}

// A busy candidate keeps its series and its counts, so they may be read without the lock.
static void test_candidate(SeriesPlayer *player, PlayerThread *thread, SeriesCandidate *candidate) {
    candidate->is_busy = true;
    mutex_unlock(&player->lock);
    MateVerdict verdict =
        find_refutation(player, thread, &candidate->series.end, 1 << candidate->tests);
    mutex_lock(&player->lock);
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
    mutex_unlock(&player->lock);
    SeriesState root = series_state_of(&player->request->history->position);
    SeriesState child = {candidate->series.end, series_clock_after(&root, &candidate->series.end)};
    const ScoredSeries *reply = lookahead_search(&thread->lookahead, &thread->worker, &child,
                                                 1 << candidate->lookaheads, 0);
    mutex_lock(&player->lock);
    candidate->is_busy = false;
    if (!thread->worker.budget.is_spent) {
        candidates_record_reply(&player->candidates, candidate, reply);
    }
}

// A search for a mate that the network holds to be far off gets less of its share.
static int share_for_margin(const SeriesWeights *weights, int share, float margin) {
    enum { MOST_HALVINGS = 3 };
    int excess = (int)(fminf(fmaxf(margin, 0), LONGEST_THREAT) * MOVE_COST) - weights->far_margin;
    return share * SHARE_UNIT >> clamp_int((excess + MOVE_COST - 1) / MOVE_COST, 0, MOST_HALVINGS);
}

// Each job's share of the nodes for now, which is 0 if it has nothing to do.
static void find_shares(const SeriesPlayer *player, SeriesCandidate *const subjects[PLAYER_JOBS],
                        int shares[PLAYER_JOBS]) {
    const SeriesWeights *weights = player->evaluator.weights;
    const SeriesCandidate *tested = subjects[JOB_TEST];
    float tested_margin = tested && tested->tests >= TESTS_BEFORE_LOOKAHEAD
                              ? tested->series.evaluation.judgement.outputs[OUTPUT_MARGIN]
                              : 0;
    shares[JOB_FIND_MATE] = player->verdict == MATE_UNKNOWN
                                ? share_for_margin(weights, weights->mate_share, player->own_margin)
                                : 0;
    shares[JOB_GENERATE] = weights->generate_share * SHARE_UNIT;
    shares[JOB_TEST] = tested ? share_for_margin(weights, weights->test_share, tested_margin) : 0;
    shares[JOB_LOOK_AHEAD] = subjects[JOB_LOOK_AHEAD] ? weights->lookahead_share * SHARE_UNIT : 0;
    shares[JOB_PROVE] =
        !player->can_prove
            ? 0
            : weights->prove_share *
                  (candidates_best_score(&player->candidates) < PROMISING_SCORE ? 1 : SHARE_UNIT);
}

// The job that is furthest below its share.
static PlayerJob choose_job(SeriesPlayer *player, SeriesCandidate *subjects[PLAYER_JOBS]) {
    if (!player->confines) {
        subjects[JOB_TEST] = candidates_select(&player->candidates, false);
        subjects[JOB_LOOK_AHEAD] = candidates_select(&player->candidates, true);
    }
    int shares[PLAYER_JOBS];
    find_shares(player, subjects, shares);
    PlayerJob chosen = PLAYER_JOBS;
    for (PlayerJob job = 0; job < PLAYER_JOBS; job++) {
        if (shares[job] > 0 &&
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
    if (job == JOB_PROVE) {
        return player->proof_nodes;
    }
    int width = job == JOB_FIND_MATE ? thread->own_mate.beam.width
                : job == JOB_TEST    ? 1 << subject->tests
                                     : 0;
    return (uint64_t)width * (uint64_t)min_int(player->start.series, MAX_BEAM_MOVES) *
           CHARGE_PER_STEP;
}

void jobs_run_one(SeriesPlayer *player, PlayerThread *thread) {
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
    } else if (job == JOB_LOOK_AHEAD) {
        look_ahead(player, thread, subjects[job]);
    } else {
        prove(player, thread);
    }
    budget_spend(budget, NODES_PER_JOB);
    uint64_t nodes = budget->nodes - before;
    player->nodes += nodes;
    player->charges[job] += nodes > charge ? nodes - charge : 0;
}
