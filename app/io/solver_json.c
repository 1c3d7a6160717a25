#include "io/solver_json.h"

#include <math.h>

#include "io/json.h"

static json_t *move_json(LosingMove move) {
    return move ? json_move(losing_move_unpack(move)) : json_null();
}

static json_t *number_json(float number) {
    return isinf(number) ? json_null() : json_real(ceilf(number));
}

json_t *wins_in_json(Verdict verdict, int plies) {
    return verdict == VERDICT_WIN || verdict == VERDICT_LOSS
               ? json_integer(moves_of_plies(plies, verdict == VERDICT_WIN))
               : json_null();
}

static json_t *helpful_endings_json(const SolverReport *report) {
    json_t *endings = json_array();
    for (int i = 0; i < report->helpful_count; i++) {
        const HelpfulEnding *helpful = &report->helpful[i];
        json_array_append_new(endings,
                              json_pack("{ss sI}", "ending", ending_name(&helpful->ending).text,
                                        "nodes", (json_int_t)helpful->nodes));
    }
    return endings;
}

static json_t *main_line_json(const SolverLine *line) {
    if (line->length == 0) {
        return json_null();
    }
    json_t *steps = json_array();
    for (const SolverStep *step = line->steps; step < line->steps + line->length; step++) {
        json_array_append_new(steps,
                              json_pack("{so si si}", "move", move_json(step->move), "refuted",
                                        step->refuted, "defences", step->defences));
    }
    return json_pack("{ss so so}", "attacker", line->attacker == WHITE ? "white" : "black", "work",
                     number_json(line->work), "moves", steps);
}

json_t *solver_json(const SolverReport *report) {
    json_t *standings = json_array();
    for (const SolverMove *move = report->moves; move < report->moves + report->move_count;
         move++) {
        json_array_append_new(standings, json_pack("{so ss so so}", "move", move_json(move->move),
                                                   "verdict", verdict_name(move->verdict), "to_win",
                                                   number_json(move->to_win), "to_lose",
                                                   number_json(move->to_lose)));
    }
    return json_pack("{ss so sI so sb sI sb so so so}", "verdict", verdict_name(report->verdict),
                     "move", move_json(report->move), "nodes", (json_int_t)report->nodes, "wins_in",
                     wins_in_json(report->verdict, report->plies), "at_least",
                     report->is_lower_bound, "proof_nodes", (json_int_t)report->proof_size,
                     "needs_tables", report->needs_tables, "standings", standings,
                     "helpful_endings", helpful_endings_json(report), "main_line",
                     main_line_json(&report->line));
}

void solver_json_add_length(json_t *answer, const SolverReport *report) {
    json_object_set_new(answer, "shortest", json_boolean(report->is_shortest));
    json_object_set_new(answer, "none_within", json_integer(report->none_within));
}
