#include "bench/cli/gate/gate.h"
#include "reports/gate/health/health.h"
#include "reports/result/read.h"

static int check(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct selection selection;
    struct result result;
    if (!gate_read_selection(arguments, pool, &selection, failure) ||
        !result_load(pool, arguments->operands[0], &result, failure))
        return EXIT_BAD_INPUT;
    selection_meet(&selection, pool, &result);
    if (!selection_verify(&selection, failure))
        return EXIT_BAD_INPUT;
    struct health health = health_judge(pool, &result, &selection);
    struct verdict verdict = health_as_verdict(pool, &result, &health);
    return gate_conclude(arguments, &verdict, pool);
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "judge a GPU's health, with no baseline",
    .options = (const struct command_option[]){GATE_FORMAT_OPTION,
                                               GATE_TOLERANCE_OPTION,
                                               GATE_IGNORE_OPTION,
                                               GATE_HEALTH_OPTIONS,
                                               {0}},
    .run = check,
};
