#include "kernels/cuda/device.cuh"
#include "kernels/data.h"
#include "kernels/groups.h"

constexpr uint32_t LONGEST_STAY_CYCLES = 8192;

/* Blocks stay for different times, so that later clusters get SMs that other clusters have left. */
__global__ void cluster_places_kernel(uint32_t key, uint32_t *sms)
{
    sms[blockIdx.x] = this_sm() + key;
    int64_t stay = hash32(key + blockIdx.x) % LONGEST_STAY_CYCLES;
    for (int64_t start = clock64(); clock64() - start < stay;) {
    }
}

static void find_largest_cluster(gpu * /*gpu*/, uint32_t *blocks)
{
    cudaLaunchConfig_t config = {1,       1,       shared_bytes_to_own_sm(cluster_places_kernel),
                                 nullptr, nullptr, 0};
    int largest = 0;
    cudaOccupancyMaxPotentialClusterSize(&largest, cluster_places_kernel, &config);
    *blocks = largest;
}
CUDA_LAUNCHER(largest_cluster, find_largest_cluster);

static void launch_cluster_places(gpu * /*gpu*/, uint32_t clusters, uint32_t cluster_blocks,
                                  uint32_t key, buffer sms)
{
    cudaLaunchAttribute size = {};
    size.id = cudaLaunchAttributeClusterDimension;
    size.val.clusterDim = {cluster_blocks, 1, 1};
    cudaLaunchConfig_t config = {clusters * cluster_blocks,
                                 1,
                                 shared_bytes_to_own_sm(cluster_places_kernel),
                                 nullptr,
                                 &size,
                                 1};
    cudaLaunchKernelEx(&config, cluster_places_kernel, key, pointer_to<uint32_t>(sms));
}
CUDA_LAUNCHER(cluster_places, launch_cluster_places);
