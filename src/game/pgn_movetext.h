// Builds a game's tree from the tokens of its movetext.
#pragma once

#include "game/game.h"
#include "game/pgn_lexer.h"
#include "notation/move_reader.h"

// The main line, or a variation that is still open.
typedef struct PgnLine {
    NodeId node;
    bool has_move;
    Numbering numbering;
    Position position;
    Position before_move;
} PgnLine;

typedef struct PgnMovetext {
    Game *game;
    Letters letters;
    TextId preface; // waits for a variation's first move
    int depth;
    PgnLine lines[MAX_NESTING + 1];
} PgnMovetext;

void pgn_movetext_start(PgnMovetext *movetext, Game *game, Language language);

// Applies the lexer's token. On failure the lexer's `fault` has the cause.
bool pgn_movetext_take(PgnMovetext *movetext, PgnLexer *lexer);

// Adds a comment to a node. A clock command in it becomes the node's clock.
bool pgn_add_comment(Game *game, NodeId id, char *comment, Error *error);
