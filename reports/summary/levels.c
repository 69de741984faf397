#include "reports/summary/levels.h"

#include <math.h>

static const struct level_ids {
    const char *name;
    enum place place;
    const char *size, *latency, *read, *write;
} known[] = {
#define USUAL(level) \
    level ".capacity", level ".latency", level ".read_bandwidth", level ".write_bandwidth"
#define HOST(level) NULL, level ".latency", level ".h2d_bandwidth", level ".d2h_bandwidth"
    {"Registers", PLACE_SM, USUAL("register")},    {"Shared", PLACE_SM, USUAL("shared")},
    {"Constant", PLACE_SM, USUAL("constant")},     {"L1", PLACE_SM, USUAL("l1")},
    {"Local (in L1)", PLACE_SM, USUAL("local")},   {"Texture", PLACE_SM, USUAL("texture")},
    {"Remote shared", PLACE_CHIP, USUAL("dsmem")}, {"L2", PLACE_CHIP, USUAL("l2")},
    {"DRAM", PLACE_BOARD, USUAL("dram")},          {"Host pinned", PLACE_HOST, HOST("pinned")},
    {"Host staged", PLACE_HOST, HOST("staged")},   {"Host pageable", PLACE_HOST, HOST("pageable")},
};
_Static_assert(2 * COUNT_OF(known) <= LEVELS_MAX, "a level may have a near and a far part");

const struct finding *levels_finding(const struct result *result, const char *id)
{
    const struct finding *finding = id ? result_finding(result, id) : NULL;
    return finding && isfinite(finding->estimate.value) ? finding : NULL;
}

size_t levels_find(const struct result *result, struct level levels[LEVELS_MAX])
{
    const struct finding *far_latency = levels_finding(result, "l2.far_latency");
    size_t count = 0;
    for (const struct level_ids *ids = known; ids < known + COUNT_OF(known); ids++) {
        struct level level = {ids->name,
                              2 * (size_t)(ids - known),
                              ids->place,
                              levels_finding(result, ids->size),
                              levels_finding(result, ids->latency),
                              levels_finding(result, ids->read),
                              levels_finding(result, ids->write)};
        if (far_latency && name_matches("l2", ids->latency)) {
            struct level far = {
                "L2, whole", level.order + 1, level.place, level.size, far_latency, NULL, NULL};
            level.name = "L2, near";
            level.size = levels_finding(result, "l2.near_capacity");
            levels[count++] = level;
            level = far;
        }
        if (level.size || level.latency || level.read || level.write)
            levels[count++] = level;
    }
    return count;
}

double levels_nanoseconds(const struct result *result, double cycles)
{
    double clock_hz = fact_number(result->device, "sm_clock_hz");
    return clock_hz > 0 ? cycles / clock_hz * 1e9 : NAN;
}
