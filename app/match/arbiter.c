#include "match/arbiter.h"

#include <inttypes.h>

#include "core/position.h"
#include "match/stats.h"
#include "notation/coordinates.h"
#include "notation/move_reader.h"
#include "series/solve/referee.h"

// Adjudication by score, as in cutechess. A game is won when both engines report a mate for the
// same side. It is drawn when they report a score near zero for DRAW_TURNS turns in a row, and the
// last DRAW_CLOCK plies had no capture or pawn move.
typedef struct Adjudicator {
    Result claims[2]; // the latest, by colour
    int drawn_turns;  // in a row
} Adjudicator;

enum { DRAW_TURNS = 10, DRAW_CLOCK = 20, DRAW_SCORE = 30 };

static void adjudicator_add(Adjudicator *adjudicator, Color mover, UciScore score) {
    adjudicator->claims[mover] = score.unit != UNIT_MATE
                                     ? RESULT_NONE
                                     : win_for(score.value > 0 ? mover : opponent_of(mover));
    bool is_level = score.unit == UNIT_CENTIPAWNS && abs(score.value) <= DRAW_SCORE;
    adjudicator->drawn_turns = is_level ? adjudicator->drawn_turns + 1 : 0;
}

// RESULT_NONE while the game must go on.
static Result adjudicator_result(const Adjudicator *adjudicator, const Position *position) {
    if (adjudicator->drawn_turns >= DRAW_TURNS && position->clock >= DRAW_CLOCK) {
        return RESULT_DRAW;
    }
    return adjudicator->claims[WHITE] == adjudicator->claims[BLACK] ? adjudicator->claims[WHITE]
                                                                    : RESULT_NONE;
}

// An engine that exceeds its time and the grace by more than this has hung. Less is a loss on time.
#define HANG_TIME SECOND

typedef struct Arbiter {
    Game *game;
    UciEngine *const *players;
    const TimeControl *limits;
    Microseconds clocks[2];
    bool adjudicates;
    size_t opening_plies;
    Adjudicator adjudicator;
    bool is_interrupted;
    Forfeit forfeit;
    Color offender;
    Error offence; // what the offender did
} Arbiter;

static void declare_forfeit(Arbiter *arbiter, Color offender, Forfeit forfeit) {
    arbiter->offender = offender;
    arbiter->forfeit = forfeit;
}

static bool has_answered(Arbiter *arbiter, Color color, EngineStatus status, const char *awaited) {
    arbiter->is_interrupted = status == ENGINE_INTERRUPTED;
    if (status == ENGINE_EXITED) {
        error_set(&arbiter->offence, "it ended before it said %s", awaited);
        declare_forfeit(arbiter, color, FORFEIT_CRASH);
    } else if (status == ENGINE_TIMEOUT) {
        error_set(&arbiter->offence, "it never said %s", awaited);
        declare_forfeit(arbiter, color, FORFEIT_HANG);
    }
    return status == ENGINE_ANSWERED;
}

static bool play_move(Game *game, Word word, Error *error) {
    Move move;
    if (!move_read(&game->main_line.position, word, &move, error)) {
        return FAIL_AT(error, "%.*s", WORD_SHOWN(word));
    }
    MoveText proper = coordinates_write(move);
    return word_is_in_any_case(word, proper.text)
               ? game_play(game, move, error)
               : FAIL(error, "%.*s: UCI writes this move as %s", WORD_SHOWN(word), proper.text);
}

// Plays the comma-separated moves of a "bestmove". A series may stop short only if the game is
// over.
static bool play_turn(Game *game, Word moves, Error *error) {
    const Position *position = &game->main_line.position;
    Color mover = position->side;
    g_autofree char *list = g_strndup(moves.text, (size_t)moves.length);
    const char *rest = list;
    for (Word word = word_next(&rest, ","); word.length > 0; word = word_next(&rest, ",")) {
        if (position->side != mover) {
            return FAIL(error, "%.*s: the turn is already over", WORD_SHOWN(word));
        }
        if (!play_move(game, word, error)) {
            return false;
        }
    }
    Outcome outcome;
    return position->side != mover ||
           (referee_outcome(&game->main_line, &outcome, error) &&
            (outcome.result != RESULT_NONE ||
             FAIL(error, "the turn is too short by %d", position_moves_left(position))));
}

static void charge_clock(Arbiter *arbiter, Color color, Microseconds time) {
    Microseconds *clock = &arbiter->clocks[color];
    *clock = max_int64(*clock - time, 0) + arbiter->limits->increment;
    arbiter->game->nodes[arbiter->game->end].clock_ms = *clock / MILLISECOND;
}

static bool note_score(Game *game, Color mover, UciScore score, Error *error) {
    return game_append_eval(game, &game->nodes[game->end].comment, score.unit == UNIT_MATE,
                            mover == WHITE ? score.value : -score.value, error);
}

