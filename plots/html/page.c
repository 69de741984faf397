#include "plots/html/page.h"

#include "reports/base/escape.h"

#include <stdint.h>

static const char *class_attribute(const struct page *page, const char *style)
{
    return style ? pool_printf(page->pool, " class=\"%s\"", style) : "";
}

void page_element(const struct page *page, const char *tag, const char *style, const char *text)
{
    if (text_or(text, NULL))
        fprintf(page->out, "<%s%s>%s</%s>\n", tag, class_attribute(page, style),
                escape_html(page->pool, text), tag);
}

void page_list(const struct page *page, const char *style, const struct text_list *items)
{
    if (!items->count)
        return;
    fprintf(page->out, "<ul%s>\n", class_attribute(page, style));
    for (size_t i = 0; i < items->count; i++)
        page_element(page, "li", NULL, items->items[i]);
    fputs("</ul>\n", page->out);
}

/* As an image, an SVG runs no script, and its ids cannot clash with another's. */
void page_address(const struct page *page, const struct drawing *drawing)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const unsigned char *data = (const unsigned char *)drawing->picture.data;
    size_t bytes = drawing->picture.bytes;
    fputs("data:image/svg+xml;base64,", page->out);
    for (size_t at = 0; at < bytes; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < bytes ? data[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            fputc_unlocked(at + i <= bytes ? digits[group >> (18 - 6 * i) & 63] : '=', page->out);
    }
}

const char *page_of_run(const struct page *page, size_t run, const char *text)
{
    return page->overlay.count > 1
               ? pool_printf(page->pool, "%s: %s", page->overlay.names[run], text)
               : text;
}
