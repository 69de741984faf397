#include "bench/cli/drawn_inputs.h"
#include "plots/figures/plot_files.h"
#include "reports/base/escape.h"

static int plot(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct plot_request request = {
        .folder = arguments_value(arguments, "output"),
        .look = {arguments_choice(arguments, "format"), arguments_choice(arguments, "size")}};
    for (const char *pattern;
         (pattern = arguments_nth(arguments, "probe", request.patterns.count));)
        text_list_add(&request.patterns, pool, "%s", pattern);

    const struct result *results = drawn_inputs_load(arguments, pool, failure);
    struct plot_outcome outcome = {0};
    if (!results ||
        !plot_files_write(results, arguments->operand_count, &request, pool, &outcome, failure))
        return EXIT_BAD_INPUT;
    const char *folder = escape_terminal(pool, request.folder);
    for (size_t i = 0; i < outcome.removed.count; i++)
        fprintf(stderr, "memstrata: removed %s/%s, which showed the data from before\n", folder,
                outcome.removed.items[i]);
    for (size_t i = 0; i < outcome.written.count; i++)
        printf("%s/%s\n", folder, outcome.written.items[i]);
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
            {.name = "identify", .help = "keep a host's name, UUID or PCI address in a run's name"},
            {0},
        },
    .run = plot,
};
