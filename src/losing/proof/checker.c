// The proof checker. It rebuilds the graph from the claims and the list of moves, comparing whole
// positions and never hashes, and then checks it in three steps:
//
// 1. Moves: the goal's side plays one legal move in each node, and its opponent every legal move.
// 2. Wins: they have no cycle, each leaf is won, and no line is drawn by the fifty-move rule. The
//    last clock at which a node is won is backed up from the leaves, in check_fifty_move_rule.
// 3. Holds: they may have cycles, and each leaf is safe at the lowest fifty-move clock with which
//    it can be reached. That clock is passed down from the claims.
//
// A proof in parts goes through these steps part by part (parts.c). A leaf may then borrow the win
// of a node that an earlier part has shown, for the same whole position, with its fifty-move limit.
//
// The input may come from a damaged file or a dishonest worker, so nothing in it is trusted.
#include "losing/proof/checker.h"

#include "base/array.h"
#include "notation/coordinates.h"
#include "notation/fen.h"
#include "rules/losing/endings.h"

// Leaves: what the rules and the tablebase say of a position.

// The last clock at which the tables give `attacker` a win.
static bool probe_limit(const LeafJudge *judge, const LosingBoard *board, Color attacker,
                        int *limit, Error *error) {
    TablebaseValue value;
    if (!tablebase_probe(judge->tablebase, board, &value, error)) {
        return false;
    }
    bool is_won = value.wdl == (board->side == attacker ? WDL_WIN : WDL_LOSS);
    *limit = is_won ? LAST_CLOCK - abs(value.dtz) : NEVER_WON;
    return true;
}

// The tablebase ignores repetitions. Its best play lowers the distance to zeroing (DTZ) with every
// move, so it avoids a repeated position whose DTZ is higher. Any other might spoil the win.
static bool judge_win(const LeafJudge *judge, const LosingBoard *board, Color winner, Leaf *leaf,
                      Error *error) {
    *leaf = (Leaf){NEVER_WON, tablebase_covers(judge->tablebase, board)};
    if (leaf->is_from_table && !probe_limit(judge, board, winner, &leaf->limit, error)) {
        return false;
    }
    const RepeatedBoards *repeats = judge->repeats;
    int count = repeats_are_near(repeats, board) ? repeats->count : 0;
    for (int i = 0; i < count && leaf->limit != NEVER_WON; i++) {
        int limit;
        if (!probe_limit(judge, &repeats->boards[i], winner, &limit, error)) {
            return false;
        }
        leaf->limit = limit < leaf->limit ? leaf->limit : NEVER_WON;
    }
    return true;
}

static bool judge_hold(const LeafJudge *judge, const LosingBoard *board, Color attacker, Leaf *leaf,
                       Error *error) {
    if (repeats_have(judge->repeats, board) || losing_is_dead(board) ||
        !losing_can_win(board, attacker)) {
        *leaf = (Leaf){0, false};
        return true;
    }
    int last_won = LAST_CLOCK - 1;
    bool is_from_table = tablebase_covers(judge->tablebase, board);
    if (is_from_table && !probe_limit(judge, board, attacker, &last_won, error)) {
        return false;
    }
    *leaf = (Leaf){last_won + 1, is_from_table};
    return true;
}

bool leaf_judge(const LeafJudge *judge, const LosingBoard *board, Goal goal, Leaf *leaf,
                Error *error) {
    bool has_waiting_side_won = losing_waiting_side_has_won(board);
    if (has_waiting_side_won || losing_count_moves(board) == 0) {
        bool has_won = (board->side == goal.side) != has_waiting_side_won;
        *leaf = goal.is_win ? (Leaf){has_won ? LAST_CLOCK : NEVER_WON, false}
                            : (Leaf){has_won ? 0 : NEVER_HELD, false};
        return true;
    }
    return goal.is_win ? judge_win(judge, board, goal.side, leaf, error)
                       : judge_hold(judge, board, opponent_of(goal.side), leaf, error);
}

