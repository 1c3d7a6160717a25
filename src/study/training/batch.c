#include "study/training/batch.h"

#include "losing/search/search.h"

// A search that finishes no round gives no sample.
enum { MOST_BARREN_GAMES = 100 };

static bool fill(TrainingGame *game, int least_samples, Block *block, Error *error) {
    block->count = 0;
    for (int number = 1; block->count < (size_t)least_samples && !stop_is_due(game->request.stop);
         number++) {
        if (!training_game_play(game, error)) {
            return FAIL_AT(error, "game %d", number);
        }
        memcpy(block->samples + block->count, game->samples, game->count * sizeof *game->samples);
        block->count += game->count;
        if (number == MOST_BARREN_GAMES && block->count == 0) {
            return FAIL(error, "%d games gave no position; a move needs more nodes", number);
        }
    }
    return true;
}

static bool run_games(Batch batch, void *searcher, const SearchRequest *request,
                      Transcript *transcript, Block *block, Error *error) {
    TrainingGame *game = calloc(1, sizeof *game);
    if (!game) {
        return FAIL_MEMORY(error);
    }
    game->searcher = searcher;
    game->transcript = transcript;
    game->request = *request;
    game->random.state = batch.seed;
    bool is_done = fill(game, batch.least_samples, block, error);
    history_free(&game->history);
    free(game);
    return is_done;
}

static bool search_games(Batch batch, const SearchRequest *request, Transcript *transcript,
                         Block *block, Error *error) {
    void *searcher = LOSING_SEARCHER.create(TRAINING_HASH_MB, error);
    if (!searcher) {
        return false;
    }
    bool is_played = run_games(batch, searcher, request, transcript, block, error);
    LOSING_SEARCHER.destroy(searcher);
    return is_played;
}

bool batch_fill(Batch batch, const SearchRequest *request, Block *block, Error *error) {
    return search_games(batch, request, NULL, block, error);
}

bool batch_play(Batch batch, const SearchRequest *request, Transcript *transcript, Error *error) {
    Block block;
    return search_games(batch, request, transcript, &block, error) &&
           (block.count >= (size_t)batch.least_samples || FAIL(error, "the games were stopped"));
}

bool batch_replay(Batch batch, Transcript *transcript, Block *block, Error *error) {
    Stop never;
    stop_reset(&never);
    transcript->replayed = 0;
    return run_games(batch, NULL, &(SearchRequest){.stop = &never}, transcript, block, error) &&
           (transcript->replayed == transcript->count ||
            FAIL(error, "there are moves after the last game"));
}
