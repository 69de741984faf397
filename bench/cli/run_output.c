#include "bench/cli/run_output.h"

#include "reports/base/output.h"
#include "reports/result/read.h"
#include "reports/result/write.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool result_has_figures(const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (!isnan(result->findings[i].estimate.value))
            return true;
    for (size_t i = 0; i < result->probe_count; i++)
        for (size_t j = 0; j < result->probes[i].series_count; j++)
            if (series_has_value(&result->probes[i].series[j]))
                return true;
    return false;
}

/* Such as "memstrata-nvidia-h200-20270102t093000z". */
static const char *default_stem(const struct result *result, struct pool *pool)
{
    char *stem = pool_printf(pool, "memstrata %.80s %s", fact_text(result->device, "name"),
                             result->run.started);
    char *end = stem;
    for (const char *letter = stem; *letter; letter++) {
        if (isalnum((unsigned char)*letter))
            *end++ = (char)tolower((unsigned char)*letter);
        else if (*letter == ' ')
            *end++ = '-';
    }
    *end = '\0';
    return stem;
}

/* Creating a hidden lock settles a race with another run. Creating the file itself
 * would leave it empty for a moment. */
static bool claim_new_file(struct destination *destination, const struct result *result,
                           struct failure *failure)
{
    struct pool *pool = destination->pool;
    const char *folder = destination->folder ? pool_printf(pool, "%s/", destination->folder) : "";
    if (destination->folder && !output_make_folder(destination->folder, failure))
        return false;
    const char *stem = default_stem(result, pool);
    for (unsigned copy = 1;; copy++) {
        const char *name = copy == 1 ? stem : pool_printf(pool, "%s-%u", stem, copy);
        const char *path = pool_printf(pool, "%s%s.json", folder, name);
        const char *lock = pool_printf(pool, "%s.%s.lock", folder, name);
        if (mkdir(lock, 0700) != 0) {
            if (errno == EEXIST)
                continue;
            return FAIL(failure, "cannot write %s: %s", path, strerror(errno));
        }
        bool taken = access(path, F_OK) == 0;
        if (!taken && result_save(result, path, failure))
            destination->path = path;
        rmdir(lock);
        if (!taken)
            return destination->path != NULL;
    }
}

/* Anything but an empty file, or the result of another run that measured nothing. */
static bool is_worth_keeping(const char *path, struct pool *pool)
{
    struct stat status;
    struct result earlier;
    return stat(path, &status) == 0 && status.st_size > 0 &&
           (!result_load(pool, path, &earlier, &(struct failure){0}) ||
            result_has_figures(&earlier));
}

/* The new name does not end in .json, so that a gate's *.json leaves it out. */
static bool set_aside(struct destination *destination, struct failure *failure)
{
    const char *path = destination->path;
    const char *kept = pool_printf(destination->pool, "%s.previous", path);
    struct stat status;
    for (unsigned copy = 2; lstat(kept, &status) == 0; copy++)
        kept = pool_printf(destination->pool, "%s.previous-%u", path, copy);
    /* A second link lets `path` be replaced atomically, but not every file system has links. */
    if (linkat(AT_FDCWD, path, AT_FDCWD, kept, AT_SYMLINK_FOLLOW) != 0 &&
        (errno == EEXIST || rename(path, kept) != 0))
        return FAIL(failure, "%s still holds an earlier result, which cannot be moved to %s: %s",
                    path, kept, strerror(errno));
    destination->kept_path = kept;
    return true;
}

bool destination_save(struct destination *destination, const struct result *result,
                      enum save_occasion occasion, struct failure *failure)
{
    const char *path = destination->path;
    bool stream = path && output_is_stream(path);
    bool measured = result_has_figures(result);
    if (occasion == SAVE_PROGRESS && (stream || !measured))
        return true;
    if (!measured && !stream && path && is_worth_keeping(path, destination->pool)) {
        if (occasion != SAVE_AFTER_FAULT)
            return FAIL(failure, "%s was left as it was", path);
        if (!set_aside(destination, failure))
            return false;
    }
    bool saved =
        path ? result_save(result, path, failure) : claim_new_file(destination, result, failure);
    destination->saved |= saved;
    return saved;
}
