// An input is WebSocket messages, one to a line. A line that begins with a blank comes from a
// second player, and the game or import "last" is the latest that was created. The pool has no
// engines.
#include "fuzz/fuzz.h"
#include "server/rooms/tick.h"
#include "server/rooms/waivers.h"
#include "server/routes/call.h"

#define CALL(name, arguments) "{\"call\":\"" name "\"," arguments "}\n"
#define IN_GAME(name, arguments) CALL(name, "\"game\":\"last\"," arguments)

static Database *database;
static LibraryService *library;
static Crowding crowding;
static SharedParts shared = {.is_loopback_only = true};

static void seed_games(void) {
    fuzz_seed_texts((const char *const[]){
        CALL("create", "\"opponent\":\"anyone\",\"color\":\"white\",\"antichess960\":518,"
                       "\"control\":{\"initial\":60,\"increment\":1}") //
        " " CALL("lobby", "\"id\":1")                                  //
        " " IN_GAME("join", "\"id\":2")                                //
        IN_GAME("game", "\"id\":3")                                    //
        IN_GAME("move", "\"ply\":0,\"moves\":[\"e3\"]")                //
        " " IN_GAME("move", "\"ply\":1,\"moves\":[\"b7b5\"]")          //
        " " IN_GAME("offer", "\"kind\":\"takeback\"")                  //
        IN_GAME("offer", "\"kind\":\"takeback\"")                      //
        CALL("advance_clock", "\"ms\":1000"),
        CALL("create", "\"variant\":\"scottish\",\"opponent\":\"same-screen\","
                       "\"ten_series\":false")                 //
        IN_GAME("move", "\"ply\":0,\"moves\":[\"e4\"]")        //
        IN_GAME("move", "\"ply\":1,\"moves\":[\"e5\",\"f6\"]") //
        IN_GAME("resign", "\"id\":[]")                         //
        IN_GAME("offer", "\"kind\":\"rematch\"")               //
        CALL("games", "\"offset\":0,\"follow\":true"),
        CALL("create", "\"variant\":\"italian\",\"opponent\":\"same-screen\","
                       "\"fen\":\"8/7k/8/8/8/8/1Q6/K7 w - - 9 1\"") //
        IN_GAME("move", "\"ply\":0,\"moves\":[\"Qb3\"]"),
        CALL("set_name", "\"name\":\"Zoë\"")                               //
        CALL("set_start", "\"fen\":\"8/8/8/2p5/8/2K5/8/8 w\"")             //
        CALL("create", "\"level\":3,\"color\":\"black\",\"control\":null") //
        IN_GAME("abort", "\"id\":null")                                    //
        CALL("create", "\"opponent\":\"friend\",\"control\":{\"days\":2}") //
        CALL("hello", "\"key\":null") CALL("leave", "\"id\":\"a\""),
        NULL,
    });
}

static void seed_study(void) {
    fuzz_seed_texts((const char *const[]){
        CALL("position", "\"variant\":\"tremendous\",\"moves\":[]") //
        CALL("analyse", "\"moves\":[\"e3\"],\"lines\":2,\"ms\":10") //
        CALL("look_up", "\"id\":1") CALL("ping", "\"id\":2"),       //
        CALL("safety", "\"variant\":\"italian\",\"color\":\"white\""),
        CALL("defend", "\"variant\":\"scottish\""),
        CALL("mate", "\"variant\":\"italian\""),
        CALL("solve", "\"ms\":5"), //
        CALL("unpack", "\"compression\":\"zstd\",\"base64\":\"KLUv/QRYSQAAMS4gZTMgYjUKgLTs3A==\""),
        CALL("unpack",
             "\"compression\":\"gzip\",\"base64\":\"H4sIAAAAAAAAAzPUU0g1Vkgy5QIAoE4/6wkAAAA=\""),
        CALL("unpack", "\"compression\":\"bzip2\",\"base64\":"
                       "\"QlpoOTFBWSZTWYn2jNMAAAJZAAAQQAEqABIAIAAxDAghoyepI4wK8XckU4UJCJ9ozTA=\""),
        CALL("unpack", "\"compression\":\"xz\",\"base64\":\"/"
                       "Td6WFoAAATm1rRGAgAhARYAAAB0L+"
                       "WjAQAIMS4gZTMgYjUKAAAAABIMaQ6vPWeMAAEhCWwYxdUftvN9AQAAAAAEWVo=\""),
        CALL("review", "\"moves\":[\"e3\",\"b5\"],\"ms\":10"),
        CALL("read_pgn", "\"pgn\":\"1. e4 {a} (1. d4 $1) 2. e5 f6\",\"variant\":\"italian\","
                         "\"language\":\"it\",\"number\":1"),
        CALL("printable",
             "\"pgn\":\"[Orientation \\\"black\\\"] {[%csl Ra1]} 1. e4 $1 2. e5 (2. d5 c6 "
             "({<} 2... h6)) f6 {a [%cal Ge2e4,Bh1h8] [%} *\",\"variant\":\"italian\""),
        CALL("write_pgn", "\"result\":\"1-0\",\"tags\":{\"White\":\"A\"},\"nodes\":[{},"
                          "{\"parent\":0,\"uci\":\"e2e3\",\"nags\":[1],\"clock\":5},"
                          "{\"parent\":0,\"uci\":\"g3\",\"preface\":\"Or\",\"comment\":\"}\"}]"),
        NULL,
    });
}

