#include "reports/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

FILE *text_open(struct text *text)
{
    text->out = open_memstream(&text->data, &text->bytes);
    if (!text->out)
        pool_out_of_memory();
    return text->out;
}

char *text_close(struct text *text, struct pool *pool)
{
    if (fclose(text->out) != 0 || !text->data)
        pool_out_of_memory();
    char *kept = memcpy(pool_alloc(pool, text->bytes + 1, 1), text->data, text->bytes);
    free(text->data);
    return kept;
}

void text_list_add(struct text_list *list, struct pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *POOL_APPEND(pool, list->items, list->count) = pool_vprintf(pool, format, arguments);
    va_end(arguments);
}

const char *text_list_join(const struct text_list *list, struct pool *pool, const char *separator)
{
    struct text text;
    FILE *out = text_open(&text);
    for (size_t i = 0; i < list->count; i++)
        fprintf(out, "%s%s", i ? separator : "", list->items[i]);
    return text_close(&text, pool);
}

const char *text_join(const char *const *words, struct pool *pool, const char *separator)
{
    struct text_list list = {0};
    for (; *words; words++)
        text_list_add(&list, pool, "%s", *words);
    return text_list_join(&list, pool, separator);
}

size_t text_length(const char *text)
{
    size_t length = 0;
    for (; *text; text++)
        length += (*text & 0xC0) != 0x80;
    return length;
}

const char *text_copy(struct pool *pool, const char *text)
{
    return text ? pool_printf(pool, "%s", text) : NULL;
}

const char *text_or(const char *text, const char *fallback)
{
    return text && *text ? text : fallback;
}

const char *text_replace(struct pool *pool, const char *text, const char *old, const char *new)
{
    struct text replaced;
    FILE *out = text_open(&replaced);
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        fprintf(out, "%.*s%s", (int)(found - text), text, new);
    fputs(text, out);
    return text_close(&replaced, pool);
}

char *text_in_lower_case(struct pool *pool, const char *text)
{
    char *lower = pool_printf(pool, "%s", text);
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lower;
}
