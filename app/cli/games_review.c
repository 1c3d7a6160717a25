#include "cli/games_review.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/threads.h"
#include "engine/capabilities.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "io/solver_json.h"
#include "library/insight.h"
#include "library/reviews.h"
#include "notation/coordinates.h"

typedef struct LibraryReview {
    const char *path;
    const GameFilter *filter;
    ReviewMeans means;
    GArray *ids;
    atomic_uint next;
    atomic_int reviewed;
    atomic_int thrown_wins;
    atomic_bool has_failed;
} LibraryReview;

static void count_game(LibraryReview *run, const LibraryGame *game, const ReviewCounts *counts) {
    unsigned sides = sides_of_player(run->filter, game);
    for (Color side = WHITE; side <= BLACK; side++) {
        run->thrown_wins += sides >> side & 1 ? counts->thrown_wins[side] : 0;
    }
    int reviewed = ++run->reviewed;
    if (isatty(STDERR_FILENO)) {
        fprintf(stderr, "%d of %u games, thrown wins: %d\r", reviewed, run->ids->len,
                run->thrown_wins);
    }
}

// A game that cannot be reviewed is named and passed over, but a library that fails ends the run.
static void review_games(void *context, int index) {
    (void)index;
    LibraryReview *run = context;
    Error error;
    g_autoptr(Library) library = library_open(run->path, LIBRARY_READ_AS_EMPTY, &error);
    if (!library) {
        print_error("%s", error.message);
        run->has_failed = true;
        return;
    }
    LibraryView view = library_host_view(library);
    for (guint next; !stop_is_due(run->means.stop) &&
                     !database_failures(library_database(library)) &&
                     (next = run->next++) < run->ids->len;) {
        int64_t id = g_array_index(run->ids, int64_t, next);
        LibraryGame game;
        ReviewCounts counts;
        if (!reviews_make(&view, id, &run->means, &game, &counts, &error)) {
            print_error("game %" PRId64 ": %s", id, error.message);
            run->has_failed = true;
        } else if (counts.is_reviewed) {
            count_game(run, &game, &counts);
        }
    }
}

static GArray *find_unreviewed(const char *path, const GameFilter *filter, int limit,
                               Error *error) {
    g_autoptr(Library) library = library_open(path, LIBRARY_READ_AS_EMPTY, error);
    LibraryView view = library_host_view(library);
    return library ? reviews_missing(&view, filter, (size_t)limit, error) : NULL;
}

bool games_review(const Flags *flags, const char *library_path, const GameFilter *filter, int limit,
                  const ProofInputs *inputs, Error *error) {
    g_autoptr(GArray) ids = find_unreviewed(library_path, filter, limit, error);
    if (!ids) {
        return false;
    }
    LibraryReview run = {library_path,
                         filter,
                         {inputs->tablebase, inputs->store, flags->nodes,
                          flags_hash_mb(flags, DEFAULT_HASH_MB), flags_stop(flags)},
                         ids};
    // Under --nodes a named store grows in the order of the games, so that a run is repeatable.
    int threads =
        flags->nodes && inputs->store ? flags_search_threads(flags) : flags_threads_or_cores(flags);
    threads_run(threads_that_fit(threads), review_games, &run);
    if (isatty(STDERR_FILENO)) {
        fputs("\033[K", stderr);
    }
    int left = (int)ids->len - run.reviewed;
    if (left > 0 && stop_is_due(run.means.stop)) {
        fprintf(stderr, "Stopped, with %d games to go; the same command goes on from here.\n",
                left);
    }
    if (flags->json) {
        json_print(json_pack("{si si}", "reviewed", run.reviewed, "thrown_wins", run.thrown_wins));
    } else {
        printf("Games reviewed: %d. Proved wins thrown away in them: %d. See games insight.\n",
               run.reviewed, run.thrown_wins);
    }
    *error = (Error){""};
    return !run.has_failed;
}

static int number_in(const json_t *object, const char *name) {
    return (int)json_integer_value(json_object_get(object, name));
}

