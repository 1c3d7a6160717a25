// Builds a Losing Chess puzzle by solving every move along its main line. The winner takes the
// shortest win and the loser the longest defence. A move that the solver cannot decide within its
// limit is recorded as unsettled, so that it is never called wrong.
#include "notation/coordinates.h"
#include "series/solve/referee.h"
#include "study/puzzle.h"
#include "study/quick_solve.h"

enum { MOST_PLIES = 20, MOST_FIRST_WINS = 2, MOST_UNSETTLED = MOST_PLIES / 2 };

typedef struct VerdictCounts {
    int wins;
    int unsettled;
} VerdictCounts;

// The moves of a position, each with what is proved of the position after it.
typedef struct SolvedMoves {
    LosingMoves legal;
    QuickSolveResult after[MAX_LOSING_MOVES];
    VerdictCounts counts;
    bool is_complete;
} SolvedMoves;

static void list_moves(const Position *position, LosingMoves *legal) {
    LosingBoard board = losing_board_of(position);
    losing_list_moves(&board, legal);
}

static bool solve_after(const QuickSolveRequest *limits, History *history, Move move,
                        QuickSolveResult *solved, Error *error) {
    if (!history_play(history, move, error)) {
        return false;
    }
    bool is_done = quick_solve(limits, history, solved, error);
    history_truncate(history, history->count - 1);
    return is_done;
}

// Solves the position after each move. It gives up once more than `most` win or stay unsolved.
static bool solve_moves(QuickSolveRequest limits, History *history, VerdictCounts most,
                        SolvedMoves *choices, Error *error) {
    list_moves(&history->position, &choices->legal);
    VerdictCounts *counts = &choices->counts;
    *counts = (VerdictCounts){0};
    choices->is_complete = true;
    // An only move is compared with no other, so its length does not matter.
    limits.shortens = choices->legal.count > 1 ? limits.shortens : VERDICT_UNKNOWN;
    for (int i = 0; choices->is_complete && i < choices->legal.count; i++) {
        QuickSolveResult *after = &choices->after[i];
        if (!solve_after(&limits, history, losing_move_unpack(choices->legal.moves[i]), after,
                         error)) {
            return false;
        }
        counts->wins += after->verdict == VERDICT_LOSS;
        counts->unsettled += after->verdict == VERDICT_UNKNOWN;
        choices->is_complete = counts->wins <= most.wins && counts->unsettled <= most.unsettled;
    }
    return true;
}

// The shortest win or, where no move wins, the longest defence.
static int best_move_index(const SolvedMoves *choices) {
    int best = -1;
    for (int i = 0; i < choices->legal.count; i++) {
        const QuickSolveResult *after = &choices->after[i];
        if (choices->counts.wins == 0) {
            best = best < 0 || after->plies > choices->after[best].plies ? i : best;
        } else if (after->verdict == VERDICT_LOSS) {
            best = best < 0 || after->plies < choices->after[best].plies ? i : best;
        }
    }
    return best;
}

// `after` is the opponent's verdict. Returns false if the puzzle has no room for the move.
static bool note_alternative(Puzzle *puzzle, int ply, Move move, Verdict after) {
    if (after == VERDICT_WIN || after == VERDICT_DRAW) {
        return true;
    }
    return alternatives_add(after == VERDICT_LOSS ? &puzzle->other_wins : &puzzle->unsettled, ply,
                            move);
}

static bool note_choice(Puzzle *puzzle, const SolvedMoves *choices, int best) {
    bool has_room = true;
    for (int i = 0; has_room && i < choices->legal.count; i++) {
        has_room = i == best || note_alternative(puzzle, puzzle->solution.length,
                                                 losing_move_unpack(choices->legal.moves[i]),
                                                 choices->after[i].verdict);
    }
    return has_room;
}

// Plays the solution's next move, or else clears `is_sound`.
static bool extend(Puzzle *puzzle, QuickSolveRequest limits, History *history, bool *is_sound,
                   Error *error) {
    bool is_winners_turn = history->position.side == puzzle->position.side;
    VerdictCounts most = {0};
    limits.shortens = VERDICT_WIN;
    if (is_winners_turn) {
        most = (VerdictCounts){history->count == 0 ? MOST_FIRST_WINS : MAX_LOSING_MOVES,
                               MOST_UNSETTLED - puzzle->unsettled.count};
        limits.shortens = VERDICT_LOSS;
    }
    SolvedMoves choices;
    if (!solve_moves(limits, history, most, &choices, error)) {
        return false;
    }
    int best = choices.is_complete ? best_move_index(&choices) : -1;
    *is_sound = best >= 0 && history->count < MOST_PLIES &&
                (choices.counts.wins > 0) == is_winners_turn &&
                (!is_winners_turn || note_choice(puzzle, &choices, best));
    if (!*is_sound) {
        return true;
    }
    Move move = losing_move_unpack(choices.legal.moves[best]);
    puzzle->solution.moves[puzzle->solution.length++] = move;
    return history_play(history, move, error);
}

