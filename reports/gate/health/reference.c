#include "reports/gate/health/checks.h"

#include "reports/base/units.h"
#include "reports/result/identity.h"

static void record_no_reference(struct examination *exam, const char *why)
{
    if (exam->selection->own_reference_count == 0) {
        examination_skip(exam, CHECK_REFERENCE, why);
        return;
    }
    examination_record(
        exam, (struct health_check){CHECK_REFERENCE, .outcome = OUTCOME_UNDECIDED, why,
                                    .remedy = "give --reference a good run of this model, made by "
                                              "this version of memstrata with the same settings"});
}

static void record_fewer_sms(struct examination *exam, const struct result *with_more_sms)
{
    examination_record(
        exam,
        (struct health_check){
            CHECK_REFERENCE_SMS, CHECK_REFERENCE, OUTCOME_FAILED,
            pool_printf(exam->pool, "%g SMs, where the reference of this name has %g",
                        fact_number(exam->result->device, "sm_count"),
                        fact_number(with_more_sms->device, "sm_count")),
            "SMs are disabled, or MPS gives this process only a share of them",
            "run outside MPS; if the card is a smaller kind, give one of them with --reference"});
}

static void record_row(struct examination *exam, const struct reference_row *row)
{
    struct pool *pool = exam->pool;
    const struct finding *finding = row->finding;
    double change = rule_change(row->reference->estimate.value, finding->estimate.value);
    const char *seen = pool_printf(pool, "%s%s against the reference's %s: %s (%.3g%% allowed)",
                                   row->judgement.grade == GRADE_NOISY ? "too noisy: " : "",
                                   units_format(finding->estimate.value, finding->unit).text,
                                   units_format(row->reference->estimate.value, finding->unit).text,
                                   text_or(rule_clock_remark(pool, change, row->judgement.change),
                                           verdict_change(pool, change)),
                                   100 * row->allowance);
    examination_record(
        exam, (struct health_check){
                  pool_printf(pool, "%s.%s", CHECK_REFERENCE, finding->id), CHECK_REFERENCE,
                  grade_outcome(row->judgement.grade), seen,
                  text_or(finding->traits.bound.cause, "a lowered clock, or a fault in that level"),
                  SLOW_FINDING_REMEDY});
}

/* Each finding that does not pass is a check of its own, and one check stands for the rest. */
static void record_rows(struct examination *exam, const struct reference_comparison *compared)
{
    size_t passed = 0;
    for (size_t i = 0; i < compared->row_count; i++) {
        if (outcome_passes(grade_outcome(compared->rows[i].judgement.grade)))
            passed++;
        else
            record_row(exam, &compared->rows[i]);
    }
    const char *seen = pool_printf(exam->pool, "%zu of %s in line with %s", passed,
                                   verdict_count(exam->pool, compared->row_count, "finding"),
                                   compared->is_own ? compared->reference->path
                                                    : "the built-in run of this model");
    if (passed)
        examination_record(exam,
                           (struct health_check){CHECK_REFERENCE, .outcome = OUTCOME_PASSED, seen});
}

struct reference_comparison examine_against_reference(struct examination *exam)
{
    if (exam->health.timings_void || selection_waives(exam->selection, CHECK_REFERENCE)) {
        examination_skip(exam, CHECK_REFERENCE, "not compared");
        return (struct reference_comparison){0};
    }
    struct reference_comparison compared =
        reference_compare(exam->pool, exam->result, exam->selection);
    if (compared.with_more_sms)
        record_fewer_sms(exam, compared.with_more_sms);
    else if (!compared.reference)
        record_no_reference(exam, pool_printf(exam->pool, "there is no reference run of %s",
                                              identity_model(exam->pool, exam->result)));
    else if (compared.row_count == 0)
        record_no_reference(exam, "no chosen finding was measured as the reference's was");
    else
        record_rows(exam, &compared);
    return compared;
}
