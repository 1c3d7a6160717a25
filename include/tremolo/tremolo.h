// libtremolo: the rules, notation and engines of Losing Chess, Tremendous Chess, and Italian and
// Scottish progressive chess.
//
// The library needs no initialisation, never prints and never exits. Use a handle from one thread
// at a time; only the _stop functions may be called while another thread uses their handle.
//
// A function that can fail returns false or NULL and, unless `error` is NULL, explains in it.
// A `char *` result is the caller's, to be released with trm_free. A `const char *` is static.
// Paths are UTF-8, on Windows too.
#ifndef TREMOLO_TREMOLO_H
#define TREMOLO_TREMOLO_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef TRM_API
#define TRM_API
#endif

// One line that names the place and the cause of a failure.
typedef struct trm_error {
    char message[512];
} trm_error;

// Such as "0.1.0".
TRM_API const char *trm_version(void);

// Releases a string that the library returned. NULL is allowed.
TRM_API void trm_free(char *text);

// A start position and the moves played from it.
typedef struct trm_game trm_game;

typedef enum trm_notation { TRM_COORDINATES, TRM_SAN } trm_notation;

// Begins a game of "losing", "tremendous", "italian" or "scottish". A NULL `fen` is the usual
// start. A NULL `variant` is "tremendous" for a FEN of 16 ranks, and otherwise "losing".
TRM_API trm_game *trm_game_new(const char *variant, const char *fen, trm_error *error);

// Reads the first game of a PGN or typed text. `variant`, which may be NULL as above, decides only
// where the game has no Variant tag. R is a rook, unless Italian piece letters come before it.
TRM_API trm_game *trm_game_from_pgn(const char *variant, const char *pgn, trm_error *error);

// NULL is allowed.
TRM_API void trm_game_free(trm_game *game);

// Plays moves in SAN or coordinates, parted by spaces, commas or semicolons: all of them or, on
// failure, none. Castling is O-O or the king's move, e1g1. A check ends a Scottish series. As in a
// record, play may go on past a draw that needs a claim.
TRM_API bool trm_game_play(trm_game *game, const char *moves, trm_error *error);

// Takes back one move. False if none has been played.
TRM_API bool trm_game_undo(trm_game *game);

// The current position.
TRM_API char *trm_game_fen(const trm_game *game, trm_error *error);

// The legal moves, parted by spaces, in no particular order; "" when there is none.
TRM_API char *trm_game_legal_moves(const trm_game *game, trm_notation notation, trm_error *error);

// "*" while the game goes on, or "1-0", "0-1" or "1/2-1/2", with draws taken as claimed. Unless
// `reason` is NULL it gets a name such as "stalemate" or "repetition", or NULL with "*".
TRM_API const char *trm_game_result(const trm_game *game, const char **reason, trm_error *error);

// For games between engines. Tremendous Chess has no ten-series draw, unless the game was read with
// the tag [TenSeries "on"]. Progressive chess waives it while mate can be forced. If an unfinished
// game has gone thirty series without a capture or pawn move, this makes a draw the result of its
// PGN, and returns true.
TRM_API bool trm_game_adjudicate(trm_game *game);

// The whole game, with any tags, comments and variations that it was read with.
TRM_API char *trm_game_pgn(const trm_game *game, trm_error *error);

// An engine for every variant. It remembers what it learns from one analysis to the next.
typedef struct trm_engine trm_engine;

TRM_API trm_engine *trm_engine_new(trm_error *error);

// NULL is allowed.
TRM_API void trm_engine_free(trm_engine *engine);

// Returns the engine's choice in coordinates: one move or, parted by spaces, the rest of the
// series; "" when there is no legal move. It searches for at most `seconds` and `nodes`, where 0
// is no limit. A new engine that is limited by nodes alone always gives the same answer.
// Unless `score` is NULL it gets centipawns for the side to move, beyond 29000 either way for a
// forced end.
TRM_API char *trm_engine_analyse(trm_engine *engine, const trm_game *game, double seconds,
                                 uint64_t nodes, int *score, trm_error *error);

// Flags for trm_engine_find_mate.
enum { TRM_MATE_SHORTEST = 1, TRM_MATE_ALL = 2 };

typedef enum trm_mate_verdict { TRM_MATE_UNKNOWN, TRM_MATE_FOUND, TRM_MATE_NONE } trm_mate_verdict;

typedef struct trm_mate {
    trm_mate_verdict verdict; // TRM_MATE_NONE only when that is proved
    int none_within;          // the most moves within which there is proved to be no mate
    bool is_shortest;         // proved to be
    bool is_complete;         // with TRM_MATE_ALL: it is proved that there are no more
    uint64_t nodes;
} trm_mate;

