#include "rules/variants.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "rules/losing/rules.h"
#include "rules/series/rules.h"

const Rules *const VARIANTS[] = {&LOSING_RULES, &TREMENDOUS_RULES, &ITALIAN_RULES, &SCOTTISH_RULES,
                                 NULL};

static bool has_name(const Rules *rules, const char *name) {
    for (const char *const *alias = rules->aliases; *alias; alias++) {
        if (strcasecmp(name, *alias) == 0) {
            return true;
        }
    }
    return strcasecmp(name, rules->name) == 0 || strcasecmp(name, rules->title) == 0 ||
           strcasecmp(name, rules->uci_name) == 0 || strcasecmp(name, rules->pgn_name) == 0;
}

const Rules *variant_named(const char *name, Error *error) {
    char names[128] = "";
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        if (has_name(*rules, name)) {
            return *rules;
        }
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", (*rules)->name);
    }
    error_set(error, "Tremolo does not play the variant \"%.60s\" (it plays: %s)", name, names);
    return NULL;
}

const Rules *variant_of_size(int size) {
    for (const Rules *const *rules = VARIANTS; *rules; rules++) {
        if ((*rules)->size == size) {
            return *rules;
        }
    }
    return VARIANTS[0];
}
