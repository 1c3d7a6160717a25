#include "notation/move_pattern.h"

#include "notation/coordinates.h"

enum { FIGURINE_LENGTH = 3 };

// U+2654 to U+265F are the white and then the black pieces, from king to pawn.
static Role figurine_role(const char *text) {
    int index = (unsigned char)text[2] - 0x94;
    bool is_figurine = text[0] == '\xe2' && text[1] == '\x99' && index >= 0 && index < 12;
    return is_figurine ? (Role)(KING - index % 6) : NO_ROLE;
}

static bool take_ending(Word *word, const char *ending) {
    int length = (int)strlen(ending);
    if (word->length < length ||
        !word_is((Word){word->text + word->length - length, length}, ending)) {
        return false;
    }
    word->length -= length;
    return true;
}

static bool take_any_of(Word *word, const char *characters) {
    if (word->length == 0 || !strchr(characters, word->text[word->length - 1])) {
        return false;
    }
    word->length--;
    return true;
}

// Takes a piece's letter, in either case, or its figurine from the end of a word.
static Role take_role(Word *word) {
    const char *end = word->text + word->length;
    Role role = word->length > 0 ? piece_role(piece_from_letter(end[-1])) : NO_ROLE;
    if (role != NO_ROLE) {
        word->length--;
    } else if (word->length >= FIGURINE_LENGTH) {
        role = figurine_role(end - FIGURINE_LENGTH);
        word->length -= role != NO_ROLE ? FIGURINE_LENGTH : 0;
    }
    return role;
}

// The word is read from its end. A small letter is a file wherever it can be one.
bool move_pattern_read(Word word, int size, MovePattern *pattern) {
    while (take_any_of(&word, "+#!?") || take_ending(&word, "e.p.")) {
    }
    pattern->promotion = take_role(&word);
    if (pattern->promotion != NO_ROLE) {
        take_any_of(&word, "=");
    }
    pattern->to = coordinates_take_square(&word, size);
    if (!take_any_of(&word, "x-:")) {
        take_ending(&word, "×");
    }
    pattern->from_rank = coordinates_take_rank(&word, size);
    pattern->from_file = coordinates_take_file(&word, size);
    pattern->role = take_role(&word);
    if (pattern->role == NO_ROLE && (pattern->from_file < 0 || pattern->from_rank < 0)) {
        pattern->role = PAWN;
    }
    return pattern->to != NO_SQUARE && word.length == 0;
}

bool move_pattern_fits(const MovePattern *pattern, const Position *position, Square from) {
    // A pawn's capture always names its file.
    bool is_step = pattern->role == PAWN && pattern->from_file < 0;
    int file = is_step ? file_of(pattern->to) : pattern->from_file;
    return (pattern->role == NO_ROLE || pattern->role == piece_role(position->squares[from])) &&
           (file < 0 || file == file_of(from)) &&
           (pattern->from_rank < 0 || pattern->from_rank == rank_of(from));
}
