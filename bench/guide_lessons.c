#include "guide_lessons.h"

#include "notation/fen.h"
#include "rules/series/rules.h"
#include "series/mate/searches.h"
#include "series/search/search.h"
#include "series/solve/referee.h"

enum {
    RANDOM_SERIES = 3,
    SELF_PLAY_NODES = 25000,
    FIRST_PROBLEM = 9, // the series from which on a game's positions are problems
    LONGEST_PROBLEM = 13,
    SHUFFLED_ONE_IN = 4,
    ARMY_RANKS = 7,
};

typedef struct Teacher {
    GArray *lessons;
    SeriesWorker worker;
    Stop stop;
    SearchReport report;
    MoveLine mate;
    Error error;
} Teacher;

static void require(bool is_done, const Teacher *teacher) {
    if (!is_done) {
        g_error("%s", teacher->error.message);
    }
}

static bool has_mate_in_one(SeriesWorker *worker, const SeriesBoard *board) {
    ChessMoves moves;
    series_chess_moves(board, &moves);
    MoveCursor cursor = move_cursor_of(board, &moves.checks);
    for (Move check; move_cursor_next(&cursor, &check);) {
        if (check_mates(worker, board, check) == TRI_YES) {
            return true;
        }
    }
    return false;
}

// The position is described as if the series were just long enough for the mate.
static void add_example(Teacher *teacher, const BeamNode *node, Lesson *lesson) {
    Planner planner;
    MatePlan plan;
    planner_start(&planner, &node->board, teacher->mate.length - node->length,
                  &teacher->worker.random);
    if (plan_make(&planner, pattern_unpack(node->origin.group), HOPELESS, &plan)) {
        Example *example = &lesson->examples[lesson->count++];
        example->cost = plan.cost;
        guide_describe(&planner, &plan, &example->inputs);
    }
}

static void add_lesson(Teacher *teacher, const BeamNode *layer, const bool *is_good, int count) {
    enum { STRIDE = 7919 }; // a prime, so that it visits every node
    Lesson lesson = {0};
    int first = random_below(&teacher->worker.random, count);
    for (int i = 0; i < count && lesson.count < MAX_GOOD; i++) {
        if (is_good[(first + i * STRIDE) % count]) {
            add_example(teacher, &layer[(first + i * STRIDE) % count], &lesson);
        }
    }
    lesson.good_count = lesson.count;
    for (int i = 0; i < count && lesson.good_count > 0 && lesson.count < MAX_LESSON; i++) {
        if (!is_good[(first + i * STRIDE) % count]) {
            add_example(teacher, &layer[(first + i * STRIDE) % count], &lesson);
        }
    }
    if (lesson.count > lesson.good_count) {
        g_array_append_val(teacher->lessons, lesson);
    }
}

static void learn_from_beam(Teacher *teacher) {
    const Beam *beam = &teacher->worker.beam;
    bool *is_good = g_new0(bool, beam->node_count);
    for (size_t i = beam->node_count - 1, end = i + 1; i > 0; i--) {
        const BeamNode *node = &beam->nodes[i];
        is_good[i] |=
            node->length == beam->length && has_mate_in_one(&teacher->worker, &node->board);
        is_good[node->origin.parent] |= is_good[i];
        if (node[-1].length < node->length) {
            add_lesson(teacher, node, &is_good[i], (int)(end - i));
            end = i;
        }
    }
    g_free(is_good);
}

// Asks for ever shorter mates. A narrow beam first finds about where they become hard.
static int solve_ever_shorter(Teacher *teacher, const Position *position, MateBeamRequest request) {
    enum { NARROWING = 16 };
    SeriesBoard board = series_board_of(position);
    board.series = LONGEST_PROBLEM;
    request.start = &board;
    MateBeamRequest narrow = request;
    narrow.width = 1 + request.width / NARROWING;
    while (board.series > 1 &&
           SIMD_CHOOSE(mate_beam_run)(&teacher->worker, &narrow, &teacher->mate)) {
        learn_from_beam(teacher);
        board.series = teacher->mate.length - 1;
    }
    int found = 0;
    while (board.series > 1 &&
           SIMD_CHOOSE(mate_beam_run)(&teacher->worker, &request, &teacher->mate)) {
        learn_from_beam(teacher);
        board.series = teacher->mate.length - 1;
        found++;
    }
    return found;
}

// The usual array is a guess, so some games start from another, which both sides share.
static Position choose_start(Random *random) {
    Position start = fen_start_position(&TREMENDOUS_RULES);
    if (random_below(random, SHUFFLED_ONE_IN) > 0) {
        return start;
    }
    for (Square square = 0; square < square_at(0, ARMY_RANKS); square++) {
        // The two front ranks stay, so that no king starts in check.
        Square other = random_below(random, square_at(0, ARMY_RANKS - 2));
        for (int side = 0; side < 2 && rank_of(square) < ARMY_RANKS - 2; side++) {
            Square flip = side * square_at(0, 15);
            Piece piece = start.squares[square ^ flip];
            start.squares[square ^ flip] = start.squares[other ^ flip];
            start.squares[other ^ flip] = piece;
        }
    }
    return start;
}

static void play_turn(Teacher *teacher, void *player, History *history) {
    Random *random = &teacher->worker.random;
    MoveList moves;
    require(position_moves(&history->position, NO_SQUARE, &moves, &teacher->error), teacher);
    if (history->position.number <= RANDOM_SERIES) {
        Move move = moves.moves[random_below(random, moves.count)];
        require(history_play(history, move, &teacher->error), teacher);
        return;
    }
    SearchRequest request = {.history = history,
                             .first_moves = &moves,
                             .lines = 1,
                             .nodes = SELF_PLAY_NODES,
                             .seed = random_next(random),
                             .stop = &teacher->stop};
    require(SERIES_SEARCHER.search(player, &request, &teacher->report, &teacher->error), teacher);
    for (int i = 0; i < teacher->report.lines[0].turn_length; i++) {
        require(history_play(history, teacher->report.lines[0].moves[i], &teacher->error), teacher);
    }
}

int lessons_gather(GArray *lessons, const MateGuide *guide, int width, Random *random) {
    g_autofree Teacher *teacher = g_new0(Teacher, 1);
    teacher->lessons = lessons;
    teacher->worker = series_worker_of(1);
    teacher->worker.random.state = random_next(random);
    stop_reset(&teacher->stop);
    teacher->worker.budget = budget_share(&teacher->stop, 0, 1, NULL);
    void *player = SERIES_SEARCHER.create(0, &teacher->error);
    require(player != NULL, teacher);
    History history = {0};
    Position start = choose_start(random);
    history_start(&history, &start);
    int found = 0;
    for (Outcome outcome = {RESULT_NONE};
         outcome.result == RESULT_NONE && history.position.number <= LONGEST_PROBLEM;) {
        if (history.position.number >= FIRST_PROBLEM) {
            found += solve_ever_shorter(teacher, &history.position,
                                        (MateBeamRequest){.width = width, .pupil = guide});
        }
        play_turn(teacher, player, &history);
        require(referee_outcome(&history, &outcome, &teacher->error), teacher);
    }
    history_free(&history);
    SERIES_SEARCHER.destroy(player);
    series_worker_free(&teacher->worker);
    return found;
}
