#include "server/routes/call.h"

#include "base/array.h"
#include "io/diagnostics.h"
#include "io/json.h"
#include "server/engines/work_limit.h"
#include "server/rooms/waivers.h"

static const Route *route_named(const char *name) {
    const Route *const tables[] = {GAME_ROUTES,  ANALYSIS_ROUTES, PLAYER_ROUTES, PGN_ROUTES,
                                   STUDY_ROUTES, LIBRARY_ROUTES,  IMPORT_ROUTES, INSIGHT_ROUTES,
                                   DRILL_ROUTES, PROOF_ROUTES,    TABLE_ROUTES};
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

static json_t *call_on_thread(Call *call, CallHandler *handle, PlayerId viewer);

static json_t *run_route(Call *call, const Route *route) {
    const Database *database = call->site->registry->settings.database;
    uint64_t failures = database_failures(database);
    call->status = HTTP_BAD_REQUEST;
    work_limit_begin(MAX_CHECKING_SECONDS);
    json_t *result = route->needs & NEEDS_LIBRARY ? call_in_library(call, route->handle)
                     : route->needs & NEEDS_THREAD
                         ? call_on_thread(call, route->handle, (PlayerId){""})
                         : route->handle(call);
    work_limit_end();
    if (database_failures(database) != failures) {
        call->status = HTTP_UNAVAILABLE;
        print_error("%s: %s", route->name, call->error.message);
    }
    return result;
}

// A call that awaits a waiver. It takes effect even if its caller has gone by then.
typedef struct HeldCall {
    WaiverWaiter waiter; // first, so that it leads back here
    LateReply reply;
    const Route *route;
    Site *site;
    PlayerId player;
    json_t *arguments;
} HeldCall;

static void resume_call(WaiverWaiter *waiter, const Error *failure) {
    HeldCall *held = (HeldCall *)waiter;
    Call call = {
        held->site,       NULL,
        held->player,     held->arguments,
        HTTP_UNAVAILABLE, .caller = held->reply.caller ? held->reply.caller : &(Caller){NULL}};
    json_auto_t *result = failure ? NULL : run_route(&call, held->route);
    if (call.awaited) {
        waiver_await(call.awaited, waiter);
        return;
    }
    CallOutcome outcome = {result ? json_dumps(result, JSON_COMPACT | JSON_SHORT_REALS) : NULL,
                           call.status, failure ? *failure : call.error};
    late_reply_send(&held->reply, &outcome);
    free(outcome.result);
    json_decref(held->arguments);
    g_free(held);
}

static json_t *hold_call(Call *call, const Route *route) {
    HeldCall *held = g_new(HeldCall, 1);
    *held = (HeldCall){{resume_call}, .route = route, .site = call->site, .player = call->player};
    if (!late_reply_begin(&held->reply, call)) {
        g_free(held);
        waiver_cancel_if_unwanted(call->awaited);
        return NULL;
    }
    held->arguments = json_incref((json_t *)call->arguments);
    waiver_await(call->awaited, &held->waiter);
    return json_null();
}

json_t *call_dispatch(Call *call, const char *name) {
    const Route *route = route_named(name);
    call->status = HTTP_BAD_REQUEST;
    json_t *result = admit(call, route, name) ? run_route(call, route) : NULL;
    return call->awaited ? hold_call(call, route) : result;
}

bool call_find_waiver(Call *call, const History *line, bool *is_waived) {
    Tristate known = waiver_recall(call->site->registry, line);
    *is_waived = known == TRI_YES;
    if (known == TRI_UNKNOWN) {
        call->awaited = waiver_begin(call->site->registry, line,
                                     share_name(&call->player, call->caller), &call->error);
        call->status = HTTP_UNAVAILABLE;
    }
    return known != TRI_UNKNOWN;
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

void visitor_answer(Caller *caller, const json_t *id, const CallOutcome *outcome) {
    Visitor *visitor = (Visitor *)((char *)caller - offsetof(Visitor, caller));
    if (!outcome->result) {
        visitor_reply(visitor, (json_t *)id, NULL, outcome->status, &outcome->error);
        return;
    }
    g_autofree char *id_text = json_dumps(id ? id : json_null(), JSON_COMPACT | JSON_ENCODE_ANY);
    g_autofree char *text =
        g_strconcat("{\"id\":", id_text, ",\"result\":", outcome->result, "}", NULL);
    visitor->watcher.send(&visitor->watcher, text);
}

bool late_reply_begin(LateReply *reply, Call *call) {
    if (call->caller->awaited.length >= MAX_AWAITED_REPLIES) {
        call->status = HTTP_TOO_MANY_REQUESTS;
        return FAIL(&call->error, "too many requests: %d await their replies", MAX_AWAITED_REPLIES);
    }
    *reply = (LateReply){call->caller, json_incref(json_object_get(call->arguments, "id"))};
    g_queue_push_tail(&call->caller->awaited, reply);
    return true;
}

bool late_reply_submit(LateReply *reply, Call *call, LibraryTask *task) {
    ShareName name = share_name(&call->player, call->caller);
    if (service_is_busy(call->site->library, name.visitor)) {
        call->status = HTTP_UNAVAILABLE;
        return FAIL(&call->error, "the site is busy; try again in a moment");
    }
    if (!late_reply_begin(reply, call)) {
        return false;
    }
    service_submit(call->site->library, task, name);
    return true;
}

void late_reply_send(LateReply *reply, const CallOutcome *outcome) {
    if (reply->caller) {
        g_queue_remove(&reply->caller->awaited, reply);
        reply->caller->answer(reply->caller, reply->id, outcome);
    }
    json_decref(reply->id);
}

void caller_leave(Caller *caller) {
    for (LateReply *reply; (reply = g_queue_pop_head(&caller->awaited));) {
        reply->caller = NULL;
    }
}

typedef struct LibraryCall {
    LibraryTask task; // first, so that it leads back here
    LateReply reply;
    CallHandler *handle;
    json_t *arguments;
    LibraryQuota quota;
    const SharedParts *shared;
    CallOutcome outcome;
} LibraryCall;

// The result becomes text here too, which spares the network loop that work.
static void run_library_call(LibraryTask *task, const LibraryView *view) {
    LibraryCall *pending = (LibraryCall *)task;
    const Database *database = library_database(view->library);
    uint64_t failures = database_failures(database);
    Call call = {.player = task->player,
                 .arguments = pending->arguments,
                 .status = HTTP_BAD_REQUEST,
                 .view = *view,
                 .quota = pending->quota,
                 .shared = pending->shared};
    work_limit_begin(MAX_TASK_CHECKING_SECONDS);
    json_auto_t *result = pending->handle(&call);
    work_limit_end();
    pending->outcome =
        (CallOutcome){result ? json_dumps(result, JSON_COMPACT | JSON_SHORT_REALS) : NULL,
                      call.status, call.error};
    if (database_failures(database) != failures) {
        print_error("%s", call.error.message);
        pending->outcome.status = HTTP_UNAVAILABLE;
        pending->outcome.error = (Error){LIBRARY_FAILURE};
    }
}

static void finish_library_call(LibraryTask *task) {
    LibraryCall *pending = (LibraryCall *)task;
    late_reply_send(&pending->reply, &pending->outcome);
    free(pending->outcome.result);
    json_decref(pending->arguments);
    g_free(pending);
}

static json_t *call_on_thread(Call *call, CallHandler *handle, PlayerId viewer) {
    LibraryCall *pending = g_new(LibraryCall, 1);
    *pending = (LibraryCall){{run_library_call, finish_library_call, viewer},
                             .handle = handle,
                             .arguments = json_incref((json_t *)call->arguments),
                             .shared = &call->site->shared,
                             .quota = service_settings(call->site->library)->quota};
    if (!late_reply_submit(&pending->reply, call, &pending->task)) {
        json_decref(pending->arguments);
        g_free(pending);
        return NULL;
    }
    return json_null();
}

json_t *call_in_library(Call *call, CallHandler *handle) {
    return call_on_thread(call, handle, call->player);
}

void pending_drop(PendingCall *pending, EnginePool *pool) {
    pool_cancel(pool, pending->job);
    json_decref(pending->id);
    *pending = (PendingCall){NULL};
}

void visitor_drop_pending(Visitor *visitor, EnginePool *pool) {
    caller_leave(&visitor->caller);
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

bool pending_begin(PendingCall *pending, Call *call, JobRequest request) {
    EnginePool *pool = call->site->registry->settings.pool;
    pending_stop(pending, pool);
    request.share = share_name(&call->player, call->caller);
    *pending =
        (PendingCall){call->visitor,
                      pool_submit(pool, &request, call->visitor ? forward_report : call->on_report,
                                  pending, &call->error),
                      json_incref(json_object_get(call->arguments, "id"))};
    call->status = HTTP_UNAVAILABLE;
    return pending->job != NULL;
}
