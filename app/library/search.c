// Finds the games that match a filter, segment by segment, in one snapshot of the library. The
// candidates are the groups of one term: the position if there is one, and otherwise the variant.
#include "library/segment.h"
#include "rules/variants.h"

typedef struct GameSearch {
    const GameFilter *filter;
    GroupVisitor *visit; // gets the search as its context
    void *sink;
    IndexReader reader;
    GArray *twins;    // the ids, ascending, of the owner's games that are seen as the host's
    bool has_twins;   // in this segment's collection
    bool needs_facts; // to judge a game of this segment
    Color seat;       // whose games are being marked
    bool has_marks;   // whether the player has a game in this segment
    bool is_of_player[MAX_SEGMENT_GAMES];
} GameSearch;

static bool names_player(const GameFilter *filter) {
    return filter->player || filter->is_seated;
}

static void mark_games(void *context, const GameGroup *group) {
    GameSearch *search = context;
    PlayerResult wanted = search->filter->player_result;
    Color winner = wanted == PLAYER_WON ? search->seat : opponent_of(search->seat);
    if (wanted == PLAYER_ANY_RESULT || group->result == win_for(winner)) {
        search->has_marks = true;
        for (int i = 0; i < group->count; i++) {
            search->is_of_player[group_ordinal(group, i)] = true;
        }
    }
}

static void mark_games_of_player(GameSearch *search) {
    const GameFilter *filter = search->filter;
    memset(search->is_of_player, 0, (size_t)search->reader.segment.games);
    search->has_marks = false;
    for (Color color = WHITE; color <= BLACK; color++) {
        if (!filter->has_color || filter->color == color) {
            search->seat = color;
            segment_visit_term(&search->reader, player_term(filter->player, color), mark_games,
                               search);
        }
    }
}

static int by_number(const void *first, const void *second) {
    return (*(const int64_t *)first > *(const int64_t *)second) -
           (*(const int64_t *)first < *(const int64_t *)second);
}

static bool admits_facts(const GameSearch *search, GameFacts facts) {
    const GameFilter *filter = search->filter;
    Moment moment = facts.placing.moment;
    return moment >= filter->since && (!filter->until || (moment && moment <= filter->until)) &&
           (!filter->speed || facts.speed == filter->speed) &&
           (!filter->is_from_lichess || facts.is_from_lichess) &&
           !(search->has_twins && bsearch(&facts.placing.id, search->twins->data,
                                          search->twins->len, sizeof(int64_t), by_number));
}

static inline bool admits(GameSearch *search, int ordinal) {
    return (!names_player(search->filter) || search->is_of_player[ordinal]) &&
           (!search->needs_facts || admits_facts(search, segment_facts(&search->reader, ordinal)));
}

static void visit_if_result_fits(void *context, const GameGroup *group) {
    GameSearch *search = context;
    if (!search->filter->has_result || search->filter->result == group->result) {
        search->visit(search, group);
    }
}

static void search_segment(GameSearch *search) {
    const GameFilter *filter = search->filter;
    IndexReader *reader = &search->reader;
    search->has_twins = reader->segment.collection != HOST_COLLECTION && search->twins->len > 0;
    search->needs_facts = search->has_twins || filter->since || filter->until || filter->speed ||
                          filter->is_from_lichess;
    if (names_player(filter)) {
        mark_games_of_player(search);
        if (!search->has_marks) {
            return;
        }
    }
    if (filter->position) {
        segment_visit_position(reader, transposition_key(filter->position), visit_if_result_fits,
                               search);
        return;
    }
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        if (!filter->rules || filter->rules == *rules) {
            segment_visit_term(reader, variant_term(*rules), visit_if_result_fits, search);
        }
    }
}

static void read_id(sqlite3_stmt *row, void *ids) {
    int64_t id = sqlite3_column_int64(row, 0);
    g_array_append_val((GArray *)ids, id);
}

// The host has no seats, so a search by seat needs none of its games.
static bool search_view(GameSearch *search, const LibraryView *view, Error *error) {
    Library *library = view->library;
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(IndexSegment));
    int64_t own;
    if (!collection_of(view, &own, error) || !segments_of(library, own, segments, error)) {
        return false;
    }
    if (view->shows_host && own != HOST_COLLECTION && !search->filter->is_seated &&
        !(segments_of(library, HOST_COLLECTION, segments, error) &&
          database_query(library_database(library),
                         "SELECT id FROM games WHERE collection = ? AND is_twin ORDER BY id",
                         &SQL_NUMBER(own), read_id, search->twins, error))) {
        return false;
    }
    for (guint i = 0; i < segments->len; i++) {
        search->reader = (IndexReader){library, g_array_index(segments, IndexSegment, i), error};
        search_segment(search);
        if (!segment_reader_finish(&search->reader)) {
            return false;
        }
    }
    return true;
}