struct Checker {
    Proof *proof;
    LeafJudge judge;
    RepeatedBoards repeats;
    size_t node_capacity;
    size_t read; // how many words of `raw.moves` have been used
    uint32_t loans_read;
    uint32_t *wins; // their nodes, parents first
    uint32_t win_count;
    Error *error;
};

static Fen fen_of_node(const Checker *checker, uint32_t number) {
    LosingBoard board = proof_index_board(&checker->proof->index, number);
    Position position = position_of_board(&board, 0);
    return fen_write(&position);
}

static bool fail_at(const Checker *checker, uint32_t number) {
    return FAIL_AT(checker->error, "the proof is wrong at %s", fen_of_node(checker, number).text);
}

static bool fail_move(const Checker *checker, LosingMove move, const char *fault) {
    Move squares = losing_move_unpack(move);
    squares.promotion = squares.promotion <= KING ? squares.promotion : NO_ROLE;
    return FAIL(checker->error, "%s %s", coordinates_write(squares).text, fault);
}

// Step 1: moves.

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

// The distance to win gives a leaf its length, but has no say in the verdict.
static bool measure_table_win(const Checker *checker, const LosingBoard *board, ProofNode *node) {
    int dtw;
    if (!tablebase_probe_dtw(checker->judge.tablebase, board, &dtw, checker->error)) {
        return false;
    }
    node->plies = (uint16_t)(dtw == NO_DTW ? 0 : abs(dtw));
    node->is_lower_bound = !dtw_is_sure(dtw, 0) || repeats_are_near(&checker->repeats, board);
    return true;
}

static bool check_leaf(Checker *checker, uint32_t number, const LosingBoard *board, Goal goal) {
    Leaf leaf;
    if (!leaf_judge(&checker->judge, board, goal, &leaf, checker->error)) {
        return false;
    }
    Proof *proof = checker->proof;
    ProofNode *node = &proof->nodes[number];
    node->is_leaf = true;
    node->limit = (int8_t)leaf.limit;
    node->needs_tables = leaf.is_from_table;
    if (!leaf.is_from_table) {
        return true;
    }
    Ending ending = ending_of_board(board);
    ending_set_add(&proof->endings, &ending);
    proof->table_leaves++;
    return !goal.is_win || measure_table_win(checker, board, node);
}

static bool read_moves(Checker *checker, LosingMoves *listed) {
    const RawProof *raw = &checker->proof->raw;
    for (listed->count = 0; checker->read < raw->length && listed->count < MAX_LOSING_MOVES;) {
        LosingMove move = raw->moves[checker->read++];
        if (!move) {
            return true;
        }
        listed->moves[listed->count++] = move;
    }
    return FAIL(checker->error, "its moves are missing");
}

static bool check_node(Checker *checker, uint32_t number) {
    Proof *proof = checker->proof;
    LosingBoard board = proof_index_board(&proof->index, number);
    Goal goal = proof_index_goal(&proof->index, number);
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
        proof_index_prefetch(&proof->index, &next);
    }
    const RawProof *raw = &proof->raw;
    if (!listed.count && goal.is_win && checker->loans_read < raw->loan_count &&
        raw->loans[checker->loans_read].node == number) {
        checker->loans_read++;
        return true;
    }
    return listed.count || check_leaf(checker, number, &board, goal);
}

static bool add_children(const Checker *checker, uint32_t number) {
    Proof *proof = checker->proof;
    const ProofNode *node = &proof->nodes[number];
    LosingBoard board = proof_index_board(&proof->index, number);
    Goal goal = proof_index_goal(&proof->index, number);
    for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
        LosingBoard next = losing_board_after(&board, proof->raw.moves[i]);
        if (!proof_index_add(&proof->index, &next, goal, &proof->children[i], checker->error)) {
            return false;
        }
    }
    return true;
}

