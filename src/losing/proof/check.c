#include "losing/proof/check.h"

#include "base/array.h"
#include "losing/proof/leaf.h"
#include "notation/coordinates.h"
#include "notation/fen.h"

typedef struct Checker {
    Proof *proof;
    LeafJudge judge;
    Repeats repeats;
    size_t node_capacity;
    size_t read; // of the text's moves
    Error *error;
} Checker;

static bool fail_at(const Checker *checker, uint32_t number) {
    Position position = proof_index_position(&checker->proof->cases, number, 0);
    return FAIL_AT(checker->error, "the proof is wrong at %s", fen_write(&position).text);
}

static bool fail_move(const Checker *checker, LosingMove move, const char *fault) {
    Move squares = losing_move_unpack(move);
    squares.promotion = squares.promotion <= KING ? squares.promotion : NO_ROLE;
    return FAIL(checker->error, "%s %s", coordinates_write(squares).text, fault);
}

// Step 1: each position has a legal move, or every defence.

static bool check_moves(const Checker *checker, const LosingBoard *board, Goal goal,
                        const LosingMoves *listed) {
    if (losing_waiting_side_has_won(board)) {
        return FAIL(checker->error, "the game is over");
    }
    LosingMoves legal;
    losing_list_moves(board, &legal);
    for (int i = 0; i < listed->count; i++) {
        bool is_in_place = i < legal.count && legal.moves[i] == listed->moves[i];
        if (!is_in_place && !losing_moves_have(&legal, listed->moves[i])) {
            return fail_move(checker, listed->moves[i], "is illegal");
        }
    }
    for (int i = 0; board->side != goal.side && i < legal.count; i++) {
        bool is_in_place = i < listed->count && legal.moves[i] == listed->moves[i];
        if (!is_in_place && !losing_moves_have(listed, legal.moves[i])) {
            return fail_move(checker, legal.moves[i], "is a defence that has no answer");
        }
    }
    return listed->count == (board->side == goal.side ? 1 : legal.count) ||
           FAIL(checker->error, "it has too many moves");
}

static bool check_leaf(Checker *checker, uint32_t number, const LosingBoard *board, Goal goal) {
    Leaf leaf;
    if (!leaf_judge(&checker->judge, board, goal, &leaf, checker->error)) {
        return false;
    }
    checker->proof->nodes[number].limit = (int8_t)leaf.limit;
    checker->proof->nodes[number].needs_tables = leaf.is_from_table;
    checker->proof->table_leaves += leaf.is_from_table;
    return true;
}

static bool read_moves(Checker *checker, LosingMoves *listed) {
    const ProofText *text = &checker->proof->text;
    for (listed->count = 0; checker->read < text->length && listed->count < MAX_LOSING_MOVES;) {
        LosingMove move = text->moves[checker->read++];
        if (!move) {
            return true;
        }
        listed->moves[listed->count++] = move;
    }
    return FAIL(checker->error, "its moves are missing");
}

static bool check_case(Checker *checker, uint32_t number) {
    Proof *proof = checker->proof;
    LosingBoard board = proof_index_board(&proof->cases, number);
    Goal goal = proof_index_goal(&proof->cases, number);
    uint32_t first = (uint32_t)checker->read;
    LosingMoves listed;
    if (!read_moves(checker, &listed) ||
        (listed.count && !check_moves(checker, &board, goal, &listed))) {
        return fail_at(checker, number);
    }
    if (goal.is_win && repeats_have(&checker->repeats, &board)) {
        error_set(checker->error, "the game is drawn by repetition");
        return fail_at(checker, number);
    }
    proof->nodes[number] = (ProofNode){first, (uint16_t)listed.count};
    for (int i = 0; i < listed.count; i++) {
        LosingBoard next = losing_board_after(&board, listed.moves[i]);
        proof_index_prefetch(&proof->cases, &next);
    }
    return listed.count || check_leaf(checker, number, &board, goal);
}

static bool add_targets(const Checker *checker, uint32_t number) {
    Proof *proof = checker->proof;
    const ProofNode *node = &proof->nodes[number];
    LosingBoard board = proof_index_board(&proof->cases, number);
    Goal goal = proof_index_goal(&proof->cases, number);
    for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
        LosingBoard next = losing_board_after(&board, proof->text.moves[i]);
        if (!proof_index_add(&proof->cases, &next, goal, &proof->targets[i], checker->error)) {
            return false;
        }
    }
    return true;
}

