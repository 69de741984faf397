#include "plots/figures/folder.h"

#include "reports/base/output.h"
#include "reports/result/result.h"
#include "reports/result/write.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Maps the name of each file that memstrata wrote to its checksum. */
static const char LIST_NAME[] = ".memstrata-files.json";

const char *folder_safe_name(struct pool *pool, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    char *name = pool_printf(pool, "%.100s", *text ? text : "_");
    for (char *next = name; *next; next++) {
        bool joins = next > name && next[-1] != '.' && (*next == '.' || *next == '-');
        if (!joins && !strchr(plain, *next))
            *next = '_';
    }
    return name;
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

/* FNV-1a: it only has to notice an edit. */
static const char *checksum(struct file file, struct pool *pool)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < file.bytes; i++)
        hash = (hash ^ (unsigned char)file.data[i]) * 0x100000001B3;
    return pool_printf(pool, "%016" PRIx64, hash);
}

static json_t *read_list(const char *folder, struct pool *pool)
{
    json_t *list =
        pool_keep(pool, json_load_file(pool_printf(pool, "%s/%s", folder, LIST_NAME), 0, NULL));
    return json_is_object(list) ? list : pool_keep(pool, json_object());
}

static bool may_write(const char *folder, const struct file *file, const json_t *list,
                      struct pool *pool, struct failure *failure)
{
    const char *path = pool_printf(pool, "%s/%s", folder, file->name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (S_ISREG(status.st_mode)) {
        const char *written = fact_text(list, file->name);
        if (file->name == LIST_NAME || (written && !name_matches("*.gp", file->name)))
            return true;
        const char *now = checksum(folder_read(folder, file->name, pool), pool);
        if (file->data && strcmp(now, checksum(*file, pool)) == 0)
            return true;
        if (written)
            return strcmp(written, now) == 0 ||
                   FAIL(failure, "%s has been edited; move it, or choose another folder", path);
    }
    return FAIL(failure, "%s was not written by memstrata; move it, or choose another folder",
                path);
}

/* Whether `folder`, or else its nearest ancestor that exists, is a folder that takes new files. */
static bool can_make(const char *folder, struct pool *pool, struct failure *failure)
{
    if (!*folder)
        return FAIL(failure, "the folder's path is empty");
    char *nearest = pool_printf(pool, "%s", folder);
    while (access(nearest, F_OK) != 0 && errno == ENOENT && strcmp(nearest, ".") != 0)
        nearest = dirname(nearest);
    return access(pool_printf(pool, "%s/.", nearest), W_OK | X_OK) == 0 ||
           FAIL(failure, "cannot write to the folder %s: %s", folder, strerror(errno));
}

bool folder_check(const char *folder, const char *name, struct failure *failure)
{
    struct pool pool = {0};
    bool writable =
        can_make(folder, &pool, failure) &&
        may_write(folder, &(struct file){.name = name}, read_list(folder, &pool), &pool, failure);
    pool_free(&pool);
    return writable;
}

static bool write_file(const char *folder, const struct file *file, struct pool *pool,
                       struct failure *failure)
{
    return output_write(pool_printf(pool, "%s/%s", folder, file->name), file->data, file->bytes,
                        failure);
}

static bool write_files(const char *folder, const struct file *files, size_t count,
                        struct pool *pool, struct failure *failure)
{
    json_t *list = read_list(folder, pool);
    struct file list_file = {.name = LIST_NAME};
    if (!may_write(folder, &list_file, list, pool, failure))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!may_write(folder, &files[i], list, pool, failure))
            return false;

    /* What was written before a failure is listed too, so that a second try may replace it. */
    size_t done = 0;
    for (; done < count && write_file(folder, &files[done], pool, failure); done++)
        json_object_set_new(list, files[done].name, json_string(checksum(files[done], pool)));
    list_file.data = document_text(pool, list);
    list_file.bytes = strlen(list_file.data);
    return write_file(folder, &list_file, pool, failure) && done == count;
}

bool folder_write(const char *folder, const struct file *files, size_t count,
                  struct failure *failure)
{
    struct pool pool = {0};
    bool written =
        output_make_folder(folder, failure) && write_files(folder, files, count, &pool, failure);
    pool_free(&pool);
    return written;
}
