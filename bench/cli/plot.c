#include "bench/cli/inputs.h"
#include "plots/figures/figures.h"
#include "reports/base/escape.h"

static int plot(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    const char *folder = arguments_value(arguments, "output");
    struct look look = {arguments_choice(arguments, "format"), arguments_choice(arguments, "size")};
    struct text_list patterns = {0};
    for (const char *pattern; (pattern = arguments_nth(arguments, "probe", patterns.count));)
        text_list_add(&patterns, pool, "%s", pattern);

    const struct result *results = inputs_load(arguments, pool, failure);
    struct text_list written = {0};
    if (!results || !figures_write(results, arguments->operand_count, &patterns, look, folder, pool,
                                   &written, failure))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < written.count; i++)
        printf("%s/%s\n", escape_terminal(pool, folder), written.items[i]);
    return EXIT_DONE;
}

const struct command plot_command = {
    .name = "plot",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "draw figures for papers and slides; several files are overlaid",
    .options =
        (const struct command_option[]){
            {.name = "output",
             .letter = 'o',
             .value = "DIR",
             .required = true,
             .help = "the folder for the figures, their data and their gnuplot scripts"},
            {.name = "format", .choices = format_names, .help = "the kind of file (default svg)"},
            {.name = "size",
             .choices = size_names,
             .help = "3.3 inches wide (the default), 7 inches wide, or 16:9"},
            {.name = "probe",
             .value = "PATTERN",
             .help = "only this probe, family or glob, or 'hierarchy'; may be repeated"},
            {0},
        },
    .run = plot,
};
