#include "series/mate/hunt.h"

#include "series/mate/patterns.h"

// Tuned on mates from self-play. Costs are those of plans.
enum {
    RIVALRY = 64, // between prospects with the same pattern
    RIVALS = 2,   // the other patterns that a node may follow
    RIVAL_MARGIN = 15,
    START_RIVALS = 2,
    START_MARGIN = 77,
    BAR_PER_MOVE = 22, // a plan is given up if it costs more for each move left, and some slack
    SLACK = 14,
    SLACK_PER_DOUBLING = 17,
    ROUTES_PER_ROLE = 1,
    DETOUR = 4, // the moves by which a role may be slower than the quickest at a task
    JITTER = 7,
    // From these widths on, a hunt may be an open-minded one, which is narrower for the same work.
    OPEN_MINDED_WIDTH_8 = 6,
    OPEN_MINDED_WIDTH_16 = 200,
    OPEN_MINDED_PERCENT = 40,
    OPEN_MINDED_NARROWING_8 = 4,
    OPEN_MINDED_NARROWING_16 = 32,
    OPEN_MINDED_SPARE_MOVES = 3,
    NODES_PER_EXPANSION = 4,
};

typedef struct Hunt {
    Workbench *bench;
    const HuntRequest *request;
    int horizon;
    bool is_first_move_bound; // by a check or the request; the plans then start after it
    int slack;                // by how much an estimate may exceed the moves left
    // Whether every move is tried and every pattern weighed, for the mates that no plan foresees.
    bool is_open_minded;
    int spare_moves; // that plans may then assume
    uint32_t node;   // the one that is being expanded
    ChessMoves moves;
    Scene scene;
    Scene child_scene;
} Hunt;

static const SeriesBoard *node_board(const Hunt *hunt) {
    return &hunt->bench->beam.nodes[hunt->node].board;
}

static int bar_for(const Hunt *hunt, int moves_left) {
    return (moves_left + hunt->spare_moves) * BAR_PER_MOVE + hunt->slack;
}

// A child is judged only by the pattern that it serves, or by all if it serves none. Returns false
// if it is not worth keeping.
static bool judge(Hunt *hunt, Pattern pattern, int bar, Prospect *prospect) {
    if (pattern.role != NO_ROLE) {
        Plan plan;
        bool is_feasible = plan_make(&hunt->child_scene, pattern, bar, &plan);
        prospect->family = pattern_pack(pattern);
        prospect->cost = is_feasible ? plan.cost : HOPELESS;
        return is_feasible;
    }
    Ranking best;
    patterns_rank(&hunt->child_scene, &(RankingRequest){1, bar, 0}, &best);
    prospect->family = pattern_pack(best.count > 0 ? best.patterns[0] : pattern);
    prospect->cost = best.count > 0 ? best.costs[0] : HOPELESS;
    return best.count > 0 || hunt->is_open_minded;
}

static void offer(Hunt *hunt, Pattern pattern, const Stride *stride, const SeriesBoard *board) {
    Workbench *bench = hunt->bench;
    int moves_left = hunt->horizon - bench->beam.length - stride->count;
    uint64_t key = series_key(board) ^ random_mix(pattern_pack(pattern) + 1);
    if (moves_left < 1 || bench->budget.is_spent || !beam_is_new(&bench->beam, key)) {
        return;
    }
    scene_start(&hunt->child_scene, board, moves_left + hunt->spare_moves, &bench->random);
    Prospect prospect = {.parent = hunt->node, .stride = *stride};
    if (judge(hunt, pattern,
              min_int(bar_for(hunt, moves_left), beam_bar(&bench->beam, stride->count)),
              &prospect)) {
        prospect.cost += random_below(&bench->random, JITTER);
        beam_offer(&bench->beam, &prospect);
    }
    budget_spend(&bench->budget, hunt->child_scene.work);
}

static void offer_move(Hunt *hunt, Pattern pattern, Move move) {
    SeriesBoard board = *node_board(hunt);
    series_play(&board, move, false);
    offer(hunt, pattern, &(Stride){1, {move}}, &board);
}

static void offer_route(Hunt *hunt, Pattern pattern, const Stride *route) {
    SeriesBoard board = *node_board(hunt);
    Stride stride;
    hunt->scene.work++;
    if (route_follow(&board, route, &hunt->bench->random, &stride)) {
        offer(hunt, pattern, &stride, &board);
    }
}

