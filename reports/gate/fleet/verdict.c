/* A judged fleet in words: the hosts to drain, each model's tally, then every fault. */
#include "reports/gate/fleet/fleet.h"

#include "reports/base/map.h"
#include "reports/base/units.h"
#include "reports/result/write.h"

#include <stdlib.h>
#include <string.h>

/* These bound what people read. JSON and JUnit hold everything. */
enum { FAULTS_OF_ONE_GPU = 8, GPUS_WITH_ONE_WARNING = 10, HOSTS_IN_SUMMARY = 8 };

/* A member and its outcome, in the order of the verdict. */
struct ranked {
    const struct fleet_member *member;
    enum outcome outcome;
};

static int worst_then_by_place(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    if (a->outcome != b->outcome)
        return a->outcome > b->outcome ? -1 : 1;
    int order = strverscmp(text_or(a->member->host, ""), text_or(b->member->host, ""));
    if (order == 0)
        order = strcmp(text_or(a->member->pci_address, ""), text_or(b->member->pci_address, ""));
    return order ? order : strverscmp(text_or(a->member->path, ""), text_or(b->member->path, ""));
}

static struct ranked *rank_members(const struct fleet *fleet)
{
    struct ranked *ranks = pool_alloc(fleet->pool, fleet->member_count, sizeof *ranks);
    for (size_t i = 0; i < fleet->member_count; i++) {
        ranks[i] = (struct ranked){
            &fleet->members[i], fleet->members[i].newer_path ? OUTCOME_UNJUDGED : OUTCOME_PASSED};
        for (size_t k = 0; k < fleet->members[i].fault_count; k++)
            ranks[i].outcome = outcome_worse(ranks[i].outcome, fleet->members[i].faults[k].outcome);
    }
    qsort(ranks, fleet->member_count, sizeof *ranks, worst_then_by_place);
    return ranks;
}

static json_t *place_json(const struct fleet_member *member, struct pool *pool)
{
    return json_pack("{so ss? ss? ss? ss?}", "file", text_to_json(pool, member->path), "label",
                     member->label, "host", member->host, "pci_address", member->pci_address,
                     "uuid", member->uuid);
}

static const char *place_text(const struct fleet_member *member, struct pool *pool)
{
    struct text_list parts = {0};
    if (member->label)
        text_list_add(&parts, pool, "%s", member->label);
    text_list_add(&parts, pool, "%s %s", member->host ? "host" : "the host of",
                  text_or(member->host, member->path));
    if (member->pci_address)
        text_list_add(&parts, pool, "PCI %s", member->pci_address);
    if (!member->path)
        text_list_add(&parts, pool, "which lacks GPUs");
    return text_list_join(&parts, pool, ", ");
}

static bool must_drain(const struct fleet_member *member)
{
    for (size_t i = 0; i < member->fault_count; i++)
        if (member->faults[i].outcome == OUTCOME_FAILED && !member->faults[i].blames_file)
            return !member->replaced;
    return false;
}

/* Adds a note for each GPU to drain, and returns the words on them that begin the summary. */
static const char *add_drains(struct verdict *verdict, const struct fleet *fleet,
                              const struct ranked *ranks)
{
    struct pool *pool = fleet->pool;
    json_t *drains = json_array();
    struct text_list hosts = {0};
    const char *last = NULL;
    for (size_t i = 0; i < fleet->member_count; i++) {
        const struct fleet_member *member = ranks[i].member;
        if (!must_drain(member))
            continue;
        json_array_append_new(drains, place_json(member, pool));
        text_list_add(&verdict->notes, pool, "Drain: %s", place_text(member, pool));
        const char *host = text_or(member->host, text_or(member->label, member->path));
        if (!last || strcmp(last, host) != 0)
            text_list_add(&hosts, pool, "%.100s", host);
        last = host;
    }
    json_object_set_new(verdict->subject, "drain", drains);
    if (hosts.count == 0)
        return "";
    struct text_list named = {hosts.items, smaller(hosts.count, HOSTS_IN_SUMMARY)};
    const char *more = pool_printf(pool, " and %zu more", hosts.count - named.count);
    return pool_printf(pool, "drain %s%s; ", text_list_join(&named, pool, ", "),
                       hosts.count > named.count ? more : "");
}

