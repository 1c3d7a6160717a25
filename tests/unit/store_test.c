#include <glob.h>

#include "losing/store/store.h"
#include "notation/fen.h"
#include "support/solving.h"

typedef struct TestStore {
    char folder[32];
    ProofStore *store;
} TestStore;

static TestStore open_store(uint64_t visitor_bytes) {
    TestStore made = {"/tmp/tremolo-store-XXXXXX"};
    assert_non_null(mkdtemp(made.folder));
    StoreSettings settings = {made.folder, .visitor_bytes = visitor_bytes};
    ASSERT_SUCCEEDS(made.store = store_open(&settings, &error));
    return made;
}

static void close_store(const TestStore *made) {
    store_close(made->store);
    remove_folder(made->folder);
}

static Oracle view_of(ProofStore *store) {
    Oracle oracle = {0};
    ASSERT_SUCCEEDS(oracle.stored = store_view(store, &error));
    return oracle;
}

static void add(ProofStore *store, const Proof *proof) {
    ASSERT_SUCCEEDS(store_add(store, proof, &(bool){false}, &error));
}

static Proof *plain_proof(const char *fen, const char *moves) {
    return proof_for(fen, moves, (SolverSetup){0});
}

static OracleAnswer ask(const Oracle *oracle, const Proof *proof, uint32_t number, int clock) {
    LosingBoard board = proof_index_board(&proof->index, number);
    OracleAnswer answer;
    ASSERT_SUCCEEDS(oracle_probe(oracle, &board, clock, &answer, &error));
    return answer;
}

static bool has_root(ProofStore *store, const Proof *proof) {
    Oracle oracle = view_of(store);
    Verdict verdict = ask(&oracle, proof, 0, 0).verdict;
    store_view_release(oracle.stored);
    return verdict == proof->raw.claims->verdict;
}

static void assert_node_is_stored(const StoreView *view, const Proof *proof, uint32_t number) {
    const ProofNode *node = &proof->nodes[number];
    LosingBoard board = proof_index_board(&proof->index, number);
    Goal goal = proof_index_goal(&proof->index, number);
    ProofHit hit;
    assert_true(store_may_have(view, &board));
    assert_true(store_find(view, &board, goal, node->limit, (StoreFilter){0}, &hit));
    if (goal.is_win) {
        uint32_t size;
        ASSERT_SUCCEEDS(proof_size(proof, number, &size, &error));
        assert_true(hit.move == proof_move(proof, number) && hit.plies == node->plies &&
                    hit.limit == node->limit && hit.size == size);
        assert_false(node->limit < LAST_CLOCK &&
                     store_find(view, &board, goal, node->limit + 1, (StoreFilter){0}, &hit));
        assert_false(store_find(view, &board, (Goal){opponent_of(goal.side), true}, 0,
                                (StoreFilter){0}, &hit));
    }
}

TEST(the_store_says_of_each_position_what_its_proof_says) {
    Proof *proofs[] = {plain_proof(START, "e4"), plain_proof(ROOK_ENDING(0), ""),
                       plain_proof(KINGS, "")};
    for (int i = 0; i < COUNT_OF(proofs); i++) {
        TestStore made = open_store(0);
        add(made.store, proofs[i]);
        Oracle oracle = view_of(made.store);
        for (uint32_t number = 0; number < proofs[i]->index.count; number++) {
            assert_node_is_stored(oracle.stored, proofs[i], number);
        }
        assert_true(has_root(made.store, proofs[i]));
        store_view_release(oracle.stored);
        close_store(&made);
    }
    for (int i = 0; i < COUNT_OF(proofs); i++) {
        proof_free(proofs[i]);
    }
}

TEST(a_draw_by_a_game_s_repetitions_holds_for_no_other_game) {
    TestStore made = open_store(0);
    Proof *proof = plain_proof(ROOK_ENDING(0), "Rb1 Kd6 Ra1 Kd5 Rb1 Kd6 Ra1 Kd5");
    assert_int_equal(proof->raw.claims->verdict, VERDICT_DRAW);
    add(made.store, proof);
    assert_false(has_root(made.store, proof));
    proof_free(proof);
    close_store(&made);
}

TEST(the_solver_builds_on_the_store) {
    TestStore made = open_store(0);
    Solver *solver = solver_for(START, "e3 Na6", (SolverSetup){0});
    uint64_t nodes = solve_within(solver, AMPLE_NODES)->nodes;
    // Only what lies well below the root is stored, so that the search must come upon it.
    const Proof *whole = solver_proof(solver);
    for (uint32_t number = 0; number < whole->index.count; number++) {
        LosingBoard board = proof_index_board(&whole->index, number);
        if (bb_count(losing_occupied(&board)) == 26 && whole->nodes[number].plies > 14) {
            Position position = position_of_board(&board, 0);
            Oracle known = {.proofs = {&whole, 1}};
            Proof *part = proof_for(fen_write(&position).text, "", (SolverSetup){.oracle = known});
            ASSERT_SUCCEEDS(store_keep(made.store, part, &error));
            proof_free(part);
        }
    }
    solver_free(solver);
    Oracle oracle = view_of(made.store);
    solver = solver_for(START, "e3 Na6", (SolverSetup){.oracle = oracle});
    const SolverReport *report = solve_within(solver, AMPLE_NODES);
    assert_int_equal(report->verdict, VERDICT_WIN);
    assert_in_range(report->nodes, 1, nodes * 3 / 4);
    solver_free(solver);
    store_view_release(oracle.stored);
    close_store(&made);
}

typedef struct Catalogue {
    int count;
    ProofId ids[200];
    uint64_t bytes;
} Catalogue;

