#include "match/standing.h"

static int count_turns(const History *line) {
    Position position = line->start;
    int turns = 0;
    for (size_t i = 0; i < line->count; i++) {
        turns += i == 0 || position.played == 0;
        position.rules->play(&position, line->steps[i].move);
    }
    return turns;
}

// A forfeit is drawn only when the side to move ran out of time.
static Color culprit_of(const Game *game) {
    return game->declared == RESULT_DRAW         ? game->main_line.position.side
           : game->declared == RESULT_WHITE_WINS ? BLACK
                                                 : WHITE;
}

static void add_points(Standing *standing, int index, int points) {
    standing->entries[index].is_finished = true;
    standing->entries[index].points = (uint8_t)points;
    standing->by_points[points]++;
    if (standing->entries[index ^ 1].is_finished) {
        int twin_points = standing->entries[index ^ 1].points;
        standing->unpaired_by_points[twin_points]--;
        standing->pairs_by_points[points + twin_points]++;
    } else {
        standing->unpaired_by_points[points]++;
    }
}

void standing_add(Standing *standing, int index, const Game *game) {
    Result result = game->declared;
    Color first = engine_playing(index, WHITE) == 0 ? WHITE : BLACK;
    add_points(standing, index, result == RESULT_DRAW ? 1 : result == win_for(first) ? 2 : 0);
    standing->games++;
    standing->by_result[result]++;
    standing->turns += count_turns(&game->main_line);
    Fault fault = fault_of_termination(game_tag(game, "Termination"));
    if (fault != NO_FAULT) {
        standing->faults[engine_playing(index, culprit_of(game))][fault]++;
    }
}
