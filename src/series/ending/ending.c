// Values an ending by iterative deepening over its layers: whether the attacker wins within one
// series, within two, and so on. Series grow as the game goes on, so each depth has layers of its
// own, until the series are so long that only their parity matters.
#include "series/ending/ending.h"

#include <string.h>

#include "series/ending/lines.h"

enum {
    // Most wins are no deeper, and so are found without the work of ruling out a draw.
    DEPTH_BEFORE_DRAW_TEST = 5,
    // An even length that is taken to be endless. Every table settles long before it.
    ENDLESS_SERIES = 1 << 20,
};

typedef struct EndingSearch {
    const EndingRequest *request;
    SeriesBoard start;
    Color attacker;
    int series;    // the attacker's current or next one
    int max_depth; // no win is sought that takes more of its series
    int clock;
    bool is_probe; // which needs no line
    LayerBuilder builder;
    SeriesTrace trace;
    KingWalks *walks;               // if the lone king is to move
    Bitboard256 ends[CAPTURE_SETS]; // of its series, that are not known to lose
    // Those that have held out longest. They outlast a search with queens alone, so that a search
    // with underpromotion that is cut short does not leave a worse defence.
    Bitboard256 toughest[CAPTURE_SETS];
    SeriesValue *value;
} EndingSearch;

bool ending_holds(const SeriesBoard *board) {
    int men = bb256_count(series_occupied(board)) - 2;
    return men <= (board->rules->size == 8 ? MAX_ENDING_MEN : 1) &&
           (king_is_lone(board, WHITE) || king_is_lone(board, BLACK));
}

bool ending_is_exact(const Position *position) {
    SeriesBoard board = series_board_of(position);
    return ending_holds(&board);
}

static bool is_spent(const EndingSearch *search) {
    return search->request->budget->is_spent;
}

// The wins within `depth` series from the start of a series. NULL for no depth, or no budget.
static const EndingLayer *layer_at(EndingSearch *search, int series, int depth) {
    const EndingLayer *layer = NULL;
    for (int later = depth - 1; later >= 0 && !is_spent(search); later--) {
        int length = series + 2 * later;
        layer = layer_after(&search->builder, layer, (LayerLengths){length, length + 1}, NULL);
    }
    return is_spent(search) ? NULL : layer;
}

// A depth within which every win lies. With endless series the layers grow to a fixed point. Those
// layers hold for all series from some length on, and the game reaches that length.
static int deepest_win(EndingSearch *search) {
    int endless = ENDLESS_SERIES + search->series % 2;
    int settled = 0;
    const EndingLayer *layer = NULL;
    for (int depth = 0; depth < search->max_depth; depth++) {
        layer = layer_after(&search->builder, layer, (LayerLengths){endless, endless + 1}, NULL);
        if (!layer) {
            break;
        }
        settled = max_int(settled, max_int(layer->settled.attack, layer->settled.reply - 1));
        if (XXH128_isEqual(layer->source, layer->content)) {
            int shorter_series = max_int(1, (settled - search->series) / 2 + 1);
            return min_int(depth + shorter_series, search->max_depth);
        }
    }
    return search->max_depth;
}

static bool has_pawns(const SeriesBoard *board) {
    return bb256_any(board->men.pawns);
}

bool ending_is_large(const SeriesBoard *board) {
    return has_pawns(board) && bb256_count(series_occupied(board)) == 2 + MAX_ENDING_MEN;
}

// If the attacker wins within `depth`, this writes its series to `line`, unless that is NULL.
static bool attack_wins(EndingSearch *search, int depth, MoveLine *line) {
    const EndingMaterial *material = search->builder.material;
    const EndingLayer *source = layer_at(search, search->series + 2, depth - 1);
    LayerLengths lengths = {series_moves_left(&search->start), search->series + 1};
    Placing placing;
    if (is_spent(search) || !material_place(material, &search->start, search->attacker, &placing)) {
        return false;
    }
    const EndingLayer *layer = search->is_probe
                                   ? layer_after(&search->builder, source, lengths, NULL)
                                   : layer_recall(&search->builder, source, lengths);
    bool wins = layer && table_has(material, layer->wins, placing, search->trace.lone_king);
    if (search->is_probe || (layer && !wins)) {
        return wins;
    }
    MoveLine found;
    if (!layer_after(&search->builder, source, lengths, &search->trace) ||
        !attack_line_find(material, &search->trace, search->request, &found)) {
        return false;
    }
    if (line) {
        *line = found;
    }
    return true;
}

