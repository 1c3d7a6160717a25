// The series generator against a lone king: a beam search, move by move, for the series that shuts
// the king into the smallest region, nearest the edge, with every man safe and the own king close.
// A region of one square is a mate for any check, so the same search finds mates too.
#include "series/ending/lone_king.h"
#include "series/search/player.h"

enum {
    SQUARE_COST = 2, // for each square of the region
    // For each step from the edge, from a corner and from the own king to the region's furthest
    // square.
    EDGE_COST = 24,
    CORNER_COST = 12,
    APPROACH_COST = 12,
    PAWN_STEP_COST = 30,
    QUEEN_BONUS = 200,
    LOST_MAN_COST = 1200,
    CONFINED_SCORE = 3000, // less the cost
    HIGH_COST = 2000,
    EXCESS_DIVISOR = 12,
    TIE_NOISE = 3,
    MOVES_PER_NODE = 3,
};

typedef struct Confiner {
    SeriesWorker *worker;
    const GeneratorRequest *request;
    ScoredSeries *results;
    ScoredSeries next; // that may join them
    int count;
    MoveLine *mate;
    bool expects_check; // with the last move, which keeps the king from returning to its square
} Confiner;

// The squares that the lone king can walk to.
typedef struct KingRegion {
    Bitboard256 all;
    Bitboard256 in_reach; // of its next series
} KingRegion;

// The lone king is to move, and keeps to the squares of `open`.
ALWAYS_INLINE KingRegion region_of(const SeriesBoard *board, Bitboard256 open) {
    Bitboard256 fresh = bb256_and(tables256.king[board->kings[board->side]], open);
    KingRegion region = {fresh, fresh};
    for (int steps = 2; bb256_any(fresh); steps++) {
        fresh = bb256_without(bb256_and(king_steps(fresh), open), region.all);
        region.all = bb256_or(region.all, fresh);
        region.in_reach = steps <= board->series ? region.all : region.in_reach;
    }
    return region;
}

// How often a set must grow to cover another.
ALWAYS_INLINE int steps_to_cover(Bitboard256 set, Bitboard256 wanted) {
    int steps = 0;
    for (; bb256_any(bb256_without(wanted, set)); steps++) {
        set = bb256_grow(set);
    }
    return steps;
}

ALWAYS_INLINE Bitboard256 edge_of(const SeriesBoard *board) {
    Bitboard256 inside = series_inside(board);
    Bitboard256 inner =
        bb256_and(bb256_shift(inside, (Step){1, 1}), bb256_shift(inside, (Step){-1, -1}));
    return bb256_without(inside, inner);
}

ALWAYS_INLINE Bitboard256 corners_of(const SeriesBoard *board) {
    int last = board->rules->size - 1;
    const Bitboard256 *squares = tables256.square;
    return bb256_or(bb256_or(squares[square_at(0, 0)], squares[square_at(last, 0)]),
                    bb256_or(squares[square_at(0, last)], squares[square_at(last, last)]));
}

// Draws pawns forward, and makes them queens.
static int promotion_cost(const SeriesBoard *board) {
    int cost = -QUEEN_BONUS * bb256_count(bb256_and(board->men.diagonal, board->men.straight));
    FOR_EACH_SQUARE(pawn, board->men.pawns) {
        cost += PAWN_STEP_COST * (board->side == BLACK ? 7 - rank_of(pawn) : rank_of(pawn));
    }
    return cost;
}

// The lone king is to move. Its region is empty if it has no move.
static int cost_of(const SeriesBoard *board, const KingRegion *region) {
    Bitboard256 held =
        bb256_any(region->all) ? region->all : tables256.square[board->kings[board->side]];
    return SQUARE_COST * bb256_count(region->all) +
           EDGE_COST * steps_to_cover(edge_of(board), held) +
           CORNER_COST * steps_to_cover(corners_of(board), held) +
           APPROACH_COST * steps_to_cover(tables256.square[series_enemy_king(board)], held) +
           LOST_MAN_COST * bb256_count(bb256_and(region->in_reach, series_enemies(board))) +
           promotion_cost(board);
}

// Above 0, which is a draw. High costs count for less, so that they still differ.
static int score_of_cost(int cost) {
    int excess = max_int(cost - HIGH_COST, 0);
    return max_int(CONFINED_SCORE - (cost - excess) - excess / EXCESS_DIVISOR, 1);
}

