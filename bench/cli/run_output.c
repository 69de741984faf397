#include "bench/cli/run_output.h"

#include "reports/output.h"
#include "reports/result_write.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool has_measured(const struct result *result)
{
    for (const struct probe_result *probe = result->probes;
         probe < result->probes + result->probe_count; probe++)
        for (size_t i = 0; i < probe->series_count; i++)
            for (size_t j = 0; j < probe->series[i].point_count; j++)
                if (!isnan(probe->series[i].points[j].y.value))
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

/* Exclusive creation settles a race with another run. The file holds valid JSON from the start. */
static bool claim_new_file(struct destination *destination, const struct result *result,
                           struct failure *failure)
{
    struct pool *pool = destination->pool;
    const char *stem = default_stem(result, pool);
    if (destination->folder)
        stem = pool_printf(pool, "%s/%s", destination->folder, stem);
    const char *text = document_text(pool, pool_keep(pool, result_to_json(result)));
    const char *path = pool_printf(pool, "%s.json", stem);
    FILE *file;
    for (unsigned copy = 2; !(file = fopen(path, "wx")) && errno == EEXIST; copy++)
        path = pool_printf(pool, "%s-%u.json", stem, copy);
    bool written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written) {
        destination->path = path;
        return true;
    }
    failure_set(failure, "cannot write %s: %s", path, strerror(errno));
    if (file)
        unlink(path);
    return false;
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
