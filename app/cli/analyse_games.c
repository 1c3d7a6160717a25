#include "cli/analyse_games.h"

#include "game/pgn_writer.h"
#include "io/files.h"
#include "io/json.h"
#include "io/pgn_file.h"
#include "io/review_json.h"
#include "study/annotation.h"
#include "study/reviewer.h"

#define USUAL_TIME_FOR_POSITION (250 * MILLISECOND)

typedef struct Entry {
    const char *path;
    long number;
    Game game;
    Review review;
    bool is_good;
    Error error;
} Entry;

// All games are read before the first is searched, so that they can share the time.
typedef struct Batch {
    const Flags *flags;
    GPtrArray *entries;
    Reviewer reviewer;
    size_t unsearched;
    bool has_failed;
} Batch;

static void entry_free(void *pointer) {
    Entry *entry = pointer;
    review_free(&entry->review);
    game_free(&entry->game);
    g_free(entry);
}

static void add_entry(Batch *batch, Entry *entry, PgnStatus status) {
    entry->game.main_line.ignores_ten_series |= batch->flags->ignores_ten_series;
    entry->is_good =
        status == PGN_GAME && (review_open(&entry->review, &entry->game.main_line, &entry->error) ||
                               FAIL_AT(&entry->error, "game %ld", entry->number));
    if (entry->is_good) {
        batch->reviewer.searches_left += reviewer_searches(&entry->review);
    }
    g_ptr_array_add(batch->entries, entry);
}

static bool read_games(Batch *batch, const char *path, PgnReader *reader, Error *error) {
    for (;;) {
        Entry *entry = g_new0(Entry, 1);
        PgnStatus status = pgn_read_game(reader, &entry->game, &entry->error);
        if (status == PGN_FINISHED || status == PGN_UNREADABLE) {
            *error = entry->error;
            entry_free(entry);
            return status == PGN_FINISHED &&
                   (pgn_game_number(reader) > 0 || FAIL(error, "it holds no game"));
        }
        entry->path = path;
        entry->number = pgn_game_number(reader);
        add_entry(batch, entry, status);
    }
}

static void read_file(Batch *batch, const char *path, const char *encoding, PgnDefaults defaults) {
    PgnFile file;
    Error error;
    bool is_read = pgn_file_open(&file, path, encoding, defaults, &error);
    if (is_read) {
        is_read = read_games(batch, path, file.reader, &error);
        pgn_file_close(&file);
    }
    if (!is_read) {
        file_report(path, error.message);
        batch->has_failed = true;
    }
}

static bool review_game(Batch *batch, Entry *entry) {
    Review *review = &entry->review;
    if (!reviewer_run(&batch->reviewer, review, &entry->error)) {
        return false;
    }
    batch->unsearched += review_searches_needed(review);
    return batch->flags->json || (annotate_game(&entry->game, review, &entry->error) &&
                                  pgn_write_game(stdout, &entry->game, &entry->error));
}

static void answer(Batch *batch, Entry *entry) {
    bool is_done = entry->is_good &&
                   (review_game(batch, entry) || FAIL_AT(&entry->error, "game %ld", entry->number));
    if (!is_done) {
        file_report(entry->path, entry->error.message);
        batch->has_failed = true;
    }
    if (batch->flags->json) {
        json_print(json_pack("{so sI so so}", "file", json_text(entry->path), "game",
                             (json_int_t)entry->number, "turns",
                             is_done ? review_json(&entry->review) : json_array(), "error",
                             json_text(is_done ? NULL : entry->error.message)));
    }
    fflush(stdout);
}

static void answer_all(Batch *batch) {
    const Flags *flags = batch->flags;
    Reviewer *reviewer = &batch->reviewer;
    reviewer->stop = flags_stop(flags);
    reviewer->deadline = reviewer->stop->deadline;
    bool has_limit = flags->time || flags->nodes || reviewer->task.request.depth;
    reviewer->longest = has_limit ? NEVER : USUAL_TIME_FOR_POSITION;
    for (guint i = 0; i < batch->entries->len && !ferror(stdout); i++) {
        answer(batch, batch->entries->pdata[i]);
    }
    if (batch->unsearched > 0) {
        fprintf(stderr,
                "tremolo: warning: positions left unjudged for lack of time or nodes: %zu\n",
                batch->unsearched);
    }
}

bool analyse_games(const Flags *flags, const EngineTask *task, const char *encoding, Error *error) {
    Position start;
    Engine *engine = flags_start(flags, &start, error) ? engine_new(error) : NULL;
    if (!engine) {
        return false;
    }
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    Batch batch = {.flags = flags, .entries = entries, .reviewer = {engine, *task}};
    for (char **path = flags->operands; *path; path++) {
        read_file(&batch, *path, encoding, (PgnDefaults){flags->rules, &start, flags->language});
    }
    answer_all(&batch);
    engine_free(engine);
    return !batch.has_failed;
}
