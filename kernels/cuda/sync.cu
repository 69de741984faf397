#include "kernels/cuda/timed.cuh"
#include "kernels/sync.h"

/* The two atomics kernels isolate contention. The addend differs by lane and the address is known
 * only at run time, so the compiler cannot fold a warp's adds into one. Each thread's add counts as
 * one operation. */
__global__ void __launch_bounds__(BLOCK_THREADS)
    shared_atomics_kernel(timed_grid grid, uint32_t sharers)
{
    __shared__ uint32_t counters[BLOCK_THREADS];
    counters[threadIdx.x] = 0;
    uint32_t *counter = counters + threadIdx.x / sharers * sharers;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < ATOMIC_ROUND_ADDS; i++)
            atomicAdd(counter, threadIdx.x % WARP_LANES + 1);
    };
    run_timed(grid, round, [&] {
        __syncthreads();
        return counters[threadIdx.x];
    });
}

__global__ void __launch_bounds__(BLOCK_THREADS)
    global_atomics_kernel(timed_grid grid, uint32_t sharers, uint32_t *counters, uint32_t sets)
{
    uint32_t word = (blockIdx.x * blockDim.x + threadIdx.x) / sharers * sharers;
    uint32_t set_words = gridDim.x * blockDim.x;
    /* Each add also moves on by a warp's words. An SM that kept to a few lines would have more or
     * fewer of them across the chip in each run, and the slowest SM sets the time. */
    uint32_t step = sets > 1 ? set_words + WARP_LANES : 0;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < ATOMIC_ROUND_ADDS; i++) {
            /* An add with no result. atomicAdd would fetch one, because of the closing fence. */
            asm volatile("red.global.add.u32 [%0], %1;" ::"l"(counters + word),
                         "r"(threadIdx.x % WARP_LANES + 1)
                         : "memory");
            word += step;
            word = min(word, word - sets * set_words);
        }
    };
    run_timed(grid, round, [] {
        __threadfence();
        return 0U;
    });
}

/* Isolates __syncthreads. The token arrives only if the barriers hold, and its one store and load
 * are spread over all of a round's barriers. */
__global__ void __launch_bounds__(BLOCK_THREADS) barrier_kernel(timed_grid grid)
{
    __shared__ uint32_t tokens[BLOCK_THREADS];
    uint32_t neighbour = (threadIdx.x + WARP_LANES) % blockDim.x;
    uint32_t token = 0;
    auto round = [&] {
        tokens[threadIdx.x] = token + 1;
#pragma unroll
        for (unsigned i = 0; i < BARRIER_ROUND_WAITS; i++) {
            asm volatile("bar.sync 0;" ::: "memory");
            if (i == 0)
                token = tokens[neighbour];
        }
    };
    run_timed(grid, round, [&] { return token; });
}

/* Isolates a hand-over through shared memory. With one slot, the producer must wait until its
 * message has been read. With two, it fills one while the other is read. A message of `Vectors`
 * for each lane counts its bytes once. */
template <unsigned Vectors> __global__ void pipe_kernel(timed_grid grid, uint32_t slots)
{
    __shared__ uint4 ring[PIPE_MAX_SLOTS][Vectors][WARP_LANES];
    uint32_t lane = threadIdx.x % WARP_LANES;
    /* The role comes from a vote, so that the compiler knows that a warp does not diverge. */
    bool producer = __all_sync(~0U, threadIdx.x < WARP_LANES);
    uint32_t word = 0;
    uint32_t sum = 0;
    auto round = [&] {
        uint32_t slot = ++word & (slots - 1);
        if (producer) {
#pragma unroll
            for (unsigned i = 0; i < Vectors; i++)
                ring[slot][i][lane] = make_uint4(word, word, word, word);
        }
        __syncthreads();
        if (!producer) {
#pragma unroll
            for (unsigned i = 0; i < Vectors; i++)
                sum += sum_of(ring[slot][i][lane]);
        }
        if (slots == 1)
            __syncthreads();
    };
    run_timed(grid, round, [&] { return sum; });
}

static void launch_shared_atomics(gpu *gpu, grid grid, uint32_t sharers)
{
    shared_atomics_kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid), sharers);
}
CUDA_LAUNCHER(shared_atomics, launch_shared_atomics);

static void launch_global_atomics(gpu *gpu, grid grid, uint32_t sharers, buffer counters,
                                  uint32_t sets)
{
    global_atomics_kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid), sharers,
                                                         pointer_to<uint32_t>(counters), sets);
}
CUDA_LAUNCHER(global_atomics, launch_global_atomics);

static void launch_barriers(gpu *gpu, grid grid)
{
    barrier_kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid));
}
CUDA_LAUNCHER(barriers, launch_barriers);

static void launch_pipe(gpu *gpu, grid grid, uint32_t bytes, uint32_t slots)
{
    with_constant<1, 2, 4, 8, 16>(bytes / (WARP_LANES * sizeof(uint4)), [&](auto vectors) {
        pipe_kernel<vectors><<<grid.blocks, grid.threads>>>(timed(gpu, grid), slots);
    });
}
CUDA_LAUNCHER(pipe, launch_pipe);
