#include "losing/proof/file.h"

#include "base/file.h"
#include "losing/proof/blocks.h"
#include "losing/proof/parts.h"

enum {
    CHEAP_PROOF_MOVES = 50000, // such a proof is found again in about a second
    COPIED_BYTES = 1 << 14,
};

typedef struct ProofToWrite {
    const Proof *proof;
    uint64_t solve;
    bool is_quick;
} ProofToWrite;

// Copies to the end of the source. Sets errno if it fails.
static bool copy_rest(FILE *from, FILE *to) {
    char bytes[COPIED_BYTES];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, from)) > 0;) {
        if (fwrite(bytes, 1, count, to) != count) {
            return false;
        }
    }
    return !ferror(from) && fflush(to) == 0;
}

static bool write_file(FILE *file, const void *context, Error *error) {
    const ProofToWrite *request = context;
    const Proof *proof = request->proof;
    FILE *earlier = proof->earlier.file;
    ProofExtras extras = {proof, proof->earlier.count, request->solve, request->is_quick};
    return raw_proof_write(file, &proof->raw, extras, error) &&
           (!earlier || (file_seek(earlier, 0) && copy_rest(earlier, file)) ||
            FAIL_SYSTEM(error, "cannot write the proof"));
}

bool proof_write(FILE *file, const Proof *proof, Error *error) {
    return write_file(file, &(ProofToWrite){proof}, error);
}

bool proof_save(const char *path, const Proof *proof, Error *error) {
    return sealed_replace(path, &PROOF_FILE, write_file, &(ProofToWrite){proof}, error);
}

bool proof_save_for_store(const char *path, const Proof *proof, Error *error) {
    return sealed_replace(path, &PROOF_FILE, write_file, &(ProofToWrite){proof, proof->solve, true},
                          error);
}

static bool check_lengths(const Proof *proof, Error *error) {
    for (int i = 0; i < proof->raw.claim_count; i++) {
        const ProofClaim *claim = &proof->raw.claims[i];
        int found = proof->nodes[proof_root(proof, claim)].depth;
        if (found != claim->stated_depth) {
            return FAIL(error, "the proof is wrong: it claims a win in %d plies, and takes %d",
                        claim->stated_depth, found);
        }
    }
    return true;
}

// The earlier parts are copied, so that what is saved or indexed later is what was checked.
static bool read_earlier_parts(FILE *file, EarlierParts *earlier, Error *error) {
    if (earlier->count == 0) {
        return raw_proof_expect_end(file, error);
    }
    earlier->file = file_temporary();
    if (earlier->file && copy_rest(file, earlier->file)) {
        return true;
    }
    (void)fail_temporary_file(error);
    if (earlier->file) {
        fclose(earlier->file);
    }
    return false;
}

// Closes the file, which is NULL if it could not be opened.
static Proof *read_file(FILE *file, ProofMeans means, Error *error) {
    if (!file) {
        error_set(error, "%m");
        return NULL;
    }
    RawProof raw = {0};
    ProofHead head;
    bool is_read = raw_proof_read_claims(file, &raw, &head, error) &&
                   raw_proof_read_rest(file, &raw, &head, error);
    EarlierParts earlier = {NULL, head.earlier_count, means};
    is_read = is_read && read_earlier_parts(file, &earlier, error);
    fclose(file);
    Proof *proof = is_read ? proof_check_parts(&raw, earlier, error) : NULL;
    raw_proof_free(&raw);
    if (!proof || !check_lengths(proof, error)) {
        proof_free(proof);
        return NULL;
    }
    proof->solve = proof->raw.claim_count == 1 ? head.solve : 0;
    return proof;
}

Proof *proof_load_within(const char *path, ProofMeans means, Error *error) {
    Proof *proof = read_file(file_open(path), means, error);
    if (!proof) {
        error_locate(error, "%s", path);
    }
    return proof;
}

Proof *proof_load_bytes(const void *bytes, size_t size, ProofMeans means, Error *error) {
    return read_file(file_open_bytes(bytes, size), means, error);
}

static bool check_nothing_is_lost(FILE *file, const ProofClaim *claims, int claim_count,
                                  Error *error) {
    RawProof old = {0};
    ProofHead head;
    bool is_read = raw_proof_read_claims(file, &old, &head, error);
    int missing = 0;
    for (int i = 0; is_read && i < old.claim_count; i++) {
        missing += !claims_have_position(claims, claim_count, &old.claims[i]);
    }
    bool is_cheap = old.claim_count == 1 && head.length <= CHEAP_PROOF_MOVES && !head.earlier_count;
    raw_proof_free(&old);
    return is_read && (missing == 0 || is_cheap ||
                       FAIL(error, "it proves %d position%s that the new proof would not", missing,
                            missing > 1 ? "s" : ""));
}

bool proof_check_replaceable(const char *path, const ProofClaim *claims, int claim_count,
                             Error *error) {
    FileStatus status;
    if (!sealed_check_path(path, error)) {
        return false;
    }
    if (!file_status(path, &status) || status.size == 0) {
        return true;
    }
    FILE *file = file_open(path);
    if (!file) {
        return FAIL_SYSTEM(error, path);
    }
    bool is_replaceable = check_nothing_is_lost(file, claims, claim_count, error);
    fclose(file);
    return is_replaceable || FAIL_AT(error, "%s is not replaced", path);
}

// The claims usually say no, and are quick to read. Only a file that would be kept is checked
// whole, since a damaged one must not displace a sound proof.
bool proof_file_is_shorter(const char *path, const Proof *proof, Tablebase *tablebase) {
    FILE *file = file_open(path);
    if (!file) {
        return false;
    }
    Error ignored;
    RawProof stated = {0};
    bool may_be_shorter = raw_proof_read_claims(file, &stated, &(ProofHead){0}, &ignored) &&
                          claims_have_position(stated.claims, 1, proof->raw.claims) &&
                          stated.claims->stated_depth < proof->nodes->plies;
    raw_proof_free(&stated);
    fclose(file);
    Proof *old = may_be_shorter ? proof_load(path, tablebase, &ignored) : NULL;
    bool is_shorter = old && old->nodes->plies < proof->nodes->plies &&
                      (old->table_leaves == 0 || proof->table_leaves > 0);
    proof_free(old);
    return is_shorter;
}
