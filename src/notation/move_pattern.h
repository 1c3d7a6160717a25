// What a written move says before it is matched against a position, and why it matches no move.
#pragma once

#include "core/position.h"
#include "notation/letters.h"

typedef struct MovePattern {
    Role role;     // NO_ROLE in coordinates, where the origin is given whole
    int from_file; // -1 when not given
    int from_rank;
    Square to;
    Role promotion;
    bool is_castling;  // written as O-O or O-O-O, and not as the king's move
    Language language; // for the moves in an error message
} MovePattern;

// Reads SAN, long algebraic notation or coordinates, for `side` on a board `size` wide.
bool move_pattern_read(Word word, int size, Color side, Letters *letters, MovePattern *pattern);

// Whether `from` holds a piece of the side to move that the pattern could mean.
bool move_pattern_fits(const MovePattern *pattern, const Position *position, Square from);

// Whether a word only remarks on the move before it, as "e.p." and "mate" do.
bool move_is_remark(Word word);

// Whether a slash after a move separates it from the next, rather than giving a promotion as in
// "c8/Q".
bool move_ends_at_slash(const char *slash);

// Takes the next word of typed moves, as word_next does. Slashes separate words too.
Word move_word_next(const char **text, const char *separators);

enum { MAX_BRACKETED_PROMOTION = 4 };

// The length of a promotion such as "(Q)", with any space before it, at the start of `text`, or 0.
int move_bracketed_promotion(const char *text);

// The refuse_ functions put into words why a move is refused. Each sets the error and returns
// false. This one is for a word that is no move at all.
bool refuse_unreadable(const Position *position, Error *error);

// No legal move fits.
bool refuse_illegal(const Position *position, const MovePattern *pattern, Error *error);

// Whether a refused move breaks a rule that ordinary chess lacks. Unlike the others, it sets
// nothing.
bool refusal_suggests_chess(const Position *position, const MovePattern *pattern);

// Several legal moves fit, or the promotion is missing.
bool refuse_ambiguous(const Position *position, const MovePattern *pattern,
                      const MoveList *candidates, Error *error);
