// The library of games: one SQLite file, which commands and a server may use at once.
//
// Games belong to collections. What the commands import is the host's, and each key of the site has
// one of its own. A game's id is never used again. This header reads and removes games; import.h
// adds them, and docs/library.md describes the file.
#pragma once

#include "game/game.h"
#include "io/sql.h"
#include "library/filter.h"

// A connection, for one thread at a time.
typedef struct Library Library;

// `given` or, for NULL, the file in the user's data directory. Free it with g_free.
char *library_path(const char *given);

typedef enum LibraryAbsence { LIBRARY_CREATE, LIBRARY_READ_AS_EMPTY } LibraryAbsence;

// A file of a later version, or another program's, is named in the error and left untouched.
Library *library_open(const char *path, LibraryAbsence if_absent, Error *error);

// NULL is allowed.
void library_close(Library *library);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_close)

// For tables that others keep beside the games.
Database *library_database(Library *library);

// Every write lies between these two, and should be short. library_end, as database_end, commits
// if all went well, and follows only a library_begin that succeeded.
bool library_begin(Library *library, Error *error);
bool library_end(Library *library, bool went_well, Error *error);

// Reports damage to the file, which counts among database_failures. It returns false.
bool library_fail_damaged(Library *library, const char *part, int64_t number, Error *error);

#define HOST_OWNER ""

// The games that somebody sees. One that is both the host's and the owner's is seen once.
typedef struct LibraryView {
    Library *library;
    const char *owner; // HOST_OWNER, a player's id, or NULL for a visitor without a key
    bool shows_host;   // whether the host's games are seen too
} LibraryView;

static inline LibraryView library_host_view(Library *library) {
    return (LibraryView){library, HOST_OWNER, true};
}

enum { LISTED_NAME_SIZE = MAX_TAG + 1, SITE_GAME_ID_SIZE = 16 };

// What lists show of a game.
typedef struct LibraryGame {
    int64_t id;
    const Rules *rules;
    char names[2][LISTED_NAME_SIZE];
    int ratings[2]; // 0 if unknown
    Result result;
    Moment moment;
    Speed speed;
    size_t plies;
    int64_t ply; // where it first reached the filter's position, or -1
    bool is_own;
    char site_game[SITE_GAME_ID_SIZE]; // its id, if it was played on the site
    unsigned seats;                    // a bit for each colour that the owner had there
} LibraryGame;

// Reads a game by its id. `summary->id` is 0 if the view has no such game. `game` may be NULL;
// otherwise it gets the tags and the tree, and its `main_line` is the History.
bool library_load(const LibraryView *view, int64_t id, LibraryGame *summary, Game *game,
                  Error *error);

// A game's place in the order of lists: the newest first, and then by id.
typedef struct GamePlacing {
    Moment moment;
    int64_t id;
} GamePlacing;

// The games that match, as an array of GamePlacing in that order, or NULL. It has those after
// `after`, unless that is NULL, and at most `limit` of them, unless that is 0.
GArray *library_select(const LibraryView *view, const GameFilter *filter, const GamePlacing *after,
                       size_t limit, Error *error);

// A selection has the host's copy of a game that both have. This changes such an id to that of the
// owner's copy, with their notes and review. library_visit does so by itself.
bool library_prefer_own(const LibraryView *view, int64_t *id, Error *error);

// Puts a selection in the order in which the games were added.
void library_sort_by_id(GArray *selection);

// Returns false to end the visit as a failure. `game` is NULL unless it was asked for. It is a
// copy, which the visitor may change.
typedef bool LibraryVisitor(void *context, const LibraryGame *summary, Game *game, Error *error);

typedef enum VisitDepth { VISIT_SUMMARIES, VISIT_GAMES } VisitDepth;

// Visits the games of a selection that are still there. `filter` is the selection's. No transaction
// is open meanwhile, so the visitor may be slow, and may write.
bool library_visit(const LibraryView *view, const GameFilter *filter, const GArray *selection,
                   VisitDepth depth, LibraryVisitor *visit, void *context, Error *error);

// Games by their Result. RESULT_NONE counts the unfinished ones.
typedef struct GameTally {
    int64_t by_result[RESULT_DRAW + 1];
} GameTally;

static inline int64_t tally_games(const GameTally *tally) {
    const int64_t *counts = tally->by_result;
    return counts[RESULT_NONE] + counts[RESULT_WHITE_WINS] + counts[RESULT_BLACK_WINS] +
           counts[RESULT_DRAW];
}

typedef struct ExploredMove {
    Move move;
    GameTally tally;
} ExploredMove;

// Counts the games that match. If the filter has a position and `moves` is not NULL, that array
// gets an ExploredMove for each move that a game first played there, the most played first.
bool library_explore(const LibraryView *view, const GameFilter *filter, GameTally *tally,
                     GArray *moves, Error *error);

// Removes those games of a selection that are the owner's own, and adds their number to `removed`.
bool library_remove(const LibraryView *view, const GArray *selection, int64_t *removed,
                    Error *error);

typedef struct LibraryPlayer {
    char name[LISTED_NAME_SIZE];
    int64_t games;
} LibraryPlayer;

// An array of the LibraryPlayers whose names begin so, those with the most games first; or NULL.
GArray *library_players(const LibraryView *view, const char *prefix, int limit, Error *error);

// The room that the owner's games take, as quotas count it.
bool library_bytes_used(const LibraryView *view, int64_t *bytes, Error *error);
