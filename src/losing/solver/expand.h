// What df-pn does with a position that it meets for the first time: it plays the forced moves, sees
// whether the game is over, and else makes a node whose edges have estimates.
#pragma once

#include "losing/solver/estimate.h"

// What a parent says to the child that it searches, in the child's own terms.
typedef struct Visit {
    ProofNumbers thresholds;
    ProofNumbers expected; // the numbers on the edge
    bool is_first;         // by this move
} Visit;

static inline DfpnResult disproved(const DfpnQuery *query) {
    return (DfpnResult){attacker_moves(query) ? FAILURE : SUCCESS};
}

// A bishop that the defender's last men, bishops of the other shade, can never take.
static inline bool has_untouchable_bishop(const LosingBoard *board, Color attacker) {
    Bitboard bishops = board->men.diagonal & ~board->men.straight;
    Bitboard defenders = board->men.colors[opponent_of(attacker)];
    if (defenders & ~bishops) {
        return false;
    }
    Bitboard shades = (defenders & BB_DARK ? BB_DARK : 0) | (defenders & ~BB_DARK ? ~BB_DARK : 0);
    return (bishops & ~shades) != 0;
}

// Every man of the attacker's must be taken, a move each, unless it is a pawn that gets stuck.
static inline bool is_short_of_plies(const DfpnQuery *query) {
    const LosingBoard *board = &query->board;
    Bitboard stuck =
        board->men.pawns & pawns64_advance(losing_occupied(board), opponent_of(query->attacker));
    int men = bb_count(board->men.colors[query->attacker] & ~stuck);
    return query->plies < max_int(2 * (men - query->spared_men) - 1, 0);
}

// Both rules of thumb overlook rare wins by stalemate.
ALWAYS_INLINE bool looks_hopeless(const DfpnQuery *query) {
    return has_untouchable_bishop(&query->board, query->attacker) ||
           (query->plies != ANY_PLIES && is_short_of_plies(query));
}

ALWAYS_INLINE void play_forced_line(ForcedLine *line) {
    line->plies = 0;
    line->first_move = 0;
    while ((line->move_count = losing_count_moves(&line->end.board)) == 1 &&
           line->end.clock < LAST_CLOCK) {
        LosingMoves list;
        losing_list_moves(&line->end.board, &list);
        if (!losing_move_zeroes(&line->end.board, list.moves[0])) {
            return;
        }
        DfpnQuery before = line->end;
        query_play(&before, list.moves[0], &line->end);
        line->first_move = line->plies++ ? line->first_move : list.moves[0];
    }
}

// Whether the search ends here without any look-up.
ALWAYS_INLINE bool is_terminal(const ForcedLine *line, DfpnResult *result) {
    const DfpnQuery *query = &line->end;
    if (line->move_count == 0 && attacker_moves(query) && query->plies >= 0) {
        *result = dfpn_proved(query, (Win){.limit = LAST_CLOCK});
        return true;
    }
    *result = disproved(query);
    return line->move_count == 0 || query->clock >= LAST_CLOCK || looks_hopeless(query);
}

ALWAYS_INLINE void prefetch_look_ups(const DfpnShared *shared, const DfpnQuery *query,
                                     uint64_t board_key) {
    __builtin_prefetch(win_table_bucket(&shared->wins, board_key));
    __builtin_prefetch(graph_first_slot(&shared->graph, query_key(query, board_key)));
}

// A node in the making.
typedef struct Expansion {
    DfpnWorker *worker;
    const DfpnQuery *query;
    LosingMove killer;
    LosingMoves list;
    Node *node;
} Expansion;

// Plays the move and the forced line after it, which may settle it.
ALWAYS_INLINE Edge played_edge(const Expansion *expansion, const MoveWeights *weights,
                               LosingMove move, Doublings estimate) {
    const DfpnQuery *query = expansion->query;
    ForcedLine line;
    query_play(query, move, &line.end);
    play_forced_line(&line);
    expansion->worker->nodes += (uint64_t)line.plies;
    DfpnResult result;
    if (!is_terminal(&line, &result)) {
        result.numbers = numbers_from(estimate + estimate_line(weights, query, &line),
                                      attacker_moves(&line.end));
        prefetch_look_ups(expansion->worker->shared, &line.end, losing_key(&line.end.board));
    }
    bool is_won = has_attacker_won(&line.end, result.numbers);
    result = forced_line_back_up(&line, result);
    if (is_won) {
        dfpn_note_win(query, expansion->node, move, result.win);
    }
    return edge_with(move | EDGE_UNTRIED, result.numbers);
}

ALWAYS_INLINE void add_captures(const Expansion *expansion, ProofNumbers expected) {
    bool attacks = attacker_moves(expansion->query);
    const MoveWeights *weights = attacks ? &CAPTURING_ATTACKS : &CAPTURING_DEFENCES;
    const LosingMoves *list = &expansion->list;
    Doublings common = estimate_moves(weights, doublings_from(expected, attacks), list->count);
    for (int i = 0; i < list->count; i++) {
        LosingMove move = list->moves[i];
        Doublings estimate = move == expansion->killer ? common + weights->killer : common;
        atomic_init(&expansion->node->edges[i], played_edge(expansion, weights, move, estimate));
    }
}

