#include "cli/flags.h"

#include <inttypes.h>

#include "engine/capabilities.h"
#include "engine/timing.h"
#include "io/interrupt.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "rules/losing/rules.h"
#include "rules/variants.h"

static struct {
    char *variant, *fen, *moves, *language, *antichess960, *time, *threads, *hash, *seed, *nodes;
    gboolean ten_series, no_ten_series, json;
    char **operands;
} given;

static const GOptionEntry ENTRIES[] = {
    TEXT_FLAG("variant", &given.variant, "losing (default), tremendous, italian or scottish",
              "NAME"),
    TEXT_FLAG("fen", &given.fen, "The start position; 16 ranks mean tremendous", "FEN"),
    TEXT_FLAG("antichess960", &given.antichess960, "Start from Antichess960 position 0-959", "N"),
    TEXT_FLAG("moves", &given.moves, "Moves from the start, in SAN or coordinates", "MOVES"),
    TEXT_FLAG("language", &given.language, "Piece letters: english, italian or german", "NAME"),
    SWITCH_FLAG("ten-series", &given.ten_series,
                "A draw by ten series without a capture or pawn move"),
    SWITCH_FLAG("no-ten-series", &given.no_ten_series,
                "No draw by ten series without a capture or pawn move"),
    SWITCH_FLAG("json", &given.json, "Answer in JSON, one object a line"),
    TEXT_FLAG("time", &given.time, "The time limit; in play and serve, for each turn", "SECONDS"),
    TEXT_FLAG("nodes", &given.nodes, "A node limit, for a repeatable search", "N"),
    TEXT_FLAG("seed", &given.seed, "The seed of random choices", "N"),
    TEXT_FLAG("threads", &given.threads, "Threads to work with, or engines for serve", "N"),
    TEXT_FLAG("hash", &given.hash, "The size of the hash table", "MB"),
    {G_OPTION_REMAINING, 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_FILENAME_ARRAY, &given.operands, NULL,
     NULL},
    {NULL},
};

void flags_declare(GOptionContext *parser, const char *idle_flags) {
    g_auto(GStrv) idle = g_strsplit(idle_flags ? idle_flags : "", " ", -1);
    GOptionEntry entries[G_N_ELEMENTS(ENTRIES)];
    memcpy(entries, ENTRIES, sizeof entries);
    for (GOptionEntry *entry = entries; entry->long_name; entry++) {
        if (g_strv_contains((const char *const *)idle, entry->long_name)) {
            entry->flags = G_OPTION_FLAG_HIDDEN;
        }
    }
    g_option_context_add_main_entries(parser, entries, NULL);
}

static bool flag_unsigned(const char *name, const char *text, uint64_t min, uint64_t max,
                          uint64_t *value, Error *error) {
    return !text || g_ascii_string_to_unsigned(text, 10, min, max, value, NULL) ||
           FAIL(error,
                "--%s: expected a whole number from %" PRIu64 " to %" PRIu64 ", not \"%.40s\"",
                name, min, max, text);
}

bool flag_number(const char *name, const char *text, int min, int max, int *value, Error *error) {
    uint64_t number = 0;
    if (!flag_unsigned(name, text, (uint64_t)min, (uint64_t)max, &number, error)) {
        return false;
    }
    *value = text ? (int)number : *value;
    return true;
}

static bool read_time(const char *text, Microseconds *time, Error *error) {
    char *end;
    double seconds = g_ascii_strtod(text, &end);
    if (*end || !(seconds > 0 && seconds <= MAX_SECONDS)) {
        return FAIL(error,
                    "--time: expected seconds above 0 and up to %d, such as 2.5, not \"%.40s\"",
                    MAX_SECONDS, text);
    }
    *time = max_int64(1, (Microseconds)(seconds * SECOND));
    return true;
}

static bool read_setup(Flags *flags, Error *error) {
    flags->rules = given.variant ? variant_named(given.variant, error) : NULL;
    if (given.variant && !flags->rules) {
        return FAIL_AT(error, "--variant");
    }
    if (given.antichess960 &&
        (given.fen || (flags->rules && !capabilities_of(flags->rules)->has_antichess960))) {
        return FAIL(error, "--antichess960: it is a start of Losing Chess, and goes with no --fen");
    }
    flags->antichess960 = NO_ANTICHESS960;
    return flag_number("antichess960", given.antichess960, 0, ANTICHESS960_COUNT - 1,
                       &flags->antichess960, error);
}

bool flags_read(Flags *flags, Error *error) {
    flags->fen = given.fen;
    flags->moves = given.moves;
    if (given.ten_series && given.no_ten_series) {
        return FAIL(error, "--ten-series and --no-ten-series contradict each other");
    }
    if (given.ten_series || given.no_ten_series) {
        flags->ten_series = ten_series_agreed(given.ten_series);
    }
    flags->json = given.json;
    flags->has_seed = given.seed != NULL;
    flags->operands = given.operands;
    return read_setup(flags, error) &&
           (language_read(given.language, &flags->language, error) ||
            FAIL_AT(error, "--language")) &&
           (!given.time || read_time(given.time, &flags->time, error)) &&
           flag_number("threads", given.threads, 1, MAX_THREADS, &flags->threads, error) &&
           flag_number("hash", given.hash, 0, MAX_HASH_MB, &flags->hash_mb, error) &&
           flag_unsigned("seed", given.seed, 0, UINT64_MAX, &flags->seed, error) &&
           flag_unsigned("nodes", given.nodes, 1, INT64_MAX, &flags->nodes, error);
}

bool flags_start(const Flags *flags, Position *start, Error *error) {
    if (flags->fen) {
        return fen_read(flags->rules, flags->fen, start, error);
    }
    *start = flags->antichess960 != NO_ANTICHESS960
                 ? antichess960_position(flags->antichess960)
                 : fen_start_position(flags->rules ? flags->rules : VARIANTS[0]);
    return true;
}

bool flags_play(const Flags *flags, const Position *start, History *history, Error *error) {
    history_start(history, start);
    history->ten_series = flags->ten_series;
    return !flags->moves || moves_play_in(history, flags->moves, flags->language, error) ||
           FAIL_AT(error, "--moves");
}

bool flags_history(const Flags *flags, History *history, Error *error) {
    Position start;
    return flags_start(flags, &start, error) && flags_play(flags, &start, history, error);
}

Stop *flags_stop(const Flags *flags) {
    static Stop stop;
    stop_reset(&stop);
    if (flags->time) {
        timing_limit_to(&stop, flags->started, flags->time);
    }
    interrupt_stops(&stop);
    termination_stops();
    return &stop;
}
