/* Building on another thread, while the first probes run. One thread is enough, since drivers
 * build one program at a time. */
#include "kernels/opencl/built_program.h"

/* In the order in which a default run needs them. Any other file is built at its first use. */
static const char *const files[] = {
    "chase.cl", "fill.cl",  "register.cl",  "shared.cl", "stream.cl",   "staging.cl",
    "local.cl", "spill.cl", "ring_walk.cl", "access.cl", "constant.cl", "image_chase.cl",
    "image.cl", "sync.cl",  "transpose.cl", "sums.cl",   "saxpy.cl"};

static void *build_all(void *context)
{
    struct builder *builder = context;
    for (struct built_program *built = builder->programs; built && !builder->stop;
         built = built->next) {
        pthread_mutex_lock(&built->lock);
        program_build(builder->opencl, built);
        pthread_mutex_unlock(&built->lock);
    }
    builder->done = true;
    return NULL;
}

void opencl_start_building(struct gpu *gpu)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    /* On a CPU, the builds would take the cores that are being measured. */
    if (opencl->is_cpu)
        return;
    /* Each new program goes to the front of the list. */
    for (size_t i = sizeof files / sizeof *files; i-- > 0;)
        program_for(opencl, &(struct kernel_name){files[i]});
    struct builder *builder = &opencl->builder;
    builder->opencl = opencl;
    builder->programs = opencl->programs;
    builder->started = pthread_create(&builder->thread, NULL, build_all, builder) == 0;
}

bool opencl_finish_building(struct gpu *gpu, bool wait)
{
    struct builder *builder = &opencl_of(gpu)->builder;
    if (builder->started && (wait || builder->done)) {
        pthread_join(builder->thread, NULL);
        builder->started = false;
    }
    return !builder->started;
}
