#include "jobs/duties.h"

#include "base/threads.h"
#include "jobs/play_job.h"
#include "jobs/solve_job.h"
#include "losing/search/search.h"

static GByteArray *solve(Runner *runner, const Message *job, const Stop *stop, Error *error) {
    Errand errand = {0};
    ErrandResult result = {0};
    bool is_done =
        solve_job_read(job, &errand, error) && runner_run(runner, &errand, stop, &result, error);
    GByteArray *reply = is_done && !stop_is_due(stop) ? solve_reply_write(&result) : NULL;
    free(errand.hints.words);
    errand_result_clear(&result);
    return reply;
}

typedef struct Playing {
    PlayJob job;
    const Stop *stop;
    Transcript *transcripts;
    atomic_int next;
    atomic_bool has_failed;
    Error *error;
} Playing;

static void play_batches(void *context, int thread) {
    (void)thread;
    Playing *playing = context;
    const PlayJob *job = &playing->job;
    SearchRequest request = {
        .knowledge = &(LosingKnowledge){job->network}, .nodes = job->nodes, .stop = playing->stop};
    for (int i; !playing->has_failed && (i = playing->next++) < job->count;) {
        Error error;
        GameBatch batch = {job->seeds[i], job->least_samples};
        if (!batch_play(batch, &request, &playing->transcripts[i], &error) &&
            !atomic_exchange(&playing->has_failed, true)) {
            *playing->error = error;
        }
    }
}

static GByteArray *play(int threads, const Message *job, const Stop *stop, Error *error) {
    Playing playing = {.stop = stop, .error = error};
    g_autofree Network *network = NULL;
    if (!play_job_read(job, &playing.job, &network, error)) {
        return NULL;
    }
    int count = playing.job.count;
    playing.transcripts = g_new0(Transcript, count);
    threads_run(min_int(threads, count), play_batches, &playing);
    GByteArray *reply = playing.has_failed ? NULL : play_reply_write(playing.transcripts, count);
    for (int i = 0; i < count; i++) {
        free(playing.transcripts[i].decisions);
    }
    g_free(playing.transcripts);
    return reply;
}

GByteArray *duties_do(Runner *runner, const Message *job, const Stop *stop, Error *error) {
    if (message_is(job, SOLVE_JOB)) {
        return solve(runner, job, stop, error);
    }
    if (message_is(job, PLAY_JOB)) {
        return play(runner->threads, job, stop, error);
    }
    error_set(error, "the job is of no known kind");
    return NULL;
}
