// Plays the self-play games of one batch, and labels their positions.
//
// A game opens with a few random moves and then some careless ones, so that millions of games
// differ and yet most are still open. A search mostly meets positions that follow a poor move,
// which a good game never shows, so short side lines branch off it and off each other, each begun
// by a random move. Each searched position without a capture becomes a sample.
//
// The games depend only on the batch's seed and on the searches' results. So a transcript of those
// results replays the same games, and gives the same samples, without any search.
#include <math.h>

#include "base/array.h"
#include "losing/nnue/network.h"
#include "losing/training/games.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum {
    TRAINING_HASH_MB = 1,
    SHUFFLED_PERCENT = 25, // of the games start from an array of Antichess960
    MOST_RANDOM_PLIES = 2,
    LEAST_CARELESS_PLIES = 2,
    MOST_CARELESS_PLIES = 14,
    CARELESS_NODES = 80,
    CARELESS_VARIETY = 600,
    MAX_LINE_SEARCHES = 200, // a line's length counts searched moves, and no forced ones
    SIDE_LINE_SEARCHES = 3,
    // The chance of a side line grows with the men, as games are decided early and drag on late.
    // It is high again in the tables, where lines are short, and their labels cheap and exact.
    MEN_WITHOUT_SIDE_LINES = 3,
    EXACT_SIDE_LINES = 24,
    NESTED_SIDE_LINES = 28,
    LEAST_NESTING_MEN = 7,
    MOST_NESTING = 8,
    SIDE_LINE_ODDS = 64,
    DECIDED_SCORE = 600,
    // Draw adjudication by the fifty-move clock, so that level endings do not fill the data.
    DRAW_CLOCK = 16,
    DRAW_SCORE = 60,
    CERTAIN_DRAW_CLOCK = 40,
    // Searches are so much shorter after one that has seen the game decided, or its exact result.
    DECIDED_DIVISOR = 2,
    EXACT_DIVISOR = 4,
    // A line ends after so many exact results in a row, as more would teach little.
    MOST_EXACT_SEARCHES = 6,
    // The label of a known win falls from 1,250 centipawns to about 400.
    LEAST_SURE_LABEL = 250,
    SURE_LABEL_SCALE = 10000,
    SURE_LABEL_OFFSET = 10,
    LONGEST_DISCOUNTED = 60,
    LONGEST_PLAIN_MATE = 30,
    // A search that finishes no iteration gives no sample.
    MOST_EMPTY_GAMES = 100,
};

// A position's TD(lambda) return is this much the next one's, and for the rest its own score.
static const double TD_LAMBDA = 0.9;

typedef struct SearchedMove {
    size_t ply;
    Color side;
    int men;
    LosingMove move;
    int score;
    bool is_exact;  // by the rules, the tables or a proof
    Sample *sample; // NULL for a capture, which the network never sees
} SearchedMove;

// The main line of a game, or one of its side lines.
typedef struct SelfPlayLine {
    SearchedMove searches[MAX_LINE_SEARCHES];
    int count;
    bool is_over;
    int result; // for White: 1, 0 or -1
} SelfPlayLine;

typedef struct SelfPlayGame {
    void *searcher;           // LOSING_SEARCHER's, unless the games are replayed
    Transcript *recording;    // takes the searches' results, unless NULL
    const Transcript *replay; // gives them in place of a search, unless NULL
    size_t replayed;
    SearchRequest request; // gives the knowledge, the nodes for a move and the stop
    Random random;
    History history;
    SearchReport report;
    SampleBlock *block; // this game's samples go after its `count`
    size_t count;       // of this game's samples
} SelfPlayGame;

static int sign_for(Color side) {
    return side == WHITE ? 1 : -1;
}

// Any move but `known`, which may be 0.
static bool play_randomly(SelfPlayGame *game, LosingMove known, Error *error) {
    MoveList moves;
    LOSING_RULES.legal_moves(&game->history.position, NO_SQUARE, &moves, error);
    for (int i = 0; i < moves.count; i++) {
        if (losing_move_pack(moves.moves[i]) == known) {
            moves.moves[i] = moves.moves[--moves.count];
        }
    }
    return moves.count == 0 ||
           history_play(&game->history, moves.moves[random_below(&game->random, moves.count)],
                        error);
}

