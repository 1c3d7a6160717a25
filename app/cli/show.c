#include "cli/command.h"
#include "io/json.h"
#include "io/position_json.h"
#include "notation/fen.h"
#include "picture/diagram.h"
#include "series/solve/referee.h"
#include "terminal/text_view.h"

static gboolean draws_svg;
static gboolean flips;

static Color bottom(void) {
    return flips ? BLACK : WHITE;
}

static bool print_svg(const History *history, Error *error) {
    (void)error;
    g_autofree char *svg = diagram_file(history, bottom());
    fputs(svg, stdout);
    return true;
}

static bool print_json(const History *history, Error *error) {
    bool is_waived;
    json_t *answer = referee_find_waiver(history, NULL, &is_waived, error)
                         ? position_json(history, is_waived, error)
                         : NULL;
    if (answer) {
        json_print(answer);
    }
    return answer != NULL;
}

static bool print_plain(const History *history, Error *error) {
    const Position *position = &history->position;
    Outcome outcome;
    if (!position->rules->outcome(position, &outcome, error)) {
        return false;
    }
    board_print(history, bottom());
    printf("FEN: %s\n", fen_write(position).text);
    if (outcome.result != RESULT_NONE) {
        print_outcome(outcome);
        return true;
    }
    print_turn(position);
    Reason claim = history_draw_claim(history);
    Outcome in_play;
    if (!referee_outcome(history, &in_play, error)) {
        return false;
    }
    if (in_play.result != RESULT_NONE) {
        printf("A game in play is drawn here %s.\n", reason_phrase(claim));
    } else if (claim != REASON_NONE) {
        printf("Mate can be forced, which waives the draw %s.\n", reason_phrase(claim));
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        if (!position_can_win(position, outcome, color)) {
            printf("%s cannot win.\n", color_name(color));
        }
    }
    return print_legal_moves(position, error);
}

static ExitStatus run(const Flags *flags, Error *error) {
    if (draws_svg && flags->json) {
        error_set(error, "--svg: it cannot share the output with --json");
        return EXIT_BAD_USAGE;
    }
    History history = {0};
    bool is_done =
        flags_history(flags, &history, error) && (draws_svg     ? print_svg
                                                  : flags->json ? print_json
                                                                : print_plain)(&history, error);
    history_free(&history);
    return exit_status_of(is_done);
}

const Command SHOW_COMMAND = {
    .name = "show",
    .summary = "Show a position, its state and its legal moves",
    .example = "tremolo show --moves \"e3 b5\"",
    .own_flags =
        (const GOptionEntry[]){
            SWITCH_FLAG("svg", &draws_svg, "Print a diagram as SVG, with the last turn's moves"),
            SWITCH_FLAG("flip", &flips, "Show the board from Black's side"),
            {NULL},
        },
    .idle_flags = "time nodes seed threads hash",
    .run = run,
};
