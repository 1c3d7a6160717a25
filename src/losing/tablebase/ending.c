#include "losing/tablebase/ending.h"

#include <string.h>

#include "losing/tablebase/tablebase.h"

int ending_pawns(const Ending *ending) {
    int pawns = 0;
    for (int i = 0; i < ending->count; i++) {
        pawns += piece_role(ending->men[i]) == PAWN;
    }
    return pawns;
}

bool ending_is_symmetric(const Ending *ending) {
    return ending_balance(ending) == 0;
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

bool ending_read(const char *name, Ending *ending, Error *error) {
    size_t length = strlen(name);
    size_t whites = strcspn(name, "vV");
    Ending men = {0};
    bool is_name = whites > 0 && whites + 1 < length && length <= MAX_TABLEBASE_MEN + 1;
    for (size_t i = 0; is_name && i < length; i++) {
        if (i != whites) {
            Role role = piece_role(piece_from_letter(name[i]));
            men.men[men.count++] = piece_of(i < whites ? WHITE : BLACK, role);
            is_name = role != NO_ROLE;
        }
    }
    if (!is_name) {
        return FAIL(error, "expected an ending of at most %d men, such as KBNvK, not \"%.40s\"",
                    MAX_TABLEBASE_MEN, name);
    }
    *ending = ending_normalised(men);
    return true;
}

// Adds men in every way that keeps them in order, and lists what is an Ending of that shape.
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

void endings_list(Ending endings[ENDING_COUNT]) {
    Ending *next = endings;
    for (int count = MIN_TABLEBASE_MEN; count <= MAX_TABLEBASE_MEN; count++) {
        for (int pawns = 0; pawns <= count; pawns++) {
            next = list_from(next, (Ending){0}, count, pawns);
        }
    }
}
