// The forward pass of the NNUE, in integers. Every path gives the same bits for any weights, so a
// search does not depend on the processor.
#include "losing/nnue/evaluate.h"

#ifdef SIMD_AVX2
#include "losing/nnue/layers_avx2.h"
#elif defined(SIMD_WASM)
#include "losing/nnue/layers_wasm.h"
#else
#include "losing/nnue/layers_portable.h"
#endif

#ifdef SIMD_AVX512

// Returns the number of features. It may write up to 32 more.
ALWAYS_INLINE int list_features(Bitboard squares, int first_feature, uint16_t *features) {
    const int64_t eight = 0x0706050403020100;
    Vector indices = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7) * 0x0808080808080808 + eight;
    Vector listed = _mm512_maskz_compress_epi8(squares, indices);
    Vector first = _mm512_set1_epi16((int16_t)first_feature);
    store(features, _mm512_cvtepu8_epi16(_mm512_castsi512_si256(listed)) ^ first);
    if (bb_count(squares) > SUM_LANES) {
        store(features + SUM_LANES,
              _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(listed, 1)) ^ first);
    }
    return bb_count(squares);
}

#else

// Returns the number of features. It may write a few more, to avoid a mispredicted loop exit.
ALWAYS_INLINE int list_features(Bitboard squares, int first_feature, uint16_t *features) {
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

#endif

ALWAYS_INLINE uint64_t find_changed_planes(const Bitboard *before, const Bitboard *now) {
    uint64_t changed_planes = 0;
#pragma GCC unroll 64
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        changed_planes |= (uint64_t)(now[plane] != before[plane]) << plane;
    }
    return changed_planes;
}

ALWAYS_INLINE void list_changes(const Bitboard *before, const Bitboard *now, int flip,
                                FeatureChanges *changes) {
    enum { PADDING_AT_ONCE = 16 };
    uint64_t changed_planes = find_changed_planes(before, now);
    int added_count = 0;
    int removed_count = 0;
    for (; changed_planes; changed_planes &= changed_planes - 1) {
        int plane = __builtin_ctzll(changed_planes);
        added_count += list_features(now[plane] & ~before[plane], 64 * plane + flip,
                                     changes->added + added_count);
        removed_count += list_features(before[plane] & ~now[plane], 64 * plane + flip,
                                       changes->removed + removed_count);
    }
    changes->added_count = added_count;
    changes->removed_count = removed_count;
    changes->count = max_int(added_count, removed_count);
    uint16_t *shorter = added_count < removed_count ? changes->added : changes->removed;
    int padded = min_int(added_count, removed_count);
    do {
        for (int i = 0; i < PADDING_AT_ONCE; i++) {
            shorter[padded + i] = NO_FEATURE;
        }
        padded += PADDING_AT_ONCE;
    } while (padded < changes->count);
}

static void forward(Evaluator *evaluator, const LosingBoard *board, bool defends,
                    Activations *activations) {
    Accumulator *accumulator = &evaluator->by_side[board->side];
    features_of(board, defends, &activations->features);
    FeatureChanges changes;
    list_changes(accumulator->planes, activations->features.planes, features_flip(board->side),
                 &changes);
    memcpy(accumulator->planes, activations->features.planes, sizeof accumulator->planes);
    const Network *network = evaluator->network;
    for (int slab = 0; slab < network->slab_count; slab++) {
        update_slab(&network->slabs[slab], &changes, &accumulator->slabs[slab],
                    activations->units[slab]);
    }
    activations->network = network;
    activations->inference = evaluator->inference;
    activations->phase = network_phase(board);
}

ALWAYS_INLINE void read_units(const Activations *activations, ReadoutSums *sums) {
    memset(sums->hidden, 0, sizeof sums->hidden);
    DotProduct fall = {0};
    DotProduct rise = {0};
    const Network *network = activations->network;
    for (int slab = 0; slab < network->slab_count; slab++) {
        const SlabReadout *readout = &network->slabs[slab].readouts[activations->phase];
        const uint8_t *units = activations->units[slab];
        add_hidden_sums(readout, units, sums->hidden);
        fall = dot_add(fall, units, readout->uncertainty_weights[FALL]);
        rise = dot_add(rise, units, readout->uncertainty_weights[RISE]);
    }
    sums->uncertainty[FALL] = dot_total(fall);
    sums->uncertainty[RISE] = dot_total(rise);
}

// A negative sum is clipped to 0, but still has a square.
ALWAYS_INLINE int16_t score_of(const ValueHead *head, const int32_t *hidden) {
    uint32_t pairs[HIDDEN_SIZE];
    int32_t output = head->output_bias * HIDDEN_ONE;
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        int32_t sum = (hidden[i] >> head->hidden_shifts[i]) + head->hidden_biases[i];
        sum = clamp_int(sum, -HIDDEN_ONE, HIDDEN_ONE);
        pairs[i] = (uint32_t)max_int(sum, 0) | (uint32_t)(sum * sum) / HIDDEN_ONE << 16;
        output += max_int(sum, 0) * head->output_weights[i];
    }
    int32_t second[SECOND_SIZE];
    find_second_sums(head, pairs, second);
    for (int i = 0; i < SECOND_SIZE; i++) {
        int32_t sum = second[i] + head->second_biases[i] * HIDDEN_ONE;
        uint32_t clipped = (uint32_t)clamp_int(sum, 0, HIDDEN_ONE * HIDDEN_ONE);
        output += (int32_t)(clipped / HIDDEN_ONE) * head->second_outputs[i];
    }
    int score = output / (HIDDEN_ONE * OUTPUT_WEIGHT_ONE / CENTIPAWNS_PER_LOGIT);
    return (int16_t)clamp_int(score, -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
}

// Two to the power of the head's output, interpolated linearly between whole powers.
ALWAYS_INLINE uint8_t uncertainty_of(const ValueHead *head, const ReadoutSums *sums,
                                     Deviation direction) {
    enum { MOST_HALVINGS = 8 };
    int logarithm = head->uncertainty_biases[direction] + sums->uncertainty[direction];
    int raised = max_int(0, min_int(logarithm, LOGIT_ONE) + MOST_HALVINGS * LOGIT_ONE);
    int size = CENTIPAWNS_PER_LOGIT * (LOGIT_ONE + raised % LOGIT_ONE) << raised / LOGIT_ONE;
    return (uint8_t)min_int(size / (LOGIT_ONE << MOST_HALVINGS), UINT8_MAX);
}

static Evaluation value(const Activations *activations) {
    const ValueHead *head = &activations->network->value_heads[activations->phase];
    ReadoutSums sums;
    read_units(activations, &sums);
    return (Evaluation){score_of(head, sums.hidden),
                        {uncertainty_of(head, &sums, FALL), uncertainty_of(head, &sums, RISE)}};
}

static void policy(const LosingBoard *board, const Activations *activations,
                   const LosingMoves *list, int *restrict logits) {
    const Network *network = activations->network;
    for (int i = 0; i < list->count; i++) {
        MoveFeatures move = features_of_move(board, &activations->features, list->moves[i]);
        const uint8_t *units = activations->units[0];
        DotProduct origin = dot_add((DotProduct){0}, units, network->origin_weights[move.origin]);
        logits[i] = network->kind_logits[move.kind] +
                    dot_total(dot_add(origin, units, network->target_weights[move.target]));
    }
}

static void readout(const Activations *activations, ReadoutSums *sums) {
    read_units(activations, sums);
}

const Inference SIMD_NAME(INFERENCE) = {forward, readout, value, policy};
