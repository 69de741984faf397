#include "reports/gate/compare/comparison.h"

#include "reports/base/units.h"
#include "reports/result/identity.h"
#include "reports/result/write.h"

#include <math.h>

/* A table for people that needs no attention still shows this many of the worst changes. */
enum { WORST_PASSES_SHOWN = 5 };

static double value_of(const struct finding *finding)
{
    return finding ? finding->estimate.value : NAN;
}

static const char *value_text(struct pool *pool, const struct finding *finding)
{
    return finding ? pool_printf(pool, "%s", units_format(value_of(finding), finding->unit).text)
                   : "-";
}

static const char *remark(struct pool *pool, const struct comparison_row *row)
{
    const char *grade = grade_name(row->grade);
    if (row->grade == GRADE_NOISY)
        return pool_printf(pool, "%s: the change is known only to +-%.3g%%", grade,
                           100 * row->noise);
    const char *why =
        text_or(row->why, rule_clock_remark(pool, row->change, row->change_beyond_clock));
    return why ? pool_printf(pool, "%s: %s", grade, why) : grade;
}

/* NULL where the grade passes. */
static const char *next_step(enum grade grade)
{
    switch (grade) {
    case GRADE_REGRESSED:
        return "regressed: run again on an idle host. If the loss stays, suspect what is listed as "
               "differing; if it is expected, record a new base.";
    case GRADE_FAILED:
        return "failed: run the finding's probe again, and look for Xid errors in the kernel log.";
    case GRADE_MISSING:
        return "missing: run the same probes as the base did, or choose findings with --only.";
    case GRADE_NOISY:
        return "too noisy: run again when the device and the host are idle.";
    case GRADE_NOT_COMPARABLE:
        return "not comparable: record a new base with this version and these settings, or leave "
               "these findings out with --ignore.";
    case GRADE_NO_BASE:
        return "no base value: record a new base, or leave these findings out with --ignore.";
    default:
        return NULL;
    }
}

static json_t *row_json(const struct comparison_row *row)
{
    const struct finding *either = row->base ? row->base : row->fresh;
    return json_pack("{ss ss ss so so so so so so}", "grade", grade_name(row->grade), "unit",
                     either->unit, "better", better_names[either->better], "base",
                     number_to_json(value_of(row->base)), "new",
                     number_to_json(value_of(row->fresh)), "change", number_to_json(row->change),
                     "change_beyond_clock", number_to_json(row->change_beyond_clock), "noise",
                     number_to_json(row->noise), "allowed", number_to_json(row->allowance));
}

static void add_row(struct verdict *verdict, struct pool *pool, const struct comparison_row *row,
                    struct table *table)
{
    const char *was = value_text(pool, row->base);
    const char *now = value_text(pool, row->fresh);
    const char *change = verdict_change(pool, row->change);
    const char *allowed =
        isnan(row->allowance) ? "" : pool_printf(pool, "%.3g%%", 100 * row->allowance);
    const char *said = remark(pool, row);
    table_add_cells(table, pool, (const char *const[]){row->id, was, now, change, allowed, said});

    const char *message = pool_printf(pool, "%s -> %s", was, now);
    if (*allowed)
        message = pool_printf(pool, "%s (%s, %s allowed)", message, change, allowed);
    verdict_add_case(verdict, pool,
                     (struct verdict_case){row->id, grade_outcome(row->grade),
                                           pool_printf(pool, "%s, %s", message, said),
                                           pool_keep(pool, row_json(row))});
}

static void add_rows(struct verdict *verdict, struct pool *pool,
                     const struct comparison *comparison, bool all)
{
    static const char *const heading[] = {"Finding", "Base", "New", "Change", "Allowed", "Verdict"};
    verdict->table = verdict->folded = (struct table){.alignment = "lrrrrl"};
    table_add_cells(&verdict->table, pool, heading);
    table_add_cells(&verdict->folded, pool, heading);
    size_t passes = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        const struct comparison_row *row = &comparison->rows[i];
        bool shown = all || row->grade < GRADE_UNCHANGED ||
                     (row->grade == GRADE_UNCHANGED && passes++ < WORST_PASSES_SHOWN);
        add_row(verdict, pool, row, shown ? &verdict->table : &verdict->folded);
        /* Where no finding could be compared, an obstacle has said what to do. */
        if (next_step(row->grade) && (row->grade != GRADE_NOT_COMPARABLE || row->why))
            verdict_advise(verdict, pool, next_step(row->grade));
    }
}

/* `verdict` holds the obstacles, and no finding yet. */
static const char *summary(struct pool *pool, const struct verdict *verdict,
                           const struct comparison *comparison)
{
    struct text_list parts = verdict_troubles(verdict, pool);
    struct text_list counts = {0};
    const struct comparison_row *rows = comparison->rows;
    for (size_t first = 0, end = 0; first < comparison->row_count; first = end) {
        while (end < comparison->row_count && rows[end].grade == rows[first].grade)
            end++;
        text_list_add(&counts, pool, "%zu %s", end - first, grade_name(rows[first].grade));
    }
    if (counts.count)
        text_list_add(&parts, pool, "of %s, %s",
                      verdict_count(pool, comparison->row_count, "finding"),
                      text_list_join(&counts, pool, ", "));
    return text_list_join(&parts, pool, "; ");
}

static json_t *note_differences(struct verdict *verdict, struct pool *pool,
                                const struct comparison *comparison)
{
    size_t count;
    const struct difference *differences =
        identity_differences(pool, comparison->base, comparison->fresh, &count);
    json_t *list = json_array();
    for (const struct difference *next = differences; next < differences + count; next++) {
        text_list_add(&verdict->notes, pool, "Differs: %s %s -> %s", next->fact, next->base,
                      next->fresh);
        json_array_append_new(list, json_pack("{ss ss ss}", "fact", next->fact, "base", next->base,
                                              "new", next->fresh));
    }
    return list;
}

struct verdict comparison_verdict(struct pool *pool, const struct comparison *comparison, bool all)
{
    static const char *const labels[] = {[OUTCOME_WARNING] = "Warning",
                                         [OUTCOME_UNDECIDED] = "Undecided",
                                         [OUTCOME_FAILED] = "Fault"};
    struct verdict verdict = {.command = "compare"};
    text_list_add(&verdict.notes, pool, "Base: %s", identity_describe(pool, comparison->base));
    text_list_add(&verdict.notes, pool, "New:  %s", identity_describe(pool, comparison->fresh));
    text_list_add(&verdict.notes, pool, "Tolerances: for %s",
                  comparison->same_card ? "the same card" : "another card");
    json_t *differences = note_differences(&verdict, pool, comparison);
    verdict.subject =
        pool_keep(pool, json_pack("{so so sb so}", "base", identity_json(pool, comparison->base),
                                  "new", identity_json(pool, comparison->fresh), "same_card",
                                  comparison->same_card, "differences", differences));
    for (size_t i = 0; i < comparison->obstacle_count; i++) {
        const struct obstacle *obstacle = &comparison->obstacles[i];
        verdict_add_case(
            &verdict, pool,
            (struct verdict_case){obstacle->name, obstacle->outcome, obstacle->why, NULL});
        text_list_add(&verdict.notes, pool, "%s (%s): %s", labels[obstacle->outcome],
                      obstacle->name, obstacle->why);
        verdict_advise(&verdict, pool, obstacle->next_step);
    }
    verdict.summary = summary(pool, &verdict, comparison);
    add_rows(&verdict, pool, comparison, all);
    return verdict;
}