// Targets are added a few cases late, by when their memory has arrived.
static bool check_cases(Checker *checker) {
    enum { LAG = 8 };
    Proof *proof = checker->proof;
    for (uint32_t checked = 0, added = 0; added < proof->cases.count;) {
        ProofNode *nodes =
            array_reserve(proof->nodes, &checker->node_capacity, checked + 1, sizeof *nodes);
        if (!nodes) {
            return FAIL_MEMORY(checker->error);
        }
        proof->nodes = nodes;
        bool may_check = checked < proof->cases.count && checked < added + LAG;
        if (may_check ? !check_case(checker, checked++) : !add_targets(checker, added++)) {
            return false;
        }
    }
    return checker->read == proof->text.length ||
           FAIL(checker->error, "the proof is wrong: it has moves that belong to no position");
}

static bool fail_leaf(const Checker *checker, uint32_t number, const char *fault) {
    LosingBoard board = proof_index_board(&checker->proof->cases, number);
    int men = bb_count(losing_occupied(&board));
    if (men <= MAX_TABLEBASE_MEN && men > checker->judge.table_men && losing_count_moves(&board)) {
        Position position = proof_index_position(&checker->proof->cases, number, 0);
        return FAIL(checker->error, "the proof ends at %s, which needs the tables of %d men",
                    fen_write(&position).text, men);
    }
    error_set(checker->error, "it ends in a position that is %s", fault);
    return fail_at(checker, number);
}

// Step 2: wins have no cycle, and so can be measured from their leaves up.

static bool measure_win(const Checker *checker, uint32_t number) {
    const Proof *proof = checker->proof;
    ProofNode *node = &proof->nodes[number];
    if (node->move_count == 0) {
        return node->limit != NEVER_WON || fail_leaf(checker, number, "not won");
    }
    LosingBoard board = proof_index_board(&proof->cases, number);
    int limit = LAST_CLOCK;
    for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
        const ProofNode *next = &proof->nodes[proof->targets[i]];
        bool zeroes = losing_move_zeroes(&board, proof->text.moves[i]);
        limit = min_int(limit, win_limit_before(zeroes, next->limit));
        node->plies = (uint16_t)max_int(node->plies, next->plies + 1);
        node->needs_tables |= next->needs_tables;
    }
    node->limit = (int8_t)limit;
    if (limit == NEVER_WON) {
        error_set(checker->error, "the fifty-move rule spoils the win");
        return fail_at(checker, number);
    }
    return true;
}

// Lists wins so that each comes before all that it leads to. Those on a cycle never get their turn.
static uint32_t sort_wins(const Proof *proof, uint32_t *parents, uint32_t *order) {
    uint32_t count = 0;
    for (size_t i = 0; i < proof->text.length; i++) {
        if (proof->text.moves[i]) {
            parents[proof->targets[i]]++;
        }
    }
    for (uint32_t number = 0; number < proof->cases.count; number++) {
        if (!parents[number] && proof_index_goal(&proof->cases, number).is_win) {
            order[count++] = number;
        }
    }
    for (uint32_t done = 0; done < count; done++) {
        const ProofNode *node = &proof->nodes[order[done]];
        for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
            if (--parents[proof->targets[i]] == 0) {
                order[count++] = proof->targets[i];
            }
        }
    }
    return count;
}

static bool check_wins(const Checker *checker) {
    const Proof *proof = checker->proof;
    uint32_t *parents = calloc(proof->cases.count, sizeof *parents);
    uint32_t *order = calloc(proof->cases.count, sizeof *order);
    bool is_sound = (parents && order) || FAIL_MEMORY(checker->error);
    uint32_t count = is_sound ? sort_wins(proof, parents, order) : 0;
    for (uint32_t number = 0; is_sound && number < proof->cases.count; number++) {
        if (parents[number] && proof_index_goal(&proof->cases, number).is_win) {
            error_set(checker->error, "a cycle leads here");
            is_sound = fail_at(checker, number);
        }
    }
    while (is_sound && count > 0) {
        is_sound = measure_win(checker, order[--count]);
    }
    free(parents);
    free(order);
    return is_sound;
}

// Step 3: holds may have cycles, but each leaf must hold at the lowest clock that can reach it.

static bool pass_clock_on(const Proof *proof, uint32_t number, int8_t *clocks) {
    const ProofNode *node = &proof->nodes[number];
    LosingBoard board = proof_index_board(&proof->cases, number);
    bool has_lowered = false;
    for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
        int clock = clock_after(&board, proof->text.moves[i], clocks[number]);
        if (clock < clocks[proof->targets[i]]) {
            clocks[proof->targets[i]] = (int8_t)clock;
            has_lowered = true;
        }
    }
    return has_lowered;
}

