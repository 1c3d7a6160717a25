#include "series/mate/finder.h"

#include <pthread.h>

#include "base/threads.h"

enum { PROOF_SHARE = 2 };

typedef struct Inquiry {
    const MateRequest *request;
    SeriesBoard start;
    ProofTable table;
    int threads;
    atomic_bool is_settled;
    pthread_mutex_t lock; // for the rest
    MateAnswer *answer;
    bool lacks_memory;
} Inquiry;

static void record(Inquiry *inquiry, Seeker *seeker, MateVerdict verdict, const Line *mate) {
    MateAnswer *answer = inquiry->answer;
    if (verdict == MATE_FOUND &&
        (answer->verdict != MATE_FOUND || mate->length < answer->line.length)) {
        answer->verdict = MATE_FOUND;
        answer->line = *mate;
    }
    if (answer->verdict == MATE_FOUND) {
        answer->is_shortest |=
            must_mate_last(&inquiry->start) || seeker->cleared >= answer->line.length - 1;
        inquiry->is_settled = answer->is_shortest || !inquiry->request->wants_shortest;
        seeker->hunt.sight = answer->line.length - 1;
    } else if (verdict == MATE_NONE) {
        answer->verdict = MATE_NONE;
        inquiry->is_settled = true;
    }
}

static void seek(void *context, int index) {
    Inquiry *inquiry = context;
    const MateRequest *request = inquiry->request;
    Workbench bench = workbench_of(inquiry->threads);
    bench.random.state = random_mix(request->seed + (uint64_t)index);
    bench.budget =
        budget_share(request->stop, request->nodes, inquiry->threads, &inquiry->is_settled);
    Seeker seeker = {.prover = {.table = &inquiry->table, .variety = random_mix((uint64_t)index)}};
    seeker_start(&seeker, &(HuntRequest){.start = &inquiry->start, .width = 1}, PROOF_SHARE);
    while (!bench.budget.is_spent && !inquiry->is_settled) {
        Line mate;
        MateVerdict verdict = seeker_step(&seeker, &bench, &mate);
        pthread_mutex_lock(&inquiry->lock);
        record(inquiry, &seeker, verdict, &mate);
        pthread_mutex_unlock(&inquiry->lock);
    }
    pthread_mutex_lock(&inquiry->lock);
    inquiry->answer->nodes += bench.budget.nodes;
    inquiry->lacks_memory |= bench.lacks_memory;
    pthread_mutex_unlock(&inquiry->lock);
    prover_free(&seeker.prover);
    workbench_free(&bench);
}

bool mate_find(const MateRequest *request, MateAnswer *answer, Error *error) {
    *answer = (MateAnswer){.verdict = MATE_UNKNOWN};
    if (position_is_past_series_limit(request->position)) {
        answer->verdict = MATE_NONE;
        return true;
    }
    Inquiry inquiry = {.request = request,
                       .start = series_board_of(request->position),
                       .threads = series_threads(request->threads),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .answer = answer};
    if (!proof_table_create(&inquiry.table, mate_table_bytes(request), error)) {
        return false;
    }
    threads_run(inquiry.threads, seek, &inquiry);
    free(inquiry.table.entries);
    return answer->verdict != MATE_UNKNOWN || !inquiry.lacks_memory || FAIL_MEMORY(error);
}
