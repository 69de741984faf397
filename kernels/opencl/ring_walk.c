#include "kernels/ring_walk.h"
#include "kernels/opencl/launch.h"

static void launch_ring_walk(struct gpu *gpu, struct grid grid, const struct ring_walk *walk)
{
    bool cpu = opencl_of(gpu)->is_cpu;
    uint32_t warps = grid.threads / grid.warp_lanes;
    grid.threads = (uint32_t)opencl_threads(gpu, grid.threads);
    /* A ring that is not meant to stay in L1 must not be read twice. */
    opencl_launch_timed(
        gpu, kernel_named("ring_walk.cl", cpu ? "ring_walk" : "ring_walk_%u", walk->vectors), grid,
        walk->access == RING_WALK_CA ? SHORT_ONE_ROUND : SHORT_NO_ROUND,
        ARGUMENTS(ARG_BUFFER(walk->base), ARG_U32(walk->chunks), ARG_U32(walk->start),
                  ARG_U32(walk->block_spacing), ARG_U32(walk->step), ARG_IF(cpu, warps),
                  ARG_U32(walk->vectors)));
}
OPENCL_LAUNCHER(ring_walk, launch_ring_walk);

/* OpenCL does not tell. NVIDIA's and AMD's compute units all hold this many threads. */
static void query_blocks_per_sm(struct gpu *gpu, const struct ring_walk *walk, uint32_t threads,
                                uint32_t *blocks)
{
    enum { RESIDENT_THREADS = 1024 };
    (void)gpu;
    (void)walk;
    *blocks = RESIDENT_THREADS / threads;
}
OPENCL_LAUNCHER(ring_walk_blocks_per_sm, query_blocks_per_sm);
