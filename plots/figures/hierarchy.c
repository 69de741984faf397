#include "plots/figures/hierarchy.h"

#include "plots/figures/lettering.h"
#include "plots/figures/ruler.h"
#include "reports/summary/levels.h"

#include <math.h>
#include <string.h>

extern const char embedded_hierarchy_gp[];

enum column { COLUMN_SIZE, COLUMN_LATENCY, COLUMN_BANDWIDTH, COLUMN_COUNT };
/* More runs than this share one bar, which shows their range. */
enum { MAX_BARS = 3 };

struct row {
    const char *name;
    enum place place;
    const struct finding *findings[CHART_MAX_RUNS][COLUMN_COUNT];
};

struct picture {
    const struct overlay *overlay;
    struct pool *pool;
    struct row rows[LEVELS_MAX];
    size_t row_count;
    size_t bars; /* in each row and column */
    bool narrow;
    bool reported, failed; /* which signs it uses */
    double text_width[COLUMN_COUNT];
    struct span values[COLUMN_COUNT];
};

static const struct finding *if_drawable(const struct finding *finding, const char *unit)
{
    return finding && strcmp(finding->unit, unit) == 0 && finding->estimate.value > 0 ? finding
                                                                                      : NULL;
}

static void find_rows(struct picture *picture)
{
    struct row *rows = picture->rows;
    for (size_t run = 0; run < picture->overlay->count; run++) {
        struct level levels[LEVELS_MAX];
        size_t count = levels_find(&picture->overlay->results[run], levels);
        for (const struct level *level = levels; level < levels + count; level++) {
            struct row *row = &rows[level->order];
            const struct finding **findings = row->findings[run];
            findings[COLUMN_SIZE] = if_drawable(level->size, "B");
            findings[COLUMN_LATENCY] = if_drawable(level->latency, "cycles");
            findings[COLUMN_BANDWIDTH] = if_drawable(level->read, "B/s");
            if (findings[COLUMN_SIZE] || findings[COLUMN_LATENCY] || findings[COLUMN_BANDWIDTH]) {
                row->name = level->name;
                row->place = level->place;
            }
        }
    }
    for (size_t i = 0; i < LEVELS_MAX; i++)
        if (rows[i].name)
            rows[picture->row_count++] = rows[i];
}

static const char *value_text(const struct picture *picture, enum column column, double value)
{
    return column == COLUMN_SIZE
               ? lettering_measured(picture->pool, value, "B")
               : lettering_measured(picture->pool, column == COLUMN_LATENCY ? value : value / 1e9,
                                    "");
}

static void write_bar(struct picture *picture, size_t row, enum column column, size_t bar,
                      FILE *out)
{
    struct pool *pool = picture->pool;
    bool merged = picture->bars < picture->overlay->count;
    struct span values = span_empty();
    bool reported = false;
    bool failed = false;
    for (size_t run = bar; run < (merged ? picture->overlay->count : bar + 1); run++) {
        const struct finding *finding = picture->rows[row].findings[run][column];
        if (!finding)
            continue;
        span_add(&values, finding->estimate.value);
        reported |= finding->source == SOURCE_REPORTED;
        failed |= finding->reason != NULL;
    }
    if (values.least > values.most)
        return;
    const char *text = value_text(picture, column, values.least);
    const char *most = value_text(picture, column, values.most);
    double ns = levels_nanoseconds(&picture->overlay->results[bar], values.least);
    if (strcmp(text, most) != 0)
        text = pool_printf(pool, "%s-%s", text, most);
    if (column == COLUMN_LATENCY && !merged && !picture->narrow && !isnan(ns))
        text = pool_printf(pool, "%s (%s ns)", text, lettering_measured(pool, ns, ""));
    text = pool_printf(pool, reported ? "(%s)%s" : "%s%s", text, failed ? " !" : "");
    picture->reported |= reported;
    picture->failed |= failed;
    picture->text_width[column] = fmax(picture->text_width[column], lettering_width(text));
    span_add(&picture->values[column], values.least);
    span_add(&picture->values[column], values.most);
    fprintf(out, "%zu %d %zu %.7g %.7g \"%s\" # %s\n", row + 1, column + 1, bar + 1, values.least,
            values.most, text, picture->rows[row].name);
}

static const char *write_data(struct picture *picture)
{
    struct text data;
    FILE *out = text_open(&data);
    fputs(
        "# Written by memstrata. Columns: the level; 1 for a size in bytes, 2 for a latency in\n"
        "# cycles, 3 for a bandwidth in bytes a second; the run; the least and the greatest value\n"
        "# that the bar stands for; its text.\n",
        out);
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        picture->values[column] = span_empty();
        for (size_t row = 0; row < picture->row_count; row++)
            for (size_t bar = 0; bar < picture->bars; bar++)
                write_bar(picture, row, column, bar, out);
    }
    return text_close(&data, picture->pool);
}

static void write_arrays(const struct picture *picture, struct script *script)
{
    struct pool *pool = picture->pool;
    struct text_list names = {0}, places = {0}, widths = {0}, leasts = {0}, mosts = {0};
    for (size_t row = 0; row < picture->row_count; row++) {
        text_list_add(&names, pool, "%s", picture->rows[row].name);
        text_list_add(&places, pool, "%d", picture->rows[row].place + 1);
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        bool used = picture->text_width[column] > 0;
        text_list_add(&widths, pool, "%.2f", picture->text_width[column]);
        text_list_add(&leasts, pool, "%e", used ? picture->values[column].least : 1);
        text_list_add(&mosts, pool, "%e", used ? picture->values[column].most : 1);
    }
    script_number(script, "narrow", picture->narrow);
    script_number(script, "bars", (double)picture->bars);
    script_number(script, "name_width", lettering_widest(&names));
    script_texts(script, "level_name", &names);
    script_array(script, "level_place", &places);
    script_array(script, "text_width", &widths);
    script_array(script, "least", &leasts);
    script_array(script, "most", &mosts);
}

bool hierarchy_draw(const struct overlay *overlay, const char *name, struct look look,
                    struct pool *pool, struct drawing *drawing)
{
    struct picture *picture = pool_alloc(pool, 1, sizeof *picture);
    picture->overlay = overlay;
    picture->pool = pool;
    picture->bars = overlay->count > MAX_BARS ? 1 : overlay->count;
    picture->narrow = frame_width(look) < 40;
    find_rows(picture);
    if (!picture->row_count)
        return false;
    *drawing = (struct drawing){.name = name, .data = write_data(picture)};

    struct frame frame = {
        .look = look,
        .title =
            overlay->count > 1 ? "Memory hierarchy" : fact_text(overlay->results[0].device, "name"),
        .left = 0.1,
        .right = 0.4,
        .above = 1.7,
        .below = 0.3,
        .least_width = INFINITY,
        .least_height = INFINITY,
        .wanted_height = (double)picture->row_count * (0.55 + 1.1 * (double)picture->bars)};
    frame.x_title = pool_printf(pool, "Logarithmic bars. GB/s: all SMs.%s%s",
                                picture->reported ? " (Size): as reported." : "",
                                picture->failed ? " !: failed." : "");
    text_list_add(&frame.panels, pool, "%s", "");
    for (size_t run = 0; picture->bars > 1 && run < picture->bars; run++)
        key_add(&frame.key, (struct key_entry){overlay->names[run], "bar", run + 1, run + 1}, pool);
    frame_place(&frame);

    struct script script;
    script_open(&script, drawing->name, frame.canvas, pool);
    frame_write(&frame, &script);
    write_arrays(picture, &script);
    drawing->script = script_close(&script, embedded_hierarchy_gp);
    return true;
}