static void seed_library(void) {
    fuzz_seed_texts((const char *const[]){
        CALL("import_begin", "\"variant\":\"italian\",\"encoding\":\"latin1\"")                  //
        CALL("import_add", "\"import\":\"last\",\"text\":\"[White \\\"A\\\"] 1. e4 1-0\"")       //
        CALL("import_end", "\"import\":\"last\"")                                                //
        CALL("import_cancel", "\"import\":\"last\"")                                             //
        CALL("explore", "\"variant\":\"italian\",\"player\":\"a\",\"color\":\"white\"")          //
        CALL("library_games", "\"moves\":[],\"since\":\"2024-03\",\"from\":\"5-1\",\"count\":2") //
        CALL("library_export", "\"result\":\"1-0\"")                                             //
        CALL("library_players", "\"prefix\":\"\"")                                               //
        CALL("library_summary", "\"mine\":true,\"speed\":\"blitz\"")                             //
        CALL("library_remove", "\"games\":[0]")                                                  //
        CALL("library_remove", "\"matching\":{}"),
        NULL,
    });
}

#define IN_STUDY(name, arguments) CALL(name, "\"study\":\"s\"," arguments)

static void seed_chapters(void) {
    fuzz_seed_texts((const char *const[]){
        IN_STUDY("save_chapters", "\"name\":\"S\",\"chapters\":[{\"id\":\"a\",\"revision\":0,"
                                  "\"name\":\"A\",\"edits\":{\"w\":1},\"tree\":{\"nodes\":"
                                  "[{},{\"uci\":\"e2e3\",\"comment\":\"c\"}]}}]") //
        IN_STUDY("chapters", "\"chapters\":[\"a\",\"b\"]")                        //
        CALL("write_games", "\"trees\":[{\"nodes\":[{}]}]")                       //
        IN_STUDY("share_study", "\"shared\":true")                                //
        IN_STUDY("rename_study", "\"name\":\"T\"")                                //
        CALL("boards", "\"offset\":0") IN_STUDY("delete_study", "\"id\":1"),
        CALL("read_games", "\"pgn\":\"1. e3 * 1. g3 {a} *\",\"number\":2") //
        CALL("read_positions", "\"fens\":[\"8/8/8/2p5/8/2K5/8/8 w\"]")     //
        CALL("describe_tree", "\"nodes\":[{},{\"uci\":\"e3\"}]"),
        NULL,
    });
}

static void seed_practice(void) {
    fuzz_seed_texts((const char *const[]){
        CALL("save_progress", "\"puzzles\":[\"0a\"],\"drill\":\"d\",\"title\":\"t\",\"answers\":"
                              "[{\"card\":\"a\",\"at\":1,\"right\":true,\"line\":\"e2e3\"}]") //
        CALL("progress", "\"id\":1")                                                          //
        CALL("drill_answers", "\"drill\":\"d\"")                                              //
        CALL("remove_drill", "\"drill\":\"d\""),
        CALL("move_counts", "\"variant\":\"losing\",\"fens\":[\"8/8/8/2p5/8/2K5/8/8 w\"]") //
        CALL("verdicts", "\"fens\":[\"8/8/8/2p5/8/2K5/8/8 w\"]")                           //
        CALL("proofs", "\"order\":\"largest\",\"offset\":1"),
        CALL("insight", "\"player\":\"a\"")                       //
        CALL("mistakes", "\"thrown_wins\":true,\"from\":\"5-1\"") //
        CALL("reviews_start", "\"count\":1")                      //
        CALL("reviews_stop", "\"id\":1"),
        NULL,
    });
}

static void wake(void *queue) {
    g_async_queue_push(queue, queue);
}

static void ignore(void *context) {
    (void)context;
}

