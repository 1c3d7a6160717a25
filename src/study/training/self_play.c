#include "study/training/self_play.h"

#include <pthread.h>

#include "base/threads.h"
#include "losing/search/search.h"
#include "study/training/game.h"

typedef struct Recording {
    const SelfPlayRequest *request;
    atomic_size_t count; // in the file, or in a thread's block
    atomic_bool has_failed;
    pthread_mutex_t lock; // for the rest
    FILE *file;
    DataSize first_size;
    Error *error;
} Recording;

typedef struct Player {
    Recording *recording;
    TrainingGame game;
    Error error;
    size_t count;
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

static bool play_game(Player *player) {
    TrainingGame *game = &player->game;
    if (!training_game_play(game, &player->error)) {
        return false;
    }
    memcpy(player->block + player->count, game->samples, game->count * sizeof *game->samples);
    player->count += game->count;
    player->recording->count += game->count;
    return player->count + MAX_GAME_SAMPLES <= SAMPLES_PER_BLOCK || flush(player);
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
        const SelfPlayRequest *request = recording->request;
        TrainingGame *game = &player->game;
        game->request = (SearchRequest){
            .network = request->network, .nodes = request->nodes, .stop = request->stop};
        game->random.state =
            random_mix(random_mix(request->seed) + recording->first_size.samples * MAX_THREADS +
                       (uint64_t)index);
        game->searcher = LOSING_SEARCHER.create(TRAINING_HASH_MB, &player->error);
        is_done = game->searcher && play_games(player);
    }
    if (!is_done && !atomic_exchange(&recording->has_failed, true)) {
        *recording->error = player ? player->error : (Error){"out of memory"};
    }
    if (player && player->game.searcher) {
        LOSING_SEARCHER.destroy(player->game.searcher);
        history_free(&player->game.history);
    }
    free(player);
}

bool self_play(const SelfPlayRequest *request, Error *error) {
    Recording recording = {.request = request, .lock = PTHREAD_MUTEX_INITIALIZER, .error = error};
    recording.file = samples_open_to_append(request->path, &recording.first_size, error);
    if (!recording.file) {
        return false;
    }
    recording.count = recording.first_size.samples;
    threads_run(request->threads, work, &recording);
    fclose(recording.file);
    return !recording.has_failed;
}
