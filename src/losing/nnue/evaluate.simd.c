#include "losing/nnue/evaluate.h"

#include "losing/nnue/layers.h"

// Writes a few rows whether or not there are so many, as the loop's end would be mispredicted.
ALWAYS_INLINE int list_rows(Bitboard squares, int first_feature, uint16_t *features) {
    enum { AT_ONCE = 3 };
    int count = bb_count(squares);
    do {
#pragma GCC unroll 4
        for (int i = 0; i < AT_ONCE; i++) {
            *features++ = (uint16_t)(first_feature ^ bb_first(squares | bb_of(63)));
            squares &= squares - 1;
        }
    } while (squares);
    return count;
}

ALWAYS_INLINE unsigned find_changed_planes(const Bitboard *before, const Bitboard *now) {
    unsigned changed_planes = 0;
#pragma GCC unroll 32
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        changed_planes |= (unsigned)(now[plane] != before[plane]) << plane;
    }
    return changed_planes;
}

ALWAYS_INLINE void list_changes(const Bitboard *before, const Bitboard *now, int flip, Rows *added,
                                Rows *removed) {
    unsigned changed_planes = find_changed_planes(before, now);
    int added_count = 0;
    int removed_count = 0;
    for (; changed_planes; changed_planes &= changed_planes - 1) {
        int plane = __builtin_ctz(changed_planes);
        added_count += list_rows(now[plane] & ~before[plane], 64 * plane + flip,
                                 added->features + added_count);
        removed_count += list_rows(before[plane] & ~now[plane], 64 * plane + flip,
                                   removed->features + removed_count);
    }
    added->count = added_count;
    removed->count = removed_count;
}

void SIMD_NAME(nnue_forward)(Evaluator *evaluator, const LosingBoard *board,
                             Activations *activations) {
    Accumulator *accumulator = &evaluator->by_side[board->side];
    features_of(board, &activations->features);
    Rows added;
    Rows removed;
    list_changes(accumulator->features.planes, activations->features.planes,
                 features_flip(board->side), &added, &removed);
    accumulator->features = activations->features;
    change_sums(evaluator->network, &added, &removed, &accumulator->sums);
    find_units(&accumulator->sums, activations->units);
    activations->head = &evaluator->network->heads[network_phase(board)];
}

ALWAYS_INLINE int16_t score_of(const NetworkHead *head, const uint8_t *units) {
    int32_t inner[INNER_SIZE];
    weigh_for_inner(head, units, inner);
    int32_t output = head->output_bias * INNER_ONE;
    for (int i = 0; i < INNER_SIZE; i++) {
        int32_t sum = (inner[i] >> INNER_SHIFT) + head->inner_biases[i];
        output += clamp_int(sum, 0, INNER_ONE) * head->output_weights[i];
    }
    int score = output / (INNER_ONE * OUTPUT_WEIGHT_ONE / CENTIPAWNS_PER_LOGIT);
    return (int16_t)clamp_int(score, -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
}

// A straight line joins the powers of two.
ALWAYS_INLINE uint8_t swing_of(const NetworkHead *head, const uint8_t *units, Deviation swing) {
    enum { MOST_HALVINGS = 8 };
    int logarithm =
        head->uncertainty_biases[swing] + weigh_units(units, head->uncertainty_weights[swing]);
    int raised = max_int(0, min_int(logarithm, LOGIT_ONE) + MOST_HALVINGS * LOGIT_ONE);
    int size = CENTIPAWNS_PER_LOGIT * (LOGIT_ONE + raised % LOGIT_ONE) << raised / LOGIT_ONE;
    return (uint8_t)min_int(size / (LOGIT_ONE << MOST_HALVINGS), UINT8_MAX);
}

Evaluation SIMD_NAME(nnue_value)(const Activations *activations) {
    const NetworkHead *head = activations->head;
    const uint8_t *units = activations->units;
    return (Evaluation){score_of(head, units),
                        {swing_of(head, units, FALL), swing_of(head, units, RISE)}};
}

void SIMD_NAME(nnue_policy)(const Network *network, const LosingBoard *board,
                            const Activations *activations, const LosingMoves *list,
                            int *restrict ratings) {
    for (int i = 0; i < list->count; i++) {
        MoveFeatures move = features_of_move(board, &activations->features, list->moves[i]);
        ratings[i] = network->kind_ratings[move.kind] +
                     weigh_units(activations->units, network->origin_weights[move.origin]) +
                     weigh_units(activations->units, network->target_weights[move.target]);
    }
}
