#include "server/engines/jobs.h"

#include "io/diagnostics.h"
#include "io/position_json.h"
#include "io/proof_store.h"
#include "io/review_json.h"
#include "io/series_json.h"
#include "io/solver_json.h"
#include "losing/solver/solver.h"
#include "notation/coordinates.h"
#include "notation/san.h"
#include "series/solve/referee.h"
#include "study/reviewer.h"

#define PROGRESS_INTERVAL (100 * MILLISECOND)

#define REVIEW_TIME_FOR_PROOF SECOND

#define DEFENCES_TIME (2 * SECOND)

enum { SOLVER_HASH_FACTOR = 8, LISTED_DEFENCES = 12 };

static Oracle oracle_for(const EngineJob *job) {
    Oracle oracle = oracle_of(job->tablebase, (ProofSet){0});
    oracle.stored = job->stored;
    return oracle;
}

static bool is_progress_due(EngineJob *job, Microseconds interval) {
    Microseconds now = clock_now();
    bool is_due = now - job->last_progress >= interval;
    job->last_progress = is_due ? now : job->last_progress;
    return is_due;
}

static json_t *search_json(EngineJob *job, const SearchReport *report) {
    json_t *answer = report_json(&job->history.position, report);
    for (int i = 0; i < report->line_count; i++) {
        const SearchLine *line = &report->lines[i];
        json_object_set_new(
            json_array_get(json_object_get(answer, "lines"), (size_t)i), "san",
            san_line_json(job->history.position, line->moves, line->length, &job->failure));
    }
    return answer;
}

static void on_search_progress(void *context, const SearchReport *report) {
    EngineJob *job = context;
    if (is_progress_due(job, PROGRESS_INTERVAL)) {
        job->report_progress(job, search_json(job, report));
    }
}

// One visitor's search must not change another's, so each gets a new engine.
static json_t *run_search(EngineJob *job) {
    const JobRequest *request = &job->request;
    job->last_progress = clock_now() - PROGRESS_INTERVAL / 2;
    EngineTask task = {
        .request = {.history = &job->history,
                    .lines = request->lines,
                    .nodes = job->resources->nodes,
                    .seed = request->seed,
                    .stop = &job->stop,
                    .progress = request->kind == JOB_ANALYSIS ? on_search_progress : NULL,
                    .context = job},
        .oracle = oracle_for(job),
        .hash_mb = job->hash_mb,
        .level = request->level,
        .saves_time = request->kind == JOB_MOVE,
        .varies_opening = request->kind == JOB_MOVE,
        .opening_seed = request->seed,
    };
    Engine *engine = engine_new(&job->failure);
    const SearchReport *report = engine ? engine_search(engine, &task, &job->failure) : NULL;
    if (report && report->warning.message[0]) {
        print_warning("%s", report->warning.message);
    }
    json_t *answer = report ? search_json(job, report) : NULL;
    engine_free(engine);
    return answer;
}

static json_t *run_mate_finder(EngineJob *job) {
    const Position *position = &job->history.position;
    MateRequest request = {.position = position,
                           .wants_shortest = true,
                           .nodes = job->resources->nodes,
                           .stop = &job->stop};
    MateAnswer answer;
    return mate_find(&request, &answer, &job->failure)
               ? mate_with_san_json(position, &answer, &job->failure)
               : NULL;
}

static MateRequest limits_of(const EngineJob *job) {
    return (MateRequest){
        .hash_mb = job->hash_mb, .nodes = job->resources->nodes, .stop = &job->stop};
}

static json_t *run_safety(EngineJob *job) {
    MateRequest limits = limits_of(job);
    Safety safety;
    return safety_judge(&job->history, job->request.defender, &limits, &safety, &job->failure)
               ? safety_json(&safety, &job->failure)
               : NULL;
}

static json_t *run_waiver(EngineJob *job) {
    bool is_waived;
    return referee_find_waiver(&job->history, &job->pacer, &is_waived, &job->failure)
               ? json_boolean(is_waived)
               : NULL;
}

static json_t *run_defence(EngineJob *job) {
    MateRequest limits = limits_of(job);
    KeyReply reply;
    return key_answer(&job->history.position, &limits, &reply, &job->failure)
               ? key_reply_json(&job->history.position, &reply, &job->failure)
               : NULL;
}

