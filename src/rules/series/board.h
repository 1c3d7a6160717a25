// The board of the series games, on 256-bit bitboards: copy-make moves, and attacks. Progressive
// chess uses the corner from a1 to h8.
#pragma once

#include <xxhash.h>

#include "board/attacks256.h"
#include "core/rules.h"

// One bitboard for each colour and kind of piece. A king is in its colour's bitboard only.
typedef struct SeriesMen {
    Bitboard256 colors[2];
    Bitboard256 pawns;
    Bitboard256 knights;
    Bitboard256 diagonal; // bishops and queens
    Bitboard256 straight; // rooks and queens
} SeriesMen;

typedef struct SeriesBoard {
    SeriesMen men;
    const Rules *rules;
    Square kings[2];
    Color side;
    int series; // its number, which is also its length in moves
    int played; // the moves of it that have been made
    uint8_t castling;
    uint8_t en_passant; // as in a Position, but a capture need not be possible
} SeriesBoard;

// The position must have one king a side.
SeriesBoard series_board_of(const Position *position);

// Whether the king of `color` is attacked.
bool series_in_check(const SeriesBoard *board, Color color);

// Whether no sequence of moves can end in mate, as docs/rules.md defines it.
bool series_is_dead(const SeriesBoard *board);

// The part of series_move_piece that handles en passant, the castling rook and castling rights.
void series_prepare_special(SeriesBoard *board, Move move);

// The transposition key: a hash of the pieces and rights. It tells positions within one series
// apart, and leaves out the side to move and the moves left.
static inline uint64_t series_key(const SeriesBoard *board) {
    uint64_t rights =
        (uint64_t)(board->played == 0) << 16 | (uint64_t)board->castling << 8 | board->en_passant;
    return XXH3_64bits_withSeed(&board->men, sizeof board->men,
                                board->en_passant ? rights : board->castling);
}

static inline int series_moves_left(const SeriesBoard *board) {
    return board->series - board->played;
}

static inline bool series_is_last_move(const SeriesBoard *board) {
    return series_moves_left(board) == 1;
}

// The squares that belong to the variant's board.
ALWAYS_INLINE Bitboard256 series_inside(const SeriesBoard *board) {
    return tables256.inside[board->rules->size == 16];
}

ALWAYS_INLINE Bitboard256 series_occupied(const SeriesBoard *board) {
    return bb256_or(board->men.colors[WHITE], board->men.colors[BLACK]);
}

ALWAYS_INLINE Bitboard256 series_enemies(const SeriesBoard *board) {
    return board->men.colors[opponent_of(board->side)];
}

ALWAYS_INLINE Square series_enemy_king(const SeriesBoard *board) {
    return board->kings[opponent_of(board->side)];
}

// The squares beside the king of `color` that its own pieces leave free, attacked or not.
ALWAYS_INLINE Bitboard256 series_flights(const SeriesBoard *board, Color color) {
    return bb256_and(tables256.king[board->kings[color]],
                     bb256_without(series_inside(board), board->men.colors[color]));
}

// Whether nothing has been captured, and no pawn has moved, since an earlier board.
ALWAYS_INLINE bool series_is_quiet_since(const SeriesBoard *earlier, const SeriesBoard *board) {
    return bb256_count(series_occupied(board)) == bb256_count(series_occupied(earlier)) &&
           !bb256_any(bb256_without(earlier->men.pawns, board->men.pawns));
}

// The pieces of both colours that slide in a direction.
ALWAYS_INLINE const Bitboard256 *series_sliders(const SeriesBoard *board, int direction) {
    return direction_is_diagonal(direction) ? &board->men.diagonal : &board->men.straight;
}

// For a square that is not empty.
static inline Role series_role_at(const SeriesBoard *board, Square square) {
    static const uint8_t BY_KIND[] = {KING, PAWN, KNIGHT, [4] = BISHOP, [8] = ROOK, [12] = QUEEN};
    const SeriesMen *men = &board->men;
    return (Role)
        BY_KIND[bb256_has(&men->pawns, square) | bb256_has(&men->knights, square) << 1 |
                bb256_has(&men->diagonal, square) << 2 | bb256_has(&men->straight, square) << 3];
}

static inline Piece series_piece_at(const SeriesBoard *board, Square square) {
    bool is_black = bb256_has(&board->men.colors[BLACK], square);
    if (!is_black && !bb256_has(&board->men.colors[WHITE], square)) {
        return NO_PIECE;
    }
    return piece_of(is_black ? BLACK : WHITE, series_role_at(board, square));
}

