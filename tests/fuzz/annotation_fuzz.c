// An input is a PGN game, whose comments may hold any [%review] command. Writing a review into it
// must leave the main line alone, and the game readable.
#include "fuzz/fuzz.h"
#include "game/pgn_reader.h"
#include "game/pgn_writer.h"
#include "study/review.h"

void fuzz_prepare(void) {
    fuzz_seed_texts((const char *const[]){
        "1. e3 $2 { mine Misses a forced win. [%review 1 mark=mistake before=win nag=2\n"
        "better=c2c4,c7c5 added=2] [%eval 0.25] } (1. c4 c5) (1. g3) b5 *",
        "[Variant \"Italian Progressive\"]\n1. e4 2. e5 Nc6 (2... f6) $4 { Allows mate.\n"
        "[%review 1 mark=blunder nag=4 better=e7e5,f7f6 added=1 mate=f1c4,d1f3,f3f7] } *",
        NULL,
    });
}

// Marks every turn, and offers the first legal move in its place.
static void invent_marks(Review *review) {
    for (size_t i = 0; i < review->count; i++) {
        MoveList moves;
        if (position_moves(&review->steps[i].position, NO_SQUARE, &moves, &(Error){""}) &&
            moves.count > 0) {
            SearchLine line = {.turn_length = 1, .length = 1, .moves = {moves.moves[0]}};
            REQUIRE_SUCCESS(review_note(review, i, &line, &error));
            review->steps[i].mark = MARK_MISTAKE;
        }
    }
}

static bool read_game(const char *pgn, Game *game) {
    PgnReader *reader = pgn_reader_new(pgn_read_span, &SPAN_OF_STRING(pgn), (PgnDefaults){0});
    bool is_read = pgn_read_game(reader, game, &(Error){""}) == PGN_GAME;
    pgn_reader_free(reader);
    return is_read;
}

bool fuzz_read(Bytes input) {
    g_autofree char *pgn = fuzz_text(input);
    Game game = {0};
    Review review = {0};
    bool is_read = read_game(pgn, &game) && review_open(&review, &game.main_line, &(Error){""});
    size_t length = game.main_line.count;
    if (is_read) {
        invent_marks(&review);
        REQUIRE_SUCCESS(annotate_game(&game, &review, &error) &&
                        annotate_game(&game, &review, &error));
    }
    review_free(&review);
    g_autofree char *written = is_read ? pgn_to_string(&game, &(Error){""}) : NULL;
    REQUIRE(!written || (read_game(written, &game) && game.main_line.count == length));
    game_free(&game);
    return is_read;
}
