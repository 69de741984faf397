#include "kernels/cuda/element.cuh"
#include "kernels/global_request.h"

struct cuda_global_request {
    request_grid grid;
    char *base;
    struct data data;
    uint32_t *mismatches;
};

/* The ramp's element whose first word is `word`, or which lies `shift` bits up in that word. */
template <unsigned Width>
__device__ __forceinline__ element_of<Width> ramp_element(uint32_t word, uint32_t step,
                                                          uint32_t shift)
{
    return narrowed<Width>(make_uint4(Width < 4 ? word >> shift : word, word + step,
                                      word + 2 * step, word + 3 * step));
}

/* Isolates coalescing in L2 and DRAM: loads bypass L1, and each is compared with its closed form.
 * Addresses and values advance by addition alone, so that narrow accesses are not bound by the rate
 * of instructions. The probe counts each byte that some lane asks for once. */
template <unsigned Width, unsigned Stores>
__global__ void global_request_kernel(const __grid_constant__ cuda_global_request request)
{
    const request_grid *grid = &request.grid;
    uint32_t lane = threadIdx.x % WARP_LANES;
    uint32_t warp = blockIdx.x * GLOBAL_REQUEST_WARPS + threadIdx.x / WARP_LANES;
    uint64_t offset =
        request_grid_start(grid, request_grid_first(grid, warp)) + grid->offsets[lane];
    uint64_t step_bytes = request_grid_start(grid, 1U << request_grid_step_bits(grid));
    char *address = request.base + offset;
    uint32_t step = request.data.step;
    uint32_t word = request.data.first + static_cast<uint32_t>(offset / 4) * step;
    uint32_t rise = static_cast<uint32_t>(step_bytes / 4) * step;
    uint32_t shift = offset % 4 * 8;
    uint32_t difference = 0;
#pragma unroll 1
    for (uint32_t round = 0; round < grid->rounds; round++) {
        element_of<Width> expected[GLOBAL_REQUEST_IN_FLIGHT];
        element_of<Width> found[GLOBAL_REQUEST_IN_FLIGHT];
#pragma unroll
        for (unsigned i = 0; i < GLOBAL_REQUEST_IN_FLIGHT;
             i++, address += step_bytes, word += rise) {
            auto *element = reinterpret_cast<element_of<Width> *>(address);
            expected[i] = ramp_element<Width>(word, step, shift);
            if constexpr (Stores)
                *element = found[i] = expected[i];
            else
                found[i] = __ldcg(element);
        }
#pragma unroll
        for (unsigned i = 0; i < GLOBAL_REQUEST_IN_FLIGHT; i++)
            difference |= sum_of(widened(found[i])) ^ sum_of(widened(expected[i]));
    }
    if (!Stores && __any_sync(~0U, difference != 0) && lane == 0)
        atomicAdd(request.mismatches, 1);
}

static void launch_global_request(gpu * /*gpu*/, const global_request *request)
{
    const request_grid &grid = request->grid;
    cuda_global_request resolved = {grid, pointer_to<char>(request->base), request->data,
                                    pointer_to<uint32_t>(request->mismatches)};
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
