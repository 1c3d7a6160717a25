#include "series/training/starts.h"

#include "base/array.h"
#include "notation/fen.h"

enum {
    USUAL_PERCENT = 20,
    THINNED_PERCENT = 12, // of the others
    ARMY_RANKS = 7,
    KING_RANKS = 3,
    MOST_RANDOM_SERIES = 3,
};

static void swap_squares(Position *position, Square a, Square b) {
    Piece piece = position->squares[a];
    position->squares[a] = position->squares[b];
    position->squares[b] = piece;
}

// Gives White's army another mix: runs of its men become one other kind, the weaker more often.
static void remix_army(Position *position, Random *random) {
    static const Role KINDS[] = {KNIGHT, KNIGHT, KNIGHT, BISHOP, BISHOP, ROOK, ROOK, QUEEN};
    enum { RUN = 8, CHANGED_ONE_IN = 3 };
    for (Square first = 0; first < square_at(0, ARMY_RANKS); first += RUN) {
        Piece piece = piece_of(WHITE, KINDS[random_below(random, COUNT_OF(KINDS))]);
        bool changes = random_below(random, CHANGED_ONE_IN) == 0;
        for (Square square = first; square < first + RUN && changes; square++) {
            if (piece_role(position->squares[square]) != KING) {
                position->squares[square] = piece;
            }
        }
    }
}

// Shuffles White's army by whole ranks or by single men, and puts the king somewhere at the back.
static void shuffle_army(Position *position, Random *random) {
    bool is_by_men = random_below(random, 2);
    for (Square square = 0; square < square_at(0, ARMY_RANKS) && is_by_men; square++) {
        swap_squares(position, square, random_below(random, square + 1));
    }
    for (int swaps = random_below(random, ARMY_RANKS); swaps > 0 && !is_by_men; swaps--) {
        int ranks[] = {random_below(random, ARMY_RANKS), 0};
        ranks[1] = random_below(random, ARMY_RANKS);
        for (int file = 0; file < 16; file++) {
            swap_squares(position, square_at(file, ranks[0]), square_at(file, ranks[1]));
        }
    }
    Square king = 0;
    while (position->squares[king] != piece_of(WHITE, KING)) {
        king++;
    }
    // A corner, the back rank or the back ranks. The network sees both wings alike.
    static const int PLACES[] = {1, 16, 16, 16 * KING_RANKS};
    swap_squares(position, king,
                 random_below(random, PLACES[random_below(random, COUNT_OF(PLACES))]));
}

// Sparse boards never arise from full arrays, but people set them up.
static void thin_armies(Position *position, Random *random) {
    enum { ONE_IN = 256 };
    int kept = 4 << random_below(random, 6);
    int kept_of[2] = {kept + random_below(random, kept), kept + random_below(random, kept)};
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position->squares[square];
        if (piece_role(piece) != KING &&
            random_below(random, ONE_IN) >= kept_of[piece_color(piece)]) {
            position->squares[square] = NO_PIECE;
        }
    }
}

static Position choose_array(const Rules *rules, Random *random) {
    Position start = fen_start_position(rules);
    if (rules->size == 8 || random_below(random, 100) < USUAL_PERCENT) {
        return start;
    }
    if (random_below(random, 3) > 0) {
        remix_army(&start, random);
    }
    shuffle_army(&start, random);
    for (Square square = 0; square < square_at(0, ARMY_RANKS); square++) {
        start.squares[square ^ square_at(0, 15)] =
            piece_of(BLACK, piece_role(start.squares[square]));
    }
    if (random_below(random, 100) < THINNED_PERCENT) {
        thin_armies(&start, random);
    }
    return start;
}

bool training_start_choose(const Rules *rules, Random *random, Position *start, Error *error) {
    MoveList moves;
    moves.count = 0;
    while (moves.count == 0) {
        *start = choose_array(rules, random);
        int last = 1 + random_below(random, MOST_RANDOM_SERIES);
        bool goes_on = rules->validate(start, &(Error){""});
        while (goes_on) {
            if (!position_moves(start, NO_SQUARE, &moves, error)) {
                return false;
            }
            goes_on = moves.count > 0 && start->number <= last;
            if (goes_on) {
                rules->play(start, moves.moves[random_below(random, moves.count)]);
            }
        }
    }
    return true;
}
