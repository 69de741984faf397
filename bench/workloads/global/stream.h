/* Streams through global memory, timed by the GPU's timer. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/stream.h"

/* A stream's tile, unless its shape is tuned; and what a tile of any shape divides. */
#define STREAM_TILE_BYTES (16 * KIB)
#define STREAM_GRAIN_BYTES (128 * KIB)

/* In the order of enum stream_op. */
#define STREAM_OP_PARAMETER(...)                                                      \
    {                                                                                 \
        .name = "op", .help = "what the kernel does", .choices = CHOICES(__VA_ARGS__) \
    }
/* A CPU's writes to its caches would be bound by making the data, and by lines that move between
 * cores. */
#define CACHE_OP_PARAMETER                                                                 \
    {                                                                                      \
        .name = "op", .help = "what the kernel does", .choices = CHOICES("read", "write"), \
        .cpu = "read"                                                                      \
    }
/* The tile's shape, which the harness tunes. See stream_choose_shape. */
#define STREAM_SHAPE_PARAMETERS(thread_counts, vector_counts)                                     \
    {.name = "threads",                                                                           \
     .unit = "count",                                                                             \
     .help = "threads in a block",                                                                \
     .role = ROLE_TUNED,                                                                          \
     .scale = SCALE_LOG,                                                                          \
     .values = (thread_counts),                                                                   \
     .min = 32,                                                                                   \
     .max = 1024,                                                                                 \
     .power_of_two = true},                                                                       \
    {                                                                                             \
        .name = "vectors", .unit = "count", .help = "16-byte accesses for each thread and array", \
        .role = ROLE_TUNED, .scale = SCALE_LOG, .values = (vector_counts), .min = 1, .max = 8,    \
        .power_of_two = true                                                                      \
    }

/* Records which level serves a footprint of this size, and DRAM's limit if it is DRAM. */
void note_serving_level(struct trial *trial, size_t footprint_bytes);

/* `footprint_bytes` covers all the arrays, and is rounded down to whole tiles. For a tuned
 * shape, each array's share must be a multiple of STREAM_GRAIN_BYTES. */
bool stream_prepare(struct trial *trial, struct stream *stream, enum stream_op op,
                    size_t footprint_bytes, enum memory memory);
bool stream_sample(struct trial *trial, struct stream *stream, struct sample *sample);
/* Checks every word of the stream's result. */
bool stream_verify(struct trial *trial, const struct stream *stream);

/* Takes the shape from STREAM_SHAPE_PARAMETERS. Tuning changes it before each sample. */
void stream_choose_shape(const struct trial *trial, struct stream *stream);
/* Queues the stream untimed. Too many threads clip the point. */
void stream_launch(struct trial *trial, const struct stream *stream);

/* A counter in device memory for kernels that check their own loads, set to 0. */
struct buffer mismatches_new(struct trial *trial);
/* Spoils the word at `read_word`, after which one more launch must find exactly one mismatch.
 * That shows both that the earlier launches found none, and that they could have. */
bool mismatches_plant(struct trial *trial, struct buffer read_word);
bool mismatches_expect_one(struct trial *trial, struct buffer mismatches);

/* A read of four times L2: launching it pushes everything else out. */
bool stream_prepare_flush(struct trial *trial, struct stream *flush);

/* For `adjust`: doubles x until only DRAM holds its footprint, which grows by `growth` each time.
 */
uint64_t doubled_until_dram(const struct trial *trial, uint64_t x, uint64_t footprint_bytes,
                            unsigned growth);
