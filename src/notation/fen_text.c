// Finds FENs as people paste them: after a label, in quotes, in a web address, or among other
// words.
#include <ctype.h>
#include <stdlib.h>

#include "base/array.h"
#include "notation/fen.h"

// Fewer than a board has, so that a FEN which has lost a rank is still known for one.
enum { FEWEST_SLASHES = 6 };

static const char RANK_CHARACTERS[] = "pnbrqkPNBRQK0123456789~";

static int quote_length(const char *text) {
    static const char *const QUOTES[] = {"\"", "'", "`", "“", "”", "„", "‘", "’"};
    for (int i = 0; i < COUNT_OF(QUOTES); i++) {
        if (strncmp(text, QUOTES[i], strlen(QUOTES[i])) == 0) {
            return (int)strlen(QUOTES[i]);
        }
    }
    return 0;
}

// Skips "FEN:", the start of a PGN tag or a forum's "[fen]", and any opening quote.
static const char *past_label(const char *text) {
    const char *name = text + (*text == '[');
    if (strncasecmp(name, "FEN", 3) == 0) {
        text = name + 3 + strspn(name + 3, ":=]");
        text = word_next(&text, "").text;
    }
    while (quote_length(text)) {
        text += quote_length(text);
    }
    return text;
}

static bool is_address(const char *text) {
    size_t host = strcspn(text, "/ ");
    return text[host] == '/' && (memchr(text, '.', host) || memchr(text, ':', host));
}

// The FEN is the parameter of that name, or else the end of the path.
static const char *past_address(const char *text) {
    const char *parameter = strcasestr(text, "fen=");
    if (parameter) {
        return parameter + strlen("fen=");
    }
    for (;;) {
        size_t length = strcspn(text, "/ ");
        if (text[length] != '/' || (length > 0 && strspn(text, RANK_CHARACTERS) == length)) {
            return text;
        }
        text += length + 1;
    }
}

static bool is_escape(const char *text) {
    return text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
}

const char *fen_unwrap(const char *text, char buffer[MAX_WRAPPED_FEN]) {
    const char *start = word_next(&text, "").text;
    const char *fen = past_label(start);
    bool is_wrapped = fen > start && !strchr(" \t:=", fen[-1]);
    bool is_encoded =
        is_address(fen) || strcspn(fen, "%+") < (size_t)word_next(&(const char *){fen}, "").length;
    if ((!is_wrapped && !is_encoded) || strnlen(fen, MAX_WRAPPED_FEN) == MAX_WRAPPED_FEN) {
        return fen;
    }
    char *end = buffer;
    for (fen = is_address(fen) ? past_address(fen) : fen;
         *fen && !quote_length(fen) && strncmp(fen, "[/", 2) != 0 &&
         !(is_encoded && strchr("?&#)", *fen));
         fen++) {
        if (is_escape(fen)) {
            *end++ = (char)strtol((char[]){fen[1], fen[2], '\0'}, NULL, 16);
            fen += 2;
        } else {
            *end++ = (char)(*fen == '+' ? ' ' : *fen);
        }
    }
    *end = '\0';
    return buffer;
}

static bool is_side(Word word) {
    return word.length > 0 && strchr("wbWB", word.text[0]) && !is_letter(word.text[1]) &&
           !is_digit(word.text[1]);
}

// Slashes may also separate moves, or the folders of a URL. A board has only ranks between them or,
// if it is mistyped, the side to move after it.
static bool is_board(Word word, Word next) {
    int slashes = 0;
    int in_a_row = 0;
    bool has_piece = false;
    for (const char *c = word.text; c < word.text + word.length; c++) {
        bool is_escaped = strncasecmp(c, "%2F", 3) == 0;
        if (*c == '/' || is_escaped) {
            c += is_escaped ? 2 : 0;
            slashes++;
            in_a_row++;
        } else if (strchr(RANK_CHARACTERS, *c)) {
            has_piece |= is_letter(*c);
        } else {
            in_a_row = has_piece = 0;
        }
        if (in_a_row >= FEWEST_SLASHES && has_piece) {
            return true;
        }
    }
    return slashes >= FEWEST_SLASHES && is_side(next);
}

// Whether a word holds only these characters, but for a closing quote or the like.
static bool is_made_of(Word word, const char *characters) {
    const char *after = word.text + strspn(word.text, characters);
    return after > word.text &&
           (after == word.text + word.length || quote_length(after) || strchr("[,;", *after));
}

static bool is_field(int index, Word word, Word previous, Word next) {
    if (index < 3) {
        return index == 0
                   ? is_side(word)
                   : is_made_of(word, "-–—") ||
                         is_made_of(word, index == 1 ? "KQkqABCDEFGHabcdefgh" : "abcdefgh36");
    }
    // The moves may follow on the same line, and begin with their number.
    bool repeats_number = word.length == previous.length &&
                          memcmp(word.text, previous.text, (size_t)word.length) == 0;
    bool ends_sentence = next.length == 0 && word.length > 1 && word.text[word.length - 1] == '.';
    return (is_made_of(word, "0123456789") || (ends_sentence && is_digit(word.text[0]))) &&
           (index < 5 || (index == 5 && !repeats_number));
}

static bool is_opcode(Word word) {
    static const char *const OPCODES[] = {"hmvc", "fmvn", "bm", "am",  "id", "dm",
                                          "pv",   "ce",   "c0", "acd", "acn"};
    return word_index(word, OPCODES, COUNT_OF(OPCODES)) >= 0;
}

// The last operation may lack its semicolon.
static const char *end_of_operations(const char *text) {
    const char *last = strrchr(text, ';');
    return last && !is_opcode(word_next(&(const char *){last + 1}, "")) ? last + 1
                                                                        : text + strlen(text);
}

static const char *end_of_fields(const char *rest) {
    const char *end = rest;
    Word previous = {rest, 0};
    Word word = word_next(&rest, "");
    for (int index = 0; word.length > 0; index++) {
        Word next = word_next(&rest, "");
        if (is_opcode(word)) {
            return end_of_operations(word.text);
        }
        if (!is_field(index, word, previous, next)) {
            break;
        }
        end = word.text + word.length;
        previous = word;
        word = next;
    }
    return end - (end[-1] == '.' || end[-1] == ',');
}

Word fen_find(const char *line) {
    if (!strpbrk(line, "/%")) {
        return (Word){line, 0};
    }
    bool has_label = false;
    for (Word word = word_next(&line, ""); word.length > 0; word = word_next(&line, "")) {
        if (is_board(word, word_next(&(const char *){line}, "")) ||
            (has_label && memchr(word.text, '/', (size_t)word.length))) {
            const char *start = word.text + (word.text[0] == '(');
            return (Word){start, (int)(end_of_fields(line) - start)};
        }
        has_label = word_is_in_any_case(word, "FEN:");
    }
    return (Word){line, 0};
}
