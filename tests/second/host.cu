/* Second programs for copies between the host and the GPU. */
#include "tests/second/second.cuh"

#include <sys/mman.h>

#include <atomic>
#include <cstring>
#include <thread>

constexpr size_t BYTES = 64 * MIB;
constexpr size_t DUPLEX_BYTES = 32 * MIB;

static char *host_array(size_t bytes, bool pinned)
{
    void *array = nullptr;
    if (pinned)
        cudaMallocHost(&array, bytes);
    else
        array = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return static_cast<char *>(memset(array, 1, bytes));
}

static cudaStream_t new_stream()
{
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

/* A buffer that was just filled lies in the CPU's caches. The probes' pinned buffers do not. */
static void empty_cpu_caches()
{
    constexpr size_t bytes = 512 * MIB;
    munmap(host_array(bytes, false), bytes);
}

/* Yields a function that queues one copy. */
static auto copier(size_t bytes, bool pinned, cudaMemcpyKind direction, cudaStream_t stream)
{
    char *host = host_array(bytes, pinned);
    char *device = device_array<char>(bytes);
    if (pinned)
        empty_cpu_caches();
    bool up = direction == cudaMemcpyHostToDevice;
    return
        [=] { cudaMemcpyAsync(up ? device : host, up ? host : device, bytes, direction, stream); };
}

double host_copy(bool pinned, cudaMemcpyKind direction)
{
    /* The probe, too, keeps only its fastest pinned copies. */
    return rate_of(BYTES, copier(BYTES, pinned, direction, nullptr), pinned ? 0.9 : 0.5);
}

double copies_both_ways()
{
    auto up = copier(DUPLEX_BYTES, true, cudaMemcpyHostToDevice, new_stream());
    auto down = copier(DUPLEX_BYTES, true, cudaMemcpyDeviceToHost, new_stream());
    return rate_of(2 * DUPLEX_BYTES, [&] {
        up();
        down();
        cudaDeviceSynchronize();
    });
}

double copy_beside_others(cudaMemcpyKind direction)
{
    auto timed = copier(DUPLEX_BYTES, true, direction, nullptr);
    auto other = copier(DUPLEX_BYTES, true,
                        direction == cudaMemcpyHostToDevice ? cudaMemcpyDeviceToHost
                                                            : cudaMemcpyHostToDevice,
                        new_stream());
    return rate_of(2 * DUPLEX_BYTES, [&] {
        for (int i = 0; i < 2; i++) {
            other();
            timed();
            other();
        }
    });
}

/* Twelve threads fill a few pinned slots together, one slot after another, and each is sent whole.
 */
double staged_copy()
{
    constexpr size_t threads = 12;
    constexpr size_t slots = 4;
    constexpr size_t share = MIB / 2;
    constexpr size_t slot_bytes = threads * share;
    constexpr size_t turns = 256;
    const char *from = host_array(turns * slot_bytes, false);
    char *to = device_array<char>(turns * slot_bytes);
    char *pinned = host_array(slots * slot_bytes, true);
    cudaEvent_t sent[slots];
    for (cudaEvent_t &event : sent)
        cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    return rate_of(turns * slot_bytes, [&] {
        std::atomic<size_t> arrived = 0;
        std::vector<std::atomic<size_t>> filled(turns);
        auto fill = [&](size_t start) {
            for (size_t turn = 0; turn < turns; filled[turn++]++) {
                while (turn >= arrived + slots)
                    std::this_thread::yield();
                memcpy(pinned + turn % slots * slot_bytes + start, from + turn * slot_bytes + start,
                       share);
            }
        };
        std::vector<std::thread> team(threads);
        for (size_t i = 0; i < threads; i++)
            team[i] = std::thread(fill, i * share);
        for (size_t queued = 0; arrived < turns;) {
            if (queued < turns && filled[queued] == threads) {
                cudaMemcpyAsync(to + queued * slot_bytes, pinned + queued % slots * slot_bytes,
                                slot_bytes, cudaMemcpyHostToDevice);
                cudaEventRecord(sent[queued++ % slots]);
            }
            if (arrived < queued && cudaEventQuery(sent[arrived % slots]) != cudaErrorNotReady)
                arrived++;
        }
        for (std::thread &member : team)
            member.join();
    });
}
