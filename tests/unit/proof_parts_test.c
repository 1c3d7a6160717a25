// Proofs in parts. With 1 MB a part has 512 positions, so a small proof has many.
#include "losing/proof/blocks.h"
#include "losing/proof/build.h"
#include "losing/proof/export.h"
#include "losing/proof/file.h"
#include "losing/store/finder.h"
#include "notation/coordinates.h"
#include "support/solving.h"

static const ProofMeans LITTLE = {.threads = 2, .memory_mb = 1};

enum { MOST_PARTS = 200 };

// One proof of a middlegame, an ending with long quiet lines and a draw, in one part and in many.
static Proof *whole;
static Proof *parted;

static int make_proofs(void **state) {
    (void)state;
    Proof *proofs[] = {proof_for(START, "e3 Na6", (SolverSetup){0}),
                       proof_for(ROOK_ENDING(0), "", (SolverSetup){0}),
                       proof_for("8/8/8/3k4/8/8/8/K7 w - - 96 1", "", (SolverSetup){0})};
    ProofSet set = {(const Proof **)proofs, COUNT_OF(proofs)};
    ASSERT_SUCCEEDS(whole = proof_merge(set, (ProofMeans){0}, &error));
    ASSERT_SUCCEEDS(parted = proof_merge(set, LITTLE, &error));
    for (int i = 0; i < COUNT_OF(proofs); i++) {
        proof_free(proofs[i]);
    }
    return 0;
}

static int free_proofs(void **state) {
    (void)state;
    proof_free(whole);
    proof_free(parted);
    return 0;
}

// A proof's file taken apart, with the last part first.
typedef struct Parts {
    RawProof raws[MOST_PARTS];
    int count;
} Parts;

static void take_apart(const Proof *proof, Parts *parts) {
    FILE *file = tmpfile();
    ASSERT_SUCCEEDS(proof_write(file, proof, &error));
    rewind(file);
    *parts = (Parts){.count = 1 + (int)proof->earlier.count};
    assert_true(parts->count <= MOST_PARTS);
    for (RawProof *raw = parts->raws; raw < parts->raws + parts->count; raw++) {
        ProofHead head;
        ASSERT_SUCCEEDS(raw_proof_read_claims(file, raw, &head, &error) &&
                        raw_proof_read_rest(file, raw, &head, &error));
    }
    fclose(file);
}

static void parts_free(Parts *parts) {
    for (int i = 0; i < parts->count; i++) {
        raw_proof_free(&parts->raws[i]);
    }
}

// With the right checksums. The claims state the depths that they have in `model`.
static Proof *put_together(const Parts *parts, const Proof *model, Error *error) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    for (int i = 0; i < parts->count; i++) {
        ProofExtras extras = {i ? NULL : model, i ? 0 : (uint32_t)parts->count - 1, 0, true};
        assert_true(raw_proof_write(file, &parts->raws[i], extras, error));
    }
    fclose(file);
    Proof *proof = proof_load_bytes(bytes, size, LITTLE, error);
    free(bytes);
    return proof;
}

static void assert_refused(const Parts *parts, const Proof *model, const char *cause) {
    Error error;
    assert_null(put_together(parts, model, &error));
    assert_contains(error.message, cause);
}

static void assert_accepted(const Parts *parts, const Proof *model) {
    Proof *proof;
    ASSERT_SUCCEEDS(proof = put_together(parts, model, &error));
    proof_free(proof);
}

static size_t exported_moves(const Proof *proof) {
    static Game game;
    ProofExport request = {14, MAX_GAME_MOVES};
    ASSERT_SUCCEEDS(proof_export(proof, &proof->raw.claims->start, &request, &game, &error));
    size_t count = game.node_count;
    game_free(&game);
    return count;
}

