/* Gathers runs into series, and puts them in order. */
#include "reports/gate/trend/trend.h"

#include "reports/base/map.h"
#include "reports/gate/health/health.h"
#include "reports/result/device_words.h"
#include "reports/result/identity.h"

#include <stdlib.h>
#include <string.h>

/* A finding that was often null may be null in the last runs by chance. It is reported as lost only
 * if the probability of that is below this. */
static const double chance_of_lost_value = 0.001;
/* An inferred finding, such as a faint edge in a curve, comes and goes on a healthy card. */
static const double null_share_if_inferred = 0.2;

/* The index that `key` has in `*index`. A new key gets `count`. */
static size_t index_of(struct pool *pool, json_t **index, const char *key, size_t count)
{
    if (!*index)
        *index = pool_keep(pool, json_object());
    return map_index(*index, key, count);
}

static struct trend_gpu *gpu_of(struct trend *trend, const struct result *result,
                                struct pool *scratch)
{
    const char *card = identity_card(scratch, result);
    const char *key = identity_card_as_measured(scratch, result);
    size_t index = index_of(trend->pool, &trend->gpu_index, key, trend->gpu_count);
    if (index == trend->gpu_count)
        *POOL_APPEND(trend->pool, trend->gpus, trend->gpu_count) =
            (struct trend_gpu){text_copy(trend->pool, key), text_copy(trend->pool, card)};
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
                                 .run = {.started = text_copy(pool, result->run.started),
                                         .seconds = result->run.seconds,
                                         .preset = text_copy(pool, result->run.preset),
                                         .complete = result->run.complete}};
    run->time_s = result_started_s(result);
    run->clock = sm_clock_of(result);
    const struct health_check *worst = health->checks;
    if (worst->outcome >= OUTCOME_WARNING) {
        run->trouble = pool_printf(pool, "%s: %s", worst->name, worst->seen);
        run->remedy = text_copy(pool, health_next_step(scratch, worst));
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
            (struct trend_series){.finding = {.id = text_copy(pool, finding->id),
                                              .probe = text_copy(pool, finding->probe),
                                              .title = text_copy(pool, finding->title),
                                              .unit = text_copy(pool, finding->unit)},
                                  .method = text_copy(pool, method)};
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
    bool is_gpu = strcmp(device_words(result, 1).noun, "GPU") == 0;
    trend->noun = is_gpu ? text_or(trend->noun, "GPU") : "device";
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

/* A run from a host whose clock was wrong would stay the latest, whatever is measured later. */
static void leave_out_misdated(struct trend_gpu *gpu, double now_s)
{
    size_t i = 1;
    while (i < gpu->run_count &&
           !(gpu->runs[i]->time_s > fmax(now_s, gpu->runs[i - 1]->time_s) + TREND_PAUSE_S))
        i++;
    for (; i < gpu->run_count; i++) {
        gpu->runs[i]->left_out = "its date is in the future";
        gpu->runs[i]->unsound = false;
    }
}

static void order_runs(struct trend_gpu *gpu, double now_s)
{
    qsort(gpu->runs, gpu->run_count, sizeof(struct trend_run *), runs_by_time);
    leave_out_misdated(gpu, now_s);
    leave_out_copies(gpu);
    for (size_t i = 0; i < gpu->run_count; i++)
        if (!gpu->runs[i]->left_out) {
            gpu->first = gpu->first ? gpu->first : gpu->runs[i];
            gpu->last = gpu->runs[i];
            gpu->counted_runs++;
        }
}

/* The host and PCI address of a run, or NULL if it lacks either. */
static const char *slot_of(struct pool *pool, const struct trend_run *run)
{
    const char *host = run ? fact_text(run->facts.host, "name") : NULL;
    const char *address = run ? fact_text(run->facts.device, "pci_address") : NULL;
    return host && address ? pool_printf(pool, "%s\n%s", host, address) : NULL;
}

/* When a GPU came to the slot of its last run. */
static double arrival_s(struct pool *pool, const struct trend_gpu *gpu, const char *slot)
{
    size_t i = 0;
    while (gpu->runs[i]->left_out || strcmp(text_or(slot_of(pool, gpu->runs[i]), ""), slot) != 0)
        i++;
    return gpu->runs[i]->time_s;
}

/* A card is replaced if another came to its slot after its last run. */
static void mark_replaced(struct trend *trend)
{
    struct pool scratch = {0};
    struct newcomer {
        const char *card;
        double arrival_s;
    } *newest = pool_alloc(&scratch, trend->gpu_count, sizeof *newest),
      **of_gpu = pool_alloc(&scratch, trend->gpu_count, sizeof(struct newcomer *));
    json_t *slots = NULL;
    for (size_t i = 0; i < trend->gpu_count; i++) {
        const struct trend_gpu *gpu = &trend->gpus[i];
        const char *slot = slot_of(&scratch, gpu->last);
        if (!slot)
            continue;
        of_gpu[i] = &newest[index_of(&scratch, &slots, slot, i)];
        struct newcomer own = {gpu->card, arrival_s(&scratch, gpu, slot)};
        if (!of_gpu[i]->card || own.arrival_s > of_gpu[i]->arrival_s)
            *of_gpu[i] = own;
    }
    for (size_t i = 0; i < trend->gpu_count; i++) {
        struct trend_gpu *gpu = &trend->gpus[i];
        gpu->replaced = of_gpu[i] && of_gpu[i]->arrival_s > gpu->last->time_s &&
                        strcmp(of_gpu[i]->card, gpu->card) != 0;
    }
    pool_free(&scratch);
}

static void order_samples(struct trend_series *series)
{
    qsort(series->samples, series->sample_count, sizeof *series->samples, samples_by_time);
    for (size_t i = 0; i < series->sample_count; i++)
        if (i == 0 || !series->samples[i].run->left_out)
            series->latest = series->samples[i].run;
}

/* Drops the samples that have no value, and counts those at the end. */
static void keep_values(const struct trend_gpu *gpu, struct trend_series *series)
{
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
    for (size_t i = 0; i < gpu->series_count; i++)
        order_samples(&gpu->series[i]);
    if (gpu->series_count)
        qsort(gpu->series, gpu->series_count, sizeof *gpu->series, series_by_id);
    for (size_t i = 0; i < gpu->series_count; i++)
        keep_values(gpu, &gpu->series[i]);
    for (size_t i = 0; i < gpu->series_count; i++) {
        struct trend_series *series = &gpu->series[i];
        series->chosen =
            series->sample_count && selection_has_finding(&trend->selection, &series->finding);
        while (series->start < series->sample_count &&
               series->samples[series->start].run->time_s < trend->since_s)
            series->start++;
        series->closed = gpu->replaced                             ? "replaced"
                         : is_superseded(gpu, series)              ? "old method"
                         : series->latest->time_s < trend->since_s ? "accepted"
                                                                   : NULL;
        if (series->chosen)
            trend_series_judge(trend->pool, series, &trend->selection);
    }
}

void trend_judge(struct trend *trend)
{
    if (trend->gpu_count)
        qsort(trend->gpus, trend->gpu_count, sizeof *trend->gpus, gpus_by_key);
    for (size_t i = 0; i < trend->gpu_count; i++)
        order_runs(&trend->gpus[i], trend->now_s);
    mark_replaced(trend);
    for (size_t i = 0; i < trend->gpu_count; i++)
        judge_gpu(trend, &trend->gpus[i]);
}