ALWAYS_INLINE Bitboard256 series_men_of(const SeriesBoard *board, Color color, Role role) {
    const SeriesMen *men = &board->men;
    Bitboard256 pieces = role == PAWN     ? men->pawns
                         : role == KNIGHT ? men->knights
                         : role == BISHOP ? bb256_without(men->diagonal, men->straight)
                         : role == ROOK   ? bb256_without(men->straight, men->diagonal)
                         : role == QUEEN  ? bb256_and(men->diagonal, men->straight)
                                          : tables256.square[board->kings[color]];
    return bb256_and(pieces, men->colors[color]);
}

// Empties the squares of `cleared`, and then puts a piece on `square`.
ALWAYS_INLINE void series_men_put(SeriesMen *men, Bitboard256 cleared, Piece piece, Square square) {
    const Bitboard256 put[2] = {BB256_NONE, tables256.square[square]};
    Role role = piece_role(piece);
    for (Color color = WHITE; color <= BLACK; color++) {
        men->colors[color] = bb256_or(bb256_without(men->colors[color], cleared),
                                      put[piece != NO_PIECE && piece_color(piece) == color]);
    }
    men->pawns = bb256_or(bb256_without(men->pawns, cleared), put[role == PAWN]);
    men->knights = bb256_or(bb256_without(men->knights, cleared), put[role == KNIGHT]);
    men->diagonal = bb256_or(bb256_without(men->diagonal, cleared), put[role_slides(role, true)]);
    men->straight = bb256_or(bb256_without(men->straight, cleared), put[role_slides(role, false)]);
}

// Makes a move on the board, and leaves the turn as it is.
ALWAYS_INLINE void series_move_piece(SeriesBoard *board, Move move) {
    Role role = series_role_at(board, move.from);
    if (role == PAWN || board->castling || board->en_passant) {
        series_prepare_special(board, move);
    }
    Bitboard256 cleared = bb256_or(tables256.square[move.from], tables256.square[move.to]);
    Piece arriving = piece_of(board->side, move.promotion ? (Role)move.promotion : role);
    series_men_put(&board->men, cleared, arriving, move.to);
    if (role == KING) {
        board->kings[board->side] = move.to;
    }
}

// Advances the series by one move. A check always ends it, wherever one is legal.
static inline void series_count_move(SeriesBoard *board, bool gives_check) {
    if (gives_check || series_is_last_move(board)) {
        board->side = opponent_of(board->side);
        board->series++;
        board->played = 0;
    } else {
        board->played++;
    }
}

ALWAYS_INLINE void series_play(SeriesBoard *board, Move move, bool gives_check) {
    series_move_piece(board, move);
    series_count_move(board, gives_check);
}

// Plays a move of which it is not yet known whether it checks.
void series_play_any(SeriesBoard *board, Move move);

typedef struct Castling {
    uint8_t right;
    Color color;
    Move king;
    Move rook; // it lands on the square that the king crosses
} Castling;

enum { CASTLING_COUNT = 4 };

// A square's two hexadecimal digits are its rank and its file.
static const Castling CASTLINGS[CASTLING_COUNT] = {
    {CASTLE_WHITE_SHORT, WHITE, {0x04, 0x06}, {0x07, 0x05}},
    {CASTLE_WHITE_LONG, WHITE, {0x04, 0x02}, {0x00, 0x03}},
    {CASTLE_BLACK_SHORT, BLACK, {0x74, 0x76}, {0x77, 0x75}},
    {CASTLE_BLACK_LONG, BLACK, {0x74, 0x72}, {0x70, 0x73}},
};

// The pieces of both colours that attack a square, with `occupied` as the blockers.
ALWAYS_INLINE Bitboard256 series_attackers(const SeriesBoard *board, Square square,
                                           Bitboard256 occupied) {
    const SeriesMen *men = &board->men;
    Bitboard256 pawns = bb256_or(bb256_and(tables256.pawn[BLACK][square], men->colors[WHITE]),
                                 bb256_and(tables256.pawn[WHITE][square], men->colors[BLACK]));
    Bitboard256 kings =
        bb256_or(tables256.square[board->kings[WHITE]], tables256.square[board->kings[BLACK]]);
    Bitboard256 steppers = bb256_or(bb256_and(pawns, men->pawns),
                                    bb256_or(bb256_and(tables256.knight[square], men->knights),
                                             bb256_and(tables256.king[square], kings)));
    Bitboard256 sliders =
        bb256_or(bb256_and(attacks256_lines(square, occupied, false), men->straight),
                 bb256_and(attacks256_lines(square, occupied, true), men->diagonal));
    return bb256_or(steppers, sliders);
}

