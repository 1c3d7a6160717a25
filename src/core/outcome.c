#include "core/outcome.h"

#include <stddef.h>

typedef struct Wording {
    const char *name;
    const char *phrase;
} Wording;

static const Wording RESULTS[] = {
    [RESULT_NONE] = {"*", NULL},
    [RESULT_WHITE_WINS] = {"1-0", "White wins"},
    [RESULT_BLACK_WINS] = {"0-1", "Black wins"},
    [RESULT_DRAW] = {"1/2-1/2", "Drawn"},
};

static const Wording REASONS[] = {
    [REASON_NONE] = {NULL, NULL},
    [REASON_NO_PIECES] = {"no-pieces", "by losing every piece"},
    [REASON_STALEMATE] = {"stalemate", "by stalemate"},
    [REASON_CHECKMATE] = {"checkmate", "by checkmate"},
    [REASON_PROGRESSIVE_CHECKMATE] = {"progressive-checkmate", "by progressive checkmate"},
    [REASON_DEAD_POSITION] = {"dead-position", "by a dead position"},
    [REASON_REPETITION] = {"repetition", "by threefold repetition"},
    [REASON_FIFTY_MOVES] = {"fifty-moves", "by the fifty-move rule"},
    [REASON_TEN_SERIES] = {"ten-series", "by ten series without a capture"},
    [REASON_SERIES_LIMIT] = {"series-limit", "by the series limit"},
};

const char *result_text(Result result) {
    return RESULTS[result].name;
}

const char *reason_name(Reason reason) {
    return REASONS[reason].name;
}

const char *result_phrase(Result result) {
    return RESULTS[result].phrase;
}

const char *reason_phrase(Reason reason) {
    return REASONS[reason].phrase;
}
