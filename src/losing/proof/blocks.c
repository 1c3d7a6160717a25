#include "losing/proof/blocks.h"

#include <zstd.h>

#include "notation/fen.h"
#include "rules/losing/rules.h"

enum {
    BLOCK_WORDS = 1 << 20,     // of 16 bits
    MOST_WORDS_PER_BYTE = 100, // refuses a compression bomb; real proofs have one or two
    BLOCK_ROOM = ZSTD_COMPRESSBOUND(BLOCK_WORDS * sizeof(uint16_t)),
    // The higher zstd level takes a second a block, which only a small proof can afford.
    SMALL_PROOF_MOVES = 4 * BLOCK_WORDS,
    SMALL_PROOF_LEVEL = 17,
    LARGE_PROOF_LEVEL = 9,
    FEN_ROOM = 104,
    LOAN_WORDS = 4,
};

const SealedKind PROOF_FILE = {"TRMPROOF", 2, "proof", .older_versions = 1};

// A proof that needs nothing of version 2 is written so that version 0.1.0 reads it too.
static const SealedKind PLAIN_PROOF_FILE = {"TRMPROOF", 1, "proof"};

// The block ends after the last of the prior moves.
typedef struct ClaimRecord {
    uint16_t verdict;
    uint16_t plies;
    char fen[FEN_ROOM];
    LosingMove prior_moves[LAST_CLOCK];
} ClaimRecord;

typedef struct BlockWriter {
    FILE *file;
    const SealedKind *kind;
    int level;
    Error *error;
} BlockWriter;

static bool write_claim(const BlockWriter *writer, const ProofClaim *claim, const Proof *checked) {
    ClaimRecord record = {(uint16_t)claim->verdict,
                          checked ? checked->nodes[proof_root(checked, claim)].depth : 0};
    Fen fen = fen_write(&claim->start);
    memcpy(record.fen, fen.text, strnlen(fen.text, FEN_ROOM - 1));
    size_t prior_size = (size_t)claim->prior_count * sizeof *claim->prior_moves;
    memcpy(record.prior_moves, claim->prior_moves, prior_size);
    return sealed_write_block(writer->file, writer->kind, &record,
                              offsetof(ClaimRecord, prior_moves) + prior_size, writer->error);
}

static bool write_words(const BlockWriter *writer, const uint16_t *words, size_t length) {
    void *packed = malloc(BLOCK_ROOM);
    bool is_written = packed || FAIL_MEMORY(writer->error);
    for (size_t done = 0; is_written && done < length; done += BLOCK_WORDS) {
        size_t count = (size_t)min_int64((int64_t)(length - done), BLOCK_WORDS);
        size_t size =
            ZSTD_compress(packed, BLOCK_ROOM, words + done, count * sizeof *words, writer->level);
        is_written = ZSTD_isError(size) ? FAIL_MEMORY(writer->error)
                                        : sealed_write_block(writer->file, writer->kind, packed,
                                                             size, writer->error);
    }
    free(packed);
    return is_written;
}

// As differences from the loan before, and byte by byte in eight columns, which compress well.
static bool write_loans(const BlockWriter *writer, const RawProof *raw) {
    size_t count = raw->loan_count;
    uint16_t *words = calloc(count + 1, LOAN_WORDS * sizeof *words);
    ProofLoan before = {0};
    for (size_t i = 0; words && i < count; before = raw->loans[i++]) {
        uint64_t both = (uint64_t)(raw->loans[i].lender - before.lender) << 32 |
                        (raw->loans[i].node - before.node);
        for (size_t column = 0; column < sizeof both; column++) {
            ((uint8_t *)words)[column * count + i] = (uint8_t)(both >> 8 * column);
        }
    }
    bool is_written =
        words ? write_words(writer, words, count * LOAN_WORDS) : FAIL_MEMORY(writer->error);
    free(words);
    return is_written;
}

bool raw_proof_write(FILE *file, const RawProof *raw, ProofExtras extras, Error *error) {
    bool is_plain = extras.checked && !extras.earlier_count && !extras.solve && !raw->loan_count;
    bool is_small = extras.checked && raw->length <= SMALL_PROOF_MOVES;
    BlockWriter writer = {file, is_plain ? &PLAIN_PROOF_FILE : &PROOF_FILE,
                          extras.is_quick ? ZSTD_CLEVEL_DEFAULT
                          : is_small      ? SMALL_PROOF_LEVEL
                                          : LARGE_PROOF_LEVEL,
                          error};
    ProofHead head = {(uint32_t)raw->claim_count, (uint32_t)raw->length, raw->loan_count,
                      extras.earlier_count, extras.solve};
    bool is_written = sealed_write_block(
        file, writer.kind, &head, is_plain ? offsetof(ProofHead, loan_count) : sizeof head, error);
    for (int i = 0; is_written && i < raw->claim_count; i++) {
        is_written = write_claim(&writer, &raw->claims[i], extras.checked);
    }
    return is_written && write_words(&writer, raw->moves, raw->length) &&
           (!raw->loan_count || write_loans(&writer, raw));
}

