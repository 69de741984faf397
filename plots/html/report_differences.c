#include "plots/html/report.h"
#include "plots/html/report_parts.h"
#include "plots/parts/captions.h"
#include "reports/gate/rule.h"
#include "reports/result/identity.h"
#include "reports/summary/levels.h"
#include "reports/summary/ratios.h"

#include <stdlib.h>

enum { LEVEL_ROWS_SHOWN = 24, DEVICE_ROWS_SHOWN = 7, HOST_ROWS_SHOWN = 3 };

/* The least tolerance of a finding that the gates do not judge between two runs. */
static const double tolerance_if_informative = 0.03;

/* One finding, with each run held against the first. */
struct contrast {
    const json_t *places;
    const struct finding *base; /* the first run's */
    double distance;            /* the largest |log ratio| of the runs that differ; else 0 */
    bool differs, compared, other_method;
};

struct contrasts {
    struct contrast *items;
    size_t count;
};

/* Every finding is in one of these. */
struct groups {
    struct contrasts device, host; /* those that differ */
    struct contrasts same, other_method;
    size_t uncompared;
};

/* A run and the first one, as `compare` would take them. */
struct pair {
    const struct result *base, *run;
    bool same_card, same_model, same_clock;
};

/* A noisy change counts only if it is beyond the allowance, and the gates judge the finding. */
static bool is_within(const struct finding *base, struct observation was, struct observation now,
                      double tolerance)
{
    double unjudged = fmax(tolerance_if_informative, rule_tolerance(base, true));
    double allowance = rule_allowance(base, isnan(tolerance) ? unjudged : tolerance);
    struct judgement judged = rule_judge(base, was, now, allowance);
    return judged.grade == GRADE_UNCHANGED ||
           (judged.grade == GRADE_NOISY && (isnan(tolerance) || fabs(judged.change) <= allowance));
}

/* By the rule of `compare`, in either direction. The SM clock excuses a change only while it is
 * itself the same, since a reader would not call half the bandwidth the same. */
static bool are_the_same(struct pair pair, const struct finding *base,
                         const struct finding *finding, double ratio)
{
    double tolerance = rule_tolerance(base, pair.same_card);
    struct observation was = rule_observe(pair.base, base);
    struct observation now = finding_is_in(base, finding->unit)
                                 ? rule_observe(pair.run, finding)
                                 : rule_exactly(ratio * was.value, NAN);
    struct observation unclocked = now;
    unclocked.clock = sm_clock_steady(NAN);
    return is_within(base, was, now, tolerance) &&
           (pair.same_clock || is_within(base, was, unclocked, tolerance));
}

static struct pair pair_of(struct pool *pool, const struct result *base, const struct result *run)
{
    struct pair pair = {
        base, run, .same_card = json_is_true(json_object_get(run->device, REPORT_SAME_CARD_FACT)),
        .same_model = strcmp(identity_model(pool, base), identity_model(pool, run)) == 0};
    const struct finding *was = result_finding(base, SM_CLOCK_ID);
    const struct finding *now = result_finding(run, SM_CLOCK_ID);
    pair.same_clock = was && now && are_the_same(pair, was, now, NAN);
    return pair;
}

/* Whether a judged finding is gone. That counts only within a model: another may lack the feature.
 */
static bool is_lost(struct pair pair, const struct finding *base, const struct finding *finding)
{
    return pair.same_model && rule_can_judge(base) && !rule_can_judge(finding) &&
           !isnan(rule_tolerance(base, pair.same_card));
}

static struct contrast contrast_of(const struct overlay *overlay, const struct pair *pairs,
                                   const json_t *places)
{
    const struct result *results = overlay->results;
    struct contrast contrast = {places, ratios_finding(places, results, 0)};
    for (size_t run = 1; contrast.base && run < overlay->count; run++) {
        const struct finding *finding = ratios_finding(places, results, run);
        struct ratio ratio = ratios_between(results, contrast.base, &results[run], finding);
        contrast.other_method |= ratio.kind == RATIO_OTHER_METHOD;
        contrast.compared |= ratio.kind == RATIO_SOUND;
        contrast.differs |= is_lost(pairs[run], contrast.base, finding);
        if (ratio.kind == RATIO_SOUND &&
            !are_the_same(pairs[run], contrast.base, finding, ratio.value)) {
            contrast.differs = true;
            contrast.distance =
                fmax(contrast.distance, ratio.value > 0 ? fabs(log(ratio.value)) : HUGE_VAL);
        }
    }
    return contrast;
}

