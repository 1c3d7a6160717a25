#include "server/library/uploads.h"

#include "io/diagnostics.h"
#include "io/input.h"
#include "io/json.h"
#include "server/engines/priority.h"

// When no piece comes for so long, the games so far are committed.
#define LULL SECOND

struct Upload {
    LibraryService *service;
    GameId id;
    PlayerId player;
    GThread *thread;
    Stop stop;

    // The thread's own.
    Input input;
    PgnDefaults defaults;
    GameImport *batch;
    ImportCounts counts;
    int64_t games; // that have been read
    int64_t refused;
    json_t *refusals;
    int64_t bytes; // of the pieces that have been taken
    int64_t text_bytes;
    GBytes *piece;
    size_t piece_read;
    bool has_failed;
    Error failure;

    GMutex lock; // guards the rest
    GCond has_news;
    GBytes *next_piece;
    UploadWaiter *sender; // of that
    GQueue enders;        // who wait for the last report
    bool has_ended;
    json_t *last_report; // once the thread has no more to do
};

struct Uploads {
    LibraryService *service;
    GPtrArray *all; // the oldest first
};

static json_t *report_of(const Upload *upload, bool is_done) {
    const char *failure = upload->has_failed ? upload->failure.message : NULL;
    return json_pack("{sI sI sI sI sI so sb so}", "bytes", (json_int_t)upload->bytes, "games",
                     (json_int_t)upload->games, "added", (json_int_t)upload->counts.added,
                     "duplicates", (json_int_t)upload->counts.duplicates, "refused",
                     (json_int_t)upload->refused, "refusals", json_deep_copy(upload->refusals),
                     "done", is_done, "failure", json_text(failure));
}

static void answer(Upload *upload, UploadWaiter *waiter, json_t *report) {
    waiter->report = report;
    service_post(upload->service, &waiter->task);
}

// Waits for the next piece, and takes it. Returns false if nothing has happened within the time.
static bool take_piece(Upload *upload, Microseconds patience) {
    int64_t deadline = g_get_monotonic_time() + patience;
    bool is_in_time = true;
    g_mutex_lock(&upload->lock);
    while (is_in_time && !upload->next_piece && !upload->has_ended) {
        is_in_time = g_cond_wait_until(&upload->has_news, &upload->lock, deadline);
    }
    if (is_in_time && upload->next_piece && !upload->stop.requested) {
        upload->piece = g_steal_pointer(&upload->next_piece);
        upload->piece_read = 0;
        upload->bytes += (int64_t)g_bytes_get_size(upload->piece);
        answer(upload, g_steal_pointer(&upload->sender), report_of(upload, false));
    }
    g_mutex_unlock(&upload->lock);
    return is_in_time;
}

static bool await_piece(Upload *upload, Error *error) {
    g_clear_pointer(&upload->piece, g_bytes_unref);
    if (!take_piece(upload, LULL)) {
        upload->has_failed = !import_commit(upload->batch, &upload->failure);
        if (upload->has_failed || !take_piece(upload, MAX_UPLOAD_PAUSE * SECOND)) {
            return FAIL(error, "nothing came for %d seconds", MAX_UPLOAD_PAUSE);
        }
    }
    return !upload->stop.requested || FAIL(error, "stopped");
}

static bool read_pieces(void *context, char *buffer, size_t capacity, size_t *count, Error *error) {
    Upload *upload = context;
    do {
        size_t size = 0;
        const char *bytes = upload->piece ? g_bytes_get_data(upload->piece, &size) : NULL;
        if (bytes && upload->piece_read < size) {
            *count = MIN(capacity, size - upload->piece_read);
            memcpy(buffer, bytes + upload->piece_read, *count);
            upload->piece_read += *count;
            return true;
        }
        if (!await_piece(upload, error)) {
            return false;
        }
    } while (upload->piece);
    *count = 0;
    return true;
}

