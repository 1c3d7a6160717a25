#include "study/puzzle.h"

#include <string.h>
#include <xxhash.h>

#include "base/array.h"
#include "engine/capabilities.h"
#include "notation/coordinates.h"

enum { KEYS_PER_PUZZLE = 3, KEY_SLOTS = 2 * KEYS_PER_PUZZLE * MAX_PUZZLES };

typedef struct PuzzleKey {
    uint64_t key; // 0 in an empty slot
    uint32_t id;
} PuzzleKey;

bool puzzles_are_offered(const Rules *rules, Error *error) {
    return capabilities_of(rules)->puzzles != NO_PUZZLES ||
           FAIL(error, "there are no puzzles for %s", rules->title);
}

int puzzle_series_start(const Puzzle *puzzle, int series) {
    Position position = puzzle->position;
    int ply = 0;
    while (ply < puzzle->solution.length && position.number < puzzle->position.number + series) {
        position.rules->play(&position, puzzle->solution.moves[ply++]);
    }
    return ply;
}

bool puzzle_check(const Puzzle *puzzle, Error *error) {
    Position position = puzzle->position;
    bool is_mate = capabilities_of(position.rules)->puzzles == MATE_PUZZLES;
    int last_series = position.number + (puzzle->is_two_series ? MATING_SERIES : KEY_SERIES);
    for (int i = 0; i < puzzle->solution.length; i++) {
        Move move = puzzle->solution.moves[i];
        MoveList legal;
        if (!position_moves(&position, move.to, &legal, error)) {
            return false;
        }
        bool is_past_series = is_mate && position.number > last_series;
        if (is_past_series || !move_list_has(&legal, move)) {
            return FAIL(error, "%s is no legal move of the series", coordinates_write(move).text);
        }
        position.rules->play(&position, move);
    }
    Outcome outcome;
    return position.rules->outcome(&position, &outcome, error) &&
           (outcome.result == win_for(puzzle->position.side) ||
            FAIL(error, "the moves do not %s", is_mate ? "mate" : "win"));
}

bool alternatives_add(Alternatives *list, int ply, Move move) {
    bool has_room = list->count < MAX_ALTERNATIVES;
    if (has_room) {
        list->plies[list->count] = ply;
        list->moves[list->count++] = move;
    }
    return has_room;
}

bool alternatives_have(const Alternatives *list, int ply, Move move) {
    for (int i = 0; i < list->count; i++) {
        if (list->plies[i] == ply && move_equals(list->moves[i], move)) {
            return true;
        }
    }
    return false;
}

static uint64_t board_key(const Position *position, bool is_last) {
    const char *variant = position->rules->name;
    uint64_t seed = XXH3_64bits(variant, strlen(variant)) + 2 * position->side + is_last;
    return XXH3_64bits_withSeed(position->squares, sizeof position->squares, seed);
}

// Returns how many keys there are.
static int list_keys(const Puzzle *puzzle, uint64_t keys[KEYS_PER_PUZZLE]) {
    Position end =
        position_after(puzzle->position, puzzle->solution.moves, puzzle->solution.length);
    keys[0] = XXH3_64bits(&puzzle->id, sizeof puzzle->id);
    keys[1] = board_key(&puzzle->position, false);
    keys[2] = board_key(&end, true);
    return puzzle->is_retired ? 1 : KEYS_PER_PUZZLE;
}

// The slot that has the key, or else the empty one that it would take.
static PuzzleKey *slot_of(PuzzleKey *index, uint64_t key) {
    size_t slot = key % KEY_SLOTS;
    while (index[slot].key && index[slot].key != key) {
        slot = (slot + 1) % KEY_SLOTS;
    }
    return &index[slot];
}

bool puzzle_set_has_duplicate(const PuzzleSet *set, const Puzzle *puzzle, uint32_t *id) {
    uint64_t keys[KEYS_PER_PUZZLE];
    int count = list_keys(puzzle, keys);
    for (int i = 0; set->index && i < count; i++) {
        const PuzzleKey *entry = slot_of(set->index, keys[i]);
        if (entry->key) {
            *id = entry->id;
            return true;
        }
    }
    return false;
}

int puzzle_set_count(const PuzzleSet *set, const Rules *rules, bool is_two_series, int grade) {
    int count = 0;
    for (size_t i = 0; i < set->count; i++) {
        const Puzzle *puzzle = &set->items[i];
        count += puzzle->position.rules == rules && puzzle->is_two_series == is_two_series &&
                 puzzle->grade == grade && !puzzle->is_retired;
    }
    return count;
}

bool puzzle_set_add(PuzzleSet *set, const Puzzle *puzzle, Error *error) {
    if (set->count == MAX_PUZZLES) {
        return FAIL(error, "a set holds at most %d puzzles", MAX_PUZZLES);
    }
    set->index = set->index ? set->index : calloc(KEY_SLOTS, sizeof *set->index);
    if (!set->index || !ARRAY_RESERVE(set->items, set->capacity, set->count + 1)) {
        return FAIL_MEMORY(error);
    }
    set->items[set->count++] = *puzzle;
    uint64_t keys[KEYS_PER_PUZZLE];
    int count = list_keys(puzzle, keys);
    for (int i = 0; i < count; i++) {
        *slot_of(set->index, keys[i]) = (PuzzleKey){keys[i], puzzle->id};
    }
    return true;
}

static int compare_puzzles(const void *first, const void *second) {
    const Puzzle *a = first;
    const Puzzle *b = second;
    if (a->position.rules != b->position.rules) {
        return strcmp(a->position.rules->name, b->position.rules->name);
    }
    const int orders[] = {a->is_retired - b->is_retired, a->is_two_series - b->is_two_series,
                          a->grade - b->grade, a->difficulty - b->difficulty};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return (a->id > b->id) - (a->id < b->id);
}

void puzzle_set_sort(PuzzleSet *set) {
    if (set->count > 0) {
        qsort(set->items, set->count, sizeof *set->items, compare_puzzles);
    }
}

void puzzle_set_free(PuzzleSet *set) {
    free(set->items);
    free(set->index);
    *set = (PuzzleSet){0};
}
