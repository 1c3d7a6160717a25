// The mate finder's driver. Each thread alternates two searches: the mate beam with iterative
// widening, which finds most mates, and the exhaustive search with iterative deepening. Only the
// latter may say that there is no mate, or that a mate is the shortest.
//
// Threads differ in their random choices and share the transposition table, as in Lazy SMP.
#include "series/mate/finder.h"

#include "base/threads.h"
#include "series/mate/searches.h"

enum { MIN_EXHAUSTIVE_NODES = 200, EXHAUSTIVE_SHARE = 2, RESTART_DIVISOR = 256 };

void mate_search_start(MateSearch *search, const MateBeamRequest *request, int exhaustive_share) {
    *search = (MateSearch){
        .beam = *request, .exhaustive = search->exhaustive, .exhaustive_share = exhaustive_share};
    search->exhaustive.is_paused = false;
}

static int moves_to_prove(const MateSearch *search) {
    int left = series_moves_left(search->beam.start);
    return search->beam.max_moves ? min_int(search->beam.max_moves, left) : left;
}

static ExhaustiveResult run_exhaustive(MateSearch *search, SeriesWorker *worker, uint64_t nodes,
                                       MoveLine *mate) {
    ExhaustiveRequest request = {search->beam.start, search->beam.first_moves,
                                 search->must_fill_series ? moves_to_prove(search)
                                                          : search->none_within + 1,
                                 search->must_fill_series};
    worker->legality.max_work = MAX_EXHAUSTIVE_LEGALITY_WORK;
    ExhaustiveResult result =
        SIMD_CHOOSE(exhaustive_run)(&search->exhaustive, worker, &request, nodes, mate);
    worker->legality.max_work = MAX_BEAM_LEGALITY_WORK;
    return result;
}

// The nodes for the exhaustive search after a beam. It gets few while a verdict is many moves away.
// When one is near it gets ever more, as each beam that fails makes a mate less likely.
static uint64_t exhaustive_nodes(const MateSearch *search, uint64_t beam_nodes) {
    enum { NEAR_MOVES = 2, NODES_PER_RISE = 20000, MAX_RISE = 8 };
    // In a large army each further move takes so much longer that a share buys less.
    uint64_t far_divisor = series_army_is_large(search->beam.start) ? 64 : 16;
    uint64_t rise = 1 + beam_nodes / NODES_PER_RISE;
    uint64_t nodes = moves_to_prove(search) - search->none_within > NEAR_MOVES
                         ? beam_nodes / far_divisor
                         : beam_nodes * (rise < MAX_RISE ? rise : MAX_RISE);
    return (nodes + MIN_EXHAUSTIVE_NODES) * (uint64_t)search->exhaustive_share;
}

// Iterative deepening, for its share. Adding one move at a time finds the shortest mate first.
static MateVerdict deepen(MateSearch *search, SeriesWorker *worker, uint64_t beam_nodes,
                          MoveLine *mate) {
    const MateBeamRequest *beam = &search->beam;
    uint64_t start = worker->budget.nodes;
    while (search->none_within < moves_to_prove(search)) {
        uint64_t end = start + exhaustive_nodes(search, beam_nodes);
        if (search->cannot_prove || worker->budget.nodes >= end || worker->budget.is_spent) {
            return MATE_UNKNOWN;
        }
        ExhaustiveResult result = run_exhaustive(search, worker, end - worker->budget.nodes, mate);
        if (result == EXHAUSTIVE_NONE) {
            search->none_within = search->exhaustive.request.moves;
        } else if (result == EXHAUSTIVE_MATE) {
            if (line_pad(worker, beam->start, mate, beam->first_moves != NULL)) {
                return MATE_FOUND;
            }
            search->must_fill_series = true;
            search->cannot_prove = moves_to_prove(search) < series_moves_left(beam->start);
        }
        search->cannot_prove |= result == EXHAUSTIVE_UNDECIDED;
    }
    return MATE_NONE;
}

