#include "server/routes/call.h"

#include "base/array.h"
#include "io/diagnostics.h"
#include "io/json.h"

static const Route *route_named(const char *name) {
    const Route *const tables[] = {GAME_ROUTES,    ANALYSIS_ROUTES, PLAYER_ROUTES,
                                   PGN_ROUTES,     STUDY_ROUTES,    LIBRARY_ROUTES,
                                   INSIGHT_ROUTES, DRILL_ROUTES,    PROOF_ROUTES};
    for (int i = 0; i < COUNT_OF(tables); i++) {
        for (const Route *route = tables[i]; route->name; route++) {
            if (strcmp(name, route->name) == 0) {
                return route;
            }
        }
    }
    return NULL;
}

static bool admit(Call *call, const Route *route, const char *name) {
    if (!route) {
        call->status = HTTP_NOT_FOUND;
        return FAIL(&call->error, "there is no call \"%.40s\"", name);
    }
    if ((route->needs & NEEDS_PLAYER) && !call->player.text[0]) {
        call->status = HTTP_UNAUTHORIZED;
        return FAIL(&call->error, "%s needs your key: get one from hello", name);
    }
    if ((route->needs & NEEDS_SOCKET) && !call->visitor) {
        return FAIL(&call->error, "%s works only over the WebSocket", name);
    }
    return arguments_are_known(call->arguments, route->arguments, "call id", &call->error);
}

json_t *call_dispatch(Call *call, const char *name) {
    const Database *database = call->site->registry->settings.database;
    uint64_t failures = database_failures(database);
    const Route *route = route_named(name);
    call->status = HTTP_BAD_REQUEST;
    json_t *result = admit(call, route, name) ? route->handle(call) : NULL;
    if (database_failures(database) != failures) {
        call->status = HTTP_UNAVAILABLE;
        print_error("%s: %s", name, call->error.message);
    }
    return result;
}

json_t *call_parse(const char *text, size_t length, Error *error) {
    json_error_t fault;
    json_t *message = json_loadb(text, length, JSON_REJECT_DUPLICATES, &fault);
    if (json_is_object(message)) {
        return message;
    }
    error_set(error, "bad JSON at byte %d: %s", fault.position,
              message ? "expected an object" : fault.text);
    json_decref(message);
    return NULL;
}

// Releases the message.
static void visitor_send(Visitor *visitor, json_t *message) {
    g_autofree char *text = json_dumps(message, JSON_COMPACT | JSON_SHORT_REALS);
    visitor->watcher.send(&visitor->watcher, text);
    json_decref(message);
}

void visitor_reply(Visitor *visitor, json_t *id, json_t *result, int status, const Error *error) {
    visitor_send(visitor, result ? json_pack("{sO? sO}", "id", id, "result", result)
                                 : json_pack("{sO? so si}", "id", id, "error",
                                             json_text(error->message), "status", status));
}

void pending_drop(PendingCall *pending, EnginePool *pool) {
    pool_cancel(pool, pending->job);
    json_decref(pending->id);
    *pending = (PendingCall){NULL};
}

void visitor_drop_pending(Visitor *visitor, EnginePool *pool) {
    pending_drop(&visitor->search, pool);
    pending_drop(&visitor->review, pool);
    for (int i = 0; i < MAX_LOOK_UPS; i++) {
        pending_drop(&visitor->look_ups[i], pool);
    }
}

void pending_stop(PendingCall *pending, EnginePool *pool) {
    if (pending->job) {
        visitor_reply(pending->visitor, pending->id, NULL, HTTP_CONFLICT,
                      &(Error){"the analysis was stopped"});
    }
    pending_drop(pending, pool);
}

static void forward_report(void *owner, json_t *report, bool is_final, const Error *failure) {
    PendingCall *pending = owner;
    if (is_final) {
        pending->job = NULL;
        visitor_reply(pending->visitor, pending->id, report, HTTP_UNAVAILABLE, failure);
    } else {
        visitor_send(pending->visitor,
                     json_pack("{sO? sO}", "id", pending->id, "progress", report));
    }
}

bool pending_begin(PendingCall *pending, Call *call, const JobRequest *request) {
    EnginePool *pool = call->site->registry->settings.pool;
    pending_stop(pending, pool);
    *pending =
        (PendingCall){call->visitor,
                      pool_submit(pool, request, call->visitor ? forward_report : call->on_report,
                                  pending, &call->error),
                      json_incref(json_object_get(call->arguments, "id"))};
    call->status = HTTP_UNAVAILABLE;
    return pending->job != NULL;
}
