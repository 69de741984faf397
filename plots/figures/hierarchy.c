#include "plots/figures/hierarchy.h"

#include "plots/figures/text_metrics.h"
#include "reports/base/escape.h"
#include "reports/summary/cell.h"
#include "reports/summary/levels.h"

#include <string.h>

extern const char embedded_hierarchy_gp[];

enum column { COLUMN_SIZE, COLUMN_LATENCY, COLUMN_BANDWIDTH, COLUMN_COUNT };
/* More runs than MAX_BARS share one bar, which shows their range. */
enum { MAX_BARS = 3, MAX_ROWS = 64 };

static const char *const column_units[] = {"B", "cycles", "B/s"};
static const double NOTE_LINE_EM = 1.2;

struct row {
    const char *name;
    enum place place;
    const struct finding *findings[CHART_MAX_RUNS][COLUMN_COUNT];
};

struct hierarchy {
    const struct overlay *overlay;
    struct pool *pool;
    struct row rows[MAX_ROWS];
    size_t row_count;
    size_t bars; /* in each row and column */
    bool narrow; /* it has no room for the places' names, or for nanoseconds */
    struct signs signs;
    double text_em[COLUMN_COUNT];
    struct span values[COLUMN_COUNT];
};

static const struct finding *if_drawable(const struct finding *finding, enum column column)
{
    return finding && strcmp(finding->unit, column_units[column]) == 0 &&
                   finding->estimate.value > 0
               ? finding
               : NULL;
}

/* False if there are none, or more than a figure can hold. */
static bool find_rows(struct hierarchy *hierarchy)
{
    const struct overlay *overlay = hierarchy->overlay;
    struct levels levels = levels_of_runs(overlay->results, overlay->count, hierarchy->pool);
    if (levels.row_count > MAX_ROWS)
        return false;
    struct row *rows = hierarchy->rows;
    for (size_t i = 0; i < levels.count; i++) {
        const struct level *level = &levels.items[i];
        const struct finding *findings[] = {level->size, level->latency, level->read};
        struct row *row = &rows[level->order];
        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            row->findings[level->run][column] = if_drawable(findings[column], column);
            if (row->findings[level->run][column]) {
                row->name = text_fit(hierarchy->pool, level->name, 10);
                row->place = level->place;
            }
        }
    }
    for (size_t i = 0; i < levels.row_count; i++)
        if (rows[i].name)
            rows[hierarchy->row_count++] = rows[i];
    return hierarchy->row_count > 0;
}

/* A finding's cell with no signs, because a range has its signs around both of its ends. */
static const char *value_text(const struct finding *finding, enum column column, struct pool *pool)
{
    return cell_with_signs(&(struct finding){.estimate = finding->estimate, .unit = finding->unit},
                           column == COLUMN_SIZE ? NULL : column_units[column], &(struct signs){0},
                           pool);
}

static void write_bar(struct hierarchy *hierarchy, size_t row, enum column column, size_t bar,
                      FILE *out)
{
    const struct overlay *overlay = hierarchy->overlay;
    struct pool *pool = hierarchy->pool;
    bool merged = hierarchy->bars < overlay->count;
    const struct finding *least = NULL;
    const struct finding *most = NULL;
    struct signs signs = {0};
    for (size_t run = bar; run < (merged ? overlay->count : bar + 1); run++) {
        const struct finding *finding = hierarchy->rows[row].findings[run][column];
        if (!finding)
            continue;
        least = least && least->estimate.value <= finding->estimate.value ? least : finding;
        most = most && most->estimate.value >= finding->estimate.value ? most : finding;
        signs_add(&signs, finding);
        signs_add(&hierarchy->signs, finding);
    }
    if (!least || !most)
        return;
    const char *low = value_text(least, column, pool);
    const char *high = value_text(most, column, pool);
    const char *text = signs_around(
        signs, strcmp(low, high) == 0 ? low : pool_printf(pool, "%s-%s", low, high), pool);
    const char *ns = merged ? "" : cell_nanoseconds(&overlay->results[bar], least, pool);
    const char *with_ns = *ns ? pool_printf(pool, "%s (%s ns)", text, ns) : text;
    hierarchy->text_em[column] =
        fmax(hierarchy->text_em[column], text_width_em(hierarchy->narrow ? text : with_ns));
    span_add(&hierarchy->values[column], least->estimate.value);
    span_add(&hierarchy->values[column], most->estimate.value);
    fprintf(out, "%zu %d %zu %.7g %.7g \"%s\" \"%s\" # %s\n", row + 1, column + 1, bar + 1,
            least->estimate.value, most->estimate.value, text, with_ns,
            escape_terminal(pool, hierarchy->rows[row].name));
}

