// A game as PGN knows it: tags, and a tree of moves with comments, clocks and NAGs.
#pragma once

#include "base/words.h"
#include "core/history.h"

typedef uint32_t NodeId;

// An offset into the game's text. NO_TEXT reads as "".
typedef uint32_t TextId;

// The root is nobody's child or sibling, so its id also means "none" there.
enum { ROOT_NODE = 0, NO_NODE = 0, NO_TEXT = 0, NO_CLOCK = -1 };

typedef struct GameNode {
    Move move; // that leads here
    uint8_t nag_count;
    uint8_t nags[MAX_NAGS];
    NodeId parent;
    NodeId first_child; // continues the line; its siblings are variations
    NodeId last_child;
    NodeId next_sibling;
    TextId preface; // the comment before a variation's first move
    TextId comment;
    int64_t clock_ms; // the mover's time after the move
} GameNode;

typedef struct GameTag {
    TextId name;
    TextId value;
} GameTag;

// A zeroed Game may be started or freed.
typedef struct Game {
    History main_line;
    NodeId end;      // of the main line
    Result declared; // by the record, which may differ from the board
    GameNode *nodes;
    size_t node_count;
    size_t node_capacity;
    char *text;
    size_t text_size;
    size_t text_capacity;
    GameTag tags[MAX_TAGS];
    int tag_count;
    // Whether a tag marks it as a chapter of a study, whose PGN is not wrapped. Its comments keep
    // their line breaks, and those on one move are joined with a blank line between them.
    bool is_chapter;
} Game;

// Removes all tags and moves, and begins at `start`. Memory is kept for reuse.
bool game_start(Game *game, const Position *start, Error *error);

void game_free(Game *game);

// Adds a legal move after `parent`, as a variation if the line already goes on.
bool game_add_move(Game *game, NodeId parent, Move move, NodeId *added, Error *error);

// Adds a legal move to the main line.
bool game_play(Game *game, Move move, Error *error);

// Keeps the first `count` moves of the main line, drops all that follows, and declares no result.
void game_truncate(Game *game, size_t count);

// The result to write: the board's if the game has ended there, and otherwise the declared one. A
// stalemate that is declared as FICS scores it keeps that result, and a chapter keeps its "*".
bool game_written_result(const Game *game, Result *result, Error *error);

static inline const char *game_text(const Game *game, TextId id) {
    return id == NO_TEXT ? "" : game->text + id;
}

// Adds words to a comment, after a space or a blank line if it has some already.
bool game_append_text(Game *game, TextId *id, Word words, Error *error);

// How a comment's commands begin: [%clk h:mm:ss], and [%eval] in pawns or as #MOVES, for White.
#define CLOCK_OPENING "[%clk "
#define EVAL_OPENING "[%eval "

// Adds [%eval] to a comment, from White's moves to mate or centipawns.
bool game_append_eval(Game *game, TextId *id, bool is_mate, int for_white, Error *error);

// A chapter's PGN has this full-width brace for a } inside a comment, which would end it.
#define WIDE_BRACE "｝"

// Adds a comment to a node. A clock command is cut out of `comment`, and becomes the node's clock.
bool game_add_comment(Game *game, NodeId id, char *comment, Error *error);

// The value of a tag, whose name may be in any letter case, or NULL.
const char *game_tag(const Game *game, const char *name);

// Adds a tag, even if one of that name exists.
bool game_add_tag(Game *game, Word name, Word value, Error *error);

// Adds a tag or replaces its value.
bool game_set_tag(Game *game, const char *name, const char *value, Error *error);
