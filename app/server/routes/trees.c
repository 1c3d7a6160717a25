#include "server/routes/trees.h"

#include "game/pgn_lexer.h"
#include "io/json.h"
#include "notation/move_reader.h"
#include "notation/san.h"
#include "server/engines/work_limit.h"
#include "server/routes/call.h"
#include "server/store/studies.h"

static json_t *bare_node(const Game *game, NodeId id) {
    const GameNode *node = &game->nodes[id];
    json_t *object = json_object();
    if (id != ROOT_NODE) {
        json_object_set_new(object, "uci", json_move(node->move));
    }
    if (id > node->parent + 1) {
        json_object_set_new(object, "parent", json_integer(node->parent));
    }
    if (node->comment != NO_TEXT) {
        json_object_set_new(object, "comment", json_text(game_text(game, node->comment)));
    }
    if (node->preface != NO_TEXT) {
        json_object_set_new(object, "preface", json_text(game_text(game, node->preface)));
    }
    if (node->nag_count > 0) {
        json_t *nags = json_array();
        for (int i = 0; i < node->nag_count; i++) {
            json_array_append_new(nags, json_integer(node->nags[i]));
        }
        json_object_set_new(object, "nags", nags);
    }
    if (node->clock_ms != NO_CLOCK) {
        json_object_set_new(object, "clock", json_integer(node->clock_ms));
    }
    return object;
}

json_t *tree_of_game(const Game *game, Error *error) {
    if (game->node_count > MAX_TREE_MOVES + 1) {
        error_set(error, "pgn: the limit is %d moves, with variations", MAX_TREE_MOVES);
        return NULL;
    }
    json_t *nodes = json_array();
    for (NodeId id = ROOT_NODE; id < game->node_count; id++) {
        json_array_append_new(nodes, bare_node(game, id));
    }
    json_t *tags = json_object();
    for (int i = 0; i < game->tag_count; i++) {
        json_object_set_new(tags, game_text(game, game->tags[i].name),
                            json_text(game_text(game, game->tags[i].value)));
    }
    const Position *start = &game->main_line.start;
    return json_pack("{ss ss sb ss so so}", "variant", start->rules->name, "fen",
                     fen_write(start).text, "ten_series", history_has_ten_series(&game->main_line),
                     "result", result_text(game->declared), "tags", tags, "nodes", nodes);
}

static bool take_comment(Game *game, TextId *id, const json_t *object, const char *name,
                         Error *error) {
    const char *text = "";
    if (!argument_text(object, name, &text, error)) {
        return false;
    }
    if (!*text) {
        return true;
    }
    g_autofree char *plain =
        g_strdelimit(g_strdup(text), game->is_chapter ? "\r\t" : "\r\t\n", ' ');
    return game_append_text(game, id, word_of(g_strstrip(plain)), error);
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
    if (argument_is_given(object, "clock")) {
        const json_t *clock = json_object_get(object, "clock");
        node->clock_ms = json_integer_value(clock);
        if (!json_is_integer(clock) || node->clock_ms < 0) {
            return FAIL(error, "clock: expected a whole number of milliseconds");
        }
    }
    return take_comment(game, &node->comment, object, "comment", error) &&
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
    if (!work_limit_allows(error) || !move_read(&place.position, word_of(text), &move, error) ||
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

bool tree_to_game(const json_t *tree, Game *game, Error *error) {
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

// tree_to_game overlooks what it does not need, but a stored tree must hold nothing else.
static bool check_members(const json_t *tree, Error *error) {
    const json_t *nodes = json_object_get(tree, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        const json_t *nags = json_object_get(node, "nags");
        if (!json_is_object(node) || (nags && !json_is_array(nags))) {
            return FAIL(error, "node %zu: expected an object, with any nags in an array", i);
        }
        const char *names = i > 0 ? "uci parent comment nags clock preface" : "comment nags clock";
        if (!arguments_are_known(node, names, "", error)) {
            return FAIL_AT(error, "node %zu", i);
        }
    }
    const json_t *tags = json_object_get(tree, "tags");
    return (!tags || json_is_object(tags) || FAIL(error, "tags: expected an object")) &&
           argument_text(tree, "recorded", &(const char *){NULL}, error) &&
           arguments_are_known(tree, START_ARGUMENTS " " TREE_ARGUMENTS, "", error);
}

bool tree_check(const json_t *tree, const Rules **rules, Error *error) {
    Game game = {0};
    bool is_sound = (json_is_object(tree) || FAIL(error, "tree: expected an object")) &&
                    tree_to_game(tree, &game, error) && check_members(tree, error);
    *rules = game.main_line.start.rules;
    game_free(&game);
    return is_sound;
}

// Notes stay as they were written, which the game's text does not.
static bool describe_nodes(const Game *game, json_t *nodes, Error *error) {
    json_auto_t *no_notes =
        json_pack("{ss ss s[] sn}", "comment", "", "preface", "", "nags", "clock");
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(Position));
    for (NodeId id = ROOT_NODE; id < game->node_count; id++) {
        const GameNode *node = &game->nodes[id];
        Position position = id == ROOT_NODE ? game->main_line.start
                                            : g_array_index(positions, Position, node->parent);
        json_t *object = json_array_get(nodes, id);
        if (id != ROOT_NODE) {
            MoveText san;
            if (!san_write(&position, node->move, &san, error)) {
                return false;
            }
            position.rules->play(&position, node->move);
            json_object_set_new(object, "parent", json_integer(node->parent));
            json_object_set_new(object, "uci", json_move(node->move));
            json_object_set_new(object, "san", json_string(san.text));
        }
        g_array_append_val(positions, position);
        json_object_set_new(object, "fen", json_string(fen_write(&position).text));
        json_object_update_missing(object, no_notes);
    }
    return true;
}

bool tree_describe(json_t *tree, Error *error) {
    Game game = {0};
    bool is_described = tree_to_game(tree, &game, error) &&
                        describe_nodes(&game, json_object_get(tree, "nodes"), error);
    if (is_described) {
        json_object_update_new(tree,
                               json_pack("{ss sb ss}", "variant", game.main_line.start.rules->name,
                                         "ten_series", history_has_ten_series(&game.main_line),
                                         "result", result_text(game.declared)));
        json_object_update_missing_new(tree, json_pack("{s{}}", "tags"));
    }
    game_free(&game);
    return is_described;
}

bool trees_check_batch(const json_t *items, const char *member, Error *error) {
    size_t count = json_array_size(items);
    size_t nodes = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(items, i);
        nodes += json_array_size(
            json_object_get(member ? json_object_get(item, member) : item, "nodes"));
    }
    return count == 1 || (count > 1 && count <= MAX_CHAPTERS_AT_ONCE && nodes <= MAX_TREE_MOVES) ||
           FAIL(error, "expected an array of 1 to %d, with %d moves in all", MAX_CHAPTERS_AT_ONCE,
                MAX_TREE_MOVES);
}
