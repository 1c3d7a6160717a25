// Every thread searches the whole tree, and they help each other through the table (lazy SMP).
#include "losing/search/search.h"

#include "base/pages.h"
#include "base/threads.h"
#include "losing/search/root.h"

enum {
    MAX_ROUNDS = 100,
    MAX_LOSING_THREADS = 24, // more would pass the hash by over 64 MB
};

typedef struct Searchers {
    Table table;
    Network *built_in;
    ProbeNode *probe_room;
    Root *roots; // one for each thread
    int thread_count;
    uint64_t repeats; // the Tree's, in the last search
    const SearchRequest *request;
    SearchReport *report;
    atomic_bool is_settled;
    _Atomic(uint64_t) helpers_nodes;
} Searchers;

static void destroy(void *state) {
    Searchers *searchers = state;
    table_free(&searchers->table);
    free(searchers->built_in);
    free(searchers->probe_room);
    free(searchers->roots);
    free(searchers);
}

static void *create(int hash_mb, Error *error) {
    Searchers *searchers = calloc(1, sizeof *searchers);
    if (!searchers) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    searchers->built_in = network_load(NULL, error);
    searchers->probe_room = malloc(MAX_PROBE_NODES * sizeof *searchers->probe_room);
    if (!searchers->built_in || !(searchers->probe_room || FAIL_MEMORY(error)) ||
        !table_create(&searchers->table, hash_mb, error)) {
        destroy(searchers);
        return NULL;
    }
    return searchers;
}

static void forget(void *state) {
    Searchers *searchers = state;
    table_empty(&searchers->table);
    for (int i = 0; i < searchers->thread_count; i++) {
        Tree *tree = &searchers->roots[i].tree;
        memset(&tree->histories, 0, sizeof tree->histories);
        memset(tree->leaves, 0, sizeof tree->leaves);
        memset(tree->nodes, 0, sizeof tree->nodes);
    }
}

static bool provide_roots(Searchers *searchers, int count, Error *error) {
    if (searchers->thread_count != count) {
        free(searchers->roots);
        searchers->roots = pages_new_huge((size_t)count * sizeof *searchers->roots);
        searchers->thread_count = searchers->roots ? count : 0;
    }
    return searchers->roots || FAIL_MEMORY(error);
}

// Once the search is well deeper than every line's forced end, it will find no shorter one.
static bool is_settled(const SearchReport *report, int plies) {
    enum { MARGIN_FOR_REDUCTIONS = 4 };
    for (int i = 0; i < report->line_count; i++) {
        if (plies < MATE_SCORE - abs(report->lines[i].score) + MARGIN_FOR_REDUCTIONS) {
            return false;
        }
    }
    return true;
}

// A weakened search is not meant to see far.
static void probe_after_round(Searchers *searchers, Root *root, uint64_t round_nodes) {
    if (!root->tree.budget.is_spent && !root->tree.noise && searchers->report->line_count == 1 &&
        !score_is_decisive(root->moves[0].score)) {
        root_probe(root, searchers->probe_room, round_nodes);
    }
}

static void lead(Searchers *searchers, Root *root) {
    SearchReport *report = searchers->report;
    for (int plies = 1; plies <= MAX_ROUNDS; plies++) {
        uint64_t before = root->tree.budget.nodes;
        root_search_round(root, report->line_count, plies);
        probe_after_round(searchers, root, root->tree.budget.nodes - before);
        for (int i = 0; i < report->line_count; i++) {
            root_describe(&root->moves[i], &report->lines[i]);
        }
        Budget all = root->tree.budget;
        all.nodes += searchers->helpers_nodes;
        if (!search_end_round(searchers->request, &all, plies, report) ||
            is_settled(report, plies)) {
            break;
        }
    }
    searchers->is_settled = true;
}

// Half of the helpers begin a ply ahead, so that they do not all work in step.
static void help(Searchers *searchers, Root *root, int index) {
    const Budget *budget = &root->tree.budget;
    for (int plies = 1 + index % 2; plies <= MAX_ROUNDS && !budget->is_spent; plies++) {
        uint64_t before = budget->nodes;
        root_search_round(root, searchers->report->line_count, plies);
        searchers->helpers_nodes += budget->nodes - before;
    }
}

static void work(void *state, int index) {
    Searchers *searchers = state;
    const SearchRequest *request = searchers->request;
    Root *root = &searchers->roots[index];
    root->tree.table = &searchers->table;
    root->tree.budget = budget_share(request->stop, request->nodes, searchers->thread_count,
                                     &searchers->is_settled);
    const Network *network =
        request->knowledge ? ((const LosingKnowledge *)request->knowledge)->network : NULL;
    evaluator_start(&root->tree.evaluator, network ? network : searchers->built_in);
    root_start(root, request);
    if (index == 0) {
        lead(searchers, root);
    } else {
        help(searchers, root, index);
    }
}

// A stored end may lead through a position that would now draw by repetition.
static void recall_game(Searchers *searchers, const History *history) {
    for (int i = 0; i < searchers->thread_count; i++) {
        root_recall_game(&searchers->roots[i].tree, history);
    }
    uint64_t repeats = searchers->roots[0].tree.repeats;
    if (repeats && repeats != searchers->repeats) {
        table_empty(&searchers->table);
    }
    searchers->repeats = repeats;
}

static bool search(void *state, const SearchRequest *request, SearchReport *report, Error *error) {
    Searchers *searchers = state;
    if (!provide_roots(searchers, clamp_int(request->threads, 1, MAX_LOSING_THREADS), error)) {
        return false;
    }
    searchers->request = request;
    searchers->report = report;
    searchers->is_settled = false;
    searchers->helpers_nodes = 0;

    recall_game(searchers, request->history);
    table_begin_search(&searchers->table);
    report->line_count = min_int(request->lines, request->first_moves->count);
    threads_run(searchers->thread_count, work, searchers);
    report->nodes = searchers->roots[0].tree.budget.nodes + searchers->helpers_nodes;
    for (int i = 0; i < searchers->thread_count && !report->warning.message[0]; i++) {
        report->warning = searchers->roots[i].tree.fault;
    }
    return true;
}

const Searcher LOSING_SEARCHER = {create, destroy, forget, search};
