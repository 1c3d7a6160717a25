// Judges a line from what `analyse` found at each turn, so that the site marks as the command does.
#include "engine/capabilities.h"
#include "io/review_json.h"
#include "notation/move_reader.h"
#include "server/routes/arguments.h"

static bool read_finding(const json_t *finding, Position position, SearchLine *line, Error *error) {
    const json_t *moves = NULL;
    *line = (SearchLine){0};
    if (!argument_number(finding, "score", -MATE_SCORE, MATE_SCORE, &line->score, error) ||
        !argument_texts(finding, "moves", &moves, error)) {
        return false;
    }
    if (json_array_size(moves) > (size_t)min_int(position_moves_left(&position), MAX_SERIES)) {
        return FAIL(error, "moves: expected one turn");
    }
    line->length = line->turn_length = (int)json_array_size(moves);
    for (int i = 0; i < line->length; i++) {
        Word word = word_of(json_string_value(json_array_get(moves, (size_t)i)));
        if (!move_read(&position, word, &line->moves[i], error)) {
            return FAIL_AT(error, "%.*s", WORD_SHOWN(word));
        }
        position.rules->play(&position, line->moves[i]);
    }
    return true;
}

static bool judge(Review *review, const json_t *findings, Error *error) {
    if (json_array_size(findings) != review->count) {
        return FAIL(error, "findings: expected %zu, one for each turn and one for the end",
                    review->count);
    }
    for (size_t i = 0; i < review->count; i++) {
        SearchLine line;
        if (!read_finding(json_array_get(findings, i), review->steps[i].position, &line, error) ||
            !review_note(review, i, &line, error)) {
            return FAIL_AT(error, "findings");
        }
    }
    review_conclude(review);
    return true;
}

static bool note_proof(Review *review, size_t index, const json_t *proof, Error *error) {
    const char *const names[] = {verdict_name(VERDICT_UNKNOWN), verdict_name(VERDICT_WIN),
                                 verdict_name(VERDICT_LOSS), verdict_name(VERDICT_DRAW), NULL};
    int verdict = VERDICT_UNKNOWN;
    const char *text = "";
    if (!argument_choice(proof, "verdict", names, &verdict, error) ||
        !argument_text(proof, "move", &text, error)) {
        return false;
    }
    Move move = {0};
    bool needs_move = verdict == VERDICT_WIN && index + 1 < review->count;
    if (needs_move && !move_read(&review->steps[index].position, word_of(text), &move, error)) {
        return FAIL_AT(error, "move");
    }
    return review_note_proof(review, index, (Verdict)verdict, move, error);
}

static bool apply_proofs(Review *review, const json_t *arguments, Error *error) {
    const json_t *proofs = json_object_get(arguments, "proofs");
    if (!argument_is_given(arguments, "proofs")) {
        return true;
    }
    if (!capabilities_of(review->game->start.rules)->has_solver ||
        json_array_size(proofs) != review->count) {
        return FAIL(error, "proofs: expected as many as findings, and only in Losing Chess");
    }
    for (size_t i = 0; i < review->count; i++) {
        if (!note_proof(review, i, json_array_get(proofs, i), error)) {
            return FAIL_AT(error, "proofs");
        }
    }
    review_apply_proofs(review);
    return true;
}

static json_t *review_line(Call *call) {
    History history = {0};
    Review review = {0};
    bool is_judged = argument_history(call->arguments, &history, &call->error) &&
                     review_open(&review, &history, &call->error) &&
                     judge(&review, json_object_get(call->arguments, "findings"), &call->error) &&
                     apply_proofs(&review, call->arguments, &call->error);
    json_t *answer = is_judged ? json_pack("{so}", "turns", review_json(&review)) : NULL;
    review_free(&review);
    history_free(&history);
    return answer;
}

const Route REVIEW_ROUTES[] = {
    {"review", review_line, LINE_ARGUMENTS " findings proofs"},
    {NULL},
};