static void add_row(struct verdict *verdict, struct pool *pool, const struct fleet_member *member,
                    const char *name, const char *outcome, const char *seen)
{
    table_add_cells(&verdict->table, pool,
                    (const char *const[]){member->host, member->uuid, name, outcome, seen,
                                          member->label, member->path});
}

/* `warned` counts the members with each warning, since a whole fleet may share one. */
static void add_rows(struct verdict *verdict, struct pool *pool, const struct fleet_member *member,
                     json_t *warned)
{
    size_t rows = 0;
    for (enum outcome outcome = OUTCOME_FAILED; outcome >= OUTCOME_WARNING; outcome--)
        for (size_t i = 0; i < member->fault_count; i++) {
            const struct fleet_fault *fault = &member->faults[i];
            if (fault->outcome != outcome)
                continue;
            if (!member->replaced)
                verdict_advise(verdict, pool, fault->next_step);
            if (outcome == OUTCOME_WARNING &&
                map_count(warned, fault->name) > GPUS_WITH_ONE_WARNING)
                continue;
            if (rows++ < FAULTS_OF_ONE_GPU)
                add_row(verdict, pool, member, fault->name, outcome_name(outcome), fault->message);
        }
    if (rows && member->replaced)
        verdict_advise(verdict, pool,
                       pool_printf(pool,
                                   "replaced: remove %s, since its slot or host has a later result "
                                   "of another card.",
                                   member->path));
    if (rows > FAULTS_OF_ONE_GPU)
        add_row(
            verdict, pool, member, "...", NULL,
            pool_printf(pool, "and %zu more, which --format json lists", rows - FAULTS_OF_ONE_GPU));
}

static void add_unshown_warnings(struct verdict *verdict, struct pool *pool, json_t *warned)
{
    for (void *at = json_object_iter(warned); at; at = json_object_iter_next(warned, at)) {
        json_int_t unshown = json_integer_value(json_object_iter_value(at)) - GPUS_WITH_ONE_WARNING;
        if (unshown > 0)
            add_row(verdict, pool, &(struct fleet_member){.host = "..."}, json_object_iter_key(at),
                    outcome_name(OUTCOME_WARNING),
                    pool_printf(pool, "on %lld more, which --format json lists", unshown));
    }
}

static void add_case(struct verdict *verdict, const struct fleet *fleet, struct ranked rank)
{
    struct pool *pool = fleet->pool;
    const struct fleet_member *member = rank.member;
    struct text_list messages = {0};
    json_t *faults = json_array();
    json_t *warnings = json_array();
    for (size_t i = 0; i < member->fault_count; i++) {
        const struct fleet_fault *fault = &member->faults[i];
        text_list_add(&messages, pool, "%s: %s", fault->name, fault->message);
        json_array_append_new(
            fault->outcome == OUTCOME_WARNING ? warnings : faults,
            json_pack("{ss ss so so so}", "name", fault->name, "outcome",
                      outcome_name(fault->outcome), "message", text_to_json(pool, fault->message),
                      "value", number_to_json(fault->is_outlier ? fault->value : NAN), "median",
                      number_to_json(fault->is_outlier ? fault->median : NAN)));
    }
    json_t *details = pool_keep(pool, place_json(member, pool));
    const char *model = member->model == FLEET_NO_MODEL ? NULL : fleet->models[member->model].name;
    json_object_update_new(
        details, json_pack("{ss? so so}", "model", model, "faults", faults, "warnings", warnings));
    const char *name = member->path ? pool_printf(pool, "%s %s (%s)", text_or(member->host, "-"),
                                                  text_or(member->uuid, "-"), member->path)
                                    : text_or(member->host, "missing hosts");
    const char *message = messages.count ? text_list_join(&messages, pool, "; ")
                          : member->newer_path
                              ? pool_printf(pool, "superseded by %s", member->newer_path)
                              : "ok";
    verdict_add_case(verdict, pool, (struct verdict_case){name, rank.outcome, message, details});
}

