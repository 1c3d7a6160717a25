// An input is a FEN, which each variant reads. Whatever one accepts, its rules must cope with.
#include "fuzz/positions.h"
#include "io/position_json.h"
#include "notation/fen.h"
#include "rules/variants.h"

void fuzz_prepare(void) {
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        fuzz_seed_texts((const char *const[]){(*rules)->start_fen, NULL});
    }
    fuzz_seed_texts((const char *const[]){
        "8/1P6/8/3pP3/8/8/6Q~1/k7 w - d6 99 1000000",
        "8/8/8/2p5/8/2K5/8/8 b - - bm c4; id \"an ending\";",
        "r3k2r/8/8/8/1pPpP3/8/8/R3K2R b HAkq c3e3 9 4",
        "r3k2r/7P/8/8/2P1P3/8/8/R3K2R w KQkq c3e3 0 999 998",
        "k15/16/1K14/16/16/16/16/5q10/16/16/16/2Q13/16/16/7B8/1R13n w - - 0 5 2",
        "8/8/8/8/2k5/8/8/R7[] w - - c0 \"hmvc 1;\"; hmvc 99; fmvn 80;",
        "https://lichess.org/analysis/antichess/8/8/8/8/2k5/8/8/R7_w_-_-_0_1?color=white",
        "example.org/?fen=8%2F8%2F8%2F8%2F2k5%2F8%2F8%2FR7+w+-+-&flip",
        "[FEN “8/8/8/8/2k5/8/8/R7/ W”]",
        NULL,
    });
}

static void examine(const Position *position) {
    require_fen_round_trip(position);
    History history = {.start = *position, .position = *position};
    MoveList moves;
    Error error;
    json_decref(position_json(&history, false, &error));
    if (position_moves(position, NO_SQUARE, &moves, &error) && moves.count > 0) {
        Move move = moves.moves[position_key(position) % (uint64_t)moves.count];
        require_move_round_trip(position, move);
        Position after = *position;
        after.rules->play(&after, move);
        require_fen_round_trip(&after);
    }
}

bool fuzz_read(Bytes input) {
    g_autofree char *text = fuzz_text(input);
    Word found = fen_find(text);
    REQUIRE(found.length >= 0 && found.text + found.length <= text + strlen(text));
    bool is_accepted = false;
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        Position position;
        Error error = {""};
        if (fuzz_verdict(fen_read(*rules, text, &position, &error), &error)) {
            examine(&position);
            is_accepted = true;
        }
    }
    return is_accepted;
}
