#include "series/search/propose.h"

#include "series/eval/safety.h"

enum {
    MAX_SHORTLIST = 64,
    // Earlier in a long series, the danger at its end cannot be told yet.
    CAREFUL_MOVES = 24,
    LONGEST_RAID = 6,
    LEAST_DANGER_PERCENT = 25, // that a stride may be hoped to leave
    NODES_PER_EVALUATION = 48,
    NODES_PER_GUIDE = 16,
    MOVES_PER_NODE = 24,
};

typedef struct Proposer {
    Workbench *bench;
    const ProposalRequest *request;
    Proposal *proposals;
    int count;
    Guide guide;
    Scene scene;
    uint32_t node; // the one that is being expanded
    int gain;      // of that node, by the guide
    Danger danger; // likewise
} Proposer;

// The best few of some moves.
typedef struct Shortlist {
    int wanted;
    int count;
    Move moves[MAX_SHORTLIST];
    int scores[MAX_SHORTLIST];
} Shortlist;

static void shortlist_start(Shortlist *list, int wanted) {
    list->wanted = clamp_int(wanted, 1, MAX_SHORTLIST);
    list->count = 0;
}

static void shortlist_add(Shortlist *list, Move move, int score) {
    if (list->count == list->wanted && score <= list->scores[list->count - 1]) {
        return;
    }
    list->count = min_int(list->count + 1, list->wanted);
    int place = list->count - 1;
    for (; place > 0 && list->scores[place - 1] < score; place--) {
        list->moves[place] = list->moves[place - 1];
        list->scores[place] = list->scores[place - 1];
    }
    list->moves[place] = move;
    list->scores[place] = score;
}

static const SeriesBoard *node_board(const Proposer *proposer) {
    return &proposer->bench->beam.nodes[proposer->node].board;
}

static void assess(Proposer *proposer, const SeriesBoard *board, const Ranking *suspects,
                   Danger *danger) {
    const SeriesBoard *start = proposer->request->start;
    danger->penalty = danger->patterns.count = 0;
    if (board->side != start->side || series_moves_left(board) < CAREFUL_MOVES) {
        DangerRequest request = {proposer->request->weights, board, start->side, start->series,
                                 suspects};
        safety_danger(&request, &proposer->scene, danger);
        budget_spend(&proposer->bench->budget, proposer->scene.work);
    }
}

static void offer(Proposer *proposer, const Stride *stride) {
    Beam *beam = &proposer->bench->beam;
    SeriesBoard board = *node_board(proposer);
    int gain = proposer->gain;
    for (int i = 0; i < stride->count; i++) {
        gain += guide_gain(&proposer->guide, &board, stride->moves[i]);
        series_play(&board, stride->moves[i], false);
    }
    bool is_hopeless = proposer->danger.penalty * LEAST_DANGER_PERCENT / 100 - gain -
                           proposer->request->weights->check >=
                       beam_bar(beam, stride->count);
    if (is_hopeless ||
        !beam_is_new(beam, series_key(&board) + random_mix((uint64_t)board.played)) ||
        !budget_spend(&proposer->bench->budget, 1)) {
        return;
    }
    Color player = node_board(proposer)->side;
    bool is_similar = board.kings[player] == node_board(proposer)->kings[player];
    Danger danger;
    assess(proposer, &board, is_similar ? &proposer->danger.patterns : NULL, &danger);
    beam_offer(beam,
               &(Prospect){danger.penalty - gain, proposer->node, proposer->node, *stride, gain});
}

static void offer_shortlist(Proposer *proposer, const Shortlist *list) {
    for (int i = 0; i < list->count; i++) {
        offer(proposer, &(Stride){1, {list->moves[i]}});
    }
}

static bool is_allowed(const Proposer *proposer, Move move) {
    return first_moves_allow(proposer->request->first_moves, proposer->node == 0, move);
}

// Where each role would bear on the squares from which the opponent means to check.
static Destinations find_guard_posts(const SeriesBoard *board, const Ranking *patterns) {
    Destinations posts = goal_of(BB256_NONE);
    Bitboard256 occupied = series_occupied(board);
    for (int i = 0; i < patterns->count; i++) {
        Pattern pattern = patterns->patterns[i];
        Bitboard256 line = squares256_between(pattern.square, board->kings[board->side]);
        line = bb256_or(line, tables256.square[pattern.is_double ? pattern.via : pattern.square]);
        Destinations bearing = goal_attacking(pattern.square, board->side, occupied);
        for (Role role = PAWN; role < KING; role++) {
            posts.squares[role] =
                bb256_or(posts.squares[role], bb256_or(bearing.squares[role], line));
        }
    }
    return posts;
}

