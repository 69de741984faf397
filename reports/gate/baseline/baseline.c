#include "reports/gate/baseline/baseline.h"

#include "reports/base/escape.h"
#include "reports/gate/health/health.h"
#include "reports/gate/rule.h"
#include "reports/result/identity.h"
#include "reports/result/read.h"
#include "reports/result/sm_clock.h"
#include "reports/result/write.h"

#include <string.h>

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

/* `name` stands for the run in warnings. `extended`: the run is the baseline being extended. */
static void add_findings(struct baseline *baseline, const struct result *run, const char *name,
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

/* The merged result must have its final SM clock. */
static void finish_findings(struct baseline *baseline)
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

/* Each point of a curve takes the median and range of all runs. Until finish_curves, its raw
 * samples are the runs' values. */
static void start_curves(struct probe_result *merged)
{
    for (size_t i = 0; i < merged->series_count; i++)
        for (size_t j = 0; j < merged->series[i].point_count; j++)
            merged->series[i].points[j].raw_count = 0;
}

static void add_series(struct pool *pool, struct series *merged, const struct series *series)
{
    size_t next = 0;
    for (size_t i = 0; i < merged->point_count; i++) {
        struct point *point = &merged->points[i];
        while (next < series->point_count && series->points[next].x < point->x)
            next++;
        if (next == series->point_count)
            return;
        const struct point *match = &series->points[next];
        if (match->x == point->x && point_is_sound(match)) {
            *POOL_APPEND(pool, point->raw, point->raw_count) = match->y.value;
            point->throttled |= match->throttled;
        }
    }
}

static const char *series_key(struct pool *pool, const struct series *series)
{
    return pool_printf(pool, "%s in %s%s", series->metric.name, series->metric.unit,
                       identity_values(pool, series->params, " "));
}

static void add_curves(struct pool *pool, const struct probe_result *merged,
                       const struct probe_result *probe)
{
    struct pool scratch = {0};
    json_t *places = pool_keep(&scratch, json_object());
    for (size_t i = 0; i < probe->series_count; i++)
        json_object_set_new(places, series_key(&scratch, &probe->series[i]),
                            json_integer((json_int_t)i));
    for (size_t i = 0; i < merged->series_count; i++) {
        const json_t *place = json_object_get(places, series_key(&scratch, &merged->series[i]));
        if (place)
            add_series(pool, &merged->series[i], &probe->series[json_integer_value(place)]);
    }
    pool_free(&scratch);
}

static void finish_curves(struct probe_result *merged)
{
    for (size_t i = 0; i < merged->series_count; i++)
        for (size_t j = 0; j < merged->series[i].point_count; j++) {
            struct point *point = &merged->series[i].points[j];
            if (point->raw_count == 0)
                continue;
            double median = statistics_median(point->raw, point->raw_count);
            point->y = (struct estimate){median, point->raw[0], point->raw[point->raw_count - 1],
                                         point->raw_count};
            point->reason = NULL;
            point->raw_count = 0;
        }
}

/* The fingerprints of the runs in a file. A baseline of 0.1.0 lists none, and stands for itself. */
static struct text_list fingerprints_in(struct pool *pool, const struct result *run)
{
    struct text_list list = {run->run.fingerprints, run->run.fingerprint_count};
    if (list.count == 0)
        text_list_add(&list, pool, "%s", identity_fingerprint(pool, run));
    return list;
}

bool baseline_lacks(const struct baseline *baseline, const struct result *run,
                    struct failure *failure)
{
    struct pool pool = {0};
    struct text_list fingerprints = fingerprints_in(&pool, run);
    const char *source = NULL;
    for (size_t i = 0; i < fingerprints.count && !source; i++)
        source = fact_text(baseline->sources, fingerprints.items[i]);
    pool_free(&pool);
    return !source || FAIL(failure, "%s repeats a run that came from %s; give each run once",
                           run->path, source);
}

static void note_source(struct baseline *baseline, const struct result *run)
{
    struct pool *pool = baseline->pool;
    struct run *merged = &baseline->merged.run;
    if (!baseline->sources)
        baseline->sources = pool_keep(pool, json_object());
    struct text_list fingerprints = fingerprints_in(pool, run);
    for (size_t i = 0; i < fingerprints.count; i++) {
        json_object_set_new(baseline->sources, fingerprints.items[i],
                            json_string(escape_terminal(pool, run->path)));
        *POOL_APPEND(pool, merged->fingerprints, merged->fingerprint_count) =
            pool_printf(pool, "%s", fingerprints.items[i]);
    }
    merged->merged_runs += run->run.merged_runs ? run->run.merged_runs : 1;
}

static bool check_equal(const char *was, const char *now, struct failure *failure)
{
    return strcmp(was, now) == 0 ||
           FAIL(failure,
                "not comparable: it has %s, and the runs before it %s; merge only like runs", now,
                was);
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

/* The curves come from the first run in which the probe worked. */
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
    *known = result_copy(baseline->pool, &part).probes[0];
    start_curves(known);
}

static void forget_if_different(json_t *merged, const json_t *facts, const char *name)
{
    if (!json_equal(json_object_get(merged, name), json_object_get(facts, name)))
        json_object_del(merged, name);
}

static bool has_item(const json_t *list, const json_t *item)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return true;
    return false;
}

