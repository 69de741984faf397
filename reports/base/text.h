/* Text that is built piece by piece with stdio, and kept in a pool. */
#pragma once

#include "reports/base/pool.h"

#include <stdbool.h>
#include <stdio.h>

/* Print to `out`. The stream points into this struct, which must not move while it is open. */
struct text {
    FILE *out;
    char *data;
    size_t bytes;
};

FILE *text_open(struct text *text) __attribute__((returns_nonnull));
char *text_close(struct text *text, struct pool *pool) __attribute__((returns_nonnull));

/* A zeroed list is empty. */
struct text_list {
    const char **items;
    size_t count;
};

void text_list_add(struct text_list *list, struct pool *pool, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
const char *text_list_join(const struct text_list *list, struct pool *pool, const char *separator);

/* Joins `words`, a list that ends with NULL. */
const char *text_join(const char *const *words, struct pool *pool, const char *separator);

/* How many characters UTF-8 `text` has. */
size_t text_length(const char *text);

/* A copy in the pool; NULL for NULL. */
const char *text_copy(struct pool *pool, const char *text);

/* `text`, or `fallback` where it is absent or empty. */
const char *text_or(const char *text, const char *fallback);

/* `text` with each `old` in it, which must not be empty, replaced. */
const char *text_replace(struct pool *pool, const char *text, const char *old, const char *new);

char *text_in_lower_case(struct pool *pool, const char *text);