// Looks for a mate within the rest of the series, as "tremolo mate" does; Losing Chess is an error.
// Returns its moves in coordinates, parted by spaces, or "" without one. With TRM_MATE_ALL there is
// a line for each mate, where the same moves in another order count once. It searches for at most
// `seconds` and `nodes`, where 0 is no limit. One thread that is limited by nodes alone always
// gives the same answer. `mate` may be NULL.
TRM_API char *trm_engine_find_mate(trm_engine *engine, const trm_game *game, int flags, int threads,
                                   double seconds, uint64_t nodes, trm_mate *mate,
                                   trm_error *error);

// Makes a running analysis or search for mate return its best answer so far. With none running, it
// does so to the next one, so a stop is never lost to a race.
TRM_API void trm_engine_stop(trm_engine *engine);

// The endgame tables of Losing Chess that "tremolo tables build" has put in a folder.
typedef struct trm_tables trm_tables;

// Files are read when first needed, into a cache of at most 256 MB.
TRM_API trm_tables *trm_tables_open(const char *directory, trm_error *error);

// NULL is allowed.
TRM_API void trm_tables_free(trm_tables *tables);

// Returns the best move of a position with up to five men, in coordinates; "" when the game is
// over. Unless NULL, `wdl` and `dtz` get its value for the side to move, as in Syzygy: `wdl` is 2,
// 0 or -2 for a win, draw or loss, and 1 or -1 for one that the fifty-move rule always spoils;
// `dtz` counts the plies up to and including the next capture or pawn move, exactly, and has the
// same sign. A win holds while the clock and `dtz` add up to at most 100. A table that is missing
// or damaged is an error.
TRM_API char *trm_tables_probe(trm_tables *tables, const trm_game *game, int *wdl, int *dtz,
                               trm_error *error);

// For the side to move, under the fifty-move rule. In a draw neither side can force a win.
typedef enum trm_verdict { TRM_UNKNOWN, TRM_WIN, TRM_LOSS, TRM_DRAW } trm_verdict;

typedef struct trm_solution {
    trm_verdict verdict;
    // In coordinates: the winning move, the longest defence or one that draws; or else "".
    char move[8];
    int wins_in; // the winner's moves, to the end of the game or into a table without distances
    uint64_t nodes;
} trm_solution;

// The search for a proof of one position of Losing Chess.
typedef struct trm_solver trm_solver;

// For the game's current position; the game is not needed afterwards. `tables`, which may be NULL,
// must outlive the solver. `megabytes` limits the search's memory, and 0 is 1024.
TRM_API trm_solver *trm_solver_new(const trm_game *game, trm_tables *tables, int threads,
                                   int megabytes, trm_error *error);

// NULL is allowed.
TRM_API void trm_solver_free(trm_solver *solver);

// Searches for at most `seconds` and about `nodes`, where 0 is no limit, and goes on where the last
// call ended. Any verdict but TRM_UNKNOWN has a proof that has been checked.
TRM_API bool trm_solver_solve(trm_solver *solver, double seconds, uint64_t nodes,
                              trm_solution *solution, trm_error *error);

// As trm_engine_stop.
TRM_API void trm_solver_stop(trm_solver *solver);

// Writes the file that "tremolo proof" reads. Fails while the verdict is unknown, and rather
// than replace a file of another kind or a proof that holds more; remove such a file first.
TRM_API bool trm_solver_save_proof(const trm_solver *solver, const char *path, trm_error *error);

// A file of "tremolo solve --proof" or trm_solver_save_proof that has been checked.
typedef struct trm_proof trm_proof;

// Reads the file and checks every move of it, as "tremolo proof verify" does. A file that is
// damaged, or that does not prove what it claims, is an error. `tables`, which may be NULL, are
// needed only for a proof that ends in them, and only during this call. A proof of millions
// of positions is checked on all cores, and needs room for temporary files in $TMPDIR.
TRM_API trm_proof *trm_proof_check(const char *path, trm_tables *tables, trm_error *error);

// NULL is allowed.
TRM_API void trm_proof_free(trm_proof *proof);

// The number of positions that it gives a verdict for: 1, unless it was merged from several.
TRM_API int trm_proof_claim_count(const trm_proof *proof);

typedef struct trm_claim {
    trm_verdict verdict;
    char move[8];      // as in trm_solution; "" also where the tables alone give the verdict
    int wins_in;       // likewise
    bool is_at_least;  // the win may take longer, since a line ends in a table without its length
    bool needs_tables; // this and the next are of the whole proof
    uint64_t positions;
} trm_claim;

// Returns the position of a claim, from 0 on, as a game for trm_game_free. The game has moves only
// if the verdict counts on their repetitions. `claim` may be NULL.
TRM_API trm_game *trm_proof_claim(const trm_proof *proof, int index, trm_claim *claim,
                                  trm_error *error);

#ifdef __cplusplus
}
#endif

#endif
