#include "reports/summary/curves.h"

#include "reports/base/table.h"
#include "reports/summary/curve_column.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TABLE_LINES = 150, MAX_NOTES = 20 };
/* table_print_text puts two blanks between columns, and a bar stands between folded blocks. */
enum { COLUMN_GAP = 2, BLOCK_GAP = 2 * COLUMN_GAP + 1 };

/* The series that one table shows, and each x that any of them has. */
struct panel {
    const struct curve_column *columns;
    size_t column_count;
    double *xs;
    struct curve_column x;
    size_t width, title_lines;
};

/* What has been printed of one probe. */
struct progress {
    size_t lines_left;
    size_t points, unsound_points;
    struct point_notes notes;
};

bool curves_exist(const struct probe_result *probe)
{
    for (size_t i = 0; i < probe->series_count; i++)
        if (probe->series[i].point_count)
            return true;
    return false;
}

/* Merges the series' sorted points. An x that a series has twice gets two rows. */
static struct panel panel_of(const struct axis *axis, const struct curve_column *columns,
                             size_t column_count, struct pool *pool)
{
    struct panel panel = {columns, column_count};
    size_t *next = pool_alloc(pool, column_count, sizeof *next);
    size_t point_count = 0;
    for (size_t i = 0; i < column_count; i++)
        point_count += columns[i].cells.count;
    panel.xs = pool_alloc(pool, point_count, sizeof *panel.xs);
    size_t row_count = 0;
    for (;;) {
        double x = NAN;
        for (size_t i = 0; i < column_count; i++)
            if (next[i] < columns[i].cells.count)
                x = fmin(x, columns[i].series->points[next[i]].x);
        if (isnan(x))
            break;
        panel.xs[row_count++] = x;
        for (size_t i = 0; i < column_count; i++)
            next[i] +=
                next[i] < columns[i].cells.count && columns[i].series->points[next[i]].x == x;
    }
    panel.x = curve_column_of_x(axis, panel.xs, row_count, columns->titles.count, pool);
    panel.width = panel.x.width;
    size_t unit_line = panel.x.titles.count - 1;
    bool any_unit = *panel.x.titles.items[unit_line];
    for (size_t i = 0; i < column_count; i++) {
        panel.width += COLUMN_GAP + columns[i].width;
        any_unit |= *columns[i].titles.items[unit_line] != '\0';
    }
    panel.title_lines = unit_line + any_unit;
    return panel;
}

/* `taken`, or fewer if that keeps the next metric's series together in the next table. */
static size_t up_to_a_metric(const struct curve_column *columns, size_t count, size_t taken)
{
    for (size_t end = taken; taken < count && end > 0; end--)
        if (strcmp(columns[end - 1].series->metric.name, columns[end].series->metric.name) != 0)
            return end;
    return taken;
}

/* As many of `columns` as fit across the screen beside their x values, and one at least. */
static struct panel widest_panel(const struct axis *axis, const struct curve_column *columns,
                                 size_t count, struct pool *pool)
{
    size_t x_width = 0;
    for (;;) {
        size_t taken = 1;
        size_t width = x_width + COLUMN_GAP + columns->width;
        while (taken < count && (width += COLUMN_GAP + columns[taken].width) <= SCREEN_COLUMNS)
            taken++;
        taken = up_to_a_metric(columns, count, taken);
        struct panel panel = panel_of(axis, columns, taken, pool);
        if (taken == 1 || panel.width <= SCREEN_COLUMNS)
            return panel;
        x_width = panel.x.width;
    }
}

static void add_titles(struct text_list *lines, const struct panel *panel, struct pool *pool)
{
    for (size_t line = 0; line < panel->title_lines; line++) {
        text_list_add(&lines[line], pool, "%s", panel->x.titles.items[line]);
        for (size_t i = 0; i < panel->column_count; i++)
            text_list_add(&lines[line], pool, "%s", panel->columns[i].titles.items[line]);
    }
}

/* `next` holds each column's first point that no row has taken yet. */
static void add_row(struct text_list *line, const struct panel *panel, size_t row, size_t *next,
                    struct progress *progress, struct pool *pool)
{
    text_list_add(line, pool, "%s", panel->x.cells.items[row]);
    for (size_t i = 0; i < panel->column_count; i++) {
        const struct curve_column *column = &panel->columns[i];
        const struct point *point = &column->series->points[next[i]];
        bool here = next[i] < column->cells.count && point->x == panel->xs[row];
        text_list_add(line, pool, "%s", here ? column->cells.items[next[i]++] : "");
        if (!here)
            continue;
        progress->points++;
        progress->unsound_points += !point_is_sound(point);
        point_notes_mark_printed(&progress->notes, point, pool);
    }
}

