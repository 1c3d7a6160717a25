// Explains why a move is illegal. It runs only after a move has failed, so it need not be fast.
#include "base/numbers.h"
#include "core/rules.h"
#include "notation/move_pattern.h"
#include "notation/san.h"

static Square king_home(Color color) {
    return square_at('e' - 'a', color == WHITE ? 0 : 7);
}

// Whether a pattern asks to castle, as O-O or O-O-O or as the king's two steps.
static bool castling_is_meant(const Position *position, const MovePattern *pattern) {
    Square home = king_home(position->side);
    return pattern->is_castling ||
           (position->rules->has_castling && abs(pattern->to - home) == 2 &&
            position->squares[home] == piece_of(position->side, KING) && pattern->from_rank >= 0 &&
            pattern->from_file >= 0 && move_pattern_fits(pattern, position, home));
}

static bool is_unsafe_for_king(Position position, Square square) {
    position.squares[king_home(position.side)] = NO_PIECE;
    position.squares[square] = piece_of(position.side, KING);
    return position.rules->in_check(&position);
}

// The rule of chess that forbids the castling, or NULL if there is none.
static const char *castling_obstacle(const Position *position, const MovePattern *pattern) {
    Square home = king_home(position->side);
    int step = pattern->to > home ? 1 : -1;
    int right = (step > 0 ? CASTLE_WHITE_SHORT : CASTLE_WHITE_LONG) << 2 * position->side;
    if (!(position->castling & right)) {
        return "the right to castle on that side is lost";
    }
    for (Square square = home + step; file_of(square) % 7 != 0; square += step) {
        if (position->squares[square] != NO_PIECE) {
            return "castling needs empty squares between the king and the rook";
        }
    }
    if (position->rules->in_check(position)) {
        return "you cannot castle out of check";
    }
    if (is_unsafe_for_king(*position, home + step)) {
        return "you cannot castle through check";
    }
    return is_unsafe_for_king(*position, pattern->to) ? "you cannot castle into check" : NULL;
}

// Whether the men stand as for a capture en passant.
static bool en_passant_is_meant(const Position *position, Move move) {
    Color side = position->side;
    Square victim = move.to - pawn_step(side);
    return position->squares[move.from] == piece_of(side, PAWN) &&
           rank_of(move.to) == (side == WHITE ? 5 : 2) && abs(victim - move.from) == 1 &&
           position->squares[victim] == piece_of(opponent_of(side), PAWN) &&
           position->squares[move.to] == NO_PIECE;
}

static bool en_passant_exposes_king(const Position *position, Move move) {
    Position after = *position;
    after.squares[move.to] = after.squares[move.from];
    after.squares[move.from] = after.squares[move.to - pawn_step(after.side)] = NO_PIECE;
    return after.rules->in_check(&after);
}

// The rule that forbids such a capture where the position has no right to it.
static const char *en_passant_obstacle(const Position *position) {
    if (!position->rules->has_series) {
        return "en passant is allowed only right after the pawn's double step";
    }
    return position->played > 0 ? "en passant is allowed only on the first move of a series"
                                : "en passant takes only a pawn whose double step was its one "
                                  "move in the last series";
}

enum { MAX_CHOICES_SHOWN = 12 };

// By square, and then from the greatest promotion down.
static int compare_choices(const void *first, const void *second) {
    const Move *a = first;
    const Move *b = second;
    return a->from != b->from ? a->from - b->from
           : a->to != b->to   ? a->to - b->to
                              : b->promotion - a->promotion;
}

