#include "reports/gate/comparison.h"

#include "reports/gate/identity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct comparing {
    struct pool *pool;
    const struct selection *selection;
    struct comparison *comparison;
    bool comparable; /* the same model, and neither GPU was shared */
};

static void add_obstacle(struct comparing *comparing, const char *name, enum outcome outcome,
                         const char *why)
{
    struct comparison *comparison = comparing->comparison;
    *POOL_APPEND(comparing->pool, comparison->obstacles, comparison->obstacle_count) =
        (struct obstacle){name, outcome, why};
}

static void find_incomparability(struct comparing *comparing)
{
    const struct comparison *comparison = comparing->comparison;
    const char *was = identity_model(comparing->pool, comparison->base);
    const char *now = identity_model(comparing->pool, comparison->fresh);
    if (strcmp(was, now) != 0)
        add_obstacle(comparing, "model", OUTCOME_UNDECIDED,
                     pool_printf(comparing->pool,
                                 "different models are not comparable: %s against %s", was, now));
    if (comparison->base->run.shared_gpu)
        add_obstacle(comparing, "base.exclusive", OUTCOME_UNDECIDED,
                     "another process shared the GPU during the base run");
    if (comparison->fresh->run.shared_gpu)
        add_obstacle(comparing, "new.exclusive", OUTCOME_UNDECIDED,
                     "another process shared the GPU during the new run");
    comparing->comparable = comparison->obstacle_count == 0;
}

static bool has_findings_of(const struct result *result, const char *probe)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (strcmp(result->findings[i].probe, probe) == 0 && finding_is_sound(&result->findings[i]))
            return true;
    return false;
}

/* "probe NAME failed: why", or NULL if it ran well. */
static const char *probe_trouble(struct pool *pool, const struct result *result, const char *name)
{
    const struct probe_result *probe = result_probe(result, name);
    if (!probe)
        return pool_printf(pool, "probe %s was not run", name);
    if (probe->status == STATUS_OK)
        return NULL;
    return pool_printf(pool, "probe %s %s: %s", name,
                       probe->status == STATUS_FAILED ? "failed" : "was skipped",
                       text_or(probe->reason, "no reason given"));
}

static void find_unfinished_work(struct comparing *comparing)
{
    const struct result *base = comparing->comparison->base;
    const struct result *fresh = comparing->comparison->fresh;
    if (!base->run.complete)
        add_obstacle(comparing, "base.complete", OUTCOME_UNDECIDED, "the base run is incomplete");
    if (!fresh->run.complete)
        add_obstacle(comparing, "new.complete", OUTCOME_FAILED, "the new run is incomplete");
    for (size_t i = 0; i < fresh->probe_count; i++) {
        const char *name = fresh->probes[i].name;
        if (fresh->probes[i].status == STATUS_FAILED && !has_findings_of(base, name) &&
            selection_has_probe(comparing->selection, fresh, name))
            add_obstacle(comparing, name, OUTCOME_FAILED,
                         probe_trouble(comparing->pool, fresh, name));
    }
}

/* Why the two were not measured alike, or NULL. */
static const char *method_mismatch(const struct comparing *comparing,
                                   const struct comparison_row *row)
{
    struct pool *pool = comparing->pool;
    const struct result *fresh = comparing->comparison->fresh;
    const struct finding *counterpart = row->fresh ? row->fresh : row->base;
    if (!row->fresh && !result_probe(fresh, counterpart->probe))
        return NULL;
    const char *was = identity_finding_method(pool, comparing->comparison->base, row->base);
    const char *now = identity_finding_method(pool, fresh, counterpart);
    return strcmp(was, now) == 0 ? NULL : pool_printf(pool, "was %s; now %s", was, now);
}

