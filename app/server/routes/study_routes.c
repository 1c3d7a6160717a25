// Positions and their analysis, apart from any game.
#include "engine/capabilities.h"
#include "engine/engine.h"
#include "notation/san.h"
#include "server/rooms/views.h"
#include "server/routes/arguments.h"

// The move that led to the position, in both notations, or null.
static json_t *last_move_json(History *history, Error *error) {
    if (history->count == 0) {
        return json_null();
    }
    Move move = history->steps[history->count - 1].move;
    history_truncate(history, history->count - 1);
    MoveText san;
    return san_write(&history->position, move, &san, error)
               ? json_pack("{ss ss}", "uci", coordinates_write(move).text, "san", san.text)
               : NULL;
}

static json_t *position(Call *call) {
    History history = {0};
    json_auto_t *board = argument_history(call->arguments, &history, &call->error)
                             ? board_json(&history, &call->error)
                             : NULL;
    json_t *last = board ? last_move_json(&history, &call->error) : NULL;
    history_free(&history);
    return last && json_object_set_new(board, "last", last) == 0 ? json_incref(board) : NULL;
}

// Whether a position is the current one of a game, or lies one turn after it.
static bool is_current(const GameRecord *game, const History *history) {
    Position current;
    if (!fen_read(history->start.rules, game->fen.text, &current, &(Error){""})) {
        return false;
    }
    uint64_t key = position_key(&current);
    size_t turn = (size_t)position_moves_left(&current);
    for (size_t back = 1; back <= turn && back <= history->count; back++) {
        if (history->steps[history->count - back].key_before == key) {
            return true;
        }
    }
    return position_key(&history->position) == key;
}

// This keeps honest players from a slip. Nothing can stop a cheat with another engine.
static bool require_no_game_at_stake(Call *call, const History *history) {
    if (!call->player.text[0]) {
        return true;
    }
    g_autoptr(GArray) games =
        games_unfinished_of(call->site->hall->settings.database, &call->player, &call->error);
    for (guint i = 0; games && i < games->len; i++) {
        const GameRecord *game = &g_array_index(games, GameRecord, i);
        bool has_begun = strcmp(game->fen.text, game->start.text) != 0;
        bool is_against_another =
            game->level == 0 && !record_seats(game, BLACK, &game->players[WHITE]);
        if (is_against_another && has_begun && is_current(game, history)) {
            call->status = HTTP_FORBIDDEN;
            return FAIL(&call->error,
                        "the engine gives no help in your game against another person");
        }
    }
    return games != NULL;
}

static bool require_fitting_game(JobKind kind, const Rules *rules, Error *error) {
    if (kind == JOB_MATE) {
        return capabilities_of(rules)->has_mate_finder ||
               FAIL(error, "%s has no mate", rules->title);
    }
    return kind == JOB_ANALYSIS || capabilities_of(rules)->has_solver ||
           FAIL(error, "only Losing Chess can be solved, not %s", rules->title);
}

// Reads the line into the order, and passes that to an engine's thread.
static json_t *delegate(Call *call, Pending *pending, Order order) {
    History history = {0};
    order.history = &history;
    bool is_ordered = argument_history(call->arguments, &history, &call->error) &&
                      require_fitting_game(order.kind, history.start.rules, &call->error) &&
                      require_no_game_at_stake(call, &history) &&
                      pending_begin(pending, call, order);
    history_free(&history);
    return is_ordered ? json_null() : NULL;
}

static json_t *search(Call *call, JobKind kind, int max_seconds) {
    Order order = {.kind = kind, .level = MAX_LEVEL, .lines = 1};
    int milliseconds = 1000;
    if (!argument_number(call->arguments, "lines", 1, MAX_ANALYSIS_LINES, &order.lines,
                         &call->error) ||
        !argument_number(call->arguments, "ms", 1, max_seconds * 1000, &milliseconds,
                         &call->error)) {
        return NULL;
    }
    order.time = milliseconds * MILLISECOND;
    return delegate(call, &call->visitor->search, order);
}

static json_t *analyse(Call *call) {
    return search(call, JOB_ANALYSIS, MAX_ANALYSIS_SECONDS);
}

static json_t *mate(Call *call) {
    return search(call, JOB_MATE, MAX_MATE_SECONDS);
}

static json_t *solve(Call *call) {
    return search(call, JOB_SOLVE, MAX_SOLVE_SECONDS);
}

static json_t *look_up(Call *call) {
    Visitor *visitor = call->visitor;
    Pending *pending = &visitor->look_ups[visitor->next_look_up];
    visitor->next_look_up = (visitor->next_look_up + 1) % MAX_LOOK_UPS;
    return delegate(call, pending, (Order){.kind = JOB_LOOK_UP});
}

static json_t *stop_analysis(Call *call) {
    pending_stop(&call->visitor->search, call->site->hall->settings.pool);
    return json_object();
}

const Route STUDY_ROUTES[] = {
    {"position", position, LINE_ARGUMENTS},
    {"analyse", analyse, LINE_ARGUMENTS " lines ms", NEEDS_SOCKET},
    {"mate", mate, LINE_ARGUMENTS " ms", NEEDS_SOCKET},
    {"solve", solve, LINE_ARGUMENTS " ms", NEEDS_SOCKET},
    {"look_up", look_up, LINE_ARGUMENTS, NEEDS_SOCKET},
    {"stop_analysis", stop_analysis, "", NEEDS_SOCKET},
    {NULL},
};
