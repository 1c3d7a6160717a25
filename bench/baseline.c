// The baseline opponent for the series games: a plain beam search that looks for mates and dodges
// those it sees. It is a yardstick, so its play must not be changed.
//
// Each round doubles the width of the beams. It looks for a mate, gathers more candidate series,
// and tests them, best first, for the opponent's mate until one survives.
#include <glib.h>

#include "base/random.h"
#include "baseline_beam.h"
#include "rules/series/legality.h"

enum {
    GUARD = 20,     // for a piece near its own king
    RAID_STEP = 2,  // for each step towards the other king
    PAWN_STEP = 10, // towards promotion
    CHECK = 80,     // it costs the reply its first move
    NOISE = 6,
};

// How many ranks a pawn of `color` has come.
static int ranks_advanced(Color color, Square square) {
    return color == WHITE ? rank_of(square) - 1 : 6 - rank_of(square);
}

static int value_at(const SeriesBoard *board, Piece piece, Square square) {
    static const int MATERIAL[ROLE_COUNT] = {
        [PAWN] = 20, [KNIGHT] = 60, [BISHOP] = 100, [ROOK] = 140, [QUEEN] = 260};
    Role role = piece_role(piece);
    Color color = piece_color(piece);
    if (role == KING) {
        return 0;
    }
    return MATERIAL[role] + (square_distance(square, board->kings[color]) <= 2 ? GUARD : 0) +
           RAID_STEP * (15 - square_distance(square, board->kings[opponent_of(color)])) +
           (role == PAWN ? PAWN_STEP * ranks_advanced(color, square) : 0);
}

// Material and king tropism.
static int evaluate(const SeriesBoard *board, Color color) {
    int value = 0;
    FOR_EACH_SQUARE(square, series_occupied(board)) {
        Piece piece = series_piece_at(board, square);
        value += (piece_color(piece) == color ? 1 : -1) * value_at(board, piece, square);
    }
    return value;
}

// The same evaluation as a table, for a beam of the side to move.
static void fill_table(BaselineTable *table, const SeriesBoard *board) {
    *table = (BaselineTable){.allows_checks = true, .check = CHECK};
    FOR_EACH_SQUARE(square, series_inside(board)) {
        for (Role role = PAWN; role < KING; role++) {
            Piece own = piece_of(board->side, role);
            Piece other = piece_of(opponent_of(board->side), role);
            table->of[own][square] = value_at(board, own, square);
            table->of[other][square] = -value_at(board, other, square);
        }
    }
}

static int noise_within(Random *random, int most) {
    return random_below(random, 2 * most + 1) - most;
}

// Makes a beam find other series, and safer ones: the higher `caution`, the more it cares to remove
// the pieces near its king and to give check, and the more it errs at random.
static void vary_table(BaselineTable *table, const SeriesBoard *board, int caution,
                       Random *random) {
    enum { INTRUDER = 100, KING_WALK = 40 };
    Color side = board->side;
    table->check += caution * CHECK;
    FOR_EACH_SQUARE(square, series_inside(board)) {
        int distance = max_int(1, square_distance(square, board->kings[side]));
        for (Role role = PAWN; role < KING; role++) {
            table->of[piece_of(side, role)][square] += noise_within(random, NOISE * (1 + caution));
            table->of[piece_of(opponent_of(side), role)][square] +=
                noise_within(random, NOISE * (1 + caution)) - caution * INTRUDER / distance;
        }
        table->of[piece_of(side, KING)][square] = noise_within(random, KING_WALK * caution);
    }
}

enum {
    EXAMINED_PER_KEPT = 3,
    PROMISE_OF_MATE = 600,
    MAX_LEGALITY_WORK = 15, // a longer chain of cross-checks is passed over
};

// Attackers are worth more, and defenders cost more, the nearer they are to the king.
static void aim_at_king(BaselineTable *table, const SeriesBoard *board) {
    static const int ATTACKER[ROLE_COUNT] = {
        [PAWN] = 1, [KNIGHT] = 2, [BISHOP] = 2, [ROOK] = 3, [QUEEN] = 5, [KING] = 1};
    static const int DEFENDER[ROLE_COUNT] = {
        [PAWN] = 1, [KNIGHT] = 3, [BISHOP] = 3, [ROOK] = 4, [QUEEN] = 6};
    enum { ATTACKING_PAWN_STEP = 8 };
    Color side = board->side;
    Color enemy = opponent_of(side);
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        int distance = max_int(1, square_distance(square, board->kings[enemy]));
        int nearness = 16 - distance + 12 / distance;
        for (Role role = PAWN; role <= KING; role++) {
            table->of[piece_of(side, role)][square] = ATTACKER[role] * nearness;
            table->of[piece_of(enemy, role)][square] = -DEFENDER[role] * (24 / distance);
        }
        table->of[piece_of(side, PAWN)][square] +=
            ATTACKING_PAWN_STEP * ranks_advanced(side, square);
    }
}

