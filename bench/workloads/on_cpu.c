#include "bench/workloads/on_cpu.h"

#include "harness/probe/selector.h"

#include <stdlib.h>
#include <string.h>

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
    const char *kind = fact_text(analysis->earlier->device, "kind");
    return kind && strcmp(kind, "cpu") == 0 ? finding_value_unknown(reason) : found;
}
