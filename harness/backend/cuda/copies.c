/* Streams, 2D copies and memset. */
#include "harness/backend/cuda/runtime.h"

static bool create_stream(struct gpu *gpu, void **queue, struct failure *failure)
{
    cuda_use(gpu);
    cudaStream_t stream = NULL;
    cudaError_t error = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    *queue = stream;
    return granted("a stream", error, failure);
}

static void destroy_stream(struct gpu *gpu, void *queue)
{
    cuda_use(gpu);
    cudaStreamDestroy(queue);
}

static void copy_in_stream(struct gpu *gpu, void *queue, struct buffer to, struct buffer from,
                           size_t bytes)
{
    cuda_use(gpu);
    cudaMemcpyAsync(cuda_address(to), cuda_address(from), bytes, cudaMemcpyDefault, queue);
}

static bool wait_for_stream(struct gpu *gpu, void *queue)
{
    cuda_use(gpu);
    return cudaStreamSynchronize(queue) == cudaSuccess && cudaGetLastError() == cudaSuccess;
}

const struct queue_operations cuda_queues = {create_stream, destroy_stream, copy_in_stream,
                                             wait_for_stream};

static void copy_rows(struct gpu *gpu, struct rows to, struct rows from, size_t row_bytes,
                      size_t count)
{
    cuda_use(gpu);
    cudaMemcpy2DAsync(cuda_address(to.first), to.pitch_bytes, cuda_address(from.first),
                      from.pitch_bytes, row_bytes, count, cudaMemcpyDefault, NULL);
}

const struct row_operations cuda_rows = {copy_rows};

static void set_bytes(struct gpu *gpu, struct buffer to, uint8_t value, size_t bytes)
{
    cuda_use(gpu);
    cudaMemsetAsync(cuda_address(to), value, bytes, NULL);
}

static void set_rows(struct gpu *gpu, struct rows to, uint8_t value, size_t row_bytes, size_t count)
{
    cuda_use(gpu);
    cudaMemset2DAsync(cuda_address(to.first), to.pitch_bytes, value, row_bytes, count, NULL);
}

const struct memset_operations cuda_memsets = {set_bytes, set_rows};
