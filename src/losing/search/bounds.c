#include "losing/search/bounds.h"

#include "losing/proof/known.h"
#include "losing/search/path.h"
#include "losing/tables/tables.h"

static const Bounds UNBOUNDED = {-INFINITE_SCORE, INFINITE_SCORE, false};
static const Bounds DRAWN = {-MAX_NETWORK_SCORE, MAX_NETWORK_SCORE, true};

static Bounds decided(bool mover_wins, int size) {
    return mover_wins ? (Bounds){size, INFINITE_SCORE} : (Bounds){-INFINITE_SCORE, -size};
}

// After a fault the search does without tables.
static bool look_up(Tree *tree, const LosingBoard *board, TableValue *value) {
    if (bits64_count(losing_occupied(board)) > tree->table_men) {
        return false;
    }
    bool is_read = tables_probe(tree->tables, board, value, &tree->fault);
    tree->table_men = is_read ? tree->table_men : 0;
    return is_read;
}

// A proof that ends in the tables does not know the distance to the end of the game.
static Bounds bounds_by_proofs(Known known, const LosingBoard *next, int clock) {
    Finding finding;
    Verdict reply = known_verdict(known, next, clock, &finding);
    if (reply == VERDICT_UNKNOWN || reply == VERDICT_DRAW) {
        return reply == VERDICT_DRAW ? DRAWN : UNBOUNDED;
    }
    int plies = min_int(finding.plies + 1, MATE_RANGE - 1);
    return decided(reply == VERDICT_LOSS,
                   (finding.needs_tables ? SURE_SCORE - LAST_CLOCK : MATE_SCORE) - plies);
}

static Bounds bounds_without_past(Tree *tree, const Known *known, const LosingBoard *next,
                                  int clock) {
    TableValue reply;
    if (!look_up(tree, next, &reply)) {
        return known ? bounds_by_proofs(*known, next, clock) : UNBOUNDED;
    }
    Wdl wdl = table_value_at_clock(reply, clock);
    return wdl == WDL_DRAW
               ? DRAWN
               : decided(wdl == WDL_LOSS, SURE_SCORE - 1 - (clock ? abs(reply.dtz) : 0));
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
Bounds bounds_of_move(Tree *tree, const Known *known, LosingMove move) {
    const Frame *root = tree->nodes;
    LosingBoard next = losing_board_after(&root->board, move);
    int clock = clock_after(&root->board, move, root->clock);
    Bounds bounds = bounds_without_past(tree, known, &next, clock);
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
    TableValue value;
    if (!look_up(tree, &tree->nodes[ply].board, &value)) {
        return false;
    }
    *score = ((value.wdl == WDL_WIN) - (value.wdl == WDL_LOSS)) * (SURE_SCORE - ply);
    return true;
}
