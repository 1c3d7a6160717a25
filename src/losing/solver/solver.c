// The solver's driver. Df-pn (dfpn.simd.c) answers only whether one side, the attacker, wins. So it
// is run for each side, in turns that grow longer, and the side with the better proof numbers gets
// more of the nodes. Where df-pn finds no win, the draw search (draw_search.c) tries to prove that
// there is none. The position is won once one attack succeeds, and drawn once both are held.
//
// None of these searches is trusted: a verdict is reported only after its proof has been extracted
// (extract.c) and has passed the checker.
#include "losing/solver/solver.h"

#include "base/threads.h"
#include "losing/solver/extract.h"
#include "losing/solver/network.h"
#include "losing/solver/state.h"
#include "rules/losing/rules.h"

enum {
    DRAW_MEMORY_DIVISOR = 8, // each side's draw search may take an eighth of the hash
    FIRST_TURN_NODES = 1000,
    TURN_GROWTH_DIVISOR = 8, // a turn adds an eighth to the nodes that its side has had
    MAX_SHARE_RATIO = 48,    // between the nodes of the likelier search and of the other
    EXPECTED_SHARE_RATIO = 256,
    JUDGED_SHARE_RATIO = 4,
    DRAW_SHARE_RATIO = 16,
    DOUBTFUL_NODES = 1 << 22,
    CLEAR_LEAD = 8,
    LEAST_PROOF_MB = 64,
    SMALL_ENDING_MEN = 4,
    LARGE_ENDING_MEN = 8,
};

// The life of a solver.

static SavedSearch saved_search(Solver *solver) {
    return (SavedSearch){&solver->pool, &solver->claim, solver->draw_searches, &solver->loaded};
}

bool solver_save(Solver *solver, const char *path, Error *error) {
    SavedSearch search = saved_search(solver);
    return checkpoint_save(path, &search, error);
}

// A short search may have little hash for the sake of speed, which should not cut its proof up.
static int proof_memory_mb(const SolverSetup *setup) {
    return setup->keeper ? max_int(setup->hash_mb, LEAST_PROOF_MB) : USUAL_PROOF_MEMORY_MB;
}

static void between_rounds(void *solver) {
    solver_report_progress(solver);
}

