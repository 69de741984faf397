/* CSV: a row for each point or, with --findings, for each finding. */
#include "reports/base/escape.h"
#include "reports/export/export.h"
#include "reports/result/names.h"
#include "reports/result/sm_clock.h"

#include <math.h>
#include <string.h>

enum { MAX_EXTRA_COLUMNS = 256 };

/* A later run may add columns, so a row has blanks for the empty cells that it then needs. */
#define RUN_NAME SPOOL_BLANK_1
#define LATER_PARAMS SPOOL_BLANK_2
#define LATER_FACTS SPOOL_BLANK_3

#define MEASURE_COLUMNS "value,low,high,samples,unit,better,limit,limit_nominal"
#define RUN_COLUMNS ",memstrata_version,memstrata_commit,sm_clock_hz"
#define IDENTITY_COLUMNS ",host,uuid,pci_address"

struct column_counts {
    size_t params, facts;
};

struct csv {
    json_t *params, *facts; /* each key is a column: a parameter of a series, a fact of a point */
    struct column_counts *counts; /* by run: how many of those columns its rows have */
    size_t counted_runs;
};

static void print_number(FILE *out, double number)
{
    fprintf(out, isfinite(number) ? ",%.15g" : ",", number);
}

/* With the comma before it. */
static const char *cell(const char *text, struct pool *pool)
{
    return text ? pool_printf(pool, ",%s", escape_csv(pool, text)) : ",";
}

static const char *flag_cell(bool flag)
{
    return flag ? ",true" : ",false";
}

static void print_estimate(FILE *out, struct estimate estimate)
{
    print_number(out, estimate.value);
    print_number(out, estimate.low);
    print_number(out, estimate.high);
    print_number(out, (double)estimate.samples);
}

static const char *metric_cells(const char *unit, enum better better, struct limit limit,
                                struct pool *pool)
{
    return pool_printf(pool, "%s,%s,%s%s", cell(unit, pool), better_names[better],
                       isfinite(limit.value) ? pool_printf(pool, "%.15g", limit.value) : "",
                       flag_cell(limit.nominal));
}

/* The cells that begin and end every row of one run. */
struct row_ends {
    const char *first, *last;
};

static struct row_ends row_ends(const struct export_job *job, const struct result *result,
                                struct pool *pool)
{
    const char *identity = pool_printf(pool, "%s%s%s", cell(fact_text(result->host, "name"), pool),
                                       cell(fact_text(result->device, "uuid"), pool),
                                       cell(fact_text(result->device, "pci_address"), pool));
    struct row_ends ends = {
        pool_printf(pool, RUN_NAME "%s", cell(fact_text(result->device, "name"), pool)),
        job->identify ? identity : ""};
    if (job->findings)
        ends.last = pool_printf(pool, "%s%s%s%s", flag_cell(result->run.shared_gpu), ends.last,
                                cell(result->run.started, pool),
                                cell(fact_text(result->device, "driver"), pool));
    double clock_hz = sm_clock_of(result).hz;
    ends.last =
        pool_printf(pool, "%s%s%s,%s", ends.last, cell(fact_text(result->tool, "version"), pool),
                    cell(fact_text(result->tool, "commit"), pool),
                    isfinite(clock_hz) ? pool_printf(pool, "%.15g", clock_hz) : "");
    return ends;
}

/* What a finding's `low` and `high` are. */
static const char *interval_kind(const struct result *result, const struct finding *finding)
{
    if (isnan(finding->estimate.low) || isnan(finding->estimate.high))
        return "";
    return result->run.merged_runs ? "range" : finding->traits.bracket ? "bracket" : "confidence";
}

static void print_findings(FILE *out, const struct result *result, struct row_ends ends,
                           struct pool *pool)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        fprintf(out, "%s%s%s", ends.first, cell(finding->id, pool), cell(finding->probe, pool));
        print_estimate(out, finding->estimate);
        fprintf(out, "%s,%s", metric_cells(finding->unit, finding->better, finding->limit, pool),
                source_names[finding->source]);
        print_number(out, finding->reported);
        fprintf(out, "%s%s,%s%s", cell(finding->reason, pool), cell(finding->title, pool),
                interval_kind(result, finding), ends.last);
        const struct traits *traits = &finding->traits;
        fprintf(out, ",%s%s,%s\n", traits->clock ? pacing_clock_names[traits->clock] : "",
                cell(traits->level.name, pool),
                traits->role ? finding_role_names[traits->role] : "");
    }
}

static void print_extra_values(FILE *out, json_t *columns, const json_t *values, struct pool *pool)
{
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        const json_t *value = json_object_get(values, json_object_iter_key(at));
        if (json_is_number(value))
            print_number(out, json_number_value(value));
        else
            fputs(cell(value ? name_of_value(value, pool) : NULL, pool), out);
    }
}

