#include "losing/proof/file.h"

#include <sys/stat.h>
#include <zstd.h>

#include "base/sealed.h"
#include "losing/proof/check.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum {
    BLOCK_MOVES = 1 << 20,
    MOST_MOVES_PER_BYTE = 100, // of a full block; real proofs have one or two
    BLOCK_ROOM = ZSTD_COMPRESSBOUND(BLOCK_MOVES * sizeof(LosingMove)),
    // The best level takes a second a block, which only a small proof can afford.
    SMALL_PROOF_MOVES = 4 * BLOCK_MOVES,
    SMALL_PROOF_LEVEL = 17,
    LARGE_PROOF_LEVEL = 9,
    FEN_ROOM = 104,
    CHEAP_PROOF_MOVES = 50000, // such a proof is found again in about a second
};

static const SealedKind PROOF = {"TRMPROOF", 1, "proof"};

typedef struct Contents {
    uint32_t claim_count;
    uint32_t length;
} Contents;

// The block ends after the lead's last move.
typedef struct ClaimRecord {
    uint16_t verdict;
    uint16_t plies;
    char fen[FEN_ROOM];
    LosingMove lead[LAST_CLOCK];
} ClaimRecord;

static bool write_claim(FILE *file, const Proof *proof, const Claim *claim, Error *error) {
    ClaimRecord record = {(uint16_t)claim->verdict, proof->nodes[proof_root(proof, claim)].plies};
    Fen fen = fen_write(&claim->start);
    memcpy(record.fen, fen.text, strnlen(fen.text, FEN_ROOM - 1));
    size_t lead_size = (size_t)claim->lead_length * sizeof *claim->lead;
    memcpy(record.lead, claim->lead, lead_size);
    return sealed_write_block(file, &PROOF, &record, offsetof(ClaimRecord, lead) + lead_size,
                              error);
}

static bool write_moves(FILE *file, const ProofText *text, Error *error) {
    void *packed = malloc(BLOCK_ROOM);
    int level = text->length <= SMALL_PROOF_MOVES ? SMALL_PROOF_LEVEL : LARGE_PROOF_LEVEL;
    bool is_written = packed || FAIL_MEMORY(error);
    for (size_t done = 0; is_written && done < text->length; done += BLOCK_MOVES) {
        size_t count = (size_t)min_int64((int64_t)(text->length - done), BLOCK_MOVES);
        size_t size = ZSTD_compress(packed, BLOCK_ROOM, text->moves + done,
                                    count * sizeof *text->moves, level);
        is_written = ZSTD_isError(size) ? FAIL_MEMORY(error)
                                        : sealed_write_block(file, &PROOF, packed, size, error);
    }
    free(packed);
    return is_written;
}

bool proof_write(FILE *file, const Proof *proof, Error *error) {
    const ProofText *text = &proof->text;
    Contents contents = {(uint32_t)text->claim_count, (uint32_t)text->length};
    bool is_written = sealed_write_block(file, &PROOF, &contents, sizeof contents, error);
    for (int i = 0; is_written && i < text->claim_count; i++) {
        is_written = write_claim(file, proof, &text->claims[i], error);
    }
    return is_written && write_moves(file, text, error);
}

static bool write_file(FILE *file, const void *proof, Error *error) {
    return proof_write(file, proof, error);
}

bool proof_save(const char *path, const Proof *proof, Error *error) {
    return sealed_replace(path, &PROOF, write_file, proof, error);
}

static bool fail_form(Error *error) {
    return FAIL(error, "the proof is corrupt: a block makes no sense");
}

static bool read_claim(FILE *file, Claim *claim, uint16_t *plies, Error *error) {
    ClaimRecord record;
    size_t size;
    if (!sealed_expect_block(file, &PROOF, &record, sizeof record, &size, error)) {
        return false;
    }
    if (size < offsetof(ClaimRecord, lead) || size % sizeof *claim->lead ||
        record.fen[FEN_ROOM - 1] || record.verdict == VERDICT_UNKNOWN ||
        record.verdict > VERDICT_DRAW) {
        return fail_form(error);
    }
    size_t lead_size = size - offsetof(ClaimRecord, lead);
    memcpy(claim->lead, record.lead, lead_size);
    claim->lead_length = (int)(lead_size / sizeof *claim->lead);
    claim->verdict = (Verdict)record.verdict;
    *plies = record.plies;
    return fen_read(&LOSING_RULES, record.fen, &claim->start, error);
}