// Plays any winning series in the job's history, and lists the defences from there. They get time
// of their own, since the proof may have taken it all.
static bool list_defences(EngineJob *job, SeriesSolveRequest request, const SeriesValue *value,
                          SeriesDefences *defences) {
    bool wins = value->verdict == VERDICT_WIN;
    request.max_series = value->wins_in - wins;
    if ((!wins && value->verdict != VERDICT_LOSS) || request.max_series == 0) {
        return true;
    }
    for (int i = 0; wins && i < value->line.length; i++) {
        if (!history_play(&job->history, value->line.moves[i], &job->failure)) {
            return false;
        }
    }
    if (request.nodes == 0) {
        job->stop.deadline = clock_now() + DEFENCES_TIME;
    }
    return series_defences_find(&request, LISTED_DEFENCES, defences, &job->failure);
}

static json_t *run_series_solver(EngineJob *job) {
    Position position = job->history.position;
    SeriesSolveRequest request = {.history = &job->history,
                                  .hash_mb = SOLVER_HASH_FACTOR * job->hash_mb,
                                  .nodes = job->resources->nodes,
                                  .stop = &job->stop,
                                  .wanted = job->request.max_series ? VERDICT_WIN : VERDICT_UNKNOWN,
                                  .max_series = job->request.max_series};
    SeriesSolution solution;
    SeriesDefences defences = {.is_exact = true};
    json_t *answer = series_solve(&request, &solution, &job->failure) &&
                             list_defences(job, request, &solution.value, &defences)
                         ? series_solution_json(&position, &solution, &job->history.position,
                                                &defences, &job->failure)
                         : NULL;
    series_defences_free(&defences);
    return answer;
}

static json_t *value_json(const OracleAnswer *answer) {
    const TablebaseValue *value = &answer->table_value;
    bool is_table = answer->has_table_value;
    return json_pack(
        "{ss so sb sb so so}", "verdict", verdict_name(answer->verdict), "wins_in",
        oracle_has_length(answer) ? wins_in_json(answer->verdict, answer->plies) : json_null(),
        "at_least", answer->is_lower_bound, "needs_tables", answer->needs_tables, "proof_nodes",
        answer->proof_size ? json_integer(answer->proof_size) : json_null(), "table",
        is_table ? json_pack("{si si}", "wdl", value->wdl, "dtz", value->dtz) : json_null());
}

static json_t *survey_json(const Position *position, const Oracle *oracle, json_t *moves,
                           Error *error) {
    LosingBoard board = losing_board_of(position);
    OracleSurvey survey;
    if (!oracle_survey(oracle, &board, clock_of(position), &survey, error)) {
        return NULL;
    }
    for (int i = 0; i < survey.move_count; i++) {
        Move move = losing_move_unpack(survey.moves[i].move);
        MoveText san;
        if (!san_write(position, move, &san, error)) {
            return NULL;
        }
        json_t *entry = value_json(&survey.moves[i]);
        json_object_update_new(
            entry, json_pack("{ss ss}", "uci", coordinates_write(move).text, "san", san.text));
        json_array_append_new(moves, entry);
    }
    return value_json(&survey.position);
}

static json_t *finished_game_json(Result result, Color mover) {
    Verdict verdict = result == RESULT_DRAW      ? VERDICT_DRAW
                      : result == win_for(mover) ? VERDICT_WIN
                                                 : VERDICT_LOSS;
    json_t *answer = value_json(&(OracleAnswer){verdict});
    json_object_set_new(answer, "wins_in", json_null());
    return answer;
}

static json_t *look_up_json(const History *history, const Oracle *oracle, Error *error) {
    const Position *position = &history->position;
    Outcome outcome;
    if (!referee_outcome(history, &outcome, error)) {
        return NULL;
    }
    int men = position_count_men(position);
    LosingBoard board = losing_board_of(position);
    bool is_open = outcome.result == RESULT_NONE;
    json_auto_t *moves = json_array();
    json_t *answer = is_open ? survey_json(position, oracle, moves, error)
                             : finished_game_json(outcome.result, position->side);
    if (answer) {
        json_object_update_new(
            answer,
            json_pack("{sO sb sb}", "moves", moves, "lacks_tables",
                      is_open && men <= USUAL_TABLE_MEN && !oracle_has_table(oracle, &board),
                      "has_repeats", is_open && claim_of(history).prior_count));
    }
    return answer;
}

