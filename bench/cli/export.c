#include "reports/export/export.h"
#include "bench/cli/inputs.h"
#include "reports/base/output.h"
#include "reports/base/text.h"
#include "reports/result/protect.h"

#include <string.h>

static const char *const formats[] = {"csv", "markdown", "latex", "benchmark-json", NULL};
static exporter *const exporters[] = {export_csv, export_markdown, export_latex, export_benchmark};

static int export_results(const struct arguments *arguments, struct pool *pool,
                          struct failure *failure)
{
    const char *path =
        arguments_has(arguments, "output") ? arguments_value(arguments, "output") : "-";
    if (!output_check(path, failure) ||
        !output_spares_inputs(path, arguments->operands, arguments->operand_count, failure) ||
        !protect_result(path, failure))
        return EXIT_BAD_INPUT;
    struct export_request request = {inputs_load(arguments, pool, failure),
                                     arguments->operand_count,
                                     arguments_has(arguments, "findings")};
    if (!request.results)
        return EXIT_BAD_INPUT;
    struct text text;
    bool made =
        exporters[arguments_choice(arguments, "format")](text_open(&text), &request, pool, failure);
    const char *exported = text_close(&text, pool);
    return made && output_write(path, exported, strlen(exported), failure) ? EXIT_DONE
                                                                           : EXIT_BAD_INPUT;
}

const struct command export_command = {
    .name = "export",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "write results as CSV, Markdown, LaTeX or Google Benchmark's JSON",
    .options =
        (const struct command_option[]){
            {.name = "format", .choices = formats, .required = true, .help = "what to write"},
            {.name = "findings", .help = "every finding, in place of the points or the summary"},
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .help = "instead of standard output"},
            {0},
        },
    .run = export_results,
};
