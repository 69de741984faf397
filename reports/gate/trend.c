/* Gathers runs into series, and puts them in order. */
#include "reports/gate/trend.h"

#include "reports/gate/health.h"
#include "reports/gate/identity.h"
#include "reports/gate/trend_series.h"
#include "reports/result/started.h"

#include <stdlib.h>
#include <string.h>

/* Null values at the end count once earlier nulls make them less likely than this. */
static const double chance_of_lost_value = 0.001;
/* An inferred figure, such as a faint edge in a curve, comes and goes on a healthy card. */
static const double null_share_if_inferred = 0.2;

static const char *copy_text(struct pool *pool, const char *text)
{
    return text ? pool_printf(pool, "%s", text) : NULL;
}

/* The index that `key` has in `*index`. A new key gets `count`. */
static size_t index_of(struct pool *pool, json_t **index, const char *key, size_t count)
{
    if (!*index)
        *index = pool_keep(pool, json_object());
    if (!json_object_get(*index, key))
        json_object_set_new_nocheck(*index, key, json_integer((json_int_t)count));
    return (size_t)json_integer_value(json_object_get(*index, key));
}

/* A card keeps its history when it moves to another host. Without a UUID, its slot stands in.
 * MIG slices of different sizes may share a UUID, and so do the back ends of one card. */
static struct trend_gpu *gpu_of(struct trend *trend, const struct result *result,
                                struct pool *scratch)
{
    const char *model = identity_model(scratch, result);
    const char *key = text_or(fact_text(result->device, "uuid"), "");
    if (!*key)
        key =
            pool_printf(scratch, "%s\n%s\n%s", model, text_or(fact_text(result->host, "name"), ""),
                        text_or(fact_text(result->device, "pci_address"), ""));
    else if (identity_is_slice(result) || !identity_is_cuda(result))
        key = pool_printf(scratch, "%s\n%s", key, model);
    size_t index = index_of(trend->pool, &trend->gpu_index, key, trend->gpu_count);
    if (index == trend->gpu_count)
        POOL_APPEND(trend->pool, trend->gpus, trend->gpu_count)->key = copy_text(trend->pool, key);
    return &trend->gpus[index];
}

static struct trend_run *copy_run(struct pool *pool, const struct result *result,
                                  const struct health *health, struct pool *scratch)
{
    struct trend_run *run = pool_alloc(pool, 1, sizeof *run);
    run->facts = (struct result){.path = result->path,
                                 .tool = pool_keep(pool, json_deep_copy(result->tool)),
                                 .device = pool_keep(pool, json_deep_copy(result->device)),
                                 .host = pool_keep(pool, json_deep_copy(result->host)),
                                 .run = {.started = copy_text(pool, result->run.started),
                                         .preset = copy_text(pool, result->run.preset),
                                         .complete = result->run.complete}};
    run->time_s = result_started_s(result);
    run->clock = sm_clock_of(result);
    const struct health_check *worst = health->checks;
    if (worst->outcome >= OUTCOME_WARNING) {
        run->trouble = pool_printf(pool, "%s: %s", worst->name, worst->seen);
        run->remedy = copy_text(pool, health_next_step(scratch, worst));
    }
    size_t sound_count = 0;
    for (size_t i = 0; i < result->finding_count; i++)
        if (finding_is_sound(&result->findings[i])) {
            run->checksum += asinh(result->findings[i].estimate.value);
            sound_count++;
        }
    if (result->run.merged_runs) {
        run->left_out = "a baseline, not a run";
    } else if (isnan(run->time_s)) {
        run->left_out = "run.started is not a time such as 2027-01-31T02:00:00Z";
    } else if (health->timings_void || sound_count == 0) {
        run->left_out = sound_count ? "another process used the device" : "nothing was measured";
        run->unsound = true;
    }
    return run;
}

static void add_sample(struct pool *pool, struct trend_gpu *gpu, const struct trend_run *run,
                       const struct finding *finding, const char *method, struct pool *scratch)
{
    const char *key = pool_printf(scratch, "%s\n%s", finding->id, method);
    size_t index = index_of(pool, &gpu->series_index, key, gpu->series_count);
    if (index == gpu->series_count)
        *POOL_APPEND(pool, gpu->series, gpu->series_count) =
            (struct trend_series){.finding = {.id = copy_text(pool, finding->id),
                                              .probe = copy_text(pool, finding->probe),
                                              .title = copy_text(pool, finding->title),
                                              .unit = copy_text(pool, finding->unit)},
                                  .method = copy_text(pool, method)};
    struct trend_series *series = &gpu->series[index];
    if (!series->latest || run->time_s > series->latest->time_s) {
        series->latest = run;
        series->finding.source = finding->source;
        series->finding.better = finding->better;
        series->finding.tolerance = finding->tolerance;
        series->finding.traits.clock = finding->traits.clock;
    }
    *POOL_APPEND(pool, series->samples, series->sample_count) =
        (struct trend_sample){run, rule_can_judge(finding) ? finding->estimate.value : NAN};
}

