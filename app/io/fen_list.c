#include "io/fen_list.h"

#include "base/words.h"
#include "notation/fen.h"

bool fen_list_read(const Rules *rules, const char *line, Position *position, Error *error) {
    char unwrapped[MAX_WRAPPED_FEN];
    Word first = word_next(&(const char *){fen_unwrap(line, unwrapped)}, "");
    if (!memchr(first.text, '/', (size_t)first.length)) {
        return FAIL(error, "\"%.40s\" begins with no FEN; put # before a title or a comment", line);
    }
    return fen_read(rules, line, position, error);
}
