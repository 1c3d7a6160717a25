// A depth-first AND/OR search with a fixed number of plies. It is fail-soft: an answer is the best
// bound that the search has proved, on whichever side of the question it falls.
//
// Why its answers are exact:
// - A shortest win never repeats a position, so only the positions that the game has already seen
//   twice matter. They are the same on every path.
// - Where the fifty-move rule is within reach of the plies that are left, the clock is part of a
//   position's key. Elsewhere nothing below depends on the clock.
// - It prunes only by length_bound.h and the endgame tables.
// - A key has 128 bits, of which 64 choose the bucket and the other 64 are compared.
//
// Most of the work goes into showing that there is no win. Nearly any defence will do for that, so
// the point of move ordering is to choose the one with the smallest tree. The network's policy
// saves two thirds of the nodes, and trials at a lower depth half of the rest. Threads share the
// work by ABDADA (Weill, 1996): each puts off a move that another is searching.
#include "losing/solver/length_bound.h"
#include "losing/solver/length_worker.h"

// Of the plies that are left, the fewest for which each step is worth its cost.
enum {
    LEAST_SORTED_PLIES = 5,
    LEAST_STORED_PLIES = 5,
    LEAST_POLICY_PLIES = 7,
    LEAST_SHARED_PLIES = 9,
};

// A move's cost, by which it is sorted: for each reply up to a few, for each logit that the policy
// gives it, and less for the killer move.
enum { REPLY_COST = 64, FEW_REPLIES = 4, POLICY_COST = 100, KILLER_BONUS = 32 };

// Where the plies exceed the attacker's men by the slack, the tree is large. The first few defences
// then get a trial with fewer plies.
enum { TRIAL_SLACK = 5, TRIAL_MOVES = 8, TRIAL_REDUCTION = 4, TRIVIAL_NODES = 50 };

enum { NODES_PER_CHECK = 4096, LEAST_PRUNED_MOVES = 3 };

typedef struct LengthKey {
    LengthSlot *bucket;
    uint64_t check;
} LengthKey;

// A position whose moves are being searched.
typedef struct LengthNode {
    const LengthQuery *query;
    bool attacks;
    LengthAnswer best;
    LosingMoves list;
} LengthNode;

// The transposition table.

ALWAYS_INLINE LengthKey key_of(const LengthSearch *search, const LengthQuery *query) {
    XXH128_hash_t hash = XXH3_128bits(&query->board, sizeof query->board);
    uint64_t clock = query->clock + query->plies > LAST_CLOCK ? 1 + (uint64_t)query->clock : 0;
    uint64_t salt = clock * UINT64_C(0x9e3779b97f4a7c15);
    size_t bucket = key_scale(hash.high64 + salt, search->bucket_count);
    return (LengthKey){&search->slots[bucket * LENGTH_BUCKET_SLOTS], hash.low64 + salt};
}

ALWAYS_INLINE bool slot_read(const LengthSlot *slot, uint64_t check, LengthEntry *entry) {
    uint64_t bits = atomic_load_explicit(&slot->entry, memory_order_relaxed);
    memcpy(entry, &bits, sizeof bits);
    return (atomic_load_explicit(&slot->check, memory_order_relaxed) ^ bits) == check;
}

ALWAYS_INLINE LengthEntry table_find(LengthKey key) {
    for (int i = 0; i < LENGTH_BUCKET_SLOTS; i++) {
        LengthEntry entry;
        if (slot_read(&key.bucket[i], key.check, &entry)) {
            return entry;
        }
    }
    return (LengthEntry){.most = NO_WIN_PLIES};
}

// The entry that took least work gives way.
static void table_store(LengthKey key, LengthEntry entry, uint64_t nodes) {
    entry.effort = (uint8_t)max_int(entry.effort, 1 + bb_last(nodes + 1));
    LengthSlot *victim = key.bucket;
    int least_effort = INT_MAX;
    for (int i = 0; i < LENGTH_BUCKET_SLOTS; i++) {
        LengthEntry old;
        if (slot_read(&key.bucket[i], key.check, &old)) {
            victim = &key.bucket[i];
            break;
        }
        if (old.effort < least_effort) {
            least_effort = old.effort;
            victim = &key.bucket[i];
        }
    }
    uint64_t bits;
    memcpy(&bits, &entry, sizeof bits);
    atomic_store_explicit(&victim->entry, bits, memory_order_relaxed);
    atomic_store_explicit(&victim->check, key.check ^ bits, memory_order_relaxed);
}

