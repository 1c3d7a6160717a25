// Who a player is, what they have saved, and their games.
#include "engine/capabilities.h"
#include "rules/variants.h"
#include "server/rooms/seating.h"
#include "server/rooms/views.h"
#include "server/routes/call.h"

enum { GAMES_ON_A_PAGE = 50 };

static json_t *variants_json(void) {
    static const char *const PUZZLES[] = {[WIN_PUZZLES] = "win", [MATE_PUZZLES] = "mate"};
    json_t *variants = json_array();
    for (const Rules *const *each = VARIANTS; *each; each++) {
        const Rules *rules = *each;
        const Capabilities *offered = capabilities_of(rules);
        json_array_append_new(
            variants,
            json_pack("{ss ss si sb sb sb sb ss sb sb sb sb sb sb sb ss? sf}", "name", rules->name,
                      "title", rules->title, "size", rules->size, "series", rules->has_series,
                      "ten_series", rules->has_ten_series, "castling", rules->has_castling,
                      "antichess960", offered->has_antichess960, "start", rules->start_fen,
                      "engine", offered->searcher != NULL, "chances", offered->wdl_model != NULL,
                      "solver", offered->has_solver, "mates_last",
                      rules->has_series && rules->early_check == EARLY_CHECK_ILLEGAL,
                      "series_solver", offered->has_series_solver, "tables", offered->has_tablebase,
                      "mate_finder", offered->has_mate_finder, "puzzles", PUZZLES[offered->puzzles],
                      "centipawns_per_logit", (double)offered->centipawns_per_logit));
    }
    return variants;
}

// Older databases may hold a finished position as a start.
json_t *call_profile(Call *call) {
    json_t *profile =
        player_profile(call->site->registry->settings.database, &call->player, &call->error);
    json_t *starts = json_object_get(profile, "starts");
    for (const Rules *const *each = VARIANTS; *each; each++) {
        const char *fen = json_string_value(json_object_get(starts, (*each)->name));
        Position start;
        Error flaw;
        if (fen && !(fen_read(*each, fen, &start, &flaw) &&
                     start_is_playable(&start, TEN_SERIES_OFF, false, &flaw))) {
            json_object_del(starts, (*each)->name);
        }
    }
    return profile;
}

static json_t *hello(Call *call) {
    char fresh[KEY_LENGTH + 1];
    secret_text(fresh, KEY_LENGTH);
    const char *key = fresh;
    if (!argument_text(call->arguments, "key", &key, &call->error) ||
        !player_of_key(key, &call->player, &call->error)) {
        return NULL;
    }
    json_t *profile = call_profile(call);
    if (!profile) {
        return NULL;
    }
    if (call->visitor && strcmp(call->visitor->watcher.player.text, call->player.text) != 0) {
        registry_follow(call->site->registry, &call->visitor->watcher, false);
        call->visitor->watcher.player = call->player;
    }
    return json_pack("{ss so so ss?}", "key", key, "profile", profile, "variants", variants_json(),
                     "share_url", call->site->access.share_url);
}

static bool check_name(const char *name, Error *error) {
    for (const char *c = name; *c; c = g_utf8_next_char(c)) {
        if (g_unichar_iscntrl(g_utf8_get_char(c))) {
            return FAIL(error, "name: it may hold no control characters");
        }
    }
    return g_utf8_strlen(name, -1) <= MAX_NAME ||
           FAIL(error, "name: the limit is %d characters", MAX_NAME);
}

static json_t *set_name(Call *call) {
    Database *database = call->site->registry->settings.database;
    const char *name = "";
    bool is_saved = argument_text(call->arguments, "name", &name, &call->error) &&
                    check_name(name, &call->error) &&
                    player_save_name(database, &call->player, name, &call->error);
    return is_saved ? call_profile(call) : NULL;
}

static json_t *set_start(Call *call) {
    Database *database = call->site->registry->settings.database;
    Position start;
    bool is_waived;
    if (!argument_start(call->arguments, &start, &call->error) ||
        !call_find_waiver(call, &(History){start, start}, &is_waived) ||
        !start_is_playable(&start, TEN_SERIES_AS_VARIANT, is_waived, &call->error)) {
        return NULL;
    }
    Fen fen = fen_write(&start);
    bool is_usual = fen_is_usual_start(&start);
    return player_save_start(database, &call->player, start.rules->name, is_usual ? NULL : fen.text,
                             &call->error)
               ? call_profile(call)
               : NULL;
}

static json_t *list_games(Call *call) {
    GameRegistry *registry = call->site->registry;
    int offset = 0;
    bool follows = call->visitor && call->visitor->watcher.follows;
    if (!argument_number(call->arguments, "offset", 0, INT32_MAX, &offset, &call->error) ||
        !argument_switch(call->arguments, "follow", &follows, &call->error)) {
        return NULL;
    }
    if (follows && !call->visitor) {
        return result_of(FAIL(&call->error, "follow: it works only over the WebSocket"));
    }
    g_autoptr(GArray) records = games_of(registry->settings.database, &call->player, offset,
                                         GAMES_ON_A_PAGE + 1, &call->error);
    if (!records) {
        return NULL;
    }
    json_auto_t *games = json_array();
    for (guint i = 0; i < records->len && i < GAMES_ON_A_PAGE; i++) {
        const GameRecord *record = &g_array_index(records, GameRecord, i);
        if (json_array_append_new(
                games, own_game_json(registry, record, &call->player, &call->error)) != 0) {
            return NULL;
        }
    }
    if (call->visitor) {
        registry_follow(registry, &call->visitor->watcher, follows);
    }
    return json_pack("{sO sb}", "games", games, "more", records->len > GAMES_ON_A_PAGE);
}

static json_t *ping(Call *call) {
    (void)call;
    return json_object();
}

const Route PLAYER_ROUTES[] = {
    {"hello", hello, "key"},
    {"set_name", set_name, "name", NEEDS_PLAYER},
    {"set_start", set_start, START_ARGUMENTS, NEEDS_PLAYER},
    {"games", list_games, "offset follow", NEEDS_PLAYER},
    {"ping", ping, ""},
    {NULL},
};
