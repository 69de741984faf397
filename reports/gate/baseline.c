#include "reports/gate/baseline.h"

#include "reports/base/escape.h"
#include "reports/gate/baseline_curves.h"
#include "reports/gate/identity.h"
#include "reports/gate/rule.h"
#include "reports/result/read.h"
#include "reports/result/write.h"

#include <math.h>
#include <string.h>

/* A run is a stray when it lies outside its tolerance and this many MADs from the median: about
 * five standard deviations. */
static const double stray_mads = 7.5;

/* One finding over the runs. */
struct tally {
    double *values;
    const char **paths;
    size_t count;
};

static bool check_sound(const struct result *run, struct failure *failure)
{
    if (run->run.shared_gpu)
        return FAIL(failure, "another process shared the GPU");
    if (!run->run.complete)
        return FAIL(failure, "the run is incomplete");
    if (run->finding_count == 0)
        return FAIL(failure, "it has no findings");
    for (size_t i = 0; i < run->probe_count; i++)
        if (run->probes[i].status == STATUS_FAILED)
            return FAIL(failure, "probe %s failed", run->probes[i].name);
    return true;
}

static bool check_equal(const char *was, const char *now, struct failure *failure)
{
    return strcmp(was, now) == 0 ||
           FAIL(failure, "not comparable: it has %s, and the runs before it %s", now, was);
}

static bool check_comparable(const struct result *merged, const struct result *run,
                             struct failure *failure)
{
    struct pool pool = {0};
    bool comparable =
        check_equal(identity_model(&pool, merged), identity_model(&pool, run), failure);
    for (size_t i = 0; comparable && i < run->probe_count; i++) {
        const struct probe_result *known = result_probe(merged, run->probes[i].name);
        comparable = !known || check_equal(identity_method(&pool, known),
                                           identity_method(&pool, &run->probes[i]), failure);
    }
    for (size_t i = 0; comparable && i < run->finding_count; i++) {
        const struct finding *known = result_finding(merged, run->findings[i].id);
        comparable =
            !known || check_equal(identity_finding_method(&pool, merged, known),
                                  identity_finding_method(&pool, run, &run->findings[i]), failure);
    }
    pool_free(&pool);
    return comparable;
}

/* A copy that borrows nothing from `run`. */
static struct result copy_of(struct pool *pool, const struct result *run)
{
    struct result copy;
    struct failure never = {0};
    result_from_json(pool, pool_keep(pool, result_to_json(run)), &copy, &never);
    return copy;
}

static void adopt_probe(struct baseline *baseline, const struct result *run, size_t index)
{
    struct result *merged = &baseline->merged;
    struct probe_result *known =
        (struct probe_result *)result_probe(merged, run->probes[index].name);
    if (known && (known->status == STATUS_OK || run->probes[index].status != STATUS_OK))
        return;
    struct result part = {.device = run->device, .probes = &run->probes[index], .probe_count = 1};
    if (!known)
        known = POOL_APPEND(baseline->pool, merged->probes, merged->probe_count);
    *known = copy_of(baseline->pool, &part).probes[0];
    baseline_curves_start(known);
}

static void tally_finding(struct baseline *baseline, const struct result *run, size_t index,
                          const char *path)
{
    struct pool *pool = baseline->pool;
    struct result *merged = &baseline->merged;
    struct finding *finding = &run->findings[index];
    const struct finding *known = result_finding(merged, finding->id);
    size_t place = known ? (size_t)(known - merged->findings) : merged->finding_count;
    if (!known) {
        baseline->tallies = pool_grow(pool, baseline->tallies, place, sizeof(struct tally));
        (void)POOL_APPEND(pool, merged->findings, merged->finding_count);
    }
    struct tally *tally = &baseline->tallies[place];
    if (!known || (tally->count == 0 && finding_is_sound(finding))) {
        struct result part = {.device = run->device, .findings = finding, .finding_count = 1};
        merged->findings[place] = copy_of(pool, &part).findings[0];
    }
    if (!finding_is_sound(finding))
        return;
    const double *values = finding->run_values ? finding->run_values : &finding->estimate.value;
    for (size_t i = 0; i < (finding->run_values ? finding->run_value_count : 1); i++) {
        tally->paths = pool_grow(pool, tally->paths, tally->count, sizeof *tally->paths);
        tally->paths[tally->count] = path;
        *POOL_APPEND(pool, tally->values, tally->count) = values[i];
    }
}

static void forget_if_different(json_t *merged, const json_t *facts, const char *name)
{
    if (!json_equal(json_object_get(merged, name), json_object_get(facts, name)))
        json_object_del(merged, name);
}

