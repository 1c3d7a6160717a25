// Job-level proof-number search (JL-PNS): the coordinator's half of the distributed solver. The top
// tree is the part of the df-pn graph whose nodes have TOP_WORK. Each idle worker gets the position
// where the most-proving path leaves that tree, and its result is backed up along the path. A
// position that has had several jobs' work is expanded, and joins the top tree.
//
// Invariants:
// - The top tree lives in the solver's own graph and win table, so checkpoints, subproofs and
//   the proof are made as in any search.
// - A worker's win enters the win table only through the checker. Its other numbers only steer.
// - No two jobs that are out have the same query.
//
// Sharing wins between workers, larger jobs, finer hints and keeping workers more firmly apart were
// each measured, and saved no clear amount of time.
#include "losing/distributed/distributed.h"

#include "base/random.h"
#include "core/limits.h"

enum {
    // A job is small beside the search so far, so that little is lost if it was the wrong one.
    FIRST_JOB_NODES = 1 << 14,
    JOB_GROWTH_DIVISOR = 512,
    LARGEST_JOB_NODES = 1 << 19,
    // For a win's priority in the win table: as a rule, a longer one was harder to find.
    PLIES_PER_EFFORT = 4,
    NODES_PER_POSITION = 256, // of a job's proof, likewise
    AFFINITY_SLOTS = 1 << 20,
    COORDINATOR = MAX_WORKERS, // its number, where it searches as if it were a worker
};

// Affinity: how much worse a move may look, and still be chosen for the worker that last searched
// it and so has it in its hash. All defences must be refuted, so their order matters less.
#define ATTACKER_AFFINITY 1.25F
#define DEFENDER_AFFINITY 2.0F

// The way from the root, through the top tree, to a job's position.
typedef struct ProvingPath {
    DfpnQuery end;
    int length;
    uint16_t edges[MAX_DFPN_DEPTH]; // the one that is taken at each node
} ProvingPath;

typedef struct JobAssignment {
    uint64_t key;           // of the job's query; 0 while there is none
    uint64_t cancellations; // after each, another worker may have this number
    ProvingPath path;
} JobAssignment;

struct JobSearch {
    ExternalSearch external; // must come first
    JobExchange *exchange;
    void *context;
    SolverRoots *roots; // this and the next two are those of the current turn
    DfpnPool *pool;
    Color attacker;
    int worker_count;
    uint64_t assigned_count;
    JobAssignment assignments[MAX_WORKERS];
    // By a hash of the edge, 1 + the worker that last searched it. A collision only sends a job to
    // a less suitable worker.
    uint16_t last_workers[AFFINITY_SLOTS];
    HintLog hint_log;
};

// Selection: the most-proving path to a position that nobody is searching.

typedef struct PathFinder {
    JobSearch *search;
    int worker;
    ProvingPath *path;
    bool tries_other_attacks;
} PathFinder;

typedef enum PathOutcome { PATH_FOUND, PATH_BLOCKED, PATH_SETTLED } PathOutcome;

// Workers know nothing of the game's repetitions, so they get no position where those may matter.
static bool depends_on_history(const JobSearch *search, const DfpnQuery *query) {
    return repeats_are_near(&search->pool->shared.repeats, &query->board);
}

static bool is_available(const JobSearch *search, int worker, const DfpnQuery *query) {
    uint64_t key = query_full_key(query);
    for (int i = 0; i < search->worker_count; i++) {
        if (search->assignments[i].key == key) {
            return false;
        }
    }
    return worker == COORDINATOR || !depends_on_history(search, query);
}

static uint16_t *last_worker(JobSearch *search, const Node *node, int index) {
    return &search->last_workers[random_mix(node->key + (uint64_t)index) % AFFINITY_SLOTS];
}

static DfpnResult leave(DfpnPool *pool, const DfpnFrame *frame, Node *node) {
    return SIMD_CHOOSE(dfpn_leave)(pool->workers, frame, node, MAX_NODE_WORK);
}

