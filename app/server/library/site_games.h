// Enters the games that were played on the site into the libraries of their players.
//
// The site's database is the record of what has been played, and the library notes each game that
// it takes, in the same transaction. Each start compares the two, so a crash between the end of a
// game and its entry loses nothing.
#pragma once

#include "library/library.h"

typedef struct SiteGames SiteGames;

// It only reads the database, on a connection of its own.
SiteGames *site_games_open(const char *database_path, const char *site_url, Error *error);

void site_games_close(SiteGames *games);

// Enters what has been finished by now. Any thread may call this. A failure is printed, and the
// next call tries again.
void site_games_enter(SiteGames *games, Library *library);
