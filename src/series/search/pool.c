#include "series/search/pool.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_SCORE = 22000,
    // A series that no hunt has tried is a gamble, and one that several have is nearly safe.
    UNTESTED_RISK = 8,
    TESTS_BEFORE_A_LOOK = 2,
};

static int usual_swing(const Pool *pool) {
    return pool->swing_count ? (int)(pool->swing_sum / pool->swing_count) : 0;
}

// Each series wins material that the next wins back, so the truth lies between the two ends.
static int score_of(const Pool *pool, const Candidate *candidate) {
    const Weights *weights = pool->weights;
    if (candidate->proposal.is_draw) {
        return 0;
    }
    // The harder the mate was to find, the likelier the opponent is to miss it.
    if (candidate->is_refuted) {
        return ALLOWS_MATE_SCORE + 40 * candidate->tests +
               min_int(candidate->reply.length, 4 * MAX_HUNT_MOVES);
    }
    int swing = candidate->has_defence ? candidate->swing : usual_swing(pool);
    int bonus = candidate->has_defence ? 0 : weights->no_defence * candidate->looks;
    return clamp_int(candidate->proposal.score + swing * weights->foresight / 100 + bonus,
                     -MAX_SCORE, MAX_SCORE);
}

// The score, and how well it is founded.
static int merit_of(const Pool *pool, const Candidate *candidate) {
    int score = score_of(pool, candidate);
    if (candidate->is_refuted || candidate->proposal.is_draw) {
        return score;
    }
    int tests = candidate->is_safe     ? pool->most_tests + 1
                : candidate->tests > 0 ? candidate->tests
                                       : -UNTESTED_RISK;
    return score + pool->weights->test_trust * (tests - pool->most_tests) +
           pool->weights->look_trust * candidate->looks;
}

static Candidate *find_room(Pool *pool, int score) {
    if (pool->count < POOL_SIZE) {
        return &pool->candidates[pool->count++];
    }
    Candidate *worst = NULL;
    int lowest = score + usual_swing(pool) * pool->weights->foresight / 100;
    for (Candidate *candidate = pool->candidates; candidate < pool->candidates + POOL_SIZE;
         candidate++) {
        int worth = max_int(score_of(pool, candidate), merit_of(pool, candidate));
        if (!candidate->is_busy && worth < lowest) {
            worst = candidate;
            lowest = worth;
        }
    }
    return worst;
}

void pool_add(Pool *pool, const Proposal *proposal) {
    uint64_t key = series_key(&proposal->end) + (uint64_t)proposal->is_draw;
    for (int i = 0; i < pool->count; i++) {
        if (pool->candidates[i].key == key) {
            return;
        }
    }
    Candidate *candidate = find_room(pool, proposal->score);
    if (candidate) {
        candidate->key = key;
        candidate->tests = candidate->looks = candidate->reply.length = 0;
        candidate->has_defence = candidate->is_busy = candidate->is_refuted = candidate->is_safe =
            false;
        candidate->proposal = *proposal;
    }
}

// Each doubling of the effort must be earned by a better score.
static Candidate *choose(Pool *pool, bool is_for_look) {
    Candidate *best = NULL;
    int highest = INT_MIN;
    for (Candidate *candidate = pool->candidates; candidate < pool->candidates + pool->count;
         candidate++) {
        bool is_due = is_for_look
                          ? (candidate->is_safe || candidate->tests >= TESTS_BEFORE_A_LOOK) &&
                                candidate->looks < MAX_LOOKS
                          : !candidate->is_safe && candidate->tests < MAX_TESTS;
        if (!is_due || candidate->is_busy || candidate->is_refuted || candidate->proposal.is_draw) {
            continue;
        }
        int effort = is_for_look ? pool->weights->look_price * candidate->looks
                                 : pool->weights->test_price * candidate->tests;
        int urgency = score_of(pool, candidate) - effort;
        if (urgency > highest) {
            best = candidate;
            highest = urgency;
        }
    }
    return best;
}

Candidate *pool_next_to_test(Pool *pool) {
    return choose(pool, false);
}

Candidate *pool_next_to_look_at(Pool *pool) {
    return choose(pool, true);
}

void pool_record_survival(Pool *pool, Candidate *candidate, bool is_safe) {
    candidate->tests++;
    candidate->is_safe = is_safe;
    pool->most_tests = max_int(pool->most_tests, candidate->tests);
}

void pool_record_look(Pool *pool, Candidate *candidate, bool has_defence, int reply_score) {
    candidate->looks++;
    if (has_defence) {
        candidate->has_defence = true;
        candidate->swing = -reply_score - candidate->proposal.score;
        pool->swing_sum += candidate->swing;
        pool->swing_count++;
    }
}

static void write_line(const Pool *pool, const Candidate *candidate, SearchLine *line) {
    const Line *own = &candidate->proposal.line;
    int reply_length =
        own->length + candidate->reply.length <= MAX_SERIES ? candidate->reply.length : 0;
    line->score = score_of(pool, candidate);
    line->mate = 0;
    line->turn_length = own->length;
    line->length = own->length + reply_length;
    memcpy(line->moves, own->moves, (size_t)own->length * sizeof(Move));
    memcpy(line->moves + own->length, candidate->reply.moves, (size_t)reply_length * sizeof(Move));
}

void pool_report(const Pool *pool, int lines, SearchReport *report) {
    int merits[POOL_SIZE];
    for (int i = 0; i < pool->count; i++) {
        merits[i] = merit_of(pool, &pool->candidates[i]);
    }
    for (int place = 0; place < min_int(lines, pool->count); place++) {
        int best = 0;
        for (int i = 1; i < pool->count; i++) {
            best = merits[i] > merits[best] ? i : best;
        }
        merits[best] = INT_MIN;
        SearchLine *line = &report->lines[place];
        write_line(pool, &pool->candidates[best], line);
        // A line that is ranked lower for being less tested is not shown as the better one.
        line->score = place > 0 ? min_int(line->score, line[-1].score) : line->score;
        report->line_count = place + 1;
    }
}
