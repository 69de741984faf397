/* What a kernel saw that did nothing but watch the SM's clock and real time. */
#pragma once

#include <stdint.h>

struct watch {
    uint64_t cycles, ns; /* while the kernel really ran */
    uint64_t gaps;       /* times that it was taken off the SM */
    uint64_t gap_ns;
};
