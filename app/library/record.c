// The line:  the variant's name, the FEN or "", and a MoveCode for each ply.
// The notes: the declared result, the ten-series rule, the tags, the moves of variations, and the
//            annotations. Nodes are numbered from the root along the main line, and then through
//            the variations. A variation's move has its parent's number; an annotation has the
//            distance from the last annotated node, and a bit for each part that follows.
#include "library/record.h"

#include "base/array.h"
#include "notation/fen.h"
#include "rules/variants.h"

enum { HAS_CLOCK = 1, HAS_COMMENT = 2, HAS_PREFACE = 4, HAS_NAGS = 8 };

// A tag's name is stored as its place in this list, or spelled out after a 0. Only append to it.
static const char *const TAG_NAMES[] = {
    "",          "Event",           "Site",        "Date",    "Round",    "White",
    "Black",     "Result",          "GameId",      "UTCDate", "UTCTime",  "WhiteElo",
    "BlackElo",  "WhiteRatingDiff", "Variant",     "ECO",     "Opening",  "TimeControl",
    "Annotator", "BlackRatingDiff", "Termination", "FEN",     "PlyCount", "SetUp",
    "Time",      "WhiteTitle",      "BlackTitle",  "WhiteRD", "BlackRD",  "WhiteClock",
    "BlackClock"};

// Only boards of eight ranks have pawns, and there a square's two spare bits hold a promotion.
MoveCode move_code_of(const Rules *rules, Move move) {
    unsigned role = rules->size == 8 ? move.promotion : 0;
    return (MoveCode)(move.from | move.to << 8 | (role & 1) << 3 | (role & 2) << 6 |
                      (role & 4) << 9);
}

Move move_of_code(const Rules *rules, MoveCode code) {
    if (rules->size != 8) {
        return move_of(code & 0xff, code >> 8, NO_ROLE);
    }
    return move_of(code & 0x77, code >> 8 & 0x77,
                   (Role)((code >> 3 & 1) | (code >> 6 & 2) | (code >> 9 & 4)));
}

uint64_t transposition_key(const Position *position) {
    const Rules *rules = position->rules;
    uint64_t series = rules->has_series ? (uint64_t)position->number << 32 | position->played : 0;
    return position_key(position) ^ XXH3_64bits_withSeed(rules->name, strlen(rules->name), series);
}

static bool is_same_start(const Position *first, const Position *second) {
    return first->rules == second->rules && first->clock == second->clock &&
           first->number == second->number && transposition_key(first) == transposition_key(second);
}

void record_pack_line(GString *out, const History *line, StartCache *cache) {
    const Position *start = &line->start;
    if (!is_same_start(start, &cache->position)) {
        cache->position = *start;
        g_strlcpy(cache->fen, fen_is_usual_start(start) ? "" : fen_write(start).text,
                  sizeof cache->fen);
    }
    size_t beginning = out->len;
    pack_text(out, start->rules->name);
    pack_text(out, cache->fen);
    for (size_t i = 0; i < line->count; i++) {
        pack_number(out, move_code_of(start->rules, line->steps[i].move), MOVE_CODE_SIZE);
    }
    pack_checksum(out, beginning);
}

bool record_unpack_line(Unpacker in, StartCache *cache, PackedLine *line) {
    const char *variant = unpack_text(&in);
    const char *fen = unpack_text(&in);
    const Rules *rules = cache->position.rules;
    if (!rules || strcmp(variant, rules->name) != 0 || strcmp(fen, cache->fen) != 0) {
        Error error;
        Position start;
        rules = variant_named(variant, &error);
        if (!rules || !fen_read_or_usual(rules, *fen ? fen : NULL, &start, &error)) {
            return false;
        }
        cache->position = start;
        g_strlcpy(cache->fen, fen, sizeof cache->fen);
    }
    *line = (PackedLine){&cache->position, in.next, in.left / MOVE_CODE_SIZE};
    return !in.is_damaged;
}

