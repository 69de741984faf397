/* How much worse a finding may get before a gate fails: on the same card, and on another card of
 * its model. docs/gate.md has the spreads that these rest on. */
#pragma once

#include <math.h>

/* clang-format off */
#define TOLERANCE_EXACT          {0, 0}
#define TOLERANCE_ON_CHIP        {0.01, 0.02}  /* counted in SM cycles, within an SM */
#define TOLERANCE_CLOCKED        {0.0125, 0.025} /* bandwidths that follow the SM clock */
#define TOLERANCE_BANDWIDTH      {0.01, 0.025}
#define TOLERANCE_LATENCY        {0.015, 0.035} /* of L2 and DRAM */
#define TOLERANCE_LOOSE          {0.1, 0.15}    /* capacities, and whole algorithms */
#define TOLERANCE_LINK           {0.3, 0.3}     /* a shared host moves these by 15% or more */
#define TOLERANCE_NOT_JUDGED     {NAN, NAN}     /* set by the host's load, or by chance */
/* clang-format on */
