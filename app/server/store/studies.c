#include "server/store/studies.h"

#include <glib.h>
#include <string.h>

#include "base/numbers.h"

// What a row counts besides its tree, so that empty ones are not free.
enum { ROW_SIZE = 512 };

// The parameters ?1 and ?2 of most statements.
#define STUDY_KEY(study) SQL_TEXT((study)->owner.text), SQL_TEXT((study)->id)

#define SELECT_SUMMARIES                                                                           \
    "SELECT id, name, shelf > 0, share, updated,"                                                  \
    "  (SELECT count(*) FROM chapters WHERE owner = s.owner AND study = s.id),"                    \
    "  (SELECT variant FROM chapters WHERE owner = s.owner AND study = s.id ORDER BY rank, id)"    \
    " FROM studies s "

static const char *text_at(sqlite3_stmt *row, int column) {
    return (const char *)sqlite3_column_text(row, column);
}

static json_int_t number_at(sqlite3_stmt *row, int column) {
    return sqlite3_column_int64(row, column);
}

static void read_ref(sqlite3_stmt *row, void *context) {
    StudyRef *study = context;
    g_strlcpy(study->owner.text, text_at(row, 0), sizeof study->owner.text);
    g_strlcpy(study->id, text_at(row, 1), sizeof study->id);
    study->updated = number_at(row, 2);
    study->is_own = number_at(row, 3);
}

bool study_find(Database *database, const PlayerId *player, const char *id, StudyRef *study,
                Error *error) {
    *study = (StudyRef){database, *player, .is_own = true};
    g_strlcpy(study->id, id, sizeof study->id);
    return database_query(database,
                          "SELECT owner, id, updated, 1 FROM studies WHERE owner = ?1 AND id = ?2 "
                          "UNION ALL SELECT owner, id, updated, 0 FROM studies WHERE share = ?2 "
                          "ORDER BY 4 DESC LIMIT 1",
                          (SqlValue[]){SQL_TEXT(player->text), SQL_TEXT(id)}, read_ref, study,
                          error);
}

static void read_summary(sqlite3_stmt *row, void *list) {
    json_array_append_new(list,
                          json_pack("{ss ss sb ss? sI sI ss?}", "id", text_at(row, 0), "name",
                                    text_at(row, 1), "is_board", (int)number_at(row, 2), "share",
                                    text_at(row, 3), "updated", number_at(row, 4), "chapter_count",
                                    number_at(row, 5), "variant", text_at(row, 6)));
}

json_t *studies_of(Database *database, const PlayerId *player, StudyShelf shelf, int offset,
                   int count, Error *error) {
    json_auto_t *list = json_array();
    SqlValue values[] = {SQL_TEXT(player->text), SQL_NUMBER(shelf), SQL_NUMBER(count),
                         SQL_NUMBER(offset)};
    return database_query(database,
                          SELECT_SUMMARIES
                          "WHERE owner = ? AND shelf = ? ORDER BY updated DESC LIMIT ? OFFSET ?",
                          values, read_summary, list, error)
               ? json_incref(list)
               : NULL;
}

static json_t *chapter_summary(sqlite3_stmt *row) {
    return json_pack("{ss ss sI sI}", "id", text_at(row, 0), "name", text_at(row, 1), "rank",
                     number_at(row, 2), "revision", number_at(row, 3));
}

static void read_chapter_summary(sqlite3_stmt *row, void *list) {
    json_array_append_new(list, chapter_summary(row));
}

json_t *study_json(const StudyRef *study, Error *error) {
    json_auto_t *found = json_array();
    json_auto_t *chapters = json_array();
    SqlValue key[] = {STUDY_KEY(study)};
    if (!database_query(study->database, SELECT_SUMMARIES "WHERE owner = ? AND id = ?", key,
                        read_summary, found, error) ||
        !database_query(study->database,
                        "SELECT id, name, rank, revision FROM chapters "
                        "WHERE owner = ? AND study = ? ORDER BY rank, id",
                        key, read_chapter_summary, chapters, error)) {
        return NULL;
    }
    json_t *summary = json_array_get(found, 0);
    if (!study->is_own) {
        json_object_set(summary, "id", json_object_get(summary, "share"));
    }
    json_object_set_new(summary, "is_own", json_boolean(study->is_own));
    json_object_set(summary, "chapters", chapters);
    return json_incref(summary);
}

static void read_chapter(sqlite3_stmt *row, void *context) {
    json_t **chapter = context;
    *chapter = chapter_summary(row);
    json_object_update_new(*chapter, json_pack("{ss so? so?}", "orientation", text_at(row, 4),
                                               "edits", json_loads(text_at(row, 5), 0, NULL),
                                               "tree", json_loads(text_at(row, 6), 0, NULL)));
}

json_t *study_chapter_json(const StudyRef *study, const char *id, Error *error) {
    json_auto_t *chapter = json_null();
    return database_query(study->database,
                          "SELECT id, name, rank, revision, orientation, edits, tree FROM chapters "
                          "WHERE owner = ? AND study = ? AND id = ?",
                          (SqlValue[]){STUDY_KEY(study), SQL_TEXT(id)}, read_chapter, &chapter,
                          error)
               ? json_incref(chapter)
               : NULL;
}

// The time of a change, which is later than the last even if the clock has been set back.
static SqlValue next_update(StudyRef *study) {
    study->updated = max_int64(study->updated + 1, g_get_real_time() / 1000);
    return SQL_NUMBER(study->updated);
}

bool study_rename(StudyRef *study, const char *name, Error *error) {
    return database_run(
        study->database,
        "UPDATE studies SET updated = ?3, name = ?4, shelf = 0 WHERE owner = ?1 AND id = ?2",
        (SqlValue[]){STUDY_KEY(study), next_update(study), SQL_TEXT(name)}, error);
}