/* For a row whose base is sound. */
static enum grade grade_against_base(const struct comparing *comparing, struct comparison_row *row)
{
    const struct comparison *comparison = comparing->comparison;
    const struct finding *base = row->base;
    double tolerance = selection_tolerance(comparing->selection, base, comparison->same_card);
    const char *trouble = probe_trouble(comparing->pool, comparison->fresh, base->probe);
    const struct probe_result *probe = result_probe(comparison->fresh, base->probe);
    if (probe && probe->status == STATUS_FAILED) {
        row->why = trouble;
        return GRADE_FAILED;
    }
    if ((row->why = method_mismatch(comparing, row)))
        return isnan(tolerance) ? GRADE_INFORMATIVE : GRADE_NOT_COMPARABLE;
    if (!finding_is_sound(row->fresh)) {
        row->why = text_or(row->fresh ? row->fresh->reason : NULL, trouble);
        return isnan(tolerance) && !trouble ? GRADE_INFORMATIVE : GRADE_MISSING;
    }
    if (isnan(tolerance))
        return GRADE_INFORMATIVE;
    double noise = hypot(rule_half_width(base), rule_half_width(row->fresh));
    row->noise = noise > 0 ? noise / fabs(base->estimate.value) : 0;
    row->allowance = rule_allowance(base, tolerance);
    return rule_grade(row->loss, row->noise, row->allowance, base->source);
}

static enum grade grade_row(const struct comparing *comparing, struct comparison_row *row)
{
    const struct finding *base = row->base;
    const struct finding *fresh = row->fresh;
    bool valued = finding_is_sound(fresh) || finding_has_failed(fresh);
    if (!valued && !finding_is_sound(base) && !finding_has_failed(base))
        return GRADE_UNDETERMINED;
    if (!comparing->comparable)
        return GRADE_NOT_COMPARABLE;
    if (finding_has_failed(fresh)) {
        row->why = fresh->reason;
        return GRADE_FAILED;
    }
    if (finding_has_failed(base)) {
        row->why = pool_printf(comparing->pool, "failed in the base: %s", base->reason);
        return GRADE_NOT_COMPARABLE;
    }
    return finding_is_sound(base) ? grade_against_base(comparing, row) : GRADE_NEW;
}

static void add_row(struct comparing *comparing, const struct finding *base,
                    const struct finding *fresh)
{
    const struct finding *either = base ? base : fresh;
    if (!selection_has_finding(comparing->selection, either))
        return;
    struct comparison *comparison = comparing->comparison;
    struct comparison_row *row =
        POOL_APPEND(comparing->pool, comparison->rows, comparison->row_count);
    *row = (struct comparison_row){either->id,  base,         fresh,           .change = NAN,
                                   .loss = NAN, .noise = NAN, .allowance = NAN};
    if (base && fresh && strcmp(base->unit, fresh->unit) == 0) {
        row->change = rule_change(base->estimate.value, fresh->estimate.value);
        row->loss = rule_loss(row->change, base->better);
    }
    row->grade = grade_row(comparing, row);
}

static int worst_first(const void *left, const void *right)
{
    const struct comparison_row *a = left;
    const struct comparison_row *b = right;
    if (a->grade != b->grade)
        return a->grade < b->grade ? -1 : 1;
    double first = isnan(a->loss) ? -INFINITY : a->loss;
    double second = isnan(b->loss) ? -INFINITY : b->loss;
    return first != second ? (first < second) - (first > second) : strcmp(a->id, b->id);
}

struct comparison comparison_make(struct pool *pool, const struct result *base,
                                  const struct result *fresh, const struct selection *selection)
{
    struct comparison comparison = {base, fresh, .same_card = identity_same_card(base, fresh)};
    struct comparing comparing = {pool, selection, &comparison, true};
    find_incomparability(&comparing);
    find_unfinished_work(&comparing);
    for (size_t i = 0; i < base->finding_count; i++)
        add_row(&comparing, &base->findings[i], result_finding(fresh, base->findings[i].id));
    for (size_t i = 0; i < fresh->finding_count; i++)
        if (!result_finding(base, fresh->findings[i].id))
            add_row(&comparing, NULL, &fresh->findings[i]);

    bool judged = false;
    for (size_t i = 0; i < comparison.row_count; i++)
        judged |= grade_outcome(comparison.rows[i].grade) != OUTCOME_UNJUDGED;
    if (!judged)
        add_obstacle(&comparing, "findings", OUTCOME_UNDECIDED,
                     "there is nothing to judge: no chosen finding of the base has a value and a "
                     "tolerance");
    if (comparison.rows)
        qsort(comparison.rows, comparison.row_count, sizeof *comparison.rows, worst_first);
    return comparison;
}
