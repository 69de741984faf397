#include "plots/html/report.h"
#include "bench/cli/present/drawn_inputs.h"
#include "reports/base/escape.h"

#include <stdio.h>

static int report(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    const char *folder = arguments_value(arguments, "output");
    struct report_extras extras = {.note = arguments_value(arguments, "note")};
    if (!drawn_points_read(arguments, &extras.points, pool, failure))
        return EXIT_BAD_INPUT;
    const struct result *results = drawn_inputs_load(arguments, pool, failure);
    if (!results || !report_write(results, arguments->operand_count, &extras, folder, failure))
        return EXIT_BAD_INPUT;
    printf("%s/index.html\n", escape_terminal(pool, folder));
    return EXIT_DONE;
}

const struct command report_command = {
    .name = "report",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "write one page with every figure; several files are overlaid",
    .options =
        (const struct command_option[]){
            {.name = "output",
             .letter = 'o',
             .value = "DIR",
             .required = true,
             .help = "the folder for index.html, which needs no other file"},
            {.name = "note", .value = "TEXT", .help = "a notice at the top of the page"},
            DRAWN_NAME_OPTION,
            DRAWN_POINT_OPTION,
            {.name = "identify",
             .help = "show the host's name, the GPU's UUID and its PCI address"},
            {0},
        },
    .run = report,
};
