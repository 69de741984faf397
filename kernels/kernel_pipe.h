/* OpenCL's own pipes: queues of packets from one kernel to another. */
#pragma once

#include "kernels/data.h"

enum { KERNEL_PIPE_THREADS = 64 };

struct kernel_pipe {
    struct buffer memory;  /* the pipe, which is freed as device memory */
    uint32_t packet_bytes; /* 4, 16 or 64 */
    uint32_t packets;      /* a multiple of KERNEL_PIPE_THREADS */
    struct data data;      /* every word of packet i is word i of this */
    struct buffer sums;    /* a word for each block of the reading kernel */
};

/* Sets `memory`. It does not exist if the device has no pipes, or none of that size. */
typedef void kernel_pipe_create_launcher(struct gpu *gpu, struct kernel_pipe *kernel_pipe);
/* One kernel fills the pipe, and a second empties it and adds up all the words. */
typedef void kernel_pipe_launcher(struct gpu *gpu, const struct kernel_pipe *kernel_pipe);