// What is known without a search.

static bool must_stop(LengthWorker *worker) {
    const LengthSearch *search = worker->search;
    worker->is_cut_short = worker->has_failed || worker->nodes >= worker->node_limit ||
                           search->is_settled || stop_is_due(search->stop);
    uint64_t next = worker->nodes + NODES_PER_CHECK;
    worker->next_check = worker->is_cut_short        ? 0
                         : next < worker->node_limit ? next
                                                     : worker->node_limit;
    return worker->is_cut_short;
}

// Returns whether the tables settle the query. Both of their distances are lower bounds. A win ends
// there only where the checker takes its length for sure: at the root, or after a zeroing move.
static bool ask_tables(LengthWorker *worker, const LengthQuery *query, int *plies) {
    const LengthSetup *setup = &worker->search->setup;
    const LosingBoard *board = &query->board;
    TablebaseValue value;
    int dtw = NO_DTW;
    Wdl won = board->side == setup->attacker ? WDL_WIN : WDL_LOSS;
    if (!tablebase_probe(setup->tablebase, board, &value, &worker->error) ||
        (value.wdl == won && !tablebase_probe_dtw(setup->tablebase, board, &dtw, &worker->error))) {
        worker->has_failed = true;
        *plies = NO_WIN_PLIES;
        return must_stop(worker);
    }
    bool heeds_clock = query->clock + query->plies > LAST_CLOCK;
    Wdl wdl = wdl_at_clock(value, heeds_clock ? query->clock : 0);
    *plies = wdl != won ? NO_WIN_PLIES : abs(dtw == NO_DTW ? value.dtz : dtw);
    return *plies > query->plies ||
           ((query->clock == 0 || query->is_root) && dtw_is_sure(dtw, query->clock) &&
            !repeats_are_near(setup->repeats, board));
}

// For a game that is not over.
ALWAYS_INLINE bool is_known(LengthWorker *worker, const LengthQuery *query, int *plies) {
    const LengthSearch *search = worker->search;
    const LengthSetup *setup = &search->setup;
    const LosingBoard *board = &query->board;
    *plies = NO_WIN_PLIES;
    if ((query->clock >= LAST_CLOCK && query->plies > 0) ||
        (repeats_are_near(setup->repeats, board) && repeats_have(setup->repeats, board))) {
        return true;
    }
    *plies = query->plies + 2;
    return query->plies == 0 ||
           (bb_count(losing_occupied(board)) <= search->table_men &&
            tablebase_covers(setup->tablebase, board) && ask_tables(worker, query, plies));
}

// Pruning.

// Far from the attacker's pawns, where an idle move is seldom of use to a cage.
static Bitboard idle_squares(Color attacker) {
    return attacker == WHITE ? BB_ALL << 40 : BB_ALL >> 40;
}

// Whether the defender, who is to move, has an idle move; see length_rules_out.
ALWAYS_INLINE bool can_idle(const LosingBoard *board) {
    Color attacker = opponent_of(board->side);
    Bitboard victims = board->men.colors[attacker];
    Bitboard reached = losing_reach(board, board->side).all;
    PawnTargets captures = losing_pawn_captures(board);
    Bitboard fronts = pawns64_advance(victims & board->men.pawns, attacker);
    return !((reached & victims) | captures.first | captures.second) &&
           (reached | losing_pawn_steps(board, board->side).first) & ~losing_occupied(board) &
               ~fronts & idle_squares(attacker);
}

// Where one idle move by the defender would put the win out of reach, only the moves that leave it
// none need a search.
static void keep_forcing_moves(LengthWorker *worker, LengthNode *node) {
    LosingMoves *list = &node->list;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        LosingBoard next;
        losing_board_play(&node->query->board, list->moves[i], &next);
        list->moves[kept] = list->moves[i];
        kept += !can_idle(&next);
    }
    worker->nodes += (uint64_t)list->count;
    node->best.plies = kept < list->count ? node->query->plies + 2 : node->best.plies;
    list->count = kept;
}

// Drops the attacker's moves that cannot win in time. The bound costs more than a few moves do, and
// in a forced line it only gets stronger.
ALWAYS_INLINE void prune(LengthWorker *worker, LengthNode *node) {
    const LosingBoard *board = &node->query->board;
    int plies = node->query->plies;
    if (node->list.count < LEAST_PRUNED_MOVES) {
        return;
    }
    if (length_rules_out(board, board->side, plies, 0, &worker->nodes)) {
        node->best.plies = plies + 2;
        node->list.count = 0;
    } else if (length_rules_out(board, board->side, plies, idle_squares(board->side),
                                &worker->nodes)) {
        keep_forcing_moves(worker, node);
    }
}

