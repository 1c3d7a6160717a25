#include "series/search/lessons.h"

#include <string.h>

// Drops the one at `index`.
static void put_first(Lessons *lessons, int index, const Line *mate) {
    memmove(&lessons->items[1], &lessons->items[0], (size_t)index * sizeof(Lesson));
    lessons->items[0].length = mate->length;
    memcpy(lessons->items[0].moves, mate->moves, (size_t)mate->length * sizeof(Move));
}

static void learn(Lessons *lessons, const Line *mate) {
    if (mate->length <= MAX_HUNT_MOVES) {
        lessons->count = min_int(lessons->count + 1, MAX_LESSONS);
        put_first(lessons, lessons->count - 1, mate);
    }
}

bool lessons_refute(Lessons *lessons, Workbench *bench, const SeriesBoard *board, Line *mate) {
    for (int i = 0; i < lessons->count; i++) {
        const Lesson *lesson = &lessons->items[i];
        bool fits = !must_mate_last(board) || lesson->length == series_moves_left(board);
        if (fits &&
            line_mates(&bench->referee, board, lesson->moves, lesson->length, &bench->budget)) {
            mate->length = lesson->length;
            memcpy(mate->moves, lesson->moves, (size_t)lesson->length * sizeof(Move));
            put_first(lessons, i, mate);
            return true;
        }
    }
    return false;
}

MateVerdict lessons_test(Lessons *lessons, Workbench *bench, const HuntRequest *hunt,
                         Seeker *seeker, Line *mate) {
    if (lessons_refute(lessons, bench, hunt->start, mate)) {
        return MATE_FOUND;
    }
    MateVerdict verdict = seeker                         ? seeker_step(seeker, bench, mate)
                          : hunt_mate(bench, hunt, mate) ? MATE_FOUND
                                                         : MATE_UNKNOWN;
    if (verdict == MATE_FOUND) {
        learn(lessons, mate);
    }
    return verdict;
}

static void advise(const Lesson *lesson, const SeriesBoard *board, int bonus, Guide *guide) {
    Bitboard256 attackers = BB256_NONE;
    Bitboard256 crossed = BB256_NONE;
    for (int i = 0; i < lesson->length; i++) {
        Move move = lesson->moves[i];
        bb256_add(&attackers, move.from);
        crossed = bb256_or(crossed, squares256_between(move.from, move.to));
    }
    FOR_EACH_SQUARE(square, bb256_and(attackers, board->men.colors[opponent_of(board->side)])) {
        int16_t *value = &guide->values[series_piece_at(board, square)][square];
        *value = (int16_t)(*value - bonus);
    }
    FOR_EACH_SQUARE(square, crossed) {
        for (Role role = PAWN; role < KING; role++) {
            int16_t *value = &guide->values[piece_of(board->side, role)][square];
            *value = (int16_t)(*value + bonus / 4);
        }
    }
}

void lessons_advise(const Lessons *lessons, const SeriesBoard *board, int bonus, Guide *guide) {
    enum { LESSONS_HEEDED = 8 };
    int count = min_int(lessons->count, LESSONS_HEEDED);
    for (int i = 0; i < count; i++) {
        advise(&lessons->items[i], board, 3 * bonus / (count + 2), guide);
    }
}
