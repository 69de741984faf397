/* The working sets of global.latency and the spans of global.tlb, which tests also put to simulated
 * cards. */
#pragma once

#include "harness/device/device.h"

/* Bisection adds the points that place each step. */
#define LATENCY_SIZES_QUICK "1K,4K,16K..8G"
#define LATENCY_SIZES_DEFAULT "1K..8G:2"
#define LATENCY_SIZES_THOROUGH "1K..8G:8"

/* A preset's sweep ends below this size. Even a doubling one then has a point that is all DRAM, and
 * a small L2 that gives way slowly has room to do so. */
static inline uint64_t latency_sweep_end_bytes(const struct device *device)
{
    uint64_t least_bytes = 256 << 20;
    uint64_t footprint_bytes = device_dram_footprint(device);
    uint64_t bytes = footprint_bytes > least_bytes ? footprint_bytes : least_bytes;
    /* A CPU is slow to build long chains. */
    return device->kind == DEVICE_CPU ? bytes + 1 : 2 * bytes;
}

#define TLB_SPANS_QUICK "2M..4G"
#define TLB_SPANS_DEFAULT "2M..16M,16M..4G:2"
/* Wide spans are slow to allocate, so they only double. A span just past each doubling shows a step
 * there even if the memory ends soon after it. */
#define TLB_SPANS_THOROUGH "2M..4G:2,8G..1T,18G..1152G"
