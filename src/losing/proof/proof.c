#include "losing/proof/proof.h"

void proof_text_free(ProofText *text) {
    free(text->claims);
    free(text->moves);
    *text = (ProofText){0};
}

void proof_free(Proof *proof) {
    if (proof) {
        proof_text_free(&proof->text);
        proof_index_free(&proof->cases);
        free(proof->nodes);
        free(proof->targets);
        free(proof);
    }
}

uint32_t proof_find(const Proof *proof, const LosingBoard *board, Goal goal, int clock) {
    uint32_t number = proof_index_find(&proof->cases, board, goal);
    return number != NO_CASE && goal_is_met(goal, proof->nodes[number].limit, clock) ? number
                                                                                     : NO_CASE;
}

uint32_t proof_root(const Proof *proof, const Claim *claim) {
    Position position = claim_position(claim);
    LosingBoard board = losing_board_of(&position);
    Goal goals[2];
    claim_goals(claim, goals);
    return proof_index_find(&proof->cases, &board, goals[0]);
}

LosingMove proof_move(const Proof *proof, uint32_t number) {
    const ProofNode *node = &proof->nodes[number];
    uint32_t best = node->first_move;
    for (uint32_t i = best + 1; i < node->first_move + node->move_count; i++) {
        if (proof->nodes[proof->targets[i]].plies > proof->nodes[proof->targets[best]].plies) {
            best = i;
        }
    }
    return proof->text.moves[best];
}

bool proof_size(const Proof *proof, uint32_t number, uint32_t *size, Error *error) {
    // Only the parts of these that are touched cost time.
    Bitboard *seen = calloc(proof->cases.count / 64 + 1, sizeof *seen);
    uint32_t *queue = reallocarray(NULL, proof->cases.count, sizeof *queue);
    bool has_room = seen && queue;
    *size = 0;
    if (has_room) {
        queue[(*size)++] = number;
        seen[number / 64] = bb_of((int)(number % 64));
    }
    for (uint32_t done = 0; done < *size; done++) {
        const ProofNode *node = &proof->nodes[queue[done]];
        for (uint32_t i = 0; i < node->move_count; i++) {
            uint32_t target = proof->targets[node->first_move + i];
            Bitboard bit = bb_of((int)(target % 64));
            if (!(seen[target / 64] & bit)) {
                seen[target / 64] |= bit;
                queue[(*size)++] = target;
            }
        }
    }
    free(seen);
    free(queue);
    return has_room || FAIL_MEMORY(error);
}
