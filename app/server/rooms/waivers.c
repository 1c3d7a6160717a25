#include "server/rooms/waivers.h"

#include "series/solve/referee.h"

// With so many answers, all are forgotten.
enum { MAX_KNOWN_WAIVERS = 4096 };

struct WaiverSearch {
    GameRegistry *registry;
    Room *room; // or NULL
    PoolJob *job;
    char *key;
    GQueue waiters;
};

static char *key_of(const Position *position) {
    return g_strconcat(position->rules->name, " ", fen_write(position).text, NULL);
}

Tristate waiver_recall(const GameRegistry *registry, const History *line) {
    if (!referee_needs_waiver(line)) {
        return TRI_NO;
    }
    g_autofree char *key = key_of(&line->position);
    const Tristate *known = g_hash_table_lookup(registry->known_waivers, key);
    return known ? *known : TRI_UNKNOWN;
}

// Neither player pays for the wait. The commit of the turn stores that.
static void release(Room *room) {
    if (room->record.turn_started != STOPPED) {
        room->record.turn_started += registry_uptime(room->registry) - room->held_since;
    }
    room->waiver_search = NULL;
}

static void end_search(WaiverSearch *search, const Error *failure) {
    pool_cancel(search->registry->settings.pool, search->job);
    g_queue_remove(&search->registry->waiver_searches, search);
    if (search->room) {
        release(search->room);
    }
    for (WaiverWaiter *waiter; (waiter = g_queue_pop_head(&search->waiters));) {
        waiter->resume(waiter, failure);
    }
    g_free(search->key);
    g_free(search);
}

static void take_answer(void *owner, json_t *report, bool is_final, const Error *failure) {
    (void)is_final;
    WaiverSearch *search = owner;
    GHashTable *known = search->registry->known_waivers;
    search->job = NULL;
    if (g_hash_table_size(known) >= MAX_KNOWN_WAIVERS) {
        g_hash_table_remove_all(known);
    }
    if (report) {
        Tristate *answer = g_new(Tristate, 1);
        *answer = json_is_true(report) ? TRI_YES : TRI_NO;
        g_hash_table_insert(known, g_steal_pointer(&search->key), answer);
    }
    end_search(search, report ? NULL : failure);
}

static WaiverSearch *begin_search(GameRegistry *registry, const JobRequest *request, Error *error) {
    WaiverSearch *search = g_new(WaiverSearch, 1);
    *search = (WaiverSearch){
        registry, .job = pool_submit(registry->settings.pool, request, take_answer, search, error)};
    if (!search->job) {
        g_free(search);
        return NULL;
    }
    search->key = key_of(&request->history->position);
    g_queue_push_tail(&registry->waiver_searches, search);
    return search;
}

WaiverSearch *waiver_begin(GameRegistry *registry, const History *line, ShareName name,
                           Error *error) {
    return begin_search(registry, &(JobRequest){line, JOB_WAIVER, name}, error);
}

WaiverSearch *waiver_begin_in_game(Room *room, const History *line, Error *error) {
    GameRegistry *registry = room->registry;
    JobRequest request = room_job_request(room, line, JOB_WAIVER_IN_GAME);
    WaiverSearch *search = begin_search(registry, &request, error);
    if (search) {
        // The answer to a draw offer would change the game before the turn does.
        pool_cancel(registry->settings.pool, g_steal_pointer(&room->engine_job));
        search->room = room;
        room->waiver_search = search;
        room->held_since = registry_uptime(registry);
    }
    return search;
}

void waiver_await(WaiverSearch *search, WaiverWaiter *waiter) {
    g_queue_push_tail(&search->waiters, waiter);
}

void waiver_cancel_if_unwanted(WaiverSearch *search) {
    if (search->waiters.length == 0) {
        end_search(search, NULL);
    }
}

void waivers_cancel_all(GameRegistry *registry) {
    for (WaiverSearch *search; (search = g_queue_peek_head(&registry->waiver_searches));) {
        end_search(search, &(Error){"the server is stopping"});
    }
}
