#include "losing/solver/report.h"

// The attacker's proof number after each move.
static void read_numbers(SolverReport *report, const DfpnPool *pool, const DfpnQuery *query,
                         const DfpnResult *standing) {
    bool is_mover = attacker_moves(query);
    const Node *node = dfpn_pool_find_node(pool, query);
    for (int i = 0; i < report->move_count; i++) {
        // An only move has no node.
        ProofNumbers numbers = report->move_count == 1        ? numbers_swapped(standing->numbers)
                               : node && i < node_count(node) ? edge_numbers(node->edges[i])
                                                              : (ProofNumbers){1, 1};
        SolverMove *move = &report->moves[i];
        *(is_mover ? &move->to_win : &move->to_lose) = is_mover ? numbers.delta : numbers.phi;
    }
}

// Only the solver's own proof knows the game's repetitions. A table that cannot be read is for the
// search to report.
static void judge_move(SolverMove *move, const DfpnQuery *root, const DfpnShared *shared,
                       const Proof *proof) {
    LosingBoard next = losing_board_after(&root->board, move->move);
    Oracle oracle = shared->oracle;
    oracle.table_men = repeats_are_near(&shared->repeats, &next) ? 0 : oracle.table_men;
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

void report_search(SolverReport *report, const DfpnPool *pool, const DfpnQuery attacks[2],
                   const DfpnResult standings[2], const Proof *proof) {
    LosingMoves legal;
    losing_list_moves(&attacks->board, &legal);
    report->nodes = pool->nodes;
    report->move_count = losing_waiting_side_has_won(&attacks->board) ? 0 : legal.count;
    for (int i = 0; i < report->move_count; i++) {
        report->moves[i] = (SolverMove){legal.moves[i]};
    }
    for (Color attacker = WHITE; attacker <= BLACK; attacker++) {
        read_numbers(report, pool, &attacks[attacker], &standings[attacker]);
    }
    for (int i = 0; i < report->move_count; i++) {
        judge_move(&report->moves[i], attacks, &pool->shared, proof);
    }
    qsort(report->moves, (size_t)report->move_count, sizeof *report->moves, compare_moves);
}

// Where the proof ends at once, the tables know a move, or else none can lose.
static bool find_leaf_move(const LosingBoard *board, const Oracle *oracle, LosingMove *move,
                           Error *error) {
    LosingMoves legal;
    losing_list_moves(board, &legal);
    *move = legal.count && !losing_waiting_side_has_won(board) ? legal.moves[0] : 0;
    if (*move && oracle_has_table(oracle, board)) {
        OracleSurvey survey;
        if (!oracle_survey(oracle, board, 0, &survey, error)) {
            return false;
        }
        *move = survey.moves[0].move;
    }
    return true;
}

bool report_proof(SolverReport *report, const Proof *proof, const DfpnShared *shared,
                  Error *error) {
    uint32_t root = proof_root(proof, proof->raw.claims);
    report->verdict = proof->raw.claims->verdict;
    report->move = proof_move(proof, root);
    report->plies = proof->nodes[root].plies;
    report->needs_tables = proof->table_leaves > 0;
    report->proof_size = proof->index.count;
    LosingBoard board = proof_index_board(&proof->index, root);
    Position position = claim_position(proof->raw.claims);
    bool is_drawn = clock_of(&position) >= LAST_CLOCK || repeats_have(&shared->repeats, &board);
    return report->move || is_drawn ||
           find_leaf_move(&board, &shared->oracle, &report->move, error);
}
