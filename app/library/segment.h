// The library's inverted index, from terms (such as positions and players) to games.
//
// Each game is in exactly one segment, which indexes up to MAX_SEGMENT_GAMES of one collection. A
// segment never changes: it is built afresh from the games, in the transaction that adds or removes
// some. A new one absorbs those that are not much larger, so small imports leave only a logarithmic
// number of them. Within a segment a game is known by its ordinal, in the order of GamePlacing.
//
// A segment is a few blocks. Some hold the GameFacts by ordinal. The others are the buckets of a
// hash table of terms, in which a term has one of two forms:
// - Most positions occur in one game. They take four bytes: some bits of the key, and the ordinal.
//   The reader replays that game, which rules out a false match and gives the move.
// - A position of several games, and any other term, has its whole key, and its ordinals in groups
//   by move and result. So the explorer can count a crowded position without reading a game.
#pragma once

#include "library/library.h"
#include "library/record.h"

enum {
    MAX_SEGMENT_GAMES = 1 << 15,
    MAX_SEGMENT_POSTINGS = 1 << 21, // but for the last game of an import's batch
    FACTS_PER_BLOCK = 1024,
    ORDINAL_SIZE = 2,
    // A collection's id. The host's is in every library.
    HOST_COLLECTION = 0,
    NO_COLLECTION = -1,
};

// What the index keeps of a game beside its terms, to order lists and to build a segment again.
typedef struct GameFacts {
    GamePlacing placing;
    Result result;
    Speed speed;
} GameFacts;

static inline int placing_compare(GamePlacing first, GamePlacing second) {
    if (first.moment != second.moment) {
        return first.moment > second.moment ? -1 : 1;
    }
    return (first.id > second.id) - (first.id < second.id);
}

// The keys of terms other than positions. They are stored. A NULL name stands for the owner's seat.
uint64_t player_term(const char *name, Color color);
uint64_t variant_term(const Rules *rules);
uint64_t speed_term(Speed speed);

// A row of the table `segments`.
typedef struct IndexSegment {
    int64_t id;
    int64_t collection;
    int games;
    int64_t postings; // of positions, as a measure of the work to build it
    int bucket_bits;
} IndexSegment;

// The view's owner's collection, or NO_COLLECTION.
bool collection_of(const LibraryView *view, int64_t *collection, Error *error);

// Appends a collection's IndexSegments to an array, by id. A later segment has a higher id.
bool segments_of(Library *library, int64_t collection, GArray *segments, Error *error);

// Indexes stored games, given as an array of GameFacts, with so many postings. It changes the
// array.
bool segment_add(Library *library, int64_t collection, GArray *games, int64_t postings,
                 Error *error);

// Deletes a segment, and appends its GameFacts to the array.
bool segment_dissolve(Library *library, const IndexSegment *segment, GArray *games, Error *error);

// Reads a segment within a transaction. After a failure it gives no more groups, and zeroed facts.
// It starts zeroed, but for the first three members.
typedef struct IndexReader {
    Library *library;
    IndexSegment segment;
    Error *error;
    bool has_failed;
    uint8_t *facts[MAX_SEGMENT_GAMES / FACTS_PER_BLOCK]; // the blocks that have been needed
} IndexReader;

// Frees what it holds, and returns whether all went well.
bool segment_reader_finish(IndexReader *reader);

GameFacts segment_facts(IndexReader *reader, int ordinal);

// Games that have a term, the same move there if it is a position, and the same result.
typedef struct GameGroup {
    MoveCode move;
    Result result;
    int count;
    const uint8_t *ordinals; // ascending
} GameGroup;

static inline int group_ordinal(const GameGroup *group, int index) {
    return (int)number_at(group->ordinals + (size_t)index * ORDINAL_SIZE, ORDINAL_SIZE) &
           (MAX_SEGMENT_GAMES - 1);
}

typedef void GroupVisitor(void *context, const GameGroup *group);

// Both visit each game of the term once.
void segment_visit_term(IndexReader *reader, uint64_t term, GroupVisitor *visit, void *context);
void segment_visit_position(IndexReader *reader, uint64_t key, GroupVisitor *visit, void *context);
