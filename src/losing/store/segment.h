// A segment is one file of the store's index: what some checked proofs show of each of their
// positions, sorted by hash key. It never changes, and is read where it lies, through a memory map.
// docs/proofs.md specifies the file.
#pragma once

#include <stdatomic.h>

#include "base/pages.h"
#include "base/sealed.h"
#include "losing/proof/proof.h"

extern const SealedKind PROOF_SEGMENT_FILE;

// The XXH3 hash of the proof's file, after which that file is named.
typedef uint64_t ProofId;

static inline ProofId proof_id_of(MappedFile file) {
    return XXH3_64bits(file.bytes, file.size);
}

// A row of a segment's catalogue. The claims of one proof stand together.
typedef struct StoredClaim {
    ProofId id;
    uint64_t cost;        // the nodes that it would take to find the proof again
    uint64_t solve;       // see Proof
    uint64_t bytes;       // the proof's share of the disk; 0 but in its first claim
    uint32_t entry_count; // likewise
    uint32_t size;        // the positions of the claim's part of the proof
    uint16_t plies;
    uint16_t verdict;
    uint8_t needs_tables;
    uint8_t is_lower_bound; // see proof_is_lower_bound
    char fen[106];
    EndingSet endings; // whose tables the whole proof needs
} StoredClaim;

// A node of a proof, without its position, of which 96 bits of hash remain.
typedef struct ProofEntry {
    uint64_t key;
    uint32_t check;
    uint32_t size;      // the positions of the subproof
    uint32_t move : 15; // see proof_move
    uint32_t limit : 7; // see goal.h
    uint32_t plies : 10;
    uint32_t row : 27; // of the proof's first claim
    uint32_t goal_side : 1;
    uint32_t is_win : 1;
    uint32_t needs_tables : 1; // and then those of its row's `endings`
    uint32_t is_lower_bound : 1;
    uint32_t unused : 1;
} ProofEntry;

enum { MAX_ENTRY_PLIES = 1023, MAX_SEGMENT_ROWS = 1 << 27 };

// A bucket holds the entries of one range of keys.
typedef struct ProofBucket {
    uint64_t filter; // a Bloom filter of its keys, so that most misses read nothing more
    uint32_t end;    // of its entries, which begin where those of the last bucket end
    uint32_t checksum;
} ProofBucket;

// Entries that are sorted by key.
typedef struct EntryRun {
    const ProofEntry *entries;
    uint32_t count;
} EntryRun;

// A zeroed segment is empty. Without `buckets` it is one that has yet to be written, and has `runs`
// in place of `entries`.
typedef struct ProofSegment {
    const StoredClaim *rows;
    const ProofEntry *entries;
    const ProofBucket *buckets;
    uint64_t bytes; // of all its proofs
    uint64_t rows_checksum;
    uint32_t row_count;
    uint32_t entry_count;
    uint32_t bucket_count;
    atomic_bool is_damaged; // set by whatever finds a wrong checksum, and then leaves that part out
    EntryRun *runs;         // one for each part of its proof
    size_t run_count;
    MappedFile earlier_runs; // holds all but the last
} ProofSegment;

// The size of so many rows and entries in a file, with their buckets.
uint64_t proof_segment_bytes_for(uint64_t rows, uint64_t entries);

// The bytes of a file, aligned to 8, must outlive the segment. Only the header is checked.
bool proof_segment_open(ProofSegment *segment, const void *bytes, size_t size, Error *error);

// Both check their part against its checksums, in time proportional to its size.
bool proof_segment_has_sound_rows(ProofSegment *segment);
bool proof_segment_is_sound(ProofSegment *segment);

static inline uint64_t proof_segment_filter_bits(uint64_t key) {
    return bb_of((int)(key & 63)) | bb_of((int)(key >> 6 & 63)) | bb_of((int)(key >> 12 & 63));
}

static inline bool proof_segment_may_have(const ProofSegment *segment, uint64_t key) {
    uint64_t bits = proof_segment_filter_bits(key);
    return segment->bucket_count &&
           (segment->buckets[key_scale(key, segment->bucket_count)].filter & bits) == bits;
}

// The second hash of a position. The first is losing_key.
static inline uint32_t proof_segment_check_of(const LosingBoard *board) {
    return (uint32_t)XXH3_64bits_withSeed(board, sizeof *board, 1);
}

// Gives the entries of the key's bucket, and their number, which is 0 for a damaged bucket.
uint32_t proof_segment_find_bucket(ProofSegment *segment, uint64_t key, const ProofEntry **entries);

// Segments to be written as one, without the proofs in `dropped`, which is sorted.
typedef struct SegmentMerge {
    ProofSegment *const *parts;
    int part_count;
    const ProofId *dropped;
    size_t dropped_count;
} SegmentMerge;

// A SealedWriter, whose context is a SegmentMerge. It refuses damaged parts.
bool proof_segment_write(FILE *file, const void *merge, Error *error);

int proof_id_compare(const void *first, const void *second);

bool proof_ids_have(const ProofId *sorted, size_t count, ProofId id);
