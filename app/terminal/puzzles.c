#include "terminal/puzzles.h"

#include <stdio.h>

#include "base/array.h"
#include "base/random.h"
#include "engine/capabilities.h"
#include "io/interrupt.h"
#include "io/puzzle_file.h"
#include "study/two_series.h"
#include "terminal/text_view.h"

// The judgement of a series must not fail for want of the engine's time.
#define JUDGING_TIME (20 * SECOND)

// The grades, and then the mates in two series.
static const char *const SHELVES[MAX_GRADE + 1] = {"easy", "medium", "hard", "expert", "two"};

static const char *shelf_of(const Puzzle *puzzle) {
    return SHELVES[puzzle->is_two_series ? MAX_GRADE : puzzle->grade - 1];
}

static bool is_on_shelf(const Puzzle *puzzle, const Rules *rules, const char *shelf) {
    return !puzzle->is_retired && puzzle->position.rules == rules &&
           g_ascii_strcasecmp(shelf_of(puzzle), shelf) == 0;
}

// The first deal begins anywhere, and later ones go on from there, so none comes twice in a round.
static const Puzzle *choose(const PlaySession *session, const char *choice, const Rules *rules) {
    const PuzzleSet *set = &session->puzzles;
    g_autoptr(GPtrArray) shelf = g_ptr_array_new();
    for (Puzzle *puzzle = set->items; puzzle < set->items + set->count; puzzle++) {
        g_autofree char *id = g_strdup_printf(PUZZLE_ID_FORMAT, puzzle->id);
        if (g_ascii_strcasecmp(id, choice) == 0) {
            return puzzle;
        }
        if (is_on_shelf(puzzle, rules, choice)) {
            g_ptr_array_add(shelf, puzzle);
        }
    }
    guint current;
    uint64_t place = g_ptr_array_find(shelf, session->puzzle, &current)
                         ? current + 1
                         : random_mix(session->settings.seed);
    return shelf->len > 0 ? shelf->pdata[place % shelf->len] : NULL;
}

static bool refuse_choice(const char *choice, const Rules *rules, Error *error) {
    for (int i = 0; i < COUNT_OF(SHELVES); i++) {
        if (g_ascii_strcasecmp(SHELVES[i], choice) == 0) {
            return FAIL(error, "%s has no such puzzles", rules->title);
        }
    }
    return FAIL(error, "expected " PUZZLE_CHOICES ", not \"%.40s\"", choice);
}

bool puzzle_deal(PlaySession *session, const char *choice, const Rules *rules, Error *error) {
    if (session->puzzles.count == 0 && !puzzle_file_read_built_in(&session->puzzles, error)) {
        return false;
    }
    choice = *choice ? choice : session->puzzle ? shelf_of(session->puzzle) : SHELVES[0];
    const Puzzle *puzzle = choose(session, choice, rules);
    if (capabilities_of(puzzle ? puzzle->position.rules : rules)->puzzles != MATE_PUZZLES) {
        return FAIL(error, "the terminal has the puzzles of tremendous, italian and scottish; "
                           "those of Losing Chess are on the site");
    }
    if (!puzzle) {
        return refuse_choice(choice, rules, error);
    }
    session->puzzle = puzzle;
    session->settings.has_engine = true;
    session->settings.engine_color = opponent_of(puzzle->position.side);
    History opening = {.start = puzzle->position, .ten_series = TEN_SERIES_OFF};
    return session_begin(session, &opening, error);
}

void puzzle_print_task(const PlaySession *session) {
    const Puzzle *puzzle = session->puzzle;
    printf("Puzzle " PUZZLE_ID_FORMAT ": %s mates in %s.\n", puzzle->id,
           color_name(puzzle->position.side),
           puzzle->is_two_series ? "two series, against any defence" : "this series");
    if (mate_must_fill_series(&puzzle->position)) {
        puts("Mate must fall on the last move of the series.");
    }
}

