// Import and export for the analysis board: unpacking a file, reading games and lists of positions,
// and writing PGN and pages to print.
#include "game/pgn_reader.h"
#include "game/pgn_writer.h"
#include "io/fen_list.h"
#include "io/input.h"
#include "io/json.h"
#include "notation/fen.h"
#include "picture/printable.h"
#include "rules/variants.h"
#include "server/engines/work_limit.h"
#include "server/routes/call.h"
#include "server/routes/trees.h"
#include "server/store/studies.h"

// The rules are NULL where no variant is named.
static bool argument_rules(const json_t *object, const Rules **rules, Error *error) {
    const char *variant = NULL;
    bool is_read = argument_text(object, "variant", &variant, error);
    *rules = variant ? variant_named(variant, error) : NULL;
    return is_read && (!variant || *rules);
}

// Hands a TextSpan to the reader in small pieces, between which the limit on work is checked.
static bool read_in_time(void *text, char *buffer, size_t capacity, size_t *count, Error *error) {
    enum { PIECE_BYTES = 256 };
    return work_limit_allows(error) &&
           pgn_read_span(text, buffer, MIN(capacity, PIECE_BYTES), count, error);
}

// A reader of the call's `pgn`, which it takes from `text`; or NULL.
static PgnReader *argument_reader(Call *call, TextSpan *text, int *number) {
    const char *pgn = "";
    const char *language = NULL;
    PgnDefaults defaults = {NULL};
    Error *error = &call->error;
    *number = 1;
    if (!argument_text(call->arguments, "pgn", &pgn, error) ||
        !argument_rules(call->arguments, &defaults.rules, error) ||
        !argument_text(call->arguments, "language", &language, error) ||
        !argument_number(call->arguments, "number", 1, MAX_GAME_NUMBER, number, error)) {
        return NULL;
    }
    if (!language_read(language, &defaults.language, error)) {
        error_locate(error, "language");
        return NULL;
    }
    *text = SPAN_OF_STRING(pgn);
    PgnReader *reader = pgn_reader_new(read_in_time, text, defaults);
    if (!reader) {
        (void)FAIL_MEMORY(error);
    }
    return reader;
}

static json_t *read_pgn(Call *call) {
    TextSpan text;
    int number;
    Error *error = &call->error;
    PgnReader *reader = argument_reader(call, &text, &number);
    Game game = {0};
    json_auto_t *tree = reader && pgn_read_numbered_game(reader, number, &game, error)
                            ? tree_of_game(&game, error)
                            : NULL;
    bool is_read = tree && tree_describe(tree, error);
    if (is_read) {
        json_object_set_new(tree, "warning", json_text(pgn_warning(reader)));
        bool has_more = pgn_read_game(reader, &game, error) != PGN_FINISHED;
        json_object_set_new(tree, "more", json_boolean(has_more));
    }
    pgn_reader_free(reader);
    game_free(&game);
    return is_read ? json_incref(tree) : NULL;
}

static json_t *failure_json(const Error *error) {
    return json_pack("{so}", "error", json_text(error->message));
}

static json_t *game_json(const PgnReader *reader, const Game *game) {
    Error error;
    json_t *tree = tree_of_game(game, &error);
    if (!tree) {
        error_locate(&error, "game %ld", pgn_game_number(reader));
        return failure_json(&error);
    }
    return json_pack("{so so}", "tree", tree, "warning", json_text(pgn_warning(reader)));
}

// It stops after about twice the moves of the largest tree, so as not to hold its thread for long.
static json_t *read_games(Call *call) {
    TextSpan text;
    int first;
    PgnReader *reader = argument_reader(call, &text, &first);
    if (!reader) {
        return NULL;
    }
    json_t *games = json_array();
    Game game = {0};
    size_t nodes = 0;
    Error error;
    PgnStatus status;
    while ((status = pgn_read_game(reader, &game, &error)) != PGN_FINISHED &&
           status != PGN_UNREADABLE && nodes <= 2 * (size_t)MAX_TREE_MOVES &&
           pgn_game_number(reader) <= MAX_GAME_NUMBER) {
        if (pgn_game_number(reader) >= first) {
            nodes += game.node_count;
            json_array_append_new(games, status == PGN_GAME ? game_json(reader, &game)
                                                            : failure_json(&error));
        }
    }
    if (status == PGN_UNREADABLE) {
        json_array_append_new(games, failure_json(&error));
    }
    pgn_reader_free(reader);
    game_free(&game);
    return json_pack("{so sb}", "games", games, "more",
                     status != PGN_FINISHED && status != PGN_UNREADABLE);
}

