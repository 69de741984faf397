#include "bench/cuda/textures.h"

#include "bench/cuda/runtime.h"

static struct cudaChannelFormatDesc float_channels(uint32_t width)
{
    int more = width == sizeof(float) ? 0 : 32;
    return cudaCreateChannelDesc(32, more, more, more, cudaChannelFormatKindFloat);
}

static void destroy_texture(void *texture)
{
    cudaDestroyTextureObject(*(uint64_t *)texture);
}

static bool create_texture(struct trial *trial, struct cudaResourceDesc resource,
                           struct cudaTextureDesc sampling, uint64_t *texture)
{
    cudaTextureObject_t object;
    if (!granted(trial, "the texture",
                 cudaCreateTextureObject(&object, &resource, &sampling, NULL)))
        return false;
    *texture = object;
    trial_defer(trial, destroy_texture, texture);
    return true;
}

static bool create_linear(struct trial *trial, void *memory, size_t bytes,
                          struct cudaChannelFormatDesc channels, uint64_t *texture)
{
    struct cudaResourceDesc resource = {cudaResourceTypeLinear,
                                        .res.linear = {memory, channels, bytes}};
    return create_texture(trial, resource, (struct cudaTextureDesc){0}, texture);
}

bool texture_over_words(struct trial *trial, void *words, size_t bytes, uint64_t *texture)
{
    return create_linear(trial, words, bytes,
                         cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindUnsigned),
                         texture);
}

bool texture_over_floats(struct trial *trial, void *floats, size_t bytes, uint32_t width,
                         uint64_t *texture)
{
    return create_linear(trial, floats, bytes, float_channels(width), texture);
}

bool texture_from_image(struct trial *trial, const void *texels, uint32_t side, uint32_t width,
                        bool bilinear, uint64_t *texture)
{
    struct array array;
    if (!array_create(trial, side, side, width, &array))
        return false;
    array_copy_in(&array, texels);
    enum cudaTextureAddressMode edge = bilinear ? cudaAddressModeWrap : cudaAddressModeClamp;
    struct cudaTextureDesc sampling = {.addressMode = {edge, edge, edge},
                                       .filterMode =
                                           bilinear ? cudaFilterModeLinear : cudaFilterModePoint,
                                       .normalizedCoords = bilinear};
    struct cudaResourceDesc resource = {cudaResourceTypeArray, .res.array = {array.handle}};
    return create_texture(trial, resource, sampling, texture);
}

static void free_array(void *handle)
{
    cudaFreeArray(handle);
}

bool array_create(struct trial *trial, size_t columns, size_t rows, uint32_t width,
                  struct array *array)
{
    struct cudaChannelFormatDesc channels = float_channels(width);
    cudaArray_t handle;
    if (!trial_may_allocate(trial, columns * rows * width) ||
        !granted(trial, "the array",
                 cudaMallocArray(&handle, &channels, columns, rows, cudaArrayDefault)))
        return false;
    *array = (struct array){handle, columns * width, rows};
    trial_defer(trial, free_array, handle);
    return true;
}

void array_copy_in(const struct array *array, const void *from)
{
    cudaMemcpy2DToArrayAsync(array->handle, 0, 0, from, array->row_bytes, array->row_bytes,
                             array->rows, cudaMemcpyDefault, NULL);
}

void array_copy_out(const struct array *array, void *to)
{
    cudaMemcpy2DFromArrayAsync(to, array->row_bytes, array->handle, 0, 0, array->row_bytes,
                               array->rows, cudaMemcpyDefault, NULL);
}
