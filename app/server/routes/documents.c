#include "server/routes/documents.h"

#include "game/pgn_writer.h"
#include "picture/diagram.h"
#include "picture/printable.h"
#include "server/engines/work_limit.h"
#include "server/store/game_pgn.h"

static const char DIAGRAM_PATH[] = "/diagram.svg";
static const char GAME_PREFIX[] = "/game/";
static const char SVG_TYPE[] = "image/svg+xml; charset=utf-8";

typedef struct Document {
    LibraryTask task; // first, so that it leads back here
    LateReply reply;
    json_t *query;
    Color bottom;
    CallOutcome outcome;
    // Of a game.
    char *suffix; // NULL for the diagram of a line
    char *link;
    GameRecord record;
    GArray *turns;
} Document;

bool document_is_at(const char *path) {
    return strcmp(path, DIAGRAM_PATH) == 0 ||
           (g_str_has_prefix(path, GAME_PREFIX) &&
            (g_str_has_suffix(path, ".pgn") || g_str_has_suffix(path, ".svg") ||
             g_str_has_suffix(path, ".html")));
}

// A query has only text, where a call has an array of moves and a number.
static json_t *line_of_query(const json_t *query) {
    json_t *line = json_copy((json_t *)query);
    const char *rest = json_string_value(json_object_get(query, "moves"));
    json_t *moves = json_array();
    for (Word move; rest && (move = word_next(&rest, ",")).length > 0;) {
        json_array_append_new(moves, json_stringn(move.text, (size_t)move.length));
    }
    json_object_set_new(line, "moves", moves);
    json_object_del(line, "ten_series");
    const char *text = json_string_value(json_object_get(query, "antichess960"));
    int number;
    if (text && word_to_number(word_of(text), MAX_COUNTER, &number)) {
        json_object_set_new(line, "antichess960", json_integer(number));
    }
    return line;
}

static void make_diagram(Document *document) {
    json_auto_t *arguments = line_of_query(document->query);
    History line = {0};
    work_limit_begin(MAX_TASK_CHECKING_SECONDS);
    if (argument_history(arguments, &line, &document->outcome.error)) {
        document->outcome = (CallOutcome){diagram_file(&line, document->bottom), .type = SVG_TYPE};
    }
    work_limit_end();
    history_free(&line);
}

static void make_game_diagram(Document *document, History *line) {
    const char *text = json_string_value(json_object_get(document->query, "ply"));
    int ply = (int)line->count;
    if (text && !word_to_number(word_of(text), ply, &ply)) {
        document->outcome.status = HTTP_BAD_REQUEST;
        error_set(&document->outcome.error, "ply: expected a number from 0 to %zu", line->count);
        return;
    }
    history_truncate(line, (size_t)ply);
    document->outcome = (CallOutcome){diagram_file(line, document->bottom), .type = SVG_TYPE};
}

static char *printable_page(const Game *game, Color bottom, Error *error) {
    GString *page = g_string_new("");
    printable_begin(page, game);
    bool is_written = printable_add_game(page, game, bottom == BLACK, error);
    printable_end(page);
    return g_string_free(page, !is_written);
}

static void make_of_game(Document *document, Game *game) {
    CallOutcome *outcome = &document->outcome;
    if (strcmp(document->suffix, ".svg") == 0) {
        make_game_diagram(document, &game->main_line);
    } else if (strcmp(document->suffix, ".html") == 0) {
        outcome->result = printable_page(game, document->bottom, &outcome->error);
        outcome->type = "text/html; charset=utf-8";
    } else {
        outcome->result = pgn_to_string(game, &outcome->error);
        outcome->type = "application/x-chess-pgn; charset=utf-8";
        outcome->disposition =
            g_strdup_printf("attachment; filename=\"tremolo-%s.pgn\"", document->record.id.text);
    }
}

static void make_document(LibraryTask *task, const LibraryView *view) {
    (void)view;
    Document *document = (Document *)task;
    document->outcome.status = document->suffix ? HTTP_UNAVAILABLE : HTTP_BAD_REQUEST;
    Game game = {0};
    if (!document->suffix) {
        make_diagram(document);
    } else if (record_to_game(&document->record, document->turns, document->link, &game,
                              &document->outcome.error)) {
        make_of_game(document, &game);
    }
    game_free(&game);
}

static void document_free(Document *document) {
    json_decref(document->query);
    free(document->outcome.result);
    g_free(document->outcome.disposition);
    g_free(document->suffix);
    g_free(document->link);
    g_clear_pointer(&document->turns, g_array_unref);
    g_free(document);
}

static void send_document(LibraryTask *task) {
    Document *document = (Document *)task;
    late_reply_send(&document->reply, &document->outcome);
    document_free(document);
}

static bool copy_game(Document *document, Call *call, const char *name, const char *host) {
    Database *database = call->site->registry->settings.database;
    const char *suffix = strrchr(name, '.');
    g_autofree char *id = g_strndup(name, (size_t)(suffix - name));
    const char *shared = call->site->access.share_url;
    document->suffix = g_strdup(suffix);
    document->link =
        g_strconcat(shared ? shared : "http://", shared ? "" : host, GAME_PREFIX, id, NULL);
    call->status = HTTP_NOT_FOUND;
    if (!games_find(database, id, &document->record, &call->error)) {
        return false;
    }
    call->status = HTTP_UNAVAILABLE;
    document->turns = turns_of(database, &document->record.id, &call->error);
    return document->turns != NULL;
}

// Other parameters are ignored, as sites on which links are shared add their own.
bool document_begin(Call *call, const char *path, const char *host) {
    static const char *const COLORS[] = {[WHITE] = "white", [BLACK] = "black", NULL};
    int bottom = WHITE;
    call->status = HTTP_BAD_REQUEST;
    if (!argument_choice(call->arguments, "orientation", COLORS, &bottom, &call->error)) {
        return false;
    }
    Document *document = g_new(Document, 1);
    *document = (Document){{make_document, send_document},
                           .query = json_incref((json_t *)call->arguments),
                           .bottom = (Color)bottom};
    bool has_begun = (strcmp(path, DIAGRAM_PATH) == 0 ||
                      copy_game(document, call, path + strlen(GAME_PREFIX), host)) &&
                     late_reply_submit(&document->reply, call, &document->task);
    if (!has_begun) {
        document_free(document);
    }
    return has_begun;
}