// Returns NO_EDGE if every open move is blocked.
static int choose_edge(const PathFinder *finder, const DfpnFrame *frame, const Node *node,
                       const bool *is_blocked) {
    const DfpnQuery *query = &frame->query;
    bool takes_easiest = finder->search->roots->takes_easiest_first && frame->depth == 0 &&
                         !attacker_moves(query) &&
                         finder->search->assigned_count % EASIEST_FIRST_PARTS != 0;
    float penalty = attacker_moves(query) ? ATTACKER_AFFINITY : DEFENDER_AFFINITY;
    int best = NO_EDGE;
    float least = INFINITY;
    for (int i = 0; i < node_count(node); i++) {
        ProofNumbers numbers = edge_numbers(node->edges[i]);
        float cost = takes_easiest && numbers.phi > 0 ? numbers.phi : numbers.delta;
        cost *= *last_worker(finder->search, node, i) == finder->worker + 1 ? 1 : penalty;
        if (cost < least && !is_blocked[i]) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static PathOutcome descend(const PathFinder *finder, ForcedLine *line, const DfpnFrame *parent,
                           DfpnResult *result);

// An attack that another worker is searching is assumed to succeed (a virtual win), so the path
// turns to another defence.
static PathOutcome descend_from(const PathFinder *finder, const DfpnFrame *frame, Node *node,
                                DfpnResult *result) {
    const DfpnQuery *query = &frame->query;
    bool is_blocked[MAX_LOSING_MOVES] = {false};
    while (!numbers_are_settled(SIMD_CHOOSE(dfpn_node_numbers)(query, node))) {
        int index = choose_edge(finder, frame, node, is_blocked);
        if (index == NO_EDGE) {
            return PATH_BLOCKED;
        }
        ForcedLine line;
        query_play(query, edge_move(node->edges[index]), &line.end);
        DfpnResult after;
        PathOutcome outcome = descend(finder, &line, frame, &after);
        if (outcome == PATH_FOUND) {
            finder->path->edges[frame->depth] = (uint16_t)index;
            *last_worker(finder->search, node, index) = (uint16_t)(finder->worker + 1);
            return PATH_FOUND;
        }
        if (outcome == PATH_SETTLED) {
            node_update_move(query, node, index, after);
        } else if (attacker_moves(query) && !finder->tries_other_attacks) {
            return PATH_BLOCKED;
        }
        is_blocked[index] = true;
    }
    *result = leave(finder->search->pool, frame, node);
    return PATH_SETTLED;
}

static PathOutcome descend(const PathFinder *finder, ForcedLine *line, const DfpnFrame *parent,
                           DfpnResult *result) {
    DfpnPool *pool = finder->search->pool;
    DfpnFrame frame;
    if (SIMD_CHOOSE(dfpn_enter)(pool->workers, line, parent, &frame, result)) {
        Node *node = dfpn_pool_find_node(pool, &frame.query);
        if (!node || node_work(node) < TOP_WORK) {
            finder->path->end = frame.query;
            finder->path->length = frame.depth;
            return is_available(finder->search, finder->worker, &frame.query) ? PATH_FOUND
                                                                              : PATH_BLOCKED;
        }
        PathOutcome outcome = descend_from(finder, &frame, node, result);
        if (outcome != PATH_SETTLED) {
            return outcome;
        }
    }
    *result = forced_line_back_up(line, *result);
    return PATH_SETTLED;
}

// Only if every defence is blocked does it try the attacker's second-best moves. If the root turns
// out to be settled, it sets the root's result and returns false.
static bool find_path(JobSearch *search, int worker, ProvingPath *path) {
    const DfpnQuery *root = &search->roots->queries[search->attacker];
    PathFinder finder = {search, worker, path};
    DfpnResult settled;
    PathOutcome outcome = descend(&finder, &(ForcedLine){*root}, NULL, &settled);
    if (outcome == PATH_BLOCKED) {
        finder.tries_other_attacks = true;
        outcome = descend(&finder, &(ForcedLine){*root}, NULL, &settled);
    }
    if (outcome == PATH_SETTLED) {
        search->roots->results[search->attacker] = settled;
    }
    return outcome == PATH_FOUND;
}

// Backing up: from the result at the end of a path to the root's.

// A node that has been garbage-collected meanwhile ends the path early.
static DfpnResult back_up_from(DfpnPool *pool, const ProvingPath *path, DfpnResult end,
                               ForcedLine *line, const DfpnFrame *parent) {
    DfpnFrame frame;
    DfpnResult result;
    if (!SIMD_CHOOSE(dfpn_enter)(pool->workers, line, parent, &frame, &result)) {
        return forced_line_back_up(line, result);
    }
    Node *node = dfpn_pool_find_node(pool, &frame.query);
    if (frame.depth == path->length) {
        bool is_expanded = node && node_work(node) >= TOP_WORK && !numbers_are_settled(end.numbers);
        return forced_line_back_up(line, is_expanded ? leave(pool, &frame, node) : end);
    }
    if (!node) {
        return (DfpnResult){{1, 1}};
    }
    int index = path->edges[frame.depth];
    ForcedLine next;
    query_play(&frame.query, edge_move(node->edges[index]), &next.end);
    node_update_move(&frame.query, node, index, back_up_from(pool, path, end, &next, &frame));
    return forced_line_back_up(line, leave(pool, &frame, node));
}

static void back_up(JobSearch *search, const ProvingPath *path, DfpnResult end, uint64_t nodes) {
    const DfpnQuery *root = &search->roots->queries[path->end.attacker];
    DfpnResult *result = &search->roots->results[root->attacker];
    search->roots->nodes[root->attacker] += nodes;
    if (!has_attacker_won(root, result->numbers)) {
        *result = back_up_from(search->pool, path, end, &(ForcedLine){*root}, NULL);
    }
}

// Jobs and their results.

static HintChannel channel_to(JobSearch *search, int worker) {
    return (HintChannel){search->pool, &search->hint_log,
                         search->assignments[worker].cancellations * MAX_WORKERS + (uint64_t)worker,
                         true};
}

static uint64_t job_nodes(const DfpnPool *pool, int threads) {
    int64_t nodes = FIRST_JOB_NODES + (int64_t)pool->nodes / JOB_GROWTH_DIVISOR;
    nodes = min_int64(nodes, LARGEST_JOB_NODES) * threads;
    return (uint64_t)max_int64(min_int64(nodes, (int64_t)(pool->node_limit - pool->nodes)), 1);
}

bool job_search_assign(JobSearch *search, int worker, int threads, SolveJob *job) {
    ProvingPath *path = &search->assignments[worker].path;
    if (!find_path(search, worker, path)) {
        return false;
    }
    search->assigned_count++;
    search->worker_count = max_int(search->worker_count, worker + 1);
    search->assignments[worker].key = query_full_key(&path->end);
    *job = (SolveJob){path->end, *tablebase_endings(search->pool->shared.oracle.tablebase),
                      job_nodes(search->pool, threads)};
    job->hints = hints_gather(channel_to(search, worker), &path->end, job->nodes);
    return true;
}

void job_search_cancel(JobSearch *search, int worker) {
    search->assignments[worker].key = 0;
    search->assignments[worker].cancellations++;
}

static Win win_of_node(const Proof *proof, uint32_t number) {
    const ProofNode *node = &proof->nodes[number];
    return (Win){proof_move(proof, number), node->limit, min_int(node->plies, MAX_WIN_PLIES)};
}

// Of two wins the shorter stays, so that moves from several proofs cannot form a cycle.
static void store_wins(WinTable *wins, const Proof *proof, Color winner) {
    for (uint32_t number = 0; number < proof->index.count; number++) {
        LosingBoard board = proof_index_board(&proof->index, number);
        if (proof->nodes[number].move_count == 0 || losing_count_moves(&board) == 1) {
            continue;
        }
        Win win = win_of_node(proof, number);
        uint64_t key = losing_key(&board);
        StoredWin old;
        if (!win_table_find(wins, key, &old) || win.plies < old.win.plies ||
            (win.plies == old.win.plies && win.limit > old.win.limit)) {
            win_table_store(wins, key, (StoredWin){win, winner, 1 + win.plies / PLIES_PER_EFFORT});
        }
    }
}

// The proof's claims are told of as df-pn's own wins are, so that a large one goes to the store
// before the win table has lost any of it.
static void announce_claims(DfpnShared *shared, const Proof *proof, Color winner) {
    uint64_t work = (uint64_t)proof->size * NODES_PER_POSITION / (uint64_t)proof->raw.claim_count;
    for (int i = 0; shared->on_win && i < proof->raw.claim_count; i++) {
        ClaimGoals root = claim_goals(&proof->raw.claims[i]);
        ForcedLine line = {{root.board, root.clock, winner, ANY_PLIES}};
        SIMD_CHOOSE(dfpn_play_forced_line)(&line);
        uint64_t key = losing_key(&line.end.board);
        StoredWin stored;
        if (win_table_find(&shared->wins, key, &stored)) {
            stored.effort = (uint16_t)(1 + bb_last(work + 1));
            win_table_store(&shared->wins, key, stored);
            shared->on_win(shared->context, &line.end, key, stored.win);
        }
    }
}

// After solve_result_check, the proof has every position whose numbers say that it is won.
static DfpnResult result_of(const DfpnQuery *query, ProofNumbers numbers, const Proof *proof) {
    if (!proof || !has_attacker_won(query, numbers)) {
        return (DfpnResult){numbers};
    }
    Goal goal = {query->attacker, true};
    return dfpn_proved(query,
                       win_of_node(proof, proof_index_find(&proof->index, &query->board, goal)));
}

// Adds the job's position to the top tree, with the worker's numbers for its moves.
static bool expand(JobSearch *search, int worker, const SolveResult *result, const Proof *proof,
                   Error *error) {
    const DfpnQuery *query = &search->assignments[worker].path.end;
    Node *node = dfpn_pool_add_node(search->pool, query, error);
    if (!node) {
        return false;
    }
    for (int i = 0; i < result->move_count; i++) {
        DfpnQuery next;
        query_play(query, edge_move(node->edges[i]), &next);
        node_update_move(query, node, i, result_of(&next, result->moves[i], proof));
        *last_worker(search, node, i) = (uint16_t)(worker + 1);
    }
    node_set_work(node, MAX_NODE_WORK);
    return true;
}

static bool apply_result(JobSearch *search, int worker, const SolveResult *result,
                         const Proof *proof, Error *error) {
    const ProvingPath *path = &search->assignments[worker].path;
    if (!hints_apply(channel_to(search, worker), &path->end, result->hints, error) ||
        (result->move_count && !expand(search, worker, result, proof, error))) {
        return false;
    }
    if (proof) {
        store_wins(&search->pool->shared.wins, proof, path->end.attacker);
        announce_claims(&search->pool->shared, proof, path->end.attacker);
    }
    search->pool->nodes += result->nodes;
    back_up(search, path, result_of(&path->end, result->numbers, proof), result->nodes);
    return true;
}

bool job_search_accept(JobSearch *search, int worker, SolveResult *result, Error *error) {
    search->assignments[worker].key = 0;
    Proof *proof;
    bool is_accepted = solve_result_check(&search->assignments[worker].path.end, result,
                                          search->pool->shared.oracle.tablebase, &proof, error) &&
                       apply_result(search, worker, result, proof, error);
    proof_free(proof);
    return is_accepted;
}

static bool run_own_job(JobSearch *search, const ProvingPath *path, Error *error) {
    DfpnPool *pool = search->pool;
    uint64_t before = pool->nodes;
    DfpnResult end;
    if (!dfpn_pool_search(pool, &path->end, job_nodes(pool, 1), &end, error)) {
        return false;
    }
    back_up(search, path, end, pool->nodes - before);
    return true;
}

// The coordinator itself searches the most-proving position if no worker may get it.
static bool take_turn(ExternalSearch *self, SolverRoots *roots, Color attacker, Error *error) {
    JobSearch *search = (JobSearch *)self;
    search->roots = roots;
    search->pool = roots->pool;
    search->attacker = attacker;
    if (!dfpn_pool_make_room(search->pool, error)) {
        return false;
    }
    ProvingPath path;
    bool is_own = search->pool->shared.repeats.count && find_path(search, COORDINATOR, &path) &&
                  depends_on_history(search, &path.end);
    return (is_own ? run_own_job(search, &path, error)
                   : search->exchange(search->context, search, error)) &&
           dfpn_pool_check_workers(search->pool, error);
}

ExternalSearch *job_search_new(JobExchange *exchange, void *context, Error *error) {
    JobSearch *search = calloc(1, sizeof *search);
    if (!search) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    search->external.take_turn = take_turn;
    search->exchange = exchange;
    search->context = context;
    return &search->external;
}
