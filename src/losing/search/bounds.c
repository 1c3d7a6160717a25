#include "losing/search/bounds.h"

#include "losing/proof/proof.h"
#include "losing/search/path.h"
#include "losing/tablebase/tablebase.h"

static const Bounds UNBOUNDED = {-INFINITE_SCORE, INFINITE_SCORE, false};
static const Bounds DRAWN = {-MAX_NETWORK_SCORE, MAX_NETWORK_SCORE, true};

static Bounds decided(bool mover_wins, int size) {
    return mover_wins ? (Bounds){size, INFINITE_SCORE} : (Bounds){-INFINITE_SCORE, -size};
}

// After a fault the search does without the tablebase.
static OracleAnswer ask_oracle(Tree *tree, const LosingBoard *board, int clock) {
    OracleAnswer answer;
    while (!oracle_probe(&tree->oracle, board, clock, &answer, &tree->fault)) {
        tree->oracle.table_men = 0;
    }
    return answer;
}

// A proof that ends in the tablebase does not know the distance to the end of the game.
static Bounds bounds_without_past(Tree *tree, const LosingBoard *next, int clock) {
    OracleAnswer reply = ask_oracle(tree, next, clock);
    if (reply.verdict == VERDICT_UNKNOWN || reply.verdict == VERDICT_DRAW) {
        return reply.verdict == VERDICT_DRAW ? DRAWN : UNBOUNDED;
    }
    int plies = min_int(reply.plies + 1, MATE_RANGE - 1);
    return decided(reply.verdict == VERDICT_LOSS,
                   reply.has_table_value ? SURE_SCORE - 1 - (clock ? abs(reply.table_value.dtz) : 0)
                   : reply.needs_tables  ? SURE_SCORE - LAST_CLOCK - plies
                                         : MATE_SCORE - plies);
}

static bool can_repeat(const Tree *tree, const LosingBoard *board) {
    LosingMoves list;
    losing_list_moves(board, &list);
    for (int i = 0; i < list.count; i++) {
        LosingBoard next = losing_board_after(board, list.moves[i]);
        if (path_was_repeated(tree, losing_key(&next))) {
            return true;
        }
    }
    return false;
}

// Tables and proofs know nothing of repetition. Where it may spoil a win, their scores are lowered:
// they keep their order, and promise nothing.
Bounds bounds_of_move(Tree *tree, LosingMove move) {
    const Frame *root = tree->nodes;
    LosingBoard next = losing_board_after(&root->board, move);
    int clock = clock_after(&root->board, move, root->clock);
    Bounds bounds = bounds_without_past(tree, &next, clock);
    bool wins = bounds.floor > 0;
    if (!tree->repeats || clock == 0 || (!wins && bounds.ceiling > 0)) {
        return bounds;
    }
    if (path_was_repeated(tree, losing_key(&next)) || (wins && can_repeat(tree, &next))) {
        return DRAWN;
    }
    return decided(wins, (wins ? bounds.floor : -bounds.ceiling) - SURE_SCORE * 2 / 3);
}

bool bounds_find_score(Tree *tree, int ply, int *score) {
    const LosingBoard *board = &tree->nodes[ply].board;
    if (!oracle_has_table(&tree->oracle, board)) {
        return false;
    }
    OracleAnswer answer = ask_oracle(tree, board, 0);
    *score =
        ((answer.verdict == VERDICT_WIN) - (answer.verdict == VERDICT_LOSS)) * (SURE_SCORE - ply);
    return answer.has_table_value;
}
