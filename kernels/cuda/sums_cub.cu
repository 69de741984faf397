#include "kernels/cuda/sums_cub.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

size_t cub_reduce(cuda_sums sums)
{
    cub::DeviceReduce::Sum(sums.scratch, sums.scratch_bytes, sums.from, sums.to,
                           static_cast<int>(sums.count));
    return sums.scratch_bytes;
}

size_t cub_scan(cuda_sums sums, bool inclusive)
{
    int count = static_cast<int>(sums.count);
    if (inclusive)
        cub::DeviceScan::InclusiveSum(sums.scratch, sums.scratch_bytes, sums.from, sums.to, count);
    else
        cub::DeviceScan::ExclusiveSum(sums.scratch, sums.scratch_bytes, sums.from, sums.to, count);
    return sums.scratch_bytes;
}
