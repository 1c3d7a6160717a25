#include "uci/info.h"

#include <glib.h>
#include <inttypes.h>

#include "engine/chances.h"
#include "notation/coordinates.h"
#include "uci/reply.h"

static char *join_moves(const Move *moves, int count, const char *separator) {
    GString *joined = g_string_new("");
    for (int i = 0; i < count; i++) {
        g_string_append(joined, i > 0 ? separator : "");
        g_string_append(joined, coordinates_write(moves[i]).text);
    }
    return g_string_free(joined, FALSE);
}

static char *describe_chances(const Position *position, const SearchLine *line,
                              const UciOptions *options) {
    Chances chances;
    return options->values[OPTION_SHOW_WDL] && chances_estimate(position, line, &chances)
               ? g_strdup_printf(" wdl %d %d %d", chances.win, chances.draw, chances.loss)
               : g_strdup("");
}

void uci_send_info(const SearchReport *report, const Position *position, const UciOptions *options,
                   Microseconds elapsed) {
    double speed = (double)report->nodes * SECOND / (double)max_int64(elapsed, 1);
    for (int i = 0; i < min_int(report->line_count, options->values[OPTION_MULTI_PV]); i++) {
        const SearchLine *line = &report->lines[i];
        g_autofree char *moves = join_moves(line->moves, line->length, " ");
        g_autofree char *chances = describe_chances(position, line, options);
        uci_reply("info depth %d multipv %d score %s %d%s nodes %" PRIu64 " nps %.0f time %" PRId64
                  " pv %s",
                  report->depth, i + 1, line->mate ? "mate" : "cp",
                  line->mate ? line->mate : line->score, chances, report->nodes, speed,
                  elapsed / MILLISECOND, moves);
    }
}

void uci_send_best_move(const SearchReport *report) {
    if (!report || report->line_count == 0) {
        uci_reply("bestmove (none)");
        return;
    }
    const SearchLine *line = &report->lines[0];
    g_autofree char *turn = join_moves(line->moves, line->turn_length, ",");
    if (line->length > line->turn_length) {
        uci_reply("bestmove %s ponder %s", turn,
                  coordinates_write(line->moves[line->turn_length]).text);
    } else {
        uci_reply("bestmove %s", turn);
    }
}
