// An input is a game as the library stores it: the length of its line in one byte, the line, and
// the notes, without their checksums. A game that unpacks must pack again to the same PGN, and its
// tags must be safe to read.
#include "fuzz/fuzz.h"
#include "game/pgn_reader.h"
#include "game/pgn_writer.h"
#include "library/record.h"
#include "library/tags.h"

static GString *packed(const Game *game, size_t *line_size) {
    GString *out = g_string_new("");
    record_pack_line(out, &game->main_line, &(StartCache){0});
    *line_size = out->len - CHECKSUM_SIZE;
    record_pack_notes(g_string_truncate(out, *line_size), game);
    return g_string_truncate(out, out->len - CHECKSUM_SIZE);
}

static void seed(const char *pgn) {
    PgnReader *reader = pgn_reader_new(pgn_read_span, &SPAN_OF_STRING(pgn), (PgnDefaults){0});
    Game game = {0};
    size_t line_size;
    REQUIRE_SUCCESS(pgn_read_game(reader, &game, &error) == PGN_GAME);
    g_autoptr(GString) record = packed(&game, &line_size);
    g_string_prepend_c(record, (char)line_size);
    fuzz_seed((Bytes){(const uint8_t *)record->str, record->len});
    game_free(&game);
    pgn_reader_free(reader);
}

void fuzz_prepare(void) {
    seed(
        "[White \"Zoë\"]\n[Site \"https://a.b/c\"]\n[Date \"2024.02.29\"]\n[UTCTime \"23:59:59\"]\n"
        "[TimeControl \"40/7200+30\"]\n[WhiteElo \"2000\"]\n[Own \"tag\"]\n\n"
        "{ First } 1. e3 { [%clk 0:02:59.5] best } b5 $14 ({ Or } 1... c5 (1... e6) 2. Bb5) 1-0");
    seed("[Variant \"Scottish\"]\n[TenSeries \"on\"]\n1. e4 2. d5 e6 (2... c6) 3. Bb5+ *");
    seed("[FEN \"8/P7/8/8/8/8/7p/8 w\"]\n1. a8=K h1=R *");
    seed("[FEN \"k15/7R8/16/16/16/16/16/16/16/16/16/16/16/16/16/15K w\"]\n1. Rh14 2. Kb16 *");
}

static bool unpack(const uint8_t *record, size_t line_size, size_t size, Game *game) {
    StartCache cache = {0};
    PackedLine line;
    return record_unpack_line((Unpacker){record, line_size}, &cache, &line) &&
           record_unpack_game(&line, (Unpacker){record + line_size, size - line_size}, game);
}

static void require_round_trip(const Game *game) {
    size_t line_size;
    g_autoptr(GString) record = packed(game, &line_size);
    Game again = {0};
    REQUIRE(unpack((const uint8_t *)record->str, line_size, record->len, &again));
    g_autofree char *first = pgn_to_string(game, &(Error){""});
    g_autofree char *second = pgn_to_string(&again, &(Error){""});
    REQUIRE(g_strcmp0(first, second) == 0);
    REQUIRE(game_identity(game) == game_identity(&again));
    REQUIRE(date_of_moment(game_moment(game)).year <= 9999);
    REQUIRE(game_speed(game) <= SPEED_CORRESPONDENCE && game_rating(game, WHITE) >= 0);
    game_free(&again);
}

bool fuzz_read(Bytes input) {
    Game game = {0};
    bool is_accepted = input.size > 0 && input.data[0] < input.size &&
                       unpack(input.data + 1, input.data[0], input.size - 1, &game);
    if (is_accepted) {
        require_round_trip(&game);
    }
    game_free(&game);
    return is_accepted;
}
