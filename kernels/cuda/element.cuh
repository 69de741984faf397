/* A lane's element of 1 to 16 bytes, held in a vector whose unused bits are 0. */
#pragma once

#include "kernels/cuda/device.cuh"

template <unsigned Width>
using element_of = std::conditional_t<
    Width == 1, uint8_t,
    std::conditional_t<
        Width == 2, uint16_t,
        std::conditional_t<Width == 4, uint32_t, std::conditional_t<Width == 8, uint2, uint4>>>>;

template <class Element> __device__ __forceinline__ uint4 widened(Element element)
{
    if constexpr (sizeof element == 16)
        return element;
    else if constexpr (sizeof element == 8)
        return make_uint4(element.x, element.y, 0, 0);
    else
        return make_uint4(element, 0, 0, 0);
}

template <unsigned Width> __device__ __forceinline__ element_of<Width> narrowed(uint4 v)
{
    if constexpr (Width == 16)
        return v;
    else if constexpr (Width == 8)
        return make_uint2(v.x, v.y);
    else
        return static_cast<element_of<Width>>(v.x);
}
