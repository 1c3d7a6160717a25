#include "losing/proof/file.h"

#include <zstd.h>

#include "base/sealed.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum {
    BLOCK_MOVES = 1 << 20,
    MOST_MOVES_PER_BYTE = 100, // refuses a compression bomb; real proofs have one or two
    BLOCK_ROOM = ZSTD_COMPRESSBOUND(BLOCK_MOVES * sizeof(LosingMove)),
    // The higher zstd level takes a second a block, which only a small proof can afford.
    SMALL_PROOF_MOVES = 4 * BLOCK_MOVES,
    SMALL_PROOF_LEVEL = 17,
    LARGE_PROOF_LEVEL = 9,
    FEN_ROOM = 104,
    CHEAP_PROOF_MOVES = 50000, // such a proof is found again in about a second
};

static const SealedKind PROOF = {"TRMPROOF", 1, "proof"};

typedef struct ProofCounts {
    uint32_t claim_count;
    uint32_t length;
} ProofCounts;

// The block ends after the last of the prior moves.
typedef struct ClaimRecord {
    uint16_t verdict;
    uint16_t plies;
    char fen[FEN_ROOM];
    LosingMove prior_moves[LAST_CLOCK];
} ClaimRecord;

static bool write_claim(FILE *file, const Proof *proof, const ProofClaim *claim, Error *error) {
    ClaimRecord record = {(uint16_t)claim->verdict, proof->nodes[proof_root(proof, claim)].depth};
    Fen fen = fen_write(&claim->start);
    memcpy(record.fen, fen.text, strnlen(fen.text, FEN_ROOM - 1));
    size_t prior_size = (size_t)claim->prior_count * sizeof *claim->prior_moves;
    memcpy(record.prior_moves, claim->prior_moves, prior_size);
    return sealed_write_block(file, &PROOF, &record,
                              offsetof(ClaimRecord, prior_moves) + prior_size, error);
}

static bool write_moves(FILE *file, const RawProof *raw, int level, Error *error) {
    void *packed = malloc(BLOCK_ROOM);
    bool is_written = packed || FAIL_MEMORY(error);
    for (size_t done = 0; is_written && done < raw->length; done += BLOCK_MOVES) {
        size_t count = (size_t)min_int64((int64_t)(raw->length - done), BLOCK_MOVES);
        size_t size =
            ZSTD_compress(packed, BLOCK_ROOM, raw->moves + done, count * sizeof *raw->moves, level);
        is_written = ZSTD_isError(size) ? FAIL_MEMORY(error)
                                        : sealed_write_block(file, &PROOF, packed, size, error);
    }
    free(packed);
    return is_written;
}

static bool write_at_level(FILE *file, const Proof *proof, int level, Error *error) {
    const RawProof *raw = &proof->raw;
    ProofCounts counts = {(uint32_t)raw->claim_count, (uint32_t)raw->length};
    bool is_written = sealed_write_block(file, &PROOF, &counts, sizeof counts, error);
    for (int i = 0; is_written && i < raw->claim_count; i++) {
        is_written = write_claim(file, proof, &raw->claims[i], error);
    }
    return is_written && write_moves(file, raw, level, error);
}

bool proof_write(FILE *file, const Proof *proof, Error *error) {
    int level = proof->raw.length <= SMALL_PROOF_MOVES ? SMALL_PROOF_LEVEL : LARGE_PROOF_LEVEL;
    return write_at_level(file, proof, level, error);
}

static bool write_quickly(FILE *file, const void *proof, Error *error) {
    return write_at_level(file, proof, ZSTD_CLEVEL_DEFAULT, error);
}

bool proof_save_quickly(const char *path, const Proof *proof, Error *error) {
    return sealed_replace(path, &PROOF, write_quickly, proof, error);
}

static bool write_file(FILE *file, const void *proof, Error *error) {
    return proof_write(file, proof, error);
}

bool proof_save(const char *path, const Proof *proof, Error *error) {
    return sealed_replace(path, &PROOF, write_file, proof, error);
}

static bool fail_corrupt(Error *error) {
    return FAIL(error, "the proof is corrupt: a block makes no sense");
}

