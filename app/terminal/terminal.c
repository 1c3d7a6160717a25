#include "terminal/terminal.h"

#include <stdio.h>

#include "terminal/commands.h"
#include "terminal/prompt.h"
#include "terminal/saving.h"
#include "terminal/text_view.h"

static const char *rules_in_brief(const Rules *rules) {
    if (rules->has_compulsory_captures) {
        return "you must capture when you can, and win by losing everything.";
    }
    return rules->early_check == EARLY_CHECK_ENDS_SERIES
               ? "turns of 1, 2, 3, ... moves; a check ends the turn."
               : "turns of 1, 2, 3, ... moves; only the last may check.";
}

static void greet(const Table *table) {
    const Rules *rules = table_position(table)->rules;
    printf("%s: %s\n", rules->title, rules_in_brief(rules));
    if (table->settings.has_engine) {
        printf("You play %s against level %d of %d. ",
               color_name(opponent_of(table->settings.engine_color)), table->settings.level,
               MAX_LEVEL);
    }
    puts("Type a move, or help.");
}

static bool play_engine_turn(Table *table, Error *error) {
    Position before = *table_position(table);
    const SearchLine *line = table_think(table, table->settings.level, error);
    if (!line) {
        return false;
    }
    int played = 0;
    for (; played < line->turn_length && !table_is_over(table); played++) {
        if (!table_play(table, line->moves[played], error)) {
            return false;
        }
    }
    return print_line("Tremolo plays", &before, line->moves, played, error) &&
           table_show(table, error);
}

static bool take_turn(Table *table, Error *error) {
    if (!table_is_over(table) && table_is_engine(table, table_position(table)->side)) {
        // Should the engine fail, the player gets the prompt and can still save the game.
        table->settings.has_engine = play_engine_turn(table, error);
        return table->settings.has_engine || FAIL_AT(error, "the engine leaves the game");
    }
    g_autofree char *line = prompt_read("> ");
    table->has_quit = !line;
    return !line || commands_obey(table, line, error);
}

static bool converse(Table *table, Error *error) {
    greet(table);
    if (!table_show(table, error)) {
        return false;
    }
    prompt_open(commands_complete, table);
    while (!table->has_quit) {
        Error refusal;
        if (!take_turn(table, &refusal)) {
            puts(refusal.message);
        }
    }
    return true;
}

bool terminal_play(const TableSettings *settings, const History *opening, const char *load_path,
                   Error *error) {
    Table table = {.settings = *settings, .engine = engine_new(error)};
    bool is_done = table.engine &&
                   (load_path ? table_load(&table, load_path, 1, opening->start.rules, error)
                              : table_begin(&table, opening, error)) &&
                   converse(&table, error);
    engine_free(table.engine);
    game_free(&table.game);
    g_free(table.saved_path);
    g_free(table.loaded_path);
    return is_done;
}
