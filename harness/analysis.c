#include "harness/analysis.h"

#include "harness/selector.h"

#include <math.h>
#include <string.h>

struct reading reading_of(struct estimate estimate)
{
    return (struct reading){.estimate = estimate, .limit = {.value = NAN}, .reported = NAN};
}

struct reading reading_inferred(struct inference inference)
{
    struct reading reading = reading_of(inference.estimate);
    reading.reason = inference.reason;
    return reading;
}

struct reading reading_unknown(const char *reason)
{
    return reading_inferred(inference_none(reason));
}

struct reading reading_ratio(struct reading numerator, struct reading denominator)
{
    if (numerator.reason || denominator.reason)
        return reading_unknown(numerator.reason ? numerator.reason : denominator.reason);
    return reading_of(estimate_ratio(numerator.estimate, denominator.estimate));
}

struct reading analysis_point(const struct analysis *analysis, const char *selector)
{
    struct selection selection = selector_find(analysis->curves, selector);
    if (!selection.point)
        return reading_unknown(pool_printf(analysis->pool, "the sweep has no point at %s",
                                           selector ? selector : "all"));
    struct reading reading = reading_of(selection.point->y);
    reading.reason = selection.point->reason;
    reading.limit = selection.series->limit;
    return reading;
}

struct curve analysis_curve(const struct analysis *analysis, const char *selector)
{
    return curve_of_series(selector_find(analysis->curves, selector).series, analysis->pool);
}

struct reading analysis_earlier(const struct analysis *analysis, const char *id)
{
    const struct finding *finding = result_finding(analysis->earlier, id);
    if (!finding_is_sound(finding))
        return reading_unknown(
            pool_printf(analysis->pool, "it needs %s, which was not determined", id));
    return reading_of(finding->estimate);
}

void analysis_mark(const struct analysis *analysis, const char *label, double x, double y)
{
    struct probe_result *curves = analysis->curves;
    if (!isnan(x))
        *POOL_APPEND(analysis->pool, curves->marks, curves->mark_count) =
            (struct mark){label, x, y};
}

static struct reading read_headline(const struct analysis *analysis,
                                    const struct headline *headline)
{
    enum status status = analysis->curves->status;
    /* Single points of a failed probe still stand, but a curve with holes could mislead. */
    if (status == STATUS_SKIPPED ||
        (status == STATUS_FAILED && (headline->derive || analysis->curves->series_count == 0)))
        return reading_unknown(analysis->curves->reason);
    if (headline->derive)
        return headline->derive(analysis, headline->at);
    struct reading reading = analysis_point(analysis, headline->at);
    return headline->over ? reading_ratio(reading, analysis_point(analysis, headline->over))
                          : reading;
}

static struct metric metric_of(const struct probe *probe, const struct headline *headline,
                               struct pool *pool)
{
    if (headline->unit || headline->over)
        return (struct metric){.unit = headline->unit ? headline->unit : "ratio",
                               .better = headline->better};
    const char *name = selector_value(headline->at, "metric", pool);
    for (size_t i = 1; name && probe->metrics[i]; i++)
        if (strcmp(name, probe->metrics[i]->metric.name) == 0)
            return probe->metrics[i]->metric;
    return probe->metrics[0]->metric;
}

void analysis_add_findings(const struct probe *probe, struct probe_result *curves,
                           const struct device *device, struct pool *pool, struct result *result)
{
    struct analysis analysis = {curves, result, device, pool};
    for (const struct headline *headline = probe->headlines; headline->id; headline++) {
        struct reading reading = read_headline(&analysis, headline);
        struct metric metric = metric_of(probe, headline, pool);
        *POOL_APPEND(pool, result->findings, result->finding_count) =
            (struct finding){.id = headline->id,
                             .probe = probe->name,
                             .title = headline->title,
                             .advice = headline->advice,
                             .estimate = reading.estimate,
                             .reason = reading.reason,
                             .unit = metric.unit,
                             .better = metric.better,
                             .tolerance = headline->tolerance,
                             .source = headline->source,
                             .limit = reading.limit,
                             .reported = reading.reported};
    }
    if (probe->annotate && curves->status == STATUS_OK)
        probe->annotate(&analysis);
}
