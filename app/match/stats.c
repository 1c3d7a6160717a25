#include "match/stats.h"

#include <math.h>

#include "base/array.h"
#include "base/random.h"
#include "core/rules.h"

static const struct {
    const char *name;
    const char *termination;
} WORDINGS[] = {
    [FORFEIT_CRASH] = {"crash", "abandoned"},
    [FORFEIT_HANG] = {"hang", "stalled connection"},
    [FORFEIT_OVERRUN] = {"overrun", "time forfeit"},
    [FORFEIT_ILLEGAL_MOVE] = {"illegal-move", "rules infraction"},
    [NO_FORFEIT] = {NULL, "normal"},
};

const char *forfeit_name(Forfeit forfeit) {
    return WORDINGS[forfeit].name;
}

const char *forfeit_termination(Forfeit forfeit) {
    return WORDINGS[forfeit].termination;
}

// The forfeit that a Termination tag names. NULL, or a value that we do not write, is NO_FORFEIT.
static Forfeit forfeit_of_termination(const char *termination) {
    Forfeit forfeit = 0;
    while (forfeit != NO_FORFEIT && g_strcmp0(termination, WORDINGS[forfeit].termination) != 0) {
        forfeit++;
    }
    return forfeit;
}

static uint64_t combine(uint64_t key, uint64_t value) {
    return random_mix(random_mix(key) + value);
}

static uint64_t key_of_position(const Position *position) {
    int series = position->rules->has_series ? position->number : 0;
    return combine(combine(position_key(position), (uint64_t)series), (uint64_t)position->played);
}

static uint64_t key_of_play(const Game *game, int index, size_t first) {
    const History *line = &game->main_line;
    Position start = history_position_at(line, first);
    uint64_t key = key_of_position(&start);
    for (size_t i = first; i < line->count; i++) {
        Move move = line->steps[i].move;
        key = combine(key, (uint64_t)move.from << 16 | (uint64_t)move.to << 8 | move.promotion);
    }
    return combine(combine(key, game->declared), (uint64_t)(index % 2));
}

static GameFingerprint fingerprint_of(const Game *game, int index, size_t opening_length) {
    Position opening = history_position_at(&game->main_line, opening_length);
    return (GameFingerprint){key_of_play(game, index, 0), key_of_play(game, index, opening_length),
                             key_of_position(&opening)};
}

void repeats_free(RepeatDetector *repeats) {
    g_clear_pointer(&repeats->seen, g_hash_table_unref);
}

static bool note(RepeatDetector *repeats, uint64_t key) {
    if (!repeats->seen) {
        repeats->seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    }
    return g_hash_table_add(repeats->seen, g_memdup2(&key, sizeof key));
}

// Without an opening the two keys are one.
static bool note_both(RepeatDetector *repeats, uint64_t whole, uint64_t from_opening) {
    bool is_new = note(repeats, whole);
    return (from_opening == whole || note(repeats, from_opening)) && is_new;
}

// Records a game, and returns whether it is new.
static bool repeats_note_game(RepeatDetector *repeats, GameFingerprint game) {
    return note_both(repeats, game.whole, game.from_opening);
}

static bool repeats_note_pair(RepeatDetector *repeats, GameFingerprint first,
                              GameFingerprint second) {
    bool is_new = note_both(repeats, combine(first.whole, second.whole),
                            combine(first.from_opening, second.from_opening));
    bool has_new_opening = note(repeats, first.opening);
    repeats->openings += has_new_opening;
    repeats->has_varied |= is_new && !has_new_opening;
    repeats->streak = is_new ? 0 : repeats->streak + 1;
    return is_new;
}

bool repeats_know_opening(const RepeatDetector *repeats, const Position *end) {
    return repeats->seen && g_hash_table_contains(repeats->seen, &(uint64_t){key_of_position(end)});
}

// No setting tells whether an engine repeats itself: it may have threads or a seed of its own.
// Under a limit on nodes or depth most do, and a few repeats confirm it. With a time, or once play
// has varied, each opening gets more chances.
bool repeats_are_expected(const RepeatDetector *repeats, bool is_timed) {
    enum { FEWEST = 2, MOST = 10, FEWEST_IF_PLAY_VARIES = 20 };
    int enough = is_timed || repeats->has_varied
                     ? max_int(FEWEST_IF_PLAY_VARIES, 2 * repeats->openings)
                     : CLAMP(repeats->openings, FEWEST, MOST);
    return repeats->streak >= enough;
}

int count_pairs(const int by_points[PAIR_RESULTS]) {
    int pairs = 0;
    for (int points = 0; points < PAIR_RESULTS; points++) {
        pairs += by_points[points];
    }
    return pairs;
}

static int count_turns(const History *line) {
    Position position = line->start;
    int turns = 0;
    for (size_t i = 0; i < line->count; i++) {
        turns += i == 0 || position.played == 0;
        position.rules->play(&position, line->steps[i].move);
    }
    return turns;
}

