#include "server/rooms/play.h"

#include "notation/coordinates.h"
#include "notation/move_reader.h"
#include "series/solve/referee.h"
#include "server/engines/work_limit.h"
#include "server/rooms/commit.h"
#include "server/rooms/seating.h"
#include "server/rooms/waivers.h"

bool room_seat_of(const Room *room, const PlayerId *player, Color *color, Error *error) {
    Color side = room->history.position.side;
    *color = record_seats(&room->record, side, player) ? side : opponent_of(side);
    return record_seats(&room->record, *color, player) ||
           FAIL(error, "you have no seat in this game");
}

static bool finish(Room *room, Result result, const char *reason, Error *error) {
    GameChange change = {clocks_read(room, 0)};
    record_finish(&change.record, result, reason);
    return room_commit(room, &change, error);
}

bool room_check_flag(Room *room, Error *error) {
    const Position *position = &room->history.position;
    if (room->record.turn_started == STOPPED || clocks_left(room, position->side) > 0) {
        return true;
    }
    Color winner = opponent_of(position->side);
    bool could_win = position_can_win(position, (Outcome){RESULT_NONE}, winner);
    return finish(room, could_win ? win_for(winner) : RESULT_DRAW, "time", error);
}

// Fails unless the game is being played. A fallen flag ends it first.
static bool room_require_play(Room *room, Error *error) {
    if (!room_check_flag(room, error)) {
        return false;
    }
    if (room->record.status == STATUS_WAITING) {
        return FAIL(error, "the game has not begun");
    }
    return room->record.status == STATUS_PLAYING || FAIL(error, "the game is over");
}

// A turn is validated by playing it on a copy of the game.
typedef struct TurnTrial {
    History history;
    Color side;
    GString *moves;
    Outcome outcome;
} TurnTrial;

static bool trial_is_complete(const TurnTrial *trial) {
    return trial->outcome.result != RESULT_NONE || trial->history.position.side != trial->side;
}

static bool try_move(TurnTrial *trial, const char *text, Error *error) {
    Move move = {0};
    if (trial_is_complete(trial)) {
        return FAIL(error, "%.40s: the turn had already ended", text);
    }
    if (trial->history.count == MAX_SITE_MOVES) {
        return FAIL(error, "a game on this site holds at most %d moves", MAX_SITE_MOVES);
    }
    if (!work_limit_allows(error) ||
        !move_read(&trial->history.position, word_of(text), &move, error) ||
        !history_play(&trial->history, move, error) ||
        !referee_outcome_given(&trial->history, false, &trial->outcome, error)) {
        return FAIL_AT(error, "%.40s", text);
    }
    g_string_append_printf(trial->moves, "%s%s", trial->moves->len ? " " : "",
                           coordinates_write(move).text);
    return true;
}

// A draw can come before the end of a series. The engine's further moves are then dropped.
static bool try_turn(TurnTrial *trial, const json_t *moves, bool is_engine, Error *error) {
    for (size_t i = 0; i < json_array_size(moves) && !(is_engine && trial_is_complete(trial));
         i++) {
        if (!try_move(trial, json_string_value(json_array_get(moves, i)), error)) {
            return false;
        }
    }
    return trial_is_complete(trial) || FAIL(error, "the turn is not complete: moves left: %d",
                                            position_moves_left(&trial->history.position));
}

// The ten-series rule applies only at the end of a turn, so that is where it may be waived.
static bool apply_waiver(Room *room, TurnTrial *trial, Error *error) {
    Tristate is_waived = waiver_recall(room->registry, &trial->history);
    if (is_waived == TRI_UNKNOWN) {
        return waiver_begin_in_game(room, &trial->history, error) &&
               FAIL(error, "the turn awaits the waiver of the ten-series draw");
    }
    return is_waived == TRI_NO ||
           referee_outcome_given(&trial->history, true, &trial->outcome, error);
}

// Gives the side to move, in a changed record, its time for a turn of `moves` moves.
static void clocks_credit(const Room *room, GameRecord *changed, size_t moves) {
    int64_t *clock = &changed->clocks_ms[room->history.position.side];
    if (changed->days > 0) {
        *clock = changed->initial_ms;
    } else if (room->record.turn_started != STOPPED) {
        *clock += changed->increment_ms * (int64_t)moves;
    }
}

// A turn declines the opponent's offers, and ends the mover's own but for that of a draw. A player
// is told of a refusal until their own next turn has been played.
static int64_t offers_after_turn(int64_t offers, Color mover) {
    int64_t kept = offers & offer_bit(OFFER_DRAW, mover);
    Color other = opponent_of(mover);
    for (OfferKind kind = 0; kind < OFFER_KIND_COUNT; kind++) {
        if (offers & (offer_bit(kind, other) | declined_bit(kind, other))) {
            kept |= declined_bit(kind, other);
        }
    }
    return kept;
}

