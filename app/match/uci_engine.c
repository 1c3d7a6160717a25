#include "match/uci_engine.h"

#include <inttypes.h>

#include "notation/coordinates.h"
#include "notation/fen.h"

enum { DRAW_SCORE = 30 }; // the most centipawns that count as level

// What the engine's answer to "uci" says about the options that we need.
typedef struct DeclaredOptions {
    bool has_variant;
    bool has_ten_series;
    GPtrArray *missing_options;
} DeclaredOptions;

static const EngineSettings *own_settings(const UciEngine *engine) {
    return &engine->settings->engines[engine->index];
}

static Word option_name(const char *option) {
    return (Word){option, (int)strcspn(option, "=")};
}

// Skips the words of `phrase` if the text begins with them, in any letter case.
static bool take_phrase(const char **text, const char *phrase) {
    const char *rest = *text;
    for (Word wanted = word_next(&phrase, ""); wanted.length > 0; wanted = word_next(&phrase, "")) {
        Word word = word_next(&rest, "");
        if (word.length != wanted.length ||
            g_ascii_strncasecmp(word.text, wanted.text, (size_t)word.length) != 0) {
            return false;
        }
    }
    *text = rest;
    return true;
}

static bool declares(const char *line, Word name) {
    g_autofree char *phrase = g_strdup_printf("option name %.*s type", name.length, name.text);
    return take_phrase(&line, phrase);
}

static bool has_word(const char *text, const char *wanted) {
    Word word;
    do {
        word = word_next(&text, "");
    } while (word.length > 0 && !word_is_in_any_case(word, wanted));
    return word.length > 0;
}

static void note_declaration(UciEngine *engine, const char *line, DeclaredOptions *declared) {
    if (take_phrase(&line, "id name")) {
        g_strlcpy(engine->name, line, sizeof engine->name);
        g_strstrip(engine->name);
        return;
    }
    if (declares(line, word_of("UCI_Variant"))) {
        engine->lists_variants = true;
        declared->has_variant = has_word(line, engine->settings->rules->uci_name);
    }
    declared->has_ten_series |= declares(line, word_of("Ten Series"));
    for (guint i = declared->missing_options->len; i-- > 0;) {
        if (declares(line, option_name(declared->missing_options->pdata[i]))) {
            g_ptr_array_remove_index(declared->missing_options, i);
        }
    }
}

static bool read_declarations(UciEngine *engine, DeclaredOptions *declared, Error *error) {
    Microseconds timeout = engine->settings->limits.timeout;
    Microseconds deadline = clock_now() + timeout;
    child_send(engine->child, "uci\n");
    const char *line;
    ChildStatus status;
    while ((status = child_read_line(engine->child, deadline, &line)) == CHILD_LINE) {
        if (take_phrase(&line, "uciok")) {
            return true;
        }
        note_declaration(engine, line, declared);
    }
    return status == CHILD_EXITED
               ? FAIL(error, "it ended before it said uciok")
               : FAIL(error, "it did not say uciok within %" PRId64 " ms", timeout / MILLISECOND);
}

static bool check_declarations(const UciEngine *engine, const DeclaredOptions *declared,
                               Error *error) {
    if (engine->lists_variants && !declared->has_variant) {
        return FAIL(error, "its UCI_Variant does not offer %s", engine->settings->rules->uci_name);
    }
    if (declared->missing_options->len > 0) {
        Word name = option_name(declared->missing_options->pdata[0]);
        return FAIL(error, "it has no option \"%.*s\"", WORD_SHOWN(name));
    }
    return true;
}

static void set_options(UciEngine *engine, const DeclaredOptions *declared) {
    Child *child = engine->child;
    child_send(child, "setoption name UCI_Variant value %s\n", engine->settings->rules->uci_name);
    if (engine->settings->rules->has_series && declared->has_ten_series) {
        const MatchSettings *match = engine->settings;
        child_send(child, "setoption name Ten Series value %s\n",
                   ten_series_applies(match->ten_series, match->rules) ? "true" : "false");
    }
    const GPtrArray *options = own_settings(engine)->options;
    for (guint i = 0; i < options->len; i++) {
        Word name = option_name(options->pdata[i]);
        child_send(child, "setoption name %.*s value %s\n", name.length, name.text,
                   name.text + name.length + 1);
    }
}

