// Shares the work between the goals and their depths. Each round has more effort than the last, and
// gives a share of it to every depth of every goal that is still open.
#include "series/solve/and_or.h"

enum {
    FIRST_EFFORT = 1024,
    EFFORT_GROWTH = 3,
    LEAST_ROOT_EFFORT = 256,
    HOLD_HALVINGS = 4,
    // An attempt may take so many times its effort. One that has only mates left to find gets more,
    // as it is surely heading for the end of its defences.
    OVERDRAFT = 4,
    LAST_DEFENCE_OVERDRAFT = 1024,
    FIRST_ENDING_CREDIT = 20000,
    // Of the estimate, which errs on the high side.
    ENDS_PER_MB = 1 << 20,
    ENDS_PER_NODE = 8,
};

#define MAX_EFFORT (UINT64_C(1) << 48)

static size_t sixteenths_of_hash(const SeriesProver *prover, size_t count) {
    return ((size_t)prover->hash_mb << 16) * count;
}

SeriesProver *series_prover_new(int hash_mb, Error *error) {
    SeriesProver *prover = calloc(1, sizeof *prover);
    if (!prover) {
        error_set(error, "out of memory");
        return NULL;
    }
    prover->hash_mb = max_int(hash_mb, 1);
    prover->endings = ending_cache_of(hash_mb / 4);
    prover->ending_credit = FIRST_ENDING_CREDIT;
    prover->walk_bytes = sixteenths_of_hash(prover, 10);
    prover->mate_search.exhaustive.table = &prover->no_mates;
    return prover;
}

void series_prover_free(SeriesProver *prover) {
    if (prover) {
        ending_cache_clear(&prover->endings);
        free(prover->mate_search.exhaustive.frames);
        free(prover->no_mates.entries);
        free(prover->entries);
        free(prover);
    }
}

// The tables serve one variant.
static bool prepare_tables(SeriesProver *prover, const Rules *rules) {
    if (prover->rules != rules) {
        free(prover->entries);
        free(prover->no_mates.entries);
        bool has_table = goal_table_create(prover, sixteenths_of_hash(prover, 1));
        bool has_mates =
            no_mate_table_create(&prover->no_mates, prover->hash_mb / 16, &(Error){""});
        prover->rules = has_table && has_mates ? rules : NULL;
    }
    return prover->rules != NULL;
}

static uint64_t ends_that_fit(int hash_mb) {
    return (uint64_t)max_int(hash_mb, 1) * ENDS_PER_MB;
}

bool series_is_too_large(const SeriesBoard *board, int hash_mb) {
    return SIMD_CHOOSE(ends_estimate)(board) > ends_that_fit(hash_mb) &&
           SIMD_CHOOSE(ends_estimate_fewest_replies)(board) > ends_that_fit(hash_mb);
}

// The work on one goal. Its depths count the series of the goal's side.
typedef struct GoalTask {
    Goal goal;
    int max_depth;       // 0 for a goal that is not pursued
    int refuted;         // the greatest depth that is too small
    int met_in;          // 0 until it is proved
    MoveLine line;       // of the proof
    MoveLine refutation; // at the depth `refuted`
} GoalTask;

typedef enum GoalIndex { MOVER_WINS, MOVER_LOSES, MOVER_HOLDS, OPPONENT_HOLDS, GOALS } GoalIndex;

typedef struct ProverRun {
    SeriesProver *prover;
    SeriesWorker *worker;
    const SeriesQuestion *question;
    uint64_t max_nodes; // the budget's own
    uint64_t last_node; // that, or the end of shortening
    uint64_t max_ends;
    bool wants_effort;
    GoalTask tasks[GOALS];
} ProverRun;

static int series_at(const ProverRun *run, const GoalTask *task, int depth) {
    const SeriesBoard *board = &run->question->start.board;
    return board->series + 2 * (depth - 1) + (task->goal.side != board->side);
}

static void record(const ProverRun *run, GoalTask *task, int depth, GoalResult result,
                   const MoveLine *line) {
    if (result.is_met == TRI_YES) {
        task->met_in = max_int((result.mate_series - series_at(run, task, 1)) / 2 + 1, 1);
        task->max_depth = task->goal.is_win ? task->met_in - 1 : 0;
        task->line = *line;
    } else if (result.is_met == TRI_NO) {
        task->refuted = depth;
        task->refutation = *line;
    }
}

static Tristate attempt(ProverRun *run, GoalTask *task, int depth, uint64_t effort) {
    const SeriesQuestion *question = run->question;
    MoveLine line;
    line.length = 0;
    GoalSearch search = {.prover = run->prover,
                         .worker = run->worker,
                         .goal = task->goal,
                         .has_ten_series = question->has_ten_series,
                         .horizon = series_at(run, task, depth),
                         .deadline = min_int(series_at(run, task, task->max_depth), MAX_SERIES),
                         .max_ends = run->max_ends,
                         .max_nodes = run->last_node,
                         .line = question->wants_line ? &line : NULL};
    int plies = search.horizon - question->start.board.series;
    uint64_t overdraft =
        task->goal.is_win && plies > 0 && plies <= 2 ? LAST_DEFENCE_OVERDRAFT : OVERDRAFT;
    uint64_t limit = run->worker->budget.nodes + effort * overdraft;
    series_worker_limit(run->worker, limit < run->last_node ? limit : run->last_node);
    GoalResult result = goal_search(&search, &question->start, effort);
    run->wants_effort |=
        result.is_met == TRI_UNKNOWN && (search.wants_effort || run->worker->budget.is_spent);
    series_worker_limit(run->worker, run->last_node);
    record(run, task, depth, result, &line);
    return result.is_met;
}

