#include "losing/solver/certify.h"

#include "losing/proof/build.h"

enum { CHOICES_PER_STOP_CHECK = 4096 };

typedef struct Certifier {
    DfpnPool *pool;
    const Hold *holds;
    uint64_t choices;
    bool has_given_up;
} Certifier;

static bool give_up(Certifier *certifier, Error *error) {
    certifier->has_given_up = true;
    return FAIL(error, "the proof was not finished");
}

// A failure in the graph may come from another line, so it gets a second try without them.
static bool prove_again(Certifier *certifier, const DfpnQuery *query, LosingMove *move,
                        Error *error) {
    DfpnPool *pool = certifier->pool;
    for (int attempt = 0; attempt < 2; attempt++) {
        DfpnResult standing;
        if (!dfpn_pool_search(pool, query, ALL_NODES, &standing, error)) {
            return false;
        }
        *move = standing.move;
        if (standing.numbers.phi == 0) {
            return true;
        }
        if (standing.numbers.delta != 0) {
            break;
        }
        dfpn_pool_close_arenas(pool);
        graph_clear(&pool->shared.graph);
    }
    return give_up(certifier, error);
}

static bool choose_win(Certifier *certifier, const LosingBoard *board, int clock, LosingMove *move,
                       Error *error) {
    Ruling ruling;
    if (!dfpn_pool_decide(certifier->pool, board, clock, board->side, &ruling, error)) {
        return false;
    }
    *move = ruling.win.move;
    return ruling.fate == FATE_WON ||
           prove_again(certifier, &(DfpnQuery){*board, clock, board->side, ANY_PLIES}, move, error);
}

// Outside its set, a side holds because it would win with a fresh clock.
static bool choose_hold(Certifier *certifier, const LosingBoard *board, int clock, LosingMove *move,
                        Error *error) {
    *move = hold_move(&certifier->holds[board->side], board, clock);
    *move = *move ? *move : oracle_holding_move(&certifier->pool->shared.oracle, board, clock);
    return *move || choose_win(certifier, board, 0, move, error);
}

static bool choose(void *context, const LosingBoard *board, Goal goal, int clock, LosingMove *move,
                   Error *error) {
    Certifier *certifier = context;
    if (++certifier->choices % CHOICES_PER_STOP_CHECK == 0 && stop_is_due(certifier->pool->stop)) {
        return give_up(certifier, error);
    }
    const DfpnShared *shared = &certifier->pool->shared;
    LeafJudge judge = {shared->oracle.tablebase, shared->oracle.table_men, &shared->repeats};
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
    return (goal.is_win ? choose_win : choose_hold)(certifier, board, clock, move, error);
}

bool certify(DfpnPool *pool, const Hold *holds, const ProofClaim *claims, int claim_count,
             Proof **proof, Error *error) {
    Certifier certifier = {pool, holds};
    *proof = proof_build(claims, claim_count, (Strategy){choose, &certifier},
                         pool->shared.oracle.tablebase, error);
    return *proof || certifier.has_given_up;
}
