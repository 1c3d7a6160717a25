#include "terminal/safety_view.h"

#include <stdio.h>

#include "terminal/text_view.h"

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static bool print_verdict(const Safety *safety, bool is_whole, Error *error) {
    const MateAnswer *answer = &safety->answer;
    const char *attacker = color_name(safety->position.side);
    int series = safety->position.number;
    if (answer->verdict == MATE_FOUND) {
        puts(is_whole ? "This series allows mate." : "As it stands, the position allows mate.");
        return print_line("The mate:", &safety->position, answer->line.moves, answer->line.length,
                          error);
    }
    printf("%s ", is_whole ? "This series is" : "As it stands, the position is");
    if (answer->verdict == MATE_NONE) {
        printf("proved safe: %s has no mate in series %d.\n", attacker, series);
    } else if (answer->none_within == 0) {
        printf("not proved safe, though no mate was found.\n");
    } else {
        printf("proved safe only up to %d of %s's %d moves.\nNo longer mate was found.\n",
               answer->none_within, attacker, series);
    }
    return true;
}

static bool print_threat(const Safety *safety, const MoveLine *threat, Error *error) {
    int spare = safety->position.number - threat->length;
    g_autofree char *margin = spare < 0    ? g_strdup_printf("%d too many", -spare)
                              : spare == 0 ? g_strdup("just in time")
                              : mate_must_fill_series(&safety->position)
                                  ? g_strdup_printf("with %d to wait", spare)
                                  : g_strdup_printf("%d to spare", spare);
    g_autofree char *heading =
        g_strdup_printf("  %d move%s, %s:", threat->length, plural(threat->length), margin);
    Position start = safety_threat_start(safety, threat);
    return print_line(heading, &start, threat->moves, threat->length, error);
}

bool print_safety(const Safety *safety, bool is_whole, Error *error) {
    const Position *position = &safety->position;
    if (!print_verdict(safety, is_whole, error)) {
        return false;
    }
    if (safety->threat_count == 0) {
        printf("No threat of up to %d moves was found.\n", position->number + THREAT_HORIZON);
        return true;
    }
    printf("Threats of %s, whose next series has %d moves:\n", color_name(position->side),
           position->number);
    for (int i = 0; i < safety->threat_count; i++) {
        if (!print_threat(safety, &safety->threats[i], error)) {
            return false;
        }
    }
    return true;
}
