#include "reports/summary/summary.h"

#include "reports/base/units.h"
#include "reports/summary/levels.h"

#include <math.h>
#include <string.h>

/* Cells record the signs that they use, so that only those are explained. */
struct cells {
    struct pool *pool;
    bool reported, nominal, failed;
};

static const char *failure_sign(struct cells *cells, const struct finding *finding)
{
    cells->failed |= finding->reason != NULL;
    return finding->reason ? "!" : "";
}

static const char *size_cell(struct cells *cells, const struct finding *size)
{
    if (!size)
        return "";
    bool reported = size->source == SOURCE_REPORTED;
    cells->reported |= reported;
    return pool_printf(cells->pool, reported ? "(%s)%s" : "%s%s",
                       units_format(size->estimate.value, size->unit).text,
                       failure_sign(cells, size));
}

/* The bare number where the finding has the column's unit. */
static const char *number_cell(struct cells *cells, const struct finding *finding, const char *unit,
                               double multiple)
{
    if (!finding)
        return "";
    double value = finding->estimate.value;
    struct quantity number = strcmp(finding->unit, unit) == 0 ? units_format(value / multiple, "")
                                                              : units_format(value, finding->unit);
    return pool_printf(cells->pool, "%s%s", number.text, failure_sign(cells, finding));
}

static const char *ns_cell(struct cells *cells, const struct result *result,
                           const struct finding *latency)
{
    double ns = latency && strcmp(latency->unit, "cycles") == 0
                    ? levels_nanoseconds(result, latency->estimate.value)
                    : NAN;
    return isnan(ns) ? "" : pool_printf(cells->pool, "%s", units_format(ns, "").text);
}

static const char *limit_cell(struct cells *cells, const struct finding *finding)
{
    if (!finding || !(finding->limit.value > 0) || isnan(finding->estimate.value))
        return "";
    cells->nominal |= finding->limit.nominal;
    return pool_printf(cells->pool, "%s%.1f%%", finding->limit.nominal ? "~" : "",
                       100 * finding->estimate.value / finding->limit.value);
}

static void add_copy_note(struct summary *summary, const struct result *result, struct cells *cells)
{
    static const char *const kinds[] = {"copy", "triad"};
    struct pool *pool = cells->pool;
    struct text_list parts = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct finding *finding =
            levels_finding(result, pool_printf(pool, "dram.%s_bandwidth", kinds[i]));
        if (!finding)
            continue;
        const char *share = limit_cell(cells, finding);
        text_list_add(&parts, pool, "%s %s%s%s", kinds[i],
                      units_format(finding->estimate.value, finding->unit).text,
                      failure_sign(cells, finding),
                      *share ? pool_printf(pool, " (%s)", share) : "");
    }
    if (parts.count)
        text_list_add(&summary->notes, pool, "DRAM %s: bytes read plus written.",
                      text_list_join(&parts, pool, ", "));
}

static void add_table(struct summary *summary, const struct result *result, struct pool *pool)
{
    struct level levels[LEVELS_MAX];
    size_t count = levels_find(result, levels);
    struct cells cells = {.pool = pool};
    bool bandwidth = false;
    summary->table.alignment = "lrrrrrrr";
    if (count)
        table_add_cells(&summary->table, pool,
                        (const char *[]){"Level", "Size", "Cycles", "ns", "Read GB/s", "% limit",
                                         "Write GB/s", "% limit"});
    for (const struct level *level = levels; level < levels + count; level++) {
        bandwidth |= level->read || level->write;
        table_add_cells(&summary->table, pool,
                        (const char *[]){level->name, size_cell(&cells, level->size),
                                         number_cell(&cells, level->latency, "cycles", 1),
                                         ns_cell(&cells, result, level->latency),
                                         number_cell(&cells, level->read, "B/s", 1e9),
                                         limit_cell(&cells, level->read),
                                         number_cell(&cells, level->write, "B/s", 1e9),
                                         limit_cell(&cells, level->write)});
    }
    table_drop_empty_columns(&summary->table, pool);

    add_copy_note(summary, result, &cells);
    if (bandwidth)
        text_list_add(&summary->notes, pool,
                      "GB/s: billions of requested bytes a second, by all SMs.%s",
                      levels[count - 1].place == PLACE_HOST ? " Host read: to the GPU." : "");
    struct text_list signs = {0};
    if (cells.reported)
        text_list_add(&signs, pool, "(size): as the driver reports it.");
    if (cells.nominal)
        text_list_add(&signs, pool, "~: of a nominal limit.");
    if (cells.failed)
        text_list_add(&signs, pool, "!: failed.");
    if (signs.count)
        text_list_add(&summary->notes, pool, "%s", text_list_join(&signs, pool, " "));
}

