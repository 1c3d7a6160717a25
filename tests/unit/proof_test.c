#include "base/simd.h"
#include "losing/proof/build.h"
#include "losing/proof/export.h"
#include "losing/proof/file.h"
#include "support/solving.h"

static Proof *plain_proof(const char *fen, const char *moves) {
    return proof_for(fen, moves, (SolverSetup){0});
}

static void assert_rejected(const Proof *proof, const char *cause) {
    Error error;
    assert_null(reread(proof, NULL, &error));
    assert_contains(error.message, cause);
}

static void assert_accepted(const Proof *proof) {
    Proof *copy;
    ASSERT_SUCCEEDS(copy = reread(proof, NULL, &error));
    proof_free(copy);
}

TEST(each_removed_defence_is_missed) {
    Proof *proof = plain_proof(START, "d4");
    RawProof *raw = &proof->raw;
    int removed = 0;
    for (const ProofNode *node = proof->nodes; node < proof->nodes + proof->index.count; node++) {
        for (int i = 0; node->move_count > 1 && i < node->move_count; i++, removed++) {
            size_t place = node->first_move + (size_t)i;
            LosingMove move = raw->moves[place];
            size_t tail = (--raw->length - place) * sizeof move;
            memmove(&raw->moves[place], &raw->moves[place + 1], tail);
            assert_rejected(proof, "is a defence that has no answer");
            memmove(&raw->moves[place + 1], &raw->moves[place], tail);
            raw->moves[place] = move;
            raw->length++;
        }
    }
    assert_true(removed > 1);
    assert_accepted(proof);
    proof_free(proof);
}

TEST(a_changed_move_is_rejected) {
    Proof *proof = plain_proof(START, "e4");
    LosingBoard board = proof_index_board(&proof->index, 0);
    LosingMove winning = proof->raw.moves[0];
    LosingMoves legal;
    losing_list_moves(&board, &legal);
    for (int i = 0; i < legal.count; i++) {
        proof->raw.moves[0] = legal.moves[i];
        if (legal.moves[i] != winning) {
            assert_rejected(proof, "the proof is wrong at");
        }
    }
    proof->raw.moves[0] = losing_move_of(56, 0, NO_ROLE);
    assert_rejected(proof, "a8a1 is illegal");
    proof_free(proof);
}

TEST(a_wrong_length_is_rejected) {
    Proof *proof = plain_proof(START, "e4");
    proof->nodes->depth -= 2;
    assert_rejected(proof, "it claims a win in");
    proof_free(proof);
}

TEST(a_finished_game_proves_only_its_result) {
    static const char *const WON[] = {"8/8/8/8/8/8/8/k7 w", "8/8/8/8/8/8/8/k7 b",
                                      "8/8/8/8/p7/P7/8/7k w"};
    for (int i = 0; i < COUNT_OF(WON); i++) {
        for (Verdict verdict = VERDICT_WIN; verdict <= VERDICT_DRAW; verdict++) {
            RawProof raw = {malloc(sizeof(ProofClaim)), 1, calloc(2, sizeof(LosingMove)),
                            verdict == VERDICT_DRAW ? 2 : 1};
            *raw.claims = (ProofClaim){position_of(WON[i]), .verdict = verdict};
            Verdict truth = raw.claims->start.side == WHITE ? VERDICT_WIN : VERDICT_LOSS;
            Error error;
            Proof *proof = proof_check(&raw, NULL, &error);
            assert_int_equal(proof != NULL, verdict == truth);
            proof_free(proof);
        }
    }
}

// Plays as a proof does, whatever the goal, but stops at one of its nodes.
typedef struct Imitation {
    const Proof *model;
    uint32_t false_leaf;
} Imitation;

static bool imitate(void *context, const LosingBoard *board, Goal goal, int clock, LosingMove *move,
                    Error *error) {
    (void)clock, (void)error;
    const Imitation *imitation = context;
    goal.is_win = proof_index_goal(&imitation->model->index, 0).is_win;
    uint32_t number = proof_index_find(&imitation->model->index, board, goal);
    *move = number == imitation->false_leaf ? 0 : proof_move(imitation->model, number);
    return true;
}

static void assert_false_leaves_are_rejected(const char *fen, const char *moves, uint32_t stride) {
    Proof *proof = plain_proof(fen, moves);
    for (uint32_t number = 0; number < proof->index.count; number += stride) {
        Error error;
        Strategy strategy = {imitate, &(Imitation){proof, number}};
        Proof *built = proof_build_whole(proof->raw.claims, 1, strategy, NULL, &error);
        assert_int_equal(built != NULL, proof->nodes[number].move_count == 0);
        proof_free(built);
    }
    proof_free(proof);
}

