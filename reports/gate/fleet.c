#include "reports/gate/fleet.h"

#include "reports/gate/health.h"
#include "reports/gate/identity.h"

#include <math.h>
#include <string.h>

static const char *kept(struct pool *pool, const char *text)
{
    return text ? pool_printf(pool, "%s", text) : NULL;
}

void fleet_add_fault(struct fleet *fleet, size_t member, struct fleet_fault fault)
{
    struct fleet_member *faulty = &fleet->members[member];
    *POOL_APPEND(fleet->pool, faulty->faults, faulty->fault_count) = fault;
}

static size_t find_model(struct fleet *fleet, const char *name)
{
    for (size_t i = 0; i < fleet->model_count; i++)
        if (strcmp(fleet->models[i].name, name) == 0)
            return i;
    *POOL_APPEND(fleet->pool, fleet->models, fleet->model_count) = (struct fleet_model){
        kept(fleet->pool, name), .column_index = pool_keep(fleet->pool, json_object())};
    return fleet->model_count - 1;
}

static struct fleet_column *find_column(struct pool *pool, struct fleet_model *model,
                                        const struct finding *finding, const char *method)
{
    if (!json_object_get(model->column_index, finding->id))
        json_object_set_new(model->column_index, finding->id, json_object());
    json_t *methods = json_object_get(model->column_index, finding->id);
    const json_t *index = json_object_get(methods, method);
    if (index)
        return &model->columns[json_integer_value(index)];
    json_object_set_new(methods, method, json_integer((json_int_t)model->column_count));
    struct fleet_column *column = POOL_APPEND(pool, model->columns, model->column_count);
    column->method = kept(pool, method);
    column->finding = (struct finding){.id = kept(pool, finding->id),
                                       .probe = kept(pool, finding->probe),
                                       .unit = kept(pool, finding->unit),
                                       .better = finding->better,
                                       .source = finding->source,
                                       .tolerance = finding->tolerance};
    return column;
}

static void add_findings(struct fleet *fleet, struct pool *scratch, const struct result *result)
{
    uint32_t member = (uint32_t)(fleet->member_count - 1);
    struct fleet_model *model = &fleet->models[fleet->members[member].model];
    *POOL_APPEND(fleet->pool, model->members, model->member_count) = member;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        struct fleet_column *column = find_column(
            fleet->pool, model, finding, identity_finding_method(scratch, result, finding));
        /* The tightest, so that neither the order of the files nor one lax file decides. */
        column->finding.tolerance.other_card =
            fmin(column->finding.tolerance.other_card, finding->tolerance.other_card);
        *POOL_APPEND(fleet->pool, column->samples, column->sample_count) = (struct fleet_sample){
            member, false, finding_is_sound(finding) ? finding->estimate.value : NAN,
            rule_half_width(finding)};
    }
}

/* A fault that the whole fleet shares makes no outlier, so each GPU's health is checked too. */
static void add_ill_health(struct fleet *fleet, struct pool *scratch, const struct result *result)
{
    struct health health = health_examine(scratch, result);
    for (size_t i = 0; i < health.check_count; i++) {
        const struct health_check *check = &health.checks[i];
        bool shared =
            check->outcome == OUTCOME_UNDECIDED && strcmp(check->name, HEALTH_EXCLUSIVE) == 0;
        if (check->outcome == OUTCOME_FAILED || shared)
            fleet_add_fault(fleet, fleet->member_count - 1,
                            (struct fleet_fault){kept(fleet->pool, check->name), check->outcome,
                                                 kept(fleet->pool, check->seen), NAN, NAN});
    }
    if (result->finding_count == 0)
        fleet_add_fault(
            fleet, fleet->member_count - 1,
            (struct fleet_fault){"findings", OUTCOME_FAILED, "the file has none", NAN, NAN});
}

void fleet_add(struct fleet *fleet, const struct result *result)
{
    struct pool *pool = fleet->pool;
    struct pool scratch = {0};
    size_t model = find_model(fleet, identity_model(&scratch, result));
    *POOL_APPEND(pool, fleet->members, fleet->member_count) =
        (struct fleet_member){.path = result->path,
                              .host = kept(pool, fact_text(result->host, "name")),
                              .uuid = kept(pool, fact_text(result->device, "uuid")),
                              .model = model};
    selection_meet(&fleet->selection, pool, result);
    add_ill_health(fleet, &scratch, result);
    if (!result->run.shared_gpu && result->finding_count)
        add_findings(fleet, &scratch, result);
    pool_free(&scratch);
}

void fleet_add_unreadable(struct fleet *fleet, const char *path, const char *why)
{
    *POOL_APPEND(fleet->pool, fleet->members, fleet->member_count) =
        (struct fleet_member){.path = path, .model = SIZE_MAX};
    fleet_add_fault(fleet, fleet->member_count - 1,
                    (struct fleet_fault){"file", OUTCOME_FAILED, kept(fleet->pool, why), NAN, NAN});
}