static void add_warnings(struct text_list *warnings, const struct result *result, struct pool *pool)
{
    if (!result->run.complete)
        text_list_add(warnings, pool, "The run is incomplete: it stopped before its last probe.");
    bool explained = false;
    for (size_t i = 0; i < result->run.warning_count; i++)
        explained |= strcasestr(result->run.warnings[i], "another process") != NULL;
    if (result->run.shared_gpu && !explained)
        text_list_add(warnings, pool, "Another process used the GPU, so figures may be too slow.");
    for (size_t i = 0; i < result->run.warning_count; i++)
        text_list_add(warnings, pool, "%s", result->run.warnings[i]);
    for (size_t i = 0; i < result->probe_count; i++)
        if (result->probes[i].status == STATUS_FAILED)
            text_list_add(warnings, pool, "%s failed: %s", result->probes[i].name,
                          text_or(result->probes[i].reason, "no reason was recorded"));
    for (size_t i = 0; i < result->finding_count; i++)
        if (finding_has_failed(&result->findings[i]))
            text_list_add(warnings, pool, "%s failed: %s", result->findings[i].id,
                          result->findings[i].reason);
}

static const char *heading(const struct result *result, struct pool *pool)
{
    struct text_list parts = {0};
    double sms = fact_number(result->device, "sm_count");
    double clock_hz = fact_number(result->device, "sm_clock_hz");
    text_list_add(&parts, pool, "%s", text_or(fact_text(result->device, "name"), "GPU"));
    if (sms > 0 && clock_hz > 0)
        text_list_add(&parts, pool, "%g SMs at %s", sms, units_format(clock_hz, "Hz").text);
    if (result->run.preset)
        text_list_add(&parts, pool, "%s preset", result->run.preset);
    if (result->run.started)
        text_list_add(&parts, pool, "%.10s", result->run.started);
    if (text_or(result->run.label, NULL))
        text_list_add(&parts, pool, "%s", result->run.label);
    return text_list_join(&parts, pool, ", ");
}

struct summary summary_make(const struct result *result, struct pool *pool)
{
    struct summary summary = {.heading = heading(result, pool)};
    add_table(&summary, result, pool);
    add_warnings(&summary.warnings, result, pool);
    return summary;
}

static const char *finding_remarks(const struct result *result, const struct finding *finding,
                                   struct pool *pool)
{
    struct cells cells = {.pool = pool};
    struct text_list remarks = {0};
    const char *ns = name_matches("*latency", finding->id) ? ns_cell(&cells, result, finding) : "";
    const char *share = limit_cell(&cells, finding);
    if (*ns)
        text_list_add(&remarks, pool, "%s ns", ns);
    if (*share)
        text_list_add(&remarks, pool, "%s of %slimit", share + cells.nominal,
                      cells.nominal ? "nominal " : "");
    if (finding->source != SOURCE_MEASURED && !isnan(finding->estimate.value))
        text_list_add(&remarks, pool, "%s", source_names[finding->source]);
    if (finding->source != SOURCE_REPORTED && !isnan(finding->reported))
        text_list_add(&remarks, pool, "reported %s",
                      units_format(finding->reported, finding->unit).text);
    if (finding->reason)
        text_list_add(&remarks, pool, "%s%s",
                      isnan(finding->estimate.value) ? "" : "failed: ", finding->reason);
    return text_list_join(&remarks, pool, "; ");
}

struct table summary_findings(const struct result *result, struct pool *pool)
{
    struct table table = {.alignment = "lrrw"};
    table_add_cells(&table, pool, (const char *[]){"Finding", "Value", "95% interval", "Remarks"});
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        table_add_cells(
            &table, pool,
            (const char *[]){finding->id, units_format(finding->estimate.value, finding->unit).text,
                             units_format_interval(finding->estimate, finding->unit).text,
                             finding_remarks(result, finding, pool)});
    }
    return table;
}