static json_t *add_distribution(struct verdict *verdict, struct pool *pool,
                                const struct fleet_model *model, const struct fleet_column *column)
{
    const struct finding *finding = &column->finding;
    bool one_method = json_object_size(json_object_get(model->column_index, finding->id)) == 1;
    table_add_cells(
        &verdict->folded, pool,
        (const char *const[]){
            model->name,
            one_method ? finding->id : pool_printf(pool, "%s (%s)", finding->id, column->method),
            units_format(column->lowest, finding->unit).text,
            units_format(column->median, finding->unit).text,
            units_format(column->highest, finding->unit).text});
    return json_pack("{ss ss ss so so so so}", "id", finding->id, "unit", finding->unit, "method",
                     column->method, "lowest", number_to_json(column->lowest), "median",
                     number_to_json(column->median), "highest", number_to_json(column->highest),
                     "allowed", number_to_json(column->allowance));
}

static json_t *add_model(struct verdict *verdict, const struct fleet *fleet,
                         const struct ranked *ranks, size_t index)
{
    struct pool *pool = fleet->pool;
    const struct fleet_model *model = &fleet->models[index];
    size_t files = 0;
    size_t passed = 0;
    for (size_t i = 0; i < fleet->member_count; i++) {
        files += ranks[i].member->model == index;
        passed += ranks[i].member->model == index && outcome_passes(ranks[i].outcome);
    }
    if (files)
        text_list_add(&verdict->notes, pool, "%s: %zu of %s passed%s", model->name, passed,
                      verdict_count(pool, files, "file"),
                      model->member_count < 2 ? "; with no peers, only health was checked" : "");
    json_t *findings = json_array();
    for (size_t i = 0; i < model->column_count; i++)
        if (model->columns[i].shown)
            json_array_append_new(findings,
                                  add_distribution(verdict, pool, model, &model->columns[i]));
    return json_pack("{ss sI so so}", "model", model->name, "files", (json_int_t)files,
                     "sm_clock_hz", number_to_json(model->sm_clock_hz), "findings", findings);
}

static const char *tally(const struct fleet *fleet, const struct ranked *ranks)
{
    struct pool *pool = fleet->pool;
    size_t files[OUTCOME_FAILED + 1] = {0};
    size_t file_count = 0;
    size_t hosts = 0;
    const char *missing = "";
    for (size_t i = 0; i < fleet->member_count; i++) {
        const struct fleet_member *member = ranks[i].member;
        if (member->path) {
            files[ranks[i].outcome]++;
            file_count++;
        } else if (member->host) {
            hosts++;
        } else {
            missing = "; hosts are missing";
        }
    }
    struct text_list counts = {0};
    text_list_add(&counts, pool, "%s", verdict_tally(pool, files));
    if (files[OUTCOME_UNJUDGED])
        text_list_add(&counts, pool, "%zu superseded by a later result", files[OUTCOME_UNJUDGED]);
    return pool_printf(
        pool, "of %s, %s%s%s", verdict_count(pool, file_count, "file"),
        text_list_join(&counts, pool, ", "),
        hosts ? pool_printf(pool, "; too few GPUs on %s", verdict_count(pool, hosts, "host")) : "",
        missing);
}

struct verdict fleet_verdict(const struct fleet *fleet)
{
    struct pool *pool = fleet->pool;
    const struct ranked *ranks = rank_members(fleet);
    struct verdict verdict = {.command = "fleet",
                              .subject = pool_keep(pool, json_object()),
                              .table = {.alignment = "lllllll"},
                              .folded = {.alignment = "llrrr"}};
    table_add_cells(
        &verdict.table, pool,
        (const char *const[]){"Host", "UUID", "Check", "Verdict", "Seen", "Label", "File"});
    table_add_cells(&verdict.folded, pool,
                    (const char *const[]){"Model", "Finding", "Lowest", "Median", "Highest"});
    verdict.summary =
        pool_printf(pool, "%s%s", add_drains(&verdict, fleet, ranks), tally(fleet, ranks));

    json_t *models = json_array();
    for (size_t i = 0; i < fleet->model_count; i++)
        json_array_append_new(models, add_model(&verdict, fleet, ranks, i));
    json_object_set_new(verdict.subject, "models", models);

    json_t *warned = pool_keep(pool, json_object());
    for (size_t i = 0; i < fleet->member_count; i++) {
        add_rows(&verdict, pool, ranks[i].member, warned);
        add_case(&verdict, fleet, ranks[i]);
    }
    add_unshown_warnings(&verdict, pool, warned);
    table_drop_empty_columns(&verdict.table, pool);
    return verdict;
}
