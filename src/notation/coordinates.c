#include "notation/coordinates.h"

MoveText coordinates_write(Move move) {
    MoveText written = {{0}};
    char *end = stpcpy(written.text, square_name(move.from).text);
    end = stpcpy(end, square_name(move.to).text);
    if (move.promotion != NO_ROLE) {
        *end = piece_letter(piece_of(BLACK, (Role)move.promotion));
    }
    return written;
}

int coordinates_take_file(Word *word, int size) {
    int file = word->length > 0 ? word->text[word->length - 1] - 'a' : -1;
    if (file < 0 || file >= size) {
        return -1;
    }
    word->length--;
    return file;
}

int coordinates_take_rank(Word *word, int size) {
    int start = word->length;
    while (start > 0 && is_digit(word->text[start - 1])) {
        start--;
    }
    Word digits = {word->text + start, word->length - start};
    int number;
    if (!word_to_number(digits, size, &number) || digits.text[0] == '0') {
        return -1;
    }
    word->length = start;
    return number - 1;
}

Square coordinates_take_square(Word *word, int size) {
    Word rest = *word;
    int rank = coordinates_take_rank(&rest, size);
    int file = coordinates_take_file(&rest, size);
    if (rank < 0 || file < 0) {
        return NO_SQUARE;
    }
    *word = rest;
    return square_at(file, rank);
}
