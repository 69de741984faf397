#include "plots/parts/layout.h"

#include "plots/parts/captions.h"

#include <math.h>

const char *const size_names[] = {"column", "wide", "slide", NULL};

static const struct {
    double width_in, font_pt;
    double aspect; /* of a lone panel */
} sizes[] = {
    [SIZE_COLUMN] = {3.3, 8, 1.6},         [SIZE_WIDE] = {7, 9, 3.0},
    [SIZE_SLIDE] = {40.0 / 3, 20, 2.6},    [SIZE_PAGE] = {5.25, 10.5, 1.7},
    [SIZE_WHOLE_PAGE] = {10.5, 10.5, 2.6},
};

static const double PAPER_HEIGHT_IN = 8.5;
static const double LINE_EM = 1.3, EDGE_EM = 0.3, HEADING_EM = 2.4, NOTE_LINE_EM = 1.15;
/* A low figure grows so that the title of its y axis fits, up to this length. */
static const double LONGEST_Y_TITLE_EM = 18;

double layout_width_em(struct look look)
{
    return sizes[look.size].width_in * 72 / sizes[look.size].font_pt;
}

double layout_width_in(struct look look)
{
    return sizes[look.size].width_in;
}

static bool is_lone(const struct figure_layout *layout)
{
    return layout->panels.count == 1;
}

static size_t row_count(const struct figure_layout *layout)
{
    return (layout->panels.count + layout->columns - 1) / layout->columns;
}

static struct text_list note_lines(const struct figure_layout *layout, struct pool *pool)
{
    const char *note = layout->look.note;
    return text_wrap(&(struct text_list){&note, note ? 1 : 0}, layout->width - 2 * EDGE_EM, pool);
}

static double title_em(const struct figure_layout *layout)
{
    return layout->look.size == SIZE_SLIDE && text_or(layout->title, NULL) ? HEADING_EM : 0;
}

/* The title and the note. */
static double heading_em(const struct figure_layout *layout)
{
    struct pool scratch = {0};
    size_t lines = note_lines(layout, &scratch).count;
    pool_free(&scratch);
    return title_em(layout) + (lines ? EDGE_EM + (double)lines * NOTE_LINE_EM : 0);
}

static double left_of_panels(const struct figure_layout *layout)
{
    return EDGE_EM + (text_or(layout->y_title, NULL) ? LINE_EM : 0) + layout->left;
}

static double above_panel(const struct figure_layout *layout)
{
    return layout->above + (text_widest_em(&layout->panels) > 0 ? LINE_EM + 0.2 : 0);
}

static double below_panels(const struct figure_layout *layout)
{
    return layout->below + (text_or(layout->x_title, NULL) ? LINE_EM : 0) + EDGE_EM;
}

double layout_key_room_em(const struct figure_layout *layout)
{
    if (!is_lone(layout))
        return layout->width - 2 * EDGE_EM;
    /* gnuplot centres the key on the panel. */
    return layout->panel_width + 2 * fmin(layout->right + layout->aside, left_of_panels(layout));
}

/* Blank lines of an x2label are the way to keep room between a lone panel and its key. */
static int blank_lines(const struct figure_layout *layout)
{
    double line_em = format_cells[layout->look.format].height_em;
    double free_em = line_em - 0.45; /* gnuplot leaves a line there, less the length of a tick */
    return (int)fmax(0, ceil((above_panel(layout) - free_em) / line_em - 0.1));
}

static double top_of_panels(const struct figure_layout *layout)
{
    double room = layout_key_room_em(layout);
    if (is_lone(layout) && layout->key.count)
        return heading_em(layout) + KEY_ROW_EM * (double)key_flowed_rows(&layout->key, room) +
               format_cells[layout->look.format].height_em * (1 + blank_lines(layout));
    return EDGE_EM + heading_em(layout) + KEY_ROW_EM * (double)key_shared_rows(&layout->key, room) +
           above_panel(layout);
}

