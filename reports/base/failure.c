#include "reports/base/failure.h"

#include <stdarg.h>
#include <stdio.h>

void failure_set(struct failure *failure, const char *format, ...)
{
    if (failure_is_set(failure))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
}

void failure_prefix(struct failure *failure, const char *context)
{
    struct failure longer = {0};
    failure_set(&longer, "%s: %s", context, failure->message);
    *failure = longer;
}
