/* The facts of an OpenCL device. */
#include "harness/backend/opencl/driver.h"
#include "harness/device/cpu.h"
#include "harness/device/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A CPU runs a block's threads in turn, so larger blocks gain it nothing. */
enum { MOST_GPU_THREADS = 1024, MOST_CPU_THREADS = 256, CPU_LANES = 8, USUAL_GPU_LANES = 32 };

/* A driver may keep a little of a block's local memory for itself. */
enum { DRIVERS_LOCAL_BYTES = 1024 };

uint64_t opencl_number(const struct cl *cl, cl_device_id id, cl_uint fact)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } number = {.wide = 0};
    size_t bytes = 0;
    if (cl->GetDeviceInfo(id, fact, sizeof number, &number, &bytes) != CL_SUCCESS)
        return 0;
    return bytes == sizeof number.narrow ? number.narrow : number.wide;
}

bool opencl_has_extension(const struct cl *cl, cl_device_id id, const char *name)
{
    char extensions[16384] = "";
    cl->GetDeviceInfo(id, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    return strstr(extensions, name) != NULL;
}

static uint64_t number(const struct opencl_device *found, cl_uint fact)
{
    return opencl_number(&found->cl, found->id, fact);
}

static bool read_fact(const struct opencl_device *found, cl_uint fact, void *value, size_t bytes)
{
    return found->cl.GetDeviceInfo(found->id, fact, bytes, value, NULL) == CL_SUCCESS;
}

unsigned opencl_power_of_two_within(uint64_t value, unsigned most)
{
    unsigned power = 1;
    while (2 * power <= smaller(value, most))
        power *= 2;
    return power;
}

/* The lanes that run in step, until a kernel tells better. A CPU has none, and gets what the
 * probes' patterns need. */
static unsigned warp_lanes(const struct opencl_device *found)
{
    static const cl_uint facts[] = {CL_DEVICE_WARP_SIZE_NV, CL_DEVICE_WAVEFRONT_WIDTH_AMD,
                                    CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE};
    if (!(number(found, CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)))
        return CPU_LANES;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (number(found, facts[i]) > 1)
            return opencl_power_of_two_within(number(found, facts[i]), MAX_WARP_LANES);
    return USUAL_GPU_LANES;
}

/* Intel counts its EUs as compute units, but a block runs on a whole sub-slice, or Xe-core, which
 * also has the L1 and the local memory. Some sub-slices may lack an EU. */
static unsigned sm_count(const struct opencl_device *found, enum device_kind kind)
{
    uint64_t units = number(found, CL_DEVICE_MAX_COMPUTE_UNITS);
    uint64_t eus = kind == DEVICE_GPU ? number(found, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL) : 0;
    return (unsigned)smaller(eus ? (units + eus - 1) / eus : units, MAX_SMS);
}

/* AMD's query leaves the domain out, so it comes from Linux's list of AMD's GPUs. */
static void describe_amd_address(const struct opencl_device *found, struct device *device)
{
    struct {
        cl_uint type;
        uint8_t unused[17], bus, slot, function;
    } topology;
    if (!read_fact(found, CL_DEVICE_TOPOLOGY_AMD, &topology, sizeof topology) ||
        topology.type != CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD)
        return;
    long domain = host_pci_domain("/sys/bus/pci/drivers/amdgpu", topology.bus, topology.slot);
    if (domain >= 0)
        snprintf(device->pci_address, sizeof device->pci_address, "%04X:%02X:%02X.%X",
                 (unsigned)domain, topology.bus, topology.slot, topology.function);
}

static void describe_identity(const struct opencl_device *found, struct device *device)
{
    /* AMD's CL_DEVICE_NAME is the chip's code name. */
    if (!read_fact(found, CL_DEVICE_BOARD_NAME_AMD, device->name, sizeof device->name) ||
        !device->name[0])
        read_fact(found, CL_DEVICE_NAME, device->name, sizeof device->name);
    read_fact(found, CL_DRIVER_VERSION, device->driver, sizeof device->driver);
    cl_platform_id platform = NULL;
    if (read_fact(found, CL_DEVICE_PLATFORM, (void *)&platform, sizeof(cl_platform_id)))
        found->cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->platform,
                                  device->platform, NULL);
    if (device->kind == DEVICE_CPU)
        return;
    uint8_t uuid[16];
    if (read_fact(found, CL_DEVICE_UUID_KHR, uuid, sizeof uuid))
        device_set_uuid(device, uuid);
    cl_uint pci[4]; /* domain, bus, slot and function */
    if (read_fact(found, CL_DEVICE_PCI_BUS_INFO_KHR, pci, sizeof pci))
        device_set_pci_address(device, pci[0], pci[1], pci[2]);
    else
        describe_amd_address(found, device);
}

