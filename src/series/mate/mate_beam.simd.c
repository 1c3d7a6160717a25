// The mate beam: a beam search for a mate within the series, with the cost of a mating plan
// (plan.h) as its heuristic. A step is a whole route that carries out one task of a cheap plan, so
// moves that commute are not tried in every order. Some wide searches also try all single moves,
// for the mates that no plan describes.
//
// Every move played is legal and every mate is verified exactly, so a mate that is found is sound.
// The search is incomplete: finding none proves nothing.
#include "series/mate/guide.h"
#include "series/mate/searches.h"

// Tuned on mates from self-play. Costs are in the units of plan.h.
enum {
    DIVERSITY = 64,     // the beam's penalty among children with the same pattern
    OTHER_PATTERNS = 2, // that a node may follow beside its own
    OTHER_MARGIN = 15,  // by which they may cost more
    ROOT_PATTERNS = 2,  // and as many more as the beam is wide
    ROOT_MARGIN = 77,
    CUTOFF_PER_MOVE = 22, // a plan is dropped if it costs more for each move left, plus the slack
    SLACK = 14,
    SLACK_PER_DOUBLING = 17, // of the width
    DETOUR = 4,              // the moves by which a role may be slower than the quickest at a task
    JITTER = 7,              // random cost, so that a repeated search finds other lines
    // From these widths on, on 8x8 and 16x16, some searches try all moves, in a narrower beam.
    ALL_MOVES_WIDTH_8 = 6,
    ALL_MOVES_WIDTH_16 = 100,
    ALL_MOVES_PERCENT_8 = 40,
    ALL_MOVES_PERCENT_16 = 20,
    ALL_MOVES_NARROWING_8 = 4,
    ALL_MOVES_NARROWING_16 = 10,
    ALL_MOVES_SPARE_MOVES = 3,
    NODES_PER_EXPANSION = 4,
    NODES_PER_GUIDANCE = 1,
    // With a large army, plans overprice the pieces that follow one another, so more are kept.
    GUIDED_DIVERSITY = 320,
    GUIDED_OTHER_PATTERNS = 1,
    GUIDED_ROOT_MARGIN = 110, // plus the slack
    GUIDED_SPARE_MOVES = 3,
    BREACHES = 2, // routes for each role
    WIDTH_PER_ROOT_TRY = 8,
    // Narrower beams have failed, perhaps as the guide errs. So from this width on, each beam gives
    // it a weight of its own, and has more random cost.
    VARIED_WIDTH = 8,
    VARIED_PERCENT = 50,
    VARIED_JITTER = 24,
};

typedef struct MateBeam {
    SeriesWorker *worker;
    const MateBeamRequest *request;
    int horizon;              // the most moves of the mate
    bool is_first_move_bound; // by a check or the request; the plans then start after it
    int slack;                // by how much a plan's cost may exceed the moves left
    bool tries_all_moves;
    const MateGuide *guide; // NULL for none
    int guide_percent;
    int jitter;
    int spare_moves; // that plans may assume beyond the horizon
    uint32_t node;   // the one that is being expanded
    ChessMoves moves;
    Planner planner;
    Planner child_planner;
} MateBeam;

static const SeriesBoard *node_board(const MateBeam *run) {
    return &run->worker->beam.nodes[run->node].board;
}

static int cutoff_for(const MateBeam *run, int moves_left) {
    return (moves_left + run->spare_moves) * CUTOFF_PER_MOVE + run->slack;
}

// A child is priced by the pattern that it serves, or by the cheapest if it serves none. Its `gain`
// is that cost without the guide's correction. Returns false if it is not worth keeping.
static bool price_child(MateBeam *run, MatePattern pattern, int cutoff, BeamChild *child) {
    if (pattern.role != NO_ROLE) {
        MatePlan plan;
        if (!plan_make(&run->child_planner, pattern, cutoff, &plan)) {
            return false;
        }
        child->group = pattern_pack(pattern);
        child->cost = child->gain = plan.cost;
        if (run->guide) {
            GuideInputs inputs;
            guide_describe(&run->child_planner, &plan, &inputs);
            child->cost += guide_correction(run->guide, &inputs) * run->guide_percent / 100;
            run->child_planner.work += NODES_PER_GUIDANCE;
        }
        return true;
    }
    PatternRanking best;
    patterns_rank(&run->child_planner, &(RankingRequest){1, cutoff, 0}, &best);
    child->group = pattern_pack(best.count > 0 ? best.patterns[0] : pattern);
    child->cost = child->gain = best.count > 0 ? best.costs[0] : HOPELESS;
    return best.count > 0 || run->tries_all_moves;
}

