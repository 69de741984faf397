#include "kernels/stream.h"
#include "kernels/opencl/launch.h"

enum { CPU_TILE_WORDS = 65536 };

static void launch_fill(struct gpu *gpu, struct buffer memory, size_t bytes, struct data data)
{
    bool cpu = opencl_of(gpu)->is_cpu;
    size_t threads = opencl_threads(gpu, 256);
    uint32_t tile_words = cpu ? CPU_TILE_WORDS : (uint32_t)threads * 4;
    opencl_launch(gpu, kernel_named(cpu ? "stream_cpu.cl" : "fill.cl", "fill"),
                  (struct shape){blocks_for(bytes / 4, tile_words), threads},
                  ARGUMENTS(ARG_BUFFER(memory), ARG_U64(bytes / 4), ARG_VALUE(data),
                            ARG_IF(cpu, tile_words)));
}
OPENCL_LAUNCHER(fill, launch_fill);

static void launch_stream(struct gpu *gpu, const struct stream *stream)
{
    static const char *const ops[] = {"read", "write", "copy", "triad"};
    bool cpu = opencl_of(gpu)->is_cpu;
    uint32_t tile_words = stream->threads * stream->vectors * 4;
    /* Each block costs a CPU a call, so its tiles are as large as still leave many blocks. */
    while (cpu && tile_words < CPU_TILE_WORDS &&
           stream->bytes / 4 % (2 * (size_t)tile_words) == 0 &&
           stream->bytes / 4 / tile_words >= 16)
        tile_words *= 2;
    struct kernel_name name =
        cpu ? kernel_named("stream_cpu.cl", "stream")
            : kernel_named("stream.cl", "%s_%u", ops[stream->op], stream->vectors);
    opencl_launch(gpu, name,
                  (struct shape){blocks_for(stream->bytes / 4, tile_words),
                                 opencl_threads(gpu, stream->threads),
                                 .block_rows = stream->passes},
                  ARGUMENTS(ARG_BUFFER(stream->a), ARG_BUFFER(stream->b), ARG_BUFFER(stream->c),
                            ARG_VALUE(stream->data), ARG_BUFFER(stream->mismatches),
                            ARG_IF(cpu, tile_words), ARG_U32(stream->op)));
}
OPENCL_LAUNCHER(stream, launch_stream);

/* The other ways of staging need capabilities that OpenCL lacks. */
static void launch_staged_read(struct gpu *gpu, const struct stream *stream, enum staging staging)
{
    (void)staging;
    opencl_launch(
        gpu, kernel_named("staging.cl", "staged_read"),
        (struct shape){stream->bytes / STAGING_TILE_BYTES, opencl_threads(gpu, 256),
                       .block_rows = stream->passes},
        ARGUMENTS(ARG_BUFFER(stream->a), ARG_VALUE(stream->data), ARG_BUFFER(stream->mismatches)));
}
OPENCL_LAUNCHER(staged_read, launch_staged_read);
