#include "reports/gate/fleet.h"

#include "reports/base/units.h"
#include "reports/result/write.h"

#include <math.h>

/* The table for people names this many faults of one GPU. The other formats hold them all. */
enum { FAULTS_SHOWN = 8 };

static enum outcome member_outcome(const struct fleet_member *member)
{
    enum outcome outcome = OUTCOME_PASSED;
    for (size_t i = 0; i < member->fault_count; i++)
        if (member->faults[i].outcome > outcome)
            outcome = member->faults[i].outcome;
    return outcome;
}

static void add_table_rows(struct verdict *verdict, struct pool *pool,
                           const struct fleet_member *member)
{
    const char *cells[] = {text_or(member->host, "-"), text_or(member->uuid, "-"), NULL, NULL,
                           member->path};
    for (size_t i = 0; i < member->fault_count && i < FAULTS_SHOWN; i++) {
        cells[2] = member->faults[i].name;
        cells[3] = member->faults[i].message;
        table_add_cells(&verdict->table, pool, cells);
    }
    if (member->fault_count <= FAULTS_SHOWN)
        return;
    cells[2] = "...";
    cells[3] = pool_printf(pool, "and %zu more, which --format json lists",
                           member->fault_count - FAULTS_SHOWN);
    table_add_cells(&verdict->table, pool, cells);
}

static void add_case(struct verdict *verdict, const struct fleet *fleet,
                     const struct fleet_member *member)
{
    struct pool *pool = fleet->pool;
    struct text_list messages = {0};
    json_t *faults = json_array();
    for (size_t i = 0; i < member->fault_count; i++) {
        const struct fleet_fault *fault = &member->faults[i];
        text_list_add(&messages, pool, "%s: %s", fault->name, fault->message);
        json_array_append_new(faults, json_pack("{ss ss so so so}", "name", fault->name, "outcome",
                                                outcome_name(fault->outcome), "message",
                                                verdict_json_text(pool, fault->message), "value",
                                                number_to_json(fault->value), "median",
                                                number_to_json(fault->median)));
    }
    const char *model = member->model == SIZE_MAX ? NULL : fleet->models[member->model].name;
    json_t *details =
        json_pack("{so ss? ss? ss? so}", "file", verdict_json_text(pool, member->path), "model",
                  model, "host", member->host, "uuid", member->uuid, "faults", faults);
    const char *name = pool_printf(pool, "%s %s (%s)", text_or(member->host, "-"),
                                   text_or(member->uuid, "-"), member->path);
    const char *message = messages.count ? text_list_join(&messages, pool, "; ") : "ok";
    verdict_add_case(
        verdict, pool,
        (struct verdict_case){name, member_outcome(member), message, pool_keep(pool, details)});
}

static json_t *add_distribution(struct verdict *verdict, struct pool *pool,
                                const struct fleet_model *model, const struct fleet_column *column)
{
    const struct finding *finding = &column->finding;
    table_add_cells(&verdict->folded, pool,
                    (const char *const[]){model->name, finding->id,
                                          units_format(column->lowest, finding->unit).text,
                                          units_format(column->median, finding->unit).text,
                                          units_format(column->highest, finding->unit).text});
    return json_pack("{ss ss so so so so}", "id", finding->id, "unit", finding->unit, "lowest",
                     number_to_json(column->lowest), "median", number_to_json(column->median),
                     "highest", number_to_json(column->highest), "allowed",
                     number_to_json(column->allowance));
}

static json_t *add_model(struct verdict *verdict, const struct fleet *fleet, size_t index)
{
    struct pool *pool = fleet->pool;
    const struct fleet_model *model = &fleet->models[index];
    size_t files = 0;
    size_t passed = 0;
    for (size_t i = 0; i < fleet->member_count; i++) {
        files += fleet->members[i].model == index;
        passed += fleet->members[i].model == index && fleet->members[i].fault_count == 0;
    }
    text_list_add(&verdict->notes, pool, "%s: %zu of %s passed%s", model->name, passed,
                  verdict_count(pool, files, "file"),
                  model->member_count < 2 ? "; with no peers, only health was checked" : "");
    json_t *findings = json_array();
    for (size_t i = 0; i < model->column_count; i++)
        if (model->columns[i].shown)
            json_array_append_new(findings,
                                  add_distribution(verdict, pool, model, &model->columns[i]));
    return json_pack("{ss sI so}", "model", model->name, "files", (json_int_t)files, "findings",
                     findings);
}

struct verdict fleet_verdict(const struct fleet *fleet)
{
    struct pool *pool = fleet->pool;
    struct verdict verdict = {
        .command = "fleet", .table = {.alignment = "lllll"}, .folded = {.alignment = "llrrr"}};
    table_add_cells(&verdict.table, pool,
                    (const char *const[]){"Host", "UUID", "At fault", "Seen", "File"});
    table_add_cells(&verdict.folded, pool,
                    (const char *const[]){"Model", "Finding", "Lowest", "Median", "Highest"});
    json_t *models = json_array();
    for (size_t i = 0; i < fleet->model_count; i++)
        json_array_append_new(models, add_model(&verdict, fleet, i));
    verdict.subject = pool_keep(pool, json_pack("{so}", "models", models));

    struct text_list counts = {0};
    for (enum outcome outcome = OUTCOME_FAILED; outcome >= OUTCOME_PASSED; outcome--) {
        size_t before = verdict.case_count;
        for (size_t i = 0; i < fleet->member_count; i++)
            if (member_outcome(&fleet->members[i]) == outcome) {
                add_table_rows(&verdict, pool, &fleet->members[i]);
                add_case(&verdict, fleet, &fleet->members[i]);
            }
        if (verdict.case_count > before)
            text_list_add(&counts, pool, "%zu %s", verdict.case_count - before,
                          outcome_name(outcome));
    }
    verdict.summary =
        pool_printf(pool, "of %s, %s", verdict_count(pool, fleet->member_count, "file"),
                    text_list_join(&counts, pool, ", "));
    return verdict;
}
