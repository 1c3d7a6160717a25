#include "api/api.h"
#include "game/pgn_reader.h"
#include "game/pgn_writer.h"
#include "notation/fen.h"
#include "notation/move_reader.h"
#include "rules/variants.h"
#include "series/solve/referee.h"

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
