// A game at the terminal: who plays it, and how it stands.
#pragma once

#include "engine/engine.h"
#include "game/game.h"
#include "notation/letters.h"

enum { MAX_EASY_LEVEL = 3 };

typedef struct TableSettings {
    bool has_engine;
    Color engine_color;
    int level;
    bool has_chosen_seats; // what the player has chosen prevails over the tags of a loaded game
    bool has_chosen_level;
    bool warns_of_mate; // at the easy levels
    TenSeries ten_series;
    Microseconds time; // for each of the engine's turns, or 0 for no limit
    uint64_t nodes;
    int threads;
    int hash_mb;
    uint64_t seed;
    Tablebase *endings;   // or NULL
    const char *encoding; // of files that are loaded
    Language language;
} TableSettings;

typedef struct Table {
    TableSettings settings;
    Game game; // over once its result is declared
    Engine *engine;
    Color bottom;
    char *saved_path;  // where this game was last saved
    char *loaded_path; // where it came from
    bool has_quit;
} Table;

static inline const Position *table_position(const Table *table) {
    return &table->game.main_line.position;
}

static inline bool table_is_over(const Table *table) {
    return table->game.declared != RESULT_NONE;
}

static inline bool table_is_engine(const Table *table, Color color) {
    return table->settings.has_engine && table->settings.engine_color == color;
}

// Begins a game with the moves of `opening`, which must not be the table's own line.
bool table_begin(Table *table, const History *opening, Error *error);

// Turns the board to the player, and declares the result if the game has one.
bool table_sit_down(Table *table, Error *error);

// The Event of a game that began with the engine, and of one that began without.
#define ENGINE_EVENT "Casual game"
#define TWO_PLAYER_EVENT "Two-player game"

// Declares the result, if the game has one.
bool table_declare_result(Table *table, Error *error);

// Names the engine in the game's tags.
bool table_name_engine(Table *table, Error *error);

// Plays a legal move, and declares the result if it ends the game.
bool table_play(Table *table, Move move, Error *error);

// The engine's choice for the rest of the turn. Ctrl-C makes it answer at once. NULL is an error.
const SearchLine *table_think(Table *table, int level, Error *error);

// Prints the board, and whose turn it is or the result.
bool table_show(const Table *table, Error *error);
