#include "kernels/cuda/timed.cuh"
#include "kernels/register.h"

__device__ __forceinline__ void multiply_add(float &x, float a, float b)
{
    asm volatile("fma.rn.f32 %0, %0, %1, %2;" : "+f"(x) : "f"(a), "f"(b));
}

__device__ __forceinline__ void multiply_add(double &x, double a, double b)
{
    asm volatile("fma.rn.f64 %0, %0, %1, %2;" : "+d"(x) : "d"(a), "d"(b));
}

__device__ __forceinline__ void multiply_add(uint32_t &x, uint32_t a, uint32_t b)
{
    asm volatile("mad.lo.u32 %0, %0, %1, %2;" : "+r"(x) : "r"(a), "r"(b));
}

template <class Value, unsigned Count>
__device__ __forceinline__ uint32_t sum_of(const Value (&values)[Count])
{
    uint32_t sum = 0;
#pragma unroll
    for (unsigned i = 0; i < Count; i++)
        sum += static_cast<uint32_t>(values[i]);
    return sum;
}

/* Isolates the register file: independent chains of dependent multiply-adds, each with three
 * source registers of its own. The operands are loaded, so nothing folds; the load's address
 * depends on the thread, so they cannot live in uniform registers. */
template <class Value, unsigned Chains>
__global__ void __launch_bounds__(BLOCK_THREADS)
    chains_kernel(timed_grid grid, const float *operands)
{
    Value x[Chains] = {};
    Value a[Chains];
    Value b[Chains];
#pragma unroll
    for (unsigned i = 0; i < Chains; i++) {
        a[i] = static_cast<Value>(operands[threadIdx.x % WARP_LANES + 2 * i]);
        b[i] = static_cast<Value>(operands[threadIdx.x % WARP_LANES + 2 * i + 1]);
    }
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < REGISTER_ROUND_OPERATIONS; i++)
            multiply_add(x[i % Chains], a[i % Chains], b[i % Chains]);
    };
    run_timed(grid, round, [&] { return sum_of(x); });
}

__device__ __forceinline__ void accumulate(float &x, float a, float b)
{
    asm volatile("fma.rn.f32 %0, %1, %2, %0;" : "+f"(x) : "f"(a), "f"(b));
}

/* The load is volatile, so that it stays one 16-byte load even if only some components are used. */
__device__ __forceinline__ float4 load_pinned(const float4 *address)
{
    float4 v;
    asm volatile("ld.volatile.global.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)
                 : "l"(address));
    return v;
}

/* Isolates register banks. A 16-byte load or store pins x and z to even registers, and y and w to
 * odd ones. A round updates each value once: given more, ptxas would rename the conflict away. No
 * operand repeats, so the reuse cache cannot help. */
template <unsigned Sources>
__global__ void __launch_bounds__(BANKS_THREADS, 1) banks_kernel(timed_grid grid, float4 *operands)
{
    constexpr unsigned VECTORS = BANKS_ROUND_OPERATIONS / 2;
    float4 x[VECTORS];
    float4 a[VECTORS];
    float4 b[VECTORS];
    float4 *own = operands + threadIdx.y;
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++) {
        x[i] = load_pinned(own + 3 * i);
        a[i] = load_pinned(own + 3 * i + 1);
        b[i] = load_pinned(own + 3 * i + 2);
    }
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < VECTORS; i++) {
            accumulate(x[i].x, a[i].x, Sources == BANKS_THREE_EVEN ? b[i].x : b[i].y);
            if constexpr (Sources == BANKS_BALANCED)
                accumulate(x[i].y, a[i].y, b[i].x);
            else
                accumulate(x[i].z, a[i].z, Sources == BANKS_THREE_EVEN ? b[i].z : b[i].w);
        }
    };
    run_timed(grid, round, [&] {
        uint32_t sum = 0;
#pragma unroll
        for (unsigned i = 0; i < VECTORS; i++) {
            const float parts[] = {x[i].x, x[i].y, x[i].z, x[i].w};
            sum += sum_of(parts) - 4;
        }
        return sum;
    });
    /* These stores pin the registers. They never run, but the compiler cannot know that. */
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++)
        if (threadIdx.y)
            own[i] = x[i];
}

/* Isolates spills: every value is live across the loop, and the launch bounds cap the registers. */
template <unsigned Live>
__global__ void __launch_bounds__(BLOCK_THREADS, 1)
    spill_kernel(timed_grid grid, const float *operands)
{
    float x[Live] = {};
    float one = operands[threadIdx.x % WARP_LANES];
#pragma unroll
    for (unsigned i = 0; i < Live; i++)
        x[i] = operands[i] - one;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < Live; i++)
            multiply_add(x[i], one, one);
    };
    run_timed(grid, round, [&] { return sum_of(x); });
}

static void launch_register_chains(gpu *gpu, grid grid, register_type type, uint32_t chains,
                                   buffer operands)
{
    if (type == REGISTER_INTEGER)
        chains_kernel<uint32_t, 1>
            <<<grid.blocks, grid.threads>>>(timed(gpu, grid), pointer_to<float>(operands));
    else if (type == REGISTER_DOUBLE)
        chains_kernel<double, 1>
            <<<grid.blocks, grid.threads>>>(timed(gpu, grid), pointer_to<float>(operands));
    else
        with_constant<1, 2, 3, 4, 5, 6, 7, 8>(chains, [&](auto count) {
            chains_kernel<float, count>
                <<<grid.blocks, grid.threads>>>(timed(gpu, grid), pointer_to<float>(operands));
        });
}
CUDA_LAUNCHER(register_chains, launch_register_chains);

static void launch_register_banks(gpu *gpu, grid grid, register_sources sources, buffer operands)
{
    with_constant<BANKS_BALANCED, BANKS_TWO_EVEN, BANKS_THREE_EVEN>(sources, [&](auto placement) {
        banks_kernel<placement>
            <<<grid.blocks, grid.threads>>>(timed(gpu, grid), pointer_to<float4>(operands));
    });
}
CUDA_LAUNCHER(register_banks, launch_register_banks);

static void query_spill_resources(gpu * /*gpu*/, uint32_t live_values, kernel_resources *resources)
{
    with_constant<SPILL_LIVE_VALUES>(
        live_values, [&](auto live) { *resources = resources_of(spill_kernel<live>); });
}
CUDA_LAUNCHER(spill_resources, query_spill_resources);

static void launch_spill(gpu *gpu, grid grid, uint32_t live_values, buffer operands)
{
    with_constant<SPILL_LIVE_VALUES>(live_values, [&](auto live) {
        spill_kernel<live>
            <<<grid.blocks, grid.threads>>>(timed(gpu, grid), pointer_to<float>(operands));
    });
}
CUDA_LAUNCHER(spill, launch_spill);
