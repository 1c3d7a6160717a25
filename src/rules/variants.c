#include "rules/variants.h"

#include <stdio.h>
#include <string.h>

#include "base/words.h"
#include "rules/losing/rules.h"
#include "rules/series/rules.h"

const Rules *const VARIANTS[] = {&LOSING_RULES, &TREMENDOUS_RULES, &ITALIAN_RULES, &SCOTTISH_RULES,
                                 NULL};

// Skips what people put into a name or leave out: spaces, hyphens and the word "chess".
static const char *past_filler(const char *name) {
    for (;;) {
        name += strspn(name, " -_");
        if (strncasecmp(name, "chess", strlen("chess")) != 0) {
            return name;
        }
        name += strlen("chess");
    }
}

static bool is_same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a = past_filler(a);
        b = past_filler(b);
        if (!*a || strncasecmp(a, b, 1) != 0) {
            return !*a && !*b;
        }
    }
}

static bool has_name(const Rules *rules, const char *name) {
    for (const char *const *alias = rules->aliases; *alias; alias++) {
        if (is_same_name(name, *alias)) {
            return true;
        }
    }
    return is_same_name(name, rules->name) || is_same_name(name, rules->title) ||
           is_same_name(name, rules->uci_name) || is_same_name(name, rules->pgn_name);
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
