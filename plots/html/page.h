/* A page that needs no other file and has no script: FOLDER/index.html. */
#pragma once

#include "plots/gnuplot/gnuplot.h"

/* Must stay where it is from page_open to page_write. Markup goes to `out`, escaped by the caller;
 * the functions below escape the text that they are given. */
struct page {
    FILE *out;
    struct pool *pool;
    struct text text;
};

struct page_link {
    const char *id, *text; /* `id` is that of an element on the page */
};

struct page_heading {
    const char *title;             /* the large heading, such as a GPU's name */
    const char *subject;           /* follows the title in the browser's tab */
    const char *kicker;            /* a small line above the title */
    const char *style;             /* a class for the whole body, or NULL */
    const struct page_link *links; /* for a side bar, which a page without links lacks */
    size_t link_count;
};

/* Whether gnuplot works and the page may be written. Creates nothing. */
bool page_check(const char *folder, struct failure *failure);

void page_open(struct page *page, struct page_heading heading, struct pool *pool);
/* Ends the page and writes it. Every page_open needs one. */
bool page_write(struct page *page, const char *folder, struct failure *failure);

/* Writes `<TAG class="STYLE">TEXT</TAG>`; nothing for no text. page.css has the styles. */
void page_element(const struct page *page, const char *tag, const char *style, const char *text);
void page_list(const struct page *page, const char *style, const struct text_list *items);

/* What is written between these two is hidden until the reader clicks on `summary`. */
void page_fold_open(const struct page *page, const char *summary);
void page_fold_close(const struct page *page);

/* A list whose items after the first `shown` are in a fold. */
void page_list_folded(const struct page *page, const struct text_list *items, size_t shown);

/* A box with a headline. `style`, which may be NULL, colours it: see outcome_name. */
void page_card_open(const struct page *page, const char *style, const char *headline);
void page_card_close(const struct page *page);

/* An SVG that gnuplot_draw has drawn, with words for those who cannot see it, and any caption. */
void page_figure(const struct page *page, const struct drawing *drawing, const char *description,
                 const char *caption);
/* Only its data: address, for an attribute. */
void page_address(const struct page *page, const struct drawing *drawing);
