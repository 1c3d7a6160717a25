// Import and export for the analysis board: unpacking a file, and PGN to a tree in JSON and back.
// The tree is a list of nodes in which the root comes first, and each other node names an earlier
// one as its parent. A parent's first child continues its line.
#include "game/pgn_lexer.h"
#include "game/pgn_reader.h"
#include "game/pgn_writer.h"
#include "io/input.h"
#include "io/json.h"
#include "notation/move_reader.h"
#include "notation/san.h"
#include "rules/variants.h"
#include "server/routes/call.h"

static void add_notes(json_t *object, const Game *game, const GameNode *node) {
    json_t *nags = json_array();
    for (int i = 0; i < node->nag_count; i++) {
        json_array_append_new(nags, json_integer(node->nags[i]));
    }
    json_object_update_new(
        object,
        json_pack("{so so so so}", "comment", json_text(game_text(game, node->comment)), "preface",
                  json_text(game_text(game, node->preface)), "nags", nags, "clock",
                  node->clock_ms == NO_CLOCK ? json_null() : json_integer(node->clock_ms)));
}

static json_t *nodes_json(const Game *game, Error *error) {
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(Position));
    json_auto_t *nodes = json_array();
    for (NodeId id = ROOT_NODE; id < game->node_count; id++) {
        const GameNode *node = &game->nodes[id];
        Position position = id == ROOT_NODE ? game->main_line.start
                                            : g_array_index(positions, Position, node->parent);
        json_t *object = json_object();
        json_array_append_new(nodes, object);
        if (id != ROOT_NODE) {
            MoveText san;
            if (!san_write(&position, node->move, &san, error)) {
                return NULL;
            }
            position.rules->play(&position, node->move);
            json_object_update_new(object,
                                   json_pack("{si ss ss}", "parent", node->parent, "uci",
                                             coordinates_write(node->move).text, "san", san.text));
        }
        g_array_append_val(positions, position);
        json_object_set_new(object, "fen", json_string(fen_write(&position).text));
        add_notes(object, game, node);
    }
    return json_incref(nodes);
}

static json_t *tree_json(const Game *game, Error *error) {
    if (game->node_count > MAX_TREE_MOVES + 1) {
        error_set(error, "pgn: the limit is %d moves, with variations", MAX_TREE_MOVES);
        return NULL;
    }
    json_t *nodes = nodes_json(game, error);
    if (!nodes) {
        return NULL;
    }
    json_t *tags = json_object();
    for (int i = 0; i < game->tag_count; i++) {
        json_object_set_new(tags, game_text(game, game->tags[i].name),
                            json_text(game_text(game, game->tags[i].value)));
    }
    return json_pack("{ss sb ss so so}", "variant", game->main_line.start.rules->name, "ten_series",
                     history_has_ten_series(&game->main_line), "result",
                     result_text(game->declared), "tags", tags, "nodes", nodes);
}

static json_t *read_pgn(Call *call) {
    const char *pgn = "";
    const char *variant = NULL;
    const char *language = NULL;
    int number = 1;
    Error *error = &call->error;
    if (!argument_text(call->arguments, "pgn", &pgn, error) ||
        !argument_text(call->arguments, "variant", &variant, error) ||
        !argument_text(call->arguments, "language", &language, error) ||
        !argument_number(call->arguments, "number", 1, MAX_GAME_NUMBER, &number, error)) {
        return NULL;
    }
    PgnDefaults defaults = {.rules = variant ? variant_named(variant, error) : NULL};
    if (variant && !defaults.rules) {
        return NULL;
    }
    if (!language_read(language, &defaults.language, error)) {
        error_locate(error, "language");
        return NULL;
    }
    PgnReader *reader = pgn_reader_new(pgn_read_span, &SPAN_OF_STRING(pgn), defaults);
    Game game = {0};
    bool is_read =
        reader ? pgn_read_numbered_game(reader, number, &game, error) : FAIL_MEMORY(error);
    json_t *tree = is_read ? tree_json(&game, error) : NULL;
    if (tree) {
        json_object_set_new(tree, "warning", json_text(pgn_warning(reader)));
        bool has_more = pgn_read_game(reader, &game, error) != PGN_FINISHED;
        json_object_set_new(tree, "more", json_boolean(has_more));
    }
    pgn_reader_free(reader);
    game_free(&game);
    return tree;
}

static bool take_comment(Game *game, TextId *id, const json_t *object, const char *name,
                         Error *error) {
    const char *text = "";
    if (!argument_text(object, name, &text, error)) {
        return false;
    }
    g_autofree char *line = g_strdelimit(g_strdup(text), "\r\n\t", ' ');
    return game_append_text(game, id, word_of(g_strstrip(line)), error);
}

