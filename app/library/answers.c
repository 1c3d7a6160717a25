#include "library/answers.h"

#include "io/json.h"
#include "notation/san.h"

// "2024-03-18", or as much of that as is known; null if nothing is.
static json_t *date_json(Moment moment) {
    CalendarDate date = date_of_moment(moment);
    char text[40];
    snprintf(text, sizeof text, "%04d-%02d-%02d", date.year, date.month, date.day);
    return date.year ? json_stringn(text, date.day ? 10 : date.month ? 7 : 4) : json_null();
}

static json_t *name_json(const char *name) {
    return json_text(*name ? name : "?");
}

static json_t *rating_json(int rating) {
    return rating ? json_integer(rating) : json_null();
}

json_t *library_game_json(const LibraryGame *game) {
    json_t *object =
        json_pack("{sI ss so so so so ss so ss? sI}", "id", (json_int_t)game->id, "variant",
                  game->rules->name, "white", name_json(game->names[WHITE]), "black",
                  name_json(game->names[BLACK]), "white_elo", rating_json(game->ratings[WHITE]),
                  "black_elo", rating_json(game->ratings[BLACK]), "result",
                  result_text(game->result), "date", date_json(game->moment), "speed",
                  game->speed ? SPEED_NAMES[game->speed - SPEED_BULLET] : NULL, "plies",
                  (json_int_t)game->plies);
    if (game->ply >= 0) {
        json_object_set_new(object, "ply", json_integer(game->ply));
    }
    json_object_set_new(object, "own", json_boolean(game->is_own));
    if (game->site_game[0]) {
        json_t *seats = json_array();
        for (Color color = WHITE; color <= BLACK; color++) {
            if (game->seats >> color & 1) {
                json_array_append_new(seats, json_string(json_color_name(color)));
            }
        }
        json_object_set_new(object, "site_game", json_text(game->site_game));
        json_object_set_new(object, "you", seats);
    }
    return object;
}

json_t *with_tally(json_t *object, const GameTally *tally) {
    json_object_set_new(object, "games", json_integer(tally_games(tally)));
    json_object_set_new(object, "white", json_integer(tally->by_result[RESULT_WHITE_WINS]));
    json_object_set_new(object, "draws", json_integer(tally->by_result[RESULT_DRAW]));
    json_object_set_new(object, "black", json_integer(tally->by_result[RESULT_BLACK_WINS]));
    return object;
}

json_t *exploration_json(const LibraryView *view, const GameFilter *filter, Error *error) {
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(ExploredMove));
    GameTally tally;
    if (!library_explore(view, filter, &tally, moves, error)) {
        return NULL;
    }
    json_auto_t *list = json_array();
    for (guint i = 0; i < moves->len; i++) {
        const ExploredMove *explored = &g_array_index(moves, ExploredMove, i);
        MoveText san;
        if (!san_write(filter->position, explored->move, &san, error)) {
            return NULL;
        }
        json_t *move = json_pack("{so ss}", "uci", json_move(explored->move), "san", san.text);
        json_array_append_new(list, with_tally(move, &explored->tally));
    }
    json_t *answer = with_tally(json_object(), &tally);
    json_object_set(answer, "moves", list);
    return answer;
}