static void offer(MateBeam *run, MatePattern pattern, const MacroMove *macro,
                  const SeriesBoard *board) {
    SeriesWorker *worker = run->worker;
    int moves_left = run->horizon - worker->beam.length - macro->count;
    uint64_t key = series_key(board) ^ random_mix(pattern_pack(pattern) + 1);
    if (moves_left < 1 || worker->budget.is_spent || !beam_is_new(&worker->beam, key)) {
        return;
    }
    planner_start(&run->child_planner, board, moves_left + run->spare_moves, &worker->random);
    BeamChild child = {.parent = run->node, .macro = *macro};
    int cutoff = cutoff_for(run, moves_left);
    if (!run->guide) {
        cutoff = min_int(cutoff, beam_cutoff(&worker->beam, macro->count));
    }
    if (price_child(run, pattern, cutoff, &child)) {
        child.cost += random_below(&worker->random, run->jitter);
        beam_offer(&worker->beam, &child);
    }
    budget_spend(&worker->budget, run->child_planner.work);
}

static void offer_move(MateBeam *run, MatePattern pattern, Move move) {
    SeriesBoard board = *node_board(run);
    series_play(&board, move, false);
    offer(run, pattern, &(MacroMove){1, {move}}, &board);
}

static void offer_route(MateBeam *run, MatePattern pattern, const MacroMove *route) {
    SeriesBoard board = *node_board(run);
    MacroMove macro;
    run->planner.work++;
    if (route_follow(&board, route, &run->worker->random, &macro)) {
        offer(run, pattern, &macro, &board);
    }
}

// Routes prefer to pass through the squares where a capture helps some task.
static RouteHints hints_for(MateBeam *run, const MatePlan *plan) {
    const TravelMasks *masks = &run->planner.masks;
    RouteHints hints = {BB256_NONE, tables256.king[masks->enemy_king], &run->worker->random};
    for (int i = 0; i < plan->task_count; i++) {
        if (plan->tasks[i].excluded == NO_SQUARE) {
            hints.prefer = bb256_or(hints.prefer, plan->tasks[i].goal.squares[PAWN]);
            hints.prefer = bb256_or(hints.prefer, plan->tasks[i].goal.squares[KNIGHT]);
        }
    }
    hints.prefer = bb256_and(hints.prefer, masks->occupied);
    return hints;
}

// For each role that is nearly the quickest at a task, offers a route to its nearest goal square.
static void offer_task(MateBeam *run, const MatePlan *plan, const PlanTask *task,
                       const RouteHints *hints) {
    DistanceMap *map = planner_map(&run->planner, task->excluded);
    int limit =
        min_int(min_int(max_int(task->moves, 1) + DETOUR, run->planner.moves_left - 1), MAX_TRAVEL);
    for (Role role = PAWN; role <= KING; role++) {
        Bitboard256 open = bb256_without(task->goal.squares[role], map->within[0].squares[role]);
        for (int moves = 1; moves <= limit; moves++) {
            Bitboard256 squares = bb256_and(open, squares_within(map, moves)->squares[role]);
            if (bb256_any(squares)) {
                Bitboard256 prefer = bb256_and(squares, hints->prefer);
                Square square = bb256_pick(bb256_any(prefer) ? prefer : squares, hints->random);
                MacroMove route;
                if (route_trace(map, role, square, hints, &route)) {
                    offer_route(run, plan->pattern, &route);
                }
                break;
            }
        }
    }
}

// Single moves that do a task, or take something near the king, are all tried.
static void offer_single_moves(MateBeam *run, const MatePlan *plan) {
    const TravelMasks *masks = &run->planner.masks;
    const SeriesBoard *board = masks->board;
    Bitboard256 near = bb256_and(bb256_grow(tables256.king[masks->enemy_king]), masks->occupied);
    RoleSquares useful;
    Bitboard256 any = near;
    for (Role role = PAWN; role <= KING; role++) {
        useful.squares[role] = near;
        for (int i = 0; i < plan->task_count; i++) {
            useful.squares[role] =
                bb256_or(useful.squares[role], plan->tasks[i].goal.squares[role]);
        }
        any = bb256_or(any, useful.squares[role]);
    }
    MoveSet set = run->moves.quiet;
    move_set_keep_targets(&set, any);
    MoveCursor cursor = move_cursor_of(board, &set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        Role role = move.promotion ? (Role)move.promotion : series_role_at(board, move.from);
        if (bb256_has(&useful.squares[role], move.to)) {
            offer_move(run, plan->pattern, move);
        }
    }
}

