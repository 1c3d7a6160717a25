#include "baseline_beam.h"

#include <glib.h>

#include "base/random.h"

enum { MAX_LINKS = 1 << 21, SEEN_PER_LINE = 16 };

static Line *new_lines(void) {
    Line *lines = aligned_alloc(_Alignof(Line), MAX_BEAM_WIDTH * sizeof *lines);
    if (!lines) {
        g_error("out of memory");
    }
    return lines;
}

Lines lines_new(void) {
    return (Lines){.lines = new_lines(),
                   .earlier = new_lines(),
                   .choices = g_new(Choice, 2 * MAX_BEAM_WIDTH),
                   .seen = g_new0(uint64_t, SEEN_PER_LINE * MAX_BEAM_WIDTH),
                   .links = g_new(Link, MAX_LINKS)};
}

void lines_free(Lines *beam) {
    free(beam->lines);
    free(beam->earlier);
    g_free(beam->choices);
    g_free(beam->seen);
    g_free(beam->links);
}

void lines_start(Lines *beam, const SeriesBoard *board, const Weights *weights, int width,
                 Allowance *allowance) {
    beam->weights = weights;
    beam->allowance = allowance;
    beam->player = board->side;
    beam->width = min_int(width, min_int(MAX_BEAM_WIDTH, MAX_LINKS / series_moves_left(board)));
    beam->lines[0] = (Line){.board = *board, .link = NO_LINK};
    beam->count = 1;
    beam->link_count = 0;
}

// Hoare's selection: brings the best `wanted` to the front, with the least of them last.
static void select_best(Choice *choices, int count, int wanted) {
    int last = wanted - 1;
    for (int low = 0, high = count - 1; low < high;) {
        int pivot = choices[last].rank;
        int i = low;
        int j = high;
        while (i <= j) {
            if (choices[i].rank > pivot) {
                i++;
            } else if (choices[j].rank < pivot) {
                j--;
            } else {
                Choice worse = choices[i];
                choices[i++] = choices[j];
                choices[j--] = worse;
            }
        }
        low = j < last ? i : low;
        high = last < i ? j : high;
    }
}

static void prune_choices(Lines *beam) {
    if (beam->choice_count > beam->width) {
        select_best(beam->choices, beam->choice_count, beam->width);
        beam->choice_count = beam->width;
        beam->least_rank = beam->choices[beam->width - 1].rank + 1;
    }
}

// The salt changes with each move, which empties the table without clearing it.
static void offer(Lines *beam, Choice choice) {
    uint64_t *slot = &beam->seen[random_scale(choice.key, SEEN_PER_LINE * beam->width)];
    if (*slot == choice.key + beam->salt) {
        return;
    }
    *slot = choice.key + beam->salt;
    beam->choices[beam->choice_count++] = choice;
    if (beam->choice_count == 2 * beam->width) {
        prune_choices(beam);
    }
}

static uint64_t key_of(Piece piece, Square square) {
    return piece == NO_PIECE ? 0 : random_mix((uint64_t)piece * SQUARE_COUNT + (uint64_t)square);
}

static void offer_moves(Lines *beam, int index, const MoveSet *set, bool are_checks) {
    const Line *line = &beam->lines[index];
    const Weights *weights = beam->weights;
    int score = line->score + (are_checks ? weights->check : 0);
    MoveCursor cursor = move_cursor_of(&line->board, set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        Piece leaving = piece_of(beam->player, series_role_at(&line->board, move.from));
        Piece arriving = move.promotion ? piece_of(beam->player, move.promotion) : leaving;
        Piece victim = series_piece_at(&line->board, move.to);
        int rank = score + weights->of[arriving][move.to] - weights->of[leaving][move.from] -
                   weights->of[victim][move.to];
        if (rank >= beam->least_rank) {
            uint64_t key = line->key ^ key_of(leaving, move.from) ^ key_of(arriving, move.to) ^
                           key_of(victim, move.to);
            offer(beam, (Choice){rank, index, key, move, are_checks});
        }
    }
}

static void offer_line(Lines *beam, int index) {
    const Line *line = &beam->lines[index];
    if (line->board.side != beam->player) {
        offer(beam, (Choice){line->score, index, line->key});
        return;
    }
    ChessMoves moves;
    series_chess_moves(&line->board, &moves);
    offer_moves(beam, index, &moves.quiet, false);
    if (beam->weights->allows_checks &&
        (series_is_last_move(&line->board) ||
         line->board.rules->early_check == EARLY_CHECK_ENDS_SERIES)) {
        offer_moves(beam, index, &moves.checks, true);
    }
}

static void turn_over(Lines *beam, int count) {
    Line *earlier = beam->lines;
    beam->lines = beam->earlier;
    beam->earlier = earlier;
    beam->count = count;
}

void lines_extend(Lines *beam) {
    beam->choice_count = 0;
    beam->least_rank = INT_MIN;
    beam->salt++;
    for (int i = 0; i < beam->count && allowance_spend(beam->allowance); i++) {
        offer_line(beam, i);
    }
    prune_choices(beam);
    turn_over(beam, beam->choice_count);
    for (int i = 0; i < beam->count && allowance_spend(beam->allowance); i++) {
        const Choice *choice = &beam->choices[i];
        Line *line = &beam->lines[i];
        *line = beam->earlier[choice->line];
        if (line->board.side == beam->player) {
            series_play(&line->board, choice->move, choice->gives_check);
            beam->links[beam->link_count] = (Link){line->link, choice->move};
            line->link = beam->link_count++;
            line->key = choice->key;
            line->score = choice->rank;
        }
    }
    beam->count = allowance_is_spent(beam->allowance) ? 0 : beam->count;
}

void lines_narrow(Lines *beam, int count) {
    if (beam->count > count) {
        select_best(beam->choices, beam->count, count);
        turn_over(beam, count);
        for (int i = 0; i < count; i++) {
            beam->lines[i] = beam->earlier[beam->choices[i].line];
        }
    }
}

void lines_finish(Lines *beam, int count) {
    for (int left = series_moves_left(&beam->lines[0].board); left > 0; left--) {
        lines_extend(beam);
    }
    for (int i = 0; i < beam->count; i++) {
        beam->choices[i] = (Choice){beam->lines[i].score, i};
    }
    lines_narrow(beam, count);
}

void lines_trace(const Lines *beam, const Line *line, Turn *turn) {
    turn->length = 0;
    for (int link = line->link; link != NO_LINK; link = beam->links[link].previous) {
        turn->length++;
    }
    for (int link = line->link, i = turn->length; i-- > 0; link = beam->links[link].previous) {
        turn->moves[i] = beam->links[link].move;
    }
}
