#include "bench/workloads/common/on_cpu.h"

#include "harness/probe/selector.h"

#include <stdlib.h>

/* With eight, a point's samples make about one lap. A core needs this much to hide its waking up.
 */
enum { MOST_SLICES = 8, LEAST_SLICE_BYTES_PER_CORE = 16 << 20 };

static bool is_listed(struct trial *trial, const struct parameter *parameter, const char *list)
{
    struct values_syntax syntax = {parameter->choices, parameter->scale == SCALE_LOG};
    struct values values;
    if (!values_parse(list, syntax, &trial->pool, &values, &(struct failure){0}))
        abort();
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i] == trial_value(trial, parameter->name))
            return true;
    return false;
}

bool kept_on_cpu(struct trial *trial, const char *kept)
{
    const struct parameter *parameter = trial->job->probe->parameters;
    for (; on_cpu(trial) && parameter->name; parameter++) {
        const char *list = selector_value(kept, parameter->name, &trial->pool);
        if (list && !trial_is_set(trial, parameter->name) && !is_listed(trial, parameter, list))
            return trial_clip(trial);
    }
    return true;
}

bool asked_for_on_cpu(struct trial *trial, const char *parameter, const char *reason)
{
    return !on_cpu(trial) || trial_is_set(trial, parameter) || trial_skip(trial, "%s", reason);
}

uint32_t slice_count(const struct trial *trial, size_t footprint_bytes)
{
    size_t slices = footprint_bytes / trial->device->sm_count / LEAST_SLICE_BYTES_PER_CORE;
    bool sliced =
        on_cpu(trial) && slices > 0 && footprint_bytes >= device_dram_footprint(trial->device);
    return sliced ? (uint32_t)smaller(slices, MOST_SLICES) : 1;
}

struct grid latency_grid(struct trial *trial, uint32_t warps)
{
    uint32_t lanes = on_cpu(trial) ? 1 : trial->device->warp_lanes;
    struct grid grid = trial_grid(trial, 1, warps * lanes);
    grid.warp_lanes = lanes;
    return grid;
}

struct finding_value unless_cpu(const struct analysis *analysis, struct finding_value found,
                                const char *reason)
{
    return analysis_is_of_cpu(analysis) ? finding_value_unknown(reason) : found;
}
