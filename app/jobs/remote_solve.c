#include "jobs/remote_solve.h"

#include "jobs/solve_job.h"
#include "losing/solver/top.h"

typedef struct Turn {
    Top *top;
    Color attacker;
} Turn;

static GByteArray *assign(void *context, int worker, int threads) {
    const Turn *turn = context;
    Errand errand;
    if (!top_assign(turn->top, turn->attacker, worker, threads, &errand)) {
        return NULL;
    }
    GByteArray *job = solve_job_write(&errand);
    free(errand.hints.words);
    return job;
}

static bool accept_result(void *context, int worker, const Message *reply, Error *error) {
    const Turn *turn = context;
    ErrandResult result;
    if (!solve_reply_read(reply, &result, error)) {
        return false;
    }
    bool is_accepted = top_accept(turn->top, worker, &result, error);
    errand_result_clear(&result);
    return is_accepted;
}

static void cancel(void *context, int worker) {
    const Turn *turn = context;
    top_cancel(turn->top, worker);
}

static bool exchange(void *coordinator, Top *top, Color attacker, Error *error) {
    Turn turn = {top, attacker};
    Employer employer = {SOLVE_JOB, assign, accept_result, cancel, &turn};
    return coordinator_step(coordinator, &employer, error);
}

Crew remote_solve_crew(Coordinator *coordinator) {
    return (Crew){exchange, coordinator};
}
