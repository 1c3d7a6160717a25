// An opening's cost is the points by which the player's score in the games that reached it falls
// short of their average with that colour. Lines that lead to one another share their games, so
// they are chosen greedily: the costliest first, and each next one by the games that are left.
#include "library/insight.h"

#include <math.h>

#include "io/json.h"
#include "io/position_json.h"
#include "library/answers.h"
#include "library/reviews.h"
#include "notation/fen.h"

enum {
    OPENING_PLIES = 10,
    MAX_OPENINGS = 10,
    LEAST_OPENING_GAMES = 2,
    MAX_SCANNED_GAMES = 5000, // for one page of mistakes
};

// A position at the start of a turn, for one colour of the player's.
typedef struct OpeningTally {
    uint64_t key;
    Color color;
    int64_t game; // the newest that reached it, and where
    size_t ply;
    GameTally tally;
    int thrown_wins;
    // Of the games that no chosen opening accounts for.
    int games_left;
    double points_left;
} OpeningTally;

// A finished game, from the player's side.
typedef struct PlayedSide {
    double points;
    int count;
    OpeningTally *openings[OPENING_PLIES];
} PlayedSide;

typedef struct Insight {
    const LibraryView *view;
    const GameFilter *filter;
    GHashTable *openings; // OpeningTally by key
    GArray *sides;        // of PlayedSide
    GameTally by_color[2];
    int64_t games;
    int64_t reviewed;
    int64_t marks[MARK_BLUNDER + 1];
    int64_t thrown_wins;
} Insight;

static double points_of(const GameTally *tally, Color color) {
    return (double)tally->by_result[win_for(color)] + (double)tally->by_result[RESULT_DRAW] / 2;
}

static double average_of(const Insight *insight, Color color) {
    const GameTally *tally = &insight->by_color[color];
    return points_of(tally, color) / (double)max_int64(tally_games(tally), 1);
}

static OpeningTally *opening_at(Insight *insight, const Position *position, Color color) {
    uint64_t key = (position_key(position) ^ g_str_hash(position->rules->name)) + color;
    OpeningTally *opening = g_hash_table_lookup(insight->openings, &key);
    if (!opening) {
        opening = g_new(OpeningTally, 1);
        *opening = (OpeningTally){key, color};
        g_hash_table_add(insight->openings, opening);
    }
    return opening;
}

static bool has_opening(const PlayedSide *side, const OpeningTally *opening) {
    for (int i = 0; i < side->count; i++) {
        if (side->openings[i] == opening) {
            return true;
        }
    }
    return false;
}

static void add_side(Insight *insight, const LibraryGame *game, const History *line, Color color,
                     int thrown_wins) {
    GameTally own = {0};
    own.by_result[game->result] = 1;
    insight->by_color[color].by_result[game->result]++;
    PlayedSide side = {points_of(&own, color)};
    Position position = line->start;
    for (size_t ply = 0; ply < line->count && ply < OPENING_PLIES; ply++) {
        position.rules->play(&position, line->steps[ply].move);
        OpeningTally *opening = position.played ? NULL : opening_at(insight, &position, color);
        if (!opening || has_opening(&side, opening)) {
            continue;
        }
        if (!opening->game) {
            opening->game = game->id;
            opening->ply = ply + 1;
        }
        opening->tally.by_result[game->result]++;
        opening->thrown_wins += thrown_wins;
        opening->games_left++;
        opening->points_left += side.points;
        side.openings[side.count++] = opening;
    }
    g_array_append_val(insight->sides, side);
}

static bool add_game(void *context, const LibraryGame *summary, Game *game, Error *error) {
    Insight *insight = context;
    ReviewCounts counts;
    if (!reviews_count(insight->view->library, summary->id, &counts, error)) {
        return false;
    }
    insight->games++;
    insight->reviewed += counts.is_reviewed;
    unsigned sides = sides_of_player(insight->filter, summary);
    for (Color color = WHITE; color <= BLACK; color++) {
        if (!(sides >> color & 1)) {
            continue;
        }
        for (ReviewMark mark = MARK_INACCURACY; mark <= MARK_BLUNDER; mark++) {
            insight->marks[mark] += counts.marks[color][mark];
        }
        insight->thrown_wins += counts.thrown_wins[color];
        if (summary->result != RESULT_NONE) {
            add_side(insight, summary, &game->main_line, color, counts.thrown_wins[color]);
        }
    }
    return true;
}

