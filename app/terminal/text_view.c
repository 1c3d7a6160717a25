#include "terminal/text_view.h"

#include <stdio.h>

#include "notation/san.h"

enum { LINE_WIDTH = 79 };

static Language move_language;

void print_moves_in(Language language) {
    move_language = language;
}

static void print_wrapped(const char *heading, char *const *words) {
    size_t column = (size_t)printf("%s", heading);
    for (; *words; words++) {
        if (column + 1 + strlen(*words) > LINE_WIDTH) {
            printf("\n ");
            column = 1;
        }
        column += (size_t)printf(" %s", *words);
    }
    putchar('\n');
}

static int compare_words(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static GStrv write_moves(Position position, const Move *moves, int count, bool are_played,
                         Error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i < count; i++) {
        MoveText san;
        if (!san_write(&position, moves[i], &san, error)) {
            return NULL;
        }
        language_translate(move_language, &san);
        g_strv_builder_add(words, san.text);
        if (are_played) {
            position.rules->play(&position, moves[i]);
        }
    }
    return g_strv_builder_end(words);
}

GStrv legal_moves_in_san(const Position *position, Error *error) {
    MoveList legal;
    if (!position_moves(position, NO_SQUARE, &legal, error)) {
        return NULL;
    }
    GStrv words = write_moves(*position, legal.moves, legal.count, false, error);
    if (words) {
        qsort(words, (size_t)legal.count, sizeof *words, compare_words);
    }
    return words;
}

bool print_legal_moves(const Position *position, Error *error) {
    g_auto(GStrv) words = legal_moves_in_san(position, error);
    if (words) {
        g_autofree char *heading = g_strdup_printf("Legal moves (%u):", g_strv_length(words));
        print_wrapped(words[0] ? heading : "There is no legal move.", words);
    }
    return words != NULL;
}

bool print_line(const char *heading, const Position *start, const Move *moves, int count,
                Error *error) {
    g_auto(GStrv) words = write_moves(*start, moves, count, true, error);
    if (words) {
        print_wrapped(heading, words);
    }
    return words != NULL;
}

void print_turn(const Position *position) {
    printf("%s to move: ", color_name(position->side));
    if (position->rules->has_series) {
        printf("move %d of %d", position->played + 1, position->number);
    } else {
        printf("move %d", position->number);
    }
    puts(position->rules->in_check(position) ? ", in check" : "");
}

void print_outcome(Outcome outcome) {
    printf("%s: %s %s\n", result_text(outcome.result), result_phrase(outcome.result),
           reason_phrase(outcome.reason));
}
