#include "reports/result/copy.h"

#include "reports/result/read.h"
#include "reports/result/write.h"

struct result result_copy(struct pool *pool, const struct result *result)
{
    struct result copy;
    struct failure never = {0}; /* the reader takes whatever the writer makes */
    result_from_json(pool, pool_keep(pool, result_to_json(result)), &copy, &never);
    return copy;
}