static void fit_width(struct figure_layout *layout, double width)
{
    size_t count = layout->panels.count;
    double gap = layout->left + layout->right;
    double room = width - left_of_panels(layout) + layout->left - layout->aside;
    layout->width = width;
    layout->columns = (size_t)fmax(1, room / (layout->least_width + gap));
    size_t rows = row_count(layout);
    layout->columns = (count + rows - 1) / rows;
    layout->panel_width = room / (double)layout->columns - gap;

    double pleasing =
        layout->panel_width / (layout->columns > 1 ? 1.4 : sizes[layout->look.size].aspect);
    layout->panel_height =
        layout->wanted_height > 0 ? layout->wanted_height : fmin(pleasing, rows > 1 ? 12 : 24);
    layout->top = top_of_panels(layout);
    layout->height = layout->top + (double)rows * layout->panel_height +
                     (double)(rows - 1) * (layout->below + above_panel(layout)) +
                     below_panels(layout);
}

/* Changes the panels' height so that the whole comes as near to `height` as they allow. */
static void stretch(struct figure_layout *layout, double height)
{
    double rows = (double)row_count(layout);
    double change = fmax((height - layout->height) / rows,
                         fmin(0, layout->least_height - layout->panel_height));
    layout->panel_height += change;
    layout->height += change * rows;
}

void layout_fit(struct figure_layout *layout)
{
    enum size size = layout->look.size;
    fit_width(layout, fmax(layout->wanted_width, layout_width_em(layout->look)));
    double y_title_em =
        fmin(text_width_em(text_or(layout->y_title, "")) + EDGE_EM, LONGEST_Y_TITLE_EM);
    stretch(layout, fmax(layout->height, y_title_em));
    if (size == SIZE_COLUMN || size == SIZE_WIDE)
        stretch(layout,
                fmin(PAPER_HEIGHT_IN * layout->width / sizes[size].width_in, layout->height));
    /* A slide cannot grow, so its font shrinks until all fits, and the panels take what is left. */
    if (size == SIZE_SLIDE) {
        while (layout->height > layout->width * 9 / 16)
            fit_width(layout, layout->width * 1.05);
        stretch(layout, layout->width * 9 / 16);
    }
    double width_in = sizes[size].width_in;
    layout->canvas =
        (struct canvas){layout->look.format, width_in, width_in * layout->height / layout->width,
                        width_in * 72 / layout->width};
}

static const char *quote_fitted(struct script *script, const char *text, double width_em)
{
    return script_quote(script, text_fit(script->pool, text_or(text, ""), width_em));
}

/* The share of `room` at which to centre a title: between `from` and `to`, if it then fits. */
static double centre(const char *title, double from, double to, double room)
{
    double half = fmin(text_width_em(title), room) / 2;
    return fmin(fmax((from + to) / 2, half), room - half) / room;
}

static void write_heading(const struct figure_layout *layout, struct script *script)
{
    struct text_list lines = note_lines(layout, script->pool);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(script->out,
                "set label %s at screen 0.5, screen_y(%.2f) center textcolor rgb faint%s",
                script_quote(script, lines.items[i]),
                title_em(layout) + EDGE_EM + ((double)i + 0.5) * NOTE_LINE_EM,
                i + 1 < lines.count ? "; " : "\n");
    if (title_em(layout) > 0)
        fprintf(script->out,
                "set label %s at screen 0.5, screen_y(1.4) center font sprintf(',%%.1f', "
                "1.2*font_pt)\n",
                quote_fitted(script, layout->title, layout->width / 1.25));
}

/* gnuplot places a ylabel by the width of the ticks, so it suits only a lone panel with ticks. */
static void write_y_title_as_label(const struct figure_layout *layout, struct script *script)
{
    if (text_or(layout->y_title, NULL))
        fprintf(script->out, "set label %s at screen screen_x(0.8), %.3f center rotate by 90\n",
                quote_fitted(script, layout->y_title, layout->height),
                centre(layout->y_title, below_panels(layout), layout->height - layout->top,
                       layout->height));
}

