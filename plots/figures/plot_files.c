#include "plots/figures/plot_files.h"

#include "plots/figures/chart_drawing.h"
#include "plots/figures/folder.h"
#include "plots/figures/hierarchy.h"
#include "reports/base/nearest.h"

static bool is_chosen(const struct text_list *patterns, const char *name)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (name_matches(patterns->items[i], name))
            return true;
    return patterns->count == 0;
}

static bool check_pattern(const char *pattern, const struct overlay *overlay,
                          const struct charts *charts, bool has_hierarchy, struct failure *failure)
{
    if (has_hierarchy && name_matches(pattern, "hierarchy"))
        return true;
    for (size_t i = 0; i < charts->count; i++)
        if (name_matches(pattern, charts->items[i].probe->name))
            return true;
    struct nearest nearest = {.typed = pattern};
    for (size_t run = 0; run < overlay->count; run++)
        for (size_t i = 0; i < overlay->results[run].probe_count; i++) {
            const struct probe_result *probe = &overlay->results[run].probes[i];
            if (name_matches(pattern, probe->name))
                return FAIL(failure, "%s has nothing to draw: %s", probe->name,
                            text_or(probe->reason, "none of its points has a value"));
            nearest_offer(&nearest, probe->name);
        }
    if (has_hierarchy)
        nearest_offer(&nearest, "hierarchy");
    return nearest.name
               ? FAIL(failure, "no probe fits '%s'; did you mean '%s'?", pattern, nearest.name)
               : FAIL(failure, "no probe fits '%s'", pattern);
}

bool plot_files_write(const struct result *results, size_t count,
                      const struct plot_request *request, struct pool *pool,
                      struct plot_outcome *outcome, struct failure *failure)
{
    const struct text_list *patterns = &request->patterns;
    struct look look = request->look;
    struct overlay overlay;
    struct charts charts;
    if (!overlay_make(results, count, pool, &overlay, failure) ||
        !charts_find(&overlay, pool, &charts, failure))
        return false;
    struct drawing *drawings = pool_alloc(pool, charts.count + 1, sizeof *drawings);
    bool has_hierarchy = hierarchy_draw(&overlay, "hierarchy", look, pool, &drawings[0]);
    for (size_t i = 0; i < patterns->count; i++)
        if (!check_pattern(patterns->items[i], &overlay, &charts, has_hierarchy, failure))
            return false;

    size_t drawn = has_hierarchy && is_chosen(patterns, "hierarchy");
    for (size_t i = 0; i < charts.count; i++)
        if (is_chosen(patterns, charts.items[i].probe->name))
            drawings[drawn++] = chart_drawing(&charts.items[i], &overlay, look, pool);
    if (!drawn)
        return FAIL(failure, "there is nothing to draw: no probe has a value");
    if (!folder_write_figures(request->folder, drawings, drawn, look.format, pool,
                              &outcome->removed, failure))
        return false;
    for (size_t i = 0; i < drawn; i++)
        text_list_add(&outcome->written, pool, "%s", drawings[i].picture.name);
    return true;
}