// A forfeit is drawn only when the side to move ran out of time.
static Color offender_of(const Game *game) {
    return game->declared == RESULT_DRAW         ? game->main_line.position.side
           : game->declared == RESULT_WHITE_WINS ? BLACK
                                                 : WHITE;
}

static void add_points(MatchStats *stats, int index, int points, GameFingerprint fingerprint) {
    GameEntry *entry = &stats->entries[index];
    const GameEntry *partner = &stats->entries[index ^ 1];
    *entry = (GameEntry){true, repeats_note_game(&stats->repeats, fingerprint), (uint8_t)points,
                         fingerprint};
    stats->by_points[points]++;
    if (!partner->is_finished) {
        stats->distinct.unpaired_by_points[points] += entry->is_new;
        return;
    }
    stats->distinct.unpaired_by_points[partner->points] -= partner->is_new;
    stats->pairs_by_points[points + partner->points]++;
    stats->distinct.pairs_by_points[points + partner->points] +=
        repeats_note_pair(&stats->repeats, stats->entries[index & ~1].fingerprint,
                          stats->entries[index | 1].fingerprint);
}

void stats_add(MatchStats *stats, int index, const Game *game, size_t opening_length) {
    Result result = game->declared;
    Color first = engine_playing(index, WHITE) == 0 ? WHITE : BLACK;
    int points = result == RESULT_DRAW ? 1 : result == win_for(first) ? 2 : 0;
    add_points(stats, index, points, fingerprint_of(game, index, opening_length));
    stats->games++;
    stats->by_result[result]++;
    stats->turns += count_turns(&game->main_line);
    const char *termination = game_tag(game, "Termination");
    stats->adjudicated += g_strcmp0(termination, ADJUDICATION) == 0;
    Forfeit forfeit = forfeit_of_termination(termination);
    if (forfeit != NO_FORFEIT) {
        stats->forfeits[engine_playing(index, offender_of(game))][forfeit]++;
    }
}

#define ELO_PER_LOGIT (400 / M_LN10)
#define DEVIATIONS_FOR_95_PERCENT 1.959964

static int games_of(const PairCounts *counts) {
    const int *unpaired = counts->unpaired_by_points;
    return 2 * count_pairs(counts->pairs_by_points) + unpaired[0] + unpaired[1] + unpaired[2];
}

static double sum_of_points(const int *by_half_points, int count) {
    double sum = 0;
    for (int half_points = 0; half_points < count; half_points++) {
        sum += by_half_points[half_points] * half_points / 2.0;
    }
    return sum;
}

static double score_of(const PairCounts *counts) {
    return (sum_of_points(counts->pairs_by_points, COUNT_OF(counts->pairs_by_points)) +
            sum_of_points(counts->unpaired_by_points, COUNT_OF(counts->unpaired_by_points))) /
           games_of(counts);
}

static double squared_deviations(const int *by_half_points, int count, double mean) {
    double sum = 0;
    for (int half_points = 0; half_points < count; half_points++) {
        sum += by_half_points[half_points] * pow(half_points / 2.0 - mean, 2);
    }
    return sum;
}

// If all pairs had the same result the variance would be 0, so it is computed as if at least one
// differed by a point.
static double variance_of_score(const PairCounts *counts) {
    double score = score_of(counts);
    double sum =
        squared_deviations(counts->pairs_by_points, COUNT_OF(counts->pairs_by_points), 2 * score) +
        squared_deviations(counts->unpaired_by_points, COUNT_OF(counts->unpaired_by_points), score);
    return fmax(sum, 1) / pow(games_of(counts), 2);
}

EloEstimate elo_estimate(const MatchStats *stats) {
    const PairCounts *counts = &stats->distinct;
    double score = score_of(counts);
    // A clean sweep is rated as if one more game had been drawn.
    double least = 0.5 / (games_of(counts) + 1);
    double rated = fmin(fmax(score, least), 1 - least);
    double elo_per_score = ELO_PER_LOGIT / (rated * (1 - rated));
    return (EloEstimate){ELO_PER_LOGIT * log(rated / (1 - rated)),
                         DEVIATIONS_FOR_95_PERCENT * sqrt(variance_of_score(counts)) *
                             elo_per_score};
}

static double expected_score(double elo) {
    return 1 / (1 + exp(-elo / ELO_PER_LOGIT));
}

// The normal approximation of the generalised SPRT.
SprtState sprt_state(const Sprt *sprt, const MatchStats *stats) {
    const PairCounts *counts = &stats->distinct;
    double score0 = expected_score(sprt->elo0);
    double score1 = expected_score(sprt->elo1);
    SprtState state = {
        .llr = (score1 - score0) * (2 * score_of(counts) - score0 - score1) /
               (2 * variance_of_score(counts)),
        .lower = log(sprt->beta / (1 - sprt->alpha)),
        .upper = log((1 - sprt->beta) / sprt->alpha),
    };
    state.accepted = state.llr >= state.upper ? "H1" : state.llr <= state.lower ? "H0" : NULL;
    return state;
}
