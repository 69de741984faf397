#include "plots/gnuplot/file.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct file file_of_text(const char *name, const char *extension, const char *text,
                         struct pool *pool)
{
    return (struct file){pool_printf(pool, "%s.%s", name, extension), text, strlen(text)};
}

struct file folder_read(const char *folder, const char *name, struct pool *pool)
{
    struct file file = {.name = name};
    FILE *in = fopen(pool_printf(pool, "%s/%s", folder, name), "rb");
    struct stat status;
    if (in && fstat(fileno(in), &status) == 0) {
        char *data = pool_alloc(pool, (size_t)status.st_size + 1, 1);
        file.bytes = fread(data, 1, (size_t)status.st_size, in);
        file.data = data;
    }
    if (in)
        fclose(in);
    return file;
}