// Move ordering.

// Adds the policy's costs. Not inlined, to keep its arrays off the recursion's stack.
static __attribute__((noinline)) void add_policy(LengthWorker *worker, const LengthNode *node,
                                                 int count, int *costs) {
    Activations activations;
    int logits[MAX_LOSING_MOVES];
    nnue_forward_as(&worker->evaluator, &node->query->board, !node->attacks, &activations);
    nnue_policy(&node->query->board, &activations, &node->list, logits);
    for (int i = 0; i < count; i++) {
        costs[i] -= logits[i] * POLICY_COST / LOGIT_ONE;
    }
}

// A move that leaves no reply loses.
static int reply_cost(int replies) {
    return REPLY_COST * (replies ? min_int(replies, FEW_REPLIES + replies / 8) : MAX_LOSING_MOVES);
}

// Sorts the moves from `first` on.
static __attribute__((noinline)) void sort_moves(LengthWorker *worker, LengthNode *node,
                                                 int first) {
    const LengthQuery *query = node->query;
    LosingMove *moves = node->list.moves;
    int count = node->list.count;
    int costs[MAX_LOSING_MOVES];
    for (int i = 0; i < count; i++) {
        LosingBoard next;
        losing_board_play(&query->board, moves[i], &next);
        int replies = losing_count_moves(&next);
        costs[i] =
            reply_cost(replies) - (moves[i] == worker->killers[query->plies] ? KILLER_BONUS : 0);
    }
    worker->nodes += (uint64_t)count;
    if (query->plies >= LEAST_POLICY_PLIES && !node->list.are_captures) {
        add_policy(worker, node, count, costs);
    }
    for (int i = first + 1; i < count; i++) {
        int cost = costs[i];
        LosingMove move = moves[i];
        int place = i;
        for (; place > first && costs[place - 1] > cost; place--) {
            costs[place] = costs[place - 1];
            moves[place] = moves[place - 1];
        }
        costs[place] = cost;
        moves[place] = move;
    }
}

ALWAYS_INLINE bool put_first(LosingMoves *list, LosingMove move) {
    for (int i = 0; move && i < list->count; i++) {
        if (list->moves[i] == move) {
            list->moves[i] = list->moves[0];
            list->moves[0] = move;
            return true;
        }
    }
    return false;
}

// The search.

static LengthAnswer search_position(LengthWorker *worker, const LengthQuery *query);

// Returns whether the move settles its node, or the search is cut short.
ALWAYS_INLINE bool try_move(LengthWorker *worker, LengthNode *node, LosingMove move) {
    LengthQuery next;
    length_query_play(node->query, move, &next);
    int plies = min_int(search_position(worker, &next).plies + 1, NO_WIN_PLIES);
    if (node->attacks ? plies < node->best.plies : plies > node->best.plies) {
        node->best = (LengthAnswer){plies, move};
    }
    bool settles = (plies <= node->query->plies) == node->attacks;
    if (settles) {
        worker->killers[node->query->plies] = move;
    }
    return settles || worker->is_cut_short;
}

// As try_move, unless another thread is at this move and it may be put off.
static bool try_shared_move(LengthWorker *worker, LengthNode *node, uint64_t key, LosingMove move,
                            bool *is_put_off) {
    uint64_t mark = length_busy_mark(key, move, node->query->plies);
    _Atomic uint64_t *busy = &worker->search->busy[key_scale(mark, BUSY_SLOTS)];
    *is_put_off = *is_put_off && atomic_load_explicit(busy, memory_order_relaxed) == mark;
    if (*is_put_off) {
        return false;
    }
    atomic_store_explicit(busy, mark, memory_order_relaxed);
    bool settles = try_move(worker, node, move);
    atomic_store_explicit(busy, 0, memory_order_relaxed);
    return settles;
}

static void try_moves(LengthWorker *worker, LengthNode *node, uint64_t key, LosingMove hint) {
    if (node->attacks) {
        prune(worker, node);
    }
    LosingMoves *list = &node->list;
    bool is_shared = worker->search->is_parallel && node->query->plies >= LEAST_SHARED_PLIES;
    int sorted_from = put_first(list, hint);
    int put_off = 0;
    for (int i = 0; i < list->count; i++) {
        if (i == sorted_from && i + 1 < list->count && node->query->plies >= LEAST_SORTED_PLIES) {
            sort_moves(worker, node, i);
        }
        LosingMove move = list->moves[i];
        bool is_put_off = is_shared && (i > 0 || node->attacks);
        if (is_shared ? try_shared_move(worker, node, key, move, &is_put_off)
                      : try_move(worker, node, move)) {
            return;
        }
        list->moves[put_off] = move;
        put_off += is_put_off;
    }
    for (int i = 0; i < put_off && !try_move(worker, node, list->moves[i]); i++) {
    }
}

