// The public API, which include/tremolo/tremolo.h documents.
#include <stdlib.h>
#include <tremolo/tremolo.h>

#include "engine/engine.h"
#include "engine/timing.h"
#include "game/pgn_reader.h"
#include "game/pgn_writer.h"
#include "losing/proof/file.h"
#include "losing/solver/solver.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "notation/san.h"
#include "rules/variants.h"
#include "series/solve/referee.h"

const char *trm_version(void) {
    return TREMOLO_VERSION;
}

void trm_free(char *text) {
    free(text);
}

// Hands an error to the caller, and returns NULL.
static void *api_fail(trm_error *error, const Error *cause) {
    _Static_assert(sizeof error->message == sizeof cause->message, "a message is copied whole");
    if (error) {
        memcpy(error->message, cause->message, sizeof error->message);
    }
    return NULL;
}

static void *api_fail_memory(trm_error *error) {
    return api_fail(error, &(Error){"out of memory"});
}

// Arms the stop with `seconds`, unless that is 0.
static bool api_limit_time(Stop *stop, double seconds, trm_error *error) {
    if (!(seconds >= 0 && seconds <= MAX_SECONDS)) {
        return api_fail(error,
                        &(Error){"seconds: expected 0 or a positive time of at most 31 years"});
    }
    if (seconds > 0) {
        timing_limit_to(stop, clock_now(), (Microseconds)(seconds * SECOND));
    }
    return true;
}

// Moves separated by spaces. SAN is for moves that are all legal in `position`.
static char *api_join_moves(const Position *position, const Move *moves, int count,
                            trm_notation notation, trm_error *error) {
    size_t size = (size_t)count * sizeof(MoveText) + 1;
    char *text = calloc(size, 1);
    if (!text) {
        return api_fail_memory(error);
    }
    char *end = text;
    for (int i = 0; i < count; i++) {
        MoveText move = coordinates_write(moves[i]);
        Error cause;
        if (notation == TRM_SAN && !san_write(position, moves[i], &move, &cause)) {
            free(text);
            return api_fail(error, &cause);
        }
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), move.text);
    }
    return text;
}

struct trm_game {
    Game game;
};

typedef bool GameSource(Game *game, const Rules *rules, const char *text, Error *error);

static bool start_at_fen(Game *game, const Rules *rules, const char *fen, Error *error) {
    Position start;
    return fen_read_or_usual(rules, fen, &start, error) && game_start(game, &start, error);
}

static bool read_first_game(Game *game, const Rules *rules, const char *pgn, Error *error) {
    PgnReader *reader =
        pgn_reader_new(pgn_read_span, &SPAN_OF_STRING(pgn), (PgnDefaults){.rules = rules});
    if (!reader) {
        return FAIL_MEMORY(error);
    }
    bool is_read = pgn_read_numbered_game(reader, 1, game, error);
    pgn_reader_free(reader);
    return is_read;
}

static trm_game *new_game(GameSource *source, const char *variant, const char *text,
                          trm_error *error) {
    Error cause;
    const Rules *rules = variant ? variant_named(variant, &cause) : NULL;
    if (variant && !rules) {
        return api_fail(error, &cause);
    }
    trm_game *handle = calloc(1, sizeof *handle);
    if (!handle) {
        return api_fail_memory(error);
    }
    if (!source(&handle->game, rules, text, &cause)) {
        trm_game_free(handle);
        return api_fail(error, &cause);
    }
    return handle;
}

trm_game *trm_game_new(const char *variant, const char *fen, trm_error *error) {
    return new_game(start_at_fen, variant, fen, error);
}

trm_game *trm_game_from_pgn(const char *variant, const char *pgn, trm_error *error) {
    return new_game(read_first_game, variant, pgn, error);
}

void trm_game_free(trm_game *game) {
    if (game) {
        game_free(&game->game);
        free(game);
    }
}

