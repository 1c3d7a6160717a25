// Prints varied games of Losing Chess for bench/library.ts. As among people, a few openings and a
// few players have most of the games. Usage: make_games COUNT full|bare
//
// "full" has lichess's tags and clocks. "bare" has the least PGN, which leaves the library the
// least room.
#include <stdio.h>
#include <time.h>

#include "base/array.h"
#include "base/random.h"
#include "game/game.h"
#include "notation/fen.h"
#include "notation/san.h"
#include "rules/losing/rules.h"

enum { PLAYERS = 50000, OPENING_PLIES = 16, LEAST_PLIES = 10, MOST_PLIES = 120 };

// Each position has its own order of favourites, and each is played half as often as the last.
static Move choose_move(const Position *position, const MoveList *moves, int ply, Random *random) {
    int rank = ply < OPENING_PLIES ? __builtin_ctzll(random_next(random) | UINT64_C(1) << 40)
                                   : random_below(random, moves->count);
    return moves->moves[(position_key(position) + (uint64_t)rank) % (uint64_t)moves->count];
}

// Player 0 has a colour in about one game of sixteen.
static int choose_player(Random *random) {
    return random_below(random, 1 + (PLAYERS >> random_below(random, 17)));
}

static Result write_moves(FILE *out, bool has_clocks, Random *random) {
    Position position = fen_start_position(&LOSING_RULES);
    int length = LEAST_PLIES + random_below(random, MOST_PLIES - LEAST_PLIES);
    Error error;
    MoveList moves;
    MoveText san;
    for (int ply = 0; position_moves(&position, NO_SQUARE, &moves, &error) && moves.count; ply++) {
        if (ply == length) {
            return random_below(random, 30) ? win_for(opponent_of(position.side)) : RESULT_DRAW;
        }
        Move move = choose_move(&position, &moves, ply, random);
        san_write(&position, move, &san, &error);
        if (position.side == WHITE || has_clocks) {
            fprintf(out, "%d%s ", position.number, position.side == WHITE ? "." : "...");
        }
        fprintf(out, "%s ", san.text);
        if (has_clocks) {
            fprintf(out, "{ [%%clk 0:%02d:%02d] } ", (180 - ply) / 60, (180 - ply) % 60);
        }
        position.rules->play(&position, move);
    }
    return win_for(position.side);
}

static void write_lichess_tags(int number, Random *random) {
    static const char *const CONTROLS[] = {"60+0", "60+0", "180+0", "180+2", "600+0"};
    time_t moment = 1600000000 + (time_t)number * 100;
    char dates[120];
    strftime(dates, sizeof dates, "[Date \"%Y.%m.%d\"]\n[UTCDate \"%Y.%m.%d\"]\n[UTCTime \"%T\"]\n",
             gmtime(&moment));
    printf("[Event \"Rated Antichess game\"]\n[Site \"https://lichess.org/%08x\"]\n%s", number,
           dates);
    printf("[WhiteElo \"%d\"]\n", 1200 + random_below(random, 1200));
    printf("[BlackElo \"%d\"]\n", 1200 + random_below(random, 1200));
    printf("[Variant \"Antichess\"]\n[TimeControl \"%s\"]\n[Termination \"Normal\"]\n",
           CONTROLS[random_below(random, COUNT_OF(CONTROLS))]);
}

int main(int argc, char **argv) {
    int count;
    if (argc != 3 || !word_to_number(word_of(argv[1]), 100000000, &count)) {
        fputs("usage: make_games COUNT full|bare\n", stderr);
        return 2;
    }
    bool is_full = strcmp(argv[2], "full") == 0;
    Random random = {1};
    for (int number = 1; number <= count; number++) {
        char moves[MOST_PLIES * 40];
        FILE *out = fmemopen(moves, sizeof moves, "w");
        const char *result = result_text(write_moves(out, is_full, &random));
        fclose(out);
        if (is_full) {
            write_lichess_tags(number, &random);
        } else {
            printf("[Round \"%d\"]\n", number);
        }
        printf("[White \"p%d\"]\n", choose_player(&random));
        printf("[Black \"p%d\"]\n", choose_player(&random));
        printf("[Result \"%s\"]\n\n%s%s\n\n", result, moves, result);
    }
    return fflush(stdout) != 0;
}
