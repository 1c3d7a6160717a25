// Ranks the candidate series, and chooses which to work on next. The choice is best-first, with a
// penalty for the effort already spent, so that close rivals are verified about equally. A refuted
// candidate scores below all others, and a busy one is never replaced.
#include "series/search/player.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_SCORE = 17000,
    // An untested series is a gamble, so it counts as having survived minus so many tests.
    UNTESTED_RISK = 8,
    MAX_TESTS = 13,
    MAX_LOOKAHEADS = 11,
};

void candidates_start(CandidateList *list, const SeriesWeights *weights) {
    list->weights = weights;
    list->count = list->most_tests = list->delta_count = 0;
    list->delta_sum = 0;
}

static int mean_delta(const CandidateList *list) {
    return list->delta_count ? (int)(list->delta_sum / list->delta_count) : 0;
}

static int own_score(const CandidateList *list, const SeriesCandidate *candidate) {
    const ScoredSeries *series = &candidate->series;
    return candidate->is_safe     ? series->score + series->evaluation.danger
           : candidate->tests > 0 ? tested_score(list->weights, series)
                                  : series->score;
}

// The score lies between the evaluations before and after the reply, whose errors partly cancel.
// `guessed_delta` stands in for a reply that is not known.
static int score_with(const CandidateList *list, const SeriesCandidate *candidate,
                      int guessed_delta) {
    const SeriesWeights *weights = list->weights;
    // The harder the mate was to find, the likelier the opponent is to miss it.
    if (candidate->is_refuted) {
        return ALLOWS_MATE_SCORE + 40 * candidate->tests +
               min_int(candidate->reply.length, 4 * MAX_BEAM_MOVES);
    }
    if (candidate->series.is_draw) {
        return candidate->series.score;
    }
    int reply_delta = candidate->has_defence ? candidate->reply_delta : guessed_delta;
    int bonus = candidate->has_defence ? 0 : weights->no_defence * candidate->lookaheads;
    return clamp_int(own_score(list, candidate) + reply_delta * weights->reply_percent / 100 +
                         bonus,
                     -MAX_SCORE, MAX_SCORE);
}

static int score_of(const CandidateList *list, const SeriesCandidate *candidate) {
    return score_with(list, candidate, mean_delta(list));
}

// The score that is reported owes nothing to the other candidates' replies.
static int shown_score(const CandidateList *list, const SeriesCandidate *candidate) {
    return candidate->series.is_draw && !candidate->is_refuted ? 0 : score_with(list, candidate, 0);
}

// What candidates are ranked by: the score, with a bonus for how well it has been verified.
static int merit_of(const CandidateList *list, const SeriesCandidate *candidate) {
    int score = score_of(list, candidate);
    if (candidate->is_refuted || series_ends_game(&candidate->series)) {
        return score;
    }
    int tests = candidate->is_safe     ? list->most_tests + 1
                : candidate->tests > 0 ? candidate->tests
                                       : -UNTESTED_RISK;
    return score + list->weights->test_bonus * (tests - list->most_tests) +
           list->weights->lookahead_bonus * candidate->lookaheads;
}

static SeriesCandidate *find_room(CandidateList *list, int score) {
    if (list->count < MAX_CANDIDATES) {
        return &list->items[list->count++];
    }
    SeriesCandidate *worst = NULL;
    int lowest = score + mean_delta(list) * list->weights->reply_percent / 100;
    for (SeriesCandidate *candidate = list->items; candidate < list->items + MAX_CANDIDATES;
         candidate++) {
        int worth = max_int(score_of(list, candidate), merit_of(list, candidate));
        if (!candidate->is_busy && worth < lowest) {
            worst = candidate;
            lowest = worth;
        }
    }
    return worst;
}

void candidates_add(CandidateList *list, const ScoredSeries *series) {
    uint64_t key = series_key(&series->end) + (uint64_t)series->is_draw;
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].key == key) {
            return;
        }
    }
    SeriesCandidate *candidate = find_room(list, series->score);
    if (candidate) {
        *candidate = (SeriesCandidate){.key = key, .series = *series};
    }
}

// Each doubling of the effort must be earned by a better score.
SeriesCandidate *candidates_select(CandidateList *list, bool is_for_lookahead) {
    SeriesCandidate *best = NULL;
    int highest = INT_MIN;
    for (SeriesCandidate *candidate = list->items; candidate < list->items + list->count;
         candidate++) {
        bool is_due = is_for_lookahead
                          ? (candidate->is_safe || candidate->tests >= TESTS_BEFORE_LOOKAHEAD) &&
                                candidate->lookaheads < MAX_LOOKAHEADS
                          : !candidate->is_safe && candidate->tests < MAX_TESTS;
        bool is_final =
            is_for_lookahead ? candidate->series.is_draw : series_ends_game(&candidate->series);
        if (!is_due || candidate->is_busy || candidate->is_refuted || is_final) {
            continue;
        }
        int effort = is_for_lookahead ? list->weights->lookahead_cost * candidate->lookaheads
                                      : list->weights->test_cost * candidate->tests;
        int priority = score_of(list, candidate) - effort;
        if (priority > highest) {
            best = candidate;
            highest = priority;
        }
    }
    return best;
}

void candidates_record_survival(CandidateList *list, SeriesCandidate *candidate, bool is_safe) {
    candidate->tests++;
    candidate->is_safe = is_safe;
    list->most_tests = max_int(list->most_tests, candidate->tests);
}

void candidates_record_reply(CandidateList *list, SeriesCandidate *candidate,
                             const ScoredSeries *reply) {
    candidate->lookaheads++;
    if (reply) {
        candidate->has_defence = true;
        candidate->reply = reply->line;
        candidate->reply_delta = -reply->score - own_score(list, candidate);
        list->delta_sum += candidate->reply_delta;
        list->delta_count++;
    }
}

int candidates_best_score(const CandidateList *list) {
    int best = ALLOWS_MATE_SCORE;
    for (int i = 0; i < list->count; i++) {
        best = max_int(best, shown_score(list, &list->items[i]));
    }
    return best;
}

static void write_line(const CandidateList *list, const SeriesCandidate *candidate,
                       SearchLine *line) {
    const MoveLine *own = &candidate->series.line;
    int reply_length =
        own->length + candidate->reply.length <= MAX_SERIES ? candidate->reply.length : 0;
    line->score = shown_score(list, candidate);
    line->mate = 0;
    line->is_draw = false;
    line->turn_length = own->length;
    line->length = own->length + reply_length;
    memcpy(line->moves, own->moves, (size_t)own->length * sizeof(Move));
    memcpy(line->moves + own->length, candidate->reply.moves, (size_t)reply_length * sizeof(Move));
}

void candidates_report(const CandidateList *list, int lines, SearchReport *report) {
    int merits[MAX_CANDIDATES];
    for (int i = 0; i < list->count; i++) {
        merits[i] = merit_of(list, &list->items[i]);
    }
    for (int place = 0; place < min_int(lines, list->count); place++) {
        int best = 0;
        for (int i = 1; i < list->count; i++) {
            best = merits[i] > merits[best] ? i : best;
        }
        merits[best] = INT_MIN;
        SearchLine *line = &report->lines[place];
        write_line(list, &list->items[best], line);
        // A line that is ranked lower for being less tested is not shown as the better one.
        line->score = place > 0 ? min_int(line->score, line[-1].score) : line->score;
        report->line_count = place + 1;
    }
}