TEST(a_false_leaf_is_rejected) {
    assert_false_leaves_are_rejected(START, "d4", 1);
    assert_false_leaves_are_rejected(KINGS, "", 97);
}

TEST(a_win_may_have_no_cycle) {
    Proof *draw = plain_proof(KINGS, "");
    ProofClaim claim = {draw->raw.claims->start, .verdict = VERDICT_WIN};
    Error error;
    assert_null(proof_build_whole(&claim, 1, (Strategy){imitate, &(Imitation){draw, NO_PROOF_NODE}},
                                  NULL, &error));
    assert_contains(error.message, "a cycle");
    proof_free(draw);
}

TEST(the_clock_is_checked_to_the_ply) {
    // Rb1 must be taken, with the hundredth ply at the latest.
    Proof *proof = plain_proof("8/8/8/8/8/8/2k5/R7 w - - 98 1", "");
    assert_int_equal(proof->raw.claims->verdict, VERDICT_WIN);
    proof->raw.claims->start.clock = 99;
    assert_rejected(proof, "the fifty-move rule spoils the win");
    proof_free(proof);
    proof = plain_proof(ROOK_ENDING(96), "");
    assert_int_equal(proof->raw.claims->verdict, VERDICT_DRAW);
    proof->raw.claims->start.clock = 95;
    assert_rejected(proof, "the proof ends at");
    proof_free(proof);
}

TEST(a_draw_by_repetition_needs_its_moves) {
    Proof *proof = plain_proof(ROOK_ENDING(0), "Ra2 Kd6 Ra1 Kd5 Ra2 Kd6 Ra1 Kd5");
    ProofClaim *claim = proof->raw.claims;
    assert_int_equal(claim->verdict, VERDICT_DRAW);
    Error error;
    assert_null(proof_merge((ProofSet){(const Proof *[]){proof}, 1}, (ProofMeans){0}, &error));
    claim->prior_count = 4;
    assert_rejected(proof, "the proof ends at");
    proof_free(proof);
}

TEST(damaged_bytes_are_refused) {
    Proof *proof = plain_proof(START, "d4");
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    ASSERT_SUCCEEDS(proof_write(file, proof, &error));
    fclose(file);
    Error error;
    for (size_t i = 0; i < size; i += 3) {
        assert_null(proof_load_bytes(bytes, i, (ProofMeans){NULL}, &error));
        assert_contains(error.message, "cut short");
        bytes[i] ^= 4;
        assert_null(proof_load_bytes(bytes, size, (ProofMeans){NULL}, &error));
        bytes[i] ^= 4;
    }
    assert_null(proof_load_bytes(bytes, size + 1, (ProofMeans){NULL}, &error));
    free(bytes);
    proof_free(proof);
}

TEST(only_a_sound_file_counts_as_a_shorter_win) {
    char path[64];
    snprintf(path, sizeof path, "proof_test_%s.proof", simd_path_name());
    Proof *longer = plain_proof(ROOK_ENDING(0), "");
    Proof *other = plain_proof(ROOK_ENDING(1), "");
    Solver *solver = solver_for(ROOK_ENDING(0), "", (SolverSetup){0});
    solve_within(solver, AMPLE_NODES);
    Stop stop;
    stop_reset(&stop);
    ASSERT_SUCCEEDS(solver_shorten(solver, &stop, 500000, &error));
    Proof *shorter = solver_free_but_proof(solver);
    ASSERT_SUCCEEDS(proof_save(path, shorter, &error));
    assert_true(proof_file_is_shorter(path, longer, NULL));
    assert_false(proof_file_is_shorter(path, shorter, NULL));
    assert_false(proof_file_is_shorter(path, other, NULL));
    shorter->raw.length--;
    ASSERT_SUCCEEDS(proof_save(path, shorter, &error));
    assert_false(proof_file_is_shorter(path, longer, NULL));
    assert_int_equal(remove(path), 0);
    proof_free(shorter);
    proof_free(other);
    proof_free(longer);
}