static bool play_all(Game *game, const char *moves, Error *error) {
    History added = {0};
    history_start(&added, &game->main_line.position);
    size_t count_before = game->main_line.count;
    bool is_played = moves_play(&added, moves, error);
    for (size_t i = 0; is_played && i < added.count; i++) {
        is_played = game_play(game, added.steps[i].move, error);
    }
    if (!is_played && game->main_line.count > count_before) {
        game_truncate(game, count_before);
    }
    history_free(&added);
    return is_played;
}

bool trm_game_play(trm_game *game, const char *moves, trm_error *error) {
    Error cause;
    Outcome outcome;
    size_t count_before = game->game.main_line.count;
    if (!play_all(&game->game, moves, &cause)) {
        api_fail(error, &cause);
        return false;
    }
    if (game->game.main_line.count > count_before) {
        bool is_known = referee_outcome(&game->game.main_line, &outcome, &cause);
        game->game.declared = is_known ? outcome.result : RESULT_NONE;
    }
    return true;
}

bool trm_game_undo(trm_game *game) {
    size_t count = game->game.main_line.count;
    if (count > 0) {
        game_truncate(&game->game, count - 1);
    }
    return count > 0;
}

char *trm_game_fen(const trm_game *game, trm_error *error) {
    char *fen = strdup(fen_write(&game->game.main_line.position).text);
    return fen ? fen : api_fail_memory(error);
}

char *trm_game_legal_moves(const trm_game *game, trm_notation notation, trm_error *error) {
    const Position *position = &game->game.main_line.position;
    MoveList legal;
    Error cause;
    if (!position_moves(position, NO_SQUARE, &legal, &cause)) {
        return api_fail(error, &cause);
    }
    return api_join_moves(position, legal.moves, legal.count, notation, error);
}

const char *trm_game_result(const trm_game *game, const char **reason, trm_error *error) {
    Outcome outcome;
    Error cause;
    if (!referee_outcome(&game->game.main_line, &outcome, &cause)) {
        return api_fail(error, &cause);
    }
    if (reason) {
        *reason = reason_name(outcome.reason);
    }
    return result_text(outcome.result);
}

bool trm_game_adjudicate(trm_game *game) {
    Outcome outcome;
    bool is_drawn = history_has_stalled(&game->game.main_line) &&
                    referee_outcome(&game->game.main_line, &outcome, &(Error){""}) &&
                    outcome.result == RESULT_NONE;
    if (is_drawn) {
        game->game.declared = RESULT_DRAW;
    }
    return is_drawn;
}

char *trm_game_pgn(const trm_game *game, trm_error *error) {
    Error cause;
    char *pgn = pgn_to_string(&game->game, &cause);
    return pgn ? pgn : api_fail(error, &cause);
}

struct trm_engine {
    Engine *engine;
    Stop stop;
};

trm_engine *trm_engine_new(trm_error *error) {
    trm_engine *handle = calloc(1, sizeof *handle);
    if (!handle || !(handle->engine = engine_new(&(Error){""}))) {
        free(handle);
        return api_fail_memory(error);
    }
    stop_reset(&handle->stop);
    return handle;
}

void trm_engine_free(trm_engine *engine) {
    if (engine) {
        engine_free(engine->engine);
        free(engine);
    }
}

char *trm_engine_analyse(trm_engine *engine, const trm_game *game, double seconds, uint64_t nodes,
                         int *score, trm_error *error) {
    if (!api_limit_time(&engine->stop, seconds, error)) {
        return NULL;
    }
    const History *history = &game->game.main_line;
    EngineTask task = {
        .request = {.history = history, .lines = 1, .nodes = nodes, .stop = &engine->stop},
        .hash_mb = DEFAULT_HASH_MB,
        .level = MAX_LEVEL,
    };
    Error cause;
    const SearchReport *report = engine_search(engine->engine, &task, &cause);
    stop_reset(&engine->stop);
    if (!report) {
        return api_fail(error, &cause);
    }
    const SearchLine *best = &report->lines[0];
    if (score) {
        *score = best->score;
    }
    return api_join_moves(&history->position, best->moves, best->turn_length, TRM_COORDINATES,
                          error);
}