// A mate in two series gets the whole effort of a round. Deeper proofs and draws are rarer.
static uint64_t share_of(const ProverRun *run, const GoalTask *task, int depth, uint64_t effort) {
    int plies = series_at(run, task, depth) - run->question->start.board.series;
    int halvings = plies < 2 ? 1 : 3 * (plies - 1) / 2 * (plies > 2);
    return effort >> (halvings + (task->goal.is_win ? 0 : HOLD_HALVINGS));
}

// Returns whether it has proved something new.
static bool deepen(ProverRun *run, GoalTask *task, uint64_t effort) {
    for (int depth = task->refuted + 1; depth <= min_int(task->max_depth, MAX_PROOF_SERIES);
         depth++) {
        uint64_t share = share_of(run, task, depth, effort);
        if (share < LEAST_ROOT_EFFORT || run->worker->budget.is_spent) {
            run->wants_effort = true;
            return false;
        }
        if (attempt(run, task, depth, share) == TRI_YES) {
            run->wants_effort = true;
            return true;
        }
    }
    return false;
}

// A proof closes the goals that it contradicts, and may open another.
static void draw_conclusions(ProverRun *run, GoalIndex proved) {
    GoalTask *tasks = run->tasks;
    if (proved == MOVER_HOLDS) {
        tasks[MOVER_LOSES].max_depth = 0;
        tasks[OPPONENT_HOLDS].max_depth = MAX_SERIES;
        return;
    }
    for (GoalIndex other = 0; other < GOALS; other++) {
        tasks[other].max_depth *= other == proved;
    }
    uint64_t nodes = run->worker->budget.nodes;
    if (run->last_node == run->max_nodes && nodes < run->last_node &&
        run->question->shortening_nodes < run->last_node - nodes) {
        run->last_node = nodes + run->question->shortening_nodes;
        series_worker_limit(run->worker, run->last_node);
    }
}

static void run_rounds(ProverRun *run) {
    run->wants_effort = true;
    for (uint64_t effort = FIRST_EFFORT;
         run->wants_effort && effort < MAX_EFFORT && !run->worker->budget.is_spent;
         effort *= EFFORT_GROWTH) {
        run->wants_effort = false;
        for (GoalIndex index = 0; index < GOALS; index++) {
            GoalTask *task = &run->tasks[index];
            if (deepen(run, task, effort)) {
                draw_conclusions(run, index);
            }
        }
    }
}

static void report(const ProverRun *run, SeriesValue *value) {
    const GoalTask *tasks = run->tasks;
    const GoalTask *won = &tasks[tasks[MOVER_WINS].met_in ? MOVER_WINS : MOVER_LOSES];
    value->none_within =
        tasks[run->question->wanted == VERDICT_LOSS ? MOVER_LOSES : MOVER_WINS].refuted;
    if (won->met_in) {
        value->verdict = won == &tasks[MOVER_WINS] ? VERDICT_WIN : VERDICT_LOSS;
        value->wins_in = won->met_in;
        value->is_shortest = won->refuted == won->met_in - 1;
        value->none_within = won->refuted;
        // The defence that outlasts the shorter attempts is the longest that is known.
        bool has_outlasted = value->verdict == VERDICT_LOSS && won->refuted > 0;
        value->line = has_outlasted ? won->refutation : won->line;
    } else if (tasks[OPPONENT_HOLDS].met_in) {
        value->verdict = VERDICT_DRAW;
        value->line = tasks[MOVER_HOLDS].line;
    }
}

void series_prove(SeriesProver *prover, SeriesWorker *worker, const SeriesQuestion *question,
                  SeriesValue *value) {
    *value = (SeriesValue){VERDICT_UNKNOWN};
    const Budget *budget = &worker->budget;
    if (!series_worker_require(worker, prepare_tables(prover, question->start.board.rules))) {
        return;
    }
    Color mover = question->start.board.side;
    Verdict wanted = question->wanted;
    int depth = question->max_series ? min_int(question->max_series, MAX_SERIES) : MAX_SERIES;
    bool wants_any = wanted == VERDICT_UNKNOWN;
    bool wants_draw = (wants_any && !question->max_series) || wanted == VERDICT_DRAW;
    uint64_t ends = ends_that_fit(prover->hash_mb);
    uint64_t nodes = budget->max_nodes - budget->nodes;
    ProverRun run = {
        prover,
        worker,
        question,
        budget->max_nodes,
        budget->max_nodes,
        nodes < ends / ENDS_PER_NODE ? nodes * ENDS_PER_NODE : ends,
        .tasks = {
            [MOVER_WINS] = {{mover, true}, depth * (wants_any || wanted == VERDICT_WIN)},
            [MOVER_LOSES] = {{opponent_of(mover), true},
                             depth * (wants_any || wanted == VERDICT_LOSS)},
            [MOVER_HOLDS] = {{mover, false}, MAX_SERIES * wants_draw},
            [OPPONENT_HOLDS] = {{opponent_of(mover), false}},
        }};
    run_rounds(&run);
    series_worker_limit(worker, run.max_nodes);
    report(&run, value);
}
