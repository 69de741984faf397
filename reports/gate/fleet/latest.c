/* A folder of results outlives repairs, so a fleet is judged by the latest result of each card. */
#include "reports/gate/fleet/fleet.h"

#include <string.h>

/* The least time that moving or exchanging a card takes. Closer results are of different cards. */
static const double least_exchange_s = 3600;
/* A result that is dated further ahead than this had a wrong clock, and would stay the latest. */
static const double most_ahead_s = 86400;

/* `latest` maps each key to the index of the member with the latest start. NULL is no key. */
static void note_start(const struct fleet *fleet, json_t *latest, const char *key, size_t member)
{
    double started_s = fleet->members[member].started_s;
    const json_t *known = json_object_get(latest, key);
    if (started_s < fleet->now_s + most_ahead_s &&
        (!known || started_s > fleet->members[json_integer_value(known)].started_s))
        json_object_set_new(latest, key, json_integer((json_int_t)member));
}

/* The key's latest member if it started more than `gap_s` after `member`; otherwise NULL. */
static const struct fleet_member *later(const struct fleet *fleet, const json_t *latest,
                                        const char *key, const struct fleet_member *member,
                                        double gap_s)
{
    const json_t *known = json_object_get(latest, key);
    const struct fleet_member *last = known ? &fleet->members[json_integer_value(known)] : NULL;
    return last && last->started_s - member->started_s > gap_s ? last : NULL;
}

static const char *key_of(struct pool *pool, const char *first, const char *second)
{
    return first && second ? pool_printf(pool, "%s\n%s", first, second) : NULL;
}

static void drop_superseded_values(const struct fleet *fleet, struct fleet_model *model)
{
    size_t kept = 0;
    for (size_t i = 0; i < model->member_count; i++)
        if (!fleet->members[model->members[i]].newer_path)
            model->members[kept++] = model->members[i];
    model->member_count = kept;
    for (size_t i = 0; i < model->column_count; i++) {
        struct fleet_column *column = &model->columns[i];
        kept = 0;
        for (size_t k = 0; k < column->sample_count; k++)
            if (!fleet->members[column->samples[k].member].newer_path)
                column->samples[kept++] = column->samples[k];
        column->sample_count = kept;
    }
}

static void supersede(struct fleet *fleet, struct pool *scratch)
{
    json_t *latest = pool_keep(scratch, json_object());
    json_t *latest_on_host = pool_keep(scratch, json_object());
    bool *doubtful = pool_alloc(scratch, fleet->member_count, sizeof *doubtful);
    for (size_t i = 0; i < fleet->member_count; i++) {
        const struct fleet_member *member = &fleet->members[i];
        note_start(fleet, latest, member->card, i);
        note_start(fleet, latest_on_host, member->host, i);
        note_start(fleet, latest, key_of(scratch, member->card, member->host), i);
    }
    for (size_t i = 0; i < fleet->member_count; i++) {
        struct fleet_member *member = &fleet->members[i];
        const struct fleet_member *newer =
            later(fleet, latest, member->card, member, least_exchange_s);
        /* Unless its host was measured again, the card may not have moved, but share a UUID. */
        doubtful[i] = newer && member->host &&
                      !later(fleet, latest_on_host, member->host, member, least_exchange_s);
        if (!newer)
            newer = later(fleet, latest, key_of(scratch, member->card, member->host), member, 0);
        member->newer_path = newer ? newer->path : NULL;
    }
    for (struct fleet_member *old = fleet->members; old < fleet->members + fleet->member_count;
         old++)
        if (old->newer_path)
            *old = (struct fleet_member){old->path,        old->label,
                                         old->host,        old->uuid,
                                         old->pci_address, .model = FLEET_NO_MODEL,
                                         .started_s = NAN, .newer_path = old->newer_path};
    for (size_t i = 0; i < fleet->member_count; i++)
        if (doubtful[i])
            fleet_record(fleet, i, FLEET_STALE, OUTCOME_WARNING,
                         "not judged, since its UUID has a later result on another host");
    for (size_t i = 0; i < fleet->model_count; i++)
        drop_superseded_values(fleet, &fleet->models[i]);
}

/* A result is out of date once another card has its slot or, if its GPU was too broken to be
 * named, once its host was measured again. It is still judged, since hosts may share a name. */
static void mark_replaced(struct fleet *fleet, struct pool *scratch)
{
    json_t *latest = pool_keep(scratch, json_object());
    for (size_t i = 0; i < fleet->member_count; i++) {
        const struct fleet_member *member = &fleet->members[i];
        note_start(fleet, latest, member->host, i);
        note_start(fleet, latest, key_of(scratch, member->host, member->pci_address), i);
    }
    for (size_t i = 0; i < fleet->member_count; i++) {
        struct fleet_member *member = &fleet->members[i];
        const struct fleet_model *model = fleet_model_of(fleet, i);
        if (!model || model->is_slice)
            continue;
        bool unnamed = !member->card && isnan(model->sm_count);
        const char *key =
            unnamed ? member->host : key_of(scratch, member->host, member->pci_address);
        const struct fleet_member *newer = later(fleet, latest, key, member, least_exchange_s);
        member->replaced =
            newer &&
            (unnamed || (member->uuid && newer->uuid && strcmp(member->uuid, newer->uuid) != 0));
    }
}

void fleet_keep_latest(struct fleet *fleet)
{
    struct pool scratch = {0};
    supersede(fleet, &scratch);
    mark_replaced(fleet, &scratch);
    pool_free(&scratch);
}
