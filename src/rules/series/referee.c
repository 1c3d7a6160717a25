#include "rules/series/referee.h"

#include <stdlib.h>
#include <xxhash.h>

enum { WORK_BEFORE_CACHING = 16 };

// The 128-bit hash of a board and side, whose lowest bit is replaced by the verdict.
struct RefereeEntry {
    uint64_t high;
    uint64_t low;
};

void referee_free(Referee *referee) {
    free(referee->cache);
    referee->cache = NULL;
}

static Decision is_mate(Referee *referee, const SeriesBoard *before, Move check);

static Decision has_mating_check(Referee *referee, const SeriesBoard *board,
                                 const MoveSet *checks) {
    if (referee->depth == MAX_CROSS_CHECK_DEPTH) {
        return DECISION_OPEN;
    }
    referee->depth++;
    Decision verdict = DECISION_NO;
    MoveCursor cursor = move_cursor_of(board, checks);
    for (Move check; verdict == DECISION_NO && move_cursor_next(&cursor, &check);) {
        verdict = is_mate(referee, board, check);
    }
    referee->depth--;
    return verdict;
}

// Without memory for the cache, a hard question merely reaches the limit of work.
static Decision has_mating_escape(Referee *referee, const SeriesBoard *board,
                                  const MoveSet *checks) {
    if (!referee->cache && referee->work >= WORK_BEFORE_CACHING) {
        referee->cache = calloc(referee->cache_size, sizeof *referee->cache);
    }
    if (!referee->cache) {
        return has_mating_check(referee, board, checks);
    }
    XXH128_hash_t key = XXH3_128bits_withSeed(&board->men, sizeof board->men, board->side);
    RefereeEntry *entry = &referee->cache[key.high64 % referee->cache_size];
    if (entry->high == key.high64 && (entry->low ^ key.low64) <= 1) {
        return entry->low & 1 ? DECISION_YES : DECISION_NO;
    }
    Decision verdict = has_mating_check(referee, board, checks);
    if (verdict != DECISION_OPEN) {
        *entry = (RefereeEntry){key.high64, (key.low64 & ~UINT64_C(1)) | (verdict == DECISION_YES)};
    }
    return verdict;
}

// The reply opens a series of at least two moves, so it is never a last move.
static Decision is_mate(Referee *referee, const SeriesBoard *before, Move check) {
    if (referee->depth > 0 && ++referee->work > referee->max_work) {
        return DECISION_OPEN;
    }
    SeriesBoard board = *before;
    series_play(&board, check, true);
    ChessMoves escapes;
    series_chess_moves(&board, &escapes);
    if (escapes.quiet.count > 0) {
        return DECISION_NO;
    }
    if (escapes.checks.count == 0) {
        return DECISION_YES;
    }
    Decision escaped = has_mating_escape(referee, &board, &escapes.checks);
    if (escaped == DECISION_OPEN) {
        return escaped;
    }
    return escaped == DECISION_YES ? DECISION_NO : DECISION_YES;
}

static bool allows_any_check(const SeriesBoard *board) {
    return series_is_last_move(board) || board->rules->early_check == EARLY_CHECK_ENDS_SERIES;
}

Decision referee_has_move(Referee *referee, const SeriesBoard *board, const ChessMoves *moves) {
    referee->work = 0;
    if (moves->quiet.count > 0 || (moves->checks.count > 0 && allows_any_check(board))) {
        return DECISION_YES;
    }
    return board->rules->early_check == EARLY_CHECK_IF_MATE
               ? has_mating_check(referee, board, &moves->checks)
               : DECISION_NO;
}

bool referee_keep_legal(Referee *referee, const SeriesBoard *board, ChessMoves *moves) {
    referee->work = 0;
    if (moves->checks.count == 0 || allows_any_check(board)) {
        return true;
    }
    if (board->rules->early_check == EARLY_CHECK_ILLEGAL) {
        moves->checks.count = 0;
        return true;
    }
    MoveCursor cursor = move_cursor_of(board, &moves->checks);
    for (Move check; move_cursor_next(&cursor, &check);) {
        Decision verdict = is_mate(referee, board, check);
        if (verdict == DECISION_OPEN) {
            return false;
        }
        if (verdict == DECISION_NO) {
            move_set_drop(&moves->checks, &cursor, check);
        }
    }
    return true;
}

bool referee_give_up(Error *error) {
    return FAIL(error,
                "cannot tell which checks are legal: the chain of cross-checks passes the limit "
                "of %d positions or %d checks in a row",
                MAX_CROSS_CHECKS, MAX_CROSS_CHECK_DEPTH);
}
