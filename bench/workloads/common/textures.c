#include "bench/workloads/common/textures.h"

#include "bench/workloads/common/copies.h"
#include "bench/workloads/common/on_cpu.h"

/* An OpenCL image starts where its allocation does. A CPU's large buffers start further on, at a
 * huge page. */
struct buffer texture_memory(struct trial *trial, size_t bytes)
{
    return on_cpu(trial) ? (struct buffer){whole_allocation(trial, bytes).handle}
                         : trial_memory(trial, MEMORY_DEVICE, bytes);
}

static void destroy_texture(struct gpu *gpu, void *texture)
{
    gpu->backend->images->destroy_texture(gpu, *(const uint64_t *)texture);
}

bool texture_create(struct trial *trial, const struct texture_source *source, uint64_t *texture)
{
    struct failure refusal = {0};
    if (!trial_needs(trial, CAPABILITY_IMAGES))
        return false;
    if (!trial->gpu->backend->images->create_texture(trial->gpu, source, texture, &refusal))
        return trial_skip(trial, "%s", refusal.message);
    trial_defer(trial, destroy_texture, texture);
    return true;
}

bool array_create(struct trial *trial, struct array *array)
{
    const struct image_operations *images = trial->gpu->backend->images;
    struct failure refusal = {0};
    if (!trial_needs(trial, CAPABILITY_IMAGES) ||
        !trial_may_allocate(trial, array->columns * array->rows * array->texel_bytes))
        return false;
    if (!images->create_array(trial->gpu, array, &refusal))
        return trial_skip(trial, "%s", refusal.message);
    trial_defer(trial, images->destroy_array, array->handle);
    return true;
}

void array_copy_in(struct trial *trial, const struct array *array, struct buffer from)
{
    trial->gpu->backend->images->copy_to_array(trial->gpu, array, from);
}

void array_copy_out(struct trial *trial, const struct array *array, struct buffer to)
{
    trial->gpu->backend->images->copy_from_array(trial->gpu, array, to);
}
