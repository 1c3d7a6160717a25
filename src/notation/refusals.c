#include "notation/refusals.h"

#include "base/numbers.h"
#include "notation/san.h"

enum { MAX_CHOICES_SHOWN = 12 };

static bool refuse_with_choices(const Position *position, const char *cause, const MoveList *moves,
                                Error *error) {
    char choices[MAX_CHOICES_SHOWN * (sizeof(MoveText) + 4)] = "";
    char *end = choices;
    int shown = min_int(moves->count, MAX_CHOICES_SHOWN);
    for (int i = 0; i < shown; i++) {
        MoveText san;
        if (!san_write(position, moves->moves[i], &san, error)) {
            return false;
        }
        if (i > 0) {
            end = stpcpy(end, i == moves->count - 1 ? " or " : ", ");
        }
        end = stpcpy(end, san.text);
    }
    if (shown < moves->count) {
        return FAIL(error, "%s: %s or %d more", cause, choices, moves->count - shown);
    }
    return FAIL(error, "%s: %s", cause, choices);
}

bool refuse_unreadable(const Position *position, Word word, Error *error) {
    int size = position->rules->size;
    if (strncmp(word.text, "O-O", 3) == 0 || strncmp(word.text, "0-0", 3) == 0) {
        return FAIL(error, "there is no castling in %s", position->rules->title);
    }
    return FAIL(error, "not a move in SAN (Nf3) or coordinates (g1f3) on a board from a1 to %s",
                square_name(square_at(size - 1, size - 1)).text);
}

bool refuse_ambiguous(const Position *position, const MovePattern *pattern,
                      const MoveList *candidates, Error *error) {
    bool lacks_promotion = pattern->promotion == NO_ROLE && candidates->moves[0].promotion;
    return refuse_with_choices(position, lacks_promotion ? "choose the promotion" : "ambiguous",
                               candidates, error);
}

// `meant` is a piece that the pattern could mean, or NO_SQUARE.
static bool refuse_unreachable(const Position *position, const MovePattern *pattern, Square meant,
                               Error *error) {
    const char *side = color_name(position->side);
    const char *role = role_name(pattern->role);
    SquareName to = square_name(pattern->to);
    if (pattern->from_file >= 0 && pattern->from_rank >= 0) {
        SquareName from = square_name(square_at(pattern->from_file, pattern->from_rank));
        return meant == NO_SQUARE
                   ? FAIL(error, "%s has no %s on %s", side, role, from.text)
                   : FAIL(error, "the %s on %s cannot move to %s",
                          role_name(piece_role(position->squares[meant])), from.text, to.text);
    }
    if (pattern->role == PAWN && !strchr(position->rules->start_fen, 'P')) {
        return FAIL(error, "name the piece with a capital K, Q, R, B or N, or give both squares");
    }
    return FAIL(error, "%s has no %s that can move to %s", side, role, to.text);
}

static bool refuse_for(const Position *position, Refusal refusal, const MoveList *legal,
                       Error *error) {
    if (refusal == REFUSAL_MUST_CAPTURE) {
        return refuse_with_choices(position, "you must capture", legal, error);
    }
    if (refusal == REFUSAL_EARLY_CHECK) {
        return FAIL(error, "a check is allowed only on move %d of this series, unless it mates",
                    position->number);
    }
    if (position->rules->in_check(position)) {
        return refuse_with_choices(position, "your king must get out of check", legal, error);
    }
    return FAIL(error, "that would put your king in check");
}

// Of the pieces that the pattern could mean, the one that comes nearest to being legal explains.
static bool refuse_pieces(const Position *position, const MovePattern *pattern,
                          const MoveList *legal, Error *error) {
    Refusal nearest = REFUSAL_UNREACHABLE;
    Square meant = NO_SQUARE;
    for (Square from = 0; from < SQUARE_COUNT; from++) {
        Piece piece = position->squares[from];
        if (piece != NO_PIECE && piece_color(piece) == position->side &&
            move_pattern_fits(pattern, position, from)) {
            Refusal refusal =
                position->rules->refusal(position, move_of(from, pattern->to, NO_ROLE));
            nearest = refusal > nearest ? refusal : nearest;
            meant = from;
        }
    }
    return nearest == REFUSAL_UNREACHABLE ? refuse_unreachable(position, pattern, meant, error)
                                          : refuse_for(position, nearest, legal, error);
}

static bool refuse_finished(const Position *position, Error *error) {
    Outcome outcome;
    if (!position->rules->outcome(position, &outcome, error)) {
        return false;
    }
    if (outcome.result == RESULT_NONE) {
        return FAIL(error, "no move is played after series %d", MAX_SERIES);
    }
    return FAIL(error, "the game is over: %s %s", result_phrase(outcome.result),
                reason_phrase(outcome.reason));
}

bool refuse_illegal(const Position *position, const MovePattern *pattern, Error *error) {
    MoveList legal;
    if (!position_moves(position, NO_SQUARE, &legal, error)) {
        return false;
    }
    if (legal.count == 0) {
        return refuse_finished(position, error);
    }
    for (int i = 0; i < legal.count; i++) {
        Move move = legal.moves[i];
        if (move.to == pattern->to && move_pattern_fits(pattern, position, move.from)) {
            return move.promotion ? FAIL(error, "a pawn cannot promote to a pawn")
                                  : FAIL(error, "only a pawn that reaches the last rank promotes");
        }
    }
    return refuse_pieces(position, pattern, &legal, error);
}
