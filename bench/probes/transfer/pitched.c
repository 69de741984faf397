#include "bench/probes/probes.h"
#include "bench/workloads/transfer/marked_copy.h"

enum { MAX_ROWS = 16384, PADDING_BYTES = 512 };
#define MAX_BYTES (16 * MIB)

struct state {
    struct marked_copy copy;
    size_t row_bytes, rows, pitch;
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    struct marked_copy *copy = &state->copy;
    state->row_bytes = trial_value(trial, "row");
    state->pitch = round_down(state->row_bytes, PADDING_BYTES) + PADDING_BYTES;
    state->rows = MAX_BYTES / state->row_bytes < MAX_ROWS ? MAX_BYTES / state->row_bytes : MAX_ROWS;
    trial_note(trial, "rows", (double)state->rows);
    if (!marked_copy_prepare(trial, copy, trial_u32(trial, "direction"), MEMORY_PINNED,
                             state->rows * state->pitch))
        return false;
    /* The padding is not copied, so the marks move to the ends of rows. */
    size_t last_word = state->row_bytes - MARK_BYTES;
    size_t mark_pitch = state->rows / MAX_MARKS * state->pitch;
    copy->marks_from = (struct rows){buffer_at(copy->from, last_word), mark_pitch};
    copy->marks_to = (struct rows){buffer_at(copy->to, last_word), mark_pitch};
    return marked_copy_write_marks(trial, copy);
}

static void queue(struct trial *trial)
{
    const struct state *state = state_of(trial);
    copy_rows(trial, (struct rows){state->copy.to, state->pitch},
              (struct rows){state->copy.from, state->pitch}, state->row_bytes, state->rows);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = state_of(trial);
    return time_on_gpu(trial, queue, state->rows * state->row_bytes, sample);
}

static bool verify(struct trial *trial)
{
    return marked_copy_verify(trial, &state_of(trial)->copy);
}

const struct probe transfer_pitched_probe = {
    .name = "transfer.pitched",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9100,
    .summary = "Pitched 2D copies against row width",
    .method = "A 2D copy (cudaMemcpy2DAsync, or a rectangle in OpenCL) of up to 16384 rows and 16 "
              "MiB, between padded rows in pinned or "
              "device memory, on the GPU's clock. Only the rows' own bytes count, once.",
    .reading = "Narrow rows cost more for each byte than wide ones.",
    .parameters = {BYTES_PARAMETER("row", .help = "bytes in a row", .title = "Row width",
                                   .values = "16..16K", .quick = "64,4K", .thorough = "4..256K",
                                   .cpu = "16,64,512,4K", .min = MARK_BYTES,
                                   .max = MAX_BYTES / MAX_MARKS),
                   {"direction", .help = "host to device (h2d), back, or within the device",
                    .choices = CHOICES("h2d", "d2h", "d2d"), .values = "h2d,d2h", .quick = "h2d",
                    .thorough = "h2d,d2h,d2d"}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings = {{"transfer.narrow_row_slowdown", "2D copy with 64-byte rows, slowdown",
                  "A 2D copy to the device takes {} as long per byte with rows of 64 bytes as with "
                  "rows of 4 KiB.",
                  TOLERANCE_NOT_JUDGED, "row=4K direction=h2d", "row=64 direction=h2d",
                  .better = BETTER_LOWER}},
    .capabilities = CAPABILITY_ROW_COPIES,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
