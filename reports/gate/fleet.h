/* Many GPUs, each judged by the health rule and against its peers: the other GPUs of its model.
 * docs/fleet.md gives the rule in words. */
#pragma once

#include "reports/gate/rule.h"
#include "reports/gate/selection.h"

/* A warning, or something that keeps a member from passing. */
struct fleet_fault {
    const char *name; /* a finding's id, or a check's name */
    enum outcome outcome;
    const char *message;
    const char *next_step;
    bool blames_file; /* the result is at fault, which is no reason to drain the host */
    bool is_outlier;
    double value, median; /* of an outlier */
};

#define FLEET_NO_MODEL SIZE_MAX

/* One file or, where `path` is NULL, a host that lacks GPUs. Any text may be NULL. */
struct fleet_member {
    const char *path, *label, *host, *uuid, *pci_address;
    size_t model; /* an index; FLEET_NO_MODEL for a host, and for a file that could not be read */
    const char *ecc, *driver;
    double started_s, listed_gpus;
    struct sm_clock clock;
    const char *release;          /* of memstrata */
    const json_t *probe_versions; /* by the probe's name */
    struct fleet_fault *faults;
    size_t fault_count;
    /* Set where the health rule judged too few figures. It counts unless peers judge some. */
    const struct fleet_fault *unjudged;
};

struct fleet_sample {
    uint32_t member;
    bool outlier;
    float below, above; /* how far the interval reaches from `measured` */
    double measured;    /* NaN where it was not determined */
    double value;       /* fleet_judge sets this: `measured`, less what the SM clock explains */
};

/* One finding, measured by one method, over the GPUs of one model. */
struct fleet_column {
    struct finding finding; /* its names, unit, direction, traits and tolerances */
    const char *method;
    struct fleet_sample *samples; /* by rising member */
    size_t sample_count;
    /* fleet_judge sets these. A column is shown if it was chosen and has a value. */
    bool shown;
    double lowest, median, highest, allowance;
};

struct fleet_model {
    const char *name;
    const char *gpu_name; /* as the driver gives it, which namesakes with other SM counts share */
    double sm_count;
    bool is_slice;
    uint32_t *members; /* those whose figures count, rising */
    size_t member_count;
    struct fleet_column *columns;
    size_t column_count;
    json_t *column_index; /* id to method to index */
    double sm_clock_hz;   /* fleet_judge sets this: the members' median */
};

/* Set the first fields and zero the rest, add each file, then judge. */
struct fleet {
    struct pool *pool;
    struct selection selection;
    size_t expected_gpus;  /* on each host; 0 compares a host with its peers */
    double stale_before_s; /* since 1970; 0 compares a result's time with the fleet's */

    struct fleet_member *members;
    size_t member_count;
    struct fleet_model *models;
    size_t model_count;
    json_t *version_sets; /* the members' different probe_versions, so that each is held once */
};

/* Keeps a few bytes of each finding, so the result may be freed afterwards; but not its path. */
void fleet_add(struct fleet *fleet, const struct result *result);
void fleet_add_unreadable(struct fleet *fleet, const char *path, const char *why);
void fleet_judge(struct fleet *fleet);

struct verdict fleet_verdict(const struct fleet *fleet);
/* Cuts the verdict's lists until its Markdown fits in a comment on a pull request. */
void fleet_fit_markdown(struct verdict *verdict, struct pool *pool);

/* The checks that only a fleet has, by the names that --ignore takes; NULL ends the list. */
extern const char *const fleet_check_names[];

/* These two are for fleet.c, fleet_judge.c and fleet_facts.c. */
void fleet_add_fault(struct fleet *fleet, size_t member, struct fleet_fault fault);
/* Finds the cards, hosts and files whose facts differ from their peers'. */
void fleet_judge_facts(struct fleet *fleet);