static bool check_holds(const Checker *checker, int8_t *clocks) {
    const Proof *proof = checker->proof;
    for (bool has_lowered = true; has_lowered;) {
        has_lowered = false;
        for (uint32_t number = 0; number < proof->cases.count; number++) {
            has_lowered |= !proof_index_goal(&proof->cases, number).is_win &&
                           pass_clock_on(proof, number, clocks);
        }
    }
    for (uint32_t number = 0; number < proof->cases.count; number++) {
        ProofNode *node = &proof->nodes[number];
        if (proof_index_goal(&proof->cases, number).is_win) {
            continue;
        }
        if (node->move_count) {
            node->limit = clocks[number];
        } else if (clocks[number] < node->limit) {
            return fail_leaf(checker, number, "not safe");
        }
    }
    return true;
}

// The claims, where all begins and ends.

static bool add_claim(const Checker *checker, const Claim *claim) {
    Proof *proof = checker->proof;
    if (claim->lead_length && (proof->text.claim_count > 1 || !claim_has_sound_lead(claim))) {
        return FAIL(checker->error, "the proof is wrong in the moves before its position");
    }
    Position position = claim_position(claim);
    LosingBoard board = losing_board_of(&position);
    Goal goals[2];
    for (int i = 0, count = claim_goals(claim, goals); i < count; i++) {
        uint32_t number;
        if (!proof_index_add(&proof->cases, &board, goals[i], &number, checker->error)) {
            return false;
        }
    }
    return true;
}

// Checks the clock of a win, and notes that of a draw.
static bool check_claim(const Checker *checker, const Claim *claim, int8_t *clocks) {
    Position position = claim_position(claim);
    LosingBoard board = losing_board_of(&position);
    int clock = clock_of(&position);
    Goal goals[2];
    for (int i = 0, count = claim_goals(claim, goals); i < count; i++) {
        uint32_t number = proof_index_find(&checker->proof->cases, &board, goals[i]);
        clocks[number] = (int8_t)min_int(clocks[number], clock);
        if (goals[i].is_win && clock > checker->proof->nodes[number].limit) {
            error_set(checker->error, "the fifty-move rule spoils the win from clock %d", clock);
            return fail_at(checker, number);
        }
    }
    return true;
}

static bool check_claims(const Checker *checker) {
    const Proof *proof = checker->proof;
    int8_t *clocks = malloc(proof->cases.count);
    if (!clocks) {
        return FAIL_MEMORY(checker->error);
    }
    memset(clocks, LAST_CLOCK, proof->cases.count);
    bool is_sound = true;
    for (int i = 0; is_sound && i < proof->text.claim_count; i++) {
        is_sound = check_claim(checker, &proof->text.claims[i], clocks);
    }
    is_sound = is_sound && check_holds(checker, clocks);
    free(clocks);
    return is_sound;
}

static bool check_all(Checker *checker, Tablebase *tablebase) {
    Proof *proof = checker->proof;
    proof->targets = calloc(proof->text.length + 1, sizeof *proof->targets);
    if (!proof->targets) {
        return FAIL_MEMORY(checker->error);
    }
    // A case takes two words at least: the move to it, and the 0 after its own moves.
    if (!proof_index_expect(&proof->cases, proof->text.length / 2, checker->error)) {
        return false;
    }
    for (int i = 0; i < proof->text.claim_count; i++) {
        if (!add_claim(checker, &proof->text.claims[i])) {
            return false;
        }
    }
    if (proof->cases.count == 0) {
        return FAIL(checker->error, "the proof claims nothing");
    }
    claim_find_repeats(proof->text.claims, &checker->repeats);
    checker->judge =
        (LeafJudge){tablebase, tablebase ? tablebase_men(tablebase) : 0, &checker->repeats};
    return check_cases(checker) && check_wins(checker) && check_claims(checker);
}

Proof *proof_check(ProofText *text, Tablebase *tablebase, Error *error) {
    Checker checker = {calloc(1, sizeof(Proof)), .error = error};
    if (!checker.proof) {
        proof_text_free(text);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    checker.proof->text = *text;
    *text = (ProofText){0};
    if (!check_all(&checker, tablebase)) {
        proof_free(checker.proof);
        return NULL;
    }
    return checker.proof;
}
