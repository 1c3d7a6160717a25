// Writes a review into its game: see annotate_game in review.h. The last move of a turn carries its
// NAG, a remark in words, [%eval], and where there is more to say a command such as
//
//     [%review 1 mark=blunder before=win after=loss nag=4 better=c3b4,c5b4 added=2]
//
// which docs/formats.md describes. `nag` and `added` tell the next review what is not the user's.
// web/src/review/annotation.ts merges a review into the board's tree by the same rules.
#include <stdio.h>

#include "base/array.h"
#include "base/text.h"
#include "core/rules.h"
#include "notation/coordinates.h"
#include "study/review.h"

enum {
    LAST_MOVE_NAG = 6,      // those from 1 to this say how good a move is
    MAX_SHOWN_SCORE = 9999, // a series that allows mate scores far more
    VARIATION_MOVES = 10,   // where a turn is one move
};

static const uint8_t NAGS[] = {[MARK_INACCURACY] = 6, [MARK_MISTAKE] = 2, [MARK_BLUNDER] = 4};
static const char COMMAND[] = "[%review 1 ";

enum { THROWS_TO_LOSS, THROWS_TO_DRAW, UNSETTLED, MISSES_WIN, ALLOWS_MATE, REMARK_COUNT };

static const char *const REMARKS[REMARK_COUNT] = {
    [THROWS_TO_LOSS] = "Throws away a proved win, and loses.",
    [THROWS_TO_DRAW] = "Throws away a proved win, and draws.",
    [UNSETTLED] = "The position was a proved win; this move is not settled.",
    [MISSES_WIN] = "Misses a forced win.",
    [ALLOWS_MATE] = "Allows mate.",
};

// Cuts out each stretch that begins with `opening`: a whole command, or else just those words.
static void cut_text(Game *game, TextId id, const char *opening) {
    if (id == NO_TEXT) {
        return;
    }
    size_t length = strlen(opening);
    char *kept = game->text + id;
    for (const char *rest = kept; *rest;) {
        if (strncmp(rest, opening, length) != 0) {
            *kept++ = *rest++;
            continue;
        }
        rest += *opening == '[' ? strcspn(rest, "]") : length - 1;
        rest += *rest != '\0';
        rest += *rest == ' ';
    }
    kept -= kept > game->text + id && kept[-1] == ' ';
    *kept = '\0';
}

// The value of a field such as " nag=" in a command. It is empty if there is none.
static Word field_of(const char *command, const char *field) {
    const char *found = memmem(command, strcspn(command, "]"), field, strlen(field));
    const char *value = found ? found + strlen(field) : "";
    return (Word){value, (int)strcspn(value, " ]")};
}

static NodeId child_named(const Game *game, NodeId parent, Word move) {
    NodeId id = game->nodes[parent].first_child;
    while (id != NO_NODE && !word_is(move, coordinates_write(game->nodes[id].move).text)) {
        id = game->nodes[id].next_sibling;
    }
    return id;
}

// A move that is continued or annotated has become the user's.
static bool is_bare_leaf(const Game *game, NodeId id) {
    const GameNode *node = &game->nodes[id];
    return id != game->end && node->first_child == NO_NODE && node->nag_count == 0 &&
           node->clock_ms == NO_CLOCK && !*game_text(game, node->comment) &&
           !*game_text(game, node->preface);
}

// The node stays in the game's array, where nothing leads to it.
static void unlink_node(Game *game, NodeId id) {
    GameNode *parent = &game->nodes[game->nodes[id].parent];
    NodeId previous = NO_NODE;
    NodeId *link = &parent->first_child;
    while (*link != id) {
        previous = *link;
        link = &game->nodes[previous].next_sibling;
    }
    *link = game->nodes[id].next_sibling;
    parent->last_child = parent->last_child == id ? previous : parent->last_child;
}

// Removes the last `added` moves of a line from `node`, as far as they are still there and bare.
static void remove_line(Game *game, NodeId node, Word line, int added) {
    int depth = 0;
    int length = 0;
    for (const char *rest = line.text; rest < line.text + line.length; length++) {
        Word move = {rest, (int)strcspn(rest, ", ]")};
        rest += move.length + (rest[move.length] == ',');
        NodeId child = depth == length ? child_named(game, node, move) : NO_NODE;
        if (child != NO_NODE) {
            node = child;
            depth++;
        }
    }
    for (; depth > max_int(length - added, 0) && is_bare_leaf(game, node); depth--) {
        unlink_node(game, node);
        node = game->nodes[node].parent;
    }
}

