#include "reports/result/sm_clock.h"

/* Boost clocks move by a few percent with temperature. */
static const double clock_tolerance = 0.1;

static double positive_fact(const struct result *result, const char *name)
{
    double number = fact_number(result->device, name);
    return number > 0 ? number : NAN;
}

struct sm_clock sm_clock_of(const struct result *result)
{
    double hz = positive_fact(result, "sm_clock_hz");
    if (isnan(hz) || !json_array_size(json_object_get(result->device, "throttle_reasons")))
        return sm_clock_steady(hz);
    return (struct sm_clock){hz, fmin(hz, positive_fact(result, "sm_clock_low_hz")),
                             fmax(hz, positive_fact(result, "sm_clock_high_hz"))};
}

struct result result_with_sm_clock(struct pool *pool, const struct result *result)
{
    struct result copy = *result;
    double hz = sm_clock_of(result).hz;
    if (isnan(hz) || result_finding(result, SM_CLOCK_ID))
        return copy;
    copy.findings = pool_alloc(pool, result->finding_count + 1, sizeof *copy.findings);
    for (size_t i = 0; i < result->finding_count; i++)
        copy.findings[i] = result->findings[i];
    copy.findings[copy.finding_count++] =
        (struct finding){.id = SM_CLOCK_ID,
                         .probe = SM_CLOCK_PROBE,
                         .title = "SM clock",
                         .estimate = estimate_exact(hz, 1),
                         .unit = "Hz",
                         .better = BETTER_HIGHER,
                         .tolerance = {clock_tolerance, clock_tolerance},
                         .source = SOURCE_MEASURED,
                         .limit = {.value = NAN},
                         .reported = NAN};
    return copy;
}