void puzzle_note_move(const PlaySession *session) {
    if (session->puzzle && session_is_over(session)) {
        puts(session->game.declared == win_for(session->puzzle->position.side)
                 ? "Solved! Type puzzle for another."
                 : "That is no mate. Type undo or new to try again.");
    }
}

static bool take_back(PlaySession *session, const char *reason, Error *error) {
    printf("%s Try again.\n", reason);
    game_truncate(&session->game, history_last_turn(&session->game.main_line));
    return session_show(session, error);
}

static bool play_defence(PlaySession *session, const MoveLine *defence, Error *error) {
    Position before = *session_position(session);
    for (int i = 0; i < defence->length; i++) {
        if (!session_play(session, defence->moves[i], error)) {
            return false;
        }
    }
    puts("That series forces mate.");
    return print_line("Tremolo defends with", &before, defence->moves, defence->length, error) &&
           session_show(session, error);
}

// How many of the player's series are left, the current or next one included.
static int series_left(const PlaySession *session) {
    const Puzzle *puzzle = session->puzzle;
    int last = puzzle->position.number + 2 * puzzle->is_two_series;
    int number = session_position(session)->number;
    return number > last ? 0 : 1 + (last - number) / 2;
}

bool puzzle_answer(PlaySession *session, Error *error) {
    if (series_left(session) == 0) {
        return take_back(session, "That is no mate.", error);
    }
    Stop stop;
    MateRequest limits = session_arm_limits(session, JUDGING_TIME, &stop);
    KeyReply reply;
    bool is_done = key_answer(session_position(session), &limits, &reply, error);
    interrupt_stops(NULL);
    if (!is_done || reply.verdict == KEY_WINS) {
        return is_done && play_defence(session, &reply.defence, error);
    }
    return (reply.defence.length == 0 ||
            print_line("The escape:", session_position(session), reply.defence.moves,
                       reply.defence.length, error)) &&
           take_back(session,
                     reply.verdict == KEY_FAILS
                         ? "That series does not force mate in the next."
                         : "Whether that series forces mate was not settled.",
                     error);
}

static bool follows_solution(const History *line, const MoveLine *solution) {
    bool follows = line->count < (size_t)solution->length;
    for (size_t i = 0; follows && i < line->count; i++) {
        follows = move_equals(line->steps[i].move, solution->moves[i]);
    }
    return follows;
}

bool puzzle_hint(PlaySession *session, Error *error) {
    const History *line = &session->game.main_line;
    const MoveLine *solution = &session->puzzle->solution;
    if (follows_solution(line, solution)) {
        return print_line("Hint:", &line->position, &solution->moves[line->count], 1, error);
    }
    Stop stop;
    MateRequest limits = session_arm_limits(session, session->settings.time, &stop);
    MoveLine key;
    int wins_in;
    bool is_done = key_find(&line->position, series_left(session), &limits, &key, &wins_in, error);
    interrupt_stops(NULL);
    if (is_done && wins_in <= 0) {
        return FAIL(error, wins_in == 0 ? "there is no solution from here: undo a move"
                                        : "no solution was found from here: try undoing a move");
    }
    return is_done && print_line("Hint:", &line->position, key.moves, 1, error);
}

bool puzzle_print_solution(const PlaySession *session, Error *error) {
    static const char *const HEADINGS[] = {"Solution:", "  the defence:", "  the mate:"};
    const Puzzle *puzzle = session->puzzle;
    if (!puzzle) {
        return FAIL(error, "this is no puzzle: type puzzle to get one");
    }
    for (int series = 0; series < (puzzle->is_two_series ? COUNT_OF(HEADINGS) : 1); series++) {
        int first = puzzle_series_start(puzzle, series);
        Position start = position_after(puzzle->position, puzzle->solution.moves, first);
        if (!print_line(HEADINGS[series], &start, &puzzle->solution.moves[first],
                        puzzle_series_start(puzzle, series + 1) - first, error)) {
            return false;
        }
    }
    return true;
}
