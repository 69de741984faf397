#include "reports/gate/baseline/baseline.h"

#include "reports/base/escape.h"
#include "reports/gate/baseline/curves.h"
#include "reports/gate/baseline/findings.h"
#include "reports/gate/health/health.h"
#include "reports/result/identity.h"
#include "reports/result/read.h"
#include "reports/result/sm_clock.h"
#include "reports/result/write.h"

#include <string.h>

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
    baseline_start_curves(known);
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
        baseline_add_curves(pool, result_probe(merged, run->probes[i].name), &run->probes[i]);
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
    baseline_add_findings(baseline, run, name, extended);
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
        baseline_finish_curves(&merged->probes[i]);
    baseline_finish_findings(baseline);
    return merged;
}
