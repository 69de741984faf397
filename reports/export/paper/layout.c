#include "reports/export/paper/layout.h"

#include "reports/export/paper/text_width.h"

/* The page of LaTeX's two-column article at 10 pt, which is smaller than IEEE's and ACM's. The
 * height is what remains beside a caption of two lines, a heading of one, the rules, and a spare
 * line of notes, since their line breaks are only estimated. */
static const double column_pt = 229, page_pt = 469, height_pt = 497;

static const struct font usual_font = {"footnotesize", 1, 9.5};
static const struct font small_font = {"scriptsize", 0.94, 8};

/* The least widths of the columns. All but `titles_pt` include the gap before them. */
struct widths {
    double titles_pt;             /* the level and the quantity together */
    double *runs_pt, *spreads_pt; /* a run's width includes that of its spread */
    double last_pt;
};

static struct widths least_widths(const struct paper *paper, struct pool *pool)
{
    const double least_titles_pt = 100, mark_pt = 4;
    struct widths widths = {.runs_pt = pool_alloc(pool, paper->end_run, sizeof(double)),
                            .spreads_pt = pool_alloc(pool, paper->end_run, sizeof(double))};
    double level_pt = 0, quantity_pt = 0, last_pt = text_width_pt(text_or(paper->last_title, ""));
    for (const struct paper_row *row = paper->rows; row < paper->rows + paper->row_count; row++) {
        last_pt = fmax(last_pt, text_width_pt(row->last));
        if (!row->level)
            continue;
        level_pt = fmax(level_pt, text_width_pt(row->level->name));
        quantity_pt =
            fmax(quantity_pt, text_width_pt(row->quantity) + (row->other_method ? mark_pt : 0));
    }
    widths.titles_pt = fmax(least_titles_pt, level_pt + LAYOUT_GAP_PT + quantity_pt);
    widths.last_pt = paper->last_title ? LAYOUT_GAP_PT + last_pt : 0;
    for (size_t run = 0; run < paper->end_run; run++) {
        double run_pt = text_widest_word_pt(paper->names[run]);
        double spread_pt = text_width_pt(PAPER_SPREAD_TITLE);
        for (size_t i = 0; i < paper->row_count; i++) {
            run_pt = fmax(run_pt, text_width_pt(paper->rows[i].cells[run]));
            spread_pt = fmax(spread_pt, text_width_pt(paper->rows[i].spreads[run]));
        }
        widths.spreads_pt[run] = paper_has_spread(paper, run) ? LAYOUT_GAP_PT + spread_pt : 0;
        widths.runs_pt[run] = LAYOUT_GAP_PT + run_pt + widths.spreads_pt[run];
    }
    return widths;
}

/* Takes as many runs from `first_run` on as fit the page. The width that is left over goes to their
 * names and, if there are any, to the titles outside the hierarchy. */
static struct paper_layout lay_out_runs(const struct paper *paper, const struct font *font,
                                        bool whole_page, size_t first_run,
                                        const struct widths *widths, struct pool *pool)
{
    struct paper_layout layout = {*paper, font};
    double used_pt = widths->titles_pt + widths->last_pt + widths->runs_pt[first_run];
    size_t end_run = first_run + 1;
    /* The runs that a last column compares stay together. */
    while (end_run < paper->end_run &&
           (paper->last_title || used_pt + widths->runs_pt[end_run] <= page_pt / font->scale))
        used_pt += widths->runs_pt[end_run++];
    layout.part.first_run = first_run;
    layout.part.end_run = end_run;
    layout.whole_page = whole_page || used_pt > column_pt / font->scale || first_run > 0;

    bool has_titles = paper->row_count && !paper->rows[paper->row_count - 1].level;
    double spare_pt = fmax(0, (layout.whole_page ? page_pt : column_pt) / font->scale - used_pt);
    double for_titles_pt = has_titles ? 0.75 * spare_pt : 0;
    double for_name_pt = (spare_pt - for_titles_pt) / (double)(end_run - first_run);
    layout.titles_pt = widths->titles_pt + for_titles_pt;
    layout.headings = pool_alloc(pool, end_run, sizeof *layout.headings);
    for (size_t run = first_run; run < end_run; run++)
        layout.headings[run] = text_broken_into_lines(
            paper->names[run],
            widths->runs_pt[run] - widths->spreads_pt[run] - LAYOUT_GAP_PT + for_name_pt, pool);
    return layout;
}

