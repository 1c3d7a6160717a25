#include "server/store/game_pgn.h"

#include <inttypes.h>

#include "game/pgn_lexer.h"
#include "notation/move_reader.h"
#include "rules/variants.h"

static char *time_control(const GameRecord *record) {
    int64_t seconds = record->initial_ms / 1000;
    if (seconds == 0) {
        return g_strdup("-");
    }
    return record->days > 0
               ? g_strdup_printf("1/%" PRId64, seconds)
               : g_strdup_printf("%" PRId64 "+%" PRId64, seconds, record->increment_ms / 1000);
}

static const char *termination(const GameRecord *record) {
    if (record->status != STATUS_OVER) {
        return "Unterminated";
    }
    if (strcmp(record->reason, "aborted") == 0) {
        return "Abandoned";
    }
    return strcmp(record->reason, "time") == 0 ? "Time forfeit" : "Normal";
}

static bool add_pgn_tags(Game *game, const GameRecord *record, const char *link, Error *error) {
    g_autoptr(GDateTime) created = g_date_time_new_from_unix_utc(record->created / 1000);
    g_autofree char *date = g_date_time_format(created, "%Y.%m.%d");
    g_autofree char *control = time_control(record);
    for (Color color = WHITE; color <= BLACK; color++) {
        if (record->names[color][0] &&
            !game_set_tag(game, color_name(color), record->names[color], error)) {
            return false;
        }
    }
    return game_set_tag(game, "Event", "Casual game", error) &&
           game_set_tag(game, "Site", link, error) && game_set_tag(game, "Date", date, error) &&
           game_set_tag(game, "TimeControl", control, error) &&
           game_set_tag(game, "Termination", termination(record), error);
}

static bool play_turn(Game *game, StoredTurn turn, bool has_clocks, Error *error) {
    for (Word word; (word = word_next(&turn.moves, "")).length > 0;) {
        Move move;
        if (!move_read(&game->main_line.position, word, &move, error) ||
            !game_play(game, move, error)) {
            return false;
        }
    }
    if (has_clocks) {
        game->nodes[game->end].clock_ms = turn.clock_ms;
    }
    return true;
}

bool record_to_game(const GameRecord *record, const GArray *turns, const char *link, Game *game,
                    Error *error) {
    const Rules *rules = variant_named(record->variant, error);
    Position start;
    if (!rules || !fen_read(rules, record->start.text, &start, error) ||
        !game_start(game, &start, error) || !add_pgn_tags(game, record, link, error)) {
        return false;
    }
    game->main_line.ten_series = ten_series_of(rules, record->ten_series);
    pgn_read_result(word_of(record->result), &game->declared);
    bool went_well = true;
    for (guint i = 0; went_well && i < turns->len; i++) {
        went_well = play_turn(game, g_array_index(turns, StoredTurn, i),
                              record_is_real_time(record), error);
    }
    return went_well;
}
