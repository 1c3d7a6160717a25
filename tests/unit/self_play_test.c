#include <unistd.h>

#include "losing/training/games.h"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_write_the_file_that_a_cluster_would),
        cmocka_unit_test(a_run_goes_on_with_the_games_that_come_next),
        cmocka_unit_test(a_stopped_batch_gives_no_transcript),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
