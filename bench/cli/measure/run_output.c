#include "bench/cli/measure/run_output.h"

#include "reports/base/held_signals.h"
#include "reports/base/output.h"
#include "reports/base/text.h"
#include "reports/result/read.h"
#include "reports/result/write.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

bool result_has_values(const struct result *result)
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

bool result_has_fault(const struct result *result)
{
    for (size_t i = 0; i < result->probe_count; i++)
        if (result->probes[i].status == STATUS_FAILED)
            return true;
    return !result->run.complete;
}

/* The device's place in this run, and the start of its UUID, which stays when its place changes. */
static const char *card_words(const char *device, const struct result *result, struct pool *pool)
{
    const char *digits = strchr(text_or(fact_text(result->device, "uuid"), ""), '-');
    return digits ? pool_printf(pool, "%s %.8s ", device, digits + 1)
                  : pool_printf(pool, "%s ", device);
}

/* Such as "memstrata-nvidia-h200-20270102t093000z", or with "gpu1-98d3479f" before the time. */
static const char *default_stem(const char *device, const struct result *result, struct pool *pool)
{
    char *stem = pool_printf(pool, "memstrata %.80s %s%s", fact_text(result->device, "name"),
                             device ? card_words(device, result, pool) : "", result->run.started);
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
    const char *stem = default_stem(destination->device, result, pool);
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
static bool is_worth_keeping(const char *path, bool *has_fault)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0)
        return false;
    struct pool pool = {0};
    struct result earlier;
    bool is_result = result_load(&pool, path, &earlier, &(struct failure){0});
    bool worth = !is_result || result_has_values(&earlier);
    *has_fault = is_result && result_has_fault(&earlier);
    pool_free(&pool);
    return worth;
}

/* Returns 0, or the errno of the failure, which leaves no copy. That is EEXIST if `to` exists. */
static int copy_to_new_file(const char *from, const char *to)
{
    enum { CHUNK_BYTES = 1 << 30 };
    struct stat status;
    int in = open(from, O_RDONLY);
    int out = in >= 0 && fstat(in, &status) == 0
                  ? open(to, O_WRONLY | O_CREAT | O_EXCL, status.st_mode & 0777)
                  : -1;
    ssize_t sent = out >= 0 ? 1 : -1;
    while (sent > 0)
        sent = sendfile(out, in, NULL, CHUNK_BYTES);
    int cause = sent < 0 ? errno : 0;
    if (out >= 0 && close(out) != 0 && !cause)
        cause = errno;
    if (out >= 0 && cause)
        unlink(to);
    if (in >= 0)
        close(in);
    return cause;
}

/* The copy's name does not end in .json, so that a gate's *.json leaves it out. */
static bool keep_copy(struct destination *destination, struct failure *failure)
{
    const char *path = destination->path;
    const char *kept = pool_printf(destination->pool, "%s.previous", path);
    int cause;
    for (unsigned copy = 2; (cause = copy_to_new_file(path, kept)) == EEXIST; copy++)
        kept = pool_printf(destination->pool, "%s.previous-%u", path, copy);
    if (cause)
        return FAIL(failure, "%s was left as it was, since it cannot be copied to %s: %s", path,
                    kept, strerror(cause));
    destination->kept_path = kept;
    return true;
}

/* A card on which one probe always fails must not add a copy every night. */
static bool supersedes_copy(const struct destination *destination, const struct result *result)
{
    return result->run.complete && result_has_values(result) &&
           (!result_has_fault(result) || destination->kept_has_fault);
}

static bool save_over_file(struct destination *destination, const struct result *result,
                           enum save_occasion occasion, struct failure *failure)
{
    const char *path = destination->path;
    if (!destination->saved && is_worth_keeping(path, &destination->kept_has_fault)) {
        if (occasion == SAVE_AT_END && !result_has_values(result))
            return FAIL(failure, "%s was left as it was", path);
        if (!keep_copy(destination, failure))
            return false;
    }
    bool saved = result_save(result, path, failure);
    bool copy_is_needless = saved ? supersedes_copy(destination, result) : !destination->saved;
    if (destination->kept_path && copy_is_needless) {
        unlink(destination->kept_path);
        destination->kept_path = NULL;
    }
    return saved;
}

bool destination_save(struct destination *destination, const struct result *result,
                      enum save_occasion occasion, struct failure *failure)
{
    const char *path = destination->path;
    if (path && output_is_stream(path)) {
        destination->saved = occasion != SAVE_PROGRESS && result_save(result, path, failure);
        return occasion == SAVE_PROGRESS || destination->saved;
    }
    if (occasion == SAVE_PROGRESS && !result_has_values(result))
        return true;
    /* Signals are held, since one during the save would leave a lock or half a copy behind. */
    struct held_signals held = signals_hold();
    bool saved = path ? save_over_file(destination, result, occasion, failure)
                      : claim_new_file(destination, result, failure);
    signals_release(&held);
    destination->saved |= saved;
    return saved;
}
