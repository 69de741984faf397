#include "reports/gate/health/checks.h"

enum outcome examination_record(struct examination *exam, struct health_check check)
{
    check.group = text_or(check.group, check.name);
    if (selection_waives(exam->selection, check.name) ||
        selection_waives(exam->selection, check.group)) {
        check.outcome = OUTCOME_UNJUDGED;
        check.seen = pool_printf(exam->pool, "ignored: %s", check.seen);
    }
    if (check.outcome == OUTCOME_WARNING)
        check.outcome = selection_warning(exam->selection);
    if (check.outcome < OUTCOME_WARNING)
        check.cause = check.remedy = NULL;
    *POOL_APPEND(exam->pool, exam->health.checks, exam->health.check_count) = check;
    return check.outcome;
}

void examination_skip(struct examination *exam, const char *name, const char *why)
{
    examination_record(exam, (struct health_check){name, .outcome = OUTCOME_UNJUDGED, why});
}

void examination_skip_for(struct examination *exam, const char *check, const char *name)
{
    const char *reason = fact_text(examination_fact(exam, "unavailable"), name);
    examination_skip(exam, check, text_or(reason, "not recorded"));
}
