/* The checks of the GPU's state: its errors, its clocks and its heat. */
#include "reports/gate/health/checks.h"

#include "reports/base/units.h"
#include "reports/result/identity.h"
#include "reports/result/known_bounds.h"
#include "reports/result/sm_clock.h"

#include <string.h>

/* Boost clocks move by a few percent with temperature. */
static const double least_share_of_peak_clock = 0.95;
/* The margin below the slowdown temperature. A real job heats a card more than a short run. */
static const double least_room_celsius = 3;
/* Some drivers give a slowdown's temperature as an offset from a limit that they do not tell. */
static const double lowest_slowdown_celsius = 60, highest_slowdown_celsius = 130;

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

static void check_throttling(struct examination *exam)
{
    const json_t *reasons = examination_fact(exam, "throttle_reasons");
    if (!json_is_array(reasons)) {
        examination_skip_for(exam, "throttling", "throttle_reasons");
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
    exam->health.power_capped = capped;
    if (capped)
        examination_record(exam,
                           (struct health_check){
                               "throttling.power_cap", HEALTH_POWER_CAP, OUTCOME_WARNING,
                               "the power cap lowered the clocks",
                               "a power cap, which is normal on small cards and in laptops",
                               "if this card should not be capped, read 'nvidia-smi -q -d POWER'"});
}

static void check_clock(struct examination *exam)
{
    double hz = sm_clock_of(exam->result).hz;
    double peak_hz = fact_number(exam->result->device, "sm_clock_peak_hz");
    if (isnan(hz) || !(peak_hz > 0)) {
        examination_skip_for(exam, SM_CLOCK_PROBE, "sm_clock_peak_hz");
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
    if (json_is_true(examination_fact(exam, "display_active")))
        examination_record(exam, (struct health_check){
                                     "display", .outcome = OUTCOME_WARNING,
                                     "the GPU drives a display, which takes a little of its time",
                                     .remedy = "for the steadiest values, run with no desktop"});
}

static void check_temperature(struct examination *exam)
{
    static const struct {
        const char *part, *fact, *slowdown_fact;
    } sensors[] = {{"GPU", "gpu_celsius", "gpu_slowdown_celsius"},
                   {"memory", "memory_celsius", "memory_slowdown_celsius"}};
    struct text_list seen = {0};
    enum outcome outcome = OUTCOME_UNJUDGED;
    for (size_t i = 0; i < COUNT_OF(sensors); i++) {
        double celsius = fact_number(exam->result->device, sensors[i].fact);
        double slowdown = fact_number(exam->result->device, sensors[i].slowdown_fact);
        if (isnan(celsius))
            continue;
        bool known = slowdown >= lowest_slowdown_celsius && slowdown <= highest_slowdown_celsius;
        text_list_add(&seen, exam->pool, "%s at %g C%s", sensors[i].part, celsius,
                      known ? pool_printf(exam->pool, " (slows at %g C)", slowdown) : "");
        if (known)
            outcome = outcome_worse(outcome, warning_if(slowdown - celsius < least_room_celsius));
    }
    if (seen.count == 0)
        examination_skip_for(exam, "temperature", "gpu_celsius");
    else
        examination_record(
            exam, (struct health_check){
                      "temperature", .outcome = outcome, text_list_join(&seen, exam->pool, ", "),
                      "poor cooling, which a longer job will turn into throttling",
                      "read 'nvidia-smi -q -d TEMPERATURE', and check fans and airflow"});
}

/* Warns of the checks that went unmade although NVML should have answered. A MIG slice and an
 * integrated GPU answer few questions, and a card without ECC has nothing to count or repair. */
static void check_nvml(struct examination *exam)
{
    const struct result *result = exam->result;
    const json_t *unavailable = examination_fact(exam, "unavailable");
    if (!identity_is_nvidia(result) || identity_is_integrated(result) || !result->finding_count ||
        (identity_is_slice(result) && !fact_text(unavailable, "driver")))
        return;
    const struct {
        const char *check, *fact;
        bool expected;
    } rows[] = {
        {"ecc", "ecc_uncorrected_new", identity_has_ecc(result)},
        /* Files of 0.2.0 do not say whether a card that cannot remap rows retires pages. */
        {"row_remap", "page_retirement_pending", identity_has_ecc(result)},
        {"throttling", "throttle_reasons", true},
        {CHECK_LINK, "link_width", examination_has_link(exam)},
    };
    struct text_list unchecked = {0};
    const char *reason = NULL;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *why = fact_text(unavailable, rows[i].fact);
        if (why && rows[i].expected && !selection_waives(exam->selection, rows[i].check)) {
            text_list_add(&unchecked, exam->pool, "%s", rows[i].check);
            reason = why;
        }
    }
    if (reason)
        examination_record(
            exam, (struct health_check){
                      HEALTH_NVML, .outcome = OUTCOME_WARNING,
                      pool_printf(exam->pool, "not checked: %s (%s)",
                                  text_list_join(&unchecked, exam->pool, ", "), reason),
                      "libnvidia-ml.so.1 is missing or does not match the driver, or the GPU is "
                      "virtual",
                      "run again where 'nvidia-smi -q' works; a container needs the driver's "
                      "utility capability"});
}

void examine_device(struct examination *exam)
{
    check_gpu_error(exam);
    check_nvml(exam);
    check_throttling(exam);
    check_temperature(exam);
    check_clock(exam);
    check_display(exam);
}
