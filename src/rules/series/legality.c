// A depth-first AND/OR search through cross-checks: a check mates if it leaves no quiet escape and
// no checking escape that mates in turn. That is exponential in a chain of cross-checks, so quiet
// escapes are tried first and results are cached by board and side. Only exact results are cached.
#include "rules/series/legality.h"

#include <stdlib.h>
#include <xxhash.h>

enum { WORK_BEFORE_CACHING = 16 };

// The 128-bit hash of a board and side, whose lowest bit is replaced by the verdict.
struct LegalityEntry {
    uint64_t high;
    uint64_t low;
};

void legality_free(LegalitySearch *search) {
    free(search->cache);
    search->cache = NULL;
}

static Tristate is_mate(LegalitySearch *search, const SeriesBoard *before, Move check);

static Tristate has_mating_check(LegalitySearch *search, const SeriesBoard *board,
                                 const MoveSet *checks) {
    if (search->depth == MAX_CROSS_CHECK_DEPTH) {
        return TRI_UNKNOWN;
    }
    search->depth++;
    Tristate verdict = TRI_NO;
    MoveCursor cursor = move_cursor_of(board, checks);
    for (Move check; verdict == TRI_NO && move_cursor_next(&cursor, &check);) {
        verdict = is_mate(search, board, check);
    }
    search->depth--;
    return verdict;
}

// has_mating_check, through the cache. Without memory for that, the search merely gives up sooner.
static Tristate has_mating_escape(LegalitySearch *search, const SeriesBoard *board,
                                  const MoveSet *checks) {
    if (!search->cache && search->work >= WORK_BEFORE_CACHING) {
        search->cache = calloc(search->cache_size, sizeof *search->cache);
    }
    if (!search->cache) {
        return has_mating_check(search, board, checks);
    }
    XXH128_hash_t key = XXH3_128bits_withSeed(&board->men, sizeof board->men, board->side);
    LegalityEntry *entry = &search->cache[key.high64 % search->cache_size];
    if (entry->high == key.high64 && (entry->low ^ key.low64) <= 1) {
        return entry->low & 1 ? TRI_YES : TRI_NO;
    }
    Tristate verdict = has_mating_check(search, board, checks);
    if (verdict != TRI_UNKNOWN) {
        *entry = (LegalityEntry){key.high64, (key.low64 & ~UINT64_C(1)) | (verdict == TRI_YES)};
    }
    return verdict;
}

// The reply opens a series of at least two moves, so it is never a last move.
static Tristate is_mate(LegalitySearch *search, const SeriesBoard *before, Move check) {
    if (search->depth > 0 && ++search->work > search->max_work) {
        return TRI_UNKNOWN;
    }
    SeriesBoard board = *before;
    series_play(&board, check, true);
    ChessMoves escapes;
    series_chess_moves(&board, &escapes);
    if (escapes.quiet.count > 0) {
        return TRI_NO;
    }
    if (escapes.checks.count == 0) {
        return TRI_YES;
    }
    Tristate escaped = has_mating_escape(search, &board, &escapes.checks);
    return escaped == TRI_UNKNOWN ? TRI_UNKNOWN : escaped == TRI_YES ? TRI_NO : TRI_YES;
}

static bool allows_any_check(const SeriesBoard *board) {
    return series_is_last_move(board) || board->rules->early_check == EARLY_CHECK_ENDS_SERIES;
}

Tristate legality_has_move(LegalitySearch *search, const SeriesBoard *board,
                           const ChessMoves *moves) {
    search->work = 0;
    if (moves->quiet.count > 0 || (moves->checks.count > 0 && allows_any_check(board))) {
        return TRI_YES;
    }
    return board->rules->early_check == EARLY_CHECK_IF_MATE
               ? has_mating_check(search, board, &moves->checks)
               : TRI_NO;
}

bool legality_filter(LegalitySearch *search, const SeriesBoard *board, ChessMoves *moves) {
    search->work = 0;
    if (moves->checks.count == 0 || allows_any_check(board)) {
        return true;
    }
    if (board->rules->early_check == EARLY_CHECK_ILLEGAL) {
        moves->checks.count = 0;
        return true;
    }
    MoveCursor cursor = move_cursor_of(board, &moves->checks);
    for (Move check; move_cursor_next(&cursor, &check);) {
        Tristate verdict = is_mate(search, board, check);
        if (verdict == TRI_UNKNOWN) {
            return false;
        }
        if (verdict == TRI_NO) {
            move_set_drop(&moves->checks, &cursor, check);
        }
    }
    return true;
}

static uint8_t en_passant_files(const SeriesBoard *board, const MoveSet *set) {
    uint8_t files = 0;
    for (int i = 0; set->count > 0 && i < set->listed_count; i++) {
        Move move = set->listed[i];
        if (series_role_at(board, move.from) == PAWN && file_of(move.from) != file_of(move.to) &&
            series_piece_at(board, move.to) == NO_PIECE) {
            files |= (uint8_t)(1 << file_of(move.to));
        }
    }
    return files;
}

uint8_t en_passant_to_keep(const SeriesBoard *board) {
    if (board->played > 0 || !board->en_passant) {
        return board->en_passant;
    }
    ChessMoves moves;
    series_chess_moves(board, &moves);
    LegalitySearch legality = legality_of(0); // no variant with pawns has cross-checks to work out
    legality_filter(&legality, board, &moves);
    return en_passant_files(board, &moves.quiet) | en_passant_files(board, &moves.checks);
}

bool legality_give_up(Error *error) {
    return FAIL(error,
                "cannot tell which checks are legal: the chain of cross-checks passes the limit "
                "of %d positions or %d checks in a row",
                MAX_CROSS_CHECKS, MAX_CROSS_CHECK_DEPTH);
}
