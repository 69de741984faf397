#include "plots/figures/machine_text.h"

#include "plots/chart/latency.h"
#include "plots/parts/captions.h"
#include "reports/base/escape.h"
#include "reports/result/device_words.h"
#include "reports/summary/levels.h"
#include "reports/summary/ratios.h"

/* Runs that lie within this share of the first are shown as one value. */
static const double SAME_SHARE = 0.03;
static const double LONGEST_BAR_EM = 16, SHORTEST_BAR_EM = 1.5;

/* A quantity as it is shown, in one unit for all runs. */
struct shown {
    const struct machine_quantity *quantity;
    const char *unit;
    double values[CHART_MAX_RUNS]; /* NaN where a run has none */
};

static bool has_latency_in_seconds(const struct overlay *overlay)
{
    for (const struct result *run = overlay->results; run < overlay->results + overlay->count;
         run++)
        for (const struct finding *each = run->findings; each < run->findings + run->finding_count;
             each++)
            if (each->traits.role == FINDING_LATENCY && finding_is_in(each, "s") &&
                !isnan(each->estimate.value))
                return true;
    return false;
}

static struct shown shown_of(const struct overlay *overlay, const struct machine_quantity *quantity)
{
    struct shown shown = {quantity, machine_first_finding(quantity)->unit};
    bool is_latency = quantity->role == FINDING_LATENCY;
    if (is_latency)
        shown.unit = latency_unit_shown(overlay->latency, has_latency_in_seconds(overlay));
    for (size_t run = 0; run < overlay->count; run++) {
        const struct finding *finding = quantity->findings[run];
        shown.values[run] = finding ? finding->estimate.value : NAN;
        if (finding && is_latency)
            shown.values[run] *= latency_factor(&overlay->results[run], finding->unit, shown.unit);
    }
    return shown;
}

static bool runs_agree(const struct overlay *overlay, const struct shown *shown)
{
    /* Among many runs, bars could not show which of them lack the value. */
    bool may_lack = overlay->count > MACHINE_MAX_BARS && shown->quantity->findings[0];
    for (size_t run = 1; run < overlay->count; run++) {
        const struct finding *finding = shown->quantity->findings[run];
        bool close = fabs(shown->values[run] / shown->values[0] - 1) < SAME_SHARE;
        if (finding ? !close || finding_has_failed(finding) : !may_lack)
            return false;
    }
    return true;
}

static const char *value_text(struct machine_writer *writer, const struct shown *shown, size_t run)
{
    struct pool *pool = writer->diagram.pool;
    const struct finding *finding = shown->quantity->findings[run];
    struct signs signs = {0};
    signs_add(&signs, finding);
    signs_add(&writer->signs, finding);
    bool converted = !isnan(shown->values[run]);
    return signs_around(signs,
                        caption_measured(pool,
                                         converted ? shown->values[run] : finding->estimate.value,
                                         converted ? shown->unit : finding->unit),
                        pool);
}

/* The first run with a value names its part, and so does a later run whose part differs. */
static const char *with_part(const struct shown *shown, size_t run, const char *text,
                             struct pool *pool)
{
    const struct finding *first = machine_first_finding(shown->quantity);
    const struct finding *own = shown->quantity->findings[run];
    const char *part = levels_part(own->traits.level.name);
    bool named = own == first || strcmp(part, levels_part(first->traits.level.name)) != 0;
    return *part && named ? pool_printf(pool, "%s: %s", text_fit(pool, part, 5), text) : text;
}

/* Moves the top of `area` down by the line. */
static void write_line(struct machine_writer *writer, const char *text, const char *ink,
                       struct area *area)
{
    diagram_text(&writer->diagram,
                 text_fit(writer->diagram.pool, text, area->right - area->left + 0.5), area->left,
                 area->top + MACHINE_LINE_EM / 2, ink);
    area->top += MACHINE_LINE_EM;
}

static void write_one_value(struct machine_writer *writer, const struct shown *shown,
                            struct area *area)
{
    const struct overlay *overlay = writer->overlay;
    struct pool *pool = writer->diagram.pool;
    const char *text = with_part(shown, 0, value_text(writer, shown, 0), pool);
    const char *ns = overlay->count == 1 && overlay->latency == LATENCY_AS_MEASURED &&
                             strcmp(shown->unit, "cycles") == 0
                         ? cell_nanoseconds(overlay->results, shown->quantity->findings[0], pool)
                         : "";
    const char *both = pool_printf(pool, "%s (%s ns)", text, ns);
    bool fits = *ns && text_width_em(both) <= area->right - area->left;
    write_line(writer, fits ? both : text, "ink", area);
    if (*ns && !fits)
        write_line(writer, pool_printf(pool, "(%s ns)", ns), "ink", area);
}

/* Returns how many runs get a bar, if they have the value. */
static size_t choose_runs(const struct overlay *overlay, const struct shown *shown, size_t *runs)
{
    if (overlay->count <= MACHINE_MAX_BARS) {
        for (size_t run = 0; run < overlay->count; run++)
            runs[run] = run;
        return overlay->count;
    }
    runs[0] = 0;
    runs[1] = runs[2] = 1;
    for (size_t run = 2; run < overlay->count; run++) {
        double value = shown->values[run];
        runs[1] = isnan(value) || shown->values[runs[1]] <= value ? runs[1] : run;
        runs[2] = isnan(value) || shown->values[runs[2]] >= value ? runs[2] : run;
    }
    return runs[1] == runs[2] ? 2 : 3;
}

