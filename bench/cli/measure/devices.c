#include "bench/cli/command.h"
#include "harness/backend/offers.h"
#include "reports/base/escape.h"
#include "reports/base/text.h"
#include "reports/base/units.h"

#include <stdio.h>

static void print_offer(const struct offer *offer, struct pool *pool)
{
    const struct device *device = &offer->device;
    const char *through =
        device->platform[0] ? pool_printf(pool, ", through %s", device->platform) : "";
    const char *details =
        offer->trouble ? offer->trouble
                       : pool_printf(pool, "%s (%u %s, %s%s)%s%s", device->name, device->sm_count,
                                     device->platform[0] ? "compute units" : "SMs",
                                     units_format((double)device->memory_bytes, "B").text, through,
                                     device->uuid[0] ? " " : "", device->uuid);
    printf("%-10s  %-11s  %s\n", offer->name, device_kind_names[device->kind],
           escape_terminal(pool, details));
}

static int run(const struct arguments *arguments, struct pool *pool, struct failure *failure)
{
    (void)arguments;
    struct offers offers = offers_find(NULL, pool);
    if (offers.count)
        printf("%-10s  %-11s  %s\n", "--device", "Kind", "Name");
    for (size_t i = 0; i < offers.count; i++)
        print_offer(&offers.items[i], pool);
    fflush(stdout);
    for (size_t i = 0; i < offers.notes.count; i++)
        fprintf(stderr, "memstrata: %s\n", offers.notes.items[i]);
    if (!offers.count)
        failure_set(failure, "there is no device to measure");
    return offers.count ? EXIT_DONE : EXIT_NOT_MEASURED;
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "list the GPUs and CPUs that CUDA and OpenCL see, as --device names them",
    .options = (const struct command_option[]){{0}},
    .run = run,
};
