// Positions and their analysis, apart from any game.
#include "notation/san.h"
#include "rules/losing/rules.h"
#include "series/solve/referee.h"
#include "server/rooms/views.h"
#include "server/routes/call.h"
#include "study/reviewer.h"
#include "study/safety.h"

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
    bool is_waived;
    json_auto_t *board = argument_history(call->arguments, &history, &call->error) &&
                                 call_find_waiver(call, &history, &is_waived)
                             ? board_json(&history, is_waived, &call->error)
                             : NULL;
    json_t *last = board ? last_move_json(&history, &call->error) : NULL;
    history_free(&history);
    return last && json_object_set_new(board, "last", last) == 0 ? json_incref(board) : NULL;
}

// Whether the side to move in `current` might reach the board of `other` within its series, while
// the opponent's men stand still. So a draft is recognised even without the moves that led to it.
static bool is_within_series(const Position *current, const Position *other) {
    int arrived = 0;
    int taken = 0;
    int gained = 0;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece before = current->squares[square];
        Piece after = other->squares[square];
        if (after == before) {
            continue;
        }
        if (after != NO_PIECE && piece_color(after) != current->side) {
            return false;
        }
        bool was_own = before != NO_PIECE && piece_color(before) == current->side;
        arrived += after != NO_PIECE;
        taken += before != NO_PIECE && !was_own;
        gained += (after != NO_PIECE) - was_own;
    }
    int moves = position_moves_left(current);
    bool may_castle = current->castling != 0; // which moves two men at once
    return gained == 0 && taken <= moves && arrived <= moves + may_castle;
}

// Withholds the current position of a game wherever it occurs in the line, and the turn after it.
static void withhold_turn(const Position *current, const History *line, bool *withheld) {
    uint64_t key = position_key(current);
    int plies_left = 0;
    for (size_t ply = 0; ply <= line->count; ply++, plies_left--) {
        if ((ply < line->count ? line->steps[ply].key_before : position_key(&line->position)) ==
            key) {
            plies_left = position_moves_left(current) + 1;
        }
        withheld[ply] |= plies_left > 0;
    }
}

// Withholds the positions of the line that might be drafts in one of the current positions.
static void withhold_drafts(const GArray *currents, const History *line, bool *withheld) {
    Position position = line->start;
    for (size_t ply = 0; currents->len > 0 && ply <= line->count; ply++) {
        for (guint i = 0; i < currents->len; i++) {
            withheld[ply] |= is_within_series(&g_array_index(currents, Position, i), &position);
        }
        if (ply < line->count) {
            position.rules->play(&position, line->steps[ply].move);
        }
    }
}

// The caller's games in which help is withheld: those against another person that have begun. This
// keeps honest players from a slip; nothing can stop a cheat with another engine. NULL is an error.
static GArray *games_at_stake(Call *call) {
    GArray *games = call->player.text[0]
                        ? games_unfinished_of(call->site->registry->settings.database,
                                              &call->player, &call->error)
                        : g_array_new(FALSE, FALSE, sizeof(GameRecord));
    for (guint i = games ? games->len : 0; i-- > 0;) {
        const GameRecord *game = &g_array_index(games, GameRecord, i);
        bool has_begun = strcmp(game->fen.text, game->start.text) != 0;
        if (!has_begun || game->level != 0 || record_seats(game, BLACK, &game->players[WHITE])) {
            g_array_remove_index_fast(games, i);
        }
    }
    return games;
}

// A bool for each ply of the line: whether help there would be help in such a game.
static GArray *withheld_plies(Call *call, const History *line) {
    g_autoptr(GArray) games = games_at_stake(call);
    if (!games) {
        return NULL;
    }
    GArray *withheld = g_array_new(FALSE, TRUE, sizeof(bool));
    g_array_set_size(withheld, (guint)line->count + 1);
    g_autoptr(GArray) in_series = g_array_new(FALSE, FALSE, sizeof(Position));
    for (guint i = 0; i < games->len; i++) {
        const GameRecord *game = &g_array_index(games, GameRecord, i);
        Position current;
        if (fen_read(line->start.rules, game->fen.text, &current, &(Error){""})) {
            withhold_turn(&current, line, (bool *)withheld->data);
            if (current.rules->has_series) {
                g_array_append_val(in_series, current);
            }
        }
    }
    withhold_drafts(in_series, line, (bool *)withheld->data);
    return withheld;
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
    if (kind == JOB_MATE || kind == JOB_SAFETY) {
        return capabilities_of(rules)->has_mate_finder ||
               FAIL(error, "%s has no mate", rules->title);
    }
    if (kind == JOB_LOOK_UP) {
        return capabilities_of(rules)->has_solver ||
               FAIL(error, "only Losing Chess has proofs and tables, not %s", rules->title);
    }
    const Capabilities *offered = capabilities_of(rules);
    return kind == JOB_ANALYSIS || kind == JOB_REVIEW || offered->has_series_solver ||
           (kind == JOB_SOLVE && offered->has_solver) ||
           FAIL(error, "%s has no series to solve", rules->title);
}

