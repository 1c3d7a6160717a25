#include "cli/actions.h"

#include <glib.h>

static bool fits(const Action *action, char **operands, bool has_out) {
    int count = (int)g_strv_length(operands + 1);
    return count >= action->least_operands && count <= action->most_operands &&
           has_out == action->writes;
}

int actions_choose(const char *command, const Action *actions, char **operands, bool has_out,
                   Error *error) {
    g_autoptr(GString) names = g_string_new("");
    for (const Action *action = actions; action->name; action++) {
        if (operands && strcmp(operands[0], action->name) == 0) {
            error_set(error, "usage: tremolo %s %s %s", command, action->name, action->usage);
            return fits(action, operands, has_out) ? (int)(action - actions) : NO_ACTION;
        }
        g_string_append(names, action == actions ? "" : action[1].name ? ", " : " or ");
        g_string_append(names, action->name);
    }
    error_set(error, "say what %s should do: %s", command, names->str);
    return NO_ACTION;
}