/* The height that the heading and the notes leave for rows. */
static double height_for_rows_pt(const struct paper_layout *layout, struct pool *pool)
{
    double heading_lines = 1;
    for (size_t run = layout->part.first_run; run < layout->part.end_run; run++)
        heading_lines = fmax(heading_lines, (double)layout->headings[run].count);
    struct text_list notes = paper_notes(&layout->part, pool);
    double width_pt = (layout->whole_page ? page_pt : column_pt) / small_font.scale;
    size_t note_lines =
        text_broken_into_lines(text_list_join(&notes, pool, " "), width_pt, pool).count;
    double used_pt =
        (heading_lines - 1) * layout->font->line_pt + (double)note_lines * small_font.line_pt;
    return fmax(height_pt - used_pt, height_pt / 2);
}

/* How many rows from `first_row` on fit in `room_pt`, at least one. A level is not torn apart. */
static size_t rows_that_fit(const struct paper_layout *layout, size_t first_row, double room_pt,
                            struct pool *pool)
{
    const double between_groups_pt = 2;
    const struct paper *paper = &layout->part;
    size_t whole_groups = 0;
    for (size_t i = first_row; i < paper->row_count; i++) {
        const struct paper_row *row = &paper->rows[i];
        if (!row->level || paper_starts_group(paper, i))
            whole_groups = i - first_row;
        size_t lines =
            row->level ? 1 : text_broken_into_lines(row->quantity, layout->titles_pt, pool).count;
        room_pt -= (double)lines * layout->font->line_pt;
        room_pt -= paper_starts_group(paper, i) ? between_groups_pt : 0;
        if (room_pt < 0 && whole_groups)
            return whole_groups;
    }
    return paper->row_count - first_row;
}

static struct floats floats_in_font(const struct paper *paper, const struct font *font,
                                    bool whole_page, struct pool *pool)
{
    struct widths widths = least_widths(paper, pool);
    struct floats floats = {0};
    size_t run = 0;
    do {
        struct paper_layout all_rows = lay_out_runs(paper, font, whole_page, run, &widths, pool);
        double room_pt = height_for_rows_pt(&all_rows, pool);
        size_t row = 0;
        do {
            struct paper_layout *layout = POOL_APPEND(pool, floats.items, floats.count);
            *layout = all_rows;
            layout->part.rows = row ? &paper->rows[row] : paper->rows;
            layout->part.row_count = rows_that_fit(&all_rows, row, room_pt, pool);
            row += layout->part.row_count;
        } while (row < paper->row_count);
        run = all_rows.part.end_run;
    } while (run < paper->end_run);
    return floats;
}

/* Names with a word wider than `widest_word_pt`, and very long names, give way to numbers. */
static struct floats floats_with_names(const struct paper *paper, double widest_word_pt,
                                       struct pool *pool)
{
    const double widest_name_pt = 140;
    struct paper named = *paper;
    named.names = pool_alloc(pool, paper->end_run, sizeof *named.names);
    for (size_t run = 0; run < paper->end_run; run++) {
        const char *name = paper->names[run];
        bool fits =
            text_width_pt(name) <= widest_name_pt && text_widest_word_pt(name) <= widest_word_pt;
        named.names[run] = fits ? name : pool_printf(pool, "Run %zu", run + 1);
    }
    /* The small font is worth it only if the table then fits one column, or one float. */
    struct floats usual = floats_in_font(&named, &usual_font, false, pool);
    struct floats small = floats_in_font(&named, &small_font, false, pool);
    bool narrower = usual.items[0].whole_page && !small.items[0].whole_page;
    return narrower || (usual.count > 1 && small.count == 1) ? small : usual;
}

struct floats layout_floats(const struct paper *paper, struct pool *pool)
{
    const double widest_word_pt = 70, widest_word_in_a_column_pt = 38;
    struct floats floats = floats_with_names(paper, widest_word_pt, pool);
    /* Across the page, the heading and the notes take fewer lines, which may save a float. */
    struct paper named = *paper;
    named.names = floats.items[0].part.names;
    struct floats wide = floats_in_font(&named, &small_font, true, pool);
    if (paper->end_run <= 2 && floats.items[0].whole_page)
        floats = floats_with_names(paper, widest_word_in_a_column_pt, pool);
    return floats.count > 1 && wide.count == 1 ? wide : floats;
}
