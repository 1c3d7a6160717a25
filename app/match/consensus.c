#include "match/consensus.h"

#include <stdlib.h>

#include "base/words.h"

enum { LEVEL_SCORE = 30, LEVEL_TURNS = 10, IDLE_PLIES = 20 };

static Claim claim_of_score(const char *rest) {
    Word unit = word_next(&rest, "");
    long value = strtol(rest, NULL, 10);
    if (word_is(unit, "mate")) {
        return value > 0 ? CLAIM_WIN : CLAIM_LOSS;
    }
    return value >= -LEVEL_SCORE && value <= LEVEL_SCORE ? CLAIM_LEVEL : CLAIM_NOTHING;
}

Claim claim_in_line(const char *line, Claim so_far) {
    Claim claim = so_far;
    for (Word word = word_next(&line, ""); word.length > 0 && !word_is(word, "string");
         word = word_next(&line, "")) {
        if (word_is(word, "multipv") && !word_is(word_next(&line, ""), "1")) {
            return so_far;
        }
        claim = word_is(word, "score") ? claim_of_score(line) : claim;
    }
    return claim;
}

void consensus_hear(Consensus *consensus, Color speaker, Claim claim) {
    consensus->claims[speaker] = claim == CLAIM_WIN    ? win_for(speaker)
                                 : claim == CLAIM_LOSS ? win_for(opponent_of(speaker))
                                                       : RESULT_NONE;
    consensus->level_turns = claim == CLAIM_LEVEL ? consensus->level_turns + 1 : 0;
}

Result consensus_result(const Consensus *consensus, const Position *position) {
    if (consensus->level_turns >= LEVEL_TURNS && position->clock >= IDLE_PLIES) {
        return RESULT_DRAW;
    }
    return consensus->claims[WHITE] == consensus->claims[BLACK] ? consensus->claims[WHITE]
                                                                : RESULT_NONE;
}
