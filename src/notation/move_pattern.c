#include "notation/move_pattern.h"

#include <limits.h>

#include "base/array.h"
#include "base/numbers.h"

enum { FIGURINE_LENGTH = 3 };

// U+2654 to U+265F are the white and then the black pieces, from king to pawn.
static Role figurine_role(const char *text) {
    int index = (unsigned char)text[2] - 0x94;
    bool is_figurine = text[0] == '\xe2' && text[1] == '\x99' && index >= 0 && index < 12;
    return is_figurine ? (Role)(KING - index % 6) : NO_ROLE;
}

// Every move is tried for several endings, and the last byte rules out most.
static inline bool take_ending(Word *word, const char *ending) {
    int length = (int)strlen(ending);
    if (word->length < length ||
        (word->text[word->length - 1] | ' ') != (ending[length - 1] | ' ') ||
        !word_is_in_any_case((Word){word->text + word->length - length, length}, ending)) {
        return false;
    }
    word->length -= length;
    return true;
}

static inline bool take_any_of(Word *word, const char *characters) {
    if (word->length == 0 || !strchr(characters, word->text[word->length - 1])) {
        return false;
    }
    word->length--;
    return true;
}

static bool take_remark(Word *word) {
    static const char *const REMARKS[] = {"e.p",   "ep",   "(e.p.)", "(ep)", "checkmate", "mate",
                                          "matto", "matt", "ch",     "†",    "‡",         "≠"};
    if (word->length == 0 || is_digit(word->text[word->length - 1])) {
        return false;
    }
    bool is_taken = take_any_of(word, "+#!?.:");
    // Unrolled, the lengths are constants.
#pragma GCC unroll 16
    for (int i = 0; i < COUNT_OF(REMARKS); i++) {
        is_taken = is_taken || take_ending(word, REMARKS[i]);
    }
    return is_taken;
}

static inline Word without_remarks(Word word) {
    while (take_remark(&word)) {
    }
    // Older books write X for mate.
    word.length -=
        word.length > 0 && (word.text[word.length - 1] == 'X' || word.text[word.length - 1] == 'x');
    return word;
}

bool move_is_remark(Word word) {
    return without_remarks(word).length == 0 || word_is(word, "e.") || word_is(word, "p.");
}

int move_bracketed_promotion(const char *text) {
    int space = text[0] == ' ';
    text += space;
    return text[0] == '(' && is_letter(text[1]) && text[2] == ')' ? space + 3 : 0;
}

bool move_ends_at_slash(const char *slash) {
    if (!is_letter(slash[1])) {
        return true;
    }
    return is_letter(slash[2]) || is_digit(slash[2]) || (slash[2] && strchr("-:*", slash[2]));
}

Word move_word_next(const char **text, const char *separators) {
    const char *start = *text;
    while (gap_length(start, separators) || *start == '/') {
        start += max_int(1, gap_length(start, separators));
    }
    const char *end = start;
    while (*end && end - start < INT_MAX &&
           (is_letter(*end) || is_digit(*end) || !gap_length(end, separators)) &&
           !(*end == '/' && is_letter(*start) && move_ends_at_slash(end))) {
        end++;
    }
    *text = end;
    return (Word){start, (int)(end - start)};
}

// Takes a piece's letter, in either case, or its figurine from the end of a word.
static Role take_role(Word *word, Letters *letters) {
    // Phones follow a figurine with an unseen choice between text and emoji.
    if (!take_ending(word, "\uFE0E")) {
        take_ending(word, "\uFE0F");
    }
    const char *end = word->text + word->length;
    Role role = word->length > 0 && is_letter(end[-1]) ? letters_take(letters, end[-1]) : NO_ROLE;
    if (role != NO_ROLE) {
        word->length--;
    } else if (word->length >= FIGURINE_LENGTH) {
        role = figurine_role(end - FIGURINE_LENGTH);
        word->length -= role != NO_ROLE ? FIGURINE_LENGTH : 0;
    }
    return role;
}

static Role take_promotion(Word *word, Letters *letters) {
    Word rest = *word;
    bool is_bracketed = take_any_of(&rest, ")");
    // The small letter that ends coordinates is English in every language.
    bool is_english = rest.length > 0 && strchr("nbrqk", rest.text[rest.length - 1]);
    Role role = take_role(&rest, is_english ? &(Letters){ENGLISH} : letters);
    if (role == NO_ROLE || (is_bracketed && !take_any_of(&rest, "("))) {
        return NO_ROLE;
    }
    take_any_of(&rest, " =/");
    *word = rest;
    return role;
}

// "O-O" and "O-O-O", with letters of either case or zeros, and with any dashes or none.
static bool read_castling(Word word, Color side, MovePattern *pattern) {
    int letter_count = 0;
    while (take_any_of(&word, "Oo0")) {
        letter_count++;
        if (!take_any_of(&word, "-")) {
            take_ending(&word, "–");
        }
    }
    int rank = side == WHITE ? 0 : 7;
    *pattern = (MovePattern){.role = KING,
                             .from_file = 'e' - 'a',
                             .from_rank = rank,
                             .to = square_at((letter_count == 2 ? 'g' : 'c') - 'a', rank),
                             .is_castling = true};
    return word.length == 0 && (letter_count == 2 || letter_count == 3);
}

// The word is read from its end. A small letter is a file wherever it can be one.
static bool read_squares(Word word, int size, Letters *letters, MovePattern *pattern) {
    *pattern = (MovePattern){.promotion = take_promotion(&word, letters)};
    pattern->to = coordinates_take_square(&word, size);
    if (!take_any_of(&word, "xX-:*") && !take_ending(&word, "×")) {
        take_ending(&word, "–");
    }
    pattern->from_rank = coordinates_take_rank(&word, size);
    pattern->from_file = coordinates_take_file(&word, size);
    pattern->role = take_role(&word, letters);
    if (pattern->role == NO_ROLE && (pattern->from_file < 0 || pattern->from_rank < 0)) {
        pattern->role = PAWN;
    }
    return pattern->to != NO_SQUARE && word.length == 0;
}

bool move_pattern_read(Word word, int size, Color side, Letters *letters, MovePattern *pattern) {
    word = without_remarks(word);
    bool is_read = read_castling(word, side, pattern) || read_squares(word, size, letters, pattern);
    pattern->language = letters_language(letters);
    return is_read;
}

bool move_pattern_fits(const MovePattern *pattern, const Position *position, Square from) {
    Piece piece = position->squares[from];
    // A pawn's capture always names its file.
    bool is_step = pattern->role == PAWN && pattern->from_file < 0;
    int file = is_step ? file_of(pattern->to) : pattern->from_file;
    return piece != NO_PIECE && piece_color(piece) == position->side &&
           (pattern->role == NO_ROLE || pattern->role == piece_role(piece)) &&
           (file < 0 || file == file_of(from)) &&
           (pattern->from_rank < 0 || pattern->from_rank == rank_of(from));
}
