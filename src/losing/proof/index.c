#include "losing/proof/index.h"

#include "base/array.h"
#include "base/pages.h"
#include "rules/losing/rules.h"

enum { FIRST_SLOTS = 1024 };

// Three planes spell a role. The fourth marks Black's men and, on an empty square, en passant.
static Case case_of(const LosingBoard *board, Goal goal) {
    const Planes *men = &board->men;
    return (Case){{men->diagonal | men->knights, men->straight | men->kings,
                   men->pawns | men->knights | men->kings,
                   men->colors[BLACK] | losing_en_passant(board)},
                  board->side | goal.side << 1 | (unsigned)goal.is_win << 2};
}

LosingBoard proof_index_board(const ProofIndex *cases, uint32_t number) {
    const Bitboard *planes = cases->items[number].planes;
    Bitboard occupied = planes[0] | planes[1] | planes[2];
    Bitboard passed = planes[3] & ~occupied;
    return (LosingBoard){
        .men = {.colors = {occupied & ~planes[3], occupied & planes[3]},
                .pawns = planes[2] & ~planes[0] & ~planes[1],
                .knights = planes[2] & planes[0],
                .diagonal = planes[0] & ~planes[2],
                .straight = planes[1] & ~planes[2],
                .kings = planes[2] & planes[1]},
        .side = (Color)(cases->items[number].sides & 1),
        .en_passant = passed ? bb_first(passed) : NO_SQUARE,
    };
}

static Position position_of_case(const Case *item, int clock) {
    static const Role ROLES[8] = {NO_ROLE, BISHOP, ROOK, QUEEN, PAWN, KNIGHT, KING};
    Position position = {
        .rules = &LOSING_RULES, .side = (Color)(item->sides & 1), .clock = clock, .number = 1};
    for (int index = 0; index < 64; index++) {
        unsigned code = 0;
        for (int plane = 0; plane < COUNT_OF(item->planes); plane++) {
            code |= (item->planes[plane] >> index & 1) << plane;
        }
        if (code & 7) {
            position.squares[square_of_index64(index)] = piece_of(code >> 3, ROLES[code & 7]);
        } else if (code) {
            position.en_passant = (uint8_t)(1 << (index & 7));
        }
    }
    return position;
}

Position proof_index_position(const ProofIndex *cases, uint32_t number, int clock) {
    return position_of_case(&cases->items[number], clock);
}

Position position_of_board(const LosingBoard *board, int clock) {
    Case item = case_of(board, (Goal){0});
    return position_of_case(&item, clock);
}

void proof_index_free(ProofIndex *cases) {
    free(cases->items);
    pages_free(cases->slots, cases->slot_count * sizeof *cases->slots);
    *cases = (ProofIndex){0};
}

// The goal is left out, so that asking about each side's win touches the same memory.
static size_t first_slot(const ProofIndex *cases, const Case *item) {
    return (XXH3_64bits(item->planes, sizeof item->planes) + (item->sides & 1)) &
           (cases->slot_count - 1);
}

// The slot that holds the case, or the empty one where it belongs.
static uint32_t *slot_of(const ProofIndex *cases, const Case *wanted) {
    for (size_t i = first_slot(cases, wanted);; i = (i + 1) & (cases->slot_count - 1)) {
        uint32_t *slot = &cases->slots[i];
        if (!*slot || memcmp(&cases->items[*slot - 1], wanted, sizeof *wanted) == 0) {
            return slot;
        }
    }
}

void proof_index_prefetch(const ProofIndex *cases, const LosingBoard *board) {
    Case wanted = case_of(board, (Goal){0});
    __builtin_prefetch(&cases->slots[first_slot(cases, &wanted)]);
}

uint32_t proof_index_find(const ProofIndex *cases, const LosingBoard *board, Goal goal) {
    Case wanted = case_of(board, goal);
    return cases->count ? *slot_of(cases, &wanted) - 1 : NO_CASE;
}

bool proof_index_expect(ProofIndex *cases, size_t count, Error *error) {
    size_t slot_count = cases->slot_count ? cases->slot_count : FIRST_SLOTS;
    while (slot_count < 2 * count) {
        slot_count *= 2;
    }
    if (slot_count == cases->slot_count) {
        return true;
    }
    uint32_t *slots = pages_new(slot_count * sizeof *slots);
    if (!slots) {
        return FAIL_MEMORY(error);
    }
    pages_free(cases->slots, cases->slot_count * sizeof *slots);
    cases->slots = slots;
    cases->slot_count = slot_count;
    for (uint32_t number = 0; number < cases->count; number++) {
        size_t i = first_slot(cases, &cases->items[number]);
        while (slots[i]) {
            i = (i + 1) & (slot_count - 1);
        }
        slots[i] = number + 1;
    }
    return true;
}

bool proof_index_add(ProofIndex *cases, const LosingBoard *board, Goal goal, uint32_t *number,
                     Error *error) {
    if (cases->count >= MAX_PROOF_NODES) {
        return FAIL(error, "a proof holds at most %d positions", MAX_PROOF_NODES);
    }
    Case *items = array_reserve(cases->items, &cases->capacity, cases->count + 1, sizeof *items);
    if (!items) {
        return FAIL_MEMORY(error);
    }
    cases->items = items;
    if (!proof_index_expect(cases, cases->count + 1, error)) {
        return false;
    }
    items[cases->count] = case_of(board, goal);
    uint32_t *slot = slot_of(cases, &items[cases->count]);
    *slot = *slot ? *slot : ++cases->count;
    *number = *slot - 1;
    return true;
}
