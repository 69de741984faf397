/* Building on other threads, while the first probes run. Builds are a third of a cold run. */
#include "kernels/opencl/built_program.h"

#include <string.h>

static void *build_all(void *context)
{
    struct builders *builders = context;
    for (struct built_program *built = builders->programs; built && !builders->stop;
         built = built->next)
        if (pthread_mutex_trylock(&built->lock) == 0) {
            program_build(builders->opencl, built);
            pthread_mutex_unlock(&built->lock);
        }
    builders->busy--;
    return NULL;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* A file that asks for the language's version needs a newer one, and so options of its own. */
static bool is_for_every_gpu(const struct embedded_source *source)
{
    return ends_with(source->path, ".cl") && !ends_with(source->path, "/common.cl") &&
           !ends_with(source->path, "_cpu.cl") && !strstr(source->text, "__OPENCL_C_VERSION__");
}

void opencl_start_building(struct gpu *gpu)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    /* On a CPU, the builds would take the cores that are being measured. */
    if (opencl->is_cpu)
        return;
    /* The list grows at its head, so the files are built from the last name to the first. */
    for (const struct embedded_source *source = embedded_sources; source->path; source++)
        if (is_for_every_gpu(source))
            program_for(opencl, &(struct kernel_name){strrchr(source->path, '/') + 1});
    struct builders *builders = &opencl->builders;
    builders->opencl = opencl;
    builders->programs = opencl->programs;
    for (size_t i = 0; i < BUILDER_THREADS; i++) {
        builders->busy++;
        if (pthread_create(&builders->threads[builders->count], NULL, build_all, builders) == 0)
            builders->count++;
        else
            builders->busy--;
    }
}

bool opencl_finish_building(struct gpu *gpu, bool wait)
{
    struct builders *builders = &opencl_of(gpu)->builders;
    if (builders->busy && !wait)
        return false;
    while (builders->count)
        pthread_join(builders->threads[--builders->count], NULL);
    return true;
}
