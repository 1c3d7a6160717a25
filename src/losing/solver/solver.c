#include "losing/solver/solver.h"

#include "base/threads.h"
#include "losing/solver/certify.h"
#include "losing/solver/checkpoint.h"
#include "losing/solver/report.h"
#include "losing/solver/top.h"
#include "rules/losing/rules.h"

#define REPORT_INTERVAL (200 * MILLISECOND)

enum {
    HOLD_MEMORY_PARTS = 8, // each side's hold may take one
    FIRST_TURN_NODES = 1000,
    TURNS_PER_DOUBLING = 8,
    LEAST_SHARE = 16, // the less likely winner gets one node in so many
    FIRST_HOLD_NODES = 20000,
    SMALL_ENDING_MEN = 4,
    LARGE_ENDING_MEN = 8,
};

// The attempt to prove that one side wins, or that it cannot.
typedef struct Attack {
    Fate fate;
    uint64_t dfpn_nodes;
    uint64_t hold_nodes;
    bool is_hold_too_large;
} Attack;

struct Solver {
    SolverSetup setup;
    ProofClaim claim;
    Network *network;
    DfpnPool pool;
    // These are by attacker, and the holds by defender.
    DfpnQuery queries[2];
    DfpnResult standings[2];
    Attack attacks[2];
    Hold holds[2];
    size_t hold_bytes;
    Top *top; // only with a crew
    Proof *proof;
    SolverReport report;
    Microseconds next_report;
    Inheritance inheritance;
};

static void update_report(Solver *solver) {
    report_search(&solver->report, &solver->pool, solver->queries, solver->standings,
                  solver->proof);
}

bool solver_save(Solver *solver, const char *path, Error *error) {
    return checkpoint_save(path, &solver->pool, &solver->claim, &solver->inheritance, error);
}

static void between_rounds(void *context) {
    Solver *solver = context;
    Microseconds now = clock_now();
    if (solver->setup.report && now >= solver->next_report) {
        update_report(solver);
        solver->setup.report(solver->setup.context, &solver->report);
        solver->next_report = now + REPORT_INTERVAL;
    }
}

static bool start(Solver *solver, Error *error) {
    const SolverSetup *setup = &solver->setup;
    if (setup->history->position.rules != &LOSING_RULES) {
        return FAIL(error, "only Losing Chess can be solved, not %s",
                    setup->history->position.rules->title);
    }
    solver->claim = claim_of(setup->history);
    for (Color attacker = WHITE; attacker <= BLACK; attacker++) {
        solver->queries[attacker] =
            (DfpnQuery){losing_board_of(&setup->history->position),
                        clock_of(&setup->history->position), attacker, ANY_PLIES};
        solver->standings[attacker].numbers = (ProofNumbers){1, 1};
    }
    solver->next_report = clock_now() + REPORT_INTERVAL;
    solver->inheritance.hash_mb = max_int(setup->hash_mb, LEAST_SOLVER_HASH_MB);
    size_t bytes = (size_t)solver->inheritance.hash_mb << 20;
    solver->hold_bytes = bytes / HOLD_MEMORY_PARTS;
    DfpnPool *pool = &solver->pool;
    *pool = (DfpnPool){
        .shared.oracle = setup->oracle, .between_rounds = between_rounds, .context = solver};
    claim_find_repeats(&solver->claim, &pool->shared.repeats);
    if (!(solver->network = network_load(NULL, error))) {
        return false;
    }
    if (!dfpn_pool_create(pool, solver->network, threads_that_fit(setup->threads),
                          bytes - 2 * solver->hold_bytes, error)) {
        return FAIL(error, "cannot allocate %d MB of hash", setup->hash_mb);
    }
    if (setup->checkpoint &&
        !checkpoint_load(setup->checkpoint, pool, &solver->claim, &solver->inheritance, error)) {
        return false;
    }
    update_report(solver);
    solver->top = setup->crew ? top_new(pool, solver->queries, solver->standings, error) : NULL;
    return solver->top || !setup->crew;
}

Solver *solver_new(const SolverSetup *setup, Error *error) {
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    solver->setup = *setup;
    if (!start(solver, error)) {
        solver_free(solver);
        return NULL;
    }
    return solver;
}