// What an engine does wrong is a forfeit, and no error.
static bool take_turn(Arbiter *arbiter, Error *error) {
    const TimeControl *limits = arbiter->limits;
    const History *history = &arbiter->game->main_line;
    Color mover = history->position.side;
    size_t moves_before = history->count;
    bool is_timed = time_control_is_timed(limits);
    Microseconds allowed = limits->clock ? arbiter->clocks[mover] : limits->move_time;
    Microseconds timeout = is_timed ? allowed + limits->grace + HANG_TIME : limits->timeout;
    BestMove answer;
    EngineStatus status =
        uci_engine_go(arbiter->players[mover], history, arbiter->clocks, timeout, &answer);
    if (!has_answered(arbiter, mover, status, "bestmove")) {
        return true;
    }
    adjudicator_add(&arbiter->adjudicator, mover, answer.score);
    if (is_timed && answer.time > allowed + limits->grace) {
        error_set(&arbiter->offence, "it took %" PRId64 " ms of %" PRId64,
                  answer.time / MILLISECOND, allowed / MILLISECOND);
        declare_forfeit(arbiter, mover, FORFEIT_OVERRUN);
    } else if (!play_turn(arbiter->game, answer.moves, &arbiter->offence)) {
        game_truncate(arbiter->game, moves_before);
        declare_forfeit(arbiter, mover, FORFEIT_ILLEGAL_MOVE);
    } else if (limits->clock) {
        charge_clock(arbiter, mover, answer.time);
    }
    return !arbiter->players[mover]->settings->keeps_scores || arbiter->forfeit != NO_FORFEIT ||
           answer.score.unit == UNIT_NONE || note_score(arbiter->game, mover, answer.score, error);
}

// Plays one turn. With --adjudicate an only move is played without asking the engine, unless turns
// are series, where one move is not a whole turn.
static bool advance(Arbiter *arbiter, Error *error) {
    const Position *position = &arbiter->game->main_line.position;
    if (arbiter->adjudicates && !position->rules->has_series) {
        MoveList moves;
        if (!position_moves(position, NO_SQUARE, &moves, error)) {
            return false;
        }
        if (moves.count == 1) {
            return game_play(arbiter->game, moves.moves[0], error);
        }
    }
    return take_turn(arbiter, error);
}

static Result agreed_result(const Arbiter *arbiter) {
    return arbiter->adjudicates
               ? adjudicator_result(&arbiter->adjudicator, &arbiter->game->main_line.position)
               : RESULT_NONE;
}

static Result adjudicated_result(const Arbiter *arbiter) {
    Result agreed = agreed_result(arbiter);
    return agreed == RESULT_NONE && history_has_stalled(&arbiter->game->main_line) ? RESULT_DRAW
                                                                                   : agreed;
}

static Result result_of_forfeit(const Arbiter *arbiter) {
    Color other = opponent_of(arbiter->offender);
    const Position *position = &arbiter->game->main_line.position;
    bool is_spared = arbiter->forfeit == FORFEIT_OVERRUN &&
                     !position_can_win(position, (Outcome){RESULT_NONE}, other);
    return is_spared ? RESULT_DRAW : win_for(other);
}

static char *describe_ending(const Arbiter *arbiter, Outcome outcome) {
    const char *result = result_phrase(arbiter->game->declared);
    if (arbiter->forfeit != NO_FORFEIT) {
        return g_strdup_printf("%s by %s's %s: %s", result, color_name(arbiter->offender),
                               forfeit_name(arbiter->forfeit), arbiter->offence.message);
    }
    if (outcome.result != RESULT_NONE) {
        return g_strdup_printf("%s %s", result, reason_phrase(outcome.reason));
    }
    return agreed_result(arbiter) != RESULT_NONE
               ? g_strdup_printf("%s by adjudication", result)
               : g_strdup_printf("%s by adjudication: %d series without a capture", result,
                                 history_quiet_series(&arbiter->game->main_line));
}

static bool declare_result(const Arbiter *arbiter, Outcome outcome, Error *error) {
    Game *game = arbiter->game;
    bool is_forfeit = arbiter->forfeit != NO_FORFEIT;
    bool is_adjudicated = !is_forfeit && outcome.result == RESULT_NONE;
    game->declared = is_forfeit       ? result_of_forfeit(arbiter)
                     : is_adjudicated ? adjudicated_result(arbiter)
                                      : outcome.result;
    g_autofree char *ending = describe_ending(arbiter, outcome);
    if (game->main_line.count == arbiter->opening_plies) {
        game->nodes[game->end].comment = NO_TEXT;
    }
    return game_append_text(game, &game->nodes[game->end].comment, word_of(ending), error) &&
           game_set_tag(game, "Termination",
                        is_adjudicated ? ADJUDICATION : forfeit_termination(arbiter->forfeit),
                        error);
}

static bool goes_on(const Arbiter *arbiter) {
    return arbiter->forfeit == NO_FORFEIT && !arbiter->is_interrupted &&
           adjudicated_result(arbiter) == RESULT_NONE;
}

bool arbiter_play_game(Game *game, UciEngine *const players[2], Error *error) {
    const TimeControl *limits = &players[WHITE]->settings->limits;
    Arbiter arbiter = {game,
                       players,
                       limits,
                       {limits->clock, limits->clock},
                       players[WHITE]->settings->adjudicates,
                       game->main_line.count,
                       .forfeit = NO_FORFEIT};
    for (Color color = WHITE; color <= BLACK && goes_on(&arbiter); color++) {
        has_answered(&arbiter, color, uci_engine_new_game(players[color]), "readyok");
    }
    Outcome outcome = {RESULT_NONE};
    while (goes_on(&arbiter) && outcome.result == RESULT_NONE) {
        if (!advance(&arbiter, error) || !referee_outcome(&game->main_line, &outcome, error)) {
            return false;
        }
    }
    if (arbiter.forfeit != NO_FORFEIT) {
        uci_engine_end(players[arbiter.offender]);
    }
    return arbiter.is_interrupted || declare_result(&arbiter, outcome, error);
}