static void note_claim(void *context, const StoredClaim *claim, ProofOwner owner) {
    (void)owner;
    Catalogue *catalogue = context;
    catalogue->ids[catalogue->count++] = claim->id;
    catalogue->bytes += claim->bytes;
}

static Catalogue catalogue_of(ProofStore *store) {
    Catalogue catalogue = {0};
    const StoreView *view = view_of(store).stored;
    store_list(view, note_claim, &catalogue);
    store_view_release(view);
    return catalogue;
}

// A win or a loss that takes some choices, among few men.
static Proof *random_proof(Random *random) {
    for (;;) {
        Position position = random_setup(&LOSING_RULES, "PNBRQKpnbrqk", 9, 8, random);
        Solver *solver = solver_for(fen_write(&position).text, "", (SolverSetup){.hash_mb = 4});
        const SolverReport *report = solve_within(solver, 5000);
        if (report->plies && report->move_count > 1 && report->proof_size > 20) {
            return solver_free_but_proof(solver);
        }
        solver_free(solver);
    }
}

TEST(merges_and_removals_lose_no_other_proof_and_change_no_view) {
    enum { COUNT = 45 };
    TestStore made = open_store(0);
    Random random = {7};
    Proof *proofs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        add(made.store, proofs[i] = i == 0 ? plain_proof(START, "e3 Na6") : random_proof(&random));
    }
    Catalogue catalogue = catalogue_of(made.store);
    assert_int_equal(catalogue.count, COUNT);
    Oracle before = view_of(made.store);
    for (int i = 0; i < COUNT; i += 3) {
        ASSERT_SUCCEEDS(store_remove(made.store, catalogue.ids[i], &error));
    }
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(has_root(made.store, proofs[i]), i % 3 != 0);
        assert_int_equal(ask(&before, proofs[i], 0, 0).verdict, proofs[i]->raw.claims->verdict);
        proof_free(proofs[i]);
    }
    store_view_release(before.stored);
    close_store(&made);
}

TEST(visitors_lose_their_cheapest_proofs_and_the_host_none) {
    enum { LIMIT = 120000 };
    TestStore visitors = open_store(LIMIT);
    ProofStore *host;
    ASSERT_SUCCEEDS(host = store_open(&(StoreSettings){visitors.folder}, &error));
    Random random = {3};
    Proof *own = random_proof(&random);
    add(host, own);
    uint64_t own_bytes = catalogue_of(host).bytes;
    Proof *dear = plain_proof(START, "e4");
    dear->search_nodes = 1000000;
    add(visitors.store, dear);
    for (int i = 0; i < 50; i++) {
        Proof *cheap = random_proof(&random);
        add(visitors.store, cheap);
        assert_true(has_root(host, cheap) && catalogue_of(host).bytes <= own_bytes + LIMIT);
        proof_free(cheap);
    }
    assert_in_range(catalogue_of(host).count, 10, 40);
    assert_true(has_root(host, own) && has_root(host, dear));
    proof_free(own);
    proof_free(dear);
    store_close(host);
    close_store(&visitors);
}

static int reports;

static void count_report(const char *message) {
    assert_contains(message, "/own/");
    reports++;
}

static void flip_bit(const char *folder, const char *pattern, Random *random) {
    char path[128];
    snprintf(path, sizeof path, "%s/own/%s", folder, pattern);
    glob_t found;
    assert_int_equal(glob(path, 0, NULL, &found), 0);
    FILE *file = fopen(found.gl_pathv[0], "r+b");
    assert_true(file && fseek(file, 0, SEEK_END) == 0);
    long place = random_below(random, (int)ftell(file));
    assert_int_equal(fseek(file, place, SEEK_SET), 0);
    int byte = fgetc(file) ^ 1 << random_below(random, 8);
    assert_true(fseek(file, place, SEEK_SET) == 0 && fputc(byte, file) != EOF && fclose(file) == 0);
    globfree(&found);
}

TEST(damage_never_changes_an_answer_and_is_mended) {
    TestStore made = open_store(0);
    Proof *proof = plain_proof(START, "e4");
    add(made.store, proof);
    Oracle truth = {.proofs = {(const Proof *[]){proof}, 1}};
    Random random = {5};
    for (int round = 0; round < CASES(90); round++) {
        flip_bit(made.folder, "index/*.index", &random);
        ProofStore *reader;
        ASSERT_SUCCEEDS(reader = store_open(&(StoreSettings){made.folder}, &error));
        Oracle oracle = view_of(reader);
        for (uint32_t number = 0; number < proof->index.count; number++) {
            OracleAnswer found = ask(&oracle, proof, number, 0);
            OracleAnswer right = ask(&truth, proof, number, 0);
            assert_true(found.verdict == VERDICT_UNKNOWN ||
                        (found.verdict == right.verdict && found.plies == right.plies));
        }
        assert_false(store_check(oracle.stored, &(Error){""}));
        store_view_release(oracle.stored);
        reports = 0;
        ASSERT_SUCCEEDS(store_mend(reader, NULL, count_report, &error));
        assert_true(reports == 1 && has_root(reader, proof));
        store_close(reader);
    }
    flip_bit(made.folder, "*.proof", &random);
    ASSERT_SUCCEEDS(store_mend(made.store, NULL, count_report, &error));
    assert_true(reports == 2 && !has_root(made.store, proof));
    proof_free(proof);
    close_store(&made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_store_says_of_each_position_what_its_proof_says),
        cmocka_unit_test(a_draw_by_a_game_s_repetitions_holds_for_no_other_game),
        cmocka_unit_test(the_solver_builds_on_the_store),
        cmocka_unit_test(merges_and_removals_lose_no_other_proof_and_change_no_view),
        cmocka_unit_test(visitors_lose_their_cheapest_proofs_and_the_host_none),
        cmocka_unit_test(damage_never_changes_an_answer_and_is_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
