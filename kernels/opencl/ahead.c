/* Building on other threads, while the first probes run. Builds are a third of a cold run. */
#include "kernels/opencl/built_program.h"

#include <string.h>

/* What a default run would otherwise wait for, in its order. The cache survey builds its own. */
static const char *const needed_first[] = {"register.cl", "shared.cl", "local.cl", "stream.cl",
                                           "ring_walk.cl"};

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

static void move_to_front(struct opencl_gpu *opencl, struct built_program *built)
{
    struct built_program **link = &opencl->programs;
    while (*link != built)
        link = &(*link)->next;
    *link = built->next;
    built->next = opencl->programs;
    opencl->programs = built;
}

void opencl_start_building(struct gpu *gpu)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    /* On a CPU, the builds would take the cores that are being measured. */
    if (opencl->is_cpu)
        return;
    for (const struct embedded_source *source = embedded_sources; source->path; source++)
        if (is_for_every_gpu(source))
            program_for(opencl, &(struct kernel_name){strrchr(source->path, '/') + 1});
    for (size_t i = sizeof needed_first / sizeof *needed_first; i-- > 0;)
        move_to_front(opencl, program_for(opencl, &(struct kernel_name){needed_first[i]}));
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
