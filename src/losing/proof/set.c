#include "losing/proof/set.h"

// A hold that rests on repetitions belongs to its own game.
static bool may_show(const Proof *proof, Goal goal) {
    return goal.is_win || proof->text.claims->lead_length == 0;
}

bool proof_set_find(ProofSet known, const LosingBoard *board, Goal goal, int clock,
                    ProofHit *finding) {
    bool is_found = false;
    for (int i = 0; i < known.count; i++) {
        const Proof *proof = known.proofs[i];
        uint32_t number = may_show(proof, goal) ? proof_find(proof, board, goal, clock) : NO_CASE;
        if (number != NO_CASE && (!is_found || proof->nodes[number].plies < finding->plies)) {
            const ProofNode *node = &proof->nodes[number];
            *finding = (ProofHit){proof, number, node->limit, node->plies, node->needs_tables};
            is_found = true;
        }
    }
    return is_found;
}