TEST(look_ups_honour_the_clock_and_rank_defences) {
    Proof *proof = plain_proof(ROOK_ENDING(0), "");
    Oracle oracle = oracle_of(NULL, (ProofSet){(const Proof *[]){proof}, 1});
    LosingBoard board = proof_index_board(&proof->index, 0);
    OracleAnswer answer;
    ASSERT_SUCCEEDS(oracle_probe(&oracle, &board, proof->nodes->limit + 1, &answer, &error));
    assert_int_equal(answer.verdict, VERDICT_UNKNOWN);
    ASSERT_SUCCEEDS(oracle_probe(&oracle, &board, proof->nodes->limit, &answer, &error));
    assert_int_equal(answer.verdict, VERDICT_WIN);
    OracleSurvey ranked;
    ASSERT_SUCCEEDS(oracle_survey(&oracle, &board, 0, &ranked, &error));
    assert_int_equal(ranked.moves[0].verdict, VERDICT_WIN);
    assert_int_equal(ranked.moves[ranked.move_count - 1].verdict, VERDICT_UNKNOWN);
    board = losing_board_after(&board, proof_move(proof, 0));
    ASSERT_SUCCEEDS(oracle_survey(&oracle, &board, 1, &ranked, &error));
    assert_int_equal(ranked.moves[0].plies, answer.plies - 1);
    for (int i = 0; i < ranked.move_count; i++) {
        assert_int_equal(ranked.moves[i].verdict, VERDICT_LOSS);
        assert_in_range(ranked.moves[i].proof_size, 1, proof->index.count - 2);
    }
    uint32_t size;
    ASSERT_SUCCEEDS(proof_size(proof, 0, &size, &error));
    assert_int_equal(size, proof->index.count);
    proof_free(proof);
}

TEST(merging_keeps_every_claim_and_shares_positions) {
    Proof *parts[] = {plain_proof(START, "e4"), plain_proof(START, "e4 b5"), plain_proof(KINGS, ""),
                      plain_proof(START, "e4")};
    Proof *merged;
    ASSERT_SUCCEEDS(merged =
                        proof_merge((ProofSet){(const Proof **)parts, 4}, (ProofMeans){0}, &error));
    assert_int_equal(merged->raw.claim_count, 3);
    assert_true(merged->index.count <
                parts[0]->index.count + parts[1]->index.count + parts[2]->index.count);
    assert_accepted(merged);
    for (int i = 0; i < COUNT_OF(parts); i++) {
        LosingBoard board = proof_index_board(&parts[i]->index, 0);
        Oracle oracle = oracle_of(NULL, (ProofSet){(const Proof *[]){merged}, 1});
        OracleAnswer answer;
        ASSERT_SUCCEEDS(oracle_probe(&oracle, &board, 0, &answer, &error));
        assert_int_equal(answer.verdict, parts[i]->raw.claims->verdict);
        assert_true(answer.plies <= parts[i]->nodes->plies);
        proof_free(parts[i]);
    }
    proof_free(merged);
}

static size_t count_unfolded(const Proof *proof, uint32_t number) {
    size_t count = 1;
    for (int i = 0; i < proof->nodes[number].move_count; i++) {
        count += count_unfolded(proof, proof->children[proof->nodes[number].first_move + i]);
    }
    return count;
}

TEST(an_export_writes_transpositions_out_within_its_limits) {
    static Game game;
    Proof *proof = plain_proof(START, "e4");
    ProofExport request = {MAX_COUNTER, MAX_GAME_MOVES};
    ASSERT_SUCCEEDS(proof_export(proof, &proof->raw.claims->start, &request, &game, &error));
    assert_int_equal(game.node_count, count_unfolded(proof, 0));
    assert_int_equal(game.main_line.count, proof->nodes->plies);
    assert_int_equal(outcome_of(&game.main_line.position).result, RESULT_BLACK_WINS);
    assert_false(request.is_cut);
    proof_free(proof);
    proof = plain_proof(KINGS, "");
    request.max_moves = 500;
    ASSERT_SUCCEEDS(proof_export(proof, &proof->raw.claims->start, &request, &game, &error));
    assert_true(request.is_cut);
    assert_in_range(game.node_count, 50, 501);
    assert_int_equal(game.declared, RESULT_DRAW);
    game_free(&game);
    proof_free(proof);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_removed_defence_is_missed),
        cmocka_unit_test(a_changed_move_is_rejected),
        cmocka_unit_test(a_wrong_length_is_rejected),
        cmocka_unit_test(a_finished_game_proves_only_its_result),
        cmocka_unit_test(a_false_leaf_is_rejected),
        cmocka_unit_test(a_win_may_have_no_cycle),
        cmocka_unit_test(the_clock_is_checked_to_the_ply),
        cmocka_unit_test(a_draw_by_repetition_needs_its_moves),
        cmocka_unit_test(damaged_bytes_are_refused),
        cmocka_unit_test(only_a_sound_file_counts_as_a_shorter_win),
        cmocka_unit_test(look_ups_honour_the_clock_and_rank_defences),
        cmocka_unit_test(merging_keeps_every_claim_and_shares_positions),
        cmocka_unit_test(an_export_writes_transpositions_out_within_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
