#include "uci/options.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/words.h"
#include "engine/capabilities.h"
#include "engine/engine.h"
#include "rules/variants.h"
#include "uci/client.h"

// Clients know Stockfish's scale, and refuse to send a value outside the declared one.
enum { MAX_SKILL = 20 };

// Other programs' names for Losing Chess. Their players may castle.
static const char *const NAMES_WITH_CASTLING[] = {"giveaway", "suicide"};

// "Ten Series" is a combo, because its default depends on the variant. With a check option, some
// clients would send the declared default for every variant, and others would never send that
// value.
static const char *const TEN_SERIES_CHOICES[] = {
    [TEN_SERIES_AS_VARIANT] = "auto", [TEN_SERIES_ON] = "true", [TEN_SERIES_OFF] = "false"};

typedef enum OptionType {
    TYPE_SPIN,
    TYPE_CHECK,
    TYPE_STRING,
    TYPE_TEN_SERIES,
    TYPE_VARIANT
} OptionType;

typedef struct OptionDeclaration {
    const char *name;
    OptionType type;
    int initial;
    int min;
    int max;
    const char *no_effect; // why, if it has none
} OptionDeclaration;

static const OptionDeclaration DECLARATIONS[OPTION_COUNT] = {
    [OPTION_HASH] = {"Hash", TYPE_SPIN, DEFAULT_HASH_MB, 1, MAX_HASH_MB},
    [OPTION_THREADS] = {"Threads", TYPE_SPIN, 1, 1, MAX_THREADS},
    [OPTION_MULTI_PV] = {"MultiPV", TYPE_SPIN, 1, 1, MAX_LINES},
    [OPTION_PONDER] = {"Ponder", TYPE_CHECK},
    [OPTION_MOVE_OVERHEAD] = {"Move Overhead", TYPE_SPIN, 10, 0, 60000},
    [OPTION_SKILL_LEVEL] = {"Skill Level", TYPE_SPIN, MAX_SKILL, 0, MAX_SKILL},
    [OPTION_TEN_SERIES] = {"Ten Series", TYPE_TEN_SERIES},
    [OPTION_VARIED_OPENINGS] = {"Varied Openings", TYPE_CHECK, true},
    [OPTION_EVAL_FILE] = {"EvalFile", TYPE_STRING},
    [OPTION_SERIES_EVAL_FILE] = {"SeriesEvalFile", TYPE_STRING},
    [OPTION_TABLES_PATH] = {"TablesPath", TYPE_STRING},
    [OPTION_PROOF_FILE] = {"ProofFile", TYPE_STRING},
    [OPTION_STORE_PATH] = {"StorePath", TYPE_STRING},
    [OPTION_SYZYGY_PATH] = {"SyzygyPath", TYPE_STRING,
                            .no_effect = "Syzygy tables are not read; see TablesPath"},
    [OPTION_SHOW_WDL] = {"UCI_ShowWDL", TYPE_CHECK},
    [OPTION_ANALYSE_MODE] = {"UCI_AnalyseMode", TYPE_CHECK},
    [OPTION_CHESS960] = {"UCI_Chess960", TYPE_CHECK,
                         .no_effect = "castling is only from the usual squares"},
    [OPTION_VARIANT] = {"UCI_Variant", TYPE_VARIANT},
};

UciOptions uci_default_options(void) {
    UciOptions options = {.rules = VARIANTS[0], .has_new_inputs = true};
    // Without memory for the user's tables, the engine does without them.
    proof_inputs_open_for_engine(&options.new_inputs, NULL, NULL, &(Error){""});
    for (int i = 0; i < OPTION_COUNT; i++) {
        options.values[i] = DECLARATIONS[i].initial;
    }
    return options;
}

void uci_free_options(UciOptions *options) {
    network_free(options->new_network);
    series_network_free(options->series_network);
    proof_inputs_close(&options->new_inputs);
    free(options->tables_path);
    free(options->proof_path);
    free(options->store_path);
}