// A node's children are added to the index a few nodes after its check, by when the prefetches of
// their slots have finished.
static bool check_nodes(Checker *checker) {
    enum { LAG = 8 };
    Proof *proof = checker->proof;
    for (uint32_t checked = 0, added = 0; added < proof->index.count;) {
        if (!ARRAY_RESERVE(proof->nodes, checker->node_capacity, checked + 1)) {
            return FAIL_MEMORY(checker->error);
        }
        bool may_check = checked < proof->index.count && checked < added + LAG;
        if (may_check ? !check_node(checker, checked++) : !add_children(checker, added++)) {
            return false;
        }
    }
    return (checker->read == proof->raw.length ||
            FAIL(checker->error, "the proof is wrong: it has moves that belong to no position")) &&
           (checker->loans_read == proof->raw.loan_count ||
            FAIL(checker->error, "the proof is wrong: it has loans that belong to no leaf"));
}

static bool fail_leaf(const Checker *checker, uint32_t number, const char *fault) {
    LosingBoard board = proof_index_board(&checker->proof->index, number);
    int men = bb_count(losing_occupied(&board));
    if (men <= MAX_TABLE_MEN && !tablebase_covers(checker->judge.tablebase, &board) &&
        !losing_waiting_side_has_won(&board) && losing_count_moves(&board)) {
        Ending ending = ending_of_board(&board);
        return FAIL(checker->error, "the proof ends at %s, which needs the tables of %d men: %s",
                    fen_of_node(checker, number).text, men, ending_name(&ending).text);
    }
    error_set(checker->error, "it ends in a position that is %s", fault);
    return fail_at(checker, number);
}

// Step 2: wins, and the fifty-move check.

// Backs a win's limit and length up from its children, which must have theirs. The limit is the
// last clock at which every line ends or zeroes the clock before the 50-move rule draws it.
static bool check_fifty_move_rule(const Checker *checker, uint32_t number) {
    const Proof *proof = checker->proof;
    ProofNode *node = &proof->nodes[number];
    if (node->move_count == 0) {
        return node->limit != NEVER_WON || fail_leaf(checker, number, "not won");
    }
    LosingBoard board = proof_index_board(&proof->index, number);
    int limit = LAST_CLOCK;
    for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
        const ProofNode *next = &proof->nodes[proof->children[i]];
        bool zeroes = losing_move_zeroes(&board, proof->raw.moves[i]);
        limit = min_int(limit, win_limit_before(zeroes, next->limit));
        node->plies = (uint16_t)max_int(node->plies, next->plies + 1);
        node->depth = (uint16_t)max_int(node->depth, next->depth + 1);
        node->needs_tables |= next->needs_tables;
        node->is_lower_bound |= proof_is_lower_bound(next, zeroes ? 0 : LAST_CLOCK);
    }
    node->limit = (int8_t)limit;
    if (limit == NEVER_WON) {
        error_set(checker->error, "the fifty-move rule spoils the win");
        return fail_at(checker, number);
    }
    return true;
}

// Topological sort (Kahn's algorithm), parents first. Nodes on or below a cycle are left out, and
// keep a count of `parents` above 0.
static uint32_t sort_wins(const Proof *proof, uint32_t *parents, uint32_t *order) {
    uint32_t count = 0;
    for (size_t i = 0; i < proof->raw.length; i++) {
        if (proof->raw.moves[i]) {
            parents[proof->children[i]]++;
        }
    }
    for (uint32_t number = 0; number < proof->index.count; number++) {
        if (!parents[number] && proof_index_goal(&proof->index, number).is_win) {
            order[count++] = number;
        }
    }
    for (uint32_t done = 0; done < count; done++) {
        const ProofNode *node = &proof->nodes[order[done]];
        for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
            if (--parents[proof->children[i]] == 0) {
                order[count++] = proof->children[i];
            }
        }
    }
    return count;
}

