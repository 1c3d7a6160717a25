// What each variant offers beyond its rules. The commands and the site ask here before they use a
// solver, tables or the like, and never infer one from the rules.
#pragma once

#include "core/rules.h"
#include "core/search.h"
#include "engine/chances.h"

typedef enum PuzzleKind {
    NO_PUZZLES,
    WIN_PUZZLES,  // a forced win over several moves, from the solver
    MATE_PUZZLES, // a mate within the series, from the mate finder
} PuzzleKind;

// What `tremolo bench` searches: positions along one game of seeded random moves.
typedef struct BenchWorkload {
    int positions;
    int moves_between;
    int depth;
} BenchWorkload;

typedef struct Capabilities {
    const Rules *rules;
    const Searcher *searcher; // the engine, or NULL
    BenchWorkload bench;
    int centipawns_per_logit;  // the scale of the engine's scores
    const WdlModel *wdl_model; // of the chances to win, draw and lose at a score, or NULL
    bool varies_openings;
    bool has_solver;        // and so proofs
    bool has_series_solver; // which writes no proofs
    bool has_tablebase;
    bool has_mate_finder;
    bool has_antichess960;
    PuzzleKind puzzles;
} Capabilities;

// A variant that declares nothing offers nothing.
const Capabilities *capabilities_of(const Rules *rules);