bool uci_engine_start(UciEngine *engine, Error *error) {
    if (engine->child) {
        return true;
    }
    const EngineSettings *own = own_settings(engine);
    g_strlcpy(engine->name, own->command, sizeof engine->name);
    g_autoptr(GPtrArray) missing_options = g_ptr_array_new();
    g_ptr_array_extend(missing_options, own->options, NULL, NULL);
    DeclaredOptions declared = {.missing_options = missing_options};
    engine->child = child_start(own->arguments, engine->stop, error);
    if (!engine->child || !read_declarations(engine, &declared, error) ||
        !check_declarations(engine, &declared, error)) {
        uci_engine_end(engine);
        return FAIL_AT(error, "engine %d (%.200s)", engine->index + 1, own->command);
    }
    set_options(engine, &declared);
    return true;
}

void uci_engine_end(UciEngine *engine) {
    if (engine->child) {
        child_send(engine->child, "quit\n");
        child_end(g_steal_pointer(&engine->child));
    }
}

static ScoreClaim claim_of_score(const char *rest) {
    Word unit = word_next(&rest, "");
    long value = strtol(rest, NULL, 10);
    if (word_is(unit, "mate")) {
        return value > 0 ? CLAIM_WIN : CLAIM_LOSS;
    }
    return value >= -DRAW_SCORE && value <= DRAW_SCORE ? CLAIM_DRAW : CLAIM_NOTHING;
}

// The claim of an "info" line, or `so_far` if the line has no score for the best move.
static ScoreClaim claim_in_line(const char *line, ScoreClaim so_far) {
    ScoreClaim claim = so_far;
    for (Word word = word_next(&line, ""); word.length > 0 && !word_is(word, "string");
         word = word_next(&line, "")) {
        if (word_is(word, "multipv") && !word_is(word_next(&line, ""), "1")) {
            return so_far;
        }
        claim = word_is(word, "score") ? claim_of_score(line) : claim;
    }
    return claim;
}

// Waits for a line that begins with `keyword`. `rest` is the remainder of that line, and `claim`
// comes from the last score before it.
static ChildStatus await(Child *child, const char *keyword, Microseconds deadline,
                         const char **rest, ScoreClaim *claim) {
    ChildStatus status;
    *claim = CLAIM_NOTHING;
    while ((status = child_read_line(child, deadline, rest)) == CHILD_LINE &&
           !take_phrase(rest, keyword)) {
        *claim = claim_in_line(*rest, *claim);
    }
    return status;
}

ChildStatus uci_engine_new_game(UciEngine *engine) {
    const char *rest;
    ScoreClaim claim;
    child_send(engine->child, "ucinewgame\nisready\n");
    return await(engine->child, "readyok", clock_now() + engine->settings->limits.timeout, &rest,
                 &claim);
}

static void send_position(Child *child, const History *history) {
    if (fen_is_usual_start(&history->start)) {
        child_send(child, "position startpos");
    } else {
        child_send(child, "position fen %s", fen_write(&history->start).text);
    }
    for (size_t i = 0; i < history->count; i++) {
        child_send(child, "%s %s", i == 0 ? " moves" : "",
                   coordinates_write(history->steps[i].move).text);
    }
    child_send(child, "\n");
}

static void send_limit(Child *child, const char *name, int64_t value) {
    if (value > 0) {
        child_send(child, " %s %" PRId64, name, value);
    }
}

static void send_go(Child *child, const TimeControl *limits, const Microseconds clocks[2]) {
    child_send(child, "go");
    if (limits->clock) {
        // Some engines take a clock of 0 for none.
        send_limit(child, "wtime", max_int64(1, clocks[WHITE] / MILLISECOND));
        send_limit(child, "btime", max_int64(1, clocks[BLACK] / MILLISECOND));
        send_limit(child, "winc", limits->increment / MILLISECOND);
        send_limit(child, "binc", limits->increment / MILLISECOND);
    }
    send_limit(child, "movetime", limits->move_time / MILLISECOND);
    send_limit(child, "nodes", (int64_t)limits->nodes);
    send_limit(child, "depth", limits->depth);
    child_send(child, "\n");
}

ChildStatus uci_engine_go(UciEngine *engine, const History *history, const Microseconds clocks[2],
                          Microseconds timeout, BestMove *answer) {
    send_position(engine->child, history);
    send_go(engine->child, &engine->settings->limits, clocks);
    Microseconds start = clock_now();
    const char *rest;
    ScoreClaim claim;
    ChildStatus status = await(engine->child, "bestmove", start + timeout, &rest, &claim);
    if (status == CHILD_LINE) {
        *answer = (BestMove){word_next(&rest, ""), clock_now() - start, claim};
        engine->thinking_time += answer->time;
        engine->turns++;
    }
    return status;
}