/* A later run's ratio to the first, after its value if `room_em` allows. */
static const char *bar_text(struct machine_writer *writer, const struct shown *shown, size_t run,
                            double room_em)
{
    struct pool *pool = writer->diagram.pool;
    const struct result *results = writer->overlay->results;
    const struct finding *const *findings = shown->quantity->findings;
    const char *value = with_part(shown, run, value_text(writer, shown, run), pool);
    double ratio = shown->values[run] / shown->values[0];
    if (run == 0 || isnan(ratio) ||
        ratios_between(results, findings[0], &results[run], findings[run]).kind != RATIO_SOUND)
        return value;
    const char *times = pool_printf(pool, "%s×", caption_measured(pool, ratio, ""));
    const char *both = pool_printf(pool, "%s, %s", value, times);
    return text_width_em(both) <= room_em ? both : with_part(shown, run, times, pool);
}

static void write_bars(struct machine_writer *writer, const struct shown *shown, struct area *area)
{
    const struct overlay *overlay = writer->overlay;
    struct pool *pool = writer->diagram.pool;
    size_t runs[MACHINE_MAX_BARS] = {0};
    size_t chosen = choose_runs(overlay, shown, runs);
    size_t count = 0;
    for (size_t i = 0; i < chosen; i++)
        if (shown->quantity->findings[runs[i]])
            runs[count++] = runs[i];
    double width = area->right - area->left;
    struct text_list texts = {0};
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        text_list_add(&texts, pool, "%s", bar_text(writer, shown, runs[i], width - 5));
        most = fmax(most, shown->values[runs[i]]);
    }
    double bar_em =
        fmin(fmax(width - text_widest_em(&texts) - 0.3, SHORTEST_BAR_EM), LONGEST_BAR_EM);
    struct area beside = {area->left + bar_em + 0.3, area->top + 0.1, area->right};
    for (size_t i = 0; i < count; i++) {
        double length = bar_em * shown->values[runs[i]] / most;
        if (length > 0)
            diagram_rectangle(&writer->diagram,
                              (struct area){area->left, beside.top + 0.2, area->left + length,
                                            beside.top + MACHINE_LINE_EM - 0.15},
                              runs[i] > 0 && overlay->count > MACHINE_MAX_BARS
                                  ? "edge"
                                  : pool_printf(pool, "colour(%zu)", runs[i] + 1));
        write_line(writer, texts.items[i], "ink", &beside);
    }
    area->top = beside.top + 0.1;
    writer->has_bars = true;
}

double machine_write(struct machine_writer *writer, const struct machine_quantities *quantities,
                     struct area area)
{
    double top = area.top;
    for (size_t i = 0; i < quantities->count; i++) {
        struct shown shown = shown_of(writer->overlay, &quantities->items[i]);
        if (runs_agree(writer->overlay, &shown))
            write_one_value(writer, &shown, &area);
        else
            write_bars(writer, &shown, &area);
    }
    return area.top - top;
}

double machine_height(const struct overlay *overlay, const struct machine_quantities *quantities,
                      double width)
{
    struct pool scratch = {0};
    double height = machine_write(&(struct machine_writer){overlay, {&scratch}}, quantities,
                                  (struct area){.right = width});
    pool_free(&scratch);
    return height;
}

struct text_list machine_legend(const struct machine_writer *writer)
{
    const struct overlay *overlay = writer->overlay;
    struct pool *pool = writer->diagram.pool;
    struct text_list sentences = {0};
    text_list_add(&sentences, pool,
                  "Links: the latency of a load, and the read bandwidth of the whole device.");
    if (overlay->count > 1)
        text_list_add(&sentences, pool,
                      "A value with no bar is that of %s, and within %.0f%% in every run%s.",
                      text_fit(pool, overlay->names[0], 12), 100 * SAME_SHARE,
                      overlay->count > MACHINE_MAX_BARS ? " that has it" : "");
    if (writer->has_bars)
        text_list_add(&sentences, pool, "Bars start at zero; ×: the ratio to the first.");
    if (device_names_differ(overlay->results, overlay->count))
        text_list_add(&sentences, pool, CUDA_NAMES_LEGEND);
    signs_explain(writer->signs, &sentences, pool);
    return sentences;
}

static void write_values(const struct machine_quantities *quantities, const struct overlay *overlay,
                         FILE *out, struct pool *pool)
{
    for (size_t i = 0; i < quantities->count; i++)
        for (size_t run = 0; run < overlay->count; run++) {
            const struct finding *finding = quantities->items[i].findings[run];
            if (finding)
                fprintf(out, "%zu %.7g %s # %s, %s\n", run + 1, finding->estimate.value,
                        finding->unit, escape_terminal(pool, finding->traits.level.name),
                        finding_role_names[finding->traits.role]);
        }
}

const char *machine_data(const struct machine *machine, const struct overlay *overlay,
                         struct pool *pool)
{
    struct text data;
    FILE *out = text_open(&data);
    fputs("# Written by memstrata. Columns: the run, a value and its unit.\n"
          "# The script has these as the texts and the bars of its diagram, and does not read "
          "them.\n",
          out);
    for (size_t i = 0; i < machine->count; i++) {
        write_values(&machine->boxes[i].sizes, overlay, out, pool);
        write_values(&machine->boxes[i].link, overlay, out, pool);
    }
    return text_close(&data, pool);
}
