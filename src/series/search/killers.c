// Steers the generator against the killer mates.
#include "series/search/player.h"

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