static int last_score(const SelfPlayLine *line) {
    return line->count > 0 ? line->searches[line->count - 1].score : 0;
}

static bool transcript_add(Transcript *transcript, TranscriptMove decision, Error *error) {
    if (!ARRAY_RESERVE(transcript->decisions, transcript->capacity, transcript->count + 1)) {
        return FAIL_MEMORY(error);
    }
    transcript->decisions[transcript->count++] = decision;
    return true;
}

// Takes the next search result, which must be possible in the position.
static bool replay_search(SelfPlayGame *game, TranscriptMove *decision, Error *error) {
    const Position *position = &game->history.position;
    if (game->replayed == game->replay->count) {
        return FAIL(error, "it breaks off at %s", fen_write(position).text);
    }
    *decision = game->replay->decisions[game->replayed++];
    LosingBoard board = losing_board_of(position);
    LosingMoves legal;
    losing_list_moves(&board, &legal);
    if (!losing_moves_have(&legal, decision->move)) {
        return FAIL(error, "its move is illegal at %s", fen_write(position).text);
    }
    return abs(decision->score) <= MATE_SCORE ||
           FAIL(error, "its score is out of range at %s", fen_write(position).text);
}

// `request` has the nodes and the variety.
static bool search(SelfPlayGame *game, SearchRequest request, const MoveList *moves,
                   TranscriptMove *decision, Error *error) {
    if (game->replay) {
        return replay_search(game, decision, error);
    }
    request.history = &game->history;
    request.first_moves = moves;
    request.lines = 1;
    request.mate = MATE_RANGE;
    game->report.depth = 0;
    if (!LOSING_SEARCHER.search(game->searcher, &request, &game->report, error)) {
        return false;
    }
    const SearchLine *best = game->report.lines;
    *decision = (TranscriptMove){losing_move_pack(best->moves[0]), (int16_t)best->score,
                                 game->report.depth > 0, best->is_draw};
    return !game->recording || transcript_add(game->recording, *decision, error);
}

// A long win, as the tables and proofs know them, is worth less the longer it is, so that the
// network learns to make progress without them.
static int practical_score(int score) {
    int plies =
        (score_is_forced(score) ? MATE_SCORE - LONGEST_PLAIN_MATE : SURE_SCORE) - abs(score);
    if (!score_is_decisive(score) || (score_is_forced(score) && plies <= 0)) {
        return score;
    }
    plies = clamp_int(plies, 0, LONGEST_DISCOUNTED);
    int size = SURE_LABEL_SCALE / (plies + SURE_LABEL_OFFSET) + LEAST_SURE_LABEL;
    return score > 0 ? size : -size;
}

static bool choose_move(SelfPlayGame *game, SelfPlayLine *line, const MoveList *moves, Move *move,
                        Error *error) {
    const Position *position = &game->history.position;
    SearchRequest request = game->request;
    bool is_settled = line->count > 0 && line->searches[line->count - 1].is_exact;
    int divisor = is_settled                               ? EXACT_DIVISOR
                  : abs(last_score(line)) >= DECIDED_SCORE ? DECIDED_DIVISOR
                                                           : 1;
    request.nodes = (request.nodes + (uint64_t)divisor - 1) / (uint64_t)divisor;
    TranscriptMove decision = {0};
    if (!search(game, request, moves, &decision, error)) {
        return false;
    }
    *move = losing_move_unpack(decision.move);
    SearchedMove *searched = &line->searches[line->count++];
    *searched = (SearchedMove){game->history.count,
                               position->side,
                               position_count_men(position),
                               decision.move,
                               practical_score(decision.score),
                               decision.is_draw || score_is_decisive(decision.score)};
    if (!position_is_capture(position, *move) && decision.has_finished_round &&
        game->count < MAX_GAME_SAMPLES) {
        searched->sample = &game->block->samples[game->block->count + game->count++];
        *searched->sample = sample_of(position, *move, searched->score);
    }
    return true;
}

