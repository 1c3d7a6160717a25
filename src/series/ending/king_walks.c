#include "series/ending/lines.h"

// The board after the king has made some captures, with the king where it began.
static SeriesBoard board_without(const KingWalks *walks, SeriesBoard board, int captured) {
    for (int man = 0; man < MAX_ENDING_MEN; man++) {
        Square square = walks->men[man];
        if (captured >> man & 1 && square != NO_SQUARE) {
            Square home = board.kings[board.side];
            series_move_piece(&board, move_of(home, square, NO_ROLE));
            series_move_piece(&board, move_of(square, home, NO_ROLE));
        }
    }
    return board;
}

// The captures that have been made once the king stands on a square.
static int captured_on(const KingWalks *walks, int captured, Square square) {
    return captured | (square == walks->men[0]) | (square == walks->men[1]) << 1;
}

static void add_moves(KingWalks *walks, int length, int captured, Bitboard256 targets) {
    Bitboard256 *reached = walks->reached[length];
    Bitboard256 enemies = series_enemies(&walks->boards[captured]);
    reached[captured] = bb256_or(reached[captured], bb256_without(targets, enemies));
    FOR_EACH_SQUARE(square, bb256_and(targets, enemies)) {
        bb256_add(&reached[captured_on(walks, captured, square)], square);
    }
}

void king_walks_start(KingWalks *walks, const EndingRequest *request) {
    SeriesBoard start = series_board_of(request->position);
    Bitboard256 men =
        bb256_without(series_enemies(&start), tables256.square[series_enemy_king(&start)]);
    *walks =
        (KingWalks){.men = {bb256_first(men), bb256_count(men) > 1 ? bb256_last(men) : NO_SQUARE},
                    .length = series_moves_left(&start)};
    Bitboard256 open[CAPTURE_SETS];
    for (int captured = 0; captured < CAPTURE_SETS; captured++) {
        walks->boards[captured] = board_without(walks, start, captured);
        open[captured] = lone_king_squares(&walks->boards[captured]);
    }
    Bitboard256 allowed = request->first_moves ? BB256_NONE : BB256_ALL;
    for (int i = 0; request->first_moves && i < request->first_moves->count; i++) {
        bb256_add(&allowed, request->first_moves->moves[i].to);
    }
    bb256_add(&walks->reached[0][0], start.kings[start.side]);
    for (int length = 1; length <= walks->length; length++, allowed = BB256_ALL) {
        for (int captured = 0; captured < CAPTURE_SETS; captured++) {
            Bitboard256 steps = king_steps(walks->reached[length - 1][captured]);
            add_moves(walks, length, captured,
                      bb256_and(steps, bb256_and(open[captured], allowed)));
        }
    }
}

bool king_walks_find_draw(const KingWalks *walks, WalkEnd *end) {
    for (int captured = CAPTURE_SETS - 1; captured >= 0; captured--) {
        const SeriesBoard *board = &walks->boards[captured];
        Bitboard256 stuck = bb256_not(king_steps(lone_king_squares(board)));
        for (int length = walks->length; length > 0; length--) {
            Bitboard256 draws = length < walks->length  ? stuck
                                : series_is_dead(board) ? BB256_ALL
                                                        : BB256_NONE;
            *end = (WalkEnd){length, captured,
                             bb256_first(bb256_and(walks->reached[length][captured], draws))};
            if (end->square != NO_SQUARE) {
                return true;
            }
        }
    }
    return false;
}

bool king_walks_choose(const KingWalks *walks, const Bitboard256 ends[CAPTURE_SETS], WalkEnd *end) {
    int size = walks->boards[0].rules->size;
    int lowest = INT_MAX;
    for (int captured = 0; captured < CAPTURE_SETS; captured++) {
        int men = bb256_count(series_enemies(&walks->boards[captured]));
        FOR_EACH_SQUARE(square, ends[captured]) {
            int cost = 4 * size * men + distance_from_centre(square, size);
            if (cost < lowest) {
                lowest = cost;
                *end = (WalkEnd){walks->length, captured, square};
            }
        }
    }
    return lowest != INT_MAX;
}

// Captures are put as early as they can be.
void king_walks_trace(const KingWalks *walks, WalkEnd end, MoveLine *line) {
    line->length = end.length;
    for (int length = end.length; length > 0; length--) {
        const Bitboard256 *earlier = walks->reached[length - 1];
        Bitboard256 origins = bb256_and(earlier[end.captured], tables256.king[end.square]);
        if (!bb256_any(origins)) {
            end.captured &= ~captured_on(walks, 0, end.square);
            origins = bb256_and(earlier[end.captured], tables256.king[end.square]);
        }
        line->moves[length - 1] = move_of(bb256_first(origins), end.square, NO_ROLE);
        end.square = bb256_first(origins);
    }
}
