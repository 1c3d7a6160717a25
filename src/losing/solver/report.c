// Makes a solver's report from the numbers of its search, from its proof, or from a stored answer.
#include "losing/solver/main_line.h"
#include "losing/solver/state.h"

// Gives each move the attacker's proof number after it.
static void read_proof_numbers(Solver *solver, Color attacker) {
    SolverReport *report = &solver->report;
    const DfpnQuery *query = &solver->roots.queries[attacker];
    bool is_mover = attacker_moves(query);
    const Node *node = dfpn_pool_find_node(&solver->pool, query);
    for (int i = 0; i < report->move_count; i++) {
        // A position with only one move may have no node.
        ProofNumbers numbers = report->move_count == 1
                                   ? numbers_swapped(solver->roots.results[attacker].numbers)
                               : node && i < node_count(node) ? edge_numbers(node->edges[i])
                                                              : (ProofNumbers){1, 1};
        SolverMove *move = &report->moves[i];
        *(is_mover ? &move->to_win : &move->to_lose) = is_mover ? numbers.delta : numbers.phi;
    }
}

// Only the solver's own proof allows for the game's repetitions, so where they matter no other
// source is asked. A table that cannot be read is ignored here, and left for the search to report.
static void judge_move(SolverMove *move, const DfpnQuery *root, const DfpnShared *shared,
                       const Proof *proof) {
    LosingBoard next = losing_board_after(&root->board, move->move);
    Oracle oracle = shared->oracle;
    oracle = repeats_are_near(&shared->repeats, &next) ? (Oracle){0} : oracle;
    oracle.proofs = (ProofSet){&proof, proof != NULL};
    OracleAnswer answer = {0};
    (void)oracle_probe(&oracle, &next, clock_after(&root->board, move->move, root->clock), &answer,
                       &(Error){""});
    Verdict reply = answer.verdict;
    if (move->to_win == 0 || reply == VERDICT_LOSS) {
        *move = (SolverMove){move->move, VERDICT_WIN, 0, INFINITY};
    } else if (move->to_lose == 0 || reply == VERDICT_WIN) {
        *move = (SolverMove){move->move, VERDICT_LOSS, INFINITY, 0};
    } else if (reply == VERDICT_DRAW) {
        *move = (SolverMove){move->move, VERDICT_DRAW, INFINITY, INFINITY};
    }
}

static int compare_moves(const void *first, const void *second) {
    const SolverMove *a = first;
    const SolverMove *b = second;
    if (a->to_win != b->to_win) {
        return a->to_win < b->to_win ? -1 : 1;
    }
    return a->to_lose == b->to_lose ? a->move - b->move : a->to_lose > b->to_lose ? -1 : 1;
}

static void list_helpful_endings(Solver *solver) {
    const EndingSet *covered = tablebase_endings(solver->setup.oracle.tablebase);
    HelpfulEnding *list = solver->report.helpful;
    int count = 0;
    for (int number = 0; number < ENDING_NUMBERS; number++) {
        uint64_t nodes = atomic_load_explicit(&solver->ending_nodes[number], memory_order_relaxed);
        if (nodes <= (count < MAX_HELPFUL_ENDINGS ? 0 : list[count - 1].nodes)) {
            continue;
        }
        Ending ending = ending_of_number(number);
        if (!ending_set_has(covered, &ending)) {
            count = min_int(count + 1, MAX_HELPFUL_ENDINGS);
            int place = count - 1;
            for (; place > 0 && list[place - 1].nodes < nodes; place--) {
                list[place] = list[place - 1];
            }
            list[place] = (HelpfulEnding){ending, nodes};
        }
    }
    solver->report.helpful_count = count;
}

