#include "server/engines/archive.h"

#include <glib.h>
#include <pthread.h>

#include "base/embed.h"
#include "losing/proof/file.h"

EMBED_FILE(built_in_proofs, BUILT_IN_PROOFS);

// It counts its references.
typedef struct Volume {
    Proof *proof;
} Volume;

struct Archive {
    pthread_mutex_t lock;
    Proof *built_in; // NULL until it is needed, which keeps the server's start quick and small
    GQueue volumes;  // the latest first
    size_t positions;
};

static void volume_clear(void *volume) {
    proof_free(((Volume *)volume)->proof);
}

static void volume_release(void *volume) {
    g_atomic_rc_box_release_full(volume, volume_clear);
}

Archive *archive_new(void) {
    Archive *archive = g_new0(Archive, 1);
    pthread_mutex_init(&archive->lock, NULL);
    return archive;
}

void archive_free(Archive *archive) {
    g_queue_clear_full(&archive->volumes, volume_release);
    proof_free(archive->built_in);
    pthread_mutex_destroy(&archive->lock);
    g_free(archive);
}

bool archive_lend(Archive *archive, int latest, Loan *loan, Error *error) {
    pthread_mutex_lock(&archive->lock);
    if (!archive->built_in) {
        size_t size = (size_t)(built_in_proofs_end - built_in_proofs_start);
        archive->built_in = proof_load_bytes(built_in_proofs_start, size, NULL, error);
    }
    *loan = (Loan){1, {archive->built_in}};
    for (GList *link = archive->volumes.head; archive->built_in && link && loan->count <= latest;
         link = link->next) {
        Volume *volume = g_atomic_rc_box_acquire(link->data);
        loan->volumes[loan->count - 1] = volume;
        loan->proofs[loan->count++] = volume->proof;
    }
    pthread_mutex_unlock(&archive->lock);
    return loan->proofs[0] || FAIL_AT(error, "the built-in proofs");
}

void loan_give_back(Loan *loan) {
    for (int i = 0; i < loan->count - 1; i++) {
        volume_release(loan->volumes[i]);
    }
}

void archive_add(Archive *archive, Proof *proof) {
    Volume *volume = g_atomic_rc_box_new(Volume);
    volume->proof = proof;
    pthread_mutex_lock(&archive->lock);
    GQueue *volumes = &archive->volumes;
    archive->positions += proof->cases.count;
    while (volumes->length == MAX_KEPT_PROOFS ||
           (volumes->length > 0 && archive->positions > MAX_KEPT_POSITIONS)) {
        Volume *oldest = g_queue_pop_tail(volumes);
        archive->positions -= oldest->proof->cases.count;
        volume_release(oldest);
    }
    g_queue_push_head(volumes, volume);
    pthread_mutex_unlock(&archive->lock);
}
