#include "losing/solver/state.h"

enum {
    FIRST_TURN_NODES = 50000,
    MOST_TURN_NODES = 1 << 22, // for each thread; progress is reported between turns
    DFPN_SHARE = 2,            // its nodes for each of the length search's, while shortening
    UNLIKELY_DIVISOR = 16,     // of its nodes, where only a stalemate could win in time
    USUAL_LENGTH_NODES = 50000000,
    DRAW_SHARE_DIVISOR = 4, // what the draw searches keep of their memory
};

static bool has_winner(const Solver *solver) {
    return solver->report.verdict == VERDICT_WIN || solver->report.verdict == VERDICT_LOSS;
}

// While there is no verdict, the question is about the side to move.
static const DfpnQuery *winners_query(const Solver *solver) {
    Color mover = solver->roots.queries->board.side;
    bool is_lost = solver->report.verdict == VERDICT_LOSS;
    return &solver->roots.queries[is_lost ? opponent_of(mover) : mover];
}

static uint64_t nodes_left(const Solver *solver, uint64_t most) {
    const DfpnPool *pool = &solver->pool;
    return (uint64_t)max_int64(1,
                               min_int64((int64_t)most, (int64_t)(pool->node_limit - pool->nodes)));
}

static uint64_t turn_nodes(const Solver *solver) {
    int64_t grown = FIRST_TURN_NODES + (int64_t)solver->shortening.bounds.nodes / 2;
    return (uint64_t)min_int64(grown, (int64_t)MOST_TURN_NODES * solver->pool.threads);
}

static void report_bounds(Solver *solver) {
    SolverReport *report = &solver->report;
    int least = solver->shortening.bounds.least_plies;
    bool is_mover = attacker_moves(winners_query(solver));
    report->none_within = max_int(0, (least - 1 - !is_mover) / 2);
    report->is_shortest = has_winner(solver) && !report->is_lower_bound && report->plies <= least;
}

// Df-pn.

// The first search spares itself the probes for distances to win, so its wins seem too short. The
// proof's take their place. A proof that was stored without those distances would mislead likewise.
static void count_dtw_from_now_on(Solver *solver) {
    DfpnShared *shared = &solver->pool.shared;
    const Proof *proof = solver->proof;
    shared->oracle.counts_dtw = shared->oracle.wants_exact_length = true;
    win_table_clear(&shared->wins);
    for (uint32_t number = 0; number < proof->index.count; number++) {
        const ProofNode *node = &proof->nodes[number];
        if (node->move_count > 0) {
            LosingBoard board = proof_index_board(&proof->index, number);
            Win win = {proof_move(proof, number), node->limit, min_int(node->plies, MAX_WIN_PLIES)};
            Color winner = proof_index_goal(&proof->index, number).side;
            win_table_store(&shared->wins, losing_key(&board),
                            (StoredWin){win, winner, 1 + node->depth});
        }
    }
}

// A proof ends wherever it meets a table, and so do the known ones that were checked with it.
static void leave_tables_aside(Solver *solver) {
    DfpnShared *shared = &solver->pool.shared;
    shared->oracle = (Oracle){.stored = shared->oracle.stored};
    win_table_clear(&shared->wins);
    dfpn_pool_close_arenas(&solver->pool);
    graph_clear(&shared->graph);
    solver->shortening.dfpn_plies = solver->shortening.hopeless_plies = 0;
}

static bool needs_sure_length(const Solver *solver) {
    return solver->shortening.wants_sure_length && solver->report.is_lower_bound;
}

// Within which df-pn is to look next; negative if it has nothing to try.
static int next_dfpn_plies(const Solver *solver, int most) {
    const Shortening *shortening = &solver->shortening;
    int plies = min_int(most, MAX_WIN_PLIES - 1);
    plies = shortening->dfpn_plies ? min_int(plies, shortening->dfpn_plies - 1) : plies;
    if (!needs_sure_length(solver)) {
        plies = solver->proof->nodes->move_count ? min_int(plies, solver->report.plies - 1) : -1;
    }
    return plies < max_int(shortening->hopeless_plies, shortening->bounds.least_plies) ? -1 : plies;
}

static bool keep_if_better(Solver *solver, Error *error) {
    Proof *proof;
    if (!solver_extract_proof(solver, &proof, error)) {
        return false;
    }
    if (proof && solver->shortening.wants_sure_length &&
        proof_is_lower_bound(proof->nodes, winners_query(solver)->clock)) {
        leave_tables_aside(solver);
    } else if (proof && (proof->nodes->plies < solver->report.plies || needs_sure_length(solver))) {
        return solver_take_proof(solver, proof, error);
    }
    proof_free(proof);
    return true;
}

