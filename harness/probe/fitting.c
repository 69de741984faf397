#include "harness/probe/fitting.h"

#include "harness/probe/analysis.h"
#include "reports/base/text.h"
#include "reports/result/device_words.h"

#include <string.h>

static const char *unit_in_seconds(const char *unit)
{
    return unit && strcmp(unit, "cycles") == 0 ? "s" : unit;
}

static bool is_per_cycle(const char *unit)
{
    return strstr(unit, "/cycle") != NULL;
}

/* A finding whose id ends in _cycles cannot be given in seconds. */
static bool is_named_in_cycles(const char *id)
{
    const char *last_word = strrchr(id, '_');
    return last_word && strcmp(last_word, "_cycles") == 0;
}

static void convert_metrics(const struct probe *probe, struct probe *copy, struct pool *pool)
{
    size_t count = 0;
    for (const struct sample_metric *const *each = probe->metrics; *each; each++) {
        if (is_per_cycle((*each)->metric.unit))
            continue;
        copy->metrics[count] = *each;
        if (unit_in_seconds((*each)->metric.unit) != (*each)->metric.unit) {
            struct sample_metric *converted = pool_alloc(pool, 1, sizeof *converted);
            *converted = **each;
            converted->metric.unit = "s";
            copy->metrics[count] = converted;
        }
        count++;
    }
    if (count == 0)
        copy->metrics[count++] = &metric_bandwidth;
    copy->metrics[count] = NULL;
}

static void convert_findings(const struct probe *probe, struct probe *copy, struct pool *pool)
{
    struct finding_spec *kept = copy->findings;
    for (const struct finding_spec *spec = probe->findings; spec->id; spec++) {
        if (is_named_in_cycles(spec->id) || is_per_cycle(analysis_metric(probe, spec, pool).unit))
            continue;
        *kept = *spec;
        kept++->unit = unit_in_seconds(spec->unit);
    }
    *kept = (struct finding_spec){0};
}

static void reword(struct probe *probe, const json_t *device, struct pool *pool)
{
    const char **texts[] = {&probe->section, &probe->summary, &probe->method, &probe->reading,
                            &probe->parameters[0].title};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = device_text(device, *texts[i], pool);
    for (struct finding_spec *spec = probe->findings; spec->id; spec++) {
        spec->title = device_text(device, spec->title, pool);
        spec->advice = device_text(device, spec->advice, pool);
        spec->level.name = device_level(device, spec->level.name);
    }
}

static bool is_cpu(const json_t *device)
{
    return strcmp(text_or(fact_text(device, "kind"), ""), "cpu") == 0;
}

/* A probe's captions and advice are about a GPU, so a CPU gets other captions and no advice. A
 * probe that has texts for a CPU also drops the findings that only a GPU has. */
static void fit_to_cpu(struct probe *probe)
{
    struct finding_spec *kept = probe->findings;
    for (struct finding_spec *spec = probe->findings; spec->id; spec++) {
        spec->advice = NULL;
        if (!spec->not_on_cpu || !probe->cpu.method)
            *kept++ = *spec;
    }
    *kept = (struct finding_spec){0};
    probe->summary = text_or(probe->cpu.summary, probe->summary);
    probe->section = probe->cpu.method ? "Caches and DRAM" : probe->section;
    probe->method = text_or(probe->cpu.method, probe->method);
    probe->reading = text_or(probe->cpu.reading,
                             "This probe was written for other hardware. On a CPU, it shows what "
                             "the OpenCL runtime makes of its kernel.");
}

const struct probe *probe_fitted(const struct probe *probe, const json_t *device, struct pool *pool)
{
    if (!json_is_false(json_object_get(device, "cycle_counter")))
        return probe;
    struct probe *copy = pool_alloc(pool, 1, sizeof *copy);
    *copy = *probe;
    convert_metrics(probe, copy, pool);
    convert_findings(probe, copy, pool);
    if (is_cpu(device))
        fit_to_cpu(copy);
    reword(copy, device, pool);
    return copy;
}

static bool is_foreign(const struct probe *probe, const json_t *device)
{
    return is_cpu(device) && !probe->cpu.method;
}

/* Whether --set has changed this foreign probe, or another that needs it. */
static bool is_asked_for(const struct probe *probe, const struct plan *plan, const json_t *device)
{
    for (const struct job *job = plan->jobs; job < plan->jobs + plan->job_count; job++)
        for (const struct probe *needed = job->probe; needed; needed = needed->needs)
            if (needed == probe && job->settings && is_foreign(job->probe, device))
                return true;
    return false;
}

const struct plan *plan_fitted(const struct plan *plan, const json_t *device, struct pool *pool)
{
    struct plan *fitted = pool_alloc(pool, 1, sizeof *fitted);
    fitted->probes = plan->probes;
    for (const struct job *job = plan->jobs; job < plan->jobs + plan->job_count; job++) {
        if (plan->is_whole_run && is_foreign(job->probe, device) &&
            !is_asked_for(job->probe, plan, device))
            continue;
        struct job *kept = POOL_APPEND(pool, fitted->jobs, fitted->job_count);
        *kept = *job;
        kept->probe = probe_fitted(job->probe, device, pool);
    }
    return fitted;
}

void plan_record_only_by_name(const struct plan *plan, struct result *result, struct pool *pool)
{
    struct text_list names = {0};
    for (const struct probe *const *probe = plan->probes; *probe; probe++)
        if ((*probe)->only_by_name || is_foreign(*probe, result->device))
            text_list_add(&names, pool, "%s", (*probe)->name);
    result->run.only_by_name = names.items;
    result->run.only_by_name_count = names.count;
}
