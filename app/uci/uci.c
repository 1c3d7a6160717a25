#include "uci/uci.h"

#include <stdlib.h>
#include <time.h>

#include "base/array.h"
#include "base/random.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "uci/client.h"
#include "uci/go.h"

// "setoption", "position" and "ucinewgame" only store their arguments here, so that none has to
// wait for a running search. "go" applies them.
struct UciSession {
    UciOptions options;
    TextBuffer position;        // the arguments of the last "position"
    bool position_was_searched; // a search has used it, so it belongs to that search's variant
    bool begins_new_game;
    bool has_seed;
    Random seeds; // of the games' openings, if there is no seed
    UciSearch search;

    // A second "go" waits for the first search. It and the commands after it then form a backlog,
    // which a thread works off, so that the client is still heard.
    Mutex lock; // held while a command runs, and for the backlog
    CommandQueue backlog;
    bool has_backlog; // or that thread has yet to find it empty
    bool has_backlog_thread;
    Thread backlog_thread;
};

// Without memory the position is empty, which "go" refuses.
static void keep_position(UciSession *session, const char *arguments) {
    text_clear(&session->position);
    text_add(&session->position, arguments);
}

static void reset_position(UciSession *session) {
    keep_position(session, "startpos");
}

static bool read_start(const Rules *rules, const char **arguments, Position *start, Error *error) {
    Word kind = word_next(arguments, "");
    const char *fen = *arguments;
    Word word = word_next(arguments, "");
    if (word_is(kind, "startpos") && (word.length == 0 || word_is(word, "moves"))) {
        *start = fen_start_position(rules);
        return true;
    }
    if (!word_is(kind, "fen")) {
        return FAIL(error, "expected startpos or fen FEN, and then moves");
    }
    while (word.length > 0 && !word_is(word, "moves")) {
        word = word_next(arguments, "");
    }
    TextBuffer whole = {0};
    text_add_bytes(&whole, fen, (size_t)(word.text - fen));
    bool is_read =
        whole.has_failed ? FAIL_MEMORY(error) : fen_read(rules, whole.chars, start, error);
    free(whole.chars);
    return is_read;
}

// Plays castling for the clients of giveaway and suicide chess. Losing Chess has no such move, so
// the history restarts after it; no earlier position could recur anyway. The client keeps track of
// the rights.
static bool castle(History *history, Word word) {
    Position position = history->position;
    bool is_white = position.side == WHITE;
    bool is_short = word_is(word, is_white ? "e1g1" : "e8g8");
    if (!is_short && !word_is(word, is_white ? "e1c1" : "e8c8")) {
        return false;
    }
    int step = is_short ? 1 : -1;
    Square king = square_at(4, is_white ? 0 : 7);
    Square rook = square_at(is_short ? 7 : 0, rank_of(king));
    Move first_step = move_of(king, king + step, NO_ROLE);
    MoveList moves;
    bool is_possible = position.squares[king] == piece_of(position.side, KING) &&
                       position.squares[rook] == piece_of(position.side, ROOK) &&
                       position_moves(&position, NO_SQUARE, &moves, &(Error){""}) &&
                       move_list_has(&moves, first_step);
    for (Square square = king + step; square != rook; square += step) {
        is_possible &= position.squares[square] == NO_PIECE;
    }
    if (is_possible) {
        position.rules->play(&position, first_step);
        position.squares[king + 2 * step] = position.squares[king + step];
        position.squares[king + step] = position.squares[rook];
        position.squares[rook] = NO_PIECE;
        history_start(history, &position);
    }
    return is_possible;
}

static bool play_with_castling(History *history, const char *moves, Error *error) {
    Word word;
    for (int index = 1; (word = word_next(&moves, "")).length > 0; index++) {
        Move move;
        if (!castle(history, word) && !(move_read(&history->position, word, &move, error) &&
                                        history_play(history, move, error))) {
            return FAIL_AT(error, "move %d of the list (%.*s)", index, WORD_SHOWN(word));
        }
    }
    return true;
}

