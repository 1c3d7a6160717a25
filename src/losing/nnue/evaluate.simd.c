// The forward pass of the NNUE, in integers. The layers' arithmetic comes first, in AVX2 and again
// in plain C. Both give the same bits for any weights, so a search does not depend on the
// processor.
#include "losing/nnue/evaluate.h"

// Features to add or to remove, each a row of the feature transformer's weights.
typedef struct FeatureList {
    int count;
    uint16_t features[FEATURE_COUNT];
} FeatureList;

#ifdef SIMD_AVX2

// The accumulator is updated in tiles, each of as many sums as stay in registers.
enum { SUM_LANES = 16, TILE_VECTORS = 4, TILE_PAIRS = SUM_LANES * TILE_VECTORS, UNIT_LANES = 32 };

ALWAYS_INLINE __m256i load(const void *values) {
    return _mm256_loadu_si256((const __m256i_u *)values);
}

ALWAYS_INLINE void store(void *values, __m256i vector) {
    _mm256_storeu_si256((__m256i_u *)values, vector);
}

typedef struct SumTile {
    __m256i even[TILE_VECTORS];
    __m256i odd[TILE_VECTORS];
} SumTile;

ALWAYS_INLINE void update_tile(SumTile *tile, const Network *network, int first,
                               const FeatureList *rows, bool adds) {
    for (int row = 0; row < rows->count; row++) {
        const int8_t *weights = &network->transformer_weights[rows->features[row]][2 * first];
#pragma GCC unroll 4
        for (int i = 0; i < TILE_VECTORS; i++) {
            __m256i pairs = load(weights + 2 * SUM_LANES * i);
            __m256i even = _mm256_maddubs_epi16(_mm256_set1_epi16(1), pairs);
            __m256i odd = _mm256_srai_epi16(pairs, 8);
            tile->even[i] = adds ? _mm256_add_epi16(tile->even[i], even)
                                 : _mm256_sub_epi16(tile->even[i], even);
            tile->odd[i] =
                adds ? _mm256_add_epi16(tile->odd[i], odd) : _mm256_sub_epi16(tile->odd[i], odd);
        }
    }
}

ALWAYS_INLINE void update_accumulator(const Network *network, const FeatureList *added,
                                      const FeatureList *removed, AccumulatorSums *sums) {
    for (int first = 0; first < SUM_PAIRS; first += TILE_PAIRS) {
        SumTile tile;
#pragma GCC unroll 4
        for (int i = 0; i < TILE_VECTORS; i++) {
            tile.even[i] = load(sums->even + first + SUM_LANES * i);
            tile.odd[i] = load(sums->odd + first + SUM_LANES * i);
        }
        update_tile(&tile, network, first, added, true);
        update_tile(&tile, network, first, removed, false);
#pragma GCC unroll 4
        for (int i = 0; i < TILE_VECTORS; i++) {
            store(sums->even + first + SUM_LANES * i, tile.even[i]);
            store(sums->odd + first + SUM_LANES * i, tile.odd[i]);
        }
    }
}

ALWAYS_INLINE __m256i load_clipped(const int16_t *sums) {
    return _mm256_min_epi16(_mm256_max_epi16(load(sums), _mm256_setzero_si256()),
                            _mm256_set1_epi16(INT8_MAX));
}

ALWAYS_INLINE __m256i multiply_halves(const int16_t *sums) {
    return _mm256_mulhrs_epi16(_mm256_slli_epi16(load_clipped(sums), 8),
                               load_clipped(sums + SUM_PAIRS / 2));
}

// Clipped ReLU, and then the pairwise product of the accumulator's halves.
ALWAYS_INLINE void find_units(const AccumulatorSums *sums, uint8_t *units) {
#pragma GCC unroll 4
    for (int i = 0; i < UNIT_COUNT / 2; i += SUM_LANES) {
        store(units + 2 * i, _mm256_or_si256(multiply_halves(sums->even + i),
                                             _mm256_slli_epi16(multiply_halves(sums->odd + i), 8)));
    }
}