bool opencl_describe(unsigned index, struct device *device, struct failure *failure)
{
    struct opencl_device found;
    if (!opencl_find(index, &found, failure))
        return false;
    uint64_t type = number(&found, CL_DEVICE_TYPE);
    enum device_kind kind = type & CL_DEVICE_TYPE_GPU   ? DEVICE_GPU
                            : type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU
                                                        : DEVICE_ACCELERATOR;
    bool cpu = kind == DEVICE_CPU;
    size_t local_bytes = number(&found, CL_DEVICE_LOCAL_MEM_SIZE);
    bool integrated = cpu || number(&found, CL_DEVICE_HOST_UNIFIED_MEMORY);
    *device = (struct device){
        .kind = kind,
        .lacking_capabilities =
            (number(&found, CL_DEVICE_DOUBLE_FP_CONFIG) ? 0U : CAPABILITY_DOUBLES) |
            (number(&found, CL_DEVICE_IMAGE_SUPPORT) ? 0U : CAPABILITY_IMAGES),
        .warp_lanes = warp_lanes(&found),
        .block_threads = opencl_power_of_two_within(number(&found, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                                    cpu ? MOST_CPU_THREADS : MOST_GPU_THREADS),
        .sm_count = sm_count(&found, kind),
        .shared_bytes_per_block = local_bytes - smaller(local_bytes, DRIVERS_LOCAL_BYTES),
        .memory_bytes = number(&found, CL_DEVICE_GLOBAL_MEM_SIZE),
        .sm_clock_peak_hz = 1e6 * (double)number(&found, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .ecc = number(&found, CL_DEVICE_ERROR_CORRECTION_SUPPORT),
        .integrated = integrated,
        .coherent_host = integrated,
        /* Launches differ by about a microsecond on a GPU, and by tens where threads must wake. */
        .least_sample_seconds = cpu ? 200e-6 : 50e-6,
        .best_precision = cpu ? 0.05 : 0.01,
    };
    if (!cpu && !opencl_has_extension(&found.cl, found.id, "cl_nv_compiler_options")) {
        /* AMD's and Intel's compilers make a global load of a constant one with a lane's index. */
        device->lacking_capabilities |= CAPABILITY_INDEXED_CONSTANTS;
        device->l1_keeps_streams = true;
    }
    /* Drivers other than NVIDIA's deny ECC whatever the memory has. */
    device->ecc_is_unknown = !device->ecc && !number(&found, CL_DEVICE_WARP_SIZE_NV);
    describe_identity(&found, device);
    for (unsigned i = 0; i < device->sm_count; i++)
        device->sm_ids[i] = (uint16_t)i;
    /* CL_DEVICE_GLOBAL_MEM_CACHE_SIZE is of no use: NVIDIA's is not its L2, and AMD's leaves out
     * the last level. */
    if (cpu)
        cpu_describe(device);
    device->needs_cache_survey = device->l2_bytes == 0;
    return (number(&found, CL_DEVICE_AVAILABLE) && number(&found, CL_DEVICE_COMPILER_AVAILABLE)) ||
           FAIL(failure, "OpenCL device %u (%s) is not available, or has no compiler", index,
                device->name);
}
