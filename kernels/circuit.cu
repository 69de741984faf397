#include "kernels/circuit.h"
#include "kernels/data.cuh"
#include "kernels/timed.cuh"

template <unsigned Access> __device__ __forceinline__ uint4 load(const uint4 *address)
{
    if constexpr (Access == CIRCUIT_CA)
        return __ldca(address);
    else if constexpr (Access == CIRCUIT_CG)
        return __ldcg(address);
    else if constexpr (Access == CIRCUIT_CS)
        return __ldcs(address);
    else if constexpr (Access == CIRCUIT_LU)
        return __ldlu(address);
    else if constexpr (Access == CIRCUIT_CV)
        return __ldcv(address);
    else if constexpr (Access == CIRCUIT_NC)
        return __ldg(address);
    else {
        uint4 value;
        asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
                     : "l"(address));
        return value;
    }
}

/* Isolates whichever level holds the ring. Addresses change in every round, so no load is hoisted
 * or merged, and every component enters the checksum. A round moves 16 bytes for each vector and
 * thread, and its loads are all in flight before the first is used. */
template <unsigned Access, unsigned Vectors>
__global__ void __launch_bounds__(BLOCK_THREADS, 1) circuit_kernel(grid grid, circuit circuit)
{
    uint32_t warp = blockIdx.x * circuit.block_spacing + threadIdx.x / WARP_LANES;
    uint32_t lane = threadIdx.x % WARP_LANES;
    uint32_t chunk = (circuit.start + warp) % circuit.chunks;
    uint32_t step = circuit.step % circuit.chunks;
    uint4 *base = static_cast<uint4 *>(circuit.base);
    uint32_t sum = 0;
    auto round = [&] {
        size_t first = size_t{chunk} * (Vectors * WARP_LANES) + lane;
        uint4 values[Vectors] = {};
#pragma unroll
        for (unsigned i = 0; i < Vectors; i++) {
            if constexpr (Access == CIRCUIT_STORE)
                base[first + i * WARP_LANES] = data_vector(circuit.data, first + i * WARP_LANES);
            else
                values[i] = load<Access>(base + first + i * WARP_LANES);
        }
        chunk += step;
        chunk = min(chunk, chunk - circuit.chunks);
#pragma unroll
        for (unsigned i = 0; i < Vectors; i++)
            sum += sum_of(values[i]);
    };
    run_timed(grid, round, [&] {
        /* The time must include the last stores' way to L2. */
        if constexpr (Access == CIRCUIT_STORE)
            __threadfence();
        return sum;
    });
}

using circuit_function = void(grid, circuit);

static circuit_function *kernel_for(const circuit *circuit)
{
    circuit_function *kernel = nullptr;
    with_constant<CIRCUIT_CA, CIRCUIT_CG, CIRCUIT_CS, CIRCUIT_LU, CIRCUIT_CV, CIRCUIT_NC,
                  CIRCUIT_NO_ALLOCATE, CIRCUIT_STORE>(circuit->access, [&](auto access) {
        with_constant<1, 2, 4, 8>(circuit->vectors, [&](auto vectors) {
            kernel = circuit_kernel<decltype(access)::value, vectors>;
        });
    });
    return kernel;
}

void launch_circuit(grid grid, const circuit *circuit)
{
    kernel_for(circuit)<<<grid.blocks, grid.threads>>>(grid, *circuit);
}

uint32_t circuit_blocks_per_sm(const circuit *circuit, uint32_t threads)
{
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel_for(circuit),
                                                  static_cast<int>(threads), 0);
    return blocks;
}
