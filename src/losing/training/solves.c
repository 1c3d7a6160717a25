// Plays the solver against itself, and labels each position with what its proof will cost.
//
// A game opens carelessly until one side is well ahead, and that side is the attacker. From there
// each position gets a short df-pn search, whose proof number is its label. The attacker plays the
// move that has stood up to most work, and the defender each move as often as its share of the
// proof number, so a line goes where a long search would spend its time. Side lines begin at leaves
// of those searches, as the network is mostly asked about positions like them.
#include "losing/training/solves.h"

#include <math.h>

#include "base/array.h"
#include "losing/solver/dfpn_pool.h"
#include "losing/training/samples.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum {
    POOL_BYTES_PER_NODE = 800, // of a slice; the usual pool stays in the cache
    MOST_POOL_BYTES = 64 << 20,
    MOST_OPENING_PLIES = 80,
    MOST_LEVEL_PLIES = 8, // so many may be played whoever is ahead
    MOST_WILD_PLIES = 50, // or in a wild game, which leaves lopsided material
    WILD_PERCENT = 70,
    E3_PERCENT = 25,
    SHUFFLED_PERCENT = 10,
    TABLES_PERCENT = 35, // of the games use them, as the network serves solves with and without
    MAX_LINE_STEPS = 120,
    MAIN_LINE_SAMPLES = 24,
    SIDE_LINE_SAMPLES = 4,
    MAIN_LINE_SLICES = 16, // the main line's searches are so many times as long
    LEAF_PERCENT = 70,     // of those slices end in a side line
    MAX_LEAVES = 512,
    HOPELESS_SAMPLES = 2, // so many in a row end a line
    DEAREST_ATTACK = 4,   // times the least proof number
};

// All in logits, for the attacker. A label is 0 for a proof number of EVEN_DOUBLINGS doublings.
static const double LEAST_LEAD = 0.7;
static const double MOST_LEAD = 2.7;
static const double DECIDED_LEAD = 4;
static const double LOGITS_PER_DOUBLING = 0.6;
static const double EVEN_DOUBLINGS = 2.5;
static const double LEAST_LABEL = -9;
static const double HOPELESS_LABEL = -3.5;

// A return is this much the next position's. Where a capture is due, the search has less to say.
static const double TD_LAMBDA = 0.7;
static const double CAPTURE_LAMBDA = 0.85;

// For draw_move. After 1. e3 White takes more, so that it mostly keeps its win.
static const double USUAL_CARE = 0.9;
static const double E3_CARE = 1.5;

// The other replies to 1. e3 are the solver's benchmark.
static const char *const HARD_REPLIES[] = {"c7c6", "b8c6", "g8h6", "b7b5",
                                           "g7g5", "e7e6", "c7c5", "b7b6"};

typedef struct Prover {
    Evaluator player; // the engine's network, for the openings
    const SelfPlayRequest *request;
    DfpnPool pool;
    Oracle tables;
    Random random;
    Sample *samples;
    size_t count;
    bool has_failed;
    Error *error;
    int leaf_count;
    DfpnQuery leaves[MAX_LEAVES];
} Prover;

// What a search found in one position of a line.
typedef struct Finding {
    double label;
    double rest;     // the logits by which the other defences make it dearer than the one played
    LosingMove move; // 0 ends the line
    bool attacks;
    Sample *sample; // NULL where a capture is due
} Finding;

static double uniform(Prover *prover) {
    return (double)(random_next(&prover->random) >> 11) * 0x1p-53;
}

static bool has_chance(Prover *prover, int percent) {
    return random_below(&prover->random, 100) < percent;
}

static double chance_of(double logit) {
    return 1 / (1 + exp(-logit));
}

static void play(DfpnQuery *query, LosingMove move) {
    DfpnQuery before = *query;
    query_play(&before, move, query);
}

// Returns whether the game goes on after them.
static bool play_forced_moves(DfpnQuery *query) {
    ForcedLine line = {*query};
    bool goes_on = SIMD_CHOOSE(dfpn_play_forced_line)(&line);
    *query = line.end;
    return goes_on;
}

// Searching.

