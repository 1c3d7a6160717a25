#include "losing/proof/export.h"

#include <stdio.h>

#include "base/array.h"

// What the proof says of one side's goal in a position.
typedef struct ExportedGoal {
    bool is_shown;
    bool needs_tables;
    bool is_lower_bound;
    LosingMove move; // the main one, or 0 at a leaf
    uint16_t plies;
} ExportedGoal;

// For the game's node of the same number. A drawn position has a proof node for each side's hold,
// and a variation follows both for as long as they contain its moves.
typedef struct ExportedLine {
    LosingBoard board;
    ExportedGoal goals[2]; // by side
    uint16_t nesting;      // of variations
    uint8_t clock;
} ExportedLine;

typedef struct Exporter {
    const Proof *proof;
    Game *game;
    ExportedLine *lines;
    size_t capacity;
    Error *error;
    bool is_win;
} Exporter;

static bool look_up(const Exporter *exporter, ExportedLine *line, Color side) {
    ProofHit hit = {0};
    bool is_shown = proof_look_up(exporter->proof, &line->board, (Goal){side, exporter->is_win},
                                  line->clock, &hit);
    line->goals[side] = (ExportedGoal){is_shown, hit.needs_tables, hit.is_lower_bound, hit.move,
                                       (uint16_t)hit.plies};
    return is_shown;
}

static bool is_repetition(const Exporter *exporter, NodeId id) {
    const ExportedLine *line = &exporter->lines[id];
    for (int back = line->clock; back > 0 && id != ROOT_NODE; back--) {
        id = exporter->game->nodes[id].parent;
        if (memcmp(&exporter->lines[id].board, &line->board, sizeof line->board) == 0) {
            return true;
        }
    }
    return false;
}

// The main move comes first.
static void list_moves(const Exporter *exporter, NodeId id, LosingMoves *list) {
    const ExportedLine *line = &exporter->lines[id];
    LosingMove own = line->goals[line->board.side].move;
    LosingMove longest = line->goals[opponent_of(line->board.side)].move;
    list->moves[0] = own ? own : longest;
    list->count = list->moves[0] && line->clock < LAST_CLOCK && !is_repetition(exporter, id);
    if (list->count && longest) {
        LosingMoves legal;
        losing_list_moves(&line->board, &legal);
        for (int i = 0; i < legal.count; i++) {
            if (legal.moves[i] != list->moves[0]) {
                list->moves[list->count++] = legal.moves[i];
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
    const ExportedLine *line = &exporter->lines[id];
    for (int i = 0; i < list.count; i++) {
        LosingMove move = list.moves[i];
        NodeId added;
        if (!game_add_move(exporter->game, id, losing_move_unpack(move), &added, exporter->error)) {
            return false;
        }
        ExportedLine *next = &exporter->lines[added];
        *next = (ExportedLine){losing_board_after(&line->board, move),
                               .nesting = (uint16_t)(line->nesting + (i > 0)),
                               .clock = (uint8_t)clock_after(&line->board, move, line->clock)};
        for (Color side = WHITE; side <= BLACK; side++) {
            LosingMove shown = line->goals[side].move;
            if (shown && (side != line->board.side || shown == move)) {
                (void)look_up(exporter, next, side);
            }
        }
    }
    return true;
}

static bool comment(const Exporter *exporter, NodeId id) {
    const ExportedLine *line = &exporter->lines[id];
    Color color = line->goals[WHITE].is_shown ? WHITE : BLACK;
    const ExportedGoal *goal = &line->goals[color];
    const char *side = color_name(color);
    int moves = moves_of_plies(goal->plies, line->board.side == color);
    char remark[64];
    if (!exporter->is_win) {
        bool is_draw = line->goals[WHITE].is_shown && line->goals[BLACK].is_shown;
        snprintf(remark, sizeof remark, is_draw ? "Draw" : "%s does not lose", side);
    } else if (moves > 0) {
        snprintf(remark, sizeof remark, "%s %s in %d", side,
                 goal->is_lower_bound ? "wins, or reaches a table win," : "wins", moves);
    } else if (goal->needs_tables) {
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

static bool find_root(Exporter *exporter, const Position *position, Result *result) {
    ExportedLine *root = exporter->lines;
    *root = (ExportedLine){losing_board_of(position), .clock = (uint8_t)clock_of(position)};
    exporter->is_win = true;
    for (Color side = WHITE; side <= BLACK; side++) {
        if (look_up(exporter, root, side)) {
            *result = win_for(side);
            return true;
        }
    }
    exporter->is_win = false;
    *result = RESULT_DRAW;
    return look_up(exporter, root, WHITE) && look_up(exporter, root, BLACK);
}

bool proof_export(const Proof *proof, const Position *position, ProofExport *request, Game *game,
                  Error *error) {
    Exporter exporter = {proof, game, malloc(sizeof(ExportedLine)), 1, error};
    Result result = RESULT_NONE;
    bool is_done = (exporter.lines || FAIL_MEMORY(error)) &&
                   (find_root(&exporter, position, &result) ||
                    FAIL(error, "the proof does not settle this position")) &&
                   game_start(game, position, error) && write_levels(&exporter, request) &&
                   game_set_tag(game, "Event", "Proof", error);
    game->declared = result;
    free(exporter.lines);
    return is_done;
}