static void remove_nag(GameNode *node, int nag) {
    uint8_t count = 0;
    for (int i = 0; i < node->nag_count; i++) {
        if (node->nags[i] != nag) {
            node->nags[count++] = node->nags[i];
        }
    }
    node->nag_count = count;
}

// Takes back what an earlier review wrote for the moves from `start` to `id`.
static void remove_verdict(Game *game, NodeId start, NodeId id) {
    GameNode *node = &game->nodes[id];
    const char *command = strstr(game_text(game, node->comment), COMMAND);
    if (!command) {
        return;
    }
    int number;
    if (word_to_number(field_of(command, " nag="), LAST_MOVE_NAG, &number)) {
        remove_nag(node, number);
    }
    if (word_to_number(field_of(command, " added="), MAX_SERIES, &number)) {
        remove_line(game, start, field_of(command, " better="), number);
    }
    cut_text(game, node->comment, COMMAND);
    cut_text(game, node->comment, EVAL_OPENING);
    for (int i = 0; i < REMARK_COUNT; i++) {
        cut_text(game, node->comment, REMARKS[i]);
    }
}

// What a review has put into the tree for one turn.
typedef struct Additions {
    bool has_nag;
    int line_length; // of the better line
    int new_moves;   // at its end
} Additions;

static bool add_mark(GameNode *node, ReviewMark mark) {
    for (int i = 0; i < node->nag_count; i++) {
        if (node->nags[i] > 0 && node->nags[i] <= LAST_MOVE_NAG) {
            return false;
        }
    }
    bool adds = mark != MARK_NONE && node->nag_count < MAX_NAGS;
    if (adds) {
        node->nags[node->nag_count++] = NAGS[mark];
    }
    return adds;
}

static bool has_line(const Game *game, NodeId parent, const Move *moves, int count) {
    const GameNode *nodes = game->nodes;
    for (NodeId id = nodes[parent].first_child; count > 0 && id != NO_NODE;
         id = nodes[id].next_sibling) {
        if (move_equals(nodes[id].move, *moves) && has_line(game, id, moves + 1, count - 1)) {
            return true;
        }
    }
    return count == 0;
}

// A series branches off where it first differs, and never prolongs the main line.
static bool add_better_line(Game *game, NodeId node, const ReviewStep *step, Additions *additions,
                            Error *error) {
    additions->line_length = review_better_length(step);
    if (has_line(game, node, step->best, additions->line_length)) {
        return true;
    }
    if (!step->position.rules->has_series) {
        additions->line_length = min_int(step->best_length, VARIATION_MOVES);
    }
    for (int i = 0; i < additions->line_length && node != game->end; i++) {
        NodeId known = child_named(game, node, word_of(coordinates_write(step->best[i]).text));
        if (known != NO_NODE) {
            node = known;
        } else if (game_add_move(game, node, step->best[i], &node, error)) {
            additions->new_moves++;
        } else {
            return false;
        }
    }
    return true;
}

static bool is_won_game(const ReviewStep *step) {
    return step->has_score && score_is_forced(step->score) && score_turns_to_end(step->score) == 0;
}

static bool allows_mate(const ReviewStep *step) {
    return step->position.rules->has_series && step[1].has_score &&
           step[1].score == MATE_SCORE - 1 && step[1].position.side != step->position.side;
}

static bool add_remarks(Game *game, TextId *comment, const ReviewStep *step, Error *error) {
    bool throws_win = review_throws_win(step);
    const bool applies[REMARK_COUNT] = {
        [THROWS_TO_LOSS] = throws_win && review_verdict_after(step) == VERDICT_LOSS,
        [THROWS_TO_DRAW] = throws_win && review_verdict_after(step) == VERDICT_DRAW,
        [UNSETTLED] = step->is_unsettled,
        [MISSES_WIN] = step->misses_win && !throws_win,
        [ALLOWS_MATE] = allows_mate(step),
    };
    for (int i = 0; i < REMARK_COUNT; i++) {
        if (applies[i] && !strstr(game_text(game, *comment), REMARKS[i]) &&
            !game_append_text(game, comment, word_of(REMARKS[i]), error)) {
            return false;
        }
    }
    return true;
}

