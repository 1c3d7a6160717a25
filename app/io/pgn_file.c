#include "io/pgn_file.h"

#include <stdio.h>

#include "io/files.h"

static bool read_channel(void *channel, char *buffer, size_t capacity, size_t *count,
                         Error *error) {
    // A pipe may keep us waiting, and its reader should not wait for the games before.
    fflush(stdout);
    GError *cause = NULL;
    g_io_channel_read_chars(channel, buffer, capacity, count, &cause);
    return !cause || FAIL_WITH(error, cause);
}

bool pgn_file_open(PgnFile *file, const char *path, const char *encoding, PgnDefaults defaults,
                   Error *error) {
    file->channel = file_open_channel(path, encoding, error);
    if (!file->channel) {
        return false;
    }
    if (!encoding) {
        g_io_channel_set_buffered(file->channel, FALSE);
    }
    file->reader = pgn_reader_new(read_channel, file->channel, defaults);
    if (!file->reader) {
        pgn_file_close(file);
        return FAIL_MEMORY(error);
    }
    return true;
}

void pgn_file_close(PgnFile *file) {
    pgn_reader_free(file->reader);
    g_io_channel_unref(file->channel);
}

bool pgn_file_visit(const char *path, const Rules *untagged, GameVisitor *visit, void *context,
                    Error *error) {
    PgnFile file;
    if (!pgn_file_open(&file, path, NULL, (PgnDefaults){.rules = untagged}, error)) {
        return false;
    }
    Game game = {0};
    PgnStatus status;
    while ((status = pgn_read_game(file.reader, &game, error)) == PGN_GAME) {
        if (!visit(context, &game, error)) {
            error_locate(error, "game %ld", pgn_game_number(file.reader));
            break;
        }
    }
    game_free(&game);
    pgn_file_close(&file);
    return status == PGN_FINISHED;
}
