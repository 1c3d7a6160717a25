#include "rules/tremendous/board.h"

#include "board/planes.h"

TremendousBoard tremendous_board_of(const Position *position) {
    TremendousBoard board = {
        .side = position->side, .series = position->number, .played = position->played};
    for (int word = 0; word < 4; word++) {
        Square first = 64 * word;
        Planes planes = planes_read(&position->squares[first], 8);
        board.men.knights.words[word] = planes.knights;
        board.men.diagonal.words[word] = planes.diagonal;
        board.men.straight.words[word] = planes.straight;
        for (Color color = WHITE; color <= BLACK; color++) {
            board.men.colors[color].words[word] = planes.colors[color];
            uint64_t king = planes.kings & planes.colors[color];
            if (king) {
                board.kings[color] = first + __builtin_ctzll(king);
            }
        }
    }
    return board;
}

bool tremendous_in_check(const TremendousBoard *board, Color color) {
    Square king = board->kings[color];
    const Bits256 *enemies = &board->men.colors[opponent_of(color)];
    for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
        Square blocker = ray256_blocker(king, tremendous_occupied(board), direction);
        if (blocker != NO_SQUARE && bits256_has(enemies, blocker) &&
            bits256_has(tremendous_sliders(board, direction), blocker)) {
            return true;
        }
    }
    return bits256_meet(tables256.knight[king], bits256_and(*enemies, board->men.knights)) ||
           bits256_has(&tables256.king[king], board->kings[opponent_of(color)]);
}

static void move_within(Bits256 *set, Move move) {
    uint64_t is_member = bits256_has(set, move.from);
    bits256_remove(set, move.from);
    bits256_remove(set, move.to);
    set->words[move.to >> 6] |= is_member << (move.to & 63);
}

void tremendous_move_piece(TremendousBoard *board, Move move) {
    move_within(&board->men.colors[WHITE], move);
    move_within(&board->men.colors[BLACK], move);
    move_within(&board->men.knights, move);
    move_within(&board->men.diagonal, move);
    move_within(&board->men.straight, move);
    if (board->kings[board->side] == move.from) {
        board->kings[board->side] = move.to;
    }
}

void tremendous_count_move(TremendousBoard *board, bool gives_check) {
    if (gives_check || tremendous_is_last_move(board)) {
        board->side = opponent_of(board->side);
        board->series++;
        board->played = 0;
    } else {
        board->played++;
    }
}

bool tremendous_is_dead(const TremendousBoard *board) {
    const uint64_t dark_word = UINT64_C(0xaaaa5555aaaa5555);
    const Bits256 dark = {{dark_word, dark_word, dark_word, dark_word}};
    const TremendousMen *men = &board->men;
    if (bits256_any(men->straight) ||
        (bits256_count(men->colors[WHITE]) > 1 && bits256_count(men->colors[BLACK]) > 1)) {
        return false;
    }
    if (bits256_any(men->knights)) {
        return bits256_count(men->knights) == 1 && !bits256_any(men->diagonal);
    }
    return !bits256_meet(men->diagonal, dark) || !bits256_meet(men->diagonal, bits256_not(dark));
}
