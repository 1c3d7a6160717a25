#include "study/two_series.h"

#include "base/numbers.h"
#include "series/solve/defences.h"

enum {
    LISTED_DEFENCES = 64, // a lone king on 8x8 has no more
    RATED_DEFENCES = 16,
    RATING_NODES = 3000,
};

// A history without moves owns no memory.
static History history_at(const Position *position) {
    return (History){.start = *position, .position = *position, .ten_series = TEN_SERIES_OFF};
}

static SeriesSolveRequest request_for(const History *history, const MateRequest *limits,
                                      Verdict wanted, int series) {
    return (SeriesSolveRequest){.history = history,
                                .threads = limits->threads,
                                .hash_mb = limits->hash_mb,
                                .nodes = limits->nodes,
                                .seed = limits->seed,
                                .stop = limits->stop,
                                .wanted = wanted,
                                .max_series = series};
}

// Whether it is proved that the wanted verdict does not come about within so many series.
static bool is_ruled_out(const SeriesValue *value, Verdict wanted, int series) {
    return value->none_within >= series ||
           (value->verdict != VERDICT_UNKNOWN && value->verdict != wanted);
}

bool key_find(const Position *position, int series, const MateRequest *limits, MoveLine *key,
              int *wins_in, Error *error) {
    History history = history_at(position);
    SeriesSolveRequest request = request_for(&history, limits, VERDICT_WIN, series);
    SeriesSolution solution;
    if (!series_solve(&request, &solution, error)) {
        return false;
    }
    const SeriesValue *value = &solution.value;
    *key = value->line;
    *wins_in = value->verdict == VERDICT_WIN              ? value->wins_in
               : is_ruled_out(value, VERDICT_WIN, series) ? 0
                                                          : -1;
    return true;
}

static bool solve_defence(const SeriesSolveRequest *request, KeyReply *reply, Error *error) {
    SeriesSolution solution;
    if (!series_solve(request, &solution, error)) {
        return false;
    }
    const SeriesValue *value = &solution.value;
    bool wins = value->verdict == VERDICT_LOSS;
    reply->verdict = wins                                   ? KEY_WINS
                     : is_ruled_out(value, VERDICT_LOSS, 1) ? KEY_FAILS
                                                            : KEY_UNKNOWN;
    reply->defence = value->line;
    reply->defence.length *= value->verdict != VERDICT_UNKNOWN;
    return true;
}

bool key_judge(const Position *after, const MateRequest *limits, KeyVerdict *verdict,
               Error *error) {
    History history = history_at(after);
    SeriesSolveRequest request = request_for(&history, limits, VERDICT_LOSS, 1);
    KeyReply reply = {KEY_UNKNOWN};
    bool is_done = solve_defence(&request, &reply, error);
    *verdict = reply.verdict;
    return is_done;
}

// The moves that the mate after a defence needs, by a short search.
static bool rate_defence(const Position *after, const SeriesDefence *defence, MateRequest request,
                         int *length, Error *error) {
    Position end = position_after(*after, defence->line.moves, defence->line.length);
    request.position = &end;
    request.wants_shortest = true;
    request.nodes = RATING_NODES;
    request.hash_mb = 0;
    MateAnswer answer;
    if (!mate_find(&request, &answer, error)) {
        return false;
    }
    MoveLine mate = answer.verdict == MATE_FOUND ? answer.line : defence->answer.line;
    bool is_done = mate_reduce_to_core(&request, &mate, error);
    *length = mate.length;
    return is_done;
}

static bool choose_stubborn(const Position *after, const SeriesDefences *defences,
                            const MateRequest *limits, KeyReply *reply, Error *error) {
    int longest = 0;
    for (int i = 0; i < min_int(defences->count, RATED_DEFENCES); i++) {
        int length;
        if (!rate_defence(after, &defences->items[i], *limits, &length, error)) {
            return false;
        }
        if (length > longest && !stop_is_due(limits->stop)) {
            longest = length;
            reply->defence = defences->items[i].line;
        }
    }
    return true;
}

static void choose_escape(const SeriesDefences *defences, KeyReply *reply) {
    for (int i = 0; i < defences->count; i++) {
        if (is_ruled_out(&defences->items[i].answer, VERDICT_WIN, 1)) {
            *reply = (KeyReply){KEY_FAILS, defences->items[i].line};
            return;
        }
    }
}

bool key_answer(const Position *after, const MateRequest *limits, KeyReply *reply, Error *error) {
    History history = history_at(after);
    SeriesSolveRequest request = request_for(&history, limits, VERDICT_LOSS, 1);
    if (!solve_defence(&request, reply, error)) {
        return false;
    }
    bool wins = reply->verdict == KEY_WINS;
    if (!wins && reply->defence.length > 0) {
        return true;
    }
    SeriesDefences defences = {0};
    bool is_done =
        series_defences_find(&request, wins ? RATED_DEFENCES : LISTED_DEFENCES, &defences, error) &&
        (!wins || choose_stubborn(after, &defences, limits, reply, error));
    if (is_done && !wins) {
        choose_escape(&defences, reply);
    }
    series_defences_free(&defences);
    return is_done;
}
