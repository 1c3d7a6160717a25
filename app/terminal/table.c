#include "terminal/table.h"

#include <stdio.h>

#include "engine/timing.h"
#include "io/diagnostics.h"
#include "io/interrupt.h"
#include "terminal/board_view.h"
#include "terminal/text_view.h"

bool table_declare_result(Table *table, Error *error) {
    Outcome outcome;
    if (!history_outcome(&table->game.main_line, &outcome, error)) {
        return false;
    }
    if (outcome.result != RESULT_NONE) {
        table->game.declared = outcome.result;
    }
    return true;
}

bool table_sit_down(Table *table, Error *error) {
    // From here on the game states its rule, so that a saved one keeps it.
    History *line = &table->game.main_line;
    line->ten_series = ten_series_agreed(history_has_ten_series(line));
    table->bottom = table_is_engine(table, WHITE) ? BLACK : WHITE;
    g_clear_pointer(&table->saved_path, g_free);
    g_clear_pointer(&table->loaded_path, g_free);
    engine_forget(table->engine);
    return table_declare_result(table, error);
}

bool table_name_engine(Table *table, Error *error) {
    g_autofree char *name = g_strdup_printf(ENGINE_PLAYER "%d", table->settings.level);
    return !table->settings.has_engine ||
           game_set_tag(&table->game, color_name(table->settings.engine_color), name, error);
}

bool table_begin(Table *table, const History *opening, Error *error) {
    Game *game = &table->game;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y.%m.%d");
    bool is_ready =
        game_start(game, &opening->start, error) &&
        game_set_tag(game, "Event", table->settings.has_engine ? ENGINE_EVENT : TWO_PLAYER_EVENT,
                     error) &&
        game_set_tag(game, "Date", date, error) && table_name_engine(table, error);
    game->main_line.ten_series = opening->ten_series;
    for (size_t i = 0; is_ready && i < opening->count; i++) {
        is_ready = game_play(game, opening->steps[i].move, error);
    }
    return is_ready && table_sit_down(table, error);
}

bool table_play(Table *table, Move move, Error *error) {
    return game_play(&table->game, move, error) && table_declare_result(table, error);
}

const SearchLine *table_think(Table *table, int level, Error *error) {
    const TableSettings *settings = &table->settings;
    Stop stop;
    stop_reset(&stop);
    if (settings->time > 0) {
        timing_limit_to(&stop, clock_now(), settings->time);
    }
    EngineTask task = {
        .request = {.history = &table->game.main_line,
                    .lines = 1,
                    .threads = settings->threads,
                    .nodes = settings->nodes,
                    .seed = settings->seed,
                    .stop = &stop},
        .oracle = oracle_of(settings->endings, (ProofSet){0}),
        .hash_mb = settings->hash_mb,
        .level = level,
        .saves_time = true,
        .varies_opening = table_is_engine(table, table_position(table)->side),
        .opening_seed = settings->seed,
    };
    interrupt_stops(&stop);
    puts("Tremolo is thinking...");
    fflush(stdout);
    const SearchReport *report = engine_search(table->engine, &task, error);
    interrupt_stops(NULL);
    if (report && report->warning.message[0]) {
        print_warning("%s", report->warning.message);
    }
    return report ? &report->lines[0] : NULL;
}

bool table_show(const Table *table, Error *error) {
    Outcome outcome;
    if (!history_outcome(&table->game.main_line, &outcome, error)) {
        return false;
    }
    putchar('\n');
    board_print(&table->game.main_line, table->bottom);
    if (outcome.result != RESULT_NONE) {
        print_outcome(outcome);
    } else if (table_is_over(table)) {
        printf("%s: %s\n", result_text(table->game.declared), result_phrase(table->game.declared));
    } else {
        print_turn(table_position(table));
    }
    return true;
}
