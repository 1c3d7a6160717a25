// Writes wins to a temporary file as the earlier parts of a proof, within a limit on memory. Only
// build.c has a use for it.
#pragma once

#include "losing/proof/build.h"

// A proof with more is cut into parts, of a quarter of that each.
uint32_t most_positions_in_one_part(const ProofMeans *means);

typedef struct PartBuilder PartBuilder;

// `game` is the proof's first claim. Later failures go to the same Error.
PartBuilder *part_builder_new(const ProofClaim *game, Strategy strategy, ProofMeans means,
                              Error *error);

// NULL is allowed.
void part_builder_free(PartBuilder *builder);

// Adds a win at this clock, with all that it rests on.
bool part_builder_add(PartBuilder *builder, const LosingBoard *board, Color winner, int clock,
                      uint32_t *ticket);

// Writes what is left. The next two come after it.
bool part_builder_finish(PartBuilder *builder);

// The number by which the last part borrows a win that was added.
uint32_t part_builder_lender(const PartBuilder *builder, uint32_t ticket);

// The file becomes the caller's.
EarlierParts part_builder_take(PartBuilder *builder);
