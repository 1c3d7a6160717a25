// The player's killer mates: how they are kept, and how they steer the generator.
#include "series/search/player.h"

#include <string.h>

void killers_start(KillerTable *table, int series) {
    for (int number = series; number < series + KILLER_SERIES; number++) {
        int slot = number % KILLER_SERIES;
        int earlier = (number + KILLER_SERIES - 2) % KILLER_SERIES;
        KillerMates *list = &table->lists[slot];
        if (table->series[slot] != number) {
            table->series[slot] = number;
            list->count = table->series[earlier] == number - 2 ? table->lists[earlier].count : 0;
            memcpy(list->items, table->lists[earlier].items,
                   (size_t)list->count * sizeof *list->items);
        }
        list->used = 0;
    }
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
    int count = min_int(killers->used, KILLERS_HEEDED);
    for (int i = 0; i < count; i++) {
        adjust_for(&killers->items[i], board, 3 * bonus / (count + 2), psqt);
    }
}
