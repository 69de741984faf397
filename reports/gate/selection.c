#include "reports/gate/selection.h"

#include "reports/base/escape.h"
#include "reports/base/nearest.h"
#include "reports/gate/rule.h"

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

/* Adds `choice` once for each of the patterns, which commas divide. */
static void add_patterns(struct selection *selection, struct pool *pool,
                         struct selection_choice choice, char *patterns)
{
    for (const char *pattern; (pattern = strsep(&patterns, ","));) {
        choice.pattern = trimmed(pool, pattern, strlen(pattern));
        choice.lower_case = text_in_lower_case(pool, choice.pattern);
        *POOL_APPEND(pool, selection->choices, selection->choice_count) = choice;
    }
}

bool selection_add(struct selection *selection, struct pool *pool, enum choice_kind kind,
                   const char *text, struct failure *failure)
{
    struct selection_choice choice = {.kind = kind};
    const char *pattern_end = kind == CHOICE_TOLERANCE ? strrchr(text, '=') : strchr(text, '\0');
    if (kind == CHOICE_TOLERANCE &&
        !parse_percent(pool, pattern_end ? pattern_end + 1 : text, &choice.tolerance))
        return FAIL(failure,
                    "--tolerance '%s' is not a percentage of 0 or more, such as 2, 2%% or "
                    "'dram.*=1.5%%'",
                    text);
    if (pattern_end)
        add_patterns(selection, pool, choice, trimmed(pool, text, (size_t)(pattern_end - text)));
    else
        *POOL_APPEND(pool, selection->choices, selection->choice_count) = choice;
    return true;
}

static bool matches(const struct selection_choice *choice, const char *name)
{
    return name_matches(choice->pattern, name) || name_matches(choice->lower_case, name);
}

static bool is_informative(const struct finding *finding)
{
    return isnan(finding->tolerance.same_card) && isnan(finding->tolerance.other_card);
}

static void meet_with(struct selection_choice *choice, const struct result *result)
{
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        bool by_id = matches(choice, finding->id);
        bool by_probe = matches(choice, finding->probe);
        choice->matches_id |= by_id;
        choice->matches_judged_id |= by_id && !is_informative(finding);
        choice->matches_probe |= by_probe;
        choice->matches_judged_probe |= by_probe && !is_informative(finding);
    }
    /* A probe without findings can still fail, but has no tolerance to set. */
    for (size_t i = 0; i < result->probe_count && choice->kind != CHOICE_TOLERANCE; i++)
        choice->matches_probe |= matches(choice, result->probes[i].name);
}

static void note_name(struct selection *selection, struct pool *pool, const char *name)
{
    if (!selection->names)
        selection->names = pool_keep(pool, json_object());
    json_object_set_new(selection->names, name, json_true());
}

void selection_meet_check(struct selection *selection, struct pool *pool, const char *name)
{
    for (size_t i = 0; i < selection->choice_count; i++) {
        struct selection_choice *choice = &selection->choices[i];
        if (choice->kind == CHOICE_IGNORE) {
            choice->matches_check |= matches(choice, name);
            note_name(selection, pool, name);
        }
    }
}

void selection_meet(struct selection *selection, struct pool *pool, const struct result *result)
{
    if (selection->choice_count == 0)
        return;
    struct pool scratch = {0};
    struct result clocked = result_with_sm_clock(&scratch, result);
    for (size_t i = 0; i < selection->choice_count; i++)
        if (selection->choices[i].pattern)
            meet_with(&selection->choices[i], &clocked);
    for (size_t i = 0; i < clocked.finding_count; i++) {
        note_name(selection, pool, clocked.findings[i].id);
        if (clocked.findings[i].traits.bound.check)
            selection_meet_check(selection, pool, clocked.findings[i].traits.bound.check);
    }
    for (size_t i = 0; i < result->probe_count; i++)
        note_name(selection, pool, result->probes[i].name);
    pool_free(&scratch);
}

