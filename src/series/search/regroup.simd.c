// Regroupings: the steps by which a king in a packed army improves its shelter. The piece that
// should come to a square beside the king finds it taken, and its holder is boxed in too. So a
// chain of pieces moves outwards first, as in a sliding puzzle, and no single move of it gains
// anything.
#include "series/search/generator.h"

enum { LONGEST_CHAIN = 4, MOVE_PRICE = 8, JITTER = 48, KING_CHANCE = 3 };

typedef struct Regrouper {
    const MoveGains *gains;
    const SeriesBoard *board;
    Random *random;
    // Layer 0 has the squares that can be landed on, and layer n the own pieces that can leave
    // theirs with the nth move.
    Bitboard256 layers[LONGEST_CHAIN + 1];
} Regrouper;

// The pieces, but for kings, that reach one of the targets by one step or jump.
ALWAYS_INLINE Bitboard256 find_steppers(const SeriesMen *men, Bitboard256 targets) {
    Bitboard256 beside = bb256_beside(targets, 1);
    Bitboard256 straight = bb256_or(beside, bb256_above_and_below(targets, 1));
    return bb256_or(bb256_or(bb256_and(men->straight, straight),
                             bb256_and(men->diagonal, bb256_above_and_below(beside, 1))),
                    bb256_and(men->knights, knights256_attacks(targets)));
}

static void find_layers(Regrouper *regrouper) {
    const SeriesBoard *board = regrouper->board;
    Bitboard256 waiting = board->men.colors[board->side];
    regrouper->layers[0] = bb256_without(
        series_inside(board), bb256_or(waiting, tables256.square[series_enemy_king(board)]));
    for (int layer = 1; layer <= LONGEST_CHAIN; layer++) {
        regrouper->layers[layer] =
            bb256_and(waiting, find_steppers(&board->men, regrouper->layers[layer - 1]));
        waiting = bb256_without(waiting, regrouper->layers[layer]);
    }
}

static int noisy_gain(const Regrouper *regrouper, Move move) {
    return move_gain(regrouper->gains, move) + random_below(regrouper->random, JITTER);
}

// A shortlisted move's `promotion` is the layer of its target. The quick head cannot judge the
// king's moves, so some of them are listed by chance.
static void list_last_moves(const Regrouper *regrouper, Shortlist *list) {
    const SeriesBoard *board = regrouper->board;
    Square king = board->kings[board->side];
    Bitboard256 shelter = bb256_grow(tables256.king[king]);
    for (int layer = 1; layer <= min_int(LONGEST_CHAIN, series_moves_left(board) - 1); layer++) {
        FOR_EACH_SQUARE(to, bb256_and(shelter, regrouper->layers[layer])) {
            Bitboard256 comers = bb256_and(series_attackers(board, to, series_occupied(board)),
                                           board->men.colors[board->side]);
            Bitboard256 alike = series_men_of(board, board->side, series_role_at(board, to));
            FOR_EACH_SQUARE(from, bb256_without(comers, alike)) {
                bool is_lucky = from == king && random_below(regrouper->random, KING_CHANCE) == 0;
                int gain = noisy_gain(regrouper, move_of(from, to, NO_ROLE)) - MOVE_PRICE * layer;
                if (from != king || is_lucky) {
                    shortlist_add(list, move_of(from, to, (Role)layer),
                                  is_lucky ? INT16_MAX : gain);
                }
            }
        }
    }
}

// Plans the chain from its last move backwards, and then plays it.
static bool follow_chain(const Regrouper *regrouper, Move last, MacroMove *played) {
    SeriesBoard board = *regrouper->board;
    Move chain[LONGEST_CHAIN + 1];
    int length = last.promotion + 1;
    chain[length - 1] = move_of(last.from, last.to, NO_ROLE);
    for (int layer = length - 2; layer >= 0; layer--) {
        Square from = chain[layer + 1].to;
        Bitboard256 targets =
            attacks256(series_piece_at(&board, from), from, series_occupied(&board));
        Shortlist best;
        shortlist_start(&best, 1);
        targets = bb256_without(targets, tables256.square[last.from]);
        FOR_EACH_SQUARE(to, bb256_and(targets, regrouper->layers[layer])) {
            Move move = move_of(from, to, NO_ROLE);
            shortlist_add(&best, move, noisy_gain(regrouper, move));
        }
        if (best.count == 0) {
            return false;
        }
        chain[layer] = best.moves[0];
    }
    for (played->count = 0; played->count < length; played->count++) {
        MacroMove step;
        if (!route_follow(&board, &(MacroMove){1, {chain[played->count]}}, regrouper->random,
                          &step) ||
            step.count > 1) {
            return false;
        }
        played->moves[played->count] = step.moves[0];
    }
    return true;
}

int regroupings_find(const MoveGains *gains, int wanted, Random *random, MacroMove *found) {
    Regrouper regrouper = {gains, gains->scorer->accumulator->board, random};
    find_layers(&regrouper);
    Shortlist list;
    shortlist_start(&list, wanted);
    list_last_moves(&regrouper, &list);
    int count = 0;
    for (int i = 0; i < list.count; i++) {
        count += follow_chain(&regrouper, list.moves[i], &found[count]);
    }
    return count;
}
