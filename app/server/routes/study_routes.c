// The calls that keep studies. The server checks and stores whole chapters; it is the browser that
// merges two versions of one (web/src/studies/merge.ts).
#include "io/json.h"
#include "server/engines/work_limit.h"
#include "server/routes/call.h"
#include "server/routes/trees.h"
#include "server/store/studies.h"

enum { BOARDS_ON_A_PAGE = 20, CHAPTERS_TIME = 200 * MILLISECOND };

static Database *database_of(const Call *call) {
    return call->site->registry->settings.database;
}

static bool is_id(const char *text) {
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_DIGITS "-");
    return length > 0 && length <= MAX_STUDY_ID && !text[length];
}

static bool argument_id(const json_t *object, const char *name, const char **id, Error *error) {
    *id = "";
    return argument_required(object, name, error) && argument_text(object, name, id, error) &&
           (is_id(*id) || FAIL(error, "%s: expected up to %d small letters, digits and hyphens",
                               name, MAX_STUDY_ID));
}

static bool argument_name(const json_t *object, const char **name, Error *error) {
    *name = "";
    if (!argument_text(object, "name", name, error)) {
        return false;
    }
    glong length = g_utf8_strlen(*name, -1);
    return (length > 0 && length <= MAX_STUDY_NAME && !strpbrk(*name, "\r\n")) ||
           FAIL(error, "name: expected one line of 1 to %d characters", MAX_STUDY_NAME);
}

typedef enum StudyNeeds { MUST_EXIST = 1, MUST_BE_OWN = 2 } StudyNeeds;

static bool argument_study(Call *call, unsigned needs, StudyRef *study) {
    const char *id;
    if (!argument_id(call->arguments, "study", &id, &call->error) ||
        !study_find(database_of(call), &call->player, id, study, &call->error)) {
        return false;
    }
    if ((needs & MUST_EXIST) && !study->updated) {
        call->status = HTTP_NOT_FOUND;
        return FAIL(&call->error,
                    "there is no such study: it is private, deleted or no longer shared");
    }
    if ((needs & MUST_BE_OWN) && !study->is_own) {
        call->status = HTTP_FORBIDDEN;
        return FAIL(&call->error, "a shared link only lets you read the study");
    }
    return true;
}

static json_t *list_studies(Call *call) {
    json_t *studies =
        studies_of(database_of(call), &call->player, SHELF_STUDIES, 0, MAX_STUDIES, &call->error);
    return studies ? json_pack("{so}", "studies", studies) : NULL;
}

static json_t *list_boards(Call *call) {
    int offset = 0;
    bool are_reviews = false;
    if (!argument_number(call->arguments, "offset", 0, INT32_MAX, &offset, &call->error) ||
        !argument_switch(call->arguments, "reviews", &are_reviews, &call->error)) {
        return NULL;
    }
    json_t *boards =
        studies_of(database_of(call), &call->player, are_reviews ? SHELF_REVIEWS : SHELF_BOARDS,
                   offset, BOARDS_ON_A_PAGE + 1, &call->error);
    bool has_more = json_array_remove(boards, BOARDS_ON_A_PAGE) == 0;
    return boards ? json_pack("{so sb}", "boards", boards, "more", has_more) : NULL;
}

static json_t *get_study(Call *call) {
    StudyRef study;
    return argument_study(call, MUST_EXIST, &study) ? study_json(&study, &call->error) : NULL;
}

static json_t *get_updated(Call *call) {
    StudyRef study;
    return argument_study(call, 0, &study) ? json_pack("{sI}", "updated", (json_int_t)study.updated)
                                           : NULL;
}

// It stops after about the moves, bytes and time of the largest chapter, so as not to hold the
// network loop.
static json_t *get_chapters(Call *call) {
    StudyRef study;
    const json_t *ids = NULL;
    Error *error = &call->error;
    if (!argument_required(call->arguments, "chapters", error) ||
        !argument_texts(call->arguments, "chapters", &ids, error) ||
        !argument_study(call, MUST_EXIST, &study)) {
        return NULL;
    }
    json_auto_t *chapters = json_array();
    size_t count = MIN(json_array_size(ids), MAX_CHAPTERS_AT_ONCE);
    size_t nodes = 0;
    size_t bytes = 0;
    work_limit_end(); // what is stored must always open
    Microseconds due = clock_thread_time() + CHAPTERS_TIME;
    for (size_t i = 0;
         i < count && nodes < MAX_TREE_MOVES && bytes < MAX_MESSAGE && clock_thread_time() < due;
         i++) {
        json_t *chapter =
            study_chapter_json(&study, json_string_value(json_array_get(ids, i)), error);
        json_t *tree = json_object_get(chapter, "tree");
        bytes += json_dumpb(tree, NULL, 0, JSON_COMPACT);
        nodes += json_array_size(json_object_get(tree, "nodes"));
        if (json_array_append_new(chapters, chapter) != 0 ||
            (!json_is_null(chapter) && !tree_describe(tree, error))) {
            return NULL;
        }
    }
    return json_pack("{sO}", "chapters", chapters);
}

static json_t *rename_study(Call *call) {
    StudyRef study;
    const char *name;
    return result_of(argument_name(call->arguments, &name, &call->error) &&
                     argument_study(call, MUST_EXIST | MUST_BE_OWN, &study) &&
                     study_rename(&study, name, &call->error));
}

