/* The barriers (mbarrier) through which bulk copies report. All addresses are in shared memory. */
#pragma once

#include "kernels/cuda/device.cuh"

#include <algorithm>

#if __CUDA_ARCH__ >= 900
/* The warp's number, in a form that the compiler knows to be the same in all lanes. */
__device__ __forceinline__ uint32_t uniform_warp()
{
    return __shfl_sync(~0U, threadIdx.x / WARP_LANES, 0);
}

/* True in one lane of the warp. Under any other condition, the compiler loops round a bulk copy. */
__device__ __forceinline__ bool is_elected()
{
    uint32_t elected;
    asm volatile("{ .reg .pred chosen; elect.sync _|chosen, ~0; selp.u32 %0, 1, 0, chosen; }"
                 : "=r"(elected));
    return elected;
}

/* Makes this thread's writes to shared memory visible to the copy engine. */
__device__ __forceinline__ void fence_for_bulk_copies()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/* A barrier at which other blocks arrive needs the cluster's scope. That costs under 1% with fences
 * that cover shared memory alone, which came with CUDA 12.8, and a third with full ones. */
constexpr bool HAS_SHARED_FENCES = CUDART_VERSION >= 12080;

struct copy_barrier {
    uint32_t address;
    uint32_t parity = 0;

    __device__ __forceinline__ void set_up(uint32_t arrivals) const
    {
        if (is_elected())
            asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address), "r"(arrivals)
                         : "memory");
        fence_for_bulk_copies();
    }

    /* Arrives, and keeps the phase open until copies have delivered `bytes`. */
    __device__ __forceinline__ void expect(uint32_t bytes) const
    {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address),
                     "r"(bytes)
                     : "memory");
    }

    /* Arrives at this barrier's twin in some block of the cluster, once this thread is done with
     * its own shared memory. */
    __device__ __forceinline__ static void arrive_at(uint32_t cluster_address)
    {
        if constexpr (HAS_SHARED_FENCES)
            asm volatile("fence.release.sync_restrict::shared::cta.cluster;\n"
                         "mbarrier.arrive.relaxed.cluster.shared::cluster.b64 _, [%0];" ::"r"(
                             cluster_address)
                         : "memory");
        else
            asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(cluster_address)
                         : "memory");
    }

    template <bool ClusterScope> __device__ __forceinline__ uint32_t has_ended() const
    {
        uint32_t ended;
        if constexpr (ClusterScope)
            asm volatile(
                "{ .reg .pred ended;\n"
                "mbarrier.try_wait.parity.relaxed.cluster.shared::cta.b64 ended, [%1], %2;\n"
                "@ended fence.acquire.sync_restrict::shared::cluster.cluster;\n"
                "selp.u32 %0, 1, 0, ended; }"
                : "=r"(ended)
                : "r"(address), "r"(parity)
                : "memory");
        else
            asm volatile("{ .reg .pred ended;\n"
                         "mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;\n"
                         "selp.u32 %0, 1, 0, ended; }"
                         : "=r"(ended)
                         : "r"(address), "r"(parity)
                         : "memory");
        return ended;
    }

    /* The warp calls `step` whenever a phase ends, until it returns false. The waits are bounded,
     * so a copy that never lands gives a wrong checksum and not a hang. */
    template <bool ClusterScope = false, class Step>
    __device__ __forceinline__ void after_each_phase(Step step)
    {
        constexpr uint32_t patience = 1U << 22;
#pragma unroll 1
        for (uint32_t tries_left = patience; tries_left;) {
            uint32_t ended = has_ended<ClusterScope>();
            tries_left--;
            if (__all_sync(~0U, static_cast<int>(ended))) {
                parity ^= 1;
                tries_left = step() ? patience : 0;
            }
        }
    }
};

/* The vector of a tile that this lane checks while the clock runs. They are spread evenly, and the
 * last lane has the tile's end. */
__device__ __forceinline__ uint32_t sampled_vector(uint32_t tile_vectors)
{
    uint32_t lane = threadIdx.x % WARP_LANES;
    uint32_t spacing =
        (max(tile_vectors / WARP_LANES, 1U) - 1) | 1; /* odd, to avoid bank conflicts */
    return tile_vectors - 1 - (WARP_LANES - 1 - lane) * spacing % tile_vectors;
}
#endif

/* Dynamic shared memory for a launch: at least `bytes`, and too much for two blocks on one SM. */
template <class Kernel> size_t shared_bytes_alone_on_sm(Kernel kernel, size_t bytes)
{
    bytes = std::max(bytes, shared_bytes_to_own_sm(kernel));
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         static_cast<int>(bytes));
    return bytes;
}
