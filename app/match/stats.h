// The statistics of a match: results, forfeits, Elo and SPRT. The two games of an opening are not
// independent, so a pair is one observation (the pentanomial model). A repeated pair is not counted
// again.
#pragma once

#include <glib.h>

#include "game/game.h"
#include "match/settings.h"

// The ways in which an engine forfeits a game.
typedef enum Forfeit {
    FORFEIT_CRASH,
    FORFEIT_HANG,
    FORFEIT_OVERRUN,
    FORFEIT_ILLEGAL_MOVE,
    FORFEIT_COUNT,
    NO_FORFEIT = FORFEIT_COUNT,
} Forfeit;

// Such as "illegal-move"; NULL for NO_FORFEIT.
const char *forfeit_name(Forfeit forfeit);

// The Termination tag of an adjudicated game.
#define ADJUDICATION "adjudication"

// The value of a game's Termination tag.
const char *forfeit_termination(Forfeit forfeit);

// Hashes that identify a game. Two games are the same if they agree from the start, or from the end
// of their openings, which may have transposed.
typedef struct GameFingerprint {
    uint64_t whole;
    uint64_t from_opening;
    uint64_t opening;
} GameFingerprint;

// Detects games and pairs that repeat earlier ones, and so add no evidence.
typedef struct RepeatDetector {
    GHashTable *seen; // the keys of games, of pairs, and of the pairs' openings
    int openings;     // distinct ones
    int streak;       // of repeated pairs, up to the latest
    bool has_varied;  // an opening has led to two different pairs
} RepeatDetector;

void repeats_free(RepeatDetector *repeats);

// Whether a whole pair has been played from the position in which an opening ends.
bool repeats_know_opening(const RepeatDetector *repeats, const Position *end);

// Whether the openings played so far can be expected to bring nothing but repeats.
bool repeats_are_expected(const RepeatDetector *repeats, bool is_timed);

enum { PAIR_RESULTS = 5 };

// Results by the first engine's half points. Those of pairs are the pentanomial counts.
typedef struct PairCounts {
    int pairs_by_points[PAIR_RESULTS];
    int unpaired_by_points[3]; // games whose partner in the pair is not finished
} PairCounts;

int count_pairs(const int by_points[PAIR_RESULTS]);

typedef struct GameEntry {
    bool is_finished;
    bool is_new; // no earlier game was the same
    uint8_t points;
    GameFingerprint fingerprint;
} GameEntry;

// The finished games of a match. It starts zeroed.
typedef struct MatchStats {
    int games;
    int by_points[3];
    int by_result[RESULT_DRAW + 1];
    int adjudicated;
    int pairs_by_points[PAIR_RESULTS];
    PairCounts distinct; // without the repeats
    RepeatDetector repeats;
    int forfeits[ENGINE_COUNT][FORFEIT_COUNT];
    int64_t turns; // with those of the openings
    GameEntry entries[MAX_MATCH_GAMES];
} MatchStats;

// Counts a game that has a result and was not counted before. `opening_length` is in moves.
void stats_add(MatchStats *stats, int index, const Game *game, size_t opening_length);

typedef struct EloEstimate {
    double elo;
    double margin; // of 95% confidence
} EloEstimate;

// The first engine's Elo difference, after at least one game. It is finite even for a clean sweep.
EloEstimate elo_estimate(const MatchStats *stats);

typedef struct SprtState {
    double llr; // the log-likelihood ratio
    double lower;
    double upper;
    const char *accepted; // "H0", "H1" or NULL
} SprtState;

SprtState sprt_state(const Sprt *sprt, const MatchStats *stats);

// False for NULL.
static inline bool sprt_is_decided(const Sprt *sprt, const MatchStats *stats) {
    return sprt && stats->games > 0 && sprt_state(sprt, stats).accepted;
}
