#include "plots/gnuplot/script.h"

#include "reports/base/escape.h"

#include <math.h>

extern const char embedded_style_gp[];

const char *const format_names[] = {"svg", "png", "pdf", "tikz", NULL};
const char *const format_extensions[] = {"svg", "png", "pdf", "tex"};

void script_open(struct script *script, const char *name, struct canvas canvas, struct pool *pool)
{
    *script = (struct script){.pool = pool, .format = canvas.format};
    script->out = text_open(&script->text);
    fprintf(script->out,
            "# Written by memstrata. To draw it again, run this in its folder: gnuplot %s.gp\n\n"
            "format = '%s'\npicture = '%s.%s'\ndata = '%s.dat'\n"
            "width_in = %.4f\nheight_in = %.4f\nfont_pt = %.2f\n\n%s\n# ---- This figure ----\n",
            name, format_names[canvas.format], name, format_extensions[canvas.format], name,
            canvas.width_in, canvas.height_in, canvas.font_pt, embedded_style_gp);
}

const char *script_close(struct script *script, const char *body)
{
    fprintf(script->out, "\n%s\nunset output\n", body);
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
    if (script->format == FORMAT_TIKZ)
        text = escape_latex(script->pool, text);
    return pool_printf(script->pool, "'%s'", escape_with(script->pool, text, quotes));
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
    if (items->count)
        fprintf(script->out, "array %s[%zu] = [%s]\n", name, items->count,
                text_list_join(items, script->pool, ", "));
}
