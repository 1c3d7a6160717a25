#include "library/filter.h"

#include "game/pgn_lexer.h"

static int index_in(const char *text, const char *const *names) {
    return word_index_in_any_case(word_of(text), names, (int)g_strv_length((char **)names));
}

static bool read_color(const char *text, GameFilter *filter, Error *error) {
    int index = index_in(text, (const char *const[]){"white", "black", NULL});
    if (index < 0) {
        return FAIL(error, "color: expected white or black, not \"%.40s\"", text);
    }
    filter->has_color = true;
    filter->color = index == 0 ? WHITE : BLACK;
    return filter->player || filter->is_seated ||
           FAIL(error, "color: it is a player's colour, so name the player too");
}

static bool read_result(const char *text, GameFilter *filter, Error *error) {
    int index = index_in(text, (const char *const[]){"win", "loss", NULL});
    if (index >= 0) {
        filter->player_result = index == 0 ? PLAYER_WON : PLAYER_LOST;
        return filter->player || filter->is_seated ||
               FAIL(error, "result: a %s is a player's, so name the player too", text);
    }
    filter->has_result = true;
    filter->result = RESULT_DRAW;
    return word_is_in_any_case(word_of(text), "draw") ||
           pgn_read_result(word_of(text), &filter->result) ||
           FAIL(error, "result: expected 1-0, 0-1, draw, *, win or loss, not \"%.40s\"", text);
}

static bool read_date(const char *name, const char *text, CalendarDate *date, Error *error) {
    return (!*date_read(text, date) && date->year) ||
           FAIL(error, "%s: expected a date such as 2024-03-18, 2024-03 or 2024, not \"%.40s\"",
                name, text);
}

// A game of which only the month or the year is known counts as played on its first day.
static bool read_dates(const FilterTexts *texts, GameFilter *filter, Error *error) {
    CalendarDate first = {0};
    CalendarDate last = {0};
    if ((texts->since && !read_date("since", texts->since, &first, error)) ||
        (texts->until && !read_date("until", texts->until, &last, error))) {
        return false;
    }
    first.day = first.day == 1 ? 0 : first.day;
    first.month = first.month == 1 && !first.day ? 0 : first.month;
    last = (CalendarDate){last.year, last.month ? last.month : 12, last.day ? last.day : 31};
    filter->since = moment_of(first, 0);
    filter->until = last.year ? moment_of(last, LAST_SECOND) : 0;
    return !filter->until || filter->since <= filter->until ||
           FAIL(error, "since: %s comes after %s", texts->since, texts->until);
}

static bool read_speed(const char *text, GameFilter *filter, Error *error) {
    filter->speed = (Speed)(index_in(text, SPEED_NAMES) + SPEED_BULLET);
    return filter->speed != SPEED_UNKNOWN ||
           FAIL(error,
                "speed: expected bullet, blitz, rapid, classical or correspondence, not \"%.40s\"",
                text);
}

bool filter_read(const FilterTexts *texts, GameFilter *filter, Error *error) {
    filter->player = texts->player;
    return (!texts->player || *texts->player || FAIL(error, "player: the name is empty")) &&
           (!texts->color || read_color(texts->color, filter, error)) &&
           (!texts->result || read_result(texts->result, filter, error)) &&
           (!texts->speed || read_speed(texts->speed, filter, error)) &&
           read_dates(texts, filter, error);
}
