#include "series/mate/hunt.h"

enum {
    LOOKED_AT_PER_KEPT = 3,
    // A chain of cross-checks that needs more work is passed over, so that the search stays on
    // time.
    MAX_REFEREE_WORK = 2000,
};

void hunt_free(Hunt *hunt) {
    beam_free(&hunt->beam);
    referee_free(&hunt->referee);
}

// Bring pieces up to the king, and take away those around it.
static void aim_at_king(Guide *guide, const SeriesBoard *board) {
    static const int16_t ATTACKER[ROLE_COUNT] = {
        [KNIGHT] = 2, [BISHOP] = 2, [ROOK] = 3, [QUEEN] = 5, [KING] = 1};
    static const int16_t DEFENDER[ROLE_COUNT] = {
        [KNIGHT] = 3, [BISHOP] = 3, [ROOK] = 4, [QUEEN] = 6};
    Color enemy = opponent_of(board->side);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        int distance = max_int(1, square_distance(square, board->kings[enemy]));
        int nearness = 16 - distance + 12 / distance;
        for (Role role = KNIGHT; role <= KING; role++) {
            guide->values[piece_of(board->side, role)][square] =
                (int16_t)(ATTACKER[role] * nearness);
            guide->values[piece_of(enemy, role)][square] =
                (int16_t)(-DEFENDER[role] * (24 / distance));
        }
    }
}

static int promise_of_check(int escapes) {
    return 600 / (escapes + 1);
}

// Tries each check. The fewer escapes the best one leaves, the more the node promises.
static bool finds_mate(Hunt *hunt, BeamNode *node) {
    ChessMoves moves;
    series_chess_moves(&node->board, &moves);
    MoveCursor cursor = move_cursor_of(&node->board, &moves.checks);
    for (Move check; move_cursor_next(&cursor, &check) && budget_spend(hunt->beam.budget, 1);) {
        SeriesBoard checked = node->board;
        series_play(&checked, check, true);
        ChessMoves escapes;
        series_chess_moves(&checked, &escapes);
        node->promise = max_int(node->promise, promise_of_check(escapes.quiet.count));
        if (escapes.quiet.count > 0 || !beam_allows(&hunt->beam, check)) {
            continue;
        }
        Verdict can_escape = referee_has_move(&hunt->referee, &checked, &escapes);
        budget_spend(hunt->beam.budget, hunt->referee.work);
        if (can_escape == VERDICT_NO) {
            beam_trace(&hunt->beam, node, hunt->moves);
            hunt->moves[hunt->beam.length] = check;
            hunt->length = hunt->beam.length + 1;
            return true;
        }
    }
    return false;
}

static bool layer_finds_mate(Hunt *hunt) {
    for (int i = 0; i < hunt->beam.count && budget_spend(hunt->beam.budget, 1); i++) {
        if (finds_mate(hunt, &hunt->beam.nodes[i])) {
            return true;
        }
    }
    return false;
}

bool hunt_mate(Hunt *hunt, BeamRequest request) {
    Beam *beam = &hunt->beam;
    hunt->length = 0;
    hunt->referee.max_work = MAX_REFEREE_WORK;
    aim_at_king(&hunt->guide, request.start);
    request.guide = &hunt->guide;
    request.width *= LOOKED_AT_PER_KEPT;
    if (!beam_start(beam, &request)) {
        return false;
    }
    while (!layer_finds_mate(hunt) && !beam->budget->is_spent && beam->count > 0 &&
           beam->length + 1 != hunt->sight && !series_is_last_move(&beam->nodes[0].board)) {
        beam_narrow(beam, beam->width / LOOKED_AT_PER_KEPT);
        beam_advance(beam);
    }
    return true;
}
