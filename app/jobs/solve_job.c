#include "jobs/solve_job.h"

#include "notation/fen.h"
#include "rules/losing/rules.h"

static void append_hints(GByteArray *message, Hints hints) {
    message_append(message, hints.words, hints.count * sizeof *hints.words);
}

static Hints copy_hints(const uint8_t *bytes, size_t count) {
    return (Hints){g_memdup2(bytes, count * sizeof(uint64_t)), count};
}

GByteArray *solve_job_write(const Errand *errand) {
    const DfpnQuery *query = &errand->query;
    Position position = position_of_board(&query->board, query->clock);
    GByteArray *job =
        message_new(SOLVE_JOB, json_pack("{sssbsisI}", "fen", fen_write(&position).text,
                                         "mover_attacks", attacker_moves(query), "table_men",
                                         errand->table_men, "nodes", (json_int_t)errand->nodes));
    append_hints(job, errand->hints);
    return job;
}

bool solve_job_read(const Message *job, Errand *errand, Error *error) {
    const char *fen;
    int mover_attacks;
    json_int_t table_men;
    json_int_t nodes;
    Position position;
    if (!message_unpack(job, error, "{sssbsIsI}", "fen", &fen, "mover_attacks", &mover_attacks,
                        "table_men", &table_men, "nodes", &nodes) ||
        !message_check_range("table_men", table_men, 0, MAX_TABLEBASE_MEN, error) ||
        !message_check_range("nodes", nodes, 1, MAX_JOB_NODES, error) ||
        !fen_read(&LOSING_RULES, fen, &position, error)) {
        return false;
    }
    LosingBoard board = losing_board_of(&position);
    if (losing_waiting_side_has_won(&board) || losing_count_moves(&board) == 0) {
        return FAIL(error, "the game is over at %s", fen);
    }
    if (job->size % sizeof(uint64_t) || job->size / sizeof(uint64_t) > MAX_HINT_WORDS) {
        return FAIL(error, "the job's hints have a wrong size");
    }
    Color attacker = mover_attacks ? board.side : opponent_of(board.side);
    *errand = (Errand){{board, clock_of(&position), attacker, ANY_PLIES},
                       (int)table_men,
                       (uint64_t)nodes,
                       copy_hints(job->body, job->size / sizeof(uint64_t))};
    return true;
}

GByteArray *solve_reply_write(const ErrandResult *result) {
    GByteArray *reply =
        message_new(SOLVE_JOB, json_pack("{sIsisi}", "nodes", (json_int_t)result->nodes, "moves",
                                         result->move_count, "hints", (int)result->hints.count));
    message_append(reply, &result->numbers, sizeof result->numbers);
    message_append(reply, result->moves, (size_t)result->move_count * sizeof *result->moves);
    append_hints(reply, result->hints);
    message_append(reply, result->proof, result->proof_length * sizeof *result->proof);
    return reply;
}

bool solve_reply_read(const Message *reply, ErrandResult *result, Error *error) {
    json_int_t nodes;
    json_int_t moves;
    json_int_t hints;
    if (!message_unpack(reply, error, "{sIsIsI}", "nodes", &nodes, "moves", &moves, "hints",
                        &hints) ||
        !message_check_range("nodes", nodes, 0, MAX_JOB_NODES, error) ||
        !message_check_range("moves", moves, 0, MAX_LOSING_MOVES, error) ||
        !message_check_range("hints", hints, 0, MAX_HINT_WORDS, error)) {
        return false;
    }
    size_t hints_start = (size_t)(1 + moves) * sizeof(ProofNumbers);
    size_t proof_start = hints_start + (size_t)hints * sizeof(uint64_t);
    if (reply->size < proof_start || reply->size % sizeof(LosingMove)) {
        return FAIL(error, "the result is cut short");
    }
    *result = (ErrandResult){.nodes = (uint64_t)nodes, .move_count = (int)moves};
    memcpy(&result->numbers, reply->body, sizeof(ProofNumbers));
    memcpy(result->moves, reply->body + sizeof(ProofNumbers), hints_start - sizeof(ProofNumbers));
    result->hints = copy_hints(reply->body + hints_start, (size_t)hints);
    result->proof = g_memdup2(reply->body + proof_start, reply->size - proof_start);
    result->proof_length = (reply->size - proof_start) / sizeof(LosingMove);
    return true;
}