static bool read_claim(FILE *file, ProofClaim *claim, Error *error) {
    ClaimRecord record;
    size_t size;
    if (!sealed_expect_block(file, &PROOF, &record, sizeof record, &size, error)) {
        return false;
    }
    if (size < offsetof(ClaimRecord, prior_moves) || size % sizeof *claim->prior_moves ||
        record.fen[FEN_ROOM - 1] || record.verdict == VERDICT_UNKNOWN ||
        record.verdict > VERDICT_DRAW) {
        return fail_corrupt(error);
    }
    size_t prior_size = size - offsetof(ClaimRecord, prior_moves);
    memcpy(claim->prior_moves, record.prior_moves, prior_size);
    claim->prior_count = (int)(prior_size / sizeof *claim->prior_moves);
    claim->verdict = (Verdict)record.verdict;
    claim->stated_depth = record.plies;
    return fen_read(&LOSING_RULES, record.fen, &claim->start, error);
}

// Memory is taken block by block, so that a false length cannot ask for much.
static bool read_block_of_moves(FILE *file, void *packed, size_t count, RawProof *raw,
                                Error *error) {
    size_t size;
    if (!sealed_expect_block(file, &PROOF, packed, BLOCK_ROOM, &size, error)) {
        return false;
    }
    if (count == BLOCK_MOVES && size < BLOCK_MOVES / MOST_MOVES_PER_BYTE) {
        return fail_corrupt(error);
    }
    LosingMove *moves = reallocarray(raw->moves, raw->length + count, sizeof *moves);
    if (!moves) {
        return FAIL_MEMORY(error);
    }
    raw->moves = moves;
    size_t unpacked = ZSTD_decompress(moves + raw->length, count * sizeof *moves, packed, size);
    raw->length += count;
    return unpacked == count * sizeof *moves || fail_corrupt(error);
}

// Reads the claims, and the number of moves that follow them.
static bool read_claims(FILE *file, RawProof *raw, size_t *length, Error *error) {
    ProofCounts counts;
    size_t size;
    if (!sealed_expect_block(file, &PROOF, &counts, sizeof counts, &size, error)) {
        return false;
    }
    if (size != sizeof counts || counts.claim_count == 0 || counts.claim_count > MAX_PROOF_CLAIMS ||
        counts.length > MAX_PROOF_MOVES) {
        return fail_corrupt(error);
    }
    *length = counts.length;
    raw->claim_count = (int)counts.claim_count;
    raw->claims = calloc(counts.claim_count, sizeof *raw->claims);
    bool is_read = raw->claims || FAIL_MEMORY(error);
    for (int i = 0; is_read && i < raw->claim_count; i++) {
        is_read = read_claim(file, &raw->claims[i], error);
    }
    return is_read;
}

static bool read_raw(FILE *file, RawProof *raw, Error *error) {
    size_t length = 0;
    void *packed = malloc(BLOCK_ROOM);
    bool is_read = (packed || FAIL_MEMORY(error)) && read_claims(file, raw, &length, error);
    while (is_read && raw->length < length) {
        size_t count = (size_t)min_int64((int64_t)(length - raw->length), BLOCK_MOVES);
        is_read = read_block_of_moves(file, packed, count, raw, error);
    }
    free(packed);
    return is_read &&
           (fgetc(file) == EOF || FAIL(error, "the proof is corrupt: it goes on past its end"));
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

// Closes the file, which is NULL if it could not be opened.
static Proof *read_file(FILE *file, Tablebase *tablebase, Error *error) {
    if (!file) {
        error_set(error, "%m");
        return NULL;
    }
    RawProof raw = {0};
    Proof *proof = read_raw(file, &raw, error) ? proof_check(&raw, tablebase, error) : NULL;
    fclose(file);
    raw_proof_free(&raw);
    if (proof && !check_lengths(proof, error)) {
        proof_free(proof);
        return NULL;
    }
    return proof;
}

Proof *proof_load(const char *path, Tablebase *tablebase, Error *error) {
    Proof *proof = read_file(file_open(path), tablebase, error);
    if (!proof) {
        error_locate(error, "%s", path);
    }
    return proof;
}

Proof *proof_load_bytes(const void *bytes, size_t size, Tablebase *tablebase, Error *error) {
    return read_file(file_open_bytes(bytes, size), tablebase, error);
}

static bool check_nothing_is_lost(FILE *file, const ProofClaim *claims, int claim_count,
                                  Error *error) {
    RawProof old = {0};
    size_t length = 0;
    bool is_read = read_claims(file, &old, &length, error);
    int missing = 0;
    for (int i = 0; is_read && i < old.claim_count; i++) {
        missing += !claims_have_position(claims, claim_count, &old.claims[i]);
    }
    bool is_cheap = old.claim_count == 1 && length <= CHEAP_PROOF_MOVES;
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
    bool may_be_shorter = read_claims(file, &stated, &(size_t){0}, &ignored) &&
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
