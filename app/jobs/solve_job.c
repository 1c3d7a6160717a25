#include "jobs/solve_job.h"

#include "notation/fen.h"
#include "rules/losing/rules.h"

static void append_hints(GByteArray *message, Hints hints) {
    message_append(message, hints.words, hints.count * sizeof *hints.words);
}

static Hints copy_hints(const uint8_t *bytes, size_t count) {
    return (Hints){g_memdup2(bytes, count * sizeof(uint64_t)), count};
}

// A job names the most men for which it has all endings, and its further endings one by one.
static void write_endings(json_t *head, const EndingSet *set) {
    _Static_assert(ALL_ENDINGS * sizeof "\"KKKvKK\", " < MAX_JOB_HEAD - 1024, "any set must fit");
    Ending endings[ALL_ENDINGS];
    endings_list(endings);
    int men = MAX_TABLE_MEN;
    for (int i = ALL_ENDINGS - 1; i >= 0; i--) {
        men = ending_set_has(set, &endings[i]) ? men : endings[i].count - 1;
    }
    json_t *names = json_array();
    for (int i = 0; i < ALL_ENDINGS; i++) {
        if (endings[i].count > men && ending_set_has(set, &endings[i])) {
            json_array_append_new(names, json_string(ending_name(&endings[i]).text));
        }
    }
    json_object_update_new(
        head, json_pack("{siso}", "table_men", men < MIN_TABLE_MEN ? 0 : men, "endings", names));
}

static bool read_endings(const Message *message, EndingSet *set, Error *error) {
    json_int_t men;
    const json_t *names = NULL;
    if (!message_unpack(message, error, "{sIs?o}", "table_men", &men, "endings", &names) ||
        !message_check_range("table_men", men, 0, MAX_TABLE_MEN, error)) {
        return false;
    }
    *set = ending_set_up_to((int)men);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        Ending ending;
        if (!ending_read(name ? name : "", &ending, error)) {
            return FAIL_AT(error, "endings");
        }
        ending_set_add(set, &ending);
    }
    return !names || json_is_array(names) || FAIL(error, "endings: expected a list");
}

GByteArray *solve_job_write(const SolveJob *job) {
    const DfpnQuery *query = &job->query;
    Position position = position_of_board(&query->board, query->clock);
    json_t *head = json_pack("{sssbsI}", "fen", fen_write(&position).text, "mover_attacks",
                             attacker_moves(query), "nodes", (json_int_t)job->nodes);
    write_endings(head, &job->endings);
    GByteArray *message = message_new(SOLVE_JOB, head);
    append_hints(message, job->hints);
    return message;
}

bool solve_job_read(const Message *message, SolveJob *job, Error *error) {
    const char *fen;
    int mover_attacks;
    EndingSet endings;
    json_int_t nodes;
    Position position;
    if (!message_unpack(message, error, "{sssbsI}", "fen", &fen, "mover_attacks", &mover_attacks,
                        "nodes", &nodes) ||
        !read_endings(message, &endings, error) ||
        !message_check_range("nodes", nodes, 1, MAX_JOB_NODES, error) ||
        !fen_read(&LOSING_RULES, fen, &position, error)) {
        return false;
    }
    LosingBoard board = losing_board_of(&position);
    if (losing_waiting_side_has_won(&board) || losing_count_moves(&board) == 0) {
        return FAIL(error, "the game is over at %s", fen);
    }
    if (message->size % sizeof(uint64_t) || message->size / sizeof(uint64_t) > MAX_HINT_WORDS) {
        return FAIL(error, "the job's hints have a wrong size");
    }
    Color attacker = mover_attacks ? board.side : opponent_of(board.side);
    *job = (SolveJob){{board, clock_of(&position), attacker, ANY_PLIES},
                      endings,
                      (uint64_t)nodes,
                      copy_hints(message->body, message->size / sizeof(uint64_t))};
    return true;
}

GByteArray *solve_reply_write(const SolveResult *result) {
    GByteArray *reply =
        message_new(SOLVE_JOB, json_pack("{sIsisi}", "nodes", (json_int_t)result->nodes, "moves",
                                         result->move_count, "hints", (int)result->hints.count));
    message_append(reply, &result->numbers, sizeof result->numbers);
    message_append(reply, result->moves, (size_t)result->move_count * sizeof *result->moves);
    append_hints(reply, result->hints);
    message_append(reply, result->proof, result->proof_length * sizeof *result->proof);
    return reply;
}

bool solve_reply_read(const Message *reply, SolveResult *result, Error *error) {
    json_int_t nodes;
    json_int_t moves;
    json_int_t hints;
    if (!message_unpack(reply, error, "{sIsIsI}", "nodes", &nodes, "moves", &moves, "hints",
                        &hints) ||
        !message_check_range("nodes", nodes, 0, MAX_JOB_NODES, error) ||
        !message_check_range("moves", moves, 0, MAX_LOSING_MOVES, error) ||
        !message_check_range("hints", hints, 0, MAX_HINT_WORDS, error)) {
        return false;
    }
    size_t hints_start = (size_t)(1 + moves) * sizeof(ProofNumbers);
    size_t proof_start = hints_start + (size_t)hints * sizeof(uint64_t);
    if (reply->size < proof_start || reply->size % sizeof(LosingMove)) {
        return FAIL(error, "the result is cut short");
    }
    *result = (SolveResult){.nodes = (uint64_t)nodes, .move_count = (int)moves};
    memcpy(&result->numbers, reply->body, sizeof(ProofNumbers));
    memcpy(result->moves, reply->body + sizeof(ProofNumbers), hints_start - sizeof(ProofNumbers));
    result->hints = copy_hints(reply->body + hints_start, (size_t)hints);
    result->proof = g_memdup2(reply->body + proof_start, reply->size - proof_start);
    result->proof_length = (reply->size - proof_start) / sizeof(LosingMove);
    return true;
}

GByteArray *solve_job_serve(JobSolver *solver, const Message *message, const Stop *stop,
                            Error *error) {
    SolveJob job = {0};
    SolveResult result = {0};
    bool is_done =
        solve_job_read(message, &job, error) && job_solver_run(solver, &job, stop, &result, error);
    GByteArray *reply = is_done && !stop_is_due(stop) ? solve_reply_write(&result) : NULL;
    free(job.hints.words);
    solve_result_clear(&result);
    return reply;
}

// The coordinator's side.

static GByteArray *assign(void *search, int worker, int threads) {
    SolveJob job;
    if (!job_search_assign(search, worker, threads, &job)) {
        return NULL;
    }
    GByteArray *message = solve_job_write(&job);
    free(job.hints.words);
    return message;
}

static bool accept_result(void *search, int worker, const Message *reply, Error *error) {
    SolveResult result = {0};
    bool is_accepted = solve_reply_read(reply, &result, error) &&
                       job_search_accept(search, worker, &result, error);
    solve_result_clear(&result);
    return is_accepted;
}

static void cancel(void *search, int worker) {
    job_search_cancel(search, worker);
}

static bool exchange(void *coordinator, JobSearch *search, Error *error) {
    JobSource source = {SOLVE_JOB, assign, accept_result, cancel, search};
    return coordinator_step(coordinator, &source, error);
}

ExternalSearch *remote_solve_new(Coordinator *coordinator, Error *error) {
    return job_search_new(exchange, coordinator, error);
}
