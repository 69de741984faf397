#include "kernels/cuda/launch.cuh"
#include "kernels/launches.h"

/* Isolates the launch. Timed launches have no counter, since a kernel's end waits for its stores.
 */
__global__ void empty_kernel(uint32_t *counter)
{
    if (counter)
        *counter += 1;
}

static void launch_empty(gpu * /*gpu*/, buffer counter)
{
    empty_kernel<<<1, 1>>>(pointer_to<uint32_t>(counter));
}
CUDA_LAUNCHER(empty, launch_empty);

static void build_empty_graph(gpu * /*gpu*/, buffer counter, uint32_t kernels, void **graph)
{
    *graph = nullptr;
    cudaGraph_t chain = nullptr;
    if (cudaGraphCreate(&chain, 0) != cudaSuccess)
        return;
    auto *word = pointer_to<uint32_t>(counter);
    void *arguments[] = {static_cast<void *>(&word)};
    cudaKernelNodeParams launch = {
        reinterpret_cast<void *>(empty_kernel), 1, 1, 0, arguments, nullptr};
    cudaGraphNode_t node = nullptr;
    for (uint32_t i = 0; i < kernels; i++) {
        cudaGraphNode_t earlier = node;
        cudaGraphAddKernelNode(&node, chain, earlier ? &earlier : nullptr, earlier ? 1 : 0,
                               &launch);
    }
    cudaGraphExec_t runnable = nullptr;
    if (cudaGraphInstantiate(&runnable, chain, 0) == cudaSuccess)
        *graph = runnable;
    cudaGraphDestroy(chain);
}
CUDA_LAUNCHER(empty_graph, build_empty_graph);

static void run_graph(gpu * /*gpu*/, void *graph)
{
    cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph), nullptr);
}
CUDA_LAUNCHER(graph_run, run_graph);

static void release_graph(gpu * /*gpu*/, void *graph)
{
    cudaGraphExecDestroy(static_cast<cudaGraphExec_t>(graph));
}
CUDA_LAUNCHER(graph_release, release_graph);
