// Makes a valid proof of very many positions without a search, by the builder that the solver and
// `proof merge` use. Its claims are long wins of four men. The tables only choose the winner's
// moves: every line goes on to the end of the game, so the proof is checked without them.
// Usage: large_proof TABLES POSITIONS OUT
#include "base/random.h"
#include "losing/proof/build.h"
#include "losing/proof/file.h"
#include "notation/fen.h"
#include "rules/losing/rules.h"

enum { MEN = 4, IMAGES = 4, SAMPLES = 500, LEAST_DTZ = 20, LEAST_ADDED = 4000, MOVE_BITS = 16 };

static Error error;

static void require(bool went_well) {
    if (!went_well) {
        fprintf(stderr, "large_proof: %s\n", error.message);
        exit(1);
    }
}

// The positions with their moves, as a solver's win table would hold them. Positions with different
// hashes differ, so their count does not depend on the builder's.
typedef struct Wins {
    Tablebase *tables;
    uint64_t *slots; // a hash, and the move in its lowest bits
    size_t slot_count;
    size_t count;
} Wins;

static uint64_t *slot_of(const Wins *wins, const LosingBoard *board, uint64_t *hash) {
    XXH128_hash_t both = XXH3_128bits(board, sizeof *board);
    *hash = (both.high64 | 1) << MOVE_BITS;
    size_t place = key_scale(both.low64, wins->slot_count);
    while (wins->slots[place] && wins->slots[place] >> MOVE_BITS != *hash >> MOVE_BITS) {
        place = (place + 1) % wins->slot_count;
    }
    return &wins->slots[place];
}

// The first move that keeps to the distance to zeroing, and so wins at any clock that allows a win.
static LosingMove winning_move(const Wins *wins, const LosingBoard *board,
                               const LosingMoves *list) {
    TablebaseValue value;
    require(tablebase_probe(wins->tables, board, &value, &error));
    for (int i = 0; i < list->count; i++) {
        LosingBoard next = losing_board_after(board, list->moves[i]);
        TablebaseValue after;
        require(tablebase_probe(wins->tables, &next, &after, &error));
        if (after.wdl == WDL_LOSS &&
            (losing_move_zeroes(board, list->moves[i]) || -after.dtz < value.dtz)) {
            return list->moves[i];
        }
    }
    return 0;
}

static void add_win(Wins *wins, const LosingBoard *board, Color winner) {
    uint64_t hash;
    uint64_t *slot = slot_of(wins, board, &hash);
    if (*slot) {
        return;
    }
    require(++wins->count < wins->slot_count || FAIL(&error, "one claim has too many positions"));
    LosingMoves list;
    losing_list_moves(board, &list);
    list.count = losing_waiting_side_has_won(board) ? 0 : list.count;
    if (list.count > 1 && board->side == winner) {
        list.moves[0] = winning_move(wins, board, &list);
        list.count = 1;
    }
    *slot = hash | (list.count ? list.moves[0] : 0);
    for (int i = 0; i < list.count; i++) {
        LosingBoard next = losing_board_after(board, list.moves[i]);
        add_win(wins, &next, winner);
    }
}

static bool choose(void *wins, const LosingBoard *board, Goal goal, int clock, LosingMove *move,
                   Error *unused) {
    (void)goal, (void)clock, (void)unused;
    *move = (LosingMove)*slot_of(wins, board, &(uint64_t){0});
    return true;
}

typedef struct Army {
    int kinds[MEN];
    int squares[MEN];
} Army;

// Image 0 has White to move. Bit 0 mirrors the files, and bit 1 swaps the colours.
static bool place_men(const Army *army, int image, Position *position) {
    char fen[] = "11111111/11111111/11111111/11111111/11111111/11111111/11111111/11111111 w";
    for (int man = 0; man < MEN; man++) {
        int square = army->squares[man] ^ (image & 1 ? 7 : 0) ^ (image & 2 ? 56 : 0);
        fen[square / 8 * 9 + square % 8] =
            "KQRBNPkqrbnp"[(army->kinds[man] + (image & 2 ? 6 : 0)) % 12];
    }
    fen[sizeof fen - 2] = image & 2 ? 'b' : 'w';
    char packed[sizeof fen];
    size_t length = 0;
    for (size_t i = 0; i < sizeof fen; i++) {
        if (fen[i] == '1' && length > 0 && packed[length - 1] >= '1' && packed[length - 1] < '8') {
            packed[length - 1]++;
        } else {
            packed[length++] = fen[i];
        }
    }
    return fen_read(&LOSING_RULES, packed, position, &(Error){""});
}

// Moves the men to the longest win among some random positions. False if none is long.
static bool find_long_win(const Wins *wins, Random *random, Army *longest) {
    int most = 0;
    for (int i = 0; i < SAMPLES; i++) {
        Army army = *longest;
        for (int man = 0; man < MEN; man++) {
            army.squares[man] = (int)random_below(random, 64);
        }
        Position position;
        if (!place_men(&army, 0, &position)) {
            continue;
        }
        LosingBoard board = losing_board_of(&position);
        TablebaseValue value;
        require(tablebase_probe(wins->tables, &board, &value, &error));
        if (value.wdl == WDL_WIN && value.dtz > most) {
            most = value.dtz;
            *longest = army;
        }
    }
    return most >= LEAST_DTZ;
}

// The claims are limited in number, so it stays with an ending only while they add much.
static int choose_claims(Wins *wins, size_t positions, ProofClaim *claims) {
    Random random = {1};
    int count = 0;
    Army army = {0};
    for (size_t added = 0; wins->count < positions;) {
        require(count + IMAGES <= MAX_PROOF_CLAIMS ||
                FAIL(&error, "the claims have only %zu positions", wins->count));
        for (int man = 0; added < LEAST_ADDED && man < MEN; man++) {
            army.kinds[man] = (int)random_below(&random, 12);
        }
        size_t before = wins->count;
        bool is_found = find_long_win(wins, &random, &army);
        Position position;
        for (int image = 0; is_found && image < IMAGES && place_men(&army, image, &position);
             image++) {
            LosingBoard board = losing_board_of(&position);
            claims[count++] = claim_of_win(&board, 0, board.side);
            add_win(wins, &board, board.side);
        }
        added = wins->count - before;
    }
    return count;
}

int main(int argc, char **argv) {
    enum { SPARE_SLOTS = 1 << 23 };
    require(argc == 4 || FAIL(&error, "give TABLES POSITIONS OUT"));
    size_t positions = strtoul(argv[2], NULL, 10);
    Wins wins = {tablebase_open(argv[1], USUAL_TABLE_CACHE_MB, &error),
                 .slot_count = positions + positions / 4 + SPARE_SLOTS};
    wins.slots = calloc(wins.slot_count, sizeof *wins.slots);
    ProofClaim *claims = calloc(MAX_PROOF_CLAIMS, sizeof *claims);
    require(wins.tables && ((wins.slots && claims) || FAIL_MEMORY(&error)));
    int count = choose_claims(&wins, positions, claims);
    tablebase_close(wins.tables);
    Proof *proof = proof_build(claims, count, (Strategy){choose, &wins}, (ProofMeans){0}, &error);
    require(proof && proof_save(argv[3], proof, &error));
    printf("%d claims have %zu distinct positions. Their proof has %u, in %u parts.\n", count,
           wins.count, proof->size, proof->earlier.count + 1);
    proof_free(proof);
    free(claims);
    free(wins.slots);
    return 0;
}