// Of lines with the same games, the shortest.
static OpeningTally *costliest(const Insight *insight) {
    OpeningTally *worst = NULL;
    double worst_cost = 1e-6;
    for (guint i = 0; i < insight->sides->len; i++) {
        const PlayedSide *side = &g_array_index(insight->sides, PlayedSide, i);
        for (int j = 0; j < side->count; j++) {
            OpeningTally *opening = side->openings[j];
            double average = average_of(insight, opening->color);
            double cost = average * opening->games_left - opening->points_left;
            double whole_cost = average * (double)tally_games(&opening->tally) -
                                points_of(&opening->tally, opening->color);
            if (opening->games_left >= LEAST_OPENING_GAMES && cost > worst_cost && whole_cost > 0) {
                worst = opening;
                worst_cost = cost;
            }
        }
    }
    return worst;
}

static void account_for(const Insight *insight, const OpeningTally *opening) {
    for (guint i = 0; i < insight->sides->len; i++) {
        PlayedSide *side = &g_array_index(insight->sides, PlayedSide, i);
        if (has_opening(side, opening)) {
            for (; side->count > 0; side->count--) {
                side->openings[side->count - 1]->games_left--;
                side->openings[side->count - 1]->points_left -= side->points;
            }
        }
    }
}

static json_t *score_json(const GameTally *tally, Color color) {
    const int64_t *counts = tally->by_result;
    return json_pack("{sI sI sI sI}", "games", (json_int_t)tally_games(tally), "wins",
                     (json_int_t)counts[win_for(color)], "draws", (json_int_t)counts[RESULT_DRAW],
                     "losses", (json_int_t)counts[win_for(opponent_of(color))]);
}

// The moves from `first` to `end`, as an array of Move.
static GArray *moves_between(const History *line, size_t first, size_t end) {
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(Move));
    for (size_t ply = first; ply < end; ply++) {
        g_array_append_val(moves, line->steps[ply].move);
    }
    return moves;
}

static json_t *line_json(const History *line, size_t plies) {
    g_autoptr(GArray) moves = moves_between(line, 0, plies);
    return json_pack("{ss ss sb so}", "variant", line->start.rules->name, "fen",
                     fen_write(&line->start).text, "ten_series", history_has_ten_series(line),
                     "moves", json_moves((Move *)moves->data, (int)moves->len));
}

static json_t *opening_json(const Insight *insight, const OpeningTally *opening,
                            const History *line, Error *error) {
    g_autoptr(GArray) moves = moves_between(line, 0, opening->ply);
    json_t *san = san_line_json(line->start, (Move *)moves->data, (int)moves->len, error);
    if (!san) {
        return NULL;
    }
    Position position = history_position_at(line, opening->ply);
    double cost = average_of(insight, opening->color) * (double)tally_games(&opening->tally) -
                  points_of(&opening->tally, opening->color);
    json_t *object =
        json_pack("{ss so so ss sf si}", "color", json_color_name(opening->color), "line",
                  line_json(line, opening->ply), "san", san, "fen", fen_write(&position).text,
                  "cost", round(cost * 10) / 10, "thrown_wins", opening->thrown_wins);
    json_object_update_new(object, score_json(&opening->tally, opening->color));
    return object;
}

static double cost_in(const json_t *opening) {
    return json_real_value(json_object_get(opening, "cost"));
}

static bool list_openings(const Insight *insight, json_t *list, Error *error) {
    Game game = {0};
    bool went_well = true;
    for (const OpeningTally *opening;
         went_well && json_array_size(list) < MAX_OPENINGS && (opening = costliest(insight));) {
        account_for(insight, opening);
        LibraryGame summary;
        went_well = library_load(insight->view, opening->game, &summary, &game, error);
        if (went_well && summary.id) {
            json_t *object = opening_json(insight, opening, &game.main_line, error);
            size_t place = json_array_size(list);
            while (place > 0 && cost_in(json_array_get(list, place - 1)) < cost_in(object)) {
                place--;
            }
            went_well = json_array_insert_new(list, place, object) == 0;
        }
    }
    game_free(&game);
    return went_well;
}

