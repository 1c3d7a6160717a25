// The "go" command: its arguments, the thread that searches while other commands are answered, and
// the "info" and "bestmove" lines. One search runs at a time.
#pragma once

#include "base/text.h"
#include "base/threads.h"
#include "engine/engine.h"
#include "io/proof_inputs.h"
#include "uci/client.h"
#include "uci/options.h"

typedef enum GoLimit {
    GO_WHITE_TIME,
    GO_BLACK_TIME,
    GO_WHITE_INCREMENT,
    GO_BLACK_INCREMENT,
    GO_MOVES_TO_GO,
    GO_MOVE_TIME,
    GO_NODES,
    GO_DEPTH,
    GO_MATE,
    GO_PERFT,
    GO_LIMIT_COUNT,
} GoLimit;

enum { NOT_GIVEN = -1 };

// The arguments of "go".
typedef struct GoArguments {
    int64_t limits[GO_LIMIT_COUNT];
    bool is_infinite;
    bool is_ponder;
    MoveList search_moves; // empty for all
} GoArguments;

// Parses the arguments of "go". What cannot be read is reported and skipped, since the client waits
// for a move regardless.
void go_read(GoArguments *go, const char *arguments, const Position *position);

// "bestmove (none)" for a NULL report, or one without a move.
void uci_send_best_move(const SearchReport *report);

// While a search runs, other threads may use it only through the functions below.
typedef struct UciSearch {
    Pacer pacer;           // first, so that it leads back here
    UciListener *listener; // with one, a search runs on the thread that starts it
    Engine *engine;
    char *store_path; // a copy, as the option may change during the search
    ProofInputs inputs;
    History history;
    GoArguments go;
    UciOptions options;
    uint64_t seed;
    uint64_t opening_seed;
    uint64_t max_nodes;

    Stop stop;
    Microseconds start;
    Microseconds last_info;
    TextBuffer info; // the latest of this search, or empty
    atomic_bool is_busy;

    // One thread runs every search, since starting one can take milliseconds off the clock.
    Thread thread;
    bool has_thread;
    Mutex lock; // guards these two, and go.is_ponder and `info` while a search runs
    bool owes_answer;
    bool is_closing;
    Condition woken;    // the thread waits on it
    Condition answered; // its owner does
} UciSearch;

bool uci_search_open(UciSearch *search, Error *error);

void uci_search_close(UciSearch *search);

// Replaces its tables and its proof, and leaves `inputs` empty.
void uci_search_take_inputs(UciSearch *search, ProofInputs *inputs);

// Searches `history` as `go` and `options` say. The clock has run since `start`.
bool uci_search_start(UciSearch *search, Microseconds start, Error *error);

void uci_search_stop(UciSearch *search);

void uci_search_ponderhit(UciSearch *search);

bool uci_search_ends_by_itself(const UciSearch *search);

// Waits for the answer to the last "go". A search that would not end by itself is stopped.
void uci_search_finish(UciSearch *search);
