// A section is one folder of the store: proof files, and the segments of their index. The proofs
// are the truth, and the index can be made from them again.
//
// Readers take no lock. Every file appears by a rename and never changes. A segment is named after
// the range of additions that it covers, so a merged one hides its parts until they are removed.
// The ranges follow each other from 1 on, so a gap shows that a part of the index is lost.
#pragma once

#include "base/file.h"
#include "losing/store/segment.h"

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
    bool has_gap;   // between its segments, or because it has proofs and no segment
    uint64_t stamp; // see section_stamp
} Section;

typedef struct StorePath {
    char text[PATH_SIZE];
} StorePath;

StorePath section_path(const char *folder, const char *name);
StorePath section_proof_path(const char *folder, ProofId id);
StorePath section_segment_path(const Section *section, const SegmentFile *file);

bool section_read_proof_name(const char *name, ProofId *id);

// The number with which the segment at this place begins, unless a gap comes before it.
static inline uint64_t section_number_due(const Section *section, int place) {
    return place ? section->files[place - 1].last + 1 : 1;
}

// A number that changes whenever the index does.
uint64_t section_stamp(const char *folder);

// A folder that does not exist is an empty section. Close it also after a failure.
bool section_open(Section *section, const char *folder, Error *error);

// The same without a second try. A writer also removes the parts of a merge that was cut short.
bool section_open_once(Section *section, const char *folder, bool is_writer, Error *error);

void section_close(Section *section);

// Sets errno if it fails.
bool section_hash_file(const char *path, ProofId *id, uint64_t *size);

// Whether the proof's file is there, and still has the hash that it is named after.
bool section_has_sound_file(const char *folder, ProofId id);
