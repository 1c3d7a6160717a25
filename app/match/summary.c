// The final report of a match, as text and as JSON.
#include "base/array.h"
#include "io/json.h"
#include "match/match.h"
#include "match/stats.h"

static double first_score(const MatchStats *stats) {
    return (stats->by_points[2] + stats->by_points[1] / 2.0) / stats->games;
}

static double color_score(const MatchStats *stats, Color color) {
    return (stats->by_result[win_for(color)] + stats->by_result[RESULT_DRAW] / 2.0) / stats->games;
}

static double mean_length(const MatchStats *stats) {
    return (double)stats->turns / stats->games;
}

static double mean_turn_ms(const MatchResult *result, int engine) {
    return (double)result->thinking_time[engine] / MILLISECOND /
           (double)max_int64(result->turns[engine], 1);
}

static void print_engine(const MatchResult *result, int engine) {
    printf("%s: %.1f ms a turn", result->names[engine], mean_turn_ms(result, engine));
    bool has_forfeits = false;
    for (Forfeit forfeit = 0; forfeit < FORFEIT_COUNT; forfeit++) {
        int count = result->stats.forfeits[engine][forfeit];
        if (count > 0) {
            printf("%s %s %d", has_forfeits ? "," : "; forfeits:", forfeit_name(forfeit), count);
            has_forfeits = true;
        }
    }
    puts(has_forfeits ? "" : "; no forfeits");
}

static void print_sprt(const Sprt *sprt, const MatchStats *stats) {
    SprtState state = sprt_state(sprt, stats);
    printf("SPRT of %g against %g Elo: LLR %.2f (%.2f to %.2f), %s accepted\n", sprt->elo0,
           sprt->elo1, state.llr, state.lower, state.upper,
           state.accepted ? state.accepted : "neither");
}

void summary_print(const MatchSettings *settings, const MatchResult *result) {
    const MatchStats *stats = &result->stats;
    if (stats->games == 0) {
        puts("No game was finished.");
        return;
    }
    EloEstimate estimate = elo_estimate(stats);
    printf("%s against %s: %d won, %d drawn, %d lost\n", result->names[0], result->names[1],
           stats->by_points[2], stats->by_points[1], stats->by_points[0]);
    printf("Score %.1f%%, Elo %+.1f +/- %.1f\n", 100 * first_score(stats), estimate.elo,
           estimate.margin);
    int pairs = count_pairs(stats->pairs_by_points);
    int distinct = count_pairs(stats->distinct.pairs_by_points);
    if (distinct < pairs) {
        printf("Distinct pairs: %d of %d; Elo%s a repeated pair once\n", distinct, pairs,
               settings->sprt ? " and SPRT count" : " counts");
    }
    if (settings->sprt) {
        print_sprt(settings->sprt, stats);
    }
    printf("White scores %.1f%% and Black %.1f%%; a game lasts %.1f %s\n",
           100 * color_score(stats, WHITE), 100 * color_score(stats, BLACK), mean_length(stats),
           settings->rules->has_series ? "series" : "plies");
    if (stats->adjudicated > 0) {
        printf("Adjudicated games: %d\n", stats->adjudicated);
    }
    for (int engine = 0; engine < ENGINE_COUNT; engine++) {
        print_engine(result, engine);
    }
}

static json_t *engine_json(const MatchResult *result, int engine) {
    json_t *forfeits = json_object();
    for (Forfeit forfeit = 0; forfeit < FORFEIT_COUNT; forfeit++) {
        json_object_set_new(forfeits, forfeit_name(forfeit),
                            json_integer(result->stats.forfeits[engine][forfeit]));
    }
    return json_pack("{s:o, s:f, s:o}", "name", json_text(result->names[engine]), "turn_ms",
                     mean_turn_ms(result, engine), "forfeits", forfeits);
}

static json_t *sprt_json(const Sprt *sprt, const MatchStats *stats) {
    if (!sprt || stats->games == 0) {
        return json_null();
    }
    SprtState state = sprt_state(sprt, stats);
    return json_pack("{s:f, s:f, s:f, s:s?}", "llr", state.llr, "lower", state.lower, "upper",
                     state.upper, "accepted", state.accepted);
}

static json_t *figures_json(const MatchStats *stats) {
    if (stats->games == 0) {
        return json_pack("{s:n, s:n, s:n, s:n, s:n, s:n}", "elo", "margin", "score", "white_score",
                         "black_score", "length");
    }
    EloEstimate estimate = elo_estimate(stats);
    return json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "elo", estimate.elo, "margin",
                     estimate.margin, "score", first_score(stats), "white_score",
                     color_score(stats, WHITE), "black_score", color_score(stats, BLACK), "length",
                     mean_length(stats));
}

void summary_print_json(const MatchSettings *settings, const MatchResult *result) {
    const MatchStats *stats = &result->stats;
    json_t *pairs = json_array();
    for (int points = 0; points < COUNT_OF(stats->pairs_by_points); points++) {
        json_array_append_new(pairs, json_integer(stats->pairs_by_points[points]));
    }
    json_t *answer =
        json_pack("{s:i, s:i, s:i, s:i}", "games", stats->games, "wins", stats->by_points[2],
                  "draws", stats->by_points[1], "losses", stats->by_points[0]);
    json_object_update_new(answer, figures_json(stats));
    json_object_set_new(answer, "pairs", pairs);
    json_object_set_new(answer, "distinct_pairs",
                        json_integer(count_pairs(stats->distinct.pairs_by_points)));
    json_object_set_new(answer, "adjudicated", json_integer(stats->adjudicated));
    json_object_set_new(answer, "sprt", sprt_json(settings->sprt, stats));
    json_object_set_new(answer, "engines",
                        json_pack("[o, o]", engine_json(result, 0), engine_json(result, 1)));
    json_print(answer);
}
