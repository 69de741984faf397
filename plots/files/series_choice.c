#include "plots/files/series_choice.h"

#include "plots/chart/chart.h"
#include "reports/base/escape.h"
#include "reports/base/map.h"
#include "reports/result/names.h"

#include <string.h>
#include <strings.h>

enum { MOST_LISTED = 16 };

struct chooser {
    const struct text_list *choices;
    struct pool *pool;
    bool *used;       /* for each choice */
    json_t *narrowed; /* for each probe's name, the parameters that a choice fits, as keys */
    json_t *offered;  /* the first few "PARAMETER=VALUE" there are, as keys */
};

bool probe_is_chosen(const struct text_list *patterns, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < patterns->count; i++)
        if (name_matches(patterns->items[i], name) ||
            (strncmp(patterns->items[i], name, length) == 0 && patterns->items[i][length] == '-'))
            return true;
    return patterns->count == 0;
}

static bool is_chosen(struct chooser *chooser, const struct probe_result *probe, const char *param,
                      const json_t *value)
{
    struct pool *pool = chooser->pool;
    const char *bare = name_of_value(value, pool);
    const char *forms[] = {pool_printf(pool, "%s=%s", param, bare), bare,
                           name_of_param(probe, param, value, pool)};
    if (json_object_size(chooser->offered) < MOST_LISTED)
        json_object_set_new(chooser->offered, forms[0], json_true());
    bool chosen = false;
    for (size_t i = 0; i < chooser->choices->count; i++)
        for (size_t k = 0; k < COUNT_OF(forms); k++)
            if (strcasecmp(chooser->choices->items[i], forms[k]) == 0)
                chosen = chooser->used[i] = true;
    return chosen;
}

static void find_narrowed(struct chooser *chooser, const struct probe_result *probe)
{
    json_t *narrowed = map_inner(chooser->narrowed, probe->name);
    const char *param;
    json_t *value;
    for (size_t i = 0; i < probe->series_count; i++)
        json_object_foreach(probe->series[i].params, param, value)
        {
            if (is_chosen(chooser, probe, param, value))
                json_object_set_new(narrowed, param, json_true());
        }
}

static bool stays(struct chooser *chooser, const struct probe_result *probe, const json_t *params)
{
    const char *param;
    json_t *unused;
    json_object_foreach(json_object_get(chooser->narrowed, probe->name), param, unused)
    {
        if (!json_object_get(params, param) ||
            !is_chosen(chooser, probe, param, json_object_get(params, param)))
            return false;
    }
    return true;
}

/* A mark that names no series may belong to one that goes, so it goes too. */
static struct probe_result narrow(struct chooser *chooser, const struct probe_result *probe)
{
    struct probe_result copy = *probe_result_copy(probe, chooser->pool);
    copy.series_count = copy.mark_count = 0;
    for (size_t i = 0; i < probe->series_count; i++)
        if (stays(chooser, probe, probe->series[i].params))
            copy.series[copy.series_count++] = probe->series[i];
    for (size_t i = 0; i < probe->mark_count; i++)
        if (copy.series_count == probe->series_count ||
            stays(chooser, probe, probe->marks[i].params))
            copy.marks[copy.mark_count++] = probe->marks[i];
    if (probe->series_count && !copy.series_count)
        copy.reason = "no series fits all of --series";
    return copy;
}

static bool all_are_used(const struct chooser *chooser, struct failure *failure)
{
    struct pool *pool = chooser->pool;
    struct text_list offered = {0};
    const char *text;
    json_t *unused;
    json_object_foreach(chooser->offered, text, unused)
        text_list_add(&offered, pool, "%.40s", escape_terminal(pool, text));
    for (size_t i = 0; i < chooser->choices->count; i++)
        if (!chooser->used[i])
            return FAIL(failure, "no series fits --series '%.80s'; the choices %s %s",
                        escape_terminal(pool, chooser->choices->items[i]),
                        offered.count < MOST_LISTED ? "are" : "include",
                        offered.count ? text_list_join(&offered, pool, ", ") : "none");
    return true;
}

const struct result *series_choose(const struct result *results, size_t count,
                                   const struct text_list *choices,
                                   const struct text_list *patterns, struct pool *pool,
                                   struct failure *failure)
{
    if (!choices->count)
        return results;
    struct chooser chooser = {choices, pool, pool_alloc(pool, choices->count, sizeof(bool)),
                              pool_keep(pool, json_object()), pool_keep(pool, json_object())};
    for (size_t run = 0; run < count; run++)
        for (size_t i = 0; i < results[run].probe_count; i++)
            if (probe_is_chosen(patterns, results[run].probes[i].name))
                find_narrowed(&chooser, &results[run].probes[i]);
    if (!all_are_used(&chooser, failure))
        return NULL;
    struct result *copies = pool_alloc(pool, count, sizeof *copies);
    for (size_t run = 0; run < count; run++) {
        copies[run] = results[run];
        copies[run].probes =
            pool_alloc(pool, results[run].probe_count + 1, sizeof(struct probe_result));
        for (size_t i = 0; i < results[run].probe_count; i++)
            copies[run].probes[i] = narrow(&chooser, &results[run].probes[i]);
    }
    return copies;
}