// Only a few moves are worth the price of assessing: the greediest, the king's, and some that
// may guard it or give it room.
static void offer_quiet_moves(Proposer *proposer, const MoveSet *quiet, const Ranking *patterns) {
    enum { WHIM = 64 };
    const SeriesBoard *board = node_board(proposer);
    Square king = board->kings[board->side];
    Destinations posts = find_guard_posts(board, patterns);
    int extra = proposer->node == 0 ? min_int(proposer->bench->beam.width, MAX_SHORTLIST / 2) : 0;
    const Weights *weights = proposer->request->weights;
    Shortlist greedy;
    Shortlist guarding;
    Shortlist royal;
    shortlist_start(&greedy, weights->greedy_moves + extra);
    shortlist_start(&guarding, weights->guarding_moves + extra);
    shortlist_start(&royal, weights->king_moves + extra);
    MoveCursor cursor = move_cursor_of(board, quiet);
    for (Move move; move_cursor_next(&cursor, &move);) {
        if (!is_allowed(proposer, move)) {
            continue;
        }
        int gain = guide_gain(&proposer->guide, board, move);
        const Bitboard256 *post = &posts.squares[series_role_at(board, move.from)];
        shortlist_add(&greedy, move, gain);
        if (move.from == king) {
            shortlist_add(&royal, move, gain + random_below(&proposer->bench->random, WHIM));
        } else if (patterns->count > 0 &&
                   (bb256_has(post, move.to) || bb256_has(&tables256.king[king], move.from))) {
            shortlist_add(&guarding, move,
                          gain + random_below(&proposer->bench->random, WHIM) +
                              (bb256_has(post, move.from) ? 0 : WHIM));
        }
    }
    offer_shortlist(proposer, &greedy);
    offer_shortlist(proposer, &guarding);
    offer_shortlist(proposer, &royal);
}

static void offer_last_checks(Proposer *proposer, const MoveSet *checks) {
    const SeriesBoard *board = node_board(proposer);
    Shortlist best;
    shortlist_start(&best,
                    proposer->node == 0 ? MAX_SHORTLIST : proposer->request->weights->last_checks);
    MoveCursor cursor = move_cursor_of(board, checks);
    for (Move move; move_cursor_next(&cursor, &move);) {
        if (is_allowed(proposer, move)) {
            shortlist_add(&best, move, guide_gain(&proposer->guide, board, move));
        }
    }
    offer_shortlist(proposer, &best);
}

// Captures and promotions that take several moves. A shortlisted move's `promotion` is the role
// that arrives.
static void list_raids(const Proposer *proposer, Reach *reach, Shortlist *raids) {
    const SeriesBoard *board = node_board(proposer);
    const Terrain *terrain = reach->terrain;
    Bitboard256 prey = bb256_and(terrain->occupied, terrain->landings);
    for (int moves = 2; moves <= min_int(series_moves_left(board), LONGEST_RAID); moves++) {
        const Destinations *within = reach_within(reach, moves);
        Bitboard256 promotions = bb256_and(within->squares[PAWN], promotion_rank256(board->side));
        for (Role role = KNIGHT; role <= KING; role++) {
            Bitboard256 squares =
                bb256_and(role == QUEEN ? bb256_or(prey, promotions) : prey, within->squares[role]);
            squares = bb256_without(
                squares, bb256_or(reach->within[moves - 1].squares[role], terrain->barred[role]));
            FOR_EACH_SQUARE(square, squares) {
                int value = -proposer->guide.values[series_piece_at(board, square)][square];
                value += role == QUEEN && bb256_has(&promotions, square)
                             ? proposer->request->weights->queen
                             : 0;
                shortlist_add(raids, move_of(0, square, role), value * 4 / (moves + 1));
            }
        }
    }
}

static void offer_raids(Proposer *proposer) {
    const SeriesBoard *start = node_board(proposer);
    Random *random = &proposer->bench->random;
    Shortlist raids;
    shortlist_start(&raids, proposer->request->weights->raids);
    Stride routes[MAX_SHORTLIST];
    scene_start(&proposer->scene, start, series_moves_left(start), random);
    Reach *reach = scene_reach(&proposer->scene, NO_SQUARE);
    list_raids(proposer, reach, &raids);
    budget_spend(&proposer->bench->budget, 4 + raids.count);
    Taste taste = {start->men.colors[opponent_of(start->side)], BB256_NONE, random};
    int count = 0;
    for (int i = 0; i < raids.count; i++) {
        count +=
            route_trace(reach, raids.moves[i].promotion, raids.moves[i].to, &taste, &routes[count]);
    }
    for (int i = 0; i < count; i++) {
        SeriesBoard board = *start;
        Stride stride;
        if (route_follow(&board, &routes[i], random, &stride)) {
            offer(proposer, &stride);
        }
    }
}