bool study_share(StudyRef *study, bool is_shared, Error *error) {
    char link[SHARE_LENGTH + 1];
    secret_text(link, SHARE_LENGTH);
    return database_run(
        study->database,
        "UPDATE studies SET updated = ?3, share = CASE WHEN ?4 THEN coalesce(share, ?5) END "
        "WHERE owner = ?1 AND id = ?2",
        (SqlValue[]){STUDY_KEY(study), next_update(study), SQL_NUMBER(is_shared), SQL_TEXT(link)},
        error);
}

bool study_delete(const StudyRef *study, Error *error) {
    return database_run(study->database, "DELETE FROM studies WHERE owner = ? AND id = ?",
                        (SqlValue[]){STUDY_KEY(study)}, error);
}

// What is stored before a chapter is saved.
typedef struct StudyUsage {
    int64_t revision; // this and the next are the chapter's, and 0 if it is new
    int64_t chapter_size;
    int64_t chapters;
    int64_t studies;
    int64_t key_size;
    int64_t site_size;
} StudyUsage;

static void read_usage(sqlite3_stmt *row, void *usage) {
    *(StudyUsage *)usage = (StudyUsage){number_at(row, 0), number_at(row, 1), number_at(row, 2),
                                        number_at(row, 3), number_at(row, 4), number_at(row, 5)};
}

static bool measure(const StudyRef *study, const char *chapter, StudyUsage *usage, Error *error) {
    return database_query(
        study->database,
        "SELECT (SELECT revision FROM chapters WHERE owner = ?1 AND study = ?2 AND id = ?3),"
        "  (SELECT size FROM chapters WHERE owner = ?1 AND study = ?2 AND id = ?3),"
        "  (SELECT count(*) FROM chapters WHERE owner = ?1 AND study = ?2),"
        "  count(*), sum(size), (SELECT size FROM study_total) FROM studies WHERE owner = ?1",
        (SqlValue[]){STUDY_KEY(study), SQL_TEXT(chapter)}, read_usage, usage, error);
}

// A change that frees room is always allowed.
static bool has_room(const StudyRef *study, const StudyUsage *usage, int64_t growth, Error *error) {
    if (growth <= 0) {
        return true;
    }
    if (!study->updated && usage->studies >= MAX_STUDIES) {
        return FAIL(error, "a key may have %d studies and boards; delete some", MAX_STUDIES);
    }
    if (!usage->revision && usage->chapters >= MAX_CHAPTERS) {
        return FAIL(error, "a study may have %d chapters", MAX_CHAPTERS);
    }
    if (usage->key_size + growth > (int64_t)MAX_KEY_STUDY_MB << 20) {
        return FAIL(error, "a key may have %d MB of studies and boards; delete some",
                    MAX_KEY_STUDY_MB);
    }
    return usage->site_size + growth <= (int64_t)MAX_SITE_STUDY_MB << 20 ||
           FAIL(error, "this site's %d MB for studies are full", MAX_SITE_STUDY_MB);
}

static bool write_study(StudyRef *study, StudyLabel label, int64_t growth, Error *error) {
    StudyShelf shelf = label.is_review ? SHELF_REVIEWS : SHELF_BOARDS;
    SqlValue values[] = {STUDY_KEY(study), SQL_TEXT(label.name),
                         SQL_NUMBER(label.is_board ? shelf : SHELF_STUDIES), next_update(study),
                         SQL_NUMBER(growth)};
    return database_run(study->database,
                        "INSERT OR IGNORE INTO studies VALUES (?, ?, ?, ?, NULL, 0, 0)", values,
                        error) &&
           database_run(study->database,
                        "UPDATE studies SET name = CASE WHEN shelf > 0 THEN ?3 ELSE name END,"
                        "  shelf = min(shelf, ?4), updated = ?5, size = size + ?6 "
                        "WHERE owner = ?1 AND id = ?2",
                        values, error);
}

static bool write_chapter(const StudyRef *study, const ChapterRecord *chapter, int64_t size,
                          Error *error) {
    return database_run(
        study->database,
        chapter->tree ? "REPLACE INTO chapters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                      : "DELETE FROM chapters WHERE owner = ? AND study = ? AND id = ?",
        (SqlValue[]){STUDY_KEY(study), SQL_TEXT(chapter->id), SQL_NUMBER(study->updated),
                     SQL_NUMBER(chapter->rank), SQL_NUMBER(size), SQL_TEXT(chapter->name),
                     SQL_TEXT(chapter->variant), SQL_TEXT(chapter->orientation),
                     SQL_TEXT(chapter->edits), SQL_TEXT(chapter->tree)},
        error);
}

ChapterSaving study_save_chapter(StudyRef *study, StudyLabel label, const ChapterRecord *chapter,
                                 Error *error) {
    StudyUsage usage = {0};
    if (!measure(study, chapter->id, &usage, error)) {
        return CHAPTER_FAILED;
    }
    if (usage.revision != chapter->revision) {
        error_set(error, "the chapter has been changed elsewhere");
        return CHAPTER_STALE;
    }
    if (!chapter->tree && !usage.revision) {
        return CHAPTER_SAVED;
    }
    int64_t size = chapter->tree ? ROW_SIZE + (int64_t)strlen(chapter->tree) : 0;
    int64_t growth = size - usage.chapter_size + (study->updated ? 0 : ROW_SIZE);
    if (!has_room(study, &usage, growth, error)) {
        return CHAPTER_OVER_QUOTA;
    }
    return write_study(study, label, growth, error) && write_chapter(study, chapter, size, error)
               ? CHAPTER_SAVED
               : CHAPTER_FAILED;
}
