#include "losing/tablebase/ending.h"

#include <string.h>

#include "base/array.h"

int ending_pawns(const Ending *ending) {
    int pawns = 0;
    for (int i = 0; i < ending->count; i++) {
        pawns += piece_role(ending->men[i]) == PAWN;
    }
    return pawns;
}

static char *write_side(char *next, const Ending *ending, Color color) {
    for (Role role = KING; role >= PAWN; role--) {
        for (int i = 0; i < ending->count; i++) {
            if (ending->men[i] == piece_of(color, role)) {
                *next++ = piece_letter(piece_of(WHITE, role));
            }
        }
    }
    return next;
}

EndingName ending_name(const Ending *ending) {
    EndingName name = {""};
    char *next = write_side(name.text, ending, WHITE);
    *next++ = 'v';
    write_side(next, ending, BLACK);
    return name;
}

Ending ending_normalised(Ending men) {
    Placement placement = {men};
    placement_normalise(&placement);
    return placement.ending;
}

Ending ending_of_board(const LosingBoard *board) {
    return ending_normalised(placement_of(board).ending);
}

bool ending_read(const char *name, Ending *ending, Error *error) {
    size_t length = strlen(name);
    size_t whites = strcspn(name, "vV");
    Ending men = {0};
    bool is_name = whites > 0 && whites + 1 < length && length <= MAX_TABLE_MEN + 1;
    for (size_t i = 0; is_name && i < length; i++) {
        if (i != whites) {
            Role role = piece_role(piece_from_letter(name[i]));
            men.men[men.count++] = piece_of(i < whites ? WHITE : BLACK, role);
            is_name = role != NO_ROLE;
        }
    }
    if (!is_name) {
        return FAIL(error, "expected an ending of at most %d men, such as KBNvK, not \"%.40s\"",
                    MAX_TABLE_MEN, name);
    }
    *ending = ending_normalised(men);
    return true;
}

// Extends `start` in every way that keeps the men in order, and lists the normalised endings with
// `count` men, of which `pawns` are pawns. Returns the end of the list.
static Ending *list_from(Ending *next, Ending start, int count, int pawns) {
    if (start.count == count) {
        int blacks = 0;
        for (int i = 0; i < count; i++) {
            blacks += piece_color(start.men[i]) == BLACK;
        }
        if (blacks > 0 && ending_balance(&start) >= 0) {
            *next++ = start;
        }
        return next;
    }
    for (Color color = WHITE; color <= BLACK; color++) {
        for (Role role = PAWN; role <= KING; role++) {
            Ending longer = start;
            Piece man = longer.men[longer.count++] = piece_of(color, role);
            if ((role == PAWN) == (start.count < pawns) &&
                (start.count == 0 || man_rank(man) >= man_rank(start.men[start.count - 1]))) {
                next = list_from(next, longer, count, pawns);
            }
        }
    }
    return next;
}

void endings_list(Ending endings[ALL_ENDINGS]) {
    Ending *next = endings;
    for (int count = MIN_TABLE_MEN; count <= MAX_TABLE_MEN; count++) {
        for (int pawns = 0; pawns <= count; pawns++) {
            next = list_from(next, (Ending){0}, count, pawns);
        }
    }
}

// Adds an ending, unless a side has no men and the game is over.
static void add_successor(EndingSuccessors *successors, Ending men) {
    int whites = 0;
    for (int i = 0; i < men.count; i++) {
        whites += piece_color(men.men[i]) == WHITE;
    }
    if (whites > 0 && whites < men.count) {
        successors->endings[successors->count++] = ending_normalised(men);
    }
}

static void add_promotions(EndingSuccessors *successors, const Ending *ending, Color color) {
    for (int man = 0; man < ending->count; man++) {
        for (Role role = KNIGHT; ending->men[man] == piece_of(color, PAWN) && role <= KING;
             role++) {
            Ending promoted = *ending;
            promoted.men[man] = piece_of(color, role);
            add_successor(successors, promoted);
        }
    }
}

void ending_find_successors(const Ending *ending, EndingSuccessors *successors) {
    successors->count = 0;
    for (int man = 0; man < ending->count; man++) {
        Ending taken = *ending;
        taken.men[man] = taken.men[--taken.count];
        add_successor(successors, taken);
        if (piece_role(ending->men[man]) != PAWN) { // no pawn stands on an end rank
            add_promotions(successors, &taken, opponent_of(piece_color(ending->men[man])));
        }
    }
    add_promotions(successors, ending, WHITE);
    add_promotions(successors, ending, BLACK);
}

static Piece man_of_rank(int rank) {
    for (Role role = PAWN;; role++) {
        for (Color color = WHITE; color <= BLACK; color++) {
            if (man_rank(piece_of(color, role)) == rank) {
                return piece_of(color, role);
            }
        }
    }
}

// The number grows with the count of men, and then with each man's rank from the last to the first.
// So each in turn is made as high as it can be.
Ending ending_of_number(int number) {
    Ending ending = {MAX_TABLE_MEN};
    memset(ending.men, man_of_rank(0), sizeof ending.men);
    while (ending_number(&ending) > number) {
        ending.men[--ending.count] = NO_PIECE;
    }
    for (int i = ending.count - 1; i >= 0; i--) {
        int rank = MAN_RANKS;
        do {
            ending.men[i] = man_of_rank(--rank);
        } while (ending_number(&ending) > number);
    }
    return ending;
}

EndingSet ending_set_up_to(int men) {
    Ending endings[ALL_ENDINGS];
    endings_list(endings);
    EndingSet set = {0};
    for (int i = 0; i < ALL_ENDINGS && endings[i].count <= men; i++) {
        ending_set_add(&set, &endings[i]);
    }
    return set;
}

bool ending_set_includes(const EndingSet *set, const EndingSet *subset) {
    Bitboard lacking = 0;
    for (int i = 0; i < COUNT_OF(set->words); i++) {
        lacking |= subset->words[i] & ~set->words[i];
    }
    return !lacking;
}

bool ending_set_lacks(const EndingSet *set, const EndingSet *wanted, Ending *missing) {
    for (int i = 0; i < COUNT_OF(set->words); i++) {
        Bitboard lacking = wanted->words[i] & ~set->words[i];
        if (lacking) {
            *missing = ending_of_number(i * 64 + bb_first(lacking));
            return true;
        }
    }
    return false;
}