static struct groups group_findings(const struct report *report)
{
    const struct overlay *overlay = &report->overlay;
    struct pair *pairs = pool_alloc(report->pool, overlay->count, sizeof *pairs);
    for (size_t run = 1; run < overlay->count; run++)
        pairs[run] = pair_of(report->pool, overlay->results, &overlay->results[run]);
    struct groups groups = {0};
    for (void *at = json_object_iter(report->findings); at;
         at = json_object_iter_next(report->findings, at)) {
        struct contrast contrast = contrast_of(overlay, pairs, json_object_iter_value(at));
        struct contrasts *group = NULL;
        if (contrast.differs)
            group = traits_depend_on_host(&contrast.base->traits) ? &groups.host : &groups.device;
        else if (contrast.other_method)
            group = &groups.other_method;
        else if (contrast.compared)
            group = &groups.same;
        if (group)
            *POOL_APPEND(report->pool, group->items, group->count) = contrast;
        groups.uncompared += !group;
    }
    return groups;
}

static int furthest_first(const void *left, const void *right)
{
    const struct contrast *a = left;
    const struct contrast *b = right;
    if (a->distance != b->distance)
        return a->distance > b->distance ? -1 : 1;
    return (a->base > b->base) - (a->base < b->base);
}

static const char *value_cell(const struct report *report, const json_t *places, size_t run)
{
    struct pool *pool = report->pool;
    const struct result *results = report->overlay.results;
    const struct finding *finding = ratios_finding(places, results, run);
    if (ratios_mix_units(places, results))
        finding = ratios_converted(&results[run], finding, pool);
    return finding_is_sound(finding)
               ? caption_measured(pool, finding->estimate.value, finding->unit)
               : "-";
}

static void add_row(const struct report *report, struct table *table, struct contrast contrast)
{
    struct pool *pool = report->pool;
    const struct result *results = report->overlay.results;
    struct text_list *row = table_add_row(table, pool);
    text_list_add(row, pool, "%s", text_or(contrast.base->title, contrast.base->id));
    text_list_add(row, pool, "%s", value_cell(report, contrast.places, 0));
    for (size_t run = 1; run < report->overlay.count; run++) {
        const struct finding *finding = ratios_finding(contrast.places, results, run);
        struct ratio ratio = ratios_between(results, contrast.base, &results[run], finding);
        if (ratios_have_room(report->overlay.count))
            text_list_add(row, pool, "%s", value_cell(report, contrast.places, run));
        text_list_add(row, pool, "%s%s", ratios_text(ratio, pool),
                      ratio.kind == RATIO_SOUND ? "×" : "");
    }
}

static void write_table(const struct report *report, const struct contrast *rows, size_t count)
{
    const struct overlay *overlay = &report->overlay;
    struct table table = ratios_heading(overlay->names, overlay->count,
                                        ratios_have_room(overlay->count), report->pool);
    for (size_t i = 0; i < count; i++)
        add_row(report, &table, rows[i]);
    table_print_html(report->page.out, &table, report->pool);
}

/* The first `shown` rows stand open, and the rest are folded. */
static void write_ranked(const struct report *report, struct contrasts group,
                         int (*order)(const void *, const void *), size_t shown)
{
    if (!group.count)
        return;
    qsort(group.items, group.count, sizeof *group.items, order);
    write_table(report, group.items, smaller(group.count, shown));
    if (group.count <= shown)
        return;
    page_fold_open(&report->page, pool_printf(report->pool, "%zu more", group.count - shown));
    write_table(report, group.items + shown, group.count - shown);
    page_fold_close(&report->page);
}

static bool is_speed_of_a_level(const struct finding *finding)
{
    enum finding_role role = finding->traits.role;
    return finding->traits.level.name && !traits_depend_on_host(&finding->traits) &&
           (role == FINDING_LATENCY || role == FINDING_READ_BANDWIDTH ||
            role == FINDING_WRITE_BANDWIDTH);
}

static int outermost_first(const void *left, const void *right)
{
    const struct finding *a = ((const struct contrast *)left)->base;
    const struct finding *b = ((const struct contrast *)right)->base;
    if (a->traits.level.rank != b->traits.level.rank)
        return a->traits.level.rank > b->traits.level.rank ? -1 : 1;
    if (a->traits.role != b->traits.role)
        return a->traits.role > b->traits.role ? 1 : -1;
    return (a > b) - (a < b);
}

