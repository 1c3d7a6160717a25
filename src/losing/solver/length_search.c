#include "base/pages.h"
#include "base/threads.h"
#include "losing/solver/length_worker.h"

enum {
    BUCKET_BYTES = LENGTH_BUCKET_SLOTS * sizeof(LengthSlot),
    FIRST_BUCKETS = 1024,
    GROWTH = 8,
    NODES_PER_BUCKET = 16,
    NODES_PER_THREAD = 1 << 16, // fewer are not worth a thread
};

// One depth, on all threads.
typedef struct LengthRound {
    LengthSearch *search;
    LengthQuery query;
    int plies; // as in LengthAnswer, once it is settled
} LengthRound;

// A small table is quicker to start and to use. What it holds is soon found again.
static bool grow_table(LengthSearch *search, uint64_t nodes, Error *error) {
    size_t count = search->setup.bytes / BUCKET_BYTES;
    while (count / GROWTH >= FIRST_BUCKETS && count / GROWTH >= nodes / NODES_PER_BUCKET) {
        count /= GROWTH;
    }
    if (count <= search->bucket_count) {
        return true;
    }
    pages_free(search->slots, search->bucket_count * BUCKET_BYTES);
    search->slots = pages_new(count * BUCKET_BYTES);
    search->bucket_count = search->slots ? count : 0;
    return search->slots || FAIL_MEMORY(error);
}

LengthSearch *length_search_new(const LengthSetup *setup, Error *error) {
    LengthSearch *search = calloc(1, sizeof *search);
    LengthWorker *workers = pages_new((size_t)setup->threads * sizeof *workers);
    if (!search || !workers) {
        free(search);
        pages_free(workers, (size_t)setup->threads * sizeof *workers);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    search->setup = *setup;
    search->table_men = tablebase_most_men(setup->tablebase);
    search->workers = workers;
    for (int i = 0; i < setup->threads; i++) {
        workers[i].search = search;
        evaluator_start(&workers[i].evaluator, setup->network);
    }
    bool is_mover = setup->board.side == setup->attacker;
    search->bounds.least_plies = !is_mover;
    if (losing_waiting_side_has_won(&setup->board)) {
        search->bounds = (LengthBounds){is_mover ? NO_WIN_PLIES : 0, !is_mover};
    }
    return search;
}

void length_search_free(LengthSearch *search) {
    if (search) {
        pages_free(search->slots, search->bucket_count * BUCKET_BYTES);
        pages_free(search->workers, (size_t)search->setup.threads * sizeof *search->workers);
        free(search);
    }
}

static void work(void *shared_round, int index) {
    LengthRound *round = shared_round;
    LengthWorker *worker = &round->search->workers[index];
    LengthAnswer answer = SIMD_CHOOSE(length_answer)(worker, &round->query);
    if (!worker->is_cut_short && !atomic_exchange(&round->search->is_settled, true)) {
        round->plies = answer.plies;
    }
}

static bool run_round(LengthRound *round, uint64_t nodes, Error *error) {
    LengthSearch *search = round->search;
    int64_t worthy = min_int64((int64_t)nodes, (int64_t)search->bounds.nodes) / NODES_PER_THREAD;
    int threads = (int)max_int64(1, min_int64(search->setup.threads, worthy));
    search->is_parallel = threads > 1;
    search->is_settled = false;
    for (int i = 0; i < threads; i++) {
        length_worker_start(&search->workers[i], nodes / (uint64_t)threads);
    }
    threads_run(threads, work, round);
    for (int i = 0; i < threads; i++) {
        search->bounds.nodes += search->workers[i].nodes;
        if (search->workers[i].has_failed) {
            *error = search->workers[i].error;
            return false;
        }
    }
    return true;
}

bool length_search_deepen(LengthSearch *search, int plies, const Stop *stop, uint64_t nodes,
                          LengthBounds *bounds, Error *error) {
    LengthBounds *proved = &search->bounds;
    uint64_t last = proved->nodes + nodes;
    search->stop = stop;
    bool is_sound = grow_table(search, last, error);
    while (is_sound && !proved->is_won && proved->least_plies <= min_int(plies, MAX_LENGTH_PLIES) &&
           proved->nodes < last) {
        LengthRound round = {search,
                             {search->setup.board, search->setup.clock, proved->least_plies, true}};
        is_sound = run_round(&round, last - proved->nodes, error);
        if (!is_sound || !search->is_settled) {
            break;
        }
        proved->is_won = round.plies <= proved->least_plies;
        // The winner is to move when the game ends.
        int parity = (round.plies - proved->least_plies) & 1;
        proved->least_plies = min_int(round.plies + parity, NO_WIN_PLIES);
    }
    *bounds = *proved;
    return is_sound;
}
