// Finds the games that match a filter, segment by segment, in one snapshot of the library. The
// candidates are the groups of one term: the position if there is one, and otherwise the variant.
#include "library/segment.h"
#include "rules/variants.h"

typedef enum GameMark { OF_PLAYER = 1, OF_SPEED = 2 } GameMark;

typedef struct GameSearch {
    const GameFilter *filter;
    const GamePlacing *after; // or NULL
    GroupVisitor *visit;      // gets the search as its context
    void *sink;
    GArray *twins; // the ids, ascending, of the owner's games that are seen as the host's
    // The rest is of the current segment.
    IndexReader reader;
    bool has_twins;
    int first; // the ordinals of the games within the dates, and after `after`, begin here
    int end;
    unsigned needed; // the marks that a game must have
    unsigned found;  // those that some game has
    uint8_t marks[MAX_SEGMENT_GAMES];
} GameSearch;

typedef struct TermMarker {
    GameSearch *search;
    GameMark mark;
    Result result; // that a game must have, unless it is RESULT_NONE
} TermMarker;

static void mark_games(void *context, const GameGroup *group) {
    const TermMarker marker = *(TermMarker *)context;
    const GameGroup games = *group;
    if (marker.result == RESULT_NONE || marker.result == games.result) {
        marker.search->found |= marker.mark;
        for (int i = 0; i < games.count; i++) {
            marker.search->marks[group_ordinal(&games, i)] |= marker.mark;
        }
    }
}

static void mark_term(GameSearch *search, uint64_t term, GameMark mark, Result result) {
    search->needed |= mark;
    segment_visit_term(&search->reader, term, mark_games, &(TermMarker){search, mark, result});
}

// Returns whether a game may have all the marks.
static bool mark_terms(GameSearch *search) {
    const GameFilter *filter = search->filter;
    memset(search->marks, 0, (size_t)search->reader.segment.games);
    search->needed = search->found = 0;
    for (Color color = WHITE; color <= BLACK && (filter->player || filter->is_seated); color++) {
        Color winner = filter->player_result == PLAYER_WON ? color : opponent_of(color);
        if (!filter->has_color || filter->color == color) {
            mark_term(search, player_term(filter->player, color), OF_PLAYER,
                      filter->player_result ? win_for(winner) : RESULT_NONE);
        }
    }
    if (filter->speed) {
        mark_term(search, speed_term(filter->speed), OF_SPEED, RESULT_NONE);
    }
    return search->found == search->needed;
}

// How many of the segment's games come no later than a placing.
static int ordinals_up_to(IndexReader *reader, GamePlacing placing) {
    int low = 0;
    for (int high = reader->segment.games; low < high;) {
        int middle = (low + high) / 2;
        if (placing_compare(segment_facts(reader, middle).placing, placing) > 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

// Returns whether any game is within the dates. Those without a date have the moment 0.
static bool bound_dates(GameSearch *search) {
    const GameFilter *filter = search->filter;
    IndexReader *reader = &search->reader;
    GamePlacing oldest = {MAX(filter->since, 1), INT64_MAX};
    search->first = filter->until ? ordinals_up_to(reader, (GamePlacing){filter->until, 0}) : 0;
    search->end =
        filter->since || filter->until ? ordinals_up_to(reader, oldest) : reader->segment.games;
    if (search->after) {
        search->first = max_int(search->first, ordinals_up_to(reader, *search->after));
    }
    return search->first < search->end;
}

// How many of a group's games have an ordinal below this one.
static int games_below(const GameGroup *group, int ordinal) {
    int low = 0;
    for (int high = group->count; low < high;) {
        int middle = (low + high) / 2;
        if (group_ordinal(group, middle) >= ordinal) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static int by_number(const void *first, const void *second) {
    return (*(const int64_t *)first > *(const int64_t *)second) -
           (*(const int64_t *)first < *(const int64_t *)second);
}

static bool is_twin(GameSearch *search, int ordinal) {
    int64_t id = segment_facts(&search->reader, ordinal).placing.id;
    return bsearch(&id, search->twins->data, search->twins->len, sizeof id, by_number) != NULL;
}

static inline bool admits(GameSearch *search, int ordinal) {
    return search->marks[ordinal] == search->needed &&
           !(search->has_twins && is_twin(search, ordinal));
}

static void visit_candidates(void *context, const GameGroup *group) {
    GameSearch *search = context;
    if (!search->filter->has_result || search->filter->result == group->result) {
        int first = games_below(group, search->first);
        search->visit(search, &(GameGroup){group->move, group->result,
                                           max_int(games_below(group, search->end) - first, 0),
                                           group->ordinals + (size_t)first * ORDINAL_SIZE});
    }
}

static void search_segment(GameSearch *search) {
    const GameFilter *filter = search->filter;
    IndexReader *reader = &search->reader;
    search->has_twins = reader->segment.collection != HOST_COLLECTION && search->twins->len > 0;
    if (!mark_terms(search) || !bound_dates(search)) {
        return;
    }
    if (filter->position) {
        segment_visit_position(reader, transposition_key(filter->position), visit_candidates,
                               search);
        return;
    }
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        if (!filter->rules || filter->rules == *rules) {
            segment_visit_term(reader, variant_term(*rules), visit_candidates, search);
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

static bool search_games(const LibraryView *view, const GameFilter *filter,
                         const GamePlacing *after, GroupVisitor *visit, void *sink, Error *error) {
    Database *database = library_database(view->library);
    g_autoptr(GArray) twins = g_array_new(FALSE, FALSE, sizeof(int64_t));
    GameSearch search = {filter, after, visit, sink, .twins = twins};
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

// The loop without twins has no branch, which matters for a million games.
static int count_admitted(GameSearch *search, GameGroup group) {
    int count = 0;
    if (search->has_twins) {
        for (int i = 0; i < group.count; i++) {
            count += admits(search, group_ordinal(&group, i));
        }
        return count;
    }
    for (int i = 0; search->needed && i < group.count; i++) {
        count += search->marks[group_ordinal(&group, i)] == search->needed;
    }
    return search->needed ? count : group.count;
}

static void count_group(void *context, const GameGroup *group) {
    GameSearch *search = context;
    const Exploration *exploration = search->sink;
    int count = count_admitted(search, *group);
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
    bool is_done = search_games(view, filter, NULL, count_group, &exploration, error);
    if (moves) {
        g_array_sort(moves, most_played_first);
    }
    return is_done;
}

typedef struct GameSelection {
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

static void select_group(void *context, const GameGroup *group) {
    GameSearch *search = context;
    GameSelection *selection = search->sink;
    GArray *placings = selection->placings;
    for (int i = 0; i < group->count; i++) {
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
    GameSelection selection = {limit, placings};
    if (!search_games(view, filter, after, select_group, &selection, error)) {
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