/* What went wrong in any run stays on record, so that `check` finds it in the baseline too. */
static void merge_troubles(json_t *merged, const json_t *device)
{
    static const char *const counts[] = {
        "ecc_corrected_new", "ecc_uncorrected_new", "ecc_uncorrected_before",
        "link_replays_new",  "gpu_celsius",         "memory_celsius",
        "mps_clients"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (fact_number(device, counts[i]) > fmax(0, fact_number(merged, counts[i])))
            json_object_set(merged, counts[i], json_object_get(device, counts[i]));
    static const char *const link[] = {"link_generation", "link_width"};
    for (size_t i = 0; i < COUNT_OF(link); i++)
        if (fact_number(device, link[i]) < fact_number(merged, link[i]))
            json_object_set(merged, link[i], json_object_get(device, link[i]));
    static const char *const flags[] = {"row_remap_failed", "row_remap_pending",
                                        "page_retirement_pending", "display_active"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (json_is_true(json_object_get(device, flags[i])))
            json_object_set(merged, flags[i], json_true());
    const json_t *reasons = json_object_get(device, "throttle_reasons");
    if (json_array_size(reasons) && !json_is_array(json_object_get(merged, "throttle_reasons")))
        json_object_set_new(merged, "throttle_reasons", json_array());
    json_t *all_reasons = json_object_get(merged, "throttle_reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++)
        if (!has_item(all_reasons, json_array_get(reasons, i)))
            json_array_append(all_reasons, json_array_get(reasons, i));
}

/* The first file's facts stand for all, but a card's identity only if all runs share it. */
static void merge_facts(struct baseline *baseline, const struct result *run)
{
    struct result *merged = &baseline->merged;
    if (!merged->device) {
        struct result facts = {.tool = run->tool, .host = run->host, .run = run->run};
        facts.device = pool_keep(baseline->pool, json_deep_copy(run->device));
        facts.run.warning_count = facts.run.merged_runs = facts.run.fingerprint_count = 0;
        *merged = result_copy(baseline->pool, &facts);
        return;
    }
    if (!identity_same_card(merged, run))
        json_object_del(merged->device, "uuid");
    forget_if_different(merged->device, run->device, "pci_address");
    forget_if_different(merged->host, run->host, "name");
    merge_troubles(merged->device, run->device);
    merged->run.complete &= run->run.complete;
    merged->run.shared_gpu |= run->run.shared_gpu;
    merged->run.seconds += run->run.seconds;
}

bool baseline_add(struct baseline *baseline, const struct result *run, struct failure *failure)
{
    struct pool *pool = baseline->pool;
    struct result *merged = &baseline->merged;
    if (!health_allows_as_base(run, baseline->selection, failure))
        return false;
    if (run->finding_count == 0)
        return FAIL(failure, "%s has no findings; use another run", run->path);
    if (merged->device && !check_comparable(merged, run, failure)) {
        failure_prefix(failure, run->path);
        return false;
    }
    merge_facts(baseline, run);
    note_source(baseline, run);
    for (size_t i = 0; i < run->probe_count; i++) {
        adopt_probe(baseline, run, i);
        add_curves(pool, result_probe(merged, run->probes[i].name), &run->probes[i]);
    }

    /* Warnings go into the file, so they name a run by valid text and without its folder. */
    const char *name = escape_terminal(pool, basename(run->path));
    double clock_hz = sm_clock_of(run).hz;
    if (!isnan(clock_hz))
        *POOL_APPEND(pool, baseline->clocks_hz, baseline->clock_count) = clock_hz;
    bool extended = run->run.merged_runs && !baseline->extended.name;
    if (extended) {
        baseline->extended.name = name;
        baseline->extended.clock_hz = clock_hz;
        baseline->extended.one_card = identity_is_one_card(run);
    }
    add_findings(baseline, run, name, extended);
    return true;
}

/* A baseline's values stand at one clock. An extension keeps it, so that it cannot sink. */
static void settle_clock(struct baseline *baseline)
{
    json_t *device = baseline->merged.device;
    double clock_hz = baseline->extended.name
                          ? baseline->extended.clock_hz
                          : statistics_median(baseline->clocks_hz, baseline->clock_count);
    json_object_del(device, "sm_clock_low_hz");
    json_object_del(device, "sm_clock_high_hz");
    if (!isnan(clock_hz))
        json_object_set_new(device, "sm_clock_hz", number_to_json(clock_hz));
}

const struct result *baseline_finish(struct baseline *baseline)
{
    struct result *merged = &baseline->merged;
    settle_clock(baseline);
    for (size_t i = 0; i < merged->probe_count; i++)
        finish_curves(&merged->probes[i]);
    finish_findings(baseline);
    return merged;
}
