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

// Plays the forced moves. Returns whether the position after them is still open.
static bool arrive(Prover *prover, Run *run, const Visit *parent, Visit *visit,
                   Standing *standing) {
    run_on(run);
    *visit = (Visit){run->end, losing_key(&run->end.board), parent, parent ? parent->depth + 1 : 0};
    return !is_over(run, standing) && !is_known(prover, visit, standing);
}

static Node *find_node(const Prover *prover, const Visit *visit) {
    return graph_find(prover->graph, question_key(&visit->question, visit->key));
}

void trail_note_move(const Question *question, Node *node, int index, Standing after) {
    Edge edge = node->edges[index];
    bool is_won = has_attacker_won(question, numbers_swapped(after.numbers));
    if (is_won) {
        note_win(question, node, edge_move(edge), after.win);
    }
    if (is_won || !numbers_are_settled(edge_numbers(edge))) {
        node->edges[index] = edge_with(edge, after.numbers);
    }
}

static Standing leave(Prover *prover, const Visit *visit, Node *node) {
    Survey seen = survey(&visit->question, node);
    return conclude(prover, visit, node, &seen, MAX_NODE_WORK);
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
static int choose_edge(const Scout *scout, const Question *question, const Node *node,
                       const bool *is_blocked) {
    float loyalty = attacker_moves(question) ? ATTACKER_LOYALTY : DEFENDER_LOYALTY;
    int best = NO_EDGE;
    float least = INFINITY;
    for (int i = 0; i < node_count(node); i++) {
        float cost = edge_numbers(node->edges[i]).to_fail;
        cost *= *footprint(scout, node, i) == scout->walker ? 1 : loyalty;
        if (cost < least && !is_blocked[i]) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static Scouted seek(const Search *search, Run *run, const Visit *parent, Standing *standing);

// An attack that is in other hands is taken to succeed, so the search turns to another defence.
static Scouted seek_below(const Search *search, const Visit *visit, Node *node,
                          Standing *standing) {
    const Scout *scout = search->scout;
    const Question *question = &visit->question;
    bool is_blocked[MAX_LOSING_MOVES] = {false};
    while (!numbers_are_settled(survey(question, node).numbers)) {
        int index = choose_edge(scout, question, node, is_blocked);
        if (index == NO_EDGE) {
            return TRAIL_BLOCKED;
        }
        Run run;
        play(question, edge_move(node->edges[index]), &run.end);
        Standing after;
        Scouted scouted = seek(search, &run, visit, &after);
        if (scouted == TRAIL_FOUND) {
            search->trail->edges[visit->depth] = (uint16_t)index;
            *footprint(scout, node, index) = scout->walker;
            return TRAIL_FOUND;
        }
        if (scouted == TRAIL_SETTLED) {
            trail_note_move(question, node, index, after);
        } else if (attacker_moves(question) && !search->tries_other_attacks) {
            return TRAIL_BLOCKED;
        }
        is_blocked[index] = true;
    }
    *standing = leave(scout->prover, visit, node);
    return TRAIL_SETTLED;
}

static Scouted seek(const Search *search, Run *run, const Visit *parent, Standing *standing) {
    const Scout *scout = search->scout;
    Visit visit;
    if (arrive(scout->prover, run, parent, &visit, standing)) {
        Node *node = find_node(scout->prover, &visit);
        if (!node || node_work(node) < TOP_WORK) {
            search->trail->end = visit.question;
            search->trail->length = visit.depth;
            return scout->is_free(scout->context, &visit.question) ? TRAIL_FOUND : TRAIL_BLOCKED;
        }
        Scouted scouted = seek_below(search, &visit, node, standing);
        if (scouted != TRAIL_SETTLED) {
            return scouted;
        }
    }
    *standing = run_back(run, *standing);
    return TRAIL_SETTLED;
}

Scouted trail_find(const Scout *scout, const Question *root, Trail *trail, Standing *standing) {
    Standing settled;
    Scouted scouted = seek(&(Search){scout, trail}, &(Run){*root}, NULL, &settled);
    if (scouted == TRAIL_BLOCKED) {
        scouted = seek(&(Search){scout, trail, .tries_other_attacks = true}, &(Run){*root}, NULL,
                       &settled);
    }
    *standing = scouted == TRAIL_SETTLED ? settled : *standing;
    return scouted;
}

// A node that has been thrown away meanwhile ends the trail early.
static Standing back_up(Prover *prover, const Trail *trail, Standing end, Run *run,
                        const Visit *parent) {
    Visit visit;
    Standing standing;
    if (!arrive(prover, run, parent, &visit, &standing)) {
        return run_back(run, standing);
    }
    Node *node = find_node(prover, &visit);
    if (visit.depth == trail->length) {
        bool is_split = node && node_work(node) >= TOP_WORK && !numbers_are_settled(end.numbers);
        return run_back(run, is_split ? leave(prover, &visit, node) : end);
    }
    if (!node) {
        return (Standing){{1, 1}};
    }
    int index = trail->edges[visit.depth];
    Run next;
    play(&visit.question, edge_move(node->edges[index]), &next.end);
    trail_note_move(&visit.question, node, index, back_up(prover, trail, end, &next, &visit));
    return run_back(run, leave(prover, &visit, node));
}

Standing trail_back_up(Prover *prover, const Question *root, const Trail *trail, Standing end) {
    return back_up(prover, trail, end, &(Run){*root}, NULL);
}
