#include "notation/move_reader.h"

#include "core/rules.h"
#include "notation/move_pattern.h"

enum { NO_SCORE = -1 };

static bool take_any(const char **text, const char *const *choices) {
    for (; *choices; choices++) {
        if (**text == **choices && strncmp(*text, *choices, strlen(*choices)) == 0) {
            *text += strlen(*choices);
            return true;
        }
    }
    return false;
}

// In half points.
static int take_score(const char **text) {
    static const char *const HALVES[] = {"1/2", "½", "0.5", "0,5", NULL};
    if (take_any(text, HALVES)) {
        return 1;
    }
    return **text == '0' || **text == '1' ? 2 * (*(*text)++ - '0') : NO_SCORE;
}

static bool take_dash(const char **text) {
    static const char *const DASHES[] = {"-", ":", "–", "—", "−", "‑", NULL};
    *text += blank_length(*text) * (**text != '\n' && **text != '\r');
    bool is_taken = take_any(text, DASHES);
    *text += blank_length(*text) * (**text != '\n' && **text != '\r');
    return is_taken;
}

static const char *past_scores(const char *text, Result *result) {
    bool may_stand_alone = text[0] != '0';
    int white = take_score(&text);
    if (white == NO_SCORE) {
        return NULL;
    }
    *result = white == 1 ? RESULT_DRAW : win_for(white == 2 ? WHITE : BLACK);
    const char *rest = text;
    if (take_dash(&rest) && take_score(&rest) == 2 - white) {
        return rest;
    }
    return white == 1 && may_stand_alone ? text : NULL;
}

int result_length(const char *text, Result *result) {
    if (text[0] == '*') {
        *result = RESULT_NONE;
        return 1;
    }
    // The usual way out, for a move number.
    if (text[0] == '1' && (text[1] == '.' || is_digit(text[1]))) {
        return 0;
    }
    bool is_bracketed = text[0] == '(';
    Result read;
    const char *end = past_scores(text + is_bracketed, &read);
    if (!end || (is_bracketed && *end++ != ')') || is_letter(*end) || is_digit(*end) ||
        *end == '-' || *end == '/') {
        return 0;
    }
    *result = read;
    return (int)(end - text);
}

static bool refuse_short(const Position *position, Error *error) {
    bool may_end_early = position->rules->early_check == EARLY_CHECK_ENDS_SERIES;
    return FAIL(error, "series %d ends after %d of its %d moves: too short, as %s",
                position->number, position->played, position->number,
                may_end_early ? "only a check ends a series early" : "a series is played in full");
}

bool numbering_take_number(Numbering *numbering, const Position *position, int number,
                           Error *error) {
    if (!position->rules->has_series) {
        return true;
    }
    if (position->played > 0 && number == position->number + 1) {
        return refuse_short(position, error);
    }
    if (number != position->number) {
        return FAIL(error, "expected series %d, not the number %d", position->number, number);
    }
    *numbering = (Numbering){number, position->played};
    return true;
}

static bool locate_in_series(int series, int index, Word word, Error *error) {
    return FAIL_AT(error, "series %d, move %d (%.*s)", series, index, WORD_SHOWN(word));
}

static bool refuse_long(const Numbering *numbering, Word word, Error *error) {
    if (numbering->length < numbering->series) {
        error_set(error, "too long, as the check on move %d ended the series", numbering->length);
    } else {
        error_set(error,
                  "too long, as the series has only %d move%s, and the next needs its number",
                  numbering->length, numbering->length > 1 ? "s" : "");
    }
    return locate_in_series(numbering->series, numbering->length + 1, word, error);
}

bool numbering_take_move(Numbering *numbering, const Position *position, Word word, Error *error) {
    if (numbering->series == 0 || numbering->series == position->number) {
        numbering->length++;
        return true;
    }
    // A move after a mate is refused for that better reason.
    Outcome outcome;
    return position->rules->outcome(position, &outcome, error) &&
           (outcome.result != RESULT_NONE || refuse_long(numbering, word, error));
}

bool numbering_locate(const Position *position, Word word, Error *error) {
    if (position->rules->has_series) {
        return locate_in_series(position->number, position->played + 1, word, error);
    }
    return FAIL_AT(error, "move %d%s %.*s", position->number, position->side == WHITE ? "." : "...",
                   WORD_SHOWN(word));
}

// Lists the legal moves that a pattern could mean.
static bool find_matches(const Position *position, const MovePattern *pattern, MoveList *moves,
                         Error *error) {
    if (!position_moves(position, pattern->to, moves, error)) {
        return false;
    }
    int matches = 0;
    for (int i = 0; i < moves->count; i++) {
        Move candidate = moves->moves[i];
        if (move_pattern_fits(pattern, position, candidate.from) &&
            (pattern->promotion == NO_ROLE || pattern->promotion == candidate.promotion)) {
            moves->moves[matches++] = candidate;
        }
    }
    moves->count = matches;
    return true;
}

