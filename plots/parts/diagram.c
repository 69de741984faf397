#include "plots/parts/diagram.h"

#include <math.h>

extern const char embedded_diagram_gp[];

static const char *length_text(double em, struct pool *pool)
{
    return pool_printf(pool, "%g", round(100 * em) / 100);
}

static void add_length(struct text_list *list, double em, struct pool *pool)
{
    text_list_add(list, pool, "%s", length_text(em, pool));
}

size_t diagram_rectangle(struct diagram *diagram, struct area area, const char *fill)
{
    add_length(&diagram->lefts, area.left, diagram->pool);
    add_length(&diagram->tops, area.top, diagram->pool);
    add_length(&diagram->rights, area.right, diagram->pool);
    add_length(&diagram->bottoms, area.bottom, diagram->pool);
    text_list_add(&diagram->fills, diagram->pool, "%s", fill);
    return diagram->fills.count - 1;
}

void diagram_set_bottom(struct diagram *diagram, size_t rectangle, double bottom)
{
    diagram->bottoms.items[rectangle] = length_text(bottom, diagram->pool);
}

void diagram_text(struct diagram *diagram, const char *text, double x, double y, const char *ink)
{
    text_list_add(&diagram->texts, diagram->pool, "%s", text);
    add_length(&diagram->xs, x, diagram->pool);
    add_length(&diagram->ys, y, diagram->pool);
    text_list_add(&diagram->inks, diagram->pool, "%s", ink);
}

void diagram_write(const struct diagram *diagram, double width, double height,
                   struct script *script)
{
    fprintf(script->out,
            "set xrange [0:%.2f]; set yrange [%.2f:0]; unset tics; set border 0; "
            "sm = 0xF3F8FC; chip = 0xD3E4F4; board = 0xFBEFD5; host = 0xECECEC; box = 0xFFFFFF; "
            "edge = 0x7B8794\n",
            width, height);
    script_array(script, "left", &diagram->lefts);
    script_array(script, "top", &diagram->tops);
    script_array(script, "right", &diagram->rights);
    script_array(script, "bottom", &diagram->bottoms);
    script_array(script, "tint", &diagram->fills);
    script_texts(script, "texts", &diagram->texts);
    script_array(script, "text_x", &diagram->xs);
    script_array(script, "text_y", &diagram->ys);
    script_array(script, "text_ink", &diagram->inks);
    fputs(embedded_diagram_gp, script->out);
}
