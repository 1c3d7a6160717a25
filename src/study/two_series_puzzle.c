// Makes and proves the puzzles that are a mate in two series.
#include <string.h>

#include "base/random.h"
#include "study/puzzle.h"
#include "study/two_series.h"

enum {
    SHORTEST_KEY = 2,
    LONGEST_KEY = 7,
    MOST_DEFENDERS = 5, // with more men, the defences are seldom few enough to cover
    TRIED_SERIES = 12,
    MOST_LUCKY_SERIES = 1,
};

static void append(MoveLine *line, const MoveLine *more) {
    memcpy(&line->moves[line->length], more->moves, (size_t)more->length * sizeof *more->moves);
    line->length += more->length;
}

static bool play_at_random(Position *position, Random *random, bool *goes_on, Error *error) {
    Color side = position->side;
    MoveList legal = {.count = 1};
    while (position->side == side && legal.count > 0) {
        if (!position_moves(position, NO_SQUARE, &legal, error)) {
            return false;
        }
        if (legal.count > 0) {
            position->rules->play(position, legal.moves[random_below(random, legal.count)]);
        }
    }
    *goes_on = position->side != side;
    return true;
}

// Whether nearly all random series are proved to fail: the key has to be found, and the solver can
// judge a player's attempts.
static bool is_key_rare(const Position *start, const MateRequest *limits, bool *is_rare,
                        Error *error) {
    Random random = {position_key(start) + limits->seed};
    int lucky = 0;
    for (int i = 0; i < TRIED_SERIES && lucky <= MOST_LUCKY_SERIES; i++) {
        Position after = *start;
        bool goes_on;
        KeyVerdict verdict = KEY_FAILS;
        if (!play_at_random(&after, &random, &goes_on, error) ||
            (goes_on && !key_judge(&after, limits, &verdict, error))) {
            return false;
        }
        lucky += verdict != KEY_FAILS;
    }
    *is_rare = lucky <= MOST_LUCKY_SERIES;
    return true;
}

// Leaves the solution empty unless a defence and its mate are found.
static bool complete_solution(Puzzle *puzzle, const MoveLine *key, MateRequest limits,
                              Error *error) {
    Position position = position_after(puzzle->position, key->moves, key->length);
    KeyReply reply;
    if (!key_answer(&position, &limits, &reply, error)) {
        return false;
    }
    if (reply.verdict != KEY_WINS) {
        return true;
    }
    position = position_after(position, reply.defence.moves, reply.defence.length);
    limits.position = &position;
    limits.wants_shortest = true;
    MateAnswer mate;
    if (!mate_find(&limits, &mate, error)) {
        return false;
    }
    if (mate.verdict == MATE_FOUND) {
        append(&puzzle->solution, key);
        append(&puzzle->solution, &reply.defence);
        append(&puzzle->solution, &mate.line);
    }
    return true;
}

static int count_defenders(const Position *position) {
    int count = 0;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position->squares[square];
        count += piece != NO_PIECE && piece_color(piece) != position->side;
    }
    return count;
}

bool two_series_puzzle_compose(Puzzle *puzzle, const MateRequest *limits, Error *error) {
    Position *position = &puzzle->position;
    int longest = position->number < LONGEST_KEY ? position->number : LONGEST_KEY;
    puzzle->is_two_series = true;
    puzzle->solution.length = 0;
    if (count_defenders(position) > MOST_DEFENDERS) {
        return true;
    }
    position->played = position->clock = position->en_passant = 0;
    position->number = SHORTEST_KEY + position->number % 2;
    for (; position->number <= longest; position->number += 2) {
        MoveLine key;
        int wins_in;
        bool is_rare = false;
        if (!key_find(position, 1, limits, &key, &wins_in, error)) {
            return false;
        }
        if (wins_in != 0) {
            break;
        }
        if (!key_find(position, 2, limits, &key, &wins_in, error) ||
            (wins_in == 2 && !is_key_rare(position, limits, &is_rare, error))) {
            return false;
        }
        if (wins_in == 2) {
            return !is_rare || complete_solution(puzzle, &key, *limits, error);
        }
    }
    return true;
}

bool two_series_puzzle_prove(const Puzzle *puzzle, const MateRequest *limits, Error *error) {
    Position after = position_after(puzzle->position, puzzle->solution.moves,
                                    puzzle_series_start(puzzle, DEFENCE_SERIES));
    MoveLine mate;
    int wins_in;
    KeyVerdict verdict;
    if (!key_find(&puzzle->position, 1, limits, &mate, &wins_in, error) ||
        !key_judge(&after, limits, &verdict, error)) {
        return false;
    }
    if (wins_in == 1) {
        return FAIL(error, "there is a mate in the first series");
    }
    if (verdict == KEY_FAILS) {
        return FAIL(error, "its first series does not force mate in the second");
    }
    return (wins_in == 0 && verdict == KEY_WINS) ||
           FAIL(error, "it was not settled within the limits");
}
