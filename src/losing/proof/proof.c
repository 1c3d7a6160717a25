#include "losing/proof/proof.h"

#include "core/rules.h"

ProofClaim claim_of(const History *history) {
    ProofClaim plain = {.start = history->position};
    if (history->position.clock >= LAST_CLOCK) {
        return plain;
    }
    int prior_count = min_int(history->position.clock, (int)history->count);
    size_t first = history->count - (size_t)prior_count;
    ProofClaim claim = {history_position_at(history, first), prior_count};
    for (size_t i = first; i < history->count; i++) {
        claim.prior_moves[i - first] = losing_move_pack(history->steps[i].move);
    }
    RepeatedBoards repeats;
    claim_find_repeats(&claim, &repeats);
    return repeats.count ? claim : plain;
}

ProofClaim claim_of_win(const LosingBoard *board, int clock, Color winner) {
    return (ProofClaim){.start = position_of_board(board, clock),
                        .verdict = board->side == winner ? VERDICT_WIN : VERDICT_LOSS};
}

uint64_t claim_key(const ProofClaim *claim) {
    return XXH3_64bits_withSeed(claim->prior_moves,
                                (size_t)claim->prior_count * sizeof *claim->prior_moves,
                                position_key(&claim->start) + (uint64_t)clock_of(&claim->start));
}

static bool has_same_position(const ProofClaim *a, const ProofClaim *b) {
    return a->start.clock == b->start.clock && a->start.side == b->start.side &&
           a->start.en_passant == b->start.en_passant &&
           memcmp(a->start.squares, b->start.squares, sizeof a->start.squares) == 0 &&
           a->prior_count == b->prior_count &&
           memcmp(a->prior_moves, b->prior_moves,
                  (size_t)a->prior_count * sizeof *a->prior_moves) == 0;
}

bool claims_have_position(const ProofClaim *claims, int count, const ProofClaim *claim) {
    for (int i = 0; i < count; i++) {
        if (has_same_position(&claims[i], claim)) {
            return true;
        }
    }
    return false;
}

Position claim_position(const ProofClaim *claim) {
    Position position = claim->start;
    for (int i = 0; i < claim->prior_count; i++) {
        position.rules->play(&position, losing_move_unpack(claim->prior_moves[i]));
    }
    return position;
}

static int count_among(const LosingBoard *boards, int count, const LosingBoard *board) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        found += memcmp(&boards[i], board, sizeof *board) == 0;
    }
    return found;
}

void claim_find_repeats(const ProofClaim *claim, RepeatedBoards *repeats) {
    LosingBoard seen[LAST_CLOCK + 1];
    seen[0] = losing_board_of(&claim->start);
    repeats->count = 0;
    for (int i = 0; i < claim->prior_count; i++) {
        if (count_among(seen, i, &seen[i]) == 1) {
            repeats->boards[repeats->count++] = seen[i];
        }
        seen[i + 1] = losing_board_after(&seen[i], claim->prior_moves[i]);
    }
}

ClaimGoals claim_goals(const ProofClaim *claim) {
    Position position = claim_position(claim);
    Color waiting = opponent_of(position.side);
    bool is_draw = claim->verdict == VERDICT_DRAW;
    Goal first = {claim->verdict == VERDICT_LOSS ? waiting : position.side, !is_draw};
    return (ClaimGoals){losing_board_of(&position),
                        clock_of(&position),
                        is_draw ? 2 : 1,
                        {first, {waiting, false}}};
}

bool repeats_have(const RepeatedBoards *repeats, const LosingBoard *board) {
    return count_among(repeats->boards, repeats->count, board) > 0;
}

void raw_proof_free(RawProof *raw) {
    free(raw->claims);
    free(raw->moves);
    free(raw->loans);
    *raw = (RawProof){0};
}

void proof_free(Proof *proof) {
    if (proof) {
        raw_proof_free(&proof->raw);
        proof_index_free(&proof->index);
        free(proof->nodes);
        free(proof->children);
        free(proof->loan_sizes);
        if (proof->earlier.file) {
            fclose(proof->earlier.file);
        }
        if (proof->finder) {
            proof->finder->free(proof->finder);
        }
        free(proof);
    }
}

uint32_t proof_find(const Proof *proof, const LosingBoard *board, Goal goal, int clock) {
    uint32_t number = proof_index_find(&proof->index, board, goal);
    return number != NO_PROOF_NODE && goal_is_met(goal, proof->nodes[number].limit, clock)
               ? number
               : NO_PROOF_NODE;
}

uint32_t proof_root(const Proof *proof, const ProofClaim *claim) {
    ClaimGoals root = claim_goals(claim);
    return proof_index_find(&proof->index, &root.board, root.goals[0]);
}

LosingMove proof_move(const Proof *proof, uint32_t number) {
    const ProofNode *node = &proof->nodes[number];
    uint32_t best = node->first_move;
    for (uint32_t i = best + 1; i < node->first_move + node->move_count; i++) {
        if (proof->nodes[proof->children[i]].plies > proof->nodes[proof->children[best]].plies) {
            best = i;
        }
    }
    return proof->raw.moves[best];
}

bool proof_size(const Proof *proof, uint32_t number, uint32_t *size, Error *error) {
    // Both arrays are as large as the proof, but only the pages that are touched cost time.
    Bitboard *seen = calloc(proof->index.count / 64 + 1, sizeof *seen);
    uint32_t *queue = reallocarray(NULL, proof->index.count, sizeof *queue);
    bool has_room = seen && queue;
    *size = 0;
    if (has_room) {
        queue[(*size)++] = number;
        seen[number / 64] = bb_of((int)(number % 64));
    }
    for (uint32_t done = 0; done < *size; done++) {
        const ProofNode *node = &proof->nodes[queue[done]];
        for (uint32_t i = 0; i < node->move_count; i++) {
            uint32_t child = proof->children[node->first_move + i];
            Bitboard bit = bb_of((int)(child % 64));
            if (!(seen[child / 64] & bit)) {
                seen[child / 64] |= bit;
                queue[(*size)++] = child;
            }
        }
    }
    free(seen);
    free(queue);
    return has_room || FAIL_MEMORY(error);
}

bool proof_look_up(const Proof *proof, const LosingBoard *board, Goal goal, int clock,
                   ProofHit *hit) {
    if (proof->finder) {
        return proof->finder->find(proof->finder, board, goal, clock, hit);
    }
    uint32_t number = proof_find(proof, board, goal, clock);
    if (number == NO_PROOF_NODE) {
        return false;
    }
    const ProofNode *node = &proof->nodes[number];
    *hit = (ProofHit){.move = proof_move(proof, number),
                      .limit = node->limit,
                      .plies = node->plies,
                      .needs_tables = node->needs_tables,
                      .is_lower_bound = proof_is_lower_bound(node, clock),
                      .proof = proof,
                      .number = number};
    return true;
}

bool proof_set_find(ProofSet set, const LosingBoard *board, Goal goal, int clock, ProofHit *hit) {
    bool is_found = false;
    for (int i = 0; i < set.count; i++) {
        ProofHit found;
        if (proof_may_show(set.proofs[i], goal) &&
            proof_look_up(set.proofs[i], board, goal, clock, &found) &&
            (!is_found || found.plies < hit->plies)) {
            *hit = found;
            is_found = true;
        }
    }
    return is_found;
}