// A rook or queen that captures its way to the king opens a line for those behind it. No task says
// so, since the distances take the board as it is.
static void offer_breaches(MateBeam *run, MatePattern pattern, const RouteHints *hints) {
    const TravelMasks *masks = &run->planner.masks;
    DistanceMap *map = planner_map(&run->planner, NO_SQUARE);
    Bitboard256 near = bb256_and(bb256_grow(tables256.king[masks->enemy_king]), masks->landings);
    int limit = min_int(run->horizon - run->worker->beam.length - 2, MAX_TRAVEL);
    for (Role role = ROOK; role <= QUEEN && limit > 1; role++) {
        Bitboard256 squares = bb256_and(near, squares_within(map, limit)->squares[role]);
        squares =
            bb256_without(squares, bb256_or(masks->barred[role], map->within[1].squares[role]));
        for (int i = 0; i < BREACHES && bb256_any(squares); i++) {
            Square square = bb256_pick(squares, hints->random);
            squares = bb256_without(squares, tables256.square[square]);
            MacroMove route;
            if (route_trace(map, role, square, hints, &route)) {
                offer_route(run, pattern, &route);
            }
        }
    }
}

static void offer_plan(MateBeam *run, MatePattern pattern) {
    MatePlan plan;
    if (!plan_make(&run->planner, pattern, HOPELESS, &plan)) {
        return;
    }
    if (plan.approach.count > 0) {
        offer_route(run, pattern, &plan.approach);
    }
    if (!run->tries_all_moves) {
        offer_single_moves(run, &plan);
        run->planner.work++;
    }
    RouteHints hints = hints_for(run, &plan);
    if (run->guide) {
        offer_breaches(run, pattern, &hints);
    }
    for (int i = 0; i < plan.task_count; i++) {
        offer_task(run, &plan, &plan.tasks[i], &hints);
    }
}

static bool is_allowed(const MateBeam *run, Move move) {
    return first_moves_allow(run->request->first_moves, run->node == 0, move);
}

static void offer_every_move(MateBeam *run) {
    MoveCursor cursor = move_cursor_of(node_board(run), &run->moves.quiet);
    for (Move move; move_cursor_next(&cursor, &move);) {
        if (is_allowed(run, move)) {
            offer_move(run, (MatePattern){NO_ROLE}, move);
        }
    }
}

// A node follows its own pattern, and any other that has become about as cheap.
static void expand(MateBeam *run) {
    const BeamNode *node = &run->worker->beam.nodes[run->node];
    const SeriesBoard *board = &node->board;
    bool is_root = node->length == run->is_first_move_bound;
    if (node->length < run->is_first_move_bound) {
        offer_every_move(run);
        return;
    }
    int moves_left = run->horizon - node->length;
    planner_start(&run->planner, board, moves_left + run->spare_moves, &run->worker->random);
    PatternRanking ranking;
    int cutoff = cutoff_for(run, moves_left);
    RankingRequest wanted =
        is_root ? (RankingRequest){ROOT_PATTERNS + run->worker->beam.width, cutoff,
                                   run->guide ? GUIDED_ROOT_MARGIN + run->slack : ROOT_MARGIN}
                : (RankingRequest){run->guide ? GUIDED_OTHER_PATTERNS : OTHER_PATTERNS,
                                   min_int(cutoff, node->origin.gain + OTHER_MARGIN), OTHER_MARGIN};
    patterns_rank(&run->planner, &wanted, &ranking);
    // Routes are chosen at random among the shortest, so a wide beam draws several.
    int tries = 1 + (run->guide && is_root ? run->worker->beam.width / WIDTH_PER_ROOT_TRY : 0);
    for (; tries > 0 && !run->worker->budget.is_spent; tries--) {
        offer_plan(run, pattern_unpack(node->origin.group));
        for (int i = 0; i < ranking.count; i++) {
            if (pattern_pack(ranking.patterns[i]) != node->origin.group) {
                offer_plan(run, ranking.patterns[i]);
            }
        }
        budget_spend(&run->worker->budget, run->planner.work);
        run->planner.work = 0;
    }
    if (run->tries_all_moves) {
        offer_every_move(run);
    }
}