// Without `color`, the side that made the last move is judged.
static bool read_defender(Call *call, JobRequest *request) {
    static const char *const COLORS[] = {[WHITE] = "white", [BLACK] = "black", NULL};
    const Position *position = &request->history->position;
    int color = (int)(position->played > 0 ? position->side : opponent_of(position->side));
    if (!argument_choice(call->arguments, "color", COLORS, &color, &call->error)) {
        return false;
    }
    request->defender = (Color)color;
    // Whether a ten-series draw is waived takes a search, which is left to the job.
    History line = *request->history;
    line.ten_series = referee_needs_waiver(&line) ? TEN_SERIES_OFF : line.ten_series;
    return safety_next_series(&line, request->defender, &(Position){0}, &call->error);
}

static bool require_defence(const Position *position, Error *error) {
    Outcome outcome;
    return position->rules->outcome(position, &outcome, error) &&
           (outcome.result == RESULT_NONE || FAIL(error, "the game is over"));
}

// What depends on the kind of job.
static bool read_question(Call *call, JobRequest *request) {
    const Position *position = &request->history->position;
    switch (request->kind) {
    case JOB_SAFETY:
        return read_defender(call, request);
    case JOB_DEFEND:
        return require_defence(position, &call->error);
    default:
        return argument_number(call->arguments, "within", 1, MAX_SERIES, &request->max_series,
                               &call->error) &&
               (!request->max_series || position->rules->has_series ||
                FAIL(&call->error, "within: it is for series games"));
    }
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
                        read_question(call, &request) && pending_begin(pending, call, request);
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

static json_t *safety(Call *call) {
    return search(call, JOB_SAFETY, SECOND, MAX_MATE_SECONDS);
}

static json_t *defend(Call *call) {
    return search(call, JOB_DEFEND, SECOND, MAX_ANALYSIS_SECONDS);
}

static json_t *solve(Call *call) {
    return search(call, JOB_SOLVE, SECOND, MAX_SOLVE_SECONDS);
}

static json_t *review(Call *call) {
    return search(call, JOB_REVIEW, USUAL_REVIEW_SEARCH_TIME, MAX_ANALYSIS_SECONDS);
}

static PendingCall *next_look_up(Visitor *visitor) {
    PendingCall *pending = &visitor->look_ups[visitor->next_look_up];
    visitor->next_look_up = (visitor->next_look_up + 1) % MAX_LOOK_UPS;
    return pending;
}

static json_t *look_up(Call *call) {
    return submit(call, next_look_up(call->visitor), (JobRequest){.kind = JOB_LOOK_UP});
}

// Marks the game's current position, and those a move later.
static void withhold_positions(const GameRecord *game, const GArray *positions, bool *withheld) {
    Position current;
    if (!fen_read(&LOSING_RULES, game->fen.text, &current, &(Error){""})) {
        return;
    }
    LosingBoard board = losing_board_of(&current);
    LosingMoves legal;
    losing_list_moves(&board, &legal);
    for (int move = -1; move < legal.count; move++) {
        LosingBoard near = move < 0 ? board : losing_board_after(&board, legal.moves[move]);
        for (guint i = 0; i < positions->len; i++) {
            const ClockedBoard *asked = &g_array_index(positions, ClockedBoard, i);
            withheld[i] |= memcmp(&asked->board, &near, sizeof near) == 0;
        }
    }
}

static bool read_positions(const json_t *fens, GArray *positions, Error *error) {
    if (json_array_size(fens) > MAX_VERDICTS) {
        return FAIL(error, "fens: at most %d are allowed", MAX_VERDICTS);
    }
    for (size_t i = 0; i < json_array_size(fens); i++) {
        Position position;
        if (!fen_read(&LOSING_RULES, json_string_value(json_array_get(fens, i)), &position,
                      error)) {
            return FAIL_AT(error, "fens: number %zu", i + 1);
        }
        ClockedBoard asked = {losing_board_of(&position), clock_of(&position)};
        g_array_append_val(positions, asked);
    }
    return true;
}

static json_t *verdicts(Call *call) {
    const json_t *fens = NULL;
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(ClockedBoard));
    History start = {0};
    bool is_read = argument_required(call->arguments, "fens", &call->error) &&
                   argument_texts(call->arguments, "fens", &fens, &call->error) &&
                   read_positions(fens, positions, &call->error) &&
                   argument_history(call->arguments, &start, &call->error);
    g_autoptr(GArray) games = is_read ? games_at_stake(call) : NULL;
    g_autoptr(GArray) withheld = g_array_new(FALSE, TRUE, sizeof(bool));
    g_array_set_size(withheld, positions->len);
    for (guint i = 0; games && i < games->len; i++) {
        withhold_positions(&g_array_index(games, GameRecord, i), positions, (bool *)withheld->data);
    }
    JobRequest request = {&start, JOB_LOOK_UP, .withheld = withheld, .positions = positions};
    bool is_submitted = games && pending_begin(next_look_up(call->visitor), call, request);
    history_free(&start);
    return is_submitted ? json_null() : NULL;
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
    {"safety", safety, LINE_ARGUMENTS " ms color", NEEDS_SOCKET},
    {"defend", defend, LINE_ARGUMENTS " ms", NEEDS_SOCKET},
    {"solve", solve, LINE_ARGUMENTS " ms within", NEEDS_SOCKET},
    {"review", review, LINE_ARGUMENTS " ms findings proofs"}, // ignores the last two
    {"look_up", look_up, LINE_ARGUMENTS, NEEDS_SOCKET},
    {"verdicts", verdicts, "fens", NEEDS_SOCKET},
    {"stop_analysis", stop_analysis, "only", NEEDS_SOCKET},
    {NULL},
};
