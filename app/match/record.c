#include "match/record.h"

#include <errno.h>

#include "game/pgn_writer.h"
#include "io/pgn_file.h"

typedef struct Resumption {
    const Record *record;
    Standing *standing;
    Game expected;
} Resumption;

static char *time_control_tag(const Pace *pace) {
    if (pace->clock) {
        return g_strdup_printf("%.10g+%.10g", (double)pace->clock / SECOND,
                               (double)pace->increment / SECOND);
    }
    return pace->move_time ? g_strdup_printf("1/%.10g", (double)pace->move_time / SECOND)
                           : g_strdup("-");
}

bool record_begin_game(const Record *record, int index, Game *game, Error *error) {
    char date[16];
    strftime(date, sizeof date, "%Y.%m.%d", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    g_autofree char *round = g_strdup_printf("%d", index + 1);
    g_autofree char *time_control = time_control_tag(&record->settings->pace);
    return openings_begin(record->openings, index / 2, game, error) &&
           (game->end == ROOT_NODE ||
            game_append_text(game, &game->nodes[game->end].comment, word_of("book"), error)) &&
           game_set_tag(game, "Event", "Tremolo match", error) &&
           game_set_tag(game, "Date", date, error) && game_set_tag(game, "Round", round, error) &&
           game_set_tag(game, "White", record->names[engine_playing(index, WHITE)], error) &&
           game_set_tag(game, "Black", record->names[engine_playing(index, BLACK)], error) &&
           game_set_tag(game, "TimeControl", time_control, error);
}

static bool begins_with(const History *line, const History *opening) {
    bool is_same = line->start.rules == opening->start.rules && line->count >= opening->count &&
                   position_key(&line->start) == position_key(&opening->start);
    for (size_t i = 0; is_same && i < opening->count; i++) {
        is_same = move_equals(line->steps[i].move, opening->steps[i].move);
    }
    return is_same;
}

static bool check_belongs(const Game *game, const Game *expected, Error *error) {
    for (const char *const *tag = (const char *const[]){"White", "Black", "TimeControl", NULL};
         *tag; tag++) {
        if (g_strcmp0(game_tag(game, *tag), game_tag(expected, *tag)) != 0) {
            return FAIL(error, "it is from another match: its %s tag is not \"%s\"", *tag,
                        game_tag(expected, *tag));
        }
    }
    return begins_with(&game->main_line, &expected->main_line) ||
           FAIL(error, "it is from another match: its opening differs");
}

static bool resume_game(void *context, const Game *game, Error *error) {
    Resumption *resumption = context;
    const char *tag = game_tag(game, "Round");
    int round;
    if (!tag || !word_to_number(word_of(tag), MAX_MATCH_GAMES, &round) || round == 0) {
        return FAIL(error, "its Round tag is not the number of a game");
    }
    if (resumption->standing->entries[round - 1].is_finished) {
        return FAIL(error, "round %d is there twice", round);
    }
    if (game->declared == RESULT_NONE) {
        return FAIL(error, "it has no result");
    }
    if (!record_begin_game(resumption->record, round - 1, &resumption->expected, error) ||
        !check_belongs(game, &resumption->expected, error)) {
        return false;
    }
    standing_add(resumption->standing, round - 1, game);
    return true;
}

bool record_open(Record *record, Standing *standing, Error *error) {
    const MatchSettings *settings = record->settings;
    if (!settings->pgn_path) {
        return true;
    }
    record->out = fopen(settings->pgn_path, "a");
    if (!record->out) {
        return FAIL(error, "%s: %s", settings->pgn_path, g_strerror(errno));
    }
    Resumption resumption = {record, standing};
    bool is_ready = !settings->resumes || pgn_file_visit(settings->pgn_path, NULL, settings->rules,
                                                         resume_game, &resumption, error);
    game_free(&resumption.expected);
    return is_ready || FAIL_AT(error, "cannot resume %s", settings->pgn_path);
}

void record_close(Record *record) {
    g_clear_pointer(&record->out, fclose);
}

// The game is written in one piece, so that even a kill seldom leaves half of it.
bool record_add(Record *record, const Game *game, Error *error) {
    if (!record->out) {
        return true;
    }
    char *pgn = pgn_to_string(game, error);
    bool is_written =
        pgn && ((fputs(pgn, record->out) != EOF && fflush(record->out) == 0) ||
                FAIL(error, "cannot write %s: %s", record->settings->pgn_path, g_strerror(errno)));
    free(pgn);
    return is_written;
}