static bool start(Solver *solver, Error *error) {
    const SolverSetup *setup = &solver->setup;
    if (setup->history->position.rules != &LOSING_RULES) {
        return FAIL(error, "only Losing Chess can be solved, not %s",
                    setup->history->position.rules->title);
    }
    solver->claim = claim_of(setup->history);
    for (Color attacker = WHITE; attacker <= BLACK; attacker++) {
        solver->roots.queries[attacker] =
            (DfpnQuery){losing_board_of(&setup->history->position),
                        clock_of(&setup->history->position), attacker, ANY_PLIES};
        solver->roots.results[attacker].numbers = (ProofNumbers){1, 1};
        ForcedLine line = {solver->roots.queries[attacker]};
        SIMD_CHOOSE(dfpn_play_forced_line)(&line);
        solver->first_choices[attacker] = line.end;
    }
    solver->next_report = clock_now() + REPORT_INTERVAL;
    solver->loaded.max_hash_mb = max_int(setup->hash_mb, LEAST_SOLVER_HASH_MB);
    size_t bytes = (size_t)solver->loaded.max_hash_mb << 20;
    solver->draw_bytes = bytes / DRAW_MEMORY_DIVISOR;
    DfpnPool *pool = solver->roots.pool = &solver->pool;
    *pool = (DfpnPool){.shared = {setup->oracle, .ending_nodes = solver->ending_nodes},
                       .between_rounds = between_rounds,
                       .context = solver};
    claim_find_repeats(&solver->claim, &pool->shared.repeats);
    if (!(solver->network = solver_network_load(setup->network, error))) {
        return false;
    }
    if (!dfpn_pool_create(pool, solver->network, threads_that_fit(setup->threads),
                          bytes - 2 * solver->draw_bytes, error)) {
        return FAIL(error, "cannot allocate %d MB of hash", setup->hash_mb);
    }
    SavedSearch saved = saved_search(solver);
    if ((setup->checkpoint &&
         !checkpoint_load(setup->checkpoint, &saved, solver->draw_bytes, error)) ||
        (setup->keeper && !subproofs_start(&solver->subproofs, setup->keeper, pool, &solver->claim,
                                           proof_memory_mb(setup), error))) {
        return false;
    }
    solver_update_report(solver);
    return true;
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
        if (solver->loaded.file) {
            fclose(solver->loaded.file);
        }
        dfpn_pool_free(&solver->pool);
        subproofs_free(&solver->subproofs);
        length_search_free(solver->shortening.search);
        network_free(solver->network);
        draw_search_free(&solver->draw_searches[WHITE]);
        draw_search_free(&solver->draw_searches[BLACK]);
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

// The search.

// The attacker's proof number as phi, and its disproof number as delta.
static ProofNumbers numbers_of(const Solver *solver, Color attacker) {
    return attacker_numbers(&solver->roots.results[attacker], &solver->roots.queries[attacker]);
}

static bool has_dfpn_given_up(const Solver *solver, Color attacker) {
    return numbers_of(solver, attacker).delta == 0;
}

static bool can_go_on(const Solver *solver, Color attacker) {
    const SolverAttack *attack = &solver->attacks[attacker];
    return attack->fate == FATE_OPEN &&
           !(attack->is_draw_too_large && has_dfpn_given_up(solver, attacker));
}

// How many times the other side's proof number exceeds the mover's.
static double movers_lead(const Solver *solver) {
    Color mover = solver->roots.queries->board.side;
    double numbers[2];
    for (Color side = WHITE; side <= BLACK; side++) {
        numbers[side] =
            smaller(larger(numbers_of(solver, side).phi, 1 / LARGEST_NUMBER), LARGEST_NUMBER);
    }
    return numbers[opponent_of(mover)] / numbers[mover];
}

// Whether a long search has given neither side a clear lead. A small one favours the side to move,
// and after 1. e3 it would do so for ever.
static bool is_doubtful(const Solver *solver) {
    double lead = movers_lead(solver);
    return solver->pool.nodes >= DOUBTFUL_NODES && fmax(lead, 1 / lead) < CLEAR_LEAD &&
           !has_dfpn_given_up(solver, WHITE) && !has_dfpn_given_up(solver, BLACK);
}

static void judge_if_doubtful(Solver *solver) {
    if (!solver->is_judged && solver->setup.judge && is_doubtful(solver)) {
        Position position = claim_position(&solver->claim);
        solver->score = solver->setup.judge(&position);
        solver->is_judged = true;
    }
}

// The nodes that the side to move is to get, for each of its opponent's.
static double movers_share(const Solver *solver) {
    Color mover = solver->roots.queries->board.side;
    Color other = opponent_of(mover);
    Verdict expected = solver->setup.expected;
    if (expected != VERDICT_UNKNOWN &&
        !has_dfpn_given_up(solver, expected == VERDICT_WIN ? mover : other)) {
        return expected == VERDICT_WIN ? EXPECTED_SHARE_RATIO : 1.0 / EXPECTED_SHARE_RATIO;
    }
    double lead = movers_lead(solver);
    double share = fmin(fmax(lead * lead, 1.0 / MAX_SHARE_RATIO), MAX_SHARE_RATIO);
    if (solver->score && is_doubtful(solver)) {
        return solver->score > 0 ? fmax(share, JUDGED_SHARE_RATIO)
                                 : fmin(share, 1.0 / JUDGED_SHARE_RATIO);
    }
    return share;
}

Color solver_likelier_winner(const Solver *solver) {
    Color mover = solver->roots.queries->board.side;
    return movers_share(solver) >= 1 ? mover : opponent_of(mover);
}

static Color next_attacker(const Solver *solver) {
    Color mover = solver->roots.queries->board.side;
    Color other = opponent_of(mover);
    if (!can_go_on(solver, mover) || !can_go_on(solver, other)) {
        return can_go_on(solver, mover) ? mover : other;
    }
    double spent[2];
    for (Color side = WHITE; side <= BLACK; side++) {
        spent[side] = (double)(solver->roots.nodes[side] + solver->attacks[side].draw_nodes);
    }
    return spent[mover] <= movers_share(solver) * spent[other] ? mover : other;
}

// A closed set is small enough to find only in an ending, or where df-pn has run out of lines to
// try.
static bool is_time_for_draw_search(const Solver *solver, Color attacker) {
    const SolverAttack *attack = &solver->attacks[attacker];
    int men = bb_count(losing_occupied(&solver->roots.queries->board));
    uint64_t ratio = men <= SMALL_ENDING_MEN ? 1 : DRAW_SHARE_RATIO;
    return has_dfpn_given_up(solver, attacker) ||
           (!attack->is_draw_too_large && men <= LARGE_ENDING_MEN &&
            (attack->draw_nodes + FIRST_DRAW_NODES) * ratio < solver->roots.nodes[attacker]);
}

// A turn has as many nodes as all before it in this run.
static bool try_draw(Solver *solver, Color attacker, Error *error) {
    SolverAttack *attack = &solver->attacks[attacker];
    uint64_t before = solver->pool.nodes;
    DrawSearchEnd end;
    if (!draw_search_run(&solver->draw_searches[opponent_of(attacker)], &solver->pool,
                         &solver->roots.queries[attacker], attack->draw_nodes + FIRST_DRAW_NODES,
                         solver->draw_bytes, &end, error)) {
        return false;
    }
    attack->draw_nodes += solver->pool.nodes - before;
    attack->is_draw_too_large = end == DRAW_SEARCH_OUT_OF_MEMORY;
    attack->fate = end == DRAW_SEARCH_HELD      ? FATE_HELD
                   : end == DRAW_SEARCH_REFUTED ? FATE_WON
                                                : FATE_OPEN;
    return true;
}

// The open defence with the least proof number, or NO_EDGE.
static int easiest_defence(const Node *node) {
    int easiest = NO_EDGE;
    float least = INFINITY;
    for (int i = 0; node && i < node_count(node); i++) {
        ProofNumbers numbers = edge_numbers(node->edges[i]);
        if (!numbers_are_settled(numbers) && numbers.phi < least) {
            least = numbers.phi;
            easiest = i;
        }
    }
    return easiest;
}

// A defence that it refutes goes to the store at once.
static bool search_easiest_defence(Solver *solver, const DfpnQuery *root, uint64_t nodes,
                                   Error *error) {
    DfpnPool *pool = &solver->pool;
    Node *node = dfpn_pool_find_node(pool, root);
    int index = easiest_defence(node);
    if (index == NO_EDGE) {
        return true;
    }
    DfpnQuery next;
    DfpnResult after;
    query_play(root, edge_move(node->edges[index]), &next);
    if (!dfpn_pool_search(pool, &next, nodes, &after, error)) {
        return false;
    }
    if ((node = dfpn_pool_find_node(pool, root)) && index < node_count(node)) {
        node_update_move(root, node, index, after);
    }
    if (has_attacker_won(&next, after.numbers)) {
        solver->subproofs.due = pool->nodes;
    }
    return true;
}

static bool search_locally(Solver *solver, Color attacker, Error *error) {
    SolverRoots *roots = &solver->roots;
    const DfpnQuery *root = &roots->queries[attacker];
    uint64_t before = solver->pool.nodes;
    int64_t nodes = FIRST_TURN_NODES + (int64_t)roots->nodes[attacker] / TURN_GROWTH_DIVISOR;
    nodes = min_int64(nodes, (int64_t)subproofs_nodes_until_due(&solver->subproofs));
    int64_t own = nodes / EASIEST_FIRST_PARTS + 1;
    bool is_done = true;
    const DfpnQuery *choice = &solver->first_choices[attacker];
    if (roots->takes_easiest_first && !attacker_moves(choice) && own < nodes) {
        is_done = search_easiest_defence(solver, choice, (uint64_t)(nodes - own), error);
        nodes = min_int64(own, (int64_t)(solver->pool.nodes - before) + FIRST_TURN_NODES);
    }
    is_done = is_done && (dfpn_pool_must_stop(&solver->pool) ||
                          dfpn_pool_search(&solver->pool, root, (uint64_t)nodes,
                                           &roots->results[attacker], error));
    roots->nodes[attacker] += solver->pool.nodes - before;
    return is_done;
}

static bool try_win(Solver *solver, Color attacker, Error *error) {
    ExternalSearch *external = solver->setup.external;
    solver->roots.takes_easiest_first = subproofs_have_begun(&solver->subproofs);
    if (external ? !external->take_turn(external, &solver->roots, attacker, error)
                 : !search_locally(solver, attacker, error)) {
        return false;
    }
    for (Color side = WHITE; side <= BLACK; side++) {
        if (numbers_of(solver, side).phi == 0) {
            solver->attacks[side].fate = FATE_WON;
        }
    }
    return true;
}

static bool settle_by_look_up(Solver *solver, Error *error) {
    for (Color attacker = WHITE; attacker <= BLACK; attacker++) {
        const DfpnQuery *query = &solver->roots.queries[attacker];
        Ruling ruling;
        if (!dfpn_pool_decide(&solver->pool, &query->board, query->clock, attacker, &ruling,
                              error)) {
            return false;
        }
        SolverAttack *attack = &solver->attacks[attacker];
        attack->fate = attack->fate == FATE_OPEN ? ruling.fate : attack->fate;
    }
    return true;
}

static Verdict verdict_so_far(const Solver *solver) {
    Color mover = solver->roots.queries->board.side;
    Fate own = solver->attacks[mover].fate;
    Fate other = solver->attacks[opponent_of(mover)].fate;
    if (own == FATE_WON || other == FATE_WON) {
        return own == FATE_WON ? VERDICT_WIN : VERDICT_LOSS;
    }
    return own == FATE_HELD && other == FATE_HELD ? VERDICT_DRAW : VERDICT_UNKNOWN;
}

static bool search(Solver *solver, Error *error) {
    for (;;) {
        if (!settle_by_look_up(solver, error)) {
            return false;
        }
        judge_if_doubtful(solver);
        Color attacker = next_attacker(solver);
        if (verdict_so_far(solver) != VERDICT_UNKNOWN || !can_go_on(solver, attacker) ||
            dfpn_pool_must_stop(&solver->pool)) {
            return true;
        }
        subproofs_store_if_due(&solver->subproofs, solver->first_choices);
        if (!(is_time_for_draw_search(solver, attacker) ? try_draw : try_win)(solver, attacker,
                                                                              error)) {
            return false;
        }
        solver_report_progress(solver);
    }
}

bool solver_extract_proof(Solver *solver, Proof **proof, Error *error) {
    Extraction request = {&solver->pool, &solver->claim, 1, solver->draw_searches,
                          proof_memory_mb(&solver->setup)};
    return extract_proof(&request, proof, error);
}

static bool make_proof(Solver *solver, Error *error) {
    Proof *proof;
    solver->report.is_writing_proof = true;
    bool is_done = solver_extract_proof(solver, &proof, error);
    solver->report.is_writing_proof = false;
    return is_done && (!proof || solver_take_proof(solver, proof, error));
}

void solver_set_limits(Solver *solver, const Stop *stop, uint64_t nodes) {
    DfpnPool *pool = &solver->pool;
    pool->stop = stop;
    pool->node_limit = nodes && nodes < ALL_NODES - pool->nodes ? pool->nodes + nodes : ALL_NODES;
}

bool solver_solve(Solver *solver, const Stop *stop, uint64_t nodes, Error *error) {
    solver_set_limits(solver, stop, nodes);
    if (!search(solver, error)) {
        return false;
    }
    solver->claim.verdict = verdict_so_far(solver);
    if (solver->claim.verdict != VERDICT_UNKNOWN && !solver->proof && !make_proof(solver, error)) {
        return false;
    }
    solver->report.is_exhausted = !solver->proof && !dfpn_pool_must_stop(&solver->pool);
    solver_update_report(solver);
    return true;
}