static bool take_notes(Game *game, NodeId id, const json_t *object, Error *error) {
    GameNode *node = &game->nodes[id];
    const json_t *nags = json_object_get(object, "nags");
    for (size_t i = 0; i < json_array_size(nags); i++) {
        const json_t *nag = json_array_get(nags, i);
        if (i == MAX_NAGS || !json_is_integer(nag) ||
            (uint64_t)json_integer_value(nag) > UINT8_MAX) {
            return FAIL(error, "nags: expected at most %d numbers up to 255", MAX_NAGS);
        }
        node->nags[node->nag_count++] = (uint8_t)json_integer_value(nag);
    }
    int clock = NO_CLOCK;
    bool is_read = argument_number(object, "clock", 0, INT32_MAX, &clock, error);
    node->clock_ms = clock;
    return is_read && take_comment(game, &node->comment, object, "comment", error) &&
           take_comment(game, &node->preface, object, "preface", error);
}

// A node's position, and how deep in variations it lies.
typedef struct PgnNodeState {
    Position position;
    int nesting;
} PgnNodeState;

static bool take_move(Game *game, GArray *places, NodeId id, const json_t *object, Error *error) {
    int parent = (int)id - 1;
    const char *text = "";
    if (!argument_number(object, "parent", 0, parent, &parent, error) ||
        !argument_text(object, "uci", &text, error)) {
        return false;
    }
    PgnNodeState place = g_array_index(places, PgnNodeState, parent);
    place.nesting += game->nodes[parent].first_child != NO_NODE;
    if (place.nesting > MAX_NESTING) {
        return FAIL(error, "variations are nested more than %d deep", MAX_NESTING);
    }
    Move move = {0};
    if (!move_read(&place.position, word_of(text), &move, error) ||
        !game_add_move(game, (NodeId)parent, move, &id, error)) {
        return false;
    }
    place.position.rules->play(&place.position, move);
    g_array_append_val(places, place);
    return true;
}

static bool take_nodes(Game *game, const json_t *nodes, Error *error) {
    size_t count = json_array_size(nodes);
    if (count < 1 || count > MAX_TREE_MOVES + 1) {
        return FAIL(error, "nodes: expected the root and at most %d moves", MAX_TREE_MOVES);
    }
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(PgnNodeState));
    PgnNodeState root = {game->main_line.start, 0};
    g_array_append_val(places, root);
    for (NodeId id = ROOT_NODE; id < count; id++) {
        const json_t *object = json_array_get(nodes, id);
        if ((id != ROOT_NODE && !take_move(game, places, id, object, error)) ||
            !take_notes(game, id, object, error)) {
            return FAIL_AT(error, "node %u", id);
        }
    }
    return true;
}

static bool take_tags(Game *game, json_t *tags, Error *error) {
    const char *name;
    const json_t *value;
    json_object_foreach(tags, name, value) {
        size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-");
        if (length == 0 || name[length] || length > MAX_TAG || !json_is_string(value) ||
            json_string_length(value) > MAX_TAG) {
            return FAIL(error,
                        "tags: \"%.40s\" needs a plain name and a string of at most %d bytes", name,
                        MAX_TAG);
        }
        if (!game_set_tag(game, name, json_string_value(value), error)) {
            return false;
        }
    }
    return true;
}

static bool take_tree(Game *game, const json_t *tree, Error *error) {
    Position start;
    const char *result = "*";
    bool is_taken = argument_start(tree, &start, error) && game_start(game, &start, error) &&
                    argument_ten_series(tree, start.rules, &game->main_line.ten_series, error) &&
                    argument_text(tree, "result", &result, error) &&
                    take_tags(game, json_object_get(tree, "tags"), error) &&
                    take_nodes(game, json_object_get(tree, "nodes"), error);
    return is_taken && (pgn_read_result(word_of(result), &game->declared) ||
                        FAIL(error, "result: expected *, 1-0, 0-1 or 1/2-1/2"));
}

static json_t *write_pgn(Call *call) {
    Game game = {0};
    g_autofree char *pgn =
        take_tree(&game, call->arguments, &call->error) ? pgn_to_string(&game, &call->error) : NULL;
    game_free(&game);
    return pgn ? json_pack("{so}", "pgn", json_text(pgn)) : NULL;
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
    {"read_pgn", read_pgn, "pgn variant language number"},
    {"write_pgn", write_pgn, START_ARGUMENTS " ten_series result tags nodes more warning"},
    {"unpack", unpack, "compression base64"},
    {NULL},
};