static bool is_drawn(const SelfPlayGame *game, const SelfPlayLine *line) {
    int clock = game->history.position.clock;
    return history_draw_claim(&game->history) != REASON_NONE || clock >= CERTAIN_DRAW_CLOCK ||
           (clock >= DRAW_CLOCK && line->count > 0 && abs(last_score(line)) < DRAW_SCORE);
}

static bool is_long_settled(const SelfPlayLine *line) {
    int count = 0;
    while (count < line->count && line->searches[line->count - 1 - count].is_exact) {
        count++;
    }
    return count >= MOST_EXACT_SEARCHES;
}

// From -1 to 1, for White.
static double expectation_of(const SearchedMove *searched) {
    return sign_for(searched->side) * tanh(searched->score / (2.0 * CENTIPAWNS_PER_LOGIT));
}

static void label_samples(const SelfPlayLine *line) {
    double td_return = line->is_over || line->count == 0
                           ? line->result
                           : expectation_of(&line->searches[line->count - 1]);
    for (int i = line->count - 1; i >= 0; i--) {
        const SearchedMove *searched = &line->searches[i];
        double lambda = searched->is_exact ? 0 : TD_LAMBDA;
        td_return = lambda * td_return + (1 - lambda) * expectation_of(searched);
        if (searched->sample) {
            searched->sample->td_return =
                (int8_t)lrint(sign_for(searched->side) * td_return * TD_RETURN_WIN);
        }
    }
}

static bool play_line(SelfPlayGame *game, SelfPlayLine *line, int most_searches, Error *error) {
    line->count = line->result = 0;
    line->is_over = false;
    while (line->count < most_searches && !is_long_settled(line) &&
           !stop_is_due(game->request.stop)) {
        MoveList moves;
        LOSING_RULES.legal_moves(&game->history.position, NO_SQUARE, &moves, error);
        if (moves.count == 0 || is_drawn(game, line)) {
            line->is_over = true;
            line->result = moves.count == 0 ? sign_for(game->history.position.side) : 0;
            break;
        }
        Move move = moves.moves[0];
        if ((moves.count > 1 && !choose_move(game, line, &moves, &move, error)) ||
            !history_play(&game->history, move, error)) {
            return false;
        }
    }
    label_samples(line);
    return true;
}

// In SIDE_LINE_ODDS. The main line has a nesting of 0.
static int side_line_chance(const SearchedMove *searched, int nesting) {
    if (abs(searched->score) >= DECIDED_SCORE) {
        return 0;
    }
    if (nesting > 0) {
        return nesting < MOST_NESTING && searched->men >= LEAST_NESTING_MEN ? NESTED_SIDE_LINES : 0;
    }
    return searched->is_exact ? EXACT_SIDE_LINES : searched->men - MEN_WITHOUT_SIDE_LINES;
}

static bool play_side_lines(SelfPlayGame *game, const SelfPlayLine *line, int nesting,
                            Error *error) {
    for (int i = line->count - 1; i >= 0 && game->count < MAX_GAME_SAMPLES; i--) {
        const SearchedMove *searched = &line->searches[i];
        if (random_below(&game->random, SIDE_LINE_ODDS) < side_line_chance(searched, nesting)) {
            SelfPlayLine side_line;
            history_truncate(&game->history, searched->ply);
            if (!play_randomly(game, searched->move, error) ||
                !play_line(game, &side_line, SIDE_LINE_SEARCHES, error) ||
                !play_side_lines(game, &side_line, nesting + 1, error)) {
                return false;
            }
        }
    }
    return true;
}

// A short search with a large random bonus for each move seldom loses at once, as most random moves
// do. Noise in the evaluation would vary games less, as it favours the same few forcing lines.
static bool play_carelessly(SelfPlayGame *game, Error *error) {
    MoveList moves;
    LOSING_RULES.legal_moves(&game->history.position, NO_SQUARE, &moves, error);
    SearchRequest request = game->request;
    request.nodes = CARELESS_NODES;
    request.variety = CARELESS_VARIETY;
    request.seed = random_next(&game->random);
    TranscriptMove decision = {moves.count > 0 ? losing_move_pack(moves.moves[0]) : 0};
    return moves.count == 0 ||
           ((moves.count == 1 || search(game, request, &moves, &decision, error)) &&
            history_play(&game->history, losing_move_unpack(decision.move), error));
}

