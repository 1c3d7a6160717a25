// What the C tests share. Each function fails the test when it cannot do its job.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/array.h"
#include "base/random.h"
#include "core/history.h"
#include "reference/reference.h"
#include "rules/losing/rules.h"
#include "rules/series/rules.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// Runs a call that takes `&error`, and fails the test with its message.
#define ASSERT_SUCCEEDS(call)                                                                      \
    do {                                                                                           \
        Error error;                                                                               \
        if (!(call)) {                                                                             \
            fail_msg("%s", error.message);                                                         \
        }                                                                                          \
    } while (0)

// The sanitizers repeat only the first third of a long run of random cases, as they are slow.
#ifdef __SANITIZE_ADDRESS__
#define CASES(count) ((count) / 3)
#else
#define CASES(count) (count)
#endif

void assert_contains(const char *text, const char *part);

void remove_folder(const char *path);

Position position_in(const Rules *rules, const char *fen);

// Of Losing Chess or, with 16 ranks, Tremendous Chess.
Position position_of(const char *fen);

// A Tremendous position from a list such as "Ka1 Qb2 kp16", and the FEN's other fields.
Position position_with(const char *men, const char *fields);

// The caller frees it.
History history_of(Position start, const char *moves);

MoveList moves_of(const Position *position);

Outcome outcome_of(const Position *position);

// A valid set-up of about `men` pieces drawn from `letters`, within `span` squares of a corner.
Position random_setup(const Rules *rules, const char *letters, int men, int span, Random *random);

// A start for game `index` of a property test: the usual one, or a set-up of some density.
Position random_start(const Rules *rules, int index, Random *random);
