#include "reports/export/export.h"
#include "bench/cli/gate.h"
#include "bench/cli/inputs.h"
#include "reports/base/escape.h"
#include "reports/base/output.h"
#include "reports/result/protect.h"
#include "reports/summary/warnings.h"

enum { MOST_WARNINGS = 20 };

struct progress {
    struct export_job job;
    size_t warning_count;
};

/* Most formats have no place for a run's warnings, such as that another process used the GPU. */
static void print_warnings(struct progress *progress, const struct input *input)
{
    struct pool *pool = input->pool;
    struct text_list warnings = warnings_of_run(input->result, pool);
    for (size_t i = 0; i < warnings.count; i++)
        if (progress->warning_count++ < MOST_WARNINGS)
            fprintf(stderr, "memstrata: warning: %s: %s\n", escape_terminal(pool, input->path),
                    escape_terminal(pool, warnings.items[i]));
}

static bool add_file(void *context, const struct input *input, struct failure *failure)
{
    struct progress *progress = context;
    if (!input->result)
        return FAIL(failure, "%s", input->error);
    if (!export_add(&progress->job, input->result, input->pool, failure)) {
        failure_prefix(failure, input->path);
        return false;
    }
    print_warnings(progress, input);
    return true;
}

static bool read_health_options(const struct arguments *arguments, struct export_job *job,
                                struct failure *failure)
{
    static const char *const options[] = {"ignore", "strict", "reference"};
    if (job->format->for_operators)
        return gate_read_selection(arguments, job->pool, &job->selection, failure);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (arguments_has(arguments, options[i]))
            return FAIL(failure, "--%s changes the verdict on health, which --format %s lacks",
                        options[i], arguments_value(arguments, "format"));
    return true;
}

static int export_results(const struct arguments *arguments, struct pool *pool,
                          struct failure *failure)
{
    const char *path =
        arguments_has(arguments, "output") ? arguments_value(arguments, "output") : "-";
    struct progress progress = {{.pool = pool,
                                 .format = export_formats[arguments_choice(arguments, "format")],
                                 .findings = arguments_has(arguments, "findings"),
                                 .identify = arguments_has(arguments, "identify")}};
    struct export_job *job = &progress.job;
    if (!inputs_within_limit(arguments, job->format->most_files, failure)) {
        failure_prefix(failure,
                       pool_printf(pool, "--format %s", arguments_value(arguments, "format")));
        return EXIT_BAD_INPUT;
    }
    bool done =
        read_health_options(arguments, job, failure) && output_check(path, failure) &&
        output_spares_inputs(path, arguments->operands, arguments->operand_count, failure) &&
        protect_result(path, failure) && export_open(job, arguments->operand_count, failure) &&
        inputs_visit(arguments, add_file, &progress, failure) &&
        selection_verify(&job->selection, failure) &&
        output_produce(path, export_print, job, failure);
    export_close(job);
    if (progress.warning_count > MOST_WARNINGS)
        fprintf(stderr, "memstrata: warning: and %zu more\n",
                progress.warning_count - MOST_WARNINGS);
    return done ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct command export_command = {
    .name = "export",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "write results for spreadsheets, papers and dashboards",
    .options =
        (const struct command_option[]){
            {"format", .choices = export_format_names, .required = true, .help = "what to write"},
            {"findings", .help = "every finding, in place of the points or the summary"},
            {"identify", .help = "keep the host's name, the GPU's UUID and its PCI address"},
            {"output", 'o', "FILE", .help = "instead of standard output"},
            {"ignore", .value = "PATTERN",
             .help = "for prometheus: waive these checks; may be repeated"},
            GATE_HEALTH_OPTIONS,
            {0},
        },
    .run = export_results,
};
