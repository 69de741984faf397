#include "harness/backend/roster.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A GPU that the user or a scheduler has hidden is not missing. */
static unsigned most_visible_gpus(void)
{
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    if (!list)
        return UINT_MAX;
    /* CUDA reads the list up to the first entry that names no GPU, such as -1. */
    unsigned entries = 0;
    for (; list && strspn(list, "0123456789GM"); entries++) {
        list = strchr(list, ',');
        list = list ? list + 1 : NULL;
    }
    return entries;
}

static bool is_usable(const struct roster *roster, const char *pci_address)
{
    struct device device;
    for (unsigned i = 0; *pci_address && i < roster->usable_count; i++)
        if (roster->backend->describe(i, &device, &(struct failure){0}) &&
            strcmp(device.pci_address, pci_address) == 0)
            return true;
    return false;
}

struct roster roster_make(const struct backend *backend, unsigned usable_count, struct nvml *nvml,
                          struct pool *pool)
{
    struct roster roster = {backend, nvml, usable_count};
    /* Only the default back end is sure to offer every GPU that NVML lists. */
    unsigned listed = backend->only_by_name ? 0 : (unsigned)fmax(0, nvml_gpu_count(nvml));
    size_t expected = smaller(listed, most_visible_gpus());
    for (unsigned i = 0; i < listed && roster_count(&roster) < expected; i++) {
        struct device device = nvml_choose_by_index(nvml, i);
        nvml_check_gpu(nvml);
        if (nvml_gpu_error(nvml) && !is_usable(&roster, device.pci_address))
            *POOL_APPEND(pool, roster.dropped, roster.dropped_count) = i;
    }
    nvml_choose_none(nvml);
    return roster;
}

static bool describe(const struct roster *roster, unsigned index, struct device *device,
                     struct failure *failure)
{
    if (index >= roster->usable_count) {
        *device = nvml_choose_by_index(roster->nvml, roster->dropped[index - roster->usable_count]);
        return FAIL(failure, "the driver lists this GPU, but does not offer it for use");
    }
    bool described = roster->backend->describe(index, device, failure);
    if (!described)
        *device = (struct device){0};
    return described;
}

bool roster_describe(const struct roster *roster, unsigned index, struct device *device,
                     struct failure *failure)
{
    bool usable = describe(roster, index, device, failure);
    device->backend = roster->backend->name;
    if (usable)
        nvml_choose_by_address(roster->nvml, device->pci_address);
    return usable;
}

static bool uuid_starts_with(const char *uuid, const char *typed)
{
    size_t length = strlen(typed);
    return strncasecmp(uuid, typed, length) == 0 ||
           strncasecmp(uuid + strlen("GPU-"), typed, length) == 0;
}

bool roster_find(const struct roster *roster, const char *typed, unsigned *index, bool *bad_input,
                 struct failure *failure)
{
    unsigned count = roster_count(roster);
    *bad_input = true;
    if (strlen(typed) < SHORTEST_UUID) {
        *index = (unsigned)strtoul(typed, NULL, 10);
        if (*index >= count && roster->backend->only_by_name)
            return FAIL(failure, "--device %s:%s: there is no such device; see `memstrata devices`",
                        roster->backend->name, typed);
        return *index < count ||
               FAIL(failure, "--device %s: the visible GPUs are 0 to %u", typed, count - 1);
    }
    struct failure nameless_gpu = {0};
    unsigned matches = 0;
    for (unsigned i = 0; i < count; i++) {
        struct device device;
        struct failure unusable = {0};
        describe(roster, i, &device, &unusable);
        if (!device.uuid[0])
            nameless_gpu = unusable;
        else if (uuid_starts_with(device.uuid, typed) && matches++ == 0)
            *index = i;
    }
    nvml_choose_none(roster->nvml);
    *bad_input = matches || !failure_is_set(&nameless_gpu);
    return matches == 1 || FAIL(failure, "--device %s: %s", typed,
                                matches      ? "several UUIDs start so"
                                : *bad_input ? "no visible GPU has that UUID"
                                             : nameless_gpu.message);
}