json_t *insight_json(const LibraryView *view, const GameFilter *filter, Error *error) {
    g_autoptr(GHashTable) tallies =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) sides = g_array_new(FALSE, FALSE, sizeof(PlayedSide));
    g_autoptr(GArray) selection = library_select(view, filter, NULL, MAX_INSIGHT_GAMES, error);
    Insight insight = {view, filter, tallies, sides};
    json_auto_t *openings = json_array();
    if (!selection ||
        !library_visit(view, filter, selection, VISIT_GAMES, add_game, &insight, error) ||
        !list_openings(&insight, openings, error)) {
        return NULL;
    }
    const int64_t *marks = insight.marks;
    return json_pack("{sI sI so so sI sI sI sI sO}", "games", (json_int_t)insight.games, "reviewed",
                     (json_int_t)insight.reviewed, "white", score_json(insight.by_color, WHITE),
                     "black", score_json(&insight.by_color[BLACK], BLACK), "inaccuracies",
                     (json_int_t)marks[MARK_INACCURACY], "mistakes",
                     (json_int_t)marks[MARK_MISTAKE], "blunders", (json_int_t)marks[MARK_BLUNDER],
                     "thrown_wins", (json_int_t)insight.thrown_wins, "openings", openings);
}

// Mistakes.

// Each as {uci, san}; or NULL.
static json_t *turn_moves_json(const Position *start, const Move *moves, int count, Error *error) {
    json_auto_t *san = san_line_json(*start, moves, count, error);
    json_t *list = san ? json_array() : NULL;
    for (int i = 0; list && i < count; i++) {
        json_array_append_new(list, json_pack("{so sO}", "uci", json_move(moves[i]), "san",
                                              json_array_get(san, (size_t)i)));
    }
    return list;
}

static json_t *mistake_json(const LibraryGame *game, const History *line, const ReviewStep *step,
                            Error *error) {
    g_autoptr(GArray) moves = moves_between(line, step->ply, step[1].ply);
    json_auto_t *played =
        turn_moves_json(&step->position, (Move *)moves->data, (int)moves->len, error);
    json_auto_t *better =
        turn_moves_json(&step->position, step->best, review_better_length(step), error);
    if (!played || !better) {
        return NULL;
    }
    return json_pack("{so sI so ss sO sO ss ss ss sb}", "game", library_game_json(game), "ply",
                     (json_int_t)step->ply, "line", line_json(line, step->ply), "fen",
                     fen_write(&step->position).text, "played", played, "better", better, "mark",
                     mark_name(step->mark), "before", verdict_name(step->verdict), "after",
                     verdict_name(review_verdict_after(step)), "throws_win",
                     review_throws_win(step));
}

static bool list_mistakes(const LibraryView *view, const GameFilter *filter,
                          const MistakeQuery *query, int64_t id, json_t *list, Error *error) {
    LibraryGame summary;
    Game game = {0};
    Review review = {0};
    bool went_well =
        library_load(view, id, &summary, &game, error) &&
        (!summary.id || reviews_load(view->library, id, &game.main_line, &review, error));
    unsigned sides = review.count ? sides_of_player(filter, &summary) : 0;
    for (size_t i = 0; went_well && i + 1 < review.count; i++) {
        const ReviewStep *step = &review.steps[i];
        if (sides >> step->position.side & 1 && step->mark != MARK_NONE &&
            (!query->only_thrown_wins || review_throws_win(step))) {
            went_well = json_array_append_new(
                            list, mistake_json(&summary, &game.main_line, step, error)) == 0;
        }
    }
    review_free(&review);
    game_free(&game);
    return went_well;
}

json_t *mistakes_json(const LibraryView *view, const GameFilter *filter, MistakeQuery *query,
                      Error *error) {
    size_t limit = query->enough ? MAX_SCANNED_GAMES : 0;
    g_autoptr(GArray) selection =
        library_select(view, filter, query->has_after ? &query->after : NULL, limit, error);
    json_auto_t *list = json_array();
    guint done = 0;
    while (selection && done < selection->len &&
           (!query->enough || json_array_size(list) < query->enough)) {
        query->after = g_array_index(selection, GamePlacing, done++);
        int64_t id = query->after.id;
        ReviewCounts counts;
        if (!library_prefer_own(view, &id, error) ||
            !reviews_count(view->library, id, &counts, error) ||
            (counts.is_reviewed && !list_mistakes(view, filter, query, id, list, error))) {
            return NULL;
        }
    }
    query->has_after = selection && (done < selection->len || (limit && done == limit));
    return selection ? json_incref(list) : NULL;
}