void solver_free(Solver *solver) {
    if (solver) {
        top_free(solver->top);
        inheritance_close(&solver->inheritance);
        dfpn_pool_free(&solver->pool);
        free(solver->network);
        hold_free(&solver->holds[WHITE]);
        hold_free(&solver->holds[BLACK]);
        proof_free(solver->proof);
        free(solver);
    }
}

Proof *solver_free_but_proof(Solver *solver) {
    Proof *proof = solver->proof;
    solver->proof = NULL;
    solver_free(solver);
    return proof;
}

const SolverReport *solver_report(const Solver *solver) {
    return &solver->report;
}

const Proof *solver_proof(const Solver *solver) {
    return solver->proof;
}

static ProofNumbers numbers_of(const Solver *solver, Color attacker) {
    return attacker_numbers(&solver->standings[attacker], &solver->queries[attacker]);
}

static bool has_dfpn_given_up(const Solver *solver, Color attacker) {
    return numbers_of(solver, attacker).delta == 0;
}

static bool can_go_on(const Solver *solver, Color attacker) {
    const Attack *attack = &solver->attacks[attacker];
    return attack->fate == FATE_OPEN &&
           !(attack->is_hold_too_large && has_dfpn_given_up(solver, attacker));
}

// Each side's share of the nodes follows its odds, as the proof numbers give them.
static Color next_attacker(const Solver *solver) {
    Color mover = solver->queries->board.side;
    Color other = opponent_of(mover);
    if (!can_go_on(solver, mover) || !can_go_on(solver, other)) {
        return can_go_on(solver, mover) ? mover : other;
    }
    double odds[2];
    double spent[2];
    for (Color side = WHITE; side <= BLACK; side++) {
        ProofNumbers numbers = numbers_of(solver, side);
        odds[side] = fmax((double)numbers.delta / numbers.phi, 1 / LARGEST_NUMBER);
        spent[side] = (double)(solver->attacks[side].dfpn_nodes + solver->attacks[side].hold_nodes);
    }
    double ratio = fmin(fmax(odds[mover] / odds[other], 1.0 / LEAST_SHARE), LEAST_SHARE);
    return spent[mover] <= ratio * spent[other] ? mover : other;
}

// Sets of positions are small enough only in endings, or where no line leads anywhere.
static bool is_time_for_hold(const Solver *solver, Color attacker) {
    const Attack *attack = &solver->attacks[attacker];
    int men = bb_count(losing_occupied(&solver->queries->board));
    uint64_t parts = men <= SMALL_ENDING_MEN ? 1 : LEAST_SHARE;
    return has_dfpn_given_up(solver, attacker) ||
           (!attack->is_hold_too_large && men <= LARGE_ENDING_MEN &&
            (attack->hold_nodes + FIRST_HOLD_NODES) * parts < attack->dfpn_nodes);
}

// Each try starts afresh, with as many nodes as all before it.
static bool try_hold(Solver *solver, Color attacker, Error *error) {
    Attack *attack = &solver->attacks[attacker];
    uint64_t before = solver->pool.nodes;
    HoldLimits limits = {attack->hold_nodes + FIRST_HOLD_NODES, solver->hold_bytes};
    HoldEnd end;
    if (!hold_search(&solver->holds[opponent_of(attacker)], &solver->pool,
                     &solver->queries[attacker], limits, &end, error)) {
        return false;
    }
    attack->hold_nodes += solver->pool.nodes - before;
    attack->is_hold_too_large = end == HOLD_OUT_OF_ROOM;
    attack->fate = end == HOLD_FOUND ? FATE_HELD : end == HOLD_REFUTED ? FATE_WON : FATE_OPEN;
    return true;
}

static bool try_win(Solver *solver, Color attacker, Error *error) {
    Attack *attack = &solver->attacks[attacker];
    uint64_t before = solver->pool.nodes;
    uint64_t nodes = FIRST_TURN_NODES + attack->dfpn_nodes / TURNS_PER_DOUBLING;
    if (!dfpn_pool_search(&solver->pool, &solver->queries[attacker], nodes,
                          &solver->standings[attacker], error)) {
        return false;
    }
    attack->dfpn_nodes += solver->pool.nodes - before;
    attack->fate = numbers_of(solver, attacker).phi == 0 ? FATE_WON : FATE_OPEN;
    return true;
}

