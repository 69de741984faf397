#include "kernels/cuda/cluster.cuh"
#include "kernels/cuda/timed.cuh"
#include "kernels/ordering.h"

__device__ __forceinline__ void store_word(char *address, uint32_t value)
{
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
}

__device__ __forceinline__ uint32_t load_word(const char *address)
{
    uint32_t value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
    return value;
}

/* Polls until `is_done()`. If `patience` polls do not bring that, it becomes 0 for good. */
template <class Test> __device__ __forceinline__ void poll_until(uint32_t &patience, Test is_done)
{
    uint32_t polls = 0;
#pragma unroll 1
    while (!is_done() && polls < patience)
        polls++;
    patience = polls < patience ? patience : 0;
}

template <unsigned Scope> __device__ __forceinline__ void fence_at()
{
    if constexpr (Scope == FENCE_BLOCK)
        __threadfence_block();
    if constexpr (Scope == FENCE_GPU)
        __threadfence();
    if constexpr (Scope == FENCE_SYSTEM)
        __threadfence_system();
#if __CUDA_ARCH__ >= 900
    if constexpr (Scope == FENCE_CLUSTER)
        asm volatile("fence.sc.cluster;" ::: "memory");
#endif
}

/* Isolates a store and the fence that waits for it. The two count as one operation. */
template <unsigned Scope>
__global__ void fence_kernel(timed_grid grid, char *base, const sm_route *routes)
{
    sm_route route = routes[this_sm()];
    if (route.role == ROUTE_IDLE)
        return;
    uint32_t value = 0;
    auto round = [&] {
        value++;
#pragma unroll
        for (uint32_t offset : route.offsets) {
            store_word(base + offset, value);
            fence_at<Scope>();
        }
    };
    run_timed(grid, round, [&] {
        uint32_t sum = 0;
#pragma unroll
        for (uint32_t offset : route.offsets)
            sum += load_word(base + offset);
        return sum;
    });
}

/* Isolates a flag's way from a store on one SM to a polling load on another. There is no fence,
 * since the flag is all the data. A round has 2 * ROUTE_LINES such hops, one after another. */
__global__ void signal_kernel(timed_grid grid, char *base, const sm_route *routes,
                              uint32_t *gave_up)
{
    sm_route own = routes[this_sm()];
    if (own.role == ROUTE_IDLE)
        return;
    sm_route partner = routes[own.partner];
    uint32_t patience = MOST_POLLS;
    uint32_t value = 0;
    uint32_t sum = 0;
    auto round = [&] {
        value++;
#pragma unroll
        for (unsigned i = 0; i < ROUTE_LINES; i++) {
            uint32_t seen = 0;
            if (own.role == ROUTE_LEADS)
                store_word(base + partner.offsets[i], value);
            poll_until(patience,
                       [&] { return (seen = load_word(base + own.offsets[i])) == value; });
            if (own.role == ROUTE_FOLLOWS)
                store_word(base + partner.offsets[i], seen);
            sum += seen;
        }
    };
    run_timed(grid, round, [&] { return sum; });
    if (patience == 0)
        *gave_up = 1;
}

/* Every thread arrives, and waits for the phase to end, as cuda::barrier's arrive_and_wait does. */
__device__ __forceinline__ void mbarrier_arrive_and_wait([[maybe_unused]] uint32_t barrier,
                                                         [[maybe_unused]] uint32_t &patience)
{
#if __CUDA_ARCH__ >= 800
#if __CUDA_ARCH__ >= 900
#define MBARRIER_WAIT "mbarrier.try_wait"
#else
#define MBARRIER_WAIT "mbarrier.test_wait"
#endif
    uint64_t phase;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(phase) : "r"(barrier) : "memory");
    poll_until(patience, [&] {
        uint32_t over;
        asm volatile("{ .reg .pred p; " MBARRIER_WAIT ".shared.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(over)
                     : "r"(barrier), "l"(phase)
                     : "memory");
        return over != 0;
    });
#endif
}

/* The token arrives only if the barriers hold. Its store and load are spread over a whole round. */
__global__ void __launch_bounds__(BLOCK_THREADS) mbarrier_kernel(timed_grid grid)
{
#if __CUDA_ARCH__ >= 800
    __shared__ uint64_t state;
    __shared__ uint32_t tokens[BLOCK_THREADS];
    uint32_t barrier = shared_address(&state);
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(blockDim.x)
                     : "memory");
    uint32_t neighbour = (threadIdx.x + WARP_LANES) % blockDim.x;
    uint32_t patience = MOST_POLLS;
    uint32_t token = 0;
    auto round = [&] {
        tokens[threadIdx.x] = token + 1;
#pragma unroll
        for (unsigned i = 0; i < SCOPE_ROUND_WAITS; i++) {
            mbarrier_arrive_and_wait(barrier, patience);
            if (i == 0)
                token = tokens[neighbour];
        }
    };
    run_timed(grid, round, [&] { return token; });
