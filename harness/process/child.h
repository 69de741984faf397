/* A child process that writes lines, and a parent that reads them without ever blocking for long.
 */
#pragma once

#include "reports/base/failure.h"

#include <stdio.h>
#include <sys/types.h>

struct child {
    pid_t pid;
    int pipe;
    char *buffer;
    size_t filled, consumed;
    bool ended; /* it has closed its end */
};

/* The child runs `work` and exits. It dies with its parent. */
bool child_start(struct child *child, void (*work)(void *context, FILE *channel), void *context,
                 struct failure *failure);

/* The next whole line, valid until the next call; NULL if none comes within `wait_ms`. */
const char *child_read_line(struct child *child, int wait_ms);

/* Kills the child if it has not ended. Returns the signal that it died of by itself, or 0. */
int child_finish(struct child *child);
