#include "losing/solver/top.h"

#include "core/limits.h"
#include "losing/solver/trail.h"

// An errand is small beside all before it, so that little is lost if it was the wrong one.
enum { FIRST_ERRAND_NODES = 1 << 14, SEARCH_PARTS = 512, LARGEST_ERRAND_NODES = 1 << 19 };

// A longer win was harder to find, as a rule.
enum { PLIES_PER_EFFORT = 4 };

typedef struct Assignment {
    uint64_t key;           // of the errand's question; 0 while there is none
    uint64_t cancellations; // after each, another worker may have this number
    Trail trail;
} Assignment;

struct Top {
    Team *team;
    const Question *roots;
    Standing *standings;
    uint64_t nodes[2];
    int worker_count;
    Assignment assignments[MAX_WORKERS];
    Footprints footprints;
    HintLog hint_log;
};

Top *top_new(Team *team, const Question roots[2], Standing standings[2], Error *error) {
    Top *top = calloc(1, sizeof *top);
    if (!top) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    top->team = team;
    top->roots = roots;
    top->standings = standings;
    return top;
}

void top_free(Top *top) {
    free(top);
}

uint64_t top_nodes(const Top *top, Color attacker) {
    return top->nodes[attacker];
}

// Workers know nothing of the game's past, so they get no position where it may still matter.
static bool depends_on_past(const Top *top, const Question *question) {
    return repeats_are_near(&top->team->facts.referee.repeats, &question->board);
}

static bool is_unassigned(const void *context, const Question *question) {
    const Top *top = context;
    uint64_t key = question_full_key(question);
    for (int i = 0; i < top->worker_count; i++) {
        if (top->assignments[i].key == key) {
            return false;
        }
    }
    return true;
}

static bool is_for_worker(const void *top, const Question *question) {
    return !depends_on_past(top, question) && is_unassigned(top, question);
}

static Scout scout_for(Top *top, int worker) {
    return (Scout){top->team->provers, &top->footprints, (uint16_t)(worker + 1), is_for_worker,
                   top};
}

static HintChannel channel_to(Top *top, int worker) {
    return (HintChannel){top->team, &top->hint_log,
                         top->assignments[worker].cancellations * MAX_WORKERS + (uint64_t)worker,
                         true};
}

static uint64_t errand_nodes(const Team *team, int threads) {
    int64_t nodes = FIRST_ERRAND_NODES + (int64_t)team->nodes / SEARCH_PARTS;
    nodes = min_int64(nodes, LARGEST_ERRAND_NODES) * threads;
    return (uint64_t)max_int64(min_int64(nodes, (int64_t)(team->node_limit - team->nodes)), 1);
}

bool top_assign(Top *top, Color attacker, int worker, int threads, Errand *errand) {
    Trail *trail = &top->assignments[worker].trail;
    Scout scout = scout_for(top, worker);
    if (trail_find(&scout, &top->roots[attacker], trail, &top->standings[attacker]) !=
        TRAIL_FOUND) {
        return false;
    }
    top->worker_count = max_int(top->worker_count, worker + 1);
    top->assignments[worker].key = question_full_key(&trail->end);
    *errand =
        (Errand){trail->end, top->team->facts.referee.table_men, errand_nodes(top->team, threads)};
    errand->hints = hints_gather(channel_to(top, worker), &trail->end, errand->nodes);
    return true;
}

void top_cancel(Top *top, int worker) {
    top->assignments[worker].key = 0;
    top->assignments[worker].cancellations++;
}

static Win win_of_case(const Proof *proof, uint32_t number) {
    const ProofNode *node = &proof->nodes[number];
    return (Win){proof_move(proof, number), node->limit, min_int(node->plies, MAX_WIN_PLIES)};
}