// The squares whose capture helps some task are worth passing through.
static Taste taste_for(Hunt *hunt, const Plan *plan) {
    const Terrain *terrain = &hunt->scene.terrain;
    Taste taste = {BB256_NONE, tables256.king[terrain->enemy_king], &hunt->bench->random};
    for (int i = 0; i < plan->task_count; i++) {
        if (plan->tasks[i].excluded == NO_SQUARE) {
            taste.liked = bb256_or(taste.liked, plan->tasks[i].goal.squares[PAWN]);
            taste.liked = bb256_or(taste.liked, plan->tasks[i].goal.squares[KNIGHT]);
        }
    }
    taste.liked = bb256_and(taste.liked, terrain->occupied);
    return taste;
}

// Sends each role that is nearly the quickest to a few squares of the goal.
static void offer_task(Hunt *hunt, const Plan *plan, const Task *task, const Taste *taste) {
    Reach *reach = scene_reach(&hunt->scene, task->excluded);
    int limit =
        min_int(min_int(max_int(task->moves, 1) + DETOUR, hunt->scene.moves_left - 1), MAX_TRAVEL);
    for (Role role = PAWN; role <= KING; role++) {
        Bitboard256 open = bb256_without(task->goal.squares[role], reach->within[0].squares[role]);
        int routes = 0;
        for (int moves = 1; moves <= limit && routes == 0; moves++) {
            Bitboard256 squares = bb256_and(open, reach_within(reach, moves)->squares[role]);
            for (; bb256_any(squares) && routes < ROUTES_PER_ROLE; routes++) {
                Bitboard256 liked = bb256_and(squares, taste->liked);
                Square square = bb256_pick(bb256_any(liked) ? liked : squares, taste->random);
                squares = bb256_without(squares, tables256.square[square]);
                Stride route;
                if (route_trace(reach, role, square, taste, &route)) {
                    offer_route(hunt, plan->pattern, &route);
                }
            }
        }
    }
}

// Single moves that do a task, or take something near the king, are all tried.
static void offer_single_moves(Hunt *hunt, const Plan *plan) {
    const Terrain *terrain = &hunt->scene.terrain;
    const SeriesBoard *board = terrain->board;
    Bitboard256 near =
        bb256_and(bb256_grow(tables256.king[terrain->enemy_king]), terrain->occupied);
    Destinations useful;
    Bitboard256 any = near;
    for (Role role = PAWN; role <= KING; role++) {
        useful.squares[role] = near;
        for (int i = 0; i < plan->task_count; i++) {
            useful.squares[role] =
                bb256_or(useful.squares[role], plan->tasks[i].goal.squares[role]);
        }
        any = bb256_or(any, useful.squares[role]);
    }
    MoveSet set = hunt->moves.quiet;
    move_set_keep_targets(&set, any);
    MoveCursor cursor = move_cursor_of(board, &set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        Role role = move.promotion ? (Role)move.promotion : series_role_at(board, move.from);
        if (bb256_has(&useful.squares[role], move.to)) {
            offer_move(hunt, plan->pattern, move);
        }
    }
}

static void pursue(Hunt *hunt, Pattern pattern) {
    Plan plan;
    if (!plan_make(&hunt->scene, pattern, HOPELESS, &plan)) {
        return;
    }
    if (plan.approach.count > 0) {
        offer_route(hunt, pattern, &plan.approach);
    }
    if (!hunt->is_open_minded) {
        offer_single_moves(hunt, &plan);
        hunt->scene.work++;
    }
    Taste taste = taste_for(hunt, &plan);
    for (int i = 0; i < plan.task_count; i++) {
        offer_task(hunt, &plan, &plan.tasks[i], &taste);
    }
}

static bool is_allowed(const Hunt *hunt, Move move) {
    return first_moves_allow(hunt->request->first_moves, hunt->node == 0, move);
}

static void offer_every_move(Hunt *hunt) {
    MoveCursor cursor = move_cursor_of(node_board(hunt), &hunt->moves.quiet);
    for (Move move; move_cursor_next(&cursor, &move);) {
        if (is_allowed(hunt, move)) {
            offer_move(hunt, (Pattern){NO_ROLE}, move);
        }
    }
}

