#include "reports/gate/health.h"

#include "reports/base/units.h"
#include "reports/gate/identity.h"
#include "reports/gate/rule.h"

#include <math.h>

/* The least share of its physical limit that a healthy card reaches. The bars are low because they
 * serve every kind of memory: turning the bus round and ECC held in GDDR both cost bandwidth. */
static const struct {
    const char *id;
    double least_share;
    const char *counting;
} dram_bars[] = {
    {"dram.read_bandwidth", 0.75, "bytes read"},
    {"dram.write_bandwidth", 0.65, "bytes written"},
    {"dram.copy_bandwidth", 0.65, "bytes read plus written"},
    {"dram.triad_bandwidth", 0.65, "bytes read plus written"},
};
/* Of the faster direction. A link at half its speed cannot reach it. */
static const double least_link_share = 0.5;
/* The slowest SM's L2 latency over the median SM's. Distance alone gives about 1.1. */
static const double most_sm_slowness = 1.25;

struct examination {
    struct pool *pool;
    const struct result *result;
    struct health health;
};

/* `cause` is kept only if the check did not pass. */
static void record(struct examination *exam, const char *name, enum outcome outcome,
                   const char *seen, const char *cause)
{
    *POOL_APPEND(exam->pool, exam->health.checks, exam->health.check_count) =
        (struct health_check){name, outcome, seen, outcome > OUTCOME_PASSED ? cause : NULL};
}

static enum outcome passed_if(bool healthy)
{
    return healthy ? OUTCOME_PASSED : OUTCOME_FAILED;
}

/* A timing says nothing about a GPU that another process was using. */
static enum outcome timing_outcome(const struct examination *exam, bool healthy)
{
    return exam->result->run.shared_gpu ? OUTCOME_UNJUDGED : passed_if(healthy);
}

static void record_absent_fact(struct examination *exam, const char *name, const char *fact)
{
    const char *reason = fact_text(json_object_get(exam->result->device, "unavailable"), fact);
    record(exam, name, OUTCOME_UNJUDGED, text_or(reason, "not recorded"), NULL);
}

static void check_run(struct examination *exam)
{
    const struct run *run = &exam->result->run;
    record(exam, "complete", passed_if(run->complete),
           run->complete ? "the run finished" : "the run is incomplete",
           "it was interrupted, ran out of time or lost the GPU");
    record(exam, HEALTH_EXCLUSIVE, run->shared_gpu ? OUTCOME_UNDECIDED : OUTCOME_PASSED,
           run->shared_gpu ? "another process shared the GPU" : "no other process was seen",
           "a job that is still running, or a GPU that is handed to several containers");
}

static void check_measurements(struct examination *exam)
{
    const struct result *result = exam->result;
    size_t before = exam->health.check_count;
    for (const struct probe_result *probe = result->probes;
         probe && probe < result->probes + result->probe_count; probe++)
        if (probe->status == STATUS_FAILED)
            record(exam, probe->name, OUTCOME_FAILED,
                   pool_printf(exam->pool, "the probe failed: %s",
                               text_or(probe->reason, "no reason given")),
                   "where a verification failed, faulty memory or an unstable clock; look for Xid "
                   "errors in the kernel log");
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        if (finding_has_failed(finding))
            record(exam, finding->id, OUTCOME_FAILED,
                   pool_printf(exam->pool, "%s: %s",
                               units_format(finding->estimate.value, finding->unit).text,
                               finding->reason),
                   "a cache served the probe, or the driver reports a wrong clock or bus width");
    }
    if (exam->health.check_count == before)
        record(exam, "probes", OUTCOME_PASSED, "no probe or verification failed", NULL);
}

/* NaN without a limit that the device itself gave. */
static double share_of_limit(const struct finding *finding)
{
    bool known = finding_is_sound(finding) && !finding->limit.nominal && finding->limit.value > 0;
    return known ? finding->estimate.value / finding->limit.value : NAN;
}

static const char *share_text(struct pool *pool, const struct finding *finding, const char *limit,
                              double least_share)
{
    return pool_printf(pool, "%s is %.1f%% of the %s of %s (at least %g%% expected)",
                       units_format(finding->estimate.value, finding->unit).text,
                       100 * share_of_limit(finding), limit,
                       units_format(finding->limit.value, finding->unit).text, 100 * least_share);
}

static bool is_throttled(const struct result *result)
{
    return json_array_size(json_object_get(result->device, "throttle_reasons")) > 0;
}

static void check_dram(struct examination *exam)
{
    const char *cause = is_throttled(exam->result)
                            ? "the GPU was throttled"
                            : "a lowered memory clock, hot memory, or a failing memory channel";
    bool measured = false;
    for (size_t i = 0; i < COUNT_OF(dram_bars); i++) {
        const struct finding *finding = result_finding(exam->result, dram_bars[i].id);
        double share = share_of_limit(finding);
        measured |= finding_is_sound(finding) || finding_has_failed(finding);
        if (!isnan(share))
            record(
                exam, finding->id, timing_outcome(exam, share >= dram_bars[i].least_share),
                pool_printf(exam->pool, "%s, counting %s",
                            share_text(exam->pool, finding, "pin rate", dram_bars[i].least_share),
                            dram_bars[i].counting),
                cause);
        else if (finding_is_sound(finding))
            record(exam, finding->id, OUTCOME_UNJUDGED, "the pin rate is unknown", NULL);
    }
    if (!measured)
        record(exam, "dram", OUTCOME_UNDECIDED, "DRAM bandwidth was not measured",
               "the run left out the probes that measure it");
}

