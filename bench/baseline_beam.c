#include "baseline_beam.h"

#include <glib.h>

#include "base/random.h"

enum { MAX_LINKS = 1 << 21, SEEN_PER_LINE = 16 };

static BeamLine *new_lines(void) {
    BeamLine *lines = aligned_alloc(_Alignof(BeamLine), MAX_BEAM_WIDTH * sizeof *lines);
    if (!lines) {
        g_error("out of memory");
    }
    return lines;
}

LineBeam lines_new(void) {
    return (LineBeam){.lines = new_lines(),
                      .earlier = new_lines(),
                      .extensions = g_new(Extension, 2 * MAX_BEAM_WIDTH),
                      .seen = g_new0(uint64_t, SEEN_PER_LINE * MAX_BEAM_WIDTH),
                      .links = g_new(MoveLink, MAX_LINKS)};
}

void lines_free(LineBeam *beam) {
    free(beam->lines);
    free(beam->earlier);
    g_free(beam->extensions);
    g_free(beam->seen);
    g_free(beam->links);
}

void lines_start(LineBeam *beam, const SeriesBoard *board, const BaselineTable *table, int width,
                 Allowance *allowance) {
    beam->table = table;
    beam->allowance = allowance;
    beam->player = board->side;
    beam->width = min_int(width, min_int(MAX_BEAM_WIDTH, MAX_LINKS / series_moves_left(board)));
    beam->lines[0] = (BeamLine){.board = *board, .link = NO_LINK};
    beam->count = 1;
    beam->link_count = 0;
}

// Quickselect: brings the best `wanted` to the front, with the least of them last.
static void select_best(Extension *extensions, int count, int wanted) {
    int last = wanted - 1;
    for (int low = 0, high = count - 1; low < high;) {
        int pivot = extensions[last].rank;
        int i = low;
        int j = high;
        while (i <= j) {
            if (extensions[i].rank > pivot) {
                i++;
            } else if (extensions[j].rank < pivot) {
                j--;
            } else {
                Extension worse = extensions[i];
                extensions[i++] = extensions[j];
                extensions[j--] = worse;
            }
        }
        low = j < last ? i : low;
        high = last < i ? j : high;
    }
}

static void prune_extensions(LineBeam *beam) {
    if (beam->extension_count > beam->width) {
        select_best(beam->extensions, beam->extension_count, beam->width);
        beam->extension_count = beam->width;
        beam->least_rank = beam->extensions[beam->width - 1].rank + 1;
    }
}

// The salt changes with each move, which empties the table without clearing it.
static void offer(LineBeam *beam, Extension extension) {
    uint64_t *slot = &beam->seen[random_scale(extension.key, SEEN_PER_LINE * beam->width)];
    if (*slot == extension.key + beam->salt) {
        return;
    }
    *slot = extension.key + beam->salt;
    beam->extensions[beam->extension_count++] = extension;
    if (beam->extension_count == 2 * beam->width) {
        prune_extensions(beam);
    }
}

static uint64_t key_of(Piece piece, Square square) {
    return piece == NO_PIECE ? 0 : random_mix((uint64_t)piece * SQUARE_COUNT + (uint64_t)square);
}

static void offer_moves(LineBeam *beam, int index, const MoveSet *set, bool are_checks) {
    const BeamLine *line = &beam->lines[index];
    const BaselineTable *table = beam->table;
    int score = line->score + (are_checks ? table->check : 0);
    MoveCursor cursor = move_cursor_of(&line->board, set);
    for (Move move; move_cursor_next(&cursor, &move);) {
        Piece leaving = piece_of(beam->player, series_role_at(&line->board, move.from));
        Piece arriving = move.promotion ? piece_of(beam->player, move.promotion) : leaving;
        Piece victim = series_piece_at(&line->board, move.to);
        int rank = score + table->of[arriving][move.to] - table->of[leaving][move.from] -
                   table->of[victim][move.to];
        if (rank >= beam->least_rank) {
            uint64_t key = line->key ^ key_of(leaving, move.from) ^ key_of(arriving, move.to) ^
                           key_of(victim, move.to);
            offer(beam, (Extension){rank, index, key, move, are_checks});
        }
    }
}

static void offer_line(LineBeam *beam, int index) {
    const BeamLine *line = &beam->lines[index];
    if (line->board.side != beam->player) {
        offer(beam, (Extension){line->score, index, line->key});
        return;
    }
    ChessMoves moves;
    series_chess_moves(&line->board, &moves);
    offer_moves(beam, index, &moves.quiet, false);
    if (beam->table->allows_checks && (series_is_last_move(&line->board) ||
                                       line->board.rules->early_check == EARLY_CHECK_ENDS_SERIES)) {
        offer_moves(beam, index, &moves.checks, true);
    }
}

static void swap_layers(LineBeam *beam, int count) {
    BeamLine *earlier = beam->lines;
    beam->lines = beam->earlier;
    beam->earlier = earlier;
    beam->count = count;
}

void lines_extend(LineBeam *beam) {
    beam->extension_count = 0;
    beam->least_rank = INT_MIN;
    beam->salt++;
    for (int i = 0; i < beam->count && allowance_spend(beam->allowance); i++) {
        offer_line(beam, i);
    }
    prune_extensions(beam);
    swap_layers(beam, beam->extension_count);
    for (int i = 0; i < beam->count && allowance_spend(beam->allowance); i++) {
        const Extension *extension = &beam->extensions[i];
        BeamLine *line = &beam->lines[i];
        *line = beam->earlier[extension->line];
        if (line->board.side == beam->player) {
            series_play(&line->board, extension->move, extension->gives_check);
            beam->links[beam->link_count] = (MoveLink){line->link, extension->move};
            line->link = beam->link_count++;
            line->key = extension->key;
            line->score = extension->rank;
        }
    }
    beam->count = allowance_is_spent(beam->allowance) ? 0 : beam->count;
}

void lines_narrow(LineBeam *beam, int count) {
    if (beam->count > count) {
        select_best(beam->extensions, beam->count, count);
        swap_layers(beam, count);
        for (int i = 0; i < count; i++) {
            beam->lines[i] = beam->earlier[beam->extensions[i].line];
        }
    }
}

void lines_finish(LineBeam *beam, int count) {
    for (int left = series_moves_left(&beam->lines[0].board); left > 0; left--) {
        lines_extend(beam);
    }
    for (int i = 0; i < beam->count; i++) {
        beam->extensions[i] = (Extension){beam->lines[i].score, i};
    }
    lines_narrow(beam, count);
}

void lines_trace(const LineBeam *beam, const BeamLine *line, Turn *turn) {
    turn->length = 0;
    for (int link = line->link; link != NO_LINK; link = beam->links[link].previous) {
        turn->length++;
    }
    for (int link = line->link, i = turn->length; i-- > 0; link = beam->links[link].previous) {
        turn->moves[i] = beam->links[link].move;
    }
}
