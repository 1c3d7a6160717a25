#include "losing/search/probe.h"

#include "losing/search/alphabeta.h"
#include "losing/solver/estimate.h"

enum {
    SETTLED = 1 << 30,
    STORED_DEPTH_PER_PLY = 2,
};

typedef struct Thresholds {
    uint32_t phi;
    uint32_t delta;
} Thresholds;

static void settle(ProbeNode *node, bool succeeds, int plies_to_end) {
    node->phi = succeeds ? 0 : SETTLED;
    node->delta = succeeds ? SETTLED : 0;
    node->count = (uint16_t)plies_to_end;
}

// A draw counts as the defender's success.
static bool is_known(const Probe *probe, ProbeNode *node, int ply) {
    const SearchThread *thread = probe->thread;
    if (node == probe->nodes) {
        return false;
    }
    if (ply >= MAX_PLY - 1 || is_draw(thread, ply)) {
        settle(node, thread->stack[ply].board.side != probe->attacker, 0);
        return true;
    }
    TtEntry entry;
    if (node->count > 1 && tt_probe(thread->tt, key_at(thread, ply), ply, &entry) &&
        can_trust_mate(thread, ply, &entry)) {
        settle(node, entry.score > 0, MATE_SCORE - abs(entry.score) - ply);
        return true;
    }
    return false;
}

static uint32_t whole(float number) {
    enum { STEPS = 16, MOST = 1 << 24 };
    return (uint32_t)smaller(STEPS * number + 1, MOST);
}

// The first numbers are the solver's.
static bool expand(Probe *probe, ProbeNode *node, int ply) {
    const LosingBoard *board = &probe->thread->stack[ply].board;
    LosingMoves list;
    losing_list_moves(board, &list);
    if (probe->used + (uint32_t)list.count > probe->limit ||
        !budget_spend(&probe->thread->budget, list.count)) {
        probe->limit = 0;
        return false;
    }
    node->first_child = probe->used;
    node->count = (uint16_t)list.count;
    DfpnQuery query = {.board = *board, .attacker = probe->attacker};
    Prior prior;
    find_prior(&probe->thread->evaluator, &query, &list, &prior);
    for (int i = 0; i < list.count; i++) {
        losing_board_play(board, list.moves[i], &query.board);
        int replies = losing_count_moves(&query.board);
        ProofNumbers numbers = initial_numbers(&prior, i, &query, max_int(replies, 1));
        probe->nodes[probe->used++] = replies > 0
                                          ? (ProbeNode){whole(numbers.phi), whole(numbers.delta), 0,
                                                        list.moves[i], (uint16_t)replies}
                                          : (ProbeNode){0, SETTLED, 0, list.moves[i]};
    }
    return true;
}

// Updates the node from its children, and returns the one that is nearest to failing.
static ProbeNode *back_up(const Probe *probe, ProbeNode *node, uint32_t *runner_up) {
    ProbeNode *children = &probe->nodes[node->first_child];
    ProbeNode *best = children;
    uint64_t sum = children->phi;
    *runner_up = SETTLED;
    for (ProbeNode *child = children + 1; child < children + node->count; child++) {
        sum += child->phi;
        uint32_t worse = child->delta < best->delta ? best->delta : child->delta;
        *runner_up = worse < *runner_up ? worse : *runner_up;
        best = child->delta < best->delta ? child : best;
    }
    node->phi = best->delta;
    node->delta = sum < SETTLED ? (uint32_t)sum : SETTLED;
    return best;
}

// The attacker takes the quickest win that is proved, and the defender the slowest loss.
static void record_win(Probe *probe, ProbeNode *node, int ply) {
    bool is_attacker = node->phi == 0;
    const ProbeNode *children = &probe->nodes[node->first_child];
    const ProbeNode *chosen = NULL;
    for (const ProbeNode *child = children; child < children + node->count; child++) {
        if (is_attacker ? child->delta == 0 && (!chosen || child->count < chosen->count)
                        : !chosen || child->count > chosen->count) {
            chosen = child;
        }
    }
    bool had_choice = node->count > 1;
    node->count = chosen ? chosen->count + 1 : 0;
    probe->winning_move = chosen ? chosen->move : 0;
    if (had_choice) {
        int score = MATE_SCORE - ply - node->count;
        TtEntry entry = {probe->winning_move, (int16_t)(is_attacker ? score : -score),
                         (int16_t)(STORED_DEPTH_PER_PLY * node->count),
                         is_attacker ? BOUND_LOWER : BOUND_UPPER};
        tt_store(probe->thread->tt, key_at(probe->thread, ply), entry, ply);
    }
}

// Stays below a node for as long as the most proving leaf does, or nearly.
static void explore(Probe *probe, ProbeNode *node, int ply, Thresholds limits) {
    if (!node->first_child && (is_known(probe, node, ply) || !expand(probe, node, ply))) {
        return;
    }
    for (;;) {
        uint32_t runner_up;
        ProbeNode *best = back_up(probe, node, &runner_up);
        if (node->phi >= limits.phi || node->delta >= limits.delta || probe->limit == 0) {
            break;
        }
        uint32_t lead = runner_up + runner_up / 8 + 1;
        make_move(probe->thread, ply, best->move);
        explore(probe, best, ply + 1,
                (Thresholds){limits.delta - node->delta + best->phi,
                             lead < limits.phi ? lead : limits.phi});
    }
    bool is_attacker = probe->thread->stack[ply].board.side == probe->attacker;
    if ((is_attacker ? node->phi : node->delta) == 0) {
        record_win(probe, node, ply);
    }
}

int SIMD_NAME(probe_for_win)(Probe *probe, int ply) {
    const LosingBoard *board = &probe->thread->stack[ply].board;
    if (losing_count_moves(board) == 0 || (ply > 0 && is_draw(probe->thread, ply))) {
        return 0;
    }
    ProbeNode *root = probe->nodes;
    *root = (ProbeNode){1, 1};
    probe->used = 1;
    probe->attacker = board->side;
    explore(probe, root, ply, (Thresholds){SETTLED, SETTLED});
    return root->phi == 0 ? MATE_SCORE - ply - root->count : 0;
}
