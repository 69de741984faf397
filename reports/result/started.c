#include "reports/result/started.h"

#include <stdlib.h>
#include <time.h>

double result_started_s(const struct result *result)
{
    struct tm time = {0};
    const char *text = result->run.started;
    char *rest = text ? strptime(text, "%Y-%m-%d", &time) : NULL;
    rest = rest ? strptime(rest + (*rest == 'T'), " %H:%M:%S", &time) : NULL;
    if (!rest)
        return NAN;
    double fraction_s = *rest == '.' ? strtod(rest, &rest) : 0;
    rest = *rest ? strptime(rest, "%z", &time) : rest;
    double offset_s = (double)time.tm_gmtoff;
    return rest && !*rest ? (double)timegm(&time) + fraction_s - offset_s : NAN;
}