static bool has_no_escape(const SeriesBoard *checked, const ChessMoves *escapes) {
    LegalitySearch legality = legality_of(MAX_LEGALITY_WORK);
    Tristate verdict = legality_has_move(&legality, checked, escapes);
    legality_free(&legality);
    return verdict == TRI_NO;
}

// Tries each check. The fewer escapes the best one leaves, the more the line promises.
static bool mates_next(LineBeam *beam, int index, Turn *mate) {
    const BeamLine *line = &beam->lines[index];
    bool may_mate =
        series_is_last_move(&line->board) || line->board.rules->early_check != EARLY_CHECK_ILLEGAL;
    int promise = 0;
    ChessMoves moves;
    series_chess_moves(&line->board, &moves);
    MoveCursor cursor = move_cursor_of(&line->board, &moves.checks);
    for (Move check; move_cursor_next(&cursor, &check) && allowance_spend(beam->allowance);) {
        SeriesBoard checked = line->board;
        series_play(&checked, check, true);
        ChessMoves escapes;
        series_chess_moves(&checked, &escapes);
        promise = max_int(promise, PROMISE_OF_MATE / (escapes.quiet.count + 1));
        if (may_mate && escapes.quiet.count == 0 && has_no_escape(&checked, &escapes)) {
            lines_trace(beam, line, mate);
            mate->moves[mate->length++] = check;
            return true;
        }
    }
    beam->extensions[index] = (Extension){line->score + promise, index};
    return false;
}

// Whether a beam of `width` finds a mate before the allowance is spent.
static bool find_mate(LineBeam *beam, const SeriesBoard *board, int width, Allowance *allowance,
                      Turn *mate) {
    BaselineTable table = {.allows_checks = false};
    aim_at_king(&table, board);
    lines_start(beam, board, &table, EXAMINED_PER_KEPT * width, allowance);
    for (int left = series_moves_left(board);; left--) {
        for (int i = 0; i < beam->count && allowance_spend(allowance); i++) {
            if (mates_next(beam, i, mate)) {
                return true;
            }
        }
        if (left == 1 || allowance_is_spent(allowance)) {
            return false;
        }
        lines_narrow(beam, beam->width / EXAMINED_PER_KEPT);
        lines_extend(beam);
    }
}

enum {
    FIRST_WIDTH = 2,
    CANDIDATES_PER_BEAM = 4,
    BEAMS_PER_ROUND = 12, // at most, while every candidate allows mate
    MAX_CAUTION = 4,
    REPLY_WIDTH = 4,
    WIDENING = 4, // of a test, from one beam to the next
};

typedef struct Candidate {
    uint64_t key;
    int value;
    int tested_width; // of the widest beam that found no mate after it
    int mate_length;  // 0 while it stands
    Turn turn;
} Candidate;

typedef struct Baseline {
    SeriesBoard start;
    Allowance *allowance;
    Random random;
    LineBeam beam;
    LineBeam reply;
    GPtrArray *candidates;
} Baseline;

static SeriesBoard board_after(SeriesBoard board, const Turn *turn) {
    for (int i = 0; i < turn->length; i++) {
        series_play_any(&board, turn->moves[i]);
    }
    return board;
}

// Each series wins material that the next wins back, so the truth lies between the two ends.
static int value_after_reply(Baseline *search, const SeriesBoard *end) {
    if (series_is_dead(end) || end->series > MAX_SERIES) {
        return 0;
    }
    BaselineTable table;
    fill_table(&table, end);
    LineBeam *reply = &search->reply;
    lines_start(reply, end, &table, REPLY_WIDTH, search->allowance);
    lines_finish(reply, 1);
    if (reply->count == 0 && !series_in_check(end, end->side)) {
        return 0; // stalemate
    }
    Color player = search->start.side;
    const SeriesBoard *after = reply->count > 0 ? &reply->lines[0].board : end;
    return (evaluate(end, player) + evaluate(after, player)) / 2;
}

