// Reads the rows of games and players.
#include "library/segment.h"

typedef struct GameLoader {
    const LibraryView *view;
    int64_t own; // the owner's collection
    const Position *position;
    LibraryGame *summary;
    Game *game;
    bool is_damaged;
    StartCache start;
} GameLoader;

static void read_game(sqlite3_stmt *row, void *context) {
    enum { ID, COLLECTION, MOMENT, RESULT, SPEED, NAMES, ELOS = 7, SITE = 9, SEATS, LINE, NOTES };
    GameLoader *loader = context;
    PackedLine line;
    loader->is_damaged =
        !record_unpack_line(unpacker_of_column(row, LINE), &loader->start, &line) ||
        (loader->game && !record_unpack_game(&line, unpacker_of_column(row, NOTES), loader->game));
    if (loader->is_damaged) {
        return;
    }
    LibraryGame *summary = loader->summary;
    *summary = (LibraryGame){
        .id = sqlite3_column_int64(row, ID),
        .rules = line.start->rules,
        .result = (Result)(sqlite3_column_int(row, RESULT) & 3),
        .moment = sqlite3_column_int64(row, MOMENT),
        .speed = (Speed)clamp_int(sqlite3_column_int(row, SPEED), 0, SPEED_CORRESPONDENCE),
        .plies = line.count,
        .ply = loader->position ? packed_line_find(&line, transposition_key(loader->position)) : -1,
        .is_own = sqlite3_column_int64(row, COLLECTION) == loader->own,
        .seats = (unsigned)sqlite3_column_int(row, SEATS),
    };
    g_strlcpy(summary->site_game, row_text(row, SITE), sizeof summary->site_game);
    for (Color color = WHITE; color <= BLACK; color++) {
        g_strlcpy(summary->names[color], row_text(row, NAMES + (int)color), LISTED_NAME_SIZE);
        summary->ratings[color] = sqlite3_column_int(row, ELOS + (int)color);
    }
}

static bool load(GameLoader *loader, int64_t id, Error *error) {
    Library *library = loader->view->library;
    SqlValue values[] = {SQL_NUMBER(id), SQL_NUMBER(loader->own),
                         SQL_NUMBER(loader->view->shows_host)};
    loader->summary->id = 0;
    return database_query(library_database(library),
                          "SELECT id, collection, moment, result, speed, white, black, white_elo,"
                          " black_elo, site_game, seats, line, notes FROM games"
                          " WHERE id = ? AND (collection = ? OR (collection = 0 AND ?))",
                          values, read_game, loader, error) &&
           (!loader->is_damaged || library_fail_damaged(library, "game", id, error));
}

bool library_load(const LibraryView *view, int64_t id, LibraryGame *summary, Game *game,
                  Error *error) {
    GameLoader loader = {view, .summary = summary, .game = game};
    return collection_of(view, &loader.own, error) && load(&loader, id, error);
}

bool library_prefer_own(const LibraryView *view, int64_t *id, Error *error) {
    return !view->owner || strcmp(view->owner, HOST_OWNER) == 0 || !view->shows_host ||
           database_number(library_database(view->library),
                           "SELECT ifnull(max(id), ?1) FROM games"
                           " WHERE fingerprint = (SELECT fingerprint FROM games WHERE id = ?1)"
                           " AND collection = (SELECT id FROM collections WHERE owner = ?2)",
                           (SqlValue[]){SQL_NUMBER(*id), SQL_TEXT(view->owner)}, id, error);
}

bool library_visit(const LibraryView *view, const GameFilter *filter, const GArray *selection,
                   VisitDepth depth, LibraryVisitor *visit, void *context, Error *error) {
    LibraryGame summary;
    Game game = {0};
    GameLoader loader = {view, .position = filter->position, .summary = &summary,
                         .game = depth == VISIT_GAMES ? &game : NULL};
    bool went_well = collection_of(view, &loader.own, error);
    for (guint i = 0; went_well && i < selection->len; i++) {
        int64_t id = g_array_index(selection, GamePlacing, i).id;
        went_well = library_prefer_own(view, &id, error) && load(&loader, id, error) &&
                    (!summary.id || visit(context, &summary, loader.game, error));
    }
    game_free(&game);
    return went_well;
}

static void read_player(sqlite3_stmt *row, void *players) {
    LibraryPlayer player = {.games = sqlite3_column_int64(row, 1)};
    g_strlcpy(player.name, row_text(row, 0), sizeof player.name);
    g_array_append_val((GArray *)players, player);
}

static int most_games_first(const void *first, const void *second) {
    int64_t difference =
        ((const LibraryPlayer *)second)->games - ((const LibraryPlayer *)first)->games;
    return (difference > 0) - (difference < 0);
}

// The table counts a twin twice, so the index is asked for the numbers.
static bool recount(const LibraryView *view, GArray *players, Error *error) {
    for (guint i = 0; i < players->len; i++) {
        LibraryPlayer *player = &g_array_index(players, LibraryPlayer, i);
        GameTally tally;
        if (!library_explore(view, &(GameFilter){.player = player->name}, &tally, NULL, error)) {
            return false;
        }
        player->games = tally_games(&tally);
    }
    g_array_sort(players, most_games_first);
    return true;
}

GArray *library_players(const LibraryView *view, const char *prefix, int limit, Error *error) {
    Database *database = library_database(view->library);
    g_autoptr(GArray) players = g_array_new(FALSE, FALSE, sizeof(LibraryPlayer));
    g_autofree char *first = name_folded(prefix);
    g_autofree char *last = g_strconcat(first, "\xff", NULL);
    int64_t own;
    int64_t has_twins;
    if (!collection_of(view, &own, error) ||
        !database_number(database, "SELECT 1 FROM games WHERE collection = ? AND is_twin LIMIT 1",
                         &SQL_NUMBER(own), &has_twins, error)) {
        return NULL;
    }
    SqlValue values[] = {SQL_NUMBER(own), SQL_NUMBER(view->shows_host ? HOST_COLLECTION : own),
                         SQL_TEXT(first), SQL_TEXT(last), SQL_NUMBER(limit)};
    bool is_read = database_query(database,
                                  "SELECT name, sum(games) AS total FROM players"
                                  " WHERE collection IN (?, ?) AND folded BETWEEN ? AND ?"
                                  " GROUP BY folded ORDER BY total DESC, folded LIMIT ?",
                                  values, read_player, players, error);
    return is_read && (!has_twins || recount(view, players, error)) ? g_steal_pointer(&players)
                                                                    : NULL;
}

bool library_bytes_used(const LibraryView *view, int64_t *bytes, Error *error) {
    *bytes = 0;
    return !view->owner || database_number(library_database(view->library),
                                           "SELECT bytes FROM collections WHERE owner = ?",
                                           &SQL_TEXT(view->owner), bytes, error);
}