// A node follows its own pattern, and any other that has become about as cheap.
static void expand(Hunt *hunt) {
    const BeamNode *node = &hunt->bench->beam.nodes[hunt->node];
    const SeriesBoard *board = &node->board;
    bool is_start = node->length == hunt->is_first_move_bound;
    if (node->length < hunt->is_first_move_bound) {
        offer_every_move(hunt);
        return;
    }
    int moves_left = hunt->horizon - node->length;
    scene_start(&hunt->scene, board, moves_left + hunt->spare_moves, &hunt->bench->random);
    Ranking ranking;
    int bar = bar_for(hunt, moves_left);
    if (is_start) {
        patterns_rank(&hunt->scene,
                      &(RankingRequest){START_RIVALS + hunt->bench->beam.width, bar, START_MARGIN},
                      &ranking);
    } else {
        patterns_rank(
            &hunt->scene,
            &(RankingRequest){RIVALS, min_int(bar, node->origin.cost + RIVAL_MARGIN), RIVAL_MARGIN},
            &ranking);
    }
    pursue(hunt, pattern_unpack(node->origin.family));
    for (int i = 0; i < ranking.count; i++) {
        if (pattern_pack(ranking.patterns[i]) != node->origin.family) {
            pursue(hunt, ranking.patterns[i]);
        }
    }
    if (hunt->is_open_minded) {
        offer_every_move(hunt);
    }
    budget_spend(&hunt->bench->budget, hunt->scene.work);
}

static bool finds_mate(Hunt *hunt, Line *mate) {
    Workbench *bench = hunt->bench;
    const SeriesBoard *board = node_board(hunt);
    MoveCursor cursor = move_cursor_of(board, &hunt->moves.checks);
    for (Move check; move_cursor_next(&cursor, &check) && !bench->budget.is_spent;) {
        if (check_mates(&bench->referee, board, check, &bench->budget) == DECISION_YES &&
            is_allowed(hunt, check)) {
            mate->length = beam_trace(&bench->beam, hunt->node, mate->moves);
            mate->moves[mate->length++] = check;
            if (line_fill(&bench->referee, hunt->request->start, mate,
                          hunt->request->first_moves != NULL, &bench->budget)) {
                return true;
            }
        }
    }
    return false;
}

static bool visit(Hunt *hunt, uint32_t node, Line *mate) {
    hunt->node = node;
    series_chess_moves(node_board(hunt), &hunt->moves);
    if (finds_mate(hunt, mate)) {
        return true;
    }
    if (budget_spend(&hunt->bench->budget, NODES_PER_EXPANSION) &&
        hunt->bench->beam.length + 1 < hunt->horizon) {
        expand(hunt);
    }
    return false;
}

static bool visit_layer(Hunt *hunt, Line *mate) {
    Beam *beam = &hunt->bench->beam;
    int count;
    const Prospect *prospects = beam_next_layer(beam, &count);
    for (int i = 0, room = beam->width; i < count && room > 0 && !hunt->bench->budget.is_spent;
         i++) {
        SeriesBoard board = beam_board_of(beam, &prospects[i]);
        if (beam_is_new(beam, series_key(&board))) {
            room--;
            if (visit(hunt, beam_admit(beam, &prospects[i], &board), mate)) {
                return true;
            }
        }
    }
    return false;
}

int SIMD_NAME(hunt_mate)(Workbench *bench, const HuntRequest *request, Line *mate) {
    Hunt hunt;
    hunt.bench = bench;
    hunt.request = request;
    hunt.horizon = min_int(series_moves_left(request->start),
                           request->sight ? request->sight : MAX_HUNT_MOVES);
    hunt.is_first_move_bound =
        request->first_moves || series_in_check(request->start, request->start->side);
    hunt.slack = SLACK + SLACK_PER_DOUBLING * (31 - __builtin_clz((unsigned)request->width));
    bool is_small = request->start->rules->size == 8;
    int open_minded_width = is_small ? OPEN_MINDED_WIDTH_8 : OPEN_MINDED_WIDTH_16;
    hunt.is_open_minded = request->width >= open_minded_width &&
                          random_below(&bench->random, 100) < OPEN_MINDED_PERCENT;
    hunt.spare_moves = hunt.is_open_minded ? OPEN_MINDED_SPARE_MOVES : 0;
    int narrowing = is_small ? OPEN_MINDED_NARROWING_8 : OPEN_MINDED_NARROWING_16;
    int width = hunt.is_open_minded ? 1 + request->width / narrowing : request->width;
    if (!workbench_start_beam(bench, request->start, width, hunt.horizon)) {
        return 0;
    }
    bench->beam.rivalry = RIVALRY;
    bool is_found = visit(&hunt, 0, mate);
    while (!is_found && bench->beam.length + 1 < hunt.horizon && !bench->budget.is_spent) {
        is_found = visit_layer(&hunt, mate);
    }
    return is_found ? bench->beam.length + 1 : 0;
}