MateVerdict mate_search_step(MateSearch *search, SeriesWorker *worker, MoveLine *mate) {
    MateBeamRequest *beam = &search->beam;
    if (series_is_dead(beam->start) || search->none_within >= moves_to_prove(search)) {
        return MATE_NONE;
    }
    uint64_t before = worker->budget.nodes;
    if (SIMD_CHOOSE(mate_beam_run)(worker, beam, mate)) {
        return MATE_FOUND;
    }
    budget_spend(&worker->budget, 1);
    uint64_t nodes = worker->budget.nodes - before + (uint64_t)beam->width;
    // The width grows by only half, since a beam that is cut off is wasted. After the widest that
    // fits in memory it starts again, as new random choices are worth as much as width.
    int widest = beam_max_width(&worker->beam, min_int(moves_to_prove(search), MAX_BEAM_MOVES));
    beam->width =
        beam->width < widest ? beam->width + (beam->width + 1) / 2 : 1 + widest / RESTART_DIVISOR;
    return deepen(search, worker, nodes, mate);
}

// What the threads of one mate_find share.
typedef struct MateFinder {
    const MateRequest *request;
    SeriesBoard start;
    NoMateTable table;
    int threads;
    atomic_bool is_settled;
    Mutex lock; // for the rest
    MateAnswer *answer;
    bool lacks_memory;
} MateFinder;

static void record_step(MateFinder *finder, MateSearch *search, MateVerdict verdict,
                        const MoveLine *mate) {
    MateAnswer *answer = finder->answer;
    if (verdict == MATE_FOUND &&
        (answer->verdict != MATE_FOUND || mate->length < answer->line.length)) {
        answer->verdict = MATE_FOUND;
        answer->line = *mate;
    }
    answer->none_within = max_int(answer->none_within, search->none_within);
    if (answer->verdict == MATE_FOUND) {
        if (must_mate_last(&finder->start)) {
            answer->none_within = answer->line.length - 1;
        }
        answer->is_shortest = answer->none_within >= answer->line.length - 1;
        finder->is_settled = answer->is_shortest || !finder->request->wants_shortest;
        search->beam.max_moves = answer->line.length - 1;
    } else if (verdict == MATE_NONE) {
        answer->verdict = MATE_NONE;
        answer->none_within = series_moves_left(&finder->start);
        finder->is_settled = true;
    }
}

static void run_thread(void *context, int index) {
    MateFinder *finder = context;
    const MateRequest *request = finder->request;
    SeriesWorker worker = series_worker_of(finder->threads);
    worker.random.state = random_mix(request->seed + (uint64_t)index);
    worker.budget =
        budget_share(request->stop, request->nodes, finder->threads, &finder->is_settled);
    MateSearch search = {
        .exhaustive = {.table = &finder->table, .order_seed = random_mix((uint64_t)index)}};
    mate_search_start(&search, &(MateBeamRequest){.start = &finder->start, .width = 1},
                      EXHAUSTIVE_SHARE);
    while (!worker.budget.is_spent && !finder->is_settled) {
        MoveLine mate;
        MateVerdict verdict = mate_search_step(&search, &worker, &mate);
        mutex_lock(&finder->lock);
        record_step(finder, &search, verdict, &mate);
        mutex_unlock(&finder->lock);
    }
    mutex_lock(&finder->lock);
    finder->answer->nodes += worker.budget.nodes;
    finder->lacks_memory |= worker.lacks_memory;
    mutex_unlock(&finder->lock);
    free(search.exhaustive.frames);
    series_worker_free(&worker);
}

bool mate_find(const MateRequest *request, MateAnswer *answer, Error *error) {
    *answer = (MateAnswer){.verdict = MATE_UNKNOWN};
    if (position_is_past_series_limit(request->position)) {
        answer->verdict = MATE_NONE;
        answer->none_within = request->position->number - request->position->played;
        return true;
    }
    MateFinder finder = {.request = request,
                         .start = series_board_of(request->position),
                         .threads = series_threads(request->threads),
                         .lock = NEW_MUTEX,
                         .answer = answer};
    if (!no_mate_table_create(&finder.table, request->hash_mb, error)) {
        return false;
    }
    threads_run(finder.threads, run_thread, &finder);
    free(finder.table.entries);
    return answer->verdict != MATE_UNKNOWN || !finder.lacks_memory || FAIL_MEMORY(error);
}