// A small file may decompress to endless text that adds no game, which the quota would not stop.
static bool read_text(void *context, char *buffer, size_t capacity, size_t *count, Error *error) {
    Upload *upload = context;
    const LibrarySettings *settings = service_settings(upload->service);
    settings->crowding->pacer.yield(&settings->crowding->pacer);
    int64_t most = TEXT_PER_QUOTA * settings->quota.of_owner;
    if (most && upload->text_bytes > most) {
        return FAIL(error, "one import may hold at most %d MB of text", (int)(most >> 20));
    }
    bool is_read = input_read(&upload->input, buffer, capacity, count, error);
    upload->text_bytes += (int64_t)*count;
    return is_read;
}

static void refuse_game(Upload *upload, const Error *cause) {
    if (upload->refused++ < MAX_LISTED_REFUSALS) {
        json_array_append_new(upload->refusals, json_text(cause->message));
    }
}

// The library's own failure comes before that of the input which it ends.
static void read_games(Upload *upload) {
    PgnReader *reader = pgn_reader_new(read_text, upload, upload->defaults);
    Game game = {0};
    Error cause = {"out of memory"};
    Error *failure = &upload->failure;
    PgnStatus status = PGN_UNREADABLE;
    while (reader && !upload->has_failed &&
           (status = pgn_read_game(reader, &game, &cause)) != PGN_FINISHED &&
           status != PGN_UNREADABLE) {
        upload->games++;
        if (status != PGN_GAME ||
            !import_add_read(upload->batch, reader, &game, upload->player.text, &cause)) {
            refuse_game(upload, &cause);
        }
        upload->has_failed = upload->has_failed || !import_commit_if_due(upload->batch, failure);
    }
    upload->has_failed = upload->has_failed || !import_commit(upload->batch, failure);
    if (!upload->has_failed && status == PGN_UNREADABLE) {
        upload->has_failed = true;
        *failure = upload->stop.requested ? (Error){"the import was stopped"} : cause;
    }
    game_free(&game);
    pgn_reader_free(reader);
}

static void import_upload(Upload *upload) {
    const LibrarySettings *settings = service_settings(upload->service);
    g_autoptr(Library) library = library_open(settings->path, LIBRARY_CREATE, &upload->failure);
    if (library) {
        upload->batch = import_new(library, settings->quota, &upload->counts);
        read_games(upload);
        g_clear_pointer(&upload->batch, import_free);
    }
    if (!library || database_failures(library_database(library)) > 0) {
        print_error("%s", upload->failure.message);
        upload->has_failed = true;
        upload->failure = (Error){LIBRARY_FAILURE};
    }
}

static void *run_upload(void *context) {
    Upload *upload = context;
    thread_set_priority(LIBRARY_PRIORITY);
    import_upload(upload);
    input_close(&upload->input);
    g_clear_pointer(&upload->piece, g_bytes_unref);
    g_mutex_lock(&upload->lock);
    upload->last_report = report_of(upload, true);
    g_clear_pointer(&upload->next_piece, g_bytes_unref);
    if (upload->sender) {
        answer(upload, g_steal_pointer(&upload->sender), json_incref(upload->last_report));
    }
    for (UploadWaiter *waiter; (waiter = g_queue_pop_head(&upload->enders));) {
        answer(upload, waiter, json_incref(upload->last_report));
    }
    g_mutex_unlock(&upload->lock);
    return NULL;
}

static bool is_done(Upload *upload) {
    g_mutex_lock(&upload->lock);
    bool has_report = upload->last_report != NULL;
    g_mutex_unlock(&upload->lock);
    return has_report;
}

bool upload_has_room(Upload *upload) {
    g_mutex_lock(&upload->lock);
    bool has_room = upload->last_report || (!upload->next_piece && !upload->has_ended);
    g_mutex_unlock(&upload->lock);
    return has_room;
}