// Units stay below 127, so that two products fit in 16 bits.
ALWAYS_INLINE __m256i add_products(__m256i sums, __m256i units, const int8_t *weights) {
    return _mm256_add_epi32(
        sums, _mm256_madd_epi16(_mm256_maddubs_epi16(units, load(weights)), _mm256_set1_epi16(1)));
}

ALWAYS_INLINE void hidden_layer(const ValueHead *head, const uint8_t *units, int32_t *hidden) {
    __m256i low = _mm256_setzero_si256();
    __m256i high = low;
#pragma GCC unroll 4
    for (int group = 0; group < UNIT_COUNT / UNITS_PER_GROUP; group++) {
        int32_t four;
        memcpy(&four, units + UNITS_PER_GROUP * group, sizeof four);
        low = add_products(low, _mm256_set1_epi32(four), head->hidden_weights[group][0]);
        high = add_products(high, _mm256_set1_epi32(four),
                            head->hidden_weights[group][HIDDEN_SIZE / 2]);
    }
    store(hidden, low);
    store(hidden + HIDDEN_SIZE / 2, high);
}

ALWAYS_INLINE int dot_units(const uint8_t *units, const int8_t *weights) {
    __m256i sums = _mm256_setzero_si256();
#pragma GCC unroll 8
    for (int i = 0; i < UNIT_COUNT; i += UNIT_LANES) {
        sums = add_products(sums, load(units + i), weights + i);
    }
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    __m128i two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64(two, 32)));
}

#else

ALWAYS_INLINE void add_rows(const Network *network, const FeatureList *rows, int sign,
                            AccumulatorSums *restrict sums) {
    for (int row = 0; row < rows->count; row++) {
        const int8_t *weights = network->transformer_weights[rows->features[row]];
        for (int i = 0; i < SUM_PAIRS; i++) {
            int16_t pair;
            memcpy(&pair, weights + 2 * i, sizeof pair);
            sums->even[i] = (int16_t)(sums->even[i] + sign * (int8_t)pair);
            sums->odd[i] = (int16_t)(sums->odd[i] + sign * (pair >> 8));
        }
    }
}

ALWAYS_INLINE void update_accumulator(const Network *network, const FeatureList *added,
                                      const FeatureList *removed, AccumulatorSums *sums) {
    add_rows(network, added, 1, sums);
    add_rows(network, removed, -1, sums);
}

ALWAYS_INLINE uint8_t multiply_halves(const int16_t *sums) {
    int product = clamp_int(sums[0], 0, INT8_MAX) * clamp_int(sums[SUM_PAIRS / 2], 0, INT8_MAX);
    return (uint8_t)((product + TRANSFORMER_ONE / 2) / TRANSFORMER_ONE);
}

ALWAYS_INLINE void find_units(const AccumulatorSums *restrict sums, uint8_t *restrict units) {
    for (int i = 0; i < UNIT_COUNT / 2; i++) {
        units[2 * i] = multiply_halves(sums->even + i);
        units[2 * i + 1] = multiply_halves(sums->odd + i);
    }
}

ALWAYS_INLINE void hidden_layer(const ValueHead *head, const uint8_t *units,
                                int32_t *restrict hidden) {
    memset(hidden, 0, HIDDEN_SIZE * sizeof *hidden);
    for (int group = 0; group < UNIT_COUNT / UNITS_PER_GROUP; group++) {
        const uint8_t *four = units + UNITS_PER_GROUP * group;
        for (int i = 0; i < HIDDEN_SIZE; i++) {
            const int8_t *weights = head->hidden_weights[group][i];
            hidden[i] += four[0] * weights[0] + four[1] * weights[1] + four[2] * weights[2] +
                         four[3] * weights[3];
        }
    }
}

ALWAYS_INLINE int dot_units(const uint8_t *units, const int8_t *weights) {
    int sum = 0;
    for (int i = 0; i < UNIT_COUNT; i++) {
        sum += units[i] * weights[i];
    }
    return sum;
}

#endif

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

