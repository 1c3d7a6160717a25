// A verdict comes from the rules, the oracle, a proof of this or an earlier position, or the
// verdict after the turn: a turn that leaves the opponent lost wins, and a forced turn changes
// nothing.
#include "study/review_prover.h"

#include "series/solve/referee.h"

enum {
    SHORT_TRY_DIVISOR = 20,
    LEAST_SHORT_TRY_NODES = 20000, // fewer take little less time, as the solver must start
    LIKELY_THROW_FACTOR = 5,
};

// Odds of a win after a short try. In 17 games from lichess, 16 wins needed a longer one, of up to
// 2,000,000 nodes. The lowest odds among them were 7, and so few call for a wide margin.
#define POSSIBLE_ODDS 0.5F
#define FAIR_ODDS 1.2F
#define CLEAR_ODDS 4.0F

static bool has_turn(const Review *review, size_t index) {
    return index + 1 < review->count;
}

// Whether a step needs no try, as it is worth what the next one is.
static bool follows_next(const Review *review, size_t index) {
    const ReviewStep *step = &review->steps[index];
    return has_turn(review, index) && step->is_forced && !step[1].is_withheld;
}

// The step of the turn that led here, by forced turns if any; or NULL.
static const ReviewStep *choice_before(const Review *review, size_t index) {
    while (index > 0 && follows_next(review, index - 1)) {
        index--;
    }
    return index > 0 ? &review->steps[index - 1] : NULL;
}

// The first later step that the solver could still be asked about, or the count of steps.
static size_t unknown_after(const Review *review, size_t index) {
    do {
        index++;
    } while (index < review->count &&
             (review->steps[index].verdict != VERDICT_UNKNOWN || follows_next(review, index)));
    return index;
}

static bool go_to(const ReviewProver *prover, size_t index, Error *error) {
    History *history = prover->history;
    size_t ply = prover->review->steps[index].ply;
    while (history->count < ply) {
        if (!history_play(history, prover->review->game->steps[history->count].move, error)) {
            return false;
        }
    }
    history_truncate(history, ply);
    return true;
}

// Verdicts without a search.

static bool infer_from_next(Review *review, size_t index, Error *error) {
    ReviewStep *step = &review->steps[index];
    if (!has_turn(review, index) || step->verdict != VERDICT_UNKNOWN) {
        return true;
    }
    Verdict after = review_verdict_after(step);
    if (follows_next(review, index)) {
        step->win_odds = step[1].win_odds > 0 ? 1 / step[1].win_odds : 0;
        step->proof_nodes = step[1].proof_nodes;
    } else if (after != VERDICT_WIN) {
        return true;
    }
    step->is_inferred = after != VERDICT_UNKNOWN;
    int score = abs(step[1].own_score);
    bool is_lower_bound = !score_is_forced(score);
    ReviewProof proof = {after, review->game->steps[step->ply].move,
                         (is_lower_bound ? SURE_SCORE : MATE_SCORE) - score + 1, is_lower_bound};
    return review_note_proof(review, index, proof, error);
}

// A game may go on after a draw that could have been claimed. It is a draw there all the same.
static bool note_end(const ReviewProver *prover, size_t index, Error *error) {
    Outcome outcome;
    if (!referee_outcome(prover->history, &outcome, error)) {
        return false;
    }
    int score = score_of_result(outcome.result, prover->history->position.side);
    Verdict verdict = score > 0 ? VERDICT_WIN : score < 0 ? VERDICT_LOSS : VERDICT_DRAW;
    return outcome.result == RESULT_NONE ||
           review_note_proof(prover->review, index, (ReviewProof){verdict}, error);
}

