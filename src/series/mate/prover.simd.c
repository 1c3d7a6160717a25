#include "series/mate/prover.h"

#include "base/array.h"
#include "base/random.h"
#include "series/mate/bound.h"

// An entry is a key, with the moves that were left in its lowest bits. Those bits of the key help
// to choose the slot instead, so that none is lost.
enum { MOVES_MASK = 1023, SHARED_DEPTHS = 3 };

struct ProofFrame {
    SeriesBoard board;
    ChessMoves moves;
    MoveCursor cursor;
    Move move; // the one that is being searched
    uint64_t key;
    bool is_open;
    bool is_choosy; // in a first pass, about half of the moves are left to other threads
    bool is_undecided;
};

static uint64_t key_of(const Prover *prover, const SeriesBoard *board, int left) {
    return series_key(board) ^
           random_mix(2 * (uint64_t)(prover->is_exact ? left : 0) + board->side);
}

// Two slots: one keeps the larger proof, and the other the newer.
static _Atomic(uint64_t) *slots_of(const ProofTable *table, uint64_t key) {
    return &table->entries[key % (table->count / 2) * 2];
}

static bool is_proved(const ProofTable *table, uint64_t key, int left) {
    _Atomic(uint64_t) *slots = slots_of(table, key);
    for (int i = 0; i < 2; i++) {
        uint64_t entry = atomic_load_explicit(&slots[i], memory_order_relaxed);
        if ((entry ^ key) <= MOVES_MASK && (int)(entry & MOVES_MASK) >= left) {
            return true;
        }
    }
    return false;
}

static void remember(const ProofTable *table, uint64_t key, int left) {
    _Atomic(uint64_t) *slots = slots_of(table, key);
    bool is_smaller = left < (int)(atomic_load_explicit(slots, memory_order_relaxed) & MOVES_MASK);
    atomic_store_explicit(&slots[is_smaller], (key & ~(uint64_t)MOVES_MASK) | (uint64_t)left,
                          memory_order_relaxed);
}

bool SIMD_NAME(prover_start)(Prover *prover, const ProofRequest *request) {
    ProofFrame *frames =
        array_reserve(prover->frames, &prover->capacity, (size_t)request->moves, sizeof *frames);
    if (!frames) {
        return false;
    }
    prover->frames = frames;
    prover->first_moves = request->first_moves;
    prover->moves = request->moves;
    prover->is_exact = request->is_exact;
    prover->depth = 0;
    frames[0].board = *request->start;
    frames[0].is_open = false;
    return true;
}

static bool is_allowed(const Prover *prover, Move move) {
    return first_moves_allow(prover->first_moves, prover->depth == 0, move);
}

static bool has_mating_check(const Prover *prover, ProofFrame *frame, Referee *referee,
                             Budget *budget) {
    MoveCursor cursor = move_cursor_of(&frame->board, &frame->moves.checks);
    budget_spend(budget, cursor.remaining);
    while (move_cursor_next(&cursor, &frame->move)) {
        Decision mates = budget->is_spent && referee->work > 0
                             ? DECISION_OPEN
                             : check_mates(referee, &frame->board, frame->move, budget);
        if (mates == DECISION_YES && is_allowed(prover, frame->move)) {
            return true;
        }
        frame->is_undecided |= mates == DECISION_OPEN;
    }
    return false;
}

// Returns whether the frame's position has a mate in one.
static bool open_frame(const Prover *prover, ProofFrame *frame, Referee *referee, Budget *budget) {
    int left = prover->moves - prover->depth;
    frame->is_open = true;
    frame->is_undecided = false;
    frame->is_choosy = false;
    frame->cursor.remaining = 0;
    if (left > 1 && !bound_allows_mate(&frame->board, left)) {
        return false;
    }
    series_chess_moves(&frame->board, &frame->moves);
    if (left > 1) {
        frame->cursor = move_cursor_of(&frame->board, &frame->moves.quiet);
        frame->is_choosy = prover->variety && prover->depth < SHARED_DEPTHS && left > 3;
    }
    return (left == 1 || !prover->is_exact) && has_mating_check(prover, frame, referee, budget);
}

static bool next_move(const Prover *prover, ProofFrame *frame) {
    while (move_cursor_next(&frame->cursor, &frame->move)) {
        uint64_t lot = prover->variety + (uint64_t)(frame->move.from << 8 | frame->move.to);
        if (is_allowed(prover, frame->move) && !(frame->is_choosy && random_mix(lot) & 1)) {
            return true;
        }
    }
    if (!frame->is_choosy) {
        return false;
    }
    frame->is_choosy = false;
    frame->cursor = move_cursor_of(&frame->board, &frame->moves.quiet);
    return next_move(prover, frame);
}

// Returns false once every move has been searched.
static bool descend(Prover *prover, ProofFrame *frame) {
    int left = prover->moves - prover->depth - 1;
    while (next_move(prover, frame)) {
        ProofFrame *child = frame + 1;
        child->board = frame->board;
        series_play(&child->board, frame->move, false);
        child->key = key_of(prover, &child->board, left);
        if (!is_proved(prover->table, child->key, left)) {
            child->is_open = false;
            prover->depth++;
            return true;
        }
    }
    return false;
}

static void ascend(Prover *prover, ProofFrame *frame) {
    if (frame->is_undecided) {
        frame[-1].is_undecided = true;
    } else {
        remember(prover->table, frame->key, prover->moves - prover->depth);
    }
    prover->depth--;
}

ProverState SIMD_NAME(prover_run)(Prover *prover, Referee *referee, Budget *budget, uint64_t nodes,
                                  Line *mate) {
    uint64_t first_node = budget->nodes;
    while (budget->nodes - first_node < nodes && budget_spend(budget, 1)) {
        ProofFrame *frame = &prover->frames[prover->depth];
        if (!frame->is_open && open_frame(prover, frame, referee, budget)) {
            mate->length = prover->depth + 1;
            for (int i = 0; i < mate->length; i++) {
                mate->moves[i] = prover->frames[i].move;
            }
            return PROOF_MATE;
        }
        if (descend(prover, frame)) {
            continue;
        }
        if (prover->depth == 0) {
            return frame->is_undecided ? PROOF_UNDECIDED : PROOF_NONE;
        }
        ascend(prover, frame);
    }
    return PROOF_PAUSED;
}
