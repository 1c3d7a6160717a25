#include <math.h>

#include "series/eval/eval.h"
#include "support/support.h"

static const Rules *const VARIANTS[] = {&TREMENDOUS_RULES, &SCOTTISH_RULES};

// Sums that were taken in another order differ in their last bits.
static void assert_alike(const ViewSums *a, const ViewSums *b) {
    float size = 0;
    for (int unit = 0; unit < VIEW_UNITS; unit++) {
        assert_true(fabsf(a->units[unit] - b->units[unit]) < 1e-3F);
        size += fabsf(a->units[unit]);
    }
    assert_true(size > 1);
}

static ViewSums sums_of(const SeriesNetwork *network, const Position *position, Color player) {
    SeriesBoard board = series_board_of(position);
    SeriesAccumulator accumulator;
    series_accumulate(&accumulator, network, &board, player);
    return accumulator.sums;
}

// Random series have captures, promotions and moves of the king.
static void follow_series(const SeriesNetwork *network, Position position, Random *random) {
    SeriesBoard start = series_board_of(&position);
    SeriesAccumulator accumulator;
    series_accumulate(&accumulator, network, &start, start.side);
    for (MoveList moves = moves_of(&position); moves.count > 0 && position.side == start.side;
         moves = moves_of(&position)) {
        position.rules->play(&position, moves.moves[random_below(random, moves.count)]);
        SeriesBoard board = series_board_of(&position);
        ViewSums followed;
        series_reaccumulate(&accumulator, &board, &followed);
        ViewSums fresh = sums_of(network, &position, start.side);
        assert_alike(&followed, &fresh);
    }
}

static void mirror_and_swap_colours(const SeriesNetwork *network, Position position,
                                    Random *random) {
    int last = position.rules->size - 1;
    Square flip = square_at(last * random_below(random, 2), last);
    Position twin = position;
    for (Square square = 0; square < SQUARE_COUNT; square++) {
        Piece piece = position.squares[square];
        twin.squares[square ^ flip] =
            piece ? piece_of(opponent_of(piece_color(piece)), piece_role(piece)) : NO_PIECE;
    }
    ViewSums sums[] = {sums_of(network, &position, WHITE), sums_of(network, &twin, BLACK)};
    assert_alike(&sums[0], &sums[1]);
}

static void try_positions(void (*check)(const SeriesNetwork *, Position, Random *)) {
    Random random = {16};
    for (int variant = 0; variant < COUNT_OF(VARIANTS); variant++) {
        SeriesNetwork *network;
        ASSERT_SUCCEEDS(network = series_network_built_in(VARIANTS[variant], &error));
        for (int index = 0; index < CASES(60); index++) {
            Position position = random_start(VARIANTS[variant], index, &random);
            position.number = 12;
            check(network, position, &random);
        }
        series_network_free(network);
    }
}

TEST(an_updated_accumulator_equals_a_fresh_one) {
    try_positions(follow_series);
}

TEST(the_views_know_neither_colour_nor_wing) {
    try_positions(mirror_and_swap_colours);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_updated_accumulator_equals_a_fresh_one),
        cmocka_unit_test(the_views_know_neither_colour_nor_wing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
