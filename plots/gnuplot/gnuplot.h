/* Has gnuplot turn scripts and their data into pictures, all in memory. */
#pragma once

#include "plots/gnuplot/script.h"
#include "reports/base/failure.h"

/* A whole file in memory. */
struct file {
    const char *name; /* within its folder */
    const char *data;
    size_t bytes;
};

/* The file NAME.EXTENSION, holding `text`. */
struct file file_of_text(const char *name, const char *extension, const char *text,
                         struct pool *pool);

/* One file of a folder, with a NUL after its data; `data` is NULL if it cannot be read. */
struct file folder_read(const char *folder, const char *name, struct pool *pool);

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
