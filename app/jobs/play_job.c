#include "jobs/play_job.h"

#include "base/threads.h"
#include "losing/search/search.h"

GByteArray *play_job_write(const PlayJob *job) {
    GByteArray *bytes =
        message_new(PLAY_JOB, json_pack("{sIsisi}", "nodes", (json_int_t)job->nodes, "positions",
                                        job->least_samples, "batches", job->count));
    message_append(bytes, job->seeds, (size_t)job->count * sizeof *job->seeds);
    message_append(bytes, job->network, job->network ? network_size(job->network) : 0);
    return bytes;
}

bool play_job_read(const Message *message, PlayJob *job, Network **network, Error *error) {
    json_int_t nodes;
    json_int_t positions;
    json_int_t batches;
    if (!message_unpack(message, error, "{sIsIsI}", "nodes", &nodes, "positions", &positions,
                        "batches", &batches) ||
        !message_check_range("nodes", nodes, 1, MAX_SELF_PLAY_NODES, error) ||
        !message_check_range("positions", positions, 1, FULL_BATCH, error) ||
        !message_check_range("batches", batches, 1, MAX_THREADS, error)) {
        return false;
    }
    size_t seeds_size = (size_t)batches * sizeof *job->seeds;
    if (message->size < seeds_size) {
        return FAIL(error, "the job's body lacks some of its %lld seeds", batches);
    }
    size_t network_bytes = message->size - seeds_size;
    g_autofree void *aligned = g_memdup2(message->body + seeds_size, network_bytes);
    *network = network_bytes ? network_of_bytes(aligned, network_bytes, error) : NULL;
    *job = (PlayJob){*network, (uint64_t)nodes, (int)positions, (int)batches};
    memcpy(job->seeds, message->body, seeds_size);
    return *network || !network_bytes;
}

GByteArray *play_reply_write(const Transcript *transcripts, int count) {
    GByteArray *reply = message_new(PLAY_JOB, json_object());
    for (const Transcript *transcript = transcripts; transcript < transcripts + count;
         transcript++) {
        uint32_t length = (uint32_t)transcript->count;
        message_append(reply, &length, sizeof length);
        message_append(reply, transcript->decisions, length * sizeof *transcript->decisions);
    }
    return reply;
}

static bool take_transcript(const Message *reply, size_t *offset, Transcript *transcript) {
    uint32_t length;
    if (reply->size - *offset < sizeof length) {
        return false;
    }
    memcpy(&length, reply->body + *offset, sizeof length);
    *offset += sizeof length;
    size_t size = length * sizeof(TranscriptMove);
    if (reply->size - *offset < size) {
        return false;
    }
    *transcript = (Transcript){g_memdup2(reply->body + *offset, size), length, length};
    *offset += size;
    return true;
}

bool play_reply_read(const Message *reply, const PlayJob *job, SampleBlock *blocks, Error *error) {
    size_t offset = 0;
    for (int i = 0; i < job->count; i++) {
        Transcript transcript;
        if (!take_transcript(reply, &offset, &transcript)) {
            return FAIL(error, "the games are cut short");
        }
        GameBatch batch = {job->seeds[i], job->least_samples};
        bool is_legal = batch_replay(batch, &transcript, &blocks[i], error);
        g_free(transcript.decisions);
        if (!is_legal) {
            return false;
        }
    }
    return offset == reply->size || FAIL(error, "there is data after the last batch");
}

// The worker's side.

typedef struct PlayJobRun {
    PlayJob job;
    Oracle oracle;
    const Stop *stop;
    Transcript *transcripts;
    atomic_int next;
    atomic_bool has_failed;
    Error *error;
} PlayJobRun;

static void play_batches(void *context, int thread) {
    (void)thread;
    PlayJobRun *run = context;
    const PlayJob *job = &run->job;
    SearchRequest request = {.knowledge = &(LosingKnowledge){job->network, run->oracle},
                             .nodes = job->nodes,
                             .stop = run->stop};
    for (int i; !run->has_failed && (i = run->next++) < job->count;) {
        Error error;
        GameBatch batch = {job->seeds[i], job->least_samples};
        if (!batch_play(batch, &request, &run->transcripts[i], &error) &&
            !atomic_exchange(&run->has_failed, true)) {
            *run->error = error;
        }
    }
}

GByteArray *play_job_serve(int threads, Oracle oracle, const Message *message, const Stop *stop,
                           Error *error) {
    PlayJobRun run = {.oracle = oracle, .stop = stop, .error = error};
    g_autoptr(Network) network = NULL;
    if (!play_job_read(message, &run.job, &network, error)) {
        return NULL;
    }
    int count = run.job.count;
    run.transcripts = g_new0(Transcript, count);
    threads_run(min_int(threads, count), play_batches, &run);
    GByteArray *reply = run.has_failed ? NULL : play_reply_write(run.transcripts, count);
    for (int i = 0; i < count; i++) {
        free(run.transcripts[i].decisions);
    }
    g_free(run.transcripts);
    return reply;
}

