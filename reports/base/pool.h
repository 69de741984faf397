/* Memory with one owner: everything taken from a pool lives until pool_free. */
#pragma once

#include <jansson.h>
#include <stdarg.h>
#include <stddef.h>

/* A zeroed pool is empty and ready for use. */
struct pool {
    struct pool_block *blocks;
    json_t *documents;
};

/* Says so on standard error, and aborts. */
_Noreturn void pool_out_of_memory(void);

/* Zeroed memory, never NULL: inputs are bounded, so running out of memory aborts. */
void *pool_alloc(struct pool *pool, size_t count, size_t item_bytes)
    __attribute__((returns_nonnull));
char *pool_printf(struct pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
char *pool_vprintf(struct pool *pool, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0), returns_nonnull));

/* Makes the pool own the caller's reference to a JSON value, and returns that value. */
json_t *pool_keep(struct pool *pool, json_t *document);

/* Takes over all that `other` owns, and leaves it empty. */
void pool_adopt(struct pool *pool, struct pool *other);

void pool_free(struct pool *pool);

/* Returns the array with room for one more item. It must have grown only through this function. */
void *pool_grow(struct pool *pool, void *items, size_t count, size_t item_bytes)
    __attribute__((returns_nonnull));

/* Appends a zeroed item and yields its address. Earlier items may move. */
#define POOL_APPEND(pool, items, count) \
    ((items) = pool_grow(pool, items, count, sizeof *(items)), &(items)[(count)++])

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}
