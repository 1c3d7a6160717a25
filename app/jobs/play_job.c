#include "jobs/play_job.h"

GByteArray *play_job_write(const PlayJob *job) {
    GByteArray *bytes =
        message_new(PLAY_JOB, json_pack("{sIsisi}", "nodes", (json_int_t)job->nodes, "positions",
                                        job->least_samples, "batches", job->count));
    message_append(bytes, job->seeds, (size_t)job->count * sizeof *job->seeds);
    message_append(bytes, job->network, job->network ? sizeof *job->network : 0);
    return bytes;
}

static Network *copy_network(const uint8_t *bytes, Error *error) {
    Network *network = network_new(error);
    return network ? memcpy(network, bytes, sizeof *network) : NULL;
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
    bool has_network = message->size == seeds_size + sizeof(Network);
    if (!has_network && message->size != seeds_size) {
        return FAIL(error, "the job's body is not %lld seeds, with or without a network", batches);
    }
    *network = has_network ? copy_network(message->body + seeds_size, error) : NULL;
    *job = (PlayJob){*network, (uint64_t)nodes, (int)positions, (int)batches};
    memcpy(job->seeds, message->body, seeds_size);
    return *network || !has_network;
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
