#include "study/training/self_play.h"

#include <pthread.h>

#include "base/random.h"
#include "base/threads.h"
#include "losing/search/search.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"
#include "study/training/samples.h"

enum {
    HASH_MB = 2,
    MAX_OPENING_PLIES = 10,
    MAX_GAME_SAMPLES = 200,
    // A level ending is given up after so many plies without progress, lest it fill the data.
    DULL_PLIES = 16,
    DULL_SCORE = 100,
    LONGEST_SHUFFLE = 40,
};

typedef struct Recording {
    const SelfPlayRequest *request;
    atomic_size_t count; // in the file, or in a thread's block
    atomic_bool has_failed;
    pthread_mutex_t lock; // for the rest
    FILE *file;
    size_t first_count;
    Error *error;
} Recording;

typedef struct Player {
    Recording *recording;
    void *searcher;
    Random random;
    History history;
    Error error;
    SearchReport report;
    size_t count; // in the block, without the game in progress
    size_t game_count;
    Sample block[SAMPLES_PER_BLOCK];
} Player;

static bool flush(Player *player) {
    Recording *recording = player->recording;
    pthread_mutex_lock(&recording->lock);
    bool is_written =
        player->count == 0 ||
        samples_append(recording->file, player->block, player->count, &player->error) ||
        FAIL_AT(&player->error, "%s", recording->request->path);
    recording->request->progress(recording->request->context, recording->count);
    pthread_mutex_unlock(&recording->lock);
    player->count = 0;
    return is_written;
}

// Until the game ends, a sample's result says who was to move.
static void note_position(Player *player, int score) {
    const Position *position = &player->history.position;
    Sample *sample = &player->block[player->count + player->game_count++];
    *sample = sample_of(position, score);
    sample->result = position->side == WHITE ? 1 : -1;
}

// `lead` is 1 if White has won, and -1 if Black has.
static void label_samples(Player *player, int lead) {
    for (size_t i = 0; i < player->game_count; i++) {
        Sample *sample = &player->block[player->count + i];
        sample->result = (int8_t)(sample->result * lead);
    }
    player->recording->count += player->game_count;
    player->count += player->game_count;
    player->game_count = 0;
}

static const SearchLine *think(Player *player, const MoveList *moves) {
    const SelfPlayRequest *request = player->recording->request;
    SearchRequest search = {.history = &player->history,
                            .first_moves = moves,
                            .network = request->network,
                            .lines = 1,
                            .mate = MATE_RANGE,
                            .nodes = request->nodes,
                            .stop = request->stop};
    return LOSING_SEARCHER.search(player->searcher, &search, &player->report, &player->error)
               ? player->report.lines
               : NULL;
}

static bool is_over(const Player *player, int score) {
    int clock = player->history.position.clock;
    return score_is_forced(score) || clock >= LONGEST_SHUFFLE ||
           (clock >= DULL_PLIES && abs(score) < DULL_SCORE) ||
           player->game_count == MAX_GAME_SAMPLES;
}

static int lead_of(int score, Color side) {
    int lead = score_is_forced(score) ? (score > 0) - (score < 0) : 0;
    return side == WHITE ? lead : -lead;
}

typedef enum Turn { TURN_PLAYED, TURN_ENDED, TURN_FAILED } Turn;

static Turn take_turn(Player *player, bool is_opening) {
    History *history = &player->history;
    const Position *position = &history->position;
    MoveList moves;
    position->rules->legal_moves(position, NO_SQUARE, &moves, &player->error);
    if (moves.count == 0 || history_draw_claim(history) != REASON_NONE) {
        label_samples(player, lead_of(moves.count == 0 ? MATE_SCORE : 0, position->side));
        return TURN_ENDED;
    }
    Move move = moves.moves[random_below(&player->random, moves.count)];
    if (moves.count > 1 && !is_opening) {
        const SearchLine *line = think(player, &moves);
        if (!line || stop_is_due(player->recording->request->stop)) {
            return line ? TURN_ENDED : TURN_FAILED;
        }
        if (!position_is_capture(position, move) && player->report.depth > 0) {
            note_position(player, line->score);
        }
        if (is_over(player, line->score)) {
            label_samples(player, lead_of(line->score, position->side));
            return TURN_ENDED;
        }
        move = line->moves[0];
    }
    return history_play(history, move, &player->error) ? TURN_PLAYED : TURN_FAILED;
}

static bool play_game(Player *player) {
    Position start = fen_start_position(&LOSING_RULES);
    history_start(&player->history, &start);
    LOSING_SEARCHER.forget(player->searcher);
    player->game_count = 0;
    size_t opening = 2 + (size_t)random_below(&player->random, MAX_OPENING_PLIES - 1);
    Turn turn = TURN_PLAYED;
    while (turn == TURN_PLAYED) {
        turn = take_turn(player, player->history.count < opening);
    }
    return turn == TURN_ENDED &&
           (player->count + MAX_GAME_SAMPLES <= SAMPLES_PER_BLOCK || flush(player));
}

static bool play_games(Player *player) {
    Recording *recording = player->recording;
    const SelfPlayRequest *request = recording->request;
    while (recording->count < request->positions && !recording->has_failed &&
           !stop_is_due(request->stop)) {
        if (!play_game(player)) {
            return false;
        }
    }
    return flush(player);
}

// A run that goes on from an earlier one must not play the same games again.
static void work(void *context, int index) {
    Recording *recording = context;
    Player *player = calloc(1, sizeof *player);
    bool is_done = false;
    if (player) {
        player->recording = recording;
        player->random.state = random_mix(random_mix(recording->request->seed) +
                                          recording->first_count * MAX_THREADS + (uint64_t)index);
        player->searcher = LOSING_SEARCHER.create(HASH_MB, &player->error);
        is_done = player->searcher && play_games(player);
    }
    if (!is_done && !atomic_exchange(&recording->has_failed, true)) {
        *recording->error = player ? player->error : (Error){"out of memory"};
    }
    if (player && player->searcher) {
        LOSING_SEARCHER.destroy(player->searcher);
        history_free(&player->history);
    }
    free(player);
}

bool self_play(const SelfPlayRequest *request, Error *error) {
    Recording recording = {.request = request, .lock = PTHREAD_MUTEX_INITIALIZER, .error = error};
    recording.file = samples_open_to_append(request->path, &recording.first_count, error);
    if (!recording.file) {
        return false;
    }
    recording.count = recording.first_count;
    threads_run(request->threads, work, &recording);
    fclose(recording.file);
    return !recording.has_failed;
}
