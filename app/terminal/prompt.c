#include "terminal/prompt.h"

#include <editline/readline.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/limits.h"
#include "io/interrupt.h"
#include "io/lines.h"

static struct {
    bool is_interactive;
    Completions *completions;
    void *context;
    GStrv words; // of the completion under way
    int next_word;
    LineReader pipe;
} prompt;

static char *next_match(const char *prefix, int state) {
    (void)state;
    while (prompt.words[prompt.next_word]) {
        const char *word = prompt.words[prompt.next_word++];
        if (g_str_has_prefix(word, prefix)) {
            return strdup(word);
        }
    }
    return NULL;
}

static char **complete(const char *prefix, int start, int end) {
    (void)end;
    g_autofree char *before = g_strndup(rl_line_buffer, (size_t)start);
    g_auto(GStrv) words = prompt.completions(prompt.context, before);
    prompt.words = words;
    prompt.next_word = 0;
    rl_attempted_completion_over = words != NULL;
    return words ? rl_completion_matches(prefix, next_match) : NULL;
}

void prompt_open(Completions *completions, void *context) {
    // A promotion's "=" must not end a word.
    static char word_breaks[] = " \t,;";
    prompt.is_interactive = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    prompt.completions = completions;
    prompt.context = context;
    setlocale(LC_CTYPE, "");
    rl_basic_word_break_characters = word_breaks;
    rl_completer_word_break_characters = word_breaks;
    rl_attempted_completion_function = complete;
}

bool prompt_is_interactive(void) {
    return prompt.is_interactive;
}

// Ctrl-C drops the line and not the game, since it may have been meant for a thinking engine.
static char *read_edited(const char *label) {
    Stop interrupt;
    stop_reset(&interrupt);
    interrupt_stops(&interrupt);
    char *line = readline(label);
    interrupt_stops(NULL);
    char *copy = g_strdup(line);
    if (line && *line) {
        add_history(line);
    }
    free(line);
    if (!copy && interrupt.requested) {
        puts("\nType quit, or Ctrl-D, to leave.");
        return g_strdup("");
    }
    return copy;
}

static char *read_piped(void) {
    LineStatus status = lines_next(&prompt.pipe, &(Error){""});
    if (status == LINE_TOO_LONG) {
        printf("A line is longer than %d MB.\n", MAX_INPUT_LINE >> 20);
        return g_strdup("");
    }
    return status == LINE_READ ? g_strdup(text_of(&prompt.pipe.line)) : NULL;
}

char *prompt_read(const char *label) {
    fflush(stdout);
    return prompt.is_interactive ? read_edited(label) : read_piped();
}

bool prompt_confirm(const char *question) {
    g_autofree char *label = g_strdup_printf("%s [y/N] ", question);
    g_autofree char *answer = prompt_read(label);
    return answer && g_ascii_tolower(answer[0]) == 'y';
}
