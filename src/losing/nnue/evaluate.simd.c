#include "losing/nnue/evaluate.h"

#include "losing/nnue/layers.h"

// Writes a few rows whether or not there are so many, as the loop's end would be mispredicted.
ALWAYS_INLINE int list_rows(Bits64 squares, int first_feature, uint16_t *features) {
    enum { AT_ONCE = 3 };
    int count = bits64_count(squares);
    do {
#pragma GCC unroll 4
        for (int i = 0; i < AT_ONCE; i++) {
            *features++ = (uint16_t)(first_feature ^ bits64_first(squares | bits64_of(63)));
            squares &= squares - 1;
        }
    } while (squares);
    return count;
}

ALWAYS_INLINE unsigned find_changed_planes(const Bits64 *before, const Bits64 *now) {
    unsigned changed_planes = 0;
#pragma GCC unroll 32
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        changed_planes |= (unsigned)(now[plane] != before[plane]) << plane;
    }
    return changed_planes;
}

ALWAYS_INLINE void list_changes(const Bits64 *before, const Bits64 *now, int flip, Rows *added,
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

void SIMD_NAME(evaluate_look)(Evaluator *evaluator, const LosingBoard *board,
                              Impression *impression) {
    Accumulator *accumulator = &evaluator->by_side[board->side];
    features_of(board, &impression->features);
    Rows added;
    Rows removed;
    list_changes(accumulator->features.planes, impression->features.planes,
                 features_flip(board->side), &added, &removed);
    accumulator->features = impression->features;
    change_sums(evaluator->network, &added, &removed, &accumulator->sums);
    find_units(&accumulator->sums, impression->units);
    impression->head = &evaluator->network->heads[network_phase(board)];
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
ALWAYS_INLINE uint8_t swing_of(const NetworkHead *head, const uint8_t *units, Swing swing) {
    enum { MOST_HALVINGS = 8 };
    int logarithm = head->swing_biases[swing] + weigh_units(units, head->swing_weights[swing]);
    int raised = max_int(0, min_int(logarithm, RATING_ONE) + MOST_HALVINGS * RATING_ONE);
    int size = CENTIPAWNS_PER_LOGIT * (RATING_ONE + raised % RATING_ONE) << raised / RATING_ONE;
    return (uint8_t)min_int(size / (RATING_ONE << MOST_HALVINGS), UINT8_MAX);
}

Appraisal SIMD_NAME(evaluate_position)(const Impression *impression) {
    const NetworkHead *head = impression->head;
    const uint8_t *units = impression->units;
    return (Appraisal){score_of(head, units),
                       {swing_of(head, units, FALL), swing_of(head, units, RISE)}};
}

void SIMD_NAME(evaluate_moves)(const Network *network, const LosingBoard *board,
                               const Impression *impression, const LosingMoves *list,
                               int *restrict ratings) {
    for (int i = 0; i < list->count; i++) {
        MoveFeatures move = features_of_move(board, &impression->features, list->moves[i]);
        ratings[i] = network->kind_ratings[move.kind] +
                     weigh_units(impression->units, network->origin_weights[move.origin]) +
                     weigh_units(impression->units, network->target_weights[move.target]);
    }
}
