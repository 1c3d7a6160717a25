#include "losing/proof/export.h"

#include <stdio.h>

#include "base/array.h"

// What the proof says of the game's node of the same number. A drawn position has a proof node for
// each side's hold, and a variation follows both for as long as they contain its moves.
typedef struct ExportedLine {
    uint32_t numbers[2]; // by the goal's side; or NO_PROOF_NODE
    uint16_t nesting;    // of variations
    uint8_t clock;
} ExportedLine;

typedef struct Exporter {
    const Proof *proof;
    Game *game;
    ExportedLine *lines;
    size_t capacity;
    Error *error;
} Exporter;

static uint32_t any_number(const ExportedLine *line) {
    return line->numbers[line->numbers[WHITE] == NO_PROOF_NODE];
}

static bool is_repetition(const Exporter *exporter, NodeId id) {
    const ExportedLine *line = &exporter->lines[id];
    for (int back = line->clock; back > 0 && id != ROOT_NODE; back--) {
        id = exporter->game->nodes[id].parent;
        for (Color side = WHITE; side <= BLACK; side++) {
            if (line->numbers[side] != NO_PROOF_NODE &&
                line->numbers[side] == exporter->lines[id].numbers[side]) {
                return true;
            }
        }
    }
    return false;
}

static uint32_t child_after(const Proof *proof, uint32_t number, LosingMove move) {
    for (uint32_t i = 0; number != NO_PROOF_NODE && i < proof->nodes[number].move_count; i++) {
        if (proof->raw.moves[proof->nodes[number].first_move + i] == move) {
            return proof->children[proof->nodes[number].first_move + i];
        }
    }
    return NO_PROOF_NODE;
}

// The main move comes first.
static void list_moves(const Exporter *exporter, NodeId id, LosingMoves *list) {
    const Proof *proof = exporter->proof;
    const ExportedLine *line = &exporter->lines[id];
    Color mover = proof_index_board(&proof->index, any_number(line)).side;
    list->count = 0;
    for (int turn = 0; turn < 2 && line->clock < LAST_CLOCK && !is_repetition(exporter, id);
         turn++) {
        uint32_t number = line->numbers[mover ^ turn];
        if (number == NO_PROOF_NODE || proof->nodes[number].move_count == 0) {
            continue;
        }
        if (list->count == 0) {
            list->moves[list->count++] = proof_move(proof, number);
        }
        const LosingMove *move = &proof->raw.moves[proof->nodes[number].first_move];
        for (; *move; move++) {
            if (*move != list->moves[0]) {
                list->moves[list->count++] = *move;
            }
        }
    }
}

static bool extend(Exporter *exporter, NodeId id) {
    LosingMoves list;
    list_moves(exporter, id, &list);
    if (!ARRAY_RESERVE(exporter->lines, exporter->capacity,
                       exporter->game->node_count + (size_t)list.count)) {
        return FAIL_MEMORY(exporter->error);
    }
    ExportedLine *lines = exporter->lines;
    LosingBoard board = proof_index_board(&exporter->proof->index, any_number(&lines[id]));
    for (int i = 0; i < list.count; i++) {
        LosingMove move = list.moves[i];
        NodeId added;
        if (!game_add_move(exporter->game, id, losing_move_unpack(move), &added, exporter->error)) {
            return false;
        }
        lines[added] =
            (ExportedLine){{child_after(exporter->proof, lines[id].numbers[WHITE], move),
                            child_after(exporter->proof, lines[id].numbers[BLACK], move)},
                           (uint16_t)(lines[id].nesting + (i > 0)),
                           (uint8_t)clock_after(&board, move, lines[id].clock)};
    }
    return true;
}

