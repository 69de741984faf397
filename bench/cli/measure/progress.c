#include "bench/cli/measure/progress.h"

#include "reports/summary/summary.h"

#include <stdio.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 72 };

void progress_show(size_t done, size_t total, const char *doing)
{
    if (!summary_wants_colour(stderr))
        return;
    char bar[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i * total < done * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r[%s] %3zu/%-3zu %-30.30s", bar, done, total, doing);
}

void progress_clear(void)
{
    if (summary_wants_colour(stderr))
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}
