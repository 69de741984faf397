#include "plots/files/median_note.h"

#include "reports/summary/repeats.h"

/* Rounded up, since it is a bound. */
static double percent(double share)
{
    return ceil(1000 * share) / 10;
}

static const char *spread_of_levels(const struct overlay *overlay, struct pool *pool)
{
    double device = 0, host = NAN;
    for (const struct result *run = overlay->results; run < overlay->results + overlay->count;
         run++)
        for (size_t i = 0; repeats_are_merged(run) && i < run->finding_count; i++) {
            const struct finding *finding = &run->findings[i];
            double *widest = traits_depend_on_host(&finding->traits) ? &host : &device;
            if (finding->traits.role != FINDING_OTHER)
                *widest = fmax(*widest, repeats_spread(finding->estimate));
        }
    return pool_printf(pool, "Runs lie within %g%% of their median%s.", percent(device),
                       isnan(host) ? "" : pool_printf(pool, " (host: %g%%)", percent(host)));
}

static const char *spread_of_chart(const struct overlay *overlay, const struct chart *chart,
                                   struct pool *pool)
{
    double widest = 0;
    for (const struct chart_curve *curve = chart->curves;
         curve < chart->curves + chart->curve_count; curve++)
        for (size_t i = 0;
             repeats_are_merged(&overlay->results[curve->run]) && i < curve->series->point_count;
             i++)
            widest = fmax(widest, repeats_spread(curve->series->points[i].y));
    return chart->figure == FIGURE_MAP || chart->figure == FIGURE_TRADEOFF
               ? pool_printf(pool, "Runs lie within %g%% of their median.", percent(widest))
               : "A median's whiskers span its runs.";
}

const char *median_note(const struct overlay *overlay, const struct chart *chart, struct pool *pool)
{
    struct text_list sets = {0};
    for (size_t run = 0; run < overlay->count; run++)
        if (repeats_are_merged(&overlay->results[run]))
            text_list_add(&sets, pool, "%s%s", repeats_in_words(&overlay->results[run], pool),
                          overlay->count > 1 ? pool_printf(pool, " (%s)", overlay->names[run])
                                             : "");
    if (!sets.count)
        return NULL;
    const char *runs = text_list_join(&sets, pool, " and of ");
    if (chart && repeats_keep_first(chart->probe))
        return pool_printf(pool, "The first of %s.", runs);
    return pool_printf(pool, "The median of %s. %s", runs,
                       chart ? spread_of_chart(overlay, chart, pool)
                             : spread_of_levels(overlay, pool));
}
