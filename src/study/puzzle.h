// A mate in this series or in two, or a win in Losing Chess, with one of its solutions.
#pragma once

#include "core/history.h"
#include "core/rules.h"
#include "series/mate/finder.h"
#include "study/quick_solve.h"

enum { MAX_GRADE = 4 };

// The winner's alternatives to the moves of the solution, each with the ply at which it could be
// played.
typedef struct Alternatives {
    int count;
    int plies[MAX_ALTERNATIVES];
    Move moves[MAX_ALTERNATIVES];
} Alternatives;

typedef struct Puzzle {
    uint32_t id;
    int grade;      // 1 to MAX_GRADE
    int difficulty; // orders the puzzles within a grade; files do not keep it
    bool is_two_series;
    bool is_retired; // it is no longer dealt, but its id still opens it
    Position position;
    MoveLine solution; // with any defence, to the end of the game
    // In Losing Chess, any move of the winner that is in neither of these is proved not to win.
    Alternatives other_wins;
    Alternatives unsettled;
} Puzzle;

// The series of a solution.
enum { KEY_SERIES, DEFENCE_SERIES, MATING_SERIES };

// The index in the solution at which one of its series begins; past the last, its length.
int puzzle_series_start(const Puzzle *puzzle, int series);

// A zeroed set is valid and empty.
typedef struct PuzzleSet {
    Puzzle *items;
    size_t count;
    size_t capacity;
    struct PuzzleKey *index; // a hash table of the keys that no two puzzles may share
} PuzzleSet;

// Fails for a variant that has no puzzles.
bool puzzles_are_offered(const Rules *rules, Error *error);

// Replays the solution by the rules, which must win; in a series game, in the series
// that the puzzle names.
bool puzzle_check(const Puzzle *puzzle, Error *error);

// Returns false if there is no room.
bool alternatives_add(Alternatives *list, int ply, Move move);

bool alternatives_have(const Alternatives *list, int ply, Move move);

// Finds a duplicate, which has the same id, the same first board or the same last board, and gives
// its id. A retired puzzle shares its boards with any other.
bool puzzle_set_has_duplicate(const PuzzleSet *set, const Puzzle *puzzle, uint32_t *id);

// Retired puzzles do not count.
int puzzle_set_count(const PuzzleSet *set, const Rules *rules, bool is_two_series, int grade);

bool puzzle_set_add(PuzzleSet *set, const Puzzle *puzzle, Error *error);

// By variant, with the mates in two series and then the retired puzzles last, and from easy to
// hard.
void puzzle_set_sort(PuzzleSet *set);

void puzzle_set_free(PuzzleSet *set);

// The losing_ functions make and check puzzles of Losing Chess: a win against the toughest defence,
// with a verdict on the winner's other moves. They use the solver without tablebases, and the
// `nodes` of `limits` are for each position.

// Fills in the solution and the alternatives for a puzzle's position. The solution is left empty
// unless the win is short, few first moves win, and few moves on the way stay unsettled.
bool losing_puzzle_compose(Puzzle *puzzle, QuickSolveRequest limits, Error *error);

// Tries the unsettled moves of a composed puzzle again.
bool losing_puzzle_settle(Puzzle *puzzle, QuickSolveRequest limits, Error *error);

// Proves afresh that the moves which a legal puzzle calls winning are so, and that of the rest none
// is, unless it is called unsettled.
bool losing_puzzle_prove(const Puzzle *puzzle, QuickSolveRequest limits, Error *error);

// Counts the positions at the end of a game that the solver settles, back to the first it cannot.
bool losing_settled_plies(const History *game, QuickSolveRequest limits, size_t *plies,
                          Error *error);

// The two_series_ functions take `limits` without a position, whose nodes are for each search.

// Gives the board of the puzzle's position the shortest whole series, of the same parity and no
// longer than its own, from which mate takes two. The solution is left empty if there is none, if
// the defender has many men, or if random series do as well as the key.
bool two_series_puzzle_compose(Puzzle *puzzle, const MateRequest *limits, Error *error);

// Proves of a legal puzzle that its first series forces mate in the second, and that none mates.
bool two_series_puzzle_prove(const Puzzle *puzzle, const MateRequest *limits, Error *error);

// Finds puzzles in games: wins that were played, and wins that were missed.
typedef struct Miner {
    MateRequest search;    // the limits of each search; its position is not used
    int per_grade;         // the most puzzles of one variant and grade
    bool wants_two_series; // in place of the mates within a series
    Oracle oracle;         // for the solver, like the next
    ProofSink proof_sink;
    PuzzleSet set;
} Miner;

// Takes at most one puzzle for each side, since a win that was missed tends to come again.
bool miner_take_game(Miner *miner, const History *game, Error *error);

// Takes a puzzle of an earlier set, so that its id stays valid. A mate is graded afresh, and
// retired if it would not be mined now. With `wants_two_series`, one within the series is left as
// it is.
bool miner_keep(Miner *miner, const Puzzle *puzzle, Error *error);
