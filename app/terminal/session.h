// A game in the terminal. session.c holds its state and calls the engine, saving.c saves and loads
// it, and commands.c reads what the player types.
#pragma once

#include "engine/engine.h"
#include "game/game.h"
#include "notation/letters.h"
#include "study/puzzle.h"
#include "study/safety.h"

enum { MAX_EASY_LEVEL = 3 };

typedef struct PlaySettings {
    bool has_engine;
    Color engine_color;
    int level;
    bool has_chosen_sides; // by flags, which override the tags of a loaded game
    bool has_chosen_level;
    bool warns_of_mate; // at the easy levels
    TenSeries ten_series;
    Microseconds time; // for each of the engine's turns, or 0 for no limit
    uint64_t nodes;
    int threads;
    int hash_mb;
    uint64_t seed;
    Oracle oracle;
    const char *encoding; // of files that are loaded
    Language language;
    const char *puzzle; // the choice of one to begin with, or NULL
} PlaySettings;

typedef struct PlaySession {
    PlaySettings settings;
    Game game; // over once its result is declared
    Engine *engine;
    Color bottom;
    char *saved_path;     // where this game was last saved
    char *loaded_path;    // where it came from
    PuzzleSet puzzles;    // the built-in ones, once one has been asked for
    const Puzzle *puzzle; // that is being played, or NULL
    bool has_quit;
} PlaySession;

static inline const Position *session_position(const PlaySession *session) {
    return &session->game.main_line.position;
}

static inline bool session_is_over(const PlaySession *session) {
    return session->game.declared != RESULT_NONE;
}

static inline bool session_is_engine(const PlaySession *session, Color color) {
    return session->settings.has_engine && session->settings.engine_color == color;
}

// Begins a game with the moves of `opening`, which must not be the session's own history.
bool session_begin(PlaySession *session, const History *opening, Error *error);

// Finishes starting or loading a game: turns the board to the player, resets the engine, and
// declares the result if the game is over.
bool session_prepare(PlaySession *session, Error *error);

// The Event of a game that began with the engine, and of one that began without.
#define ENGINE_EVENT "Casual game"
#define TWO_PLAYER_EVENT "Two-player game"

// Declares the result, if the game has one.
bool session_declare_result(PlaySession *session, Error *error);

// Names the engine in the game's tags.
bool session_name_engine(PlaySession *session, Error *error);

// Plays a legal move, and declares the result if it ends the game.
bool session_play(PlaySession *session, Move move, Error *error);

// The engine's choice for the rest of the turn. Ctrl-C makes it answer at once. NULL is an error.
const SearchLine *session_search(PlaySession *session, int level, Error *error);

// Prints the board, and whose turn it is or the result.
bool session_show(const PlaySession *session, Error *error);

// The limits of a search for mates: at most `time`, unless that is 0. Ctrl-C stops it too, until
// interrupt_stops is given NULL.
MateRequest session_arm_limits(const PlaySession *session, Microseconds time, Stop *stop);

// As safety_judge, within those limits.
bool session_judge_safety(const PlaySession *session, const History *line, Color defender,
                          Microseconds time, Safety *safety, Error *error);

// To be called after the player's move. At the easy levels it warns of a series that allows mate,
// and offers to take that series back before the engine answers.
bool session_warn_of_mate(PlaySession *session, Error *error);

// Saves the game as PGN. Unless forced, it asks before it overwrites another file; in a pipe it
// refuses if something would be lost.
bool session_save(PlaySession *session, const char *path, bool is_forced, Error *error);

// Loads game `number`, from 1, of a PGN file. A failure leaves the current game as it was.
bool session_load(PlaySession *session, const char *path, int number, const Rules *untagged,
                  Error *error);

// Plays until the player quits or the input ends. The game is the puzzle of the settings or the
// first in `load_path`, if there is one, and otherwise goes on from `opening`.
bool terminal_play(const PlaySettings *settings, const History *opening, const char *load_path,
                   Error *error);
