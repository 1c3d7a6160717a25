#include "losing/training/samples.h"

#include <unistd.h>

#include "base/array.h"
#include "base/lock.h"
#include "rules/losing/moves.h"

static const SealedKind DATA_FILE = {"TRM-DATA", 1, "training data"};

Sample sample_of(const Position *position, Move move, int score) {
    int flip = position->side == WHITE ? 0 : 56;
    int seen_move = losing_move_pack(move) ^ losing_move_of(flip, flip, NO_ROLE);
    Sample sample = {.move = {(uint8_t)seen_move, (uint8_t)(seen_move >> 8)},
                     .score = {(uint8_t)score, (uint8_t)(score >> 8)}};
    int count = 0;
    for (int index = 0; index < 64; index++) {
        Piece piece = position->squares[square_of_index64(index ^ flip)];
        if (piece != NO_PIECE) {
            sample.occupied[index / 8] |= (uint8_t)(1 << index % 8);
            Piece seen =
                piece_of(piece_color(piece) == position->side ? WHITE : BLACK, piece_role(piece));
            sample.pieces[count / 2] |= (uint8_t)(seen << 4 * (count % 2));
            count++;
        }
    }
    return sample;
}

LosingBoard sample_board(const Sample *sample, bool is_mirrored) {
    Piece squares[64] = {0};
    Bitboard occupied;
    memcpy(&occupied, sample->occupied, sizeof occupied);
    for (int count = 0; occupied && count < MAX_SAMPLE_MEN; count++) {
        squares[bb_pop(&occupied) ^ (is_mirrored ? 7 : 0)] =
            sample->pieces[count / 2] >> 4 * (count % 2) & 15;
    }
    return (LosingBoard){planes_read(squares, 8), WHITE, NO_SQUARE};
}

static SealedRead read_block(FILE *file, Sample *block, size_t *count, Error *error) {
    size_t size = 0;
    SealedRead read =
        sealed_read_block(file, &DATA_FILE, block, SAMPLES_PER_BLOCK * sizeof *block, &size, error);
    *count += read == SEALED_BLOCK ? size / sizeof *block : 0;
    return read;
}

static bool read_blocks(FILE *file, Samples *samples, Error *error) {
    SealedRead read = SEALED_BLOCK;
    while (read == SEALED_BLOCK) {
        if (!ARRAY_RESERVE(samples->items, samples->capacity, samples->count + SAMPLES_PER_BLOCK)) {
            return FAIL_MEMORY(error);
        }
        read = read_block(file, samples->items + samples->count, &samples->count, error);
    }
    return read == SEALED_END;
}

// The trainer indexes its weights by the men and by their moves, so both must be valid.
static bool is_sound(const Sample *sample) {
    Bitboard occupied;
    memcpy(&occupied, sample->occupied, sizeof occupied);
    int men = bb_count(occupied);
    bool are_men = men <= MAX_SAMPLE_MEN;
    for (int i = 0; are_men && i < men; i++) {
        Role role = piece_role(sample->pieces[i / 2] >> 4 * (i % 2) & 15);
        are_men = role >= PAWN && role <= KING;
    }
    LosingBoard board = sample_board(sample, false);
    return are_men && !(board.men.pawns & BB_END_RANKS) && losing_count_moves(&board) > 0;
}

static bool check_samples(const Samples *samples, size_t first, Error *error) {
    for (size_t i = first; i < samples->count; i++) {
        if (!is_sound(&samples->items[i])) {
            return FAIL(error, "sample %zu is no position with a move", i - first + 1);
        }
    }
    return samples->count > first || FAIL(error, "it holds no training data");
}

bool samples_load(const char *path, Samples *samples, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return FAIL_SYSTEM(error, path);
    }
    size_t before = samples->count;
    bool is_read = read_blocks(file, samples, error) && check_samples(samples, before, error);
    fclose(file);
    return is_read || FAIL_AT(error, "%s", path);
}

static bool count_and_mend(FILE *file, DataSize *size, Error *error) {
    Sample block[SAMPLES_PER_BLOCK];
    off_t whole = 0;
    SealedRead read;
    *size = (DataSize){0};
    while ((read = read_block(file, block, &size->samples, error)) == SEALED_BLOCK) {
        size->blocks++;
        whole = ftello(file);
    }
    return read != SEALED_BAD &&
           ((ftruncate(fileno(file), whole) == 0 && fseeko(file, 0, SEEK_END) == 0) ||
            FAIL(error, "%m"));
}

FILE *samples_open_to_append(const char *path, DataSize *size, Error *error) {
    FILE *file = lock_open(path, LOCK_OR_FAIL, error);
    if (!file) {
        error_locate(error, "%s", path);
    } else if (!count_and_mend(file, size, error)) {
        error_locate(error, "%s", path);
        fclose(file);
        return NULL;
    }
    return file;
}

bool samples_append(FILE *file, const Sample *samples, size_t count, Error *error) {
    return sealed_write_block(file, &DATA_FILE, samples, count * sizeof *samples, error);
}
