#include "notation/move_reader.h"

#include "core/rules.h"
#include "notation/refusals.h"

bool move_read(const Position *position, Word word, Move *move, Error *error) {
    MovePattern pattern;
    if (!move_pattern_read(word, position->rules->size, &pattern)) {
        return refuse_unreadable(position, word, error);
    }
    MoveList moves;
    if (!position_moves(position, pattern.to, &moves, error)) {
        return false;
    }
    int matches = 0;
    for (int i = 0; i < moves.count; i++) {
        Move candidate = moves.moves[i];
        if (move_pattern_fits(&pattern, position, candidate.from) &&
            (pattern.promotion == NO_ROLE || pattern.promotion == candidate.promotion)) {
            moves.moves[matches++] = candidate;
        }
    }
    moves.count = matches;
    if (matches != 1) {
        return matches == 0 ? refuse_illegal(position, &pattern, error)
                            : refuse_ambiguous(position, &pattern, &moves, error);
    }
    *move = moves.moves[0];
    return true;
}

Word moves_next_word(const char **text) {
    for (;;) {
        Word word = word_next(text, ",");
        size_t digits = strspn(word.text, "0123456789");
        size_t dots = strspn(word.text + digits, ".");
        if (digits == 0 || dots == 0) {
            return word;
        }
        *text = word.text + digits + dots;
    }
}

bool moves_play(History *history, const char *text, Error *error) {
    for (int index = 1;; index++) {
        Word word = moves_next_word(&text);
        if (word.length == 0) {
            return true;
        }
        Move move = {0};
        if (!move_read(&history->position, word, &move, error) ||
            !history_play(history, move, error)) {
            return FAIL_AT(error, "move %d of the list (%.*s)", index, WORD_SHOWN(word));
        }
    }
}
