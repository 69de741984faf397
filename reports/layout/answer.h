/* What `memstrata layout` says about some accesses: their cost and, for a tile, a better layout. */
#pragma once

#include "reports/layout/sectors.h"
#include "reports/layout/tile_layout.h"

#include <stdio.h>

/* An access at its worst position. */
struct judged_access {
    const struct access *access;
    size_t position_count;
    const char *position; /* such as "k=16"; "" if there is nothing to say */
    struct request request;
    struct bank_cost banks;     /* in shared memory */
    struct sector_cost sectors; /* in global memory */
    double conflict;            /* its cycles or sectors over the ideal */
    const char *broken_vector;  /* if set, the tile's layout cannot serve it, and it has no cost */
    /* NaN unless measured. The bandwidths count useful bytes. */
    double measured_cycles, l2_bytes_per_second, dram_bytes_per_second;
    bool gaps_narrowed; /* the measured pattern's, or its copies would not have fitted the GPU */
};

struct judged_layout {
    struct tile_layout layout; /* of a tile */
    struct judged_access *accesses;
};

enum layout_kind { LAYOUT_GIVEN, LAYOUT_BEST, LAYOUT_PADDED, LAYOUT_KIND_COUNT };

struct layout_answer {
    bool global;
    const struct tile *tile; /* NULL without one, and then there is only the given layout */
    size_t access_count;
    struct judged_layout layouts[LAYOUT_KIND_COUNT];
    const char *gpu; /* on which it was measured, or NULL */
};

struct layout_answer answer_for_indices(const struct access *accesses, size_t access_count,
                                        bool global, struct pool *pool);
struct layout_answer answer_for_tile(const struct tile *tile, struct tile_layout given,
                                     const struct tile_access *accesses, size_t access_count,
                                     struct pool *pool);

/* The block whose warps were judged; NULL if none was given, and then it was one warp. */
static inline const struct block *answer_block(const struct layout_answer *answer)
{
    return answer->layouts[LAYOUT_GIVEN].accesses->access->variables->block;
}

/* The access with the greatest conflict. A broken vector is worse than any conflict. */
const struct judged_access *answer_worst(const struct layout_answer *answer, enum layout_kind kind);

/* Whether a layout is worth showing. The given one always is; the best one if it is faster or
 * smaller than that; the padded one if the best has a swizzle, and it too beats the given one. */
bool answer_shows(const struct layout_answer *answer, enum layout_kind kind);

/* Such as "no bank conflict" or "8-way bank conflict". */
const char *answer_verdict(const struct layout_answer *answer, const struct judged_access *judged,
                           struct pool *pool);

/* Such as "32 cycles, ideal 4: 8-way bank conflict". */
const char *answer_cost_and_verdict(const struct layout_answer *answer,
                                    const struct judged_access *judged, struct pool *pool);

void answer_print_text(FILE *out, const struct layout_answer *answer, struct pool *pool);
void answer_print_json(FILE *out, const struct layout_answer *answer, struct pool *pool);
