#include "bench/workloads/global/stream.h"

#include "bench/workloads/common/on_cpu.h"

static const unsigned array_counts[] = {
    [STREAM_READ] = 1, [STREAM_WRITE] = 1, [STREAM_COPY] = 2, [STREAM_TRIAD] = 3};

static size_t footprint_of(const struct stream *stream)
{
    return stream->bytes * array_counts[stream->op];
}

static bool is_dram_sized(const struct trial *trial, size_t footprint_bytes)
{
    return footprint_bytes >= device_dram_footprint(trial->device);
}

void note_serving_level(struct trial *trial, size_t footprint_bytes)
{
    bool dram = is_dram_sized(trial, footprint_bytes);
    bool cache = footprint_bytes <= device_last_cache(trial->device) / 2;
    trial_note_text(trial, "served_by", dram ? "dram" : cache ? "cache" : "cache and dram");
    if (dram)
        trial_set_limit(trial, device_dram_limit(trial->device));
}

static struct buffer filled(struct trial *trial, enum memory memory, size_t bytes, struct data data)
{
    struct buffer array = trial_memory(trial, memory, bytes);
    if (buffer_exists(array))
        LAUNCH(trial, fill, array, bytes, data);
    return array;
}

struct buffer mismatches_new(struct trial *trial)
{
    return filled(trial, MEMORY_DEVICE, sizeof(uint32_t), (struct data){0});
}

bool mismatches_plant(struct trial *trial, struct buffer read_word)
{
    uint8_t byte;
    if (!trial_copy(trial, buffer_of_host(&byte), read_word, 1))
        return false;
    byte ^= 1;
    return trial_copy(trial, read_word, buffer_of_host(&byte), 1);
}

bool mismatches_expect_one(struct trial *trial, struct buffer mismatches)
{
    uint32_t count;
    return trial_copy(trial, buffer_of_host(&count), mismatches, sizeof count) &&
           trial_expect(trial, "the count of wrong reads, with one planted,", count, 1);
}

static struct stream stream_of(enum stream_op op, size_t bytes, struct data data)
{
    return (struct stream){.op = op,
                           .bytes = bytes,
                           .data = data,
                           .threads = STREAM_TILE_BYTES / (4 * 16),
                           .vectors = 4,
                           .passes = 1};
}

bool stream_prepare(struct trial *trial, struct stream *stream, enum stream_op op,
                    size_t footprint_bytes, enum memory memory)
{
    struct data b = data_random(trial->seed);
    struct data c = data_random(trial->seed + 1);
    *stream = stream_of(op, round_down(footprint_bytes / array_counts[op], STREAM_TILE_BYTES), b);
    if (stream->bytes == 0)
        return trial_skip(trial, "each array needs at least %zu KiB", STREAM_TILE_BYTES / KIB);
    if (op == STREAM_TRIAD) {
        stream->data.first += STREAM_TRIAD_SCALE * c.first;
        stream->data.step += STREAM_TRIAD_SCALE * c.step;
    }
    stream->mismatches = mismatches_new(trial);
    stream->a = filled(trial, memory, stream->bytes, op == STREAM_READ ? b : c);
    stream->b = array_counts[op] > 1 ? filled(trial, memory, stream->bytes, b) : stream->a;
    stream->c = array_counts[op] > 2 ? filled(trial, memory, stream->bytes, c) : stream->a;
    if (memory == MEMORY_DEVICE)
        note_serving_level(trial, footprint_of(stream));
    return buffer_exists(stream->mismatches) && buffer_exists(stream->a) &&
           buffer_exists(stream->b) && buffer_exists(stream->c);
}

void stream_launch(struct trial *trial, const struct stream *stream)
{
    if (trial_needs_threads(trial, stream->threads))
        LAUNCH(trial, stream, stream);
}

static struct stream part_of(const struct stream *stream, size_t skipped_bytes, size_t bytes)
{
    struct stream part = *stream;
    part.passes = 1;
    part.bytes = bytes;
    part.data = data_from(stream->data, skipped_bytes / sizeof(uint32_t));
    part.a = buffer_at(stream->a, skipped_bytes);
    part.b = buffer_at(stream->b, skipped_bytes);
    part.c = buffer_at(stream->c, skipped_bytes);
    return part;
}

static uint32_t slices_of(const struct trial *trial, const struct stream *stream)
{
    return slice_count(trial, footprint_of(stream));
}

static struct stream next_slice(struct trial *trial, const struct stream *stream)
{
    uint32_t count = slices_of(trial, stream);
    uint32_t index = trial->slices_taken++ % count;
    size_t bytes = round_down(stream->bytes / count, STREAM_GRAIN_BYTES);
    return part_of(stream, index * bytes,
                   index + 1 < count ? bytes : stream->bytes - index * bytes);
}

/* A pass over the arrays' last part. It leaves L2 as full of unwritten lines at the start of the
 * timing as it will be at its end, so that every byte counted is one that DRAM took. */
static void launch_lead_in(struct trial *trial, const struct stream *stream)
{
    size_t bytes = round_down(device_dram_footprint(trial->device) / 4, STREAM_GRAIN_BYTES);
    struct stream tail = part_of(stream, stream->bytes - bytes, bytes);
    stream_launch(trial, &tail);
}

bool stream_sample(struct trial *trial, struct stream *stream, struct sample *sample)
{
    stream->passes = (uint32_t)smaller(trial->iterations, STREAM_MAX_PASSES);
    bool sliced = stream->passes == 1 && slices_of(trial, stream) > 1;
    struct stream timed = sliced ? next_slice(trial, stream) : *stream;
    /* A slice needs no lead-in pass, since the previous slice serves as one. */
    bool lead_in =
        !sliced && stream->op != STREAM_READ && is_dram_sized(trial, footprint_of(stream));
    if (lead_in)
        launch_lead_in(trial, stream);
    trial_timer_start(trial, lead_in ? 0 : 1);
    stream_launch(trial, &timed);
    sample->bytes = (double)footprint_of(&timed) * timed.passes;
    return trial_timer_stop(trial, sample);
}

bool stream_verify(struct trial *trial, const struct stream *stream)
{
    while (stream->op != STREAM_READ && trial->slices_taken > 0 &&
           trial->slices_taken < slices_of(trial, stream)) {
        struct stream unwritten = next_slice(trial, stream);
        stream_launch(trial, &unwritten);
    }
    struct stream check = *stream;
    check.op = STREAM_READ;
    check.passes = 1;
    if (!mismatches_plant(trial, buffer_at(check.a, check.bytes - sizeof(uint32_t))))
        return false;
    stream_launch(trial, &check);
    return mismatches_expect_one(trial, check.mismatches);
}

void stream_choose_shape(const struct trial *trial, struct stream *stream)
{
    stream->threads = trial_u32(trial, "threads");
    stream->vectors = trial_u32(trial, "vectors");
}

bool stream_prepare_flush(struct trial *trial, struct stream *flush)
{
    size_t bytes = round_down(device_dram_footprint(trial->device) / 2, STREAM_GRAIN_BYTES);
    *flush = stream_of(STREAM_READ, bytes, data_random(trial->seed));
    flush->mismatches = mismatches_new(trial);
    flush->b = flush->c = flush->a = filled(trial, MEMORY_DEVICE, bytes, flush->data);
    return buffer_exists(flush->mismatches) && buffer_exists(flush->a);
}

uint64_t doubled_until_dram(const struct trial *trial, uint64_t x, uint64_t footprint_bytes,
                            unsigned growth)
{
    for (; !is_dram_sized(trial, footprint_bytes); footprint_bytes *= growth)
        x *= 2;
    return x;
}
