/* The checks that compare facts, not figures: SMs, ECC mode, driver, time, and GPUs on a host. */
#include "reports/gate/fleet.h"

#include "reports/base/map.h"

#include <stdlib.h>
#include <string.h>

enum check { CHECK_SM_COUNT, CHECK_ECC_MODE, CHECK_DRIVER, CHECK_STALE, CHECK_GPU_COUNT };
const char *const fleet_check_names[] = {"sm_count", "ecc_mode",  "driver",
                                         "stale",    "gpu_count", NULL};

static const char *const next_steps[] = {
    [CHECK_SM_COUNT] =
        "sm_count: drain the host, and look for an MPS limit or disabled SMs. If the "
        "model is sold in two sizes, pass --ignore sm_count.",
    [CHECK_ECC_MODE] = "ecc_mode: set the peers' mode with 'nvidia-smi -e', and reboot.",
    [CHECK_DRIVER] = "driver: install the peers' driver, unless an upgrade is under way.",
    [CHECK_STALE] = "stale: find why that device is no longer measured, or remove its old file.",
    [CHECK_GPU_COUNT] = "gpu_count: compare 'nvidia-smi -L' with 'lspci' on the host, look for Xid "
                        "errors in its kernel log, and measure with 'memstrata run -d all'.",
};

static const double day_s = 86400;
/* A fleet that is measured as its nodes fall idle takes some days to cover. */
static const double stale_after_days = 7;

static bool is_waived(const struct fleet *fleet, enum check check)
{
    return selection_waives(&fleet->selection, fleet_check_names[check]);
}

static void record(struct fleet *fleet, size_t member, enum check check, enum outcome outcome,
                   const char *message)
{
    if (outcome == OUTCOME_WARNING)
        outcome = selection_warning(&fleet->selection);
    if (!is_waived(fleet, check))
        fleet_add_fault(fleet, member,
                        (struct fleet_fault){fleet_check_names[check], outcome, message,
                                             next_steps[check],
                                             .blames_file = check == CHECK_STALE});
}

/* NULL for a host, and for a file that could not be read. */
static const struct fleet_model *model_of(const struct fleet *fleet, size_t member)
{
    size_t model = fleet->members[member].model;
    return model == FLEET_NO_MODEL ? NULL : &fleet->models[model];
}

/* `votes` maps each group of peers to their values, and each value to how many have it. */
static void vote(json_t *votes, const char *group, const char *value)
{
    map_count(map_inner(votes, group), value);
}

/* The value that most peers have. A tie goes to the greatest, whatever the files' order: the newer
 * driver, ECC on, more GPUs. */
static const char *commonest(const json_t *votes, const char *group)
{
    json_t *counts = json_object_get(votes, group);
    const char *winner = "";
    json_int_t most = 0;
    for (void *at = json_object_iter(counts); at; at = json_object_iter_next(counts, at)) {
        json_int_t count = json_integer_value(json_object_iter_value(at));
        if (count > most || (count == most && strverscmp(json_object_iter_key(at), winner) > 0)) {
            winner = json_object_iter_key(at);
            most = count;
        }
    }
    return winner;
}

static const char *setting_of(const struct fleet_member *member, enum check check)
{
    return check == CHECK_ECC_MODE ? member->ecc : member->driver;
}

static void check_setting(struct fleet *fleet, enum check check, const char *subject,
                          struct pool *scratch)
{
    json_t *votes = pool_keep(scratch, json_object());
    for (size_t i = 0; i < fleet->member_count; i++)
        if (setting_of(&fleet->members[i], check))
            vote(votes, model_of(fleet, i)->name, setting_of(&fleet->members[i], check));
    for (size_t i = 0; i < fleet->member_count; i++) {
        const char *own = setting_of(&fleet->members[i], check);
        const char *usual = own ? commonest(votes, model_of(fleet, i)->name) : NULL;
        if (own && strcmp(own, usual) != 0)
            record(
                fleet, i, check, OUTCOME_WARNING,
                pool_printf(fleet->pool, "%s is %s; on its peers it is %s", subject, own, usual));
    }
}

/* A card can lose SMs but not gain any, so the most among its namesakes is the right number. */
static void check_sm_count(struct fleet *fleet, size_t member)
{
    const struct fleet_model *own = model_of(fleet, member);
    if (!own || own->is_slice)
        return;
    double most = own->sm_count;
    for (size_t i = 0; i < fleet->model_count; i++)
        if (!fleet->models[i].is_slice && strcmp(fleet->models[i].gpu_name, own->gpu_name) == 0)
            most = fmax(most, fleet->models[i].sm_count);
    if (own->sm_count < most)
        record(fleet, member, CHECK_SM_COUNT, OUTCOME_FAILED,
               pool_printf(fleet->pool, "%g SMs, where other cards of this name have %g",
                           own->sm_count, most));
}

/* The newest tenth is passed over, since a few hosts may have a wrong clock. */
static double recent_start_s(const struct fleet *fleet, struct pool *scratch)
{
    double *starts = pool_alloc(scratch, fleet->member_count, sizeof *starts);
    size_t count = 0;
    for (size_t i = 0; i < fleet->member_count; i++)
        if (!isnan(fleet->members[i].started_s))
            starts[count++] = fleet->members[i].started_s;
    statistics_median(starts, count); /* sorts them */
    return count ? starts[count - 1 - count / 10] : NAN;
}