/* The latencies and bandwidths of the device's levels, whether they differ or not. */
static void write_levels(const struct report *report)
{
    struct contrasts levels = {0};
    for (void *at = json_object_iter(report->findings); at;
         at = json_object_iter_next(report->findings, at)) {
        const json_t *places = json_object_iter_value(at);
        const struct finding *base = ratios_finding(places, report->overlay.results, 0);
        if (finding_has_value(base) && is_speed_of_a_level(base))
            *POOL_APPEND(report->pool, levels.items, levels.count) =
                (struct contrast){places, base};
    }
    if (!levels.count)
        return;
    page_card_open(&report->page, "levels", "Latency and bandwidth of each level");
    write_ranked(report, levels, outermost_first, LEVEL_ROWS_SHOWN);
    page_card_close(&report->page);
}

static bool has_level(struct contrasts group, const char *name)
{
    for (size_t i = 0; i < group.count; i++)
        if (strcmp(text_or(group.items[i].base->traits.level.name, ""), name) == 0)
            return true;
    return false;
}

static const char *line_of_the_same(const struct report *report, const struct groups *groups)
{
    struct pool *pool = report->pool;
    struct levels levels = levels_of_runs(report->overlay.results, 1, pool);
    struct text_list names = {0};
    for (size_t i = 0; i < levels.count; i++) {
        const char *name = levels.items[i].name;
        if (levels.items[i].place != PLACE_HOST && has_level(groups->same, name) &&
            !has_level(groups->device, name) && !has_level(groups->other_method, name))
            text_list_add(&names, pool, "%s", name);
    }
    return pool_printf(pool, "The same, within their tolerances: %s%s%s.",
                       verdict_count(pool, groups->same.count, "finding"),
                       names.count ? ", among them the sizes and speeds of " : "",
                       text_list_join(&names, pool, ", "));
}

static void write_the_rest(const struct report *report, const struct groups *groups)
{
    const struct page *page = &report->page;
    struct pool *pool = report->pool;
    if (groups->same.count)
        page_element(page, "p", "found", line_of_the_same(report, groups));
    if (groups->other_method.count) {
        page_fold_open(page,
                       pool_printf(pool, "Measured by another method, so not compared: %s",
                                   verdict_count(pool, groups->other_method.count, "finding")));
        write_table(report, groups->other_method.items, groups->other_method.count);
        page_fold_close(page);
    }
    if (groups->uncompared)
        page_element(page, "p", "small",
                     pool_printf(pool, "No ratio, because a value is missing, failed or zero: %s.",
                                 verdict_count(pool, groups->uncompared, "finding")));
}

/* The gates judge the SM clock as one more finding. */
static struct report with_sm_clocks(const struct report *report)
{
    size_t count = report->overlay.count;
    struct result *results = pool_alloc(report->pool, count, sizeof *results);
    for (size_t run = 0; run < count; run++)
        results[run] = result_with_sm_clock(report->pool, &report->overlay.results[run]);
    struct report clocked = *report;
    clocked.overlay.results = results;
    clocked.findings = ratios_index(results, count, report->pool);
    return clocked;
}

static void write_cards(const struct report *report)
{
    const struct page *page = &report->page;
    struct groups groups = group_findings(report);
    page_card_open(
        page, "differences",
        groups.device.count
            ? pool_printf(report->pool, "What differs most from %s", report->overlay.names[0])
        : groups.same.count
            ? pool_printf(report->pool, "No compared finding of the %s differs", report->words.noun)
            : pool_printf(report->pool, "No finding of the %s can be compared",
                          report->words.noun));
    write_ranked(report, groups.device, furthest_first, DEVICE_ROWS_SHOWN);
    write_the_rest(report, &groups);
    page_card_close(page);
    if (!groups.host.count)
        return;
    page_card_open(page, "host", "What depends on the host");
    page_element(page, "p", "small",
                 pool_printf(report->pool,
                             "These follow the host's processor, memory and link, so they do not "
                             "tell one %s from another.",
                             report->words.noun));
    write_ranked(report, groups.host, furthest_first, HOST_ROWS_SHOWN);
    page_card_close(page);
}

void report_differences(const struct report *report)
{
    struct report clocked = with_sm_clocks(report);
    write_levels(&clocked);
    write_cards(&clocked);
}