static bool check_for_cycles(Checker *checker) {
    const Proof *proof = checker->proof;
    uint32_t *parents = calloc(proof->index.count, sizeof *parents);
    checker->wins = calloc(proof->index.count, sizeof *checker->wins);
    bool is_sound = (parents && checker->wins) || FAIL_MEMORY(checker->error);
    checker->win_count = is_sound ? sort_wins(proof, parents, checker->wins) : 0;
    for (uint32_t number = 0; is_sound && number < proof->index.count; number++) {
        if (parents[number] && proof_index_goal(&proof->index, number).is_win) {
            error_set(checker->error, "a cycle leads here");
            is_sound = fail_at(checker, number);
        }
    }
    free(parents);
    return is_sound;
}

// A key includes the goal, so a hold cannot be lent as a win.
static bool check_loans(const Checker *checker, LenderSource *source, void *context) {
    const Proof *proof = checker->proof;
    for (uint32_t i = 0; i < proof->raw.loan_count; i++) {
        ProofLoan loan = proof->raw.loans[i];
        Lender lender;
        if (source ? !source(context, loan.lender, &lender, checker->error)
                   : !FAIL(checker->error, "the proof is wrong: it borrows from no part")) {
            return false;
        }
        if (memcmp(&lender.key, &proof->index.keys[loan.node], sizeof lender.key) != 0) {
            error_set(checker->error, "it borrows the win of another position");
            return fail_at(checker, loan.node);
        }
        lender.node.first_move = proof->nodes[loan.node].first_move;
        lender.node.move_count = 0;
        lender.node.is_borrowed = true;
        proof->nodes[loan.node] = lender.node;
    }
    return true;
}

static bool check_wins(const Checker *checker) {
    bool is_sound = true;
    for (uint32_t left = checker->win_count; is_sound && left > 0; left--) {
        is_sound = check_fifty_move_rule(checker, checker->wins[left - 1]);
    }
    return is_sound;
}

// Step 3: holds. `clocks` has, for each node, the lowest clock with which it is reached.

static bool pass_clock_down(const Proof *proof, uint32_t number, int8_t *clocks) {
    const ProofNode *node = &proof->nodes[number];
    LosingBoard board = proof_index_board(&proof->index, number);
    bool has_lowered = false;
    for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
        int clock = clock_after(&board, proof->raw.moves[i], clocks[number]);
        if (clock < clocks[proof->children[i]]) {
            clocks[proof->children[i]] = (int8_t)clock;
            has_lowered = true;
        }
    }
    return has_lowered;
}

