/* A whole file in memory. */
#pragma once

#include "reports/base/pool.h"

struct file {
    const char *name; /* within its folder */
    const char *data;
    size_t bytes;
};

/* The file NAME.EXTENSION, holding `text`. */
struct file file_of_text(const char *name, const char *extension, const char *text,
                         struct pool *pool);

/* One file of a folder, with a NUL after its data; `data` is NULL if it cannot be read. */
struct file folder_read(const char *folder, const char *name, struct pool *pool);
