/* The checks of the path between the GPU and host memory. */
#include "reports/gate/health/checks.h"

#include "reports/result/known_bounds.h"

/* NVIDIA's DCGM also warns above this rate. A shorter run is allowed a whole minute's. */
static const double most_replays_per_minute = 8;

static const struct link_property {
    const char *check, *fact, *most_fact, *prefix, *cause, *remedy;
} properties[] = {
    {HEALTH_LINK_GENERATION, "link_generation", "link_generation_max", "generation ",
     "a poor riser or cable, a firmware setting, or an older host",
     "check the slot's speed in the firmware and reseat the card or, if the slot is slower by "
     "design, pass --ignore " HEALTH_LINK_GENERATION},
    {HEALTH_LINK_WIDTH, "link_width", "link_width_max", "x",
     "lanes were lost: a badly seated card or riser, or a narrower slot",
     "reseat the card or, if its slot is narrower by design, pass --ignore " HEALTH_LINK_WIDTH},
};

bool examination_has_link(const struct examination *exam)
{
    return !json_is_false(examination_fact(exam, "pcie")) &&
           !json_is_true(examination_fact(exam, "integrated"));
}

/* Firmware that holds a slot down lowers the link's maximum too, which only a reference shows. */
static void check_property(struct examination *exam, const struct link_property *property)
{
    const char *prefix = property->prefix;
    double now = fact_number(exam->result->device, property->fact);
    double most = fact_number(exam->result->device, property->most_fact);
    if (isnan(now) || isnan(most)) {
        examination_skip_for(exam, property->check, property->fact);
        return;
    }
    double expected = exam->reference ? fact_number(exam->reference->device, property->fact) : NAN;
    const char *seen =
        pool_printf(exam->pool, "the link ran at %s%g of %s%g", prefix, now, prefix, most);
    if (most < expected)
        seen = pool_printf(exam->pool, "%s; the reference's ran at %s%g", seen, prefix, expected);
    examination_record(
        exam,
        (struct health_check){property->check,
                              .outcome = now < most ? OUTCOME_FAILED : warning_if(now < expected),
                              seen, property->cause, property->remedy});
}

double examination_waived_link_share(const struct examination *exam)
{
    const json_t *device = exam->result->device;
    double lanes = fact_number(device, "link_width") / fact_number(device, "link_width_max");
    double speed =
        exp2(fact_number(device, "link_generation") - fact_number(device, "link_generation_max"));
    return (selection_waives(exam->selection, HEALTH_LINK_WIDTH) ? fmin(lanes, 1) : 1) *
           (selection_waives(exam->selection, HEALTH_LINK_GENERATION) ? fmin(speed, 1) : 1);
}

static void check_replays(struct examination *exam)
{
    const struct run *run = &exam->result->run;
    double replays = fact_number(exam->result->device, "link_replays_new");
    if (isnan(replays)) {
        examination_skip_for(exam, "link.replays", "link_replays_new");
        return;
    }
    double most = most_replays_per_minute * fmax(1, run->seconds / 60);
    examination_record(
        exam, (struct health_check){
                  "link.replays", .outcome = warning_if(replays > most),
                  pool_printf(exam->pool, "PCIe packets sent again: %.0f (at most %.0f expected)",
                              replays, floor(most)),
                  "a poor signal on the link", "reseat the card, and check its riser and cables"});
}

void examine_link(struct examination *exam)
{
    double node = fact_number(exam->result->host, "numa_node");
    double gpu_node = fact_number(exam->result->host, "gpu_numa_node");
    exam->health.far_numa_node = node >= 0 && gpu_node >= 0 && node != gpu_node;
    if (!examination_has_link(exam)) {
        examination_skip(exam, CHECK_LINK, "host memory is not behind a PCIe link");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        check_property(exam, &properties[i]);
    check_replays(exam);
}
