#include "reports/summary/provenance.h"

#include "reports/base/escape.h"
#include "reports/base/map.h"
#include "reports/base/text.h"

#include <string.h>

/* Maps each version to the set of its commits. */
static json_t *versions_of(const struct result *results, size_t count, struct pool *pool)
{
    json_t *versions = pool_keep(pool, json_object());
    for (const struct result *run = results; run < results + count; run++) {
        json_t *commits =
            map_inner(versions, text_or(fact_text(run->tool, "version"), "of an unknown version"));
        char *rest = pool_printf(pool, "%s", text_or(fact_text(run->tool, "commit"), "unknown"));
        for (const char *commit; (commit = strsep(&rest, ", "));)
            if (*commit)
                map_count(commits, commit);
    }
    return versions;
}

static const char *keys_of(json_t *set, struct pool *pool)
{
    struct text_list keys = {0};
    for (void *at = json_object_iter(set); at; at = json_object_iter_next(set, at))
        text_list_add(&keys, pool, "%s", json_object_iter_key(at));
    return text_list_join(&keys, pool, ", ");
}

const char *provenance_sentence(const struct result *results, size_t count, struct pool *pool)
{
    struct text_list parts = {0};
    const char *version;
    json_t *commits;
    json_t *versions = versions_of(results, count, pool);
    json_object_foreach(versions, version, commits)
        text_list_add(&parts, pool, "%s (commit%s %s)", version,
                      json_object_size(commits) > 1 ? "s" : "", keys_of(commits, pool));
    return escape_terminal(pool, pool_printf(pool, "Measured by memstrata %s.",
                                             text_list_join(&parts, pool, " and ")));
}

json_t *provenance_of_all(const struct result *results, size_t count, struct pool *pool)
{
    void *first = json_object_iter(versions_of(results, count, pool));
    return pool_keep(pool, json_pack("{ss ss}", "version", json_object_iter_key(first), "commit",
                                     keys_of(json_object_iter_value(first), pool)));
}
