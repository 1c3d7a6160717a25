// The killer heuristic, with whole mating lines for moves. A mate that refutes one series often
// refutes its siblings, and replaying it costs far less than finding it again.
#include "series/search/player.h"

#include <string.h>

// Writes a mate at the front, in place of the one at `index`.
static void put_first(KillerMates *killers, int index, const MoveLine *mate) {
    memmove(&killers->items[1], &killers->items[0], (size_t)index * sizeof(KillerMate));
    killers->items[0].length = mate->length;
    memcpy(killers->items[0].moves, mate->moves, (size_t)mate->length * sizeof(Move));
}

void killers_add(KillerMates *killers, const MoveLine *mate) {
    if (mate->length <= MAX_BEAM_MOVES) {
        killers->count = min_int(killers->count + 1, MAX_KILLERS);
        put_first(killers, killers->count - 1, mate);
    }
}

bool killers_refute(KillerMates *killers, SeriesWorker *worker, const SeriesBoard *board,
                    MoveLine *mate) {
    for (int i = 0; i < killers->count; i++) {
        const KillerMate *killer = &killers->items[i];
        bool fits = !must_mate_last(board) || killer->length == series_moves_left(board);
        if (fits && line_mates(worker, board, killer->moves, killer->length)) {
            mate->length = killer->length;
            memcpy(mate->moves, killer->moves, (size_t)killer->length * sizeof(Move));
            put_first(killers, i, mate);
            return true;
        }
    }
    return false;
}

static void adjust_for(const KillerMate *killer, const SeriesBoard *board, int bonus,
                       PieceSquareTable *psqt) {
    Bitboard256 attackers = BB256_NONE;
    Bitboard256 crossed = BB256_NONE;
    for (int i = 0; i < killer->length; i++) {
        Move move = killer->moves[i];
        bb256_add(&attackers, move.from);
        crossed = bb256_or(crossed, squares256_between(move.from, move.to));
    }
    FOR_EACH_SQUARE(square, bb256_and(attackers, series_enemies(board))) {
        int16_t *value = &psqt->values[series_piece_at(board, square)][square];
        *value = (int16_t)(*value - bonus);
    }
    FOR_EACH_SQUARE(square, crossed) {
        for (Role role = PAWN; role < KING; role++) {
            int16_t *value = &psqt->values[piece_of(board->side, role)][square];
            *value = (int16_t)(*value + bonus / 4);
        }
    }
}

void killers_adjust_psqt(const KillerMates *killers, const SeriesBoard *board, int bonus,
                         PieceSquareTable *psqt) {
    enum { KILLERS_HEEDED = 8 };
    int count = min_int(killers->count, KILLERS_HEEDED);
    for (int i = 0; i < count; i++) {
        adjust_for(&killers->items[i], board, 3 * bonus / (count + 2), psqt);
    }
}
