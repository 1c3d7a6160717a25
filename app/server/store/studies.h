// Studies and their chapters. A *board* is a study that its owner has not named: the analysis board
// saves one by itself. A board that holds only a game and its review is listed apart. The browser
// chooses the ids, which are unique only among one owner's.
#pragma once

#include "server/store/players.h"

// `updated` grows with every change to a study, and a chapter's `revision` is its value when that
// chapter was saved. A `size` is what a row counts towards the quotas; a study's includes its
// chapters.
#define STUDY_TABLES                                                                               \
    "CREATE TABLE studies (owner TEXT, id TEXT, name TEXT, shelf INTEGER, share TEXT UNIQUE,"      \
    "  updated INTEGER, size INTEGER, PRIMARY KEY (owner, id)) WITHOUT ROWID;"                     \
    "CREATE TABLE chapters (owner TEXT, study TEXT, id TEXT, revision INTEGER, rank INTEGER,"      \
    "  size INTEGER, name TEXT, variant TEXT, orientation TEXT, edits TEXT, tree TEXT,"            \
    "  PRIMARY KEY (owner, study, id));"                                                           \
    "CREATE TABLE study_total (size INTEGER);"                                                     \
    "INSERT INTO study_total VALUES (0);"                                                          \
    "CREATE TRIGGER study_resized AFTER UPDATE OF size ON studies BEGIN"                           \
    "  UPDATE study_total SET size = size + new.size - old.size; END;"                             \
    "CREATE TRIGGER study_deleted AFTER DELETE ON studies BEGIN"                                   \
    "  UPDATE study_total SET size = size - old.size;"                                             \
    "  DELETE FROM chapters WHERE owner = old.owner AND study = old.id; END;"

// docs/formats.md states these.
enum {
    MAX_STUDIES = 5000,         // of one key, with its boards
    MAX_CHAPTERS = 1000,        // in a study
    MAX_KEY_STUDY_MB = 64,      // of one key
    MAX_SITE_STUDY_MB = 2048,   // of all keys
    MAX_STUDY_NAME = 200,       // characters, and in a chapter's name
    MAX_STUDY_ID = 40,          // bytes, and in a chapter's id
    MAX_CHAPTER_WRITERS = 32,   // whose edits a chapter counts
    MAX_CHAPTERS_AT_ONCE = 100, // that one call reads or writes
    SHARE_LENGTH = 24,          // of 5 bits each
};

// Where a study is listed. These numbers are stored, and a study only ever moves to a lower one.
typedef enum StudyShelf { SHELF_STUDIES = 0, SHELF_BOARDS = 1, SHELF_REVIEWS = 2 } StudyShelf;

typedef struct StudyRef {
    Database *database;
    PlayerId owner;
    char id[MAX_STUDY_ID + 1];
    int64_t updated; // 0 if there is no such study
    bool is_own;     // and not reached by its shared link
} StudyRef;

// Looks for one of the player's own studies, and then for a shared link. Where there is neither,
// `study` is the player's study of that id that is yet to be made.
bool study_find(Database *database, const PlayerId *player, const char *id, StudyRef *study,
                Error *error);

// Summaries of what a player has on a shelf, the last changed first; or NULL.
json_t *studies_of(Database *database, const PlayerId *player, StudyShelf shelf, int offset,
                   int count, Error *error);

// The summary with its list of `chapters`, or NULL. A reader gets the link's id as the study's.
json_t *study_json(const StudyRef *study, Error *error);

// A chapter with its tree as it was saved; JSON's null if there is none; or NULL.
json_t *study_chapter_json(const StudyRef *study, const char *id, Error *error);

// It makes a study of a board.
bool study_rename(StudyRef *study, const char *name, Error *error);

// A study that is shared again after a break gets another link.
bool study_share(StudyRef *study, bool is_shared, Error *error);

bool study_delete(const StudyRef *study, Error *error);

typedef struct ChapterRecord {
    const char *id;
    int64_t revision; // that this replaces, or 0 for none
    int rank;         // chapters are listed by it
    const char *name;
    const char *variant;
    const char *orientation;
    const char *edits;
    const char *tree; // NULL deletes the chapter
} ChapterRecord;

// How a save names a study that it has to make, and renames a board.
typedef struct StudyLabel {
    const char *name;
    bool is_board;
    bool is_review;
} StudyLabel;

typedef enum ChapterSaving {
    CHAPTER_SAVED, // with the study's `updated` as its revision
    CHAPTER_STALE, // it has another revision
    CHAPTER_OVER_QUOTA,
    CHAPTER_FAILED, // the transaction must be undone
} ChapterSaving;

// Compare-and-swap, inside the caller's transaction. `error` explains all but CHAPTER_SAVED.
ChapterSaving study_save_chapter(StudyRef *study, StudyLabel label, const ChapterRecord *chapter,
                                 Error *error);