static bool comment(const Exporter *exporter, NodeId id) {
    const ExportedLine *line = &exporter->lines[id];
    const ProofNode *node = &exporter->proof->nodes[any_number(line)];
    Goal goal = proof_index_goal(&exporter->proof->index, any_number(line));
    const char *side = color_name(goal.side);
    Color mover = proof_index_board(&exporter->proof->index, any_number(line)).side;
    int moves = moves_of_plies(node->plies, mover == goal.side);
    char remark[64];
    if (!goal.is_win) {
        bool is_draw =
            line->numbers[WHITE] != NO_PROOF_NODE && line->numbers[BLACK] != NO_PROOF_NODE;
        snprintf(remark, sizeof remark, is_draw ? "Draw" : "%s does not lose", side);
    } else if (moves > 0) {
        bool is_lower_bound = proof_is_lower_bound(node, line->clock);
        snprintf(remark, sizeof remark, "%s %s in %d", side,
                 is_lower_bound ? "wins, or reaches a table win," : "wins", moves);
    } else if (node->needs_tables) {
        snprintf(remark, sizeof remark, "%s wins by the tables", side);
    } else {
        return true;
    }
    return game_append_text(exporter->game, &exporter->game->nodes[id].comment, word_of(remark),
                            exporter->error);
}

// Whether the next level, below the nodes from `first` on, is within the limits of a game.
static bool has_room(const Exporter *exporter, NodeId first, int max_moves) {
    size_t total = exporter->game->node_count - 1;
    for (NodeId id = first; id < exporter->game->node_count; id++) {
        LosingMoves list;
        list_moves(exporter, id, &list);
        total += (size_t)list.count;
        if (list.count > 1 && exporter->lines[id].nesting + 1 >= MAX_NESTING) {
            return false;
        }
    }
    return total <= (size_t)max_moves;
}

// Adds the tree one ply at a time, so that a cut leaves all variations equally deep.
static bool write_levels(Exporter *exporter, ProofExport *request) {
    const Game *game = exporter->game;
    request->written_depth = 0;
    request->is_cut = false;
    for (NodeId first = ROOT_NODE; request->written_depth < request->depth;) {
        request->is_cut = !has_room(exporter, first, request->max_moves);
        NodeId end = (NodeId)game->node_count;
        for (; !request->is_cut && first < end; first++) {
            if (!extend(exporter, first)) {
                return false;
            }
        }
        if (game->node_count == end) {
            break;
        }
        request->written_depth++;
    }
    for (NodeId id = ROOT_NODE; id < game->node_count; id++) {
        if ((id == ROOT_NODE || game->nodes[id].first_child == NO_NODE) && !comment(exporter, id)) {
            return false;
        }
    }
    return true;
}

static bool find_root(const Proof *proof, const Position *position, ExportedLine *root,
                      Result *result) {
    LosingBoard board = losing_board_of(position);
    *root = (ExportedLine){{NO_PROOF_NODE, NO_PROOF_NODE}, 0, (uint8_t)clock_of(position)};
    for (Color side = WHITE; side <= BLACK; side++) {
        root->numbers[side] = proof_find(proof, &board, (Goal){side, true}, root->clock);
        if (root->numbers[side] != NO_PROOF_NODE) {
            *result = win_for(side);
            return true;
        }
    }
    for (Color side = WHITE; side <= BLACK; side++) {
        root->numbers[side] = proof_find(proof, &board, (Goal){side, false}, root->clock);
    }
    *result = RESULT_DRAW;
    return root->numbers[WHITE] != NO_PROOF_NODE && root->numbers[BLACK] != NO_PROOF_NODE;
}

bool proof_export(const Proof *proof, const Position *position, ProofExport *request, Game *game,
                  Error *error) {
    Exporter exporter = {proof, game, malloc(sizeof(ExportedLine)), 1, error};
    Result result = RESULT_NONE;
    bool is_done = (exporter.lines || FAIL_MEMORY(error)) &&
                   (find_root(proof, position, exporter.lines, &result) ||
                    FAIL(error, "the proof does not settle this position")) &&
                   game_start(game, position, error) && write_levels(&exporter, request) &&
                   game_set_tag(game, "Event", "Proof", error);
    game->declared = result;
    free(exporter.lines);
    return is_done;
}
