#include "reports/result/device_words.h"

#include "reports/base/text.h"
#include "reports/base/units.h"

#include <string.h>

/* The value that a fact has in every run, or "" where they differ. */
static const char *shared_fact(const struct result *results, size_t count, const char *name,
                               const char *if_absent)
{
    const char *first = text_or(fact_text(results[0].device, name), if_absent);
    for (size_t i = 1; i < count; i++)
        if (strcmp(first, text_or(fact_text(results[i].device, name), if_absent)) != 0)
            return "";
    return first;
}

struct device_words device_words(const struct result *results, size_t count)
{
    static const struct {
        const char *kind, *noun, *copy_target;
    } kinds[] = {{"gpu", "GPU", "the GPU"},
                 {"cpu", "CPU", "an OpenCL buffer"},
                 {"accelerator", "accelerator", "the accelerator"}};
    const char *kind = shared_fact(results, count, "kind", "gpu");
    const char *backend = shared_fact(results, count, "backend", "cuda");
    struct device_words words = {"device", "compute unit", "compute units", text_or(backend, NULL),
                                 "the device"};
    if (strcmp(backend, "cuda") == 0)
        words = (struct device_words){words.noun, "SM", "SMs", "CUDA", words.copy_target};
    else if (strcmp(backend, "opencl") == 0)
        words.backend = "OpenCL";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kind, kinds[i].kind) == 0) {
            words.noun = kinds[i].noun;
            words.copy_target = kinds[i].copy_target;
        }
    return words;
}

const char *device_origin(const struct result *result, struct pool *pool)
{
    struct device_words words = device_words(result, 1);
    const char *origin = pool_printf(pool, "%s, through %s", words.noun, words.backend);
    return strcmp(origin, "GPU, through CUDA") == 0 ? NULL : origin;
}

const char *device_size(const struct result *result, struct pool *pool)
{
    struct device_words words = device_words(result, 1);
    double count = fact_number(result->device, "sm_count");
    double clock_hz = fact_number(result->device, "sm_clock_hz");
    if (!(count > 0))
        return NULL;
    const char *size = pool_printf(pool, "%g %s", count, count == 1 ? words.unit : words.units);
    return clock_hz > 0 ? pool_printf(pool, "%s at %s", size, units_format(clock_hz, "Hz").text)
                        : size;
}

const char *device_description(const struct result *result, struct pool *pool)
{
    const char *text = text_or(fact_text(result->device, "name"), device_words(result, 1).noun);
    const char *origin = device_origin(result, pool);
    const char *size = device_size(result, pool);
    if (origin)
        text = pool_printf(pool, "%s (%s)", text, origin);
    return size ? pool_printf(pool, "%s, %s", text, size) : text;
}