TEST(a_proof_in_parts_shows_what_it_shows_in_one) {
    assert_int_equal(whole->earlier.count, 0);
    assert_true(parted->earlier.count >= 4 && parted->index.count < whole->index.count / 4);
    Proof *proof;
    ASSERT_SUCCEEDS((proof = reread(parted, NULL, &error)) && proof_add_finder(proof, &error));
    assert_in_range(proof->size, whole->size, whole->size + whole->size / 10);
    for (uint32_t number = 0; number < whole->index.count; number++) {
        const ProofNode *node = &whole->nodes[number];
        LosingBoard board = proof_index_board(&whole->index, number);
        Goal goal = proof_index_goal(&whole->index, number);
        ProofHit hit;
        assert_true(proof_look_up(proof, &board, goal, node->limit, &hit));
        assert_true(!goal.is_win || (hit.plies == node->plies && hit.limit == node->limit));
    }
    assert_int_equal(exported_moves(proof), exported_moves(whole));
    Proof *joined;
    ASSERT_SUCCEEDS(
        joined = proof_merge((ProofSet){(const Proof *[]){proof}, 1}, (ProofMeans){0}, &error));
    assert_true(joined->earlier.count == 0 && joined->size == whole->size);
    proof_free(joined);
    proof_free(proof);
}

static size_t random_move(const RawProof *raw, Random *random) {
    for (;;) {
        size_t place = (size_t)random_below(random, (int)raw->length);
        if (raw->moves[place]) {
            return place;
        }
    }
}

// Each leaves the proof with a gap.
static void mutate(Parts *parts, int kind, Random *random) {
    RawProof *raw;
    do {
        raw = &parts->raws[random_below(random, parts->count)];
    } while (raw->loan_count == 0);
    ProofLoan *loan = &raw->loans[random_below(random, (int)raw->loan_count)];
    size_t place = random_move(raw, random);
    RawProof *last = &parts->raws[parts->count - 1];
    if (kind == 0) { // a move, or a defence, is lost
        memmove(&raw->moves[place], &raw->moves[place + 1],
                (--raw->length - place) * sizeof *raw->moves);
    } else if (kind == 1) { // another node lends
        loan->lender ^= 1U << random_below(random, 13);
    } else if (kind == 2) { // another node borrows
        loan->node += random_below(random, 2) ? 1 : UINT32_MAX;
    } else if (kind == 3) { // its borrowed leaves rest on nothing
        raw->loan_count = 0;
    } else if (kind == 4) { // a part is lost
        RawProof *lost = &parts->raws[1 + random_below(random, parts->count - 1)];
        raw_proof_free(lost);
        memmove(lost, lost + 1, (size_t)(last - lost) * sizeof *lost);
        parts->count--;
    } else { // a part claims the other side's win
        ProofClaim *claim = &last->claims[random_below(random, last->claim_count)];
        claim->verdict = verdict_for_opponent(claim->verdict);
    }
}

TEST(no_mutation_of_a_part_passes) {
    Random random = {18};
    Parts parts;
    for (int i = 0; i < CASES(120); i++) {
        take_apart(parted, &parts);
        if (i == 0) {
            assert_accepted(&parts, parted);
        }
        mutate(&parts, i % 6, &random);
        assert_refused(&parts, parted, "the proof");
        parts_free(&parts);
    }
}

// A part that only borrows its claim.
static RawProof borrower(ProofClaim *claim, ProofLoan *loan) {
    static LosingMove leaf[1];
    return (RawProof){claim, 1, leaf, 1, loan, 1};
}

TEST(loans_that_compress_to_nothing_are_read_back) {
    enum { LOANS = 300000 };
    RawProof raw = {whole->raw.claims,
                    1,
                    calloc(LOANS, sizeof(LosingMove)),
                    LOANS,
                    calloc(LOANS, sizeof(ProofLoan)),
                    LOANS};
    for (uint32_t i = 0; i < LOANS; i++) {
        raw.loans[i] = (ProofLoan){i, i};
    }
    FILE *file = tmpfile();
    ASSERT_SUCCEEDS(raw_proof_write(file, &raw, (ProofExtras){.is_quick = true}, &error));
    rewind(file);
    RawProof read = {0};
    ProofHead head;
    ASSERT_SUCCEEDS(raw_proof_read_claims(file, &read, &head, &error) &&
                    raw_proof_read_rest(file, &read, &head, &error));
    assert_memory_equal(read.loans, raw.loans, LOANS * sizeof(ProofLoan));
    fclose(file);
    raw.claims = NULL;
    raw_proof_free(&raw);
    raw_proof_free(&read);
}

