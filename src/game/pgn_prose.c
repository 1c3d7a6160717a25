#include "game/pgn_prose.h"

#include "game/pgn_tag_lexer.h"
#include "notation/move_pattern.h"
#include "notation/numbering.h"

enum { LOOKAHEAD = 120, LARGEST_BOARD = 16, MOVES_IN_NO_TITLE = 4 };

static const char SEPARATORS[] = ".,";

typedef struct LineStart {
    char text[LOOKAHEAD + 1];
} LineStart;

static LineStart peek_line(PgnSource *source) {
    LineStart line = {""};
    for (size_t i = 0; i < LOOKAHEAD && !pgn_ends_line(pgn_peek(source, i)); i++) {
        line.text[i] = (char)pgn_peek(source, i);
    }
    return line;
}

static bool is_move_shaped(Word word) {
    MovePattern pattern;
    word.length = min_int(word.length, (int)strcspn(word.text, "{(;$"));
    return move_pattern_read(word, LARGEST_BOARD, WHITE, &(Letters){0}, &pattern);
}

// A move, however mistyped, has a digit early on.
static bool is_plain_word(Word word) {
    size_t plain = strcspn(word.text, "0123456789{(;$*");
    return word.length > 0 && plain >= (size_t)min_int(word.length, 4) && !is_move_shaped(word);
}

// "Qf7 mate" is a game, and "e3 mate in nine" a title.
static bool ends_in_remarks(Word word, const char *rest) {
    while (word.length > 0 && move_is_remark(word)) {
        word = word_next(&rest, SEPARATORS);
    }
    return word.length == 0;
}

static bool begins_with_moves(const char *line) {
    Word first = word_next(&line, SEPARATORS);
    Word second = word_next(&line, SEPARATORS);
    int number;
    if (first.length > 0 && is_digit(first.text[0]) && strstr(first.text, "…")) {
        return true;
    }
    bool is_numbered = word_to_number(first, MAX_COUNTER, &number);
    if (is_numbered && is_move_shaped(second)) {
        return true;
    }
    if (is_numbered && (number == 1 || first.text[first.length] == '.')) {
        bool is_date = second.length > 0 && is_digit(second.text[0]);
        return (!is_plain_word(second) && !is_date) || is_move_shaped(word_next(&line, SEPARATORS));
    }
    return is_move_shaped(first) && (!is_plain_word(second) || ends_in_remarks(second, line));
}

static bool holds_a_game(const char *line) {
    bool is_numbered = strncmp(line, "1.", 2) == 0;
    int moves = 0;
    bool ends_with_result = false;
    for (Word word = word_next(&line, SEPARATORS); word.length > 0;
         word = word_next(&line, SEPARATORS)) {
        Result result;
        moves += is_move_shaped(word);
        ends_with_result = pgn_read_result(word, &result);
    }
    return moves >= MOVES_IN_NO_TITLE || (ends_with_result && (moves > 0 || is_numbered));
}

// In doubt a line is moves, so that a mistyped game is reported and not skipped: "1. e9 b5" is a
// game, and "1. Early games" and "e3 wins" are titles.
static bool is_at_movetext(PgnSource *source) {
    LineStart line = peek_line(source);
    line.text[strcspn(line.text, "[")] = '\0';
    char *mark = line.text + strspn(line.text, "0123456789");
    if (mark > line.text && numbering_has_other_mark(mark)) {
        *mark = '.';
    }
    return begins_with_moves(line.text) || holds_a_game(line.text);
}

void pgn_skip_prose(PgnSource *source) {
    for (;;) {
        pgn_skip_space(source);
        int c = pgn_peek(source, 0);
        if (c == '%' || c == ';') {
            pgn_skip_line(source);
        } else if (c == PGN_END || c == '{' || pgn_is_at_tag(source) || is_at_movetext(source)) {
            return;
        }
        pgn_skip_to_tag(source);
    }
}

bool pgn_prose_follows(PgnSource *source) {
    pgn_skip_space(source);
    if (source->line_breaks < 2 || pgn_peek(source, 0) == PGN_END || pgn_is_at_tag(source)) {
        return false;
    }
    LineStart line = peek_line(source);
    const char *rest = line.text;
    return is_plain_word(word_next(&rest, SEPARATORS)) && !strchr("%)", line.text[0]) &&
           !is_at_movetext(source);
}

// By how much a text's moves outnumber its plain words: at its end, and at their lowest.
typedef struct Balance {
    int final;
    int lowest;
} Balance;

static Balance weigh_moves(const char *text) {
    Balance balance = {0, 0};
    for (Word word = word_next(&text, ",;"); word.length > 0; word = word_next(&text, ",;")) {
        bool is_number = is_digit(word.text[0]) && !is_move_shaped(word);
        if (!is_number && !move_is_remark(word)) {
            balance.final += is_plain_word(word) ? -1 : 1;
            balance.lowest = min_int(balance.lowest, balance.final);
        }
    }
    return balance;
}

// Plain words get the upper hand before the next semicolon. Where the semicolon touches a move, a
// mistyped move must not pass for such a word and hide the rest of its line.
static bool is_at_prose_comment(PgnSource *source, bool touches_move) {
    LineStart line = peek_line(source);
    char *text = line.text + 1;
    text[strcspn(text, "{(")] = '\0';
    if (touches_move && weigh_moves(text).final > 0) {
        return false;
    }
    text[strcspn(text, ";")] = '\0';
    return weigh_moves(text).lowest < 0;
}

void pgn_skip_separator(PgnSource *source, bool is_formal) {
    bool touches_move = pgn_peek(source, 0) == ';';
    while (!is_formal && pgn_blank_at(source, 0)) {
        pgn_advance(source, pgn_blank_at(source, 0));
    }
    if (pgn_peek(source, 0) == ';' && !is_at_prose_comment(source, touches_move)) {
        pgn_advance(source, 1);
    }
}
