/* A stream as its kernels take it: with pointers in place of its buffers. */
#pragma once

#include "kernels/cuda/data.cuh"
#include "kernels/stream.h"

struct cuda_stream {
    void *a;
    const void *b, *c;
    struct data data;
    uint32_t *mismatches;
};

inline cuda_stream resolve(const stream *stream)
{
    return {cuda_address(stream->a), cuda_address(stream->b), cuda_address(stream->c), stream->data,
            pointer_to<uint32_t>(stream->mismatches)};
}