/* The first run's facts stand for all, but for whose they are and what went wrong in any run. */
static void merge_facts(struct result *merged, const struct result *run)
{
    forget_if_different(merged->device, run->device, "uuid");
    forget_if_different(merged->device, run->device, "pci_address");
    forget_if_different(merged->host, run->host, "name");
    static const char *const counters[] = {"ecc_corrected_new", "ecc_uncorrected_new"};
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        double errors = fact_number(run->device, counters[i]);
        if (errors > 0)
            json_object_set_new(
                merged->device, counters[i],
                number_to_json(errors + fmax(0, fact_number(merged->device, counters[i]))));
    }
    static const char *const link[] = {"link_generation", "link_width"};
    for (size_t i = 0; i < COUNT_OF(link); i++)
        if (fact_number(run->device, link[i]) < fact_number(merged->device, link[i]))
            json_object_set(merged->device, link[i], json_object_get(run->device, link[i]));
    json_t *reasons = json_object_get(run->device, "throttle_reasons");
    if (json_array_size(reasons))
        json_object_set(merged->device, "throttle_reasons", reasons);
    merged->run.seconds += run->run.seconds;
}

bool baseline_add(struct baseline *baseline, const struct result *run, struct failure *failure)
{
    struct result *merged = &baseline->merged;
    bool first = merged->run.merged_runs == 0;
    if (!check_sound(run, failure) || (!first && !check_comparable(merged, run, failure))) {
        failure_prefix(failure, run->path);
        return false;
    }
    if (first) {
        struct result facts = {
            .tool = run->tool, .device = run->device, .host = run->host, .run = run->run};
        facts.run.warning_count = facts.run.merged_runs = 0;
        *merged = copy_of(baseline->pool, &facts);
    } else {
        merge_facts(merged, run);
    }
    merged->run.merged_runs += run->run.merged_runs ? run->run.merged_runs : 1;
    for (size_t i = 0; i < run->probe_count; i++) {
        adopt_probe(baseline, run, i);
        baseline_curves_add(baseline->pool, result_probe(merged, run->probes[i].name),
                            &run->probes[i]);
    }
    /* For warnings, which go into the file: valid text, and no folder of this machine. */
    const char *path = escape_terminal(baseline->pool, basename(run->path));
    for (size_t i = 0; i < run->finding_count; i++)
        tally_finding(baseline, run, i, path);
    return true;
}

static void finish_finding(struct baseline *baseline, struct finding *finding,
                           const struct tally *tally)
{
    struct pool *pool = baseline->pool;
    struct run *run = &baseline->merged.run;
    double *sorted = memcpy(pool_alloc(pool, tally->count, sizeof *sorted), tally->values,
                            tally->count * sizeof *sorted);
    double median = statistics_median(sorted, tally->count);
    bool one_card = identity_same_card(&baseline->merged, &baseline->merged);
    double tolerance = rule_tolerance(finding, one_card);
    double reach =
        fmax(stray_mads * statistics_mad(sorted, tally->count), tolerance * fabs(median));

    finding->estimate = estimate_exact(median, tally->count);
    finding->run_values = tally->values;
    finding->run_value_count = tally->count;
    for (size_t i = 0; i < tally->count; i++) {
        double value = tally->values[i];
        if (isnan(tolerance) || fabs(value - median) <= reach) {
            finding->estimate.low = fmin(finding->estimate.low, value);
            finding->estimate.high = fmax(finding->estimate.high, value);
        } else {
            *POOL_APPEND(pool, run->warnings, run->warning_count) = pool_printf(
                pool, "%s of %s is %s from the median, and is left out of the spread", finding->id,
                tally->paths[i], verdict_change(pool, rule_change(median, value)));
        }
    }
    if (tally->count < run->merged_runs && !isnan(tolerance))
        *POOL_APPEND(pool, run->warnings, run->warning_count) =
            pool_printf(pool, "%s has a sound value in only %zu of %zu runs", finding->id,
                        tally->count, run->merged_runs);
    double allowance = rule_allowance(finding, tolerance);
    if (allowance > 2 * tolerance)
        *POOL_APPEND(pool, run->warnings, run->warning_count) = pool_printf(
            pool,
            "%s varies so much that a loss of %.3g%% will pass, where its tolerance is %.3g%%",
            finding->id, 100 * allowance, 100 * tolerance);
}

const struct result *baseline_finish(struct baseline *baseline)
{
    struct result *merged = &baseline->merged;
    for (size_t i = 0; i < merged->probe_count; i++)
        baseline_curves_finish(&merged->probes[i]);
    for (size_t i = 0; i < merged->finding_count; i++)
        if (baseline->tallies[i].count)
            finish_finding(baseline, &merged->findings[i], &baseline->tallies[i]);
    return merged;
}
