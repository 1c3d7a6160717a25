#include "library/reviews.h"

#include "io/proof_store.h"
#include "notation/coordinates.h"
#include "notation/move_reader.h"

// The column `traits` of a step.
enum {
    HAS_SCORE = 1,
    BEST_WINS = 2,
    FOLLOWS_BEST = 4,
    MISSES_WIN = 8,
    IS_UNSETTLED = 16,
};

// The game whose review counts for game ?1.
#define REVIEWED_GAME                                                                              \
    "(SELECT copy.id FROM games AS own, games AS copy, review_steps AS start"                      \
    " WHERE own.id = ?1 AND copy.fingerprint = own.fingerprint"                                    \
    " AND copy.collection IN (own.collection, 0) AND start.game = copy.id AND start.ply = 0"       \
    " ORDER BY copy.collection DESC)"

static void count_step(sqlite3_stmt *row, void *context) {
    ReviewCounts *counts = context;
    int side = sqlite3_column_int(row, 0) & 1;
    counts->is_reviewed = true;
    counts->marks[side][sqlite3_column_int(row, 1) & MARK_BLUNDER]++;
    counts->thrown_wins[side] += sqlite3_column_int(row, 2) != 0;
}

bool reviews_count(Library *library, int64_t game, ReviewCounts *counts, Error *error) {
    *counts = (ReviewCounts){0};
    return database_query(library_database(library),
                          "SELECT side, mark, throws_win FROM review_steps"
                          " WHERE game = " REVIEWED_GAME " AND (ply = 0 OR mark > 0)",
                          &SQL_NUMBER(game), count_step, counts, error);
}

typedef struct ReviewLoader {
    Review *review;
    size_t count;
    bool is_sound;
} ReviewLoader;

static bool read_best(ReviewStep *step, const char *text, int turn_length) {
    History line = {0};
    history_start(&line, &step->position);
    line.ten_series = TEN_SERIES_OFF;
    bool is_read = moves_play(&line, text, &(Error){""});
    step->best = is_read ? calloc(line.count + 1, sizeof *step->best) : NULL;
    for (size_t i = 0; step->best && i < line.count; i++) {
        step->best[step->best_length++] = line.steps[i].move;
    }
    step->best_turn_length = clamp_int(turn_length, 0, step->best_length);
    history_free(&line);
    return step->best != NULL;
}

static void read_step(sqlite3_stmt *row, void *context) {
    ReviewLoader *loader = context;
    loader->is_sound &= loader->count < loader->review->count;
    if (!loader->is_sound) {
        return;
    }
    ReviewStep *step = &loader->review->steps[loader->count++];
    int traits = sqlite3_column_int(row, 4);
    step->score = clamp_int(sqlite3_column_int(row, 1), -MATE_SCORE, MATE_SCORE);
    step->mark = sqlite3_column_int(row, 2) & MARK_BLUNDER;
    step->verdict = sqlite3_column_int(row, 3) & VERDICT_DRAW;
    step->needs_search = false;
    step->has_score = traits & HAS_SCORE;
    step->best_wins = traits & BEST_WINS;
    step->follows_best = traits & FOLLOWS_BEST;
    step->misses_win = traits & MISSES_WIN;
    step->is_unsettled = traits & IS_UNSETTLED;
    loader->is_sound = sqlite3_column_int64(row, 0) == (int64_t)step->ply &&
                       read_best(step, row_text(row, 5), sqlite3_column_int(row, 6));
}

bool reviews_load(Library *library, int64_t game, const History *line, Review *review,
                  Error *error) {
    ReviewLoader loader = {review, .is_sound = true};
    if (!review_open(review, line, error) ||
        !database_query(library_database(library),
                        "SELECT ply, score, mark, verdict, traits, best, turn_length"
                        " FROM review_steps WHERE game = " REVIEWED_GAME " ORDER BY ply",
                        &SQL_NUMBER(game), read_step, &loader, error)) {
        return false;
    }
    if (loader.count == 0) {
        review_free(review);
    }
    return (loader.is_sound && loader.count == review->count) ||
           library_fail_damaged(library, "the review of game", game, error);
}

bool reviews_annotate(Library *library, int64_t id, Game *game, Error *error) {
    Review review;
    bool is_done = reviews_load(library, id, &game->main_line, &review, error) &&
                   (review.count == 0 || annotate_game(game, &review, error));
    review_free(&review);
    return is_done;
}

// The engine's line is kept only where it is shown: in place of a marked turn, or as a mate.
static char *best_text(const ReviewStep *step) {
    enum { SHOWN_MOVES = 10 };
    bool is_mate = step->best_wins && step->position.rules->has_series;
    int length = step->mark == MARK_NONE && !is_mate
                     ? 0
                     : min_int(step->best_length, max_int(step->best_turn_length, SHOWN_MOVES));
    GString *text = g_string_new("");
    for (int i = 0; i < length; i++) {
        g_string_append_printf(text, "%s%s", i ? " " : "", coordinates_write(step->best[i]).text);
    }
    return g_string_free(text, FALSE);
}

