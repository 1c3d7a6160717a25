// The four ways to castle.
#pragma once

#include "core/position.h"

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
