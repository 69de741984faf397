#include "reports/gate/health/health.h"

#include "reports/result/identity.h"

static void add_check(struct verdict *verdict, struct pool *pool, const struct health_check *check)
{
    static const char *const words[] = {[OUTCOME_UNJUDGED] = "not checked",
                                        [OUTCOME_PASSED] = "ok",
                                        [OUTCOME_WARNING] = "warning",
                                        [OUTCOME_UNDECIDED] = "undecided",
                                        [OUTCOME_FAILED] = "FAULT"};
    table_add_cells(&verdict->table, pool,
                    (const char *const[]){check->name, words[check->outcome], check->seen});
    const char *message = check->cause
                              ? pool_printf(pool, "%s; likely cause: %s", check->seen, check->cause)
                              : check->seen;
    json_t *details = json_pack("{ss? ss?}", "cause", check->cause, "remedy", check->remedy);
    verdict_add_case(
        verdict, pool,
        (struct verdict_case){check->name, check->outcome, message, pool_keep(pool, details)});
    if (check->outcome >= OUTCOME_WARNING)
        verdict_advise(verdict, pool, health_next_step(pool, check));
}

static const char *summary(struct pool *pool, const struct verdict *verdict)
{
    struct text_list troubles = verdict_troubles(verdict, pool);
    const char *said = text_list_join(&troubles, pool, "; ");
    if (!outcome_passes(verdict_outcome(verdict)))
        return said;
    size_t passed = 0;
    for (size_t i = 0; i < verdict->case_count; i++)
        passed += verdict->cases[i].outcome == OUTCOME_PASSED;
    return pool_printf(pool, "healthy by %s%s%s", verdict_count(pool, passed, "check"),
                       troubles.count ? "; " : "", said);
}

struct verdict health_as_verdict(struct pool *pool, const struct result *result,
                                 const struct health *health)
{
    struct verdict verdict = {.command = "check", .table = {.alignment = "lll"}};
    verdict.subject = pool_keep(pool, identity_json(pool, result));
    text_list_add(&verdict.notes, pool, "File: %s", identity_describe(pool, result));
    table_add_cells(&verdict.table, pool, (const char *const[]){"Check", "Verdict", "Seen"});
    /* Where a check has failed or is undecided, that says better why nothing was judged. */
    if (health->coverage.outcome == OUTCOME_UNDECIDED &&
        health->checks[0].outcome < OUTCOME_UNDECIDED)
        add_check(&verdict, pool, &health->coverage);
    for (size_t i = 0; i < health->check_count; i++)
        add_check(&verdict, pool, &health->checks[i]);
    verdict.summary = summary(pool, &verdict);
    return verdict;
}
