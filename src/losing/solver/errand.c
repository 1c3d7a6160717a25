#include "losing/solver/errand.h"

#include "losing/proof/check.h"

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

static void claim_win(ProofText *text, const LosingBoard *board, int clock, Color winner) {
    text->claims[text->claim_count++] =
        (Claim){.start = position_of_board(board, clock),
                .verdict = board->side == winner ? VERDICT_WIN : VERDICT_LOSS};
}

bool errand_claims(const DfpnQuery *query, const ErrandResult *result, ProofText *text,
                   Error *error) {
    LosingMoves legal;
    losing_list_moves(&query->board, &legal);
    if (!check_numbers(result, legal.count, error)) {
        return false;
    }
    *text = (ProofText){calloc((size_t)result->move_count + 1, sizeof *text->claims)};
    if (!text->claims) {
        return FAIL_MEMORY(error);
    }
    if (has_attacker_won(query, result->numbers)) {
        claim_win(text, &query->board, query->clock, query->attacker);
    }
    for (int i = 0; i < result->move_count; i++) {
        if (has_attacker_won(query, numbers_swapped(result->moves[i]))) {
            LosingBoard next = losing_board_after(&query->board, legal.moves[i]);
            claim_win(text, &next, clock_after(&query->board, legal.moves[i], query->clock),
                      query->attacker);
        }
    }
    return true;
}

bool errand_check(const DfpnQuery *query, ErrandResult *result, Tablebase *tablebase, Proof **proof,
                  Error *error) {
    *proof = NULL;
    ProofText text;
    if (!errand_claims(query, result, &text, error)) {
        return false;
    }
    text.moves = result->proof;
    text.length = result->proof_length;
    result->proof = NULL;
    if (text.claim_count == 0 && text.length == 0) {
        proof_text_free(&text);
        return true;
    }
    *proof = proof_check(&text, tablebase, error);
    return *proof != NULL;
}
