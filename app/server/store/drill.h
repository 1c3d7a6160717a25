// A key's progress: the puzzles that it has solved, and every answer that it has given in a drill.
// Both are sets that only grow, so progress may arrive twice, late or from several devices, in any
// order, with the same result. The pages work out from the answers when each card is due.
#pragma once

#include "server/store/players.h"

// `progress_sizes` has a row for each player, and one with an empty `player` for them all.
#define DRILL_TABLES                                                                               \
    "CREATE TABLE solved_puzzles (player TEXT, puzzle TEXT,"                                       \
    "  PRIMARY KEY (player, puzzle)) WITHOUT ROWID;"                                               \
    "CREATE TABLE drills (id INTEGER PRIMARY KEY, player TEXT, name TEXT, title TEXT,"             \
    "  updated INTEGER, bytes INTEGER, UNIQUE (player, name));"                                    \
    "CREATE TABLE drill_answers (drill INTEGER, card TEXT, at INTEGER, is_right INTEGER,"          \
    "  line TEXT, PRIMARY KEY (drill, card, at)) WITHOUT ROWID;"                                   \
    "CREATE TABLE progress_sizes (player TEXT PRIMARY KEY, bytes INTEGER) WITHOUT ROWID;"

enum {
    MAX_PROGRESS_BYTES = 8 << 20,        // of one key
    MAX_ALL_PROGRESS_BYTES = 1024 << 20, // of all keys together
    MAX_DRILLS = 200,                    // of one key
    MAX_PROGRESS_ID = 32,                // bytes that name a puzzle or a card
    MAX_DRILL_TITLE = 400,               // bytes
    MAX_DRILL_TEXT = 2000,               // bytes of a drill's name, or of a card's line
    MAX_SAVED_AT_ONCE = 1000,            // puzzles, and answers
    MAX_COUNTED_POSITIONS = 1000,        // in one call of move_counts
    ANSWERS_ON_A_PAGE = 5000,
};

typedef struct DrillAnswer {
    const char *card;
    int64_t at; // milliseconds since 1970, by the player's clock; with `card` it names the answer
    bool is_right;
    const char *line; // the moves that lead to the card, or empty
} DrillAnswer;

typedef struct ProgressUpdate {
    const json_t *puzzles; // an array of ids, or NULL
    const char *drill;     // the name of the drill that the answers belong to, or NULL
    const char *title;
    const DrillAnswer *answers;
    size_t answer_count;
} ProgressUpdate;

// Adds all of the update that is new or, if that would pass a quota, nothing.
bool progress_save(Database *database, const PlayerId *player, const ProgressUpdate *update,
                   Error *error);

// {puzzles, drills, bytes}, with the drill that was last practised first; or NULL.
json_t *progress_of(Database *database, const PlayerId *player, Error *error);

// {answers, more}: a page of the drill's answers; or NULL. A drill that was never begun has none.
json_t *drill_answers(Database *database, const PlayerId *player, const char *drill, int offset,
                      Error *error);

// Forgets the drill and its answers, if there is such a drill.
bool drill_remove(Database *database, const PlayerId *player, const char *drill, Error *error);
