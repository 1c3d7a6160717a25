// An input is a PGN file. Each good game must be written so that it reads back as the same.
#include "fuzz/fuzz.h"
#include "game/pgn_reader.h"
#include "game/pgn_writer.h"

void fuzz_prepare(void) {
    fuzz_seed_texts((const char *const[]){
        "[Event \"A \\\"quoted\\\" name\"]\n[Variant \"Antichess\"]\n[Result \"1-0\"]\n\n"
        "{ First } 1. e3 { [%clk 0:02:59.5] best } b5!? $14 ({ Or } 1... c5 (1... e6) 2. Bb5)\n"
        "2. Bxb5 ; to the } end\n% escaped\n2... Nf6 +- 1-0 { resigned }\n",
        "\xef\xbb\xbfMy games\r\n\r\n[White “Anna”]\r\n1.\xc2\xa0♘h3 1… a6 ½-½\r\n\r\n"
        "Second game\r\r1. g3 b6 1 - 0",
        "[Variant \"Italian Progressive\"]\n1 e4; 2 e5, Cc6; 3 Ac4, Dh5, D:f7 matto 1:0",
        "[Variant \"Scottish Progressive\"]\n[TenSeries \"off\"]\n"
        "1. e4 2. d5 e6 (2... c6) 3. Bb5+ ; a check\n4. c6 cxb5 *",
        "[Variant \"Tremendous\"]\n"
        "[FEN \"k15/7R8/16/16/16/16/16/16/16/16/16/16/16/16/16/15K w\"]\n1. Rh14 2. Kb16 *",
        "Subject: 1. e3 b5\n\n> 1 e3 b5; 2 Bxb5 Bb7 too bold\n\nNow 3. Bxd7 is forced.\n\n"
        "**3. Bxd7** (3. -- {a} (3. a3)) White resigns (0.5-0.5)\nGame 2: c4 c6\n\ng3 g6[/pgn]",
        "Variant: Scotch\nFEN: 7k/8/8/8/8/8/8/KRR5_w_-_-\nWhite: Rb7\n\n"
        "Position 7k/1R6/8/8/8/8/8/K1R5 b - - hmvc 1; fmvn 2; again\n* 2. Kg8/Kf8",
        "[Variant \"Scottish\"]\nBy mail.\n1. e4 2. d5 / d5*e4 3. Bc4 Qh5 and Qxf7X",
        "[ChapterName \"a\"]\n[Result \"*\"]\n\n{ One\ntwo ｝ } { [%cal Ge2e3] }\n"
        "1. e3 { a\n\nb [%clk 0:01:00] } ({ Or } 1. g3 ; c }\n) *",
        NULL,
    });
}

// Short reads put the end of the reader's buffer in every kind of place.
static bool read_piece(void *context, char *buffer, size_t capacity, size_t *count, Error *error) {
    (void)error;
    Bytes *rest = context;
    *count = MIN(MIN(capacity, rest->size), 1 + rest->size % 37);
    if (*count > 0) {
        memcpy(buffer, rest->data, *count);
        *rest = (Bytes){rest->data + *count, rest->size - *count};
    }
    return true;
}

// The caller frees it. It is NULL past the limit on cross-checks.
static char *written(const Game *game) {
    return pgn_to_string(game, &(Error){""});
}

static char *rewritten(const char *pgn, size_t node_count) {
    PgnReader *reader = pgn_reader_new(pgn_read_span, &SPAN_OF_STRING(pgn), (PgnDefaults){0});
    Game game = {0};
    REQUIRE_SUCCESS(pgn_read_game(reader, &game, &error) == PGN_GAME);
    REQUIRE(game.node_count == node_count);
    char *again = written(&game);
    REQUIRE(pgn_read_game(reader, &game, &(Error){""}) == PGN_FINISHED);
    game_free(&game);
    pgn_reader_free(reader);
    return again;
}

static void require_round_trip(const Game *game) {
    g_autofree char *pgn = written(game);
    g_autofree char *again = pgn ? rewritten(pgn, game->node_count) : NULL;
    REQUIRE(g_strcmp0(pgn, again) == 0);
}

bool fuzz_read(Bytes input) {
    PgnReader *reader = pgn_reader_new(read_piece, &input, (PgnDefaults){0});
    Game game = {0};
    bool are_all_good = true;
    for (PgnStatus status = PGN_GAME; status != PGN_FINISHED && status != PGN_UNREADABLE;) {
        Error error = {""};
        status = pgn_read_game(reader, &game, &error);
        are_all_good &= fuzz_verdict(status == PGN_GAME || status == PGN_FINISHED, &error);
        if (status == PGN_GAME) {
            require_round_trip(&game);
        }
    }
    bool is_accepted = are_all_good && pgn_game_number(reader) > 0;
    game_free(&game);
    pgn_reader_free(reader);
    return is_accepted;
}
