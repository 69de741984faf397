/* One gnuplot process, started without a shell in a temporary folder. */
#pragma once

#include "plots/gnuplot/temp_dir.h"

#include <sys/types.h>

struct gnuplot_process {
    const struct temp_dir *dir;
    const char *name; /* it reads NAME.batch, and its messages go to NAME.log */
    pid_t id;         /* 0 if it did not start */
    int start_error;  /* the errno, if the program gnuplot could not be executed */
};

struct gnuplot_process gnuplot_start(const struct temp_dir *dir, const char *name,
                                     const char *commands, struct failure *failure);

/* Waits for its end, and says whether it succeeded. It is killed if the user interrupts. */
bool gnuplot_finish(struct gnuplot_process process, struct failure *failure);