static json_t *share_study(Call *call) {
    StudyRef study;
    bool is_shared = false;
    return argument_required(call->arguments, "shared", &call->error) &&
                   argument_switch(call->arguments, "shared", &is_shared, &call->error) &&
                   argument_study(call, MUST_EXIST | MUST_BE_OWN, &study) &&
                   study_share(&study, is_shared, &call->error)
               ? study_json(&study, &call->error)
               : NULL;
}

static json_t *delete_study(Call *call) {
    StudyRef study;
    return result_of(argument_study(call, MUST_BE_OWN, &study) &&
                     study_delete(&study, &call->error));
}

static bool check_edits(json_t *edits, Error *error) {
    bool is_sound =
        !edits || (json_is_object(edits) && json_object_size(edits) <= MAX_CHAPTER_WRITERS);
    const char *writer;
    const json_t *count;
    json_object_foreach(edits, writer, count) {
        is_sound &= is_id(writer) && json_is_integer(count);
    }
    return is_sound || FAIL(error, "edits: expected a whole number for each of up to %d ids",
                            MAX_CHAPTER_WRITERS);
}

// Reads all but `edits` and `tree`, which it only checks.
static bool argument_chapter(const json_t *object, ChapterRecord *chapter, Error *error) {
    static const char *const COLORS[] = {"white", "black", NULL};
    const json_t *revision = json_object_get(object, "revision");
    chapter->revision = json_integer_value(revision);
    if (!arguments_are_known(object, "id revision name rank orientation edits tree", "", error) ||
        !argument_id(object, "id", &chapter->id, error) ||
        !(json_is_integer(revision) || FAIL(error, "revision: expected a whole number"))) {
        return false;
    }
    const json_t *tree = json_object_get(object, "tree");
    if (json_is_null(tree)) {
        return true;
    }
    int color = 0;
    const Rules *rules = NULL;
    bool is_read = argument_name(object, &chapter->name, error) &&
                   argument_number(object, "rank", 0, INT32_MAX, &chapter->rank, error) &&
                   argument_choice(object, "orientation", COLORS, &color, error) &&
                   check_edits(json_object_get(object, "edits"), error) &&
                   tree_check(tree, &rules, error);
    chapter->orientation = COLORS[color];
    chapter->variant = is_read ? rules->name : NULL;
    return is_read;
}

static json_t *refusal_json(int status, const Error *error) {
    return json_pack("{so si}", "error", json_text(error->message), "status", status);
}

// One chapter's answer, or NULL if the database has failed.
static json_t *save_chapter(StudyRef *study, StudyLabel label, const json_t *object, Error *error) {
    ChapterRecord chapter = {NULL};
    if (!argument_chapter(object, &chapter, error)) {
        return refusal_json(HTTP_BAD_REQUEST, error);
    }
    g_autofree char *edits = json_dumps(json_object_get(object, "edits"), JSON_COMPACT);
    g_autofree char *tree = json_dumps(json_object_get(object, "tree"), JSON_COMPACT);
    chapter.edits = edits ? edits : "{}";
    chapter.tree = tree;
    switch (study_save_chapter(study, label, &chapter, error)) {
    case CHAPTER_SAVED:
        return json_pack("{sI}", "revision", (json_int_t)(tree ? study->updated : 0));
    case CHAPTER_STALE:
        return refusal_json(HTTP_CONFLICT, error);
    case CHAPTER_OVER_QUOTA:
        return refusal_json(HTTP_TOO_LARGE, error);
    default:
        return NULL;
    }
}

// Each chapter is saved or refused on its own, so that a bad one does not hold up the others.
static json_t *save_chapters(Call *call) {
    const json_t *chapters = json_object_get(call->arguments, "chapters");
    Error *error = &call->error;
    StudyRef study;
    StudyLabel label = {NULL};
    if (!trees_check_batch(chapters, "tree", error)) {
        return result_of(FAIL_AT(error, "chapters"));
    }
    if (!argument_name(call->arguments, &label.name, error) ||
        !argument_switch(call->arguments, "is_board", &label.is_board, error) ||
        !argument_switch(call->arguments, "is_review", &label.is_review, error) ||
        !argument_study(call, MUST_BE_OWN, &study) || !database_begin(study.database, error)) {
        return NULL;
    }
    json_auto_t *answers = json_array();
    bool went_well = true;
    for (size_t i = 0; went_well && i < json_array_size(chapters); i++) {
        json_t *answer = save_chapter(&study, label, json_array_get(chapters, i), error);
        went_well = json_array_append_new(answers, answer) == 0;
    }
    return database_end(study.database, went_well, error) ? json_pack("{sO}", "chapters", answers)
                                                          : NULL;
}

const Route STUDY_ROUTES[] = {
    {"studies", list_studies, "", NEEDS_PLAYER},
    {"boards", list_boards, "offset reviews", NEEDS_PLAYER},
    {"study", get_study, "study"},
    {"study_updated", get_updated, "study"},
    {"chapters", get_chapters, "study chapters"},
    {"save_chapters", save_chapters, "study name is_board is_review chapters", NEEDS_PLAYER},
    {"rename_study", rename_study, "study name", NEEDS_PLAYER},
    {"share_study", share_study, "study shared", NEEDS_PLAYER},
    {"delete_study", delete_study, "study", NEEDS_PLAYER},
    {NULL},
};
