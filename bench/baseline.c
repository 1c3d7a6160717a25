// The baseline opponent for the series games: a plain beam search that looks for mates and dodges
// those it sees. It is a yardstick, so its play must not be changed.
//
// Each round doubles the width of the beams. It looks for a mate, gathers more candidate series,
// and tests them, best first, for the opponent's mate until one stands.
#include <glib.h>

#include "baseline_mate.h"
#include "baseline_value.h"

enum {
    FIRST_WIDTH = 2,
    CANDIDATES_PER_BEAM = 4,
    BEAMS_PER_ROUND = 12, // at most, while every candidate allows mate
    MAX_CAUTION = 4,
    REPLY_WIDTH = 4,
    WIDENING = 4, // of a test, from one beam to the next
};

typedef struct Candidate {
    uint64_t key;
    int value;
    int tested_width; // of the widest beam that found no mate after it
    int mate_length;  // 0 while it stands
    Turn turn;
} Candidate;

typedef struct Search {
    SeriesBoard start;
    Allowance *allowance;
    Random random;
    Lines beam;
    Lines reply;
    GPtrArray *candidates;
} Search;

static SeriesBoard board_after(SeriesBoard board, const Turn *turn) {
    for (int i = 0; i < turn->length; i++) {
        series_play_any(&board, turn->moves[i]);
    }
    return board;
}

// Each series wins material that the next wins back, so the truth lies between the two ends.
static int value_after_reply(Search *search, const SeriesBoard *end) {
    if (series_is_dead(end) || end->series > MAX_SERIES) {
        return 0;
    }
    Weights weights;
    baseline_weigh(&weights, end);
    Lines *reply = &search->reply;
    lines_start(reply, end, &weights, REPLY_WIDTH, search->allowance);
    lines_finish(reply, 1);
    if (reply->count == 0 && !series_in_check(end, end->side)) {
        return 0; // stalemate
    }
    Color player = search->start.side;
    const SeriesBoard *after = reply->count > 0 ? &reply->lines[0].board : end;
    return (baseline_value(end, player) + baseline_value(after, player)) / 2;
}

static bool is_known(const Search *search, uint64_t key) {
    for (guint i = 0; i < search->candidates->len; i++) {
        if (((const Candidate *)search->candidates->pdata[i])->key == key) {
            return true;
        }
    }
    return false;
}

static void add_candidates(Search *search, int width, int caution) {
    Weights weights;
    baseline_weigh(&weights, &search->start);
    baseline_vary(&weights, &search->start, caution, &search->random);
    Lines *beam = &search->beam;
    lines_start(beam, &search->start, &weights, width, search->allowance);
    lines_finish(beam, CANDIDATES_PER_BEAM);
    for (int i = 0; i < beam->count; i++) {
        const Line *line = &beam->lines[i];
        if (is_known(search, line->key)) {
            continue;
        }
        Candidate candidate = {line->key, value_after_reply(search, &line->board)};
        lines_trace(beam, line, &candidate.turn);
        if (!allowance_is_spent(search->allowance) || search->candidates->len == 0) {
            g_ptr_array_add(search->candidates, g_memdup2(&candidate, sizeof candidate));
        }
    }
}

// Narrow beams come first, as they find most mates for a fraction of the cost.
static void test(Search *search, Candidate *candidate, int width) {
    SeriesBoard end = board_after(search->start, &candidate->turn);
    while (candidate->tested_width < width && !candidate->mate_length) {
        int next = min_int(width, max_int(FIRST_WIDTH, WIDENING * candidate->tested_width));
        Turn mate;
        if (end.series <= MAX_SERIES &&
            baseline_find_mate(&search->reply, &end, next, search->allowance, &mate)) {
            candidate->mate_length = mate.length;
        } else if (allowance_is_spent(search->allowance)) {
            return;
        } else {
            candidate->tested_width = next;
        }
    }
}

typedef bool Preference(const Candidate *a, const Candidate *b);

static bool is_more_promising(const Candidate *a, const Candidate *b) {
    return !a->mate_length != !b->mate_length ? !a->mate_length : a->value > b->value;
}

// Where every series allows mate, the one that was hardest to find is the best hope.
static bool is_better_proved(const Candidate *a, const Candidate *b) {
    if (!a->mate_length != !b->mate_length) {
        return !a->mate_length;
    }
    return a->tested_width != b->tested_width ? a->tested_width > b->tested_width
           : a->mate_length != b->mate_length ? a->mate_length > b->mate_length
                                              : a->value > b->value;
}

// NULL if there is no candidate.
static Candidate *best_by(const Search *search, Preference *is_preferred) {
    Candidate *best = NULL;
    for (guint i = 0; i < search->candidates->len; i++) {
        Candidate *candidate = search->candidates->pdata[i];
        best = !best || is_preferred(candidate, best) ? candidate : best;
    }
    return best;
}

static bool finds_safe_series(Search *search, int width) {
    Candidate *best;
    while ((best = best_by(search, is_more_promising)) && !best->mate_length) {
        test(search, best, width);
        if (!best->mate_length) {
            return true;
        }
    }
    return false;
}

static void choose(Search *search, Turn *turn) {
    for (int width = FIRST_WIDTH; allowance_spend(search->allowance);
         width = min_int(2 * width, MAX_BEAM_WIDTH)) {
        if (baseline_find_mate(&search->beam, &search->start, 2 * width, search->allowance, turn)) {
            return;
        }
        for (int beams = 0; beams < BEAMS_PER_ROUND; beams++) {
            add_candidates(search, beams == 0 ? width : max_int(FIRST_WIDTH, width / 4),
                           min_int(beams, MAX_CAUTION));
            if (finds_safe_series(search, width) || allowance_is_spent(search->allowance)) {
                break;
            }
        }
    }
    const Candidate *best = best_by(search, is_better_proved);
    *turn = best ? best->turn : *turn;
}

static void improve(void *context, const Position *position, Allowance *allowance, Turn *turn) {
    Search *search = context;
    search->start = series_board_of(position);
    search->allowance = allowance;
    search->random = (Random){position_key(position)};
    g_ptr_array_set_size(search->candidates, 0);
    choose(search, turn);
}

int main(void) {
    Search search = {.beam = lines_new(),
                     .reply = lines_new(),
                     .candidates = g_ptr_array_new_with_free_func(g_free)};
    int status =
        plain_uci_run(&(PlainEngine){"Baseline", .plays_only_series = true, improve, &search});
    lines_free(&search.beam);
    lines_free(&search.reply);
    g_ptr_array_unref(search.candidates);
    return status;
}
