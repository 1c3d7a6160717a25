#include "series/mate/killers.h"

#include <string.h>

void killers_promote(KillerMates *killers, int index) {
    killers->used += index >= killers->used;
    if (index > 0) {
        KillerMate killer = killers->items[index];
        memmove(&killers->items[1], &killers->items[0], (size_t)index * sizeof killer);
        killers->items[0] = killer;
    }
}

void killers_add(KillerMates *killers, const MoveLine *mate) {
    if (mate->length <= MAX_BEAM_MOVES) {
        killers->count = min_int(killers->count + 1, MAX_KILLERS);
        KillerMate *last = &killers->items[killers->count - 1];
        last->length = mate->length;
        memcpy(last->moves, mate->moves, (size_t)mate->length * sizeof(Move));
        killers_promote(killers, killers->count - 1);
    }
}

bool killers_refute(KillerMates *killers, SeriesWorker *worker, const SeriesBoard *board,
                    MoveLine *mate) {
    for (int i = 0; i < killers->count; i++) {
        const KillerMate *killer = &killers->items[i];
        if (killer->length > series_moves_left(board) ||
            !line_mates(worker, board, killer->moves, killer->length)) {
            continue;
        }
        mate->length = killer->length;
        memcpy(mate->moves, killer->moves, (size_t)killer->length * sizeof(Move));
        if (line_pad(worker, board, mate, 0)) {
            killers_promote(killers, i);
            return true;
        }
    }
    return false;
}
