// Each round doubles the width of every beam, and judges the last round's best series again first.
#include "series/search/search.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "series/eval/evaluate.h"
#include "series/search/judge.h"

enum {
    MAX_ROUNDS = 11,
    // The guide's own error, which varies the candidates from round to round.
    VARIETY = 6,
};

typedef struct Player {
    const SearchRequest *request;
    SeriesBoard start;
    Budget budget;
    Guide guide;
    Beam candidates;
    Judge judge;
    int kept_count;
    SearchLine kept[MAX_LINES];    // this round's best, best first
    uint64_t kept_keys[MAX_LINES]; // of the boards that they lead to
} Player;

static void *create(int hash_mb, Error *error) {
    (void)hash_mb;
    Player *player = calloc(1, sizeof *player);
    if (!player) {
        error_set(error, "out of memory");
    }
    return player;
}

static void destroy(void *state) {
    Player *player = state;
    beam_free(&player->candidates);
    judge_free(&player->judge);
    free(player);
}

static SeriesBoard board_after(SeriesBoard board, const SearchLine *line) {
    for (int i = 0; i < line->length; i++) {
        series_move_piece(&board, line->moves[i]);
        series_count_move(&board, series_in_check(&board, opponent_of(board.side)));
    }
    return board;
}

// Any legal way to the end of the series, found at once in case there is time for no better.
static bool improvise(const Player *player, SearchLine *line, Error *error) {
    *line = (SearchLine){.length = 1, .moves = {player->request->first_moves->moves[0]}};
    SeriesBoard board = board_after(player->start, line);
    Referee referee = referee_of(MAX_CROSS_CHECKS);
    bool is_decided = true;
    while (is_decided && board.side == player->start.side) {
        ChessMoves moves;
        series_chess_moves(&board, &moves);
        bool must_check = moves.quiet.count == 0;
        is_decided = !must_check || referee_keep_legal(&referee, &board, &moves);
        MoveCursor cursor = move_cursor_of(&board, must_check ? &moves.checks : &moves.quiet);
        if (!move_cursor_next(&cursor, &line->moves[line->length])) {
            break; // stalemate
        }
        series_play(&board, line->moves[line->length++], must_check);
    }
    referee_free(&referee);
    line->turn_length = line->length;
    return is_decided || referee_give_up(error);
}

static int score_to_beat(const Player *player) {
    int lines = player->request->lines;
    return player->kept_count < lines ? -INFINITE_SCORE : player->kept[lines - 1].score;
}

static bool is_kept(const Player *player, uint64_t key) {
    for (int i = 0; i < player->kept_count; i++) {
        if (player->kept_keys[i] == key) {
            return true;
        }
    }
    return false;
}

static void keep(Player *player, const SearchLine *line, uint64_t key) {
    player->kept_count = min_int(player->kept_count + 1, player->request->lines);
    int index = player->kept_count - 1;
    for (; index > 0 && player->kept[index - 1].score < line->score; index--) {
        player->kept[index] = player->kept[index - 1];
        player->kept_keys[index] = player->kept_keys[index - 1];
    }
    player->kept[index] = *line;
    player->kept_keys[index] = key;
}

// An improvised series that ends in stalemate has no reply to judge, and is passed over.
static bool consider(Player *player, SearchLine line, int width) {
    if (!budget_spend(&player->budget, line.length)) {
        return true;
    }
    SeriesBoard end = board_after(player->start, &line);
    uint64_t key = XXH3_64bits(&end.men, sizeof end.men);
    if (end.side == player->start.side || is_kept(player, key)) {
        return true;
    }
    Hearing hearing = {player->request->history, &end, width, score_to_beat(player),
                       &player->budget};
    if (!judge_series(&player->judge, &hearing, &line.score)) {
        return false;
    }
    if (!player->budget.is_spent && line.score > hearing.to_beat) {
        keep(player, &line, key);
    }
    return true;
}

static SearchLine candidate_line(const Beam *candidates, int index) {
    SearchLine line = {.turn_length = candidates->length, .length = candidates->length};
    beam_trace(candidates, &candidates->nodes[index], line.moves);
    return line;
}

static BeamRequest own_series(Player *player, int width) {
    return (BeamRequest){&player->start, player->request->first_moves, &player->guide, width,
                         &player->budget};
}

static bool try_candidates(Player *player, int round, int width, SearchReport *report) {
    const SearchRequest *request = player->request;
    Beam *candidates = &player->candidates;
    series_guide(&player->guide, &player->start, VARIETY + request->noise / 4,
                 request->seed + (uint64_t)round);
    BeamRequest series = own_series(player, max_int(width, request->lines));
    if (!beam_start(candidates, &series)) {
        return false;
    }
    beam_finish(candidates);
    if (round == 1 && candidates->count > 0) {
        report->lines[0] = candidate_line(candidates, 0);
    }
    bool has_memory = true;
    for (int i = 0; has_memory && i < report->line_count; i++) {
        has_memory = consider(player, report->lines[i], width);
    }
    for (int i = 0; has_memory && i < candidates->count && !player->budget.is_spent; i++) {
        has_memory = consider(player, candidate_line(candidates, i), width);
    }
    return has_memory;
}

static void report_mate(const Hunt *hunt, SearchReport *report) {
    SearchLine *line = &report->lines[0];
    line->score = MATE_SCORE - 1;
    line->mate = 1;
    line->turn_length = line->length = hunt->length;
    memcpy(line->moves, hunt->moves, (size_t)hunt->length * sizeof(Move));
    report->line_count = 1;
}

static bool play_round(Player *player, int round, SearchReport *report) {
    int width = 1 << round;
    Hunt *hunt = &player->judge.hunt;
    if (!hunt_mate(hunt, own_series(player, 2 * width))) {
        return false;
    }
    if (hunt->length > 0) {
        report_mate(hunt, report);
        return true;
    }
    player->kept_count = 0;
    if (!try_candidates(player, round, width, report)) {
        return false;
    }
    if (player->kept_count >= report->line_count) {
        report->line_count = player->kept_count;
        memcpy(report->lines, player->kept, (size_t)player->kept_count * sizeof(SearchLine));
    }
    return true;
}

static bool search(void *state, const SearchRequest *request, SearchReport *report, Error *error) {
    Player *player = state;
    player->request = request;
    player->start = series_board_of(&request->history->position);
    player->budget = budget_of(request);
    player->judge.hunt.sight = request->sight;
    report->line_count = 1;
    if (!improvise(player, &report->lines[0], error)) {
        return false;
    }
    for (int round = 1; round <= MAX_ROUNDS; round++) {
        if (!play_round(player, round, report)) {
            return FAIL_MEMORY(error);
        }
        if (!search_end_round(request, &player->budget, round, report) || report->lines[0].mate) {
            break;
        }
    }
    return true;
}

const Searcher SERIES_SEARCHER = {create, destroy, NULL, search};