static bool ends_in_draw(Proposer *proposer, const SeriesBoard *end) {
    if (end->side == proposer->request->start->side || end->series > MAX_SERIES ||
        series_is_dead(end)) {
        return true;
    }
    ChessMoves replies;
    series_chess_moves(end, &replies);
    return referee_has_move(&proposer->bench->referee, end, &replies) == DECISION_NO &&
           !series_in_check(end, end->side);
}

// The series that leads to the current node, and then makes the stride's moves.
static void add_proposal(Proposer *proposer, uint32_t node, const Stride *stride) {
    const ProposalRequest *request = proposer->request;
    Workbench *bench = proposer->bench;
    if (proposer->count == request->wanted) {
        return;
    }
    Proposal *proposal = &proposer->proposals[proposer->count];
    proposal->end = bench->beam.nodes[node].board;
    for (int i = 0; i < stride->count; i++) {
        series_play_any(&proposal->end, stride->moves[i]);
    }
    proposal->is_draw = ends_in_draw(proposer, &proposal->end);
    if (!proposal->is_draw &&
        lessons_refute(request->lessons, bench, &proposal->end, &proposal->line)) {
        return;
    }
    proposal->line.length = beam_trace(&bench->beam, node, proposal->line.moves);
    for (int i = 0; i < stride->count; i++) {
        proposal->line.moves[proposal->line.length++] = stride->moves[i];
    }
    proposal->score =
        proposal->is_draw ? 0 : safety_evaluate(request->weights, &proposal->end, &proposer->scene);
    budget_spend(&bench->budget, NODES_PER_EVALUATION);
    proposer->count++;
}

// With no quiet move left, the series ends here: in stalemate, or with a check that is legal.
static void end_early(Proposer *proposer, ChessMoves *moves) {
    const SeriesBoard *board = node_board(proposer);
    if (!referee_keep_legal(&proposer->bench->referee, board, moves)) {
        return;
    }
    if (moves->checks.count == 0 && moves->quiet.count == 0) {
        add_proposal(proposer, proposer->node, &(Stride){0});
    }
    MoveCursor cursor = move_cursor_of(board, &moves->checks);
    for (Move check; move_cursor_next(&cursor, &check);) {
        if (is_allowed(proposer, check)) {
            add_proposal(proposer, proposer->node, &(Stride){1, {check}});
        }
    }
}

static void expand(Proposer *proposer, uint32_t node) {
    proposer->node = node;
    proposer->gain = proposer->bench->beam.nodes[node].origin.gain;
    const SeriesBoard *board = node_board(proposer);
    ChessMoves moves;
    series_chess_moves(board, &moves);
    assess(proposer, board, NULL, &proposer->danger);
    budget_spend(&proposer->bench->budget, 1 + moves.quiet.count / MOVES_PER_NODE);
    offer_quiet_moves(proposer, &moves.quiet, &proposer->danger.patterns);
    bool is_restricted =
        node == 0 && (proposer->request->first_moves || series_in_check(board, board->side));
    if (series_is_last_move(board)) {
        offer_last_checks(proposer, &moves.checks);
    } else if (is_restricted || moves.quiet.count == 0) {
        end_early(proposer, &moves);
    } else {
        offer_raids(proposer);
    }
}

static void sort_proposals(Proposal *proposals, int count) {
    for (int first = 0; first < count; first++) {
        int best = first;
        for (int i = first + 1; i < count; i++) {
            best = proposals[i].score > proposals[best].score ? i : best;
        }
        if (best != first) {
            Proposal better = proposals[best];
            proposals[best] = proposals[first];
            proposals[first] = better;
        }
    }
}

int SIMD_NAME(propose_series)(Workbench *bench, const ProposalRequest *request,
                              Proposal *proposals) {
    Beam *beam = &bench->beam;
    int moves = series_moves_left(request->start);
    if (!workbench_start_beam(bench, request->start, request->width, moves)) {
        return 0;
    }
    Proposer proposer;
    proposer.bench = bench;
    proposer.request = request;
    proposer.proposals = proposals;
    proposer.count = 0;
    beam->rivalry = request->weights->rivalry;
    guide_fill(&proposer.guide, request->weights, request->start,
               request->weights->variety + request->noise, &bench->random);
    lessons_advise(request->lessons, request->start, request->weights->lesson, &proposer.guide);
    budget_spend(&bench->budget, NODES_PER_GUIDE);
    expand(&proposer, 0);
    while (beam->length < moves && !bench->budget.is_spent) {
        int count;
        const Prospect *prospects = beam_next_layer(beam, &count);
        for (int i = 0; i < count && !bench->budget.is_spent; i++) {
            if (beam->length == moves) {
                add_proposal(&proposer, prospects[i].parent, &prospects[i].stride);
            } else if (i < beam->width) {
                SeriesBoard board = beam_board_of(beam, &prospects[i]);
                expand(&proposer, beam_admit(beam, &prospects[i], &board));
            }
        }
    }
    sort_proposals(proposals, proposer.count);
    return proposer.count;
}
