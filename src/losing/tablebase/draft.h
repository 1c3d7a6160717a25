// A table in memory, between the generator and the file.
#pragma once

#include "losing/tablebase/index.h"
#include "losing/tablebase/value.h"

enum { MAX_TABLE_ROWS = PAWN_SLOTS << 6 * (MAX_TABLEBASE_MEN - 2) };

// The rows with Black to move follow straight on the ending's rows with White to move.
typedef struct Draft {
    Ending ending;
    Bitboard needed[2 * MAX_TABLE_ROWS]; // the places that a probe can ask for
    Cell cells[2 * MAX_TABLE_ROWS][64];
} Draft;

// Compresses it into its file. A crash leaves the old file or the new.
bool draft_save(const Draft *draft, const char *directory, Error *error);
