#include "reports/summary/screen.h"

#include "reports/base/escape.h"

#include <string.h>

size_t screen_print(const struct screen *screen, enum style style, const char *text)
{
    static const char *const codes[] = {[STYLE_HEADING] = "\033[1m", [STYLE_WARNING] = "\033[33m"};
    bool styled = screen->colour && style != STYLE_PLAIN;
    char *words = pool_printf(screen->pool, "%s", escape_terminal(screen->pool, text));
    size_t lines = 1;
    size_t column = 0;
    fputs(styled ? codes[style] : "", screen->out);
    for (const char *word; (word = strsep(&words, " "));) {
        if (column && column + 1 + text_length(word) > SCREEN_COLUMNS) {
            fputs("\n ", screen->out);
            column = 1;
            lines++;
        }
        fprintf(screen->out, "%s%s", column ? " " : "", word);
        column += text_length(word) + (column > 0);
    }
    fputs(styled ? "\033[0m\n" : "\n", screen->out);
    return lines;
}

size_t screen_print_sentences(const struct screen *screen, const struct text_list *sentences)
{
    size_t lines = 0;
    for (size_t i = 0; i < sentences->count;) {
        const char *line = sentences->items[i++];
        while (i < sentences->count &&
               text_length(line) + 1 + text_length(sentences->items[i]) <= SCREEN_COLUMNS)
            line = pool_printf(screen->pool, "%s %s", line, sentences->items[i++]);
        lines += screen_print(screen, STYLE_PLAIN, line);
    }
    return lines;
}
