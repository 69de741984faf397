/* The one rule for a sound run on a healthy GPU, which every gate applies. It reads one result: the
 * driver's facts, the findings' bounds and limits, and a reference run of the same model. */
#pragma once

#include "reports/gate/selection.h"
#include "reports/gate/verdict.h"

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

/* The names and groups of the checks that come from no finding; NULL ends the list. */
extern const char *const health_check_names[];

/* `selection` must have met `result`. It is only read, so threads may share it. */
struct health health_judge(struct pool *pool, const struct result *result,
                           const struct selection *selection);
/* The verdict of `check`: the worst of the checks and the coverage. Never OUTCOME_UNJUDGED. */
enum outcome health_outcome(const struct health *health);
/* For verdict_advise: the likely cause and the remedy of a check that is a warning or worse. Checks
 * of one group with one cause give the same text. */
const char *health_next_step(struct pool *pool, const struct health_check *check);

/* Whether the run may stand for healthy cards, as a reference or in a baseline. If not, the failure
 * names the file and its worst check. */
bool health_allows_as_base(const struct result *result, const struct selection *selection,
                           struct failure *failure);

struct verdict health_as_verdict(struct pool *pool, const struct result *result,
                                 const struct health *health);
