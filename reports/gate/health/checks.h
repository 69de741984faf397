/* What the files that hold the health checks share. Gates include health.h instead. */
#pragma once

#include "reports/gate/health/health.h"
#include "reports/gate/reference.h"

#define SLOW_FIGURE_REMEDY "run again on an idle host; if the figure stays there, drain the GPU"

struct examination {
    struct pool *pool;
    const struct result *result;
    const struct selection *selection;
    struct health health;
    const struct result *reference; /* NULL if the model has none, or the user waived it */
    bool doubts_pin_rate;           /* the driver's bus width may be wrong */
};

/* Records a check, after --ignore and --strict, and returns its outcome then. A NULL group stands
 * for the check's name. */
enum outcome examination_record(struct examination *exam, struct health_check check);
/* Records a check that could not be made, and why. */
void examination_skip(struct examination *exam, const char *name, const char *why);

static inline enum outcome fault_if(bool faulty)
{
    return faulty ? OUTCOME_FAILED : OUTCOME_PASSED;
}

static inline enum outcome warning_if(bool suspect)
{
    return suspect ? OUTCOME_WARNING : OUTCOME_PASSED;
}

/* False where host memory is not behind PCIe, as on an integrated GPU. */
bool examination_has_link(const struct examination *exam);
/* The share of the link's rate that is left by a narrow or slow slot, where the user waived that.
 */
double examination_waived_link_share(const struct examination *exam);

/* Records a check that could not be made for want of the device's fact `name`. */
void examination_skip_for(struct examination *exam, const char *check, const char *name);
static inline const json_t *examination_fact(const struct examination *exam, const char *name)
{
    return json_object_get(exam->result->device, name);
}

/* The checks of what the driver reported: of the memory, of the link, and of the rest. */
void examine_memory(struct examination *exam);
void examine_link(struct examination *exam);
void examine_device(struct examination *exam);
/* The checks against the reference run. Returns the rows that were judged. */
struct reference_comparison examine_against_reference(struct examination *exam);
/* The checks of the probes and their findings. Sets the coverage, so it must come last. */
void examine_findings(struct examination *exam);
