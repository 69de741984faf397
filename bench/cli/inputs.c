#include "bench/cli/inputs.h"

#include "reports/result/read.h"

struct result *inputs_load(const struct arguments *arguments, struct pool *pool,
                           struct failure *failure)
{
    struct result *results = pool_alloc(pool, arguments->operand_count, sizeof *results);
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!result_load(pool, arguments->operands[i], &results[i], failure))
            return NULL;
    return results;
}
