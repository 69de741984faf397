/* What the files that hold the health checks share. Gates include health.h instead. */
#pragma once

#include "reports/gate/health.h"
#include "reports/gate/reference.h"

#define SLOW_FIGURE_REMEDY "run again on an idle host; if the figure stays there, drain the GPU"

struct examination {
    struct pool *pool;
    const struct result *result;
    const struct selection *selection;
    struct health health;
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

/* The checks of what the driver reported. */
void examine_device(struct examination *exam);
/* The checks against the reference run. Returns the rows that were judged. */
struct reference_comparison examine_against_reference(struct examination *exam);
/* The checks of the probes and their findings. Sets the coverage, so it must come last. */
void examine_figures(struct examination *exam);