static bool refuse_with_choices(const Position *position, Language language, const char *cause,
                                const MoveList *moves, Error *error) {
    MoveList sorted = *moves;
    qsort(sorted.moves, (size_t)sorted.count, sizeof(Move), compare_choices);
    char choices[MAX_CHOICES_SHOWN * (sizeof(MoveText) + 4)] = "";
    char *end = choices;
    int shown = min_int(moves->count, MAX_CHOICES_SHOWN);
    for (int i = 0; i < shown; i++) {
        MoveText san;
        if (!san_write(position, sorted.moves[i], &san, error)) {
            return false;
        }
        language_translate(language, &san);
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

bool refuse_unreadable(const Position *position, Error *error) {
    int size = position->rules->size;
    return FAIL(error, "not a move in SAN (Nf3) or coordinates (g1f3) on a board from a1 to %s",
                square_name(square_at(size - 1, size - 1)).text);
}

bool refuse_ambiguous(const Position *position, const MovePattern *pattern,
                      const MoveList *candidates, Error *error) {
    bool lacks_promotion = pattern->promotion == NO_ROLE && candidates->moves[0].promotion;
    return refuse_with_choices(position, pattern->language,
                               lacks_promotion ? "choose the promotion" : "ambiguous", candidates,
                               error);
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

static bool refuse_early_check(const Position *position, Error *error) {
    bool may_mate = position->rules->early_check == EARLY_CHECK_IF_MATE;
    return FAIL(error, "a check is allowed only on move %d of this series, %s", position->number,
                may_mate ? "unless it mates" : "even if it mates");
}

static bool refuse_for(const Position *position, Refusal refusal, const MoveList *legal,
                       Language language, Error *error) {
    if (refusal == REFUSAL_MUST_CAPTURE) {
        return refuse_with_choices(position, language, "you must capture", legal, error);
    }
    if (refusal == REFUSAL_EARLY_CHECK) {
        return refuse_early_check(position, error);
    }
    if (position->rules->in_check(position)) {
        return refuse_with_choices(position, language, "your king must get out of check", legal,
                                   error);
    }
    return FAIL(error, "that would put your king in check");
}

// A position drops the right to a capture en passant that is illegal, so an exposed king or an
// early check is found by trying the capture with that right.
static bool refuse_en_passant(const Position *position, Move move, const MoveList *legal,
                              Language language, Error *error) {
    Position entitled = *position;
    entitled.en_passant = (uint8_t)(1 << file_of(move.to));
    MoveList captures;
    if (!position_moves(&entitled, move.to, &captures, error)) {
        return false;
    }
    if (position->played > 0 || move_list_has(&captures, move)) {
        return FAIL(error, "%s", en_passant_obstacle(position));
    }
    bool is_unsafe = en_passant_exposes_king(position, move);
    return refuse_for(position, is_unsafe ? REFUSAL_EXPOSES_KING : REFUSAL_EARLY_CHECK, legal,
                      language, error);
}

// Of the pieces that the pattern could mean, the one that comes nearest to a legal move gives the
// reason.
static bool refuse_pieces(const Position *position, const MovePattern *pattern,
                          const MoveList *legal, Error *error) {
    Refusal nearest = REFUSAL_UNREACHABLE;
    Square meant = NO_SQUARE;
    for (Square from = 0; from < SQUARE_COUNT; from++) {
        if (!move_pattern_fits(pattern, position, from)) {
            continue;
        }
        Move move = move_of(from, pattern->to, NO_ROLE);
        if (en_passant_is_meant(position, move)) {
            return refuse_en_passant(position, move, legal, pattern->language, error);
        }
        Refusal refusal = position->rules->refusal(position, move);
        nearest = refusal > nearest ? refusal : nearest;
        meant = from;
    }
    return nearest == REFUSAL_UNREACHABLE
               ? refuse_unreachable(position, pattern, meant, error)
               : refuse_for(position, nearest, legal, pattern->language, error);
}

static bool refuse_castling(const Position *position, const MovePattern *pattern, Error *error) {
    if (!position->rules->has_castling) {
        return FAIL(error, "there is no castling in %s", position->rules->title);
    }
    const char *obstacle = castling_obstacle(position, pattern);
    return obstacle ? FAIL(error, "%s", obstacle) : refuse_early_check(position, error);
}

// `legal` is the same move with another promotion, or with none.
static bool refuse_promotion(const Position *position, Role promotion, Move legal, Error *error) {
    if (legal.promotion == NO_ROLE) {
        return FAIL(error, "only a pawn that reaches the last rank promotes");
    }
    return promotion == PAWN || promotion == KING
               ? FAIL(error, "a pawn cannot promote to a %s", role_name(promotion))
               : refuse_early_check(position, error);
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
            return refuse_promotion(position, pattern->promotion, move, error);
        }
    }
    return castling_is_meant(position, pattern) ? refuse_castling(position, pattern, error)
                                                : refuse_pieces(position, pattern, &legal, error);
}

bool refusal_suggests_chess(const Position *position, const MovePattern *pattern) {
    for (Square from = 0; from < SQUARE_COUNT; from++) {
        Move move = move_of(from, pattern->to, NO_ROLE);
        if (move_pattern_fits(pattern, position, from) &&
            position->rules->refusal(position, move) == REFUSAL_MUST_CAPTURE) {
            return true;
        }
    }
    return pattern->is_castling && position->rules->has_compulsory_captures;
}