static void begin_lone(const struct figure_layout *layout, struct script *script)
{
    FILE *out = script->out;
    double right = layout->right + layout->aside;
    if (text_or(layout->x_title, NULL))
        fprintf(out, "set xlabel %s\n",
                quote_fitted(script, layout->x_title, layout->panel_width + 2 * right));
    if (layout->left_is_ticks)
        fprintf(out, "set ylabel %s\n",
                quote_fitted(script, layout->y_title, layout->panel_height + 6));
    else
        fprintf(out, "set lmargin at screen screen_x(%.1f)\n", left_of_panels(layout));
    if (heading_em(layout) > 0)
        fprintf(out, "set size 1, screen_y(%g)\n", heading_em(layout));
    fprintf(out, "set rmargin at screen 1 - screen_x(%.1f); set bmargin at screen %.1f/height_em\n",
            right, below_panels(layout));
    if (!layout->key.count) {
        fprintf(out, "set tmargin at screen screen_y(%.1f)\n", layout->top);
        return;
    }
    if (blank_lines(layout) > 0) {
        fputs("set x2label \" ", out);
        for (int line = 1; line < blank_lines(layout); line++)
            fputs("\\n ", out);
        fputs("\"; ", out);
    }
    if (layout->left_is_ticks)
        key_write_flowed(&layout->key, layout_key_room_em(layout), script);
    else
        key_write_stacked(&layout->key, layout_key_room_em(layout), layout->width, script);
}

void layout_begin(const struct figure_layout *layout, struct script *script)
{
    if (!is_lone(layout)) {
        fprintf(script->out,
                "set multiplot layout %zu, %zu margins screen screen_x(%.1f), 1 - screen_x(%.1f), "
                "%.1f/height_em, screen_y(%.1f) \\\n    spacing screen screen_x(%.1f), "
                "%.1f/height_em\n",
                row_count(layout), layout->columns, left_of_panels(layout),
                layout->right + layout->aside, below_panels(layout), layout->top,
                layout->left + layout->right, layout->below + above_panel(layout));
        return;
    }
    begin_lone(layout, script);
    write_heading(layout, script);
    if (!layout->left_is_ticks)
        write_y_title_as_label(layout, script);
}

void layout_panel(const struct figure_layout *layout, size_t panel, struct script *script)
{
    /* Every panel's title is label 9999, so it replaces the one before and no other label. */
    fputc('\n', script->out);
    if (text_widest_em(&layout->panels) > 0)
        fprintf(script->out,
                "set label 9999 %s at graph 0.5, 1 center offset screen 0, 0.85/height_em\n",
                quote_fitted(script, layout->panels.items[panel],
                             layout->panel_width + 2 * fmin(layout->left, layout->right)));
}

void layout_end(const struct figure_layout *layout, struct script *script)
{
    if (is_lone(layout))
        return;
    fputs("\n# What the panels share is one more plot, an empty one over the whole canvas.\n"
          "unset label; unset arrow; unset object; unset tics; unset border; unset grid; unset "
          "zeroaxis; "
          "unset logscale\nset origin 0, 0; set size 1, 1; set margins 0, 0, 0, 0\n",
          script->out);
    write_heading(layout, script);
    write_y_title_as_label(layout, script);
    fprintf(script->out, "set label %s at screen %.3f, 0.9/height_em center\n",
            quote_fitted(script, layout->x_title, layout->width),
            centre(layout->x_title, left_of_panels(layout),
                   layout->width - layout->right - layout->aside, layout->width));
    key_write_shared(&layout->key, layout_key_room_em(layout), EDGE_EM + heading_em(layout),
                     script);
    fputs("unset multiplot\n", script->out);
}
