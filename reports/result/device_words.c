#include "reports/result/device_words.h"

#include "reports/base/text.h"
#include "reports/base/units.h"

#include <ctype.h>
#include <string.h>

struct term {
    const char *cuda, *other;
};

static const struct term opencl_levels[] = {{"Registers", "Private"},
                                            {"Shared", "Local"},
                                            {"Local (in L1)", "Private array"},
                                            {"Texture", "Image"}};

/* Each list ends with an empty term. */
static const struct term opencl_terms[] = {{"Shared memory", "Local memory"},
                                           {"shared memory", "local memory"},
                                           {"shared load", "local load"},
                                           {"Local memory", "Private memory"},
                                           {"local memory", "private memory"},
                                           {"Texture memory", "Images"},
                                           {"An SM", "A compute unit"},
                                           {"an SM", "a compute unit"},
                                           {"SMs", "compute units"},
                                           {"SM", "compute unit"},
                                           {0}};
static const struct term terms_without_gpu[] = {{"GPU", "device"}, {0}};
static const struct term terms_without_cycles[] = {
    {"in every cycle", "all the time"}, {"cycles", "time"}, {"cycle", "step"}, {0}};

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
    if (strcmp(kind, "cpu") == 0) {
        words.unit = "logical core";
        words.units = "logical cores";
    }
    return words;
}

/* The term that starts at `place` as whole words, or NULL. */
static const struct term *term_at(const char *text, const char *place, const struct term *term)
{
    if (place > text && isalnum((unsigned char)place[-1]))
        return NULL;
    for (; term->cuda; term++) {
        size_t length = strlen(term->cuda);
        if (strncmp(place, term->cuda, length) == 0 && !isalnum((unsigned char)place[length]))
            return term;
    }
    return NULL;
}

static const char *translate(const char *text, const struct term *terms, struct pool *pool)
{
    const char *done = "";
    const char *rest = text;
    for (const char *place = rest; *place;) {
        const struct term *term = term_at(text, place, terms);
        if (!term) {
            place++;
            continue;
        }
        done = pool_printf(pool, "%s%.*s%s", done, (int)(place - rest), rest, term->other);
        rest = place += strlen(term->cuda);
    }
    return pool_printf(pool, "%s%s", done, rest);
}

static bool is_opencl(const json_t *device)
{
    return strcmp(text_or(fact_text(device, "backend"), ""), "opencl") == 0;
}

const char *device_text(const json_t *device, const char *text, struct pool *pool)
{
    if (!text)
        return NULL;
    if (is_opencl(device))
        text = translate(text, opencl_terms, pool);
    if (strcmp(text_or(fact_text(device, "kind"), "gpu"), "gpu") != 0)
        text = translate(text, terms_without_gpu, pool);
    if (json_is_false(json_object_get(device, "cycle_counter")))
        text = translate(text, terms_without_cycles, pool);
    return text;
}

const char *device_level(const json_t *device, const char *name)
{
    for (size_t i = 0; name && is_opencl(device) && i < COUNT_OF(opencl_levels); i++)
        if (strcmp(name, opencl_levels[i].cuda) == 0)
            return opencl_levels[i].other;
    return name;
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