static bool read_position(const UciSession *session, History *history, Error *error) {
    const Rules *rules = session->options.rules;
    if (!rules) {
        return FAIL(error, "%s", session->options.bad_variant.message);
    }
    const char *arguments = text_of(&session->position);
    Position start;
    if (!read_start(rules, &arguments, &start, error)) {
        return FAIL_AT(error, "position");
    }
    history_start(history, &start);
    history->ten_series = (TenSeries)session->options.values[OPTION_TEN_SERIES];
    return (session->options.reads_castling ? play_with_castling(history, arguments, error)
                                            : moves_play(history, arguments, error)) ||
           FAIL_AT(error, "position");
}

static void choose_opening_seed(UciSession *session) {
    session->search.opening_seed =
        session->has_seed ? session->search.seed : random_next(&session->seeds);
}

// Allocating can be slow, so it is done at "isready" if the client sends it.
static void prepare_engine(UciSession *session) {
    Engine *engine = session->search.engine;
    if (session->options.new_network) {
        engine_use_network(engine, session->options.new_network);
        session->options.new_network = NULL;
    }
    if (session->options.has_new_series_network) {
        engine_use_series_network(engine, session->options.series_network);
        session->options.series_network = NULL;
        session->options.has_new_series_network = false;
    }
    if (session->options.has_new_inputs) {
        uci_search_take_inputs(&session->search, &session->options.new_inputs);
        session->options.has_new_inputs = false;
    }
    if (session->begins_new_game) {
        engine_forget(engine);
        choose_opening_seed(session);
        session->begins_new_game = false;
    }
    int *hash_mb = &session->options.values[OPTION_HASH];
    Error error;
    const Rules *rules = session->options.rules;
    // A variant without an engine is reported by "go".
    if (rules && capabilities_of(rules)->searcher &&
        !engine_prepare(engine, rules, *hash_mb, &error)) {
        *hash_mb = DEFAULT_HASH_MB;
        uci_reply("info string error: %s; using %d MB", error.message, *hash_mb);
    }
}

static void identify(UciSession *session, const char *arguments) {
    (void)arguments;
    uci_reply("id name Tremolo %s", TREMOLO_VERSION);
    uci_reply("id author the Tremolo authors");
    uci_declare_options(&session->options);
    uci_reply("uciok");
}

static void confirm_ready(UciSession *session, const char *arguments) {
    (void)arguments;
    if (!session->search.is_busy) {
        uci_search_finish(&session->search);
        prepare_engine(session);
    }
    uci_reply("readyok");
}

static void set_option(UciSession *session, const char *arguments) {
    const Rules *before = session->options.rules;
    Error error;
    if (!uci_set_option(&session->options, arguments, &error)) {
        uci_reply_error(&error);
    }
    if (session->options.rules != before && session->position_was_searched) {
        reset_position(session);
    }
}

static void begin_new_game(UciSession *session, const char *arguments) {
    (void)arguments;
    session->begins_new_game = true;
    if (session->position_was_searched) {
        reset_position(session);
    }
}

static void set_position(UciSession *session, const char *arguments) {
    keep_position(session, arguments);
    session->position_was_searched = false;
}

static void go(UciSession *session, const char *arguments) {
    UciSearch *search = &session->search;
    uci_search_finish(search);
    Microseconds start = clock_now();
    prepare_engine(session);
    session->position_was_searched = true;
    search->options = session->options;
    Error error;
    bool has_position = read_position(session, &search->history, &error);
    if (has_position) {
        go_read(&search->go, arguments, &search->history.position);
    }
    if (!has_position || !uci_search_start(search, start, &error)) {
        uci_reply_error(&error);
        uci_send_best_move(NULL);
    }
}

static void stop(UciSession *session, const char *arguments) {
    (void)arguments;
    uci_search_stop(&session->search);
    uci_search_finish(&session->search);
}

static void ponderhit(UciSession *session, const char *arguments) {
    (void)arguments;
    uci_search_ponderhit(&session->search);
}