static const char *write_data(struct hierarchy *hierarchy)
{
    struct text data;
    FILE *out = text_open(&data);
    fputs(
        "# Written by memstrata. Columns: the level; 1 for a size in bytes, 2 for a latency in\n"
        "# cycles, 3 for a bandwidth in bytes a second; the run; the least and the greatest value\n"
        "# that the bar stands for; its text in a narrow figure, and in a wide one.\n",
        out);
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        hierarchy->values[column] = span_empty();
        for (size_t row = 0; row < hierarchy->row_count; row++)
            for (size_t bar = 0; bar < hierarchy->bars; bar++)
                write_bar(hierarchy, row, column, bar, out);
    }
    return text_close(&data, hierarchy->pool);
}

/* Adds `text` to the last line, if it fits there. */
static bool extend_last_line(struct text_list *lines, const char *text, double width_em,
                             struct pool *pool)
{
    if (!lines->count)
        return false;
    const char *longer = pool_printf(pool, "%s %s", lines->items[lines->count - 1], text);
    if (text_width_em(longer) > width_em)
        return false;
    lines->items[lines->count - 1] = longer;
    return true;
}

/* The legend under the figure, broken between sentences where it can be, and else between words. */
static struct text_list note_lines(const struct hierarchy *hierarchy, double width_em)
{
    struct pool *pool = hierarchy->pool;
    struct text_list sentences = {0};
    text_list_add(&sentences, pool, "Logarithmic bars. GB/s: of all SMs together.");
    signs_explain(hierarchy->signs, &sentences, pool);
    struct text_list lines = {0};
    for (size_t i = 0; i < sentences.count; i++) {
        if (extend_last_line(&lines, sentences.items[i], width_em, pool))
            continue;
        char *rest = pool_printf(pool, "%s", sentences.items[i]);
        text_list_add(&lines, pool, "%s", strsep(&rest, " "));
        for (const char *word; (word = strsep(&rest, " "));)
            if (!extend_last_line(&lines, word, width_em, pool))
                text_list_add(&lines, pool, "%s", word);
    }
    return lines;
}

/* Defines what hierarchy.gp needs. */
static void write_variables(const struct hierarchy *hierarchy, struct script *script)
{
    struct pool *pool = hierarchy->pool;
    struct text_list names = {0}, places = {0}, widths = {0}, leasts = {0}, mosts = {0};
    for (size_t row = 0; row < hierarchy->row_count; row++) {
        text_list_add(&names, pool, "%s", hierarchy->rows[row].name);
        text_list_add(&places, pool, "%d", hierarchy->rows[row].place + 1);
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        bool used = hierarchy->text_em[column] > 0;
        text_list_add(&widths, pool, "%.2f", hierarchy->text_em[column]);
        text_list_add(&leasts, pool, "%e", used ? hierarchy->values[column].least : 1);
        text_list_add(&mosts, pool, "%e", used ? hierarchy->values[column].most : 1);
    }
    fprintf(script->out, "narrow = %d; bars = %zu; name_width = %.1f\n", hierarchy->narrow,
            hierarchy->bars, text_widest_em(&names));
    script_texts(script, "level_name", &names);
    script_array(script, "level_place", &places);
    script_array(script, "text_width", &widths);
    script_array(script, "least", &leasts);
    script_array(script, "most", &mosts);
}

bool hierarchy_draw(const struct overlay *overlay, const char *name, struct look look,
                    struct pool *pool, struct drawing *drawing)
{
    struct hierarchy *hierarchy = pool_alloc(pool, 1, sizeof *hierarchy);
    hierarchy->overlay = overlay;
    hierarchy->pool = pool;
    hierarchy->bars = overlay->count > MAX_BARS ? 1 : overlay->count;
    hierarchy->narrow = layout_width_em(look) < 40;
    if (!find_rows(hierarchy))
        return false;
    *drawing = (struct drawing){.name = name, .data = write_data(hierarchy)};

    struct text_list notes = note_lines(hierarchy, layout_width_em(look) - 1);
    struct layout layout = {
        .look = look,
        .title =
            overlay->count > 1 ? "Memory hierarchy" : fact_text(overlay->results[0].device, "name"),
        .left = 0.1,
        .right = 0.4,
        .above = 1.5,
        .below = 0.3 + NOTE_LINE_EM * (double)notes.count,
        .least_width = INFINITY,
        .least_height = INFINITY,
        .wanted_height = (double)hierarchy->row_count * (0.55 + 1.1 * (double)hierarchy->bars)};
    text_list_add(&layout.panels, pool, "%s", "");
    struct text_list runs = {0};
    for (size_t run = 0; run < hierarchy->bars; run++) {
        const char *text = hierarchy->bars > 1 ? overlay->names[run] : "";
        text_list_add(&runs, pool, "%s", key_fit(text, layout_width_em(look) - 1, pool));
        key_add(&layout.key, (struct key_entry){runs.items[run], "boxxyerror"}, pool);
    }
    layout_fit(&layout);

    struct script script;
    script_open(&script, drawing->name, layout.canvas, pool);
    layout_begin(&layout, &script);
    write_variables(hierarchy, &script);
    script_texts(&script, "run_name", &runs);
    script_texts(&script, "notes", &notes);
    drawing->script = script_close(&script, embedded_hierarchy_gp);
    return true;
}