static bool search_games(const LibraryView *view, const GameFilter *filter, GroupVisitor *visit,
                         void *sink, Error *error) {
    Database *database = library_database(view->library);
    g_autoptr(GArray) twins = g_array_new(FALSE, FALSE, sizeof(int64_t));
    GameSearch search = {filter, visit, sink, .twins = twins};
    return database_run(database, "BEGIN", NULL, error) &&
           database_end(database, search_view(&search, view, error), error);
}

typedef struct Exploration {
    GameTally *tally;
    GArray *moves;      // or NULL
    GHashTable *places; // in `moves`, from 1, by MoveCode
} Exploration;

static GameTally *tally_of_move(const Exploration *exploration, const Rules *rules, MoveCode code) {
    GArray *moves = exploration->moves;
    guint place =
        GPOINTER_TO_UINT(g_hash_table_lookup(exploration->places, GUINT_TO_POINTER(code)));
    if (place == 0) {
        place = g_array_append_vals(moves, &(ExploredMove){move_of_code(rules, code)}, 1)->len;
        g_hash_table_insert(exploration->places, GUINT_TO_POINTER(code), GUINT_TO_POINTER(place));
    }
    return &g_array_index(moves, ExploredMove, place - 1).tally;
}

static void count_group(void *context, const GameGroup *group) {
    GameSearch *search = context;
    const Exploration *exploration = search->sink;
    int count = group->count;
    if (search->needs_facts || names_player(search->filter)) {
        for (int i = 0; i < group->count; i++) {
            count -= !admits(search, group_ordinal(group, i));
        }
    }
    exploration->tally->by_result[group->result] += count;
    if (exploration->moves && group->move != NO_MOVE_CODE && count > 0) {
        const Rules *rules = search->filter->position->rules;
        tally_of_move(exploration, rules, group->move)->by_result[group->result] += count;
    }
}

static int most_played_first(const void *first, const void *second) {
    const ExploredMove *a = first;
    const ExploredMove *b = second;
    int order = by_number(&(int64_t){tally_games(&b->tally)}, &(int64_t){tally_games(&a->tally)});
    return order ? order : memcmp(&a->move, &b->move, sizeof a->move);
}

bool library_explore(const LibraryView *view, const GameFilter *filter, GameTally *tally,
                     GArray *moves, Error *error) {
    *tally = (GameTally){{0}};
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Exploration exploration = {tally, filter->position ? moves : NULL, places};
    bool is_done = search_games(view, filter, count_group, &exploration, error);
    if (moves) {
        g_array_sort(moves, most_played_first);
    }
    return is_done;
}

typedef struct GameSelection {
    const GamePlacing *after;
    size_t limit;
    GArray *placings;
    bool is_full; // then its first `limit` games are in order, and none after them is wanted
} GameSelection;

static int by_placing(const void *first, const void *second) {
    return placing_compare(*(const GamePlacing *)first, *(const GamePlacing *)second);
}

static void trim(GameSelection *selection) {
    g_array_sort(selection->placings, by_placing);
    if (selection->limit && selection->placings->len >= selection->limit) {
        g_array_set_size(selection->placings, (guint)selection->limit);
        selection->is_full = true;
    }
}

// The index of the group's first game that comes after a placing.
static int first_after(IndexReader *reader, const GameGroup *group, GamePlacing placing) {
    int low = 0;
    for (int high = group->count; low < high;) {
        int middle = (low + high) / 2;
        GameFacts facts = segment_facts(reader, group_ordinal(group, middle));
        if (placing_compare(facts.placing, placing) > 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static void select_group(void *context, const GameGroup *group) {
    GameSearch *search = context;
    GameSelection *selection = search->sink;
    GArray *placings = selection->placings;
    int first = selection->after ? first_after(&search->reader, group, *selection->after) : 0;
    for (int i = first; i < group->count; i++) {
        int ordinal = group_ordinal(group, i);
        if (!admits(search, ordinal)) {
            continue;
        }
        GamePlacing placing = segment_facts(&search->reader, ordinal).placing;
        if (selection->is_full &&
            by_placing(&placing, &g_array_index(placings, GamePlacing, selection->limit - 1)) > 0) {
            return;
        }
        g_array_append_val(placings, placing);
        if (placings->len == 2 * selection->limit) {
            trim(selection);
        }
    }
}

GArray *library_select(const LibraryView *view, const GameFilter *filter, const GamePlacing *after,
                       size_t limit, Error *error) {
    g_autoptr(GArray) placings = g_array_new(FALSE, FALSE, sizeof(GamePlacing));
    GameSelection selection = {after, limit, placings};
    if (!search_games(view, filter, select_group, &selection, error)) {
        return NULL;
    }
    trim(&selection);
    return g_steal_pointer(&placings);
}

static int by_id(const void *first, const void *second) {
    return by_number(&((const GamePlacing *)first)->id, &((const GamePlacing *)second)->id);
}

void library_sort_by_id(GArray *selection) {
    g_array_sort(selection, by_id);
}
