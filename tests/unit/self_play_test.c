#include <unistd.h>

#include "losing/nnue/evaluate.h"
#include "losing/solver/network.h"
#include "losing/training/games.h"
#include "losing/training/solves.h"
#include "support/support.h"

enum { POSITIONS = 2 * SAMPLES_PER_BLOCK + 1, NODES = 20, SEED = 3 };

static Stop stop;

static void go_on(void *context, size_t positions) {
    (void)context;
    (void)positions;
}

static void break_off(void *context, size_t positions) {
    (void)positions;
    ((Stop *)context)->requested = true;
}

// The caller frees the items.
static SampleList play_file(int threads, bool is_interrupted) {
    char path[] = "/tmp/tremolo-data-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    SelfPlayRequest request = {&LOSING_SELF_PLAY, path, NULL,  POSITIONS, NODES,
                               threads,           SEED, &stop, break_off, &stop};
    stop_reset(&stop);
    if (is_interrupted) {
        ASSERT_SUCCEEDS(self_play(&request, &error));
        assert_true(stop.requested);
        stop_reset(&stop);
    }
    request.progress = go_on;
    SampleList samples = {0};
    ASSERT_SUCCEEDS(self_play(&request, &error) &&
                    samples_load((char *[]){path, NULL}, &LOSING_SAMPLES, &samples, &error));
    remove(path);
    return samples;
}

// As the cluster makes them.
static void assert_holds_replayed_batches(SampleList samples) {
    static SampleBlock block;
    size_t first = 0;
    for (size_t number = 0; first < POSITIONS; number++, first += block.count) {
        GameBatch batch = {batch_seed(SEED, number), FULL_BATCH};
        Transcript transcript = {0};
        SearchRequest request = {.nodes = NODES, .stop = &stop};
        ASSERT_SUCCEEDS(batch_play(batch, &request, &transcript, &error) &&
                        batch_replay(batch, &transcript, &block, &error));
        free(transcript.decisions);
        assert_true(first + block.count <= samples.count);
        assert_memory_equal((Sample *)samples.items + first, block.samples,
                            block.count * sizeof(Sample));
    }
    assert_int_equal(samples.count, first);
    free(samples.items);
}

TEST(threads_write_the_file_that_a_cluster_would) {
    assert_holds_replayed_batches(play_file(3, false));
}

TEST(a_run_goes_on_with_the_games_that_come_next) {
    assert_holds_replayed_batches(play_file(1, true));
}

TEST(a_stopped_batch_gives_no_transcript) {
    Stop stopped;
    stop_reset(&stopped);
    stopped.requested = true;
    Error error;
    assert_false(batch_play((GameBatch){SEED, 1},
                            &(SearchRequest){.nodes = NODES, .stop = &stopped}, &(Transcript){0},
                            &error));
    assert_contains(error.message, "stopped");
}

static int label_error(Evaluator *evaluator, const Sample *sample, bool defends) {
    LosingBoard board = sample_board(sample, false);
    Activations activations;
    nnue_forward_as(evaluator, &board, defends, &activations);
    return abs(nnue_value(&activations).score - sample_score(sample));
}

TEST(the_solvers_samples_are_quiet_positions_that_say_who_attacks) {
    static SampleBlock block;
    static Evaluator evaluator;
    Network *network;
    ASSERT_SUCCEEDS(network = solver_network_load(NULL, &error));
    evaluator_start(&evaluator, network);
    stop_reset(&stop);
    SelfPlayRequest request = {.network = network, .nodes = USUAL_SOLVE_NODES, .stop = &stop};
    ASSERT_SUCCEEDS(
        LOSING_SOLVES.fill(&request, (GameBatch){SEED, 1000}, block.samples, &block.count, &error));
    assert_in_range(block.count, 1000, SAMPLES_PER_BLOCK);
    size_t defences = 0;
    int errors[2] = {0}; // with the sample's own attacker, and with the other
    for (const Sample *sample = block.samples; sample < block.samples + block.count; sample++) {
        LosingBoard board = sample_board(sample, false);
        LosingMoves legal;
        losing_list_moves(&board, &legal);
        LosingMove move = sample_move(sample, false);
        assert_false(legal.are_captures);
        assert_true(losing_move_from(move) == losing_move_to(move) ||
                    losing_moves_have(&legal, move));
        defences += sample_defends(sample);
        errors[0] += label_error(&evaluator, sample, sample_defends(sample));
        errors[1] += label_error(&evaluator, sample, !sample_defends(sample));
    }
    assert_in_range(defences, block.count / 5, block.count * 4 / 5);
    assert_true(2 * errors[0] < errors[1]);
    network_free(network);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_write_the_file_that_a_cluster_would),
        cmocka_unit_test(a_run_goes_on_with_the_games_that_come_next),
        cmocka_unit_test(a_stopped_batch_gives_no_transcript),
        cmocka_unit_test(the_solvers_samples_are_quiet_positions_that_say_who_attacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