// Of two wins the shorter stays, so that moves from several proofs cannot form a cycle.
static void learn_wins(Wins *wins, const Proof *proof, Color winner) {
    for (uint32_t number = 0; number < proof->cases.count; number++) {
        LosingBoard board = cases_board(&proof->cases, number);
        if (proof->nodes[number].move_count == 0 || losing_count_moves(&board) == 1) {
            continue;
        }
        Win win = win_of_case(proof, number);
        uint64_t key = losing_key(&board);
        StoredWin old;
        if (!wins_find(wins, key, &old) || win.plies < old.win.plies ||
            (win.plies == old.win.plies && win.limit > old.win.limit)) {
            wins_store(wins, key, (StoredWin){win, winner, 1 + win.plies / PLIES_PER_EFFORT});
        }
    }
}

// The checker has seen to it that the proof has each position whose numbers say that it is won.
static Standing standing_of(const Question *question, Numbers numbers, const Proof *proof) {
    if (!proof || !has_attacker_won(question, numbers)) {
        return (Standing){numbers};
    }
    Goal goal = {question->attacker, true};
    return won(question, win_of_case(proof, cases_find(&proof->cases, &question->board, goal)));
}

static bool split(Top *top, int worker, const ErrandResult *result, const Proof *proof,
                  Error *error) {
    const Question *question = &top->assignments[worker].trail.end;
    Node *node = team_add_node(top->team, question, error);
    if (!node) {
        return false;
    }
    for (int i = 0; i < result->move_count; i++) {
        Question next;
        play(question, edge_move(node->edges[i]), &next);
        trail_note_move(question, node, i, standing_of(&next, result->moves[i], proof));
    }
    node_set_work(node, MAX_NODE_WORK);
    Scout scout = scout_for(top, worker);
    trail_claim_node(&scout, node);
    return true;
}

static void back_up(Top *top, const Trail *trail, Standing end, uint64_t nodes) {
    Color attacker = trail->end.attacker;
    Standing *root = &top->standings[attacker];
    top->nodes[attacker] += nodes;
    if (!has_attacker_won(&top->roots[attacker], root->numbers)) {
        *root = trail_back_up(top->team->provers, &top->roots[attacker], trail, end);
    }
}

static bool learn(Top *top, int worker, const ErrandResult *result, const Proof *proof,
                  Error *error) {
    const Trail *trail = &top->assignments[worker].trail;
    if (!hints_apply(channel_to(top, worker), &trail->end, result->hints, error) ||
        (result->move_count && !split(top, worker, result, proof, error))) {
        return false;
    }
    if (proof) {
        learn_wins(&top->team->facts.wins, proof, trail->end.attacker);
    }
    top->team->nodes += result->nodes;
    back_up(top, trail, standing_of(&trail->end, result->numbers, proof), result->nodes);
    return true;
}

bool top_accept(Top *top, int worker, ErrandResult *result, Error *error) {
    top->assignments[worker].key = 0;
    Proof *proof;
    bool is_accepted = errand_check(&top->assignments[worker].trail.end, result,
                                    top->team->facts.referee.tables, &proof, error) &&
                       learn(top, worker, result, proof, error);
    proof_free(proof);
    return is_accepted;
}

// Whether the most promising position is one that no worker may get.
static bool find_own_errand(Top *top, Color attacker, Trail *trail) {
    Scout scout = scout_for(top, MAX_WORKERS);
    scout.is_free = is_unassigned;
    return top->team->facts.referee.repeats.count &&
           trail_find(&scout, &top->roots[attacker], trail, &top->standings[attacker]) ==
               TRAIL_FOUND &&
           depends_on_past(top, &trail->end);
}

static bool run_own_errand(Top *top, const Trail *trail, Error *error) {
    Team *team = top->team;
    uint64_t before = team->nodes;
    Standing end;
    if (!team_search(team, &trail->end, errand_nodes(team, 1), &end, error)) {
        return false;
    }
    back_up(top, trail, end, team->nodes - before);
    return true;
}

bool top_take_turn(Top *top, const Crew *crew, Color attacker, Error *error) {
    if (!team_make_room(top->team, error)) {
        return false;
    }
    Trail trail;
    bool is_taken = find_own_errand(top, attacker, &trail)
                        ? run_own_errand(top, &trail, error)
                        : crew->exchange(crew->context, top, attacker, error);
    return is_taken && team_check_provers(top->team, error);
}