// Follows the most proving moves to the first position that has no node.
static bool find_leaf(const Prover *prover, DfpnQuery *query) {
    while (play_forced_moves(query)) {
        const Node *node = dfpn_pool_find_node(&prover->pool, query);
        if (!node) {
            return true;
        }
        Edge best = node->edges[0];
        for (int i = 1; i < node_count(node); i++) {
            best =
                edge_packed_delta(node->edges[i]) < edge_packed_delta(best) ? node->edges[i] : best;
        }
        if (numbers_are_settled(edge_numbers(best))) {
            break;
        }
        play(query, edge_move(best));
    }
    return false;
}

// From an empty graph, so that a label does not depend on the line before it. A search of several
// slices notes leaves between them.
static DfpnResult search(Prover *prover, const DfpnQuery *query, uint64_t nodes, int slices) {
    DfpnPool *pool = &prover->pool;
    dfpn_pool_close_arenas(pool);
    graph_clear(&pool->shared.graph);
    win_table_clear(&pool->shared.wins);
    pool->nodes = 0;
    DfpnResult result = {{1, 1}};
    for (int slice = 0;
         slice < slices && !numbers_are_settled(result.numbers) && !prover->has_failed; slice++) {
        prover->has_failed = !dfpn_pool_search(pool, query, nodes, &result, prover->error);
        if (slices > 1 && !numbers_are_settled(result.numbers) && prover->leaf_count < MAX_LEAVES &&
            has_chance(prover, LEAF_PERCENT)) {
            prover->leaves[prover->leaf_count] = *query;
            prover->leaf_count += find_leaf(prover, &prover->leaves[prover->leaf_count]);
        }
    }
    return result;
}

static double label_of(double proof_number) {
    return fmax(LOGITS_PER_DOUBLING * (EVEN_DOUBLINGS - log2(proof_number)), LEAST_LABEL);
}

// Proof numbers grow far more slowly than work. This is about the one that so many nodes settle.
static double proof_number_for(uint64_t nodes) {
    return pow((double)nodes, 0.4) / 115;
}

static uint32_t work_after(const Prover *prover, DfpnQuery query, LosingMove move) {
    play(&query, move);
    const Node *node =
        play_forced_moves(&query) ? dfpn_pool_find_node(&prover->pool, &query) : NULL;
    return node ? node_work(node) : 0;
}

static Finding choose_attack(const Prover *prover, const DfpnQuery *query, const Node *node) {
    double least = SIMD_CHOOSE(dfpn_node_numbers)(query, node).phi;
    Finding finding = {label_of(least)};
    double best = 0;
    for (int i = 0; i < node_count(node); i++) {
        LosingMove move = edge_move(node->edges[i]);
        double number = edge_numbers(node->edges[i]).delta;
        double merit =
            number <= DEAREST_ATTACK * least ? (work_after(prover, *query, move) + 2) / number : 0;
        finding.move = merit > best ? move : finding.move;
        best = fmax(best, merit);
    }
    return finding;
}

static Finding choose_defence(Prover *prover, const Node *node) {
    double sum = 0;
    double chosen = 1;
    LosingMove move = 0;
    for (int i = 0; i < node_count(node); i++) {
        double number = edge_numbers(node->edges[i]).phi;
        sum += number;
        if (uniform(prover) * sum < number) {
            move = edge_move(node->edges[i]);
            chosen = number;
        }
    }
    return (Finding){label_of(sum), LOGITS_PER_DOUBLING * log2(sum / chosen), move};
}

static Sample *add_sample(Prover *prover, const DfpnQuery *query, LosingMove move, double label) {
    Position position = position_of_board(&query->board, 0);
    double score = CENTIPAWNS_PER_LOGIT * (attacker_moves(query) ? label : -label);
    Sample *sample = &prover->samples[prover->count++];
    *sample = sample_of(&position, losing_move_unpack(move), (int)lround(score));
    sample->move[1] |= attacker_moves(query) ? 0 : SAMPLE_DEFENDS;
    return sample;
}

