#include "terminal/mate_warning.h"

#include <stdio.h>

#include "engine/capabilities.h"
#include "engine/timing.h"
#include "io/interrupt.h"
#include "series/mate/finder.h"
#include "terminal/prompt.h"
#include "terminal/text_view.h"

#define SEARCH_TIME (500 * MILLISECOND)

static bool is_due(const Table *table) {
    const Position *position = table_position(table);
    return table->settings.warns_of_mate && table->settings.level <= MAX_EASY_LEVEL &&
           capabilities_of(position->rules)->has_mate_finder && !table_is_over(table) &&
           table_is_engine(table, position->side);
}

static bool find_mate(const Table *table, MateAnswer *answer, Error *error) {
    const TableSettings *settings = &table->settings;
    Stop stop;
    stop_reset(&stop);
    if (settings->time > 0) {
        timing_limit_to(&stop, clock_now(), min_int64(settings->time, SEARCH_TIME));
    }
    MateRequest request = {.position = table_position(table),
                           .wants_shortest = true,
                           .threads = settings->threads,
                           .nodes = settings->nodes,
                           .seed = settings->seed,
                           .stop = &stop};
    interrupt_stops(&stop);
    bool is_done = mate_find(&request, answer, error);
    interrupt_stops(NULL);
    return is_done;
}

static bool show_mate(const Table *table, const MoveLine *mate, Error *error) {
    return print_line("The mate:", table_position(table), mate->moves, mate->length, error);
}

static bool ask_player(Table *table, const MoveLine *mate, Error *error) {
    for (;;) {
        g_autofree char *answer = prompt_read("(s)how it, (t)ake the series back, or (p)lay on? ");
        char choice = g_ascii_tolower(*(answer ? g_strstrip(answer) : "p"));
        if (choice == 'p') {
            return true;
        }
        if (choice == 't') {
            game_truncate(&table->game, history_last_turn(&table->game.main_line));
            return table_show(table, error);
        }
        if (choice == 's' && !show_mate(table, mate, error)) {
            return false;
        }
    }
}

bool mate_warning_give(Table *table, Error *error) {
    MateAnswer answer = {.verdict = MATE_UNKNOWN};
    if (is_due(table) && !find_mate(table, &answer, error)) {
        return false;
    }
    if (answer.verdict != MATE_FOUND) {
        return true;
    }
    puts("This series allows mate.");
    return prompt_is_interactive() ? ask_player(table, &answer.line, error)
                                   : show_mate(table, &answer.line, error);
}
