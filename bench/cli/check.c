#include "bench/cli/gate.h"
#include "reports/gate/health.h"
#include "reports/result/read.h"

static int check(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct result result;
    if (!result_load(pool, arguments->operands[0], &result, failure))
        return EXIT_BAD_INPUT;
    struct verdict verdict = health_verdict(pool, &result);
    return gate_conclude(arguments, &verdict, pool);
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "judge a GPU's health, with no baseline",
    .options = (const struct command_option[]){GATE_FORMAT_OPTION, {0}},
    .run = check,
};
