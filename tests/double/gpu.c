/* The double's back end. */
#include "harness/backend/backend.h"
#include "harness/device/clock.h"
#include "tests/double/double.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { HEADER_BYTES = 4096 };

extern const struct backend double_backend;

/* Like the CUDA runtime, the double keeps its state per process. */
static struct {
    struct gpu gpu;
    size_t index;
    size_t calls, fault_call;
    size_t resources, device_bytes;
    double watched_ms;
    double late_seconds; /* by how much queueing outlasted the timer's head start */
    bool lost, error_pending, is_serialized;
    uint32_t checksum; /* of the last self-timed launch */
} state = {.gpu = {&double_backend}};

void double_meet_fault(void)
{
    state.fault_call = state.calls + 1;
}

void double_queue_slowly(double seconds)
{
    for (double start = clock_seconds(); clock_seconds() - start < seconds;) {
    }
    state.late_seconds += seconds;
}

size_t double_resources(void)
{
    return state.resources;
}

/* Counts a call, and says whether it works. */
static bool call(void)
{
    bool meets = ++state.calls == double_number("DOUBLE_FAULT_CALL", state.fault_call) &&
                 state.index == double_number("DOUBLE_FAULT_GPU", state.index);
    if (!meets)
        return !state.lost;
    while (double_is("DOUBLE_FAULT", "hang"))
        pause();
    if (double_is("DOUBLE_FAULT", "crash")) {
        /* No core file, and no sanitizer's handler to turn the signal into an exit status. */
        prctl(PR_SET_DUMPABLE, 0);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (double_is("DOUBLE_FAULT", "terminate"))
        raise(SIGTERM);
    state.lost |= double_is("DOUBLE_FAULT", "sticky");
    return !state.lost && !double_is("DOUBLE_FAULT", "error");
}

static bool checked_call(struct failure *failure)
{
    bool works = call() && !state.error_pending;
    state.error_pending = false;
    return works || FAIL(failure, "planted error");
}

static void write_log(void)
{
    const char *path = getenv("DOUBLE_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%zu %zu\n", state.calls, state.resources);
        fclose(log);
    }
}

static bool gpu_count(unsigned *count, struct failure *failure)
{
    atexit(write_log);
    state.index = SIZE_MAX;
    state.is_serialized =
        double_is("CUDA_LAUNCH_BLOCKING", "1") || double_is("CUDA_DEVICE_MAX_CONNECTIONS", "1");
    *count = (unsigned)double_number("DOUBLE_GPUS", 1);
    return checked_call(failure) && (*count || FAIL(failure, "the double has no GPU"));
}

static size_t free_bytes(void)
{
    return double_number("DOUBLE_FREE_BYTES", (size_t)8 << 30) - state.device_bytes;
}

static bool gpu_describe(unsigned index, struct device *device, struct failure *failure)
{
    state.index = index;
    *device =
        (struct device){.name = "Test Double",
                        .architecture = 80,
                        .lacking_capabilities = CAPABILITY_CLUSTERS,
                        .warp_lanes = (unsigned)double_number("DOUBLE_WARP_LANES", 32),
                        .block_threads = (unsigned)double_number("DOUBLE_BLOCK_THREADS", 1024),
                        .sm_count = 4,
                        .threads_per_sm = 2048,
                        .registers_per_sm = 65536,
                        .shared_bytes_per_sm = 100 << 10,
                        .l2_bytes = 1 << 20,
                        .memory_bytes = (size_t)16 << 30,
                        .sm_clock_peak_hz = 1e9,
                        .memory_clock_hz = 1e9,
                        .bus_bits = 400,
                        .mig = double_number("DOUBLE_MIG", 0),
                        .integrated = double_number("DOUBLE_INTEGRATED", 0),
                        .may_use_mps = double_number("DOUBLE_MPS", 0),
                        .cuda_driver = 13000,
                        .cuda_runtime = 13000};
    device->coherent_host = device->integrated || double_number("DOUBLE_COHERENT", 0);
    snprintf(device->uuid, sizeof device->uuid, DOUBLE_UUID_FORMAT, device->mig ? "MIG" : "GPU",
             index);
    if (!double_number("DOUBLE_NO_PCI", 0))
        device_set_pci_address(device, DOUBLE_PCI_DOMAIN, DOUBLE_FIRST_BUS - index, 0);
    return checked_call(failure);
}

/* The policy is -1 where the system does not tell it. */
static void log_binding(void)
{
    const char *path = getenv("DOUBLE_BINDING_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        return;
    int policy = -1;
    syscall(SYS_get_mempolicy, &policy, NULL, 0UL, NULL, 0UL);
    fprintf(log, "%d", policy);
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cpus))
            fprintf(log, " %zu", cpu);
    fclose(log);
}

static struct gpu *gpu_open(unsigned index, struct device *device, struct pool *pool,
                            struct failure *failure)
{
    (void)pool;
    log_binding();
    state.index = index;
    device->free_bytes = free_bytes();
    device->unbuilt_capabilities = CAPABILITY_ASYNC_COPIES;
    if (!checked_call(failure))
        return NULL;
    state.resources++;
    return &state.gpu;
}

static void gpu_close(struct gpu *gpu)
{
    (void)gpu;
    call();
    state.resources--;
}

