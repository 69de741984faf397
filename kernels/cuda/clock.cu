#include "kernels/cuda/clock.h"
#include "kernels/cuda/device.cuh"

/* A context switch takes longer than this, and a timer tick (1 us on older cards) far less. */
constexpr uint64_t GAP_NS = 100000;

/* Counts cycles against real time. Time slices given to another process show as gaps. */
__global__ void watch_kernel(watch *result, uint64_t ns)
{
    watch seen = {};
    uint64_t last_ns = now_ns();
    uint64_t last_cycle = clock64();
    while (seen.ns + seen.gap_ns < ns) {
        uint64_t cycle = clock64();
        uint64_t time = now_ns();
        if (time - last_ns > GAP_NS) {
            seen.gaps++;
            seen.gap_ns += time - last_ns;
            cycle = clock64();
        } else {
            seen.ns += time - last_ns;
            seen.cycles += cycle - last_cycle;
        }
        last_ns = time;
        last_cycle = cycle;
    }
    *result = seen;
}

/* Keeps the stream busy while the host queues what is to be timed. It waits for no flag, so
 * lazy loading or a profiler cannot deadlock it. */
__global__ void delay_kernel(uint64_t ns)
{
    for (uint64_t start = now_ns(); now_ns() - start < ns;) {
    }
}

/* A block holds its SM for a while, so that no SM is free again before the last block is placed. */
__global__ void survey_kernel(uint16_t *sm_ids)
{
    sm_ids[blockIdx.x] = this_sm();
    for (uint64_t start = now_ns(); now_ns() - start < GAP_NS;) {
    }
}

void launch_survey(uint16_t *sm_ids, uint32_t count)
{
    survey_kernel<<<count, 1, shared_bytes_to_own_sm(survey_kernel)>>>(sm_ids);
}

void launch_watch(watch *watch, uint64_t ns)
{
    watch_kernel<<<1, 1>>>(watch, ns);
}

void launch_delay(uint64_t ns)
{
    delay_kernel<<<1, 1>>>(ns);
}

unsigned kernels_architecture(void)
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, delay_kernel);
    return attributes.ptxVersion;
}
