// Turns a checked proof into the rows and entries of a segment.
#pragma once

#include "losing/store/segment.h"

// The move of a position whose only legal move is a capture or a pawn move; otherwise 0. Three
// fifths of a proof's positions are such, or end the game. They get no entry, as the rules and the
// next position tell all about them. A line of such moves cannot come round again.
LosingMove forced_zeroing_move(const LosingBoard *board);

// The segment has no buckets, and is for proof_segment_write. Free it also after a failure. The
// entries of a proof's earlier parts are in a temporary file.
bool index_proof(ProofSegment *segment, const Proof *proof, ProofId id, uint64_t file_bytes,
                 Error *error);

void indexed_proof_free(ProofSegment *segment);
