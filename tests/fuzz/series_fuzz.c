// An input is a line for the position, and then a typed list of moves.
#include "fuzz/positions.h"
#include "notation/move_reader.h"

void fuzz_prepare(void) {
    fuzz_seed_texts((const char *const[]){
        "italian\n1 e4; 2 e5, Cc6; 3 Ac4, Dh5, D:f7 matto 1-0",
        "scottish\n1) e4 2: d5 e6 3. Bb5+ 4. c6 cxb5 dxe4 Nf6",
        "italian r3k2r/1P6/8/8/8/8/6p1/R3K2R w KQkq - 0 3\n3.0-0-0 Kb1 bxa8 (N) 4. o-o",
        "tremendous k15/16/16/16/16/16/7R8/16/16/16/16/16/16/16/1N14/15K w\nRh11 Kb16 Kc16 b2c4",
        "losing\n1. e3 b5 2. Bxb5 Nf6 3. B:d7 Sbxd7 *",
        NULL,
    });
}

bool fuzz_read(Bytes input) {
    g_autofree char *text = fuzz_text(input);
    char *moves = text;
    Position position;
    if (!position_take(&moves, &position)) {
        return false;
    }
    History history = {0};
    history_start(&history, &position);
    Error error = {""};
    bool is_accepted = fuzz_verdict(moves_play(&history, moves, &error), &error);
    for (size_t i = 0; i < history.count; i++) {
        require_move_round_trip(&position, history.steps[i].move);
        position.rules->play(&position, history.steps[i].move);
        require_fen_round_trip(&position);
    }
    history_free(&history);
    return is_accepted;
}
