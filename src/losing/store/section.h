// A section is one folder of the store: proof files, and the segments of their index. The proofs
// are the truth, and the index can be made from them again.
//
// Readers take no lock. Every file appears by a rename and never changes. A segment is named after
// the range of additions that it covers, so a merged one hides its parts until they are removed.
// Writers take turns by a lock file. A proof is in the section once a segment lists it.
#pragma once

#include <limits.h>

#include "losing/store/segment.h"
#include "losing/tablebase/tablebase.h"

typedef struct SegmentFile {
    uint64_t first;
    uint64_t last;
    MappedFile map;
    ProofSegment segment; // empty and damaged, if the file cannot be read
} SegmentFile;

// A section's index at one moment. A zeroed one is empty.
typedef struct Section {
    char *folder;
    SegmentFile *files; // the oldest first
    int count;
    uint64_t stamp; // see section_stamp
} Section;

typedef struct StorePath {
    char text[PATH_MAX];
} StorePath;

StorePath section_proof_path(const char *folder, ProofId id);
StorePath section_segment_path(const Section *section, const SegmentFile *file);

// A number that changes whenever the index does.
uint64_t section_stamp(const char *folder);

// A folder that does not exist is an empty section. Close it also after a failure.
bool section_open(Section *section, const char *folder, Error *error);

void section_close(Section *section);

// Whether the proof's file is there, and still has the hash that it is named after.
bool section_has_sound_file(const char *folder, ProofId id);

// The rest opens the section afresh, under its lock.

// With a `max_bytes` other than 0, the cheapest of the older proofs go to make room. `is_new` is
// false if the section had this very proof.
bool section_add(const char *folder, const Proof *proof, uint64_t max_bytes, bool *is_new,
                 Error *error);

bool section_remove(const char *folder, ProofId id, Error *error);

// Receives a message that names a damaged file.
typedef void DamageReporter(const char *message);

// Reads every file. It sets damaged proofs aside, and checks and indexes those that no sound
// segment lists.
bool section_mend(const char *folder, Tablebase *tablebase, DamageReporter *report, Error *error);