int64_t packed_line_find(const PackedLine *line, uint64_t key) {
    Position position = *line->start;
    size_t ply = 0;
    for (; transposition_key(&position) != key; ply++) {
        if (ply == line->count) {
            return -1;
        }
        position.rules->play(&position, move_of_code(position.rules, packed_line_code(line, ply)));
    }
    return (int64_t)ply;
}

static void pack_tags(GString *out, const Game *game) {
    pack_varint(out, (uint64_t)game->tag_count);
    for (int i = 0; i < game->tag_count; i++) {
        const char *name = game_text(game, game->tags[i].name);
        int known = COUNT_OF(TAG_NAMES) - 1;
        while (known > 0 &&
               (TAG_NAMES[known][0] != name[0] || strcmp(TAG_NAMES[known], name) != 0)) {
            known--;
        }
        pack_varint(out, (uint64_t)known);
        if (known == 0) {
            pack_text(out, name);
        }
        pack_text(out, game_text(game, game->tags[i].value));
    }
}

static void pack_annotation(GString *out, const Game *game, const GameNode *node, int parts) {
    pack_number(out, (uint64_t)parts, 1);
    if (parts & HAS_CLOCK) {
        pack_varint(out, (uint64_t)node->clock_ms);
    }
    if (parts & HAS_COMMENT) {
        pack_text(out, game_text(game, node->comment));
    }
    if (parts & HAS_PREFACE) {
        pack_text(out, game_text(game, node->preface));
    }
    if (parts & HAS_NAGS) {
        pack_number(out, node->nag_count, 1);
        g_string_append_len(out, (const char *)node->nags, node->nag_count);
    }
}

// Packs the moves of variations, and fills `order` with the node that has each number.
static void pack_variations(GString *out, const Game *game, NodeId *order) {
    NodeId *numbers = g_new0(NodeId, game->node_count);
    NodeId count = 1;
    order[0] = ROOT_NODE;
    for (NodeId id = game->nodes[ROOT_NODE].first_child; id != NO_NODE;
         id = game->nodes[id].first_child) {
        numbers[id] = count;
        order[count++] = id;
    }
    pack_varint(out, game->node_count - count);
    for (NodeId id = 1; id < game->node_count; id++) {
        const GameNode *node = &game->nodes[id];
        if (numbers[id] == 0) {
            pack_varint(out, count - numbers[node->parent]);
            pack_number(out, move_code_of(game->main_line.start.rules, node->move), MOVE_CODE_SIZE);
            numbers[id] = count;
            order[count++] = id;
        }
    }
    g_free(numbers);
}

void record_pack_notes(GString *out, const Game *game) {
    size_t beginning = out->len;
    pack_number(out, game->declared | game->main_line.ten_series << 2, 1);
    pack_tags(out, game);
    NodeId *order = g_new0(NodeId, game->node_count);
    pack_variations(out, game, order);
    for (size_t number = 0, last = 0; number < game->node_count; number++) {
        const GameNode *node = &game->nodes[order[number]];
        int parts = (node->clock_ms != NO_CLOCK ? HAS_CLOCK : 0) |
                    (node->comment != NO_TEXT ? HAS_COMMENT : 0) |
                    (node->preface != NO_TEXT ? HAS_PREFACE : 0) | (node->nag_count ? HAS_NAGS : 0);
        if (parts) {
            pack_varint(out, number - last);
            pack_annotation(out, game, node, parts);
            last = number;
        }
    }
    g_free(order);
    pack_checksum(out, beginning);
}

static bool unpack_tags(Unpacker *in, Game *game, Error *error) {
    for (uint64_t left = unpack_varint(in); left > 0; left--) {
        uint64_t known = unpack_varint(in);
        if (known >= G_N_ELEMENTS(TAG_NAMES)) {
            return false;
        }
        const char *name = known ? TAG_NAMES[known] : unpack_text(in);
        if (!game_add_tag(game, word_of(name), word_of(unpack_text(in)), error)) {
            return false;
        }
    }
    return true;
}

