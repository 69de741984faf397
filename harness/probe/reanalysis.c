#include "harness/probe/reanalysis.h"

#include "harness/probe/analysis.h"
#include "harness/probe/fitting.h"

#include <string.h>

/* The probe that can analyze `curves`, or NULL. */
static const struct probe *probe_for(const struct probe *const *probes,
                                     const struct probe_result *curves)
{
    for (; curves && *probes; probes++)
        if (strcmp((*probes)->name, curves->name) == 0 && (*probes)->version >= curves->version)
            return *probes;
    return NULL;
}

static void analyze_outdated(const struct probe *probe, const struct probe_result *curves,
                             struct result *fresh, struct pool *pool)
{
    struct probe_result outdated = *curves;
    outdated.status = STATUS_SKIPPED;
    outdated.reason =
        pool_printf(pool, "version %d of %s did not measure this rightly: run it again",
                    curves->version, curves->name);
    analysis_add_findings(probe, &outdated, pool, fresh);
}

/* The method stays as it was stored, since it tells how the curves were measured. */
static void analyze(const struct probe *probe, struct probe_result *curves, struct result *fresh,
                    struct pool *pool)
{
    probe = probe_fitted(probe, fresh->device, pool);
    /* Hooks see the version that measured. */
    if (curves->measured_version)
        curves->version = curves->measured_version;
    curves->measured_version = 0;
    if (curves->version < probe->oldest_usable_version) {
        analyze_outdated(probe, curves, fresh, pool);
        return;
    }
    curves->summary = probe->summary;
    curves->reading = probe->reading;
    curves->figure = probe->figure;
    curves->leads = probe->leads;
    curves->y_axis = probe->y_axis;
    curves->marks = NULL;
    curves->mark_count = 0;
    if (probe->correct)
        probe->correct(&(struct analysis){curves, fresh, pool});
    analysis_add_findings(probe, curves, pool, fresh);
    if (curves->version < probe->version)
        curves->measured_version = curves->version;
    curves->version = probe->version;
}

/* A finding that its probe no longer gives keeps its place, as null, so that its loss is explained.
 */
static void add_withdrawn(const struct probe *const *probes, const struct finding *stored,
                          struct result *fresh, struct pool *pool)
{
    struct finding *finding = POOL_APPEND(pool, fresh->findings, fresh->finding_count);
    *finding = *stored;
    finding->estimate = estimate_unknown();
    finding->reason = "the stored curves do not give it";
    finding->traits = (struct traits){0};
    for (; *probes; probes++)
        for (const struct finding_spec *spec = (*probes)->findings; spec->id; spec++)
            if (strcmp(spec->id, stored->id) == 0 && strcmp((*probes)->name, stored->probe) != 0)
                finding->reason =
                    pool_printf(pool, "only %s measures this, and it did not run", (*probes)->name);
}

static void carry_over(const struct probe *const *probes, const struct result *stored,
                       struct result *fresh, struct pool *pool)
{
    for (size_t i = 0; i < stored->finding_count; i++) {
        const struct finding *old = &stored->findings[i];
        const struct finding *derived = result_finding(fresh, old->id);
        if (derived && derived->source == SOURCE_REPORTED && !finding_is_sound(derived)) {
            /* What the driver reported may stand in the finding alone. */
            struct finding *kept = &fresh->findings[derived - fresh->findings];
            kept->estimate = old->estimate;
            kept->reason = old->reason;
        } else if (!derived && probe_for(probes, result_probe(stored, old->probe))) {
            add_withdrawn(probes, old, fresh, pool);
        } else if (!derived) {
            *POOL_APPEND(pool, fresh->findings, fresh->finding_count) = *old;
        }
    }
}

void reanalyze(const struct probe *const *probes, struct result *result, struct pool *pool)
{
    struct result fresh = *result;
    fresh.findings = NULL;
    fresh.finding_count = 0;
    /* In the order of a run, so that a probe finds what it needs. */
    for (const struct probe *const *probe = probes; *probe; probe++) {
        const struct probe_result *curves = result_probe(result, (*probe)->name);
        if (probe_for(probe, curves))
            analyze(*probe, &fresh.probes[curves - result->probes], &fresh, pool);
    }
    carry_over(probes, result, &fresh, pool);
    *result = fresh;
}
