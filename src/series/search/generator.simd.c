// The series generator: a beam search for strong and varied series, as there are far too many to
// list. A step is one move, a route to a capture or a promotion, or a regrouping. The network's
// quick head shortlists the steps, and its main head scores the positions after them, as if the
// series ended there. Noise in a piece-square table makes each run find other series.
//
// Every result is a legal series that is complete: it has all its moves, or ends early by a check
// that the rules allow or by stalemate.
#include "series/search/generator.h"
#include "series/search/player.h"

enum {
    // Further from the end of the series than this, the quick head scores the positions too.
    MAIN_HEAD_MOVES = 24,
    LONGEST_CAPTURE = 6,
    NODES_PER_PSQT = 12,
    NODES_PER_EXPANSION = 4,
    NODES_PER_HEAD = 2,
    MOVES_PER_NODE = 12,
};

typedef struct SeriesGenerator {
    SeriesWorker *worker;
    const GeneratorRequest *request;
    ScoredSeries *results;
    int count;
    PieceSquareTable psqt;
    Planner planner;
    uint32_t node; // the one that is being expanded
    int gain;      // of that node since the root, by the piece-square table
    Attack attack; // and these three are that node's too
    SeriesAccumulator accumulator;
    MoveScorer scorer;
} SeriesGenerator;

static const SeriesBoard *node_board(const SeriesGenerator *generator) {
    return &generator->worker->beam.nodes[generator->node].board;
}

// `attack` is left without patterns where the quick head judges.
static SeriesJudgement judge(SeriesGenerator *generator, const SeriesBoard *board,
                             const ViewSums *sums, const PatternRanking *known_patterns,
                             Attack *attack) {
    const SeriesNetwork *network = generator->request->evaluator.network;
    Color player = generator->request->start->side;
    if (board->side == player && series_moves_left(board) >= MAIN_HEAD_MOVES) {
        attack->patterns.count = 0;
        return quick_judge(network, sums, board->series + 1);
    }
    attack_describe(attack, board, player, known_patterns, &generator->planner);
    budget_spend(&generator->worker->budget, generator->planner.work + NODES_PER_HEAD);
    HeadLayers layers;
    return head_judge(network, sums, attack, &layers);
}

static void offer(SeriesGenerator *generator, const MacroMove *macro) {
    Beam *beam = &generator->worker->beam;
    SeriesBoard board = *node_board(generator);
    int gain = generator->gain;
    for (int i = 0; i < macro->count; i++) {
        gain += psqt_gain(&generator->psqt, &board, macro->moves[i]);
        series_play(&board, macro->moves[i], false);
    }
    if (!beam_is_new(beam, series_key(&board) + random_mix((uint64_t)board.played)) ||
        !budget_spend(&generator->worker->budget, 1)) {
        return;
    }
    Color player = node_board(generator)->side;
    bool is_similar = board.kings[player] == node_board(generator)->kings[player] &&
                      generator->attack.patterns.count > 0;
    ViewSums sums;
    series_reaccumulate(&generator->accumulator, &board, &sums);
    Attack attack;
    int score = judgement_score(
        generator->request->evaluator,
        judge(generator, &board, &sums, is_similar ? &generator->attack.patterns : NULL, &attack));
    beam_offer(beam, &(BeamChild){-score - gain, generator->node, generator->node, *macro, gain});
}

static int gain_of(const SeriesGenerator *generator, Move move) {
    return move_gain(&(MoveGains){&generator->scorer, &generator->psqt}, move);
}

static void offer_shortlist(SeriesGenerator *generator, const Shortlist *list) {
    for (int i = 0; i < list->count; i++) {
        offer(generator, &(MacroMove){1, {list->moves[i]}});
    }
}

static bool is_allowed(const SeriesGenerator *generator, Move move) {
    return first_moves_allow(generator->request->first_moves, generator->node == 0, move);
}

