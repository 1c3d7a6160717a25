// A table can be built only after those that its captures and promotions lead to. So the endings
// are queued in stages, each of one number of men and of pawns. No ending of a stage leads to
// another, so threads take them in any order, and all finish before the next stage begins.
#include "losing/tablebase/job.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/threads.h"
#include "losing/tablebase/generator.h"
#include "notation/fen.h"
#include "rules/losing/endings.h"

// Each thread needs about 50 MB of its own to build, and its share of the block cache.
enum { MAX_TABLE_THREADS = 8, CACHE_MB_PER_THREAD = 64 };

typedef struct BuildQueue BuildQueue;

// Builds or verifies one ending. It may return early, and succeed, when the job's stop falls due.
typedef bool EndingTask(BuildQueue *queue, int thread, const Ending *ending, Error *error);

struct BuildQueue {
    const TablebaseJob *job;
    EndingTask *task;
    Ending endings[ENDING_COUNT];
    Tablebase *tablebase;
    GeneratorShared *shared; // this and the next only for a build
    Generator *generators[MAX_TABLE_THREADS];
    pthread_mutex_t lock; // of all below
    TablebaseProgress *progress;
    bool is_due[ENDING_COUNT];
    int next; // the endings of the current stage that no thread has taken yet
    int end;
    bool has_failed;
    Error *error;
};

static void queue_add(BuildQueue *queue, Ending men) {
    Ending ending = ending_normalised(men);
    int key = ending_key(&ending);
    for (int i = 0; i < ENDING_COUNT; i++) {
        if (!queue->is_due[i] && ending_key(&queue->endings[i]) == key) {
            queue->is_due[i] = true;
            queue->progress->total++;
        }
    }
}

static void queue_init(BuildQueue *queue, const TablebaseJob *job, TablebaseProgress *progress) {
    *queue = (BuildQueue){job, .lock = PTHREAD_MUTEX_INITIALIZER, .progress = progress};
    *progress = (TablebaseProgress){0};
    endings_list(queue->endings);
    for (int i = 0; i < ENDING_COUNT; i++) {
        queue->is_due[i] = queue->endings[i].count <= job->men;
        progress->total += queue->is_due[i];
    }
    for (int i = 0; i < job->chosen_count; i++) {
        queue_add(queue, job->chosen[i]);
    }
    for (int i = 0; job->first && ending_key(&queue->endings[i]) != ending_key(job->first); i++) {
        progress->total -= queue->is_due[i];
        queue->is_due[i] = false;
    }
}

static int thread_count(const BuildQueue *queue) {
    return threads_that_fit(min_int(queue->job->threads, MAX_TABLE_THREADS));
}

static bool open_tablebase(BuildQueue *queue, Error *error) {
    int cache_mb = min_int(thread_count(queue) * CACHE_MB_PER_THREAD, USUAL_TABLE_CACHE_MB);
    queue->tablebase = tablebase_open(queue->job->directory, cache_mb, error);
    return queue->tablebase != NULL;
}

static void count_finished(BuildQueue *queue, const Ending *ending) {
    queue->progress->finished++;
    queue->progress->finished_work += index_groups(ending);
    if (queue->job->on_progress) {
        queue->job->on_progress(queue->job->context, queue->progress);
    }
}

static void run_stage(void *context, int thread) {
    BuildQueue *queue = context;
    pthread_mutex_lock(&queue->lock);
    while (queue->next < queue->end && !queue->has_failed && !stop_is_due(queue->job->stop)) {
        int number = queue->next++;
        if (!queue->is_due[number]) {
            continue;
        }
        pthread_mutex_unlock(&queue->lock);
        Error error;
        bool has_succeeded = queue->task(queue, thread, &queue->endings[number], &error);
        pthread_mutex_lock(&queue->lock);
        if (!has_succeeded && !queue->has_failed) {
            queue->has_failed = true;
            *queue->error = error;
        } else if (has_succeeded && !stop_is_due(queue->job->stop)) {
            queue->is_due[number] = false;
            count_finished(queue, &queue->endings[number]);
        }
    }
    pthread_mutex_unlock(&queue->lock);
}

