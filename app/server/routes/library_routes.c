// The calls that read the library, and remove games from it. They run on the library's threads.
#include "game/pgn_writer.h"
#include "io/json.h"
#include "library/answers.h"
#include "rules/variants.h"
#include "server/routes/call.h"

enum { USUAL_LIST_LENGTH = 50 };

static json_t *explore(Call *call) {
    FilterArgument given;
    if (!argument_filter(call->arguments, &given, &call->error)) {
        return NULL;
    }
    given.filter.position = &given.position;
    return exploration_json(&call->view, &given.filter, &call->error);
}

// Selects a page of games, and one more if there is one.
static GArray *select_page(Call *call, FilterArgument *given, int count) {
    bool from = false;
    GamePlacing after;
    bool is_read = argument_filter(call->arguments, given, &call->error) &&
                   argument_cursor(call->arguments, &from, &after, &call->error);
    return is_read ? library_select(&call->view, &given->filter, from ? &after : NULL,
                                    (size_t)count + 1, &call->error)
                   : NULL;
}

static json_t *next_json(const GArray *selection, guint taken) {
    return taken < selection->len ? cursor_json(g_array_index(selection, GamePlacing, taken - 1))
                                  : json_null();
}

static bool list_game(void *list, const LibraryGame *summary, Game *game, Error *error) {
    (void)game;
    (void)error;
    json_array_append_new(list, library_game_json(summary));
    return true;
}

static json_t *library_games(Call *call) {
    int count = USUAL_LIST_LENGTH;
    FilterArgument given;
    g_autoptr(GArray) selection =
        argument_number(call->arguments, "count", 1, MAX_LISTED_GAMES, &count, &call->error)
            ? select_page(call, &given, count)
            : NULL;
    if (!selection) {
        return NULL;
    }
    json_auto_t *next = next_json(selection, (guint)count);
    json_auto_t *list = json_array();
    GameTally tally;
    g_array_set_size(selection, MIN(selection->len, (guint)count));
    bool is_listed = library_visit(&call->view, &given.filter, selection, VISIT_SUMMARIES,
                                   list_game, list, &call->error) &&
                     library_explore(&call->view, &given.filter, &tally, NULL, &call->error);
    return is_listed ? json_pack("{sO sO sI}", "games", list, "next", next, "total",
                                 (json_int_t)tally_games(&tally))
                     : NULL;
}

static json_t *library_game(Call *call) {
    const json_t *given = json_object_get(call->arguments, "game");
    if (!json_is_integer(given)) {
        error_set(&call->error, "game: expected the id of a game in the library");
        return NULL;
    }
    LibraryGame summary;
    Game game = {0};
    bool is_read =
        library_load(&call->view, json_integer_value(given), &summary, &game, &call->error);
    if (is_read && !summary.id) {
        call->status = HTTP_NOT_FOUND;
        is_read = FAIL(&call->error, "your library has no game %" JSON_INTEGER_FORMAT,
                       json_integer_value(given));
    }
    is_read = is_read && reviews_annotate(call->view.library, summary.id, &game, &call->error);
    g_autofree char *pgn = is_read ? pgn_to_string(&game, &call->error) : NULL;
    game_free(&game);
    return pgn ? json_pack("{so so}", "game", library_game_json(&summary), "pgn", json_text(pgn))
               : NULL;
}

static bool append_game(void *text, const LibraryGame *summary, Game *game, Error *error) {
    (void)summary;
    g_autofree char *pgn = pgn_to_string(game, error);
    g_string_append(text, pgn ? pgn : "");
    return pgn != NULL;
}

static json_t *library_export(Call *call) {
    FilterArgument given;
    g_autoptr(GArray) selection = select_page(call, &given, EXPORT_PAGE_GAMES);
    if (!selection) {
        return NULL;
    }
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof(GamePlacing));
    guint taken = 0;
    while (taken < MIN(selection->len, EXPORT_PAGE_GAMES) && text->len < EXPORT_PAGE_BYTES) {
        g_array_append_val(g_array_set_size(one, 0),
                           g_array_index(selection, GamePlacing, taken++));
        if (!library_visit(&call->view, &(GameFilter){NULL}, one, VISIT_GAMES, append_game, text,
                           &call->error)) {
            return NULL;
        }
    }
    return json_pack("{so si so}", "pgn", json_text(text->str), "games", (int)taken, "next",
                     next_json(selection, taken));
}