TEST(no_cycle_crosses_parts) {
    ProofClaim claim = {position_of(KINGS), .verdict = VERDICT_WIN};
    for (uint32_t lenders = 0; lenders < 27; lenders++) {
        ProofLoan loans[] = {{0, lenders % 3}, {0, lenders / 3 % 3}, {0, lenders / 9}};
        Parts parts = {
            {borrower(&claim, &loans[0]), borrower(&claim, &loans[1]), borrower(&claim, &loans[2])},
            3};
        assert_refused(&parts, NULL, "borrows from none that comes before it");
    }
    Parts alone = {{borrower(&claim, &(ProofLoan){0})}, 1};
    assert_refused(&alone, NULL, "borrows from no part");
}

TEST(a_loan_brings_its_clock_its_winner_and_its_repetitions) {
    Proof *win = proof_for(ROOK_ENDING(0), "", (SolverSetup){0});
    ProofClaim claim = *win->raw.claims;
    Parts parts = {{borrower(&claim, &(ProofLoan){0}), win->raw}, 2};
    claim.start.clock = (int)win->nodes->limit;
    assert_accepted(&parts, win);
    claim.start.clock++;
    assert_refused(&parts, win, "the fifty-move rule spoils the win");
    claim = (ProofClaim){win->raw.claims->start, .verdict = VERDICT_LOSS};
    assert_refused(&parts, NULL, "it borrows the win of another position");

    // The position after the winning move has occurred twice.
    LosingMove there = proof_move(win, 0);
    Move squares = losing_move_unpack(there);
    char moves[100];
    snprintf(moves, sizeof moves, "Kd6 Ra1 Kd5 %s Kd6 %sa1 Kd5", coordinates_write(squares).text,
             square_name(squares.to).text);
    Position start = win->raw.claims->start;
    start.rules->play(&start, squares);
    start.clock = 0;
    History history = history_of(start, moves);
    claim = claim_of(&history);
    claim.verdict = VERDICT_WIN;
    assert_refused(&parts, win, "drawn by repetition");
    history_free(&history);
    proof_free(win);
}

TEST(a_hold_is_not_lent) {
    Proof *draw = proof_for("8/8/8/3k4/8/8/8/K7 w - - 96 1", "", (SolverSetup){0});
    ProofClaim claim = {draw->raw.claims->start, .verdict = VERDICT_WIN};
    Parts parts = {{borrower(&claim, &(ProofLoan){0}), draw->raw}, 2};
    assert_refused(&parts, NULL, "a block makes no sense");
    proof_free(draw);
}

// Plays as the whole proof does, but ends a line early.
static bool stop_short(void *false_leaf, const LosingBoard *board, Goal goal, int clock,
                       LosingMove *move, Error *error) {
    (void)clock, (void)error;
    uint32_t number = proof_index_find(&whole->index, board, goal);
    *move = number == *(uint32_t *)false_leaf ? 0 : proof_move(whole, number);
    return true;
}

TEST(a_false_leaf_is_found_in_any_part) {
    Random random = {7};
    for (int i = 0; i < CASES(12); i++) {
        uint32_t number = (uint32_t)random_below(&random, (int)whole->index.count);
        Error error;
        Proof *built = proof_build(whole->raw.claims, whole->raw.claim_count,
                                   (Strategy){stop_short, &number}, LITTLE, &error);
        assert_int_equal(built != NULL, whole->nodes[number].move_count == 0);
        proof_free(built);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_proof_in_parts_shows_what_it_shows_in_one),
        cmocka_unit_test(no_mutation_of_a_part_passes),
        cmocka_unit_test(loans_that_compress_to_nothing_are_read_back),
        cmocka_unit_test(no_cycle_crosses_parts),
        cmocka_unit_test(a_loan_brings_its_clock_its_winner_and_its_repetitions),
        cmocka_unit_test(a_hold_is_not_lent),
        cmocka_unit_test(a_false_leaf_is_found_in_any_part),
    };
    return cmocka_run_group_tests(tests, make_proofs, free_proofs);
}
