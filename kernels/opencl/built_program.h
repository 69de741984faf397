/* What program.c and ahead.c share. */
#pragma once

#include "kernels/opencl/program.h"

enum { MAX_KERNELS = 128 };

struct built_program {
    struct built_program *next;
    struct kernel_name name;

    pthread_mutex_t lock; /* held during the build, which sets these three */
    cl_program program;
    cl_int status;
    char *log; /* only if the build failed */

    bool log_was_shown;
    struct {
        struct kernel_name name;
        cl_kernel kernel;
    } kernels[MAX_KERNELS];
    size_t kernel_count;
};

/* The entry for a kernel's file and options, built or not. Only for the measuring thread. */
struct built_program *program_for(struct opencl_gpu *opencl, const struct kernel_name *name);
/* Builds it, unless that has been tried. The caller holds its lock. */
void program_build(const struct opencl_gpu *opencl, struct built_program *built);
