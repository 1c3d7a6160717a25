// Iterative deepening and threads. Every thread searches the whole tree, and they help each other
// only through the transposition table (lazy SMP). The main thread alone reports and runs df-pn.
#include "losing/search/search.h"

#include "base/pages.h"
#include "base/threads.h"
#include "losing/search/prove.h"
#include "losing/search/root.h"
#include "losing/solver/network.h"

enum {
    MAX_DEPTH = 100 * ONE_PLY,
    // A ply more takes well under twice as long, so steps of one would mostly repeat their work.
    DEPTH_STEP = 3 * ONE_PLY / 2,
    MAX_LOSING_THREADS = 24, // more would pass the hash by over 64 MB
};

typedef struct LosingSearch {
    TranspositionTable tt;
    Network *built_in;
    Network *solver_network; // for df-pn
    DfpnPool dfpn;
    SearchThread *threads;
    int thread_count;
    uint64_t repeats; // as in SearchThread, of the last search
    const SearchRequest *request;
    LosingKnowledge knowledge;
    SearchReport *report;
    atomic_bool is_over;
    _Atomic(uint64_t) helper_nodes;
} LosingSearch;

static void free_threads(LosingSearch *search) {
    pages_free_huge(search->threads, (size_t)search->thread_count * sizeof *search->threads);
}

static void destroy(void *state) {
    LosingSearch *search = state;
    tt_free(&search->tt);
    network_free(search->built_in);
    network_free(search->solver_network);
    prove_forget(&search->dfpn);
    free_threads(search);
    free(search);
}

static void *create(int hash_mb, Error *error) {
    LosingSearch *search = calloc(1, sizeof *search);
    if (!search) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    search->built_in = network_load(NULL, error);
    search->solver_network = search->built_in ? solver_network_load(NULL, error) : NULL;
    if (!search->solver_network || !tt_create(&search->tt, hash_mb, error)) {
        destroy(search);
        return NULL;
    }
    return search;
}

static void forget(void *state) {
    LosingSearch *search = state;
    tt_clear(&search->tt);
    prove_forget(&search->dfpn);
    for (int i = 0; i < search->thread_count; i++) {
        SearchThread *thread = &search->threads[i];
        memset(&thread->histories, 0, sizeof thread->histories);
        memset(thread->eval_cache, 0, sizeof thread->eval_cache);
        memset(thread->stack, 0, sizeof thread->stack);
    }
}

static bool resize_threads(LosingSearch *search, int count, Error *error) {
    if (search->thread_count != count) {
        free_threads(search);
        search->threads = pages_new_huge((size_t)count * sizeof *search->threads);
        search->thread_count = search->threads ? count : 0;
    }
    return search->threads || FAIL_MEMORY(error);
}

// Once the search is well deeper than every line's mate, it will find no shorter one.
static bool has_shortest_mates(const SearchReport *report, int plies) {
    enum { MARGIN_FOR_REDUCTIONS = 4 };
    for (int i = 0; i < report->line_count; i++) {
        if (plies < MATE_SCORE - abs(report->lines[i].score) + MARGIN_FOR_REDUCTIONS) {
            return false;
        }
    }
    return true;
}

// A weakened search is not meant to see far.
static void try_to_prove(LosingSearch *search, SearchThread *thread, uint64_t iteration_nodes) {
    if (!thread->noise && search->report->line_count == 1 &&
        !score_is_decisive(thread->root_moves[0].score)) {
        prove_root(&search->dfpn, thread, iteration_nodes);
    }
}

// A step never passes over the depth at which the search is to stop.
static int next_depth(const SearchRequest *request, int depth) {
    return request->depth == depth / ONE_PLY + 1 ? request->depth * ONE_PLY : depth + DEPTH_STEP;
}

static void run_main_thread(LosingSearch *search, SearchThread *thread) {
    SearchReport *report = search->report;
    try_to_prove(search, thread, 0);
    for (int depth = ONE_PLY; depth <= MAX_DEPTH; depth = next_depth(search->request, depth)) {
        int plies = depth / ONE_PLY;
        uint64_t before = thread->budget.nodes;
        SIMD_CHOOSE(alphabeta_iterate)(thread, report->line_count, depth);
        if (!thread->budget.is_spent) {
            try_to_prove(search, thread, thread->budget.nodes - before);
        }
        for (int i = 0; i < report->line_count; i++) {
            root_move_describe(&thread->root_moves[i], search->request, &report->lines[i]);
        }
        Budget all = thread->budget;
        all.nodes += search->helper_nodes;
        if (!search_end_round(search->request, &all, plies, report) ||
            has_shortest_mates(report, plies)) {
            break;
        }
    }
    search->is_over = true;
}

// Half of the helpers begin an iteration ahead, so that they do not all work in step.
static void run_helper_thread(LosingSearch *search, SearchThread *thread, int index) {
    const Budget *budget = &thread->budget;
    for (int depth = ONE_PLY + index % 2 * DEPTH_STEP; depth <= MAX_DEPTH && !budget->is_spent;
         depth += DEPTH_STEP) {
        uint64_t before = budget->nodes;
        SIMD_CHOOSE(alphabeta_iterate)(thread, search->report->line_count, depth);
        search->helper_nodes += budget->nodes - before;
    }
}

static void run_thread(void *state, int index) {
    LosingSearch *search = state;
    const SearchRequest *request = search->request;
    SearchThread *thread = &search->threads[index];
    thread->oracle = search->knowledge.oracle;
    thread->fault.message[0] = '\0';
    thread->noise = request->noise;
    thread->seed = request->seed;
    thread->budget =
        budget_share(request->stop, request->nodes, search->thread_count, &search->is_over);
    evaluator_start(&thread->evaluator, search->knowledge.network);
    root_list_moves(thread, request->first_moves, request->variety);
    if (index == 0) {
        run_main_thread(search, thread);
    } else {
        run_helper_thread(search, thread, index);
    }
}

// A stored mate may lead through a position that would now draw by repetition.
static void set_game(LosingSearch *search, const History *history) {
    for (int i = 0; i < search->thread_count; i++) {
        search->threads[i].tt = &search->tt;
        root_set_game(&search->threads[i], history);
    }
    uint64_t repeats = search->threads[0].repeats;
    if (repeats && repeats != search->repeats) {
        tt_clear(&search->tt);
        prove_forget(&search->dfpn);
    }
    search->repeats = repeats;
}

static bool run(void *state, const SearchRequest *request, SearchReport *report, Error *error) {
    LosingSearch *search = state;
    if (!resize_threads(search, clamp_int(request->threads, 1, MAX_LOSING_THREADS), error)) {
        return false;
    }
    const LosingKnowledge *knowledge = request->knowledge;
    search->knowledge = knowledge ? *knowledge : (LosingKnowledge){0};
    if (!search->knowledge.network) {
        search->knowledge.network = search->built_in;
    }
    search->request = request;
    search->report = report;
    search->is_over = false;
    search->helper_nodes = 0;

    set_game(search, request->history);
    if (!prove_prepare(&search->dfpn, search->threads, search->solver_network, request, error)) {
        return false;
    }
    tt_new_search(&search->tt);
    report->line_count = min_int(request->lines, request->first_moves->count);
    threads_run(search->thread_count, run_thread, search);
    report->nodes = search->threads[0].budget.nodes + search->helper_nodes;
    for (int i = 0; i < search->thread_count && !report->warning.message[0]; i++) {
        report->warning = search->threads[i].fault;
    }
    return true;
}

const Searcher LOSING_SEARCHER = {create, destroy, forget, run};
