#include "study/puzzle.h"

#include <string.h>

#include "base/array.h"
#include "notation/coordinates.h"

bool puzzle_check(const Puzzle *puzzle, Error *error) {
    Position position = puzzle->position;
    bool has_series = position.rules->has_series;
    for (int i = 0; i < puzzle->solution.length; i++) {
        Move move = puzzle->solution.moves[i];
        MoveList legal;
        if (!position_moves(&position, move.to, &legal, error)) {
            return false;
        }
        bool is_past_series = has_series && position.side != puzzle->position.side;
        if (is_past_series || !move_list_has(&legal, move)) {
            return FAIL(error, "%s is no legal move of the series", coordinates_write(move).text);
        }
        position.rules->play(&position, move);
    }
    Outcome outcome;
    return position.rules->outcome(&position, &outcome, error) &&
           (outcome.result == win_for(puzzle->position.side) ||
            FAIL(error, "the moves do not %s", has_series ? "mate" : "win"));
}

bool side_moves_add(SideMoves *side, int ply, Move move) {
    bool has_room = side->count < MAX_SIDE_MOVES;
    if (has_room) {
        side->plies[side->count] = ply;
        side->moves[side->count++] = move;
    }
    return has_room;
}

bool side_moves_have(const SideMoves *side, int ply, Move move) {
    for (int i = 0; i < side->count; i++) {
        if (side->plies[i] == ply && move_equals(side->moves[i], move)) {
            return true;
        }
    }
    return false;
}

static Position end_of(const Puzzle *puzzle) {
    Position position = puzzle->position;
    for (int i = 0; i < puzzle->solution.length; i++) {
        position.rules->play(&position, puzzle->solution.moves[i]);
    }
    return position;
}

static bool look_alike(const Position *a, const Position *b) {
    return a->rules == b->rules && a->side == b->side &&
           memcmp(a->squares, b->squares, sizeof a->squares) == 0;
}

const Puzzle *puzzle_set_twin(const PuzzleSet *set, const Puzzle *puzzle) {
    Position end = end_of(puzzle);
    for (size_t i = 0; i < set->count; i++) {
        const Puzzle *other = &set->items[i];
        Position other_end = end_of(other);
        if (other->id == puzzle->id || look_alike(&other->position, &puzzle->position) ||
            look_alike(&other_end, &end)) {
            return other;
        }
    }
    return NULL;
}

int puzzle_set_count(const PuzzleSet *set, const Rules *rules, int grade) {
    int count = 0;
    for (size_t i = 0; i < set->count; i++) {
        count += set->items[i].position.rules == rules && set->items[i].grade == grade;
    }
    return count;
}

bool puzzle_set_add(PuzzleSet *set, const Puzzle *puzzle, Error *error) {
    if (set->count == MAX_PUZZLES) {
        return FAIL(error, "a set holds at most %d puzzles", MAX_PUZZLES);
    }
    Puzzle *items = array_reserve(set->items, &set->capacity, set->count + 1, sizeof *items);
    if (!items) {
        return FAIL_MEMORY(error);
    }
    set->items = items;
    items[set->count++] = *puzzle;
    return true;
}

static int compare_puzzles(const void *first, const void *second) {
    const Puzzle *a = first;
    const Puzzle *b = second;
    if (a->position.rules != b->position.rules) {
        return strcmp(a->position.rules->name, b->position.rules->name);
    }
    return a->difficulty != b->difficulty ? a->difficulty - b->difficulty
                                          : (a->id > b->id) - (a->id < b->id);
}

void puzzle_set_sort(PuzzleSet *set) {
    if (set->count > 0) {
        qsort(set->items, set->count, sizeof *set->items, compare_puzzles);
    }
}

void puzzle_set_free(PuzzleSet *set) {
    free(set->items);
    *set = (PuzzleSet){0};
}