static bool refuse(const struct selection *selection, const struct selection_choice *choice,
                   struct failure *failure)
{
    struct nearest nearest = {.typed = choice->lower_case};
    for (void *next = json_object_iter(selection->names); next;
         next = json_object_iter_next(selection->names, next))
        nearest_offer(&nearest, json_object_iter_key(next));
    if (!nearest.name)
        return FAIL(failure, "--%s '%s' matches no finding: there are none",
                    choice_names[choice->kind], choice->pattern);
    struct pool pool = {0};
    failure_set(failure, "--%s '%s' matches no finding%s; did you mean '%s'?",
                choice_names[choice->kind], choice->pattern,
                choice->kind == CHOICE_IGNORE ? " or check" : "",
                escape_terminal(&pool, nearest.name));
    pool_free(&pool);
    return false;
}

bool selection_verify(const struct selection *selection, struct failure *failure)
{
    for (size_t i = 0; i < selection->choice_count; i++) {
        const struct selection_choice *choice = &selection->choices[i];
        if (choice->pattern && !choice->matches_id && !choice->matches_probe &&
            !choice->matches_check)
            return refuse(selection, choice, failure);
    }
    return true;
}

/* `id` is NULL for a probe itself. A pattern that could mean ids or probes takes the meaning that
 * judges more: both for --only, and the ids alone where it loosens the gate. */
static bool names(const struct selection_choice *choice, const char *id, const char *probe)
{
    if (!id || !choice->matches_id)
        return matches(choice, probe);
    return matches(choice, id) || (choice->kind == CHOICE_ONLY && matches(choice, probe));
}

static bool has(const struct selection *selection, const char *id, const char *probe)
{
    bool narrowed = false;
    bool wanted = false;
    for (size_t i = 0; i < selection->choice_count; i++) {
        const struct selection_choice *choice = &selection->choices[i];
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

bool selection_has_probe(const struct selection *selection, const struct result *result,
                         const char *name)
{
    bool has_findings = false;
    for (size_t i = 0; i < result->finding_count; i++) {
        if (strcmp(result->findings[i].probe, name) != 0)
            continue;
        if (selection_has_finding(selection, &result->findings[i]))
            return true;
        has_findings = true;
    }
    return !has_findings && has(selection, NULL, name);
}

bool selection_waives(const struct selection *selection, const char *check)
{
    for (size_t i = 0; i < selection->choice_count; i++)
        if (selection->choices[i].kind == CHOICE_IGNORE && matches(&selection->choices[i], check))
            return true;
    return false;
}

bool selection_asks_for(const struct selection *selection, const char *id)
{
    for (size_t i = 0; i < selection->choice_count; i++) {
        const struct selection_choice *choice = &selection->choices[i];
        if (choice->kind == CHOICE_ONLY && strcmp(choice->lower_case, id) == 0)
            return true;
    }
    return false;
}

double selection_given_tolerance(const struct selection *selection, const struct finding *finding,
                                 bool same_card)
{
    double general = NAN;
    double particular = NAN;
    for (size_t i = 0; i < selection->choice_count; i++) {
        const struct selection_choice *choice = &selection->choices[i];
        if (choice->kind != CHOICE_TOLERANCE)
            continue;
        /* An informative finding is judged only by a pattern that can mean nothing else. */
        bool means_others =
            choice->matches_id ? choice->matches_judged_id : choice->matches_judged_probe;
        if (!choice->pattern && !isnan(rule_tolerance(finding, same_card)))
            general = choice->tolerance;
        else if (choice->pattern && names(choice, finding->id, finding->probe) &&
                 !(is_informative(finding) && means_others))
            particular = choice->tolerance;
    }
    return isnan(particular) ? general : particular;
}

double selection_tolerance(const struct selection *selection, const struct finding *finding,
                           bool same_card)
{
    double given = selection_given_tolerance(selection, finding, same_card);
    return isnan(given) ? rule_tolerance(finding, same_card) : given;
}
