#include <inttypes.h>

#include "cli/command.h"
#include "engine/capabilities.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "io/position_json.h"
#include "series/mate/finder.h"
#include "terminal/text_view.h"

#define USUAL_TIME (10 * SECOND)

static gboolean all_flag;
static gboolean shortest_flag;

static json_t *solutions_json(const Solutions *solutions) {
    json_t *list = json_array();
    for (size_t i = 0; i < solutions->count; i++) {
        const Solution *solution = &solutions->items[i];
        json_array_append_new(
            list, json_pack("{so sI}", "moves",
                            json_moves(&solutions->moves[solution->first_move], solution->length),
                            "orders", (json_int_t)solution->orders));
    }
    return list;
}

static void print_json(const Solutions *solutions) {
    const MateAnswer *answer = &solutions->answer;
    json_t *object = mate_json(answer);
    if (shortest_flag) {
        json_object_set_new(object, "shortest", json_boolean(answer->is_shortest));
    }
    if (all_flag) {
        json_object_set_new(object, "solutions", solutions_json(solutions));
        json_object_set_new(object, "complete", json_boolean(solutions->is_complete));
    }
    json_print(object);
}

static bool print_solutions(const Position *position, const Solutions *solutions, Error *error) {
    for (size_t i = 0; i < solutions->count; i++) {
        const Solution *solution = &solutions->items[i];
        g_autofree char *label = g_strdup_printf("In %" PRId64 " order%s:", solution->orders,
                                                 solution->orders == 1 ? "" : "s");
        if (!print_line(label, position, &solutions->moves[solution->first_move], solution->length,
                        error)) {
            return false;
        }
    }
    printf("%zu solution%s. %s\n", solutions->count, solutions->count == 1 ? "" : "s",
           solutions->is_complete ? "The list is complete." : "The list may not be complete.");
    return true;
}

static void print_unknown(int none_within) {
    if (none_within == 0) {
        puts("Unknown: no mate was found, and none was ruled out. A longer --time may tell.");
    } else {
        printf("Unknown: no mate was found, and there is none within %d move%s. A longer --time "
               "may tell.\n",
               none_within, none_within == 1 ? "" : "s");
    }
}

static bool print_plain(const Position *position, const Solutions *solutions, Error *error) {
    const MateAnswer *answer = &solutions->answer;
    if (answer->verdict == MATE_NONE) {
        puts("There is no mate in this series.");
        return true;
    }
    if (answer->verdict == MATE_UNKNOWN) {
        print_unknown(answer->none_within);
        return true;
    }
    if (all_flag) {
        return print_solutions(position, solutions, error);
    }
    const char *label = !shortest_flag        ? "Mate:"
                        : answer->is_shortest ? "Shortest mate:"
                                              : "Mate, not proved the shortest:";
    return print_line(label, position, answer->line.moves, answer->line.length, error);
}

static bool answer(const Flags *flags, const Position *position, Error *error) {
    Flags timed = *flags;
    timed.time = flags->time || flags->nodes ? flags->time : USUAL_TIME;
    // A long list takes a while to write.
    timed.time -= all_flag ? min_int64(timed.time / 5, 300 * MILLISECOND) : 0;
    MateRequest request = {.position = position,
                           .wants_shortest = shortest_flag,
                           .threads = flags_search_threads(flags),
                           .hash_mb = flags_hash_mb(flags, USUAL_MATE_HASH_MB),
                           .nodes = flags->nodes,
                           .seed = flags->seed,
                           .stop = flags_stop(&timed)};
    Solutions solutions = {0};
    bool is_done = all_flag ? solutions_find(&request, &solutions, error)
                            : mate_find(&request, &solutions.answer, error);
    if (is_done && flags->json) {
        print_json(&solutions);
    }
    is_done = is_done && (flags->json || print_plain(position, &solutions, error));
    if (is_done && request.stop->requested && solutions.answer.verdict == MATE_UNKNOWN) {
        print_error("stopped; a search for mate cannot be resumed, and begins afresh");
    }
    solutions_free(&solutions);
    return is_done;
}

static ExitStatus run(const Flags *flags, Error *error) {
    History history = {0};
    Position start;
    if (!flags_start(flags, &start, error)) {
        return EXIT_BAD_INPUT;
    }
    if (!capabilities_of(start.rules)->has_mate_finder) {
        error_set(error, "%s has no mate; choose --variant tremendous, italian or scottish",
                  start.rules->title);
        return EXIT_BAD_USAGE;
    }
    bool is_done =
        flags_play(flags, &start, &history, error) && answer(flags, &history.position, error);
    history_free(&history);
    return exit_status_of(is_done);
}

const Command MATE_COMMAND = {
    .name = "mate",
    .summary = "Look for a mate within the series, for ten seconds unless told otherwise",
    .example = "tremolo mate --variant italian --fen \"5K1k/7p/8/8/8/8/3N4/8 w - - 0 3\" --all",
    .own_flags =
        (const GOptionEntry[]){
            SWITCH_FLAG("all", &all_flag, "List every solution"),
            SWITCH_FLAG("shortest", &shortest_flag, "Ask for the fewest moves"),
            {NULL},
        },
    .idle_flags = "antichess960",
    .run = run,
};