static struct buffer gpu_allocate(struct gpu *gpu, enum memory kind, size_t bytes)
{
    (void)gpu;
    size_t most =
        kind == MEMORY_DEVICE ? free_bytes() : double_number("DOUBLE_MAX_PINNED_BYTES", SIZE_MAX);
    if (!call() || bytes > most)
        return (struct buffer){0};
    /* Pages cost nothing until they are touched, so gigabytes are cheap. */
    char *mapping = mmap(NULL, HEADER_BYTES + bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return (struct buffer){0};
    memcpy(mapping, &bytes, sizeof bytes);
    state.resources++;
    state.device_bytes += kind == MEMORY_DEVICE ? bytes : 0;
    return (struct buffer){mapping, 0, kind == MEMORY_DEVICE ? NULL : mapping + HEADER_BYTES};
}

/* A handle is not its memory's address, so code that takes it for one goes wrong here. */
static void *address_of(struct buffer buffer)
{
    return buffer.handle ? (char *)buffer.handle + HEADER_BYTES + buffer.offset : buffer.host;
}

static void gpu_free(struct gpu *gpu, enum memory kind, struct buffer memory)
{
    (void)gpu;
    char *mapping = memory.handle;
    size_t bytes;
    memcpy(&bytes, mapping, sizeof bytes);
    munmap(mapping, HEADER_BYTES + bytes);
    state.resources--;
    state.device_bytes -= kind == MEMORY_DEVICE ? bytes : 0;
    state.error_pending |= !call();
}

static void gpu_copy(struct gpu *gpu, struct buffer to, struct buffer from, size_t bytes)
{
    (void)gpu;
    if (call())
        memcpy(address_of(to), address_of(from), bytes);
    else
        state.error_pending = true;
}

static bool gpu_wait(struct gpu *gpu, struct failure *failure)
{
    (void)gpu;
    size_t wait_us = double_number("DOUBLE_WAIT_US", 0);
    if (wait_us)
        usleep((unsigned)wait_us);
    return checked_call(failure);
}

static bool gpu_is_lost(struct gpu *gpu)
{
    (void)gpu;
    state.error_pending = false;
    return state.lost;
}

static void gpu_start_timer(struct gpu *gpu, double head_start_seconds)
{
    (void)gpu;
    state.late_seconds = -head_start_seconds;
    state.error_pending |= !call();
}

static bool gpu_stop_timer(struct gpu *gpu, double *seconds, struct failure *failure)
{
    *seconds = (state.is_serialized ? 1.1e-3 : 1e-3) + fmax(0, state.late_seconds);
    return gpu_wait(gpu, failure);
}

static double clock_ghz(double watched_ms)
{
    const char *steps = getenv("DOUBLE_CLOCKS");
    for (const char *step = steps; step;) {
        char *rest;
        double mhz = strtod(step, &rest);
        watched_ms -= strtod(rest + 1, &rest);
        if (watched_ms < 0)
            return mhz / 1e3;
        step = *rest ? rest + 1 : steps;
    }
    return 1;
}

static bool gpu_watch(struct gpu *gpu, double seconds, struct watch *watch, struct failure *failure)
{
    (void)gpu;
    uint64_t gaps = double_number("DOUBLE_GAPS", 0);
    uint64_t gap_ns = gaps * double_number("DOUBLE_GAP_US", 2000) * 1000;
    uint64_t ns = (uint64_t)(seconds * 1e9) - gap_ns;
    uint64_t cycles = (uint64_t)((double)ns * clock_ghz(state.watched_ms));
    *watch = (struct watch){cycles, ns, gaps, gap_ns};
    state.watched_ms += seconds * 1e3;
    return checked_call(failure);
}

static void launch_count_warps(struct gpu *gpu, struct grid grid)
{
    (void)gpu;
    state.checksum = grid_warps(grid);
}
REGISTER_LAUNCHER(test_double, count_warps, launch_count_warps);

/* Every self-timed kernel takes 1000 cycles. */
static bool gpu_collect(struct gpu *gpu, struct grid grid, struct sample *sample,
                        uint32_t *checksum, struct failure *failure)
{
    sample->sms = grid.blocks;
    sample->cycles = sample->median_cycles = 1e3;
    sample->seconds = 1e-6;
    *checksum = state.checksum;
    return gpu_wait(gpu, failure);
}

DECLARE_LAUNCHERS(test_double);

const struct backend double_backend = {
    .name = "cuda", /* which it stands in for; the schema lists the names */
    .capabilities = CAPABILITY_CLUSTERS | CAPABILITY_ASYNC_COPIES | CAPABILITY_SHUFFLES,
    .count = gpu_count,
    .describe = gpu_describe,
    .open = gpu_open,
    .close = gpu_close,
    .allocate = gpu_allocate,
    .free = gpu_free,
    .copy = gpu_copy,
    .wait = gpu_wait,
    .is_lost = gpu_is_lost,
    .start_timer = gpu_start_timer,
    .stop_timer = gpu_stop_timer,
    .collect = gpu_collect,
    .watch = gpu_watch,
    .launchers = test_double_launchers,
    .launchers_end = test_double_launchers_end,
};

const struct backend *const backends[] = {&double_backend, NULL};