// Even in a game without the tables they say what is not won, which a short search seldom sees.
static bool is_held_by_tables(Prover *prover, const DfpnQuery *query) {
    Ruling ruling = {FATE_OPEN};
    prover->has_failed |=
        !oracle_decide(&prover->tables, &prover->pool.shared.repeats, &query->board, query->clock,
                       query->attacker, &ruling, prover->error);
    return ruling.fate == FATE_HELD;
}

static Finding examine(Prover *prover, const DfpnQuery *query, int slices) {
    enum { LOOK_UP_NODES = 10 };
    LosingMoves list;
    losing_list_moves(&query->board, &list);
    uint64_t nodes = prover->request->nodes;
    DfpnResult result = search(prover, query, list.are_captures ? nodes / 2 + 1 : nodes, slices);
    const Node *node = dfpn_pool_find_node(&prover->pool, query);
    Finding finding = {LEAST_LABEL};
    LosingMove best = result.numbers.phi == 0 ? result.move : 0;
    if (has_attacker_won(query, result.numbers)) {
        finding.label = label_of(proof_number_for(node ? prover->pool.nodes : LOOK_UP_NODES));
    } else if (node && !numbers_are_settled(result.numbers) && !is_held_by_tables(prover, query)) {
        finding = attacker_moves(query) ? choose_attack(prover, query, node)
                                        : choose_defence(prover, node);
        best = finding.move;
    }
    finding.attacks = attacker_moves(query);
    finding.sample =
        node && !list.are_captures ? add_sample(prover, query, best, finding.label) : NULL;
    return finding;
}

// Lines.

// Rounding at random keeps the mean of returns that are nearly certain.
static void add_returns(Prover *prover, const Finding *line, int count) {
    double after = 0;
    for (int i = count - 1; i >= 0; i--) {
        const Finding *finding = &line[i];
        double own = chance_of(finding->label);
        double later = i == count - 1 ? own : chance_of(log(after / (1 - after)) - finding->rest);
        after = own + (finding->sample ? TD_LAMBDA : CAPTURE_LAMBDA) * (later - own);
        if (finding->sample) {
            double lead = finding->attacks ? 2 * after - 1 : 1 - 2 * after;
            finding->sample->td_return = (int8_t)floor(lead * TD_RETURN_WIN + uniform(prover));
        }
    }
}

static void play_line(Prover *prover, DfpnQuery query, int slices, int most_samples) {
    Finding line[MAX_LINE_STEPS];
    int count = 0;
    size_t end = (size_t)min_int((int)prover->count + most_samples, SAMPLES_PER_BLOCK);
    for (int hopeless = 0; count < MAX_LINE_STEPS && prover->count < end &&
                           !stop_is_due(prover->request->stop) && hopeless < HOPELESS_SAMPLES &&
                           play_forced_moves(&query);) {
        Finding finding = line[count++] = examine(prover, &query, slices);
        if (!finding.move) {
            break;
        }
        hopeless = finding.label < HOPELESS_LABEL ? hopeless + (finding.sample != NULL) : 0;
        play(&query, finding.move);
    }
    add_returns(prover, line, count);
}

// Openings.

static LosingMove move_named(const char *name) {
    return losing_move_of(name[0] - 'a' + 8 * (name[1] - '1'), name[2] - 'a' + 8 * (name[3] - '1'),
                          NO_ROLE);
}

// A move by the engine's policy. A higher `care` makes the best ones likelier.
static LosingMove draw_move(Prover *prover, const LosingBoard *board,
                            const Activations *activations, const LosingMoves *list, double care) {
    int logits[MAX_LOSING_MOVES];
    nnue_policy(board, activations, list, logits);
    LosingMove move = list->moves[0];
    double sum = 0;
    for (int i = 0; i < list->count; i++) {
        double odds = exp(care * logits[i] / LOGIT_ONE);
        sum += odds;
        move = uniform(prover) * sum < odds ? list->moves[i] : move;
    }
    return move;
}