// Memory is taken block by block, so that a false length cannot ask for much.
static bool read_block_of_moves(FILE *file, void *packed, size_t count, ProofText *text,
                                Error *error) {
    size_t size;
    if (!sealed_expect_block(file, &PROOF, packed, BLOCK_ROOM, &size, error)) {
        return false;
    }
    if (count == BLOCK_MOVES && size < BLOCK_MOVES / MOST_MOVES_PER_BYTE) {
        return fail_form(error);
    }
    LosingMove *moves = reallocarray(text->moves, text->length + count, sizeof *moves);
    if (!moves) {
        return FAIL_MEMORY(error);
    }
    text->moves = moves;
    size_t unpacked = ZSTD_decompress(moves + text->length, count * sizeof *moves, packed, size);
    text->length += count;
    return unpacked == count * sizeof *moves || fail_form(error);
}

// Reads the claims, and the number of moves that follow them.
static bool read_claims(FILE *file, ProofText *text, uint16_t *plies, size_t *length,
                        Error *error) {
    Contents contents;
    size_t size;
    if (!sealed_expect_block(file, &PROOF, &contents, sizeof contents, &size, error)) {
        return false;
    }
    if (size != sizeof contents || contents.claim_count == 0 ||
        contents.claim_count > MAX_PROOF_CLAIMS || contents.length > MAX_PROOF_MOVES) {
        return fail_form(error);
    }
    *length = contents.length;
    text->claim_count = (int)contents.claim_count;
    text->claims = calloc(contents.claim_count, sizeof *text->claims);
    bool is_read = text->claims || FAIL_MEMORY(error);
    for (int i = 0; is_read && i < text->claim_count; i++) {
        is_read = read_claim(file, &text->claims[i], &plies[i], error);
    }
    return is_read;
}

static bool read_text(FILE *file, ProofText *text, uint16_t *plies, Error *error) {
    size_t length = 0;
    void *packed = malloc(BLOCK_ROOM);
    bool is_read = (packed || FAIL_MEMORY(error)) && read_claims(file, text, plies, &length, error);
    while (is_read && text->length < length) {
        size_t count = (size_t)min_int64((int64_t)(length - text->length), BLOCK_MOVES);
        is_read = read_block_of_moves(file, packed, count, text, error);
    }
    free(packed);
    return is_read &&
           (fgetc(file) == EOF || FAIL(error, "the proof is corrupt: it goes on past its end"));
}

static bool check_lengths(const Proof *proof, const uint16_t *plies, Error *error) {
    for (int i = 0; i < proof->text.claim_count; i++) {
        int found = proof->nodes[proof_root(proof, &proof->text.claims[i])].plies;
        if (found != plies[i]) {
            return FAIL(error, "the proof is wrong: it claims a win in %d plies, and takes %d",
                        plies[i], found);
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
    ProofText text = {0};
    uint16_t plies[MAX_PROOF_CLAIMS] = {0};
    Proof *proof =
        read_text(file, &text, plies, error) ? proof_check(&text, tablebase, error) : NULL;
    fclose(file);
    proof_text_free(&text);
    if (proof && !check_lengths(proof, plies, error)) {
        proof_free(proof);
        return NULL;
    }
    return proof;
}

Proof *proof_load(const char *path, Tablebase *tablebase, Error *error) {
    Proof *proof = read_file(fopen(path, "rbe"), tablebase, error);
    if (!proof) {
        error_locate(error, "%s", path);
    }
    return proof;
}

Proof *proof_load_bytes(const void *bytes, size_t size, Tablebase *tablebase, Error *error) {
    return read_file(fmemopen((void *)bytes, size, "rb"), tablebase, error);
}

static int count_missing(const ProofText *old, const Claim *claims, int claim_count) {
    int missing = 0;
    for (int i = 0; i < old->claim_count; i++) {
        missing += !claims_have_position(claims, claim_count, &old->claims[i]);
    }
    return missing;
}

static bool check_holds_no_more(FILE *file, const Claim *claims, int claim_count, Error *error) {
    ProofText old = {0};
    uint16_t plies[MAX_PROOF_CLAIMS];
    size_t length = 0;
    bool is_read = read_claims(file, &old, plies, &length, error);
    int missing = is_read ? count_missing(&old, claims, claim_count) : 0;
    bool is_cheap = old.claim_count == 1 && length <= CHEAP_PROOF_MOVES;
    proof_text_free(&old);
    return is_read && (missing == 0 || is_cheap ||
                       FAIL(error, "it proves %d position%s that the new proof would not", missing,
                            missing > 1 ? "s" : ""));
}

bool proof_check_replaceable(const char *path, const Claim *claims, int claim_count, Error *error) {
    struct stat status;
    if (!sealed_check_path(path, error)) {
        return false;
    }
    if (stat(path, &status) != 0 || status.st_size == 0) {
        return true;
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return FAIL_SYSTEM(error, path);
    }
    bool is_replaceable = check_holds_no_more(file, claims, claim_count, error);
    fclose(file);
    return is_replaceable || FAIL_AT(error, "%s is not replaced", path);
}
