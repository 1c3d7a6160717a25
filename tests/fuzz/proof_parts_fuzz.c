// An input is the blocks of a proof in parts. Each has a byte before it, which says whether to
// compress it. Whatever passes must be true: the same strategy passes as a proof in one part.
#include "fuzz/blocks.h"
#include "fuzz/searches.h"
#include "losing/proof/blocks.h"
#include "losing/proof/build.h"
#include "losing/proof/file.h"
#include "losing/store/finder.h"

// The last two parts each borrow the claim of the part before.
static void write_seed(const char *path, const Proof *proof) {
    FILE *file = fopen(path, "wbe");
    RawProof last = {proof->raw.claims, 1, &(LosingMove){0}, 1, &(ProofLoan){0, proof->size}, 1};
    RawProof middle = last;
    middle.loans = &(ProofLoan){0};
    REQUIRE_SUCCESS(file && raw_proof_write(file, &last, (ProofExtras){proof, 2}, &error) &&
                    raw_proof_write(file, &proof->raw, (ProofExtras){0}, &error) &&
                    raw_proof_write(file, &middle, (ProofExtras){0}, &error));
    fclose(file);
}

void fuzz_prepare(void) {
    static const uint8_t ZSTD_MAGIC[] = {0x28, 0xb5, 0x2f, 0xfd};
    g_autofree char *path = g_build_filename(fuzz_folder(), "seed.proof", NULL);
    Solver *solver;
    REQUIRE_SUCCESS(
        (solver = solver_after("8/8/8/2p5/8/2K5/8/7N w", "", (SolverSetup){0}, &error)) &&
        solver_solve(solver, endless_stop(), 0, &error));
    write_seed(path, solver_proof(solver));
    solver_free(solver);
    g_autoptr(GPtrArray) blocks = blocks_of_file(&PROOF_FILE, path);
    for (guint i = 0; i < blocks->len; i++) {
        Bytes block = bytes_of(blocks->pdata[i]);
        uint8_t is_packed = memcmp(block.data, ZSTD_MAGIC, sizeof ZSTD_MAGIC) == 0;
        GByteArray *marked = g_bytes_unref_to_array(
            is_packed ? bytes_unpack(block) : g_bytes_new(block.data, block.size));
        blocks_replace(blocks, i,
                       g_byte_array_free_to_bytes(g_byte_array_prepend(marked, &is_packed, 1)));
    }
    blocks_seed(blocks);
}

bool fuzz_read(Bytes input) {
    g_autoptr(GPtrArray) blocks = blocks_of_input(input);
    for (guint i = 0; i < blocks->len; i++) {
        Bytes block = bytes_of(blocks->pdata[i]);
        if (block.size > 0) {
            Bytes rest = {block.data + 1, block.size - 1};
            blocks_replace(blocks, i,
                           *block.data ? bytes_pack(rest) : g_bytes_new(rest.data, rest.size));
        }
    }
    g_autoptr(GBytes) file = blocks_seal(&PROOF_FILE, blocks);
    Error fault = {""};
    Proof *proof = proof_load_bytes(bytes_of(file).data, bytes_of(file).size,
                                    (ProofMeans){.threads = 1}, &fault);
    if (!proof) {
        return fuzz_verdict(false, &fault);
    }
    Proof *whole = NULL;
    REQUIRE_SUCCESS(
        proof_add_finder(proof, &error) &&
        (proof->raw.claims->prior_count ||
         (whole = proof_merge((ProofSet){(const Proof *[]){proof}, 1}, (ProofMeans){0}, &error))));
    proof_free(whole);
    proof_free(proof);
    return true;
}
