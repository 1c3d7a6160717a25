#include "losing/solver/main_line.h"

#include "losing/store/indexer.h"

// A defence that the search has not come back to may be refuted by the store or a transposition.
static bool is_refuted(const DfpnPool *pool, const DfpnQuery *query, Edge edge) {
    DfpnQuery next;
    query_play(query, edge_move(edge), &next);
    Ruling ruling;
    return edge_numbers(edge).phi == 0 ||
           (dfpn_pool_decide(pool, &next.board, next.clock, next.attacker, &ruling, &(Error){""}) &&
            ruling.fate == FATE_WON);
}

// Df-pn keeps the proof numbers of the attacker's moves level, so the least says little. The move
// with the best odds is the one that has stood up to most work.
static SolverStep choose_attack(const Node *node, float *work) {
    SolverStep step = {0};
    float best = 0;
    *work = INFINITY;
    for (int i = 0; i < node_count(node); i++) {
        Edge edge = node->edges[i];
        ProofNumbers numbers = edge_numbers(edge);
        float odds = numbers.delta == 0 ? INFINITY : numbers.phi / numbers.delta;
        *work = smaller(*work, numbers.delta);
        if (odds > best) {
            best = odds;
            step.move = edge_move(edge);
        }
    }
    return step;
}

// `work` gets the attacker's proof number. The move is 0 if none is open.
static SolverStep choose_step(const DfpnPool *pool, const DfpnQuery *query, const Node *node,
                              float *work) {
    if (attacker_moves(query)) {
        return choose_attack(node, work);
    }
    SolverStep step = {.defences = node_count(node)};
    float hardest = 0;
    *work = 0;
    for (int i = 0; i < node_count(node); i++) {
        Edge edge = node->edges[i];
        if (is_refuted(pool, query, edge)) {
            step.refuted++;
            continue;
        }
        float number = edge_numbers(edge).phi;
        *work += number;
        if (number > hardest) {
            hardest = number;
            step.move = edge_move(edge);
        }
    }
    return step;
}

void main_line_find(const DfpnPool *pool, const DfpnQuery *root, SolverLine *line) {
    *line = (SolverLine){root->attacker};
    for (DfpnQuery query = *root; line->length < MAX_SOLVER_LINE && query.clock < LAST_CLOCK;) {
        const Node *node = dfpn_pool_find_node(pool, &query);
        float work = 0;
        SolverStep step = node ? choose_step(pool, &query, node, &work)
                               : (SolverStep){forced_zeroing_move(&query.board)};
        LosingMoves legal;
        losing_list_moves(&query.board, &legal);
        if (!losing_moves_have(&legal, step.move) || work == INFINITY) {
            break;
        }
        line->work = line->work ? line->work : work;
        line->steps[line->length++] = step;
        DfpnQuery before = query;
        query_play(&before, step.move, &query);
    }
    line->length = line->work ? line->length : 0;
}
