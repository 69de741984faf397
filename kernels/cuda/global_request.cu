#include "kernels/cuda/element.cuh"
#include "kernels/global_request.h"

struct cuda_global_request {
    request_grid grid;
    char *base;
    const uint64_t *offsets;
    struct data data;
    uint32_t *mismatches;
    uint64_t step_bytes; /* from one of a warp's requests to its next */
    uint32_t inactive_lanes;
};

/* The ramp's element whose first word is `word`, or which lies `shift` bits up in that word. */
template <unsigned Width>
__device__ __forceinline__ element_of<Width> ramp_element(uint32_t word, uint32_t step,
                                                          uint32_t shift)
{
    return narrowed<Width>(make_uint4(Width < 4 ? word >> shift : word, word + step,
                                      word + 2 * step, word + 3 * step));
}

/* Isolates coalescing in L2 and DRAM: loads bypass L1, and the probe counts each byte that some
 * lane asks for once. An SM must start a narrow load in every second cycle, so a thread checks all
 * of its loads at once: whole words by their sum, and parts of words by their XOR. */
template <unsigned Width, unsigned Stores>
__global__ void global_request_kernel(const __grid_constant__ cuda_global_request request)
{
    constexpr uint32_t words = Width / 4;
    const request_grid *grid = &request.grid;
    uint32_t lane = threadIdx.x % WARP_LANES;
    if (request.inactive_lanes >> lane & 1)
        return;
    uint32_t warp = blockIdx.x * GLOBAL_REQUEST_WARPS + threadIdx.x / WARP_LANES;
    uint64_t offset =
        request_grid_start(grid, request_grid_first(grid, warp)) + __ldg(request.offsets + lane);
    char *address = request.base + offset;
    uint32_t step = request.data.step;
    uint32_t word = request.data.first + static_cast<uint32_t>(offset / 4) * step;
    uint32_t rise = static_cast<uint32_t>(request.step_bytes / 4) * step;
    uint32_t shift = Width < 4 ? offset % 4 * 8 : 0;
    uint32_t count = grid->rounds * GLOBAL_REQUEST_IN_FLIGHT;
    uint32_t expected = words * (count * word + count * (count - 1) / 2 * rise) +
                        count * (words * (words - 1) / 2) * step;
    uint32_t found = 0;
#pragma unroll 1
    for (uint32_t round = 0; round < grid->rounds; round++) {
        /* Otherwise the compiler keeps a word for each load, and lacks the registers to start all
         * the loads before it waits for the first. */
        if constexpr (Width < 4)
            asm volatile("" : "+r"(word));
#pragma unroll
        for (unsigned i = 0; i < GLOBAL_REQUEST_IN_FLIGHT;
             i++, address += request.step_bytes, word += rise) {
            auto *element = reinterpret_cast<element_of<Width> *>(address);
            if constexpr (Stores) {
                *element = ramp_element<Width>(word, step, shift);
            } else if constexpr (Width < 4) {
                found ^= __ldcg(element);
                expected ^= word;
            } else {
                found += sum_of(widened(__ldcg(element)));
            }
        }
    }
    bool wrong = found != static_cast<element_of<(Width < 4 ? Width : 4)>>(expected >> shift);
    uint32_t active = ~request.inactive_lanes;
    if (!Stores && __any_sync(active, wrong) && (active & ((1U << lane) - 1)) == 0)
        atomicAdd(request.mismatches, 1);
}

static void launch_global_request(gpu * /*gpu*/, const global_request *request)
{
    const request_grid &grid = request->grid;
    cuda_global_request resolved = {grid,
                                    pointer_to<char>(request->base),
                                    pointer_to<uint64_t>(request->offsets),
                                    request->data,
                                    pointer_to<uint32_t>(request->mismatches),
                                    request_grid_start(&grid, 1U << request_grid_step_bits(&grid)),
                                    request->inactive_lanes};
    dim3 blocks(grid.count / (GLOBAL_REQUEST_WARPS * GLOBAL_REQUEST_IN_FLIGHT * grid.rounds),
                request->passes);
    with_constant<1, 2, 4, 8, 16>(request->width, [&](auto width) {
        constexpr unsigned bytes = decltype(width)::value;
        auto kernel =
            request->stores ? global_request_kernel<bytes, 1> : global_request_kernel<bytes, 0>;
        kernel<<<blocks, GLOBAL_REQUEST_WARPS * WARP_LANES>>>(resolved);
    });
}
CUDA_LAUNCHER(global_request, launch_global_request);
