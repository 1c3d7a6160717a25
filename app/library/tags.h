// What the library reads in a game's tags: its date, speed, players and identity.
#pragma once

#include <glib.h>

#include "game/game.h"

// A date and a time of day as one number, which sorts as they do. An unknown part is 0, and so is
// an unknown date. These numbers are stored.
typedef int64_t Moment;

enum { DAY_BITS = 17, LAST_SECOND = (1 << DAY_BITS) - 1 };

typedef struct CalendarDate {
    int year;
    int month; // or 0
    int day;   // or 0
} CalendarDate;

static inline Moment moment_of(CalendarDate date, int second) {
    return (((Moment)date.year * 16 + date.month) * 32 + date.day) << DAY_BITS | second;
}

static inline CalendarDate date_of_moment(Moment moment) {
    int days = (int)(moment >> DAY_BITS);
    return (CalendarDate){days / 512, days / 32 % 16, days % 32};
}

// Reads a date such as 2024.03.18, 2024-03 or 2024.??.??, as far as it is valid, and returns the
// text that follows.
const char *date_read(const char *text, CalendarDate *date);

Moment game_moment(const Game *game);

// These numbers are stored.
typedef enum Speed {
    SPEED_UNKNOWN,
    SPEED_BULLET,
    SPEED_BLITZ,
    SPEED_RAPID,
    SPEED_CLASSICAL,
    SPEED_CORRESPONDENCE
} Speed;

// From SPEED_BULLET on, and then NULL.
extern const char *const SPEED_NAMES[];

Speed game_speed(const Game *game);

// The player's name, or "" if it is unknown.
const char *game_player(const Game *game, Color color);

// 0 if it is unknown.
int game_rating(const Game *game, Color color);

// A name in UTF-8, for the caller to free. Other bytes are read as Latin-1, the PGN standard's set.
char *name_in_utf8(const char *name);

// The form in which names are compared, for the caller to free.
char *name_folded(const char *name);

// A hash of the tags that tell two games with the same moves apart. These hashes are stored.
uint64_t game_identity(const Game *game);
