#include "losing/solver/report.h"

// The attacker's proof number after each move.
static void read_numbers(SolverReport *report, const Team *team, const Question *question,
                         const Standing *standing) {
    bool is_mover = attacker_moves(question);
    const Node *node = team_find_node(team, question);
    for (int i = 0; i < report->move_count; i++) {
        // An only move has no node.
        Numbers numbers = report->move_count == 1        ? numbers_swapped(standing->numbers)
                          : node && i < node_count(node) ? edge_numbers(node->edges[i])
                                                         : (Numbers){1, 1};
        SolverMove *move = &report->moves[i];
        *(is_mover ? &move->to_win : &move->to_lose) =
            is_mover ? numbers.to_fail : numbers.to_succeed;
    }
}

// A table that cannot be read is for the search to report.
static Verdict verdict_of(const LosingBoard *board, int clock, const Referee *referee,
                          const Proof *proof) {
    TableValue value;
    if (referee_has_table(referee, board) && !repeats_are_near(&referee->repeats, board) &&
        tables_probe(referee->tables, board, &value, &(Error){""})) {
        Wdl wdl = table_value_at_clock(value, clock);
        return wdl == WDL_WIN ? VERDICT_WIN : wdl == WDL_LOSS ? VERDICT_LOSS : VERDICT_DRAW;
    }
    Finding finding;
    return known_verdict((Known){&proof, proof != NULL}, board, clock, &finding);
}

static void judge_move(SolverMove *move, const Question *root, const Referee *referee,
                       const Proof *proof) {
    LosingBoard next = losing_board_after(&root->board, move->move);
    Verdict reply =
        verdict_of(&next, clock_after(&root->board, move->move, root->clock), referee, proof);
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

void report_search(SolverReport *report, const Team *team, const Question attacks[2],
                   const Standing standings[2], const Proof *proof) {
    LosingMoves legal;
    losing_list_moves(&attacks->board, &legal);
    report->nodes = team->nodes;
    report->move_count = losing_waiting_side_has_won(&attacks->board) ? 0 : legal.count;
    for (int i = 0; i < report->move_count; i++) {
        report->moves[i] = (SolverMove){legal.moves[i]};
    }
    for (Color attacker = WHITE; attacker <= BLACK; attacker++) {
        read_numbers(report, team, &attacks[attacker], &standings[attacker]);
    }
    for (int i = 0; i < report->move_count; i++) {
        judge_move(&report->moves[i], attacks, &team->facts.referee, proof);
    }
    qsort(report->moves, (size_t)report->move_count, sizeof *report->moves, compare_moves);
}

// Where the proof ends at once, the tables know a move, or else none can lose.
static bool find_leaf_move(const LosingBoard *board, const Referee *referee, LosingMove *move,
                           Error *error) {
    LosingMoves legal;
    losing_list_moves(board, &legal);
    *move = legal.count && !losing_waiting_side_has_won(board) ? legal.moves[0] : 0;
    if (*move && referee_has_table(referee, board)) {
        TableMoves ranked;
        if (!tables_rank_moves(referee->tables, board, &ranked, error)) {
            return false;
        }
        *move = ranked.moves[0].move;
    }
    return true;
}

bool report_proof(SolverReport *report, const Proof *proof, const Referee *referee, Error *error) {
    uint32_t root = proof_root(proof, proof->text.claims);
    report->verdict = proof->text.claims->verdict;
    report->move = proof_move(proof, root);
    report->plies = proof->nodes[root].plies;
    report->needs_tables = proof->table_leaves > 0;
    report->proof_size = proof->cases.count;
    LosingBoard board = cases_board(&proof->cases, root);
    Position position = claim_position(proof->text.claims);
    bool is_drawn = clock_of(&position) >= LAST_CLOCK || repeats_have(&referee->repeats, &board);
    return report->move || is_drawn || find_leaf_move(&board, referee, &report->move, error);
}