static void declare_variants(const char *name, const Rules *current) {
    const char *initial = (current ? current : VARIANTS[0])->uci_name;
    TextBuffer line = {0};
    text_add_format(&line, "option name %s type combo default %s", name, initial);
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        text_add_format(&line, " var %s", (*rules)->uci_name);
    }
    for (int i = 0; i < COUNT_OF(NAMES_WITH_CASTLING); i++) {
        text_add_format(&line, " var %s", NAMES_WITH_CASTLING[i]);
    }
    uci_reply_text(&line);
    free(line.chars);
}

// A client does not send a value that equals the default, so the current one is declared as that.
void uci_declare_options(const UciOptions *options) {
    for (int i = 0; i < OPTION_COUNT; i++) {
        const OptionDeclaration *option = &DECLARATIONS[i];
        int value = options->values[i];
        if (option->type == TYPE_SPIN) {
            uci_reply("option name %s type spin default %d min %d max %d", option->name, value,
                      option->min, option->max);
        } else if (option->type == TYPE_CHECK) {
            uci_reply("option name %s type check default %s", option->name,
                      value ? "true" : "false");
        } else if (option->type == TYPE_STRING) {
            uci_reply("option name %s type string default <empty>", option->name);
        } else if (option->type == TYPE_TEN_SERIES) {
            uci_reply("option name %s type combo default %s var auto var true var false",
                      option->name, TEN_SERIES_CHOICES[value]);
        } else {
            declare_variants(option->name, options->rules);
        }
    }
}

// Joins the words up to `last`, or to the end, with single spaces.
static void join_words(TextBuffer *joined, const char **text, const char *last) {
    for (Word word = word_next(text, ""); word.length > 0 && !word_is(word, last);
         word = word_next(text, "")) {
        text_add(joined, joined->length ? " " : "");
        text_add_bytes(joined, word.text, (size_t)word.length);
    }
}

// Copies the text without the blanks around it.
static void trim(TextBuffer *trimmed, const char *text) {
    const char *start = word_next(&text, "").text;
    const char *end = text;
    while (word_next(&text, "").length > 0) {
        end = text;
    }
    text_add_bytes(trimmed, start, (size_t)(end - start));
}

static bool read_value(const OptionDeclaration *option, const char *text, int *value,
                       Error *error) {
    if (option->type == TYPE_STRING) {
        *value = text[0] && strcmp(text, "<empty>") != 0;
        return true;
    }
    if (option->type == TYPE_TEN_SERIES) {
        *value =
            word_index_in_any_case(word_of(text), TEN_SERIES_CHOICES, COUNT_OF(TEN_SERIES_CHOICES));
        return *value >= 0 ||
               FAIL(error, "%s: expected auto, true or false, not \"%.40s\"", option->name, text);
    }
    if (option->type == TYPE_CHECK) {
        *value = strcasecmp(text, "true") == 0;
        return *value || strcasecmp(text, "false") == 0 ||
               FAIL(error, "%s: expected true or false, not \"%.40s\"", option->name, text);
    }
    return (word_to_number(word_of(text), option->max, value) && *value >= option->min) ||
           FAIL(error, "%s: expected a number from %d to %d, not \"%.40s\"", option->name,
                option->min, option->max, text);
}

static bool load_network(UciOptions *options, const char *path, Error *error) {
    Network *network = network_load(path, error);
    if (!network) {
        return FAIL_AT(error, "EvalFile");
    }
    network_free(options->new_network);
    options->new_network = network;
    uci_reply("info string using the network %s", path ? "from EvalFile" : "that is built in");
    return true;
}

static bool load_series_network(UciOptions *options, const char *path, Error *error) {
    SeriesNetwork *network = path ? series_network_load(path, error) : NULL;
    if (path && !network) {
        return FAIL_AT(error, "SeriesEvalFile");
    }
    series_network_free(options->series_network);
    options->series_network = network;
    options->has_new_series_network = true;
    if (network) {
        uci_reply("info string using the network from SeriesEvalFile for series games on %dx%d",
                  network->board_size, network->board_size);
    } else {
        uci_reply("info string using the series networks that are built in");
    }
    return true;
}

