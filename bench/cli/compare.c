#include "bench/cli/gate.h"
#include "reports/gate/comparison.h"
#include "reports/result/read.h"

static int compare(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct selection selection;
    struct result base;
    struct result fresh;
    if (!gate_read_selection(arguments, pool, &selection, failure) ||
        !result_load(pool, arguments->operands[0], &base, failure) ||
        !result_load(pool, arguments->operands[1], &fresh, failure))
        return EXIT_BAD_INPUT;
    selection_meet(&selection, pool, &base);
    selection_meet(&selection, pool, &fresh);
    if (!selection_verify(&selection, failure))
        return EXIT_BAD_INPUT;
    struct comparison comparison = comparison_make(pool, &base, &fresh, &selection);
    struct verdict verdict = comparison_verdict(pool, &comparison, arguments_has(arguments, "all"));
    return gate_conclude(arguments, &verdict, pool);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "BASE NEW",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "judge a result against an earlier one or a baseline",
    .options =
        (const struct command_option[]){
            GATE_FORMAT_OPTION,
            GATE_SELECTION_OPTIONS,
            GATE_HEALTH_OPTIONS,
            {"all", .help = "also list the findings that need no attention"},
            {0},
        },
    .run = compare,
};
