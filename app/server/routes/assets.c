#include "server/routes/assets.h"

#include <glib.h>
#include <string.h>

#include "base/array.h"
#include "base/embed.h"

#define EMBED(symbol, file)                                                                        \
    EMBED_FILE(symbol, SITE_FOLDER "/" file);                                                      \
    EMBED_FILE(symbol##_gzipped, SITE_FOLDER "/" file ".gz")

#define BLOBS(symbol)                                                                              \
    {symbol##_start, symbol##_end}, {                                                              \
        symbol##_gzipped_start, symbol##_gzipped_end                                               \
    }

EMBED(site_page, "index.html");
EMBED(site_script, "app.js");
EMBED(site_style, "app.css");
EMBED(site_notifier, "notifier.js");
EMBED(site_icon, "icon.svg");
EMBED(site_puzzles, "puzzles.jsonl");

static const Asset ASSETS[] = {
    {"/", "text/html; charset=utf-8", BLOBS(site_page)},
    {"/app.js", "text/javascript; charset=utf-8", BLOBS(site_script)},
    {"/app.css", "text/css; charset=utf-8", BLOBS(site_style)},
    {"/notifier.js", "text/javascript; charset=utf-8", BLOBS(site_notifier)},
    {"/icon.svg", "image/svg+xml", BLOBS(site_icon)},
    {"/puzzles.jsonl", "application/jsonl", BLOBS(site_puzzles)},
};

const Asset *asset_at(const char *path) {
    for (int i = 0; i < COUNT_OF(ASSETS); i++) {
        if (strcmp(path, ASSETS[i].path) == 0) {
            return &ASSETS[i];
        }
    }
    static const char *const PAGES[] = {
        "/game/?*",  "/games",      "/analysis", "/editor",      "/learn",   "/learn/?*",
        "/puzzles",  "/puzzles/?*", "/solve",    "/solve/train", "/studies", "/study/?*",
        "/games/?*", "/drill",      "/drill/?*", "/proofs",      "/retry"};
    for (int i = 0; i < COUNT_OF(PAGES); i++) {
        if (g_pattern_match_simple(PAGES[i], path)) {
            return &ASSETS[0];
        }
    }
    return NULL;
}
