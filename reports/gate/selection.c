#include "reports/gate/selection.h"

#include "reports/base/escape.h"
#include "reports/base/nearest.h"
#include "reports/gate/rule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const choice_names[] = {"only", "ignore", "tolerance", NULL};

static char *trimmed(struct pool *pool, const char *text, size_t length)
{
    while (length && text[length - 1] == ' ')
        length--;
    size_t blanks = length ? strspn(text, " ") : 0;
    return pool_printf(pool, "%.*s", (int)(length - blanks), text + blanks);
}

/* Such as "2", "2%", "1.5 %" or "1,5". No tolerance is in the thousands, so a comma is decimal. */
static bool parse_percent(struct pool *pool, const char *text, double *fraction)
{
    char *number = trimmed(pool, text, strlen(text));
    char *comma = strchr(number, ',');
    if (comma)
        *comma = '.';
    char *end;
    *fraction = strtod(number, &end) / 100;
    size_t length = (size_t)(end - number);
    bool decimal = length > 0 && strspn(number, "0123456789.") == length;
    end += strspn(end, " ");
    return decimal && isfinite(*fraction) && (*end == '\0' || strcmp(end, "%") == 0);
}

bool selection_add(struct selection *selection, struct pool *pool, enum choice_kind kind,
                   const char *text, struct failure *failure)
{
    struct choice choice = {.kind = kind};
    const char *pattern_end = kind == CHOICE_TOLERANCE ? strrchr(text, '=') : strchr(text, '\0');
    if (pattern_end)
        choice.pattern = trimmed(pool, text, (size_t)(pattern_end - text));
    if (kind == CHOICE_TOLERANCE &&
        !parse_percent(pool, pattern_end ? pattern_end + 1 : text, &choice.tolerance))
        return FAIL(failure,
                    "--tolerance '%s' is not a percentage of 0 or more, such as 2, 2%% or "
                    "'dram.*=1.5%%'",
                    text);
    *POOL_APPEND(pool, selection->choices, selection->choice_count) = choice;
    return true;
}

static bool is_informative(const struct finding *finding)
{
    return isnan(finding->tolerance.same_card) && isnan(finding->tolerance.other_card);
}

static void meet_with(struct choice *choice, const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        bool by_id = name_matches(choice->pattern, finding->id);
        bool by_probe = name_matches(choice->pattern, finding->probe);
        choice->matches_id |= by_id;
        choice->matches_judged_id |= by_id && !is_informative(finding);
        choice->matches_probe |= by_probe;
        choice->matches_judged_probe |= by_probe && !is_informative(finding);
    }
    /* A probe without findings can still fail, but has no tolerance to set. */
    for (size_t i = 0; i < result->probe_count && choice->kind != CHOICE_TOLERANCE; i++)
        choice->matches_probe |= name_matches(choice->pattern, result->probes[i].name);
}

void selection_meet(struct selection *selection, struct pool *pool, const struct result *result)
{
    if (selection->choice_count == 0)
        return;
    for (size_t i = 0; i < selection->choice_count; i++)
        if (selection->choices[i].pattern)
            meet_with(&selection->choices[i], result);
    if (!selection->names)
        selection->names = pool_keep(pool, json_object());
    for (size_t i = 0; i < result->finding_count; i++)
        json_object_set_new(selection->names, result->findings[i].id, json_true());
    for (size_t i = 0; i < result->probe_count; i++)
        json_object_set_new(selection->names, result->probes[i].name, json_true());
}

static bool refuse(const struct selection *selection, const struct choice *choice,
                   struct failure *failure)
{
    struct nearest nearest = {.typed = choice->pattern};
    for (void *next = json_object_iter(selection->names); next;
         next = json_object_iter_next(selection->names, next))
        nearest_offer(&nearest, json_object_iter_key(next));
    if (!nearest.name)
        return FAIL(failure, "--%s '%s' matches no finding: there are none",
                    choice_names[choice->kind], choice->pattern);
    struct pool pool = {0};
    failure_set(failure, "--%s '%s' matches no finding; did you mean '%s'?",
                choice_names[choice->kind], choice->pattern, escape_terminal(&pool, nearest.name));
    pool_free(&pool);
    return false;
}

bool selection_verify(const struct selection *selection, struct failure *failure)
{
    for (size_t i = 0; i < selection->choice_count; i++) {
        const struct choice *choice = &selection->choices[i];
        if (choice->pattern && !choice->matches_id && !choice->matches_probe)
            return refuse(selection, choice, failure);
    }
    return true;
}

/* `id` is NULL for a probe itself. */
static bool names(const struct choice *choice, const char *id, const char *probe)
{
    return name_matches(choice->pattern, id && choice->matches_id ? id : probe);
}

static bool has(const struct selection *selection, const char *id, const char *probe)
{
    bool narrowed = false;
    bool wanted = false;
    for (size_t i = 0; i < selection->choice_count; i++) {
        const struct choice *choice = &selection->choices[i];
        if (choice->kind == CHOICE_IGNORE && names(choice, id, probe))
            return false;
        narrowed |= choice->kind == CHOICE_ONLY;
        wanted |= choice->kind == CHOICE_ONLY && names(choice, id, probe);
    }
    return wanted || !narrowed;
}

bool selection_has_finding(const struct selection *selection, const struct finding *finding)
{
    return has(selection, finding->id, finding->probe);
}

bool selection_has_probe(const struct selection *selection, const char *name)
{
    return has(selection, NULL, name);
}

double selection_tolerance(const struct selection *selection, const struct finding *finding,
                           bool same_card)
{
    double general = rule_tolerance(finding, same_card);
    double particular = NAN;
    for (size_t i = 0; i < selection->choice_count; i++) {
        const struct choice *choice = &selection->choices[i];
        if (choice->kind != CHOICE_TOLERANCE)
            continue;
        /* An informative finding is judged only by a pattern that can mean nothing else. */
        bool means_others =
            choice->matches_id ? choice->matches_judged_id : choice->matches_judged_probe;
        if (!choice->pattern && !isnan(general))
            general = choice->tolerance;
        else if (choice->pattern && names(choice, finding->id, finding->probe) &&
                 !(is_informative(finding) && means_others))
            particular = choice->tolerance;
    }
    return isnan(particular) ? general : particular;
}
