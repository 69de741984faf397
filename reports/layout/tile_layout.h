/* Where each element of a tile is stored: rows with padding, an XOR swizzle, or the user's formula.
 */
#pragma once

#include "reports/layout/tile.h"

/* CuTe's Swizzle<B,M,S>: the B bits of an offset from bit M+S up are XORed onto those from bit M.
 */
struct swizzle {
    unsigned bits, base, shift; /* 0 bits is no swizzle */
};

/* Offsets count elements. An element's offset is swizzle(row * pitch + column). */
struct tile_layout {
    unsigned pitch;
    struct swizzle swizzle;
    /* The user's formula, if it takes the place of that, and the offsets that it gives. */
    const char *formula;
    const uint32_t *offsets;
};

/* `text` is an expression in `row`, `col` and constants, or a CuTe layout, whose shape a tile
 * without rows takes. It must give each element a place of its own. */
bool tile_layout_parse(struct tile *tile, const char *text, const struct variables *variables,
                       struct pool *pool, struct tile_layout *layout, struct failure *failure);

size_t tile_layout_bytes(const struct tile *tile, const struct tile_layout *layout);

/* The access without those moves that cost the same as an earlier one in this layout. */
struct tile_access tile_layout_distinct_moves(const struct tile *tile,
                                              const struct tile_layout *layout,
                                              const struct tile_access *repeated,
                                              struct pool *pool);

struct request tile_layout_request(const struct tile *tile, const struct tile_layout *layout,
                                   const struct tile_position *position);

/* Says which vector of the access the layout splits or misaligns; NULL if there is none. */
const char *tile_layout_broken_vector(const struct tile *tile, const struct tile_layout *layout,
                                      const struct tile_access *repeated, struct pool *pool);

/* The offset as a C expression in `row` and `col`. */
const char *tile_layout_in_c(const struct tile_layout *layout, struct pool *pool);
/* The same map as a CuTe layout, whose cosize holds every offset. It must not be a formula. */
const char *tile_layout_in_cute(const struct tile *tile, const struct tile_layout *layout,
                                struct pool *pool);
/* The columns in that layout's shape: the tile's or, if its cosize would be too small, the pitch.
 */
unsigned tile_layout_cute_columns(const struct tile *tile, const struct tile_layout *layout);
/* Such as "Swizzle<3,3,3>". */
const char *swizzle_in_cute(struct swizzle swizzle, struct pool *pool);
/* 32, 64 or 128 if a tensor (TMA) copy with a swizzle of that many bytes gives this layout; or 0.
 */
unsigned tile_layout_tensor_swizzle_bytes(const struct tile *tile,
                                          const struct tile_layout *layout);
