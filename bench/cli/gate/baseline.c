#include "reports/gate/baseline/baseline.h"
#include "bench/cli/gate/gate.h"
#include "reports/base/escape.h"
#include "reports/base/output.h"
#include "reports/result/identity.h"
#include "reports/result/protect.h"
#include "reports/result/read.h"
#include "reports/result/write.h"

#include <stdio.h>
#include <string.h>

struct output {
    const char *path;
    struct baseline baseline;
};

/* One baseline or, where -o names a folder, one for each card. */
struct merging {
    struct pool *pool;
    struct selection selection;
    const char *output;
    bool by_card;
    struct output *outputs;
    size_t output_count;
};

static struct baseline *baseline_for(struct merging *merging, const struct result *run,
                                     struct pool *scratch)
{
    const char *path = merging->output;
    if (merging->by_card)
        path = pool_printf(scratch, "%s%s%s.json", path, path[strlen(path) - 1] == '/' ? "" : "/",
                           identity_card_file_name(scratch, run));
    for (size_t i = 0; i < merging->output_count; i++)
        if (strcmp(merging->outputs[i].path, path) == 0)
            return &merging->outputs[i].baseline;
    struct output *output = POOL_APPEND(merging->pool, merging->outputs, merging->output_count);
    *output = (struct output){text_copy(merging->pool, path), {merging->pool, &merging->selection}};
    return &output->baseline;
}

static int add_file(struct merging *merging, const char *path, struct failure *failure)
{
    struct pool scratch = {0};
    struct result run;
    int code = EXIT_BAD_INPUT;
    if (result_load(&scratch, path, &run, failure)) {
        struct baseline *baseline = baseline_for(merging, &run, &scratch);
        selection_meet(&merging->selection, merging->pool, &run);
        if (baseline_lacks(baseline, &run, failure))
            code = baseline_add(baseline, &run, failure) ? EXIT_DONE : EXIT_UNDECIDED;
    }
    pool_free(&scratch);
    return code;
}

static bool may_write(const char *path, struct failure *failure)
{
    return protect_measurement(path, failure) && output_check(path, failure);
}

static bool may_write_folder(const struct merging *merging, struct failure *failure)
{
    bool allowed = output_make_folder(merging->output, failure);
    for (size_t i = 0; allowed && i < merging->output_count; i++)
        allowed = may_write(merging->outputs[i].path, failure);
    return allowed;
}

static bool save(const struct merging *merging, struct output *output, struct failure *failure)
{
    struct pool *pool = merging->pool;
    const struct result *merged = baseline_finish(&output->baseline);
    const char *subject = merging->by_card ? pool_printf(pool, "%s: ", output->path) : "";
    for (size_t i = 0; i < merged->run.warning_count; i++)
        fprintf(stderr, "memstrata: warning: %s%s\n", escape_terminal(pool, subject),
                escape_terminal(pool, merged->run.warnings[i]));
    return result_save(merged, output->path, failure);
}

static int merge(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    const char *output = arguments_value(arguments, "output");
    struct merging merging = {pool, .output = output, .by_card = gate_names_folder(output)};
    /* An output may be a baseline that is being extended: it is replaced last, atomically. */
    if ((!merging.by_card && !may_write(output, failure)) ||
        !gate_read_selection(arguments, pool, &merging.selection, failure))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        int code = add_file(&merging, arguments->operands[i], failure);
        if (code != EXIT_DONE)
            return code;
    }
    bool written = selection_verify(&merging.selection, failure) &&
                   (!merging.by_card || may_write_folder(&merging, failure));
    for (size_t i = 0; written && i < merging.output_count; i++)
        written = save(&merging, &merging.outputs[i], failure);
    return written ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct command baseline_command = {
    .name = "baseline",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "merge runs into one baseline, with their spread",
    .options =
        (const struct command_option[]){
            {"output", 'o', "FILE|DIR/", .required = true,
             .help = "where to write the baseline, or a folder for one of each card; - is standard "
                     "output"},
            {"ignore", .value = "PATTERN", .help = "waive these health checks; may be repeated"},
            GATE_HEALTH_OPTIONS,
            {0},
        },
    .run = merge,
};
