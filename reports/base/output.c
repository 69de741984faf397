#include "reports/base/output.h"

#include "reports/base/held_signals.h"
#include "reports/base/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

bool output_is_standard(const char *path)
{
    struct stat named;
    struct stat standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            !S_ISCHR(named.st_mode) && is_same_file(&named, &standard));
}

bool output_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool cannot_write(const char *path, struct failure *failure)
{
    return FAIL(failure, "cannot write %s: %s", output_is_standard(path) ? "the output" : path,
                strerror(errno));
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return output_is_standard(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool output_check(const char *path, struct failure *failure)
{
    if (output_is_standard(path))
        return true;
    size_t length = strlen(path);
    if (length == 0)
        return FAIL(failure, "the output path is empty");
    if (output_is_folder(path) || path[length - 1] == '/')
        return FAIL(failure, "cannot write %s: it names a folder, not a file", path);
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return cannot_write(path, failure);
    if (output_is_stream(path))
        return true;

    struct stat link;
    if (access(path, F_OK) != 0 && lstat(path, &link) == 0)
        return FAIL(failure, "cannot write %s: it is a link that leads nowhere", path);

    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *folder = dirname(copy);
    if (!output_is_folder(folder))
        return FAIL(failure, "cannot write %s: the folder %s does not exist", path, folder);
    return access(folder, W_OK | X_OK) == 0 || cannot_write(path, failure);
}

bool output_spares_inputs(const char *path, const char *const *inputs, size_t input_count,
                          struct failure *failure)
{
    struct stat output;
    if (strcmp(path, "-") == 0 || stat(path, &output) != 0)
        return true;
    for (size_t i = 0; i < input_count; i++) {
        struct stat input;
        if (stat(inputs[i], &input) == 0 && is_same_file(&input, &output))
            return FAIL(failure, "the output %s would overwrite the input %s", path, inputs[i]);
    }
    return true;
}

struct content {
    output_producer *produce;
    void *context;
};

static bool write_content(FILE *file, struct content content)
{
    return content.produce(file, content.context) && fflush(file) == 0 && !ferror(file);
}

static bool write_and_close(FILE *file, struct content content)
{
    if (!file)
        return false;
    bool written = write_content(file, content);
    return fclose(file) == 0 && written;
}

static bool replace_file(const char *path, struct content content, struct failure *failure)
{
    struct pool pool = {0};
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    char *draft =
        pool_printf(&pool, "%s/.memstrata-XXXXXX", dirname(pool_printf(&pool, "%s", target)));
    struct held_signals held = signals_hold();
    int descriptor = mkstemp(draft);

    /* mkstemp's file is private: give it the old file's mode, or the one a new file would get. */
    mode_t mask = umask(022);
    umask(mask);
    struct stat old;
    fchmod(descriptor, stat(target, &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask);

    bool replaced = (descriptor >= 0 && write_and_close(fdopen(descriptor, "wb"), content) &&
                     rename(draft, target) == 0) ||
                    cannot_write(path, failure);
    if (!replaced && descriptor >= 0)
        unlink(draft);
    signals_release(&held);
    pool_free(&pool);
    return replaced;
}

bool output_produce(const char *path, output_producer *produce, void *context,
                    struct failure *failure)
{
    struct content content = {produce, context};
    if (!output_check(path, failure))
        return false;
    if (!output_is_stream(path))
        return replace_file(path, content, failure);
    bool written = output_is_standard(path) ? write_content(stdout, content)
                                            : write_and_close(fopen(path, "wb"), content);
    return written || cannot_write(path, failure);
}

struct buffer {
    const void *data;
    size_t bytes;
};

static bool print_buffer(FILE *out, void *context)
{
    const struct buffer *buffer = context;
    return fwrite(buffer->data, 1, buffer->bytes, out) == buffer->bytes;
}

bool output_write(const char *path, const void *data, size_t bytes, struct failure *failure)
{
    return output_produce(path, print_buffer, &(struct buffer){data, bytes}, failure);
}

bool output_make_folder(const char *path, struct failure *failure)
{
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length == 0 || length >= sizeof prefix)
        return FAIL(failure, "the folder's path is %s", length ? "too long" : "empty");
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        snprintf(prefix, end + 1, "%s", path);
        int cause = mkdir(prefix, 0777) == 0 ? 0 : errno;
        if (!output_is_folder(prefix))
            return FAIL(failure, "cannot create the folder %s: %s", prefix,
                        cause == EEXIST ? "a file has that name" : strerror(cause));
    }
    return access(path, W_OK | X_OK) == 0 || cannot_write(path, failure);
}