static json_t *read_positions(Call *call) {
    const Rules *rules;
    const json_t *fens = NULL;
    if (!argument_rules(call->arguments, &rules, &call->error) ||
        !argument_texts(call->arguments, "fens", &fens, &call->error)) {
        return NULL;
    }
    if (json_array_size(fens) > MAX_CHAPTERS) {
        return result_of(FAIL(&call->error, "fens: the limit is %d positions", MAX_CHAPTERS));
    }
    json_t *positions = json_array();
    for (size_t i = 0; i < json_array_size(fens); i++) {
        Position position;
        Error error;
        json_array_append_new(
            positions,
            fen_list_read(rules, json_string_value(json_array_get(fens, i)), &position, &error)
                ? json_pack("{ss ss}", "variant", position.rules->name, "fen",
                            fen_write(&position).text)
                : failure_json(&error));
    }
    return json_pack("{so}", "positions", positions);
}

static json_t *describe_tree(Call *call) {
    json_auto_t *tree = json_copy((json_t *)call->arguments);
    json_object_del(tree, "call");
    json_object_del(tree, "id");
    return tree_check(tree, &(const Rules *){NULL}, &call->error) &&
                   tree_describe(tree, &call->error)
               ? json_incref(tree)
               : NULL;
}

// The caller frees it.
static char *pgn_of_tree(const json_t *tree, Error *error) {
    Game game = {0};
    char *pgn = tree_to_game(tree, &game, error) ? pgn_to_string(&game, error) : NULL;
    game_free(&game);
    return pgn;
}

static json_t *write_pgn(Call *call) {
    g_autofree char *pgn = pgn_of_tree(call->arguments, &call->error);
    return pgn ? json_pack("{so}", "pgn", json_text(pgn)) : NULL;
}

static json_t *write_games(Call *call) {
    const json_t *trees = json_object_get(call->arguments, "trees");
    Error *error = &call->error;
    if (!trees_check_batch(trees, NULL, error)) {
        return result_of(FAIL_AT(error, "trees"));
    }
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < json_array_size(trees); i++) {
        g_autofree char *pgn = pgn_of_tree(json_array_get(trees, i), error);
        if (!pgn) {
            return result_of(FAIL_AT(error, "tree %zu", i));
        }
        g_string_append(text, pgn);
    }
    return json_pack("{so}", "pgn", json_text(text->str));
}

static bool print_games(PgnReader *reader, Game *game, GString *page, Error *error) {
    size_t nodes = 0;
    PgnStatus status;
    while ((status = pgn_read_game(reader, game, error)) == PGN_GAME) {
        nodes += game->node_count - 1;
        if (nodes > MAX_TREE_MOVES || page->len > MAX_PRINTED_BYTES) {
            return FAIL(error, "that is too much for one page; print fewer games at a time");
        }
        if (page->len == 0) {
            printable_begin(page, game);
        }
        if (!printable_add_game(page, game, false, error)) {
            return false;
        }
    }
    return status == PGN_FINISHED && (page->len > 0 || FAIL(error, "pgn: it holds no game"));
}

static json_t *printable(Call *call) {
    TextSpan text;
    PgnReader *reader = argument_reader(call, &text, &(int){0});
    Game game = {0};
    g_autoptr(GString) page = g_string_new("");
    bool is_printed = reader && print_games(reader, &game, page, &call->error);
    printable_end(page);
    pgn_reader_free(reader);
    game_free(&game);
    return is_printed ? json_pack("{so}", "html", json_text(page->str)) : NULL;
}

// Browsers can unpack only gzip by themselves.
static json_t *unpack(Call *call) {
    const char *text = "";
    int kind = 0;
    Error *error = &call->error;
    if (!argument_required(call->arguments, "compression", error) ||
        !argument_choice(call->arguments, "compression", COMPRESSIONS, &kind, error) ||
        !argument_text(call->arguments, "base64", &text, error)) {
        return NULL;
    }
    gsize size;
    g_autofree guchar *packed = g_base64_decode(text, &size);
    g_autoptr(GByteArray) plain = g_byte_array_set_size(g_byte_array_new(), MAX_MESSAGE + 1);
    ssize_t length = input_decompress(kind, packed, size, plain->data, plain->len);
    if (length <= 0) {
        return result_of(
            FAIL(error, "the %s data is empty, damaged or cut short", COMPRESSIONS[kind]));
    }
    if (length > MAX_MESSAGE) {
        call->status = HTTP_TOO_LARGE;
        return result_of(
            FAIL(error, "unpacked, it is larger than the limit of %d MB", MAX_MESSAGE >> 20));
    }
    g_autofree char *encoded = g_base64_encode(plain->data, (gsize)length);
    return json_pack("{ss}", "base64", encoded);
}

const Route PGN_ROUTES[] = {
    {"read_pgn", read_pgn, "pgn variant language number", NEEDS_THREAD},
    {"read_games", read_games, "pgn variant language number", NEEDS_THREAD},
    {"read_positions", read_positions, "variant fens"},
    {"describe_tree", describe_tree, START_ARGUMENTS " " TREE_ARGUMENTS, NEEDS_THREAD},
    {"write_pgn", write_pgn, START_ARGUMENTS " " TREE_ARGUMENTS " more warning", NEEDS_THREAD},
    {"write_games", write_games, "trees", NEEDS_THREAD},
    {"printable", printable, "pgn variant language", NEEDS_THREAD},
    {"unpack", unpack, "compression base64"},
    {NULL},
};
