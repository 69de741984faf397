/* The rule by which one figure is judged against another. docs/gate.md gives it in words. */
#pragma once

#include "reports/gate/verdict.h"
#include "reports/result/result.h"

#include <math.h>

/* In the order of a report: the worst first. */
enum grade {
    GRADE_REGRESSED,
    GRADE_FAILED, /* the measurement did, such as by passing its physical limit */
    GRADE_MISSING,
    GRADE_NOISY,
    GRADE_NOT_COMPARABLE,
    GRADE_IMPROVED,
    GRADE_UNCHANGED,
    GRADE_INFORMATIVE,
    GRADE_NEW,
    GRADE_UNDETERMINED, /* on both sides */
};

const char *grade_name(enum grade grade);
enum outcome grade_outcome(enum grade grade);

/* From `base` to `value`, as a fraction of `base`. */
double rule_change(double base, double value);
/* How much of a change is for the worse; negative for a gain. */
double rule_loss(double change, enum better better);

/* NaN where the finding is informative. */
double rule_tolerance(const struct finding *finding, bool same_card);
/* `tolerance`, widened where a baseline's runs spread further towards the worse. */
double rule_allowance(const struct finding *base, double tolerance);
/* Half the width of the finding's own interval, in its unit. A baseline has a spread instead. */
double rule_half_width(const struct finding *finding);

/* The three figures are fractions of the base. */
enum grade rule_grade(double loss, double noise, double allowance, enum source source);
