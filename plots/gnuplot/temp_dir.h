/* A private temporary folder. A signal that would end the program waits until it is removed. */
#pragma once

#include "plots/gnuplot/file.h"
#include "reports/base/failure.h"
#include "reports/base/held_signals.h"

struct temp_dir {
    const char *path;
    struct held_signals signals;
    struct pool *pool;
};

/* Call temp_dir_remove afterwards, also if this fails. */
bool temp_dir_create(struct temp_dir *dir, struct pool *pool, struct failure *failure);
bool temp_dir_put(const struct temp_dir *dir, struct file file, struct failure *failure);
void temp_dir_remove(const struct temp_dir *dir);
