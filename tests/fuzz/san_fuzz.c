// An input is a line for the position, and then one move, which is read in each language.
#include "fuzz/positions.h"
#include "notation/move_reader.h"

void fuzz_prepare(void) {
    fuzz_seed_texts((const char *const[]){
        "losing\nNg1-h3",
        "losing 1n6/P7/8/8/8/8/8/7k w\naxb8=K#",
        "losing 8/8/8/3pP3/8/8/8/7k w - d6\nexd6e.p.",
        "italian r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 3\nO-O-O",
        "italian 4k3/8/8/8/8/8/2p5/4K3 b - - 0 2 1\nc1(D)+",
        "scottish 4k3/8/8/1N3N2/3p4/1N6/8/4K3 w - - 0 3\n♘b5:d4",
        "tremendous k15/16/16/16/16/16/7R8/16/16/16/7R8/16/16/16/16/15K w\nR10h8",
        NULL,
    });
}

bool fuzz_read(Bytes input) {
    g_autofree char *text = fuzz_text(input);
    char *word = text;
    Position position;
    if (!position_take(&word, &position)) {
        return false;
    }
    bool is_accepted = false;
    for (Language language = ANY_LANGUAGE; language < LANGUAGE_COUNT; language++) {
        Move move;
        Error error = {""};
        bool is_read = move_read_in(&position, word_of(word), &(Letters){language}, &move, &error);
        if (fuzz_verdict(is_read, &error)) {
            require_move_round_trip(&position, move);
            is_accepted = true;
        }
    }
    return is_accepted;
}