// The oracle knows nothing of the game's past, so where a repetition may matter, the verdict is
// left to the solver.
static bool look_up(const ReviewProver *prover, size_t index, Error *error) {
    const History *history = prover->history;
    if (prover->review->steps[index].verdict != VERDICT_UNKNOWN ||
        stop_is_due(prover->request.stop) || claim_of(history).prior_count > 0) {
        return true;
    }
    LosingBoard board = losing_board_of(&history->position);
    OracleSurvey survey;
    if (!oracle_survey(&prover->request.oracle, &board, clock_of(&history->position), &survey,
                       error)) {
        return false;
    }
    const OracleAnswer *known = &survey.position;
    bool has_move = survey.move_count && survey.moves->verdict == VERDICT_WIN;
    ReviewProof proof = {known->verdict, losing_move_unpack(has_move ? survey.moves->move : 0),
                         known->plies, known->is_lower_bound};
    return review_note_proof(prover->review, index, proof, error);
}

static uint32_t node_after(const Proof *proof, uint32_t number, Move played) {
    const ProofNode *node = &proof->nodes[number];
    for (uint32_t i = node->first_move; i < node->first_move + node->move_count; i++) {
        if (proof->raw.moves[i] == losing_move_pack(played)) {
            return proof->children[i];
        }
    }
    return NO_PROOF_NODE;
}

// A proof of a win holds for the later steps as long as the game keeps to it. It has no cycle, so
// those steps bring no new repetition.
static bool follow_proof(Review *review, size_t index, const Proof *proof, Error *error) {
    uint32_t number = proof_root(proof, proof->raw.claims);
    for (Verdict verdict = proof->raw.claims->verdict; has_turn(review, index);) {
        number = node_after(proof, number, review->game->steps[review->steps[index].ply].move);
        const ReviewStep *step = &review->steps[++index];
        if (number == NO_PROOF_NODE || !proof_move(proof, number) || step->is_withheld) {
            break;
        }
        verdict = verdict_for_opponent(verdict);
        ReviewProof part = {verdict, losing_move_unpack(proof_move(proof, number)),
                            proof->nodes[number].plies, proof->nodes[number].is_lower_bound};
        if (step->verdict == VERDICT_UNKNOWN && !review_note_proof(review, index, part, error)) {
            return false;
        }
    }
    return true;
}

// The solver.

static void hold_proof(void *place, Proof *proof) {
    *(Proof **)place = proof;
}

static bool solve(const ReviewProver *prover, size_t index, uint64_t nodes, Error *error) {
    if (stop_is_due(prover->request.stop)) {
        return true;
    }
    Proof *proof = NULL;
    QuickSolveRequest request = prover->request;
    request.nodes = nodes;
    request.proof_sink = (ProofSink){hold_proof, &proof};
    QuickSolveResult solved;
    if (!go_to(prover, index, error) || !quick_solve(&request, prover->history, &solved, error)) {
        return false;
    }
    ReviewStep *step = &prover->review->steps[index];
    step->proof_nodes = nodes;
    step->win_odds = solved.win_odds;
    ReviewProof found = {solved.verdict, solved.move, solved.plies, solved.is_lower_bound};
    bool went_well =
        !proof || step->verdict != VERDICT_UNKNOWN ||
        (review_note_proof(prover->review, index, found, error) &&
         (solved.verdict == VERDICT_DRAW || follow_proof(prover->review, index, proof, error)));
    ProofSink sink = prover->request.proof_sink;
    if (proof && sink.take) {
        sink.take(sink.context, proof);
    } else {
        proof_free(proof);
    }
    return went_well;
}

bool prover_try_briefly(const ReviewProver *prover, size_t index, Error *error) {
    Review *review = prover->review;
    const ReviewStep *step = &review->steps[index];
    if (step->is_withheld) {
        return true;
    }
    if (!go_to(prover, index, error) || !note_end(prover, index, error) ||
        !look_up(prover, index, error) || !infer_from_next(review, index, error)) {
        return false;
    }
    uint64_t full = prover->request.nodes;
    uint64_t least = full < LEAST_SHORT_TRY_NODES ? full : LEAST_SHORT_TRY_NODES;
    uint64_t nodes = full / SHORT_TRY_DIVISOR > least ? full / SHORT_TRY_DIVISOR : least;
    return step->verdict != VERDICT_UNKNOWN || follows_next(review, index) ||
           solve(prover, index, nodes, error);
}

