#include "kernels/atomic.h"
#include "kernels/cuda/timed.cuh"

/* NOLINTBEGIN(bugprone-macro-parentheses): the operands of asm take none. */
/* An add of `one` with or without its result. PTX takes bit registers for any type of that size. */
#define ADD(space, address, type, size, result, one)             \
    if constexpr (Fetches)                                       \
        asm volatile("atom." space ".add." type " %0, [%1], %2;" \
                     : "=" size(result)                          \
                     : address, size(one)                        \
                     : "memory");                                \
    else                                                         \
        asm volatile("red." space ".add." type " [%0], %1;" ::address, size(one) : "memory")

/* Defines a function that raises a word in `space` from `count` by `one`, and returns its former
 * bits. For a double, `one` and the result are the upper 32 bits. */
#define DEFINE_RAISE(name, Address, space, address)                                      \
    template <unsigned Op, bool Fetches>                                                 \
    __device__ __forceinline__ uint32_t name(Address word, uint32_t count, uint32_t one) \
    {                                                                                    \
        uint32_t old = 0;                                                                \
        if constexpr (Op == ATOMIC_ADD_INT) {                                            \
            ADD(space, address, "u32", "r", old, one);                                   \
        } else if constexpr (Op == ATOMIC_ADD_FLOAT) {                                   \
            ADD(space, address, "f32", "r", old, one);                                   \
        } else if constexpr (Op == ATOMIC_ADD_HALF2) {                                   \
            ADD(space, address, "noftz.f16x2", "r", old, one);                           \
        } else if constexpr (Op == ATOMIC_ADD_DOUBLE) {                                  \
            uint64_t wide = 0;                                                           \
            ADD(space, address, "f64", "l", wide, uint64_t{one} << 32);                  \
            old = wide >> 32;                                                            \
        } else if constexpr (Op == ATOMIC_EXCHANGE) {                                    \
            asm volatile("atom." space ".exch.b32 %0, [%1], %2;"                         \
                         : "=r"(old)                                                     \
                         : address, "r"(count + one)                                     \
                         : "memory");                                                    \
        } else {                                                                         \
            asm volatile("atom." space ".cas.b32 %0, [%1], %2, %3;"                      \
                         : "=r"(old)                                                     \
                         : address, "r"(count), "r"(count + one)                         \
                         : "memory");                                                    \
        }                                                                                \
        return Fetches ? old : 0;                                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_RAISE(raise_global, const char *, "global", "l"(word))
DEFINE_RAISE(raise_shared, uint32_t, "shared", "r"(word))

/* `one` and `zero` are known only at run time. So the compiler cannot fold a warp's adds into one,
 * nor see that an operand stays the same whatever the last result was. */
struct cuda_atomic_work {
    char *words;
    uint32_t sets, warp_bytes;
    uint32_t one, zero;
    uint32_t *mismatches;
};

template <unsigned Op> constexpr uint32_t WORD_BYTES = Op == ATOMIC_ADD_DOUBLE ? 8 : 4;

template <unsigned Op> __device__ __forceinline__ bool holds(const char *word, uint32_t count)
{
    const auto *upper = reinterpret_cast<const volatile uint32_t *>(word + WORD_BYTES<Op> - 4);
    return *upper == atomic_bits(static_cast<atomic_op>(Op), count);
}

/* Times rounds of `raise(one)`. Each thread's atomic counts as one operation. */
template <unsigned Result, class Raise, class Finish>
__device__ __forceinline__ void run_atomics(const timed_grid &grid, const cuda_atomic_work &work,
                                            Raise raise, Finish finish)
{
    uint32_t old = 0;
    uint32_t sum = 0;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < ATOMIC_ROUND_STEPS; i++) {
            old = raise(Result == ATOMIC_RESULT_AWAITED ? work.one | (old & work.zero) : work.one);
            sum += old;
        }
    };
    run_timed(grid, round, [&] {
        finish();
        return sum;
    });
}

template <unsigned Op, unsigned Result>
__global__ void __launch_bounds__(BLOCK_THREADS)
    shared_typed_atomics_kernel(timed_grid grid, cuda_atomic_work work)
{
    __shared__ uint64_t words[BLOCK_THREADS];
    words[threadIdx.x] = 0;
    const char *word = reinterpret_cast<char *>(words) + size_t{threadIdx.x} * WORD_BYTES<Op>;
    uint32_t address = shared_address(word);
    uint32_t count = 0;
    auto raise = [&](uint32_t one) {
        return raise_shared<Op, Result != ATOMIC_RESULT_UNUSED>(address, count++, one);
    };
    run_atomics<Result>(grid, work, raise, [] {});
    if (!holds<Op>(word, count))
        atomicAdd(work.mismatches, 1);
}

/* A block's warps lie far apart in a set. So every SM has about as many near lines as far ones, and
 * none is slow by chance. */
template <unsigned Op, unsigned Result>
__global__ void __launch_bounds__(BLOCK_THREADS)
    global_typed_atomics_kernel(timed_grid grid, cuda_atomic_work work)
{
    uint32_t set_bytes = gridDim.x * ((blockDim.x + WARP_LANES - 1) / WARP_LANES) * work.warp_bytes;
    uint32_t all_bytes = work.sets * set_bytes;
    const char *first =
        work.words + size_t{threadIdx.x / WARP_LANES * gridDim.x + blockIdx.x} * work.warp_bytes +
        size_t{threadIdx.x % WARP_LANES} * WORD_BYTES<Op>;
    uint32_t offset = 0;
    uint32_t laps = 0;
    auto raise = [&](uint32_t one) {
        uint32_t old = raise_global<Op, Result != ATOMIC_RESULT_UNUSED>(first + offset, laps, one);
        offset += set_bytes;
        laps += offset == all_bytes;
        offset = offset == all_bytes ? 0 : offset;
        return old;
    };
    run_atomics<Result>(grid, work, raise, [] {
        /* With no result to wait for, only a fence tells that the atomics are done. */
        if constexpr (Result == ATOMIC_RESULT_UNUSED)
            __threadfence();
    });
    bool right = true;
    for (uint32_t set = 0; set < all_bytes; set += set_bytes)
        right &= holds<Op>(first + set, laps + (set < offset));
    if (!right)
        atomicAdd(work.mismatches, 1);
}

static void launch_typed_atomics(gpu *gpu, grid grid, const atomic_work *work)
{
    cuda_atomic_work resolved = {
        pointer_to<char>(work->words), work->sets, work->warp_bytes,
        atomic_bits(work->op, 1),      0,          pointer_to<uint32_t>(work->mismatches)};
    with_constant<ATOMIC_ADD_INT, ATOMIC_ADD_FLOAT, ATOMIC_ADD_DOUBLE, ATOMIC_ADD_HALF2,
                  ATOMIC_EXCHANGE, ATOMIC_COMPARE_SWAP>(work->op, [&](auto op) {
        with_constant<ATOMIC_RESULT_UNUSED, ATOMIC_RESULT_USED, ATOMIC_RESULT_AWAITED>(
            work->result, [&](auto result) {
                constexpr unsigned Op = decltype(op)::value;
                auto kernel = resolved.words ? global_typed_atomics_kernel<Op, result>
                                             : shared_typed_atomics_kernel<Op, result>;
                kernel<<<grid.blocks, grid.threads, shared_bytes_to_own_sm(kernel)>>>(
                    timed(gpu, grid), resolved);
            });
    });
}
CUDA_LAUNCHER(typed_atomics, launch_typed_atomics);
