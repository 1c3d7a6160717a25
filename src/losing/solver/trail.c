#include "losing/solver/trail.h"

#include "base/random.h"

// How much worse than another's a walker's own move may look, and still be chosen. All defences
// must be refuted, so their order matters less.
#define ATTACKER_LOYALTY 1.25F
#define DEFENDER_LOYALTY 2.0F

typedef struct Search {
    const Scout *scout;
    Trail *trail;
    bool tries_other_attacks;
} Search;

static Node *find_node(const DfpnWorker *worker, const DfpnFrame *frame) {
    return graph_find(&worker->shared->graph, query_key(&frame->query, frame->key));
}

void trail_note_move(const DfpnQuery *query, Node *node, int index, DfpnResult after) {
    Edge edge = node->edges[index];
    bool is_won = has_attacker_won(query, numbers_swapped(after.numbers));
    if (is_won) {
        dfpn_note_win(query, node, edge_move(edge), after.win);
    }
    if (is_won || !numbers_are_settled(edge_numbers(edge))) {
        node->edges[index] = edge_with(edge, after.numbers);
    }
}

static DfpnResult leave(DfpnWorker *worker, const DfpnFrame *frame, Node *node) {
    return SIMD_CHOOSE(dfpn_leave)(worker, frame, node, MAX_NODE_WORK);
}

static uint16_t *footprint(const Scout *scout, const Node *node, int index) {
    return &scout->footprints->walkers[random_mix(node->key + (uint64_t)index) % FOOTPRINT_SLOTS];
}

void trail_claim_node(const Scout *scout, const Node *node) {
    for (int i = 0; i < node_count(node); i++) {
        *footprint(scout, node, i) = scout->walker;
    }
}

// Returns NO_EDGE if every open move is blocked.
static int choose_edge(const Scout *scout, const DfpnQuery *query, const Node *node,
                       const bool *is_blocked) {
    float loyalty = attacker_moves(query) ? ATTACKER_LOYALTY : DEFENDER_LOYALTY;
    int best = NO_EDGE;
    float least = INFINITY;
    for (int i = 0; i < node_count(node); i++) {
        float cost = edge_numbers(node->edges[i]).delta;
        cost *= *footprint(scout, node, i) == scout->walker ? 1 : loyalty;
        if (cost < least && !is_blocked[i]) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static Scouted seek(const Search *search, ForcedLine *line, const DfpnFrame *parent,
                    DfpnResult *standing);

// An attack that is in other hands is taken to succeed, so the search turns to another defence.
static Scouted seek_below(const Search *search, const DfpnFrame *frame, Node *node,
                          DfpnResult *standing) {
    const Scout *scout = search->scout;
    const DfpnQuery *query = &frame->query;
    bool is_blocked[MAX_LOSING_MOVES] = {false};
    while (!numbers_are_settled(SIMD_CHOOSE(dfpn_node_numbers)(query, node))) {
        int index = choose_edge(scout, query, node, is_blocked);
        if (index == NO_EDGE) {
            return TRAIL_BLOCKED;
        }
        ForcedLine line;
        query_play(query, edge_move(node->edges[index]), &line.end);
        DfpnResult after;
        Scouted scouted = seek(search, &line, frame, &after);
        if (scouted == TRAIL_FOUND) {
            search->trail->edges[frame->depth] = (uint16_t)index;
            *footprint(scout, node, index) = scout->walker;
            return TRAIL_FOUND;
        }
        if (scouted == TRAIL_SETTLED) {
            trail_note_move(query, node, index, after);
        } else if (attacker_moves(query) && !search->tries_other_attacks) {
            return TRAIL_BLOCKED;
        }
        is_blocked[index] = true;
    }
    *standing = leave(scout->worker, frame, node);
    return TRAIL_SETTLED;
}

static Scouted seek(const Search *search, ForcedLine *line, const DfpnFrame *parent,
                    DfpnResult *standing) {
    const Scout *scout = search->scout;
    DfpnFrame frame;
    if (SIMD_CHOOSE(dfpn_enter)(scout->worker, line, parent, &frame, standing)) {
        Node *node = find_node(scout->worker, &frame);
        if (!node || node_work(node) < TOP_WORK) {
            search->trail->end = frame.query;
            search->trail->length = frame.depth;
            return scout->is_free(scout->context, &frame.query) ? TRAIL_FOUND : TRAIL_BLOCKED;
        }
        Scouted scouted = seek_below(search, &frame, node, standing);
        if (scouted != TRAIL_SETTLED) {
            return scouted;
        }
    }
    *standing = forced_line_back_up(line, *standing);
    return TRAIL_SETTLED;
}

Scouted trail_find(const Scout *scout, const DfpnQuery *root, Trail *trail, DfpnResult *standing) {
    DfpnResult settled;
    Scouted scouted = seek(&(Search){scout, trail}, &(ForcedLine){*root}, NULL, &settled);
    if (scouted == TRAIL_BLOCKED) {
        scouted = seek(&(Search){scout, trail, .tries_other_attacks = true}, &(ForcedLine){*root},
                       NULL, &settled);
    }
    *standing = scouted == TRAIL_SETTLED ? settled : *standing;
    return scouted;
}

// A node that has been thrown away meanwhile ends the trail early.
static DfpnResult back_up(DfpnWorker *worker, const Trail *trail, DfpnResult end, ForcedLine *line,
                          const DfpnFrame *parent) {
    DfpnFrame frame;
    DfpnResult standing;
    if (!SIMD_CHOOSE(dfpn_enter)(worker, line, parent, &frame, &standing)) {
        return forced_line_back_up(line, standing);
    }
    Node *node = find_node(worker, &frame);
    if (frame.depth == trail->length) {
        bool is_split = node && node_work(node) >= TOP_WORK && !numbers_are_settled(end.numbers);
        return forced_line_back_up(line, is_split ? leave(worker, &frame, node) : end);
    }
    if (!node) {
        return (DfpnResult){{1, 1}};
    }
    int index = trail->edges[frame.depth];
    ForcedLine next;
    query_play(&frame.query, edge_move(node->edges[index]), &next.end);
    trail_note_move(&frame.query, node, index, back_up(worker, trail, end, &next, &frame));
    return forced_line_back_up(line, leave(worker, &frame, node));
}

DfpnResult trail_back_up(DfpnWorker *worker, const DfpnQuery *root, const Trail *trail,
                         DfpnResult end) {
    return back_up(worker, trail, end, &(ForcedLine){*root}, NULL);
}
