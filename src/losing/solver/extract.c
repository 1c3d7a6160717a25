#include "losing/solver/extract.h"

#include "losing/proof/build.h"

enum { CHOICES_PER_STOP_CHECK = 4096, CHOICES_PER_ROUND = 1 << 18, QUICK_NODES = 1 << 15 };

typedef struct ProofExtractor {
    DfpnPool *pool;
    const Extraction *request;
    uint64_t choices;
    bool has_given_up;
} ProofExtractor;

static bool give_up(ProofExtractor *extractor, Error *error) {
    extractor->has_given_up = true;
    return FAIL(error, "the proof was not finished");
}

// Most wins that the table has dropped take a few nodes, for which no threads are worth starting.
static bool search_again(DfpnPool *pool, const DfpnQuery *query, DfpnResult *result, Error *error) {
    return dfpn_pool_search(pool, query, QUICK_NODES, result, error) &&
           (numbers_are_settled(result->numbers) || dfpn_pool_must_stop(pool) ||
            dfpn_pool_search(pool, query, ALL_NODES, result, error));
}

// A disproof in the graph may come from a repetition on another path, so a search that fails gets a
// second try with an empty graph.
static bool prove_again(ProofExtractor *extractor, const DfpnQuery *query, LosingMove *move,
                        Error *error) {
    DfpnPool *pool = extractor->pool;
    for (int attempt = 0; attempt < 2; attempt++) {
        DfpnResult result;
        if (!search_again(pool, query, &result, error)) {
            return false;
        }
        *move = result.move;
        if (result.numbers.phi == 0) {
            return true;
        }
        if (result.numbers.delta != 0 || extractor->request->spares_graph) {
            break;
        }
        dfpn_pool_close_arenas(pool);
        graph_clear(&pool->shared.graph);
    }
    return give_up(extractor, error);
}

static bool is_too_large(const ProofExtractor *extractor, const LosingBoard *board, int clock) {
    const Oracle *oracle = &extractor->pool->shared.oracle;
    ProofHit hit;
    return extractor->request->most_stored && oracle->stored &&
           store_find(oracle->stored, board, (Goal){board->side, true}, clock,
                      (StoreFilter){tablebase_endings(oracle->tablebase)}, &hit) &&
           hit.size > extractor->request->most_stored;
}

static bool choose_win(ProofExtractor *extractor, const LosingBoard *board, int clock,
                       LosingMove *move, Error *error) {
    if (is_too_large(extractor, board, clock)) {
        return give_up(extractor, error);
    }
    Ruling ruling;
    if (!dfpn_pool_decide(extractor->pool, board, clock, board->side, &ruling, error)) {
        return false;
    }
    *move = ruling.win.move;
    return ruling.fate == FATE_WON ||
           prove_again(extractor, &(DfpnQuery){*board, clock, board->side, ANY_PLIES}, move, error);
}

// Outside the draw search's set, a side holds by a known proof, or because it would win if the
// clock were 0.
static bool choose_hold(ProofExtractor *extractor, const LosingBoard *board, int clock,
                        LosingMove *move, Error *error) {
    *move = draw_search_move(&extractor->request->draw_searches[board->side], board, clock);
    *move = *move ? *move : oracle_holding_move(&extractor->pool->shared.oracle, board, clock);
    return *move || choose_win(extractor, board, 0, move, error);
}

static bool choose(void *context, const LosingBoard *board, Goal goal, int clock, LosingMove *move,
                   Error *error) {
    ProofExtractor *extractor = context;
    const DfpnPool *pool = extractor->pool;
    if (++extractor->choices % CHOICES_PER_STOP_CHECK == 0 && stop_is_due(pool->stop)) {
        return give_up(extractor, error);
    }
    if (extractor->choices % CHOICES_PER_ROUND == 0 && pool->between_rounds) {
        pool->between_rounds(pool->context);
    }
    const DfpnShared *shared = &pool->shared;
    LeafJudge judge = {shared->oracle.tablebase, &shared->repeats};
    Leaf leaf;
    if (!leaf_judge(&judge, board, goal, &leaf, error)) {
        return false;
    }
    *move = goal_is_met(goal, leaf.limit, clock) ? 0 : EVERY_MOVE;
    if (!*move || board->side != goal.side) {
        return true;
    }
    LosingMoves list;
    losing_list_moves(board, &list);
    if (list.count <= 1) {
        *move = list.count ? list.moves[0] : 0;
        return true;
    }
    return (goal.is_win ? choose_win : choose_hold)(extractor, board, clock, move, error);
}

bool extract_proof(const Extraction *request, Proof **proof, Error *error) {
    ProofExtractor extractor = {request->pool, request};
    Strategy strategy = {choose, &extractor};
    ProofMeans means = {request->pool->shared.oracle.tablebase, request->pool->threads,
                        request->memory_mb};
    *proof = request->is_whole
                 ? proof_build_whole(request->claims, request->claim_count, strategy,
                                     means.tablebase, error)
                 : proof_build(request->claims, request->claim_count, strategy, means, error);
    return *proof || extractor.has_given_up;
}
