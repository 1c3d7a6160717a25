// The solver's driver. Df-pn (dfpn.simd.c) answers only whether one side, the attacker, wins. So it
// is run for each side, in turns that grow longer, and the side with the better proof numbers gets
// more of the nodes. Where df-pn finds no win, the draw search (draw_search.c) tries to prove that
// there is none. The position is won once one attack succeeds, and drawn once both are held.
//
// None of these searches is trusted: a verdict is reported only after its proof has been extracted
// (extract.c) and has passed the checker.
#include "losing/solver/solver.h"

#include "base/threads.h"
#include "losing/solver/checkpoint.h"
#include "losing/solver/external.h"
#include "losing/solver/extract.h"
#include "rules/losing/rules.h"

#define REPORT_INTERVAL (200 * MILLISECOND)

enum {
    DRAW_MEMORY_DIVISOR = 8, // each side's draw search may take an eighth of the hash
    FIRST_TURN_NODES = 1000,
    TURN_GROWTH_DIVISOR = 8, // a turn adds an eighth to the nodes that its side has had
    MAX_SHARE_RATIO = 16,    // between the nodes of the likelier search and of the other
    FIRST_DRAW_NODES = 20000,
    SMALL_ENDING_MEN = 4,
    LARGE_ENDING_MEN = 8,
};

// The attempt to prove that one side wins, or that it cannot.
typedef struct SolverAttack {
    Fate fate;
    uint64_t draw_nodes;
    bool is_draw_too_large;
} SolverAttack;

struct Solver {
    SolverSetup setup;
    ProofClaim claim;
    Network *network;
    DfpnPool pool;
    SolverRoots roots;
    SolverAttack attacks[2];     // by attacker
    DrawSearch draw_searches[2]; // by defender
    size_t draw_bytes;
    Proof *proof;
    SolverReport report;
    Microseconds next_report;
    LoadedCheckpoint loaded;
    _Atomic uint64_t ending_nodes[ENDING_NUMBERS];
};

// The report.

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