bool raw_proof_refuse(Error *error) {
    return FAIL(error, "the proof is corrupt: a block makes no sense");
}

static bool read_claim(FILE *file, ProofClaim *claim, Error *error) {
    ClaimRecord record;
    size_t size;
    if (!sealed_expect_block(file, &PROOF_FILE, &record, sizeof record, &size, error)) {
        return false;
    }
    if (size < offsetof(ClaimRecord, prior_moves) || size % sizeof *claim->prior_moves ||
        record.fen[FEN_ROOM - 1] || record.verdict == VERDICT_UNKNOWN ||
        record.verdict > VERDICT_DRAW) {
        return raw_proof_refuse(error);
    }
    size_t prior_size = size - offsetof(ClaimRecord, prior_moves);
    memcpy(claim->prior_moves, record.prior_moves, prior_size);
    claim->prior_count = (int)(prior_size / sizeof *claim->prior_moves);
    claim->verdict = (Verdict)record.verdict;
    claim->stated_depth = record.plies;
    return fen_read(&LOSING_RULES, record.fen, &claim->start, error);
}

bool raw_proof_read_claims(FILE *file, RawProof *raw, ProofHead *head, Error *error) {
    *head = (ProofHead){0};
    size_t size;
    if (!sealed_expect_block(file, &PROOF_FILE, head, sizeof *head, &size, error)) {
        return false;
    }
    if ((size != sizeof *head && size != offsetof(ProofHead, loan_count)) ||
        head->claim_count == 0 || head->claim_count > MAX_PROOF_CLAIMS ||
        head->length > MAX_PROOF_MOVES || head->loan_count > head->length ||
        head->loan_count > MAX_PROOF_NODES) {
        return raw_proof_refuse(error);
    }
    raw->claim_count = (int)head->claim_count;
    raw->claims = calloc(head->claim_count, sizeof *raw->claims);
    bool is_read = raw->claims || FAIL_MEMORY(error);
    for (int i = 0; is_read && i < raw->claim_count; i++) {
        is_read = read_claim(file, &raw->claims[i], error);
    }
    return is_read;
}

// Memory is taken block by block, so that a false length cannot ask for much.
static bool read_block_of_words(FILE *file, void *packed, uint16_t **words, size_t done,
                                size_t count, size_t least_bytes, Error *error) {
    size_t size;
    if (!sealed_expect_block(file, &PROOF_FILE, packed, BLOCK_ROOM, &size, error)) {
        return false;
    }
    if (count == BLOCK_WORDS && size < least_bytes) {
        return raw_proof_refuse(error);
    }
    uint16_t *grown = reallocarray(*words, done + count, sizeof *grown);
    if (!grown) {
        return FAIL_MEMORY(error);
    }
    *words = grown;
    size_t bytes = count * sizeof *grown;
    return ZSTD_decompress(grown + done, bytes, packed, size) == bytes || raw_proof_refuse(error);
}

// A full block must take `least_bytes`.
static bool read_words(FILE *file, uint16_t **words, size_t length, size_t least_bytes,
                       Error *error) {
    void *packed = malloc(BLOCK_ROOM);
    bool is_read = packed || FAIL_MEMORY(error);
    for (size_t done = 0; is_read && done < length; done += BLOCK_WORDS) {
        size_t count = (size_t)min_int64((int64_t)(length - done), BLOCK_WORDS);
        is_read = read_block_of_words(file, packed, words, done, count, least_bytes, error);
    }
    free(packed);
    return is_read;
}

// They may compress to next to nothing, but are no more than the moves that have been read.
static bool read_loans(FILE *file, RawProof *raw, size_t count, Error *error) {
    uint16_t *words = NULL;
    bool is_read = read_words(file, &words, count * LOAN_WORDS, 0, error) &&
                   ((raw->loans = calloc(count, sizeof *raw->loans)) || FAIL_MEMORY(error));
    ProofLoan loan = {0};
    for (size_t i = 0; is_read && words && i < count; i++) {
        uint64_t both = 0;
        for (size_t column = 0; column < sizeof both; column++) {
            both |= (uint64_t)((const uint8_t *)words)[column * count + i] << 8 * column;
        }
        loan = (ProofLoan){loan.node + (uint32_t)both, loan.lender + (uint32_t)(both >> 32)};
        raw->loans[raw->loan_count++] = loan;
    }
    free(words);
    return is_read;
}

bool raw_proof_read_rest(FILE *file, RawProof *raw, const ProofHead *head, Error *error) {
    raw->length = head->length;
    return read_words(file, &raw->moves, raw->length, BLOCK_WORDS / MOST_WORDS_PER_BYTE, error) &&
           (!head->loan_count || read_loans(file, raw, head->loan_count, error));
}

bool raw_proof_expect_end(FILE *file, Error *error) {
    return fgetc(file) == EOF || FAIL(error, "the proof is corrupt: it goes on past its end");
}
