#include "io/saved_start.h"

#include <errno.h>

#include "io/files.h"
#include "io/line_file.h"
#include "notation/fen.h"

enum { SETTINGS_VERSION = 1 };

static const char HEADER_GROUP[] = "tremolo";
static const char START_KEY[] = "start";

static char *settings_path(void) {
    return g_build_filename(g_get_user_config_dir(), "tremolo", "settings.ini", NULL);
}

static bool keep_line(void *text, const char *line, long number, Error *error) {
    (void)number;
    (void)error;
    g_string_append_printf(text, "%s\n", line);
    return true;
}

// GLib would refuse a byte-order mark, and lines that end with CR alone.
static bool read_settings(GKeyFile *settings, const char *path, Error *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return true;
    }
    g_autoptr(GString) text = g_string_new("");
    if (!lines_visit(path, NULL, NULL, keep_line, text, error)) {
        return FAIL_AT(error, "mend or delete it");
    }
    GError *cause = NULL;
    if (!g_key_file_load_from_data(settings, text->str, text->len, G_KEY_FILE_KEEP_COMMENTS,
                                   &cause)) {
        error_take(error, cause);
        return FAIL_AT(error, "mend or delete it");
    }
    int version = g_key_file_get_integer(settings, HEADER_GROUP, "version", NULL);
    return version <= SETTINGS_VERSION ||
           FAIL(error, "version %d of these settings needs a newer Tremolo", version);
}

static char *spelling_among(char **names, const char *name) {
    while (names && *names && g_ascii_strcasecmp(*names, name) != 0) {
        names++;
    }
    return g_strdup(names && *names ? *names : name);
}

// The group and the key of a variant's start, in the letter case that the file has them.
static void find_start(GKeyFile *settings, const Rules *rules, char **group, char **key) {
    g_auto(GStrv) groups = g_key_file_get_groups(settings, NULL);
    *group = spelling_among(groups, rules->name);
    g_auto(GStrv) keys = g_key_file_get_keys(settings, *group, NULL, NULL);
    *key = spelling_among(keys, START_KEY);
}

bool saved_start_load(const Rules *rules, Position *start, Error *error) {
    g_autofree char *path = settings_path();
    g_autoptr(GKeyFile) settings = g_key_file_new();
    if (!read_settings(settings, path, error)) {
        return FAIL_AT(error, "%s", path);
    }
    g_autofree char *group = NULL;
    g_autofree char *key = NULL;
    find_start(settings, rules, &group, &key);
    g_autofree char *fen = g_key_file_get_value(settings, group, key, NULL);
    return fen_read_or_usual(rules, fen, start, error) || FAIL_AT(error, "%s", path);
}

static bool write_settings(GKeyFile *settings, const char *path, Error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        return FAIL(error, "%s", g_strerror(errno));
    }
    g_autofree char *text = g_key_file_to_data(settings, NULL, NULL);
    return file_save(path, text, error);
}

bool saved_start_store(const Position *start, Error *error) {
    g_autofree char *path = settings_path();
    g_autoptr(GKeyFile) settings = g_key_file_new();
    if (!read_settings(settings, path, error)) {
        return FAIL_AT(error, "%s", path);
    }
    g_key_file_set_integer(settings, HEADER_GROUP, "version", SETTINGS_VERSION);
    g_autofree char *group = NULL;
    g_autofree char *key = NULL;
    find_start(settings, start->rules, &group, &key);
    if (fen_is_usual_start(start)) {
        g_key_file_remove_key(settings, group, key, NULL);
    } else {
        g_key_file_set_value(settings, group, key, fen_write(start).text);
    }
    return write_settings(settings, path, error) || FAIL_AT(error, "%s", path);
}
