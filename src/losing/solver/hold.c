#include "losing/solver/hold.h"

#include "base/array.h"

#define NO_RELIANCE UINT32_MAX

enum {
    NOT_NEEDED = INT8_MAX,
    // A short search keeps the defender from moves that lose at once.
    ADVICE_NODES = 200,
    // The prover might not find these wins again.
    REFUTATION_EFFORT = 24,
};

struct Post {
    Win win;
    uint32_t first_reliance;
    uint32_t next_waiting;
    LosingMove move; // the defender's
    uint8_t clock;   // the lowest at which it counts as held, or NOT_NEEDED
    bool is_refuted; // up to the limit of `win`
    bool is_waiting;
};

// That a case relies on the one in whose list this is.
struct Reliance {
    uint32_t number;
    uint32_t next;
};

typedef struct Search {
    Hold *hold;
    DfpnPool *pool;
    Color attacker;
    uint32_t first_waiting;
    uint32_t last_waiting;
    Error *error;
} Search;

typedef struct Reply {
    Ruling ruling;
    bool is_in_set;
} Reply;

static Goal goal_of(const Search *search) {
    return (Goal){opponent_of(search->attacker), false};
}

void hold_free(Hold *hold) {
    proof_index_free(&hold->index);
    free(hold->posts);
    free(hold->reliances);
    memset(hold, 0, sizeof *hold);
}

// New positions wait at the back, so that they are met with low clocks first.
static void make_wait(Search *search, uint32_t number, bool is_urgent) {
    Post *posts = search->hold->posts;
    if (posts[number].is_waiting) {
        return;
    }
    posts[number].is_waiting = true;
    posts[number].next_waiting = is_urgent ? search->first_waiting : NO_PROOF_NODE;
    if (search->first_waiting == NO_PROOF_NODE) {
        search->first_waiting = search->last_waiting = number;
    } else if (is_urgent) {
        search->first_waiting = number;
    } else {
        search->last_waiting = posts[search->last_waiting].next_waiting = number;
    }
}

static bool need(Search *search, const LosingBoard *board, int clock, uint32_t *number) {
    Hold *hold = search->hold;
    uint32_t count = hold->index.count;
    Post *posts = array_reserve(hold->posts, &hold->post_capacity, count + 1, sizeof *posts);
    if (!posts) {
        return FAIL_MEMORY(search->error);
    }
    hold->posts = posts;
    if (!proof_index_add(&hold->index, board, goal_of(search), number, search->error)) {
        return false;
    }
    if (*number == count) {
        posts[count] = (Post){.first_reliance = NO_RELIANCE, .clock = NOT_NEEDED};
    }
    if (clock < posts[*number].clock) {
        posts[*number].clock = (uint8_t)clock;
        make_wait(search, *number, false);
    }
    return true;
}

static bool rely(Search *search, uint32_t number, const DfpnQuery *query, LosingMove move) {
    Hold *hold = search->hold;
    Reliance *reliances = array_reserve(hold->reliances, &hold->reliance_capacity,
                                        hold->reliance_count + 1, sizeof *reliances);
    if (!reliances) {
        return FAIL_MEMORY(search->error);
    }
    hold->reliances = reliances;
    LosingBoard next = losing_board_after(&query->board, move);
    uint32_t needed;
    if (!need(search, &next, clock_after(&query->board, move, query->clock), &needed)) {
        return false;
    }
    reliances[hold->reliance_count] = (Reliance){number, hold->posts[needed].first_reliance};
    hold->posts[needed].first_reliance = (uint32_t)hold->reliance_count++;
    return true;
}

static void refute(Search *search, uint32_t number, const LosingBoard *board, Win win) {
    Hold *hold = search->hold;
    Post *post = &hold->posts[number];
    win_table_store(&search->pool->shared.wins, losing_key(board),
                    (StoredWin){win, search->attacker, REFUTATION_EFFORT});
    for (uint32_t i = post->first_reliance; i != NO_RELIANCE; i = hold->reliances[i].next) {
        make_wait(search, hold->reliances[i].number, true);
    }
    post->win = win;
    post->is_refuted = true;
    post->clock = NOT_NEEDED;
    post->first_reliance = NO_RELIANCE;
}

static bool look_at(const Search *search, const DfpnQuery *query, LosingMove move, Reply *reply) {
    LosingBoard next = losing_board_after(&query->board, move);
    int clock = clock_after(&query->board, move, query->clock);
    uint32_t number = proof_index_find(&search->hold->index, &next, goal_of(search));
    const Post *post = number == NO_PROOF_NODE ? NULL : &search->hold->posts[number];
    search->pool->nodes++;
    *reply = (Reply){{FATE_OPEN}, post && post->clock != NOT_NEEDED};
    if (post && post->is_refuted && clock <= post->win.limit) {
        reply->ruling = (Ruling){FATE_WON, post->win};
        return true;
    }
    return dfpn_pool_decide(search->pool, &next, clock, search->attacker, &reply->ruling,
                            search->error);
}