static json_t *verdicts_json(EngineJob *job, const Oracle *oracle, Error *error) {
    const JobRequest *request = &job->request;
    json_auto_t *values = json_array();
    for (guint i = 0; i < request->positions->len; i++) {
        job->pacer.yield(&job->pacer);
        const ClockedBoard *asked = &g_array_index(request->positions, ClockedBoard, i);
        OracleSurvey survey;
        survey.position = (OracleAnswer){VERDICT_UNKNOWN};
        if (!g_array_index(request->withheld, bool, i) &&
            !oracle_survey(oracle, &asked->board, asked->clock, &survey, error)) {
            return NULL;
        }
        json_array_append_new(values, value_json(&survey.position));
    }
    return json_pack("{sO}", "values", values);
}

static json_t *run_look_up(EngineJob *job) {
    Oracle oracle = oracle_for(job);
    return job->request.positions ? verdicts_json(job, &oracle, &job->failure)
                                  : look_up_json(&job->history, &oracle, &job->failure);
}

// The pages know no rules, so the main line gets its SAN here.
static json_t *solver_report_json(EngineJob *job, const SolverReport *report) {
    json_t *answer = solver_json(report);
    Move moves[MAX_SOLVER_LINE];
    for (int i = 0; i < report->line.length; i++) {
        moves[i] = losing_move_unpack(report->line.steps[i].move);
    }
    if (report->line.length > 0) {
        json_object_set_new(
            json_object_get(answer, "main_line"), "san",
            san_line_json(job->history.position, moves, report->line.length, &job->failure));
    }
    return answer;
}

static void on_solver_progress(void *context, const SolverReport *report) {
    EngineJob *job = context;
    job->report_progress(job, solver_report_json(job, report));
}

static json_t *run_solver(EngineJob *job) {
    const JobResources *resources = job->resources;
    Oracle oracle = oracle_for(job);
    OracleAnswer stored;
    Error error;
    if (!store_recall(resources->store, &oracle, &job->history, &stored, &error)) {
        print_warning("the store of proofs: %s", error.message);
    }
    job->stored = oracle.stored;
    if (stored.verdict != VERDICT_UNKNOWN) {
        SolverReport report;
        solver_report_recalled(&report, &oracle, &job->history.position, &stored);
        return solver_json(&report);
    }
    SolverSetup setup = {.history = &job->history,
                         .oracle = oracle,
                         .threads = 1,
                         .hash_mb = SOLVER_HASH_FACTOR * job->hash_mb,
                         .report = on_solver_progress,
                         .context = job,
                         .judge = engine_judge};
    Solver *solver = solver_new(&setup, &job->failure);
    if (!solver) {
        return NULL;
    }
    on_solver_progress(job, solver_report(solver)); // tells the client that the wait is over
    bool is_done = solver_solve(solver, &job->stop, resources->nodes, &job->failure);
    json_t *answer = is_done ? solver_report_json(job, solver_report(solver)) : NULL;
    store_take_proof(resources->store, solver_free_but_proof(solver));
    return answer;
}

static bool begin_review(EngineJob *job, Reviewer *reviewer, Review *review) {
    const JobResources *resources = job->resources;
    if (!review_open(review, &job->history, &job->failure)) {
        return false;
    }
    for (ReviewStep *step = review->steps; step < review->steps + review->count; step++) {
        step->is_withheld = g_array_index(job->request.withheld, bool, step->ply);
    }
    *reviewer = reviewer_usual(engine_new(&job->failure), oracle_for(job), &job->stop);
    reviewer->task.request.nodes = resources->nodes;
    reviewer->task.hash_mb = job->hash_mb;
    reviewer->proof_sink = store_sink(resources->store);
    if (resources->nodes == 0) {
        reviewer->longest_search = job->request.time;
        reviewer->longest_proof = REVIEW_TIME_FOR_PROOF;
        reviewer->max_solver_mb = SOLVER_HASH_FACTOR * job->hash_mb;
    }
    return reviewer->engine && reviewer_begin(reviewer, review, &job->failure);
}

static json_t *review_progress_json(const Reviewer *reviewer) {
    size_t total = reviewer->review->count;
    size_t left = reviewer->stage == REVIEW_PROVING_AGAIN ? 0 : reviewer->steps_left;
    return json_pack("{ss sI sI so}", "stage",
                     reviewer->stage == REVIEW_SEARCHING ? "search" : "prove", "done",
                     (json_int_t)(total - left), "total", (json_int_t)total, "graph",
                     review_graph_json(reviewer->review));
}

