#include "game/pgn_prose.h"

#include "game/pgn_tag_lexer.h"
#include "notation/move_pattern.h"

enum { LOOKAHEAD = 120, LARGEST_BOARD = 16 };

static const char SEPARATORS[] = ".,";

static bool is_move_shaped(Word word) {
    MovePattern pattern;
    word.length = (int)strcspn(word.text, " \t.,{(;$");
    return move_pattern_read(word, LARGEST_BOARD, &pattern);
}

static bool is_plain_word(Word word) {
    for (int i = 0; i < word.length; i++) {
        if (is_digit(word.text[i]) || strchr("{(;$*", word.text[i])) {
            return false;
        }
    }
    return word.length > 0;
}

// Whether a line begins a game that has no tags. In doubt it does, so that a mistyped move is
// reported and not skipped: "1. e9 b5" is a game, and "1. Early games" and "e3 wins" are titles.
static bool is_movetext(const char *line) {
    Word first = word_next(&line, SEPARATORS);
    Word second = word_next(&line, SEPARATORS);
    int number;
    if (first.length > 0 && is_digit(first.text[0]) && strstr(first.text, "…")) {
        return true;
    }
    if (word_to_number(first, MAX_COUNTER, &number) &&
        (number == 1 || first.text[first.length] == '.')) {
        Word third = word_next(&line, SEPARATORS);
        bool is_date = second.length > 0 && is_digit(second.text[0]);
        return (!is_plain_word(second) && !is_date) || is_move_shaped(third);
    }
    return is_move_shaped(first) && !is_plain_word(second);
}

static bool is_at_movetext(PgnSource *source) {
    char line[LOOKAHEAD + 1] = "";
    for (size_t i = 0; i < LOOKAHEAD && !pgn_ends_line(pgn_peek(source, i)); i++) {
        line[i] = (char)pgn_peek(source, i);
    }
    return is_movetext(line);
}

void pgn_skip_prose(PgnSource *source) {
    for (;;) {
        pgn_skip_space(source);
        int c = pgn_peek(source, 0);
        if (c == PGN_END || c == '{' || pgn_is_at_tag(source) || is_at_movetext(source)) {
            return;
        }
        if (c == '%' || c == ';') {
            pgn_skip_line(source);
        }
        while (!pgn_ends_line(pgn_peek(source, 0)) && !pgn_is_at_tag(source)) {
            pgn_advance(source, 1);
        }
    }
}
