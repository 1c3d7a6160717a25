#include "series/search/team.h"

enum {
    LONGEST_PROVED_8 = 5,
    LONGEST_PROVED_16 = 3,
    GROWTH_PERCENT = 25,
    SPARE_PROPOSALS = 3,
    RESTART_DIVISOR = 64,
    NODES_PER_JOB = 4,
    CHARGE_PER_STEP = 12
};

static void seek(Team *team, Member *member) {
    pthread_mutex_unlock(&team->lock);
    MateVerdict verdict = seeker_step(&member->seeker, &member->bench, &member->mate);
    pthread_mutex_lock(&team->lock);
    if (team->verdict == MATE_UNKNOWN && verdict != MATE_UNKNOWN) {
        team->verdict = verdict;
        team->mate = member->mate;
        team->is_settled = team->is_settled || verdict == MATE_FOUND;
    }
}

static bool reaches_ten_series(const Team *team, const SeriesBoard *end) {
    const History *history = team->request->history;
    const Position *start = &history->position;
    bool has_captured =
        bb256_count(series_occupied(end)) < bb256_count(series_occupied(&team->start));
    bool has_moved_pawn = bb256_any(bb256_without(team->start.men.pawns, end->men.pawns));
    return history_has_ten_series(history) && !has_captured && !has_moved_pawn &&
           start->clock + (start->played == 0) >= TEN_SERIES;
}

static void propose(Team *team, Member *member) {
    const SearchRequest *request = team->request;
    int width = team->propose_width;
    int widest = beam_max_width(&member->bench.beam, series_moves_left(&team->start));
    team->propose_width =
        width < widest ? width + 1 + width * GROWTH_PERCENT / 100 : 1 + widest / RESTART_DIVISOR;
    ProposalRequest wish = {team->pool.weights,
                            &team->start,
                            team->first_moves,
                            &member->lessons,
                            width,
                            request->noise / 4,
                            min_int(request->lines + SPARE_PROPOSALS + width / 2, MAX_PROPOSALS)};
    pthread_mutex_unlock(&team->lock);
    int count = propose_series(&member->bench, &wish, member->proposals);
    pthread_mutex_lock(&team->lock);
    for (Proposal *proposal = member->proposals; proposal < member->proposals + count; proposal++) {
        proposal->is_draw |= reaches_ten_series(team, &proposal->end);
        proposal->score +=
            random_below(&member->bench.random, 2 * request->noise + 1) - request->noise;
        pool_add(&team->pool, proposal);
    }
}

// Where the reply is short, an exhaustive search gets as many nodes as the hunt took.
static MateVerdict seek_refutation(const Team *team, Member *member, const SeriesBoard *end,
                                   int width) {
    bool is_short = end->series <= (end->rules->size == 8 ? LONGEST_PROVED_8 : LONGEST_PROVED_16);
    HuntRequest hunt = {end, NULL, width, team->request->sight};
    seeker_start(&member->tester, &hunt, is_short);
    return lessons_test(&member->lessons, &member->bench, &hunt, &member->tester, &member->mate);
}

// A busy candidate keeps its series and its counts, so they may be read without the lock.
static void test(Team *team, Member *member, Candidate *candidate) {
    candidate->is_busy = true;
    pthread_mutex_unlock(&team->lock);
    MateVerdict verdict =
        seek_refutation(team, member, &candidate->proposal.end, 1 << candidate->tests);
    pthread_mutex_lock(&team->lock);
    candidate->is_busy = false;
    candidate->is_refuted = verdict == MATE_FOUND;
    if (candidate->is_refuted) {
        candidate->reply = member->mate;
    } else if (!member->bench.budget.is_spent) {
        pool_record_survival(&team->pool, candidate, verdict == MATE_NONE);
    }
}

static void foresee(Team *team, Member *member, Candidate *candidate) {
    candidate->is_busy = true;
    pthread_mutex_unlock(&team->lock);
    const Proposal *reply = foresee_reply(&member->foresight, &member->bench,
                                          &candidate->proposal.end, 1 << candidate->looks);
    pthread_mutex_lock(&team->lock);
    candidate->is_busy = false;
    if (!member->bench.budget.is_spent) {
        pool_record_look(&team->pool, candidate, reply != NULL, reply ? reply->score : 0);
    }
    if (reply && !member->bench.budget.is_spent) {
        candidate->reply = reply->line;
    }
}

static Job choose_job(Team *team, Candidate *subjects[JOB_COUNT]) {
    const Weights *weights = team->pool.weights;
    const int shares[JOB_COUNT] = {weights->seek_share, weights->propose_share, weights->test_share,
                                   weights->foresee_share};
    subjects[JOB_TEST] = pool_next_to_test(&team->pool);
    subjects[JOB_FORESEE] = pool_next_to_look_at(&team->pool);
    const bool is_open[JOB_COUNT] = {team->verdict == MATE_UNKNOWN, true,
                                     subjects[JOB_TEST] != NULL, subjects[JOB_FORESEE] != NULL};
    Job chosen = JOB_COUNT;
    for (Job job = 0; job < JOB_COUNT; job++) {
        if (is_open[job] &&
            (chosen == JOB_COUNT || team->charges[job] * (uint64_t)shares[chosen] <
                                        team->charges[chosen] * (uint64_t)shares[job])) {
            chosen = job;
        }
    }
    return chosen;
}

// A hunt that sees no hope ends at once. If that were free, hunts would soon be so wide that the
// first hopeful one took all the time.
static uint64_t least_charge(const Team *team, const Member *member, Job job,
                             const Candidate *subject) {
    int width = job == JOB_SEEK   ? member->seeker.hunt.width
                : job == JOB_TEST ? 1 << subject->tests
                                  : 0;
    return (uint64_t)width * (uint64_t)min_int(team->start.series, MAX_HUNT_MOVES) *
           CHARGE_PER_STEP;
}

void team_work(Team *team, Member *member) {
    Candidate *subjects[JOB_COUNT] = {NULL};
    Job job = choose_job(team, subjects);
    uint64_t charge = least_charge(team, member, job, subjects[job]);
    team->charges[job] += charge;
    Budget *budget = &member->bench.budget;
    uint64_t before = budget->nodes;
    if (job == JOB_SEEK) {
        seek(team, member);
    } else if (job == JOB_PROPOSE) {
        propose(team, member);
    } else if (job == JOB_TEST) {
        test(team, member, subjects[job]);
    } else {
        foresee(team, member, subjects[job]);
    }
    budget_spend(budget, NODES_PER_JOB);
    uint64_t nodes = budget->nodes - before;
    team->nodes += nodes;
    team->charges[job] += nodes > charge ? nodes - charge : 0;
}