// The squares from which each role would guard, occupy or block the checks of these patterns.
static RoleSquares find_guard_squares(const SeriesBoard *board, const PatternRanking *patterns) {
    RoleSquares guards = goal_of(BB256_NONE);
    Bitboard256 occupied = series_occupied(board);
    for (int i = 0; i < patterns->count; i++) {
        MatePattern pattern = patterns->patterns[i];
        Bitboard256 line = squares256_between(pattern.square, board->kings[board->side]);
        line = bb256_or(line, tables256.square[pattern.is_double ? pattern.via : pattern.square]);
        RoleSquares attacking = goal_attacking(pattern.square, board->side, occupied);
        for (Role role = PAWN; role < KING; role++) {
            guards.squares[role] =
                bb256_or(guards.squares[role], bb256_or(attacking.squares[role], line));
        }
    }
    return guards;
}

// Forward pruning: the main head is costly, so only a few moves get it. They are those that gain
// most, those of the king, and some that may guard it or give it room.
static void offer_quiet_moves(SeriesGenerator *generator, const MoveSet *quiet,
                              const PatternRanking *patterns) {
    enum { JITTER = 24 };
    const SeriesBoard *board = node_board(generator);
    Square king = board->kings[board->side];
    RoleSquares guards = find_guard_squares(board, patterns);
    int extra =
        generator->node == 0 ? min_int(generator->worker->beam.width, MAX_SHORTLIST / 2) : 0;
    const SeriesWeights *weights = generator->request->evaluator.weights;
    Shortlist greedy;
    Shortlist guarding;
    Shortlist king_moves;
    shortlist_start(&greedy, weights->greedy_moves + extra);
    shortlist_start(&guarding, weights->guarding_moves + extra);
    shortlist_start(&king_moves, weights->king_moves + extra);
    MoveCursor cursor = move_cursor_of(board, quiet);
    for (Move move; move_cursor_next(&cursor, &move);) {
        if (!is_allowed(generator, move)) {
            continue;
        }
        int gain = gain_of(generator, move);
        const Bitboard256 *guard = &guards.squares[series_role_at(board, move.from)];
        shortlist_add(&greedy, move, gain);
        if (move.from == king) {
            shortlist_add(&king_moves, move,
                          gain + random_below(&generator->worker->random, JITTER));
        } else if (patterns->count > 0 &&
                   (bb256_has(guard, move.to) || bb256_has(&tables256.king[king], move.from))) {
            shortlist_add(&guarding, move,
                          gain + random_below(&generator->worker->random, JITTER) +
                              (bb256_has(guard, move.from) ? 0 : JITTER));
        }
    }
    offer_shortlist(generator, &greedy);
    offer_shortlist(generator, &guarding);
    offer_shortlist(generator, &king_moves);
}

static void offer_last_checks(SeriesGenerator *generator, const MoveSet *checks) {
    const SeriesBoard *board = node_board(generator);
    Shortlist best;
    shortlist_start(&best, generator->node == 0
                               ? MAX_SHORTLIST
                               : generator->request->evaluator.weights->last_checks);
    MoveCursor cursor = move_cursor_of(board, checks);
    for (Move move; move_cursor_next(&cursor, &move);) {
        if (is_allowed(generator, move)) {
            shortlist_add(&best, move, gain_of(generator, move));
        }
    }
    offer_shortlist(generator, &best);
}

