// One request to the API, whether it came by HTTP or over the WebSocket. docs/api.md lists them.
#pragma once

#include "server/library/review_queue.h"
#include "server/library/uploads.h"
#include "server/rooms/registry.h"
#include "server/routes/access.h"

enum {
    HTTP_OK = 200,
    HTTP_NOT_MODIFIED = 304,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_LENGTH_REQUIRED = 411,
    HTTP_TOO_LARGE = 413,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_UNAVAILABLE = 503,
};

// The parts of the site that any thread may use.
typedef struct SharedParts {
    bool is_loopback_only; // whether only this machine's users can reach the site
    SiteTables *tables;
    ProofStore *store;
    ReviewQueue *reviews;
} SharedParts;

// What every route can reach.
typedef struct Site {
    GameRegistry *registry;
    Access access;
    SharedParts shared;
    LibraryService *library;
    Uploads *uploads;
    Turnstile *turnstile;    // for the time of the network loop
    GHashTable *rate_limits; // of HTTP clients, by address
} Site;

// A request that an engine's thread answers later. A zeroed one is idle.
typedef struct PendingCall {
    struct Visitor *visitor;
    PoolJob *job;
    json_t *id; // of the request
} PendingCall;

// How a call has ended.
typedef struct CallOutcome {
    char *result; // as text, or NULL for a failure
    int status;   // of the failure
    Error error;
    const char *type;  // of a document; NULL for JSON
    char *disposition; // of a document, or NULL
} CallOutcome;

// Where replies go that are not ready when their handler returns: a WebSocket or an HTTP request.
typedef struct Caller {
    void (*answer)(struct Caller *caller, const json_t *id, const CallOutcome *outcome);
    GQueue awaited;   // of LateReply
    char address[64]; // of its end of the connection
    char network[NETWORK_SIZE];
} Caller;

// A visitor gets a share of the server under their key's hash, on however many connections. All who
// have no key in one network count as one visitor.
static inline ShareName share_name(const PlayerId *player, const Caller *caller) {
    const char *keyless = caller->network[0] ? caller->network : caller->address;
    return (ShareName){player->text[0] ? player->text : keyless, caller->network};
}

typedef struct LateReply {
    Caller *caller; // NULL once it has gone
    json_t *id;     // of the request
} LateReply;

// What the server remembers of a WebSocket.
typedef struct Visitor {
    Watcher watcher;
    Caller caller;
    PendingCall search; // an analysis, a search for mate or a solve: each stops the last
    PendingCall review;
    PendingCall look_ups[MAX_LOOK_UPS];
    int next_look_up; // the oldest slot, which the next look-up takes
} Visitor;

typedef struct Call {
    Site *site;
    Visitor *visitor; // NULL over HTTP
    PlayerId player;
    const json_t *arguments;
    int status; // of a failure
    Error error;
    PendingCall *review;    // the visitor's, or the HTTP request's own
    JobCallback *on_report; // over HTTP, gets `review` and its reports
    Caller *caller;
    GBytes *bytes; // the body of a request that is not JSON, or NULL
    bool is_paced; // a handler sets it if flow control takes the place of the limit on bytes
    WaiverSearch *awaited; // a handler that sets it and fails is run again after that search
    // These are set on a library thread alone.
    LibraryView view; // the games that the caller sees
    LibraryQuota quota;
    const SharedParts *shared;
} Call;

// Returns the result; NULL for a failure; or json_null() if it will reply later by itself.
typedef json_t *CallHandler(Call *call);

// NEEDS_LIBRARY runs the handler through call_in_library. NEEDS_THREAD does the same for heavy work
// that uses nothing but its arguments.
typedef enum CallNeeds {
    NEEDS_PLAYER = 1,
    NEEDS_SOCKET = 2,
    NEEDS_LIBRARY = 4,
    NEEDS_THREAD = 8
} CallNeeds;

typedef struct Route {
    const char *name; // NULL ends a table
    CallHandler *handle;
    const char *arguments; // their names, parted by spaces
    CallNeeds needs;
} Route;

extern const Route PLAYER_ROUTES[];
extern const Route GAME_ROUTES[];
extern const Route ANALYSIS_ROUTES[];
extern const Route PGN_ROUTES[];
extern const Route STUDY_ROUTES[];
extern const Route LIBRARY_ROUTES[];
extern const Route IMPORT_ROUTES[];
extern const Route INSIGHT_ROUTES[];
extern const Route DRILL_ROUTES[];
extern const Route PROOF_ROUTES[];
extern const Route TABLE_ROUTES[];

// The caller's profile, with only those saved starts from which a game can be played; or NULL.
json_t *call_profile(Call *call);