static bool finds_mate(MateBeam *run, MoveLine *mate) {
    SeriesWorker *worker = run->worker;
    const SeriesBoard *board = node_board(run);
    MoveCursor cursor = move_cursor_of(board, &run->moves.checks);
    for (Move check; move_cursor_next(&cursor, &check) && !worker->budget.is_spent;) {
        if (check_mates(worker, board, check) == TRI_YES && is_allowed(run, check)) {
            mate->length = beam_trace(&worker->beam, run->node, mate->moves);
            mate->moves[mate->length++] = check;
            if (line_mates(worker, run->request->start, mate->moves, mate->length) &&
                line_pad(worker, run->request->start, mate, run->request->first_moves != NULL)) {
                return true;
            }
        }
    }
    return false;
}

static bool visit(MateBeam *run, uint32_t node, MoveLine *mate) {
    run->node = node;
    series_chess_moves(node_board(run), &run->moves);
    if (finds_mate(run, mate)) {
        return true;
    }
    if (budget_spend(&run->worker->budget, NODES_PER_EXPANSION) &&
        run->worker->beam.length + 1 < run->horizon) {
        expand(run);
    }
    return false;
}

static bool visit_layer(MateBeam *run, MoveLine *mate) {
    Beam *beam = &run->worker->beam;
    int count;
    const BeamChild *children = beam_next_layer(beam, &count);
    bool is_found = false;
    for (int i = 0, room = beam->width; i < count && room > 0 && !run->worker->budget.is_spent;
         i++) {
        SeriesBoard board = beam_board_of(beam, &children[i]);
        if (beam_is_new(beam, series_key(&board))) {
            room--;
            uint32_t node = beam_admit(beam, &children[i], &board);
            is_found = is_found || visit(run, node, mate);
            if (is_found && !run->request->pupil) {
                break;
            }
        }
    }
    return is_found;
}

bool SIMD_NAME(mate_beam_run)(SeriesWorker *worker, const MateBeamRequest *request,
                              MoveLine *mate) {
    MateBeam run;
    run.worker = worker;
    run.request = request;
    run.horizon = min_int(series_moves_left(request->start),
                          request->max_moves ? request->max_moves : MAX_BEAM_MOVES);
    run.is_first_move_bound =
        request->first_moves || series_in_check(request->start, request->start->side);
    run.slack = SLACK + SLACK_PER_DOUBLING * (31 - __builtin_clz((unsigned)request->width));
    bool is_small = request->start->rules->size == 8;
    int all_moves_width = is_small ? ALL_MOVES_WIDTH_8 : ALL_MOVES_WIDTH_16;
    run.tries_all_moves = !request->pupil && request->width >= all_moves_width &&
                          random_below(&worker->random, 100) <
                              (is_small ? ALL_MOVES_PERCENT_8 : ALL_MOVES_PERCENT_16);
    bool is_guided = !run.tries_all_moves && series_army_is_large(request->start);
    run.guide = !is_guided ? NULL : request->pupil ? request->pupil : &MATE_GUIDE;
    bool is_varied = is_guided && !request->pupil && request->width >= VARIED_WIDTH;
    run.guide_percent =
        is_varied ? 100 - VARIED_PERCENT + random_below(&worker->random, 2 * VARIED_PERCENT) : 100;
    run.jitter = is_varied ? VARIED_JITTER : JITTER;
    run.spare_moves = run.tries_all_moves ? ALL_MOVES_SPARE_MOVES : is_guided * GUIDED_SPARE_MOVES;
    int narrowing = is_small ? ALL_MOVES_NARROWING_8 : ALL_MOVES_NARROWING_16;
    int width = run.tries_all_moves ? 1 + request->width / narrowing : request->width;
    if (!series_worker_require(worker,
                               beam_start(&worker->beam, request->start, width, run.horizon))) {
        return false;
    }
    worker->beam.diversity = is_guided ? GUIDED_DIVERSITY : DIVERSITY;
    bool is_found = visit(&run, 0, mate);
    while (!is_found && worker->beam.length + 1 < run.horizon && !worker->budget.is_spent) {
        is_found = visit_layer(&run, mate);
    }
    return is_found;
}