// Captures and promotions that take several moves. A shortlisted move's `promotion` is the role
// that arrives.
static void list_long_captures(const SeriesGenerator *generator, DistanceMap *map,
                               Shortlist *captures) {
    const SeriesBoard *board = node_board(generator);
    const TravelMasks *masks = map->masks;
    Bitboard256 victims = bb256_and(masks->occupied, masks->landings);
    for (int moves = 2; moves <= min_int(series_moves_left(board), LONGEST_CAPTURE); moves++) {
        const RoleSquares *within = squares_within(map, moves);
        Bitboard256 promotions = bb256_and(within->squares[PAWN], promotion_rank256(board->side));
        for (Role role = KNIGHT; role <= KING; role++) {
            Bitboard256 squares = bb256_and(role == QUEEN ? bb256_or(victims, promotions) : victims,
                                            within->squares[role]);
            squares = bb256_without(
                squares, bb256_or(map->within[moves - 1].squares[role], masks->barred[role]));
            FOR_EACH_SQUARE(square, squares) {
                Piece made = role == QUEEN && bb256_has(&promotions, square)
                                 ? piece_of(board->side, QUEEN)
                                 : NO_PIECE;
                int value = move_scorer_put(&generator->scorer, made, square) +
                            generator->psqt.values[made][square] -
                            generator->psqt.values[series_piece_at(board, square)][square];
                shortlist_add(captures, move_of(0, square, role), value * 4 / (moves + 1));
            }
        }
    }
}

static void offer_long_captures(SeriesGenerator *generator) {
    const SeriesBoard *start = node_board(generator);
    Random *random = &generator->worker->random;
    Shortlist captures;
    shortlist_start(&captures, generator->request->evaluator.weights->long_captures);
    MacroMove routes[MAX_SHORTLIST];
    planner_start(&generator->planner, start, series_moves_left(start), random);
    DistanceMap *map = planner_map(&generator->planner, NO_SQUARE);
    list_long_captures(generator, map, &captures);
    budget_spend(&generator->worker->budget, 4 + captures.count);
    RouteHints hints = {series_enemies(start), BB256_NONE, random};
    int count = 0;
    for (int i = 0; i < captures.count; i++) {
        count += route_trace(map, captures.moves[i].promotion, captures.moves[i].to, &hints,
                             &routes[count]);
    }
    for (int i = 0; i < count; i++) {
        SeriesBoard board = *start;
        MacroMove macro;
        if (route_follow(&board, &routes[i], random, &macro)) {
            offer(generator, &macro);
        }
    }
}

static void offer_regroupings(SeriesGenerator *generator) {
    MacroMove found[MAX_SHORTLIST];
    int wanted = generator->request->evaluator.weights->regroupings;
    int count = regroupings_find(&(MoveGains){&generator->scorer, &generator->psqt}, wanted,
                                 &generator->worker->random, found);
    budget_spend(&generator->worker->budget, NODES_PER_EXPANSION + wanted);
    for (int i = 0; i < count; i++) {
        offer(generator, &found[i]);
    }
}

static bool ends_in_draw(SeriesGenerator *generator, const SeriesBoard *end) {
    if (end->side == generator->request->start->side || end->series > MAX_SERIES ||
        series_is_dead(end)) {
        return true;
    }
    ChessMoves replies;
    series_chess_moves(end, &replies);
    return legality_has_move(&generator->worker->legality, end, &replies) == TRI_NO &&
           !series_in_check(end, end->side);
}

// Adds the series that leads to `node` and then makes the moves of `macro`, unless a killer mates
// it.
static void add_series(SeriesGenerator *generator, uint32_t node, const MacroMove *macro) {
    const GeneratorRequest *request = generator->request;
    SeriesWorker *worker = generator->worker;
    if (generator->count == request->wanted) {
        return;
    }
    ScoredSeries *series = &generator->results[generator->count];
    series->end = worker->beam.nodes[node].board;
    for (int i = 0; i < macro->count; i++) {
        series_play_any(&series->end, macro->moves[i]);
    }
    series->is_draw = ends_in_draw(generator, &series->end);
    if (!series->is_draw && killers_refute(request->killers, worker, &series->end, &series->line)) {
        return;
    }
    series->line.length = beam_trace(&worker->beam, node, series->line.moves);
    for (int i = 0; i < macro->count; i++) {
        series->line.moves[series->line.length++] = macro->moves[i];
    }
    series->evaluation =
        series->is_draw ? (SeriesEvaluation){0}
                        : SIMD_NAME(eval_series)(request->evaluator, &series->end, &worker->budget);
    series->score = series->evaluation.value - series->evaluation.danger;
    request_heed_ten_series(request, series);
    generator->count++;
}

