/* Prometheus' text format, for node_exporter's textfile collector: the newest run of each GPU.
 * The collector refuses timestamps and repeated series, and a metric's lines must stand together.
 */
#include "reports/base/escape.h"
#include "reports/base/map.h"
#include "reports/export/export.h"
#include "reports/gate/health/health.h"
#include "reports/gate/rule.h"
#include "reports/result/identity.h"

#include <string.h>

enum family {
    FAMILY_INFO,
    FAMILY_STARTED,
    FAMILY_SHARED,
    FAMILY_HEALTH,
    FAMILY_CHECK,
    FAMILY_LIMIT_SHARE,
    FAMILY_OTHER_UNIT,
    FAMILY_FIRST_UNIT,
};

#define STATUS_CODES "0 is ok, 1 a warning, 2 a fault and 3 undecided."

/* Each unit has a metric of its own, so that no query adds bytes to cycles. */
static const struct {
    const char *name, *help, *unit;
} families[] = {
    [FAMILY_INFO] = {"gpu_info", "Always 1. Its labels say which GPU was measured, and by what."},
    [FAMILY_STARTED] = {"run_start_timestamp_seconds", "When the run started."},
    [FAMILY_SHARED] = {"run_shared_gpu", "1 if another process used the GPU during the run."},
    [FAMILY_HEALTH] = {"health_status", "The verdict of memstrata check. " STATUS_CODES},
    [FAMILY_CHECK] = {"health_check_status", "The verdict of one check. " STATUS_CODES},
    [FAMILY_LIMIT_SHARE] = {"finding_of_limit_ratio",
                            "A finding as a share of its physical limit."},
    [FAMILY_OTHER_UNIT] = {"finding_value", "A finding in the unit that its label gives."},
    [FAMILY_FIRST_UNIT] = {"finding_bytes_per_second", "A bandwidth.", "B/s"},
    {"finding_cycles", "A latency or a cost, in cycles of the SM clock.", "cycles"},
    {"finding_seconds", "A time.", "s"},
    {"finding_bytes", "A size.", "B"},
    {"finding_hertz", "A clock.", "Hz"},
};

/* For each family, the samples of one GPU: lines that lack the metric's name and the UUID. */
struct gpu_samples {
    const char *card; /* see identity_card */
    const char *model, *host;
    double started_s;
    double listed_gpus; /* by its host's driver; NaN if the run does not say */
    bool opened;
    const char *lines[COUNT_OF(families)];
};

struct prometheus {
    struct gpu_samples *gpus;
    size_t gpu_count;
    json_t *places; /* for each card and host, the index of each slice and back end */
};

/* The lines of one run while they are gathered. */
struct draft {
    struct pool *pool;
    struct text_list lines[COUNT_OF(families)];
    json_t *series; /* those that have a line */
};

static const char *escape_label(struct pool *pool, const char *text)
{
    static escape_table label = {['"'] = "\\\"", ['\\'] = "\\\\"};
    return escape_with(pool, text, label);
}

static const char *label(struct draft *draft, const char *name, const char *value)
{
    return pool_printf(draft->pool, ",%s=\"%s\"", name, escape_label(draft->pool, value));
}

/* Of two samples with the same labels, the first stays. */
static void add_sample(struct draft *draft, enum family family, const char *labels, double value)
{
    const char *series = pool_printf(draft->pool, "%u%s", family, labels);
    if (isfinite(value) && map_count(draft->series, series) == 1)
        text_list_add(&draft->lines[family], draft->pool, "%s} %.15g\n", labels, value);
}

static void add_run_facts(struct draft *draft, const struct result *result)
{
    const char *labels = pool_printf(
        draft->pool, "%s%s%s%s%s%s", label(draft, "name", fact_text(result->device, "name")),
        label(draft, "host", fact_text(result->host, "name")),
        label(draft, "pci_address", fact_text(result->device, "pci_address")),
        label(draft, "driver", fact_text(result->device, "driver")),
        label(draft, "label", result->run.label),
        label(draft, "version", fact_text(result->tool, "version")));
    add_sample(draft, FAMILY_INFO, labels, 1);
    add_sample(draft, FAMILY_STARTED, "", result_started_s(result));
    add_sample(draft, FAMILY_SHARED, "", result->run.shared_gpu);
}

static void add_health(struct draft *draft, const struct health *health)
{
    static const double codes[] = {[OUTCOME_UNJUDGED] = NAN,
                                   [OUTCOME_PASSED] = 0,
                                   [OUTCOME_WARNING] = 1,
                                   [OUTCOME_FAILED] = 2,
                                   [OUTCOME_UNDECIDED] = 3};
    add_sample(draft, FAMILY_HEALTH, "", codes[health_outcome(health)]);
    for (size_t i = 0; i < health->check_count; i++)
        add_sample(draft, FAMILY_CHECK, label(draft, "check", health->checks[i].name),
                   codes[health->checks[i].outcome]);
}

static void add_finding(struct draft *draft, const struct finding *finding)
{
    enum family family = FAMILY_OTHER_UNIT;
    for (enum family each = FAMILY_FIRST_UNIT; each < COUNT_OF(families); each++)
        family = strcmp(families[each].unit, finding->unit) == 0 ? each : family;
    const char *id = label(draft, "id", finding->id);
    const char *unit = family == FAMILY_OTHER_UNIT ? label(draft, "unit", finding->unit) : "";
    add_sample(draft, family, pool_printf(draft->pool, "%s%s", id, unit), finding->estimate.value);
    if (!finding->limit.nominal)
        add_sample(draft, FAMILY_LIMIT_SHARE, id, finding->estimate.value / finding->limit.value);
}