// Makes the line lead to one of the ends, of which there must be some.
static void choose_defence(EndingSearch *search, const Bitboard256 ends[CAPTURE_SETS]) {
    for (int captured = 0; captured < CAPTURE_SETS; captured++) {
        search->toughest[captured] = bb256_and(search->toughest[captured], ends[captured]);
    }
    WalkEnd end;
    if (!king_walks_choose(search->walks, search->toughest, &end)) {
        memcpy(search->toughest, ends, sizeof search->toughest);
        king_walks_choose(search->walks, ends, &end);
    }
    king_walks_trace(search->walks, end, &search->value->line);
}

// Drops the ends of the lone king's series that lose within `depth`. Returns whether all do. If
// not, and the budget lasts, the line is one that holds out.
static bool defence_fails(EndingSearch *search, int depth, Bitboard256 ends[CAPTURE_SETS]) {
    const EndingMaterial *material = search->builder.material;
    const EndingLayer *layer = layer_at(search, search->series, depth);
    for (int captured = 0; layer && captured < CAPTURE_SETS; captured++) {
        Placing placing;
        material_place(material, &search->walks->boards[captured], search->attacker, &placing);
        FOR_EACH_SQUARE(square, ends[captured]) {
            if (table_has(material, layer->wins, placing, square)) {
                ends[captured] = bb256_without(ends[captured], tables256.square[square]);
            }
        }
    }
    WalkEnd end;
    if (!king_walks_choose(search->walks, ends, &end)) {
        return true;
    }
    if (layer) {
        choose_defence(search, ends);
    }
    return false;
}

// Whether the attacker wins at all within `depth`. It leaves the shortest win to be found.
static bool can_win(EndingSearch *search, int depth) {
    Bitboard256 ends[CAPTURE_SETS];
    memcpy(ends, search->ends, sizeof ends);
    return search->walks ? defence_fails(search, depth, ends) : attack_wins(search, depth, NULL);
}

// The depth of the shortest win. 0 if there is none within `max_depth`, or the budget is spent.
static int deepen(EndingSearch *search) {
    if (search->walks) {
        memcpy(search->ends, search->walks->reached[search->walks->length], sizeof search->ends);
    }
    for (int depth = 1; depth <= search->max_depth && !is_spent(search); depth++) {
        if (depth == DEPTH_BEFORE_DRAW_TEST + 1 && !can_win(search, deepest_win(search))) {
            break;
        }
        if (search->walks ? defence_fails(search, depth, search->ends)
                          : attack_wins(search, depth, &search->value->line)) {
            return depth;
        }
    }
    return 0;
}

// A win that needs no underpromotion holds with it too, so it bounds the depth of the exact search.
static bool search_material(EndingSearch *search, EndingCache *cache, bool underpromotes) {
    const EndingMaterial *material =
        material_for(cache, &search->start, search->attacker, underpromotes);
    if (!material || !layers_fit(cache, material)) {
        return material != NULL;
    }
    SeriesValue *value = search->value;
    search->builder = (LayerBuilder){cache, material, search->request->budget};
    int depth = deepen(search);
    if (depth > 0) {
        value->verdict = search->walks ? VERDICT_LOSS : VERDICT_WIN;
        value->wins_in = depth;
        search->max_depth = depth - 1;
    }
    bool is_exact = (underpromotes && !is_spent(search)) || depth == 1;
    value->is_shortest = is_exact && value->wins_in > 0;
    value->verdict = is_exact && value->wins_in == 0 ? VERDICT_DRAW : value->verdict;
    layer_builder_free(&search->builder);
    return !search->builder.lacks_memory;
}

// Whether the mate comes before ten quiet series can have passed, or with the last of them.
static bool beats_ten_series(const EndingSearch *search) {
    const SeriesValue *value = search->value;
    int clock = search->clock + (search->start.played == 0);
    if (!search->is_probe && !search->walks) {
        clock =
            position_after(*search->request->position, value->line.moves, value->line.length).clock;
    }
    int later_series = 2 * value->wins_in - (search->walks ? 1 : 2);
    return !search->request->has_ten_series || later_series <= 0 ||
           clock + later_series <= TEN_SERIES;
}