static void dispatch(UciSession *session, const char *line) {
    static const struct {
        const char *name;
        void (*run)(UciSession *session, const char *arguments); // NULL to accept and ignore
    } COMMANDS[] = {
        {"uci", identify},
        {"isready", confirm_ready},
        {"setoption", set_option},
        {"ucinewgame", begin_new_game},
        {"position", set_position},
        {"go", go},
        {"stop", stop},
        {"ponderhit", ponderhit},
        {"quit", stop},
        {"debug", NULL},
        {"register", NULL},
        {"", NULL},
    };
    Word name = word_next(&line, "");
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (word_is(name, COMMANDS[i].name)) {
            if (COMMANDS[i].run) {
                COMMANDS[i].run(session, line);
            }
            return;
        }
    }
    Error error;
    error_set(&error, "unknown command \"%.*s\"", WORD_SHOWN(name));
    uci_reply_error(&error);
}

static void apply_presets(UciSession *session, const UciPresets *presets) {
    session->options = uci_default_options();
    if (presets->rules) {
        session->options.rules = presets->rules;
    }
    if (presets->hash_mb) {
        session->options.values[OPTION_HASH] = presets->hash_mb;
    }
    if (presets->threads) {
        session->options.values[OPTION_THREADS] = presets->threads;
    }
    session->options.values[OPTION_TEN_SERIES] = (int)presets->ten_series;
    session->search.seed = presets->seed;
    session->has_seed = presets->has_seed;
    session->seeds.state =
        random_mix((uint64_t)time(NULL) ^ (uintptr_t)session) + (uint64_t)clock_now();
    choose_opening_seed(session);
    session->search.max_nodes = presets->max_nodes;
    session->search.listener = presets->listener;
}

UciSession *uci_open(const UciPresets *presets, Error *error) {
    UciSession *session = calloc(1, sizeof *session);
    if (!session) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    session->lock = NEW_MUTEX;
    reset_position(session);
    apply_presets(session, presets);
    if (!uci_search_open(&session->search, error)) {
        uci_close(session);
        return NULL;
    }
    return session;
}

static bool must_wait(const UciSession *session, const char *line) {
    return uci_is_command(line, "go") && session->search.is_busy &&
           uci_search_ends_by_itself(&session->search);
}

static void work_off_backlog(void *context) {
    UciSession *session = context;
    mutex_lock(&session->lock);
    for (char *line; (line = command_queue_pop(&session->backlog)); free(line)) {
        if (must_wait(session, line)) {
            if (session->backlog.stops > 0) {
                uci_search_stop(&session->search);
            }
            mutex_unlock(&session->lock);
            uci_search_finish(&session->search);
            mutex_lock(&session->lock);
        }
        dispatch(session, line);
    }
    session->has_backlog = false;
    mutex_unlock(&session->lock);
}

static void await_backlog(UciSession *session) {
    if (session->has_backlog_thread) {
        thread_join(&session->backlog_thread);
        session->has_backlog_thread = false;
    }
}

static void begin_backlog(UciSession *session) {
    await_backlog(session);
    session->backlog_thread = (Thread){work_off_backlog, session};
    session->has_backlog_thread = thread_start(&session->backlog_thread);
    if (!session->has_backlog_thread) {
        work_off_backlog(session);
    }
}

static void postpone(UciSession *session, const char *line) {
    if (uci_is_command(line, "isready")) {
        uci_reply("readyok");
    } else if (!command_queue_push(&session->backlog, line)) {
        uci_reply_error(&(Error){"out of memory"});
    }
    if (session->backlog.stops > 0) {
        uci_search_stop(&session->search);
    }
}

bool uci_take(UciSession *session, const char *line) {
    mutex_lock(&session->lock);
    bool begins_backlog = !session->has_backlog && must_wait(session, line);
    session->has_backlog |= begins_backlog;
    if (session->has_backlog) {
        postpone(session, line);
    } else {
        dispatch(session, line);
    }
    bool is_full = session->backlog.bytes > MAX_INPUT_LINE;
    mutex_unlock(&session->lock);
    if (begins_backlog) {
        begin_backlog(session);
    }
    if (is_full) {
        await_backlog(session);
    }
    return !uci_is_command(line, "quit");
}

void uci_close(UciSession *session) {
    await_backlog(session);
    uci_search_close(&session->search);
    uci_free_options(&session->options);
    free(session->position.chars);
    free(session);
}
