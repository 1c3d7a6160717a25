// The scheduler's policy, in simulated time.
#include <glib.h>

#include "server/engines/fair_share.h"
#include "support/support.h"

enum { SLOTS = 2, MOST_JOBS = 2048 };

static FairShare *share;
static SharedJob jobs[MOST_JOBS];
static int count;

static int begin(void **state) {
    (void)state;
    share = share_new(SLOTS);
    count = 0;
    return 0;
}

static int end(void **state) {
    (void)state;
    for (int i = 0; i < count; i++) {
        share_remove(share, &jobs[i]);
    }
    share_free(share);
    return 0;
}

// NULL if it is refused.
static SharedJob *add_from(const char *network, int visitor, JobLane lane, bool is_on_clock) {
    g_autofree char *name = g_strdup_printf("%d", visitor);
    jobs[count] = (SharedJob){lane, is_on_clock};
    return share_add(share, &jobs[count], (ShareName){name, network}) ? &jobs[count++] : NULL;
}

static SharedJob *add(int visitor, JobLane lane, bool is_on_clock) {
    return add_from("", visitor, lane, is_on_clock);
}

// No job ends, and each pauses as soon as it is told to.
static void run_for(Microseconds time) {
    for (; time > 0; time -= TIME_SLICE) {
        share_choose(share, false);
        int running = 0;
        for (SharedJob *job = jobs; job < jobs + count; job++) {
            if (job->has_slot) {
                share_charge(share, job, TIME_SLICE, TIME_SLICE);
                running++;
            }
        }
        assert_int_equal(running, MIN(count, SLOTS));
    }
}

static void add_greedy_visitors(int visitors) {
    for (int visitor = 1; visitor <= visitors; visitor++) {
        for (int game = 0; game < MAX_OPEN_GAMES; game++) {
            add(visitor, LANE_GAME, true);
        }
        while (add(visitor, LANE_SEARCH, false) && add(visitor, LANE_LOOK_UP, false)) {
        }
    }
}

static void ten_greedy_visitors_hardly_slow_another(void **state) {
    (void)state;
    add_greedy_visitors(10);
    run_for(SECOND);
    const SharedJob *move = add(11, LANE_GAME, false);
    const SharedJob *search = add(12, LANE_SEARCH, false);
    run_for(TIME_SLICE);
    assert_true(move->has_slot && search->has_slot);
    run_for(2 * SECOND);
    assert_in_range(move->worked, 1800 * MILLISECOND, 3 * SECOND);
    assert_in_range(search->worked, 1600 * MILLISECOND, 3 * SECOND);
}

static void greedy_visitors_are_not_starved(void **state) {
    (void)state;
    add(2, LANE_SEARCH, false);
    add(3, LANE_SEARCH, false);
    add_greedy_visitors(1);
    run_for(10 * SECOND);
    assert_in_range(jobs[2].worked, 100 * MILLISECOND, 2 * SECOND);
}

static void a_greedy_visitor_gives_up_the_slot_that_other_work_needs(void **state) {
    (void)state;
    const SharedJob *light = add(2, LANE_SEARCH, false);
    add_greedy_visitors(1);
    for (int slice = 0; slice < 1000; slice++) {
        share_choose(share, true);
        for (SharedJob *job = jobs; job < jobs + count; job++) {
            share_charge(share, job, job->has_slot * TIME_SLICE, job->has_slot * TIME_SLICE);
        }
    }
    assert_in_range(light->worked, 9 * SECOND, 10 * SECOND);
    assert_in_range(jobs[1].worked, 100 * MILLISECOND, 2 * SECOND);
}

static void short_jobs_and_moves_on_a_clock_go_first(void **state) {
    (void)state;
    for (int visitor = 1; visitor <= 10; visitor++) {
        add(visitor, LANE_SEARCH, false);
    }
    run_for(30 * SECOND);
    for (int i = 0; i < count; i++) {
        assert_in_range(jobs[i].worked, 5900 * MILLISECOND, 6100 * MILLISECOND);
    }
    const SharedJob *brief = add(11, LANE_SEARCH, false);
    run_for(250 * MILLISECOND);
    assert_in_range(brief->worked, 200 * MILLISECOND, 250 * MILLISECOND);

    const SharedJob *untimed = add(12, LANE_GAME, false);
    const SharedJob *timed[] = {add(13, LANE_GAME, true), add(1, LANE_GAME, true)};
    run_for(SECOND);
    for (int i = 0; i < 2; i++) {
        assert_true(timed[i]->worked > untimed->worked * 3 / 2);
        assert_true(timed[i]->worked > 500 * MILLISECOND);
    }
}

