#include "kernels/cuda/timed.cuh"
#include "kernels/instruction.h"

#include <utility>

constexpr unsigned CHAINS = 6;

constexpr unsigned KIB_INSTRUCTIONS = 1024 / CODE_INSTRUCTION_BYTES;

template <unsigned First, unsigned Count>
__device__ __forceinline__ void add(float (&x)[CHAINS], float step)
{
#pragma unroll
    for (unsigned i = First; i < First + Count; i++)
        asm volatile("fma.rn.f32 %0, %1, %1, %0;" : "+f"(x[i % CHAINS]) : "f"(step));
}

#define ADD_TO(chain) "fma.rn.f32 %" #chain ", %6, %6, %" #chain ";"
#define ADD_4 ADD_TO(0) ADD_TO(1) ADD_TO(2) ADD_TO(3)
#define ADD_6 ADD_4 ADD_TO(4) ADD_TO(5)
#define ADD_30 ADD_6 ADD_6 ADD_6 ADD_6 ADD_6

/* The code of add<First, 64> as one statement, which nvcc compiles ten times as fast. */
template <unsigned First> __device__ __forceinline__ void add_64(float (&x)[CHAINS], float step)
{
    static_assert(KIB_INSTRUCTIONS == 64 && CHAINS == 6);
    asm volatile(ADD_30 ADD_30 ADD_4
                 : "+f"(x[First]), "+f"(x[(First + 1) % CHAINS]), "+f"(x[(First + 2) % CHAINS]),
                   "+f"(x[(First + 3) % CHAINS]), "+f"(x[(First + 4) % CHAINS]),
                   "+f"(x[(First + 5) % CHAINS])
                 : "f"(step));
}

/* A fold expression writes the code out. A loop this long would be unrolled only in part. */
template <unsigned... Index>
__device__ __forceinline__ void add_kib(float (&x)[CHAINS], float step,
                                        std::integer_sequence<unsigned, Index...> /*all*/)
{
    (add_64<Index * KIB_INSTRUCTIONS % CHAINS>(x, step), ...);
}

/* Isolates instruction fetch: independent chains let one warp issue as fast as code arrives. The
 * operand is unknown at compile time, so no instruction folds into another. Each length is a kernel
 * of its own: a loop that left a longer one early would run a line of code elsewhere, which takes a
 * way from one of the cache's sets. */
template <unsigned Kib> __global__ void code_loop_kernel(timed_grid grid, uint32_t one)
{
    float step = static_cast<float>(one + threadIdx.y);
    float x[CHAINS] = {};
    auto round = [&]() __attribute__((always_inline))
    {
        add_kib(x, step, std::make_integer_sequence<unsigned, Kib - 1>{});
        add<(Kib - 1) * KIB_INSTRUCTIONS % CHAINS, KIB_INSTRUCTIONS - CODE_COUNTING_INSTRUCTIONS>(
            x, step);
    };
    run_timed(grid, round, [&] {
        uint32_t sum = 0;
#pragma unroll
        for (float chain : x)
            sum += static_cast<uint32_t>(chain);
        return sum;
    });
}

static void launch_code_loop(gpu *gpu, grid grid, uint32_t kib, uint32_t one)
{
    with_constant<CODE_LOOP_KIB>(kib, [&](auto length) {
        code_loop_kernel<length><<<grid.blocks, grid.threads>>>(timed(gpu, grid), one);
    });
}
CUDA_LAUNCHER(code_loop, launch_code_loop);
