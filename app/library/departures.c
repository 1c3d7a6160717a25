#include "library/departures.h"

#include "io/json.h"
#include "library/answers.h"
#include "library/record.h"
#include "notation/fen.h"
#include "notation/san.h"

enum { LINE_END = -1 };

typedef struct RepertoirePosition {
    uint64_t key; // first, as the hash table's key
    int index;    // in `fens`, or LINE_END
} RepertoirePosition;

typedef struct DepartingGame {
    int64_t id;
    size_t ply; // before the turn
} DepartingGame;

// The games that left one position for the same next one, by whatever order of moves.
typedef struct Departure {
    uint64_t key; // of both positions; first, as the hash table's key
    int index;
    GameTally tally;
    DepartingGame examples[DEPARTURE_EXAMPLES];
} Departure;

typedef struct DepartureSurvey {
    GHashTable *positions;  // a set of RepertoirePosition
    GHashTable *departures; // a set of Departure
    int64_t games;          // that reached the repertoire
    int64_t followed;
} DepartureSurvey;

// A position that is there already keeps its entry.
static bool add_positions(GHashTable *positions, const Rules *rules, const json_t *fens,
                          bool are_ends, Error *error) {
    for (size_t i = 0; i < json_array_size(fens); i++) {
        Position position;
        if (!fen_read(rules, json_string_value(json_array_get(fens, i)), &position, error)) {
            return FAIL_AT(error, "%s: position %zu", are_ends ? "ends" : "fens", i + 1);
        }
        RepertoirePosition entry = {transposition_key(&position), are_ends ? LINE_END : (int)i};
        if (!g_hash_table_contains(positions, &entry)) {
            g_hash_table_add(positions, g_memdup2(&entry, sizeof entry));
        }
    }
    return true;
}

// Plays the turn that begins at `ply`, or as much of it as the game has. Returns the ply after it.
static size_t play_turn(const History *line, size_t ply, Position *position) {
    for (Color mover = position->side; ply < line->count && position->side == mover; ply++) {
        position->rules->play(position, line->steps[ply].move);
    }
    return ply;
}

static void add_departure(GHashTable *departures, Departure found, Result result) {
    Departure *departure = g_hash_table_lookup(departures, &found);
    if (!departure) {
        departure = g_memdup2(&found, sizeof found);
        g_hash_table_add(departures, departure);
    }
    int64_t earlier = tally_games(&departure->tally);
    if (earlier < DEPARTURE_EXAMPLES) {
        departure->examples[earlier] = found.examples[0];
    }
    departure->tally.by_result[result]++;
}

static bool survey_game(void *context, const LibraryGame *summary, Game *game, Error *error) {
    (void)error;
    DepartureSurvey *survey = context;
    const History *line = &game->main_line;
    Position position = line->start;
    uint64_t key = transposition_key(&position);
    bool has_reached = false;
    Departure last = {.index = LINE_END};
    for (size_t ply = 0, next = 0; ply <= line->count; ply = next > ply ? next : ply + 1) {
        const RepertoirePosition *known = g_hash_table_lookup(survey->positions, &key);
        next = play_turn(line, ply, &position);
        key = transposition_key(&position);
        if (known) {
            has_reached = true;
            last = (Departure){key + (uint64_t)known->index, next > ply ? known->index : LINE_END,
                               .examples = {{summary->id, ply}}};
        }
    }
    survey->games += has_reached;
    survey->followed += has_reached && last.index == LINE_END;
    if (last.index != LINE_END) {
        add_departure(survey->departures, last, summary->result);
    }
    return true;
}

static bool describe_turn(const History *line, size_t ply, json_t *moves, Error *error) {
    Position position = history_position_at(line, ply);
    for (Color mover = position.side; ply < line->count && position.side == mover; ply++) {
        Move move = line->steps[ply].move;
        MoveText san;
        if (!san_write(&position, move, &san, error)) {
            return false;
        }
        position.rules->play(&position, move);
        json_array_append_new(moves, json_pack("{so ss ss}", "uci", json_move(move), "san",
                                               san.text, "fen", fen_write(&position).text));
    }
    return true;
}

// The moves are those of the newest game. One that has been removed meanwhile is passed over.
static json_t *departure_json(const LibraryView *view, const Departure *departure, Error *error) {
    json_auto_t *moves = json_array();
    json_auto_t *examples = json_array();
    Game game = {0};
    bool went_well = true;
    for (int i = 0; went_well && i < DEPARTURE_EXAMPLES && departure->examples[i].id; i++) {
        DepartingGame example = departure->examples[i];
        Game *wanted = json_array_size(moves) == 0 ? &game : NULL;
        LibraryGame summary;
        went_well = library_load(view, example.id, &summary, wanted, error);
        if (went_well && summary.id) {
            summary.ply = (int64_t)example.ply;
            json_array_append_new(examples, library_game_json(&summary));
            went_well = !wanted || describe_turn(&game.main_line, example.ply, moves, error);
        }
    }
    game_free(&game);
    return went_well ? with_tally(json_pack("{si sO sO}", "position", departure->index, "moves",
                                            moves, "examples", examples),
                                  &departure->tally)
                     : NULL;
}

static int most_frequent_first(const void *first, const void *second) {
    const Departure *a = first;
    const Departure *b = second;
    int order = (int)(tally_games(&b->tally) - tally_games(&a->tally));
    return order ? order : a->examples[0].id < b->examples[0].id ? 1 : -1;
}

static json_t *survey_json(const LibraryView *view, const DepartureSurvey *survey, Error *error) {
    g_autoptr(GList) sorted =
        g_list_sort(g_hash_table_get_keys(survey->departures), most_frequent_first);
    json_auto_t *list = json_array();
    for (GList *each = sorted; each && json_array_size(list) < MAX_DEPARTURES; each = each->next) {
        if (json_array_append_new(list, departure_json(view, each->data, error)) != 0) {
            return NULL;
        }
    }
    return json_pack("{sI sI sO}", "games", (json_int_t)survey->games, "followed",
                     (json_int_t)survey->followed, "departures", list);
}

json_t *departures_json(const LibraryView *view, const GameFilter *filter,
                        RepertoireFens repertoire, Error *error) {
    g_autoptr(GHashTable) positions =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) departures =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    if (!add_positions(positions, filter->rules, repertoire.fens, false, error) ||
        !add_positions(positions, filter->rules, repertoire.ends, true, error)) {
        return NULL;
    }
    DepartureSurvey survey = {positions, departures};
    g_autoptr(GArray) games = library_select(view, filter, NULL, MAX_DEPARTING_GAMES, error);
    return games && library_visit(view, filter, games, VISIT_GAMES, survey_game, &survey, error)
               ? survey_json(view, &survey, error)
               : NULL;
}
