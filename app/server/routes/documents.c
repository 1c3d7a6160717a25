#include "server/routes/documents.h"

#include "game/pgn_writer.h"
#include "picture/diagram.h"
#include "picture/printable.h"
#include "server/store/game_pgn.h"

static const char DIAGRAM_PATH[] = "/diagram.svg";
static const char GAME_PREFIX[] = "/game/";
static const char SVG_TYPE[] = "image/svg+xml; charset=utf-8";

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
    const char *text = json_string_value(json_object_get(query, "antichess960"));
    int number;
    if (text && word_to_number(word_of(text), MAX_COUNTER, &number)) {
        json_object_set_new(line, "antichess960", json_integer(number));
    }
    return line;
}

static void make_diagram(Document *document, const json_t *query, Color bottom) {
    json_auto_t *arguments = line_of_query(query);
    History line = {0};
    if (argument_history(arguments, &line, &document->error)) {
        document->text = diagram_file(&line, bottom);
        document->type = SVG_TYPE;
    }
    history_free(&line);
}

static void make_game_diagram(Document *document, const Room *room, const json_t *query,
                              Color bottom) {
    const char *text = json_string_value(json_object_get(query, "ply"));
    int ply = (int)room->history.count;
    History line = {0};
    if (text && !word_to_number(word_of(text), ply, &ply)) {
        document->status = HTTP_BAD_REQUEST;
        error_set(&document->error, "ply: expected a number from 0 to %zu", room->history.count);
    } else if (history_copy(&line, &room->history, &document->error)) {
        history_truncate(&line, (size_t)ply);
        *document = (Document){diagram_file(&line, bottom), SVG_TYPE};
    }
    history_free(&line);
}

static char *printable_page(const Game *game, Color bottom, Error *error) {
    GString *page = g_string_new("");
    printable_begin(page, game);
    bool is_written = printable_add_game(page, game, bottom == BLACK, error);
    printable_end(page);
    return g_string_free(page, !is_written);
}

static void make_of_game(Document *document, Site *site, const DocumentRequest *request,
                         Color bottom) {
    const char *name = request->path + strlen(GAME_PREFIX);
    const char *suffix = strrchr(name, '.');
    g_autofree char *id = g_strndup(name, (size_t)(suffix - name));
    Error *error = &document->error;
    const Room *room = registry_find(site->registry, id, error);
    document->status = room ? HTTP_UNAVAILABLE : HTTP_NOT_FOUND;
    if (!room) {
        return;
    }
    if (strcmp(suffix, ".svg") == 0) {
        make_game_diagram(document, room, request->query, bottom);
        return;
    }
    const char *shared = site->access.share_url;
    g_autofree char *link = g_strconcat(shared ? shared : "http://", shared ? "" : request->host,
                                        GAME_PREFIX, id, NULL);
    Game game = {0};
    bool is_read =
        record_to_game(site->registry->settings.database, &room->record, link, &game, error);
    if (is_read && strcmp(suffix, ".html") == 0) {
        document->text = printable_page(&game, bottom, error);
        document->type = "text/html; charset=utf-8";
    } else if (is_read && (document->text = pgn_to_string(&game, error))) {
        document->type = "application/x-chess-pgn; charset=utf-8";
        document->disposition = g_strdup_printf("attachment; filename=\"tremolo-%s.pgn\"", id);
    }
    game_free(&game);
}

// Other parameters are ignored, as sites on which links are shared add their own.
Document document_make(Site *site, const DocumentRequest *request) {
    static const char *const COLORS[] = {[WHITE] = "white", [BLACK] = "black", NULL};
    Document document = {.status = HTTP_BAD_REQUEST};
    int bottom = WHITE;
    if (!argument_choice(request->query, "orientation", COLORS, &bottom, &document.error)) {
        return document;
    }
    if (strcmp(request->path, DIAGRAM_PATH) == 0) {
        make_diagram(&document, request->query, (Color)bottom);
    } else {
        make_of_game(&document, site, request, (Color)bottom);
    }
    return document;
}
