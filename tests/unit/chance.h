/* Seeded random numbers for property tests. */
#pragma once

#include <stdint.h>

/* Below `bound`, from the high bits of a linear congruential generator. */
static inline uint32_t chance_below(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * bound >> 32);
}
