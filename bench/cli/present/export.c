#include "reports/export/export.h"
#include "bench/cli/gate/gate.h"
#include "bench/cli/inputs.h"
#include "reports/base/escape.h"
#include "reports/base/output.h"
#include "reports/result/anonymous.h"
#include "reports/result/protect.h"
#include "reports/summary/warnings.h"

#include <ctype.h>
#include <string.h>

enum { MOST_WARNINGS = 20 };

static const char *const table_names[] = {"paper", NULL};

struct progress {
    struct export_job job;
    size_t warning_count;
    bool some_run_broke;    /* so a pattern may name a finding that no file has */
    struct failure problem; /* bad input that does not hold back the output */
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

static bool is_broken(const struct result *result)
{
    for (size_t i = 0; i < result->probe_count; i++)
        if (result->probes[i].status == STATUS_FAILED)
            return true;
    return !result->run.complete;
}

/* A dashboard shows the last output until it is replaced. So for operators, a file that cannot be
 * read stands for a run that could not start, and holds back no other. */
static bool add_file(void *context, const struct input *input, struct failure *failure)
{
    struct progress *progress = context;
    if (!input->result && !progress->job.format->for_operators)
        return FAIL(failure, "%s", input->error);
    struct result unread = {.path = input->path, .run.error = input->error};
    if (!input->result) {
        unread.device = pool_keep(input->pool, json_pack("{ss}", "name", "unknown GPU"));
        failure_set(&progress->problem, "%s", input->error);
    }
    struct result *result = input->result ? input->result : &unread;
    progress->some_run_broke |= is_broken(result);
    if (!export_add(&progress->job, result, input->pool, failure)) {
        failure_prefix(failure, input->path);
        return false;
    }
    if (input->result)
        print_warnings(progress, input);
    return true;
}

/* An --ignore that matches nothing waives nothing, so it is no reason to keep an old file. */
static bool verify_patterns(struct progress *progress, const char *path, struct failure *failure)
{
    return progress->some_run_broke ||
           selection_verify(&progress->job.selection, &progress->problem) ||
           strcmp(path, "-") != 0 || FAIL(failure, "%s", progress->problem.message);
}

/* The first of `options` that was given, or NULL. NULL ends the list. */
static const char *first_given(const struct arguments *arguments, const char *const *options)
{
    while (*options && !arguments_has(arguments, *options))
        options++;
    return *options;
}

static bool read_health_options(const struct arguments *arguments, struct export_job *job,
                                struct failure *failure)
{
    if (job->format->for_operators)
        return gate_read_selection(arguments, job->pool, &job->selection, failure);
    const char *option = first_given(arguments, (const char *[]){"strict", "reference", NULL});
    return !option || FAIL(failure, "--%s changes the verdict on health, which --format %s lacks",
                           option, arguments_value(arguments, "format"));
}

/* By default the label follows the output's name, so that a paper's tables get different ones. */
static bool read_latex_label(const struct arguments *arguments, struct paper_request *request,
                             struct pool *pool, struct failure *failure)
{
    const char *label = arguments_value(arguments, "latex-label");
    const char *file = basename(text_or(arguments_value(arguments, "output"), ""));
    const char *stem = name_matches("?*.tex", file)
                           ? pool_printf(pool, "%.*s", (int)(strlen(file) - strlen(".tex")), file)
                           : "memstrata";
    request->latex_label =
        label ? label : pool_printf(pool, "tab:%s", escape_file_name(pool, stem));
    const char *end = request->latex_label;
    while (isalnum((unsigned char)*end) || (*end && strchr(":._-/+", *end)))
        end++;
    return (!*end && end > request->latex_label) ||
           FAIL(failure,
                "--latex-label takes letters, digits and :._-/+ as in tab:gpus, and not '%.80s'",
                escape_terminal(pool, label));
}

/* Several runs get the table for a paper unless --findings is given. One gets it on request. */
static bool read_table_options(const struct arguments *arguments, struct export_job *job,
                               struct failure *failure)
{
    struct pool *pool = job->pool;
    const char *option = first_given(
        arguments, (const char *[]){"only", "latency", "caption", "latex-label",
                                    job->format->for_operators ? NULL : "ignore", NULL});
    bool has_table = arguments_has(arguments, "table");
    if (!job->format->has_tables)
        return !(option || has_table) ||
               FAIL(failure, "--%s is about a table, which --format %s lacks",
                    text_or(option, "table"), arguments_value(arguments, "format"));
    if (job->findings && has_table)
        return FAIL(failure, "--findings and --table ask for different tables; give one of them");
    if (job->findings)
        return !option ||
               FAIL(failure, "--%s is for the table for a paper, which --findings replaces",
                    option);
    if (!option && !has_table && arguments->operand_count == 1)
        return true;

