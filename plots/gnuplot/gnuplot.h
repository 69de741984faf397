/* Running gnuplot, without a shell, in a private temporary folder. */
#pragma once

#include "plots/figures/folder.h"
#include "plots/gnuplot/script.h"

struct drawing {
    const char *name; /* as folder_safe_name gives it, and unlike every other */
    const char *script, *data;
    struct file picture; /* set by gnuplot_draw */
};

/* Whether gnuplot starts and has the format's terminal. The failure names the package. */
bool gnuplot_check(enum format format, struct failure *failure);

/* Draws them all, in a few processes. */
bool gnuplot_draw(struct drawing *drawings, size_t count, enum format format, struct pool *pool,
                  struct failure *failure);

/* Draws them, and writes each picture into `folder` with its script and data beside it. */
bool gnuplot_publish(struct drawing *drawings, size_t count, enum format format, const char *folder,
                     struct pool *pool, struct failure *failure);
