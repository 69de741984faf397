/* Writing into a user's folder. Only a file that memstrata wrote, and that nobody has edited since,
 * is ever replaced. A hidden list in the folder records each such file with its checksum.
 * Several processes may write into one folder at once. */
#pragma once

#include "plots/gnuplot/gnuplot.h"

/* Whether folder_write could write `name`. Creates nothing. */
bool folder_check(const char *folder, const char *name, struct failure *failure);

/* Creates the folder and writes one file, such as a page. */
bool folder_write(const char *folder, struct file file, struct failure *failure);

/* Draws the figures, and writes each picture with its script and data: all of them or, if any file
 * is in the way, none. Where a figure's data changes, its pictures in other formats are removed,
 * and `removed` gets their names. */
bool folder_write_figures(const char *folder, struct drawing *drawings, size_t count,
                          enum format format, struct pool *pool, struct text_list *removed,
                          struct failure *failure);