// Which positions get a full try.

static bool may_be_won(const ReviewProver *prover, const ReviewStep *step, float least_odds) {
    return step->verdict == VERDICT_UNKNOWN && step->proof_nodes < prover->request.nodes &&
           step->win_odds >= least_odds;
}

// A win is thrown away only if the positions before and after the turn are both won by their side
// to move, or the second is drawn. So a full try that fails on one side spares the other.
static bool may_throw_win(const ReviewProver *prover, const ReviewStep *step) {
    Verdict after = review_verdict_after(step);
    if (after == VERDICT_LOSS || after == VERDICT_DRAW) {
        return may_be_won(prover, step, POSSIBLE_ODDS);
    }
    return step->verdict == VERDICT_WIN ||
           (may_be_won(prover, step, FAIR_ODDS) && may_be_won(prover, &step[1], FAIR_ODDS));
}

// A proof on either side of a marked turn may confirm or clear the mark.
static bool turn_wants_proof(const ReviewProver *prover, const ReviewStep *turn, float win_odds) {
    bool is_clear = win_odds >= CLEAR_ODDS || win_odds <= 1 / CLEAR_ODDS;
    return may_throw_win(prover, turn) || (turn->mark != MARK_NONE && is_clear);
}

static bool deserves_full_try(const ReviewProver *prover, size_t index) {
    const ReviewStep *step = &prover->review->steps[index];
    const ReviewStep *before = choice_before(prover->review, index);
    bool has_choice = has_turn(prover->review, index) && !step->is_forced;
    return (has_choice && turn_wants_proof(prover, step, step->win_odds)) ||
           (before && turn_wants_proof(prover, before, step->win_odds));
}

// More is spent where a turn from a proved win seems to have left the opponent winning.
int prover_effort_factor(const Review *review, size_t index) {
    const ReviewStep *before = choice_before(review, index);
    bool is_likely = before && before->verdict == VERDICT_WIN && before[1].win_odds >= CLEAR_ODDS;
    return is_likely ? LIKELY_THROW_FACTOR : 1;
}

// An inferred verdict leaves no proof to keep, so the first of a run of them is solved too.
static bool lacks_proof(const ReviewProver *prover, size_t index) {
    const ReviewStep *step = &prover->review->steps[index];
    return prover->request.proof_sink.take && step->is_inferred &&
           (index == 0 ||
            (step[-1].verdict != verdict_for_opponent(step->verdict) &&
             !follows_next(prover->review, index - 1) && step->verdict != VERDICT_LOSS));
}

bool prover_try_fully(const ReviewProver *prover, size_t index, size_t *steps_left, Error *error) {
    Review *review = prover->review;
    ReviewStep *step = &review->steps[index];
    if (step->is_withheld) {
        return true;
    }
    if (!infer_from_next(review, index, error)) {
        return false;
    }
    uint64_t nodes = prover->request.nodes;
    if (lacks_proof(prover, index)) {
        step->is_inferred = false;
        return solve(prover, index, nodes, error);
    }
    if (nodes < UINT64_MAX / LIKELY_THROW_FACTOR) {
        nodes *= (uint64_t)prover_effort_factor(review, index);
    }
    if (step->verdict != VERDICT_UNKNOWN || step->proof_nodes >= nodes ||
        follows_next(review, index) || !deserves_full_try(prover, index)) {
        return true;
    }
    if (!solve(prover, index, nodes, error)) {
        return false;
    }
    size_t later = step->verdict == VERDICT_UNKNOWN ? review->count : unknown_after(review, index);
    *steps_left = later < review->count ? later + 1 : *steps_left;
    return true;
}
