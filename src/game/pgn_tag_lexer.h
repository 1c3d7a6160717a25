// The part of the PGN lexer that reads [Name "value"].
#pragma once

#include "game/pgn_lexer.h"

// Whether a tag begins here, as against other text in brackets.
bool pgn_is_at_tag(PgnSource *source);

// Reads from the opening bracket. A bad tag takes the rest of its line with it.
TokenKind pgn_lex_tag(PgnLexer *lexer);