void upload_add(Upload *upload, GBytes *piece, UploadWaiter *waiter) {
    g_mutex_lock(&upload->lock);
    if (upload->last_report) {
        answer(upload, waiter, json_incref(upload->last_report));
    } else {
        upload->next_piece = g_bytes_ref(piece);
        upload->sender = waiter;
        g_cond_signal(&upload->has_news);
    }
    g_mutex_unlock(&upload->lock);
}

// Within this file `waiter` may be NULL.
void upload_end(Upload *upload, UploadWaiter *waiter) {
    g_mutex_lock(&upload->lock);
    upload->has_ended = true;
    g_cond_signal(&upload->has_news);
    if (waiter && upload->last_report) {
        answer(upload, waiter, json_incref(upload->last_report));
    } else if (waiter) {
        g_queue_push_tail(&upload->enders, waiter);
    }
    g_mutex_unlock(&upload->lock);
}

void upload_cancel(Upload *upload, UploadWaiter *waiter) {
    upload->stop.requested = true;
    upload_end(upload, waiter);
}

static void upload_free(void *context) {
    Upload *upload = context;
    upload_cancel(upload, NULL);
    g_thread_join(upload->thread);
    json_decref(upload->refusals);
    json_decref(upload->last_report);
    g_mutex_clear(&upload->lock);
    g_cond_clear(&upload->has_news);
    g_free(upload);
}

static bool is_of(const Upload *upload, const PlayerId *player) {
    return strcmp(upload->player.text, player->text) == 0;
}

// A page that was closed leaves its upload behind, which must not keep the player from a new one.
// One that is done stays to give its report, until its place is needed.
static bool make_room(Uploads *uploads, const PlayerId *player) {
    GPtrArray *all = uploads->all;
    int of_player = 1;
    for (guint i = all->len; i-- > 0;) {
        Upload *upload = all->pdata[i];
        if (is_of(upload, player) && !is_done(upload) && ++of_player > MAX_UPLOADS_OF_KEY) {
            upload_cancel(upload, NULL);
        }
    }
    for (guint i = 0; i < all->len && all->len >= MAX_UPLOADS; i++) {
        if (is_done(all->pdata[i])) {
            g_ptr_array_remove_index(all, i);
        }
    }
    return all->len < MAX_UPLOADS;
}

const char *upload_begin(Uploads *uploads, const PlayerId *player, const UploadFormat *format,
                         Error *error) {
    if (!make_room(uploads, player)) {
        error_set(error, "%d imports are under way already; try again later", MAX_UPLOADS);
        return NULL;
    }
    Upload *upload = g_new(Upload, 1);
    *upload = (Upload){uploads->service, .player = *player,
                       .defaults = {format->rules, .language = format->language}};
    if (!input_open_feed(&upload->input, read_pieces, upload, format->compression, format->encoding,
                         error)) {
        g_free(upload);
        return NULL;
    }
    secret_text(upload->id.text, GAME_ID_LENGTH);
    stop_reset(&upload->stop);
    upload->input.stop = &upload->stop;
    upload->refusals = json_array();
    g_mutex_init(&upload->lock);
    g_cond_init(&upload->has_news);
    upload->thread = g_thread_new("import", run_upload, upload);
    g_ptr_array_add(uploads->all, upload);
    return upload->id.text;
}

Upload *upload_find(Uploads *uploads, const PlayerId *player, const char *id) {
    for (guint i = 0; i < uploads->all->len; i++) {
        Upload *upload = uploads->all->pdata[i];
        if (is_of(upload, player) && strcmp(upload->id.text, id) == 0) {
            return upload;
        }
    }
    return NULL;
}

Uploads *uploads_new(LibraryService *service) {
    Uploads *uploads = g_new(Uploads, 1);
    *uploads = (Uploads){service, g_ptr_array_new_with_free_func(upload_free)};
    return uploads;
}

void uploads_free(Uploads *uploads) {
    g_ptr_array_unref(uploads->all);
    g_free(uploads);
}
