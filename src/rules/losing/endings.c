#include "rules/losing/endings.h"

#include "rules/losing/cage.h"

static Bits64 bishops_of(const LosingBoard *board, Color color) {
    return board->men.diagonal & ~board->men.straight & board->men.colors[color];
}

// The squares of the one shade that all of `men` stand on, or none.
static Bits64 common_shade(Bits64 men) {
    if (!(men & BITS64_DARK)) {
        return men ? ~BITS64_DARK : 0;
    }
    return men & ~BITS64_DARK ? 0 : BITS64_DARK;
}

static bool has_bishop_move(const LosingBoard *board, Color color) {
    Bits64 bishops = bishops_of(board, color);
    Bits64 neighbours = pawns64_attacks(bishops, WHITE) | pawns64_attacks(bishops, BLACK);
    return (neighbours & ~losing_occupied(board)) != 0;
}

static bool only_shuffles_bishops(const LosingBoard *board, Color color) {
    Bits64 pawns = board->men.pawns & board->men.colors[color];
    return !(pawns64_advance(pawns, color) & ~board->men.pawns) && has_bishop_move(board, color);
}

bool losing_is_dead(const LosingBoard *board) {
    const Planes *men = &board->men;
    if (men->knights | men->straight | men->kings) {
        return false;
    }
    // On opposite shades nothing can ever be taken, except en passant.
    Bits64 shades = common_shade(men->colors[WHITE]) | common_shade(men->colors[BLACK]);
    return shades == BITS64_ALL && board->en_passant == NO_SQUARE &&
           only_shuffles_bishops(board, WHITE) && only_shuffles_bishops(board, BLACK);
}

// A knight changes shade with each move, so only one of two lone knights can ever take the other.
static Color knight_duel_winner(const LosingBoard *board) {
    return common_shade(board->men.knights) ? board->side : opponent_of(board->side);
}

bool losing_can_win(const LosingBoard *board, Color color) {
    Bits64 enemies = board->men.colors[opponent_of(color)];
    if (losing_occupied(board) == board->men.knights && bits64_count(board->men.knights) == 2) {
        return color == knight_duel_winner(board);
    }
    Bits64 enemy_shade = common_shade(enemies);
    Bits64 untouchable = bishops_of(board, color) & ~enemy_shade;
    if (enemies == bishops_of(board, opponent_of(color)) && enemy_shade && untouchable) {
        return cage_is_possible(board, color, untouchable);
    }
    return true;
}
