// Self-play, by a small version of the player that wastes no search. It generates a series and
// looks for the opponent's shortest mate after it, with some moves to spare. That length is a label
// of the position. If the mate fits in the next series, the player tries another series, and after
// a few it has lost. The values come from the rest of the game, by TD(lambda).
#include "series/training/games.h"

#include <math.h>

#include "rules/series/rules.h"
#include "series/ending/lone_king.h"
#include "series/search/player.h"
#include "series/training/starts.h"

enum {
    ATTEMPTS = 5,
    LAST_SERIES = 24, // after it, the network's value stands for the result
    MAX_QUIET_SERIES = 8,
    SPARE_MOVES = 2,
    LEAST_HORIZON_16 = 17, // a full army has no shorter mate to measure in the opening
    NODES_PER_WIDTH_8 = 1000,
    NODES_PER_WIDTH_16 = 2000,
    GENERATED = 6,
    MAX_NOISE = 16,
    LAST_SHAKEN_SERIES = 8,
    SHAKEN_ONE_IN = 3,
    MAX_SHELTER_NOISE = 250,
};

_Static_assert(LAST_SERIES *(ATTEMPTS + 1) <= MAX_GAME_SAMPLES, "a game fits in its batch");

static const double LAMBDA = 0.5;
static const double DISCOUNT = 0.98; // towards a draw, so that a sooner win is better

typedef struct TrainingGame {
    const SeriesNetwork *network;
    int width; // of a mate beam
    SeriesWorker worker;
    KillerMates killers; // against the series that is being chosen
    MoveLine mate;
    ScoredSeries generated[GENERATED];
    SeriesSample *samples;
    size_t count;
    int length;                        // the series that were played and not mated
    SeriesSample *played[LAST_SERIES]; // the sample of each
    double estimates[LAST_SERIES];     // and the network's value
} TrainingGame;

static double chance_of(float logit) {
    return 1 / (1 + exp(-(double)logit));
}

// The moves of a mate, without waiting moves, or 0.
static int find_mate(TrainingGame *game, SeriesBoard board, int horizon) {
    board.series = horizon;
    MateBeamRequest request = {&board, NULL, game->width};
    return SIMD_CHOOSE(mate_beam_run)(&game->worker, &request, &game->mate)
               ? game->worker.beam.length + 1
               : 0;
}

// A beam with fewer moves to spare keeps other positions, so it often finds a shorter mate.
static SeriesSample *add_sample(TrainingGame *game, const SeriesBoard *end) {
    bool is_large = end->rules->size == 16;
    int horizon = max_int(end->series + SPARE_MOVES, is_large ? LEAST_HORIZON_16 : 0);
    int moves = find_mate(game, *end, end->series);
    if (moves > 0) {
        killers_add(&game->killers, &game->mate);
    } else {
        moves = find_mate(game, *end, horizon);
        int shorter = is_large && moves > end->series + 1 ? find_mate(game, *end, moves - 1) : 0;
        moves = shorter > 0 ? shorter : moves;
    }
    SeriesSample *sample = &game->samples[game->count++];
    *sample = series_sample_of(end);
    sample->horizon = (uint8_t)horizon;
    sample->mate_moves = (uint8_t)moves;
    return sample;
}

static bool is_mated(const SeriesSample *sample) {
    return sample->mate_moves > 0 && sample->mate_moves <= sample->series;
}

// NULL if the killers refute every series.
static const ScoredSeries *generate(TrainingGame *game, const SeriesBoard *board, int width) {
    int noise = random_below(&game->worker.random, MAX_NOISE);
    GeneratorRequest request = {{game->network, weights_for(board->rules)},
                                board,
                                NULL,
                                &game->killers,
                                max_int(width, 1),
                                noise,
                                GENERATED};
    Random *random = &game->worker.random;
    if (series_army_is_large(board) && board->series <= LAST_SHAKEN_SERIES &&
        random_below(random, SHAKEN_ONE_IN) == 0) {
        request.shelter_noise = random_below(random, MAX_SHELTER_NOISE);
    }
    return SIMD_CHOOSE(generate_series)(&game->worker, &request, game->generated) > 0
               ? game->generated
               : NULL;
}

static uint8_t value_byte(double value) {
    return (uint8_t)lround(SERIES_SAMPLE_WIN * (0.5 + (value - 0.5) * DISCOUNT));
}

// The generator judges unfinished series too, and a well-played game never ends one so badly. So
// the first moves of a series make a sample of their own, valued by one reply.
static void add_unfinished(TrainingGame *game, SeriesBoard board, const MoveLine *line) {
    for (int i = 0, count = 1 + random_below(&game->worker.random, line->length - 1); i < count;
         i++) {
        series_play(&board, line->moves[i], false);
    }
    series_count_move(&board, true);
    SeriesSample *sample = add_sample(game, &board);
    game->killers.count = game->killers.used = 0;
    const ScoredSeries *reply = is_mated(sample) ? NULL : generate(game, &board, game->width / 4);
    if (reply) {
        const float *outputs = reply->evaluation.judgement.outputs;
        double chance = chance_of(outputs[OUTPUT_VALUE]) *
                        chance_of(MARGIN_LOGITS * (outputs[OUTPUT_MARGIN] - 0.5F));
        sample->value = value_byte(reply->is_draw ? 0.5 : 1 - chance);
    }
}