// `path` may be NULL.
static bool replace_path(char **kept, const char *path, Error *error) {
    char *copy = path ? strdup(path) : NULL;
    if (path && !copy) {
        return FAIL_MEMORY(error);
    }
    free(*kept);
    *kept = copy;
    return true;
}

// A proof may need the tables, so the two are opened together. A failure keeps the old ones.
static bool open_inputs(UciOptions *options, int index, const char *path, Error *error) {
    bool is_tables = index == OPTION_TABLES_PATH;
    char *proofs[] = {is_tables ? options->proof_path : (char *)path, NULL};
    ProofInputs inputs;
    if (!proof_inputs_open_for_engine(&inputs, is_tables ? path : options->tables_path, proofs,
                                      error) ||
        !replace_path(is_tables ? &options->tables_path : &options->proof_path, path, error)) {
        proof_inputs_close(&inputs);
        return FAIL_AT(error, "%s", DECLARATIONS[index].name);
    }
    proof_inputs_close(&options->new_inputs);
    options->new_inputs = inputs;
    options->has_new_inputs = true;
    return true;
}

static bool set_store(UciOptions *options, const char *path, Error *error) {
    ProofInputs trial = {0};
    bool is_open = proof_inputs_view_store(&trial, path, false, error);
    proof_inputs_close_store(&trial);
    return (is_open && replace_path(&options->store_path, path, error)) ||
           FAIL_AT(error, "StorePath");
}

// Opens what an option names, if it names anything. NULL is its default.
static bool open_path(UciOptions *options, int index, const char *path, Error *error) {
    switch (index) {
    case OPTION_EVAL_FILE:
        return load_network(options, path, error);
    case OPTION_SERIES_EVAL_FILE:
        return load_series_network(options, path, error);
    case OPTION_TABLES_PATH:
    case OPTION_PROOF_FILE:
        return open_inputs(options, index, path, error);
    case OPTION_STORE_PATH:
        return set_store(options, path, error);
    default:
        return true;
    }
}

static bool set_value(UciOptions *options, int index, const char *text, Error *error) {
    const OptionDeclaration *option = &DECLARATIONS[index];
    if (option->type == TYPE_VARIANT) {
        options->reads_castling = word_index_in_any_case(word_of(text), NAMES_WITH_CASTLING,
                                                         COUNT_OF(NAMES_WITH_CASTLING)) >= 0;
        options->rules = variant_named(text, &options->bad_variant);
        return options->rules || FAIL(error, "%s", options->bad_variant.message);
    }
    int value;
    if (!read_value(option, text, &value, error)) {
        return false;
    }
    if (!open_path(options, index, value ? text : NULL, error)) {
        return false;
    }
    options->values[index] = value;
    if (option->no_effect && value != option->initial) {
        uci_reply("info string %s has no effect: %s", option->name, option->no_effect);
    }
    if (index == OPTION_SHOW_WDL && value && options->rules &&
        !capabilities_of(options->rules)->wdl_model) {
        uci_reply("info string %s has no effect in %s", option->name,
                  options->rules->has_series ? "series games" : options->rules->title);
    }
    return true;
}

static bool set_named(UciOptions *options, const char *name, const char *value, Error *error) {
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (strcasecmp(name, DECLARATIONS[i].name) == 0) {
            return set_value(options, i, value, error);
        }
    }
    return FAIL(error, "there is no option \"%.40s\"", name);
}

bool uci_set_option(UciOptions *options, const char *arguments, Error *error) {
    if (!word_is(word_next(&arguments, ""), "name")) {
        return FAIL(error, "expected setoption name NAME value VALUE");
    }
    TextBuffer name = {0};
    TextBuffer value = {0};
    join_words(&name, &arguments, "value");
    trim(&value, arguments);
    bool is_set = name.has_failed || value.has_failed
                      ? FAIL_MEMORY(error)
                      : set_named(options, text_of(&name), text_of(&value), error);
    free(name.chars);
    free(value.chars);
    return is_set;
}

int uci_level(const UciOptions *options) {
    return 1 + options->values[OPTION_SKILL_LEVEL] * (MAX_LEVEL - 1) / MAX_SKILL;
}