ALWAYS_INLINE unsigned find_changed_planes(const Bitboard *before, const Bitboard *now) {
    unsigned changed_planes = 0;
#pragma GCC unroll 32
    for (int plane = 0; plane < FEATURE_PLANES; plane++) {
        changed_planes |= (unsigned)(now[plane] != before[plane]) << plane;
    }
    return changed_planes;
}

ALWAYS_INLINE void list_changes(const Bitboard *before, const Bitboard *now, int flip,
                                FeatureList *added, FeatureList *removed) {
    unsigned changed_planes = find_changed_planes(before, now);
    int added_count = 0;
    int removed_count = 0;
    for (; changed_planes; changed_planes &= changed_planes - 1) {
        int plane = __builtin_ctz(changed_planes);
        added_count += list_features(now[plane] & ~before[plane], 64 * plane + flip,
                                     added->features + added_count);
        removed_count += list_features(before[plane] & ~now[plane], 64 * plane + flip,
                                       removed->features + removed_count);
    }
    added->count = added_count;
    removed->count = removed_count;
}

void SIMD_NAME(nnue_forward)(Evaluator *evaluator, const LosingBoard *board,
                             Activations *activations) {
    Accumulator *accumulator = &evaluator->by_side[board->side];
    features_of(board, &activations->features);
    FeatureList added;
    FeatureList removed;
    list_changes(accumulator->features.planes, activations->features.planes,
                 features_flip(board->side), &added, &removed);
    accumulator->features = activations->features;
    update_accumulator(evaluator->network, &added, &removed, &accumulator->sums);
    find_units(&accumulator->sums, activations->units);
    activations->head = &evaluator->network->value_heads[network_phase(board)];
}

ALWAYS_INLINE int16_t score_of(const ValueHead *head, const uint8_t *units) {
    int32_t hidden[HIDDEN_SIZE];
    hidden_layer(head, units, hidden);
    int32_t output = head->output_bias * HIDDEN_ONE;
    for (int i = 0; i < HIDDEN_SIZE; i++) {
        int32_t sum = (hidden[i] >> HIDDEN_SHIFT) + head->hidden_biases[i];
        output += clamp_int(sum, 0, HIDDEN_ONE) * head->output_weights[i];
    }
    int score = output / (HIDDEN_ONE * OUTPUT_WEIGHT_ONE / CENTIPAWNS_PER_LOGIT);
    return (int16_t)clamp_int(score, -MAX_NETWORK_SCORE, MAX_NETWORK_SCORE);
}

// Two to the power of the head's output, interpolated linearly between whole powers.
ALWAYS_INLINE uint8_t uncertainty_of(const ValueHead *head, const uint8_t *units,
                                     Deviation direction) {
    enum { MOST_HALVINGS = 8 };
    int logarithm = head->uncertainty_biases[direction] +
                    dot_units(units, head->uncertainty_weights[direction]);
    int raised = max_int(0, min_int(logarithm, LOGIT_ONE) + MOST_HALVINGS * LOGIT_ONE);
    int size = CENTIPAWNS_PER_LOGIT * (LOGIT_ONE + raised % LOGIT_ONE) << raised / LOGIT_ONE;
    return (uint8_t)min_int(size / (LOGIT_ONE << MOST_HALVINGS), UINT8_MAX);
}

Evaluation SIMD_NAME(nnue_value)(const Activations *activations) {
    const ValueHead *head = activations->head;
    const uint8_t *units = activations->units;
    return (Evaluation){score_of(head, units),
                        {uncertainty_of(head, units, FALL), uncertainty_of(head, units, RISE)}};
}

void SIMD_NAME(nnue_policy)(const Network *network, const LosingBoard *board,
                            const Activations *activations, const LosingMoves *list,
                            int *restrict logits) {
    for (int i = 0; i < list->count; i++) {
        MoveFeatures move = features_of_move(board, &activations->features, list->moves[i]);
        logits[i] = network->kind_logits[move.kind] +
                    dot_units(activations->units, network->origin_weights[move.origin]) +
                    dot_units(activations->units, network->target_weights[move.target]);
    }
}
