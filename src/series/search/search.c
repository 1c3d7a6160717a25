// A round ends each time that the nodes have doubled.
#include "series/search/search.h"

#include <string.h>

#include "base/threads.h"
#include "series/search/team.h"

enum {
    TABLE_BYTES = 256 << 10,
    FIRST_ROUND_NODES_PER_MOVE = 100,
    MAX_ROUNDS = 40,
    PROOF_SHARE = 1
};

typedef struct Player {
    Team team;
    Member *members;
    int member_count;
    SearchReport *report; // this and `round` are under the team's lock
    int round;
} Player;

static void free_members(Player *player) {
    for (int i = 0; i < player->member_count; i++) {
        workbench_free(&player->members[i].bench);
        prover_free(&player->members[i].seeker.prover);
        prover_free(&player->members[i].tester.prover);
    }
    free(player->members);
}

static void destroy(void *state) {
    Player *player = state;
    free_members(player);
    free(player->team.table.entries);
    pthread_mutex_destroy(&player->team.lock);
    free(player);
}

// Nothing is remembered from one series to the next, so the hash is not needed.
static void *create(int hash_mb, Error *error) {
    (void)hash_mb;
    Player *player = calloc(1, sizeof *player);
    if (!player || !proof_table_create(&player->team.table, TABLE_BYTES, error)) {
        free(player);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    pthread_mutex_init(&player->team.lock, NULL);
    return player;
}

static bool hire_members(Player *player, int count, Error *error) {
    if (player->member_count != count) {
        free_members(player);
        player->members = calloc((size_t)count, sizeof *player->members);
        player->member_count = player->members ? count : 0;
        for (int i = 0; i < player->member_count; i++) {
            player->members[i].bench = workbench_of(count);
            player->members[i].tester.prover = (Prover){&player->team.table};
            player->members[i].seeker.prover =
                (Prover){&player->team.table, random_mix((uint64_t)i)};
        }
    }
    return player->members || FAIL_MEMORY(error);
}

// Any legal way to the end of the series, found at once in case there is time for no better.
static bool improvise(const Team *team, SearchLine *line, Error *error) {
    *line = (SearchLine){.length = 1, .moves = {team->request->first_moves->moves[0]}};
    SeriesBoard board = team->start;
    series_play_any(&board, line->moves[0]);
    Referee referee = referee_of(MAX_CROSS_CHECKS);
    bool is_decided = true;
    while (is_decided && board.side == team->start.side) {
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

static void update_report(const Player *player) {
    const Team *team = &player->team;
    SearchReport *report = player->report;
    report->nodes = team->nodes;
    if (team->verdict != MATE_FOUND) {
        pool_report(&team->pool, team->request->lines, report);
        return;
    }
    SearchLine *line = &report->lines[0];
    line->score = MATE_SCORE - 1;
    line->mate = 1;
    line->turn_length = line->length = team->mate.length;
    memcpy(line->moves, team->mate.moves, (size_t)team->mate.length * sizeof(Move));
    report->line_count = 1;
}

// However many nodes the threads spend on seeking a mate, the first round waits for a series.
static bool is_round_over(const Player *player) {
    const Team *team = &player->team;
    uint64_t first =
        (uint64_t)FIRST_ROUND_NODES_PER_MOVE * (uint64_t)(series_moves_left(&team->start) + 2);
    return team->verdict == MATE_FOUND ||
           (team->charges[JOB_PROPOSE] > 0 && team->nodes >= first << player->round);
}

static void end_round(Player *player) {
    Team *team = &player->team;
    update_report(player);
    Budget all = {.nodes = team->nodes};
    bool goes_on = search_end_round(team->request, &all, ++player->round, player->report);
    team->is_settled = team->is_settled || !goes_on || player->round == MAX_ROUNDS;
}

// Progress is reported only from the caller's thread.
static void work(void *state, int index) {
    Player *player = state;
    Team *team = &player->team;
    const SearchRequest *request = team->request;
    Member *member = &player->members[index];
    Workbench *bench = &member->bench;
    bench->random.state = random_mix(request->seed + (uint64_t)index) ^ series_key(&team->start);
    bench->budget =
        budget_share(request->stop, request->nodes, player->member_count, &team->is_settled);
    bench->lacks_memory = false;
    member->lessons.count = 0;
    seeker_start(&member->seeker,
                 &(HuntRequest){&team->start, team->first_moves, 1, request->sight}, PROOF_SHARE);
    foresight_start(&member->foresight, team->pool.weights, request->sight);
    pthread_mutex_lock(&team->lock);
    while (!bench->budget.is_spent && !team->is_settled) {
        team_work(team, member);
        if (index == 0 && is_round_over(player) &&
            (!bench->budget.is_spent || team->verdict == MATE_FOUND)) {
            end_round(player);
        }
    }
    pthread_mutex_unlock(&team->lock);
}

static bool start_team(Team *team, const Weights *weights, const SearchRequest *request,
                       Error *error) {
    MoveList legal;
    if (!position_moves(&request->history->position, NO_SQUARE, &legal, error)) {
        return false;
    }
    team->request = request;
    team->first_moves = request->first_moves->count < legal.count ? request->first_moves : NULL;
    team->start = series_board_of(&request->history->position);
    team->is_settled = false;
    team->propose_width = 1;
    team->verdict = MATE_UNKNOWN;
    team->nodes = 0;
    memset(team->charges, 0, sizeof team->charges);
    memset(team->table.entries, 0, TABLE_BYTES);
    pool_start(&team->pool, weights);
    return true;
}

bool series_search_with(void *state, const Weights *weights, const SearchRequest *request,
                        SearchReport *report, Error *error) {
    Player *player = state;
    player->report = report;
    player->round = 0;
    report->line_count = 1;
    if (!hire_members(player, series_threads(request->threads), error) ||
        !start_team(&player->team, weights, request, error) ||
        !improvise(&player->team, &report->lines[0], error)) {
        return false;
    }
    threads_run(player->member_count, work, player);
    update_report(player);
    return !player->members[0].bench.lacks_memory || FAIL_MEMORY(error);
}

static bool search(void *state, const SearchRequest *request, SearchReport *report, Error *error) {
    return series_search_with(state, weights_for(request->history->position.rules), request, report,
                              error);
}

const Searcher SERIES_SEARCHER = {create, destroy, NULL, search};