static void more_jobs_bring_a_visitor_no_more_time(void **state) {
    (void)state;
    for (int i = 0; i < 3; i++) {
        add(1, LANE_SEARCH, false);
        add(2 + i, LANE_SEARCH, false);
    }
    run_for(120 * SECOND);
    Microseconds all_three = jobs[0].worked + jobs[2].worked + jobs[4].worked;
    assert_in_range(all_three, jobs[1].worked * 9 / 10, jobs[1].worked * 11 / 10);
    assert_in_range(jobs[0].worked, all_three * 3 / 10, all_three * 4 / 10);
}

static void more_keys_bring_a_network_no_more_time(void **state) {
    (void)state;
    const SharedJob *alone[] = {add_from("a", 1, LANE_GAME, true), add(2, LANE_GAME, true)};
    for (int visitor = 3; visitor < 43; visitor++) {
        add_from("b", visitor, LANE_GAME, true);
    }
    run_for(30 * SECOND);
    for (int i = 0; i < 2; i++) {
        assert_in_range(alone[i]->worked, 20 * SECOND, 26 * SECOND);
    }
    for (int i = 2; i < count; i++) {
        assert_in_range(jobs[i].worked, 200 * MILLISECOND, 500 * MILLISECOND);
    }
}

static void a_long_search_gives_its_place_to_a_visitor_who_has_none(void **state) {
    (void)state;
    for (int visitor = 1; visitor <= MAX_BEGUN_JOBS; visitor++) {
        add(visitor, LANE_SEARCH, false);
    }
    run_for(SECOND);
    add(MAX_BEGUN_JOBS + 1, LANE_SEARCH, false);
    run_for(SECOND);
    assert_null(share_job_to_evict(share)); // all are still short
    run_for(30 * SECOND);
    SharedJob *evicted = share_job_to_evict(share);
    assert_true(evicted && evicted->worked > 500 * MILLISECOND);
    evicted->is_cancelled = true;
    assert_null(share_job_to_evict(share));
}

static void only_so_many_jobs_hold_memory(void **state) {
    (void)state;
    while (add(0, LANE_SEARCH, false)) {
    }
    assert_int_equal(count, MAX_JOBS_OF_VISITOR);
    for (int visitors = 0; visitors <= 100; visitors += 100) {
        for (int visitor = 1; visitor <= visitors; visitor++) {
            add(visitor, LANE_SEARCH, false);
        }
        run_for(2 * SECOND);
        int begun = 0;
        for (int i = 0; i < count; i++) {
            begun += jobs[i].has_begun;
        }
        assert_int_equal(begun, visitors ? MAX_BEGUN_JOBS : MAX_BEGUN_BESIDE_OWN);
    }
    const SharedJob *move = add(101, LANE_GAME, false);
    run_for(TIME_SLICE);
    assert_true(move->has_slot);
}

static void only_a_much_cheaper_job_overtakes_one_that_cannot_pause(void **state) {
    (void)state;
    for (int visitor = 1; visitor <= 4; visitor++) {
        add(visitor, LANE_SEARCH, false);
    }
    run_for(10 * SECOND);
    for (int slice = 0; slice < 10; slice++) {
        for (int i = 0; i < SLOTS; i++) {
            jobs[i].is_running = true;
            share_charge(share, &jobs[i], TIME_SLICE, TIME_SLICE);
        }
        share_choose(share, false);
        assert_false(jobs[2].has_slot || jobs[3].has_slot);
    }
    const SharedJob *move = add(5, LANE_GAME, true);
    share_choose(share, false);
    assert_true(move->has_slot);
}

#define SHARE_TEST(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        SHARE_TEST(ten_greedy_visitors_hardly_slow_another),
        SHARE_TEST(greedy_visitors_are_not_starved),
        SHARE_TEST(a_greedy_visitor_gives_up_the_slot_that_other_work_needs),
        SHARE_TEST(short_jobs_and_moves_on_a_clock_go_first),
        SHARE_TEST(more_jobs_bring_a_visitor_no_more_time),
        SHARE_TEST(more_keys_bring_a_network_no_more_time),
        SHARE_TEST(a_long_search_gives_its_place_to_a_visitor_who_has_none),
        SHARE_TEST(only_so_many_jobs_hold_memory),
        SHARE_TEST(only_a_much_cheaper_job_overtakes_one_that_cannot_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
