// The layout of a segment's blocks, which its writer and its reader share.
//
// Facts:    for each game, six bytes of id and six of moment, speed and result.
// A bucket: a varint and so many short postings; then the whole terms. Each has its key in eight
//           bytes and the size of its groups as a varint. A group is a MoveCode, a byte of result,
//           a varint and so many ordinals.
#pragma once

#include "library/segment.h"

enum {
    FACT_FIELD_SIZE = 6,
    FACTS_SIZE = 2 * FACT_FIELD_SIZE,
    SHORT_POSTING_SIZE = 4,
    TERM_KEY_SIZE = 8,
    // A segment's blocks are numbered: first the facts, and then the buckets.
    FIRST_BUCKET = MAX_SEGMENT_GAMES / FACTS_PER_BLOCK,
    BLOCK_NUMBER_BITS = 16,
    MAX_BUCKET_BITS = BLOCK_NUMBER_BITS - 1,
};

static inline int64_t block_id(const IndexSegment *segment, int number) {
    return (int64_t)((uint64_t)segment->id << BLOCK_NUMBER_BITS) + number;
}

static inline int bucket_of(const IndexSegment *segment, uint64_t key) {
    return (int)key_scale(key, (size_t)1 << segment->bucket_bits);
}

// A short posting is the low half of the key, with the ordinal in place of these bits.
static inline uint32_t ordinal_mask(const IndexSegment *segment) {
    return (UINT32_C(1) << g_bit_storage((gulong)segment->games - 1)) - 1;
}

static inline void pack_facts(GString *out, const GameFacts *facts) {
    pack_number(out, (uint64_t)facts->placing.id, FACT_FIELD_SIZE);
    pack_number(out, (uint64_t)facts->placing.moment << 8 | facts->speed << 2 | facts->result,
                FACT_FIELD_SIZE);
}

// Two whole words are quicker to load than two fields.
static inline GameFacts facts_at(const uint8_t *bytes) {
    uint64_t id = number_at(bytes, 8) << 16 >> 16;
    uint64_t rest = number_at(bytes + FACTS_SIZE - 8, 8) >> 16;
    return (GameFacts){
        {(Moment)(rest >> 8), (int64_t)id}, (Result)(rest & 3), (Speed)(rest >> 2 & 7)};
}