#endif
}

/* Without a fixed size, each barrier would first test whether the launch has clusters at all. */
#if __CUDA_ARCH__ >= 900
#define IN_PAIRS __attribute__((cluster_dims(2, 1, 1)))
#else
#define IN_PAIRS
#endif

/* As mbarrier_kernel, with the token from the other block. A relaxed barrier has no fence. */
template <unsigned Kind>
__global__ void IN_PAIRS __launch_bounds__(BLOCK_THREADS)
    cluster_barrier_kernel(timed_grid grid, uint32_t *words)
{
#if __CUDA_ARCH__ >= 900
    __shared__ uint32_t tokens[BLOCK_THREADS];
    uint64_t other = cluster_address(tokens + threadIdx.x, (blockIdx.x + 1) % 2);
    uint32_t token = 0;
    auto round = [&] {
        tokens[threadIdx.x] = token + 1;
#pragma unroll
        for (unsigned i = 0; i < SCOPE_ROUND_WAITS; i++) {
            if constexpr (Kind == BARRIER_CLUSTER_STORE)
                words[blockIdx.x * blockDim.x + threadIdx.x] = token + i;
            if constexpr (Kind == BARRIER_CLUSTER_RELAXED)
                asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
            else
                cluster_barrier();
            if (i == SCOPE_ROUND_WAITS / 2)
                asm volatile("ld.volatile.u32 %0, [%1];" : "=r"(token) : "l"(other) : "memory");
        }
    };
    run_timed(grid, round, [&] { return token; });
    cluster_barrier();
#endif
}

/* The steps of cooperative groups' grid sync, but bounded, and on another line each time. */
__global__ void __launch_bounds__(BLOCK_THREADS)
    grid_barrier_kernel(timed_grid grid, char *counters)
{
    uint32_t patience = MOST_POLLS;
    uint32_t barriers = 0;
    uint32_t held = 0;
    auto round = [&] {
        char *counter = counters + size_t{barriers % GRID_COUNTERS} * GRID_COUNTER_BYTES;
        uint32_t all = (barriers++ / GRID_COUNTERS + 1) * gridDim.x;
        __syncthreads();
        if (threadIdx.x == 0) {
            uint32_t seen;
            asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
            poll_until(patience, [&] {
                asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                             : "=r"(seen)
                             : "l"(counter)
                             : "memory");
                return seen >= all;
            });
            held += seen == all;
        }
        __syncthreads();
    };
    run_timed(grid, round, [&] { return held; });
}

/* One block on each SM. The driver starts all of them together, or refuses the launch. */
template <class Kernel, class... Arguments>
static void launch_together(Kernel kernel, timed_grid grid, Arguments... arguments)
{
    cudaLaunchAttribute together = {};
    together.id = cudaLaunchAttributeCooperative;
    together.val.cooperative = 1;
    cudaLaunchConfig_t config = {grid.blocks, grid.threads, shared_bytes_to_own_sm(kernel),
                                 nullptr,     &together,    1};
    cudaLaunchKernelEx(&config, kernel, grid, arguments...);
}

static void launch_fences(gpu *gpu, grid grid, const routed_lines *lines, fence_scope scope)
{
    with_constant<FENCE_BLOCK, FENCE_CLUSTER, FENCE_GPU, FENCE_SYSTEM>(scope, [&](auto fixed) {
        launch_together(fence_kernel<fixed>, timed(gpu, grid), pointer_to<char>(lines->base),
                        pointer_to<sm_route>(lines->routes));
    });
}
CUDA_LAUNCHER(fences, launch_fences);

static void launch_signals(gpu *gpu, grid grid, const routed_lines *lines, buffer gave_up)
{
    launch_together(signal_kernel, timed(gpu, grid), pointer_to<char>(lines->base),
                    pointer_to<sm_route>(lines->routes), pointer_to<uint32_t>(gave_up));
}
CUDA_LAUNCHER(signals, launch_signals);

static void launch_scoped_barriers(gpu *gpu, grid grid, barrier_kind kind, buffer words)
{
    if (kind == BARRIER_MBARRIER)
        mbarrier_kernel<<<grid.blocks, grid.threads, shared_bytes_to_own_sm(mbarrier_kernel)>>>(
            timed(gpu, grid));
    with_constant<BARRIER_CLUSTER, BARRIER_CLUSTER_RELAXED, BARRIER_CLUSTER_STORE>(
        kind, [&](auto fixed) {
            cluster_launch(cluster_barrier_kernel<fixed>, 2)
                .run(timed(gpu, grid), pointer_to<uint32_t>(words));
        });
}
CUDA_LAUNCHER(scoped_barriers, launch_scoped_barriers);

static void launch_grid_barriers(gpu *gpu, grid grid, buffer counters)
{
    launch_together(grid_barrier_kernel, timed(gpu, grid), pointer_to<char>(counters));
}
CUDA_LAUNCHER(grid_barriers, launch_grid_barriers);
