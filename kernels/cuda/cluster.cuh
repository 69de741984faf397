/* Thread block clusters: their addresses, their barrier and their launch. */
#pragma once

#include "kernels/cuda/bulk.cuh"
#include "kernels/cuda/timed.cuh"

#if __CUDA_ARCH__ >= 900
/* The address of the same shared variable in the cluster's block `rank`. */
__device__ __forceinline__ uint64_t cluster_address(const void *pointer, uint32_t rank)
{
    uint64_t address;
    asm("mapa.u64 %0, %1, %2;" : "=l"(address) : "l"(pointer), "r"(rank));
    return address;
}

/* The same, for an address within shared memory. */
__device__ __forceinline__ uint32_t cluster_address(uint32_t own_address, uint32_t rank)
{
    uint32_t address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(own_address), "r"(rank));
    return address;
}

__device__ __forceinline__ void cluster_barrier()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
#endif

/* The launch of a kernel in clusters, with each block on an SM of its own. */
template <class Kernel> class cluster_launch
{
    Kernel kernel;
    cudaLaunchAttribute size = {};
    cudaLaunchConfig_t config = {};

  public:
    cluster_launch(Kernel kernel, uint32_t cluster_blocks, size_t shared_bytes = 0) : kernel(kernel)
    {
        size.id = cudaLaunchAttributeClusterDimension;
        size.val.clusterDim = {cluster_blocks, 1, 1};
        config = {cluster_blocks, 1,     shared_bytes_alone_on_sm(kernel, shared_bytes),
                  nullptr,        &size, 1};
        /* Without this, a cluster has eight blocks at most. */
        cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    }

    /* 0 if the GPU has no clusters of this size. */
    uint32_t clusters_at_once()
    {
        int clusters = 0;
        if (cudaOccupancyMaxActiveClusters(&clusters, kernel, &config) != cudaSuccess)
            cudaGetLastError();
        return static_cast<uint32_t>(clusters);
    }

    template <class... Arguments> void run(timed_grid grid, Arguments... arguments)
    {
        config.gridDim = grid.blocks;
        config.blockDim = grid.threads;
        cudaLaunchKernelEx(&config, kernel, grid, arguments...);
    }
};