static void update_report(Solver *solver) {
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

static bool report_proof(SolverReport *report, const Proof *proof, const DfpnShared *shared,
                         Error *error) {
    uint32_t root = proof_root(proof, proof->raw.claims);
    report->verdict = proof->raw.claims->verdict;
    report->move = proof_move(proof, root);
    report->plies = proof->nodes[root].plies;
    report->needs_tables = proof->table_leaves > 0;
    report->proof_size = proof->index.count;
    ClaimGoals claimed = claim_goals(proof->raw.claims);
    report->is_lower_bound = proof_is_lower_bound(&proof->nodes[root], claimed.clock);
    bool is_drawn = claimed.clock >= LAST_CLOCK || repeats_have(&shared->repeats, &claimed.board);
    return report->move || is_drawn || find_leaf_move(&claimed, shared, &report->move, error);
}

// The life of a solver.

bool solver_save(Solver *solver, const char *path, Error *error) {
    return checkpoint_save(path, &solver->pool, &solver->claim, &solver->loaded, error);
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
        solver->roots.queries[attacker] =
            (DfpnQuery){losing_board_of(&setup->history->position),
                        clock_of(&setup->history->position), attacker, ANY_PLIES};
        solver->roots.results[attacker].numbers = (ProofNumbers){1, 1};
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
    if (!(solver->network = network_load(NULL, error))) {
        return false;
    }
    if (!dfpn_pool_create(pool, solver->network, threads_that_fit(setup->threads),
                          bytes - 2 * solver->draw_bytes, error)) {
        return FAIL(error, "cannot allocate %d MB of hash", setup->hash_mb);
    }
    if (setup->checkpoint &&
        !checkpoint_load(setup->checkpoint, pool, &solver->claim, &solver->loaded, error)) {
        return false;
    }
    update_report(solver);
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

// Each side's share of the nodes follows its odds of winning, which are taken to be its disproof
// number divided by its proof number.
static Color next_attacker(const Solver *solver) {
    Color mover = solver->roots.queries->board.side;
    Color other = opponent_of(mover);
    if (!can_go_on(solver, mover) || !can_go_on(solver, other)) {
        return can_go_on(solver, mover) ? mover : other;
    }
    double odds[2];
    double spent[2];
    for (Color side = WHITE; side <= BLACK; side++) {
        ProofNumbers numbers = numbers_of(solver, side);
        odds[side] = fmax((double)numbers.delta / numbers.phi, 1 / LARGEST_NUMBER);
        spent[side] = (double)(solver->roots.nodes[side] + solver->attacks[side].draw_nodes);
    }
    double ratio = fmin(fmax(odds[mover] / odds[other], 1.0 / MAX_SHARE_RATIO), MAX_SHARE_RATIO);
    return spent[mover] <= ratio * spent[other] ? mover : other;
}

// A closed set is small enough to find only in an ending, or where df-pn has run out of lines to
// try.
static bool is_time_for_draw_search(const Solver *solver, Color attacker) {
    const SolverAttack *attack = &solver->attacks[attacker];
    int men = bb_count(losing_occupied(&solver->roots.queries->board));
    uint64_t ratio = men <= SMALL_ENDING_MEN ? 1 : MAX_SHARE_RATIO;
    return has_dfpn_given_up(solver, attacker) ||
           (!attack->is_draw_too_large && men <= LARGE_ENDING_MEN &&
            (attack->draw_nodes + FIRST_DRAW_NODES) * ratio < solver->roots.nodes[attacker]);
}

// Each try starts afresh, with as many nodes as all before it.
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

static bool search_locally(SolverRoots *roots, Color attacker, Error *error) {
    uint64_t before = roots->pool->nodes;
    uint64_t nodes = FIRST_TURN_NODES + roots->nodes[attacker] / TURN_GROWTH_DIVISOR;
    bool is_done = dfpn_pool_search(roots->pool, &roots->queries[attacker], nodes,
                                    &roots->results[attacker], error);
    roots->nodes[attacker] += roots->pool->nodes - before;
    return is_done;
}

static bool try_win(Solver *solver, Color attacker, Error *error) {
    ExternalSearch *external = solver->setup.external;
    if (external ? !external->take_turn(external, &solver->roots, attacker, error)
                 : !search_locally(&solver->roots, attacker, error)) {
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
        Color attacker = next_attacker(solver);
        if (verdict_so_far(solver) != VERDICT_UNKNOWN || !can_go_on(solver, attacker) ||
            dfpn_pool_must_stop(&solver->pool)) {
            return true;
        }
        if (!(is_time_for_draw_search(solver, attacker) ? try_draw : try_win)(solver, attacker,
                                                                              error)) {
            return false;
        }
        between_rounds(solver);
    }
}

// Keeps the new proof if it is the first, or shorter than the last.
static bool make_proof(Solver *solver, Error *error) {
    Proof *proof;
    if (!extract_proof(&solver->pool, solver->draw_searches, &solver->claim, 1, &proof, error)) {
        return false;
    }
    if (!proof || (solver->proof && proof->nodes->plies >= solver->report.plies)) {
        proof_free(proof);
        return true;
    }
    proof_free(solver->proof);
    solver->proof = proof;
    proof->search_nodes = solver->pool.nodes;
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

bool solver_shorten(Solver *solver, const Stop *stop, uint64_t nodes, Error *error) {
    set_limits(&solver->pool, stop, nodes);
    DfpnQuery query = solver->roots.queries[claim_goals(&solver->claim).goals[0].side];
    const Oracle *oracle = &solver->pool.shared.oracle;
    query.spared_men = tablebase_has_all_dtw(oracle->tablebase) ? 0 : oracle->table_men - 1;
    if (solver->report.plies > 0 && tablebase_has_some_dtw(oracle->tablebase) &&
        !oracle->counts_dtw) {
        count_dtw_from_now_on(solver);
    }
    while (solver->report.plies > 0 && solver->proof->nodes->move_count > 0 &&
           !dfpn_pool_must_stop(&solver->pool)) {
        query.plies = min_int(min_int(query.plies, solver->report.plies), MAX_WIN_PLIES) - 1;
        DfpnResult result;
        if (!dfpn_pool_search(&solver->pool, &query, ALL_NODES, &result, error)) {
            return false;
        }
        if (attacker_numbers(&result, &query).phi != 0) {
            break;
        }
        if (!make_proof(solver, error)) {
            return false;
        }
    }
    update_report(solver);
    return true;
}
