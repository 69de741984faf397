#include "reports/result/validate.h"

#include <math.h>

static bool is_scalar(const json_t *value)
{
    return json_is_number(value) || json_is_string(value);
}

static bool validate_values(json_t *values, const char *key, struct failure *failure)
{
    const char *name;
    json_t *value;
    json_object_foreach(values, name, value)
    {
        bool valid = is_scalar(value) || json_is_array(value);
        for (size_t i = 0; i < json_array_size(value); i++)
            valid &= is_scalar(json_array_get(value, i));
        if (!valid)
            return FAIL(failure, "\"%s\" in \"%s\" must be a number, a word or a list of them",
                        name, key);
    }
    return true;
}

static bool validate_x(const struct axis *axis, double x, struct failure *failure)
{
    if (axis->scale == SCALE_CATEGORY && (x < 0 || x >= (double)axis->label_count || x != floor(x)))
        return FAIL(failure, "x is %g, which is not the index of one of the axis's %zu labels", x,
                    axis->label_count);
    return true;
}

static bool validate_probe(const struct probe_result *probe, struct failure *failure)
{
    for (size_t i = 0; i < probe->series_count; i++) {
        const struct series *series = &probe->series[i];
        if (!validate_values(series->params, "params", failure))
            return false;
        for (size_t j = 0; j < series->point_count; j++)
            if (!validate_x(&probe->x, series->points[j].x, failure))
                return false;
    }
    return validate_values(probe->settings, "settings", failure);
}

static bool validate_finding(const struct finding *finding, struct failure *failure)
{
    if (finding->tolerance.same_card < 0 || finding->tolerance.other_card < 0)
        return FAIL(failure, "a tolerance cannot be negative");
    return true;
}

enum fact_type { FACT_NUMBER, FACT_FLAG, FACT_TEXT, FACT_TEXTS };

static bool has_type(const json_t *fact, enum fact_type type)
{
    if (type != FACT_TEXTS)
        return type == FACT_NUMBER ? json_is_number(fact)
               : type == FACT_FLAG ? json_is_boolean(fact)
                                   : json_is_string(fact);
    for (size_t i = 0; i < json_array_size(fact); i++)
        if (!json_is_string(json_array_get(fact, i)))
            return false;
    return json_is_array(fact);
}

/* NULL ends `names`. */
static bool validate_facts(const json_t *facts, enum fact_type type, const char *const *names,
                           struct failure *failure)
{
    static const char *const type_names[] = {"a number", "true or false", "text", "a list of text"};
    for (; *names; names++) {
        const json_t *fact = json_object_get(facts, *names);
        if (fact && !json_is_null(fact) && !has_type(fact, type))
            return FAIL(failure, "\"%s\" must be %s", *names, type_names[type]);
    }
    return true;
}

/* A gate would take a fact of the wrong type for absent, and pass. */
static bool validate_gated_facts(const struct result *result, struct failure *failure)
{
    static const char *const numbers[] = {"sm_count",
                                          "sm_clock_hz",
                                          "sm_clock_low_hz",
                                          "sm_clock_high_hz",
                                          "sm_clock_peak_hz",
                                          "link_generation",
                                          "link_generation_max",
                                          "link_width",
                                          "link_width_max",
                                          "ecc_corrected_new",
                                          "ecc_uncorrected_new",
                                          "ecc_uncorrected_before",
                                          "ecc_uncorrected_lifetime",
                                          "link_replays_new",
                                          "gpu_celsius",
                                          "gpu_slowdown_celsius",
                                          "memory_celsius",
                                          "memory_slowdown_celsius",
                                          "mps_clients",
                                          NULL};
    static const char *const flags[] = {"ecc",
                                        "mig",
                                        "row_remap_failed",
                                        "row_remap_pending",
                                        "display_active",
                                        "integrated",
                                        "pcie",
                                        "page_retirement_pending",
                                        NULL};
    static const char *const texts[] = {"name", "uuid", "gpu_error", NULL};
    static const char *const lists[] = {"throttle_reasons", NULL};
    static const char *const host_numbers[] = {"gpus", NULL};
    return validate_facts(result->device, FACT_NUMBER, numbers, failure) &&
           validate_facts(result->device, FACT_FLAG, flags, failure) &&
           validate_facts(result->device, FACT_TEXT, texts, failure) &&
           validate_facts(result->device, FACT_TEXTS, lists, failure) &&
           validate_facts(result->host, FACT_NUMBER, host_numbers, failure) &&
           (fact_text(result->device, "name") || FAIL(failure, "\"name\" is missing"));
}

/* Notes `name` in the set `seen`. */
static bool is_first(json_t *seen, const char *name, struct failure *failure)
{
    if (json_object_get(seen, name))
        return FAIL(failure, "it appears twice");
    json_object_set_new(seen, name, json_true());
    return true;
}

bool result_validate(const struct result *result, struct failure *failure)
{
    if (result->probe_count > RESULT_MAX_NAMES || result->finding_count > RESULT_MAX_NAMES)
        return FAIL(failure, "more than the limit of %d %s", RESULT_MAX_NAMES,
                    result->probe_count > RESULT_MAX_NAMES ? "probes" : "findings");
    if (!validate_gated_facts(result, failure))
        return false;
    struct pool pool = {0};
    json_t *names = pool_keep(&pool, json_object());
    json_t *ids = pool_keep(&pool, json_object());
    const char *at_fault = NULL;
    for (size_t i = 0; i < result->probe_count && !at_fault; i++) {
        const struct probe_result *probe = &result->probes[i];
        if (!is_first(names, probe->name, failure) || !validate_probe(probe, failure))
            at_fault = pool_printf(&pool, "probe %.200s", probe->name);
    }
    for (size_t i = 0; i < result->finding_count && !at_fault; i++) {
        const struct finding *finding = &result->findings[i];
        if (!is_first(ids, finding->id, failure) || !validate_finding(finding, failure))
            at_fault = pool_printf(&pool, "finding %.200s", finding->id);
    }
    bool valid = !at_fault;
    if (!valid)
        failure_prefix(failure, at_fault);
    pool_free(&pool);
    return valid;
}
