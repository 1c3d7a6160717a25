// Positions and their analysis, apart from any game.
#include "notation/san.h"
#include "server/rooms/views.h"
#include "server/routes/call.h"
#include "study/reviewer.h"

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

// Withholds the current position of a game wherever it occurs in the line, and the turn after it.
static void withhold_game(const GameRecord *game, const History *line, bool *withheld) {
    Position current;
    if (!fen_read(line->start.rules, game->fen.text, &current, &(Error){""})) {
        return;
    }
    uint64_t key = position_key(&current);
    int plies_left = 0;
    for (size_t ply = 0; ply <= line->count; ply++, plies_left--) {
        if ((ply < line->count ? line->steps[ply].key_before : position_key(&line->position)) ==
            key) {
            plies_left = position_moves_left(&current) + 1;
        }
        withheld[ply] |= plies_left > 0;
    }
}

// A bool for each ply of the line: whether help there would be help in one of the caller's games
// against another person. This keeps honest players from a slip; nothing can stop a cheat with
// another engine. NULL is an error.
static GArray *withheld_plies(Call *call, const History *line) {
    g_autoptr(GArray) withheld = g_array_new(FALSE, TRUE, sizeof(bool));
    g_array_set_size(withheld, (guint)line->count + 1);
    if (!call->player.text[0]) {
        return g_steal_pointer(&withheld);
    }
    g_autoptr(GArray) games =
        games_unfinished_of(call->site->registry->settings.database, &call->player, &call->error);
    for (guint i = 0; games && i < games->len; i++) {
        const GameRecord *game = &g_array_index(games, GameRecord, i);
        bool has_begun = strcmp(game->fen.text, game->start.text) != 0;
        bool is_against_another =
            game->level == 0 && !record_seats(game, BLACK, &game->players[WHITE]);
        if (is_against_another && has_begun) {
            withhold_game(game, line, (bool *)withheld->data);
        }
    }
    return games ? g_steal_pointer(&withheld) : NULL;
}

// A review leaves the withheld positions out. The other jobs are about the line's end alone.
static bool require_no_game_at_stake(Call *call, const JobRequest *request) {
    if (request->kind == JOB_REVIEW ||
        !g_array_index(request->withheld, bool, request->history->count)) {
        return true;
    }
    call->status = HTTP_FORBIDDEN;
    return FAIL(&call->error, "the engine gives no help in your game against another person");
}

static bool require_capability(JobKind kind, const Rules *rules, Error *error) {
    if (kind == JOB_MATE) {
        return capabilities_of(rules)->has_mate_finder ||
               FAIL(error, "%s has no mate", rules->title);
    }
    return kind == JOB_ANALYSIS || kind == JOB_REVIEW || capabilities_of(rules)->has_solver ||
           FAIL(error, "only Losing Chess can be solved, not %s", rules->title);
}

// Reads the line into the request, and submits that to the engine threads.
static json_t *submit(Call *call, PendingCall *pending, JobRequest request) {
    History history = {0};
    bool is_read = argument_history(call->arguments, &history, &call->error) &&
                   require_capability(request.kind, history.start.rules, &call->error);
    g_autoptr(GArray) withheld = is_read ? withheld_plies(call, &history) : NULL;
    request.history = &history;
    request.withheld = withheld;
    bool is_submitted = withheld && require_no_game_at_stake(call, &request) &&
                        pending_begin(pending, call, &request);
    history_free(&history);
    return is_submitted ? json_null() : NULL;
}

static json_t *search(Call *call, JobKind kind, Microseconds usual_time, int max_seconds) {
    JobRequest request = {.kind = kind, .level = MAX_LEVEL, .lines = 1};
    int milliseconds = (int)(usual_time / MILLISECOND);
    if (!argument_number(call->arguments, "lines", 1, MAX_ANALYSIS_LINES, &request.lines,
                         &call->error) ||
        !argument_number(call->arguments, "ms", 1, max_seconds * 1000, &milliseconds,
                         &call->error)) {
        return NULL;
    }
    request.time = milliseconds * MILLISECOND;
    return submit(call, kind == JOB_REVIEW ? call->review : &call->visitor->search, request);
}

static json_t *analyse(Call *call) {
    return search(call, JOB_ANALYSIS, SECOND, MAX_ANALYSIS_SECONDS);
}

static json_t *mate(Call *call) {
    return search(call, JOB_MATE, SECOND, MAX_MATE_SECONDS);
}

static json_t *solve(Call *call) {
    return search(call, JOB_SOLVE, SECOND, MAX_SOLVE_SECONDS);
}

static json_t *review(Call *call) {
    return search(call, JOB_REVIEW, USUAL_REVIEW_SEARCH_TIME, MAX_ANALYSIS_SECONDS);
}

static json_t *look_up(Call *call) {
    Visitor *visitor = call->visitor;
    PendingCall *pending = &visitor->look_ups[visitor->next_look_up];
    visitor->next_look_up = (visitor->next_look_up + 1) % MAX_LOOK_UPS;
    return submit(call, pending, (JobRequest){.kind = JOB_LOOK_UP});
}

static json_t *stop_analysis(Call *call) {
    enum { SEARCH, REVIEW };
    static const char *const KINDS[] = {[SEARCH] = "search", [REVIEW] = "review", NULL};
    int only = SEARCH;
    if (!argument_choice(call->arguments, "only", KINDS, &only, &call->error)) {
        return NULL;
    }
    EnginePool *pool = call->site->registry->settings.pool;
    if (only == SEARCH) {
        pending_stop(&call->visitor->search, pool);
    }
    if (only == REVIEW || !argument_is_given(call->arguments, "only")) {
        pending_stop(call->review, pool);
    }
    return json_object();
}

const Route ANALYSIS_ROUTES[] = {
    {"position", position, LINE_ARGUMENTS},
    {"analyse", analyse, LINE_ARGUMENTS " lines ms", NEEDS_SOCKET},
    {"mate", mate, LINE_ARGUMENTS " ms", NEEDS_SOCKET},
    {"solve", solve, LINE_ARGUMENTS " ms", NEEDS_SOCKET},
    {"review", review, LINE_ARGUMENTS " ms findings proofs"}, // ignores the last two
    {"look_up", look_up, LINE_ARGUMENTS, NEEDS_SOCKET},
    {"stop_analysis", stop_analysis, "only", NEEDS_SOCKET},
    {NULL},
};