static bool examine_attacks(Search *search, uint32_t number, const DfpnQuery *query) {
    LosingMoves list;
    losing_list_moves(&query->board, &list);
    int open_count = 0;
    for (int i = 0; i < list.count; i++) {
        Reply reply;
        if (!look_at(search, query, list.moves[i], &reply)) {
            return false;
        }
        if (reply.ruling.fate == FATE_WON) {
            refute(search, number, &query->board,
                   win_before(&query->board, list.moves[i], reply.ruling.win));
            return true;
        }
        list.moves[open_count] = list.moves[i];
        open_count += reply.ruling.fate == FATE_OPEN;
    }
    for (int i = 0; i < open_count; i++) {
        if (!rely(search, number, query, list.moves[i])) {
            return false;
        }
    }
    return true;
}

// Picks among moves that all lead to new positions.
static bool take_advice(Search *search, uint32_t number, const DfpnQuery *query,
                        const LosingMoves *open) {
    DfpnResult advice = {{1, 1}};
    if (open->count > 1 &&
        !dfpn_pool_search(search->pool, query, ADVICE_NODES, &advice, search->error)) {
        return false;
    }
    if (advice.numbers.delta == 0) {
        refute(search, number, &query->board, advice.win);
        return true;
    }
    LosingMove move = losing_moves_have(open, advice.move) ? advice.move : open->moves[0];
    search->hold->posts[number].move = move;
    return rely(search, number, query, move);
}

// Best is a move that is safe for certain, and next one that adds nothing to the set.
static bool examine_defences(Search *search, uint32_t number, const DfpnQuery *query) {
    LosingMoves list;
    losing_list_moves(&query->board, &list);
    Win win = {.limit = LAST_CLOCK};
    LosingMove into_set = 0;
    int open_count = 0;
    for (int i = 0; i < list.count; i++) {
        LosingMove move = list.moves[i];
        Reply reply;
        if (!look_at(search, query, move, &reply)) {
            return false;
        }
        if (reply.ruling.fate == FATE_HELD) {
            search->hold->posts[number].move = move;
            return true;
        }
        if (reply.ruling.fate == FATE_WON) {
            win = win_against_both(win, win_before(&query->board, move, reply.ruling.win));
        } else {
            list.moves[open_count++] = move;
            into_set = reply.is_in_set && !into_set ? move : into_set;
        }
    }
    list.count = open_count;
    if (open_count == 0) {
        refute(search, number, &query->board, win);
        return true;
    }
    search->hold->posts[number].move = into_set;
    return into_set ? rely(search, number, query, into_set)
                    : take_advice(search, number, query, &list);
}

static bool examine_next(Search *search) {
    uint32_t number = search->first_waiting;
    Post *post = &search->hold->posts[number];
    search->first_waiting = post->next_waiting;
    post->is_waiting = false;
    if (post->clock == NOT_NEEDED) {
        return true;
    }
    DfpnQuery query = {proof_index_board(&search->hold->index, number), post->clock,
                       search->attacker, ANY_PLIES};
    return query.board.side == search->attacker ? examine_attacks(search, number, &query)
                                                : examine_defences(search, number, &query);
}

static size_t bytes_of(const Hold *hold) {
    return hold->index.count * (sizeof(ProofKey) + sizeof(Post)) +
           hold->index.slot_count * sizeof *hold->index.slots +
           hold->reliance_count * sizeof(Reliance);
}

static bool is_root_refuted(const Hold *hold, const DfpnQuery *query) {
    return hold->posts->is_refuted && query->clock <= hold->posts->win.limit;
}

bool hold_search(Hold *hold, DfpnPool *pool, const DfpnQuery *query, HoldLimits limits,
                 HoldEnd *end, Error *error) {
    hold_free(hold);
    Search search = {hold, pool, query->attacker, NO_PROOF_NODE, .error = error};
    uint64_t first_node = pool->nodes;
    uint32_t root;
    if (!need(&search, &query->board, query->clock, &root)) {
        return false;
    }
    *end = HOLD_FOUND;
    while (search.first_waiting != NO_PROOF_NODE && *end == HOLD_FOUND) {
        if (!examine_next(&search)) {
            return false;
        }
        if (is_root_refuted(hold, query)) {
            *end = HOLD_REFUTED;
        } else if (bytes_of(hold) > limits.bytes || hold->reliance_count > INT32_MAX) {
            *end = HOLD_OUT_OF_ROOM;
        } else if (pool->nodes - first_node > limits.nodes || dfpn_pool_must_stop(pool)) {
            *end = HOLD_OUT_OF_NODES;
        } else if (hold->posts[root].clock > query->clock &&
                   !need(&search, &query->board, query->clock, &root)) {
            return false;
        }
    }
    if (*end != HOLD_FOUND) {
        hold_free(hold);
    }
    return true;
}

LosingMove hold_move(const Hold *hold, const LosingBoard *board, int clock) {
    uint32_t number = proof_index_find(&hold->index, board, (Goal){board->side, false});
    return number != NO_PROOF_NODE && hold->posts[number].clock <= clock ? hold->posts[number].move
                                                                         : 0;
}
