#include "plots/html/page.h"

#include "plots/gnuplot/folder.h"
#include "reports/base/escape.h"

#include <stdint.h>

extern const char embedded_page_css[];

static const char PAGE_NAME[] = "index.html";

bool page_check(const char *folder, struct failure *failure)
{
    return folder_check(folder, PAGE_NAME, failure) && gnuplot_check(FORMAT_SVG, failure);
}

static const char *class_attribute(const struct page *page, const char *style)
{
    return style ? pool_printf(page->pool, " class=\"%s\"", style) : "";
}

static void write_side_bar(const struct page *page, const struct page_link *links, size_t count)
{
    fputs("<nav aria-label=\"Contents\">\n", page->out);
    for (size_t i = 0; i < count; i++)
        fprintf(page->out, "<a href=\"#%s\">%s</a>\n", links[i].id,
                escape_html(page->pool, links[i].text));
    fputs("</nav>\n", page->out);
}

void page_open(struct page *page, struct page_heading heading, struct pool *pool)
{
    *page = (struct page){.pool = pool};
    page->out = text_open(&page->text);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta name=\"generator\" content=\"memstrata\">\n<link rel=\"icon\" href=\"data:,\">\n",
          page->out);
    page_element(page, "title", NULL, pool_printf(pool, "%s: %s", heading.title, heading.subject));
    fprintf(page->out, "<style>\n%s</style>\n</head>\n<body%s>\n", embedded_page_css,
            class_attribute(page, heading.style));
    if (heading.link_count)
        write_side_bar(page, heading.links, heading.link_count);
    fputs("<main id=\"top\">\n", page->out);
    page_element(page, "p", "kicker", heading.kicker);
    page_element(page, "h1", NULL, heading.title);
}

bool page_write(struct page *page, const char *folder, struct failure *failure)
{
    fputs("</main>\n</body>\n</html>\n", page->out);
    const char *html = text_close(&page->text, page->pool);
    return folder_write(folder, (struct file){PAGE_NAME, html, page->text.bytes}, failure);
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

void page_fold_open(const struct page *page, const char *summary)
{
    fputs("<details>", page->out);
    page_element(page, "summary", NULL, summary);
}

void page_fold_close(const struct page *page)
{
    fputs("</details>\n", page->out);
}

void page_list_folded(const struct page *page, const struct text_list *items, size_t shown)
{
    page_list(page, "found", &(struct text_list){items->items, smaller(items->count, shown)});
    if (items->count <= shown)
        return;
    page_fold_open(page, pool_printf(page->pool, "%zu more", items->count - shown));
    page_list(page, "found", &(struct text_list){items->items + shown, items->count - shown});
    page_fold_close(page);
}

void page_card_open(const struct page *page, const char *style, const char *headline)
{
    fprintf(page->out, "<div class=\"card %s\">\n", text_or(style, "plain"));
    page_element(page, "h3", NULL, headline);
}

void page_card_close(const struct page *page)
{
    fputs("</div>\n", page->out);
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

void page_figure(const struct page *page, const struct drawing *drawing, const char *description,
                 const char *caption)
{
    fprintf(page->out, "<figure><img alt=\"%s\" src=\"", escape_html(page->pool, description));
    page_address(page, drawing);
    fputs("\">\n", page->out);
    page_element(page, "figcaption", "small", caption);
    fputs("</figure>\n", page->out);
}
