// A first pass over the parts marks the nodes that are lent. The second takes the parts in waves,
// as many as the threads and the memory allow. Their graphs are checked side by side, and then, in
// order, their wins. A part that has passed leaves its lenders in a temporary file, and is freed.
//
// Invariant: that file holds only nodes of parts that have passed the checker. A part is finished
// before its own lenders are written, so no win can rest on itself, and no cycle can cross parts.
#include "losing/proof/parts.h"

#include <stdatomic.h>

#include "base/array.h"
#include "base/file.h"
#include "base/threads.h"
#include "losing/proof/blocks.h"

enum {
    BYTES_PER_MOVE = 64, // of the move list, while its part is checked and indexed
    GROUP_WORDS = 8,
};

// One bit for each of 512 nodes, and the number of lenders before them.
typedef struct LenderGroup {
    Bitboard marks[GROUP_WORDS];
    uint64_t before;
} LenderGroup;

typedef struct LenderRecord {
    Lender lender;
    uint32_t size; // see estimate_sizes
    uint32_t is_claim;
} LenderRecord;

typedef struct WavePart {
    RawProof raw;
    Checker *checker;
    Proof *proof;
    bool has_failed;
    Error error;
} WavePart;

typedef struct PartStream {
    const EarlierParts *earlier;
    const ProofClaim *game; // the first of the last part
    PartVisitor *visit;     // or NULL
    void *context;
    LenderGroup *groups;
    size_t group_count;
    size_t group_capacity;
    FILE *lenders;
    uint64_t lender_count;
    uint32_t passed_nodes;
    Proof totals;      // of the parts that have passed
    LenderRecord *met; // by loan, in the part that is being finished
    size_t met_count;
    size_t met_capacity;
    WavePart *wave;
    int wave_count;
    atomic_int wave_next;
    Error *error;
} PartStream;

bool fail_temporary_file(Error *error) {
    return FAIL_SYSTEM(error, "a temporary file for the proof, which goes where TMPDIR says");
}

// Only wins can be lent, and the game before the proof is that of its last part.
static bool read_part(FILE *file, RawProof *raw, Error *error) {
    ProofHead head;
    if (!raw_proof_read_claims(file, raw, &head, error)) {
        return false;
    }
    bool is_sound = head.length <= MAX_PART_MOVES && !head.earlier_count;
    for (int i = 0; i < raw->claim_count; i++) {
        is_sound &= raw->claims[i].verdict != VERDICT_DRAW && raw->claims[i].prior_count == 0;
    }
    return is_sound ? raw_proof_read_rest(file, raw, &head, error) : raw_proof_refuse(error);
}

// The first pass.

static LenderGroup *group_of(const PartStream *stream, uint32_t number) {
    return &stream->groups[number / 64 / GROUP_WORDS];
}

static Bitboard *marks_of(const PartStream *stream, uint32_t number) {
    return &group_of(stream, number)->marks[number / 64 % GROUP_WORDS];
}

static bool fail_later_part(Error *error) {
    return FAIL(error, "the proof is wrong: a part borrows from none that comes before it");
}

// `nodes` counts those of the parts before it, and then its own too.
static bool mark_lenders(PartStream *stream, const RawProof *raw, uint64_t *nodes) {
    for (uint32_t i = 0; i < raw->loan_count; i++) {
        uint32_t lender = raw->loans[i].lender;
        if (lender >= *nodes) {
            return fail_later_part(stream->error);
        }
        *marks_of(stream, lender) |= bb_of((int)(lender % 64));
    }
    for (size_t i = 0; i < raw->length; i++) {
        *nodes += !raw->moves[i];
    }
    if (*nodes > MAX_PARTED_NODES) {
        return FAIL(stream->error, "a proof holds at most %u positions", MAX_PARTED_NODES);
    }
    size_t needed = (size_t)(*nodes / 64 / GROUP_WORDS) + 1;
    if (!ARRAY_RESERVE(stream->groups, stream->group_capacity, needed)) {
        return FAIL_MEMORY(stream->error);
    }
    while (stream->group_count < needed) {
        stream->groups[stream->group_count++] = (LenderGroup){0};
    }
    return true;
}

