#include "reports/result/device_words.h"

#include "reports/base/text.h"
#include "reports/base/units.h"

#include <ctype.h>
#include <string.h>

struct term {
    const char *cuda, *other;
};

/* Each list ends with an empty term. Files of 0.2.0 have OpenCL's words for levels and spaces. */
static const struct term opencl_levels[] = {{"Registers", "Private"},
                                            {"Shared", "Local"},
                                            {"Local (in L1)", "Private array"},
                                            {"Texture", "Image"},
                                            {0}};
static const struct term opencl_spaces[] = {{"Shared memory", "Local memory"},
                                            {"shared memory", "local memory"},
                                            {"shared load", "local load"},
                                            {"Local memory", "Private memory"},
                                            {"local memory", "private memory"},
                                            {"Texture memory", "Images"},
                                            {0}};
static const struct term opencl_units[] = {{"An SM", "A compute unit"},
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

enum direction { FROM_CUDA, TO_CUDA };

static const char *source_of(const struct term *term, enum direction direction)
{
    return direction == FROM_CUDA ? term->cuda : term->other;
}

static const char *target_of(const struct term *term, enum direction direction)
{
    return direction == FROM_CUDA ? term->other : term->cuda;
}

/* The term that starts at `place` as whole words, or NULL. */
static const struct term *term_at(const char *text, const char *place, const struct term *term,
                                  enum direction direction)
{
    if (place > text && isalnum((unsigned char)place[-1]))
        return NULL;
    for (; term->cuda; term++) {
        size_t length = strlen(source_of(term, direction));
        if (strncmp(place, source_of(term, direction), length) == 0 &&
            !isalnum((unsigned char)place[length]))
            return term;
    }
    return NULL;
}

static const char *translate(const char *text, const struct term *terms, enum direction direction,
                             struct pool *pool)
{
    const char *done = "";
    const char *rest = text;
    for (const char *place = rest; *place;) {
        const struct term *term = term_at(text, place, terms, direction);
        if (!term) {
            place++;
            continue;
        }
        done = pool_printf(pool, "%s%.*s%s", done, (int)(place - rest), rest,
                           target_of(term, direction));
        rest = place += strlen(source_of(term, direction));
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
        text = translate(translate(text, opencl_spaces, FROM_CUDA, pool), opencl_units, FROM_CUDA,
                         pool);
    if (strcmp(text_or(fact_text(device, "kind"), "gpu"), "gpu") != 0)
        text = translate(text, terms_without_gpu, FROM_CUDA, pool);
    if (json_is_false(json_object_get(device, "cycle_counter")))
        text = translate(text, terms_without_cycles, FROM_CUDA, pool);
    return text;
}

static const char *translate_level(const char *name, enum direction direction)
{
    for (const struct term *term = opencl_levels; name && term->cuda; term++)
        if (strcmp(name, source_of(term, direction)) == 0)
            return target_of(term, direction);
    return name;
}

const char *device_level(const json_t *device, const char *name)
{
    return is_opencl(device) ? translate_level(name, FROM_CUDA) : name;
}

static void give_texts_cuda_names(const char **const *texts, size_t count, struct pool *pool)
{
    for (size_t i = 0; i < count; i++)
        if (*texts[i])
            *texts[i] = translate(*texts[i], opencl_spaces, TO_CUDA, pool);
}

void device_give_cuda_names(struct result *result, struct pool *pool)
{
    if (!is_opencl(result->device))
        return;
    for (size_t i = 0; i < result->probe_count; i++) {
        struct probe_result *probe = &result->probes[i];
        const char **texts[] = {&probe->section, &probe->summary, &probe->method,
                                &probe->reading, &probe->reason,  &probe->x.title};
        give_texts_cuda_names(texts, COUNT_OF(texts), pool);
    }
    for (size_t i = 0; i < result->finding_count; i++) {
        struct finding *finding = &result->findings[i];
        const char **texts[] = {&finding->title, &finding->advice, &finding->reason,
                                &finding->remark};
        give_texts_cuda_names(texts, COUNT_OF(texts), pool);
        finding->traits.level.name = translate_level(finding->traits.level.name, TO_CUDA);
    }
}

bool device_names_differ(const struct result *results, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (is_opencl(results[i].device) != is_opencl(results[0].device))
            return true;
    return false;
}

void device_unify_names(struct result *results, size_t count, struct pool *pool)
{
    bool differ = device_names_differ(results, count);
    for (size_t i = 0; differ && i < count; i++)
        device_give_cuda_names(&results[i], pool);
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
