#include "cli/analyse_games.h"

#include "game/pgn_writer.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "io/review_json.h"
#include "study/reviewer.h"

typedef struct QueuedGame {
    GamePlace place;
    Game game;
    bool is_good;
    Error error;
} QueuedGame;

typedef struct ReviewBatch {
    const Flags *flags;
    GameFiles files;
    GQueue entries; // that have been read, and await their answer
    Reviewer reviewer;
    size_t unsearched;
    bool is_interrupted; // in the search of a game
    bool has_failed;
} ReviewBatch;

static void entry_free(void *pointer) {
    QueuedGame *entry = pointer;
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
    g_queue_push_tail(&batch->entries, entry);
    return true;
}

// To share the time, all games are read before the first is searched. Their searches are counted
// afterwards, so that too many games are refused quickly.
static bool read_all(ReviewBatch *batch, Error *error) {
    while (read_entry(batch)) {
        if (batch->entries.length > MAX_TIMED_GAMES) {
            return FAIL(error, "--time: at most %d games can share it; use --nodes or --depth",
                        MAX_TIMED_GAMES);
        }
    }
    const Stop *stop = batch->files.stop;
    for (GList *link = batch->entries.head; link && !stop->requested; link = link->next) {
        QueuedGame *entry = link->data;
        entry->is_good = entry->is_good && count_searches(&batch->reviewer, entry);
    }
    return true;
}

static bool review_game(ReviewBatch *batch, QueuedGame *entry, Review *review) {
    if (!review_open(review, &entry->game.main_line, &entry->error)) {
        return false;
    }
    // Ctrl-C may have cut the count short.
    size_t searches = reviewer_searches(review);
    if (!batch->flags->time || batch->reviewer.searches_left < searches) {
        batch->reviewer.searches_left = searches;
    }
    if (!reviewer_run(&batch->reviewer, review, &entry->error)) {
        return false;
    }
    batch->is_interrupted = batch->files.stop->requested;
    batch->unsearched += review_searches_needed(review);
    return batch->flags->json || (annotate_game(&entry->game, review, &entry->error) &&
                                  pgn_write_game(stdout, &entry->game, &entry->error));
}

static void answer(ReviewBatch *batch, QueuedGame *entry) {
    GamePlace place = entry->place;
    Review review = {0};
    bool is_done = entry->is_good && (review_game(batch, entry, &review) ||
                                      FAIL_AT(&entry->error, "game %ld", place.number));
    if (!is_done) {
        print_error("%s: %s", *place.path, entry->error.message);
        batch->has_failed = true;
    }
    if (batch->flags->json) {
        json_print(json_pack("{so sI so so}", "file", json_text(*place.path), "game",
                             (json_int_t)place.number, "turns",
                             is_done ? review_json(&review) : json_array(), "error",
                             json_text(is_done ? NULL : entry->error.message)));
    }
    review_free(&review);
    fflush(stdout);
}

// The game that Ctrl-C interrupts is written as far as it has been judged, and is the last.
static void answer_all(ReviewBatch *batch) {
    GameFiles *files = &batch->files;
    GamePlace place = files->place;
    while (!batch->is_interrupted && !ferror(stdout) &&
           (batch->entries.length > 0 || read_entry(batch))) {
        QueuedGame *entry = g_queue_pop_head(&batch->entries);
        answer(batch, entry);
        place = entry->place;
        entry_free(entry);
    }
    if (batch->unsearched > 0) {
        print_warning("positions left unjudged for lack of time or nodes: %zu", batch->unsearched);
    }
    if (batch->is_interrupted || files->is_stopped) {
        game_files_tell_stop(files, batch->is_interrupted ? place : files->place);
    }
}

bool analyse_games(const Flags *flags, const EngineTask *task, const GameFileFlags *given,
                   Error *error) {
    ReviewBatch batch = {flags};
    Engine *engine = game_files_open(&batch.files, flags, given, error) ? engine_new(error) : NULL;
    if (!engine) {
        return false;
    }
    bool has_limit = flags->time || flags->nodes || task->request.depth;
    batch.reviewer = (Reviewer){engine,
                                *task,
                                task->oracle,
                                .stop = batch.files.stop,
                                .deadline = batch.files.stop->deadline,
                                .longest_search = has_limit ? NEVER : USUAL_REVIEW_SEARCH_TIME,
                                .longest_proof = NEVER};
    bool is_ready = !flags->time || read_all(&batch, error);
    if (is_ready) {
        answer_all(&batch);
    }
    g_queue_clear_full(&batch.entries, entry_free);
    game_files_close(&batch.files);
    engine_free(engine);
    return is_ready && !batch.has_failed && !batch.files.has_failed;
}