static void write_moves(TextBuffer *out, const char *field, const Move *moves, int count) {
    for (int i = 0; i < count; i++) {
        text_add_format(out, "%s%s", i == 0 ? field : ",", coordinates_write(moves[i]).text);
    }
}

static void write_verdict(TextBuffer *out, const char *field, Verdict verdict) {
    if (verdict != VERDICT_UNKNOWN) {
        text_add_format(out, "%s%s", field, verdict_name(verdict));
    }
}

// The mate that the engine found after the move `last`, or else the one that ended the game.
static void write_mate(TextBuffer *out, const Game *game, NodeId last, const ReviewStep *next) {
    if (next->best_wins) {
        write_moves(out, " mate=", next->best, next->best_turn_length);
        return;
    }
    const GameNode *nodes = game->nodes;
    for (NodeId id = nodes[last].first_child; id != NO_NODE; id = nodes[id].first_child) {
        write_moves(out, nodes[id].parent == last ? " mate=" : ",", &nodes[id].move, 1);
    }
}

static void write_command(TextBuffer *out, const Game *game, NodeId last, const ReviewStep *step,
                          const Additions *additions) {
    const ReviewStep *next = step + 1;
    text_add_format(out, "%smark=%s", COMMAND,
                    step->mark == MARK_NONE ? "none" : mark_name(step->mark));
    write_verdict(out, " before=", step->verdict);
    write_verdict(out, " after=",
                  !is_won_game(next)                                ? review_verdict_after(step)
                  : review_score_for(next, step->position.side) > 0 ? VERDICT_WIN
                                                                    : VERDICT_LOSS);
    if (additions->has_nag) {
        text_add_format(out, " nag=%d", NAGS[step->mark]);
    }
    write_moves(out, " better=", step->best, additions->line_length);
    if (additions->new_moves > 0) {
        text_add_format(out, " added=%d", additions->new_moves);
    }
    if (allows_mate(step)) {
        write_mate(out, game, last, next);
    }
    text_add_char(out, ']');
}

static bool add_command(Game *game, NodeId last, const ReviewStep *step, const Additions *additions,
                        Error *error) {
    TextBuffer text = {0};
    write_command(&text, game, last, step, additions);
    bool is_added = (!text.has_failed || FAIL_MEMORY(error)) &&
                    game_append_text(game, &game->nodes[last].comment, word_of(text.chars), error);
    free(text.chars);
    return is_added;
}

static bool add_evaluation(Game *game, TextId *comment, const ReviewStep *step, Error *error) {
    int score = review_score_for(step, WHITE);
    bool is_mate = score_is_forced(score);
    int size = is_mate ? score_turns_to_end(score) : min_int(abs(score), MAX_SHOWN_SCORE);
    return game_append_eval(game, comment, is_mate, score < 0 ? -size : size, error);
}

static bool annotate_turn(Game *game, NodeId start, NodeId last, const ReviewStep *step,
                          Error *error) {
    // A series that was unfinished when it was judged has its verdict on an earlier move.
    for (NodeId id = last; id != start; id = game->nodes[id].parent) {
        remove_verdict(game, start, id);
    }
    Additions additions = {.has_nag = add_mark(&game->nodes[last], step->mark)};
    if (!add_better_line(game, start, step, &additions, error)) {
        return false;
    }
    TextId *comment = &game->nodes[last].comment;
    cut_text(game, *comment, EVAL_OPENING);
    // "#0" cannot say who has won, so the command does.
    const ReviewStep *next = step + 1;
    bool has_evaluation = next->has_score && !is_won_game(next);
    bool has_command =
        step->mark != MARK_NONE || step->is_unsettled || allows_mate(step) || is_won_game(next);
    return add_remarks(game, comment, step, error) &&
           (!has_command || add_command(game, last, step, &additions, error)) &&
           (!has_evaluation || add_evaluation(game, comment, next, error));
}

bool annotate_game(Game *game, const Review *review, Error *error) {
    NodeId last = ROOT_NODE;
    for (const ReviewStep *step = review->steps; step + 1 < review->steps + review->count; step++) {
        NodeId start = last;
        for (size_t ply = step->ply; ply < step[1].ply; ply++) {
            last = game->nodes[last].first_child;
        }
        bool is_judged = step[1].has_score || review_throws_win(step);
        if (is_judged && !annotate_turn(game, start, last, step, error)) {
            return false;
        }
    }
    return true;
}
