#include "losing/solver/runner.h"

#include "base/threads.h"
#include "losing/solver/certify.h"
#include "losing/solver/solver.h"
#include "losing/solver/trail.h"

enum { ERRANDS_BEFORE_SPLIT = 8 };

void runner_forget(Runner *runner) {
    team_free(&runner->team);
    runner->team = (Team){0};
    free(runner->hint_log);
    runner->hint_log = NULL;
}

// Wins that rest on larger tables would be of no use.
static bool prepare(Runner *runner, const Errand *errand, Error *error) {
    int table_men = min_int(errand->table_men, runner->tables ? tables_men(runner->tables) : 0);
    Team *team = &runner->team;
    if (runner->hint_log && team->facts.referee.table_men == table_men) {
        return true;
    }
    runner_forget(runner);
    team->facts.referee = (Referee){runner->tables, table_men};
    team->node_limit = ALL_NODES;
    size_t bytes = (size_t)max_int(runner->hash_mb, LEAST_SOLVER_HASH_MB) << 20;
    runner->hint_log = team_create(team, threads_that_fit(runner->threads), bytes, error)
                           ? calloc(1, sizeof(HintLog))
                           : NULL;
    return runner->hint_log || FAIL(error, "cannot allocate %d MB of hash", runner->hash_mb);
}

static void split_if_large(const Team *team, const Errand *errand, ErrandResult *result) {
    const Node *node = team_find_node(team, &errand->question);
    int64_t enough = min_int64((int64_t)errand->nodes * ERRANDS_BEFORE_SPLIT, TOP_WORK);
    if (node && node_work(node) >= enough) {
        result->move_count = node_count(node);
        for (int i = 0; i < result->move_count; i++) {
            result->moves[i] = edge_numbers(node->edges[i]);
        }
    }
}

// A win that cannot be found again is not reported.
static bool prove(Team *team, const Errand *errand, ErrandResult *result, Error *error) {
    ProofText wins;
    if (!errand_claims(&errand->question, result, &wins, error)) {
        return false;
    }
    Proof *proof = NULL;
    bool is_done =
        wins.claim_count == 0 || certify(team, NULL, wins.claims, wins.claim_count, &proof, error);
    if (proof) {
        result->proof = proof->text.moves;
        result->proof_length = proof->text.length;
        proof->text.moves = NULL;
    } else if (wins.claim_count) {
        *result = (ErrandResult){.numbers = {1, 1}};
    }
    proof_free(proof);
    proof_text_free(&wins);
    return is_done;
}

bool runner_run(Runner *runner, const Errand *errand, const Stop *stop, ErrandResult *result,
                Error *error) {
    *result = (ErrandResult){0};
    if (!prepare(runner, errand, error)) {
        return false;
    }
    Team *team = &runner->team;
    team->stop = stop;
    uint64_t before = team->nodes;
    HintChannel channel = {team, runner->hint_log};
    Standing standing;
    if (!hints_apply(channel, &errand->question, errand->hints, error) ||
        !team_search(team, &errand->question, errand->nodes, &standing, error)) {
        return false;
    }
    result->numbers = standing.numbers;
    if (!numbers_are_settled(standing.numbers)) {
        split_if_large(team, errand, result);
    }
    bool is_done = prove(team, errand, result, error);
    result->hints = hints_gather(channel, &errand->question, errand->nodes);
    result->nodes = team->nodes - before;
    return is_done;
}