// The coordinator's side.

// A block that is not yet written.
typedef struct PendingBlock {
    int worker;         // or NOBODY
    SampleBlock *block; // once it is played
} PendingBlock;

enum { NOBODY = -1 };

typedef struct RemotePlay {
    const SelfPlayRequest *request;
    const Network *network; // NULL for the one that is built in
    int least_samples;
    FILE *file;
    DataSize written;
    GArray *pending; // the pending blocks, from the next one to write
} RemotePlay;

static PendingBlock *pending_at(const RemotePlay *play, guint index) {
    return &g_array_index(play->pending, PendingBlock, index);
}

static PlayJob job_of(const RemotePlay *play, int worker) {
    const SelfPlayRequest *request = play->request;
    PlayJob job = {play->network, request->nodes, play->least_samples};
    for (guint i = 0; i < play->pending->len; i++) {
        if (pending_at(play, i)->worker == worker) {
            job.seeds[job.count++] = batch_seed(request->seed, play->written.blocks + i);
        }
    }
    return job;
}

// A block that is still being played counts as `least_samples`, which it is sure to have.
static GByteArray *assign(void *context, int worker, int threads) {
    RemotePlay *play = context;
    size_t samples = play->written.samples;
    int count = 0;
    for (guint i = 0; count < threads && samples < play->request->positions; i++) {
        if (i == play->pending->len) {
            g_array_append_vals(play->pending, &(PendingBlock){NOBODY}, 1);
        }
        PendingBlock *entry = pending_at(play, i);
        samples += entry->block ? entry->block->count : (size_t)play->least_samples;
        if (!entry->block && entry->worker == NOBODY) {
            entry->worker = worker;
            count++;
        }
    }
    if (count == 0) {
        return NULL;
    }
    PlayJob job = job_of(play, worker);
    return play_job_write(&job);
}

// `blocks` is NULL for a job that was not done.
static void end_job(RemotePlay *play, int worker, const SampleBlock *blocks) {
    for (guint i = 0; i < play->pending->len; i++) {
        if (pending_at(play, i)->worker == worker) {
            *pending_at(play, i) =
                (PendingBlock){NOBODY, blocks ? g_memdup2(blocks++, sizeof(SampleBlock)) : NULL};
        }
    }
}

static bool accept_games(void *play, int worker, const Message *reply, Error *error) {
    PlayJob job = job_of(play, worker);
    SampleBlock *blocks = g_new(SampleBlock, job.count);
    bool is_legal = play_reply_read(reply, &job, blocks, error);
    if (is_legal) {
        end_job(play, worker, blocks);
    }
    g_free(blocks);
    return is_legal;
}

static void cancel(void *play, int worker) {
    end_job(play, worker, NULL);
}

static bool is_full(const RemotePlay *play) {
    return play->written.samples >= play->request->positions;
}

static bool write_blocks(RemotePlay *play, Error *error) {
    const SelfPlayRequest *request = play->request;
    while (!is_full(play) && play->pending->len > 0 && pending_at(play, 0)->block) {
        const SampleBlock *block = pending_at(play, 0)->block;
        if (!samples_append(play->file, &LOSING_SAMPLES, block->samples, block->count, error)) {
            return FAIL_AT(error, "%s", request->path);
        }
        play->written.samples += block->count;
        play->written.blocks++;
        g_array_remove_index(play->pending, 0);
        request->progress(request->context, play->written.samples);
    }
    return true;
}

static bool fill(Coordinator *coordinator, RemotePlay *play, Error *error) {
    JobSource source = {PLAY_JOB, assign, accept_games, cancel, play};
    bool is_sound = true;
    while (is_sound && !is_full(play) && !stop_is_due(play->request->stop)) {
        is_sound = coordinator_step(coordinator, &source, error) && write_blocks(play, error);
    }
    coordinator_cancel_jobs(coordinator, &source);
    if (!is_sound && play->written.samples > 0) {
        fprintf(stderr, "The games so far are saved; the same command goes on with them.\n");
    }
    return is_sound;
}

static void clear_pending(void *entry) {
    g_free(((PendingBlock *)entry)->block);
}

bool remote_play(Coordinator *coordinator, const SelfPlayRequest *request, Error *error) {
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(PendingBlock));
    g_array_set_clear_func(pending, clear_pending);
    bool is_built_in = network_fingerprint(request->network) == network_fingerprint(NULL);
    RemotePlay play = {request, is_built_in ? NULL : request->network,
                       (int)MIN(request->positions, FULL_BATCH), .pending = pending};
    play.file = samples_open_to_append(request->path, &LOSING_SAMPLES, &play.written, error);
    if (!play.file) {
        return false;
    }
    bool is_done = fill(coordinator, &play, error);
    fclose(play.file);
    return is_done;
}
