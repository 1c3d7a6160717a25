// The series generator against a lone king: a beam search, move by move, for the series that shuts
// the king into the smallest region, nearest the edge, with every man safe and the own king close.
// A region of one square is a mate for any check, so the same search finds mates too.
#include "series/ending/lone_king.h"
#include "series/search/player.h"

enum {
    SQUARE_COST = 2,    // for each square of the region
    CENTRE_COST = 24,   // for each ring between the edge and the region's innermost square
    APPROACH_COST = 12, // for each step between the own king and the region's furthest square
    LOST_MAN_COST = 1200,
    CONFINED_SCORE = 3000, // less the cost
    TIE_NOISE = 3,
    MOVES_PER_NODE = 3,
};

typedef struct Confiner {
    SeriesWorker *worker;
    const GeneratorRequest *request;
    ScoredSeries *results;
    int count;
    MoveLine *mate;
} Confiner;

// The squares that the king can walk to, those of unguarded men included.
ALWAYS_INLINE Bitboard256 region_of(const SeriesBoard *board) {
    Bitboard256 open = lone_king_squares(board);
    Bitboard256 region = bb256_and(tables256.king[board->kings[board->side]], open);
    for (Bitboard256 fresh = region; bb256_any(fresh);) {
        fresh = bb256_without(bb256_and(king_steps(fresh), open), region);
        region = bb256_or(region, fresh);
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

// The lone king is to move. Its region is empty if it has no move.
static int cost_of(const SeriesBoard *board, Bitboard256 region) {
    Bitboard256 held = bb256_or(region, tables256.square[board->kings[board->side]]);
    return SQUARE_COST * bb256_count(region) + CENTRE_COST * steps_to_cover(edge_of(board), held) +
           APPROACH_COST * steps_to_cover(tables256.square[series_enemy_king(board)], held) +
           LOST_MAN_COST * bb256_count(bb256_and(region, series_enemies(board)));
}

static void write_line(const Confiner *confiner, uint32_t node, Move last, MoveLine *line) {
    line->length = beam_trace(&confiner->worker->beam, node, line->moves);
    line->moves[line->length++] = last;
}

// Keeps the results in order, best first.
static void add_result(Confiner *confiner, uint32_t node, Move last, const SeriesBoard *end,
                       int score) {
    int place = min_int(confiner->count, confiner->request->wanted - 1);
    if (place < confiner->count && confiner->results[place].score >= score) {
        return;
    }
    confiner->count = place + 1;
    for (; place > 0 && confiner->results[place - 1].score < score; place--) {
        confiner->results[place] = confiner->results[place - 1];
    }
    ScoredSeries *result = &confiner->results[place];
    result->end = *end;
    result->score = score;
    result->is_draw = score == 0;
    write_line(confiner, node, last, &result->line);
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
    Bitboard256 region = region_of(&next);
    if (is_check && !bb256_any(region)) {
        write_line(confiner, node, move, confiner->mate);
        return line_pad(worker, confiner->request->start, confiner->mate,
                        confiner->request->first_moves != NULL);
    }
    int cost = cost_of(&next, region);
    if (series_is_last_move(board)) {
        bool is_draw = !bb256_any(region) || series_is_dead(&next) || next.series > MAX_SERIES;
        add_result(confiner, node, move, &next, is_draw ? 0 : max_int(CONFINED_SCORE - cost, 1));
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
    Confiner confiner = {worker, request, results, 0, mate};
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