static bool is_known(const Baseline *search, uint64_t key) {
    for (guint i = 0; i < search->candidates->len; i++) {
        if (((const Candidate *)search->candidates->pdata[i])->key == key) {
            return true;
        }
    }
    return false;
}

static void add_candidates(Baseline *search, int width, int caution) {
    BaselineTable table;
    fill_table(&table, &search->start);
    vary_table(&table, &search->start, caution, &search->random);
    LineBeam *beam = &search->beam;
    lines_start(beam, &search->start, &table, width, search->allowance);
    lines_finish(beam, CANDIDATES_PER_BEAM);
    for (int i = 0; i < beam->count; i++) {
        const BeamLine *line = &beam->lines[i];
        if (is_known(search, line->key)) {
            continue;
        }
        Candidate candidate = {line->key, value_after_reply(search, &line->board)};
        lines_trace(beam, line, &candidate.turn);
        if (!allowance_is_spent(search->allowance) || search->candidates->len == 0) {
            g_ptr_array_add(search->candidates, g_memdup2(&candidate, sizeof candidate));
        }
    }
}

// Narrow beams come first, as they find most mates for a fraction of the cost.
static void test(Baseline *search, Candidate *candidate, int width) {
    SeriesBoard end = board_after(search->start, &candidate->turn);
    while (candidate->tested_width < width && !candidate->mate_length) {
        int next = min_int(width, max_int(FIRST_WIDTH, WIDENING * candidate->tested_width));
        Turn mate;
        if (end.series <= MAX_SERIES &&
            find_mate(&search->reply, &end, next, search->allowance, &mate)) {
            candidate->mate_length = mate.length;
        } else if (allowance_is_spent(search->allowance)) {
            return;
        } else {
            candidate->tested_width = next;
        }
    }
}

typedef bool Preference(const Candidate *a, const Candidate *b);

static bool is_more_promising(const Candidate *a, const Candidate *b) {
    return !a->mate_length != !b->mate_length ? !a->mate_length : a->value > b->value;
}

// Where every series allows mate, the one that was hardest to find is the best hope.
static bool is_better_proved(const Candidate *a, const Candidate *b) {
    if (!a->mate_length != !b->mate_length) {
        return !a->mate_length;
    }
    return a->tested_width != b->tested_width ? a->tested_width > b->tested_width
           : a->mate_length != b->mate_length ? a->mate_length > b->mate_length
                                              : a->value > b->value;
}

// NULL if there is no candidate.
static Candidate *best_by(const Baseline *search, Preference *is_preferred) {
    Candidate *best = NULL;
    for (guint i = 0; i < search->candidates->len; i++) {
        Candidate *candidate = search->candidates->pdata[i];
        best = !best || is_preferred(candidate, best) ? candidate : best;
    }
    return best;
}

static bool finds_safe_series(Baseline *search, int width) {
    Candidate *best;
    while ((best = best_by(search, is_more_promising)) && !best->mate_length) {
        test(search, best, width);
        if (!best->mate_length) {
            return true;
        }
    }
    return false;
}

static void choose(Baseline *search, Turn *turn) {
    for (int width = FIRST_WIDTH; allowance_spend(search->allowance);
         width = min_int(2 * width, MAX_BEAM_WIDTH)) {
        if (find_mate(&search->beam, &search->start, 2 * width, search->allowance, turn)) {
            return;
        }
        for (int beams = 0; beams < BEAMS_PER_ROUND; beams++) {
            add_candidates(search, beams == 0 ? width : max_int(FIRST_WIDTH, width / 4),
                           min_int(beams, MAX_CAUTION));
            if (finds_safe_series(search, width) || allowance_is_spent(search->allowance)) {
                break;
            }
        }
    }
    const Candidate *best = best_by(search, is_better_proved);
    *turn = best ? best->turn : *turn;
}

static void improve(void *context, const Position *position, Allowance *allowance, Turn *turn) {
    Baseline *search = context;
    search->start = series_board_of(position);
    search->allowance = allowance;
    search->random = (Random){position_key(position)};
    g_ptr_array_set_size(search->candidates, 0);
    choose(search, turn);
}

int main(void) {
    Baseline search = {.beam = lines_new(),
                       .reply = lines_new(),
                       .candidates = g_ptr_array_new_with_free_func(g_free)};
    int status =
        plain_uci_run(&(PlainEngine){"Baseline", .plays_only_series = true, improve, &search});
    lines_free(&search.beam);
    lines_free(&search.reply);
    g_ptr_array_unref(search.candidates);
    return status;
}
