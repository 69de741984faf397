#include "reports/gate/baseline/findings.h"

#include "reports/gate/rule.h"
#include "reports/result/identity.h"
#include "reports/result/read.h"
#include "reports/result/sm_clock.h"

/* A run is a stray when it lies outside its tolerance and this many MADs from the median: about
 * five standard deviations. */
static const double stray_mads = 7.5;

struct run_value {
    double value;
    struct sm_clock clock;
    const char *file_name;
};

/* One finding over the runs. */
struct tally {
    struct run_value *runs;
    size_t count;
    bool extends;           /* the baseline being extended has a value for it */
    struct estimate before; /* which is this */
};

static struct finding copy_of(struct pool *pool, const struct result *run, struct finding *finding)
{
    struct result part = {.device = run->device, .findings = finding, .finding_count = 1};
    return result_copy(pool, &part).findings[0];
}

/* A run gets here with a failed probe or an impossible value only if --ignore waived it. */
static bool has_good_value(const struct result *run, const struct finding *finding)
{
    const struct probe_result *probe = result_probe(run, finding->probe);
    return rule_can_judge(finding) && !(probe && probe->status == STATUS_FAILED);
}

static void add_finding(struct baseline *baseline, const struct result *run,
                        struct finding *finding, const char *name, bool extended)
{
    struct pool *pool = baseline->pool;
    struct result *merged = &baseline->merged;
    const struct finding *known = result_finding(merged, finding->id);
    size_t place = known ? (size_t)(known - merged->findings) : merged->finding_count;
    if (!known) {
        baseline->tallies = pool_grow(pool, baseline->tallies, place, sizeof(struct tally));
        *POOL_APPEND(pool, merged->findings, merged->finding_count) = copy_of(pool, run, finding);
    }
    if (!has_good_value(run, finding))
        return;
    struct tally *tally = &baseline->tallies[place];
    if (known && (tally->count == 0 || extended))
        merged->findings[place] = copy_of(pool, run, finding);
    if (extended) {
        tally->extends = true;
        tally->before = finding->estimate;
    }
    const double *values = finding->run_values ? finding->run_values : &finding->estimate.value;
    for (size_t i = 0; i < (finding->run_values ? finding->run_value_count : 1); i++)
        *POOL_APPEND(pool, tally->runs, tally->count) =
            (struct run_value){values[i], sm_clock_of(run), name};
}

void baseline_add_findings(struct baseline *baseline, const struct result *run, const char *name,
                           bool extended)
{
    for (size_t i = 0; i < run->finding_count; i++)
        add_finding(baseline, run, &run->findings[i], name, extended);
}

static void warn(struct baseline *baseline, const char *warning)
{
    struct run *run = &baseline->merged.run;
    *POOL_APPEND(baseline->pool, run->warnings, run->warning_count) = warning;
}

/* Sets the finding's values, at the baseline's clock, and their median. Returns their MAD. */
static double take_median(struct baseline *baseline, struct finding *finding,
                          const struct tally *tally)
{
    double clock_hz = sm_clock_of(&baseline->merged).hz;
    double *sorted = pool_alloc(baseline->pool, tally->count, sizeof *sorted);
    finding->run_values = pool_alloc(baseline->pool, tally->count, sizeof *finding->run_values);
    finding->run_value_count = tally->count;
    for (size_t i = 0; i < tally->count; i++)
        sorted[i] = finding->run_values[i] =
            rule_value_at_clock(finding, tally->runs[i].value, tally->runs[i].clock.hz, clock_hz);
    finding->estimate = estimate_exact(statistics_median(sorted, tally->count), tally->count);
    return statistics_mad(sorted, tally->count);
}

/* The range leaves out strays, and whatever the runs' clocks explain, since a gate allows for the
 * clock by itself. */
