/* An open GPU, through the CUDA runtime. */
#include "harness/backend/gpu.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

struct gpu {
    cudaEvent_t start, stop;
    struct watch *watch; /* pinned */
};

static bool check(cudaError_t error, struct failure *failure)
{
    return error == cudaSuccess ||
           FAIL(failure, "%s: %s", cudaGetErrorName(error), cudaGetErrorString(error));
}

static bool find_kernels(struct device *device, struct failure *failure)
{
    device->code_architecture = kernels_architecture();
    return device->code_architecture ||
           FAIL(failure,
                "this build (CUDA %d.%d) has no kernels that its driver (CUDA %d.%d) can run on "
                "it (%s): build with -DCMAKE_CUDA_ARCHITECTURES=%u%s",
                device->cuda_runtime / 1000, device->cuda_runtime % 1000 / 10,
                device->cuda_driver / 1000, device->cuda_driver % 1000 / 10,
                cudaGetErrorName(cudaGetLastError()), device->architecture,
                device->architecture < 75 ? " and CUDA 12" : "");
}

static int rising(const void *left, const void *right)
{
    return *(const uint16_t *)left - *(const uint16_t *)right;
}

/* The ids need not start at 0, nor follow each other, as under MIG or MPS. */
static bool find_sms(struct device *device, struct failure *failure)
{
    if (device->sm_count > MAX_SMS)
        return FAIL(failure, "it has more than %d SMs", MAX_SMS);
    uint16_t *ids;
    if (!check(cudaMalloc((void **)&ids, sizeof device->sm_ids), failure))
        return false;
    launch_survey(ids, device->sm_count);
    gpu_copy(device->sm_ids, ids, device->sm_count * sizeof *ids);
    bool found = gpu_wait(failure);
    cudaFree(ids);
    qsort(device->sm_ids, device->sm_count, sizeof *ids, rising);
    return found;
}

struct gpu *gpu_open(unsigned index, struct device *device, struct pool *pool,
                     struct failure *failure)
{
    struct gpu *gpu = pool_alloc(pool, 1, sizeof *gpu);
    size_t total_bytes;
    if (check(cudaSetDevice((int)index), failure) && find_kernels(device, failure) &&
        find_sms(device, failure) && check(cudaEventCreate(&gpu->start), failure) &&
        check(cudaEventCreate(&gpu->stop), failure) &&
        check(cudaHostAlloc((void **)&gpu->watch, sizeof *gpu->watch, cudaHostAllocMapped),
              failure) &&
        check(cudaMemGetInfo(&device->free_bytes, &total_bytes), failure))
        return gpu;
    failure_prefix(failure, pool_printf(pool, "cannot use GPU %u (%s)", index, device->name));
    return NULL;
}

void gpu_close(struct gpu *gpu)
{
    cudaFreeHost(gpu->watch);
    cudaEventDestroy(gpu->start);
    cudaEventDestroy(gpu->stop);
}

void *gpu_alloc(enum memory kind, size_t bytes)
{
    void *memory = NULL;
    cudaError_t error = kind == MEMORY_DEVICE ? cudaMalloc(&memory, bytes)
                                              : cudaHostAlloc(&memory, bytes, cudaHostAllocMapped);
    if (error == cudaSuccess)
        return memory;
    cudaGetLastError();
    return NULL;
}

void gpu_free(enum memory kind, void *memory)
{
    if (kind == MEMORY_DEVICE)
        cudaFree(memory);
    else
        cudaFreeHost(memory);
}

void gpu_copy(void *to, const void *from, size_t bytes)
{
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, NULL);
}

bool gpu_wait(struct failure *failure)
{
    cudaError_t waited = cudaDeviceSynchronize();
    return check(cudaGetLastError(), failure) && check(waited, failure);
}

bool gpu_is_lost(void)
{
    /* Only a sticky error is still there after it has been read. */
    cudaGetLastError();
    return cudaDeviceSynchronize() != cudaSuccess;
}

void gpu_timer_start(struct gpu *gpu, double head_start_seconds)
{
    if (head_start_seconds > 0)
        launch_delay((uint64_t)(head_start_seconds * 1e9));
    cudaEventRecord(gpu->start, NULL);
}

bool gpu_timer_stop(struct gpu *gpu, double *seconds, struct failure *failure)
{
    float milliseconds = 0;
    cudaEventRecord(gpu->stop, NULL);
    bool timed = gpu_wait(failure) &&
                 check(cudaEventElapsedTime(&milliseconds, gpu->start, gpu->stop), failure);
    *seconds = milliseconds / 1e3;
    return timed;
}

bool gpu_watch(struct gpu *gpu, double seconds, struct watch *watch, struct failure *failure)
{
    launch_watch(gpu->watch, (uint64_t)(seconds * 1e9));
    bool watched = gpu_wait(failure);
    *watch = *gpu->watch;
    return watched;
}
