/* Seeded noise for simulated measurements. */
#pragma once

#include "tests/unit/chance.h"

#include <math.h>

/* Between 0 and 1, and never either. */
static inline double noise_uniform(uint64_t *seed)
{
    return (chance_below(seed, 1U << 30) + 0.5) / 0x1p30;
}

/* With a mean of 0 and a standard deviation of 1. */
static inline double noise_normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(noise_uniform(seed)));
    return radius * cos(2 * M_PI * noise_uniform(seed));
}
