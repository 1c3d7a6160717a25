// Looks for a mate within the series, by a beam search whose strides carry out the tasks of the
// cheapest plans. It proves nothing when it finds none.
#pragma once

#include "series/beam/beam.h"
#include "series/mate/line.h"

enum {
    // A longer series is searched this far, and then filled with waiting moves if it must be.
    MAX_HUNT_MOVES = 64,
    // A chain of cross-checks that needs more work is passed over, so that a search stays on time.
    MAX_HUNT_REFEREE_WORK = 2000,
    MAX_PROOF_REFEREE_WORK = 20000,
};

// What one thread needs for its searches.
typedef struct Workbench {
    Beam beam;
    Referee referee;
    Random random;
    Budget budget;
    bool lacks_memory; // the budget is then spent too
} Workbench;

// The memory of all beams and referees together is bounded, however many threads there are.
static inline Workbench workbench_of(int threads) {
    enum { NODES_OF_ALL_BEAMS = 96 << 10, WHOLE_CACHES = 4 };
    Referee referee = referee_of(MAX_HUNT_REFEREE_WORK);
    referee.cache_size = referee.cache_size * WHOLE_CACHES / (size_t)max_int(threads, WHOLE_CACHES);
    return (Workbench){.beam = {.max_nodes = NODES_OF_ALL_BEAMS / max_int(threads, 2)},
                       .referee = referee};
}

static inline void workbench_free(Workbench *bench) {
    beam_free(&bench->beam);
    referee_free(&bench->referee);
}

static inline bool workbench_start_beam(Workbench *bench, const SeriesBoard *start, int width,
                                        int moves) {
    bench->lacks_memory |= !beam_start(&bench->beam, start, width, moves);
    bench->budget.is_spent |= bench->lacks_memory;
    return !bench->budget.is_spent;
}

typedef struct HuntRequest {
    const SeriesBoard *start;
    const MoveList *first_moves; // NULL for all
    int width;
    int sight; // the most moves that the mate may take, not counting waiting moves; 0 for any
} HuntRequest;

// Gives a legal series that mates. Returns its length without waiting moves, or 0 for none.
SIMD_DECLARE(int, hunt_mate, Workbench *bench, const HuntRequest *request, Line *mate);

static inline int hunt_mate(Workbench *bench, const HuntRequest *request, Line *mate) {
    return SIMD_CHOOSE(hunt_mate)(bench, request, mate);
}
