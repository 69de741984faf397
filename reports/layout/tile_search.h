/* Finds the cheapest layout of a tile among paddings and XOR swizzles that keep each vector whole.
 * The cheapest loses the fewest cycles to conflicts, with each access counted at its worst position
 * for each of its positions. Of equals, it has the least padding, and then the simplest swizzle. */
#pragma once

#include "reports/layout/tile_layout.h"

struct tile_search {
    struct tile_layout best;
    struct tile_layout best_unswizzled;
};

struct tile_search tile_search(const struct tile *tile, const struct tile_access *accesses,
                               size_t access_count, struct pool *pool);
