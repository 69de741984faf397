#include "bench/probes/probes.h"
#include "bench/workloads/common/copies.h"
#include "bench/workloads/transfer/marked_copy.h"
#include "harness/device/clock.h"
#include "harness/probe/selector.h"

/* A driver carves small buffers out of large pinned blocks, so one that is freed at once costs
 * nothing. A sample holds enough of them to need new blocks. */
enum { HELD_BYTES = 4 << 20, MOST_HELD = 1024 };

struct state {
    struct pinned *buffers;
    size_t count;
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    struct pinned pinned = {.pinning = trial_u32(trial, "pinning"),
                            .bytes = trial_value(trial, "size")};
    bool registers = pinned.pinning == PINNING_REGISTERED;
    state->count = registers ? 1 : (HELD_BYTES + pinned.bytes - 1) / pinned.bytes;
    if (state->count > MOST_HELD)
        return trial_skip(trial, "allocations under %d bytes are too many to hold together",
                          HELD_BYTES / MOST_HELD);
    pinned.memory = trial_memory(trial, MEMORY_PAGEABLE, pinned.bytes);
    state->buffers = pool_alloc(&trial->pool, state->count, sizeof *state->buffers);
    for (size_t i = 0; i < state->count; i++)
        state->buffers[i] = pinned;
    return buffer_exists(pinned.memory);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = state_of(trial);
    double start = clock_seconds();
    size_t held = 0;
    while (held < state->count && pinned_acquire(trial, &state->buffers[held]))
        held++;
    bool all_held = held == state->count;
    bool is_pinned = all_held && pinned_is_pinned(trial->gpu, &state->buffers[held - 1]);
    while (held)
        pinned_release(trial->gpu, &state->buffers[--held]);
    sample->seconds = clock_seconds() - start;
    sample->operations = (double)state->count;
    return all_held && trial_expect(trial, "whether the memory is pinned", is_pinned, true);
}

/* Version 2 freed each allocation before the next. */
static void correct(const struct analysis *analysis)
{
    struct series *series =
        (struct series *)selector_find(analysis->curves, "pinning=allocated").series;
    for (size_t i = 0; analysis->curves->version < 3 && series && i < series->point_count; i++)
        if (series->points[i].x < HELD_BYTES)
            analysis_withdraw(&series->points[i],
                              "the driver recycled one block, so nothing was pinned");
}

static struct finding_value copy_time(const struct analysis *analysis, const char *memory)
{
    return analysis_earlier_point(
        analysis, &transfer_host_probe,
        pool_printf(analysis->pool, "memory=%s direction=h2d size=4M metric=time", memory));
}

static struct finding_value payback(const struct analysis *analysis, const char *at)
{
    struct finding_value pageable = copy_time(analysis, "pageable");
    struct finding_value pinned = copy_time(analysis, "pinned");
    if (pageable.reason || pinned.reason)
        return pageable.reason ? pageable : pinned;
    struct estimate saved = estimate_difference(pageable.estimate, pinned.estimate);
    if (!(saved.low > 0))
        return finding_value_unknown("pinned copies of this size are no faster here");
    struct finding_value copies =
        finding_value_ratio(analysis_point(analysis, at), finding_value_of(saved));
    struct estimate *whole = &copies.estimate;
    *whole =
        (struct estimate){ceil(whole->value), ceil(whole->low), ceil(whole->high), whole->samples};
    return copies;
}

const struct probe transfer_pinning_probe = {
    .name = "transfer.pinning",
    .version = 3,
    .section = SECTION_TRANSFERS,
    .order = 9030,
    .summary = "The cost of pinning",
    .method =
        "Host memory is pinned and released again, on the host's clock. Small allocations are "
        "held together, 4 MiB at a time, as by a program that keeps its buffers. Pinning pays "
        "after "
        "as many copies as it takes for their savings, as transfer.host times them at the "
        "same size, to add up to that time.",
    .reading = "Each point is the time for one buffer. Set it against a copy of the same size.",
    .parameters = {SIZE_PARAMETER(.help = "bytes that are pinned", .title = "Buffer size",
                                  .values = "64K,1M,4M", .quick = "1M,4M", .thorough = "4K..64M",
                                  .min = 1),
                   PINNING_PARAMETER(.values = "allocated,registered")},
    .metrics = {&metric_time},
    .clock = PACED_BY_HOST,
    .findings =
        {{"pinned.allocation_time", "Allocating and freeing 1 MiB of pinned memory",
          "Each pinned buffer of 1 MiB takes {} to allocate and free, so allocate them once.",
          TOLERANCE_NOT_JUDGED, .at = "pinning=allocated size=1M"},
         {"pinned.payback_copies", "Copies after which registering pays",
          "Registering a 4 MiB buffer pays for itself with copy number {} from it to the device.",
          TOLERANCE_NOT_JUDGED, "pinning=registered size=4M", .derive = payback, .unit = "count",
          .better = BETTER_LOWER, .source = SOURCE_INFERRED}},
    .needs = &transfer_host_probe,
    .capabilities = CAPABILITY_PINNING,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .correct = correct,
};
