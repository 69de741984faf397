#include "bench/cli/run_output.h"

#include "reports/base/output.h"
#include "reports/result/write.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_measured(const struct result *result)
{
    for (const struct probe_result *probe = result->probes;
         probe < result->probes + result->probe_count; probe++)
        for (size_t i = 0; i < probe->series_count; i++)
            if (series_has_value(&probe->series[i]))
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

bool destination_save(struct destination *destination, const struct result *result, bool end,
                      struct failure *failure)
{
    const char *path = destination->path;
    bool stream = path && output_is_stream(path);
    bool measured = has_measured(result);
    if (!end && (stream || !measured))
        return true;
    if (!measured && !stream && path && access(path, F_OK) == 0)
        return FAIL(failure, "nothing was measured, so %s was left as it was", path);
    bool saved =
        path ? result_save(result, path, failure) : claim_new_file(destination, result, failure);
    destination->saved |= saved;
    return saved;
}
