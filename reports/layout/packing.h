/* Packs copies of one request into a buffer, closely, so that no two share a sector and each
 * touches as many sectors and lines as the original. Copies first fill the gaps that the request
 * leaves, and then follow one another. */
#pragma once

#include "reports/layout/sectors.h"

/* Copy n starts at n / 2^shift_bits * period_bytes + n % 2^shift_bits * shift_bytes. */
struct packing {
    struct request request; /* moved to the start of the buffer */
    uint64_t period_bytes, shift_bytes;
    unsigned shift_bits;
};

/* How much of a cache one copy takes up: its lines, or its part of a line that copies share. */
unsigned packing_footprint_bytes(const struct request *request);

/* A gap between the request's lines that is wider than `most_gap_bytes` is narrowed to that. */
struct packing packing_of(const struct request *request, unsigned most_shift_bits,
                          uint64_t most_gap_bytes);
