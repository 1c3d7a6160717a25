// What `train` needs to know of each kind of network.
#pragma once

#include "core/rules.h"
#include "learn/self_play.h"

typedef struct TraineeFit {
    const Rules *rules;
    char *const *data_paths; // they end with NULL
    const void *parent;      // to start from; NULL for random weights
    int width;               // of a Losing network without a parent
    const char *path;        // of the network to write
    int epochs;
    int threads;
    uint64_t seed;
    const Stop *stop;
} TraineeFit;

typedef struct Trainee {
    const SelfPlayMethod *method;
    int usual_positions;
    uint64_t usual_nodes;
    int usual_epochs;
    bool has_checkpoints; // from which a stopped fit goes on
    void *(*load)(const Rules *rules, const char *path, Error *error); // NULL for the built-in one
    void *(*untrained)(const Rules *rules, Error *error);
    void (*free)(void *network);
    // Reports each epoch. After a stop it succeeds, but writes no network.
    bool (*fit)(const TraineeFit *request, Error *error);
} Trainee;

extern const Trainee LOSING_TRAINEE;

const Trainee *trainee_of(const Rules *rules);