    struct paper_request *request = pool_alloc(pool, 1, sizeof *request);
    *request = (struct paper_request){
        arguments_values(arguments, "only", pool), arguments_values(arguments, "ignore", pool),
        arguments_choice(arguments, "latency"), arguments_value(arguments, "caption")};
    job->paper = request;
    return read_latex_label(arguments, request, pool, failure);
}

static bool within_limit(const struct arguments *arguments, const struct export_job *job,
                         struct failure *failure)
{
    if (job->format->most_files == 1 && arguments->operand_count > 1)
        failure_set(failure, "a file holds one run, so export each by itself");
    else if (inputs_within_limit(arguments, job->format->most_files, failure))
        return true;
    failure_prefix(failure,
                   pool_printf(job->pool, "--format %s", arguments_value(arguments, "format")));
    return false;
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
    bool done =
        within_limit(arguments, job, failure) && read_table_options(arguments, job, failure) &&
        inputs_read_names(arguments, &job->names, job->pool, failure) &&
        read_health_options(arguments, job, failure) && output_check(path, failure) &&
        output_spares_inputs(path, arguments->operands, arguments->operand_count, failure) &&
        protect_result(path, failure) && export_open(job, arguments->operand_count, failure) &&
        inputs_visit(arguments, add_file, &progress, failure) &&
        verify_patterns(&progress, path, failure) && export_finish(job, failure) &&
        output_produce(path, export_print, job, failure);
    export_close(job);
    if (done && job->label_left_out)
        fputs("memstrata: " LABEL_LEFT_OUT_NOTE "\n", stderr);
    if (progress.warning_count > MOST_WARNINGS)
        fprintf(stderr, "memstrata: warning: and %zu more\n",
                progress.warning_count - MOST_WARNINGS);
    if (done && failure_is_set(&progress.problem))
        done = FAIL(failure, "%s; the output was still written", progress.problem.message);
    return done ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct command export_command = {
    .name = "export",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "write results for papers, spreadsheets and dashboards, or for publishing",
    .options =
        (const struct command_option[]){
            {"format", .choices = export_format_names, .required = true, .help = "what to write"},
            {"findings", .help = "every finding, in place of the points or the summary"},
            {"identify", .help = "keep the host's name, the GPU's UUID and its PCI address"},
            {"output", 'o', "FILE", .help = "instead of standard output"},
            {"name", .value = "NAME", .help = "what to call a run; give one for each file"},
            {"table", .choices = table_names,
             .help = "the table for a paper, which is the default for several runs"},
            {"only", .value = "PATTERN",
             .help = "the table's rows, such as l2,dram or latency or 'tlb.*'; may be repeated"},
            {"ignore", .value = "PATTERN",
             .help = "leave out these rows or, for prometheus, these checks; may be repeated"},
            {"latency", .choices = latency_unit_names,
             .help = "the table's unit for latencies; auto is cycles if every run counted them"},
            {"caption", .value = "TEXT", .help = "the table's caption, as plain text"},
            {"latex-label", .value = "KEY",
             .help = "the table's \\label; for -o NAME.tex, tab:NAME by default"},
            GATE_HEALTH_OPTIONS,
            {0},
        },
    .run = export_results,
};
