#include "server/engines/fair_share.h"

#include "base/numbers.h"
#include "core/limits.h"

enum {
    CLOCK_PRICE = 1,
    GAME_PRICE = 2,
    SHORT_PRICE = 4,
    LONG_PRICE = 32,
    ORDINARY_JOBS = 3, // a page may ask for a search, a review and a look-up at once
    MAX_SURCHARGE = 256,
    MAX_NETWORK_SURCHARGE = 4096,
    // A job takes a slot whose last holder has not yet paused only if it is so many times cheaper.
    OVERTAKING_RATIO = 4,
};

// The price of a job outside games rises by one for each so much work.
#define PRICE_STEP (125 * MILLISECOND)

typedef struct ShareNetwork {
    char name[NETWORK_SIZE];
    int visitors; // who have jobs
} ShareNetwork;

typedef struct ShareAccount {
    char *visitor;
    ShareNetwork *network; // while the visitor has jobs; or NULL
    int64_t paid;          // the visitor's virtual time
    GPtrArray *jobs;
    int in_lane[LANE_COUNT];
    // For the choice that is being made.
    int begun[LANE_COUNT];
    int64_t pledged; // for the slots that the visitor has got in it
    bool is_waiting; // for a further slot
} ShareAccount;

struct FairShare {
    int slots;
    GPtrArray *accounts;
    GHashTable *by_visitor;
    GHashTable *networks; // by name
    // Those who do not wait count as having paid this much at least, so that nobody saves up.
    int64_t virtual_time;
    uint64_t tickets;
    int in_lane[LANE_COUNT];
    int begun[LANE_COUNT];
};

static void account_free(void *context) {
    ShareAccount *account = context;
    g_ptr_array_unref(account->jobs);
    g_free(account->visitor);
    g_free(account);
}