// Errands for either side may come back meanwhile.
static bool try_win_by_crew(Solver *solver, Color attacker, Error *error) {
    if (!top_take_turn(solver->top, solver->setup.crew, attacker, error)) {
        return false;
    }
    for (Color side = WHITE; side <= BLACK; side++) {
        Attack *attack = &solver->attacks[side];
        attack->dfpn_nodes = top_nodes(solver->top, side);
        attack->fate = numbers_of(solver, side).phi == 0 ? FATE_WON : attack->fate;
    }
    return true;
}

static bool take_turn(Solver *solver, Color attacker, Error *error) {
    if (is_time_for_hold(solver, attacker)) {
        return try_hold(solver, attacker, error);
    }
    return (solver->top ? try_win_by_crew : try_win)(solver, attacker, error);
}

static bool settle_by_facts(Solver *solver, Error *error) {
    for (Color attacker = WHITE; attacker <= BLACK; attacker++) {
        const DfpnQuery *query = &solver->queries[attacker];
        Ruling ruling;
        if (!dfpn_pool_decide(&solver->pool, &query->board, query->clock, attacker, &ruling,
                              error)) {
            return false;
        }
        Attack *attack = &solver->attacks[attacker];
        attack->fate = attack->fate == FATE_OPEN ? ruling.fate : attack->fate;
    }
    return true;
}

static Verdict verdict_so_far(const Solver *solver) {
    Color mover = solver->queries->board.side;
    Fate own = solver->attacks[mover].fate;
    Fate other = solver->attacks[opponent_of(mover)].fate;
    if (own == FATE_WON || other == FATE_WON) {
        return own == FATE_WON ? VERDICT_WIN : VERDICT_LOSS;
    }
    return own == FATE_HELD && other == FATE_HELD ? VERDICT_DRAW : VERDICT_UNKNOWN;
}

static bool search(Solver *solver, Error *error) {
    for (;;) {
        if (!settle_by_facts(solver, error)) {
            return false;
        }
        Color attacker = next_attacker(solver);
        if (verdict_so_far(solver) != VERDICT_UNKNOWN || !can_go_on(solver, attacker) ||
            dfpn_pool_must_stop(&solver->pool)) {
            return true;
        }
        if (!take_turn(solver, attacker, error)) {
            return false;
        }
        between_rounds(solver);
    }
}

// Keeps the new proof unless it is longer than the last.
static bool make_proof(Solver *solver, Error *error) {
    Proof *proof;
    if (!certify(&solver->pool, solver->holds, &solver->claim, 1, &proof, error)) {
        return false;
    }
    if (!proof || (solver->proof && proof->nodes->plies >= solver->report.plies)) {
        proof_free(proof);
        return true;
    }
    proof_free(solver->proof);
    solver->proof = proof;
    return report_proof(&solver->report, proof, &solver->pool.shared, error);
}

static void set_limits(DfpnPool *pool, const Stop *stop, uint64_t nodes) {
    pool->stop = stop;
    pool->node_limit = nodes && nodes < ALL_NODES - pool->nodes ? pool->nodes + nodes : ALL_NODES;
}

bool solver_solve(Solver *solver, const Stop *stop, uint64_t nodes, Error *error) {
    set_limits(&solver->pool, stop, nodes);
    if (!search(solver, error)) {
        return false;
    }
    solver->claim.verdict = verdict_so_far(solver);
    if (solver->claim.verdict != VERDICT_UNKNOWN && !solver->proof && !make_proof(solver, error)) {
        return false;
    }
    solver->report.is_exhausted = !solver->proof && !dfpn_pool_must_stop(&solver->pool);
    update_report(solver);
    return true;
}

bool solver_shorten(Solver *solver, const Stop *stop, uint64_t nodes, Error *error) {
    set_limits(&solver->pool, stop, nodes);
    DfpnQuery query = solver->queries[claim_goals(&solver->claim).goals[0].side];
    query.spared_men = max_int(solver->pool.shared.oracle.table_men - 1, 0);
    while (solver->report.plies > 0 && !dfpn_pool_must_stop(&solver->pool)) {
        query.plies = min_int(min_int(query.plies, solver->report.plies), MAX_WIN_PLIES) - 1;
        DfpnResult standing;
        if (!dfpn_pool_search(&solver->pool, &query, ALL_NODES, &standing, error)) {
            return false;
        }
        if (attacker_numbers(&standing, &query).phi != 0) {
            break;
        }
        if (!make_proof(solver, error)) {
            return false;
        }
    }
    update_report(solver);
    return true;
}
