#include "plots/figures/chart_kinds.h"

#include "reports/base/escape.h"

extern const char embedded_floor_plan_gp[];

/* Sides and groups count from 1, and 0 stands for an unknown one. */
enum { MOST_SMS = 1024, MOST_SIDES = 2, MOST_GROUPS = 64 };
/* A block is two cells wide. One that would have more rows than this goes on beside itself. */
enum { BLOCK_COLUMNS = 2, MOST_ROWS = 10 };
static const double BLOCK_GAP_CELLS = 0.35, ROW_EM = 1.35, CELL_EM = 2.1;

struct sm_lists {
    const json_t *ids, *sides, *groups;
};

struct plan {
    struct chart_figure *figure;
    FILE *data;
    struct text_list labels; /* for each panel, the commands that name its blocks */
    struct span widths;      /* of the panels, in cells */
    size_t rows;
};

static struct sm_lists lists_of(const struct chart_curve *curve)
{
    const json_t *facts = curve->series->points[0].facts;
    return (struct sm_lists){json_object_get(facts, "sm_ids"), json_object_get(facts, "sm_sides"),
                             json_object_get(facts, "sm_groups")};
}

static size_t number_at(const json_t *list, size_t index)
{
    return (size_t)json_integer_value(json_array_get(list, index));
}

static bool holds_numbers(const json_t *list, size_t count, size_t most)
{
    for (size_t i = 0; i < count; i++)
        if (!json_is_integer(json_array_get(list, i)) || number_at(list, i) > most)
            return false;
    return true;
}

bool floor_plan_suits(const struct chart *chart)
{
    bool suits = chart->probe->figure == FIGURE_FLOOR_PLAN && chart->curve_count <= CHART_MAX_RUNS;
    for (size_t i = 0; suits && i < chart->curve_count; i++) {
        struct sm_lists sms = lists_of(&chart->curves[i]);
        size_t count = json_array_size(sms.ids);
        suits = count > 0 && count <= MOST_SMS && holds_numbers(sms.ids, count, UINT16_MAX) &&
                holds_numbers(sms.sides, count, MOST_SIDES) &&
                holds_numbers(sms.groups, count, MOST_GROUPS);
    }
    return suits;
}

/* Writes the cells of one group on one side, from `left` on. Returns their number. */
static size_t write_block(struct plan *plan, struct sm_lists sms, size_t side, size_t group,
                          double left)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(sms.ids); i++) {
        if (number_at(sms.sides, i) != side || number_at(sms.groups, i) != group)
            continue;
        size_t pair = count / BLOCK_COLUMNS;
        size_t column = pair / MOST_ROWS * BLOCK_COLUMNS + count % BLOCK_COLUMNS;
        size_t row = pair % MOST_ROWS;
        fprintf(plan->data, "%g %zu %zu %zu %zu\n", left + (double)column + 0.5, row,
                number_at(sms.ids, i), side, group);
        plan->rows = row < plan->rows ? plan->rows : row + 1;
        count++;
    }
    return count;
}

static void add_panel(struct plan *plan, const struct chart_curve *curve, size_t side)
{
    struct chart_figure *figure = plan->figure;
    struct pool *pool = figure->pool;
    struct text_list labels = {0};
    size_t total = 0;
    double left = 0;
    /* The SMs of no known group come last. */
    for (size_t turn = 1; turn <= MOST_GROUPS + 1; turn++) {
        size_t group = turn % (MOST_GROUPS + 1);
        size_t count = write_block(plan, lists_of(curve), side, group, left);
        if (count == 0)
            continue;
        double width = BLOCK_COLUMNS * ceil((double)count / (BLOCK_COLUMNS * MOST_ROWS));
        if (group || total)
            text_list_add(&labels, pool, "eval name_block(%zu, %g, '%s')\n", turn, left + width / 2,
                          group ? pool_printf(pool, "Group %zu", group) : "Unknown");
        left += width + BLOCK_GAP_CELLS;
        total += count;
    }
    if (total == 0)
        return;
    const char *run = figure->overlay->count > 1
                          ? pool_printf(pool, "%s: ", figure->overlay->names[curve->run])
                          : "";
    const char *name = side ? pool_printf(pool, "L2 side %zu", side) : "Side unknown";
    const char *title = pool_printf(pool, "%s%s, %zu SMs", run, name, total);
    fprintf(plan->data, "# Above: %s\n\n\n", escape_terminal(pool, title));
    text_list_add(&figure->layout.panels, pool, "%s", title);
    text_list_add(&plan->labels, pool, "left_over = cells - %g\n%s", left - BLOCK_GAP_CELLS,
                  text_list_join(&labels, pool, ""));
    span_add(&plan->widths, left - BLOCK_GAP_CELLS);
}

static void lay_out(const struct plan *plan)
{
    struct figure_layout *layout = &plan->figure->layout;
    layout->x_title = layout->y_title = "";
    layout->left = layout->right = 0.7;
    layout->above = 0.2;
    layout->below = 0.5;
    /* At most two panels abreast, so that each run's sides share a row. */
    layout->least_width = fmax(CELL_EM * plan->widths.most, layout_width_em(layout->look) / 2.5);
    layout->wanted_height = ROW_EM * (double)(plan->rows + 1);
    layout->least_height = layout->wanted_height;
    layout_fit(layout);
}

struct drawing floor_plan_drawing(struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    struct figure_layout *layout = &figure->layout;
    struct text data;
    struct plan plan = {figure, text_open(&data), .widths = span_empty()};
    fprintf(plan.data,
            "# Written by memstrata, from the probe %s.\n# Columns 1 and 2: the cell's place\n"
            "# Columns 3 to 5: the SM's id, its side of L2 and its group; 0 is unknown\n",
            escape_terminal(figure->pool, chart->probe->name));
    layout->panels = (struct text_list){0};
    for (size_t i = 0; i < chart->curve_count; i++)
        for (size_t turn = 1; turn <= MOST_SIDES + 1; turn++)
            add_panel(&plan, &chart->curves[i], turn % (MOST_SIDES + 1));
    lay_out(&plan);

    struct script *script = &figure->script;
    script_open(script, chart->name, layout->canvas, figure->pool);
    script_number(script, "cells", plan.widths.most);
    script_number(script, "rows", (double)plan.rows);
    /* Text shrinks where the cells are narrow. */
    script_number(script, "text_scale", fmin(1, layout->panel_width / plan.widths.most / CELL_EM));
    fputs(embedded_floor_plan_gp, script->out);
    layout_begin(layout, script);
    for (size_t panel = 0; panel < plan.labels.count; panel++) {
        layout_panel(layout, panel, script);
        fprintf(script->out, "unset for [n = 1:%d] label 100 + n\n%spanel = %zu; eval draw_panel\n",
                MOST_GROUPS + 1, plan.labels.items[panel], panel);
    }
    layout_end(layout, script);
    return (struct drawing){.name = chart->name,
                            .script = script_close(script, ""),
                            .data = text_close(&data, figure->pool)};
}
