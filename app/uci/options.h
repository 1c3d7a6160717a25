// The options that a UCI client may set.
#pragma once

#include "core/history.h"
#include "core/rules.h"
#include "io/proof_inputs.h"
#include "losing/nnue/network.h"
#include "series/eval/network.h"

typedef enum UciOption {
    OPTION_HASH,
    OPTION_THREADS,
    OPTION_MULTI_PV,
    OPTION_PONDER,
    OPTION_MOVE_OVERHEAD,
    OPTION_SKILL_LEVEL,
    OPTION_TEN_SERIES,
    OPTION_VARIED_OPENINGS,
    OPTION_EVAL_FILE,
    OPTION_SERIES_EVAL_FILE,
    OPTION_TABLES_PATH,
    OPTION_PROOF_FILE,
    OPTION_STORE_PATH,
    OPTION_SYZYGY_PATH,
    OPTION_SHOW_WDL,
    OPTION_ANALYSE_MODE,
    OPTION_CHESS960,
    OPTION_VARIANT,
    OPTION_COUNT,
} UciOption;

typedef struct UciOptions {
    int values[OPTION_COUNT]; // of the spin and check options, and a TenSeries
    const Rules *rules;       // NULL after an unknown name, which `bad_variant` explains
    Error bad_variant;
    bool reads_castling;           // the client calls the game by a name under which it may castle
    Network *new_network;          // loaded for EvalFile, and not yet handed to the engine
    SeriesNetwork *series_network; // from SeriesEvalFile, or NULL
    bool has_new_series_network;   // not yet handed to the engine
    char *tables_path;             // NULL for the user's tables
    char *proof_path;              // or NULL
    char *store_path;       // as --store; opened for each search, which so sees the latest proofs
    ProofInputs new_inputs; // from the paths of the tables and the proof
    bool has_new_inputs;    // not yet handed to the search
} UciOptions;

UciOptions uci_default_options(void);

void uci_free_options(UciOptions *options);

// Sends the "option" lines.
void uci_declare_options(const UciOptions *options);

// Applies what follows "setoption".
bool uci_set_option(UciOptions *options, const char *arguments, Error *error);

// The engine's level for the Skill Level option.
int uci_level(const UciOptions *options);