static bool unpack_annotations(Unpacker *in, Game *game, Error *error) {
    for (uint64_t number = 0; in->left > 0;) {
        number += unpack_varint(in);
        if (number >= game->node_count) {
            return false;
        }
        GameNode *node = &game->nodes[number];
        uint64_t parts = unpack_number(in, 1);
        node->clock_ms = parts & HAS_CLOCK ? (int64_t)(unpack_varint(in) & INT64_MAX) : NO_CLOCK;
        const char *comment = parts & HAS_COMMENT ? unpack_text(in) : "";
        const char *preface = parts & HAS_PREFACE ? unpack_text(in) : "";
        uint64_t nags = parts & HAS_NAGS ? unpack_number(in, 1) : 0;
        if (nags > MAX_NAGS || !game_append_text(game, &node->comment, word_of(comment), error) ||
            !game_append_text(game, &node->preface, word_of(preface), error)) {
            return false;
        }
        for (node->nag_count = 0; node->nag_count < nags; node->nag_count++) {
            node->nags[node->nag_count] = (uint8_t)unpack_number(in, 1);
        }
    }
    return !in->is_damaged;
}

static bool is_legal(const Position *position, Move move, Error *error) {
    MoveList legal;
    return position_moves(position, move.to, &legal, error) && move_list_has(&legal, move);
}

// A line whose moves are yet to be checked: `node` and its later siblings follow `before`.
typedef struct UncheckedLine {
    NodeId node;
    int depth;
    Position before;
} UncheckedLine;

static bool are_variations_legal(const Game *game, UncheckedLine line, Error *error) {
    const GameNode *nodes = game->nodes;
    for (NodeId id = line.node; id != NO_NODE; id = nodes[id].first_child) {
        bool is_first = nodes[nodes[id].parent].first_child == id;
        for (NodeId other = nodes[id].next_sibling; is_first && other != NO_NODE;
             other = nodes[other].next_sibling) {
            if (line.depth == MAX_NESTING ||
                !are_variations_legal(game, (UncheckedLine){other, line.depth + 1, line.before},
                                      error)) {
                return false;
            }
        }
        if (line.depth > 0 && !is_legal(&line.before, nodes[id].move, error)) {
            return false;
        }
        line.before.rules->play(&line.before, nodes[id].move);
    }
    return true;
}

static bool unpack_variations(Unpacker *in, Game *game, Error *error) {
    const Position *start = &game->main_line.start;
    uint64_t count = unpack_varint(in);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t parent = game->node_count - unpack_varint(in);
        Move move = move_of_code(start->rules, (MoveCode)unpack_number(in, MOVE_CODE_SIZE));
        if (parent >= game->node_count || parent == game->end ||
            !game_add_move(game, (NodeId)parent, move, &(NodeId){0}, error)) {
            return false;
        }
    }
    UncheckedLine main_line = {game->nodes[ROOT_NODE].first_child, 0, *start};
    return count == 0 || are_variations_legal(game, main_line, error);
}

bool record_unpack_game(const PackedLine *line, Unpacker notes, Game *game) {
    Error error;
    if (!game_start(game, line->start, &error)) {
        return false;
    }
    for (size_t ply = 0; ply < line->count; ply++) {
        Move move = move_of_code(line->start->rules, packed_line_code(line, ply));
        if (!is_legal(&game->main_line.position, move, &error) || !game_play(game, move, &error)) {
            return false;
        }
    }
    uint64_t settings = unpack_number(&notes, 1);
    game->declared = (Result)(settings & 3);
    game->main_line.ten_series = (TenSeries)(settings >> 2);
    return settings >> 2 <= TEN_SERIES_OFF && unpack_tags(&notes, game, &error) &&
           unpack_variations(&notes, game, &error) && unpack_annotations(&notes, game, &error);
}
