// A whole series of the lone king, backwards. In each placing, the squares from which it escapes
// spread by one step for each move, until they repeat with a period of two. It escapes by ending
// its series outside the attacker's wins, or by stalemate on the way. A capture takes it to the
// placing without that man, whose escapes spread alongside.
//
// A Bitboard256 holds the set of one placing on 16x16, and those of four placings on 8x8.
#include <string.h>

#include "series/ending/passes.h"

enum { LANES = 4 };

// The placing itself, and on 8x8 those that are left after each capture.
enum { WITH_FIRST, WITH_SECOND, WITH_BOTH, FLOODS };

typedef struct KingFlood {
    Bitboard256 safe;
    Bitboard256 stuck;    // squares without a move
    Bitboard256 captures; // the squares of men whose capture leaves bare kings
    Bitboard256 escapes;  // among the safe squares
} KingFlood;

typedef struct KingFloods {
    KingFlood floods[FLOODS];
    Bitboard256 men[MAX_ENDING_MEN];
} KingFloods;

// Shifts each word left, or right for a negative count.
ALWAYS_INLINE Bitboard256 shift_lanes(Bitboard256 sets, int bits) {
#ifdef SIMD_AVX2
    return bb256_from(bits > 0 ? _mm256_slli_epi64(sets.vector, bits)
                               : _mm256_srli_epi64(sets.vector, -bits));
#else
    FOR_EACH_WORD(i) {
        sets.words[i] = bits > 0 ? sets.words[i] << bits : sets.words[i] >> -bits;
    }
    return sets;
#endif
}

// The squares that are a king's move away from a set.
ALWAYS_INLINE Bitboard256 neighbours(Bitboard256 sets, int size) {
    if (size == 16) {
        return king_steps(sets);
    }
    Bitboard256 first_file = BB256_REPEAT(UINT64_C(0x0101010101010101));
    Bitboard256 beside = bb256_or(bb256_without(shift_lanes(sets, 1), first_file),
                                  shift_lanes(bb256_without(sets, first_file), -1));
    Bitboard256 wide = bb256_or(sets, beside);
    return bb256_or(beside, bb256_or(shift_lanes(wide, 8), shift_lanes(wide, -8)));
}

ALWAYS_INLINE KingFlood flood_of(Bitboard256 covered, Bitboard256 captures, Bitboard256 wins,
                                 int size) {
    Bitboard256 safe = bb256_not(covered);
    return (KingFlood){safe, bb256_not(neighbours(bb256_or(safe, captures), size)), captures,
                       bb256_without(safe, wins)};
}

// The squares to which a move escapes.
ALWAYS_INLINE Bitboard256 exits_of(const KingFloods *all, int flood) {
    const KingFlood *floods = all->floods;
    Bitboard256 captures = flood != WITH_BOTH
                               ? floods[flood].captures
                               : bb256_or(bb256_and(floods[WITH_SECOND].escapes, all->men[0]),
                                          bb256_and(floods[WITH_FIRST].escapes, all->men[1]));
    return bb256_or(floods[flood].escapes, captures);
}

ALWAYS_INLINE void spread(KingFloods *all, int top, int size) {
#pragma GCC unroll 3
    for (int i = top; i >= 0; i--) {
        KingFlood *flood = &all->floods[i];
        flood->escapes =
            bb256_and(bb256_or(neighbours(exits_of(all, i), size), flood->stuck), flood->safe);
    }
}

// Returns the squares that lose in flood `top`, and raises `settled` as defence_pass says.
ALWAYS_INLINE Bitboard256 find_losses(KingFloods *all, int top, int moves, int size, int *settled) {
    int length = 1;
    if (moves % 2 == 0) {
        spread(all, top, size);
        length++;
    }
    bool repeats = false;
    for (; length < moves && !repeats; length += 2) {
        KingFloods earlier = *all;
        spread(all, top, size);
        spread(all, top, size);
        Bitboard256 changes = BB256_NONE;
#pragma GCC unroll 3
        for (int i = 0; i <= top; i++) {
            Bitboard256 was = earlier.floods[i].escapes;
            Bitboard256 is = all->floods[i].escapes;
            changes = bb256_or(changes, bb256_or(bb256_without(was, is), bb256_without(is, was)));
        }
        repeats = !bb256_any(changes);
    }
    *settled = max_int(*settled, repeats ? length - 2 : NEVER_SETTLED);
    const KingFlood *flood = &all->floods[top];
    return bb256_not(
        bb256_or(neighbours(exits_of(all, top), size), bb256_and(flood->stuck, flood->safe)));
}

// 8x8

ALWAYS_INLINE Bitboard256 load_lanes(const uint64_t *words) {
    Bitboard256 sets;
    memcpy(&sets, words, sizeof sets);
    return sets;
}

ALWAYS_INLINE Bitboard256 wins_at(const uint64_t *wins, size_t index) {
    return wins ? load_lanes(wins + index) : BB256_NONE;
}