// Returns whether it has found an attacker, who is ahead but not yet sure to win.
static bool play_opening(Prover *prover, DfpnQuery *query) {
    int kind = random_below(&prover->random, 100);
    Position start = kind < SHUFFLED_PERCENT
                         ? antichess960_position(random_below(&prover->random, ANTICHESS960_COUNT))
                         : fen_start_position(&LOSING_RULES);
    *query = (DfpnQuery){losing_board_of(&start), 0, WHITE, ANY_PLIES};
    bool is_e3 = kind >= 100 - E3_PERCENT;
    double enough = LEAST_LEAD + (MOST_LEAD - LEAST_LEAD) * uniform(prover);
    bool is_wild = !is_e3 && has_chance(prover, WILD_PERCENT);
    int level_plies =
        random_below(&prover->random, is_wild ? MOST_WILD_PLIES : MOST_LEVEL_PLIES) + 2 * is_e3;
    double cares[2] = {is_e3 ? E3_CARE : USUAL_CARE, USUAL_CARE};
    if (is_wild) {
        cares[WHITE] = uniform(prover);
        cares[BLACK] = uniform(prover);
    }
    LosingMoves list;
    for (int ply = 0; ply < MOST_OPENING_PLIES; ply++) {
        losing_list_moves(&query->board, &list);
        if (list.count == 0) {
            break;
        }
        LosingMove move = list.moves[random_below(&prover->random, list.count)];
        if (!list.are_captures) {
            Activations activations;
            nnue_forward(&prover->player, &query->board, &activations);
            double lead = (double)nnue_value(&activations).score / CENTIPAWNS_PER_LOGIT;
            if (ply >= level_plies && fabs(lead) > enough) {
                query->attacker = lead > 0 ? query->board.side : opponent_of(query->board.side);
                return fabs(lead) < DECIDED_LEAD;
            }
            move = draw_move(prover, &query->board, &activations, &list, cares[query->board.side]);
        }
        if (ply == 0 && (is_e3 || move == move_named("e2e3"))) {
            play(query, move_named("e2e3"));
            move = move_named(HARD_REPLIES[random_below(&prover->random, COUNT_OF(HARD_REPLIES))]);
            ply++;
        }
        play(query, move);
    }
    return false;
}

static void play_game(Prover *prover) {
    DfpnQuery query;
    if (!play_opening(prover, &query)) {
        return;
    }
    prover->pool.shared.oracle = has_chance(prover, TABLES_PERCENT) ? prover->tables : (Oracle){0};
    prover->leaf_count = 0;
    play_line(prover, query, MAIN_LINE_SLICES, MAIN_LINE_SAMPLES);
    for (int i = 0; i < prover->leaf_count; i++) {
        play_line(prover, prover->leaves[i], 1, SIDE_LINE_SAMPLES);
    }
}

static bool play_games(Prover *prover, size_t least_samples, Error *error) {
    const SelfPlayRequest *request = prover->request;
    Network *player = network_load(NULL, error);
    const Oracle *oracle = request->oracle;
    prover->tables = oracle_of(oracle ? oracle->tablebase : NULL, (ProofSet){0});
    int64_t nodes = max_int64((int64_t)request->nodes, USUAL_SOLVE_NODES);
    size_t bytes = (size_t)min_int64(nodes * POOL_BYTES_PER_NODE, MOST_POOL_BYTES);
    bool is_done = player && dfpn_pool_create(&prover->pool, request->network, 1, bytes, error);
    if (is_done) {
        evaluator_start(&prover->player, player);
    }
    while (is_done && prover->count < least_samples && !stop_is_due(request->stop)) {
        size_t before = prover->count;
        play_game(prover);
        prover->count = stop_is_due(request->stop) ? before : prover->count;
        is_done = !prover->has_failed;
    }
    dfpn_pool_free(&prover->pool);
    network_free(player);
    return is_done;
}

static bool fill(const SelfPlayRequest *request, GameBatch batch, void *samples, size_t *count,
                 Error *error) {
    Prover *prover = aligned_new(sizeof *prover);
    if (!prover) {
        return FAIL_MEMORY(error);
    }
    *prover = (Prover){.request = request,
                       .pool = {.node_limit = ALL_NODES, .stop = request->stop},
                       .random = {batch.seed},
                       .samples = samples,
                       .error = error};
    bool is_done = play_games(prover, (size_t)batch.least_samples, error);
    *count = prover->count;
    aligned_free(prover);
    return is_done;
}

const SelfPlayMethod LOSING_SOLVES = {&SOLVER_SAMPLES, fill};
