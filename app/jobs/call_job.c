#include "jobs/call_job.h"

#include <unistd.h>

static const char NAME_LETTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-";

Badge badge_new(int threads) {
    Badge badge = {.threads = threads};
    g_snprintf(badge.name, sizeof badge.name, "%.40s-%d-%08x", g_get_host_name(), getpid(),
               g_random_int());
    g_strcanon(badge.name, NAME_LETTERS, '-');
    return badge;
}

char *badge_queue(const Badge *badge) {
    return g_strconcat(COMMON_QUEUE "-", badge->name, NULL);
}

GByteArray *call_job_write(void) {
    return message_new(CALL_JOB, json_object());
}

GByteArray *call_reply_write(const Badge *badge) {
    return message_new(CALL_JOB,
                       json_pack("{sssi}", "name", badge->name, "threads", badge->threads));
}

bool call_reply_read(const Message *reply, Badge *badge, Error *error) {
    const char *name;
    json_int_t threads;
    if (!message_unpack(reply, error, "{sssI}", "name", &name, "threads", &threads)) {
        return false;
    }
    if (!name[0] || name[strspn(name, NAME_LETTERS)] || strlen(name) > MAX_WORKER_NAME) {
        return FAIL(error, "\"%.40s\" is no name of a worker", name);
    }
    g_strlcpy(badge->name, name, sizeof badge->name);
    badge->threads = (int)threads;
    return message_check_range("threads", threads, 1, MAX_THREADS, error);
}