static int pass_small_row(const EndingMaterial *material, const uint64_t *wins, int moves,
                          const int states[MAX_ENDING_MEN], uint64_t *row) {
    const ManState men[] = {material->men[0].states[states[0]], material->men[1].states[states[1]]};
    const size_t starts[FLOODS] = {material_row(material, states[0], material->men[1].captured),
                                   material_row(material, material->men[0].captured, states[1]),
                                   material_row(material, states[0], states[1])};
    int settled = 0;
    for (int king = 0; king < 64; king += LANES) {
        Bitboard256 near = load_lanes(&material->king_covers[king]);
        Bitboard256 covered = near;
        KingFloods all;
#pragma GCC unroll 2
        for (int i = 0; i < MAX_ENDING_MEN; i++) {
            const uint64_t *covers = material_covers(material, i, 0, states[i]);
            Bitboard256 alone = load_lanes(covers + king);
            uint64_t open = men[!i].role ? covers[men[!i].cell] : BB_ALL;
            covered = bb256_or(covered, bb256_and(alone, BB256_REPEAT(open)));
            all.men[i] = BB256_REPEAT(men[i].role ? bb_of(men[i].cell) : 0);
            all.floods[i] = flood_of(bb256_or(near, alone), bb256_without(all.men[i], near),
                                     wins_at(wins, starts[i] + (size_t)king), 8);
        }
        Bitboard256 captures = bb256_or(bb256_and(all.men[0], all.floods[WITH_SECOND].safe),
                                        bb256_and(all.men[1], all.floods[WITH_FIRST].safe));
        all.floods[WITH_BOTH] =
            flood_of(covered, captures, wins_at(wins, starts[WITH_BOTH] + (size_t)king), 8);
        Bitboard256 losses = bb256_without(find_losses(&all, WITH_BOTH, moves, 8, &settled),
                                           bb256_or(near, bb256_or(all.men[0], all.men[1])));
        memcpy(row + king, &losses, sizeof losses);
    }
    for (int i = 0; i < MAX_ENDING_MEN; i++) {
        row[men[i].cell] = men[i].role ? 0 : row[men[i].cell];
    }
    return settled;
}

// 16x16

ALWAYS_INLINE Bitboard256 gather_bands(const uint64_t *words, size_t stride) {
    return (Bitboard256){{words[0], words[stride], words[2 * stride], words[3 * stride]}};
}

// Turns the four ranks of a band upside down.
ALWAYS_INLINE uint64_t mirror_band(uint64_t band) {
    const uint64_t even_ranks = UINT64_C(0x0000ffff0000ffff);
    band = band << 32 | band >> 32;
    return (band & even_ranks) << 16 | (band >> 16 & even_ranks);
}

// One placing gives the lower bands of itself and of its mirror image.
static int pass_large_row(const EndingMaterial *material, const uint64_t *wins, int moves, int cell,
                          uint64_t *losses) {
    const uint64_t *covers = material_covers(material, 0, 0, cell);
    size_t upper = material->band_words;
    int settled = 0;
    for (int king = 0; king < SQUARE_COUNT; king++) {
        size_t own = material_row(material, cell, 0) + (size_t)king;
        size_t image = own ^ (MIRROR_RANKS * SQUARE_COUNT + MIRROR_RANKS);
        Bitboard256 won =
            !wins ? BB256_NONE
                  : (Bitboard256){{wins[own], wins[upper + own], mirror_band(wins[upper + image]),
                                   mirror_band(wins[image])}};
        Bitboard256 man = tables256.square[cell];
        Bitboard256 near = bb256_or(tables256.king[king], tables256.square[king]);
        KingFloods all;
        all.floods[WITH_FIRST] = flood_of(bb256_or(near, gather_bands(covers + king, upper)),
                                          bb256_without(man, near), won, 16);
        Bitboard256 lost = bb256_without(find_losses(&all, WITH_FIRST, moves, 16, &settled),
                                         king == cell ? BB256_ALL : bb256_or(near, man));
        losses[own] = lost.words[0];
        losses[upper + own] = lost.words[1];
        losses[upper + image] = mirror_band(lost.words[2]);
        losses[image] = mirror_band(lost.words[3]);
    }
    return settled;
}

static bool has_table_row(const EndingMaterial *material, const int states[MAX_ENDING_MEN]) {
    ManState first = material->men[0].states[states[0]];
    ManState second = material->men[1].states[states[1]];
    return first.role && second.role ? first.cell != second.cell : first.role || second.role;
}

int SIMD_NAME(defence_pass)(const EndingMaterial *material, const uint64_t *wins, int moves,
                            uint64_t *losses, Budget *budget) {
    enum { NODES_PER_SMALL_ROW = 3, NODES_PER_LARGE_ROW = 24 };
    int settled = 0;
    size_t row_bytes = (size_t)material->cells * sizeof *losses;
    if (material->size == 16) {
        uint64_t *bare_kings = losses + material_row(material, material->men[0].captured, 0);
        memset(bare_kings, 0, row_bytes);
        memset(bare_kings + material->band_words, 0, row_bytes);
        for (int cell = 0; cell < SQUARE_COUNT / 2 && budget_spend(budget, NODES_PER_LARGE_ROW);
             cell++) {
            settled = max_int(settled, pass_large_row(material, wins, moves, cell, losses));
        }
        return settled;
    }
    for (int second = 0; second <= material->men[1].captured && !budget->is_spent; second++) {
        for (int first = 0; first <= material->men[0].captured; first++) {
            const int states[] = {first, second};
            uint64_t *row = losses + material_row(material, first, second);
            if (!has_table_row(material, states)) {
                memset(row, 0, row_bytes);
            } else if (budget_spend(budget, NODES_PER_SMALL_ROW)) {
                settled = max_int(settled, pass_small_row(material, wins, moves, states, row));
            }
        }
    }
    return settled;
}
