#include "reports/base/pool.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pool_block {
    struct pool_block *next;
    max_align_t memory[];
};

_Noreturn void pool_out_of_memory(void)
{
    fputs("memstrata: out of memory\n", stderr);
    abort();
}

void *pool_alloc(struct pool *pool, size_t count, size_t item_bytes)
{
    if (item_bytes && count > SIZE_MAX / 2 / item_bytes)
        pool_out_of_memory();
    struct pool_block *block = calloc(1, sizeof *block + count * item_bytes);
    if (!block)
        pool_out_of_memory();
    block->next = pool->blocks;
    pool->blocks = block;
    return block->memory;
}

char *pool_vprintf(struct pool *pool, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = pool_alloc(pool, bytes, 1);
    vsnprintf(text, bytes, format, arguments);
    return text;
}

char *pool_printf(struct pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_vprintf(pool, format, arguments);
    va_end(arguments);
    return text;
}

json_t *pool_keep(struct pool *pool, json_t *document)
{
    if (!pool->documents)
        pool->documents = json_array();
    if (document && json_array_append_new(pool->documents, document) != 0)
        pool_out_of_memory();
    return document;
}

void *pool_grow(struct pool *pool, void *items, size_t count, size_t item_bytes)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if (count & (count - 1))
        return items;
    void *larger = pool_alloc(pool, count ? 2 * count : 1, item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}

void pool_adopt(struct pool *pool, struct pool *other)
{
    struct pool_block **end = &other->blocks;
    while (*end)
        end = &(*end)->next;
    *end = pool->blocks;
    pool->blocks = other->blocks;
    pool_keep(pool, other->documents);
    *other = (struct pool){0};
}

void pool_free(struct pool *pool)
{
    while (pool->blocks) {
        struct pool_block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
    json_decref(pool->documents);
    pool->documents = NULL;
}