static bool find_lenders(PartStream *stream, const RawProof *last) {
    FILE *file = stream->earlier->file;
    uint64_t nodes = 0;
    bool is_read = file_seek(file, 0) || fail_temporary_file(stream->error);
    for (uint32_t i = 0; is_read && i < stream->earlier->count; i++) {
        RawProof raw = {0};
        is_read = read_part(file, &raw, stream->error) && mark_lenders(stream, &raw, &nodes);
        raw_proof_free(&raw);
    }
    if (!is_read || !raw_proof_expect_end(file, stream->error) ||
        !mark_lenders(stream, last, &nodes)) {
        return false;
    }
    uint64_t before = 0;
    for (LenderGroup *group = stream->groups; group < stream->groups + stream->group_count;
         group++) {
        group->before = before;
        for (int i = 0; i < GROUP_WORDS; i++) {
            before += (uint64_t)bb_count(group->marks[i]);
        }
    }
    return true;
}

// The second pass.

static bool read_lender(void *context, uint32_t number, Lender *found, Error *error) {
    PartStream *stream = context;
    if (number >= stream->passed_nodes) {
        return fail_later_part(error);
    }
    const Bitboard *marks = marks_of(stream, number);
    uint64_t place = group_of(stream, number)->before +
                     (uint64_t)bb_count(*marks & (bb_of((int)(number % 64)) - 1));
    for (const Bitboard *word = group_of(stream, number)->marks; word < marks; word++) {
        place += (uint64_t)bb_count(*word);
    }
    if (!ARRAY_RESERVE(stream->met, stream->met_capacity, stream->met_count + 1)) {
        return FAIL_MEMORY(error);
    }
    LenderRecord *record = &stream->met[stream->met_count++];
    if (!file_seek(stream->lenders, (int64_t)(place * sizeof *record)) ||
        fread(record, sizeof *record, 1, stream->lenders) != 1) {
        return fail_temporary_file(error);
    }
    *found = record->lender;
    return true;
}

// Each node counts for the first of its parents alone, and an earlier part through its claims. So
// the sizes of a proof's branches add up to about that of the whole, whatever they share.
static uint32_t *estimate_sizes(const PartStream *stream, const Proof *part) {
    uint32_t count = part->index.count;
    uint32_t *sizes = calloc(count, 2 * sizeof *sizes);
    if (!sizes) {
        return NULL;
    }
    uint32_t *parents = sizes + count; // plus one
    for (uint32_t number = count; number-- > 0;) {
        const ProofNode *node = &part->nodes[number];
        for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
            parents[part->children[i]] = number + 1;
        }
        sizes[number] = !node->is_borrowed;
    }
    for (uint32_t i = 0; i < part->raw.loan_count; i++) {
        sizes[part->raw.loans[i].node] = stream->met[i].is_claim ? stream->met[i].size : 0;
    }
    for (uint32_t number = count; number-- > (uint32_t)part->raw.claim_count;) {
        uint32_t *size = &sizes[parents[number] - 1];
        *size = (uint32_t)min_int64((int64_t)*size + sizes[number], part->size);
    }
    return sizes;
}

static bool write_lenders(PartStream *stream, const Proof *part) {
    uint32_t *sizes = estimate_sizes(stream, part);
    if (!sizes) {
        return FAIL_MEMORY(stream->error);
    }
    bool is_written =
        file_seek(stream->lenders, (int64_t)(stream->lender_count * sizeof(LenderRecord)));
    for (uint32_t i = 0; is_written && i < part->index.count; i++) {
        uint32_t number = stream->passed_nodes++;
        if (*marks_of(stream, number) >> number % 64 & 1) {
            LenderRecord record;
            memset(&record, 0, sizeof record);
            record.lender.key = part->index.keys[i];
            record.lender.node = part->nodes[i];
            record.size = sizes[i];
            record.is_claim = i < (uint32_t)part->raw.claim_count;
            is_written = fwrite(&record, sizeof record, 1, stream->lenders) == 1;
            stream->lender_count++;
        }
    }
    is_written = (is_written && fflush(stream->lenders) == 0) || fail_temporary_file(stream->error);
    free(sizes);
    return is_written;
}

// Frees the checker. The part's counts come to include the parts before it.
static Proof *finish_part(PartStream *stream, Checker *checker) {
    stream->met_count = 0;
    Proof *part = checker_finish(checker, read_lender, stream, stream->error);
    if (!part) {
        return NULL;
    }
    Proof *totals = &stream->totals;
    part->size = totals->size += part->size;
    part->table_leaves = totals->table_leaves += part->table_leaves;
    for (int i = 0; i < COUNT_OF(part->endings.words); i++) {
        totals->endings.words[i] |= part->endings.words[i];
    }
    part->endings = totals->endings;
    if (!(part->loan_sizes = calloc(stream->met_count + 1, sizeof *part->loan_sizes))) {
        proof_free(part);
        (void)FAIL_MEMORY(stream->error);
        return NULL;
    }
    for (size_t i = 0; i < stream->met_count; i++) {
        part->loan_sizes[i] = stream->met[i].size;
    }
    return part;
}

