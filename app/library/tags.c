#include "library/tags.h"

#include <xxhash.h>

#include "base/array.h"

const char *const SPEED_NAMES[] = {"bullet", "blitz", "rapid", "classical", "correspondence", NULL};

// Takes a number of at most nine digits, or returns -1.
static int take_number(const char **text) {
    Word digits = {*text, (int)strspn(*text, "0123456789")};
    int number;
    if (!word_to_number(digits, 999999999, &number)) {
        return -1;
    }
    *text += digits.length;
    return number;
}

// Takes one of the separators and a number within limits. Otherwise it takes nothing, and is 0.
static int take_part(const char **text, const char *separators, int least, int most) {
    const char *rest = *text + 1;
    int number = **text && strchr(separators, **text) ? take_number(&rest) : -1;
    if (number < least || number > most) {
        return 0;
    }
    *text = rest;
    return number;
}

const char *date_read(const char *text, CalendarDate *date) {
    *date = (CalendarDate){0};
    if (strspn(text, "0123456789") == 4) {
        date->year = take_number(&text);
        date->month = date->year ? take_part(&text, ".-/", 1, 12) : 0;
    }
    if (date->month) {
        int days = g_date_get_days_in_month((GDateMonth)date->month, (GDateYear)date->year);
        date->day = take_part(&text, ".-/", 1, days);
    }
    return text;
}

// PGN writes "?", "????.??.??" or "-" for what is unknown or does not apply.
static bool says_nothing(const char *value) {
    return value[strspn(value, "?.- ")] == '\0';
}

static const char *tag_or(const Game *game, const char *name, const char *otherwise) {
    const char *value = game_tag(game, name);
    return value && !says_nothing(value) ? value : otherwise;
}

Moment game_moment(const Game *game) {
    CalendarDate date;
    date_read(tag_or(game, "Date", tag_or(game, "UTCDate", "")), &date);
    const char *time = tag_or(game, "UTCTime", tag_or(game, "Time", ""));
    int hours = take_number(&time);
    int minutes = take_part(&time, ":", 0, 59);
    int seconds = take_part(&time, ":", 0, 59);
    bool has_time = date.day && hours >= 0 && hours < 24;
    return moment_of(date, has_time ? (hours * 60 + minutes) * 60 + seconds : 0);
}

// As lichess does, by the seconds that a side has for 40 moves. Its UltraBullet counts as bullet.
Speed game_speed(const Game *game) {
    static const int LEAST_SECONDS[] = {0, 1, 180, 480, 1500, 21600};
    const char *control = game_tag(game, "TimeControl");
    if (!control) {
        return SPEED_UNKNOWN;
    }
    if (strcmp(control, "-") == 0 || strstr(control, "day")) {
        return SPEED_CORRESPONDENCE;
    }
    control += *control == '*';
    int64_t seconds = take_number(&control);
    if (*control == '/') {
        bool is_for_each_move = seconds == 1;
        seconds = (int64_t)take_part(&control, "/", 0, INT_MAX) * (is_for_each_move ? 40 : 1);
    }
    seconds += 40 * (int64_t)take_part(&control, "+", 0, INT_MAX);
    Speed speed = SPEED_CORRESPONDENCE;
    while (speed > SPEED_UNKNOWN && seconds < LEAST_SECONDS[speed]) {
        speed--;
    }
    return speed;
}

const char *game_player(const Game *game, Color color) {
    return tag_or(game, color_name(color), "");
}

int game_rating(const Game *game, Color color) {
    const char *rating = tag_or(game, color == WHITE ? "WhiteElo" : "BlackElo", "");
    return max_int(take_number(&rating), 0);
}

char *name_in_utf8(const char *name) {
    return g_utf8_validate(name, -1, NULL)
               ? g_strdup(name)
               : g_convert(name, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
}

char *name_folded(const char *name) {
    if (g_str_is_ascii(name)) {
        return g_strstrip(g_ascii_strdown(name, -1));
    }
    g_autofree char *valid = name_in_utf8(name);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFC));
}

static uint64_t hash_of_tag(const char *name, const char *value) {
    if (says_nothing(value)) {
        return 0;
    }
    uint64_t seed = 0;
    for (; *name; name++) {
        seed = seed * 131 + (unsigned char)(*name | ' ');
    }
    return XXH3_64bits_withSeed(value, strlen(value), seed);
}

// The part of a Site tag that names the game itself, on lichess or on Tremolo's site under any of
// its names; or NULL. Another address may be that of a club or a tournament.
static const char *address_of(const char *site) {
    enum { LICHESS_ID_LENGTH = 8 };
    const char *host = strstr(site, "://");
    const char *path = host ? strchr(host + 3, '/') : site;
    if (!path || g_str_has_prefix(path, "/game/")) {
        return path;
    }
    bool is_of_lichess = host && g_str_has_prefix(host, "://lichess.org/") &&
                         strcspn(path + 1, "/#") == LICHESS_ID_LENGTH;
    return is_of_lichess ? host : NULL;
}

// The tags that game_identity reads itself, and those that the moves and the result stand for.
static bool is_accounted_for(const char *name) {
    static const char *const NAMES[] = {"White",   "Black", "Site",     "Date",   "UTCDate",
                                        "UTCTime", "Time",  "Round",    "Result", "Variant",
                                        "SetUp",   "FEN",   "TenSeries"};
    return word_index_in_any_case(word_of(name), NAMES, COUNT_OF(NAMES)) >= 0;
}

static bool is_added_by_programs(const char *name) {
    static const char *const NAMES[] = {"ECO",          "NIC",        "Opening",   "Variation",
                                        "SubVariation", "PlyCount",   "Annotator", "Termination",
                                        "Source",       "SourceDate", "EventDate", "Orientation"};
    return word_index_in_any_case(word_of(name), NAMES, COUNT_OF(NAMES)) >= 0;
}

// The hashes are added up, so that the order of the tags does not matter. A server's exports of one
// game differ in their other tags, so those count only where the game has no address. If it has no
// names either, little shows that two are the same, and any difference keeps both.
uint64_t game_identity(const Game *game) {
    const char *site = tag_or(game, "Site", "");
    const char *address = address_of(site);
    const char *date = tag_or(game, "Date", tag_or(game, "UTCDate", ""));
    uint64_t sum = hash_of_tag("Site", address ? address : site) + hash_of_tag("Date", date) +
                   hash_of_tag("UTCDate", tag_or(game, "UTCDate", date)) +
                   hash_of_tag("UTCTime", tag_or(game, "UTCTime", "")) +
                   hash_of_tag("Time", tag_or(game, "Time", "")) +
                   hash_of_tag("Round", tag_or(game, "Round", ""));
    for (Color color = WHITE; color <= BLACK; color++) {
        g_autofree char *name = name_folded(game_player(game, color));
        sum += hash_of_tag(color_name(color), name);
    }
    bool has_names = *game_player(game, WHITE) || *game_player(game, BLACK);
    for (int i = 0; !address && i < game->tag_count; i++) {
        const char *name = game_text(game, game->tags[i].name);
        const char *value = game_text(game, game->tags[i].value);
        bool is_first_of_name = game_tag(game, name) == value;
        if (is_first_of_name && !is_accounted_for(name) &&
            !(has_names && is_added_by_programs(name))) {
            sum += hash_of_tag(name, value);
        }
    }
    return sum;
}
