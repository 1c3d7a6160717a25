// The calls that build the endgame tables, and say how far they are.
#include "io/json.h"
#include "server/routes/call.h"

static json_t *build_json(const SiteTablesState *state) {
    const TablebaseProgress *progress = &state->progress;
    double share =
        progress->total_work ? (double)progress->finished_work / (double)progress->total_work : 0;
    return json_pack("{si si}", "men", state->building_men, "percent", (int)(100 * share));
}

static json_t *tables(Call *call) {
    const SharedParts *shared = &call->site->shared;
    SiteTablesState state = site_tables_state(shared->tables);
    return json_pack("{si sb sb so? sb so?}", "men", state.men, "complete", state.is_complete,
                     "may_build", shared->is_loopback_only && state.has_folder, "building",
                     state.building_men ? build_json(&state) : NULL, "stopped", state.was_stopped,
                     "failure", state.failure.message[0] ? json_text(state.failure.message) : NULL);
}

static json_t *build_tables(Call *call) {
    int men = SITE_TABLE_MEN;
    if (!call_require_host(call, &call->site->shared, "build the endgame tables") ||
        !argument_number(call->arguments, "men", MIN_TABLE_MEN, SITE_TABLE_MEN, &men,
                         &call->error)) {
        return NULL;
    }
    call->status = HTTP_CONFLICT;
    return site_tables_build(call->site->shared.tables, men, &call->error) ? tables(call) : NULL;
}

static json_t *stop_tables(Call *call) {
    if (!call_require_host(call, &call->site->shared, "stop a build of the endgame tables")) {
        return NULL;
    }
    site_tables_stop(call->site->shared.tables);
    return tables(call);
}

const Route TABLE_ROUTES[] = {
    {"tables", tables, ""},
    {"build_tables", build_tables, "men"},
    {"stop_tables", stop_tables, ""},
    {NULL},
};
