#include "server/routes/web.h"

#include <inttypes.h>
#include <xxhash.h>

#include "io/json.h"
#include "server/rooms/export.h"
#include "server/routes/assets.h"
#include "server/routes/call.h"

static const char API_PREFIX[] = "/api/";
static const char GAME_PREFIX[] = "/game/";
static const char PGN_SUFFIX[] = ".pgn";

static Response text_response(int status, const char *type, char *text) {
    return (Response){status, type, g_bytes_new_with_free_func(text, strlen(text), free, text)};
}

static Response json_response(int status, json_t *object) {
    Response response = text_response(status, "application/json", json_dumps(object, JSON_COMPACT));
    json_decref(object);
    return response;
}

Response web_refusal(int status, const Error *error) {
    return json_response(
        status, json_pack("{so si}", "error", json_text(error->message), "status", status));
}

void response_free(Response *response) {
    g_bytes_unref(response->body);
    g_free(response->tag);
    g_free(response->disposition);
}

static bool read_player(const char *authorization, PlayerId *player, Error *error) {
    const char scheme[] = "Bearer ";
    if (authorization && g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) != 0) {
        return true; // a proxy's own login
    }
    return !authorization || player_of_key(authorization + strlen(scheme), player, error);
}

static Response answer_call(Site *site, const Request *request) {
    Call call = {.site = site};
    if (!read_player(request->authorization, &call.player, &call.error)) {
        return web_refusal(HTTP_UNAUTHORIZED, &call.error);
    }
    const GString *body = request->body;
    json_auto_t *arguments =
        body->len ? call_parse(body->str, body->len, &call.error) : json_object();
    if (!arguments) {
        return web_refusal(HTTP_BAD_REQUEST, &call.error);
    }
    call.arguments = arguments;
    json_t *result = call_dispatch(&call, request->path + strlen(API_PREFIX));
    return result ? json_response(HTTP_OK, result) : web_refusal(call.status, &call.error);
}

static Response answer_pgn(Site *site, const Request *request) {
    const char *name = request->path + strlen(GAME_PREFIX);
    g_autofree char *id = g_strndup(name, strlen(name) - strlen(PGN_SUFFIX));
    Error error;
    const Room *room = hall_room(site->hall, id, &error);
    if (!room) {
        return web_refusal(HTTP_NOT_FOUND, &error);
    }
    const char *shared = site->access.share_url;
    g_autofree char *link = g_strconcat(shared ? shared : "http://", shared ? "" : request->host,
                                        GAME_PREFIX, id, NULL);
    char *pgn = room_to_pgn(room, link, &error);
    if (!pgn) {
        return web_refusal(HTTP_UNAVAILABLE, &error);
    }
    Response response = text_response(HTTP_OK, "application/x-chess-pgn; charset=utf-8", pgn);
    response.disposition =
        g_strdup_printf("attachment; filename=\"tremolo-%s.pgn\"", room->record.id.text);
    return response;
}

static Response answer_asset(const Asset *asset, const Request *request) {
    Blob blob = request->accepts_gzip ? asset->gzipped : asset->plain;
    size_t size = (size_t)(blob.end - blob.start);
    char *tag = g_strdup_printf("\"%" PRIx64 "\"", XXH3_64bits(blob.start, size));
    bool is_cached = request->cached_tag && strstr(request->cached_tag, tag);
    return (Response){is_cached ? HTTP_NOT_MODIFIED : HTTP_OK, asset->type,
                      g_bytes_new_static(blob.start, is_cached ? 0 : size), request->accepts_gzip,
                      tag};
}

Response web_answer(Site *site, const Request *request) {
    const char *path = request->path;
    if (request->is_post != g_str_has_prefix(path, API_PREFIX)) {
        return web_refusal(HTTP_WRONG_METHOD,
                           &(Error){"calls under /api/ take POST, and all else GET"});
    }
    if (request->is_post) {
        return answer_call(site, request);
    }
    if (strcmp(path, "/health") == 0) {
        return json_response(HTTP_OK,
                             json_pack("{ss ss}", "status", "ok", "version", TREMOLO_VERSION));
    }
    if (g_str_has_prefix(path, GAME_PREFIX) && g_str_has_suffix(path, PGN_SUFFIX)) {
        return answer_pgn(site, request);
    }
    const Asset *asset = asset_at(path);
    return asset ? answer_asset(asset, request)
                 : web_refusal(HTTP_NOT_FOUND, &(Error){"there is no such page"});
}