static void check_times(struct fleet *fleet, struct pool *scratch)
{
    double recent_s = recent_start_s(fleet, scratch);
    for (size_t i = 0; i < fleet->member_count; i++) {
        double started_s = fleet->members[i].started_s;
        double days = (recent_s - started_s) / day_s;
        if (fleet->stale_before_s == 0 && days > stale_after_days)
            record(
                fleet, i, CHECK_STALE, OUTCOME_WARNING,
                pool_printf(fleet->pool, "%.0f days older than the fleet's recent results", days));
        else if (fleet->stale_before_s != 0 && model_of(fleet, i) &&
                 !(started_s >= fleet->stale_before_s))
            record(fleet, i, CHECK_STALE, OUTCOME_WARNING,
                   isnan(started_s) ? "the result has no time" : "older than --max-age allows");
    }
}

struct host {
    const char *name;
    const struct fleet_model *kind; /* of its largest GPU; hosts of one GPU name are peers */
    json_t *gpus;                   /* the set of those that have a result */
    double listed_gpus;             /* the fewest that its driver listed in any result */
};

static bool is_larger(const struct fleet_model *model, const struct fleet_model *other)
{
    double sms = fmax(0, model->sm_count);
    double other_sms = fmax(0, other->sm_count);
    return sms > other_sms || (sms == other_sms && strcmp(model->gpu_name, other->gpu_name) < 0);
}

static struct host *gather_hosts(const struct fleet *fleet, struct pool *scratch, size_t *count)
{
    struct host *hosts = pool_alloc(scratch, fleet->member_count, sizeof *hosts);
    json_t *places = pool_keep(scratch, json_object());
    for (size_t i = 0; i < fleet->member_count; i++) {
        const struct fleet_member *member = &fleet->members[i];
        const struct fleet_model *model = model_of(fleet, i);
        if (!model || !member->host)
            continue;
        if (!json_object_get(places, member->host)) {
            json_object_set_new(places, member->host, json_integer((json_int_t)*count));
            hosts[(*count)++] =
                (struct host){member->host, model, pool_keep(scratch, json_object()), NAN};
        }
        struct host *host = &hosts[json_integer_value(json_object_get(places, member->host))];
        host->kind = is_larger(model, host->kind) ? model : host->kind;
        host->listed_gpus = fmin(host->listed_gpus, member->listed_gpus);
        /* The MIG slices of one GPU have UUIDs of their own. */
        const char *id = text_or(model->is_slice ? member->pci_address : NULL,
                                 text_or(member->uuid, text_or(member->pci_address, member->path)));
        map_count(host->gpus, id);
    }
    return hosts;
}

static const char *count_text(double count, struct pool *pool)
{
    return pool_printf(pool, "%.0f", count);
}

/* NULL if the host has all that it should. */
static const char *missing_gpus(const struct fleet *fleet, const struct host *host,
                                const json_t *listed_votes, const json_t *measured_votes)
{
    const char *group = host->kind->gpu_name;
    double expected = (double)fleet->expected_gpus;
    double listed = expected > 0 ? expected : strtod(commonest(listed_votes, group), NULL);
    double measured = expected > 0 ? expected : strtod(commonest(measured_votes, group), NULL);
    const char *source = expected > 0 ? "--expect-gpus asks for" : "its peers have";
    if (host->listed_gpus < listed)
        return pool_printf(fleet->pool, "GPUs that the host's driver lists: %g, where %s %g",
                           host->listed_gpus, source, listed);
    if ((double)json_object_size(host->gpus) < measured)
        return pool_printf(fleet->pool, "GPUs with a result: %zu, where %s %g",
                           json_object_size(host->gpus), source, measured);
    return NULL;
}

static void check_hosts(struct fleet *fleet, struct pool *scratch)
{
    for (size_t i = 0; fleet->expected_gpus && i < fleet->member_count; i++)
        if (model_of(fleet, i) && !fleet->members[i].host)
            record(fleet, i, CHECK_GPU_COUNT, OUTCOME_UNDECIDED, "the result names no host");

    size_t count = 0;
    const struct host *hosts = gather_hosts(fleet, scratch, &count);
    json_t *listed_votes = pool_keep(scratch, json_object());
    json_t *measured_votes = pool_keep(scratch, json_object());
    for (const struct host *host = hosts; host < hosts + count; host++) {
        const char *group = host->kind->gpu_name;
        vote(measured_votes, group, count_text((double)json_object_size(host->gpus), scratch));
        if (!isnan(host->listed_gpus))
            vote(listed_votes, group, count_text(host->listed_gpus, scratch));
    }
    for (const struct host *host = hosts; host < hosts + count; host++) {
        const char *message = missing_gpus(fleet, host, listed_votes, measured_votes);
        if (!message)
            continue;
        *POOL_APPEND(fleet->pool, fleet->members, fleet->member_count) =
            (struct fleet_member){.host = host->name, .model = FLEET_NO_MODEL};
        record(fleet, fleet->member_count - 1, CHECK_GPU_COUNT,
               fleet->expected_gpus ? OUTCOME_FAILED : OUTCOME_WARNING, message);
    }
}

void fleet_judge_facts(struct fleet *fleet)
{
    struct pool scratch = {0};
    for (size_t i = 0; i < fleet->member_count; i++)
        check_sm_count(fleet, i);
    check_setting(fleet, CHECK_ECC_MODE, "ECC", &scratch);
    check_setting(fleet, CHECK_DRIVER, "the driver", &scratch);
    check_times(fleet, &scratch);
    /* Last, since it adds members that are hosts. */
    if (!is_waived(fleet, CHECK_GPU_COUNT))
        check_hosts(fleet, &scratch);
    pool_free(&scratch);
}