// The nodes in which a defence holds with fewer plies, or `most` if it does not within those.
static uint64_t trial_cost(LengthWorker *worker, const LengthQuery *query, LosingMove move,
                           uint64_t most) {
    LengthQuery next;
    length_query_play(query, move, &next);
    next.plies -= TRIAL_REDUCTION;
    uint64_t first = worker->nodes;
    uint64_t limit = worker->node_limit;
    worker->node_limit = first < limit && most < limit - first ? first + most : limit;
    worker->next_check =
        worker->next_check < worker->node_limit ? worker->next_check : worker->node_limit;
    int plies = search_position(worker, &next).plies;
    bool holds = !worker->is_cut_short && plies > next.plies;
    worker->node_limit = limit;
    if (worker->is_cut_short) {
        must_stop(worker);
    }
    return !holds ? most : plies >= query->plies ? 0 : worker->nodes - first;
}

// A later move must be clearly cheaper, as it gains from what the others have left in the table.
static void choose_defence(LengthWorker *worker, LengthNode *node, LengthEntry *entry) {
    sort_moves(worker, node, 0);
    uint64_t most = UINT64_MAX;
    int count = min_int(node->list.count, TRIAL_MOVES);
    for (int i = 0; i < count && most > TRIVIAL_NODES && !worker->is_cut_short; i++) {
        uint64_t cost = trial_cost(worker, node->query, node->list.moves[i], most);
        if (cost < most) {
            entry->move = node->list.moves[i];
            most = cost * 3 / 4;
        }
    }
    entry->has_had_trials = true;
}

static bool needs_trials(const LengthNode *node, const LengthEntry *entry) {
    const LengthQuery *query = node->query;
    int men = bb_count(query->board.men.colors[opponent_of(query->board.side)]);
    return !node->attacks && !entry->has_had_trials && query->plies >= men + TRIAL_SLACK;
}

static LengthAnswer search_moves(LengthWorker *worker, LengthNode *node) {
    const LengthQuery *query = node->query;
    node->best = (LengthAnswer){node->attacks ? NO_WIN_PLIES : 0};
    if (query->plies < LEAST_STORED_PLIES || node->list.count == 1) {
        try_moves(worker, node, 0, 0);
        return node->best;
    }
    LengthKey key = key_of(worker->search, query);
    LengthEntry entry = table_find(key);
    if (entry.least > query->plies || entry.most <= query->plies) {
        return (LengthAnswer){entry.most <= query->plies ? entry.most : entry.least, entry.move};
    }
    uint64_t first = worker->nodes;
    if (needs_trials(node, &entry)) {
        choose_defence(worker, node, &entry);
        if (worker->is_cut_short) {
            return node->best;
        }
        // The search may be cut short, and should then go on with the same move.
        table_store(key, entry, worker->nodes - first);
    }
    try_moves(worker, node, key.check, entry.move);
    if (!worker->is_cut_short) {
        bool is_won = node->best.plies <= query->plies;
        *(is_won ? &entry.most : &entry.least) = (int16_t)node->best.plies;
        entry.move = is_won == node->attacks || !entry.move ? node->best.move : entry.move;
        table_store(key, entry, worker->nodes - first);
    }
    return node->best;
}

static LengthAnswer search_position(LengthWorker *worker, const LengthQuery *query) {
    if (++worker->nodes >= worker->next_check && must_stop(worker)) {
        return (LengthAnswer){NO_WIN_PLIES};
    }

    LengthNode node;
    node.query = query;
    node.attacks = query->board.side == worker->search->setup.attacker;
    losing_list_moves(&query->board, &node.list);
    if (node.list.count == 0) {
        return (LengthAnswer){node.attacks ? 0 : NO_WIN_PLIES};
    }
    int plies;
    return is_known(worker, query, &plies) ? (LengthAnswer){plies} : search_moves(worker, &node);
}

LengthAnswer SIMD_NAME(length_answer)(LengthWorker *worker, const LengthQuery *query) {
    return search_position(worker, query);
}