static json_t *run_review(EngineJob *job) {
    Review review = {0};
    Reviewer reviewer = {0};
    bool went_well = begin_review(job, &reviewer, &review);
    // A report grows with the line, so that of a long line is sent less often.
    Microseconds interval = PROGRESS_INTERVAL * (int64_t)(1 + review.count / 1000);
    while (went_well && reviewer.stage != REVIEW_DONE && !job->stop.requested) {
        job->pacer.yield(&job->pacer);
        reviewer.deadline = job->resources->nodes
                                ? NEVER
                                : job->submitted + job->waited + MAX_REVIEW_SECONDS * SECOND;
        went_well = reviewer_step(&reviewer, &job->failure);
        if (went_well && reviewer.stage != REVIEW_DONE && is_progress_due(job, interval)) {
            job->report_progress(job, review_progress_json(&reviewer));
        }
    }
    json_t *answer = went_well && reviewer.stage == REVIEW_DONE
                         ? review_result_json(&review, &job->failure)
                         : NULL;
    reviewer_end(&reviewer);
    engine_free(reviewer.engine);
    review_free(&review);
    return answer;
}

// A move comes on time even if that leaves it less to think, down to an eighth. So a crowd of games
// makes the engine weaker, and not slower. Any other job gets all of its time.
static void limit_time(EngineJob *job) {
    const JobRequest *request = &job->request;
    Stop *stop = &job->stop;
    timing_limit_to(stop, job->submitted, request->time);
    if (request->clock.remaining > 0) {
        timing_share_clock(stop, job->submitted, &request->clock, job->history.position.rules);
    }
    if (request->kind == JOB_MOVE) {
        job->patience = (min_int64(stop->last_start, stop->deadline) - job->submitted) * 7 / 8;
    }
}

void engine_job_make_up_for(EngineJob *job, Microseconds wait) {
    Microseconds lost = min_int64(wait, job->patience);
    job->patience -= lost;
    job->waited += wait;
    job->stop.last_start += job->stop.last_start == NEVER ? 0 : wait - lost;
    job->stop.deadline += job->stop.deadline == NEVER ? 0 : wait - lost;
}

static json_t *run_by_kind(EngineJob *job) {
    switch (job->request.kind) {
    case JOB_WAIVER_IN_GAME:
    case JOB_WAIVER:
        return run_waiver(job);
    case JOB_MATE:
        return run_mate_finder(job);
    case JOB_SAFETY:
        return run_safety(job);
    case JOB_DEFEND:
        return run_defence(job);
    case JOB_LOOK_UP:
        return run_look_up(job);
    case JOB_REVIEW:
        return run_review(job);
    case JOB_SOLVE:
        return capabilities_of(job->history.start.rules)->has_solver ? run_solver(job)
                                                                     : run_series_solver(job);
    default:
        return run_search(job);
    }
}

// A store that cannot be read must not cost a game, so the job then goes ahead without it.
static void view_store(EngineJob *job) {
    Error error;
    if (capabilities_of(job->history.start.rules)->has_solver &&
        !(job->stored = store_view(job->resources->store, &error))) {
        print_warning("the store of proofs: %s", error.message);
    }
}

json_t *engine_job_run(EngineJob *job) {
    if (job->resources->nodes == 0 && job->request.kind != JOB_REVIEW) {
        limit_time(job);
    }
    engine_job_make_up_for(job, clock_now() - job->submitted);
    g_autoptr(HeldTables) held = site_tables_hold(job->resources->tables);
    job->tablebase = held->tablebase;
    view_store(job);
    json_t *result = run_by_kind(job);
    if (!job_is_in_game(job->request.kind)) {
        store_mend_if_damaged(job->resources->store, job->stored, job->tablebase);
    }
    return result;
}

bool engine_job_init(EngineJob *job, const JobResources *resources, const JobRequest *request,
                     Error *error) {
    job->resources = resources;
    job->request = *request;
    job->request.history = &job->history;
    job->request.withheld = request->withheld ? g_array_ref(request->withheld) : NULL;
    job->request.positions = request->positions ? g_array_ref(request->positions) : NULL;
    job->submitted = clock_now();
    stop_reset(&job->stop);
    job->stop.pacer = &job->pacer;
    return history_copy(&job->history, request->history, error);
}

void engine_job_clear(EngineJob *job) {
    g_clear_pointer(&job->request.withheld, g_array_unref);
    g_clear_pointer(&job->request.positions, g_array_unref);
    store_view_release(job->stored);
    history_free(&job->history);
}
