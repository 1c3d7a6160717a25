// Uses each part of the shared library and prints the answers, which must be the same on every
// system. It reads the folder "tables" and the file "given.proof", and writes a proof.
#include <stdio.h>
#include <stdlib.h>

#include <tremolo/tremolo.h>

#define PROOF "d\xc3\xa9j\xc3\xa0 vu.proof"

static trm_error error;

static void *need(void *result) {
    if (!result) {
        printf("error: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
    return result;
}

static void print(char *text) {
    puts(need(text));
    trm_free(text);
}

static void read_games(void) {
    trm_game *game = need(trm_game_from_pgn(
        NULL, "[White \"Zo\xc3\xab\"]\r\n\r\n1. e3 { [%clk 0:01:02.5] } b5 (1... c5) 2. Bxb5 *",
        &error));
    print(trm_game_pgn(game, &error));
    puts(trm_game_play(game, "Ke2", &error) ? "played" : error.message);
    trm_game_free(game);
    game = need(trm_game_new(NULL, "https://example.org/?FEN=8/8/8/3k4/8/8/8/R7_w", &error));
    trm_tables *tables = need(trm_tables_open("tables", &error));
    print(trm_tables_probe(tables, game, NULL, NULL, &error));
    trm_tables_free(tables);
    trm_game_free(game);
}

static void find_mates(void) {
    trm_game *game = need(trm_game_new("italian", "5K1k/7p/8/8/8/8/3N4/8 w - - 0 3", &error));
    trm_engine *engine = need(trm_engine_new(&error));
    print(trm_engine_find_mate(engine, game, TRM_MATE_ALL, 1, 0, 0, NULL, &error));
    trm_engine_free(engine);
    trm_game_free(game);
}

static void check(const char *path) {
    trm_proof *proof = need(trm_proof_check(path, NULL, &error));
    trm_claim claim;
    trm_game_free(need(trm_proof_claim(proof, 0, &claim, &error)));
    printf("%s wins in %d, by %d positions\n", claim.move, claim.wins_in, (int)claim.positions);
    trm_proof_free(proof);
}

static void prove(void) {
    trm_game *game = need(trm_game_from_pgn(NULL, "1. e4", &error));
    trm_solver *solver = need(trm_solver_new(game, NULL, 1, 16, &error));
    trm_solution solution;
    bool is_saved = trm_solver_solve(solver, 0, 0, &solution, &error) &&
                    trm_solver_save_proof(solver, PROOF, &error) &&
                    trm_solver_save_proof(solver, PROOF, &error);
    need(is_saved ? solver : NULL);
    printf("%d nodes\n", (int)solution.nodes);
    check(PROOF);
    trm_solver_free(solver);
    trm_game_free(game);
}

int main(void) {
    read_games();
    find_mates();
    prove();
    check("given.proof");
    return EXIT_SUCCESS;
}
