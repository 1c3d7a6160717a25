#include "losing/solver/errand.h"

#include "losing/proof/checker.h"

void errand_result_clear(ErrandResult *result) {
    free(result->proof);
    free(result->hints.words);
}

static bool check_numbers(const ErrandResult *result, int legal_count, Error *error) {
    if (result->move_count != 0 && result->move_count != legal_count) {
        return FAIL(error, "the result has %d moves, and the position %d", result->move_count,
                    legal_count);
    }
    bool is_possible = numbers_are_possible(result->numbers);
    for (int i = 0; i < result->move_count; i++) {
        is_possible &= numbers_are_possible(result->moves[i]);
    }
    return is_possible || FAIL(error, "the result has impossible proof numbers");
}

static void claim_win(RawProof *raw, const LosingBoard *board, int clock, Color winner) {
    raw->claims[raw->claim_count++] =
        (ProofClaim){.start = position_of_board(board, clock),
                     .verdict = board->side == winner ? VERDICT_WIN : VERDICT_LOSS};
}

bool errand_claims(const DfpnQuery *query, const ErrandResult *result, RawProof *raw,
                   Error *error) {
    LosingMoves legal;
    losing_list_moves(&query->board, &legal);
    if (!check_numbers(result, legal.count, error)) {
        return false;
    }
    *raw = (RawProof){calloc((size_t)result->move_count + 1, sizeof *raw->claims)};
    if (!raw->claims) {
        return FAIL_MEMORY(error);
    }
    if (has_attacker_won(query, result->numbers)) {
        claim_win(raw, &query->board, query->clock, query->attacker);
    }
    for (int i = 0; i < result->move_count; i++) {
        if (has_attacker_won(query, numbers_swapped(result->moves[i]))) {
            LosingBoard next = losing_board_after(&query->board, legal.moves[i]);
            claim_win(raw, &next, clock_after(&query->board, legal.moves[i], query->clock),
                      query->attacker);
        }
    }
    return true;
}

bool errand_check(const DfpnQuery *query, ErrandResult *result, Tablebase *tablebase, Proof **proof,
                  Error *error) {
    *proof = NULL;
    RawProof raw;
    if (!errand_claims(query, result, &raw, error)) {
        return false;
    }
    raw.moves = result->proof;
    raw.length = result->proof_length;
    result->proof = NULL;
    if (raw.claim_count == 0 && raw.length == 0) {
        raw_proof_free(&raw);
        return true;
    }
    *proof = proof_check(&raw, tablebase, error);
    return *proof != NULL;
}
