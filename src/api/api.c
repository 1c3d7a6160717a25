#include "api/api.h"

#include "base/threads.h"
#include "engine/timing.h"
#include "notation/coordinates.h"
#include "notation/san.h"

const char *trm_version(void) {
    return TREMOLO_VERSION;
}

void trm_free(char *text) {
    free(text);
}

void *api_fail(trm_error *error, const Error *cause) {
    _Static_assert(sizeof error->message == sizeof cause->message, "a message is copied whole");
    if (error) {
        memcpy(error->message, cause->message, sizeof error->message);
    }
    return NULL;
}

void *api_fail_memory(trm_error *error) {
    return api_fail(error, &(Error){"out of memory"});
}

bool api_limit_time(Stop *stop, double seconds, trm_error *error) {
    if (!(seconds >= 0 && seconds <= MAX_SECONDS)) {
        return api_fail(error,
                        &(Error){"seconds: expected 0 or a positive time of at most 31 years"});
    }
    if (seconds > 0) {
        timing_limit_to(stop, clock_now(), (Microseconds)(seconds * SECOND));
    }
    return true;
}

void api_search(void (*search)(void *context), void *context) {
    Thread thread = {search, context};
    if (thread_start(&thread)) {
        thread_join(&thread);
    } else {
        search(context);
    }
}

char *api_join_moves(const Position *position, const Move *moves, int count, trm_notation notation,
                     trm_error *error) {
    size_t size = (size_t)count * sizeof(MoveText) + 1;
    char *text = calloc(size, 1);
    if (!text) {
        return api_fail_memory(error);
    }
    char *end = text;
    for (int i = 0; i < count; i++) {
        MoveText move = coordinates_write(moves[i]);
        Error cause;
        if (notation == TRM_SAN && !san_write(position, moves[i], &move, &cause)) {
            free(text);
            return api_fail(error, &cause);
        }
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), move.text);
    }
    return text;
}