void trend_add(struct trend *trend, const struct result *result)
{
    struct pool scratch = {0};
    struct trend_gpu *gpu = gpu_of(trend, result, &scratch);
    selection_meet(&trend->selection, trend->pool, result);
    struct health health = health_judge(&scratch, result, &trend->selection);
    struct trend_run *run = copy_run(trend->pool, result, &health, &scratch);
    gpu->runs = pool_grow(trend->pool, gpu->runs, gpu->run_count, sizeof(struct trend_run *));
    gpu->runs[gpu->run_count++] = run;
    struct result clocked = result_with_sm_clock(&scratch, result);
    for (size_t i = 0; i < clocked.finding_count && !run->left_out; i++)
        add_sample(trend->pool, gpu, run, &clocked.findings[i],
                   identity_finding_method(&scratch, result, &clocked.findings[i]), &scratch);
    pool_free(&scratch);
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

/* Runs of unknown time come first. The order never depends on that of the files. */
static int compare_runs(const struct trend_run *a, const struct trend_run *b)
{
    int order = compare_numbers(fmax(a->time_s, -INFINITY), fmax(b->time_s, -INFINITY));
    order = order ? order : compare_numbers(a->checksum, b->checksum);
    return order ? order : strcmp(a->facts.path, b->facts.path);
}

static int runs_by_time(const void *left, const void *right)
{
    return compare_runs(*(struct trend_run *const *)left, *(struct trend_run *const *)right);
}

static int samples_by_time(const void *left, const void *right)
{
    return compare_runs(((const struct trend_sample *)left)->run,
                        ((const struct trend_sample *)right)->run);
}

static int series_by_id(const void *left, const void *right)
{
    const struct trend_series *a = left;
    const struct trend_series *b = right;
    int order = strcmp(a->finding.id, b->finding.id);
    return order ? order : compare_runs(a->latest, b->latest);
}

static int gpus_by_key(const void *left, const void *right)
{
    return strcmp(((const struct trend_gpu *)left)->key, ((const struct trend_gpu *)right)->key);
}

/* A copy of an odd night would make it two nights in a row, which is a step. */
static void leave_out_copies(struct trend_gpu *gpu)
{
    const struct trend_run *kept = NULL;
    for (size_t i = 0; i < gpu->run_count; i++) {
        struct trend_run *run = gpu->runs[i];
        if (run->left_out && !run->unsound)
            continue;
        if (kept && kept->time_s == run->time_s && kept->checksum == run->checksum) {
            run->left_out = "a copy of another run";
            run->unsound = false;
        } else {
            kept = run;
        }
    }
}

/* Drops the samples that have no value, and counts those at the end. */
static void keep_values(const struct trend_gpu *gpu, struct trend_series *series)
{
    qsort(series->samples, series->sample_count, sizeof *series->samples, samples_by_time);
    size_t kept = 0;
    size_t nulls = 0;
    for (size_t i = 0; i < series->sample_count; i++) {
        struct trend_sample sample = series->samples[i];
        if (sample.run->left_out)
            continue;
        nulls += isnan(sample.value) != 0;
        series->lost_count = isnan(sample.value) ? series->lost_count + 1 : 0;
        if (!isnan(sample.value))
            series->samples[kept++] = sample;
    }
    series->sample_count = kept;
    double earlier_nulls = (double)(nulls - series->lost_count);
    double null_share = earlier_nulls / fmax(earlier_nulls + (double)kept, 1);
    if (series->finding.source == SOURCE_INFERRED)
        null_share = fmax(null_share, null_share_if_inferred);
    if (!kept || pow(null_share, (double)series->lost_count) > chance_of_lost_value)
        series->lost_count = 0;
    /* A run that ended early lacks the findings that it did not reach. */
    bool newest = series + 1 == gpu->series + gpu->series_count ||
                  strcmp(series[1].finding.id, series->finding.id) != 0;
    for (size_t i = gpu->run_count; newest && i-- && gpu->runs[i]->time_s > series->latest->time_s;)
        series->lost_count += !gpu->runs[i]->left_out && !gpu->runs[i]->facts.run.complete;
}

static bool is_superseded(const struct trend_gpu *gpu, const struct trend_series *series)
{
    const struct trend_series *end = gpu->series + gpu->series_count;
    for (const struct trend_series *later = series + 1;
         later < end && strcmp(later->finding.id, series->finding.id) == 0; later++)
        if (later->sample_count >= CHANGE_POINTS_MIN_VALUES &&
            later->samples[later->sample_count - CHANGE_POINTS_MIN_VALUES].run->time_s >
                series->latest->time_s)
            return true;
    return false;
}

static void judge_gpu(struct trend *trend, struct trend_gpu *gpu)
{
    qsort(gpu->runs, gpu->run_count, sizeof(struct trend_run *), runs_by_time);
    leave_out_copies(gpu);
    for (size_t i = 0; i < gpu->run_count; i++)
        if (!gpu->runs[i]->left_out) {
            gpu->first = gpu->first ? gpu->first : gpu->runs[i];
            gpu->last = gpu->runs[i];
            gpu->counted_runs++;
        }
    if (gpu->series_count)
        qsort(gpu->series, gpu->series_count, sizeof *gpu->series, series_by_id);
    for (size_t i = 0; i < gpu->series_count; i++)
        keep_values(gpu, &gpu->series[i]);
    for (size_t i = 0; i < gpu->series_count; i++) {
        struct trend_series *series = &gpu->series[i];
        series->chosen =
            series->sample_count && selection_has_finding(&trend->selection, &series->finding);
        series->superseded = is_superseded(gpu, series);
        if (series->chosen)
            trend_series_judge(trend->pool, series, &trend->selection);
    }
}

void trend_judge(struct trend *trend)
{
    if (trend->gpu_count)
        qsort(trend->gpus, trend->gpu_count, sizeof *trend->gpus, gpus_by_key);
    for (size_t i = 0; i < trend->gpu_count; i++)
        judge_gpu(trend, &trend->gpus[i]);
}
