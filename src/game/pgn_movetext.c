#include "game/pgn_movetext.h"

#include "core/rules.h"
#include "game/clock_text.h"

void pgn_movetext_start(PgnMovetext *movetext, Game *game, Language language) {
    movetext->game = game;
    movetext->letters = (Letters){language};
    movetext->preface = NO_TEXT;
    movetext->depth = 0;
    movetext->lines[0] = (PgnLine){.node = ROOT_NODE, .position = game->main_line.start};
}

bool pgn_add_comment(Game *game, NodeId id, char *comment, Error *error) {
    GameNode *node = &game->nodes[id];
    if (node->clock_ms == NO_CLOCK) {
        clock_text_take(comment, &node->clock_ms);
    }
    return game_append_text(game, &node->comment, word_of(comment), error);
}

static bool take_move(PgnMovetext *movetext, PgnLine *line, Word word, Error *error) {
    if (!numbering_take_move(&line->numbering, &line->position, word, error)) {
        return false;
    }
    Move move;
    if (!move_read_in(&line->position, word, &movetext->letters, &move, error) ||
        !game_add_move(movetext->game, line->node, move, &line->node, error)) {
        return numbering_locate(&line->position, word, error);
    }
    movetext->game->nodes[line->node].preface = movetext->preface;
    movetext->preface = NO_TEXT;
    line->has_move = true;
    line->before_move = line->position;
    line->position.rules->play(&line->position, move);
    return true;
}

static bool take_nag(GameNode *node, int nag, Error *error) {
    if (node->nag_count == MAX_NAGS) {
        return FAIL(error, "a move has at most %d NAGs", MAX_NAGS);
    }
    node->nags[node->nag_count++] = (uint8_t)nag;
    return true;
}

static bool open_variation(PgnMovetext *movetext, const PgnLine *line, Error *error) {
    if (!line->has_move) {
        return FAIL(error, "a variation must follow the move that it replaces");
    }
    if (movetext->depth == MAX_NESTING) {
        return FAIL(error, "variations are nested more than %d deep", MAX_NESTING);
    }
    movetext->lines[++movetext->depth] =
        (PgnLine){.node = movetext->game->nodes[line->node].parent, .position = line->before_move};
    return true;
}

// The comment of a variation without moves goes to the move before it.
static bool close_variation(PgnMovetext *movetext, PgnLexer *lexer) {
    if (movetext->depth == 0) {
        return FAIL(&lexer->fault, "a ) closes no variation");
    }
    NodeId node = movetext->lines[--movetext->depth].node;
    const char *preface = game_text(movetext->game, movetext->preface);
    *(char *)mempcpy(lexer->text, preface, strnlen(preface, MAX_COMMENT)) = '\0';
    movetext->preface = NO_TEXT;
    return pgn_add_comment(movetext->game, node, lexer->text, &lexer->fault);
}

bool pgn_movetext_take(PgnMovetext *movetext, PgnLexer *lexer) {
    const Token *token = &lexer->token;
    Game *game = movetext->game;
    PgnLine *line = &movetext->lines[movetext->depth];
    bool opens_variation = movetext->depth > 0 && !line->has_move;
    switch (token->kind) {
    case TOKEN_MOVE:
        return take_move(movetext, line, token->word, &lexer->fault);
    case TOKEN_NUMBER:
        return numbering_take_number(&line->numbering, &line->position, token->number,
                                     &lexer->fault);
    case TOKEN_COMMENT:
        return opens_variation
                   ? game_append_text(game, &movetext->preface, token->word, &lexer->fault)
                   : pgn_add_comment(game, line->node, lexer->text, &lexer->fault);
    case TOKEN_NAG:
        return opens_variation || take_nag(&game->nodes[line->node], token->number, &lexer->fault);
    case TOKEN_OPEN:
        return open_variation(movetext, line, &lexer->fault);
    case TOKEN_CLOSE:
        return close_variation(movetext, lexer);
    default:
        return token->kind != TOKEN_BAD;
    }
}
