/* Many GPUs, each judged against the median of its model. */
#pragma once

#include "reports/gate/rule.h"
#include "reports/gate/selection.h"

/* Something that keeps one GPU from passing. */
struct fleet_fault {
    const char *name; /* a finding's id, or a health check */
    enum outcome outcome;
    const char *message;
    double value, median; /* NaN but for an outlier */
};

/* One file. */
struct fleet_member {
    const char *path, *host, *uuid; /* the last two may be NULL */
    size_t model;                   /* an index, or SIZE_MAX for a file that could not be read */
    struct fleet_fault *faults;
    size_t fault_count;
};

struct fleet_sample {
    uint32_t member;
    bool outlier;
    double value, half_width; /* the value is NaN where it was not determined */
};

/* One finding, measured by one method, over the GPUs of one model. */
struct fleet_column {
    struct finding finding; /* its names, unit, direction, source and tolerances */
    const char *method;
    struct fleet_sample *samples; /* by rising member */
    size_t sample_count;
    /* fleet_judge sets these. The column is shown if it was chosen and most GPUs use its method. */
    bool shown;
    double lowest, median, highest, allowance;
};

struct fleet_model {
    const char *name;
    uint32_t *members; /* those whose figures count, rising */
    size_t member_count;
    struct fleet_column *columns;
    size_t column_count;
    json_t *column_index; /* id to method to index */
};

/* Zero all but the pool and the selection, add each file, then judge. */
struct fleet {
    struct pool *pool;
    struct selection selection;
    struct fleet_member *members;
    size_t member_count;
    struct fleet_model *models;
    size_t model_count;
};

/* Keeps a few bytes of each finding, so the result may be freed afterwards; but not its path. */
void fleet_add(struct fleet *fleet, const struct result *result);
void fleet_add_unreadable(struct fleet *fleet, const char *path, const char *why);
void fleet_judge(struct fleet *fleet);

struct verdict fleet_verdict(const struct fleet *fleet);

void fleet_add_fault(struct fleet *fleet, size_t member, struct fleet_fault fault);
