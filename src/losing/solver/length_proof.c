// Turns a win of the length search into a proof. A proof has one move for each position, so that
// move must suit the fewest plies and the highest clock with which any line arrives there.
#include "base/array.h"
#include "losing/proof/build.h"
#include "losing/solver/length_worker.h"

// A move that wins within so many plies, at any clock up to `clock`.
typedef struct TimelyMove {
    LosingMove move;
    int16_t plies;
    int16_t clock;
} TimelyMove;

typedef struct LengthProver {
    LengthWorker *worker;
    Goal goal;
    ProofIndex index;
    TimelyMove *moves; // by the numbers of the index
    size_t capacity;
    bool has_given_up;
    Error *error;
} LengthProver;

// Mostly this finds the answer in the transposition table.
static bool find_move(LengthProver *prover, const LengthQuery *query, TimelyMove *found) {
    LengthWorker *worker = prover->worker;
    LengthAnswer answer = SIMD_CHOOSE(length_answer)(worker, query);
    if (worker->has_failed) {
        *prover->error = worker->error;
        return false;
    }
    prover->has_given_up = worker->is_cut_short || answer.plies > query->plies;
    // A table leaf has a sure length only at the clock at which the search has taken it.
    int clock = answer.move ? max_int(query->clock, LAST_CLOCK - answer.plies) : query->clock;
    *found = (TimelyMove){answer.move, (int16_t)answer.plies, (int16_t)clock};
    return !prover->has_given_up;
}

static bool visit(LengthProver *prover, LengthQuery query) {
    uint32_t count = prover->index.count;
    uint32_t number;
    if (!ARRAY_RESERVE(prover->moves, prover->capacity, count + 1)) {
        return FAIL_MEMORY(prover->error);
    }
    if (!proof_index_add(&prover->index, &query.board, prover->goal, &number, prover->error)) {
        return false;
    }
    if (number < count) {
        TimelyMove old = prover->moves[number];
        if (old.plies <= query.plies && old.clock >= query.clock) {
            return true;
        }
        query.plies = min_int(query.plies, old.plies);
        // Within fewer plies, a win that the clock could not touch stays so.
        bool is_timeless = old.clock + old.plies <= LAST_CLOCK;
        query.clock = max_int(query.clock, is_timeless ? min_int(old.clock, 1) : old.clock);
    }
    TimelyMove found;
    if (!find_move(prover, &query, &found)) {
        return false;
    }
    prover->moves[number] = found;
    query.plies = found.plies;
    LosingMoves list = {found.move != 0, .moves = {found.move}};
    if (found.move && query.board.side != prover->goal.side) {
        losing_list_moves(&query.board, &list);
    }
    for (int i = 0; i < list.count; i++) {
        LengthQuery next;
        length_query_play(&query, list.moves[i], &next);
        if (!visit(prover, next)) {
            return false;
        }
    }
    return true;
}

static bool choose(void *context, const LosingBoard *board, Goal goal, int clock, LosingMove *move,
                   Error *error) {
    (void)clock;
    const LengthProver *prover = context;
    uint32_t number = proof_index_find(&prover->index, board, goal);
    *move = number == NO_PROOF_NODE ? 0 : prover->moves[number].move;
    return number != NO_PROOF_NODE || FAIL(error, "the shortest win has a gap");
}

bool length_search_prove(LengthSearch *search, const ProofClaim *claim, const Stop *stop,
                         Proof **proof, Error *error) {
    const LengthSetup *setup = &search->setup;
    LengthProver prover = {search->workers, {setup->attacker, true}, .error = error};
    search->stop = stop;
    search->is_parallel = false;
    search->is_settled = false;
    length_worker_start(prover.worker, UINT64_MAX);
    LengthQuery root = {setup->board, setup->clock, search->bounds.least_plies, true};
    *proof = visit(&prover, root)
                 ? proof_build_whole(claim, 1, (Strategy){choose, &prover}, setup->tablebase, error)
                 : NULL;
    proof_index_free(&prover.index);
    free(prover.moves);
    return *proof || prover.has_given_up;
}
