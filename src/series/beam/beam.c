#include "series/beam/beam.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/numbers.h"
#include "base/random.h"

enum { MAX_STEPS = 1 << 21, SEEN_PER_NODE = 16 };

struct BeamChild {
    uint64_t key;
    int score;
    int parent;
    Move move;
    bool gives_check;
};

struct BeamStep {
    uint32_t previous;
    Move move;
};

static void free_layers(Beam *beam) {
    free(beam->nodes);
    free(beam->parents);
    free(beam->children);
    free(beam->seen);
}

void beam_free(Beam *beam) {
    free_layers(beam);
    free(beam->steps);
    *beam = (Beam){0};
}

static bool reserve_layers(Beam *beam) {
    if (beam->width > beam->capacity) {
        size_t width = (size_t)beam->width;
        free_layers(beam);
        beam->nodes = calloc(width, sizeof *beam->nodes);
        beam->parents = calloc(width, sizeof *beam->parents);
        beam->children = calloc(width, sizeof *beam->children);
        beam->seen = calloc(width * SEEN_PER_NODE, sizeof *beam->seen);
        bool has_all = beam->nodes && beam->parents && beam->children && beam->seen;
        beam->capacity = has_all ? beam->width : 0;
    }
    return beam->capacity > 0;
}

bool beam_start(Beam *beam, const BeamRequest *request) {
    int moves_left = request->start->series - request->start->played;
    beam->width = min_int(request->width, MAX_STEPS / moves_left);
    size_t needed = (size_t)beam->width * (size_t)moves_left;
    BeamStep *steps = array_reserve(beam->steps, &beam->step_capacity, needed, sizeof *steps);
    beam->steps = steps ? steps : beam->steps;
    if (!steps || !reserve_layers(beam)) {
        return false;
    }
    beam->guide = request->guide;
    beam->first_moves = request->first_moves;
    beam->budget = request->budget;
    beam->nodes[0] = (BeamNode){.board = *request->start};
    beam->count = 1;
    beam->length = 0;
    beam->step_count = 0;
    return true;
}

bool beam_allows(const Beam *beam, Move move) {
    return beam->length > 0 || !beam->first_moves || move_list_has(beam->first_moves, move);
}

// The children are a heap with the worst on top. A full heap loses that one.
static void keep_child(Beam *beam, BeamChild child) {
    BeamChild *heap = beam->children;
    int hole = 0;
    if (beam->child_count < beam->width) {
        hole = beam->child_count++;
        for (; hole > 0 && heap[(hole - 1) / 2].score > child.score; hole = (hole - 1) / 2) {
            heap[hole] = heap[(hole - 1) / 2];
        }
    } else {
        for (int below = 1; below < beam->width; hole = below, below = 2 * hole + 1) {
            below += below + 1 < beam->width && heap[below + 1].score < heap[below].score;
            if (heap[below].score >= child.score) {
                break;
            }
            heap[hole] = heap[below];
        }
    }
    heap[hole] = child;
}

static uint64_t piece_key(Piece piece, Square square) {
    return piece == NO_PIECE ? 0 : random_mix((uint64_t)piece << 8 | (uint64_t)square);
}

// Each move has a new salt, which makes the older entries meaningless without clearing them.
static bool is_new(Beam *beam, uint64_t key) {
    uint64_t *slot = &beam->seen[random_scale(key, beam->width * SEEN_PER_NODE)];
    bool is_unseen = *slot != key + beam->salt;
    *slot = key + beam->salt;
    return is_unseen;
}

static void offer_moves(Beam *beam, int parent, const MoveSet *set, bool are_checks) {
    const BeamNode *node = &beam->nodes[parent];
    const Guide *guide = beam->guide;
    int base = node->score + (are_checks ? guide->last_check : 0);
    MoveCursor cursor = move_cursor_of(&node->board, set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        Piece piece = series_piece_at(&node->board, move.from);
        Piece victim = series_piece_at(&node->board, move.to);
        int score = base + guide->values[piece][move.to] - guide->values[piece][move.from] -
                    guide->values[victim][move.to];
        if (beam->child_count == beam->width && score <= beam->children[0].score) {
            continue;
        }
        uint64_t key = node->key ^ piece_key(piece, move.from) ^ piece_key(piece, move.to) ^
                       piece_key(victim, move.to);
        if (beam_allows(beam, move) && is_new(beam, key)) {
            keep_child(beam, (BeamChild){key, score, parent, move, are_checks});
        }
    }
}

static void choose_children(Beam *beam) {
    beam->child_count = 0;
    beam->salt++;
    for (int i = 0; i < beam->count && budget_spend(beam->budget, 1); i++) {
        ChessMoves moves;
        series_chess_moves(&beam->nodes[i].board, &moves);
        offer_moves(beam, i, &moves.quiet, false);
        if (series_is_last_move(&beam->nodes[i].board)) {
            offer_moves(beam, i, &moves.checks, true);
        }
    }
}

// Keys break ties, so that the order is the same with every qsort.
static int compare_nodes(const void *first, const void *second) {
    const BeamNode *a = first;
    const BeamNode *b = second;
    int lead = (b->score + b->promise) - (a->score + a->promise);
    return lead ? lead : (a->key > b->key) - (a->key < b->key);
}

void beam_narrow(Beam *beam, int count) {
    qsort(beam->nodes, (size_t)beam->count, sizeof *beam->nodes, compare_nodes);
    beam->count = min_int(beam->count, count);
}

void beam_advance(Beam *beam) {
    choose_children(beam);
    BeamNode *parents = beam->nodes;
    beam->nodes = beam->parents;
    beam->parents = parents;
    beam->length++;
    beam->count = budget_spend(beam->budget, beam->child_count) ? beam->child_count : 0;
    for (int i = 0; i < beam->count; i++) {
        const BeamChild *child = &beam->children[i];
        const BeamNode *parent = &parents[child->parent];
        beam->steps[beam->step_count] = (BeamStep){parent->trail, child->move};
        beam->nodes[i] = (BeamNode){.board = parent->board,
                                    .key = child->key,
                                    .score = child->score,
                                    .trail = (uint32_t)beam->step_count++};
        series_play(&beam->nodes[i].board, child->move, child->gives_check);
    }
}

void beam_finish(Beam *beam) {
    Color player = beam->nodes[0].board.side;
    while (beam->count > 0 && beam->nodes[0].board.side == player) {
        beam_advance(beam);
    }
    beam_narrow(beam, beam->count);
}

void beam_trace(const Beam *beam, const BeamNode *node, Move *moves) {
    uint32_t trail = node->trail;
    for (int i = beam->length - 1; i >= 0; i--) {
        moves[i] = beam->steps[trail].move;
        trail = beam->steps[trail].previous;
    }
}
