#include "losing/proof/leaf.h"

#include "rules/losing/endings.h"

// The last clock at which the tables give `attacker` a win.
static bool probe_limit(const LeafJudge *judge, const LosingBoard *board, Color attacker,
                        int *limit, Error *error) {
    TablebaseValue value;
    if (!tablebase_probe(judge->tablebase, board, &value, error)) {
        return false;
    }
    bool is_won = value.wdl == (board->side == attacker ? WDL_WIN : WDL_LOSS);
    *limit = is_won ? LAST_CLOCK - abs(value.dtz) : NEVER_WON;
    return true;
}

// Best play only comes nearer to a zeroing move, so it avoids every repeated position that is
// farther from one. Any other might spoil the tables' win.
static bool judge_win(const LeafJudge *judge, const LosingBoard *board, Color winner, Leaf *leaf,
                      Error *error) {
    *leaf = (Leaf){NEVER_WON, leaf_has_table(judge, board)};
    if (leaf->is_from_table && !probe_limit(judge, board, winner, &leaf->limit, error)) {
        return false;
    }
    const Repeats *repeats = judge->repeats;
    int count = repeats_are_near(repeats, board) ? repeats->count : 0;
    for (int i = 0; i < count && leaf->limit != NEVER_WON; i++) {
        int limit;
        if (!probe_limit(judge, &repeats->boards[i], winner, &limit, error)) {
            return false;
        }
        leaf->limit = limit < leaf->limit ? leaf->limit : NEVER_WON;
    }
    return true;
}

static bool judge_hold(const LeafJudge *judge, const LosingBoard *board, Color attacker, Leaf *leaf,
                       Error *error) {
    if (repeats_have(judge->repeats, board) || losing_is_dead(board) ||
        !losing_can_win(board, attacker)) {
        *leaf = (Leaf){0, false};
        return true;
    }
    int last_won = LAST_CLOCK - 1;
    bool has_table = leaf_has_table(judge, board);
    if (has_table && !probe_limit(judge, board, attacker, &last_won, error)) {
        return false;
    }
    *leaf = (Leaf){last_won + 1, has_table};
    return true;
}

bool leaf_judge(const LeafJudge *judge, const LosingBoard *board, Goal goal, Leaf *leaf,
                Error *error) {
    bool has_waiting_side_won = losing_waiting_side_has_won(board);
    if (has_waiting_side_won || losing_count_moves(board) == 0) {
        bool has_won = (board->side == goal.side) != has_waiting_side_won;
        *leaf = goal.is_win ? (Leaf){has_won ? LAST_CLOCK : NEVER_WON, false}
                            : (Leaf){has_won ? 0 : NEVER_HELD, false};
        return true;
    }
    return goal.is_win ? judge_win(judge, board, goal.side, leaf, error)
                       : judge_hold(judge, board, opponent_of(goal.side), leaf, error);
}
