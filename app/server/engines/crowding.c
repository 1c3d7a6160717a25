#include "server/engines/crowding.h"

#include "server/engines/fair_share.h"

// The more threads rest, the longer each does, so that all together take about as much as one.
static void give_way(Pacer *pacer) {
    static _Thread_local Microseconds slice_end;
    Crowding *crowding = (Crowding *)pacer;
    if (!crowding->engines_are_full || clock_now() < slice_end) {
        return;
    }
    crowding->last_rest = clock_now();
    int slices = REST_FACTOR * ++crowding->resting_threads;
    for (int i = 0; i < slices && crowding->engines_are_full; i++) {
        g_usleep(TIME_SLICE);
    }
    crowding->resting_threads--;
    slice_end = clock_now() + TIME_SLICE;
}

void crowding_init(Crowding *crowding) {
    *crowding = (Crowding){{give_way}};
}