// Begins the parts of a wave or, once they are finished, visits them.
static void work_on_wave(void *context, int thread) {
    (void)thread;
    PartStream *stream = context;
    for (int i; (i = stream->wave_next++) < stream->wave_count;) {
        WavePart *part = &stream->wave[i];
        if (part->proof) {
            part->has_failed = !stream->visit(stream->context, part->proof, &part->error);
        } else {
            part->checker = checker_begin(&part->raw, stream->earlier->means.tablebase,
                                          stream->game, &part->error);
            part->has_failed = !part->checker;
        }
    }
}

static bool run_threads(PartStream *stream) {
    stream->wave_next = 0;
    threads_run(stream->wave_count, work_on_wave, stream);
    for (const WavePart *part = stream->wave; part < stream->wave + stream->wave_count; part++) {
        if (part->has_failed) {
            *stream->error = part->error;
            return false;
        }
    }
    return true;
}

// The next part is taken to be as large as the last.
static bool check_wave(PartStream *stream, int most_parts) {
    const EarlierParts *earlier = stream->earlier;
    for (uint64_t bytes = 0, next = 0;
         stream->wave_count < most_parts && bytes + next <= proof_means_bytes(&earlier->means);
         bytes += next) {
        RawProof *raw = &stream->wave[stream->wave_count++].raw;
        if (!read_part(earlier->file, raw, stream->error)) {
            return false;
        }
        next = (uint64_t)raw->length * BYTES_PER_MOVE;
    }
    bool is_sound = run_threads(stream);
    for (WavePart *part = stream->wave; is_sound && part < stream->wave + stream->wave_count;
         part++) {
        part->proof = finish_part(stream, part->checker);
        part->checker = NULL;
        is_sound = part->proof && write_lenders(stream, part->proof);
    }
    return is_sound && (!stream->visit || run_threads(stream));
}

static bool check_earlier_parts(PartStream *stream) {
    const EarlierParts *earlier = stream->earlier;
    int threads = threads_that_fit(earlier->means.threads ? earlier->means.threads : MAX_THREADS);
    stream->wave = calloc((size_t)threads, sizeof *stream->wave);
    bool is_sound = (stream->wave || FAIL_MEMORY(stream->error)) &&
                    (((stream->lenders = file_temporary()) && file_seek(earlier->file, 0)) ||
                     fail_temporary_file(stream->error));
    for (uint32_t left = earlier->count; is_sound && left > 0;) {
        is_sound = check_wave(stream, (int)min_int64(threads, left));
        for (; stream->wave_count > 0; left--) {
            WavePart *part = &stream->wave[--stream->wave_count];
            raw_proof_free(&part->raw);
            checker_free(part->checker);
            proof_free(part->proof);
            *part = (WavePart){0};
        }
    }
    return is_sound;
}

static void stream_free(PartStream *stream) {
    if (stream->lenders) {
        fclose(stream->lenders);
    }
    free(stream->groups);
    free(stream->met);
    free(stream->wave);
}

Proof *proof_check_parts(RawProof *last, EarlierParts earlier, Error *error) {
    if (!earlier.file) {
        return proof_check(last, earlier.means.tablebase, error);
    }
    // The last part is begun first, as that checks the moves of the game before it.
    PartStream stream = {&earlier, last->claims, .error = error};
    Checker *checker = find_lenders(&stream, last)
                           ? checker_begin(last, earlier.means.tablebase, NULL, error)
                           : NULL;
    Proof *proof = NULL;
    if (checker && check_earlier_parts(&stream)) {
        proof = finish_part(&stream, checker);
    } else {
        checker_free(checker);
    }
    raw_proof_free(last);
    stream_free(&stream);
    if (proof) {
        proof->earlier = earlier;
    } else {
        fclose(earlier.file);
    }
    return proof;
}

bool proof_visit_earlier_parts(const Proof *proof, PartVisitor *visit, void *context,
                               Error *error) {
    PartStream stream = {&proof->earlier, proof->raw.claims, visit, context, .error = error};
    bool is_done = !proof->earlier.file ||
                   (find_lenders(&stream, &proof->raw) && check_earlier_parts(&stream));
    stream_free(&stream);
    return is_done;
}
