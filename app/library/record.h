// A game as the library stores it, in two blobs. The `line` has the variant, the start and the main
// line, which is all that the index needs. The `notes` have the rest: tags, variations, comments,
// NAGs and clocks.
#pragma once

#include "game/game.h"
#include "library/packing.h"

// A move in 16 bits. 0 is no move.
typedef uint16_t MoveCode;

enum { NO_MOVE_CODE = 0, MOVE_CODE_SIZE = 2 };

MoveCode move_code_of(const Rules *rules, Move move);
Move move_of_code(const Rules *rules, MoveCode code);

// What makes two positions the same for the explorer: all but the move counters, though the number
// of a series counts, as it gives its length. These keys are stored.
uint64_t transposition_key(const Position *position);

// The last start that was packed or unpacked, since reading a FEN is slow. It begins zeroed.
typedef struct StartCache {
    Position position;
    char fen[320]; // empty for the variant's usual start
} StartCache;

// Both append a blob.
void record_pack_line(GString *out, const History *line, StartCache *cache);
void record_pack_notes(GString *out, const Game *game);

// A line's moves, still in their blob.
typedef struct PackedLine {
    const Position *start; // in the cache
    const uint8_t *codes;
    size_t count;
} PackedLine;

// False for a damaged blob.
bool record_unpack_line(Unpacker in, StartCache *cache, PackedLine *line);

// The move that was played at a ply; NO_MOVE_CODE at the end.
static inline MoveCode packed_line_code(const PackedLine *line, size_t ply) {
    return ply < line->count
               ? (MoveCode)number_at(line->codes + MOVE_CODE_SIZE * ply, MOVE_CODE_SIZE)
               : NO_MOVE_CODE;
}

// The ply at which the line first reaches the position with this transposition_key, or -1.
int64_t packed_line_find(const PackedLine *line, uint64_t key);

// Builds the whole game, and checks each move. False for damage.
bool record_unpack_game(const PackedLine *line, Unpacker notes, Game *game);
