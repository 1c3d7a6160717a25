#include "jobs/remote_play.h"

#include "jobs/fingerprint.h"
#include "jobs/play_job.h"

// A block that is not yet written.
typedef struct Slot {
    int worker;         // or NOBODY
    SampleBlock *block; // once it is played
} Slot;

enum { NOBODY = -1 };

typedef struct Ledger {
    const SelfPlayRequest *request;
    const Network *network; // NULL for the one that workers have
    int least_samples;
    FILE *file;
    DataSize written;
    GArray *slots; // from the next block on
} Ledger;

static Slot *slot_at(const Ledger *ledger, guint index) {
    return &g_array_index(ledger->slots, Slot, index);
}

static PlayJob job_of(const Ledger *ledger, int worker) {
    const SelfPlayRequest *request = ledger->request;
    PlayJob job = {ledger->network, request->nodes, ledger->least_samples};
    for (guint i = 0; i < ledger->slots->len; i++) {
        if (slot_at(ledger, i)->worker == worker) {
            job.seeds[job.count++] = batch_seed(request->seed, ledger->written.blocks + i);
        }
    }
    return job;
}

// A block that is still out will have at least its least.
static GByteArray *assign(void *context, int worker, int threads) {
    Ledger *ledger = context;
    size_t samples = ledger->written.samples;
    int count = 0;
    for (guint i = 0; count < threads && samples < ledger->request->positions; i++) {
        if (i == ledger->slots->len) {
            g_array_append_vals(ledger->slots, &(Slot){NOBODY}, 1);
        }
        Slot *slot = slot_at(ledger, i);
        samples += slot->block ? slot->block->count : (size_t)ledger->least_samples;
        if (!slot->block && slot->worker == NOBODY) {
            slot->worker = worker;
            count++;
        }
    }
    if (count == 0) {
        return NULL;
    }
    PlayJob job = job_of(ledger, worker);
    return play_job_write(&job);
}

// `blocks` is NULL for a job that was not done.
static void end_job(Ledger *ledger, int worker, const SampleBlock *blocks) {
    for (guint i = 0; i < ledger->slots->len; i++) {
        if (slot_at(ledger, i)->worker == worker) {
            *slot_at(ledger, i) =
                (Slot){NOBODY, blocks ? g_memdup2(blocks++, sizeof(SampleBlock)) : NULL};
        }
    }
}

static bool accept_games(void *ledger, int worker, const Message *reply, Error *error) {
    PlayJob job = job_of(ledger, worker);
    g_autofree SampleBlock *blocks = g_new(SampleBlock, job.count);
    if (!play_reply_read(reply, &job, blocks, error)) {
        return false;
    }
    end_job(ledger, worker, blocks);
    return true;
}

static void cancel(void *ledger, int worker) {
    end_job(ledger, worker, NULL);
}

static bool is_full(const Ledger *ledger) {
    return ledger->written.samples >= ledger->request->positions;
}

static bool write_blocks(Ledger *ledger, Error *error) {
    const SelfPlayRequest *request = ledger->request;
    while (!is_full(ledger) && ledger->slots->len > 0 && slot_at(ledger, 0)->block) {
        const SampleBlock *block = slot_at(ledger, 0)->block;
        if (!samples_append(ledger->file, block->samples, block->count, error)) {
            return FAIL_AT(error, "%s", request->path);
        }
        ledger->written.samples += block->count;
        ledger->written.blocks++;
        g_array_remove_index(ledger->slots, 0);
        request->progress(request->context, ledger->written.samples);
    }
    return true;
}

static bool fill(Coordinator *coordinator, Ledger *ledger, Error *error) {
    Employer employer = {PLAY_JOB, assign, accept_games, cancel, ledger};
    bool is_sound = true;
    while (is_sound && !is_full(ledger) && !stop_is_due(ledger->request->stop)) {
        is_sound = coordinator_step(coordinator, &employer, error) && write_blocks(ledger, error);
    }
    coordinator_recall(coordinator, &employer);
    if (!is_sound && ledger->written.samples > 0) {
        fprintf(stderr, "The games so far are saved; the same command goes on with them.\n");
    }
    return is_sound;
}

static void clear_slot(void *slot) {
    g_free(((Slot *)slot)->block);
}

bool remote_play(Coordinator *coordinator, const SelfPlayRequest *request, Error *error) {
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(Slot));
    g_array_set_clear_func(slots, clear_slot);
    bool is_built_in = network_fingerprint(request->network) == network_fingerprint(NULL);
    Ledger ledger = {request, is_built_in ? NULL : request->network,
                     (int)MIN(request->positions, FULL_BATCH), .slots = slots};
    ledger.file = samples_open_to_append(request->path, &ledger.written, error);
    if (!ledger.file) {
        return false;
    }
    bool is_done = fill(coordinator, &ledger, error);
    fclose(ledger.file);
    return is_done;
}
