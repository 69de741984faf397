#include "plots/gnuplot/script.h"

#include "reports/base/escape.h"
#include "reports/export/paper/latex_letters.h"

#include <math.h>

extern const char embedded_svg_gp[], embedded_png_gp[], embedded_pdf_gp[], embedded_tikz_gp[],
    embedded_style_gp[];

const char *const format_names[] = {"svg", "png", "pdf", "tikz", NULL};
const char *const format_extensions[] = {"svg", "png", "pdf", "tex"};

const struct character_cell format_cells[] = {
    {0.525, 1.125}, {0.57, 1.12}, {0.56, 1.12}, {0.52, 0.87}};

/* The terminals disagree on what a size of 1 means. Each of these scripts makes text font_pt high,
 * a line of width 1 an eighth of that thick, and a marker of size marker_scale half of it across.
 * It also draws the axes' texts and the key's rows together, which gnuplot spaces by its cell. */
static const char *const terminal_scripts[] = {embedded_svg_gp, embedded_png_gp, embedded_pdf_gp,
                                               embedded_tikz_gp};

void script_open(struct script *script, const char *name, struct canvas canvas, struct pool *pool)
{
    *script = (struct script){.pool = pool, .format = canvas.format};
    script->out = text_open(&script->text);
    fprintf(script->out,
            "# Written by memstrata. To draw it again, run this in its folder: gnuplot %s.gp\n"
            "width_in = %.4f; height_in = %.4f; font_pt = %.2f\n%s"
            "set encoding utf8; set output '%s.%s'; data = '%s.dat'\n%s\n",
            name, canvas.width_in, canvas.height_in, canvas.font_pt,
            terminal_scripts[canvas.format], name, format_extensions[canvas.format], name,
            embedded_style_gp);
}

const char *script_close(struct script *script, const char *body)
{
    fprintf(script->out, "%sunset output\n", body);
    return text_close(&script->text, script->pool);
}

const char *script_quote(const struct script *script, const char *text)
{
    /* In single quotes gnuplot runs no backquotes, and expands no macros or backslashes. A
     * quote is joined on from outside them: gnuplot misreads a doubled one at a string's start. */
    static escape_table quotes = {['\''] = "'.\"\\047\".'"};
    /* The SVG terminal leaves "&#x" unescaped, and also "]]>", which XML forbids in text. */
    if (script->format == FORMAT_SVG) {
        text = text_replace(script->pool, text_or(text, ""), "&#x", "&#x26;#x");
        text = text_replace(script->pool, text, "]]>", "]]&#x3E;");
    }
    if (script->format == FORMAT_TIKZ) {
        text = escape_latex(script->pool, text);
        text = pool_printf(script->pool, "%s%s", latex_letters_for(text, script->pool), text);
    }
    return pool_printf(script->pool, "'%s'", escape_with(script->pool, text, quotes));
}

const char *script_dashes(size_t number)
{
    static const char *const dashes[] = {"solid", "(8, 4)", "(2, 3)", "(10, 3, 2, 3)", "(4, 4)"};
    return dashes[number % COUNT_OF(dashes)];
}

void script_text(struct script *script, const char *name, const char *text)
{
    fprintf(script->out, "%s = %s\n", name, script_quote(script, text));
}

void script_number(struct script *script, const char *name, double number)
{
    fprintf(script->out, isfinite(number) ? "%s = %.6g\n" : "%s = NaN\n", name, number);
}

void script_texts(struct script *script, const char *name, const struct text_list *texts)
{
    struct text_list quoted = {0};
    for (size_t i = 0; i < texts->count; i++)
        text_list_add(&quoted, script->pool, "%s", script_quote(script, texts->items[i]));
    script_array(script, name, &quoted);
}

void script_array(struct script *script, const char *name, const struct text_list *items)
{
    /* Lines are kept short, because gnuplot 6.0 misreads some that are very long. */
    enum { LINE_BYTES = 160 };
    if (!items->count)
        return;
    int column = fprintf(script->out, "array %s[%zu] = [%s", name, items->count, items->items[0]);
    for (size_t i = 1; i < items->count; i++) {
        bool wraps = column > LINE_BYTES;
        column = (wraps ? 0 : column) +
                 fprintf(script->out, wraps ? ", \\\n    %s" : ", %s", items->items[i]);
    }
    fputs("]\n", script->out);
}