static bool share_stage(const Ending *a, const Ending *b) {
    return a->count == b->count && ending_pawns(a) == ending_pawns(b);
}

// Runs the task on every ending that is due, stage by stage, until one fails.
static bool queue_run(BuildQueue *queue, EndingTask *task, Error *error) {
    const Ending *endings = queue->endings;
    for (int i = 0; i < ENDING_COUNT; i++) {
        queue->progress->total_work += queue->is_due[i] ? index_groups(&endings[i]) : 0;
    }
    queue->task = task;
    queue->error = error;
    while (queue->end < ENDING_COUNT && !queue->has_failed) {
        queue->next = queue->end;
        while (queue->end < ENDING_COUNT &&
               share_stage(&endings[queue->next], &endings[queue->end])) {
            queue->end++;
        }
        threads_run(thread_count(queue), run_stage, queue);
    }
    pthread_mutex_destroy(&queue->lock);
    for (int i = ENDING_COUNT - 1; i >= 0; i--) {
        queue->progress->next = queue->is_due[i] ? endings[i] : queue->progress->next;
    }
    return !queue->has_failed;
}

// Queues the endings that one capture or one promotion leads to.
static void add_successors(BuildQueue *queue, const Ending *ending) {
    for (int man = 0; man < ending->count; man++) {
        Ending taken = *ending;
        taken.men[man] = taken.men[--taken.count];
        queue_add(queue, taken);
        for (Role role = KNIGHT; piece_role(ending->men[man]) == PAWN && role <= KING; role++) {
            Ending promoted = *ending;
            promoted.men[man] = piece_of(piece_color(ending->men[man]), role);
            queue_add(queue, promoted);
        }
    }
}

static bool is_intact(const TablebaseJob *job, const Ending *ending) {
    if (!table_file_exists(job->directory, ending)) {
        return false;
    }
    Error damage;
    bool is_sound = table_check(job->directory, ending, &damage);
    if (!is_sound && job->on_damage) {
        job->on_damage(job->context, &damage);
    }
    return is_sound;
}

// Queues what the chosen endings depend on, and drops the tables that are intact. An ending's
// successors come before it in the list, so one pass backwards reaches them all.
static void plan_build(BuildQueue *queue) {
    for (int i = ENDING_COUNT - 1; i >= 0; i--) {
        if (queue->is_due[i]) {
            if (queue->endings[i].count > queue->job->men) {
                add_successors(queue, &queue->endings[i]);
            }
            queue->is_due[i] = !is_intact(queue->job, &queue->endings[i]);
            queue->progress->kept += !queue->is_due[i];
        }
    }
}

static bool build_table(BuildQueue *queue, int thread, const Ending *ending, Error *error) {
    Generator *gen = queue->generators[thread];
    if (!gen && !(gen = queue->generators[thread] = calloc(1, sizeof *gen))) {
        return FAIL_MEMORY(error);
    }
    gen->table.ending = *ending;
    gen->shared = queue->shared;
    gen->stop = queue->job->stop;
    gen->error = error;
    if (ending_pawns(ending) == ending->count) {
        pawn_ending_solve(gen);
    } else {
        SIMD_CHOOSE(retrograde_solve)(gen);
    }
    return !gen->has_failed &&
           (stop_is_due(gen->stop) || raw_table_save(&gen->table, queue->job->directory, error));
}

static Bitboard path_of(int from, int to) {
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        if (tables64.rays[from][direction] & bb_of(to)) {
            return attacks64_ray(from, bb_of(to), direction);
        }
    }
    return bb_of(to);
}

