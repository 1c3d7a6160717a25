#include "study/training/transcript.h"

#include "base/array.h"
#include "core/search.h"
#include "notation/fen.h"

bool transcript_add(Transcript *transcript, Decision decision, Error *error) {
    Decision *decisions = array_reserve(transcript->decisions, &transcript->capacity,
                                        transcript->count + 1, sizeof *decisions);
    if (!decisions) {
        return FAIL_MEMORY(error);
    }
    transcript->decisions = decisions;
    decisions[transcript->count++] = decision;
    return true;
}

bool transcript_next(Transcript *transcript, const Position *position, Decision *decision,
                     Error *error) {
    if (transcript->replayed == transcript->count) {
        return FAIL(error, "it breaks off at %s", fen_write(position).text);
    }
    *decision = transcript->decisions[transcript->replayed++];
    LosingBoard board = losing_board_of(position);
    LosingMoves legal;
    losing_list_moves(&board, &legal);
    if (!losing_moves_have(&legal, decision->move)) {
        return FAIL(error, "its move is illegal at %s", fen_write(position).text);
    }
    return abs(decision->score) <= MATE_SCORE ||
           FAIL(error, "its score is out of range at %s", fen_write(position).text);
}
