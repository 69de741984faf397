#include "reports/gate/compare/node.h"

#include "reports/gate/health/health.h"
#include "reports/result/identity.h"

static struct verdict without_result(struct pool *pool, const struct result *base)
{
    const char *why = "this card of the host has a baseline, and no result";
    struct verdict verdict = {.summary = why};
    verdict.subject =
        pool_keep(pool, json_pack("{so sn}", "base", identity_json(pool, base), "new"));
    verdict_add_case(&verdict, pool, (struct verdict_case){NODE_GPU_COUNT, OUTCOME_FAILED, why});
    verdict_advise(&verdict, pool,
                   NODE_GPU_COUNT
                   ": compare 'nvidia-smi -L' with 'lspci'. If the card was replaced, "
                   "remove its baseline; to judge only some cards, pass --ignore " NODE_GPU_COUNT
                   ".");
    return verdict;
}

/* Its health is still judged, since a GPU that did not open may have lost its name. */
static struct verdict without_base(struct pool *pool, const struct result *fresh,
                                   const struct selection *selection)
{
    const char *why = "this card has no baseline";
    struct verdict verdict = {0};
    verdict.subject =
        pool_keep(pool, json_pack("{sn so}", "base", "new", identity_json(pool, fresh)));
    verdict_add_case(&verdict, pool, (struct verdict_case){"base", OUTCOME_UNDECIDED, why});
    verdict_advise(&verdict, pool,
                   "base: if the card is new, give its runs to 'memstrata baseline -o DIR/'.");
    struct text_list said = {0};
    text_list_add(&said, pool, "%s", why);
    struct health health = health_judge(pool, fresh, selection);
    for (const struct health_check *check = health.checks;
         check < health.checks + health.check_count && check->outcome >= OUTCOME_WARNING; check++) {
        const char *name = pool_printf(pool, "new.%s", check->name);
        verdict_add_case(&verdict, pool, (struct verdict_case){name, check->outcome, check->seen});
        verdict_advise(&verdict, pool, health_next_step(pool, check));
        text_list_add(&said, pool, "%s: %s", name, check->seen);
    }
    verdict.summary = text_list_join(&said, pool, "; ");
    return verdict;
}

struct verdict node_pair_verdict(struct pool *pool, struct node_pair pair,
                                 const struct selection *selection, bool all)
{
    if (!pair.fresh)
        return without_result(pool, pair.base);
    if (!pair.base)
        return without_base(pool, pair.fresh, selection);
    struct comparison comparison = comparison_make(pool, pair.base, pair.fresh, selection);
    return comparison_verdict(pool, &comparison, all);
}

/* Appends the rows of `part` with the file in a first column, and its heading if there is none. */
static void add_rows(struct table *table, struct pool *pool, const struct table *part,
                     const char *path)
{
    if (table->row_count == 0 && part->row_count)
        table->alignment = pool_printf(pool, "l%s", part->alignment);
    for (size_t i = table->row_count ? 1 : 0; i < part->row_count; i++) {
        struct text_list *row = table_add_row(table, pool);
        text_list_add(row, pool, "%s", i ? path : "File");
        for (size_t k = 0; k < part->rows[i].count; k++)
            text_list_add(row, pool, "%s", part->rows[i].items[k]);
    }
}

static void add_part(struct verdict *verdict, struct pool *pool, const struct verdict *part,
                     const struct result *card, bool all)
{
    enum outcome outcome = verdict_outcome(part);
    text_list_add(&verdict->notes, pool, "%s: %s: %s", verdict_headline(part),
                  identity_describe(pool, card), part->summary);
    for (size_t i = 0; outcome != OUTCOME_PASSED && i < part->notes.count; i++)
        text_list_add(&verdict->notes, pool, "    %s", part->notes.items[i]);
    if (all || !outcome_passes(outcome))
        add_rows(&verdict->table, pool, &part->table, card->path);
    for (size_t i = 0; i < part->next_steps.count; i++)
        verdict_advise(verdict, pool, part->next_steps.items[i]);
    for (size_t i = 0; i < part->case_count; i++) {
        struct verdict_case judged = part->cases[i];
        judged.name = pool_printf(pool, "%s: %s", card->path, judged.name);
        verdict_add_case(verdict, pool, judged);
    }
    json_object_set_new(part->subject, "outcome", json_string(outcome_name(outcome)));
    json_array_append(json_object_get(verdict->subject, "gpus"), part->subject);
}

struct verdict node_verdict(struct pool *pool, const struct node_pair *pairs, size_t pair_count,
                            const struct selection *selection, bool all)
{
    struct verdict verdict = {.command = "compare",
                              .subject = pool_keep(pool, json_pack("{s[]}", "gpus"))};
    size_t tally[OUTCOME_FAILED + 1] = {0};
    for (size_t i = 0; i < pair_count; i++) {
        struct verdict part = node_pair_verdict(pool, pairs[i], selection, all);
        add_part(&verdict, pool, &part, pairs[i].fresh ? pairs[i].fresh : pairs[i].base, all);
        tally[verdict_outcome(&part)]++;
    }
    verdict.summary = pool_printf(pool, "of %s, %s", verdict_count(pool, pair_count, "GPU"),
                                  verdict_tally(pool, tally));
    return verdict;
}
