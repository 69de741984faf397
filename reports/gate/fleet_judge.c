#include "reports/gate/fleet.h"

#include "reports/base/units.h"

#include <math.h>
#include <string.h>

/* Among thousands of healthy cards a few lie past a tolerance that suits a pair, so a fleet that is
 * large enough to know its own scatter is allowed four standard deviations. The cap keeps a fleet
 * with many bad cards from excusing them. */
enum { LEAST_FOR_SCATTER = 10 };
static const double scatter_mads = 6;
static const double most_widening = 0.05;

/* Of an even count, the better of the middle two: of two cards, the worse is then the outlier. */
static double better_median(const double *sorted, size_t count, enum better better)
{
    return sorted[better == BETTER_HIGHER ? count / 2 : (count - 1) / 2];
}

/* Returns how many of the samples have a value. */
static size_t summarize(const struct fleet *fleet, struct fleet_column *column)
{
    struct pool scratch = {0};
    double *values = pool_alloc(&scratch, column->sample_count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < column->sample_count; i++)
        if (!isnan(column->samples[i].value))
            values[count++] = column->samples[i].value;
    if (count) {
        statistics_median(values, count);
        column->lowest = values[0];
        column->highest = values[count - 1];
        column->median = better_median(values, count, column->finding.better);
        double tolerance = selection_tolerance(&fleet->selection, &column->finding, false);
        double scatter = scatter_mads * statistics_mad(values, count) / fabs(column->median);
        bool widened = count >= LEAST_FOR_SCATTER && scatter > tolerance;
        column->allowance = widened ? fmin(scatter, tolerance + most_widening) : tolerance;
    }
    pool_free(&scratch);
    return count;
}

static void judge_sample(struct fleet *fleet, const struct fleet_column *column,
                         struct fleet_sample *sample)
{
    const struct finding *finding = &column->finding;
    double change = rule_change(column->median, sample->value);
    double noise = sample->half_width > 0 ? sample->half_width / fabs(column->median) : 0;
    enum grade grade =
        rule_grade(rule_loss(change, finding->better), noise, column->allowance, finding->source);
    if (grade_outcome(grade) == OUTCOME_PASSED)
        return;
    sample->outlier = grade == GRADE_REGRESSED;
    const char *message = pool_printf(
        fleet->pool, "%s%s is %s from the median of %s (%.3g%% allowed)",
        sample->outlier ? "" : "too noisy: ", units_format(sample->value, finding->unit).text,
        verdict_change(fleet->pool, change), units_format(column->median, finding->unit).text,
        100 * column->allowance);
    fleet_add_fault(fleet, sample->member,
                    (struct fleet_fault){finding->id, grade_outcome(grade), message, sample->value,
                                         column->median});
}

static struct fleet_column *column_at(const struct fleet_model *model, void *method)
{
    return &model->columns[json_integer_value(json_object_iter_value(method))];
}

static struct fleet_column *commonest_method(const struct fleet_model *model, json_t *methods)
{
    struct fleet_column *commonest = column_at(model, json_object_iter(methods));
    for (void *next = json_object_iter(methods); next; next = json_object_iter_next(methods, next))
        if (column_at(model, next)->sample_count > commonest->sample_count)
            commonest = column_at(model, next);
    return commonest;
}

/* Marks each member that has a value, or has the finding by another method, in `accounted`. */
static void judge_column(struct fleet *fleet, struct fleet_column *column,
                         const struct fleet_column *commonest, bool *accounted)
{
    const char *mismatch = pool_printf(fleet->pool, "not comparable: %s; the others have %s",
                                       column->method, commonest->method);
    for (size_t i = 0; i < column->sample_count; i++) {
        struct fleet_sample *sample = &column->samples[i];
        accounted[sample->member] = column != commonest || !isnan(sample->value);
        if (column != commonest)
            fleet_add_fault(
                fleet, sample->member,
                (struct fleet_fault){column->finding.id, OUTCOME_UNDECIDED, mismatch, NAN, NAN});
        else if (!isnan(sample->value))
            judge_sample(fleet, column, sample);
    }
}

static bool has_fault(const struct fleet_member *member, const char *name)
{
    for (size_t i = 0; i < member->fault_count; i++)
        if (strcmp(member->faults[i].name, name) == 0)
            return true;
    return false;
}

static void judge_finding(struct fleet *fleet, const struct fleet_model *model, json_t *methods)
{
    struct fleet_column *commonest = commonest_method(model, methods);
    if (!selection_has_finding(&fleet->selection, &commonest->finding))
        return;
    size_t valued = summarize(fleet, commonest);
    commonest->shown = valued > 0;
    if (!commonest->shown || isnan(commonest->allowance) || model->member_count < 2)
        return;

    struct pool scratch = {0};
    bool *accounted = pool_alloc(&scratch, fleet->member_count, sizeof *accounted);
    for (void *next = json_object_iter(methods); next; next = json_object_iter_next(methods, next))
        judge_column(fleet, column_at(model, next), commonest, accounted);
    /* A finding is expected of every GPU once half of them have it. */
    const char *id = commonest->finding.id;
    for (size_t i = 0; 2 * valued >= model->member_count && i < model->member_count; i++)
        if (!accounted[model->members[i]] && !has_fault(&fleet->members[model->members[i]], id))
            fleet_add_fault(fleet, model->members[i],
                            (struct fleet_fault){id, OUTCOME_FAILED, "missing", NAN, NAN});
    pool_free(&scratch);
}

void fleet_judge(struct fleet *fleet)
{
    for (size_t i = 0; i < fleet->model_count; i++) {
        json_t *index = fleet->models[i].column_index;
        for (void *next = json_object_iter(index); next; next = json_object_iter_next(index, next))
            judge_finding(fleet, &fleet->models[i], json_object_iter_value(next));
    }
}