static bool play_out(Puzzle *puzzle, const QuickSolveRequest *limits, History *history,
                     bool *is_sound, Error *error) {
    Outcome outcome = {RESULT_NONE};
    while (*is_sound && outcome.result == RESULT_NONE) {
        if (!extend(puzzle, *limits, history, is_sound, error) ||
            !referee_outcome(history, &outcome, error)) {
            return false;
        }
    }
    *is_sound &= outcome.result == win_for(puzzle->position.side) &&
                 puzzle->unsettled.count <= puzzle->solution.length / 2;
    return true;
}

bool losing_puzzle_compose(Puzzle *puzzle, QuickSolveRequest limits, Error *error) {
    limits.shortens = VERDICT_WIN;
    History history = {0};
    history_start(&history, &puzzle->position);
    LosingMoves legal;
    list_moves(&puzzle->position, &legal);
    QuickSolveResult solved = {VERDICT_UNKNOWN};
    bool is_done = legal.count < 2 || quick_solve(&limits, &history, &solved, error);
    bool is_sound = solved.verdict == VERDICT_WIN && solved.plies <= MOST_PLIES;
    is_done = is_done && play_out(puzzle, &limits, &history, &is_sound, error);
    puzzle->solution.length = is_sound ? puzzle->solution.length : 0;
    history_free(&history);
    return is_done;
}

bool losing_puzzle_settle(Puzzle *puzzle, QuickSolveRequest limits, Error *error) {
    Alternatives retried = puzzle->unsettled;
    puzzle->unsettled.count = 0;
    History history = {0};
    history_start(&history, &puzzle->position);
    bool is_done = true;
    for (int i = 0; is_done && i < retried.count; i++) {
        int ply = retried.plies[i];
        while (is_done && (int)history.count < ply) {
            is_done = history_play(&history, puzzle->solution.moves[history.count], error);
        }
        QuickSolveResult after;
        is_done = is_done && solve_after(&limits, &history, retried.moves[i], &after, error);
        // A win that finds no room is left unsettled, and so is still not called wrong.
        if (is_done && !note_alternative(puzzle, ply, retried.moves[i], after.verdict)) {
            alternatives_add(&puzzle->unsettled, ply, retried.moves[i]);
        }
    }
    history_free(&history);
    return is_done;
}

static bool is_called_winning(const Puzzle *puzzle, int ply, Move move) {
    return move_equals(puzzle->solution.moves[ply], move) ||
           alternatives_have(&puzzle->other_wins, ply, move);
}

static bool prove_choice(const Puzzle *puzzle, const QuickSolveRequest *limits, History *history,
                         Error *error) {
    int ply = (int)history->count;
    LosingMoves legal;
    list_moves(&history->position, &legal);
    for (int i = 0; i < legal.count; i++) {
        Move move = losing_move_unpack(legal.moves[i]);
        if (alternatives_have(&puzzle->unsettled, ply, move) &&
            !is_called_winning(puzzle, ply, move)) {
            continue;
        }
        QuickSolveResult after;
        if (!solve_after(limits, history, move, &after, error)) {
            return false;
        }
        bool wins = after.verdict == VERDICT_LOSS;
        if (after.verdict == VERDICT_UNKNOWN || wins != is_called_winning(puzzle, ply, move)) {
            return FAIL(error, "move %d: %s %s", ply / 2 + 1, coordinates_write(move).text,
                        after.verdict == VERDICT_UNKNOWN ? "was not settled within the limits"
                        : wins                           ? "wins too"
                                                         : "does not win");
        }
    }
    return true;
}

bool losing_puzzle_prove(const Puzzle *puzzle, QuickSolveRequest limits, Error *error) {
    History history = {0};
    history_start(&history, &puzzle->position);
    bool is_proved = true;
    for (int ply = 0; is_proved && ply < puzzle->solution.length; ply++) {
        is_proved = (ply % 2 == 1 || prove_choice(puzzle, &limits, &history, error)) &&
                    history_play(&history, puzzle->solution.moves[ply], error);
    }
    history_free(&history);
    return is_proved;
}

bool losing_settled_plies(const History *game, QuickSolveRequest limits, size_t *plies,
                          Error *error) {
    History history = {0};
    bool is_done = history_copy(&history, game, error);
    for (*plies = 0; is_done && history.count > 0; ++*plies) {
        history_truncate(&history, history.count - 1);
        QuickSolveResult solved;
        is_done = quick_solve(&limits, &history, &solved, error);
        if (is_done && solved.verdict == VERDICT_UNKNOWN) {
            break;
        }
    }
    history_free(&history);
    return is_done;
}
