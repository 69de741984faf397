#include "kernels/cuda/data.cuh"
#include "kernels/cuda/timed.cuh"
#include "kernels/remote.h"

#if __CUDA_ARCH__ >= 900
/* The address of the same shared variable in the cluster's block `rank`. */
__device__ __forceinline__ uint64_t cluster_address(const void *pointer, uint32_t rank)
{
    uint64_t address;
    asm("mapa.u64 %0, %1, %2;" : "=l"(address) : "l"(pointer), "r"(rank));
    return address;
}

__device__ __forceinline__ void cluster_barrier()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
#endif

/* Isolates the network between SMs. The loads are volatile, and each counts 16 bytes. */
__global__ void __launch_bounds__(BLOCK_THREADS) remote_load_kernel(timed_grid grid, data data)
{
#if __CUDA_ARCH__ >= 900
    __shared__ uint4 vectors[REMOTE_BYTES / sizeof(uint4)];
    vectors[threadIdx.x] = data_vector(data, threadIdx.x);
    uint64_t address = cluster_address(vectors + threadIdx.x, (blockIdx.x + 1) % 2);
    uint32_t sum = 0;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < REMOTE_ROUND_LOADS; i++) {
            uint4 v;
            asm volatile("ld.volatile.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                         : "l"(address));
            sum += sum_of(v);
        }
    };
    cluster_barrier();
    run_timed(grid, round, [&] { return sum; });
    cluster_barrier();
#endif
}

/* Each node holds the next one's address in the cluster, so a hop is one load. */
__global__ void remote_chase_kernel(timed_grid grid)
{
#if __CUDA_ARCH__ >= 900
    __shared__ uint64_t nodes[REMOTE_CHASE_NODES];
    for (uint32_t i = 0; i < REMOTE_CHASE_NODES; i++)
        nodes[i] = cluster_address(nodes + (i + 1) % REMOTE_CHASE_NODES, blockIdx.x % 2);
    uint64_t first = cluster_address(nodes, (blockIdx.x + 1) % 2);
    uint64_t address = first;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < REMOTE_ROUND_HOPS; i++)
            asm volatile("ld.volatile.u64 %0, [%0];" : "+l"(address));
    };
    cluster_barrier();
    run_timed(grid, round, [&] { return static_cast<uint32_t>(address - first) / 8; });
    cluster_barrier();
#endif
}

/* The two blocks of each cluster lie on two SMs. */
template <class Kernel, class... Arguments>
static void launch_in_pairs(Kernel kernel, timed_grid grid, Arguments... arguments)
{
    cudaLaunchAttribute pairs = {};
    pairs.id = cudaLaunchAttributeClusterDimension;
    pairs.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {grid.blocks, grid.threads, shared_bytes_to_own_sm(kernel),
                                 nullptr,     &pairs,       1};
    cudaLaunchKernelEx(&config, kernel, grid, arguments...);
}

static void launch_remote_loads(gpu *gpu, grid grid, data data)
{
    launch_in_pairs(remote_load_kernel, timed(gpu, grid), data);
}
CUDA_LAUNCHER(remote_loads, launch_remote_loads);

static void launch_remote_chase(gpu *gpu, grid grid)
{
    launch_in_pairs(remote_chase_kernel, timed(gpu, grid));
}
CUDA_LAUNCHER(remote_chase, launch_remote_chase);
