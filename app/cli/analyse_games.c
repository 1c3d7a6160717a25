// A review under a node limit takes one thread, so that it is repeatable, and several games are
// reviewed at once. Under --time or --depth, all threads search the same position.
#include "cli/analyse_games.h"

#include "base/threads.h"
#include "game/pgn_writer.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "io/proof_store.h"
#include "io/review_json.h"
#include "study/reviewer.h"

enum { UNANSWERED_GAMES_PER_THREAD = 16 }; // that may wait for a long game before them

typedef struct QueuedGame {
    GamePlace place;
    Game game;
    Review review;
    bool is_good;
    bool is_ready;       // to be answered
    bool is_interrupted; // in its review
    Error error;
} QueuedGame;

typedef struct ReviewBatch {
    const Flags *flags;
    Reviewer reviewer; // each thread has a copy, with its own engine
    int threads;

    GMutex reading; // guards the next two, and is taken before `answering`
    GameFiles files;
    GQueue waiting; // games that have been read

    GMutex answering; // guards the rest, and the output
    GCond answered;
    GQueue taken;    // games that a thread has taken, until they are answered
    GamePlace place; // of the last answer
    size_t unsearched;
    bool is_interrupted;
    bool has_failed;
} ReviewBatch;

static void entry_free(void *pointer) {
    QueuedGame *entry = pointer;
    review_free(&entry->review);
    game_free(&entry->game);
    g_free(entry);
}

// For games that share a time. A review is several times as large as its game, so it is not kept.
static bool count_searches(Reviewer *reviewer, QueuedGame *entry) {
    Review review;
    bool is_open = review_open(&review, &entry->game.main_line, &entry->error);
    reviewer->searches_left += is_open ? reviewer_searches(&review) : 0;
    review_free(&review);
    return is_open || FAIL_AT(&entry->error, "game %ld", entry->place.number);
}

static bool read_entry(ReviewBatch *batch) {
    // The reviewer moves the deadline for each search. Only Ctrl-C stops the reading.
    batch->files.stop->deadline = NEVER;
    QueuedGame *entry = g_new0(QueuedGame, 1);
    PgnStatus status = game_files_next(&batch->files, &entry->game, &entry->error);
    if (status == PGN_FINISHED) {
        entry_free(entry);
        return false;
    }
    entry->place = batch->files.place;
    history_override_ten_series(&entry->game.main_line, batch->flags->ten_series);
    entry->is_good = status == PGN_GAME;
    g_queue_push_tail(&batch->waiting, entry);
    return true;
}

// To share the time, all games are read before the first is searched. Their searches are counted
// afterwards, so that too many games are refused quickly.
static bool read_all(ReviewBatch *batch, Error *error) {
    while (read_entry(batch)) {
        if (batch->waiting.length > MAX_TIMED_GAMES) {
            return FAIL(error, "--time: at most %d games can share it; use --nodes or --depth",
                        MAX_TIMED_GAMES);
        }
    }
    const Stop *stop = batch->files.stop;
    for (GList *link = batch->waiting.head; link && !stop->requested; link = link->next) {
        QueuedGame *entry = link->data;
        entry->is_good = entry->is_good && count_searches(&batch->reviewer, entry);
    }
    return true;
}

static bool wants_more(const ReviewBatch *batch) {
    return !batch->is_interrupted && !ferror(stdout);
}

static bool await_room(ReviewBatch *batch) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&batch->answering);
    while (wants_more(batch) &&
           (int)batch->taken.length >= batch->threads * UNANSWERED_GAMES_PER_THREAD) {
        g_cond_wait(&batch->answered, &batch->answering);
    }
    return wants_more(batch);
}

// NULL once there is no more to do.
static QueuedGame *take_entry(ReviewBatch *batch) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&batch->reading);
    if (!await_room(batch) || (batch->waiting.length == 0 && !read_entry(batch))) {
        return NULL;
    }
    QueuedGame *entry = g_queue_pop_head(&batch->waiting);
    g_mutex_lock(&batch->answering);
    g_queue_push_tail(&batch->taken, entry);
    g_mutex_unlock(&batch->answering);
    return entry;
}