static void print_panel(const struct screen *screen, const struct panel *panel,
                        struct progress *progress)
{
    struct pool *pool = screen->pool;
    size_t rows = panel->x.cells.count;
    size_t titles = panel->title_lines;
    size_t blocks = (SCREEN_COLUMNS + BLOCK_GAP) / (panel->width + BLOCK_GAP);
    blocks = blocks && rows + titles > SCREEN_ROWS ? blocks : 1;
    size_t height = smaller((rows + blocks - 1) / blocks, progress->lines_left);
    rows = smaller(rows, blocks * height);
    progress->lines_left -= smaller(progress->lines_left, titles + height + 1);

    size_t cells = blocks * (panel->column_count + 2) - 1;
    struct table table = {memset(pool_alloc(pool, cells + 1, 1), 'r', cells),
                          pool_alloc(pool, titles + height, sizeof *table.rows), titles + height};
    size_t *next = pool_alloc(pool, panel->column_count, sizeof *next);
    for (size_t row = 0; row < rows; row++) {
        if (row % height == 0) {
            for (size_t line = 0; row && line < table.row_count; line++)
                text_list_add(&table.rows[line], pool, "|");
            add_titles(table.rows, panel, pool);
        }
        add_row(&table.rows[titles + row % height], panel, row, next, progress, pool);
    }
    table_print_text(screen->out, &table, false, pool);
}

static void print_notes(const struct screen *screen, const struct point_notes *notes, bool all)
{
    size_t count = 0;
    const char *text;
    json_t *number;
    json_object_foreach(notes->numbers, text, number) if (json_object_get(notes->printed, text) &&
                                                          (++count <= MAX_NOTES || all))
        screen_print(screen, STYLE_PLAIN,
                     pool_printf(screen->pool, "[%.0f] %s", json_number_value(number), text));
    if (count > MAX_NOTES && !all)
        fprintf(screen->out, "'memstrata show --all' prints the other %zu notes.\n",
                count - MAX_NOTES);
}

static void print_what_is_left(const struct screen *screen, const struct probe_result *probe,
                               const struct progress *progress)
{
    size_t points = 0;
    size_t unsound = 0;
    for (size_t i = 0; i < probe->series_count; i++)
        for (size_t j = 0; j < probe->series[i].point_count; j++) {
            points++;
            unsound += !point_is_sound(&probe->series[i].points[j]);
        }
    unsound -= progress->unsound_points;
    if (points > progress->points)
        screen_print(
            screen, STYLE_PLAIN,
            pool_printf(screen->pool,
                        "That is %zu of %zu points; 'memstrata show --all' prints the rest%s.",
                        progress->points, points,
                        unsound ? pool_printf(screen->pool, ", of which %zu failed or had no value",
                                              unsound)
                                : ""));
}

static const char *title_of(const struct probe_result *probe, const struct text_list *common,
                            struct pool *pool)
{
    const char *summary = text_or(probe->summary, NULL);
    return pool_printf(
        pool, "%s%s%s%s", probe->name, summary ? ": " : "", text_or(summary, ""),
        common->count ? pool_printf(pool, " (%s)", text_list_join(common, pool, ", ")) : "");
}

void curves_print(const struct screen *screen, const struct probe_result *probe, bool all)
{
    struct pool *pool = screen->pool;
    struct progress progress = {
        .lines_left = all ? SIZE_MAX : MAX_TABLE_LINES,
        .notes = {pool_keep(pool, json_object()), pool_keep(pool, json_object())}};
    struct text_list common = {0};
    size_t count;
    struct curve_column *columns = curve_columns(probe, &count, &common, &progress.notes, pool);
    screen_print(screen, STYLE_HEADING, title_of(probe, &common, pool));
    for (size_t first = 0; first < count && progress.lines_left;) {
        struct panel panel = widest_panel(&probe->x, &columns[first], count - first, pool);
        fputs(first ? "\n" : "", screen->out);
        print_panel(screen, &panel, &progress);
        first += panel.column_count;
    }
    print_notes(screen, &progress.notes, all);
    print_what_is_left(screen, probe, &progress);
}
