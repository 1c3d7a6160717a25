#include "losing/proof/index.h"

#include "base/array.h"
#include "base/pages.h"

enum { FIRST_SLOTS = 1024 };

// On each square, three bitboards encode the role. The fourth marks Black's men, and the en passant
// square, which is empty.
static ProofKey key_of(const LosingBoard *board, Goal goal) {
    const Planes *men = &board->men;
    return (ProofKey){{men->diagonal | men->knights, men->straight | men->kings,
                       men->pawns | men->knights | men->kings,
                       men->colors[BLACK] | losing_en_passant(board)},
                      board->side | goal.side << 1 | (unsigned)goal.is_win << 2};
}

LosingBoard proof_index_board(const ProofIndex *index, uint32_t number) {
    const Bitboard *planes = index->keys[number].planes;
    Bitboard occupied = planes[0] | planes[1] | planes[2];
    Bitboard passed = planes[3] & ~occupied;
    return (LosingBoard){
        .men = {.colors = {occupied & ~planes[3], occupied & planes[3]},
                .pawns = planes[2] & ~planes[0] & ~planes[1],
                .knights = planes[2] & planes[0],
                .diagonal = planes[0] & ~planes[2],
                .straight = planes[1] & ~planes[2],
                .kings = planes[2] & planes[1]},
        .side = (Color)(index->keys[number].sides & 1),
        .en_passant = passed ? bb_first(passed) : NO_SQUARE,
    };
}

void proof_index_free(ProofIndex *index) {
    free(index->keys);
    pages_free(index->slots, index->slot_count * sizeof *index->slots);
    *index = (ProofIndex){0};
}

// The goal is left out, so that asking about each side's win touches the same memory.
static size_t first_slot(const ProofIndex *index, const ProofKey *key) {
    return (XXH3_64bits(key->planes, sizeof key->planes) + (key->sides & 1)) &
           (index->slot_count - 1);
}

// The slot that holds the key, or the empty one where it belongs.
static uint32_t *slot_of(const ProofIndex *index, const ProofKey *wanted) {
    for (size_t i = first_slot(index, wanted);; i = (i + 1) & (index->slot_count - 1)) {
        uint32_t *slot = &index->slots[i];
        if (!*slot || memcmp(&index->keys[*slot - 1], wanted, sizeof *wanted) == 0) {
            return slot;
        }
    }
}

void proof_index_prefetch(const ProofIndex *index, const LosingBoard *board) {
    ProofKey wanted = key_of(board, (Goal){0});
    __builtin_prefetch(&index->slots[first_slot(index, &wanted)]);
}

uint32_t proof_index_find(const ProofIndex *index, const LosingBoard *board, Goal goal) {
    ProofKey wanted = key_of(board, goal);
    return index->count ? *slot_of(index, &wanted) - 1 : NO_PROOF_NODE;
}

bool proof_index_reserve(ProofIndex *index, size_t count, Error *error) {
    size_t slot_count = index->slot_count ? index->slot_count : FIRST_SLOTS;
    while (slot_count < 2 * count) {
        slot_count *= 2;
    }
    if (slot_count == index->slot_count) {
        return true;
    }
    uint32_t *slots = pages_new(slot_count * sizeof *slots);
    if (!slots) {
        return FAIL_MEMORY(error);
    }
    pages_free(index->slots, index->slot_count * sizeof *slots);
    index->slots = slots;
    index->slot_count = slot_count;
    for (uint32_t number = 0; number < index->count; number++) {
        size_t i = first_slot(index, &index->keys[number]);
        while (slots[i]) {
            i = (i + 1) & (slot_count - 1);
        }
        slots[i] = number + 1;
    }
    return true;
}

bool proof_index_add(ProofIndex *index, const LosingBoard *board, Goal goal, uint32_t *number,
                     Error *error) {
    if (index->count >= MAX_PROOF_NODES) {
        return FAIL(error, "a proof holds at most %d positions", MAX_PROOF_NODES);
    }
    if (!ARRAY_RESERVE(index->keys, index->capacity, index->count + 1)) {
        return FAIL_MEMORY(error);
    }
    if (!proof_index_reserve(index, index->count + 1, error)) {
        return false;
    }
    index->keys[index->count] = key_of(board, goal);
    uint32_t *slot = slot_of(index, &index->keys[index->count]);
    *slot = *slot ? *slot : ++index->count;
    *number = *slot - 1;
    return true;
}