// Fails unless the site is loopback-only, where the visitors are its host. `deed` words the error.
static inline bool call_require_host(Call *call, const SharedParts *shared, const char *deed) {
    call->status = shared->is_loopback_only ? call->status : HTTP_FORBIDDEN;
    return shared->is_loopback_only || FAIL(&call->error, "only the host may %s", deed);
}

// Runs the call of that name.
json_t *call_dispatch(Call *call, const char *name);

// Runs a handler on one of the library's threads, and replies with its result. That handler gets a
// copy of the call with `player`, `arguments`, `view` and `shared`, but no `site` and no `visitor`.
// A handler on the network loop returns what this returns.
json_t *call_in_library(Call *call, CallHandler *handle);

// Whether the line ends in a ten-series draw that is waived. If that takes a search it fails, as
// must the handler, which will be run again without a `visitor`.
bool call_find_waiver(Call *call, const History *line, bool *is_waived);

// Prepares to reply later. It fails if the caller awaits too many replies.
bool late_reply_begin(LateReply *reply, Call *call);

// Does the same, and submits the task to the library's threads. It also fails if they are busy.
bool late_reply_submit(LateReply *reply, Call *call, LibraryTask *task);

// Replies, unless the caller has gone.
void late_reply_send(LateReply *reply, const CallOutcome *outcome);

// Forgets the replies that it awaits.
void caller_leave(Caller *caller);

// The `answer` of a visitor's Caller.
void visitor_answer(Caller *caller, const json_t *id, const CallOutcome *outcome);

// Reads a message, which must be one JSON object. NULL is an error.
json_t *call_parse(const char *text, size_t length, Error *error);

// Answers a request over the WebSocket, with its result or, for NULL, with the error.
void visitor_reply(Visitor *visitor, json_t *id, json_t *result, int status, const Error *error);

// Ends all its pending requests without a reply, for a visitor who has gone.
void visitor_drop_pending(Visitor *visitor, EnginePool *pool);

// Stops what was pending, and submits a job whose progress and result will answer the call.
bool pending_begin(PendingCall *pending, Call *call, JobRequest request);

// Ends the request without a reply, if it is under way.
void pending_drop(PendingCall *pending, EnginePool *pool);

// Ends the request, if it is under way, and tells the visitor so.
void pending_stop(PendingCall *pending, EnginePool *pool);

// An empty result for success, and NULL for failure.
static inline json_t *result_of(bool is_done) {
    return is_done ? json_object() : NULL;
}

// The rest reads the members of a call's arguments. One that is absent or null leaves its variable
// alone.

// The names that argument_start and argument_history read.
#define START_ARGUMENTS "variant fen antichess960"
#define LINE_ARGUMENTS START_ARGUMENTS " ten_series moves"

// Fails if the object has a member that is among neither list of names, which are parted by spaces.
// The error offers only the first list.
bool arguments_are_known(const json_t *object, const char *names, const char *other_names,
                         Error *error);

bool argument_text(const json_t *object, const char *name, const char **text, Error *error);

bool argument_number(const json_t *object, const char *name, int min, int max, int *number,
                     Error *error);

bool argument_switch(const json_t *object, const char *name, bool *is_on, Error *error);

// An array of strings.
bool argument_texts(const json_t *object, const char *name, const json_t **texts, Error *error);

// One of the names in a list that ends with NULL, as its index.
bool argument_choice(const json_t *object, const char *name, const char *const *choices, int *index,
                     Error *error);

static inline bool argument_is_given(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    return value && !json_is_null(value);
}

static inline bool argument_required(const json_t *object, const char *name, Error *error) {
    return argument_is_given(object, name) || FAIL(error, "%s: it is missing", name);
}

// The position that `variant`, `fen` and `antichess960` give.
bool argument_start(const json_t *object, Position *start, Error *error);

// Without `ten_series`, the variant's own rule holds.
bool argument_ten_series(const json_t *object, const Rules *rules, TenSeries *ten_series,
                         Error *error);

// The start, with `ten_series`, after `moves`. The caller frees the history, also after a failure.
bool argument_history(const json_t *object, History *history, Error *error);

// The names that argument_filter reads.
#define FILTER_ARGUMENTS LINE_ARGUMENTS " player mine color result since until speed"

// A filter of the library's games, with the position that it may point to.
typedef struct FilterArgument {
    GameFilter filter;
    Position position; // the end of the line, which the filter has only if it was asked for
} FilterArgument;

bool argument_filter(const json_t *object, FilterArgument *given, Error *error);

// A cursor is the placing of the last game of a page, which the next call gives as `from`.
json_t *cursor_json(GamePlacing placing);
bool argument_cursor(const json_t *object, bool *is_given, GamePlacing *placing, Error *error);
