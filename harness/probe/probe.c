#include "harness/probe/probe.h"

#include "reports/base/text.h"

const char *const preset_names[] = {"default", "quick", "thorough", NULL};

const char *parameter_default(const struct parameter *parameter, enum preset preset,
                              struct pool *pool)
{
    if (preset == PRESET_QUICK && parameter->quick)
        return parameter->quick;
    if (preset == PRESET_THOROUGH && parameter->thorough)
        return parameter->thorough;
    return parameter->values ? parameter->values : text_join(parameter->choices, pool, ",");
}

static struct axis describe_axis(const struct parameter *x, struct pool *pool)
{
    struct axis axis = {.name = x->name,
                        .title = x->title,
                        .unit = x->unit ? x->unit : "",
                        .scale = x->choices ? SCALE_CATEGORY : x->scale};
    for (const char *const *word = x->choices; word && *word; word++)
        *POOL_APPEND(pool, axis.labels, axis.label_count) = *word;
    return axis;
}

struct probe_result probe_describe(const struct probe *probe, struct pool *pool)
{
    json_t *units = pool_keep(pool, json_object());
    for (const struct parameter *parameter = probe->parameters + 1; parameter->name; parameter++)
        if (parameter->unit)
            json_object_set_new(units, parameter->name, json_string(parameter->unit));
    return (struct probe_result){.name = probe->name,
                                 .version = probe->version,
                                 .section = probe->section,
                                 .summary = probe->summary,
                                 .method = probe->method,
                                 .reading = probe->reading,
                                 .param_units = json_object_size(units) ? units : NULL,
                                 .figure = probe->figure,
                                 .leads = probe->leads,
                                 .y_axis = probe->y_axis,
                                 .x = describe_axis(probe->parameters, pool)};
}
