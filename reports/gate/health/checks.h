/* The health checks: what they give, and how they record it. health.h runs them. */
#pragma once

#include "reports/gate/reference.h"

struct health_check {
    const char *name;     /* --ignore waives it by this name */
    const char *group;    /* or by this one, which related checks share; never NULL */
    enum outcome outcome; /* unjudged if it was waived; under --strict a warning is failed */
    const char *seen;
    /* NULL unless the outcome is a warning or worse. */
    const char *cause, *remedy;
};

struct health {
    struct health_check *checks; /* the worst first */
    size_t check_count;
    /* Undecided if too few findings were judged to call the GPU healthy, as under MIG; otherwise
     * passed. A gate that judges the values against a base or against peers can leave it out. */
    struct health_check coverage;
    bool timings_void; /* the GPU was shared, so no gate should judge its values */
    /* These explain why some values are below those of other cards. */
    bool power_capped, far_numa_node;
};

/* The name of the check that another process on the GPU leaves undecided. */
#define HEALTH_EXCLUSIVE "exclusive"
/* The check that warns of checks that could not be made. It finds no fault in the GPU. */
#define HEALTH_NVML "nvml"
/* Checks that a fleet also makes, against the peers. */
#define HEALTH_ECC_MODE "ecc_mode"
#define HEALTH_LINK_GENERATION "link.generation"
#define HEALTH_LINK_WIDTH "link.width"
#define HEALTH_POWER_CAP "power_cap"

#define HEALTH_ECC_MODE_REMEDY "turn ECC on with 'nvidia-smi -e 1', and reboot"
#define HEALTH_FAR_NUMA_REMEDY \
    "run again with CPUs of the GPU's own NUMA node, which 'nvidia-smi topo -m' lists"

#define SLOW_FINDING_REMEDY "run again on an idle host; if the value stays there, drain the GPU"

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