static bool take_dfpn_turn(Solver *solver, int plies, uint64_t nodes, Error *error) {
    const Oracle *oracle = &solver->pool.shared.oracle;
    if (needs_sure_length(solver) && oracle->tablebase) {
        leave_tables_aside(solver);
    } else if (tablebase_has_some_dtw(oracle->tablebase) && !oracle->counts_dtw) {
        count_dtw_from_now_on(solver);
    }
    DfpnQuery query = *winners_query(solver);
    query.plies = plies;
    query.spared_men = tablebase_has_all_dtw(oracle->tablebase) ? 0 : oracle->table_men - 1;
    DfpnResult result;
    if (!dfpn_pool_search(&solver->pool, &query, nodes, &result, error)) {
        return false;
    }
    ProofNumbers numbers = attacker_numbers(&result, &query);
    if (numbers.delta == 0) {
        solver->shortening.hopeless_plies = plies + 1;
    }
    if (numbers.phi != 0) {
        return true;
    }
    solver->shortening.dfpn_plies = max_int(plies, 1);
    return keep_if_better(solver, error);
}

// The length search.

// Its table takes most of the memory that was set aside for the draw searches. One that came from a
// checkpoint keeps its own while there is no winner, as the next save would otherwise lose it.
static bool start_length_search(Solver *solver, Error *error) {
    const DfpnQuery *query = winners_query(solver);
    size_t kept = solver->draw_bytes / DRAW_SHARE_DIVISOR;
    LengthSetup setup = {.board = query->board,
                         .clock = query->clock,
                         .attacker = query->attacker,
                         .repeats = &solver->pool.shared.repeats,
                         .tablebase = solver->setup.oracle.tablebase,
                         .network = solver->network,
                         .threads = solver->pool.threads,
                         .bytes = 2 * (solver->draw_bytes - kept)};
    DrawSearch *draws = solver->draw_searches;
    if (has_winner(solver)) {
        draw_search_free(&draws[WHITE]);
        draw_search_free(&draws[BLACK]);
    }
    solver->draw_bytes =
        draws[WHITE].index.count || draws[BLACK].index.count ? solver->draw_bytes : kept;
    return (solver->shortening.search = length_search_new(&setup, error)) != NULL;
}

static bool take_shortest_proof(Solver *solver, Error *error) {
    Shortening *shortening = &solver->shortening;
    ProofClaim claim = solver->claim;
    claim.verdict = attacker_moves(winners_query(solver)) ? VERDICT_WIN : VERDICT_LOSS;
    Proof *proof;
    if (!length_search_prove(shortening->search, &claim, solver->pool.stop, &proof, error)) {
        return false;
    }
    solver->claim.verdict = proof ? claim.verdict : solver->claim.verdict;
    return !proof || solver_take_proof(solver, proof, error);
}

static bool length_search_is_open(const Solver *solver, int plies) {
    const LengthBounds *bounds = &solver->shortening.bounds;
    return !bounds->is_won && bounds->least_plies <= min_int(plies, MAX_LENGTH_PLIES);
}

static bool take_length_turn(Solver *solver, int plies, Error *error) {
    Shortening *shortening = &solver->shortening;
    LengthBounds *bounds = &shortening->bounds;
    uint64_t before = bounds->nodes;
    if ((!shortening->search && !start_length_search(solver, error)) ||
        !length_search_deepen(shortening->search, plies, solver->pool.stop,
                              nodes_left(solver, turn_nodes(solver)), bounds, error)) {
        return false;
    }
    solver->pool.nodes += bounds->nodes - before;
    bool is_done = !bounds->is_won || take_shortest_proof(solver, error);
    report_bounds(solver);
    solver_report_progress(solver);
    return is_done;
}

// Both in turns.

static bool shorten_by_dfpn(Solver *solver, uint64_t nodes, Error *error) {
    const DfpnPool *pool = &solver->pool;
    for (uint64_t first = pool->nodes;
         has_winner(solver) && pool->nodes - first < nodes && !dfpn_pool_must_stop(pool);) {
        int plies = next_dfpn_plies(solver, INT_MAX);
        if (plies < 0) {
            break;
        }
        if (!take_dfpn_turn(solver, plies, nodes - (pool->nodes - first), error)) {
            return false;
        }
    }
    return true;
}

