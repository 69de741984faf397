#include "reports/gate/baseline.h"
#include "bench/cli/gate.h"
#include "reports/base/escape.h"
#include "reports/base/output.h"
#include "reports/result/protect.h"
#include "reports/result/read.h"
#include "reports/result/write.h"

#include <stdio.h>

static int add_file(struct baseline *baseline, const char *path, struct failure *failure)
{
    struct pool scratch = {0};
    struct result run;
    int code = EXIT_BAD_INPUT;
    if (result_load(&scratch, path, &run, failure) && baseline_lacks(baseline, &run, failure)) {
        selection_meet(&baseline->selection, baseline->pool, &run);
        code = baseline_add(baseline, &run, failure) ? EXIT_DONE : EXIT_UNDECIDED;
    }
    pool_free(&scratch);
    return code;
}

static int merge(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    const char *output = arguments_value(arguments, "output");
    struct baseline baseline = {.pool = pool};
    /* The output may be the baseline that is being extended: it is replaced last, atomically. */
    if (!protect_measurement(output, failure) || !output_check(output, failure) ||
        !gate_read_selection(arguments, pool, &baseline.selection, failure))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < arguments->operand_count; i++) {
        int code = add_file(&baseline, arguments->operands[i], failure);
        if (code != EXIT_DONE)
            return code;
    }
    if (!selection_verify(&baseline.selection, failure))
        return EXIT_BAD_INPUT;
    const struct result *merged = baseline_finish(&baseline);
    for (size_t i = 0; i < merged->run.warning_count; i++)
        fprintf(stderr, "memstrata: warning: %s\n", escape_terminal(pool, merged->run.warnings[i]));
    return result_save(merged, output, failure) ? EXIT_DONE : EXIT_BAD_INPUT;
}

const struct command baseline_command = {
    .name = "baseline",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "merge runs into one baseline, with their spread",
    .options =
        (const struct command_option[]){
            {"output", 'o', "FILE", .required = true,
             .help = "where to write the baseline; - is standard output"},
            {"ignore", .value = "PATTERN", .help = "waive these health checks; may be repeated"},
            GATE_HEALTH_OPTIONS,
            {0},
        },
    .run = merge,
};
