#include "series/search/foresee.h"

enum {
    NARROWING = 4, // of the beams, for each series further ahead
    REPLIES_FOLLOWED = 3,
    LONGEST_SHORT_SERIES = 6,
    HUNT_WIDENING = 2,
};

void foresight_start(Foresight *foresight, const Weights *weights, int sight) {
    foresight->weights = weights;
    foresight->sight = sight;
    for (int ply = 0; ply < MAX_FORESIGHT; ply++) {
        foresight->lessons[ply].count = 0;
    }
}

static const Proposal *search(Foresight *foresight, Workbench *bench, const SeriesBoard *board,
                              int width, int ply) {
    const Weights *weights = foresight->weights;
    Lessons *lessons = &foresight->lessons[ply];
    Proposal *replies = foresight->replies[ply];
    ProposalRequest request = {
        weights, board, NULL, lessons, width, 0, min_int(3 + width, MAX_REPLIES)};
    int count = propose_series(bench, &request, replies);
    bool goes_on =
        ply + 1 < MAX_FORESIGHT && width >= NARROWING && board->series <= LONGEST_SHORT_SERIES;
    const Proposal *best = NULL;
    int best_outlook = 0;
    for (int i = 0, wanted = goes_on ? REPLIES_FOLLOWED : 1; i < count && wanted > 0; i++) {
        Proposal *reply = &replies[i];
        HuntRequest hunt = {&reply->end, NULL, HUNT_WIDENING * width, foresight->sight};
        Line mate;
        if (!reply->is_draw && lessons_test(lessons, bench, &hunt, NULL, &mate) == MATE_FOUND) {
            continue;
        }
        int outlook = reply->score;
        if (goes_on && !reply->is_draw) {
            const Proposal *answer =
                search(foresight, bench, &reply->end, width / NARROWING, ply + 1);
            // Only the choice among replies changes, so that scores of any depth stay comparable.
            outlook += answer ? -(answer->score + reply->score) * weights->foresight / 100
                              : weights->no_defence;
        }
        if (!best || outlook > best_outlook) {
            best = reply;
            best_outlook = outlook;
        }
        wanted--;
    }
    return best;
}

const Proposal *foresee_reply(Foresight *foresight, Workbench *bench, const SeriesBoard *board,
                              int width) {
    return search(foresight, bench, board, width, 0);
}
