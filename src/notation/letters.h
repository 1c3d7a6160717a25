// Piece letters in English, Italian and German. Only R has two meanings: rook, and Italian king.
#pragma once

#include "base/error.h"
#include "notation/coordinates.h"

typedef enum Language { ANY_LANGUAGE, ENGLISH, ITALIAN, GERMAN, LANGUAGE_COUNT } Language;

// What the piece letters read so far reveal about a game's language. It starts zeroed.
typedef struct Letters {
    Language chosen;
    unsigned ruled_out; // a bit for each language that lacks one of the letters
    bool has_r;
} Letters;

// Reads a language's name or its two-letter code. NULL is ANY_LANGUAGE.
bool language_read(const char *name, Language *language, Error *error);

// Rewrites English SAN in a language's letters.
void language_translate(Language language, MoveText *san);

// The chosen language, or else the first that has every letter so far, or else English.
Language letters_language(const Letters *letters);

// The piece that a letter of either case names, or NO_ROLE. It takes note of the letter.
Role letters_take(Letters *letters, char letter);

// Fails if an R has been read among letters that leave its meaning in doubt.
bool letters_check(const Letters *letters, Error *error);