// The squares that `color` attacks. Sliders see through the other king, since it may step aside.
ALWAYS_INLINE Bitboard256 series_attacked_by(const SeriesBoard *board, Color color) {
    Bitboard256 empty = bb256_or(bb256_not(series_occupied(board)),
                                 tables256.square[board->kings[opponent_of(color)]]);
    Bitboard256 men = board->men.colors[color];
    Bitboard256 attacked = bb256_or(tables256.king[board->kings[color]],
                                    pawns256_attacks(bb256_and(men, board->men.pawns), color));
    FOR_EACH_DIRECTION(direction) {
        Bitboard256 sliders = bb256_and(men, *series_sliders(board, direction));
        attacked = bb256_or(attacked, bb256_slide(sliders, empty, LINE_STEPS[direction]));
    }
    return bb256_or(attacked, knights256_attacks(bb256_and(men, board->men.knights)));
}

// Whether the first piece beyond `from` in a direction is a slider of `color` that attacks it.
ALWAYS_INLINE bool series_is_aimed_at(const SeriesBoard *board, Square from, int direction,
                                      Color color) {
    Bitboard256 sliders = bb256_and(board->men.colors[color], *series_sliders(board, direction));
    if (!bb256_meet(sliders, tables256.rays[from][direction])) {
        return false;
    }
    Square blocker = ray256_blocker(from, series_occupied(board), direction);
    return bb256_meet(sliders, tables256.square[blocker]);
}

// The pieces of either colour that alone block a check to the king of `color`: its own are pinned,
// and the opponent's can give discovered check.
ALWAYS_INLINE Bitboard256 series_king_blockers(const SeriesBoard *board, Color color) {
    Square king = board->kings[color];
    Bitboard256 blockers = BB256_NONE;
    FOR_EACH_DIRECTION(direction) {
        Square blocker = ray256_blocker(king, series_occupied(board), direction);
        if (blocker != NO_SQUARE &&
            series_is_aimed_at(board, blocker, direction, opponent_of(color))) {
            blockers = bb256_or(blockers, tables256.square[blocker]);
        }
    }
    return blockers;
}

ALWAYS_INLINE bool series_is_attacked(const SeriesBoard *board, Square square, Color by) {
    return bb256_meet(series_attackers(board, square, series_occupied(board)),
                      board->men.colors[by]);
}

// Only progressive chess has pawns.
static inline bool square_promotes(Square square) {
    return rank_of(square) == 0 || rank_of(square) == 7;
}

ALWAYS_INLINE Bitboard256 promotion_rank256(Color color) {
    return rank256(color == WHITE ? 7 : 0);
}

// The pseudo-legal targets of a pawn of the side to move, without en passant.
ALWAYS_INLINE Bitboard256 series_pawn_targets(const SeriesBoard *board, Square from) {
    Color side = board->side;
    Bitboard256 occupied = series_occupied(board);
    Bitboard256 targets =
        bb256_and(tables256.pawn[side][from], board->men.colors[opponent_of(side)]);
    Square ahead = from + pawn_step(side);
    if (!bb256_has(&occupied, ahead)) {
        targets = bb256_or(targets, tables256.square[ahead]);
        if (rank_of(from) == (side == WHITE ? 1 : 6)) {
            Bitboard256 further = tables256.square[ahead + pawn_step(side)];
            targets = bb256_or(targets, bb256_without(further, occupied));
        }
    }
    return targets;
}

// The pseudo-legal targets of a piece of the side to move, without castling and en passant.
ALWAYS_INLINE Bitboard256 series_targets(const SeriesBoard *board, Square from) {
    Role role = series_role_at(board, from);
    if (role == PAWN) {
        return series_pawn_targets(board, from);
    }
    Bitboard256 attacked = attacks256(piece_of(board->side, role), from, series_occupied(board));
    return bb256_and(attacked, bb256_without(series_inside(board), board->men.colors[board->side]));
}
