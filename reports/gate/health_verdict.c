#include "reports/gate/health.h"

#include "reports/gate/identity.h"

struct verdict health_verdict(struct pool *pool, const struct result *result)
{
    static const char *const words[] = {"not checked", "ok", "undecided", "FAILED"};
    struct verdict verdict = {.command = "check", .table = {.alignment = "lll"}};
    verdict.subject = pool_keep(pool, identity_json(pool, result));
    text_list_add(&verdict.notes, pool, "File: %s", identity_describe(pool, result));
    table_add_cells(&verdict.table, pool, (const char *const[]){"Check", "Verdict", "Seen"});

    struct health health = health_examine(pool, result);
    struct text_list troubles = {0};
    size_t passed = 0;
    for (size_t i = 0; i < health.check_count; i++) {
        const struct health_check *check = &health.checks[i];
        table_add_cells(&verdict.table, pool,
                        (const char *const[]){check->name, words[check->outcome], check->seen});
        const char *message = check->seen;
        if (check->cause) {
            message = pool_printf(pool, "%s; likely cause: %s", check->seen, check->cause);
            text_list_add(&verdict.notes, pool, "Likely cause (%s): %s", check->name, check->cause);
            text_list_add(&troubles, pool, "%s", check->name);
        }
        passed += check->outcome == OUTCOME_PASSED;
        json_t *details = pool_keep(pool, json_pack("{ss?}", "cause", check->cause));
        verdict_add_case(&verdict, pool,
                         (struct verdict_case){check->name, check->outcome, message, details});
    }
    verdict.summary =
        troubles.count ? pool_printf(pool, "not passed: %s", text_list_join(&troubles, pool, ", "))
                       : pool_printf(pool, "healthy by %s", verdict_count(pool, passed, "check"));
    return verdict;
}
