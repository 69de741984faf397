#include "reports/base/escape.h"
#include "reports/export/export.h"
#include "reports/result/names.h"

#include <math.h>

enum { MAX_EXTRA_COLUMNS = 256 };

static void print_number(FILE *out, double number)
{
    fprintf(out, isfinite(number) ? ",%.15g" : ",", number);
}

static void print_text(FILE *out, const char *text, struct pool *pool)
{
    fprintf(out, ",%s", text ? escape_csv(pool, text) : "");
}

static void print_flag(FILE *out, bool flag)
{
    fputs(flag ? ",true" : ",false", out);
}

#define MEASURE_COLUMNS "value,low,high,samples,unit,better,limit,limit_nominal"

static void print_measure(FILE *out, struct estimate estimate, const char *unit, enum better better,
                          struct limit limit, struct pool *pool)
{
    print_number(out, estimate.value);
    print_number(out, estimate.low);
    print_number(out, estimate.high);
    print_number(out, (double)estimate.samples);
    print_text(out, unit, pool);
    print_text(out, better_names[better], pool);
    print_number(out, limit.value);
    print_flag(out, limit.nominal);
}

static void print_findings(FILE *out, const struct result *result, const char *run,
                           struct pool *pool)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        fputs(run, out);
        print_text(out, finding->id, pool);
        print_text(out, finding->probe, pool);
        print_measure(out, finding->estimate, finding->unit, finding->better, finding->limit, pool);
        print_text(out, source_names[finding->source], pool);
        print_number(out, finding->reported);
        print_text(out, finding->reason, pool);
        print_text(out, finding->title, pool);
        fputc('\n', out);
    }
}

/* Each parameter of a series and each fact about a point has a column: these hold their names. */
struct extra_columns {
    json_t *params, *facts;
};

static void find_extra_columns(struct extra_columns *columns, const struct result *result)
{
    for (size_t i = 0; i < result->probe_count; i++)
        for (size_t k = 0; k < result->probes[i].series_count; k++) {
            const struct series *series = &result->probes[i].series[k];
            json_object_update_missing(columns->params, series->params);
            for (size_t point = 0; point < series->point_count; point++)
                json_object_update_missing(columns->facts, series->points[point].facts);
        }
}

static void print_extra_names(FILE *out, json_t *columns, const char *prefix, struct pool *pool)
{
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
        print_text(out, pool_printf(pool, "%s_%s", prefix, json_object_iter_key(at)), pool);
}

static void print_extra_values(FILE *out, json_t *columns, const json_t *values, struct pool *pool)
{
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        const json_t *value = json_object_get(values, json_object_iter_key(at));
        if (json_is_number(value))
            print_number(out, json_number_value(value));
        else
            print_text(out, value ? name_of_value(value, pool) : NULL, pool);
    }
}

static void print_series(FILE *out, const struct probe_result *probe, const struct series *series,
                         const char *run, const struct extra_columns *columns)
{
    for (const struct point *point = series->points; point < series->points + series->point_count;
         point++) {
        struct pool pool = {0};
        fputs(run, out);
        print_text(out, probe->name, &pool);
        print_text(out, series->metric.name, &pool);
        print_text(out, name_of_params(series->params, " ", &pool), &pool);
        print_text(out, probe->x.name, &pool);
        print_number(out, point->x);
        print_text(out, probe->x.unit, &pool);
        print_text(out, name_of_category(&probe->x, point->x), &pool);
        print_measure(out, point->y, series->metric.unit, series->metric.better, series->limit,
                      &pool);
        print_flag(out, point->noisy);
        print_flag(out, point->throttled);
        print_text(out, point->reason, &pool);
        print_extra_values(out, columns->params, series->params, &pool);
        print_extra_values(out, columns->facts, point->facts, &pool);
        fputc('\n', out);
        pool_free(&pool);
    }
}

static bool print_point_heading(FILE *out, const struct export_request *request,
                                struct extra_columns *columns, struct pool *pool,
                                struct failure *failure)
{
    for (size_t i = 0; i < request->count; i++)
        find_extra_columns(columns, &request->results[i]);
    if (json_object_size(columns->params) + json_object_size(columns->facts) > MAX_EXTRA_COLUMNS)
        return FAIL(failure, "the points have more than %d different parameters and facts",
                    MAX_EXTRA_COLUMNS);
    fputs("run,device,probe,metric,series,x_name,x,x_unit,x_label," MEASURE_COLUMNS
          ",noisy,throttled,reason",
          out);
    print_extra_names(out, columns->params, "param", pool);
    print_extra_names(out, columns->facts, "fact", pool);
    fputc('\n', out);
    return true;
}

bool export_csv(FILE *out, const struct export_request *request, struct pool *pool,
                struct failure *failure)
{
    struct extra_columns columns = {pool_keep(pool, json_object()), pool_keep(pool, json_object())};
    if (request->findings)
        fputs("run,device,id,probe," MEASURE_COLUMNS ",source,reported,reason,title\n", out);
    else if (!print_point_heading(out, request, &columns, pool, failure))
        return false;

    const char **names = names_of_runs(request->results, request->count, pool);
    for (size_t i = 0; i < request->count; i++) {
        const struct result *result = &request->results[i];
        const char *run = pool_printf(pool, "%s,%s", escape_csv(pool, names[i]),
                                      escape_csv(pool, fact_text(result->device, "name")));
        if (request->findings)
            print_findings(out, result, run, pool);
        for (size_t probe = 0; !request->findings && probe < result->probe_count; probe++)
            for (size_t k = 0; k < result->probes[probe].series_count; k++)
                print_series(out, &result->probes[probe], &result->probes[probe].series[k], run,
                             &columns);
    }
    return true;
}
