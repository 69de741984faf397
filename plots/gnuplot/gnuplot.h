/* Has gnuplot turn scripts and their data into pictures, all in memory. */
#pragma once

#include "plots/gnuplot/file.h"
#include "plots/gnuplot/script.h"
#include "reports/base/failure.h"

/* One figure: NAME.gp, NAME.dat, and the picture that they give. */
struct drawing {
    const char *name; /* as escape_file_name gives it, and unlike every other */
    const char *script, *data;
    struct file picture; /* set by gnuplot_draw */
};

/* Whether gnuplot starts and has the format's terminal. The failure names the package. */
bool gnuplot_check(enum format format, struct failure *failure);

/* Draws them all, in a few processes. */
bool gnuplot_draw(struct drawing *drawings, size_t count, enum format format, struct pool *pool,
                  struct failure *failure);

/* The LaTeX package that gnuplot's TikZ pictures need, and that TeX Live lacks. */
enum { TIKZ_PACKAGE_FILES = 2 };
bool gnuplot_tikz_package(struct file files[TIKZ_PACKAGE_FILES], struct pool *pool,
                          struct failure *failure);
