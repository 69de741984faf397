#include "reports/gate/health_checks.h"

#include "reports/base/units.h"
#include "reports/result/known_bounds.h"
#include "reports/result/sm_clock.h"

#include <string.h>

/* ECC exists to correct the odd flipped bit. This many in one run come from a bad cell or lane. */
static const double flood_of_corrected_errors = 100;
/* Boost clocks move by a few percent with temperature. */
static const double least_share_of_peak_clock = 0.95;

static const json_t *fact(const struct examination *exam, const char *name)
{
    return json_object_get(exam->result->device, name);
}

static void skip_for_absent_fact(struct examination *exam, const char *check, const char *name)
{
    const char *reason = fact_text(fact(exam, "unavailable"), name);
    examination_skip(exam, check, text_or(reason, "not recorded"));
}

static void check_gpu_error(struct examination *exam)
{
    const char *error = fact_text(exam->result->device, "gpu_error");
    if (!error)
        return;
    const char *seen = strcmp(error, "lost") == 0             ? "the GPU is lost"
                       : strcmp(error, "requires_reset") == 0 ? "the GPU requires a reset"
                                                              : error;
    examination_record(
        exam, (struct health_check){
                  "gpu", .outcome = OUTCOME_FAILED, pool_printf(exam->pool, "NVML says: %s", seen),
                  "a fatal error, which the kernel log names by its Xid",
                  "drain the host, and reset the GPU with 'nvidia-smi -r' or a reboot"});
}

static void check_ecc(struct examination *exam)
{
    double corrected = fact_number(exam->result->device, "ecc_corrected_new");
    double uncorrected = fact_number(exam->result->device, "ecc_uncorrected_new");
    if (isnan(corrected) && isnan(uncorrected)) {
        skip_for_absent_fact(exam, "ecc", "ecc_corrected_new");
        return;
    }
    bool faulty = uncorrected > 0 || corrected >= flood_of_corrected_errors;
    examination_record(
        exam, (struct health_check){
                  "ecc", .outcome = faulty ? OUTCOME_FAILED : warning_if(corrected > 0),
                  pool_printf(exam->pool, "new ECC errors: %s corrected, %s uncorrected",
                              units_format(corrected, "count").text,
                              units_format(uncorrected, "count").text),
                  faulty ? "failing memory" : "the odd flipped bit, which ECC is there to correct",
                  faulty ? "drain the GPU, and read 'nvidia-smi -q -d ECC,ROW_REMAPPER'"
                         : "watch whether the count in 'nvidia-smi -q -d ECC' keeps growing"});
}

static void check_row_remap(struct examination *exam)
{
    const json_t *failed = fact(exam, "row_remap_failed");
    const json_t *pending = fact(exam, "row_remap_pending");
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
        skip_for_absent_fact(exam, check.name, "row_remap_failed");
        return;
    }
    examination_record(exam, check);
}

static void check_throttling(struct examination *exam)
{
    const json_t *reasons = fact(exam, "throttle_reasons");
    if (!json_is_array(reasons)) {
        skip_for_absent_fact(exam, "throttling", "throttle_reasons");
        return;
    }
    bool capped = false;
    struct text_list slowdowns = {0};
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const char *reason = json_string_value(json_array_get(reasons, i));
        if (strcmp(reason, "power_cap") == 0)
            capped = true;
        else
            text_list_add(&slowdowns, exam->pool, "%s", reason);
    }
    const char *seen = slowdowns.count ? pool_printf(exam->pool, "throttled by %s",
                                                     text_list_join(&slowdowns, exam->pool, ", "))
                                       : "no thermal or hardware slowdown";
    examination_record(
        exam, (struct health_check){
                  "throttling", .outcome = fault_if(slowdowns.count > 0), seen,
                  "poor cooling or a weak power supply",
                  "read 'nvidia-smi -q -d PERFORMANCE,TEMPERATURE', and check fans and cables"});
    if (capped)
        examination_record(exam,
                           (struct health_check){
                               "throttling.power_cap", "power_cap", OUTCOME_WARNING,
                               "the power cap lowered the clocks",
                               "a power cap, which is normal on small cards and in laptops",
                               "if this card should not be capped, read 'nvidia-smi -q -d POWER'"});
}

static void check_clock(struct examination *exam)
{
    double hz = sm_clock_of(exam->result).hz;
    double peak_hz = fact_number(exam->result->device, "sm_clock_peak_hz");
    if (isnan(hz) || !(peak_hz > 0)) {
        skip_for_absent_fact(exam, SM_CLOCK_PROBE, "sm_clock_peak_hz");
        return;
    }
    examination_record(
        exam, (struct health_check){
                  SM_CLOCK_PROBE, SM_CLOCK_ID, warning_if(hz < least_share_of_peak_clock * peak_hz),
                  pool_printf(exam->pool, "the SM clock of %s is %.0f%% of its peak of %s",
                              units_format(hz, "Hz").text, 100 * hz / peak_hz,
                              units_format(peak_hz, "Hz").text),
                  "locked clocks, application clocks, or a power cap",
                  "if the clock is not held down on purpose, read 'nvidia-smi -q -d CLOCK'"});
}

static void check_display(struct examination *exam)
{
    if (json_is_true(fact(exam, "display_active")))
        examination_record(exam, (struct health_check){
                                     "display", .outcome = OUTCOME_WARNING,
                                     "the GPU drives a display, which takes a little of its time",
                                     .remedy = "for the steadiest figures, run with no desktop"});
}

bool examination_has_link(const struct examination *exam)
{
    return !json_is_false(fact(exam, "pcie")) && !json_is_true(fact(exam, "integrated"));
}

static void check_link(struct examination *exam)
{
    static const struct {
        const char *check, *fact, *most_fact, *prefix, *cause, *remedy;
    } rows[] = {
        {"link.generation", "link_generation", "link_generation_max", "generation ",
         "the link trained down: a poor riser or cable, or a firmware setting",
         "check the slot's speed in the firmware, and reseat the card"},
        {"link.width", "link_width", "link_width_max", "x",
         "lanes were lost: a badly seated card or riser, or a narrower slot",
         "reseat the card or, if its slot is narrower by design, pass --ignore link"},
    };
    if (!examination_has_link(exam)) {
        examination_skip(exam, CHECK_LINK, "host memory is not behind a PCIe link");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        double now = fact_number(exam->result->device, rows[i].fact);
        double most = fact_number(exam->result->device, rows[i].most_fact);
        if (isnan(now) || isnan(most))
            skip_for_absent_fact(exam, rows[i].check, rows[i].fact);
        else
            examination_record(
                exam, (struct health_check){rows[i].check, .outcome = fault_if(now < most),
                                            pool_printf(exam->pool, "the link ran at %s%g of %s%g",
                                                        rows[i].prefix, now, rows[i].prefix, most),
                                            rows[i].cause, rows[i].remedy});
    }
}

void examine_device(struct examination *exam)
{
    check_gpu_error(exam);
    check_ecc(exam);
    check_row_remap(exam);
    check_throttling(exam);
    check_clock(exam);
    check_display(exam);
    check_link(exam);
}