void solver_update_report(Solver *solver) {
    SolverReport *report = &solver->report;
    const DfpnQuery *root = solver->roots.queries;
    LosingMoves legal;
    losing_list_moves(&root->board, &legal);
    report->nodes = solver->pool.nodes;
    report->move_count = losing_waiting_side_has_won(&root->board) ? 0 : legal.count;
    for (int i = 0; i < report->move_count; i++) {
        report->moves[i] = (SolverMove){legal.moves[i]};
    }
    read_proof_numbers(solver, WHITE);
    read_proof_numbers(solver, BLACK);
    for (int i = 0; i < report->move_count; i++) {
        judge_move(&report->moves[i], root, &solver->pool.shared, solver->proof);
    }
    qsort(report->moves, (size_t)report->move_count, sizeof *report->moves, compare_moves);
    list_helpful_endings(solver);
    report->subproof_count = solver->subproofs.stored_count;
    report->line = (SolverLine){0};
    if (solver->setup.report && !solver->proof && report->move_count > 0) {
        main_line_find(&solver->pool, &root[solver_likelier_winner(solver)], &report->line);
    }
}

void solver_report_progress(Solver *solver) {
    Microseconds now = clock_now();
    if (solver->setup.report && now >= solver->next_report) {
        solver_update_report(solver);
        solver->setup.report(solver->setup.context, &solver->report);
        solver->next_report = now + REPORT_INTERVAL;
    }
}

void solver_report_recalled(SolverReport *report, const Oracle *oracle, const Position *position,
                            const OracleAnswer *answer) {
    DfpnQuery root = {losing_board_of(position), clock_of(position)};
    DfpnShared shared = {.oracle = *oracle};
    LosingMoves legal;
    losing_list_moves(&root.board, &legal);
    *report = (SolverReport){answer->verdict,          answer->move,         answer->plies,
                             answer->is_lower_bound,   answer->needs_tables, answer->proof_size,
                             .move_count = legal.count};
    for (int i = 0; i < legal.count; i++) {
        report->moves[i] = (SolverMove){legal.moves[i], VERDICT_UNKNOWN, 1, 1};
        judge_move(&report->moves[i], &root, &shared, NULL);
    }
    qsort(report->moves, (size_t)report->move_count, sizeof *report->moves, compare_moves);
}

// For a proof whose root is a leaf. Either the tablebase has the best move, or no move can lose.
// The move is 0 where only a promotion into a missing table can be right.
static bool find_leaf_move(const ClaimGoals *root, const DfpnShared *shared, LosingMove *move,
                           Error *error) {
    const LosingBoard *board = &root->board;
    LosingMoves legal;
    losing_list_moves(board, &legal);
    *move = legal.count && !losing_waiting_side_has_won(board) ? legal.moves[0] : 0;
    if (!*move || !oracle_has_table(&shared->oracle, board)) {
        return true;
    }
    OracleSurvey survey;
    TablebaseMoves by_dtz;
    if (!oracle_survey(&shared->oracle, board, root->clock, &survey, error) ||
        !tablebase_rank_covered_moves(shared->oracle.tablebase, board, &by_dtz, error)) {
        return false;
    }
    Verdict verdict = survey.position.verdict;
    // Only play by DTZ is known to avoid the game's repetitions.
    *move = verdict != VERDICT_LOSS && verdict != survey.moves->verdict ? 0
            : shared->repeats.count && by_dtz.count                     ? by_dtz.moves->move
                                                                        : survey.moves->move;
    return true;
}

bool solver_take_proof(Solver *solver, Proof *proof, Error *error) {
    proof_free(solver->proof);
    solver->proof = proof;
    proof->search_nodes = solver->pool.nodes;
    SolverReport *report = &solver->report;
    const DfpnShared *shared = &solver->pool.shared;
    uint32_t root = proof_root(proof, proof->raw.claims);
    report->verdict = proof->raw.claims->verdict;
    report->move = proof_move(proof, root);
    report->plies = proof->nodes[root].plies;
    report->needs_tables = proof->table_leaves > 0;
    report->proof_size = proof->size;
    ClaimGoals claimed = claim_goals(proof->raw.claims);
    report->is_lower_bound = proof_is_lower_bound(&proof->nodes[root], claimed.clock);
    bool is_drawn = claimed.clock >= LAST_CLOCK || repeats_have(&shared->repeats, &claimed.board);
    return report->move || is_drawn || find_leaf_move(&claimed, shared, &report->move, error);
}
