/* The checks of what the driver says about the memory. */
#include "reports/gate/health/checks.h"

#include "reports/base/units.h"
#include "reports/result/identity.h"

/* ECC exists to correct the odd flipped bit. This many in one run come from a bad cell or lane. */
static const double flood_of_corrected_errors = 100;
/* Drivers differ by a few percent in the bus width that they give one model. */
static const double most_bus_difference = 0.1;

static void check_ecc(struct examination *exam)
{
    double corrected = fact_number(exam->result->device, "ecc_corrected_new");
    double uncorrected = fact_number(exam->result->device, "ecc_uncorrected_new");
    if (isnan(corrected) && isnan(uncorrected)) {
        examination_skip_for(exam, "ecc", "ecc_corrected_new");
        return;
    }
    double before = fact_number(exam->result->device, "ecc_uncorrected_before");
    /* Errors from before the last reset are not a fault, since the card has repaired them. */
    double lifetime = fact_number(exam->result->device, "ecc_uncorrected_lifetime");
    const char *earlier =
        before > 0 ? pool_printf(exam->pool,
                                 "; before the run, %.0f uncorrected since the last reset", before)
        : lifetime > 0
            ? pool_printf(exam->pool, "; %.0f uncorrected before the last reset", lifetime)
            : "";
    bool faulty = uncorrected > 0 || before > 0 || corrected >= flood_of_corrected_errors;
    examination_record(
        exam, (struct health_check){
                  "ecc", .outcome = faulty ? OUTCOME_FAILED : warning_if(corrected > 0),
                  pool_printf(exam->pool, "new ECC errors: %s corrected, %s uncorrected%s",
                              units_format(corrected, "count").text,
                              units_format(uncorrected, "count").text, earlier),
                  faulty ? "failing memory" : "the odd flipped bit, which ECC is there to correct",
                  faulty ? "drain the GPU, read 'nvidia-smi -q -d ECC,ROW_REMAPPER', and reset it"
                         : "watch whether the count in 'nvidia-smi -q -d ECC' keeps growing"});
}

static void check_ecc_mode(struct examination *exam)
{
    if (exam->reference && identity_has_ecc(exam->reference) && identity_lacks_ecc(exam->result))
        examination_record(exam, (struct health_check){HEALTH_ECC_MODE, .outcome = OUTCOME_WARNING,
                                                       "ECC is off; on the reference it is on",
                                                       .remedy = HEALTH_ECC_MODE_REMEDY});
}

static void check_row_remap(struct examination *exam)
{
    const json_t *failed = examination_fact(exam, "row_remap_failed");
    const json_t *pending = examination_fact(exam, "row_remap_pending");
    struct health_check check = {"row_remap", .outcome = OUTCOME_FAILED};
    if (json_is_true(failed)) {
        check.seen = "a row remap has failed";
        check.cause = "a memory bank has no spare rows left";
        check.remedy = "drain the GPU, and have it replaced";
    } else if (json_is_true(pending)) {
        check.seen = "a row remap is pending";
        check.cause = "a row of memory has gone bad, and only a reset swaps it for a spare";
        check.remedy = "drain the GPU, and reset it with 'nvidia-smi -r'";
    } else if (json_is_boolean(failed) || json_is_boolean(pending)) {
        check.outcome = OUTCOME_PASSED;
        check.seen = "no row remap has failed or is pending";
    } else {
        examination_skip_for(exam, check.name, "row_remap_failed");
        return;
    }
    examination_record(exam, check);
}

static void check_page_retirement(struct examination *exam, bool pending)
{
    examination_record(
        exam,
        (struct health_check){
            "page_retirement", .outcome = fault_if(pending),
            pending ? "a page waits to be retired" : "no page waits to be retired",
            "a page of memory has gone bad, and stays in use until the driver is loaded again",
            "drain the host, and reboot it"});
}

/* The pin rate follows from the bus width, so with a wrong one only the reference judges DRAM. */
static void check_bus_width(struct examination *exam)
{
    double bits = fact_number(exam->result->device, "bus_bits");
    double expected = exam->reference ? fact_number(exam->reference->device, "bus_bits") : NAN;
    bool differs = fabs(bits / expected - 1) > most_bus_difference;
    exam->doubts_pin_rate = differs || selection_waives(exam->selection, "bus_width");
    if (differs)
        examination_record(
            exam, (struct health_check){
                      "bus_width", .outcome = OUTCOME_WARNING,
                      pool_printf(exam->pool,
                                  "the driver gives a bus width of %g bits; the reference has %g",
                                  bits, expected),
                      "the driver has the bus width wrong, or the card is of another kind",
                      "trust no share of the pin rate in this result, and try another driver"});
}

void examine_memory(struct examination *exam)
{
    const json_t *retirement = examination_fact(exam, "page_retirement_pending");
    check_ecc(exam);
    check_ecc_mode(exam);
    if (retirement)
        check_page_retirement(exam, json_is_true(retirement));
    else
        check_row_remap(exam);
    check_bus_width(exam);
}
