// A lower bound on the plies that a win takes, which holds even if both sides help.
//
// The winner's men must all be taken or be stuck. Charge each to a ply of its own: one that is
// taken to its capture, one that moves and ends up stuck to its last move, and a pawn that stays to
// the move that blocks it for good. Only these go free:
// - a pawn that is blocked already;
// - a piece that ends up stuck where it stands now;
// - a pawn that is blocked by a piece of its own side, if that was the piece's last move.
// The last two need a *cage*, as a piece is stuck only if its own men, all stuck, fill each square
// that it could step to. So does any win in which the loser has too few moves to take every piece.
#pragma once

#include "rules/losing/board.h"

// The attacker's men, seen as White's, and what it would have to achieve with cages.
typedef struct CageQuestion {
    Bitboard pawns;
    Bitboard knights;
    Bitboard diagonal;
    Bitboard straight;
    Bitboard kings;
    int16_t moves;  // that it has
    int16_t saving; // the plies that cages must save, at least
    int32_t pieces; // of those that it has now, so many must be stuck
} CageQuestion;

enum { CAGE_CACHE_SLOTS = 1 << 15 };

// The answers of one thread. A slot is the hash of a question, with the answer as its lowest bit.
typedef struct CageCache {
    uint64_t slots[CAGE_CACHE_SLOTS];
} CageCache;

// False only if there are no such cages.
bool cages_may_suffice(const CageQuestion *question);

ALWAYS_INLINE bool cage_cache_answer(CageCache *cache, const CageQuestion *question) {
    XXH128_hash_t hash = XXH3_128bits(question, sizeof *question);
    uint64_t *slot = &cache->slots[hash.high64 % CAGE_CACHE_SLOTS];
    if ((*slot ^ hash.low64) > 1) {
        *slot = (hash.low64 & ~UINT64_C(1)) | cages_may_suffice(question);
    }
    return *slot & 1;
}

ALWAYS_INLINE Bitboard seen_as_white(Bitboard squares, Color color) {
    return color == WHITE ? squares : __builtin_bswap64(squares);
}

// True only if the attacker cannot win within so many plies. Their number is even if it is to move,
// and else odd.
ALWAYS_INLINE bool length_rules_out(CageCache *cache, const LosingBoard *board, Color attacker,
                                    int plies) {
    const Planes *men = &board->men;
    Bitboard own = men->colors[attacker];
    Bitboard pawns = own & men->pawns;
    Bitboard blocked = pawns & pawns64_advance(losing_occupied(board), opponent_of(attacker));
    int saving = bb_count(own & ~blocked) - plies;
    int pieces = bb_count(own & ~pawns) - (plies + 1) / 2;
    if (saving <= 0 && pieces <= 0) {
        return false;
    }
    CageQuestion question = {seen_as_white(pawns, attacker),
                             seen_as_white(own & men->knights, attacker),
                             seen_as_white(own & men->diagonal, attacker),
                             seen_as_white(own & men->straight, attacker),
                             seen_as_white(own & men->kings, attacker),
                             (int16_t)(plies / 2),
                             (int16_t)saving,
                             max_int(pieces, 0)};
    return !cage_cache_answer(cache, &question);
}