static bool save_step(Database *database, int64_t game, const ReviewStep *step, bool is_last,
                      Error *error) {
    g_autofree char *best = best_text(step);
    int traits = step->has_score * HAS_SCORE | step->best_wins * BEST_WINS |
                 step->follows_best * FOLLOWS_BEST | step->misses_win * MISSES_WIN |
                 step->is_unsettled * IS_UNSETTLED;
    const SqlValue values[] = {SQL_NUMBER(game),
                               SQL_NUMBER(step->ply),
                               SQL_NUMBER(step->position.side),
                               SQL_NUMBER(step->score),
                               SQL_NUMBER(step->mark),
                               SQL_NUMBER(step->verdict),
                               SQL_NUMBER(!is_last && review_throws_win(step)),
                               SQL_NUMBER(traits),
                               SQL_TEXT(best),
                               SQL_NUMBER(step->best_turn_length)};
    return database_run(database, "INSERT INTO review_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        values, error);
}

// The game may have been removed meanwhile, or reviewed by another program.
static bool save_if_wanted(Library *library, int64_t game, const Review *review,
                           ReviewCounts *counts, Error *error) {
    Database *database = library_database(library);
    int64_t is_wanted;
    bool went_well =
        database_number(database, "SELECT 1 FROM games WHERE id = ?1 AND " REVIEWED_GAME " IS NULL",
                        &SQL_NUMBER(game), &is_wanted, error);
    for (size_t i = 0; went_well && is_wanted && i < review->count; i++) {
        went_well = save_step(database, game, &review->steps[i], i + 1 == review->count, error);
    }
    return went_well && (!is_wanted || reviews_count(library, game, counts, error));
}

static bool run_reviewer(const ReviewMeans *means, Review *review, Error *error) {
    Oracle oracle = oracle_of(means->tablebase, (ProofSet){0});
    if (means->store && !(oracle.stored = store_view(means->store, error))) {
        return false;
    }
    Reviewer reviewer = reviewer_usual(engine_new(error), oracle, means->stop);
    reviewer.task.request.nodes = means->nodes;
    reviewer.task.hash_mb = means->hash_mb;
    reviewer.proof_sink = store_sink(means->store);
    bool is_done = reviewer.engine && reviewer_run(&reviewer, review, error);
    engine_free(reviewer.engine);
    store_mend_if_damaged(means->store, oracle.stored, means->tablebase);
    store_view_release(oracle.stored);
    return is_done;
}

bool reviews_make(const LibraryView *view, int64_t id, const ReviewMeans *means, LibraryGame *game,
                  ReviewCounts *counts, Error *error) {
    Library *library = view->library;
    Game loaded = {0};
    Review review = {0};
    ReviewCounts earlier;
    *counts = (ReviewCounts){0};
    bool went_well = library_load(view, id, game, &loaded, error) &&
                     reviews_count(library, game->id, &earlier, error);
    if (went_well && game->id && !earlier.is_reviewed) {
        went_well =
            review_open(&review, &loaded.main_line, error) && run_reviewer(means, &review, error) &&
            (stop_is_due(means->stop) ||
             (library_begin(library, error) &&
              library_end(library, save_if_wanted(library, game->id, &review, counts, error),
                          error)));
    }
    review_free(&review);
    game_free(&loaded);
    return went_well;
}

unsigned sides_of_player(const GameFilter *filter, const LibraryGame *game) {
    unsigned sides = filter->is_seated ? game->seats : filter->player ? 0 : 3;
    g_autofree char *wanted = filter->player ? name_folded(filter->player) : NULL;
    for (Color side = WHITE; wanted && side <= BLACK; side++) {
        g_autofree char *name = name_folded(game->names[side]);
        sides |= (unsigned)(strcmp(name, wanted) == 0) << side;
    }
    return filter->has_color ? sides & 1U << filter->color : sides;
}

GArray *reviews_missing(const LibraryView *view, const GameFilter *filter, size_t limit,
                        Error *error) {
    g_autoptr(GArray) selection = library_select(view, filter, NULL, 0, error);
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0; selection && i < selection->len && (!limit || missing->len < limit); i++) {
        int64_t id = g_array_index(selection, GamePlacing, i).id;
        int64_t reviewed;
        if (!library_prefer_own(view, &id, error) ||
            !database_number(library_database(view->library), "SELECT " REVIEWED_GAME,
                             &SQL_NUMBER(id), &reviewed, error)) {
            return NULL;
        }
        if (!reviewed) {
            g_array_append_val(missing, id);
        }
    }
    return selection ? g_steal_pointer(&missing) : NULL;
}
