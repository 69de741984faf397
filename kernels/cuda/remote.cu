#include "kernels/cuda/cluster.cuh"
#include "kernels/cuda/data.cuh"
#include "kernels/remote.h"

/* Isolates the network between SMs. The loads are volatile, and each counts 16 bytes. */
__global__ void __launch_bounds__(BLOCK_THREADS)
    remote_load_kernel(timed_grid grid, uint32_t cluster_blocks, data data)
{
#if __CUDA_ARCH__ >= 900
    __shared__ uint4 vectors[REMOTE_BYTES / sizeof(uint4)];
    vectors[threadIdx.x] = data_vector(data, threadIdx.x);
    uint64_t address = cluster_address(vectors + threadIdx.x, (blockIdx.x + 1) % cluster_blocks);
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

/* The same network, the other way. The stores are volatile, and each counts 16 bytes. The clock
 * stops only when all of them have arrived. */
__global__ void __launch_bounds__(BLOCK_THREADS)
    remote_store_kernel(timed_grid grid, uint32_t cluster_blocks, data data)
{
#if __CUDA_ARCH__ >= 900
    extern __shared__ uint4 received[];
    uint32_t rank = blockIdx.x % cluster_blocks;
    uint32_t receiver = (rank + 1) % cluster_blocks;
    uint32_t address = cluster_address(shared_address(received + threadIdx.x), receiver);
    uint4 sent = data_vector(data, blockIdx.x - rank + receiver + threadIdx.x);
    uint32_t expected = data_vector_sum(data, blockIdx.x + threadIdx.x);
    bool warming_up = true;
    cluster_barrier();
    run_timed(grid, [&](uint32_t rounds) {
#pragma unroll 1
        for (uint32_t round = 0; round < rounds; round++) {
            sent.x++;
#pragma unroll
            for (uint32_t i = 0; i < REMOTE_ROUND_STORES; i++)
                asm volatile("st.volatile.shared::cluster.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(
                                 address + i * REMOTE_BYTES),
                             "r"(sent.x), "r"(sent.y), "r"(sent.z), "r"(sent.w)
                             : "memory");
        }
        cluster_barrier();
        expected += rounds;
        uint32_t right = 0;
#pragma unroll
        for (uint32_t i = 0; i < REMOTE_ROUND_STORES; i++)
            right += sum_of(received[i * (REMOTE_BYTES / sizeof(uint4)) + threadIdx.x]) == expected;
        /* The timed stores must not arrive before the warm-up's have been checked. */
        if (warming_up)
            cluster_barrier();
        warming_up = false;
        return right;
    });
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

static void count_clusters(gpu * /*gpu*/, uint32_t cluster_blocks, uint32_t *clusters)
{
    *clusters = cluster_launch(remote_load_kernel, cluster_blocks).clusters_at_once();
}
CUDA_LAUNCHER(cluster_count, count_clusters);

static void launch_remote_loads(gpu *gpu, grid grid, uint32_t cluster_blocks, data data)
{
    cluster_launch(remote_load_kernel, cluster_blocks).run(timed(gpu, grid), cluster_blocks, data);
}
CUDA_LAUNCHER(remote_loads, launch_remote_loads);

static void launch_remote_stores(gpu *gpu, grid grid, uint32_t cluster_blocks, data data)
{
    cluster_launch(remote_store_kernel, cluster_blocks, size_t{REMOTE_ROUND_STORES} * REMOTE_BYTES)
        .run(timed(gpu, grid), cluster_blocks, data);
}
CUDA_LAUNCHER(remote_stores, launch_remote_stores);

static void launch_remote_chase(gpu *gpu, grid grid)
{
    cluster_launch(remote_chase_kernel, 2).run(timed(gpu, grid));
}
CUDA_LAUNCHER(remote_chase, launch_remote_chase);
