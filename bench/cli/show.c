#include "bench/cli/command.h"
#include "reports/result/read.h"
#include "reports/summary/summary.h"

static int show(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct result result;
    if (!result_load(pool, arguments->operands[0], &result, failure))
        return EXIT_BAD_INPUT;
    summary_print(stdout, &result, arguments_has(arguments, "all"), summary_wants_colour(stdout));
    return EXIT_DONE;
}

const struct command show_command = {
    .name = "show",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print a result's one-screen summary",
    .options =
        (const struct command_option[]){
            {.name = "all", .help = "add every finding, and each skipped probe"},
            {0},
        },
    .run = show,
};