static void take_range(struct baseline *baseline, struct finding *finding,
                       const struct tally *tally, double tolerance, double mad)
{
    double median = finding->estimate.value;
    struct observation middle = rule_exactly(median, sm_clock_of(&baseline->merged).hz);
    double reach = fmax(stray_mads * mad, tolerance * fabs(median));
    for (const struct run_value *run = tally->runs; run < tally->runs + tally->count; run++) {
        struct observation seen = {run->value, run->value, run->value, run->clock};
        double change = rule_change_beyond_clock(finding, middle, seen);
        double value = isfinite(change) ? median + change * fabs(median) : run->value;
        if (isnan(tolerance) || fabs(value - median) <= reach) {
            finding->estimate.low = fmin(finding->estimate.low, value);
            finding->estimate.high = fmax(finding->estimate.high, value);
        } else {
            warn(baseline,
                 pool_printf(baseline->pool,
                             "%s of %s is %s from the median, and is left out of the spread",
                             finding->id, run->file_name, verdict_change(baseline->pool, change)));
        }
    }
}

/* Whether `now` would pass a value that `before` fails. */
static bool is_looser(const struct finding *now, const struct finding *before, double tolerance)
{
    double was = before->estimate.value;
    double shift = rule_loss(rule_change(was, now->estimate.value), now->better);
    double scale = was == 0 ? 1 : fabs(now->estimate.value / was);
    return shift + scale * rule_allowance(now, tolerance) > rule_allowance(before, tolerance);
}

/* Otherwise a slow decline would drag the baseline along, and never fail. */
static void keep_from_loosening(struct baseline *baseline, struct finding *finding,
                                const struct tally *tally, double tolerance)
{
    struct finding before = *finding;
    before.estimate = tally->before;
    if (!is_looser(finding, &before, tolerance))
        return;
    double change = rule_change(before.estimate.value, finding->estimate.value);
    if (rule_loss(change, finding->better) > tolerance / 2)
        warn(baseline, pool_printf(baseline->pool,
                                   "%s keeps its value from %s, though the median of all runs is "
                                   "%s from it; to accept that, make a new baseline",
                                   finding->id, baseline->extended.name,
                                   verdict_change(baseline->pool, change)));
    finding->estimate = tally->before;
    finding->estimate.samples = tally->count;
}

static void finish_finding(struct baseline *baseline, struct finding *finding,
                           const struct tally *tally)
{
    const struct result *merged = &baseline->merged;
    double tolerance = rule_tolerance(finding, identity_is_one_card(merged));
    take_range(baseline, finding, tally, tolerance, take_median(baseline, finding, tally));
    if (isnan(tolerance))
        return;
    if (tally->extends)
        keep_from_loosening(baseline, finding, tally, tolerance);
    if (tally->count < merged->run.merged_runs)
        warn(baseline, pool_printf(baseline->pool, "%s has a sound value in only %zu of %zu runs",
                                   finding->id, tally->count, merged->run.merged_runs));
    double allowance = rule_allowance(finding, tolerance);
    if (allowance > 2 * tolerance)
        warn(baseline, pool_printf(baseline->pool,
                                   "%s varies so much that a loss of %.3g%% will pass, where its "
                                   "tolerance is %.3g%%",
                                   finding->id, 100 * allowance, 100 * tolerance));
}

void baseline_finish_findings(struct baseline *baseline)
{
    if (baseline->extended.one_card && !identity_is_one_card(&baseline->merged))
        warn(baseline, pool_printf(baseline->pool,
                                   "%s was of one card; with runs of another, the wider tolerances "
                                   "for another card apply",
                                   baseline->extended.name));
    for (size_t i = 0; i < baseline->merged.finding_count; i++) {
        struct finding *finding = &baseline->merged.findings[i];
        if (baseline->tallies[i].count) {
            finish_finding(baseline, finding, &baseline->tallies[i]);
        } else {
            finding->estimate = estimate_unknown();
            finding->reason = text_or(finding->reason, "no run had a sound value");
        }
    }
}