static bool build_all(BuildQueue *queue, Error *error) {
    plan_build(queue);
    GeneratorShared *shared = queue->shared = calloc(1, sizeof *shared);
    if (!shared) {
        return FAIL_MEMORY(error);
    }
    shared->tablebase = queue->tablebase;
    for (int from = 0; from < 64; from++) {
        for (int to = 0; to < 64; to++) {
            shared->paths[from][to] = path_of(from, to);
        }
    }
    bool is_built = queue_run(queue, build_table, error);
    for (int thread = 0; thread < MAX_TABLE_THREADS; thread++) {
        free(queue->generators[thread]);
    }
    for (int i = 0; i < BITBASE_COUNT; i++) {
        free(shared->bitbases[i]);
    }
    free(shared);
    return is_built;
}

bool tablebase_build(const TablebaseJob *job, TablebaseProgress *progress, Error *error) {
    BuildQueue queue;
    queue_init(&queue, job, progress);
    int folder = open(job->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return FAIL_SYSTEM(error, job->directory);
    }
    // Two builds would write into each other's unfinished files. Not every file system has locks.
    bool is_busy = flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    bool is_built = is_busy ? FAIL(error, "%s: another build is at work here", job->directory)
                            : open_tablebase(&queue, error) && build_all(&queue, error);
    tablebase_close(queue.tablebase);
    close(folder);
    return is_built;
}

static Fen fen_of(const LosingBoard *board) {
    Position position = position_of_board(board, 0);
    return fen_write(&position);
}

static bool value_by_search(Tablebase *tablebase, const LosingBoard *board,
                            const LosingMoves *moves, TablebaseValue *best, Error *error) {
    if (moves->count == 0 || losing_is_dead(board)) {
        *best = (TablebaseValue){moves->count == 0 ? WDL_WIN : WDL_DRAW};
        return true;
    }
    *best = (TablebaseValue){WDL_LOSS};
    for (int i = 0; i < moves->count; i++) {
        LosingBoard after;
        TablebaseValue value;
        losing_board_play(board, moves->moves[i], &after);
        if (!tablebase_probe(tablebase, &after, &value, error)) {
            return false;
        }
        value = value_before_move(value, losing_move_zeroes(board, moves->moves[i]));
        *best = value_order(value) > value_order(*best) ? value : *best;
    }
    return true;
}

static bool verify_position(const BuildQueue *queue, const Ending *ending, const LosingBoard *board,
                            Error *error) {
    LosingMoves moves;
    losing_list_moves(board, &moves);
    if (moves.are_captures) { // then nothing is stored
        return true;
    }
    TablebaseValue stored;
    TablebaseValue derived;
    return tablebase_probe(queue->tablebase, board, &stored, error) &&
           value_by_search(queue->tablebase, board, &moves, &derived, error) &&
           (value_order(stored) == value_order(derived) ||
            FAIL(error, "%s: %s has wdl %d and dtz %d, but its moves give %d and %d",
                 table_path(queue->job->directory, ending).text, fen_of(board).text, stored.wdl,
                 stored.dtz, derived.wdl, derived.dtz));
}

static bool verify_table(BuildQueue *queue, int thread, const Ending *ending, Error *error) {
    (void)thread;
    if (!table_check(queue->job->directory, ending, error)) {
        return false;
    }
    int sides = ending_stored_sides(ending);
    for (size_t group = 0; group < index_groups(ending) && !stop_is_due(queue->job->stop);
         group++) {
        for (Bitboard positions = index_used_positions(ending, group); positions;) {
            size_t index = group * 64 + (size_t)bb_pop(&positions);
            for (int side = 0; side < sides; side++) {
                LosingBoard board = index_board(ending, (Color)side, index);
                if (!verify_position(queue, ending, &board, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool tablebase_verify(const TablebaseJob *job, TablebaseProgress *progress, Error *error) {
    BuildQueue queue;
    queue_init(&queue, job, progress);
    bool is_right = open_tablebase(&queue, error) && queue_run(&queue, verify_table, error);
    tablebase_close(queue.tablebase);
    return is_right;
}
