// Conversions are the moves that change the material: captures and promotions. They lead into
// tables that are finished, and zero the fifty-move clock, so only the WDL after them matters. They
// are valued for a whole group at once, captures from bitbases of the smaller endings.
#include "losing/tablebase/generator.h"

GroupWdl SIMD_NAME(conversions_probe)(Generator *gen, const Placement *group, Bitboard positions) {
    ZeroingMoves captures = SIMD_NAME(conversions_captures)(gen, group);
    Placement position = *group;
    for (Bitboard stored = positions & ~captures.positions; stored && !gen->has_failed;) {
        int square = position.squares[group_last(group)] = bb_pop(&stored);
        DtzEntry entry = 0;
        gen->has_failed =
            !probe_entry_unrolled(gen->shared->tablebase, position, &entry, gen->error);
        group_wdl_raise(&captures.best, bb_of(square), value_of_entry(entry).wdl);
    }
    return captures.best;
}

// The WDL of every group with the men and the side to move of this one. NULL after a failure.
static GroupWdl *make_bitbase(Generator *gen, Placement group) {
    size_t groups = (size_t)1 << 6 * group_last(&group);
    GroupWdl *bitbase = calloc(groups, sizeof *bitbase);
    if (!bitbase) {
        gen->has_failed = !FAIL_MEMORY(gen->error);
        return NULL;
    }
    for (size_t i = 0; i < groups; i++) {
        group.squares[0] = (int)(i % 64);
        group.squares[1] = (int)(i / 64);
        Bitboard positions = group_positions(&group);
        if (positions) {
            bitbase[i] = SIMD_NAME(conversions_probe)(gen, &group, positions);
        }
    }
    if (gen->has_failed) {
        free(bitbase);
        return NULL;
    }
    return bitbase;
}

static bool mover_has_men(const Placement *group) {
    bool has_men = false;
    for (int i = 0; i < group->ending.count; i++) {
        has_men |= piece_color(group->ending.men[i]) == group->side;
    }
    return has_men;
}

// The WDL in a group that a capture leads to.
static GroupWdl replies_in(Generator *gen, Placement group) {
    GroupWdl replies = {0};
    if (!mover_has_men(&group)) {
        group_wdl_raise(&replies, BB_ALL, WDL_WIN);
        return replies;
    }
    Piece *men = group.ending.men;
    if (group.ending.count == 3 && men[0] > men[1]) { // one bitbase serves both orders
        group = (Placement){
            {3, {men[1], men[0], men[2]}}, {group.squares[1], group.squares[0]}, group.side};
    }
    GroupWdl *_Atomic *slot = &gen->shared->bitbases[2 * ending_key(&group.ending) + group.side];
    GroupWdl *bitbase = *slot;
    if (!bitbase) {
        GroupWdl *made = gen->has_failed ? NULL : make_bitbase(gen, group);
        if (!made) {
            return replies;
        }
        if (atomic_compare_exchange_strong(slot, &bitbase, made)) {
            bitbase = made;
        } else {
            free(made);
        }
    }
    return bitbase[group.squares[0] + (group.ending.count == 3 ? group.squares[1] * 64 : 0)];
}

// The group without one man, and with the other side to move.
static Placement group_without(Placement group, int man) {
    for (int i = man; i < group_last(&group); i++) {
        group.ending.men[i] = group.ending.men[i + 1];
        group.squares[i] = group.squares[i + 1];
    }
    group.ending.count--;
    group.side = opponent_of(group.side);
    return group;
}

// What a man may be after its move: any promotion, or what it was.
typedef struct RoleRange {
    Role first;
    Role last;
} RoleRange;

static RoleRange roles_after(Piece man, Bitboard targets) {
    Role role = piece_role(man);
    return role == PAWN && (targets & BB_END_RANKS) ? (RoleRange){KNIGHT, KING}
                                                    : (RoleRange){role, role};
}

// A capture in which the last man takes no part. It can only be in the way.
static void add_capture(Generator *gen, Placement group, int taker, int victim, int to,
                        Bitboard positions, ZeroingMoves *captures) {
    RoleRange roles = roles_after(group.ending.men[taker], bb_of(to));
    group.squares[taker] = to;
    for (Role role = roles.first; role <= roles.last; role++) {
        group.ending.men[taker] = piece_of(group.side, role);
        zeroing_add(captures, positions, replies_in(gen, group_without(group, victim)));
    }
}

// A capture of the last man or by it, with one `other` man. Either way the taker becomes the last
// man of the smaller ending, on its victim's square.
ALWAYS_INLINE void add_captures_with_last(Generator *gen, const Placement *group, int other,
                                          bool last_takes, Bitboard positions,
                                          ZeroingMoves *captures) {
    Bitboard targets = last_takes ? bb_of(group->squares[other]) : positions;
    RoleRange roles =
        roles_after(group->ending.men[last_takes ? group_last(group) : other], targets);
    Placement after = group_without(*group, other);
    for (Role role = roles.first; role <= roles.last; role++) {
        after.ending.men[group_last(&after)] = piece_of(group->side, role);
        GroupWdl replies = replies_in(gen, after);
        // From wherever the last man takes, the same position results.
        for (int step = 0; last_takes && step < WDL_STEPS; step++) {
            replies.above[step] = replies.above[step] & targets ? BB_ALL : 0;
        }
        zeroing_add(captures, positions, replies);
    }
}

static void add_captures_by(Generator *gen, const Placement *group, int taker, Bitboard positions,
                            ZeroingMoves *captures) {
    const Piece *men = group->ending.men;
    int from = group->squares[taker];
    Bitboard attacks = attacks64(men[taker], from, group_occupied(group));
    for (int victim = 0; victim < group_last(group); victim++) {
        int to = group->squares[victim];
        if (piece_color(men[victim]) != group->side && (attacks & bb_of(to))) {
            Bitboard unblocked = positions & ~gen->shared->paths[from][to];
            add_capture(gen, *group, taker, victim, to, unblocked, captures);
        }
    }
    if (piece_color(men[group_last(group)]) != group->side && (attacks & positions)) {
        add_captures_with_last(gen, group, taker, false, attacks & positions, captures);
    }
}

ZeroingMoves SIMD_NAME(conversions_captures)(Generator *gen, const Placement *group) {
    ZeroingMoves captures = {0};
    Bitboard positions = group_positions(group);
    Piece last = group->ending.men[group_last(group)];
    for (int man = 0; man < group_last(group); man++) {
        if (piece_color(group->ending.men[man]) == group->side) {
            add_captures_by(gen, group, man, positions, &captures);
        } else if (piece_color(last) == group->side) {
            Piece reversed = piece_of(opponent_of(group->side), piece_role(last));
            Bitboard origins =
                positions & attacks64(reversed, group->squares[man], group_occupied(group));
            if (origins) {
                add_captures_with_last(gen, group, man, true, origins, &captures);
            }
        }
    }
    return captures;
}

void SIMD_NAME(conversions_add_en_passant)(Generator *gen, const Placement *group, int stepper,
                                           ZeroingMoves *captures) {
    Bitboard passed = pawns64_advance(bb_of(group->squares[stepper]), group->side);
    for (int taker = 0; taker < group_last(group); taker++) {
        if (group->ending.men[taker] == piece_of(group->side, PAWN) &&
            (pawns64_attacks(bb_of(group->squares[taker]), group->side) & passed)) {
            add_capture(gen, *group, taker, stepper, bb_first(passed), BB_ALL, captures);
        }
    }
}
