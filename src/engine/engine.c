// What is common to all searchers: their memory, their level, and the variation of openings.
#include "engine/engine.h"

#include <stdlib.h>

#include "engine/levels.h"
#include "losing/search/search.h"
#include "notation/fen.h"
#include "series/search/search.h"

// Each root move gets a random bonus of up to so many of the search's own centipawns, which count
// about triple once calibrated. That costs no depth. Twice as many lost 24 ± 17 Elo in 1,200 games.
enum { VARIED_PLIES = 4, OPENING_VARIETY = 9 };

// Whether to vary the next move: in the first plies from the usual start, if the variant allows it.
static bool opening_is_varied(const History *history) {
    return capabilities_of(history->start.rules)->varies_openings &&
           history->count < VARIED_PLIES && fen_is_usual_start(&history->start);
}

struct Engine {
    const Searcher *searcher; // NULL while there is no state
    void *state;
    int hash_mb;
    int level;                     // of the last search
    Network *network;              // NULL for the one that is built in
    SeriesNetwork *series_network; // likewise
    SearchReport report;
};

Engine *engine_new(Error *error) {
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine) {
        (void)FAIL_MEMORY(error);
    }
    return engine;
}

void engine_forget(Engine *engine) {
    if (engine->searcher && engine->searcher->forget) {
        engine->searcher->forget(engine->state);
    }
}

void engine_use_network(Engine *engine, Network *network) {
    network_free(engine->network);
    engine->network = network;
    engine_forget(engine);
}

void engine_use_series_network(Engine *engine, SeriesNetwork *network) {
    series_network_free(engine->series_network);
    engine->series_network = network;
    engine_forget(engine);
}

static void release_state(Engine *engine) {
    if (engine->searcher) {
        engine->searcher->destroy(engine->state);
        engine->searcher = NULL;
    }
}

void engine_free(Engine *engine) {
    if (engine) {
        release_state(engine);
        network_free(engine->network);
        series_network_free(engine->series_network);
        free(engine);
    }
}

bool engine_prepare(Engine *engine, const Rules *rules, int hash_mb, Error *error) {
    const Searcher *searcher = capabilities_of(rules)->searcher;
    if (!searcher) {
        return FAIL(error, "there is no engine for %s", rules->title);
    }
    // Its size in bytes would wrap round where addresses have 32 bits.
    if ((size_t)hash_mb > PTRDIFF_MAX >> 20) {
        return FAIL(error, "cannot allocate %d MB of hash", hash_mb);
    }
    if (engine->searcher != searcher || engine->hash_mb != hash_mb) {
        release_state(engine);
        engine->state = searcher->create(hash_mb, error);
        engine->searcher = engine->state ? searcher : NULL;
        engine->hash_mb = hash_mb;
    }
    return engine->searcher != NULL;
}

// Shuffles the root moves, so that the seed chooses among equal ones.
static void shuffle(MoveList *list, Random *random) {
    for (int i = list->count - 1; i > 0; i--) {
        move_swap(&list->moves[i], &list->moves[random_below(random, i + 1)]);
    }
}

static bool score_ending(const Position *position, SearchLine *line, Error *error) {
    Outcome outcome;
    if (!position->rules->outcome(position, &outcome, error)) {
        return false;
    }
    *line = (SearchLine){.score = score_of_result(outcome.result, position->side)};
    return true;
}

bool turn_is_forced(const Position *start, const MoveList *first_moves) {
    Position position = *start;
    MoveList moves = *first_moves;
    while (moves.count == 1) {
        position.rules->play(&position, moves.moves[0]);
        if (position.side != start->side) {
            return true;
        }
        if (!position_moves(&position, NO_SQUARE, &moves, &(Error){""})) {
            return false;
        }
    }
    return moves.count == 0;
}

// A change of level clears the hash, or a weak level would use what a strong one had found.
static void take_level(Engine *engine, int level) {
    if (engine->level != level) {
        engine_forget(engine);
    }
    engine->level = level;
}

const SearchReport *engine_search(Engine *engine, const EngineTask *task, Error *error) {
    SearchRequest request = task->request;
    const Position *position = &request.history->position;
    MoveList first_moves;
    if (request.first_moves) {
        first_moves = *request.first_moves;
    } else if (!position_moves(position, NO_SQUARE, &first_moves, error)) {
        return NULL;
    }
    SearchReport *report = &engine->report;
    report->depth = report->line_count = 0;
    report->nodes = 0;
    report->warning.message[0] = '\0';
    if (first_moves.count == 0) {
        return score_ending(position, &report->lines[0], error) ? report : NULL;
    }
    if (task->saves_time && turn_is_forced(position, &first_moves)) {
        request.depth = 1;
    }
    Random random = {request.seed ^ position_key(position)};
    shuffle(&first_moves, &random);
    take_level(engine, task->level);
    level_weaken(&request, &first_moves, task->level, &random);
    request.first_moves = &first_moves;
    request.calibrate = chances_calibrate;
    LosingKnowledge losing = {engine->network,
                              task->level == MAX_LEVEL ? task->oracle : (Oracle){0}};
    SeriesKnowledge series = {engine->series_network};
    request.knowledge =
        capabilities_of(position->rules)->searcher == &LOSING_SEARCHER ? (void *)&losing : &series;
    if (task->varies_opening && request.lines == 1 && opening_is_varied(request.history)) {
        request.variety = OPENING_VARIETY;
        request.seed = task->opening_seed;
    }
    bool is_done = engine_prepare(engine, position->rules, task->hash_mb, error) &&
                   engine->searcher->search(engine->state, &request, report, error);
    return is_done ? report : NULL;
}

int engine_judge(const Position *position) {
    enum { JUDGING_NODES = 300000 };
    History history = {0};
    history_start(&history, position);
    Stop stop;
    stop_reset(&stop);
    EngineTask task = {{.history = &history, .lines = 1, .nodes = JUDGING_NODES, .stop = &stop},
                       .hash_mb = DEFAULT_HASH_MB,
                       .level = MAX_LEVEL};
    Error ignored;
    Engine *engine = engine_new(&ignored);
    const SearchReport *report = engine ? engine_search(engine, &task, &ignored) : NULL;
    int score = report ? report->lines[0].score : 0;
    engine_free(engine);
    history_free(&history);
    return score;
}
