// Writes a review into its game: see annotate_game in review.h.
#include <stdio.h>

#include "core/rules.h"
#include "study/review.h"

enum {
    LAST_MOVE_NAG = 6,      // those from 1 to this say how good a move is
    MAX_SHOWN_SCORE = 9999, // a series that allows mate scores far more
    VARIATION_MOVES = 10,   // where a turn is one move
};

static const uint8_t NAGS[] = {[MARK_INACCURACY] = 6, [MARK_MISTAKE] = 2, [MARK_BLUNDER] = 4};
static const char EVALUATION[] = "[%eval ";

static void drop_evaluations(Game *game, TextId id) {
    if (id == NO_TEXT) {
        return;
    }
    char *kept = game->text + id;
    for (const char *rest = kept; *rest;) {
        if (strncmp(rest, EVALUATION, strlen(EVALUATION)) != 0) {
            *kept++ = *rest++;
            continue;
        }
        rest += strcspn(rest, "]");
        rest += *rest == ']';
        rest += *rest == ' ';
    }
    kept -= kept > game->text + id && kept[-1] == ' ';
    *kept = '\0';
}

static bool add_evaluation(Game *game, TextId *comment, const ReviewStep *step, Error *error) {
    int score = review_score_for(step, WHITE);
    char text[32];
    if (score_is_forced(score)) {
        snprintf(text, sizeof text, "%s#%s%d]", EVALUATION, score < 0 ? "-" : "",
                 score_turns_to_end(step->score));
    } else {
        snprintf(text, sizeof text, "%s%.2f]", EVALUATION,
                 clamp_int(score, -MAX_SHOWN_SCORE, MAX_SHOWN_SCORE) / 100.0);
    }
    return game_append_text(game, comment, word_of(text), error);
}

static void add_mark(GameNode *node, ReviewMark mark) {
    for (int i = 0; i < node->nag_count; i++) {
        if (node->nags[i] > 0 && node->nags[i] <= LAST_MOVE_NAG) {
            return;
        }
    }
    if (mark != MARK_NONE && node->nag_count < MAX_NAGS) {
        node->nags[node->nag_count++] = NAGS[mark];
    }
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

static bool add_better_line(Game *game, NodeId node, const ReviewStep *step, Error *error) {
    if (has_line(game, node, step->best, review_better_length(step))) {
        return true;
    }
    int length = step->position.rules->has_series ? step->best_turn_length
                                                  : min_int(step->best_length, VARIATION_MOVES);
    for (int i = 0; i < length; i++) {
        if (!game_add_move(game, node, step->best[i], &node, error)) {
            return false;
        }
    }
    return true;
}

// NULL if there is nothing to say.
static const char *remark_on(const ReviewStep *step) {
    if (review_throws_win(step)) {
        return review_verdict_after(step) == VERDICT_DRAW ? "Throws away a proved win, and draws."
                                                          : "Throws away a proved win, and loses.";
    }
    if (step->is_unsettled) {
        return "The position was a proved win; this move is not settled.";
    }
    return step->misses_win ? "Misses a forced win." : NULL;
}

static bool annotate_last_move(Game *game, GameNode *node, const ReviewStep *step,
                               const ReviewStep *next, Error *error) {
    add_mark(node, step->mark);
    drop_evaluations(game, node->comment);
    const char *remark = remark_on(step);
    bool adds_words = remark && !strstr(game_text(game, node->comment), remark);
    // "#0" cannot say who has won, and readers guess that it is the side that moved.
    bool has_evaluation =
        next->has_score && !(score_is_forced(next->score) && score_turns_to_end(next->score) == 0);
    return (!adds_words || game_append_text(game, &node->comment, word_of(remark), error)) &&
           (!has_evaluation || add_evaluation(game, &node->comment, next, error));
}

bool annotate_game(Game *game, const Review *review, Error *error) {
    NodeId node = ROOT_NODE;
    for (size_t i = 1; i < review->count; i++) {
        const ReviewStep *step = &review->steps[i - 1];
        const ReviewStep *next = &review->steps[i];
        if (!add_better_line(game, node, step, error)) {
            return false;
        }
        for (size_t ply = step->ply; ply < next->ply; ply++) {
            node = game->nodes[node].first_child;
        }
        bool is_judged = next->has_score || review_throws_win(step);
        if (is_judged && !annotate_last_move(game, &game->nodes[node], step, next, error)) {
            return false;
        }
    }
    return true;
}