static void print_series(FILE *out, const struct csv *csv, const struct probe_result *probe,
                         const struct series *series, struct row_ends ends)
{
    struct pool pool = {0};
    const char *before_x = pool_printf(
        &pool, "%s%s%s%s%s", ends.first, cell(probe->name, &pool), cell(series->metric.name, &pool),
        cell(name_of_params(series->params, " ", &pool), &pool), cell(probe->x.name, &pool));
    const char *x_unit = cell(probe->x.unit, &pool);
    const struct metric *metric = &series->metric;
    const char *series_metric = metric_cells(metric->unit, metric->better, series->limit, &pool);
    struct text text;
    print_extra_values(text_open(&text), csv->params, series->params, &pool);
    const char *params = text_close(&text, &pool);

    for (size_t i = 0; i < series->point_count; i++) {
        const struct point *point = &series->points[i];
        struct limit own_limit = {point->limit, series->limit.nominal};
        fputs(before_x, out);
        print_number(out, point->x);
        fprintf(out, "%s%s", x_unit, cell(name_of_category(&probe->x, point->x), &pool));
        print_estimate(out, point->y);
        fprintf(out, "%s%s%s%s%s" LATER_PARAMS,
                point->limit > 0 ? metric_cells(metric->unit, metric->better, own_limit, &pool)
                                 : series_metric,
                flag_cell(point->noisy), flag_cell(point->throttled), cell(point->reason, &pool),
                params);
        print_extra_values(out, csv->facts, point->facts, &pool);
        fprintf(out, LATER_FACTS "%s\n", ends.last);
    }
    pool_free(&pool);
}

static bool add_extra_columns(struct csv *csv, const struct result *result, struct pool *pool,
                              struct failure *failure)
{
    if (!csv->params)
        *csv = (struct csv){pool_keep(pool, json_object()), pool_keep(pool, json_object())};
    for (size_t i = 0; i < result->probe_count; i++)
        for (size_t k = 0; k < result->probes[i].series_count; k++) {
            const struct series *series = &result->probes[i].series[k];
            json_object_update_missing(csv->params, series->params);
            for (size_t point = 0; point < series->point_count; point++)
                json_object_update_missing(csv->facts, series->points[point].facts);
        }
    struct column_counts counts = {json_object_size(csv->params), json_object_size(csv->facts)};
    *POOL_APPEND(pool, csv->counts, csv->counted_runs) = counts;
    return counts.params + counts.facts <= MAX_EXTRA_COLUMNS ||
           FAIL(failure, "the points have more than %d different parameters and facts",
                MAX_EXTRA_COLUMNS);
}

static bool add_run(struct export_job *job, const struct result *result, struct pool *scratch,
                    struct failure *failure)
{
    struct row_ends ends = row_ends(job, result, scratch);
    if (job->findings) {
        print_findings(job->spool.file, result, ends, scratch);
        return true;
    }
    if (!add_extra_columns(job->state, result, job->pool, failure))
        return false;
    for (size_t i = 0; i < result->probe_count; i++)
        for (size_t k = 0; k < result->probes[i].series_count; k++)
            print_series(job->spool.file, job->state, &result->probes[i],
                         &result->probes[i].series[k], ends);
    return true;
}

static void print_extra_names(FILE *out, json_t *columns, const char *prefix, struct pool *pool)
{
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
        fputs(cell(pool_printf(pool, "%s_%s", prefix, json_object_iter_key(at)), pool), out);
}

static void print_heading(FILE *out, const struct export_job *job)
{
    const struct csv *csv = job->state;
    const char *identity = job->identify ? IDENTITY_COLUMNS : "";
    if (job->findings) {
        fprintf(out,
                "run,device,id,probe," MEASURE_COLUMNS
                ",source,reported,reason,title,interval,shared_gpu%s,started,driver" RUN_COLUMNS
                ",clock,level,role\n",
                identity);
        return;
    }
    fputs("run,device,probe,metric,series,x_name,x,x_unit,x_label," MEASURE_COLUMNS
          ",noisy,throttled,reason",
          out);
    print_extra_names(out, csv->params, "param", job->pool);
    print_extra_names(out, csv->facts, "fact", job->pool);
    fprintf(out, "%s" RUN_COLUMNS "\n", identity);
}

static const char *empty_cells(size_t count, struct pool *pool)
{
    return memset(pool_alloc(pool, count + 1, 1), ',', count);
}

static void write_rows(struct export_job *job, const char **names, FILE *out)
{
    const struct csv *csv = job->state;
    print_heading(out, job);
    for (size_t run = 0; run < job->run_count; run++) {
        struct pool pool = {0};
        struct column_counts had = job->findings ? (struct column_counts){0} : csv->counts[run];
        const char *fillings[] = {escape_csv(&pool, names[run]),
                                  empty_cells(json_object_size(csv->params) - had.params, &pool),
                                  empty_cells(json_object_size(csv->facts) - had.facts, &pool)};
        spool_copy_run(&job->spool, fillings, out);
        pool_free(&pool);
    }
}

const struct export_format export_csv = {
    .most_files = EXPORT_MOST_FILES,
    .uses_spool = true,
    .state_bytes = sizeof(struct csv),
    .add = add_run,
    .write = write_rows,
};
