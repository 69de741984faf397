#include "bench/cli/command.h"
#include "bench/cli/help.h"
#include "bench/cli/version.h"
#include "reports/base/escape.h"
#include "reports/base/nearest.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const struct command *find_command(const char *name, struct failure *failure)
{
    struct nearest nearest = {.typed = name};
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        nearest_offer(&nearest, (*command)->name);
    }
    nearest_offer(&nearest, "--help");
    nearest_offer(&nearest, "--version");
    failure_set(failure, "unknown command '%s'; did you mean '%s'?", name, nearest.name);
    return NULL;
}

static int dispatch(int argc, char **argv, struct pool *pool, struct failure *failure)
{
    if (argc < 2) {
        help_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        help_print_overview(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("memstrata %s (commit %s, %s%s)\n", version.number, version.commit,
               version.nvcc ? "nvcc " : "built without CUDA", version.nvcc ? version.nvcc : "");
        return EXIT_DONE;
    }
    const struct command *command = find_command(argv[1], failure);
    struct arguments arguments;
    if (!command || !arguments_parse(command, argc - 1, argv + 1, pool, &arguments, failure))
        return EXIT_BAD_INPUT;
    if (!arguments_has(&arguments, "help"))
        return command->run(&arguments, pool, failure);
    help_print_command(stdout, command, pool);
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    struct pool pool = {0};
    struct failure failure = {0};
    int code = dispatch(argc, argv, &pool, &failure);
    /* An earlier write may have failed, whose errno is long gone. */
    bool flushed = fflush(stdout) == 0;
    if ((!flushed || ferror(stdout)) && code == EXIT_DONE) {
        failure_set(&failure, "cannot write the output%s%s", flushed ? "" : ": ",
                    flushed ? "" : strerror(errno));
        code = EXIT_BAD_INPUT;
    }
    if (failure_is_set(&failure))
        fprintf(stderr, "memstrata: %s\n", escape_terminal(&pool, failure.message));
    pool_free(&pool);
    if (code > EXIT_BY_SIGNAL) {
        signal(code - EXIT_BY_SIGNAL, SIG_DFL);
        raise(code - EXIT_BY_SIGNAL);
    }
    return code;
}
