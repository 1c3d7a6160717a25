#include "rules/losing/endings.h"

#include "rules/losing/cage.h"

static Bitboard bishops_of(const LosingBoard *board, Color color) {
    return board->men.diagonal & ~board->men.straight & board->men.colors[color];
}

// The squares of the one shade that all of `men` stand on, or none.
static Bitboard common_shade(Bitboard men) {
    if (!(men & BB_DARK)) {
        return men ? ~BB_DARK : 0;
    }
    return men & ~BB_DARK ? 0 : BB_DARK;
}

static bool has_bishop_move(const LosingBoard *board, Color color) {
    Bitboard bishops = bishops_of(board, color);
    Bitboard neighbours = pawns64_attacks(bishops, WHITE) | pawns64_attacks(bishops, BLACK);
    return (neighbours & ~losing_occupied(board)) != 0;
}

static bool only_shuffles_bishops(const LosingBoard *board, Color color) {
    Bitboard pawns = board->men.pawns & board->men.colors[color];
    return !(pawns64_advance(pawns, color) & ~board->men.pawns) && has_bishop_move(board, color);
}

bool losing_is_dead(const LosingBoard *board) {
    const Planes *men = &board->men;
    if (men->knights | men->straight | men->kings) {
        return false;
    }
    // On opposite shades nothing can ever be taken, except en passant.
    Bitboard shades = common_shade(men->colors[WHITE]) | common_shade(men->colors[BLACK]);
    return shades == BB_ALL && board->en_passant == NO_SQUARE &&
           only_shuffles_bishops(board, WHITE) && only_shuffles_bishops(board, BLACK);
}

// A knight changes shade with each move, so only one of two lone knights can ever take the other.
static Color knight_duel_winner(const LosingBoard *board) {
    return common_shade(board->men.knights) ? board->side : opponent_of(board->side);
}

bool losing_can_win(const LosingBoard *board, Color color) {
    Bitboard enemies = board->men.colors[opponent_of(color)];
    if (losing_occupied(board) == board->men.knights && bb_count(board->men.knights) == 2) {
        return color == knight_duel_winner(board);
    }
    Bitboard enemy_shade = common_shade(enemies);
    Bitboard untouchable = bishops_of(board, color) & ~enemy_shade;
    if (enemies == bishops_of(board, opponent_of(color)) && enemy_shade && untouchable) {
        return cage_is_possible(board, color, untouchable);
    }
    return true;
}