FairShare *share_new(int slots) {
    FairShare *share = g_new(FairShare, 1);
    *share = (FairShare){slots, g_ptr_array_new_with_free_func(account_free),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    return share;
}

void share_free(FairShare *share) {
    g_hash_table_destroy(share->by_visitor);
    g_hash_table_destroy(share->networks);
    g_ptr_array_unref(share->accounts);
    g_free(share);
}

static ShareAccount *account_of(FairShare *share, const char *visitor) {
    ShareAccount *account = g_hash_table_lookup(share->by_visitor, visitor);
    if (!account) {
        account = g_new(ShareAccount, 1);
        *account = (ShareAccount){g_strdup(visitor), NULL, share->virtual_time, g_ptr_array_new()};
        g_ptr_array_add(share->accounts, account);
        g_hash_table_insert(share->by_visitor, account->visitor, account);
    }
    return account;
}

static ShareNetwork *join_network(FairShare *share, const char *name) {
    ShareNetwork *network = g_hash_table_lookup(share->networks, name);
    if (!network) {
        network = g_new0(ShareNetwork, 1);
        g_strlcpy(network->name, name, sizeof network->name);
        g_hash_table_insert(share->networks, network->name, network);
    }
    network->visitors++;
    return network;
}

bool share_add(FairShare *share, SharedJob *job, ShareName name) {
    ShareAccount *account = account_of(share, name.visitor);
    int own = account->in_lane[job->lane];
    if (job->lane != LANE_GAME &&
        (own >= MAX_JOBS_OF_VISITOR || (own > 0 && share->in_lane[job->lane] >= MAX_JOBS))) {
        return false;
    }
    if (!account->network && name.network[0]) {
        account->network = join_network(share, name.network);
    }
    job->account = account;
    job->ticket = share->tickets++;
    g_ptr_array_add(account->jobs, job);
    account->in_lane[job->lane]++;
    share->in_lane[job->lane]++;
    return true;
}

void share_remove(FairShare *share, SharedJob *job) {
    ShareAccount *account = job->account;
    g_ptr_array_remove_fast(account->jobs, job);
    account->in_lane[job->lane]--;
    share->in_lane[job->lane]--;
    ShareNetwork *left = account->jobs->len == 0 ? g_steal_pointer(&account->network) : NULL;
    if (left && --left->visitors == 0) {
        g_hash_table_remove(share->networks, left->name);
    }
}

static int64_t base_price(const SharedJob *job) {
    if (job->lane == LANE_GAME) {
        return job->is_on_clock ? CLOCK_PRICE : GAME_PRICE;
    }
    return CLAMP(job->worked / PRICE_STEP, SHORT_PRICE, LONG_PRICE);
}

static int64_t price_of(const SharedJob *job) {
    int64_t excess = 1 + max_int64((int64_t)job->account->jobs->len - ORDINARY_JOBS, 0);
    int sharers = job->account->network ? job->account->network->visitors : 1;
    return base_price(job) *
           min_int64(sharers * min_int64(excess * excess, MAX_SURCHARGE), MAX_NETWORK_SURCHARGE);
}

// A visitor's searches take turns. The moves of their games go one after the other, which gets each
// out sooner and keeps fewer in memory.
void share_charge(FairShare *share, SharedJob *job, Microseconds elapsed, Microseconds worked) {
    job->account->paid += elapsed * price_of(job);
    job->worked += worked;
    job->slice_used += elapsed;
    if (job->slice_used >= TIME_SLICE && job->lane == LANE_SEARCH) {
        job->slice_used = 0;
        job->ticket = share->tickets++;
    }
}

// Most places are kept for visitors who have none.
static bool wants_slot(const FairShare *share, const SharedJob *job) {
    int own = job->account->begun[job->lane];
    int places = own == 0 ? MAX_BEGUN_JOBS : MAX_BEGUN_BESIDE_OWN;
    return !job->has_slot && !job->is_cancelled &&
           (job->has_begun || share->begun[job->lane] < max_int(places, share->slots));
}

static bool is_more_urgent(const SharedJob *job, const SharedJob *other) {
    int64_t saving = base_price(other) - base_price(job);
    return saving != 0 ? saving > 0 : job->ticket < other->ticket;
}

// The one of a visitor's jobs that should get their next slot, or NULL.
static SharedJob *most_urgent(const FairShare *share, const ShareAccount *account) {
    SharedJob *best = NULL;
    for (guint i = 0; i < account->jobs->len; i++) {
        SharedJob *job = account->jobs->pdata[i];
        if (wants_slot(share, job) && (!best || is_more_urgent(job, best))) {
            best = job;
        }
    }
    return best;
}

static SharedJob *give_slot(FairShare *share) {
    SharedJob *best = NULL;
    int64_t least = INT64_MAX;
    for (guint i = 0; i < share->accounts->len; i++) {
        const ShareAccount *account = share->accounts->pdata[i];
        SharedJob *job = most_urgent(share, account);
        int64_t paid = job ? account->paid + account->pledged + TIME_SLICE * price_of(job) : least;
        if (paid < least) {
            least = paid;
            best = job;
        }
    }
    if (best) {
        best->has_slot = true;
        best->account->pledged += TIME_SLICE * price_of(best);
        best->account->begun[best->lane] += !best->has_begun;
        share->begun[best->lane] += !best->has_begun;
    }
    return best;
}

static void count_begun(FairShare *share) {
    memset(share->begun, 0, sizeof share->begun);
    for (guint i = 0; i < share->accounts->len; i++) {
        ShareAccount *account = share->accounts->pdata[i];
        memset(account->begun, 0, sizeof account->begun);
        for (guint j = 0; j < account->jobs->len; j++) {
            const SharedJob *job = account->jobs->pdata[j];
            account->begun[job->lane] += job->has_begun;
            share->begun[job->lane] += job->has_begun;
        }
    }
}

static void take_back_slots(FairShare *share) {
    for (guint i = 0; i < share->accounts->len; i++) {
        ShareAccount *account = share->accounts->pdata[i];
        account->pledged = 0;
        for (guint j = 0; j < account->jobs->len; j++) {
            ((SharedJob *)account->jobs->pdata[j])->has_slot = false;
        }
    }
}

// Virtual time is the most that a holder of a slot has paid. If nobody waits, all debts are void.
static void advance_virtual_time(FairShare *share) {
    bool has_waiting = false;
    int64_t most = share->virtual_time;
    for (guint i = 0; i < share->accounts->len; i++) {
        ShareAccount *account = share->accounts->pdata[i];
        account->is_waiting = most_urgent(share, account) != NULL;
        has_waiting |= account->is_waiting;
        most = max_int64(most, account->paid);
        if (account->pledged > 0) {
            share->virtual_time = max_int64(share->virtual_time, account->paid);
        }
    }
    share->virtual_time = has_waiting ? share->virtual_time : most;
    for (guint i = share->accounts->len; i-- > 0;) {
        ShareAccount *account = share->accounts->pdata[i];
        if (!account->is_waiting) {
            account->paid = max_int64(account->paid, share->virtual_time);
        }
        if (account->jobs->len == 0 && account->paid == share->virtual_time) {
            g_hash_table_remove(share->by_visitor, account->visitor);
            g_ptr_array_remove_index(share->accounts, i);
        }
    }
    share->virtual_time = share->accounts->len > 0 ? share->virtual_time : 0;
}

// Some work cannot pause at once, such as the check of a proof. Its slot is not yet free, or such
// jobs would pile up on the processors, one for each slice.
static void await_pauses(const FairShare *share, SharedJob **chosen, int count) {
    int surplus = count - share->slots;
    int64_t dearest = 0;
    for (guint i = 0; i < share->accounts->len; i++) {
        const GPtrArray *jobs = ((ShareAccount *)share->accounts->pdata[i])->jobs;
        for (guint j = 0; j < jobs->len; j++) {
            const SharedJob *job = jobs->pdata[j];
            if (job->is_running && !job->has_slot) {
                surplus++;
                dearest = max_int64(dearest, price_of(job));
            }
        }
    }
    for (int i = count - 1; i >= 0 && surplus > 0; i--) {
        if (!chosen[i]->is_running && OVERTAKING_RATIO * price_of(chosen[i]) > dearest) {
            chosen[i]->has_slot = false;
            surplus--;
        }
    }
}

static bool has_many_jobs(const ShareAccount *account) {
    return account->jobs->len > 2 * ORDINARY_JOBS;
}

void share_choose(FairShare *share, bool spares_slot) {
    SharedJob *chosen[MAX_THREADS];
    int count = 0;
    take_back_slots(share);
    count_begun(share);
    while (count < share->slots && (chosen[count] = give_slot(share))) {
        count++;
    }
    if (spares_slot && count == share->slots && count > 1 && !has_many_jobs(chosen[0]->account) &&
        has_many_jobs(chosen[count - 1]->account)) {
        SharedJob *last = chosen[--count];
        last->has_slot = false;
        last->account->pledged -= TIME_SLICE * price_of(last);
    }
    advance_virtual_time(share);
    await_pauses(share, chosen, count);
    for (int i = 0; i < count; i++) {
        chosen[i]->has_begun |= chosen[i]->has_slot;
    }
    count_begun(share);
}

// A search that has been cancelled is about to free its place.
SharedJob *share_job_to_evict(const FairShare *share) {
    int places = max_int(MAX_BEGUN_JOBS, share->slots);
    SharedJob *dearest = NULL;
    int64_t cheapest = INT64_MAX; // of the searches that wait for a visitor's first place
    for (guint i = 0; share->begun[LANE_SEARCH] >= places && i < share->accounts->len; i++) {
        const ShareAccount *account = share->accounts->pdata[i];
        for (guint j = 0; j < account->jobs->len; j++) {
            SharedJob *job = account->jobs->pdata[j];
            if (job->lane != LANE_SEARCH) {
                continue;
            }
            if (job->is_cancelled) {
                return NULL;
            }
            if (account->begun[LANE_SEARCH] == 0) {
                cheapest = min_int64(cheapest, price_of(job));
            } else if (job->has_begun && (!dearest || price_of(job) > price_of(dearest))) {
                dearest = job;
            }
        }
    }
    return dearest && price_of(dearest) > cheapest ? dearest : NULL;
}
