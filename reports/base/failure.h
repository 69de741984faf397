/* A caller-owned error message. The first one wins, because it is nearest to the cause. */
#pragma once

#include <stdbool.h>

/* A zeroed failure holds no error. */
struct failure {
    char message[1024];
};

void failure_set(struct failure *failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Records a message and yields false, for `return FAIL(...)`. */
#define FAIL(failure, ...) (failure_set(failure, __VA_ARGS__), false)

/* Puts "CONTEXT: " before the recorded message. */
void failure_prefix(struct failure *failure, const char *context);

static inline bool failure_is_set(const struct failure *failure)
{
    return failure->message[0] != '\0';
}
