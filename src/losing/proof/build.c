#include "losing/proof/build.h"

#include "base/array.h"
#include "losing/proof/check.h"

typedef struct Choice {
    uint32_t next_waiting;
    uint32_t first_target;
    LosingMove move;
    int8_t clock; // the worst with which the case has been reached
    bool is_waiting;
} Choice;

typedef struct Builder {
    Strategy strategy;
    ProofIndex cases;
    Choice *choices;
    size_t choice_capacity;
    uint32_t *targets;
    size_t target_count;
    size_t target_capacity;
    uint32_t waiting; // the first in a queue
    uint32_t last_waiting;
    Error *error;
} Builder;

static bool reach(Builder *builder, const LosingBoard *board, Goal goal, int clock,
                  uint32_t *number) {
    uint32_t count = builder->cases.count;
    Choice *choices =
        array_reserve(builder->choices, &builder->choice_capacity, count + 1, sizeof *choices);
    if (!choices) {
        return FAIL_MEMORY(builder->error);
    }
    builder->choices = choices;
    if (!proof_index_add(&builder->cases, board, goal, number, builder->error)) {
        return false;
    }
    Choice *choice = &choices[*number];
    if (*number == count) {
        *choice = (Choice){0};
    } else if (goal_is_met(goal, choice->clock, clock)) {
        return true;
    }
    choice->clock = (int8_t)clock;
    if (!choice->is_waiting) {
        choice->is_waiting = true;
        choice->next_waiting = NO_CASE;
        if (builder->waiting != NO_CASE) {
            choices[builder->last_waiting].next_waiting = *number;
        } else {
            builder->waiting = *number;
        }
        builder->last_waiting = *number;
    }
    return true;
}

static void list_chosen(const Builder *builder, uint32_t number, LosingMoves *list) {
    LosingBoard board = proof_index_board(&builder->cases, number);
    list->moves[0] = builder->choices[number].move;
    list->count = list->moves[0] != 0;
    if (list->count && board.side != proof_index_goal(&builder->cases, number).side) {
        losing_list_moves(&board, list);
    }
}

static bool follow(Builder *builder, uint32_t number) {
    LosingBoard board = proof_index_board(&builder->cases, number);
    Goal goal = proof_index_goal(&builder->cases, number);
    Choice *choice = &builder->choices[number];
    int clock = (int)choice->clock;
    if (!builder->strategy.choose(builder->strategy.context, &board, goal, clock, &choice->move,
                                  builder->error)) {
        return false;
    }
    choice->first_target = (uint32_t)builder->target_count;
    LosingMoves list;
    list_chosen(builder, number, &list);
    uint32_t *targets =
        array_reserve(builder->targets, &builder->target_capacity,
                      builder->target_count + (size_t)list.count + 1, sizeof *targets);
    if (!targets || builder->target_count >= MAX_PROOF_MOVES) {
        builder->targets = targets ? targets : builder->targets;
        return FAIL_MEMORY(builder->error);
    }
    builder->targets = targets;
    for (int i = 0; i < list.count; i++) {
        LosingBoard next = losing_board_after(&board, list.moves[i]);
        if (!reach(builder, &next, goal, clock_after(&board, list.moves[i], clock),
                   &targets[builder->target_count++])) {
            return false;
        }
    }
    return true;
}

static bool reach_claim(Builder *builder, const Claim *claim) {
    Position position = claim_position(claim);
    LosingBoard board = losing_board_of(&position);
    Goal goals[2];
    for (int i = 0, count = claim_goals(claim, goals); i < count; i++) {
        uint32_t number;
        if (!reach(builder, &board, goals[i], clock_of(&position), &number)) {
            return false;
        }
    }
    return true;
}

// A choice that was changed leaves cases behind, so the text is made by a walk of its own.
static bool write_moves(Builder *builder, uint32_t roots, ProofText *text) {
    uint32_t *order = calloc(builder->cases.count + 1, sizeof *order);
    text->moves = calloc(builder->target_count + builder->cases.count + 1, sizeof *text->moves);
    bool has_room = order && text->moves;
    uint32_t count = 0;
    for (; has_room && count < roots; count++) {
        order[count] = count;
        builder->choices[count].is_waiting = true;
    }
    for (uint32_t done = 0; done < count; done++) {
        LosingMoves list;
        list_chosen(builder, order[done], &list);
        for (int i = 0; i < list.count; i++) {
            uint32_t target = builder->targets[builder->choices[order[done]].first_target + i];
            text->moves[text->length++] = list.moves[i];
            if (!builder->choices[target].is_waiting) {
                builder->choices[target].is_waiting = true;
                order[count++] = target;
            }
        }
        text->moves[text->length++] = 0;
    }
    free(order);
    return has_room || FAIL_MEMORY(builder->error);
}

static bool write_text(Builder *builder, const Claim *claims, ProofText *text) {
    for (int i = 0; i < text->claim_count; i++) {
        text->claims[i] = claims[i];
        if (!reach_claim(builder, &claims[i])) {
            return false;
        }
    }
    uint32_t roots = builder->cases.count;
    while (builder->waiting != NO_CASE) {
        uint32_t number = builder->waiting;
        builder->waiting = builder->choices[number].next_waiting;
        builder->choices[number].is_waiting = false;
        if (!follow(builder, number)) {
            return false;
        }
    }
    return write_moves(builder, roots, text);
}

Proof *proof_build(const Claim *claims, int claim_count, Strategy strategy, Tablebase *tablebase,
                   Error *error) {
    Builder builder = {strategy, .waiting = NO_CASE, .error = error};
    ProofText text = {calloc((size_t)claim_count, sizeof *claims), claim_count};
    bool is_written = text.claims ? write_text(&builder, claims, &text) : FAIL_MEMORY(error);
    proof_index_free(&builder.cases);
    free(builder.choices);
    free(builder.targets);
    if (!is_written) {
        proof_text_free(&text);
        return NULL;
    }
    return proof_check(&text, tablebase, error);
}
