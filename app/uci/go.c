#include "uci/go.h"

#include <stdlib.h>

#include "notation/move_reader.h"
#include "uci/reply.h"

// Large enough for any client, and small enough to count in microseconds.
#define MAX_LIMIT INT64_C(1000000000000000)

static const char *const LIMIT_NAMES[GO_LIMIT_COUNT] = {
    "wtime", "btime", "winc", "binc", "movestogo", "movetime", "nodes", "depth", "mate", "perft"};

static int limit_named(Word word) {
    for (int i = 0; i < GO_LIMIT_COUNT; i++) {
        if (word_is(word, LIMIT_NAMES[i])) {
            return i;
        }
    }
    return NOT_GIVEN;
}

// A clock that has run out may be sent as negative. A limit without a number is taken as 0.
static int64_t read_limit(const char **arguments, const char *name) {
    char *end;
    int64_t value = strtoll(*arguments, &end, 10);
    if (end == *arguments) {
        uci_reply("info string error: go: %s needs a number", name);
    }
    *arguments = end;
    return max_int64(0, min_int64(value, MAX_LIMIT));
}

static bool add_search_move(Go *go, Word word, const Position *position, Error *error) {
    Move move;
    if (word_is(word, "0000")) {
        return true;
    }
    if (!move_read(position, word, &move, error)) {
        return FAIL_AT(error, "searchmoves %.*s", WORD_SHOWN(word));
    }
    if (!move_list_has(&go->search_moves, move)) {
        go->search_moves.moves[go->search_moves.count++] = move;
    }
    return true;
}

void go_read(Go *go, const char *arguments, const Position *position) {
    *go = (Go){0};
    for (int i = 0; i < GO_LIMIT_COUNT; i++) {
        go->limits[i] = NOT_GIVEN;
    }
    bool lists_moves = false;
    for (Word word = word_next(&arguments, ""); word.length > 0; word = word_next(&arguments, "")) {
        int limit = limit_named(word);
        Error error;
        if (limit != NOT_GIVEN) {
            go->limits[limit] = read_limit(&arguments, LIMIT_NAMES[limit]);
        } else if (word_is(word, "infinite")) {
            go->is_infinite = true;
        } else if (word_is(word, "ponder")) {
            go->is_ponder = true;
        } else if (word_is(word, "searchmoves")) {
            lists_moves = true;
        } else if (lists_moves ? !add_search_move(go, word, position, &error)
                               : !FAIL(&error, "go: unknown word %.*s", WORD_SHOWN(word))) {
            uci_reply_error(&error);
        }
    }
}

bool go_is_bounded(const Go *go, Color side) {
    bool has_limit = go->limits[GO_WHITE_TIME + side] != NOT_GIVEN;
    for (int i = GO_MOVE_TIME; i < GO_LIMIT_COUNT; i++) {
        has_limit |= go->limits[i] != NOT_GIVEN;
    }
    return has_limit && !go->is_infinite && !go->is_ponder;
}
