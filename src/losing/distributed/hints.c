#include "losing/distributed/distributed.h"

#include "base/random.h"
#include "core/limits.h"

enum {
    // A node is worth sending if its work is this much, plus a 64th of the job's nodes.
    LEAST_HINTED_WORK = 256,
    JOB_NODES_DIVISOR = 64,
    MOST_VISITS = 4096,
    NODE_FOLLOWS = 1,
};

// The attacker's numbers for a move that a hint calls won. The win has no proof with it, so it is
// proved again, but only once nothing else stands in the way.
#define NEARLY_WON ((ProofNumbers){1e-3F, 1e9F})

// Returns whether the node is new to the peer, or has had more work since it was sent.
static bool log_node(HintChannel channel, const Node *node) {
    uint64_t hash = random_mix(node->key + channel.peer * (MAX_NODE_WORK + 1) + node_work(node));
    uint32_t *mark = &channel.log->marks[key_scale(hash, HINT_LOG_SLOTS)];
    bool is_new = *mark != (uint32_t)hash;
    *mark = (uint32_t)hash;
    return is_new;
}

typedef struct HintCollector {
    HintChannel channel;
    uint64_t least_work;
    Hints hints;
    int visits;
    uint64_t seen[MOST_VISITS]; // the keys of most nodes that were visited
} HintCollector;

static bool may_visit(HintCollector *collector, const Node *node) {
    uint64_t *seen = &collector->seen[key_scale(node->key, MOST_VISITS)];
    if (node_work(node) < collector->least_work || *seen == node->key ||
        collector->visits == MOST_VISITS ||
        collector->hints.count + 1 + (size_t)node_count(node) > MAX_HINT_WORDS) {
        return false;
    }
    *seen = node->key;
    collector->visits++;
    return true;
}

// Returns whether it has added anything.
static bool gather(HintCollector *collector, ForcedLine *line, int depth) {
    SIMD_CHOOSE(dfpn_play_forced_line)(line);
    const Node *node = dfpn_pool_find_node(collector->channel.pool, &line->end);
    if (!node || depth == MAX_DFPN_DEPTH || !may_visit(collector, node)) {
        return false;
    }
    bool has_new = log_node(collector->channel, node);
    if (!has_new && !collector->channel.is_thorough) {
        return false;
    }
    Hints *hints = &collector->hints;
    size_t first = hints->count;
    hints->count += 1 + (size_t)node_count(node);
    hints->words[first] = node_work(node);
    for (int i = 0; i < node_count(node); i++) {
        ProofNumbers numbers = edge_numbers(node->edges[i]);
        ForcedLine next;
        query_play(&line->end, edge_move(node->edges[i]), &next.end);
        bool follows = !numbers_are_settled(numbers) && gather(collector, &next, depth + 1);
        hints->words[first + 1 + i] = edge_with(follows ? NODE_FOLLOWS : 0, numbers);
        has_new |= follows;
    }
    hints->count = has_new ? hints->count : first;
    return has_new;
}

Hints hints_gather(HintChannel channel, const DfpnQuery *query, uint64_t job_nodes) {
    HintCollector collector = {channel,
                               LEAST_HINTED_WORK + job_nodes / JOB_NODES_DIVISOR,
                               {reallocarray(NULL, MAX_HINT_WORDS, sizeof(uint64_t))}};
    if (collector.hints.words) {
        gather(&collector, &(ForcedLine){*query}, 0);
    }
    return collector.hints;
}

static bool fail_malformed(Error *error) {
    return FAIL(error, "the hints do not fit the position");
}

static bool apply_node(HintChannel channel, const DfpnQuery *query, const uint64_t *words,
                       Error *error) {
    Node *node = dfpn_pool_add_node(channel.pool, query, error);
    if (!node) {
        return false;
    }
    uint64_t work = words[0] < TOP_WORK ? words[0] : TOP_WORK - 1;
    if (work <= node_work(node)) {
        return true;
    }
    node_set_work(node, work);
    log_node(channel, node);
    for (int i = 0; i < node_count(node); i++) {
        ProofNumbers numbers = edge_numbers(words[1 + i]);
        if (!numbers_are_possible(numbers)) {
            return fail_malformed(error);
        }
        if (has_attacker_won(query, numbers_swapped(numbers))) {
            numbers = attacker_moves(query) ? numbers_swapped(NEARLY_WON) : NEARLY_WON;
        }
        node_update_move(query, node, i, (DfpnResult){numbers});
    }
    return true;
}

// Consumes the first node of `rest`, with its subtree.
static bool apply(HintChannel channel, ForcedLine *line, Hints *rest, int depth, Error *error) {
    bool is_open = SIMD_CHOOSE(dfpn_play_forced_line)(line);
    if (depth == MAX_DFPN_DEPTH || !is_open || rest->count <= (size_t)line->move_count) {
        return fail_malformed(error);
    }
    const uint64_t *words = rest->words;
    rest->words += 1 + line->move_count;
    rest->count -= 1 + (size_t)line->move_count;
    if (!apply_node(channel, &line->end, words, error)) {
        return false;
    }
    LosingMoves legal;
    losing_list_moves(&line->end.board, &legal);
    for (int i = 0; i < legal.count; i++) {
        if (words[1 + i] & NODE_FOLLOWS) {
            ForcedLine next;
            query_play(&line->end, legal.moves[i], &next.end);
            if (!apply(channel, &next, rest, depth + 1, error)) {
                return false;
            }
        }
    }
    return true;
}

bool hints_apply(HintChannel channel, const DfpnQuery *query, Hints hints, Error *error) {
    return (hints.count == 0 || apply(channel, &(ForcedLine){*query}, &hints, 0, error)) &&
           (hints.count == 0 || fail_malformed(error));
}
