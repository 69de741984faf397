#include "reports/layout/block.h"

#include "reports/layout/banks.h"
#include "reports/layout/expression.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

unsigned extent_read(const char **cursor)
{
    static const char times_sign[] = "\xC3\x97";
    const char *at = expression_skip_blanks(*cursor);
    if (!isdigit((unsigned char)*at))
        return 0;
    char *end;
    unsigned long long extent = strtoull(at, &end, 10);
    *cursor = at = expression_skip_blanks(end);
    at += strncmp(at, times_sign, 2) == 0 ? 2 : *at && strchr("xX*,", *at);
    if (isdigit((unsigned char)*expression_skip_blanks(at)))
        *cursor = at;
    return (unsigned)smaller(extent, SHARED_ADDRESS_LIMIT + 1);
}

bool block_parse(const char *text, struct block *block, struct failure *failure)
{
    const char *at = expression_skip_blanks(text);
    if (strncmp(at, "dim3", strlen("dim3")) == 0)
        at = expression_skip_blanks(at + strlen("dim3"));
    bool bracketed = *at == '(';
    at += bracketed;
    uint64_t threads = 1;
    for (unsigned axis = 0; axis < BLOCK_AXES; axis++) {
        block->extents[axis] = axis == 0 || (*at && *at != ')') ? extent_read(&at) : 1;
        threads *= block->extents[axis];
    }
    if (!threads || (bracketed && *at != ')') || *expression_skip_blanks(at + bracketed))
        return FAIL(failure, "--block takes X, X,Y or X,Y,Z, such as 256 or 32,8, not '%.40s'",
                    text);
    /* "1,024" would be a block of 24 threads. */
    if (strstr(text, ",0") || strstr(text, " 0"))
        return FAIL(failure, "--block %.40s is ambiguous: write no thousands separators", text);
    return threads <= BLOCK_MAX_THREADS ||
           FAIL(failure, "--block %.40s has more than %d threads, which no GPU's block has", text,
                BLOCK_MAX_THREADS);
}

unsigned block_threads(const struct block *block)
{
    return block->extents[0] * block->extents[1] * block->extents[2];
}

unsigned block_warps(const struct block *block)
{
    return (block_threads(block) + REQUEST_LANES - 1) / REQUEST_LANES;
}
