/* Reads a CuTe layout, as CuTe prints it or as C++ spells it, and writes it as an offset in C. */
#pragma once

#include "reports/layout/tile.h"

bool cute_is_meant(const char *text);

/* Gives an expression in `row` and `col`, which are the first two modes. A tile without rows takes
 * the layout's shape. A swizzle alone, or a tensor map's, applies to rows without padding. */
bool cute_to_c(const char *text, struct tile *tile, struct pool *pool, const char **formula,
               struct failure *failure);
