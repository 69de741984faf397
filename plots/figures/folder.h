/* Writing into a user's folder, where files that memstrata did not write are left alone.
 * A hidden list in the folder records which are memstrata's. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/pool.h"

struct file {
    const char *name;
    const char *data;
    size_t bytes;
};

/* Whether folder_write could write `name`. Creates nothing. */
bool folder_check(const char *folder, const char *name, struct failure *failure);

/* Creates the folder and writes the files. It writes none if one would replace a file that is not
 * memstrata's, or a script that has been edited since. */
bool folder_write(const char *folder, const struct file *files, size_t count,
                  struct failure *failure);

/* A file name without extension, made from any text, that cannot leave its folder. */
const char *folder_safe_name(struct pool *pool, const char *text);

/* The whole of a file, with a NUL after it; `data` is NULL if it cannot be read. */
struct file folder_read(const char *folder, const char *name, struct pool *pool);
