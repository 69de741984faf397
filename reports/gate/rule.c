#include "reports/gate/rule.h"

#include <math.h>

/* A few runs seldom show the whole spread. Much more would let a halved link pass among host
 * transfers that jump by a quarter. */
static const double spread_margin = 1.5;
/* How far past twice its allowance a loss may be hidden by noise before nothing is decided. */
static const double hidden_loss_margin = 0.05;
/* Files hold seven digits, so a change of exactly the tolerance may come out a little above it. */
static const double rounding = 1e-6;

static const struct {
    const char *name;
    enum outcome outcome;
} grades[] = {
    [GRADE_REGRESSED] = {"regressed", OUTCOME_FAILED},
    [GRADE_FAILED] = {"failed", OUTCOME_FAILED},
    [GRADE_MISSING] = {"missing", OUTCOME_FAILED},
    [GRADE_NOISY] = {"too noisy", OUTCOME_UNDECIDED},
    [GRADE_NOT_COMPARABLE] = {"not comparable", OUTCOME_UNDECIDED},
    [GRADE_IMPROVED] = {"improved", OUTCOME_PASSED},
    [GRADE_UNCHANGED] = {"ok", OUTCOME_PASSED},
    [GRADE_INFORMATIVE] = {"informative", OUTCOME_UNJUDGED},
    [GRADE_NEW] = {"new", OUTCOME_UNJUDGED},
    [GRADE_UNDETERMINED] = {"undetermined", OUTCOME_UNJUDGED},
};

const char *grade_name(enum grade grade)
{
    return grades[grade].name;
}

enum outcome grade_outcome(enum grade grade)
{
    return grades[grade].outcome;
}

double rule_change(double base, double value)
{
    return value == base ? 0 : (value - base) / fabs(base);
}

double rule_loss(double change, enum better better)
{
    return better == BETTER_HIGHER ? -change : better == BETTER_LOWER ? change : fabs(change);
}

double rule_tolerance(const struct finding *finding, bool same_card)
{
    struct tolerance tolerance = finding->tolerance;
    return same_card ? tolerance.same_card : tolerance.other_card;
}

double rule_allowance(const struct finding *base, double tolerance)
{
    if (base->run_value_count == 0 || isnan(tolerance))
        return tolerance;
    struct estimate runs = base->estimate;
    double spread = fmax(rule_loss(rule_change(runs.value, runs.low), base->better),
                         rule_loss(rule_change(runs.value, runs.high), base->better));
    return isfinite(spread) ? fmax(tolerance, spread_margin * spread) : tolerance;
}

double rule_half_width(const struct finding *finding)
{
    double width = fabs(finding->estimate.high - finding->estimate.low);
    return finding->run_value_count || isnan(width) ? 0 : width / 2;
}

enum grade rule_grade(double loss, double noise, double allowance, enum source source)
{
    if (loss > allowance + rounding)
        return noise >= loss && isfinite(loss) ? GRADE_NOISY : GRADE_REGRESSED;
    /* An inferred figure's interval is the step of its sweep, which is as wide in the best run. */
    if (source != SOURCE_INFERRED && loss + noise > 2 * allowance + hidden_loss_margin)
        return GRADE_NOISY;
    return -loss > allowance + rounding && -loss > noise ? GRADE_IMPROVED : GRADE_UNCHANGED;
}
