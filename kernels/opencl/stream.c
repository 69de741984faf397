#include "kernels/stream.h"
#include "kernels/opencl/launch.h"

static void launch_fill(struct gpu *gpu, struct buffer memory, size_t bytes, struct data data)
{
    size_t threads = opencl_of(gpu)->block_threads < 256 ? opencl_of(gpu)->block_threads : 256;
    opencl_launch(gpu, kernel_named("stream.cl", "fill"),
                  (struct shape){blocks_for(bytes, threads * 16), threads},
                  ARGUMENTS(ARG_BUFFER(memory), ARG_U64(bytes / 4), ARG_VALUE(data)));
}
OPENCL_LAUNCHER(fill, launch_fill);

static void launch_stream(struct gpu *gpu, const struct stream *stream)
{
    static const char *const ops[] = {"read", "write", "copy", "triad"};
    size_t tiles = blocks_for(stream->bytes, (size_t)stream->threads * stream->vectors * 16);
    opencl_launch(gpu, kernel_named("stream.cl", "%s_%u", ops[stream->op], stream->vectors),
                  (struct shape){tiles, stream->threads, .block_rows = stream->passes},
                  ARGUMENTS(ARG_BUFFER(stream->a), ARG_BUFFER(stream->b), ARG_BUFFER(stream->c),
                            ARG_VALUE(stream->data), ARG_BUFFER(stream->mismatches)));
}
OPENCL_LAUNCHER(stream, launch_stream);
