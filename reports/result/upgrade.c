#include "reports/result/upgrade.h"

#include "reports/result/known_bounds.h"
#include "reports/result/known_levels.h"

#include <string.h>

/* In each table, the first pattern that matches applies. */
static const struct {
    const char *id;
    struct finding_level level;
} levels[] = {
    {"register", IN_REGISTERS},  {"shared", IN_SHARED},
    {"constant", IN_CONSTANT},   {"l1", IN_L1},
    {"local", IN_LOCAL},         {"texture", IN_TEXTURE},
    {"dsmem", IN_REMOTE_SHARED}, {"l2", IN_L2},
    {"dram", IN_DRAM},           {"pinned", IN_HOST_PINNED},
    {"staged", IN_HOST_STAGED},  {"pageable", IN_HOST_PAGEABLE},
};

static const struct {
    const char *id;
    enum finding_role role;
} roles[] = {
    {"*.capacity", FINDING_CAPACITY},
    {"*.latency", FINDING_LATENCY},
    {"*.read_bandwidth", FINDING_READ_BANDWIDTH},
    {"*.h2d_bandwidth", FINDING_READ_BANDWIDTH},
    {"*.write_bandwidth", FINDING_WRITE_BANDWIDTH},
    {"*.d2h_bandwidth", FINDING_WRITE_BANDWIDTH},
    {"*.copy_bandwidth", FINDING_COPY_BANDWIDTH},
    {"*.triad_bandwidth", FINDING_TRIAD_BANDWIDTH},
};

static const struct {
    const char *id;
    enum pacing_clock clock;
} clocks[] = {
    {"transfer.d2d_bandwidth", PACED_BY_MEMORY},
    {"transfer.memset_bandwidth", PACED_BY_MEMORY},
    {"transfer", PACED_BY_HOST},
    {"pinned", PACED_BY_HOST},
    {"pageable", PACED_BY_HOST},
    {"staged", PACED_BY_HOST},
    {"mapped", PACED_BY_HOST},
    {"constant.update_time", PACED_BY_HOST},
    {"dram.*_bandwidth", PACED_BY_MEMORY},
    {"texture.dram_bandwidth", PACED_BY_MEMORY},
    {"shared.async_bandwidth", PACED_BY_MEMORY},
    {"shared.bulk_bandwidth", PACED_BY_MEMORY},
    {"register", PACED_BY_SM},
    {"shared", PACED_BY_SM},
    {"constant", PACED_BY_SM},
    {"l1", PACED_BY_SM},
    {"local", PACED_BY_SM},
    {"texture", PACED_BY_SM},
    {"instruction", PACED_BY_SM},
    {"sync", PACED_BY_SM},
    {"*", PACED_BY_CHIP},
};

static const struct {
    const char *id;
    struct health_bound bound;
} bounds[] = {
    {"dram.read_bandwidth", BOUND_DRAM_READ}, {"dram.*_bandwidth", BOUND_DRAM_WRITE},
    {"pinned.h2d_bandwidth", BOUND_LINK},     {"pinned.d2h_bandwidth", BOUND_LINK},
    {"sm.slowest", BOUND_SLOWEST_SM},
};

static const struct {
    const char *id;
    const char *section;
} sections[] = {
    {"register", "Registers"},       {"shared", "Shared memory"},
    {"local", "Local memory"},       {"global", "Global memory: L1, L2 and DRAM"},
    {"constant", "Constant memory"}, {"texture", "Texture memory"},
    {"instruction", "Instructions"}, {"sync", "Atomics and barriers"},
    {"transfer", "Host and copies"}, {"pattern", "Patterns"},
};

/* Sets `target` to `field` of the first row of `table` that matches `name`, if there is one. */
#define LOOK_UP(target, table, field, name)        \
    for (size_t row = COUNT_OF(table); row-- > 0;) \
        if (name_matches((table)[row].id, name))   \
    (target) = (table)[row].field

static struct traits traits_of(const struct finding *finding)
{
    struct traits traits = {.bracket = finding->source == SOURCE_INFERRED &&
                                       strcmp(finding->unit, "cycles") != 0 &&
                                       strcmp(finding->unit, "copies") != 0};
    LOOK_UP(traits.level, levels, level, finding->id);
    if (traits.level.name)
        LOOK_UP(traits.role, roles, role, finding->id);
    /* These latencies, such as a barrier's, are shown in ns too but belong in no level's row. */
    if (traits.role == FINDING_OTHER && name_matches("*latency", finding->id)) {
        traits.role = FINDING_LATENCY;
        traits.level = (struct finding_level){0};
    }
    LOOK_UP(traits.clock, clocks, clock, finding->id);
    LOOK_UP(traits.bound, bounds, bound, finding->id);
    return traits;
}

/* 0.1.0 showed a split L2 as two rows: the near side, and the curve's second plateau. */
static void place_in_split_l2(struct finding *finding)
{
    static const struct finding_level near = IN_L2_NEAR;
    static const struct finding_level whole = {"L2, whole", PLACE_CHIP, 83};
    bool second_plateau = strcmp(finding->id, "l2.far_latency") == 0;
    bool in_whole = second_plateau || strcmp(finding->id, "l2.capacity") == 0;
    finding->traits.level = in_whole ? whole : near;
    if (second_plateau)
        finding->traits.role = FINDING_LATENCY;
    if (strcmp(finding->id, "l2.near_capacity") == 0)
        finding->traits.role = FINDING_CAPACITY;
}

static bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* 0.1.0 also cleared `complete` for a failed probe. Where it really ended early, it said so in the
 * reasons of the probes that were left. Its probes have no section. */
static bool only_a_probe_failed(const struct result *result)
{
    bool failed = false;
    for (size_t i = 0; i < result->probe_count; i++) {
        const struct probe_result *probe = &result->probes[i];
        if (probe->section || starts_with(probe->reason, "not run:") ||
            starts_with(probe->reason, "unfinished:") ||
            starts_with(probe->reason, "the run was stopped"))
            return false;
        failed |= probe->status == STATUS_FAILED;
    }
    return failed && !result->run.error;
}

void result_upgrade(struct result *result)
{
    result->run.complete |= only_a_probe_failed(result);
    const struct finding *second_plateau = result_finding(result, "l2.far_latency");
    bool split_l2 = second_plateau && !isnan(second_plateau->estimate.value);
    for (size_t i = 0; i < result->finding_count; i++) {
        struct finding *finding = &result->findings[i];
        finding->traits = traits_of(finding);
        if (split_l2 && name_matches("l2", finding->id))
            place_in_split_l2(finding);
    }
    for (size_t i = 0; i < result->probe_count; i++) {
        struct probe_result *probe = &result->probes[i];
        if (!probe->section)
            LOOK_UP(probe->section, sections, section, probe->name);
    }
}
