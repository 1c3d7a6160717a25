// Fills a store of proofs to a size, and times look-ups in it. Proving so much would take days, so
// it takes a proof's four images, mirrored and with the colours swapped, and then repeats them
// with other move numbers. Repeats make look-ups slower, as they share their buckets. A thousand
// small proofs follow, as reviews would add them.
// Usage: fill_store FOLDER POSITIONS PROOF
#include <fcntl.h>
#include <unistd.h>

#include "base/random.h"
#include "losing/proof/file.h"
#include "losing/solver/solver.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum { SMALL_PROOFS = 1000, LOOK_UPS = 200000, COLD_LOOK_UPS = 200, FILE_FLIP = 7, RANK_FLIP = 56 };

static Error error;

static void require(bool went_well) {
    if (!went_well) {
        fprintf(stderr, "fill_store: %s\n", error.message);
        exit(1);
    }
}

static Bitboard flipped(Bitboard squares, int flip) {
    Bitboard image = 0;
    for (int square = 0; square < 64; square++) {
        image |= (squares >> square & 1) << (square ^ flip);
    }
    return image;
}

static Position image_of_position(const Position *position, int flip) {
    LosingBoard board = losing_board_of(position);
    Planes *men = &board.men;
    int swap = (flip & RANK_FLIP) != 0;
    *men = (Planes){.colors = {flipped(men->colors[swap], flip), flipped(men->colors[!swap], flip)},
                    .pawns = flipped(men->pawns, flip),
                    .knights = flipped(men->knights, flip),
                    .diagonal = flipped(men->diagonal, flip),
                    .straight = flipped(men->straight, flip),
                    .kings = flipped(men->kings, flip)};
    board.side = swap ? opponent_of(board.side) : board.side;
    return position_of_board(&board, position->clock);
}

static Proof *image_of(const char *path, int number) {
    int flip = (number & 1 ? FILE_FLIP : 0) | (number & 2 ? RANK_FLIP : 0);
    Proof *proof = proof_load(path, NULL, &error);
    require(proof);
    RawProof raw = proof->raw;
    proof->raw = (RawProof){0};
    proof_free(proof);
    for (int i = 0; i < raw.claim_count; i++) {
        raw.claims[i].start = image_of_position(&raw.claims[i].start, flip);
        raw.claims[i].start.number = number + 1;
    }
    for (size_t i = 0; i < raw.length; i++) {
        raw.moves[i] ^= raw.moves[i] ? flip | flip << 6 : 0;
    }
    require((proof = proof_check(&raw, NULL, &error)));
    return proof;
}

static LosingBoard random_board(const Proof *proof, Random *random) {
    return proof_index_board(&proof->index,
                             (uint32_t)random_below(random, (int)proof->index.count));
}

static void add_small_proofs(ProofStore *store, const Proof *large, Random *random) {
    Microseconds spent = 0;
    for (int added = 0; added < SMALL_PROOFS;) {
        LosingBoard board = random_board(large, random);
        Position position = position_of_board(&board, 0);
        History history = {0};
        history_start(&history, &position);
        Solver *solver = solver_new(&(SolverSetup){&history, .threads = 1}, &error);
        Stop stop;
        stop_reset(&stop);
        require(solver && solver_solve(solver, &stop, 20000, &error));
        if (solver_report(solver)->proof_size > 50) {
            Microseconds start = clock_now();
            require(store_add(store, solver_proof(solver), &(bool){false}, &error));
            spent += clock_now() - start;
            added++;
        }
        solver_free(solver);
        history_free(&history);
    }
    printf("Adding a small proof: %.1f ms\n", (double)spent / SMALL_PROOFS / MILLISECOND);
}

static void time_look_ups(const char *folder, const Proof *proof, int count, const char *title) {
    ProofStore *store = store_open(&(StoreSettings){folder}, &error);
    Oracle oracle = {.stored = store ? store_view(store, &error) : NULL};
    require(oracle.stored);
    Random random = {(uint64_t)count};
    Microseconds start = clock_now();
    for (int i = 0; i < count; i++) {
        LosingBoard board = random_board(proof, &random);
        OracleAnswer answer;
        require(oracle_probe(&oracle, &board, 0, &answer, &error) &&
                (answer.verdict != VERDICT_UNKNOWN || FAIL(&error, "a position is missing")));
    }
    printf("A look-up %s: %.4f ms\n", title, (double)(clock_now() - start) / count / MILLISECOND);
    store_view_release(oracle.stored);
    store_close(store);
}

static void drop_from_cache(const char *folder) {
    StorePath own;
    snprintf(own.text, sizeof own.text, "%s/own", folder);
    Section section;
    require(section_open(&section, own.text, &error));
    for (int i = 0; i < section.count; i++) {
        pages_unmap(&section.files[i].map);
        int file = open(section_segment_path(&section, &section.files[i]).text, O_RDONLY);
        require((file >= 0 && posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0) ||
                FAIL(&error, "cannot empty the cache"));
        close(file);
    }
    section_close(&section);
}

int main(int argc, char **argv) {
    require(argc == 4 || FAIL(&error, "usage: fill_store FOLDER POSITIONS PROOF"));
    ProofStore *store = store_open(&(StoreSettings){argv[1]}, &error);
    require(store);
    Proof *proof = NULL;
    long long positions = 0;
    for (int number = 0; !proof || positions < strtoll(argv[2], NULL, 10); number++) {
        proof_free(proof);
        proof = image_of(argv[3], number);
        require(store_add(store, proof, &(bool){false}, &error));
        positions += proof->index.count;
    }
    printf("Positions: %lld\n", positions);
    add_small_proofs(store, proof, &(Random){1});
    store_close(store);
    drop_from_cache(argv[1]);
    time_look_ups(argv[1], proof, COLD_LOOK_UPS, "from the disk");
    time_look_ups(argv[1], proof, LOOK_UPS, "once the index is cached");
    proof_free(proof);
    return 0;
}
