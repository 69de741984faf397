#include "kernels/chase.h"
#include "kernels/opencl/launch.h"

/* A block's threads must be able to find a small chain in their own compute unit's caches, so it is
 * warmed in the launch that chases it. On a GPU, a longer warming is done only once, before both
 * launches. On a CPU, the next launch may go to a core with other caches. */
enum { MOST_NODES_WARMED_TWICE = 1 << 16 };

static struct kernel_name kernel_for(const struct chase *chase, const char *function)
{
    return kernel_named(chase->path == CHASE_TEXTURE ? "image_chase.cl" : "chase.cl", "%s",
                        function);
}

static void launch_chain_build(struct gpu *gpu, const struct chase *chase)
{
    uint32_t nodes_each = opencl_of(gpu)->is_cpu ? 4096 : 1;
    size_t threads = opencl_threads(gpu, 256);
    opencl_launch(gpu, kernel_for(chase, "build"),
                  (struct shape){blocks_for(chase->chain.nodes, threads * nodes_each), threads},
                  ARGUMENTS(ARG_BUFFER(chase->base), ARG_VALUE(chase->chain), ARG_U32(nodes_each)));
}
OPENCL_LAUNCHER(chain_build, launch_chain_build);

static void launch_chase(struct gpu *gpu, struct grid grid, const struct chase *chase)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    if (chase->sm == CHASE_EVERY_SM || chase->path == CHASE_ATOMIC || chase->warming.store_bytes ||
        chase->other_bytes) {
        opencl_fail(opencl, "OpenCL has only the plain chase, by one compute unit");
        return;
    }
    grid.blocks = opencl->is_cpu ? 1 : (uint32_t)chase->sm + 1;
    grid.threads = (uint32_t)opencl_threads(gpu, grid.threads);
    struct chase_warming warming = chase->warming;
    /* A texture's handle is its cl_mem. NOLINTNEXTLINE(performance-no-int-to-ptr) */
    cl_mem image = (cl_mem)(uintptr_t)chase->texture;
    const struct argument *arguments = ARGUMENTS(
        ARG_BUFFER(chase->base), ARG_VALUE(chase->chain), ARG_U32(chase->start), ARG_VALUE(warming),
        {chase->path == CHASE_TEXTURE ? sizeof(cl_mem) : 0, (const void *)&image});
    bool warms_once =
        !opencl->is_cpu && !chase->warms_every_launch && warming.count > MOST_NODES_WARMED_TWICE;
    /* The words before new nodes come from DRAM the first time. In the short launch, that wait
     * would be subtracted from the chase. */
    if (warms_once || warming.back_bytes)
        opencl_launch_no_round(gpu, kernel_for(chase, "chase"), grid, arguments);
    if (warms_once)
        warming.count = 0;
    opencl_launch_timed(gpu, kernel_for(chase, "chase"), grid, SHORT_NO_ROUND, arguments);
}
OPENCL_LAUNCHER(chase, launch_chase);
