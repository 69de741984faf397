#include "bench/probes/probes.h"
#include "bench/workloads/common/call_timing.h"
#include "bench/workloads/common/copies.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/global/stream.h"

enum { FORM_1D, FORM_2D };
enum { ROW_BYTES = 4096, PITCH_BYTES = ROW_BYTES + 512, CHECKED_ROWS = 64 };

struct state {
    struct rows rows; /* with no padding in the 1D form */
    size_t count;
    uint8_t value;
};

PROBE_STATE(struct state)

/* On a CPU, the size is capped so that one call takes only milliseconds. */
static uint64_t adjust(struct trial *trial, uint64_t bytes)
{
    return on_cpu(trial) ? smaller(bytes, 64 * MIB) : bytes;
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    state->count = trial_value(trial, "size") / ROW_BYTES;
    state->value = (uint8_t)(trial->seed | 1);
    state->rows.pitch_bytes = trial_value(trial, "form") == FORM_2D ? PITCH_BYTES : ROW_BYTES;
    state->rows.first = trial_memory(trial, MEMORY_DEVICE, state->count * state->rows.pitch_bytes);
    if (!buffer_exists(state->rows.first))
        return false;
    LAUNCH(trial, fill, state->rows.first, state->count * state->rows.pitch_bytes,
           (struct data){0});
    note_serving_level(trial, state->count * ROW_BYTES);
    return true;
}

static void queue(struct trial *trial)
{
    const struct state *state = state_of(trial);
    if (trial_value(trial, "form") == FORM_2D)
        set_rows(trial, state->rows, state->value, ROW_BYTES, state->count);
    else
        set_bytes(trial, state->rows.first, state->value, state->count * ROW_BYTES);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = state_of(trial);
    return time_on_gpu(trial, queue, state->count * ROW_BYTES, sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    uint8_t ends[CHECKED_ROWS] = {0};
    size_t count = state->count < CHECKED_ROWS ? state->count : CHECKED_ROWS;
    size_t apart = state->count / count;
    size_t first_row = state->count - 1 - (count - 1) * apart;
    struct buffer first_end =
        buffer_at(state->rows.first, first_row * state->rows.pitch_bytes + ROW_BYTES - 1);
    copy_rows(trial, (struct rows){buffer_of_host(ends), 1},
              (struct rows){first_end, apart * state->rows.pitch_bytes}, 1, count);
    bool set = trial_wait(trial);
    for (size_t i = 0; set && i < count; i++)
        set = trial_expect(trial, "a byte that was set", ends[i], state->value);
    return set;
}

const struct probe transfer_memset_probe = {
    .name = "transfer.memset",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9130,
    .summary = "The driver's memset, and its 2D form",
    .method = "cudaMemsetAsync or clEnqueueFillBuffer, or cudaMemset2DAsync on padded rows of 4 "
              "KiB, back to back on the "
              "GPU's clock. Only the bytes that are set count.",
    .reading = "Large calls should come near the write bandwidth of DRAM.",
    .parameters = {SIZE_PARAMETER(.help = "bytes that are set",
                                  .values = "4K,64K,1M,4M,16M,64M,256M,2G", .quick = "2G",
                                  .thorough = "4K..4G", .min = ROW_BYTES),
                   {"form", .help = "the call", .choices = CHOICES("1d", "2d"), .quick = "1d"}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_MEMORY,
    .findings = {{"transfer.memset_bandwidth", "Driver's memset", .tolerance = TOLERANCE_LOOSE,
                  .at = "form=1d size=2G served_by=dram"}},
    .capabilities = CAPABILITY_MEMSET | CAPABILITY_ROW_COPIES,
    .sampling = {.sample_seconds = 100e-6, .precision = 0.02, .point_seconds = 3e-3},
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
