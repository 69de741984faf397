/* How much worse a finding may get before a gate fails: on the same card, and on another card of
 * its model. docs/gate.md has the error rates that they give. */
#pragma once

#include <math.h>

/* clang-format off */
#define TOLERANCE_EXACT        {0, 0}
#define TOLERANCE_ON_CHIP      {0.01, 0.02}    /* counted in cycles, within an SM */
#define TOLERANCE_CLOCKED      {0.025, 0.03}   /* follow the SM clock, which wanders by 1.3% */
#define TOLERANCE_SHARED_READ  {0.0125, 0.025} /* tighter, so that a 2% loss of shared reads fails */
#define TOLERANCE_BANDWIDTH    {0.01, 0.021}   /* of DRAM, and of writes to L2 */
#define TOLERANCE_L2_READ      {0.01, 0.04}    /* healthy cards of one model differ by 3% */
#define TOLERANCE_L2_TILES     {0.025, 0.04}   /* the same, by tensor copies that time themselves */
#define TOLERANCE_LATENCY      {0.015, 0.035}  /* across the chip */
#define TOLERANCE_DRAM_LATENCY {0.015, 0.048}  /* cards of one model can have different DRAM */
#define TOLERANCE_SIDE_LATENCY {0.03, 0.06}    /* of DRAM, from the few loads that each SM can time */
#define TOLERANCE_LOOSE        {0.1, 0.2}      /* capacities, ratios and whole algorithms */
#define TOLERANCE_LINK         {0.3, 0.4}      /* passes a busy host, but fails a link at half its speed */
#define TOLERANCE_NOT_JUDGED   {NAN, NAN}      /* set by the host's load, or by chance */
#define TOLERANCE_SAME_CARD(share) {share, NAN} /* differs between healthy cards of one model */
/* clang-format on */
