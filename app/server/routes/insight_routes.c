// The calls that have a player's games reviewed, and tell what the reviews found. They run on the
// library's threads.
#include "library/insight.h"
#include "server/routes/call.h"

enum { MISTAKES_PER_PAGE = 50 };

static json_t *insight(Call *call) {
    FilterArgument given;
    return argument_filter(call->arguments, &given, &call->error)
               ? insight_json(&call->view, &given.filter, &call->error)
               : NULL;
}

static json_t *mistakes(Call *call) {
    FilterArgument given;
    MistakeQuery query = {.enough = MISTAKES_PER_PAGE};
    bool is_read =
        argument_filter(call->arguments, &given, &call->error) &&
        argument_switch(call->arguments, "thrown_wins", &query.only_thrown_wins, &call->error) &&
        argument_cursor(call->arguments, &query.has_after, &query.after, &call->error);
    json_t *list = is_read ? mistakes_json(&call->view, &given.filter, &query, &call->error) : NULL;
    return list ? json_pack("{so so}", "mistakes", list, "next",
                            query.has_after ? cursor_json(query.after) : json_null())
                : NULL;
}

static json_t *reviews_queued(Call *call) {
    int64_t length;
    return review_queue_length(&call->view, &length, &call->error)
               ? json_pack("{sI}", "queued", (json_int_t)length)
               : NULL;
}

static json_t *set_queue(Call *call, const GArray *ids) {
    return ids && review_queue_set(call->shared->reviews, &call->view, ids, &call->error)
               ? reviews_queued(call)
               : NULL;
}

static json_t *reviews_start(Call *call) {
    FilterArgument given;
    int most = call->shared->is_loopback_only ? MAX_INSIGHT_GAMES : MAX_QUEUED_REVIEWS;
    int count = most;
    if (!argument_filter(call->arguments, &given, &call->error) ||
        !argument_number(call->arguments, "count", 1, INT_MAX, &count, &call->error)) {
        return NULL;
    }
    g_autoptr(GArray) ids =
        reviews_missing(&call->view, &given.filter, (size_t)min_int(count, most), &call->error);
    return set_queue(call, ids);
}

static json_t *reviews_stop(Call *call) {
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(int64_t));
    return set_queue(call, none);
}

const Route INSIGHT_ROUTES[] = {
    {"insight", insight, FILTER_ARGUMENTS, NEEDS_LIBRARY},
    {"mistakes", mistakes, FILTER_ARGUMENTS " thrown_wins from", NEEDS_LIBRARY},
    {"reviews_start", reviews_start, FILTER_ARGUMENTS " count", NEEDS_LIBRARY | NEEDS_PLAYER},
    {"reviews_stop", reviews_stop, "", NEEDS_LIBRARY | NEEDS_PLAYER},
    {"reviews_queued", reviews_queued, "", NEEDS_LIBRARY | NEEDS_PLAYER},
    {NULL},
};
