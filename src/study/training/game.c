// A search mostly meets positions that follow a poor move, which a good game never shows. So short
// side lines, each begun by a random move, branch off the game.
#include "study/training/game.h"

#include <math.h>

#include "losing/nnue/network.h"
#include "losing/search/search.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum {
    MOST_RANDOM_PLIES = 6,
    MAX_LINE_CHOICES = 200,
    SIDE_LINE_CHOICES = 5,
    // The chance of a side line grows with the men, as games are decided early and drag on late.
    MEN_WITHOUT_SIDE_LINES = 4,
    SIDE_LINE_ODDS = 64,
    DECIDED_SCORE = 600,
    // A level ending is given up after so many plies without progress, lest it fill the data.
    DULL_PLIES = 16,
    DULL_SCORE = 60,
    LONGEST_SHUFFLE = 40,
    HASTE_WHEN_FORCED = 4,
};

// A choice's outlook is this much the next one's, and for the rest its own score: TD(lambda).
static const double TRUST_IN_SEQUEL = 0.9;

typedef struct Choice {
    size_t ply;
    Color side;
    int men;
    int score;
    Sample *sample; // NULL for a capture, which the network never sees
} Choice;

typedef struct Line {
    Choice choices[MAX_LINE_CHOICES];
    int count;
    bool is_over;
    int result; // for White: 1, 0 or -1
} Line;

static int sign_for(Color side) {
    return side == WHITE ? 1 : -1;
}

static void list_moves(const TrainingGame *game, MoveList *moves, Error *error) {
    LOSING_RULES.legal_moves(&game->history.position, NO_SQUARE, moves, error);
}

static bool play_randomly(TrainingGame *game, Error *error) {
    MoveList moves;
    list_moves(game, &moves, error);
    return moves.count == 0 ||
           history_play(&game->history, moves.moves[random_below(&game->random, moves.count)],
                        error);
}

static int last_score(const Line *line) {
    return line->count > 0 ? line->choices[line->count - 1].score : 0;
}

static bool search(TrainingGame *game, const Line *line, const MoveList *moves, Decision *decision,
                   Error *error) {
    SearchRequest request = game->request;
    request.history = &game->history;
    request.first_moves = moves;
    request.lines = 1;
    request.mate = MATE_RANGE;
    request.nodes = 1 + request.nodes / (score_is_forced(last_score(line)) ? HASTE_WHEN_FORCED : 1);
    if (!LOSING_SEARCHER.search(game->searcher, &request, &game->report, error)) {
        return false;
    }
    const SearchLine *best = game->report.lines;
    *decision = (Decision){losing_move_pack(best->moves[0]), (int16_t)best->score,
                           (uint16_t)game->report.depth};
    return !game->transcript || transcript_add(game->transcript, *decision, error);
}

static bool choose(TrainingGame *game, Line *line, const MoveList *moves, Move *move,
                   Error *error) {
    const Position *position = &game->history.position;
    Decision decision;
    if (game->searcher ? !search(game, line, moves, &decision, error)
                       : !transcript_next(game->transcript, position, &decision, error)) {
        return false;
    }
    *move = losing_move_unpack(decision.move);
    Choice *choice = &line->choices[line->count++];
    *choice = (Choice){game->history.count, position->side, position_count_men(position),
                       decision.score, NULL};
    if (!position_is_capture(position, *move) && decision.depth > 0 &&
        game->count < MAX_GAME_SAMPLES) {
        choice->sample = &game->samples[game->count++];
        *choice->sample = sample_of(position, *move, decision.score);
    }
    return true;
}

static bool is_drawn(const TrainingGame *game, const Line *line) {
    int clock = game->history.position.clock;
    return history_draw_claim(&game->history) != REASON_NONE || clock >= LONGEST_SHUFFLE ||
           (clock >= DULL_PLIES && line->count > 0 && abs(last_score(line)) < DULL_SCORE);
}

// From -1 to 1, for White.
static double expectation_of(const Choice *choice) {
    return sign_for(choice->side) * tanh(choice->score / (2.0 * CENTIPAWNS_PER_LOGIT));
}

static void label_samples(const Line *line) {
    double outlook = line->is_over || line->count == 0
                         ? line->result
                         : expectation_of(&line->choices[line->count - 1]);
    for (int i = line->count - 1; i >= 0; i--) {
        const Choice *choice = &line->choices[i];
        double trust = score_is_forced(choice->score) ? 0 : TRUST_IN_SEQUEL;
        outlook = trust * outlook + (1 - trust) * expectation_of(choice);
        if (choice->sample) {
            choice->sample->outlook =
                (int8_t)lrint(sign_for(choice->side) * outlook * SURE_OUTLOOK);
        }
    }
}

static bool play_line(TrainingGame *game, Line *line, int most_choices, Error *error) {
    line->count = line->result = 0;
    line->is_over = false;
    while (line->count < most_choices && !stop_is_due(game->request.stop)) {
        MoveList moves;
        list_moves(game, &moves, error);
        if (moves.count == 0 || is_drawn(game, line)) {
            line->is_over = true;
            line->result = moves.count == 0 ? sign_for(game->history.position.side) : 0;
            break;
        }
        Move move = moves.moves[0];
        if ((moves.count > 1 && !choose(game, line, &moves, &move, error)) ||
            !history_play(&game->history, move, error)) {
            return false;
        }
    }
    label_samples(line);
    return true;
}

static bool play_side_lines(TrainingGame *game, const Line *main_line, Error *error) {
    for (int i = main_line->count - 1; i >= 0; i--) {
        const Choice *choice = &main_line->choices[i];
        if (abs(choice->score) < DECIDED_SCORE &&
            random_below(&game->random, SIDE_LINE_ODDS) < choice->men - MEN_WITHOUT_SIDE_LINES) {
            Line side_line;
            history_truncate(&game->history, choice->ply);
            if (!play_randomly(game, error) ||
                !play_line(game, &side_line, SIDE_LINE_CHOICES, error)) {
                return false;
            }
        }
    }
    return true;
}

bool training_game_play(TrainingGame *game, Error *error) {
    Position start = fen_start_position(&LOSING_RULES);
    history_start(&game->history, &start);
    if (game->searcher) {
        LOSING_SEARCHER.forget(game->searcher);
    }
    game->count = 0;
    for (int plies = 2 + random_below(&game->random, MOST_RANDOM_PLIES - 1); plies > 0; plies--) {
        if (!play_randomly(game, error)) {
            return false;
        }
    }
    Line main_line;
    bool is_played = play_line(game, &main_line, MAX_LINE_CHOICES, error) &&
                     play_side_lines(game, &main_line, error);
    game->count = stop_is_due(game->request.stop) ? 0 : game->count;
    return is_played;
}
