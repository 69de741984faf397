#include "reports/result/validate.h"

#include "reports/result/read.h"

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
