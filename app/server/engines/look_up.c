#include "server/engines/look_up.h"

#include "io/solver_json.h"
#include "losing/tables/position.h"
#include "notation/coordinates.h"
#include "notation/san.h"

static json_t *value_json(Verdict verdict) {
    return json_pack("{ss sn sb sn sn}", "verdict", verdict_name(verdict), "wins_in",
                     "needs_tables", false, "proof_nodes", "table");
}

static json_t *proved_json(const KnownMove *proved) {
    json_t *value = value_json(proved->verdict);
    json_object_update_new(
        value, json_pack("{so sb so}", "wins_in", wins_in_json(proved->verdict, proved->plies),
                         "needs_tables", proved->needs_tables, "proof_nodes",
                         proved->size ? json_integer(proved->size) : json_null()));
    return value;
}

static json_t *table_json(TableValue entry, int clock) {
    Wdl wdl = table_value_at_clock(entry, clock);
    json_t *value = value_json(wdl == WDL_WIN    ? VERDICT_WIN
                               : wdl == WDL_LOSS ? VERDICT_LOSS
                                                 : VERDICT_DRAW);
    json_object_set_new(value, "table", json_pack("{si si}", "wdl", entry.wdl, "dtz", entry.dtz));
    return value;
}

// Takes the value over.
static bool append_move(json_t *moves, const Position *position, LosingMove packed, json_t *value,
                        Error *error) {
    json_array_append_new(moves, value);
    Move move = losing_move_unpack(packed);
    MoveText san;
    if (!san_write(position, move, &san, error)) {
        return false;
    }
    json_object_update_new(
        value, json_pack("{ss ss}", "uci", coordinates_write(move).text, "san", san.text));
    return true;
}

static json_t *consult_tables(const Position *position, Tables *tables, json_t *moves,
                              Error *error) {
    TableValue value;
    TableMoves ranked;
    bool is_found = tables_probe_position(tables, position, &value, &ranked, error);
    for (int i = 0; is_found && i < ranked.count; i++) {
        const TableMove *move = &ranked.moves[i];
        is_found = append_move(moves, position, move->move,
                               table_json(move->value, position->clock), error);
    }
    return is_found ? table_json(value, position->clock) : NULL;
}

// Moves that were proved apart may settle a position that no proof holds, or win it sooner.
static void conclude(KnownMove *whole, const KnownMoves *ranked) {
    const KnownMove *best = ranked->moves;
    if (best->verdict == VERDICT_WIN || best->verdict == VERDICT_LOSS) {
        *whole = (KnownMove){0, best->verdict, best->plies, best->needs_tables, whole->size};
    }
    for (int i = 1; best->verdict == VERDICT_LOSS && i < ranked->count; i++) {
        whole->needs_tables |= ranked->moves[i].needs_tables;
    }
}

static json_t *consult_proofs(const Position *position, Known known, json_t *moves, Error *error) {
    LosingBoard board = losing_board_of(position);
    Finding finding;
    KnownMove whole = {.verdict = known_verdict(known, &board, clock_of(position), &finding)};
    KnownMoves ranked;
    bool is_found = known_rank_moves(known, &board, clock_of(position), &ranked, error) &&
                    (whole.verdict == VERDICT_UNKNOWN ||
                     proof_size(finding.proof, finding.number, &whole.size, error));
    for (int i = 0; is_found && i < ranked.count; i++) {
        const KnownMove *move = &ranked.moves[i];
        is_found = append_move(moves, position, move->move, proved_json(move), error);
    }
    if (!is_found) {
        return NULL;
    }
    conclude(&whole, &ranked);
    return proved_json(&whole);
}

static Verdict verdict_of(Result result, Color mover) {
    if (result == RESULT_DRAW) {
        return VERDICT_DRAW;
    }
    return result == win_for(mover) ? VERDICT_WIN : VERDICT_LOSS;
}

json_t *look_up_json(const History *history, Known known, Tables *tables, Error *error) {
    const Position *position = &history->position;
    Outcome outcome;
    if (!history_outcome(history, &outcome, error)) {
        return NULL;
    }
    LosingBoard board = losing_board_of(position);
    int men = bits64_count(losing_occupied(&board));
    bool is_open = outcome.result == RESULT_NONE;
    bool has_table = tables && men <= tables_men(tables);
    json_auto_t *moves = json_array();
    json_t *answer = !is_open    ? value_json(verdict_of(outcome.result, position->side))
                     : has_table ? consult_tables(position, tables, moves, error)
                                 : consult_proofs(position, known, moves, error);
    if (answer) {
        json_object_update_new(answer,
                               json_pack("{sO sb sb}", "moves", moves, "lacks_tables",
                                         is_open && !has_table && men <= MAX_TABLE_MEN,
                                         "has_repeats", is_open && claim_of(history).lead_length));
    }
    return answer;
}
