#include "reports/gate/trend/events.h"

#include "reports/base/units.h"
#include "reports/result/identity.h"
#include "reports/result/write.h"

#include <stdlib.h>
#include <string.h>

/* A drift's start is known only to a few runs, so its cause is looked for this far each way. */
enum { DRIFT_START_DOUBT = 3 };

enum trend_weight trend_weight(const struct trend_series *series, const struct trend_change *change)
{
    if (!series->judged)
        return TREND_INFORMATIVE;
    if (change->point.kind == CHANGE_SPIKE)
        return TREND_SPIKE;
    return change->holds && !series->closed ? TREND_HOLDS : TREND_LEVEL;
}

static const struct trend_run *first_run_of(const struct trend_event *event)
{
    return event->series->samples[event->change->point.first].run;
}

const struct trend_run *trend_event_run_before(const struct trend_event *event)
{
    struct change_point point = event->change->point;
    size_t back = smaller(point.first, point.kind == CHANGE_DRIFT ? DRIFT_START_DOUBT : 1);
    return back ? event->series->samples[point.first - back].run : NULL;
}

static const struct trend_run *last_run_of(const struct trend_event *event)
{
    return event->series->samples[event->change->point.last].run;
}

static int in_report_order(const void *left, const void *right)
{
    const struct trend_event *a = left;
    const struct trend_event *b = right;
    double later_s = first_run_of(a)->time_s - first_run_of(b)->time_s;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    if (later_s != 0)
        return (later_s < 0) == (a->weight < TREND_SPIKE) ? -1 : 1;
    if (a->gpu != b->gpu)
        return a->gpu < b->gpu ? -1 : 1;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    return (a->change > b->change) - (a->change < b->change);
}

struct trend_event *trend_events(const struct trend *trend, size_t *count)
{
    struct trend_event *events = NULL;
    *count = 0;
    for (const struct trend_gpu *gpu = trend->gpus; gpu < trend->gpus + trend->gpu_count; gpu++)
        for (size_t i = 0; i < gpu->series_count; i++) {
            const struct trend_series *series = &gpu->series[i];
            for (size_t k = 0; k < series->change_count; k++)
                *POOL_APPEND(trend->pool, events, *count) = (struct trend_event){
                    gpu, series, &series->changes[k], trend_weight(series, &series->changes[k])};
        }
    if (events)
        qsort(events, *count, sizeof *events, in_report_order);
    return events;
}

/* What differs in driver, clocks, build and the like across the change's start. */
static struct difference *differences_of(struct pool *pool, const struct trend_event *event,
                                         size_t *count)
{
    const struct trend_run *before = trend_event_run_before(event);
    *count = 0;
    if (!before)
        return NULL;
    struct change_point point = event->change->point;
    size_t after = smaller(point.first + DRIFT_START_DOUBT - 1, point.last);
    const struct result *was = &before->facts;
    const struct result *now = &event->series->samples[after].run->facts;
    const struct difference *facts = identity_differences(pool, was, now, count);
    struct difference *all = pool_alloc(pool, *count + 1, sizeof *all);
    memcpy(all, facts, *count * sizeof *all);
    /* Nightly builds share a version number. */
    struct difference commit = {"memstrata commit",
                                text_or(fact_text(was->tool, "commit"), "unknown"),
                                text_or(fact_text(now->tool, "commit"), "unknown")};
    if (strcmp(commit.base, commit.fresh) != 0)
        all[(*count)++] = commit;
    return all;
}

static const char *differences_text(struct pool *pool, const struct trend_event *event)
{
    struct pool scratch = {0};
    size_t count;
    const struct difference *differences = differences_of(&scratch, event, &count);
    struct text_list parts = {0};
    for (size_t i = 0; i < count; i++)
        text_list_add(&parts, &scratch, "%s %s -> %s", differences[i].fact, differences[i].base,
                      differences[i].fresh);
    const char *text = text_list_join(&parts, pool, "; ");
    pool_free(&scratch);
    return text;
}

const char *trend_event_text(struct pool *pool, const struct trend_event *event)
{
    enum change_kind kind = event->change->point.kind;
    const char *differences = differences_text(pool, event);
    return pool_printf(pool, "%s of %s %s %s%s", change_kind_names[kind],
                       verdict_change(pool, event->change->change),
                       kind == CHANGE_SPIKE ? "at" : "since",
                       first_run_of(event)->facts.run.started,
                       *differences ? pool_printf(pool, " (%s)", differences) : "");
}