static void check_link_fact(struct examination *exam, const char *name, const char *fact,
                            const char *prefix, const char *cause)
{
    double now = fact_number(exam->result->device, fact);
    double most = fact_number(exam->result->device, pool_printf(exam->pool, "%s_max", fact));
    if (isnan(now) || isnan(most))
        record_absent_fact(exam, name, fact);
    else
        record(exam, name, passed_if(now >= most),
               pool_printf(exam->pool, "the link ran at %s%g of %s%g", prefix, now, prefix, most),
               cause);
}

static void check_link(struct examination *exam)
{
    check_link_fact(exam, "link.generation", "link_generation", "generation ",
                    "the link trained down: a poor riser or cable, or a firmware setting");
    check_link_fact(exam, "link.width", "link_width", "x",
                    "lanes were lost: a badly seated card or riser, or a narrower slot");

    const struct finding *in = result_finding(exam->result, "pinned.h2d_bandwidth");
    const struct finding *out = result_finding(exam->result, "pinned.d2h_bandwidth");
    double share = fmax(share_of_limit(in), share_of_limit(out));
    if (isnan(share))
        return;
    const struct finding *faster = share == share_of_limit(in) ? in : out;
    record(exam, faster->id, timing_outcome(exam, share >= least_link_share),
           share_text(exam->pool, faster, "link rate", least_link_share),
           "a slower link further up, memory on a far NUMA node, or a busy host");
}

static void check_throttling(struct examination *exam)
{
    const json_t *reasons = json_object_get(exam->result->device, "throttle_reasons");
    if (!json_is_array(reasons))
        record_absent_fact(exam, "throttling", "throttle_reasons");
    else
        record(exam, "throttling", passed_if(!is_throttled(exam->result)),
               is_throttled(exam->result) ? pool_printf(exam->pool, "throttled by %s",
                                                        identity_fact(exam->pool, reasons, NULL))
                                          : "not throttled",
               "poor cooling, a low power limit or a weak power supply");
}

/* The first series of the finding's probe runs over the SMs. */
static const char *slowest_sm(const struct examination *exam, const struct finding *finding)
{
    const struct probe_result *probe = result_probe(exam->result, finding->probe);
    const struct point *slowest = NULL;
    for (size_t i = 0; probe && probe->series_count && i < probe->series->point_count; i++) {
        const struct point *point = &probe->series->points[i];
        if (point->y.value > (slowest ? slowest->y.value : 0))
            slowest = point;
    }
    return slowest ? pool_printf(exam->pool, "the slowest SM, SM %g,", slowest->x)
                   : "the slowest SM";
}

static void check_sms(struct examination *exam)
{
    const struct finding *finding = result_finding(exam->result, "sm.slowest");
    if (!finding_is_sound(finding)) {
        if (!finding_has_failed(finding))
            record(exam, "sm.slowest", OUTCOME_UNJUDGED, "not measured", NULL);
        return;
    }
    double slowness = finding->estimate.value;
    record(exam, finding->id, timing_outcome(exam, slowness <= most_sm_slowness),
           pool_printf(exam->pool, "%s has %.2fx the median L2 latency (at most %gx expected)",
                       slowest_sm(exam, finding), slowness, most_sm_slowness),
           "a slow SM, or a fault on its path to L2");
}

static void check_ecc(struct examination *exam)
{
    double corrected = fact_number(exam->result->device, "ecc_corrected_new");
    double uncorrected = fact_number(exam->result->device, "ecc_uncorrected_new");
    if (isnan(corrected) && isnan(uncorrected))
        record_absent_fact(exam, "ecc", "ecc_corrected_new");
    else
        record(exam, "ecc", passed_if(!(corrected > 0 || uncorrected > 0)),
               pool_printf(exam->pool, "new ECC errors: %s corrected, %s uncorrected",
                           units_format(corrected, "count").text,
                           units_format(uncorrected, "count").text),
               "failing memory; see 'nvidia-smi -q -d ECC,ROW_REMAPPER'");
}

struct health health_examine(struct pool *pool, const struct result *result)
{
    static void (*const checks[])(struct examination *) = {
        check_run,        check_measurements, check_dram, check_link,
        check_throttling, check_sms,          check_ecc};
    struct examination exam = {.pool = pool, .result = result};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        checks[i](&exam);

    struct health sorted = {0};
    for (int outcome = OUTCOME_FAILED; outcome >= OUTCOME_UNJUDGED; outcome--)
        for (size_t i = 0; i < exam.health.check_count; i++)
            if ((int)exam.health.checks[i].outcome == outcome)
                *POOL_APPEND(pool, sorted.checks, sorted.check_count) = exam.health.checks[i];
    return sorted;
}
