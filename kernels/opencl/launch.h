/* What a launcher uses to queue a kernel. Errors show at the next wait. */
#pragma once

#include "kernels/opencl/program.h"

#define OPENCL_LAUNCHER(name, function) REGISTER_LAUNCHER(opencl, name, function)

struct argument {
    size_t bytes; /* 0 ends a list */
    const void *value;
};

/* The kernel's arguments in order, each made by one of the macros below. */
#define ARGUMENTS(...) ((const struct argument[]){__VA_ARGS__, {0}})
#define ARG_U32(number)               \
    {                                 \
        sizeof(uint32_t), &(uint32_t) \
        {                             \
            number                    \
        }                             \
    }
#define ARG_U64(number)               \
    {                                 \
        sizeof(uint64_t), &(uint64_t) \
        {                             \
            number                    \
        }                             \
    }
/* A variable as it stands: a float, a cl_mem, or a struct with no bool, size_t or buffer in it. */
#define ARG_VALUE(variable)           \
    {                                 \
        sizeof(variable), &(variable) \
    }
/* The same if the condition holds. If not, the list ends here. */
#define ARG_IF(condition, variable)                     \
    {                                                   \
        (condition) ? sizeof(variable) : 0, &(variable) \
    }
/* For a parameter declared with BUFFER (common.cl). */
#define ARG_BUFFER(buffer) {sizeof(cl_mem), &(cl_mem){(buffer).handle}}, ARG_U64((buffer).offset)
/* For a `local` pointer: that much memory for each block. */
#define ARG_LOCAL(bytes) \
    {                    \
        bytes, NULL      \
    }

/* The blocks, and the threads in each, along x and y. A 0 along y stands for 1. */
struct shape {
    size_t blocks, threads;
    size_t block_rows, thread_rows;
};

static inline size_t blocks_for(uint64_t items, uint64_t items_per_block)
{
    return (items + items_per_block - 1) / items_per_block;
}

/* The threads in a block of a kernel that suits any number. A CPU is fastest with one. */
static inline size_t opencl_threads(struct gpu *gpu, size_t wanted)
{
    const struct opencl_gpu *opencl = opencl_of(gpu);
    return opencl->is_cpu ? 1 : wanted < opencl->block_threads ? wanted : opencl->block_threads;
}

void opencl_launch(struct gpu *gpu, struct kernel_name name, struct shape shape,
                   const struct argument *arguments);

/* An OpenCL kernel cannot read a clock. So a self-timed one is launched twice, short and then with
 * all of grid_rounds, and the difference is its time. The checksum is the long launch's. */
enum short_launch {
    /* For a kernel that can be repeated. The first round's cold misses then cancel too. */
    SHORT_ONE_ROUND,
    /* For a kernel whose rounds leave traces: counters that add up, or lines that must be cold. */
    SHORT_NO_ROUND,
};

/* The kernel's parameters are TIMED (common.cl) and then `arguments`, which may be NULL. */
void opencl_launch_timed(struct gpu *gpu, struct kernel_name name, struct grid grid,
                         enum short_launch short_launch, const struct argument *arguments);
/* Launches such a kernel once, untimed and with no round, for what it does before its rounds. */
void opencl_launch_no_round(struct gpu *gpu, struct kernel_name name, struct grid grid,
                            const struct argument *arguments);
