#include "bench/cuda/copies.h"

#include "bench/cuda/runtime.h"

void copy_rows(struct rows to, struct rows from, size_t row_bytes, size_t count)
{
    cudaMemcpy2DAsync(to.first, to.pitch, from.first, from.pitch, row_bytes, count,
                      cudaMemcpyDefault, NULL);
}

void set_bytes(void *to, uint8_t value, size_t bytes)
{
    cudaMemsetAsync(to, value, bytes, NULL);
}

void set_rows(struct rows to, uint8_t value, size_t row_bytes, size_t count)
{
    cudaMemset2DAsync(to.first, to.pitch, value, row_bytes, count, NULL);
}

static void destroy_stream(void *stream)
{
    cudaStreamDestroy(stream);
}

bool queue_create(struct trial *trial, void **stream)
{
    cudaStream_t created;
    if (!granted(trial, "a stream", cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking)))
        return false;
    trial_defer(trial, destroy_stream, *stream = created);
    return true;
}

void queue_copy(void *stream, void *to, const void *from, size_t bytes)
{
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
}

bool queue_wait(void *stream)
{
    return cudaStreamSynchronize(stream) == cudaSuccess && cudaGetLastError() == cudaSuccess;
}

int thread_gpu(void)
{
    int index = 0;
    cudaGetDevice(&index);
    return index;
}

void thread_use_gpu(int index)
{
    cudaSetDevice(index);
}