static bool play_validated_turn(Room *room, const TurnTrial *trial, Error *error) {
    GameChange change = {clocks_read(room, room->turns->len + 1), &trial->history.position};
    clocks_credit(room, &change.record, trial->history.count - room->history.count);
    change.record.offers = offers_after_turn(change.record.offers, trial->side);
    if (trial->outcome.result != RESULT_NONE) {
        record_finish(&change.record, trial->outcome.result, reason_name(trial->outcome.reason));
    }
    StoredTurn turn = {(int64_t)room->history.count, trial->moves->str,
                       change.record.clocks_ms[trial->side]};
    change.added = &turn;
    return room_commit(room, &change, error);
}

bool room_move(Room *room, Color color, size_t ply, const json_t *moves, Error *error) {
    if (!room_require_play(room, error)) {
        return false;
    }
    if (ply != room->history.count) {
        return FAIL(error, "ply: the game is at ply %zu, so this move is repeated or out of date",
                    room->history.count);
    }
    if (color != room->history.position.side) {
        return FAIL(error, "it is not your turn");
    }
    g_autoptr(GString) text = g_string_new("");
    TurnTrial trial = {.side = color, .moves = text};
    bool is_played = history_copy(&trial.history, &room->history, error) &&
                     try_turn(&trial, moves, record_awaits_engine(&room->record), error) &&
                     apply_waiver(room, &trial, error) && play_validated_turn(room, &trial, error);
    history_free(&trial.history);
    return is_played;
}

bool room_resign(Room *room, Color color, Error *error) {
    return room_require_play(room, error) &&
           finish(room, win_for(opponent_of(color)), "resignation", error);
}

bool room_abort(Room *room, Error *error) {
    if (room->record.status == STATUS_OVER) {
        return FAIL(error, "the game is over");
    }
    return room->turns->len < FREE_TURNS
               ? finish(room, RESULT_NONE, "aborted", error)
               : FAIL(error, "both sides have moved, so it is too late to abort");
}

// The index of a side's last turn, or -1.
static int last_turn_of(const Room *room, Color color) {
    int index = (int)room->turns->len - 1;
    while (index >= 0 && g_array_index(room->turns, RoomTurn, index).side != color) {
        index--;
    }
    return index;
}

// A take-back returns no time to a real-time clock.
static bool take_back(Room *room, Color asker, Error *error) {
    int index = last_turn_of(room, asker);
    RoomTurn first_removed = g_array_index(room->turns, RoomTurn, index);
    History earlier = {0};
    bool is_done = history_copy(&earlier, &room->history, error);
    if (is_done) {
        history_truncate(&earlier, first_removed.ply);
        GameChange change = {clocks_read(room, (size_t)index), &earlier.position,
                             .removed = &first_removed};
        change.record.offers = 0;
        is_done = room_commit(room, &change, error);
    }
    history_free(&earlier);
    return is_done;
}

static bool grant(Room *room, Color asker, OfferKind kind, Error *error) {
    if (kind == OFFER_DRAW) {
        return finish(room, RESULT_DRAW, "agreement", error);
    }
    return kind == OFFER_TAKEBACK ? take_back(room, asker, error) : room_rematch(room, error);
}

static bool require_rematch_possible(const GameRecord *record, Error *error) {
    if (record->status != STATUS_OVER || !record->players[WHITE].text[0] ||
        !record->players[BLACK].text[0]) {
        return FAIL(error, "a rematch follows a finished game between two players");
    }
    return !record->rematch.text[0] || FAIL(error, "the rematch has begun already");
}

bool room_offer(Room *room, Color color, OfferKind kind, Error *error) {
    const GameRecord *record = &room->record;
    if (kind == OFFER_REMATCH ? !require_rematch_possible(record, error)
                              : !room_require_play(room, error)) {
        return false;
    }
    if (record->offers & offer_bit(kind, opponent_of(color))) {
        return grant(room, opponent_of(color), kind, error);
    }
    bool has_both_seats = record_seats(record, opponent_of(color), &record->players[color]);
    Color asker = has_both_seats ? opponent_of(color) : color;
    if (kind == OFFER_TAKEBACK && last_turn_of(room, asker) < 0) {
        return FAIL(error, "there is no move of yours to take back");
    }
    if (record->level > 0 && kind == OFFER_DRAW &&
        (!computer_considers_draw(room) || room->has_declined_draw)) {
        return FAIL(error, "the engine plays on");
    }
    if ((record->level > 0 && kind != OFFER_DRAW) || has_both_seats) {
        return grant(room, asker, kind, error);
    }
    GameChange change = {*record};
    change.record.offers &= ~(declined_bit(kind, WHITE) | declined_bit(kind, BLACK));
    change.record.offers |= offer_bit(kind, color);
    return change.record.offers != record->offers ? room_commit(room, &change, error)
                                                  : FAIL(error, "you have offered that already");
}

bool room_decline(Room *room, Color color, OfferKind kind, Error *error) {
    GameChange change = {room->record};
    change.record.offers &= ~offer_bits(kind);
    if (room->record.offers & offer_bit(kind, opponent_of(color))) {
        change.record.offers |= declined_bit(kind, opponent_of(color));
    }
    return change.record.offers != room->record.offers ? room_commit(room, &change, error)
                                                       : FAIL(error, "there is no such offer");
}
