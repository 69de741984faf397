#include "bench/cli/command.h"
#include "reports/base/escape.h"
#include "reports/base/nearest.h"
#include "reports/result/read.h"
#include "reports/summary/summary.h"

#include <string.h>

/* Adds to the set `chosen` each probe that `pattern` names, or else each whose finding it names. */
static bool choose_probes(const struct result *result, const char *pattern, json_t *chosen)
{
    bool by_name = false;
    for (size_t i = 0; i < result->probe_count; i++)
        if (name_matches(pattern, result->probes[i].name)) {
            json_object_set_new(chosen, result->probes[i].name, json_true());
            by_name = true;
        }
    bool by_finding = false;
    for (size_t i = 0; !by_name && i < result->finding_count; i++)
        if (name_matches(pattern, result->findings[i].id)) {
            json_object_set_new(chosen, result->findings[i].probe, json_true());
            by_finding = true;
        }
    return by_name || by_finding;
}

static const char *family_of(const char *name, struct pool *pool)
{
    return pool_printf(pool, "%.*s", (int)strcspn(name, "."), name);
}

/* The names of all probes would not fit a message, so it lists the typed family's, or the families.
 */
static bool refuse_pattern(const struct result *result, const char *pattern, struct pool *pool,
                           struct failure *failure)
{
    struct nearest nearest = {.typed = pattern};
    struct text_list in_family = {0};
    struct text_list families = {0};
    const char *typed_family = family_of(pattern, pool);
    for (size_t i = 0; i < result->probe_count; i++) {
        const char *name = escape_terminal(pool, result->probes[i].name);
        const char *family = family_of(name, pool);
        nearest_offer(&nearest, name);
        nearest_offer(&nearest, family);
        nearest_list_once(&families, family, pool);
        if (strcmp(family, typed_family) == 0)
            text_list_add(&in_family, pool, "%s", name);
    }
    return FAIL(failure, "no probe or finding in %s matches '%.80s'; %s", result->path, pattern,
                families.count
                    ? nearest_advice(&nearest, in_family.count ? &in_family : &families, pool)
                    : "it has no probes");
}

/* Leaves in `result` only the probes that --probe chooses, and their findings. */
static bool keep_chosen_probes(const struct arguments *arguments, struct result *result,
                               struct pool *pool, struct failure *failure)
{
    json_t *chosen = pool_keep(pool, json_object());
    const char *pattern;
    for (size_t i = 0; (pattern = arguments_nth(arguments, "probe", i)); i++)
        if (!choose_probes(result, pattern, chosen))
            return refuse_pattern(result, pattern, pool, failure);
    struct result whole = *result;
    result->probe_count = result->finding_count = 0;
    for (size_t i = 0; i < whole.probe_count; i++)
        if (json_object_get(chosen, whole.probes[i].name))
            result->probes[result->probe_count++] = whole.probes[i];
    for (size_t i = 0; i < whole.finding_count; i++)
        if (json_object_get(chosen, whole.findings[i].probe))
            result->findings[result->finding_count++] = whole.findings[i];
    return true;
}

static int show(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    struct result result;
    if (!result_load(pool, arguments->operands[0], &result, failure))
        return EXIT_BAD_INPUT;
    bool all = arguments_has(arguments, "all");
    bool colour = summary_wants_colour(stdout);
    if (!arguments_has(arguments, "probe"))
        summary_print(stdout, &result, all, colour);
    else if (keep_chosen_probes(arguments, &result, pool, failure))
        summary_print_with_curves(stdout, &result, all, colour);
    else
        return EXIT_BAD_INPUT;
    return EXIT_DONE;
}

const struct command show_command = {
    .name = "show",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print a result's one-screen summary, or its curves as tables",
    .options =
        (const struct command_option[]){
            {.name = "all", .help = "add every finding and skipped probe, and shorten no curve"},
            {.name = "probe",
             .value = "PATTERN",
             .help = "print the curves of a probe, a family, a glob or a finding; may be repeated"},
            {0},
        },
    .run = show,
};