// Whether the lone king is stalemated, or can walk into stalemate, or the game is drawn otherwise.
static bool allows_draw(const SeriesBoard *board, Bitboard256 open, Bitboard256 region) {
    Bitboard256 dead_ends =
        bb256_without(region, bb256_or(king_steps(open), series_enemies(board)));
    return !bb256_any(region) || bb256_any(dead_ends) || series_is_dead(board) ||
           board->series > MAX_SERIES;
}

static void write_line(const Confiner *confiner, uint32_t node, Move last, MoveLine *line) {
    line->length = beam_trace(&confiner->worker->beam, node, line->moves);
    line->moves[line->length++] = last;
}

// Keeps the results in order, best first.
static void add_result(Confiner *confiner, uint32_t node, Move last, const SeriesBoard *end,
                       int score) {
    ScoredSeries *result = &confiner->next;
    result->end = *end;
    result->score = score;
    result->evaluation = (SeriesEvaluation){.value = score};
    result->is_draw = score == 0;
    request_heed_ten_series(confiner->request, result);
    int place = min_int(confiner->count, confiner->request->wanted - 1);
    if (place < confiner->count && confiner->results[place].score >= result->score) {
        return;
    }
    confiner->count = place + 1;
    for (; place > 0 && confiner->results[place - 1].score < result->score; place--) {
        confiner->results[place] = confiner->results[place - 1];
    }
    write_line(confiner, node, last, &result->line);
    confiner->results[place] = *result;
}

// Returns whether the move mates.
static bool try_move(Confiner *confiner, uint32_t node, Move move, bool is_check) {
    SeriesWorker *worker = confiner->worker;
    const SeriesBoard *board = &worker->beam.nodes[node].board;
    SeriesBoard next = *board;
    series_play(&next, move, true); // judged as if the series ended here
    if (!beam_is_new(&worker->beam, series_key(&next) + random_mix((uint64_t)board->played))) {
        return false;
    }
    Bitboard256 open = lone_king_squares(&next);
    if (confiner->expects_check && !series_is_last_move(board)) {
        open = bb256_without(open, tables256.square[next.kings[next.side]]);
    }
    KingRegion region = region_of(&next, open);
    if (is_check && !bb256_any(region.all)) {
        write_line(confiner, node, move, confiner->mate);
        return line_pad(worker, confiner->request->start, confiner->mate,
                        confiner->request->first_moves != NULL);
    }
    int cost = cost_of(&next, &region);
    if (series_is_last_move(board)) {
        int score = allows_draw(&next, open, region.all) ? 0 : score_of_cost(cost);
        add_result(confiner, node, move, &next, score);
    } else if (!is_check) {
        cost += random_below(&worker->random, TIE_NOISE);
        uint32_t group = (uint32_t)board->kings[board->side];
        beam_offer(&worker->beam, &(BeamChild){cost, group, node, {1, {move}}});
    }
    return false;
}

// Returns whether it has found a mate.
static bool expand(Confiner *confiner, uint32_t node) {
    const SeriesBoard *board = &confiner->worker->beam.nodes[node].board;
    ChessMoves moves;
    series_chess_moves(board, &moves);
    budget_spend(&confiner->worker->budget,
                 1 + (moves.quiet.count + moves.checks.count) / MOVES_PER_NODE);
    for (int is_check = 1; is_check >= 0; is_check--) {
        MoveCursor cursor = move_cursor_of(board, is_check ? &moves.checks : &moves.quiet);
        for (Move move; move_cursor_next(&cursor, &move);) {
            if (first_moves_allow(confiner->request->first_moves, node == 0, move) &&
                try_move(confiner, node, move, is_check)) {
                return true;
            }
        }
    }
    return false;
}

int SIMD_NAME(confine_king)(SeriesWorker *worker, const GeneratorRequest *request,
                            ScoredSeries *results, MoveLine *mate) {
    enum { DIVERSITY = 100 };
    Confiner confiner = {worker, request, results, .mate = mate, random_below(&worker->random, 2)};
    Beam *beam = &worker->beam;
    int moves = series_moves_left(request->start);
    beam->diversity = DIVERSITY;
    bool mates =
        series_worker_require(worker, beam_start(beam, request->start, request->width, moves)) &&
        expand(&confiner, 0);
    for (int length = 1; length < moves && !mates && !worker->budget.is_spent; length++) {
        int count;
        const BeamChild *children = beam_next_layer(beam, &count);
        for (int i = 0; i < min_int(count, beam->width) && !mates && !worker->budget.is_spent;
             i++) {
            SeriesBoard board = beam_board_of(beam, &children[i]);
            mates = expand(&confiner, beam_admit(beam, &children[i], &board));
        }
    }
    mate->length = mates ? mate->length : 0;
    return confiner.count;
}