void trm_engine_stop(trm_engine *engine) {
    engine->stop.requested = true;
}

// The handle is the Tablebase itself, under its public name.
trm_tables *trm_tables_open(const char *directory, trm_error *error) {
    Error cause;
    Tablebase *tables = tablebase_open(directory ? directory : "", USUAL_TABLE_CACHE_MB, &cause);
    return tables ? (trm_tables *)tables : api_fail(error, &cause);
}

void trm_tables_free(trm_tables *tables) {
    tablebase_close((Tablebase *)tables);
}

char *trm_tables_probe(trm_tables *tables, const trm_game *game, int *wdl, int *dtz,
                       trm_error *error) {
    const Position *position = &game->game.main_line.position;
    TablebaseValue value;
    TablebaseMoves ranked;
    Error cause;
    if (!tablebase_probe_position((Tablebase *)tables, position, &value, &ranked, &cause)) {
        return api_fail(error, &cause);
    }
    if (wdl) {
        *wdl = value.wdl;
    }
    if (dtz) {
        *dtz = value.dtz;
    }
    Move best = losing_move_unpack(ranked.count ? ranked.moves[0].move : 0);
    return api_join_moves(position, &best, ranked.count > 0, TRM_COORDINATES, error);
}

_Static_assert((int)TRM_WIN == VERDICT_WIN && (int)TRM_LOSS == VERDICT_LOSS &&
                   (int)TRM_DRAW == VERDICT_DRAW,
               "verdicts are passed on as they are");

struct trm_solver {
    Solver *solver;
    Stop stop;
};

trm_solver *trm_solver_new(const trm_game *game, trm_tables *tables, int threads, int megabytes,
                           trm_error *error) {
    Error cause;
    if (megabytes < 0 || megabytes > MAX_HASH_MB) {
        error_set(&cause, "megabytes: expected 0 to %d", MAX_HASH_MB);
        return api_fail(error, &cause);
    }
    trm_solver *handle = calloc(1, sizeof *handle);
    if (!handle) {
        return api_fail_memory(error);
    }
    stop_reset(&handle->stop);
    SolverSetup setup = {&game->game.main_line, oracle_of((Tablebase *)tables, (ProofSet){0}),
                         .threads = threads,
                         .hash_mb = megabytes ? megabytes : USUAL_SOLVER_HASH_MB};
    handle->solver = solver_new(&setup, &cause);
    if (!handle->solver) {
        free(handle);
        return api_fail(error, &cause);
    }
    return handle;
}

void trm_solver_free(trm_solver *solver) {
    if (solver) {
        solver_free(solver->solver);
        free(solver);
    }
}

bool trm_solver_solve(trm_solver *solver, double seconds, uint64_t nodes, trm_solution *solution,
                      trm_error *error) {
    if (!api_limit_time(&solver->stop, seconds, error)) {
        return false;
    }
    Error cause;
    bool is_done = solver_solve(solver->solver, &solver->stop, nodes, &cause);
    stop_reset(&solver->stop);
    if (!is_done) {
        return api_fail(error, &cause);
    }
    const SolverReport *report = solver_report(solver->solver);
    *solution =
        (trm_solution){(trm_verdict)report->verdict,
                       .wins_in = moves_of_plies(report->plies, report->verdict == VERDICT_WIN),
                       .nodes = report->nodes};
    if (report->move) {
        MoveText move = coordinates_write(losing_move_unpack(report->move));
        memcpy(solution->move, move.text, strnlen(move.text, sizeof solution->move - 1));
    }
    return true;
}

void trm_solver_stop(trm_solver *solver) {
    solver->stop.requested = true;
}

bool trm_solver_save_proof(const trm_solver *solver, const char *path, trm_error *error) {
    const Proof *proof = solver_proof(solver->solver);
    Error cause = {"there is no proof yet"};
    return (proof && proof_check_replaceable(path, proof->raw.claims, 1, &cause) &&
            proof_save(path, proof, &cause)) ||
           api_fail(error, &cause);
}
