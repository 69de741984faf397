#include "reports/summary/ratios.h"

#include "reports/summary/cell.h"

#include <math.h>
#include <string.h>

json_t *ratios_index(const struct result *results, size_t count, struct pool *pool)
{
    json_t *index = pool_keep(pool, json_object());
    for (size_t run = 0; run < count; run++)
        for (size_t i = 0; i < results[run].finding_count; i++) {
            const char *id = results[run].findings[i].id;
            if (!json_object_get(index, id))
                json_object_set_new(index, id, json_array());
            json_t *places = json_object_get(index, id);
            while (json_array_size(places) <= run)
                json_array_append_new(places, json_array_size(places) < run
                                                  ? json_null()
                                                  : json_integer((json_int_t)i));
        }
    return index;
}

const struct finding *ratios_finding(const json_t *places, const struct result *results, size_t run)
{
    const json_t *place = json_array_get(places, run);
    return json_is_integer(place) ? &results[run].findings[json_integer_value(place)] : NULL;
}

static bool same_method(const struct result *one, const struct result *other, const char *probe)
{
    const struct probe_result *first = result_probe(one, probe);
    const struct probe_result *second = result_probe(other, probe);
    return !first || !second || first->version == second->version;
}

static const char *ratio_cell(const json_t *places, const struct result *results, size_t run,
                              struct pool *pool)
{
    const struct finding *base = ratios_finding(places, results, 0);
    const struct finding *finding = ratios_finding(places, results, run);
    double ratio = base && finding ? finding->estimate.value / base->estimate.value : NAN;
    if (!base || !finding || !isfinite(ratio))
        return "-";
    if (base->reason || finding->reason)
        return "failed";
    if (strcmp(base->unit, finding->unit) != 0 || !same_method(results, &results[run], base->probe))
        return "other method";
    return pool_printf(pool, "%.2f", ratio);
}

struct table ratios_table(const struct result *results, const char *const *names, size_t count,
                          bool values, struct pool *pool)
{
    struct table table = {0};
    struct text_list *row = table_add_row(&table, pool);
    text_list_add(row, pool, "Finding");
    for (size_t run = 0; run < count; run++) {
        text_list_add(row, pool, "%s", names[run]);
        if (run > 0 && values)
            text_list_add(row, pool, "Ratio");
    }
    char *alignment = memset(pool_alloc(pool, row->count + 1, 1), 'r', row->count);
    alignment[0] = 'l';
    table.alignment = alignment;

    const char *id;
    json_t *places;
    json_t *index = ratios_index(results, count, pool);
    json_object_foreach(index, id, places)
    {
        row = table_add_row(&table, pool);
        text_list_add(row, pool, "%s", id);
        for (size_t run = 0; run < count; run++) {
            if (run == 0 || values)
                text_list_add(row, pool, "%s",
                              cell_with_words(ratios_finding(places, results, run), pool));
            if (run > 0)
                text_list_add(row, pool, "%s", ratio_cell(places, results, run, pool));
        }
    }
    return table;
}