static const char *text_in(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static void print_openings(const json_t *openings) {
    if (json_array_size(openings) > 0) {
        printf("\nThe openings that cost most points:\n%6s %-6s %6s %6s  %s\n", "Cost", "As",
               "Games", "Score", "Moves");
    }
    for (size_t i = 0; i < json_array_size(openings); i++) {
        const json_t *opening = json_array_get(openings, i);
        const json_t *san = json_object_get(opening, "san");
        int games = number_in(opening, "games");
        printf("%6.1f %-6s %6d %5.0f%% ", json_real_value(json_object_get(opening, "cost")),
               text_in(opening, "color"), games,
               (100.0 * number_in(opening, "wins") + 50.0 * number_in(opening, "draws")) / games);
        for (size_t move = 0; move < json_array_size(san); move++) {
            printf(" %s", json_string_value(json_array_get(san, move)));
        }
        putchar('\n');
    }
}

static void print_thrown_wins(const json_t *mistakes) {
    if (json_array_size(mistakes) > 0) {
        printf("\nProved wins that were thrown away:\n%8s %-8s %-8s %s\n", "Game", "Played", "Wins",
               "Position");
    }
    for (size_t i = 0; i < json_array_size(mistakes); i++) {
        const json_t *mistake = json_array_get(mistakes, i);
        const char *better = text_in(json_array_get(json_object_get(mistake, "better"), 0), "san");
        printf("%8d %-8s %-8s %s\n", number_in(json_object_get(mistake, "game"), "id"),
               text_in(json_array_get(json_object_get(mistake, "played"), 0), "san"),
               better ? better : "", text_in(mistake, "fen"));
    }
}

bool games_insight(const Flags *flags, const LibraryView *view, const GameFilter *filter,
                   Error *error) {
    json_auto_t *insight = insight_json(view, filter, error);
    json_auto_t *thrown =
        insight ? mistakes_json(view, filter, &(MistakeQuery){.only_thrown_wins = true}, error)
                : NULL;
    if (!thrown) {
        return false;
    }
    if (flags->json) {
        json_object_set(insight, "thrown", thrown);
        json_print(json_incref(insight));
        return true;
    }
    printf("Games: %d, of which reviewed: %d.\n", number_in(insight, "games"),
           number_in(insight, "reviewed"));
    printf("Inaccuracies: %d. Mistakes: %d. Blunders: %d, of which thrown wins: %d.\n",
           number_in(insight, "inaccuracies"), number_in(insight, "mistakes"),
           number_in(insight, "blunders"), number_in(insight, "thrown_wins"));
    print_openings(json_object_get(insight, "openings"));
    print_thrown_wins(thrown);
    return true;
}

bool exploration_add_values(json_t *exploration, const Position *position,
                            const ProofInputs *inputs, Error *error) {
    if (!capabilities_of(position->rules)->has_solver) {
        return true;
    }
    Oracle oracle = proof_inputs_oracle(inputs);
    LosingBoard board = losing_board_of(position);
    OracleSurvey survey;
    if (!oracle_survey(&oracle, &board, clock_of(position), &survey, error)) {
        return false;
    }
    const json_t *moves = json_object_get(exploration, "moves");
    for (const OracleAnswer *value = survey.moves; value < survey.moves + survey.move_count;
         value++) {
        MoveText uci = coordinates_write(losing_move_unpack(value->move));
        for (size_t i = 0; i < json_array_size(moves); i++) {
            json_t *move = json_array_get(moves, i);
            if (strcmp(text_in(move, "uci"), uci.text) == 0) {
                json_object_set_new(move, "verdict", json_string(verdict_name(value->verdict)));
                json_object_set_new(move, "wins_in",
                                    !oracle_has_length(value)
                                        ? json_null()
                                        : wins_in_json(value->verdict, value->plies));
                json_object_set_new(move, "at_least", json_boolean(value->is_lower_bound));
            }
        }
    }
    return true;
}
