#include "plots/figures/frame.h"

#include "plots/figures/lettering.h"

#include <math.h>
#include <string.h>

extern const char embedded_frame_gp[];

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
static const double LINE = 1.3, EDGE = 0.3, KEY_SAMPLE = 2.6, KEY_GAP = 1.0;

void key_add(struct key *key, struct key_entry entry, struct pool *pool)
{
    for (size_t i = 0; i < key->count; i++)
        if (strcmp(key->entries[i].text, entry.text) == 0 && key->entries[i].shape == entry.shape)
            return;
    if (*entry.text)
        *POOL_APPEND(pool, key->entries, key->count) = entry;
}

double frame_width(struct look look)
{
    return sizes[look.size].width_in * 72 / sizes[look.size].font_pt;
}

/* From the start of the key's first column to the start of `column`, when it has `columns`. */
static double key_offset(const struct key *key, size_t columns, size_t column)
{
    double offset = 0;
    for (size_t before = 0; before < column; before++) {
        double widest = 0;
        for (size_t i = before; i + 1 < key->count; i += columns)
            widest = fmax(widest, lettering_width(key->entries[i].text));
        offset += KEY_SAMPLE + widest + KEY_GAP;
    }
    return offset;
}

/* The last entry, often a long one, widens no column: nothing stands to its right. */
static double key_width(const struct key *key, size_t columns)
{
    if (!key->count)
        return 0;
    size_t last = key->count - 1;
    return fmax(key_offset(key, columns, key->count > columns ? columns : last) - KEY_GAP,
                key_offset(key, columns, last % columns) + KEY_SAMPLE +
                    lettering_width(key->entries[last].text));
}

static size_t rows_of(size_t count, size_t columns)
{
    return (count + columns - 1) / columns;
}

/* As few rows as fit, evenly filled. */
static size_t key_columns(const struct frame *frame)
{
    for (size_t rows = 1; rows < frame->key.count; rows++) {
        size_t columns = rows_of(frame->key.count, rows);
        size_t period = frame->key.period;
        if (rows > 1 && period > 0 && columns > period)
            columns -= columns % period;
        if (key_width(&frame->key, columns) <= frame->width - 2 * EDGE)
            return columns;
    }
    return 1;
}

static bool shows_title(const struct frame *frame)
{
    return frame->look.size == SIZE_SLIDE && text_or(frame->title, NULL);
}

static double left_edge(const struct frame *frame)
{
    return EDGE + (text_or(frame->y_title, NULL) ? LINE : 0);
}

static double headroom(const struct frame *frame)
{
    return frame->above + (lettering_widest(&frame->panels) > 0 ? LINE + 0.2 : 0);
}

static void place_at_width(struct frame *frame, double width)
{
    size_t count = frame->panels.count;
    frame->width = width;
    frame->key_top = EDGE + (shows_title(frame) ? 2.4 : 0);
    frame->top = frame->key_top + LINE * (double)rows_of(frame->key.count, key_columns(frame));

    double room = width - left_edge(frame) - frame->aside;
    double around = frame->left + frame->right;
    size_t most_columns = (size_t)fmax(1, room / (frame->least_width + around));
    size_t rows = rows_of(count, most_columns);
    frame->columns = rows_of(count, rows);
    frame->panel_width = room / (double)frame->columns - around;
    double pleasing =
        frame->panel_width / (frame->columns > 1 ? 1.4 : sizes[frame->look.size].aspect);
    frame->panel_height =
        frame->wanted_height > 0 ? frame->wanted_height : fmin(pleasing, rows > 1 ? 12 : 24);
    frame->height = frame->top +
                    (double)rows * (headroom(frame) + frame->panel_height + frame->below) +
                    (text_or(frame->x_title, NULL) ? LINE : 0) + EDGE;
}

/* Changes the panels' height so that the whole comes as near to `height` as they allow. */
static void stretch(struct frame *frame, double height)
{
    double rows = (double)rows_of(frame->panels.count, frame->columns);
    double change =
        fmax((height - frame->height) / rows, fmin(0, frame->least_height - frame->panel_height));
    frame->panel_height += change;
    frame->height += change * rows;
}

