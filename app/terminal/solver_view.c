#include "terminal/solver_view.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "notation/san.h"
#include "terminal/text_view.h"

enum { MOVES_PER_LINE = 3, LINE_COLUMNS = 62 };

char *verdict_phrase(Verdict verdict, Color mover, int plies, bool is_lower_bound) {
    if (verdict == VERDICT_DRAW) {
        return g_strdup("Neither side can force a win");
    }
    const char *winner = (mover == WHITE) == (verdict == VERDICT_WIN) ? "White" : "Black";
    int moves = moves_of_plies(plies, verdict == VERDICT_WIN);
    if (moves == 0) {
        return g_strdup_printf(is_lower_bound ? "%s wins, by the tables"
                               : plies        ? "%s wins at once"
                                              : "%s has won",
                               winner);
    }
    return g_strdup_printf(
        is_lower_bound ? "%s wins, or reaches a table win, in %d" : "%s wins in %d", winner, moves);
}

static void append_number(GString *text, float number) {
    if (isinf(number)) {
        g_string_append_c(text, '-');
    } else {
        g_string_append_printf(text, number < 1e6 ? "%.0f" : "%.1e", (double)ceilf(number));
    }
}

static void append_move_status(GString *text, const Position *position, const SolverMove *move) {
    MoveText san = {"?"};
    Error ignored;
    san_write(position, losing_move_unpack(move->move), &san, &ignored);
    g_autoptr(GString) status = g_string_new("");
    if (move->verdict == VERDICT_UNKNOWN) {
        append_number(status, move->to_win);
        g_string_append_c(status, '/');
        append_number(status, move->to_lose);
    } else {
        g_string_append(status, verdict_name(move->verdict));
    }
    g_string_append_printf(text, "  %-7s %-16s", san.text, status->str);
}

// Such as "b6 [12/20] a4 b5 [3/21]", with the defences that are refuted and those that are legal.
static void append_main_line(GString *text, Position position, const SolverLine *line) {
    if (line->length == 0) {
        return;
    }
    g_string_append_printf(text, "Work left for a win of %s's: ", color_name(line->attacker));
    append_number(text, line->work);
    g_string_append(text, ". The main line, with [refuted/all defences]:\n ");
    size_t row = text->len;
    for (const SolverStep *step = line->steps; step < line->steps + line->length; step++) {
        MoveText san = {"?"};
        san_write(&position, losing_move_unpack(step->move), &san, &(Error){""});
        position.rules->play(&position, losing_move_unpack(step->move));
        if (text->len - row > LINE_COLUMNS) {
            row = g_string_append(text, "\n ")->len;
        }
        g_string_append_printf(text, " %s", san.text);
        if (step->defences > 1) {
            g_string_append_printf(text, " [%d/%d]", step->refuted, step->defences);
        }
    }
    g_string_append_c(text, '\n');
}

void print_solver_progress(const Position *position, const SolverReport *report,
                           Microseconds elapsed) {
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%.0f s, %.0f M nodes", (double)elapsed / SECOND,
                    (double)report->nodes / 1e6);
    if (report->subproof_count > 0) {
        g_string_append_printf(text, ", %" PRIu32 " subproof%s stored", report->subproof_count,
                               report->subproof_count > 1 ? "s" : "");
    }
    if (report->is_writing_proof) {
        fprintf(stderr, "%s. The search is done; writing its proof.\n", text->str);
        return;
    }
    if (report->none_within > 0) {
        g_string_append_printf(text, ". There is no win within %d", report->none_within);
    }
    if (report->verdict != VERDICT_UNKNOWN) {
        g_autofree char *phrase =
            verdict_phrase(report->verdict, position->side, report->plies, report->is_lower_bound);
        fprintf(stderr, "%s. %s; looking for a shorter way.\n", text->str, phrase);
        return;
    }
    g_string_append(text, ". The work that seems to remain, to prove a win/a loss:");
    for (int i = 0; i < report->move_count; i++) {
        g_string_append(text, i % MOVES_PER_LINE ? "" : "\n");
        append_move_status(text, position, &report->moves[i]);
    }
    g_string_append_c(text, '\n');
    append_main_line(text, *position, &report->line);
    fputs(text->str, stderr);
}

// After a verdict, only where a table would have saved much.
static void print_helpful_endings(const SolverReport *report) {
    enum { MOST_NAMED = 5, NOTABLE_NODES = 1000000 };
    uint64_t least = report->verdict == VERDICT_UNKNOWN ? 1 : NOTABLE_NODES;
    int count = 0;
    for (; count < min_int(report->helpful_count, MOST_NAMED) &&
           report->helpful[count].nodes >= least;
         count++) {
        const HelpfulEnding *helpful = &report->helpful[count];
        printf("%s %s (%" PRIu64 ")", count ? "," : "The tables that would have saved most nodes:",
               ending_name(&helpful->ending).text, helpful->nodes);
    }
    if (count > 0) {
        puts(". \"tremolo tables build\" takes these names.");
    }
}

static void print_unknown(const Position *position, const SolverReport *report, int within) {
    const char *mover = color_name(position->side);
    if (within && report->none_within >= within) {
        printf("%s cannot force a win within %d.\n", mover, within);
    } else if (report->none_within > 0) {
        printf("Unknown: %s cannot force a win within %d, and no more was proved.\n", mover,
               report->none_within);
    } else {
        printf("Unknown: nothing was proved. %s may tell.\n",
               report->is_exhausted ? "Tables or a larger --hash" : "A longer search");
        g_autoptr(GString) line = g_string_new("");
        append_main_line(line, *position, &report->line);
        fputs(line->str, stdout);
    }
}

static void print_verdict(const Position *position, const SolverReport *report) {
    g_autofree char *phrase =
        verdict_phrase(report->verdict, position->side, report->plies, report->is_lower_bound);
    printf("%s.\n", phrase);
    if (report->is_shortest && report->plies > 1) {
        puts("No win is shorter.");
    } else if (report->none_within > 0) {
        printf("There is no win within %d. A longer --shorten may tell whether this one is the "
               "shortest.\n",
               report->none_within);
    }
}

bool print_solver_answer(const Position *position, const SolverReport *report, int within,
                         Microseconds elapsed, Error *error) {
    static const char *const HEADINGS[] = {
        [VERDICT_WIN] = "Winning move:",
        [VERDICT_LOSS] = "Longest defence:",
        [VERDICT_DRAW] = "Drawing move:",
    };
    if (report->verdict == VERDICT_UNKNOWN) {
        print_unknown(position, report, within);
    } else {
        print_verdict(position, report);
        Move move = losing_move_unpack(report->move);
        if (report->move && !print_line(HEADINGS[report->verdict], position, &move, 1, error)) {
            return false;
        }
        printf("Positions in the proof: %" PRIu32 ", all checked.\n", report->proof_size);
    }
    print_helpful_endings(report);
    printf("Nodes: %" PRIu64 ", in %.2f s.\n", report->nodes, (double)elapsed / SECOND);
    return true;
}