// With no quiet move left, the series ends here: in stalemate, or with a check that is legal.
static void end_early(SeriesGenerator *generator, ChessMoves *moves) {
    const SeriesBoard *board = node_board(generator);
    if (!legality_filter(&generator->worker->legality, board, moves)) {
        return;
    }
    if (moves->checks.count == 0 && moves->quiet.count == 0) {
        add_series(generator, generator->node, &(MacroMove){0});
    }
    MoveCursor cursor = move_cursor_of(board, &moves->checks);
    for (Move check; move_cursor_next(&cursor, &check);) {
        if (is_allowed(generator, check)) {
            add_series(generator, generator->node, &(MacroMove){1, {check}});
        }
    }
}

static void expand(SeriesGenerator *generator, uint32_t node) {
    generator->node = node;
    generator->gain = generator->worker->beam.nodes[node].origin.gain;
    const SeriesBoard *board = node_board(generator);
    ChessMoves moves;
    series_chess_moves(board, &moves);
    SeriesEvaluator evaluator = generator->request->evaluator;
    series_accumulate(&generator->accumulator, evaluator.network, board, board->side);
    move_scorer_start(
        &generator->scorer, &generator->accumulator, evaluator,
        judge(generator, board, &generator->accumulator.sums, NULL, &generator->attack));
    budget_spend(&generator->worker->budget,
                 NODES_PER_EXPANSION + moves.quiet.count / MOVES_PER_NODE);
    offer_quiet_moves(generator, &moves.quiet, &generator->attack.patterns);
    bool is_restricted =
        node == 0 && (generator->request->first_moves || series_in_check(board, board->side));
    if (series_is_last_move(board)) {
        offer_last_checks(generator, &moves.checks);
    } else if (is_restricted || moves.quiet.count == 0) {
        end_early(generator, &moves);
    } else {
        offer_long_captures(generator);
        if (series_army_is_large(board)) {
            offer_regroupings(generator);
        }
    }
}

static void sort_results(ScoredSeries *results, int count) {
    for (int first = 0; first < count; first++) {
        int best = first;
        for (int i = first + 1; i < count; i++) {
            best = results[i].score > results[best].score ? i : best;
        }
        if (best != first) {
            ScoredSeries better = results[best];
            results[best] = results[first];
            results[first] = better;
        }
    }
}

int SIMD_NAME(generate_series)(SeriesWorker *worker, const GeneratorRequest *request,
                               ScoredSeries *results) {
    Beam *beam = &worker->beam;
    int moves = series_moves_left(request->start);
    if (!series_worker_require(worker, beam_start(beam, request->start, request->width, moves))) {
        return 0;
    }
    SeriesGenerator generator;
    generator.worker = worker;
    generator.request = request;
    generator.results = results;
    generator.count = 0;
    beam->diversity = request->evaluator.weights->diversity;
    psqt_fill(&generator.psqt, request->evaluator.weights, request->start,
              request->evaluator.weights->psqt_noise + request->noise, &worker->random);
    psqt_shake_shelter(&generator.psqt, request->start, request->shelter_noise, &worker->random);
    killers_adjust_psqt(request->killers, request->start, request->evaluator.weights->killer_bonus,
                        &generator.psqt);
    budget_spend(&worker->budget, NODES_PER_PSQT);
    expand(&generator, 0);
    while (beam->length < moves && !worker->budget.is_spent) {
        int count;
        const BeamChild *children = beam_next_layer(beam, &count);
        for (int i = 0; i < count && !worker->budget.is_spent; i++) {
            if (beam->length == moves) {
                add_series(&generator, children[i].parent, &children[i].macro);
            } else if (i < beam->width) {
                SeriesBoard board = beam_board_of(beam, &children[i]);
                expand(&generator, beam_admit(beam, &children[i], &board));
            }
        }
    }
    sort_results(results, generator.count);
    return generator.count;
}
