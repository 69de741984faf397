#include "plots/html/report_parts.h"
#include "reports/base/table.h"
#include "reports/base/units.h"
#include "reports/result/identity.h"
#include "reports/result/names.h"

#include <math.h>
#include <string.h>

/* The end of a fact's name, _hz or _bytes, gives its unit. */
static const char *fact_value(const char *name, const json_t *value, struct pool *pool)
{
    const char *unit = name_matches("*_hz", name)      ? "Hz"
                       : name_matches("*_bytes", name) ? "B"
                                                       : NULL;
    if (unit && json_is_number(value))
        return pool_printf(pool, "%s", units_format(json_number_value(value), unit).text);
    if (json_is_object(value))
        return name_of_params((json_t *)value, "; ", pool);
    return json_is_array(value) && !json_array_size(value) ? "none" : name_of_value(value, pool);
}

static void add_facts(json_t *rows, const char *prefix, json_t *facts, struct pool *pool)
{
    static const char *const units[] = {"_hz", "_bytes"};
    const char *name;
    json_t *value;
    json_object_foreach(facts, name, value)
    {
        char *row = pool_printf(pool, "%s", name);
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (name_matches(pool_printf(pool, "*%s", units[i]), row))
                *strrchr(row, '_') = '\0';
        const char *text = fact_value(name, value, pool);
        if (*text)
            json_object_set_new(rows, pool_printf(pool, "%s%s", prefix, name_in_words(row, pool)),
                                json_string(text));
    }
}

/* A result has these for every device, but they tell nothing about a CPU. */
static json_t *device_facts_shown(const struct result *result, struct pool *pool)
{
    static const char *const of_gpus[] = {
        "cycle_counter", "ecc",        "mig",           "integrated",       "pcie",
        "sm_count",      "warp_lanes", "block_threads", "sm_clock_peak_hz", "unavailable"};
    json_t *facts = pool_keep(pool, json_copy(result->device));
    for (size_t i = 0; identity_is_cpu(result) && i < COUNT_OF(of_gpus); i++)
        json_object_del(facts, of_gpus[i]);
    return facts;
}

/* Maps the name of each row to its text. */
static json_t *run_rows(const struct result *result, const char *noun, struct pool *pool)
{
    const struct run *run = &result->run;
    json_t *rows = pool_keep(
        pool,
        json_pack("{ss* ss ss* ss* ss*}", "preset", run->preset, "seed",
                  pool_printf(pool, "%u", run->seed), "label", run->label, "started", run->started,
                  "took", isnan(run->seconds) ? NULL : units_format(run->seconds, "s").text));
    for (size_t i = 0; i < result->probe_count; i++)
        if (json_object_size(result->probes[i].settings))
            json_object_set_new(
                rows, pool_printf(pool, "%s --set", result->probes[i].name),
                json_string(name_of_params(result->probes[i].settings, " --set ", pool)));
    add_facts(rows, "memstrata ", result->tool, pool);
    add_facts(rows, pool_printf(pool, "%s ", noun), device_facts_shown(result, pool), pool);
    add_facts(rows, "host ", result->host, pool);
    return rows;
}

void report_setup(const struct report *report)
{
    struct pool *pool = report->pool;
    const struct overlay *overlay = &report->overlay;
    json_t *names = pool_keep(pool, json_object());
    json_t *runs[CHART_MAX_RUNS];
    struct table table = {
        .alignment = memset(pool_alloc(pool, overlay->count + 2, 1), 'l', overlay->count + 1)};
    struct text_list *row = table_add_row(&table, pool);
    text_list_add(row, pool, "Run");
    for (size_t run = 0; run < overlay->count; run++) {
        text_list_add(row, pool, "%s", overlay->names[run]);
        runs[run] = run_rows(&overlay->results[run], report->words.noun, pool);
        json_object_update_missing(names, runs[run]);
    }
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        row = table_add_row(&table, pool);
        text_list_add(row, pool, "%s", json_object_iter_key(at));
        for (size_t run = 0; run < overlay->count; run++)
            text_list_add(row, pool, "%s",
                          text_or(fact_text(runs[run], json_object_iter_key(at)), "-"));
    }
    fputs("<h2 id=\"setup\">Set-up</h2>\n<p>To repeat a run, give <code>memstrata run</code> its "
          "<code>--preset</code>, its <code>--seed</code> and any <code>--set</code>.</p>\n",
          report->page.out);
    page_fold_open(&report->page, "Preset, seed, versions, device and host");
    table_print_html(report->page.out, &table, pool);
    page_fold_close(&report->page);
}