// An R that fails as a rook may be the first sign of Italian, which is pointed out but not assumed.
static bool refuse_unmatched(const Position *position, Word word, Letters letters,
                             const MovePattern *pattern, Error *error) {
    bool may_be_italian = letters.chosen == ANY_LANGUAGE;
    letters.chosen = ITALIAN;
    MovePattern italian;
    MoveList moves;
    may_be_italian =
        may_be_italian &&
        move_pattern_read(word, position->rules->size, position->side, &letters, &italian) &&
        letters_check(&letters, error) && find_matches(position, &italian, &moves, error) &&
        moves.count > 0;
    refuse_illegal(position, pattern, error);
    if (may_be_italian) {
        Error cause = *error;
        error_set(error, "%s; if R is the king, choose Italian letters (--language)",
                  cause.message);
    }
    return false;
}

bool move_read_in(const Position *position, Word word, Letters *letters, Move *move, Error *error) {
    Letters before = *letters;
    MovePattern pattern;
    if (!move_pattern_read(word, position->rules->size, position->side, letters, &pattern)) {
        return word_is(word, "--") || word_is(word, "Z0")
                   ? FAIL(error, "a null move, and there is no passing in %s",
                          position->rules->title)
                   : refuse_unreadable(position, error);
    }
    MoveList moves;
    if (!letters_check(letters, error) || !find_matches(position, &pattern, &moves, error)) {
        return false;
    }
    if (moves.count == 0) {
        return refuse_unmatched(position, word, before, &pattern, error);
    }
    if (moves.count > 1 || moves.moves[0].promotion != pattern.promotion) {
        return refuse_ambiguous(position, &pattern, &moves, error);
    }
    *move = moves.moves[0];
    return true;
}

bool move_try(const Position *position, Word word, Letters *letters, Move *move) {
    MovePattern pattern;
    MoveList moves;
    Error unused;
    if (!move_pattern_read(word, position->rules->size, position->side, letters, &pattern) ||
        !find_matches(position, &pattern, &moves, &unused) || moves.count != 1) {
        return false;
    }
    *move = moves.moves[0];
    return true;
}

bool move_read(const Position *position, Word word, Move *move, Error *error) {
    return move_read_in(position, word, &(Letters){0}, move, error);
}

static const char SEPARATORS[] = ",;|";

static bool take_result(TypedMoves *typed, Word word) {
    int length = result_length(word.text, &(Result){RESULT_NONE});
    typed->rest = length >= word.length ? word.text + length : typed->rest;
    return length >= word.length;
}

// Takes a number that stands alone or ends with dots or another mark, which a move may follow at
// once.
static bool take_number(TypedMoves *typed, Word word, int *number) {
    int digits = (int)strspn(word.text, "0123456789");
    const char *after = word.text + digits;
    size_t marks = numbering_has_other_mark(after) ? 1 : strspn(after, ".");
    if ((marks == 0 && digits < word.length) ||
        !word_to_number((Word){word.text, digits}, MAX_COUNTER, number) || *number == 0) {
        return false;
    }
    typed->rest = after + marks;
    return true;
}

bool moves_next_word(TypedMoves *typed, const Position *position, Word *word, Error *error) {
    while ((*word = move_word_next(&typed->rest, SEPARATORS)).length > 0) {
        int number;
        if (take_result(typed, *word)) {
            continue;
        }
        if (take_number(typed, *word, &number)) {
            if (!numbering_take_number(&typed->numbering, position, number, error)) {
                return false;
            }
        } else if (!move_is_remark(*word)) {
            if (move_bracketed_promotion(typed->rest)) {
                word->length += 1 + move_word_next(&typed->rest, SEPARATORS).length;
            }
            return numbering_take_move(&typed->numbering, position, *word, error);
        }
    }
    return true;
}

bool moves_play_in(History *history, const char *text, Language language, Error *error) {
    const Position *position = &history->position;
    TypedMoves typed = {text, {language}};
    Word word;
    for (int index = 1; moves_next_word(&typed, position, &word, error); index++) {
        if (word.length == 0) {
            return true;
        }
        Move move = {0};
        if (!move_read_in(position, word, &typed.letters, &move, error) ||
            !history_play(history, move, error)) {
            return position->rules->has_series
                       ? numbering_locate(position, word, error)
                       : FAIL_AT(error, "move %d of the list (%.*s)", index, WORD_SHOWN(word));
        }
    }
    return false;
}

bool moves_play(History *history, const char *text, Error *error) {
    return moves_play_in(history, text, ANY_LANGUAGE, error);
}