/* Runs that may be of different cards are all kept. */
static const char *card_of(const struct result *result, struct pool *pool)
{
    const char *card = identity_card(pool, result);
    return identity_card_is_certain(pool, result)
               ? escape_label(pool, card)
               : escape_label(pool, pool_printf(pool, "%s%s", card, result->path));
}

/* Where the run's samples go; NULL if the GPU has a newer run on that host. A UUID on another host
 * may be another card's. */
static struct gpu_samples *claim_gpu(struct export_job *job, const struct result *result,
                                     struct pool *scratch)
{
    struct prometheus *all = job->state;
    const char *card = card_of(result, scratch);
    const char *key = escape_label(scratch, identity_card_as_measured(scratch, result));
    double started_s = fmax(0, result_started_s(result));
    if (!all->places)
        all->places = pool_keep(job->pool, json_object());
    const char *host = escape_label(job->pool, fact_text(result->host, "name"));
    size_t index = map_index(map_inner(map_inner(all->places, card), host), key, all->gpu_count);
    if (index == all->gpu_count)
        POOL_APPEND(job->pool, all->gpus, all->gpu_count)->card = text_copy(job->pool, card);
    struct gpu_samples *gpu = &all->gpus[index];
    if (started_s < gpu->started_s)
        return NULL;
    *gpu = (struct gpu_samples){gpu->card,
                                escape_label(job->pool, identity_model(scratch, result)),
                                host,
                                started_s,
                                fact_number(result->host, "gpus"),
                                .opened = result->probe_count > 0};
    return gpu;
}

static bool add_run(struct export_job *job, const struct result *result, struct pool *scratch,
                    struct failure *failure)
{
    (void)failure;
    selection_meet(&job->selection, job->pool, result);
    struct gpu_samples *gpu = claim_gpu(job, result, scratch);
    if (!gpu)
        return true;
    struct draft draft = {scratch, .series = pool_keep(scratch, json_object())};
    struct health health = health_judge(scratch, result, &job->selection);
    add_run_facts(&draft, result);
    add_health(&draft, &health);
    struct result clocked = result_with_sm_clock(scratch, result);
    for (size_t i = 0; i < clocked.finding_count; i++)
        if (rule_can_judge(&clocked.findings[i]))
            add_finding(&draft, &clocked.findings[i]);
    for (size_t i = 0; i < COUNT_OF(families); i++)
        gpu->lines[i] = text_list_join(&draft.lines[i], job->pool, "");
    return true;
}

static void write_heading(FILE *out, const char *name, const char *help)
{
    fprintf(out, "# HELP memstrata_%s %s\n# TYPE memstrata_%s gauge\n", name, help, name);
}

/* A GPU that has vanished leaves no result, so only this count shows it. The newest run that has
 * the driver's count decides. Where none has, as without NVML, the GPUs that opened are counted. */
static void write_host_gpus(const struct prometheus *all, struct pool *pool, FILE *out)
{
    struct host {
        const char *name;
        const struct gpu_samples *newest;
        double opened_count;
    } *hosts = pool_alloc(pool, all->gpu_count, sizeof *hosts);
    json_t *places = pool_keep(pool, json_object());
    for (size_t i = 0; i < all->gpu_count; i++) {
        const struct gpu_samples *gpu = &all->gpus[i];
        if (!*gpu->host)
            continue;
        struct host *host = &hosts[map_index(places, gpu->host, i)];
        host->name = gpu->host;
        host->opened_count += gpu->opened;
        if (!isnan(gpu->listed_gpus) && (!host->newest || gpu->started_s > host->newest->started_s))
            host->newest = gpu;
    }
    write_heading(out, "host_gpus", "How many GPUs the host has.");
    for (const struct host *host = hosts; host < hosts + all->gpu_count; host++)
        if (host->name)
            fprintf(out, "memstrata_host_gpus{host=\"%s\"} %g\n", host->name,
                    host->newest ? host->newest->listed_gpus : host->opened_count);
}

static void write_samples(const struct prometheus *all, const struct gpu_samples *gpu,
                          size_t family, FILE *out)
{
    /* The collector refuses repeated series, so a UUID on several hosts adds the host, and the
     * slices or back ends of a card add the model. */
    const json_t *hosts = json_object_get(all->places, gpu->card);
    bool spread = json_object_size(hosts) > 1;
    bool shared = json_object_size(json_object_get(hosts, gpu->host)) > 1;
    for (const char *line = gpu->lines[family], *end; (end = strchr(line, '\n')); line = end + 1)
        fprintf(out, "memstrata_%s{uuid=\"%s%s%s%s%s\"%.*s\n", families[family].name, gpu->card,
                spread ? "/" : "", spread ? gpu->host : "", shared ? "/" : "",
                shared ? gpu->model : "", (int)(end - line), line);
}

static void write_metrics(struct export_job *job, const char **names, FILE *out)
{
    (void)names;
    const struct prometheus *all = job->state;
    write_host_gpus(all, job->pool, out);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        write_heading(out, families[i].name, families[i].help);
        for (size_t k = 0; k < all->gpu_count; k++)
            write_samples(all, &all->gpus[k], i, out);
    }
}

const struct export_format export_prometheus = {
    .most_files = EXPORT_MOST_FILES,
    .for_operators = true,
    .state_bytes = sizeof(struct prometheus),
    .add = add_run,
    .write = write_metrics,
};