// Plays a series, or else returns false with the result for the side to move.
static bool play_series(TrainingGame *game, SeriesBoard *board, double *result) {
    game->killers.count = game->killers.used = 0;
    *result = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const ScoredSeries *series = generate(game, board, game->width / 2 + attempt);
        if (!series) {
            continue;
        }
        if (series->is_draw) {
            *result = 0.5;
            return false;
        }
        ChessMoves replies;
        series_chess_moves(&series->end, &replies);
        if (legality_has_move(&game->worker.legality, &series->end, &replies) != TRI_YES) {
            *result = 1; // the generator has come upon a mate that the beams missed
            return false;
        }
        SeriesSample *sample = add_sample(game, &series->end);
        if (!is_mated(sample)) {
            game->played[game->length] = sample;
            game->estimates[game->length++] =
                chance_of(series->evaluation.judgement.outputs[OUTPUT_VALUE]);
            SeriesBoard start = *board;
            *board = series->end;
            if (series->line.length > 1 && random_below(&game->worker.random, 2)) {
                add_unfinished(game, start, &series->line);
            }
            return true;
        }
    }
    return false;
}

// Exact endings take too long here, and the generator cannot convert them. These are rough shares
// of their wins.
static double value_against_lone_king(const SeriesBoard *board) {
    Bitboard256 own = board->men.colors[board->side];
    int men = bb256_count(own) - 1;
    bool has_pawn = bb256_meet(own, board->men.pawns);
    return bb256_any(series_men_of(board, board->side, QUEEN)) || men > 2 ? 1
           : men == 2                                                     ? 0.9
           : has_pawn                                                     ? 0.8
                                                                          : 0.5;
}

// Returns the result for the side that is left to move.
static double play_out(TrainingGame *game, SeriesBoard board) {
    double result = 0.5;
    for (int quiet = 0; quiet < MAX_QUIET_SERIES;) {
        SeriesBoard before = board;
        if (king_is_lone(&board, opponent_of(board.side))) {
            return value_against_lone_king(&board);
        }
        if (!play_series(game, &board, &result)) {
            return result;
        }
        if (board.series > LAST_SERIES) {
            return 1 - game->estimates[game->length - 1];
        }
        quiet = series_is_quiet_since(&before, &board) ? quiet + 1 : 0;
    }
    return 0.5;
}

static void label_values(TrainingGame *game, double result) {
    for (int i = game->length - 1; i >= 0; i--) {
        game->played[i]->value = value_byte(1 - result);
        result = LAMBDA * (1 - result) + (1 - LAMBDA) * game->estimates[i];
    }
}

static bool play_game(TrainingGame *game, const Rules *rules, Error *error) {
    Random *random = &game->worker.random;
    if (rules->size == 8) {
        rules = random_below(random, 2) ? &ITALIAN_RULES : &SCOTTISH_RULES;
    }
    Position start;
    if (!training_start_choose(rules, random, &start, error)) {
        return false;
    }
    size_t before = game->count;
    game->length = 0;
    label_values(game, play_out(game, series_board_of(&start)));
    game->count = game->worker.budget.is_spent ? before : game->count;
    return !game->worker.lacks_memory || FAIL_MEMORY(error);
}

static bool fill(const SelfPlayRequest *request, GameBatch batch, void *samples, size_t *count,
                 Error *error) {
    const SeriesNetwork *network = request->network;
    const Rules *rules = network->board_size == 8 ? &ITALIAN_RULES : &TREMENDOUS_RULES;
    TrainingGame *game = calloc(1, sizeof *game);
    if (!game) {
        return FAIL_MEMORY(error);
    }
    game->network = network;
    game->width = max_int(1, (int)request->nodes /
                                 (rules->size == 8 ? NODES_PER_WIDTH_8 : NODES_PER_WIDTH_16));
    game->worker = series_worker_of(1);
    game->worker.random.state = batch.seed;
    game->worker.budget = budget_share(request->stop, 0, 1, NULL);
    game->samples = samples;
    bool is_played = true;
    while (is_played && game->count < (size_t)batch.least_samples &&
           !game->worker.budget.is_spent) {
        is_played = play_game(game, rules, error);
    }
    *count = game->count;
    series_worker_free(&game->worker);
    free(game);
    return is_played;
}

const SelfPlayMethod TREMENDOUS_SELF_PLAY = {&TREMENDOUS_SAMPLES, fill};
const SelfPlayMethod PROGRESSIVE_SELF_PLAY = {&PROGRESSIVE_SAMPLES, fill};
