// An input is a proof's blocks, with the moves in the last. If the first is empty, it becomes the
// true counts. A proof that is accepted must be usable, and read back from a file of its own.
#include "fuzz/blocks.h"
#include "fuzz/searches.h"
#include "losing/proof/export.h"
#include "losing/proof/file.h"

static const SealedKind PROOF = {"TRMPROOF", 1, "proof"};

static Tablebase *tables;

static void seed_with(const char *fen, const char *moves) {
    g_autofree char *path = g_build_filename(fuzz_folder(), "seed.proof", NULL);
    Solver *solver;
    REQUIRE_SUCCESS(solver = solver_after(fen, moves,
                                          (SolverSetup){.oracle = oracle_of(tables, (ProofSet){0})},
                                          &error));
    REQUIRE_SUCCESS(solver_solve(solver, endless_stop(), 0, &error) &&
                    proof_save(path, solver_proof(solver), &error));
    solver_free(solver);
    g_autoptr(GBytes) file = fuzz_load(path);
    fuzz_seed(bytes_of(file));
    g_autoptr(GPtrArray) blocks = blocks_of_file(&PROOF, path);
    guint last = blocks->len - 1;
    blocks_replace(blocks, 0, g_bytes_new(NULL, 0));
    blocks_replace(blocks, last, bytes_unpack(bytes_of(blocks->pdata[last])));
    blocks_seed(blocks);
}

void fuzz_prepare(void) {
    seed_with("8/8/8/2p5/8/2K5/8/8 w", "");
    seed_with("8/8/8/3k4/8/8/8/K7 w - - 97 1", "");
    seed_with("8/8/8/3k4/8/8/8/K7 w - - 90 1", "Kb1 Kd6 Ka1 Kd5 Kb1 Kd6 Ka1");
    build_small_tables();
    REQUIRE_SUCCESS(tables = tablebase_open(fuzz_folder(), 1, &error));
    seed_with("8/p7/8/1P1k4/8/8/8/R7 w", "");
    seed_with("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "e4");
}

static GBytes *file_of_input(Bytes input) {
    if (input_is_sealed(&PROOF, input)) {
        return g_bytes_new(input.data, input.size);
    }
    g_autoptr(GPtrArray) blocks = blocks_of_input(input);
    guint last = blocks->len - 1;
    Bytes moves = bytes_of(blocks->pdata[last]);
    uint32_t counts[] = {last - 1, (uint32_t)(moves.size / sizeof(LosingMove))};
    blocks_replace(blocks, last, bytes_pack(moves));
    if (g_bytes_get_size(blocks->pdata[0]) == 0) {
        blocks_replace(blocks, 0, g_bytes_new(counts, sizeof counts));
    }
    return blocks_seal(&PROOF, blocks);
}

static void require_round_trip(const Proof *proof) {
    g_autofree char *data = NULL;
    size_t size;
    FILE *file = open_memstream(&data, &size);
    REQUIRE_SUCCESS(file && proof_write(file, proof, &error));
    fclose(file);
    Proof *again;
    REQUIRE_SUCCESS(again = proof_load_bytes(data, size, (ProofMeans){tables}, &error));
    REQUIRE(again->index.count == proof->index.count);
    proof_free(again);
}

static void require_usable(const Proof *proof) {
    Position position = claim_position(proof->raw.claims);
    LosingBoard board = losing_board_of(&position);
    Oracle oracle = oracle_of(NULL, (ProofSet){&proof, 1});
    OracleSurvey survey;
    REQUIRE_SUCCESS(oracle_survey(&oracle, &board, clock_of(&position), &survey, &error));
    Game game = {0};
    ProofExport request = {.depth = 8, .max_moves = 200};
    REQUIRE_SUCCESS(proof_export(proof, &position, &request, &game, &error));
    game_free(&game);
}

bool fuzz_read(Bytes input) {
    g_autoptr(GBytes) file = file_of_input(input);
    Error error = {""};
    Proof *proof =
        proof_load_bytes(bytes_of(file).data, bytes_of(file).size, (ProofMeans){tables}, &error);
    if (!proof) {
        return fuzz_verdict(false, &error);
    }
    require_round_trip(proof);
    require_usable(proof);
    proof_free(proof);
    return true;
}
