#include "cli/tables_probe.h"

#include "io/diagnostics.h"
#include "io/fen_list.h"
#include "io/json.h"
#include "io/lines.h"
#include "losing/tablebase/position.h"
#include "notation/fen.h"
#include "terminal/text_view.h"

typedef struct Prober {
    const Flags *flags;
    Tablebase *tables;
    FenFile file;
    long next_line; // to go on from
    bool has_fens;
    bool has_failed;
} Prober;

static const char *wdl_name(Wdl wdl) {
    static const char *const NAMES[] = {"loss", "blessed loss", "draw", "cursed win", "win"};
    return NAMES[wdl - WDL_LOSS];
}

static json_t *move_json(LosingMove move) {
    return json_move(losing_move_unpack(move));
}

static void print_json(const Position *position, TablebaseValue value,
                       const TablebaseMoves *ranked) {
    json_t *legal = json_array();
    for (const TablebaseMove *move = ranked->moves; move < ranked->moves + ranked->count; move++) {
        json_array_append_new(legal, json_pack("{so si si}", "uci", move_json(move->move), "wdl",
                                               move->value.wdl, "dtz", move->value.dtz));
    }
    json_print(json_pack("{ss si si so? ss so sn}", "fen", fen_write(position).text, "wdl",
                         value.wdl, "dtz", value.dtz, "move",
                         ranked->count ? move_json(ranked->moves[0].move) : NULL, "verdict",
                         wdl_name(wdl_at_clock(value, position->clock)), "legal", legal, "error"));
}

static void print_value(TablebaseValue value, int clock) {
    fputs(wdl_name(value.wdl), stdout);
    if (value.dtz) {
        printf(", dtz %d", value.dtz);
    }
    if (abs(value.wdl) == WDL_WIN && wdl_at_clock(value, clock) == WDL_DRAW) {
        printf(", but a draw with the clock at %d", clock);
    }
}

// A file gets a line for each position, and a single position one for each move too.
static bool print_plain(const Prober *prober, const Position *position, TablebaseValue value,
                        const TablebaseMoves *ranked, Error *error) {
    printf("%s: ", fen_write(position).text);
    print_value(value, position->clock);
    if (ranked->count == 0) {
        puts("; the game is over");
        return true;
    }
    Move best = losing_move_unpack(ranked->moves[0].move);
    if (!print_line("; best move", position, &best, 1, error)) {
        return false;
    }
    for (int i = 0; !prober->file.path && i < ranked->count; i++) {
        Move move = losing_move_unpack(ranked->moves[i].move);
        fputs("  ", stdout);
        print_value(ranked->moves[i].value, position->clock);
        if (!print_line(":", position, &move, 1, error)) {
            return false;
        }
    }
    return true;
}

static bool probe(const Prober *prober, const Position *position, Error *error) {
    TablebaseValue value;
    TablebaseMoves ranked;
    if (!tablebase_probe_position(prober->tables, position, &value, &ranked, error)) {
        return false;
    }
    if (prober->flags->json) {
        print_json(position, value, &ranked);
        return true;
    }
    return print_plain(prober, position, value, &ranked, error);
}

static void report_line(const Prober *prober, long number, Error *error) {
    error_locate(error, "line %ld", number);
    print_error("%s: %s", prober->file.path, error->message);
    if (prober->flags->json) {
        json_print(json_pack("{so}", "error", json_text(error->message)));
    }
}

static bool probe_line(void *context, const char *text, long number, Error *error) {
    (void)error;
    Prober *prober = context;
    if (number < prober->next_line || fen_list_is_comment(text)) {
        return true;
    }
    prober->next_line = number + 1;
    prober->has_fens = true;
    Position position;
    Error fault;
    if (!fen_list_read(prober->flags->rules, text, &position, &fault) ||
        !probe(prober, &position, &fault)) {
        report_line(prober, number, &fault);
        prober->has_failed = true;
    }
    return true;
}

static bool probe_file(Prober *prober, Error *error) {
    const FenFile *file = &prober->file;
    const Stop *stop = flags_stop(prober->flags);
    if (!lines_visit(file->path, file->encoding, stop, probe_line, prober, error)) {
        if (stop_is_due(stop)) {
            error_set(error, "stopped; to go on, use --from %ld", prober->next_line);
        }
        return FAIL_AT(error, "%s", file->path);
    }
    if (!prober->has_fens) {
        return FAIL(error, "%s holds no FEN%s", file->path,
                    file->first_line > 1 ? " from that line on" : "");
    }
    // Bad lines have been reported.
    error->message[0] = '\0';
    return !prober->has_failed;
}

static bool probe_flags(const Prober *prober, Error *error) {
    History history = {0};
    bool is_found =
        flags_history(prober->flags, &history, error) && probe(prober, &history.position, error);
    history_free(&history);
    return is_found;
}

bool probe_positions(const Flags *flags, const char *folder, FenFile file, Error *error) {
    Tablebase *tables = tablebase_open(folder, flags_hash_mb(flags, USUAL_TABLE_CACHE_MB), error);
    Prober prober = {flags, tables, file, file.first_line};
    bool is_done = tables && (file.path ? probe_file(&prober, error) : probe_flags(&prober, error));
    tablebase_close(tables);
    return is_done;
}
