/* The GPUs that --device can name: those that the back end can use, and after them those that it
 * has dropped because they are lost or need a reset, which only NVML still lists. */
#pragma once

#include "harness/backend/backend.h"
#include "harness/device/nvml.h"
#include "reports/base/failure.h"

/* A shorter --device is an index. */
enum { SHORTEST_UUID = 8 };

struct roster {
    const struct backend *backend;
    struct nvml *nvml;
    unsigned usable_count, dropped_count;
    unsigned *dropped; /* NVML's index of each */
};

/* `usable_count` is the back end's count, and 0 if that failed. */
struct roster roster_make(const struct backend *backend, unsigned usable_count, struct nvml *nvml,
                          struct pool *pool);

static inline unsigned roster_count(const struct roster *roster)
{
    return roster->usable_count + roster->dropped_count;
}

/* The place in the roster of an index or a UUID as the user typed it. `bad_input` is set if it
 * names no GPU, and not if the GPU fails to answer. */
bool roster_find(const struct roster *roster, const char *typed, unsigned *index, bool *bad_input,
                 struct failure *failure);

/* Fills in what is known of that GPU, and makes it NVML's chosen one. Fails if it is unusable. */
bool roster_describe(const struct roster *roster, unsigned index, struct device *device,
                     struct failure *failure);
