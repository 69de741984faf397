#include "reports/gate/reference.h"

#include "reports/reference/built_in.h"
#include "reports/result/identity.h"
#include "reports/result/read.h"

#include <string.h>

/* About three times the most by which healthy cards of one model have differed, and less than the
 * share of one memory stack in six. A finding with a looser tolerance gets twice that instead. */
static const double least_allowance = 0.12;

void reference_use_built_in(struct selection *selection, struct pool *pool)
{
    for (const char *const *text = built_in_references; *text; text++) {
        struct result run;
        struct failure failure = {0};
        if (result_from_json(pool, pool_keep(pool, json_loads(*text, 0, NULL)), &run, &failure))
            *POOL_APPEND(pool, selection->references, selection->reference_count) = run;
    }
}

void reference_add_own(struct selection *selection, struct pool *pool, const struct result *run)
{
    selection->own_reference_count++;
    *POOL_APPEND(pool, selection->references, selection->reference_count) = *run;
}

static bool has_same_name_and_more_sms(const struct result *reference, const struct result *result)
{
    return strcmp(fact_text(reference->device, "name"), fact_text(result->device, "name")) == 0 &&
           identity_is_cuda(reference) == identity_is_cuda(result) &&
           !identity_is_slice(reference) && !identity_is_slice(result) &&
           fact_number(reference->device, "sm_count") > fact_number(result->device, "sm_count");
}

/* A level's own latency or bandwidth. Other timings move with the compiler, or from card to card.
 */
static bool belongs_to_the_model(const struct finding *finding)
{
    const struct traits *traits = &finding->traits;
    return traits->level.name && rule_is_speed(finding) && finding->source == SOURCE_MEASURED &&
           !traits_depend_on_host(traits) && !isnan(rule_tolerance(finding, false));
}

/* L2 may slow with the SM clock. So at a low clock, a healthy
 * card's DRAM is only as fast as its L2. */
static struct observation expected(const struct result *reference, const struct finding *known,
                                   struct sm_clock clock)
{
    struct observation seen = rule_observe(reference, known);
    double cache_rate = rule_cache_ceiling(reference, known);
    double ceiling = cache_rate * clock.low_hz / seen.clock.hz;
    bool binds = cache_rate > seen.value && ceiling < seen.value;
    return binds ? rule_exactly(ceiling, seen.clock.hz) : seen;
}

/* A built-in run is from another site, so --tolerance can only loosen the comparison with it. */
static double allowance_for(const struct reference_comparison *compared,
                            const struct finding *known, const struct selection *selection)
{
    double given = selection_given_tolerance(selection, known, false);
    if (compared->is_own && !isnan(given))
        return rule_allowance(known, given);
    return fmax(fmax(least_allowance, 2 * rule_tolerance(known, false)), given);
}

static void add_row(struct pool *pool, struct reference_comparison *compared,
                    const struct result *result, const struct finding *finding,
                    const struct selection *selection)
{
    const struct result *reference = compared->reference;
    const struct finding *known = result_finding(reference, finding->id);
    if (!rule_can_judge(known) || !belongs_to_the_model(known) ||
        strcmp(identity_finding_method(pool, reference, known),
               identity_finding_method(pool, result, finding)) != 0)
        return;
    double allowance = allowance_for(compared, known, selection);
    if (identity_has_ecc(result) && identity_lacks_ecc(reference))
        allowance += rule_ecc_cost(known);
    struct observation seen = rule_observe(result, finding);
    *POOL_APPEND(pool, compared->rows, compared->row_count) = (struct reference_row){
        finding, known, rule_judge(known, expected(reference, known, seen.clock), seen, allowance),
        allowance};
}

struct reference_comparison reference_find(struct pool *pool, const struct result *result,
                                           const struct selection *selection)
{
    const char *model = identity_model(pool, result);
    const struct result *with_more_sms = NULL;
    for (size_t i = 0; i < selection->reference_count; i++) {
        const struct result *reference = &selection->references[i];
        if (strcmp(identity_model(pool, reference), model) == 0)
            return (struct reference_comparison){reference, i < selection->own_reference_count};
        if (has_same_name_and_more_sms(reference, result))
            with_more_sms = reference;
    }
    return (struct reference_comparison){.with_more_sms = with_more_sms};
}

struct reference_comparison reference_compare(struct pool *pool, const struct result *result,
                                              const struct selection *selection)
{
    struct reference_comparison compared = reference_find(pool, result, selection);
    for (size_t i = 0; compared.reference && i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        if (rule_is_speed(finding) && rule_can_judge(finding) &&
            selection_has_finding(selection, finding))
            add_row(pool, &compared, result, finding, selection);
    }
    return compared;
}
