#include "server/engines/archive.h"

#include <glib.h>
#include <pthread.h>

#include "base/embed.h"
#include "losing/proof/file.h"

EMBED_FILE(small_proofs, SMALL_PROOFS);
EMBED_FILE(large_proofs, LARGE_PROOFS);

typedef struct BuiltIn {
    const char *start;
    const char *end;
    pthread_mutex_t lock;
    Proof *proof; // NULL until it is needed, which keeps the server's start quick and small
} BuiltIn;

// It counts its references.
typedef struct Volume {
    Proof *proof;
} Volume;

struct Archive {
    BuiltIn small;
    BuiltIn large;
    pthread_mutex_t lock;
    GQueue volumes; // the latest first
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
    archive->small = (BuiltIn){small_proofs_start, small_proofs_end, PTHREAD_MUTEX_INITIALIZER};
    archive->large = (BuiltIn){large_proofs_start, large_proofs_end, PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_init(&archive->lock, NULL);
    return archive;
}

void archive_free(Archive *archive) {
    g_queue_clear_full(&archive->volumes, volume_release);
    proof_free(archive->small.proof);
    proof_free(archive->large.proof);
    pthread_mutex_destroy(&archive->lock);
    g_free(archive);
}

static bool lend_built_in(BuiltIn *file, Loan *loan, Error *error) {
    pthread_mutex_lock(&file->lock);
    if (!file->proof) {
        file->proof = proof_load_bytes(file->start, (size_t)(file->end - file->start), NULL, error);
    }
    const Proof *proof = file->proof;
    pthread_mutex_unlock(&file->lock);
    loan->proofs[loan->count++] = proof;
    return proof || FAIL_AT(error, "the built-in proofs");
}

bool archive_lend_small(Archive *archive, Loan *loan, Error *error) {
    *loan = (Loan){0};
    return lend_built_in(&archive->small, loan, error);
}

bool archive_lend(Archive *archive, int latest, Loan *loan, Error *error) {
    if (!archive_lend_small(archive, loan, error) || !lend_built_in(&archive->large, loan, error)) {
        return false;
    }
    pthread_mutex_lock(&archive->lock);
    GList *link = archive->volumes.head;
    for (int i = 0; link && i < latest; i++, link = link->next) {
        loan->volumes[i] = g_atomic_rc_box_acquire(link->data);
        loan->proofs[loan->count++] = loan->volumes[i]->proof;
    }
    pthread_mutex_unlock(&archive->lock);
    return true;
}

void loan_give_back(Loan *loan) {
    for (int i = 0; i < loan->count - BUILT_IN_FILES; i++) {
        volume_release(loan->volumes[i]);
    }
}

void archive_add(Archive *archive, Proof *proof) {
    Volume *volume = g_atomic_rc_box_new(Volume);
    volume->proof = proof;
    pthread_mutex_lock(&archive->lock);
    GQueue *volumes = &archive->volumes;
    archive->positions += proof->index.count;
    while (volumes->length == MAX_KEPT_PROOFS ||
           (volumes->length > 0 && archive->positions > MAX_KEPT_POSITIONS)) {
        Volume *oldest = g_queue_pop_tail(volumes);
        archive->positions -= oldest->proof->index.count;
        volume_release(oldest);
    }
    g_queue_push_head(volumes, volume);
    pthread_mutex_unlock(&archive->lock);
}