// The layers know nothing of the ten-series rule. Where it is the variant's own, a forced mate
// waives it. Elsewhere an ending has one piece, so that nothing restarts the count.
static void heed_ten_series(const EndingSearch *search) {
    SeriesValue *value = search->value;
    if (!search->start.rules->has_ten_series && value->wins_in > 0 && !beats_ten_series(search)) {
        value->verdict = VERDICT_DRAW;
        value->wins_in = value->none_within = 0;
        value->is_shortest = false;
        value->is_spoilt = true;
    }
}

static int depth_to_series_limit(const EndingSearch *search) {
    return (MAX_SERIES + 2 - search->series) / 2;
}

// The waiver sees no underpromotion in a large ending, so a win that needs one cannot count on it.
static bool search_large_tables(EndingSearch *search, EndingCache *cache) {
    SeriesValue with_queens = *search->value;
    bool is_done = search_material(search, cache, true);
    if (search->value->wins_in != with_queens.wins_in && !beats_ten_series(search)) {
        *search->value = with_queens;
    }
    return is_done;
}

static bool search_materials(EndingSearch *search, EndingCache *cache) {
    const SeriesValue *value = search->value;
    EndingGoal goal = search->request->goal;
    if (has_pawns(&search->start) && !search_material(search, cache, false)) {
        return false;
    }
    if (value->is_shortest || (value->wins_in > 0 && goal != ENDING_VALUE) || is_spent(search)) {
        return true;
    }
    return ending_is_large(&search->start)
               ? goal == ENDING_WAIVER || search_large_tables(search, cache)
               : search_material(search, cache, true);
}

static bool search_tables(EndingSearch *search, EndingCache *cache) {
    WalkEnd end;
    if (search->walks && king_walks_find_draw(search->walks, &end)) {
        search->value->verdict = VERDICT_DRAW;
        king_walks_trace(search->walks, end, &search->value->line);
        return true;
    }
    if (series_is_dead(&search->start)) {
        search->value->verdict = VERDICT_DRAW;
        return true;
    }
    int max_series = search->request->max_series;
    bool is_bounded = max_series > 0 && max_series < search->max_depth;
    search->max_depth = is_bounded ? max_series : search->max_depth;
    bool is_done = search_materials(search, cache);
    SeriesValue *value = search->value;
    value->none_within = value->is_shortest ? value->wins_in - 1 : 0;
    if (is_bounded && value->verdict == VERDICT_DRAW) {
        value->verdict = VERDICT_UNKNOWN;
        value->none_within = max_series;
    }
    heed_ten_series(search);
    return is_done;
}

bool ending_solve(EndingCache *cache, const EndingRequest *request, SeriesValue *value,
                  Error *error) {
    *value = (SeriesValue){VERDICT_UNKNOWN};
    EndingSearch search = {request, series_board_of(request->position),
                           .clock = request->position->clock, .value = value};
    const SeriesBoard *start = &search.start;
    bool defends = king_is_lone(start, start->side);
    search.attacker = defends ? opponent_of(start->side) : start->side;
    search.series = start->series + defends;
    search.max_depth = depth_to_series_limit(&search);
    search.trace.lone_king = start->kings[opponent_of(search.attacker)];
    if (defends) {
        search.walks = malloc(sizeof *search.walks);
        if (!search.walks) {
            return FAIL_MEMORY(error);
        }
        king_walks_start(search.walks, request);
    }
    bool is_done = search_tables(&search, cache);
    free(search.trace.bits);
    free(search.walks);
    return is_done || FAIL_MEMORY(error);
}

bool ending_probe(EndingCache *cache, EndingProbe *probe) {
    const SeriesBoard *board = probe->board;
    SeriesValue value = {VERDICT_UNKNOWN};
    EndingRequest request = {
        .has_ten_series = probe->has_ten_series, .budget = probe->budget, .goal = ENDING_ANY_WIN};
    EndingSearch search = {&request,
                           *board,
                           board->side,
                           board->series,
                           .clock = probe->clock,
                           .is_probe = true,
                           .trace = {series_enemy_king(board)},
                           .value = &value};
    search.max_depth = min_int(probe->max_series, depth_to_series_limit(&search));
    bool is_done = search_materials(&search, cache);
    heed_ten_series(&search);
    probe->wins_in = value.wins_in;
    probe->wins = value.wins_in > 0               ? TRI_YES
                  : value.verdict == VERDICT_DRAW ? TRI_NO
                                                  : TRI_UNKNOWN;
    return is_done;
}
