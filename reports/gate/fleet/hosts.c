/* The checks of whole hosts: how many there are, how many GPUs each has, and whether they match. */
#include "reports/gate/fleet/fleet.h"

#include "reports/base/map.h"

#include <stdlib.h>
#include <string.h>

struct host {
    const char *name;
    const struct fleet_model *kind; /* of its largest GPU; hosts of one GPU name are peers */
    json_t *gpus;                   /* the set of those that have a result */
    double listed_gpus;             /* the fewest that its driver listed in any result */
    size_t *members;
    size_t member_count;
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
        const struct fleet_model *model = fleet_model_of(fleet, i);
        if (!model || !member->host || member->replaced)
            continue;
        struct host *host = &hosts[map_index(places, member->host, *count)];
        if (!host->name)
            hosts[(*count)++] =
                (struct host){member->host, model, pool_keep(scratch, json_object()), NAN};
        host->kind = is_larger(model, host->kind) ? model : host->kind;
        host->listed_gpus = fmin(host->listed_gpus, member->listed_gpus);
        *POOL_APPEND(scratch, host->members, host->member_count) = i;
        /* The slices of one GPU share its address, and so do its back ends. */
        map_count(host->gpus, text_or(member->pci_address, text_or(member->card, member->path)));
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
    double listed = expected > 0 ? expected : strtod(map_commonest(listed_votes, group), NULL);
    double measured = expected > 0 ? expected : strtod(map_commonest(measured_votes, group), NULL);
    const char *source = expected > 0 ? "--expect-gpus asks for" : "its peers have";
    if (host->listed_gpus < listed)
        return pool_printf(fleet->pool, "GPUs that the host's driver lists: %g, where %s %g",
                           host->listed_gpus, source, listed);
    if ((double)json_object_size(host->gpus) < measured)
        return pool_printf(fleet->pool, "GPUs with a result: %zu, where %s %g",
                           json_object_size(host->gpus), source, measured);
    return NULL;
}

static size_t add_member(struct fleet *fleet, const char *host)
{
    *POOL_APPEND(fleet->pool, fleet->members, fleet->member_count) =
        (struct fleet_member){.host = host, .model = FLEET_NO_MODEL};
    return fleet->member_count - 1;
}

static void check_gpu_counts(struct fleet *fleet, const struct host *hosts, size_t count,
                             struct pool *scratch)
{
    for (size_t i = 0; fleet->expected_gpus && i < fleet->member_count; i++)
        if (fleet_model_of(fleet, i) && !fleet->members[i].host)
            fleet_record(fleet, i, FLEET_GPU_COUNT, OUTCOME_UNDECIDED, "the result names no host");

    json_t *listed_votes = pool_keep(scratch, json_object());
    json_t *measured_votes = pool_keep(scratch, json_object());
    for (const struct host *host = hosts; host < hosts + count; host++) {
        const char *group = host->kind->gpu_name;
        map_vote(measured_votes, group, count_text((double)json_object_size(host->gpus), scratch));
        if (!isnan(host->listed_gpus))
            map_vote(listed_votes, group, count_text(host->listed_gpus, scratch));
    }
    for (const struct host *host = hosts; host < hosts + count; host++) {
        const char *message = missing_gpus(fleet, host, listed_votes, measured_votes);
        if (message)
            fleet_record(fleet, add_member(fleet, host->name), FLEET_GPU_COUNT,
                         fleet->expected_gpus ? OUTCOME_FAILED : OUTCOME_WARNING, message);
    }
}

/* Whether the member is a card that the host's others should match. A GPU that did not open has no
 * SM count, and may have no name. */
static bool should_match(const struct fleet *fleet, size_t member)
{
    const struct fleet_model *model = fleet_model_of(fleet, member);
    return !fleet->members[member].serves_the_host && !model->is_slice && model->sm_count > 0;
}

static void check_models(struct fleet *fleet, const struct host *host, struct pool *scratch)
{
    json_t *votes = pool_keep(scratch, json_object());
    for (size_t i = 0; i < host->member_count; i++)
        if (should_match(fleet, host->members[i]))
            map_vote(votes, host->name, fleet_model_of(fleet, host->members[i])->gpu_name);
    const char *usual = map_commonest(votes, host->name);
    for (size_t i = 0; i < host->member_count; i++) {
        const char *own = fleet_model_of(fleet, host->members[i])->gpu_name;
        if (should_match(fleet, host->members[i]) && strcmp(own, usual) != 0)
            fleet_record(fleet, host->members[i], FLEET_MIXED_MODELS, OUTCOME_WARNING,
                         pool_printf(fleet->pool, "it is %s, beside this host's %s", own, usual));
    }
}

static void check_link(struct fleet *fleet, size_t member, enum fleet_check check,
                       const char *prefix, double own, double best)
{
    if (own < best)
        fleet_record(fleet, member, check, OUTCOME_WARNING,
                     pool_printf(fleet->pool,
                                 "the link ran at %s%g; another card's on this host at %s%g",
                                 prefix, own, prefix, best));
}

/* Cards of one model in one host should have links alike. */
static void check_links(struct fleet *fleet, const struct host *host, struct pool *scratch)
{
    struct link {
        double generation, width;
    } *best = pool_alloc(scratch, fleet->model_count, sizeof *best);
    for (size_t i = 0; i < host->member_count; i++) {
        const struct fleet_member *member = &fleet->members[host->members[i]];
        struct link *link = &best[member->model];
        *link = (struct link){fmax(link->generation, member->link_generation),
                              fmax(link->width, member->link_width)};
    }
    for (size_t i = 0; i < host->member_count; i++) {
        size_t index = host->members[i];
        const struct fleet_member *member = &fleet->members[index];
        check_link(fleet, index, FLEET_LINK_GENERATION, "generation ", member->link_generation,
                   best[member->model].generation);
        check_link(fleet, index, FLEET_LINK_WIDTH, "x", member->link_width,
                   best[member->model].width);
    }
}

static bool makes(const struct fleet *fleet, enum fleet_check check)
{
    return !selection_waives(&fleet->selection, fleet_check_names[check]);
}

void fleet_judge_hosts(struct fleet *fleet)
{
    struct pool scratch = {0};
    size_t count = 0;
    const struct host *hosts = gather_hosts(fleet, &scratch, &count);
    for (const struct host *host = hosts; host < hosts + count; host++) {
        /* Cloud machines with one GPU each may all have the same host name. */
        if (json_object_size(host->gpus) > 1 && host->listed_gpus != 1) {
            check_models(fleet, host, &scratch);
            check_links(fleet, host, &scratch);
        }
    }
    if (makes(fleet, FLEET_GPU_COUNT))
        check_gpu_counts(fleet, hosts, count, &scratch);
    if (makes(fleet, FLEET_HOST_COUNT) && count < fleet->expected_hosts)
        fleet_record(fleet, add_member(fleet, NULL), FLEET_HOST_COUNT, OUTCOME_FAILED,
                     pool_printf(fleet->pool,
                                 "hosts with a result: %zu, where --expect-hosts asks for %zu",
                                 count, fleet->expected_hosts));
    pool_free(&scratch);
}