json_t *trend_event_json(const struct trend *trend, const struct trend_event *event)
{
    struct pool scratch = {0};
    size_t count;
    const struct difference *differences = differences_of(&scratch, event, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{ss ss ss}", "fact", differences[i].fact, "before",
                                              differences[i].base, "after", differences[i].fresh));
    const struct trend_series *series = event->series;
    const struct trend_change *change = event->change;
    const struct result *first = &first_run_of(event)->facts;
    json_t *object = json_pack(
        "{ss ss ss so so ss so so ss so sb sb sb sI so}", "id", series->finding.id, "kind",
        change_kind_names[change->point.kind], "started", first->run.started, "change",
        number_to_json(change->change), "file", text_to_json(&scratch, first->path), "ended",
        last_run_of(event)->facts.run.started, "before", number_to_json(change->point.before),
        "after", number_to_json(change->point.after), "unit", series->finding.unit, "sm_clock_hz",
        number_to_json(series->clock_hz), "worse", change->worse, "judged", series->judged, "holds",
        change->holds && !series->closed, "gpu", (json_int_t)(event->gpu - trend->gpus) + 1,
        "differences", list);
    pool_free(&scratch);
    return object;
}

static const char *state_of(struct pool *pool, const struct trend_event *event)
{
    const struct trend_change *change = event->change;
    if (event->weight == TREND_INFORMATIVE)
        return "not judged";
    if (event->weight == TREND_HOLDS)
        return "worse, holds";
    if (!change->worse)
        return "better";
    if (change->point.kind == CHANGE_SPIKE)
        return "worse";
    if (change->holds)
        return pool_printf(pool, "worse, %s", event->series->closed);
    return change->accepted ? "worse, accepted" : "worse, over";
}

struct table trend_events_table(const struct trend *trend, const struct trend_event *events,
                                size_t count)
{
    struct pool *pool = trend->pool;
    struct table table = {.alignment = "rlllrrrlw"};
    table_add_cells(&table, pool,
                    (const char *const[]){strcmp(trend->noun, "GPU") == 0 ? "GPU" : "Device",
                                          "Started", "Finding", "Kind", "Change", "From", "To",
                                          "State", "What else changed"});
    const char *above = "";
    for (const struct trend_event *event = events; count--; event++) {
        struct change_point point = event->change->point;
        const char *unit = event->series->finding.unit;
        const char *differences = differences_text(pool, event);
        const char *const cells[] = {
            trend->gpu_count > 1 ? pool_printf(pool, "%td", event->gpu - trend->gpus + 1) : "",
            first_run_of(event)->facts.run.started,
            event->series->finding.id,
            change_kind_names[point.kind],
            verdict_change(pool, event->change->change),
            pool_printf(pool, "%s", units_format(point.before, unit).text),
            pool_printf(pool, "%s", units_format(point.after, unit).text),
            state_of(pool, event),
            *differences && strcmp(differences, above) == 0 ? "as above" : differences};
        table_add_cells(&table, pool, cells);
        above = differences;
    }
    table_drop_empty_columns(&table, pool);
    return table;
}

const char *trend_span(struct pool *pool, const struct trend_gpu *gpu)
{
    if (!gpu->last)
        return "no run that counts";
    return pool_printf(pool, "%s from %s to %s%s", verdict_count(pool, gpu->counted_runs, "run"),
                       gpu->first->facts.run.started, gpu->last->facts.run.started,
                       gpu->counted_runs < CHANGE_POINTS_MIN_VALUES ? ", too few to judge"
                       : gpu->replaced                              ? ", then replaced"
                                                                    : "");
}

const char *trend_gpu_prefix(const struct trend *trend, const struct trend_gpu *gpu)
{
    return trend->gpu_count > 1
               ? pool_printf(trend->pool, "%s %td: ", trend->noun, gpu - trend->gpus + 1)
               : "";
}

const struct result *trend_gpu_facts(const struct trend_gpu *gpu)
{
    return &(gpu->last ? gpu->last : gpu->runs[gpu->run_count - 1])->facts;
}
