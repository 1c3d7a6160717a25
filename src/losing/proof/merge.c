#include "losing/proof/merge.h"

#include "losing/proof/build.h"

static bool choose_known(void *parts, const LosingBoard *board, Goal goal, int clock,
                         LosingMove *move, Error *error) {
    ProofHit finding;
    if (!proof_set_find(*(const ProofSet *)parts, board, goal, clock, &finding)) {
        return FAIL(error, "the proofs do not fit together");
    }
    *move = proof_move(finding.proof, finding.number);
    return true;
}

static bool gather_claims(ProofSet parts, Claim *claims, int *count, Error *error) {
    for (int i = 0; i < parts.count; i++) {
        const ProofText *text = &parts.proofs[i]->text;
        for (const Claim *claim = text->claims; claim < text->claims + text->claim_count; claim++) {
            if (claim->lead_length) {
                return FAIL(error, "proof %d belongs to a game with repetitions, and stays apart",
                            i + 1);
            }
            if (claims_have_position(claims, *count, claim)) {
                continue;
            }
            if (*count == MAX_PROOF_CLAIMS) {
                return FAIL(error, "a proof holds at most %d claims", MAX_PROOF_CLAIMS);
            }
            claims[(*count)++] = *claim;
        }
    }
    return true;
}

Proof *proof_merge(ProofSet parts, Tablebase *tablebase, Error *error) {
    Claim *claims = calloc(MAX_PROOF_CLAIMS, sizeof *claims);
    int count = 0;
    bool is_gathered = claims ? gather_claims(parts, claims, &count, error) : FAIL_MEMORY(error);
    Strategy strategy = {choose_known, &parts};
    Proof *merged = is_gathered ? proof_build(claims, count, strategy, tablebase, error) : NULL;
    free(claims);
    return merged;
}
