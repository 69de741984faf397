#include "reports/summary/warnings.h"

#include "reports/result/device_words.h"
#include "reports/result/names.h"

#include <string.h>

static const json_t *throttle_reasons(const struct result *result)
{
    return json_object_get(result->device, "throttle_reasons");
}

static struct text_list abnormal_throttle_reasons(const struct result *result, struct pool *pool)
{
    struct text_list abnormal = {0};
    for (size_t i = 0; i < json_array_size(throttle_reasons(result)); i++) {
        const char *reason = json_string_value(json_array_get(throttle_reasons(result), i));
        if (reason && strcmp(reason, "power_cap") != 0)
            text_list_add(&abnormal, pool, "%s", name_in_words(reason, pool));
    }
    return abnormal;
}

bool warnings_only_power_capped(const struct result *result)
{
    struct pool pool = {0};
    bool only = json_array_size(throttle_reasons(result)) > 0 &&
                abnormal_throttle_reasons(result, &pool).count == 0;
    pool_free(&pool);
    return only;
}

static void add_conditions(struct text_list *warnings, const struct result *result,
                           struct pool *pool)
{
    const char *noun = device_words(result, 1).noun;
    const char *shared = pool_printf(
        pool, "another process used the %s, so figures may be too slow: run again when it is idle",
        noun);
    if (result->run.shared_gpu)
        text_list_add(warnings, pool, "%s", shared);
    struct text_list reasons = abnormal_throttle_reasons(result, pool);
    if (reasons.count)
        text_list_add(warnings, pool,
                      "the %s throttled its clocks (%s): check its cooling and its power supply",
                      noun, text_list_join(&reasons, pool, ", "));
    if (json_is_true(json_object_get(result->device, "display_active")))
        text_list_add(warnings, pool, "the %s also drives a display, which can slow it a little",
                      noun);
    /* A file of 0.1.0 also stores the sentence about a shared GPU. */
    for (size_t i = 0; i < result->run.warning_count; i++)
        if (!result->run.shared_gpu || strcmp(result->run.warnings[i], shared) != 0)
            text_list_add(warnings, pool, "%s", result->run.warnings[i]);
}

struct text_list warnings_of_conditions(const struct result *result, struct pool *pool)
{
    struct text_list warnings = {0};
    add_conditions(&warnings, result, pool);
    return warnings;
}

struct text_list warnings_of_whole_run(const struct result *result, struct pool *pool)
{
    struct text_list warnings = {0};
    const char *error = text_or(result->run.error, NULL);
    if (!result->run.complete)
        text_list_add(&warnings, pool, "The run is incomplete: %s",
                      text_or(error, "it stopped before its last probe."));
    else if (error)
        text_list_add(&warnings, pool, "The run ended with an error: %s", error);
    add_conditions(&warnings, result, pool);
    return warnings;
}

struct text_list warnings_of_run(const struct result *result, struct pool *pool)
{
    struct text_list warnings = warnings_of_whole_run(result, pool);
    for (size_t i = 0; i < result->probe_count; i++)
        if (result->probes[i].status == STATUS_FAILED)
            text_list_add(&warnings, pool, "%s failed: %s", result->probes[i].name,
                          text_or(result->probes[i].reason, "no reason was recorded"));
    for (size_t i = 0; i < result->finding_count; i++)
        if (finding_has_failed(&result->findings[i]))
            text_list_add(&warnings, pool, "%s failed: %s", result->findings[i].id,
                          result->findings[i].reason);
    return warnings;
}
