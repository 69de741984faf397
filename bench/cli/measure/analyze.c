#include "bench/cli/command.h"
#include "bench/cli/version.h"
#include "bench/probes/registry.h"
#include "harness/probe/reanalysis.h"
#include "reports/base/output.h"
#include "reports/result/protect.h"
#include "reports/result/read.h"
#include "reports/result/write.h"
#include "reports/summary/summary.h"

static bool check_curves(const struct result *result, struct failure *failure)
{
    if (result->run.merged_runs)
        return FAIL(failure,
                    "%s is a baseline, whose curves are not one run's: analyze its runs, and merge "
                    "them again",
                    result->path);
    return true;
}

static int analyze(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    const char *output = arguments_value(arguments, "output");
    struct result result;
    if (!protect_result(output, failure) || !output_check(output, failure) ||
        !result_load(pool, arguments->operands[0], &result, failure) ||
        !check_curves(&result, failure))
        return EXIT_BAD_INPUT;
    reanalyze(registry_probes(pool), &result, pool);
    if (!result.tool)
        result.tool = pool_keep(pool, json_object());
    json_object_set_new(result.tool, "analyzed_by", json_string(version.number));
    if (!result_save(&result, output, failure))
        return EXIT_BAD_INPUT;
    if (!output_is_standard(output))
        summary_print(stdout, &result, false, summary_wants_colour(stdout));
    return EXIT_DONE;
}

const struct command analyze_command = {
    .name = "analyze",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "derive a result's findings again from its curves, with no GPU",
    .options =
        (const struct command_option[]){
            {.name = "output",
             .letter = 'o',
             .value = "FILE",
             .required = true,
             .help = "the new result file, or - for standard output"},
            {0},
        },
    .run = analyze,
};
