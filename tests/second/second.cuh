/* Plain kernels and copies that share no code with the probes. scripts/check-counters holds a
 * finding to one of them where no counter shows what bounds it. Each gives its rate per second. */
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

constexpr size_t MIB = 1 << 20;

double remote_reads();
double group_reads();
double zipf_gather();
double shared_float_adds();
double mapped_reads();
double mapped_writes();
double host_copy(bool pinned, cudaMemcpyKind direction);
double copies_both_ways();
double copy_beside_others(cudaMemcpyKind direction);
double staged_copy();

template <class Value> Value *device_array(size_t count)
{
    Value *array = nullptr;
    cudaMalloc(&array, count * sizeof *array);
    cudaMemset(array, 1, count * sizeof *array);
    return array;
}

/* The median rate of `work`, on the host's clock. It must take a millisecond or so. */
template <class Work> double median_rate(double amount, Work work)
{
    std::vector<double> rates(11);
    for (double &rate : rates) {
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        work();
        cudaStreamSynchronize(nullptr);
        rate = amount /
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(rates.begin(), rates.end());
    return rates[rates.size() / 2];
}