// By how many logits the policy puts each move below the best.
ALWAYS_INLINE void find_policy_gaps(const Expansion *expansion, const Activations *activations,
                                    float *gaps) {
    int logits[MAX_LOSING_MOVES];
    nnue_policy(&expansion->query->board, activations, &expansion->list, logits);
    int best = INT32_MIN;
    for (int i = 0; i < expansion->list.count; i++) {
        best = max_int(best, logits[i]);
    }
    for (int i = 0; i < expansion->list.count; i++) {
        gaps[i] = (float)(best - logits[i]) / LOGIT_ONE;
    }
}

// The logarithm of the number of good moves. Integers add up alike in any order.
ALWAYS_INLINE float policy_spread(const float *gaps, int count) {
    enum { WHOLE = 1 << 12 };
    int sum = 0;
    for (int i = 0; i < count; i++) {
        sum += (int)(WHOLE * doubled(-0.75F * gaps[i]));
    }
    return doublings_in((float)sum / WHOLE);
}

ALWAYS_INLINE void add_quiet_moves(const Expansion *expansion, const Activations *activations,
                                   Doublings position) {
    const DfpnQuery *query = expansion->query;
    const LosingMoves *list = &expansion->list;
    bool attacks = attacker_moves(query);
    const MoveWeights *weights = attacks ? &QUIET_ATTACKS : &QUIET_DEFENCES;
    float gaps[MAX_LOSING_MOVES];
    find_policy_gaps(expansion, activations, gaps);
    Doublings common = estimate_moves(weights, position, list->count) +
                       weights->spread * policy_spread(gaps, list->count);
    // Where a man is on offer already, nearly any move leaves a capture.
    Bitboard offers = features_offers(&activations->features);
    offers = offers & query->board.men.colors[query->board.side] ? BB_ALL : offers;
    for (int i = 0; i < list->count; i++) {
        LosingMove move = list->moves[i];
        bool is_killer = move == expansion->killer;
        float gap = is_killer && attacks ? gaps[i] / 2 : gaps[i];
        Doublings estimate =
            common + weights->gap * gap + weights->far_gap * larger(gap - NEAR_LOGITS, 0);
        estimate = is_killer ? estimate + weights->killer : estimate;
        bool is_offer = offers >> losing_move_to(move) & 1;
        Doublings unplayed = is_offer ? weights->unplayed_offer : weights->unplayed_safe;
        atomic_init(
            &expansion->node->edges[i],
            is_offer && (gap < weights->played_gap || is_killer)
                ? played_edge(expansion, weights, move, estimate)
                : edge_with(move | EDGE_UNTRIED, numbers_from(estimate + unplayed, !attacks)));
    }
}

// What the network makes of a position. The last one's activations are the worker's.
typedef struct Assessment {
    Bitboard reached; // by the mover's pieces
    bool is_quiet;    // else the rest is 0
    Doublings estimate;
} Assessment;

static __attribute__((noinline)) Assessment assess(DfpnWorker *worker, const DfpnQuery *query,
                                                   int moves) {
    const LosingBoard *board = &query->board;
    Bitboard reached = losing_reach(board, board->side).all;
    PawnTargets captures = losing_pawn_captures(board);
    if ((reached & board->men.colors[opponent_of(board->side)]) | captures.first |
        captures.second) {
        return (Assessment){reached};
    }
    nnue_forward_as(&worker->evaluator, board, !attacker_moves(query), &worker->activations);
    return (Assessment){reached, true,
                        estimate_position(query, nnue_value(&worker->activations), moves)};
}

// Returns NULL, and the numbers to go by, if the graph is full or the network's estimate is past
// the thresholds: most such positions are never visited again. Not inlined, to keep the move list
// off the recursion's stack.
static __attribute__((noinline)) Node *expand(DfpnWorker *worker, const DfpnQuery *query,
                                              uint64_t key, int moves, const Assessment *assessment,
                                              const Visit *visit, ProofNumbers *numbers) {
    bool attacks = attacker_moves(query);
    Expansion expansion;
    expansion.worker = worker;
    expansion.query = query;
    expansion.killer = killers_find(&worker->killers[attacks], &query->board);
    *numbers =
        assessment->is_quiet ? numbers_from(assessment->estimate, attacks) : (ProofNumbers){1, 1};
    if (assessment->is_quiet && numbers_reach(*numbers, visit->thresholds) &&
        !(attacks && expansion.killer)) {
        return NULL;
    }
    Node *node = expansion.node = graph_reserve(&worker->shared->graph, &worker->arena, moves);
    if (!node) {
        worker->node_limit = 0;
        return NULL;
    }
    worker->nodes += (uint64_t)moves;
    node->key = key;
    atomic_init(&node->win, ((Win){.limit = LAST_CLOCK}));
    losing_list_reached(&query->board, assessment->reached, BB_ALL, &expansion.list);
    if (assessment->is_quiet) {
        add_quiet_moves(&expansion, &worker->activations, assessment->estimate);
    } else {
        add_captures(&expansion, visit->expected);
    }
    return graph_add(&worker->shared->graph, &worker->arena, node);
}