void fuzz_prepare(void) {
    crowding_init(&crowding);
    shared.tables = site_tables_new(NULL, NULL, NULL);
    LibrarySettings settings = {.path = g_build_filename(fuzz_folder(), "library.db", NULL),
                                .quota = {1 << 20, 1 << 20},
                                .database_path = g_build_filename(fuzz_folder(), "games.db", NULL),
                                .site_url = "http://localhost",
                                .wake = wake,
                                .context = g_async_queue_new(),
                                .crowding = &crowding};
    REQUIRE_SUCCESS((database = database_open(settings.database_path, &error)) &&
                    (library = service_start(&settings, &error)));
    REQUIRE_SUCCESS((shared.store = store_open(&(StoreSettings){fuzz_folder()}, &error)) &&
                    (shared.reviews = review_queue_start(settings.path, (ReviewMeans){0},
                                                         shared.tables, 0, NULL, &error)));
    seed_practice();
    seed_library();
    seed_games();
    seed_study();
    seed_chapters();
}

static void require_json(Watcher *watcher, const char *message) {
    (void)watcher;
    json_auto_t *object = json_loads(message, 0, NULL);
    REQUIRE(json_is_object(object));
}

static bool answer(Site *site, Visitor *visitor, const char *message, json_t **last_id) {
    Call call = {site, visitor, visitor->watcher.player, .review = &visitor->review,
                 .caller = &visitor->caller};
    json_auto_t *request = call_parse(message, strlen(message), &call.error);
    const char *name = json_string_value(json_object_get(request, "call"));
    if (!name) {
        return false;
    }
    if (g_strcmp0(json_string_value(json_object_get(request, "game")), "last") == 0) {
        json_object_set(request, "game", *last_id);
    }
    if (g_strcmp0(json_string_value(json_object_get(request, "import")), "last") == 0) {
        json_object_set(request, "import", *last_id);
    }
    call.arguments = request;
    json_auto_t *result = call_dispatch(&call, name);
    visitor_reply(visitor, json_object_get(request, "id"), result, call.status, &call.error);
    if (result && strcmp(name, "create") == 0) {
        json_decref(*last_id);
        *last_id = json_incref(json_object_get(json_object_get(result, "game"), "id"));
    }
    if (result && strcmp(name, "import_begin") == 0) {
        json_decref(*last_id);
        *last_id = json_incref(json_object_get(result, "import"));
    }
    waivers_cancel_all(site->registry); // no engine would answer them
    while (visitor->caller.awaited.length > 0) {
        g_async_queue_pop(service_settings(library)->context);
        service_deliver(library);
    }
    return fuzz_verdict(result != NULL, &call.error);
}

static bool answer_all(Site *site, const char *text) {
    Visitor visitors[] = {{.watcher = {{"first"}, .send = require_json}, {visitor_answer}},
                          {.watcher = {{"second"}, .send = require_json}, {visitor_answer}}};
    GameTicker ticker = {site->registry};
    json_auto_t *last_id = json_null();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool are_all_accepted = true;
    for (char **line = lines; *line; line++) {
        are_all_accepted &= !**line || answer(site, &visitors[**line == ' '], *line, &last_id);
        tick_games(&ticker);
        REQUIRE(!ticker.is_failing);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(visitors); i++) {
        registry_leave(site->registry, &visitors[i].watcher);
        visitor_drop_pending(&visitors[i], site->registry->settings.pool);
    }
    return are_all_accepted;
}

static void empty_database(void) {
    static const char *const STATEMENTS[] = {"DELETE FROM games",    "DELETE FROM turns",
                                             "DELETE FROM expiries", "DELETE FROM players",
                                             "DELETE FROM starts",   "UPDATE uptime SET ms = 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(STATEMENTS); i++) {
        REQUIRE_SUCCESS(database_run(database, STATEMENTS[i], NULL, &error));
    }
}

bool fuzz_read(Bytes input) {
    g_autofree char *text = fuzz_text(input);
    g_random_set_seed(1);
    RegistrySettings settings = {database, .seed = 1, .has_manual_clock = true, .library = library};
    Site site = {.library = library, .uploads = uploads_new(library), .shared = shared};
    settings.pool = pool_new(&(PoolSettings){.wake = ignore});
    REQUIRE_SUCCESS((site.registry = registry_open(&settings, &error)));
    bool is_accepted = answer_all(&site, text);
    uploads_free(site.uploads);
    registry_close(site.registry);
    pool_free(settings.pool);
    REQUIRE(database_failures(database) == 0);
    empty_database();
    return is_accepted;
}