static bool check_holds(const Checker *checker, int8_t *clocks) {
    const Proof *proof = checker->proof;
    for (bool has_lowered = true; has_lowered;) {
        has_lowered = false;
        for (uint32_t number = 0; number < proof->index.count; number++) {
            has_lowered |= !proof_index_goal(&proof->index, number).is_win &&
                           pass_clock_down(proof, number, clocks);
        }
    }
    for (uint32_t number = 0; number < proof->index.count; number++) {
        ProofNode *node = &proof->nodes[number];
        if (proof_index_goal(&proof->index, number).is_win) {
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

// The claims: they give the graph its roots, and the clocks to check it for.

// The moves must be legal, and none may be a capture or a pawn move.
static bool has_sound_prior_moves(const ProofClaim *claim) {
    LosingBoard board = losing_board_of(&claim->start);
    for (int i = 0; i < claim->prior_count; i++) {
        LosingMoves legal;
        losing_list_moves(&board, &legal);
        if (losing_waiting_side_has_won(&board) ||
            !losing_moves_have(&legal, claim->prior_moves[i]) ||
            losing_move_zeroes(&board, claim->prior_moves[i])) {
            return false;
        }
        board = losing_board_after(&board, claim->prior_moves[i]);
    }
    return true;
}

static bool add_claim(const Checker *checker, const ProofClaim *claim) {
    Proof *proof = checker->proof;
    if (claim->prior_count && (proof->raw.claim_count > 1 || !has_sound_prior_moves(claim))) {
        return FAIL(checker->error, "the proof is wrong in the moves before its position");
    }
    ClaimGoals root = claim_goals(claim);
    for (int i = 0; i < root.count; i++) {
        uint32_t number;
        if (!proof_index_add(&proof->index, &root.board, root.goals[i], &number, checker->error)) {
            return false;
        }
    }
    return true;
}

// Checks a claimed win against the fifty-move rule at the claim's clock. For a draw, notes the
// clock.
static bool check_claim_clock(const Checker *checker, const ProofClaim *claim, int8_t *clocks) {
    ClaimGoals root = claim_goals(claim);
    for (int i = 0; i < root.count; i++) {
        uint32_t number = proof_index_find(&checker->proof->index, &root.board, root.goals[i]);
        clocks[number] = (int8_t)min_int(clocks[number], root.clock);
        if (root.goals[i].is_win && root.clock > checker->proof->nodes[number].limit) {
            error_set(checker->error, "the fifty-move rule spoils the win from clock %d",
                      root.clock);
            return fail_at(checker, number);
        }
    }
    return true;
}

static bool check_claims(const Checker *checker) {
    const Proof *proof = checker->proof;
    int8_t *clocks = malloc(proof->index.count);
    if (!clocks) {
        return FAIL_MEMORY(checker->error);
    }
    memset(clocks, LAST_CLOCK, proof->index.count);
    bool is_sound = true;
    for (int i = 0; is_sound && i < proof->raw.claim_count; i++) {
        is_sound = check_claim_clock(checker, &proof->raw.claims[i], clocks);
    }
    is_sound = is_sound && check_holds(checker, clocks);
    free(clocks);
    return is_sound;
}

static bool check_graph(Checker *checker, Tablebase *tablebase, const ProofClaim *game) {
    Proof *proof = checker->proof;
    proof->children = calloc(proof->raw.length + 1, sizeof *proof->children);
    if (!proof->children) {
        return FAIL_MEMORY(checker->error);
    }
    // A node takes at least two words: the move to it, and the 0 after its own moves.
    if (!proof_index_reserve(&proof->index, proof->raw.length / 2, checker->error)) {
        return false;
    }
    for (int i = 0; i < proof->raw.claim_count; i++) {
        if (!add_claim(checker, &proof->raw.claims[i])) {
            return false;
        }
    }
    if (proof->index.count == 0) {
        return FAIL(checker->error, "the proof claims nothing");
    }
    claim_find_repeats(game ? game : proof->raw.claims, &checker->repeats);
    checker->judge = (LeafJudge){tablebase, &checker->repeats};
    return check_nodes(checker) && check_for_cycles(checker);
}

Checker *checker_begin(RawProof *raw, Tablebase *tablebase, const ProofClaim *game, Error *error) {
    Checker *checker = calloc(1, sizeof *checker);
    if (!checker || !(checker->proof = calloc(1, sizeof(Proof)))) {
        free(checker);
        raw_proof_free(raw);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    checker->error = error;
    checker->proof->raw = *raw;
    *raw = (RawProof){0};
    if (!check_graph(checker, tablebase, game)) {
        checker_free(checker);
        return NULL;
    }
    return checker;
}

Proof *checker_finish(Checker *checker, LenderSource *source, void *context, Error *error) {
    Proof *proof = NULL;
    checker->error = error;
    if (check_loans(checker, source, context) && check_wins(checker) && check_claims(checker)) {
        proof = checker->proof;
        proof->size = proof->index.count - proof->raw.loan_count;
        checker->proof = NULL;
    }
    checker_free(checker);
    return proof;
}

void checker_free(Checker *checker) {
    if (checker) {
        proof_free(checker->proof);
        free(checker->wins);
        free(checker);
    }
}

Proof *proof_check(RawProof *raw, Tablebase *tablebase, Error *error) {
    Checker *checker = checker_begin(raw, tablebase, NULL, error);
    return checker ? checker_finish(checker, NULL, NULL, error) : NULL;
}