static json_t *library_players_call(Call *call) {
    const char *prefix = "";
    g_autoptr(GArray) players =
        argument_text(call->arguments, "prefix", &prefix, &call->error)
            ? library_players(&call->view, prefix, MAX_LISTED_PLAYERS, &call->error)
            : NULL;
    if (!players) {
        return NULL;
    }
    json_t *list = json_array();
    for (guint i = 0; i < players->len; i++) {
        const LibraryPlayer *player = &g_array_index(players, LibraryPlayer, i);
        json_array_append_new(list, json_pack("{so sI}", "name", json_text(player->name), "games",
                                              (json_int_t)player->games));
    }
    return json_pack("{so}", "players", list);
}

static GArray *read_ids(const json_t *ids, Error *error) {
    g_autoptr(GArray) selection = g_array_new(FALSE, FALSE, sizeof(GamePlacing));
    bool are_ids = json_is_array(ids) && json_array_size(ids) <= MAX_REMOVED_IDS;
    for (size_t i = 0; are_ids && i < json_array_size(ids); i++) {
        are_ids = json_is_integer(json_array_get(ids, i));
        GamePlacing placing = {.id = json_integer_value(json_array_get(ids, i))};
        g_array_append_val(selection, placing);
    }
    if (!are_ids) {
        error_set(error, "games: expected an array of at most %d ids", MAX_REMOVED_IDS);
        return NULL;
    }
    return g_steal_pointer(&selection);
}

// A filter is an argument of its own, so that a call which lacks one cannot remove every game.
static GArray *select_doomed(Call *call, const LibraryView *own) {
    const json_t *ids = json_object_get(call->arguments, "games");
    const json_t *matching = json_object_get(call->arguments, "matching");
    FilterArgument given;
    if (ids ? matching != NULL : !json_is_object(matching)) {
        error_set(&call->error, "give either games, an array of ids, or matching, a filter");
        return NULL;
    }
    if (ids) {
        return read_ids(ids, &call->error);
    }
    return arguments_are_known(matching, FILTER_ARGUMENTS, "", &call->error) &&
                   argument_filter(matching, &given, &call->error)
               ? library_select(own, &given.filter, NULL, 0, &call->error)
               : NULL;
}

static json_t *library_remove_call(Call *call) {
    LibraryView own = {call->view.library, call->view.owner};
    g_autoptr(GArray) selection = select_doomed(call, &own);
    int64_t removed = 0;
    return selection && library_remove(&own, selection, &removed, &call->error)
               ? json_pack("{sI}", "removed", (json_int_t)removed)
               : NULL;
}

// The games of each variant that has some, or NULL. It adds them to `total`.
static json_t *variants_json(Call *call, GameFilter filter, json_int_t *total) {
    json_auto_t *counts = json_object();
    const Rules *wanted = filter.rules;
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        GameTally tally = {{0}};
        filter.rules = *rules;
        if ((!wanted || wanted == *rules) &&
            !library_explore(&call->view, &filter, &tally, NULL, &call->error)) {
            return NULL;
        }
        *total += tally_games(&tally);
        if (tally_games(&tally) > 0) {
            json_object_set_new(counts, (*rules)->name, json_integer(tally_games(&tally)));
        }
    }
    return json_incref(counts);
}

static json_t *library_summary(Call *call) {
    FilterArgument given;
    GameTally own;
    int64_t bytes;
    json_int_t total = 0;
    if (!argument_filter(call->arguments, &given, &call->error)) {
        return NULL;
    }
    json_auto_t *variants = variants_json(call, given.filter, &total);
    if (!variants ||
        !library_explore(&(LibraryView){call->view.library, call->view.owner}, &given.filter, &own,
                         NULL, &call->error) ||
        !library_bytes_used(&call->view, &bytes, &call->error)) {
        return NULL;
    }
    int64_t quota = call->quota.of_owner;
    return json_pack("{sI sI sO sI so sb}", "games", total, "own", (json_int_t)tally_games(&own),
                     "variants", variants, "bytes", (json_int_t)bytes, "quota",
                     quota ? json_integer(quota) : json_null(), "shows_host",
                     call->view.shows_host);
}

const Route LIBRARY_ROUTES[] = {
    {"explore", explore, FILTER_ARGUMENTS, NEEDS_LIBRARY},
    {"library_games", library_games, FILTER_ARGUMENTS " from count", NEEDS_LIBRARY},
    {"library_game", library_game, "game", NEEDS_LIBRARY},
    {"library_export", library_export, FILTER_ARGUMENTS " from", NEEDS_LIBRARY},
    {"library_players", library_players_call, "prefix", NEEDS_LIBRARY},
    {"library_remove", library_remove_call, "games matching", NEEDS_LIBRARY | NEEDS_PLAYER},
    {"library_summary", library_summary, FILTER_ARGUMENTS, NEEDS_LIBRARY},
    {NULL},
};