static bool review_game(Reviewer *reviewer, QueuedGame *entry) {
    reviewer->engine = reviewer->engine ? reviewer->engine : engine_new(&entry->error);
    if (!reviewer->engine || !review_open(&entry->review, &entry->game.main_line, &entry->error) ||
        !reviewer_run(reviewer, &entry->review, &entry->error)) {
        return FAIL_AT(&entry->error, "game %ld", entry->place.number);
    }
    entry->is_interrupted = reviewer->stop->requested;
    return true;
}

static bool write_annotated(QueuedGame *entry) {
    return (annotate_game(&entry->game, &entry->review, &entry->error) &&
            pgn_write_game(stdout, &entry->game, &entry->error)) ||
           FAIL_AT(&entry->error, "game %ld", entry->place.number);
}

static void answer(ReviewBatch *batch, QueuedGame *entry) {
    GamePlace place = batch->place = entry->place;
    batch->is_interrupted = entry->is_interrupted;
    batch->unsearched += entry->is_good ? review_searches_needed(&entry->review) : 0;
    bool is_done = entry->is_good && (batch->flags->json || write_annotated(entry));
    if (!is_done) {
        print_error("%s: %s", *place.path, entry->error.message);
        batch->has_failed = true;
    }
    if (batch->flags->json) {
        json_print(json_pack("{so sI so so}", "file", json_text(*place.path), "game",
                             (json_int_t)place.number, "turns",
                             is_done ? review_json(&entry->review) : json_array(), "error",
                             json_text(is_done ? NULL : entry->error.message)));
    }
    fflush(stdout);
}

// Games are answered in their order. The first that Ctrl-C interrupts is written as far as it has
// been judged, and is the last.
static void hand_in(ReviewBatch *batch, QueuedGame *entry) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&batch->answering);
    entry->is_ready = true;
    while (wants_more(batch) && (entry = g_queue_peek_head(&batch->taken)) && entry->is_ready) {
        answer(batch, entry);
        entry_free(g_queue_pop_head(&batch->taken));
    }
    g_cond_broadcast(&batch->answered);
}

static void review_entries(void *context, int index) {
    (void)index;
    ReviewBatch *batch = context;
    Reviewer reviewer = batch->reviewer;
    for (QueuedGame *entry; (entry = take_entry(batch));) {
        entry->is_good = entry->is_good && review_game(&reviewer, entry);
        hand_in(batch, entry);
    }
    engine_free(reviewer.engine);
}

static void answer_all(ReviewBatch *batch) {
    g_mutex_init(&batch->reading);
    g_mutex_init(&batch->answering);
    g_cond_init(&batch->answered);
    threads_run(batch->threads, review_entries, batch);
    g_cond_clear(&batch->answered);
    g_mutex_clear(&batch->answering);
    g_mutex_clear(&batch->reading);
    if (batch->unsearched > 0) {
        print_warning("positions left unjudged for lack of time or nodes: %zu", batch->unsearched);
    }
    const GameFiles *files = &batch->files;
    if (batch->is_interrupted || files->is_stopped) {
        game_files_tell_stop(files, batch->is_interrupted ? batch->place : files->place);
    }
}

bool analyse_games(const Flags *flags, const EngineTask *task, ProofStore *store,
                   const GameFileFlags *given, Error *error) {
    ReviewBatch batch = {flags, .threads = 1};
    if (!game_files_open(&batch.files, flags, given, error)) {
        return false;
    }
    batch.reviewer = reviewer_usual(NULL, task->oracle, batch.files.stop);
    batch.reviewer.task = *task;
    batch.reviewer.proof_sink = store_sink(store);
    batch.reviewer.deadline = batch.files.stop->deadline;
    if (!flags->time && !task->request.depth) {
        batch.threads = threads_that_fit(flags_threads_or_cores(flags));
        batch.reviewer.task.request.threads = 1;
    }
    bool is_ready = !flags->time || read_all(&batch, error);
    if (is_ready) {
        answer_all(&batch);
    }
    g_queue_clear_full(&batch.waiting, entry_free);
    g_queue_clear_full(&batch.taken, entry_free);
    game_files_close(&batch.files);
    return is_ready && !batch.has_failed && !batch.files.has_failed;
}
