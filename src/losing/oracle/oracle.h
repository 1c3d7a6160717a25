// The oracle says what is known of a position without a search: by the endgame tablebase where it
// has the position, and otherwise by checked proofs, in memory or in the store. The engine, the
// solver, reviews and the site all ask here, so a new source of knowledge needs adding only behind
// this header.
//
// Answers heed the fifty-move clock. Only oracle_decide heeds the game's repetitions too. A
// function that takes an Error fails for a table that cannot be read, or for lack of memory.
#pragma once

#include "losing/proof/checker.h"
#include "losing/store/store.h"

// A cheap view, passed by value, of sources that others own. A zeroed one knows nothing.
typedef struct Oracle {
    Tablebase *tablebase; // or NULL
    int table_men;        // that of tablebase_most_men, or 0 to leave the tablebase aside
    ProofSet proofs;
    const StoreView *stored; // or NULL
    bool wants_exact_length; // leaves out the stored proofs whose length is a lower bound
    bool counts_dtw; // oracle_decide gives a table win its distance to win, at the cost of a probe
} Oracle;

static inline Oracle oracle_of(Tablebase *tablebase, ProofSet proofs) {
    return (Oracle){tablebase, tablebase_most_men(tablebase), proofs};
}

static inline bool oracle_has_table(const Oracle *oracle, const LosingBoard *board) {
    return bb_count(losing_occupied(board)) <= oracle->table_men &&
           tablebase_covers(oracle->tablebase, board);
}

// About a position, for its side to move; or about a move, for the side that makes it.
typedef struct OracleAnswer {
    Verdict verdict;
    bool has_table_value;
    TablebaseValue table_value;
    int plies;           // of a win or a loss; see ProofNode
    bool is_lower_bound; // the game may last longer, as the tablebase knows no sure end
    bool needs_tables;   // its proof ends in the tablebase
    LosingMove move;     // this and the next come only from oracle_survey and oracle_recall
    uint32_t proof_size; // the positions that the answer rests on, or 0
} OracleAnswer;

// False where `plies` says nothing: in a table without distances to win.
static inline bool oracle_has_length(const OracleAnswer *answer) {
    return !answer->has_table_value || answer->plies > 0;
}

bool oracle_probe(const Oracle *oracle, const LosingBoard *board, int clock, OracleAnswer *answer,
                  Error *error);

typedef struct OracleSurvey {
    OracleAnswer position;
    int move_count; // 0 in a finished game
    // Best first: wins from the shortest, draws, unknown moves, and losses from the toughest, which
    // lasts longest and then has the largest proof. In the tablebase, a win whose length is not
    // sure comes after those whose length is, and by DTZ, so that the first is always safe.
    OracleAnswer moves[MAX_LOSING_MOVES];
} OracleSurvey;

// Answers for a position and each of its moves, in time proportional to their proofs.
bool oracle_survey(const Oracle *oracle, const LosingBoard *board, int clock, OracleSurvey *survey,
                   Error *error);

// What the store holds about the end of a game, as a solver would answer it. The verdict is unknown
// where a repetition may matter, in the tablebase, and where a proof in memory is shorter.
// `is_sound` tells whether the file of the proof is whole too.
OracleAnswer oracle_recall(const Oracle *oracle, const History *history, bool *is_sound);

enum { MAX_WIN_PLIES = 1023 };

// A proved win. It holds on any path to the position, at every clock up to its limit.
typedef struct Win {
    uint32_t move : 15; // where the winner is to move
    uint32_t limit : 7; // see goal.h
    uint32_t plies : 10;
} Win;

// Whether one side, the attacker, wins. It is held if the game is drawn or the defender wins.
typedef enum Fate { FATE_OPEN, FATE_WON, FATE_HELD } Fate;

typedef struct Ruling {
    Fate fate;
    Win win; // for FATE_WON
} Ruling;

// Whether oracle_decide may know more than that the game is over, leaving the store aside. Searches
// ask this first.
static inline bool oracle_may_decide(const Oracle *oracle, const RepeatedBoards *repeats,
                                     const LosingBoard *board) {
    return oracle->proofs.count || repeats->count || oracle_has_table(oracle, board);
}

// The solver's one-sided query, in a game that would be drawn at any of the `repeats`.
bool oracle_decide(const Oracle *oracle, const RepeatedBoards *repeats, const LosingBoard *board,
                   int clock, Color attacker, Ruling *ruling, Error *error);

// A move by which the side to move is proved not to lose, or 0.
LosingMove oracle_holding_move(const Oracle *oracle, const LosingBoard *board, int clock);
