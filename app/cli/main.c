#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/array.h"
#include "cli/command.h"
#include "io/diagnostics.h"
#include "io/files.h"
#include "terminal/text_view.h"

static const Command *const COMMANDS[] = {
    &SERVE_COMMAND,   &PLAY_COMMAND,   &SHOW_COMMAND,  &ANALYSE_COMMAND, &MATE_COMMAND,
    &PUZZLES_COMMAND, &REPLAY_COMMAND, &GAMES_COMMAND, &MATCH_COMMAND,   &SOLVE_COMMAND,
    &PROOF_COMMAND,   &TABLES_COMMAND, &PERFT_COMMAND, &TRAIN_COMMAND,   &WORKER_COMMAND,
    &BENCH_COMMAND,   &UCI_COMMAND,
};

static void print_help(void) {
    puts("Tremolo plays Losing Chess, Tremendous Chess, and Italian and Scottish\n"
         "progressive chess.\n\nUsage: tremolo COMMAND [FLAGS]\n");
    for (int i = 0; i < COUNT_OF(COMMANDS); i++) {
        printf("  %-8s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    }
    puts("\n\"tremolo COMMAND --help\" lists a command's flags. With no command, Tremolo speaks "
         "UCI.\n"
         "\nExample:\n  tremolo play --variant tremendous");
}

// The command may stand after flags. It is taken out of the arguments.
static const Command *take_command(int *argc, char **argv) {
    for (int i = 1; i < *argc && (i == 1 || argv[1][0] == '-'); i++) {
        for (int c = 0; c < COUNT_OF(COMMANDS); c++) {
            if (strcmp(argv[i], COMMANDS[c]->name) == 0) {
                memmove(&argv[i], &argv[i + 1], (size_t)((*argc)-- - i) * sizeof *argv);
                return COMMANDS[c];
            }
        }
    }
    return NULL;
}

// GLib would turn the help's ellipsis into a question mark where no locale is set.
static void print_verbatim(const char *text) {
    fputs(text, stdout);
}

static bool parse_flags(const Command *command, int argc, char **argv, Flags *flags, Error *error) {
    g_autofree char *program = g_strconcat("tremolo ", command->name, NULL);
    g_autofree char *example = g_strconcat("Example:\n  ", command->example, "\n", NULL);
    g_set_prgname(program);
    g_set_print_handler(print_verbatim);
    g_autoptr(GOptionContext) parser = g_option_context_new(command->operands);
    g_option_context_set_summary(parser, command->summary);
    g_option_context_set_description(parser, example);
    if (command->own_flags) {
        g_option_context_add_main_entries(parser, command->own_flags, NULL);
    }
    flags_declare(parser, command->idle_flags);
    GError *cause = NULL;
    if (!g_option_context_parse(parser, &argc, &argv, &cause)) {
        return FAIL_WITH(error, cause);
    }
    return flags_read(flags, error);
}

static bool check_operands(const Command *command, bool is_named, char **operands, Error *error) {
    if (!operands || command->operands) {
        return true;
    }
    return is_named ? FAIL(error, "unexpected \"%.40s\"; put quotes round a value that has spaces",
                           operands[0])
                    : FAIL(error, "unknown command \"%.40s\"; see tremolo --help", operands[0]);
}

static bool answer_about_program(const char *argument) {
    if (strcmp(argument, "--version") == 0) {
        puts("Tremolo " TREMOLO_VERSION);
        return true;
    }
    bool asks_help = g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argument);
    if (asks_help) {
        print_help();
    }
    return asks_help;
}

static ExitStatus run(int argc, char **argv, Error *error) {
    Flags flags = {.started = clock_now()};
    const Command *named = take_command(&argc, argv);
    if (!named && argc > 1 && answer_about_program(argv[1])) {
        return EXIT_DONE;
    }
    const Command *command = named ? named : &UCI_COMMAND;
    if (!parse_flags(command, argc, argv, &flags, error) ||
        !check_operands(command, named != NULL, flags.operands, error)) {
        return EXIT_BAD_USAGE;
    }
    if (!named && isatty(STDIN_FILENO)) {
        print_help();
        fflush(stdout);
    }
    print_moves_in(flags.language);
    return command->run(&flags, error);
}

int main(int argc, char **argv) {
    // A write past a limit on file size must fail like one to a full disk, and not end the program.
    signal(SIGXFSZ, SIG_IGN);
    Error error = {""};
    ExitStatus status = run(argc, argv, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_set(&error, "cannot write the output: %s", g_strerror(errno));
        status = EXIT_BAD_INPUT;
    }
    if (status != EXIT_DONE && error.message[0]) {
        print_error("%s", error.message);
    }
    return (int)status;
}