// The random plies fall anywhere among the careless ones.
static bool play_opening(SelfPlayGame *game, Error *error) {
    Random *random = &game->random;
    Position start = random_below(random, 100) < SHUFFLED_PERCENT
                         ? antichess960_position(random_below(random, ANTICHESS960_COUNT))
                         : fen_start_position(&LOSING_RULES);
    history_start(&game->history, &start);
    int random_plies = random_below(random, MOST_RANDOM_PLIES + 1);
    int plies = random_plies + LEAST_CARELESS_PLIES +
                random_below(random, MOST_CARELESS_PLIES - LEAST_CARELESS_PLIES + 1);
    for (; plies > 0; plies--) {
        bool is_random = random_below(random, plies) < random_plies;
        random_plies -= is_random;
        if (is_random ? !play_randomly(game, 0, error) : !play_carelessly(game, error)) {
            return false;
        }
    }
    return true;
}

// Plays a new game and its side lines, and adds their samples to the block unless it is stopped.
static bool play_game(SelfPlayGame *game, Error *error) {
    game->count = 0;
    SelfPlayLine main_line;
    bool is_played = play_opening(game, error) &&
                     play_line(game, &main_line, MAX_LINE_SEARCHES, error) &&
                     play_side_lines(game, &main_line, 0, error);
    game->block->count += stop_is_due(game->request.stop) ? 0 : game->count;
    return is_played;
}

static bool play_games(SelfPlayGame *game, size_t least_samples, Error *error) {
    SampleBlock *block = game->block;
    block->count = 0;
    for (int number = 1; block->count < least_samples && !stop_is_due(game->request.stop);
         number++) {
        if (!play_game(game, error)) {
            return FAIL_AT(error, "game %d", number);
        }
        if (number == MOST_EMPTY_GAMES && block->count == 0) {
            return FAIL(error, "%d games gave no position; a move needs more nodes", number);
        }
    }
    return !game->replay || game->replayed == game->replay->count ||
           FAIL(error, "there are moves after the last game");
}

static bool run_batch(GameBatch batch, const SearchRequest *request, Transcript *recording,
                      const Transcript *replay, SampleBlock *block, Error *error) {
    SelfPlayGame *game = calloc(1, sizeof *game);
    if (!game) {
        return FAIL_MEMORY(error);
    }
    game->recording = recording;
    game->replay = replay;
    game->request = *request;
    game->random.state = batch.seed;
    game->block = block;
    game->searcher = replay ? NULL : LOSING_SEARCHER.create(TRAINING_HASH_MB, error);
    bool is_done =
        (replay || game->searcher) && play_games(game, (size_t)batch.least_samples, error);
    if (game->searcher) {
        LOSING_SEARCHER.destroy(game->searcher);
    }
    history_free(&game->history);
    free(game);
    return is_done;
}

static bool fill(const SelfPlayRequest *request, GameBatch batch, void *samples, size_t *count,
                 Error *error) {
    const Oracle *oracle = request->oracle;
    SearchRequest search = {
        .knowledge = &(LosingKnowledge){request->network, oracle ? *oracle : (Oracle){0}},
        .nodes = request->nodes,
        .stop = request->stop};
    SampleBlock block;
    if (!run_batch(batch, &search, NULL, NULL, &block, error)) {
        return false;
    }
    memcpy(samples, block.samples, block.count * sizeof *block.samples);
    *count = block.count;
    return true;
}

const SelfPlayMethod LOSING_SELF_PLAY = {&LOSING_SAMPLES, fill};

bool batch_play(GameBatch batch, const SearchRequest *request, Transcript *transcript,
                Error *error) {
    SampleBlock block;
    return run_batch(batch, request, transcript, NULL, &block, error) &&
           (block.count >= (size_t)batch.least_samples || FAIL(error, "the games were stopped"));
}

bool batch_replay(GameBatch batch, const Transcript *transcript, SampleBlock *block, Error *error) {
    Stop never;
    stop_reset(&never);
    return run_batch(batch, &(SearchRequest){.stop = &never}, NULL, transcript, block, error);
}