void frame_place(struct frame *frame)
{
    place_at_width(frame, frame_width(frame->look));
    double paper = PAPER_HEIGHT_IN * 72 / sizes[frame->look.size].font_pt;
    if (frame->look.size == SIZE_COLUMN || frame->look.size == SIZE_WIDE)
        stretch(frame, fmin(paper, frame->height));
    /* A slide cannot grow, so its font shrinks until all fits, and the panels take what is left. */
    if (frame->look.size == SIZE_SLIDE) {
        while (frame->height > frame->width * 9 / 16)
            place_at_width(frame, frame->width * 1.05);
        stretch(frame, frame->width * 9 / 16);
    }
    double width_in = sizes[frame->look.size].width_in;
    frame->canvas =
        (struct canvas){frame->look.format, width_in, width_in * frame->height / frame->width,
                        width_in * 72 / frame->width};
}

static void write_key(const struct frame *frame, struct script *script)
{
    struct pool *pool = script->pool;
    const struct key *key = &frame->key;
    size_t columns = key_columns(frame);
    double width = key_width(key, columns);
    double middle = (left_edge(frame) + frame->left + frame->width - frame->right) / 2;
    double left = fmax(EDGE, fmin(middle - width / 2, frame->width - EDGE - width));
    struct text_list texts = {0}, samples = {0}, colours = {0}, shapes = {0}, xs = {0}, ys = {0};
    for (size_t i = 0; i < key->count; i++) {
        const struct key_entry *entry = &key->entries[i];
        size_t row = i / columns;
        text_list_add(&texts, pool, "%s",
                      lettering_fit(pool, entry->text, frame->width - KEY_SAMPLE - 2 * EDGE));
        text_list_add(&samples, pool, "%s", entry->sample);
        text_list_add(&colours, pool, "%zu", entry->colour);
        text_list_add(&shapes, pool, "%zu", entry->shape);
        text_list_add(&xs, pool, "%.2f", left + key_offset(key, columns, i % columns));
        text_list_add(&ys, pool, "%.2f", frame->key_top + LINE * ((double)row + 0.5));
    }
    script_number(script, "key_entries", (double)key->count);
    script_texts(script, "key_text", &texts);
    script_texts(script, "key_sample", &samples);
    script_array(script, "key_colour", &colours);
    script_array(script, "key_shape", &shapes);
    script_array(script, "key_x", &xs);
    script_array(script, "key_y", &ys);
}

void frame_write(const struct frame *frame, struct script *script)
{
    struct pool *pool = script->pool;
    struct text_list titles = {0};
    for (size_t i = 0; i < frame->panels.count; i++)
        text_list_add(
            &titles, pool, "%s",
            lettering_fit(pool, frame->panels.items[i], frame->panel_width + 2 * frame->right));
    script_text(script, "heading",
                shows_title(frame) ? lettering_fit(pool, frame->title, frame->width / 1.25) : "");
    script_text(script, "x_title",
                lettering_fit(pool, text_or(frame->x_title, ""), frame->width - 1));
    script_text(script, "y_title", lettering_fit(pool, text_or(frame->y_title, ""), frame->height));
    script_number(script, "x_title_width", lettering_width(text_or(frame->x_title, "")));
    script_number(script, "y_title_width", lettering_width(text_or(frame->y_title, "")));
    write_key(frame, script);
    script_number(script, "panels", (double)titles.count);
    script_texts(script, "panel_title", &titles);
    script_number(script, "panel_columns", (double)frame->columns);
    script_number(script, "first_left", left_edge(frame) + frame->left);
    script_number(script, "first_top", frame->top + headroom(frame));
    script_number(script, "panel_width", frame->panel_width);
    script_number(script, "panel_height", frame->panel_height);
    script_number(script, "step_across", frame->left + frame->panel_width + frame->right);
    script_number(script, "step_down", headroom(frame) + frame->panel_height + frame->below);
    fprintf(script->out, "\n%s\n", embedded_frame_gp);
}
