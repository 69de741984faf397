/* ldmatrix and stmatrix of 8 x 8 halves. Matrix n is component n of a vector; the others are 0.
 * Where the architecture lacks an instruction, its function does nothing. */
#pragma once

#include "kernels/cuda/device.cuh"

enum { FIRST_WITH_LDMATRIX = 75, FIRST_WITH_STMATRIX = 90 };

#define MATRIX_OPCODE(name, shape) name ".sync.aligned.m8n8" shape ".shared.b16 "

#define LOAD_MATRICES(trans)                                                          \
    if constexpr (Matrices == 1)                                                      \
        asm volatile(MATRIX_OPCODE("ldmatrix", ".x1" trans) "{%0}, [%1];"             \
                     : "=r"(v.x)                                                      \
                     : "r"(address)                                                   \
                     : "memory");                                                     \
    else if constexpr (Matrices == 2)                                                 \
        asm volatile(MATRIX_OPCODE("ldmatrix", ".x2" trans) "{%0, %1}, [%2];"         \
                     : "=r"(v.x), "=r"(v.y)                                           \
                     : "r"(address)                                                   \
                     : "memory");                                                     \
    else                                                                              \
        asm volatile(MATRIX_OPCODE("ldmatrix", ".x4" trans) "{%0, %1, %2, %3}, [%4];" \
                     : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)                     \
                     : "r"(address)                                                   \
                     : "memory")

#define STORE_MATRICES(trans)                                                                      \
    if constexpr (Matrices == 1)                                                                   \
        asm volatile(MATRIX_OPCODE("stmatrix", ".x1" trans) "[%0], {%1};" ::"r"(address), "r"(v.x) \
                     : "memory");                                                                  \
    else if constexpr (Matrices == 2)                                                              \
        asm volatile(MATRIX_OPCODE("stmatrix", ".x2" trans) "[%0], {%1, %2};" ::"r"(address),      \
                     "r"(v.x), "r"(v.y)                                                            \
                     : "memory");                                                                  \
    else                                                                                           \
        asm volatile(                                                                              \
            MATRIX_OPCODE("stmatrix", ".x4" trans) "[%0], {%1, %2, %3, %4};" ::"r"(address),       \
            "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w)                                                 \
            : "memory")

template <unsigned Matrices, unsigned Transposed>
__device__ __forceinline__ uint4 load_matrices([[maybe_unused]] uint32_t address)
{
    uint4 v = {};
#if __CUDA_ARCH__ >= 750
    if constexpr (Transposed) {
        LOAD_MATRICES(".trans");
    } else {
        LOAD_MATRICES("");
    }
#endif
    return v;
}

template <unsigned Matrices, unsigned Transposed>
__device__ __forceinline__ void store_matrices([[maybe_unused]] uint32_t address,
                                               [[maybe_unused]] uint4 v)
{
#if __CUDA_ARCH__ >= 900
    if constexpr (Transposed) {
        STORE_MATRICES(".trans");
    } else {
        STORE_MATRICES("");
    }
#endif
}