bool solver_shorten(Solver *solver, const Stop *stop, uint64_t nodes, Error *error) {
    solver_set_limits(solver, stop, nodes);
    bool is_done = shorten_by_dfpn(solver, ALL_NODES, error);
    solver_update_report(solver);
    return is_done;
}

// A win whose length is only a lower bound may really take any number.
static int plies_to_beat(const SolverReport *report) {
    return report->is_lower_bound ? MAX_LENGTH_PLIES : report->plies - 1;
}

bool solver_find_shortest(Solver *solver, const Stop *stop, uint64_t nodes, Error *error) {
    solver_set_limits(solver, stop, nodes);
    const SolverReport *report = &solver->report;
    bool is_limited = nodes || stop->deadline != NEVER;
    bool goes_on = has_winner(solver);
    while (goes_on && !dfpn_pool_must_stop(&solver->pool)) {
        if (!shorten_by_dfpn(solver, DFPN_SHARE * turn_nodes(solver), error) ||
            (length_search_is_open(solver, plies_to_beat(report)) &&
             !take_length_turn(solver, plies_to_beat(report), error))) {
            return false;
        }
        goes_on = next_dfpn_plies(solver, INT_MAX) >= 0;
        if (!goes_on && !is_limited) {
            solver_set_limits(solver, stop, USUAL_LENGTH_NODES);
            is_limited = true;
        }
        goes_on |= length_search_is_open(solver, plies_to_beat(report));
    }
    if (has_winner(solver)) {
        report_bounds(solver);
    }
    solver_update_report(solver);
    return true;
}

static bool is_answered(const Solver *solver, int moves) {
    const SolverReport *report = &solver->report;
    return report->verdict == VERDICT_LOSS || report->verdict == VERDICT_DRAW ||
           report->none_within >= moves || report_wins_within(report, moves);
}

// Df-pn first looks for any verdict, which is easier, and may rule out all wins at once. That is
// all that it is likely to add where the moves are too few for every man to be taken.
static bool take_hopeful_turn(Solver *solver, int moves, Error *error) {
    DfpnPool *pool = &solver->pool;
    const LosingBoard *board = &solver->roots.queries->board;
    bool is_unlikely = moves < bb_count(board->men.colors[board->side]);
    uint64_t nodes = nodes_left(solver, turn_nodes(solver) / (is_unlikely ? UNLIKELY_DIVISOR : 1));
    if (solver->proof) {
        return take_dfpn_turn(solver, next_dfpn_plies(solver, 2 * moves), nodes, error);
    }
    uint64_t limit = pool->node_limit;
    bool is_done = solver_solve(solver, pool->stop, nodes, error);
    pool->node_limit = limit;
    return is_done;
}

static bool has_hope(const Solver *solver, int moves) {
    return solver->proof ? next_dfpn_plies(solver, 2 * moves) >= 0 : !solver->report.is_exhausted;
}

bool solver_solve_within(Solver *solver, int moves, const Stop *stop, uint64_t nodes,
                         Error *error) {
    solver_set_limits(solver, stop, nodes);
    solver->shortening.wants_sure_length = true;
    for (bool deepens = true; !is_answered(solver, moves); deepens = !deepens) {
        bool is_open = length_search_is_open(solver, 2 * moves);
        if ((!is_open && !has_hope(solver, moves)) || dfpn_pool_must_stop(&solver->pool)) {
            break;
        }
        if (deepens ? is_open && !take_length_turn(solver, 2 * moves, error)
                    : has_hope(solver, moves) && !take_hopeful_turn(solver, moves, error)) {
            return false;
        }
    }
    if (solver->report.verdict == VERDICT_WIN) {
        report_bounds(solver);
    } else if (solver->report.verdict == VERDICT_LOSS) {
        // These bounds are the loser's, and would make any win of the other side seem the shortest.
        length_search_free(solver->shortening.search);
        solver->shortening = (Shortening){0};
        solver->report.none_within = 0;
    }
    solver_update_report(solver);
    return true;
}

void report_keep_within(SolverReport *report, int moves) {
    bool never_wins = report->verdict == VERDICT_LOSS || report->verdict == VERDICT_DRAW;
    report->none_within = never_wins ? moves : min_int(report->none_within, moves);
    report->helpful_count = report->none_within < moves ? report->helpful_count : 0;
    if (!report_wins_within(report, moves)) {
        report->verdict = VERDICT_UNKNOWN;
        report->move = 0;
        report->plies = 0;
        report->proof_size = 0;
        report->is_lower_bound = report->needs_tables = report->is_shortest = false;
    }
}
