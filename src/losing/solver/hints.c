#include "losing/solver/hints.h"

#include "base/random.h"
#include "core/limits.h"
#include "losing/solver/trail.h"

enum {
    // A node is worth sending if it took this much work, and this part of an errand's more.
    LEAST_HINTED_WORK = 256,
    ERRAND_PARTS = 64,
    MOST_VISITS = 4096,
    NODE_FOLLOWS = 1,
};

// For the attacker. Such a move is proved again, but only once nothing else stands in the way.
#define NEARLY_WON ((Numbers){1e-3F, 1e9F})

// Returns whether it is news.
static bool log_node(HintChannel channel, const Node *node) {
    uint64_t hash = random_mix(node->key + channel.peer * (MAX_NODE_WORK + 1) + node_work(node));
    uint32_t *mark = &channel.log->marks[key_scale(hash, HINT_LOG_SLOTS)];
    bool is_news = *mark != (uint32_t)hash;
    *mark = (uint32_t)hash;
    return is_news;
}

typedef struct Gathering {
    HintChannel channel;
    uint64_t least_work;
    Hints hints;
    int visits;
    uint64_t seen[MOST_VISITS]; // the keys of most nodes that were visited
} Gathering;

static bool may_visit(Gathering *gathering, const Node *node) {
    uint64_t *seen = &gathering->seen[key_scale(node->key, MOST_VISITS)];
    if (node_work(node) < gathering->least_work || *seen == node->key ||
        gathering->visits == MOST_VISITS ||
        gathering->hints.count + 1 + (size_t)node_count(node) > MAX_HINT_WORDS) {
        return false;
    }
    *seen = node->key;
    gathering->visits++;
    return true;
}

// Returns whether it has added anything.
static bool gather(Gathering *gathering, Run *run, int depth) {
    run_on(run);
    const Node *node = team_find_node(gathering->channel.team, &run->end);
    if (!node || depth == MAX_DEPTH || !may_visit(gathering, node)) {
        return false;
    }
    bool has_news = log_node(gathering->channel, node);
    if (!has_news && !gathering->channel.is_thorough) {
        return false;
    }
    Hints *hints = &gathering->hints;
    size_t first = hints->count;
    hints->count += 1 + (size_t)node_count(node);
    hints->words[first] = node_work(node);
    for (int i = 0; i < node_count(node); i++) {
        Numbers numbers = edge_numbers(node->edges[i]);
        Run next;
        play(&run->end, edge_move(node->edges[i]), &next.end);
        bool follows = !numbers_are_settled(numbers) && gather(gathering, &next, depth + 1);
        hints->words[first + 1 + i] = edge_with(follows ? NODE_FOLLOWS : 0, numbers);
        has_news |= follows;
    }
    hints->count = has_news ? hints->count : first;
    return has_news;
}

Hints hints_gather(HintChannel channel, const Question *question, uint64_t errand_nodes) {
    Gathering gathering = {channel,
                           LEAST_HINTED_WORK + errand_nodes / ERRAND_PARTS,
                           {reallocarray(NULL, MAX_HINT_WORDS, sizeof(uint64_t))}};
    if (gathering.hints.words) {
        gather(&gathering, &(Run){*question}, 0);
    }
    return gathering.hints;
}

static bool fail_form(Error *error) {
    return FAIL(error, "the hints do not fit the position");
}

static bool take_node(HintChannel channel, const Question *question, const uint64_t *words,
                      Error *error) {
    Node *node = team_add_node(channel.team, question, error);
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
        Numbers numbers = edge_numbers(words[1 + i]);
        if (!numbers_are_possible(numbers)) {
            return fail_form(error);
        }
        if (has_attacker_won(question, numbers_swapped(numbers))) {
            numbers = attacker_moves(question) ? numbers_swapped(NEARLY_WON) : NEARLY_WON;
        }
        trail_note_move(question, node, i, (Standing){numbers});
    }
    return true;
}

// Uses up the first of the hints.
static bool apply(HintChannel channel, Run *run, Hints *rest, int depth, Error *error) {
    run_on(run);
    Standing ending;
    if (depth == MAX_DEPTH || is_over(run, &ending) || rest->count <= (size_t)run->move_count) {
        return fail_form(error);
    }
    const uint64_t *words = rest->words;
    rest->words += 1 + run->move_count;
    rest->count -= 1 + (size_t)run->move_count;
    if (!take_node(channel, &run->end, words, error)) {
        return false;
    }
    LosingMoves legal;
    losing_list_moves(&run->end.board, &legal);
    for (int i = 0; i < legal.count; i++) {
        if (words[1 + i] & NODE_FOLLOWS) {
            Run next;
            play(&run->end, legal.moves[i], &next.end);
            if (!apply(channel, &next, rest, depth + 1, error)) {
                return false;
            }
        }
    }
    return true;
}

bool hints_apply(HintChannel channel, const Question *question, Hints hints, Error *error) {
    return (hints.count == 0 || apply(channel, &(Run){*question}, &hints, 0, error)) &&
           (hints.count == 0 || fail_form(error));
}
