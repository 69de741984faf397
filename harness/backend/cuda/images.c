/* CUDA arrays and texture objects. */
#include "harness/backend/cuda/runtime.h"

static struct cudaChannelFormatDesc float_channels(uint32_t texel_bytes)
{
    int later_bits = texel_bytes == sizeof(float) ? 0 : 32;
    return cudaCreateChannelDesc(32, later_bits, later_bits, later_bits,
                                 cudaChannelFormatKindFloat);
}

static bool create_array(struct gpu *gpu, struct array *array, struct failure *failure)
{
    cuda_use(gpu);
    struct cudaChannelFormatDesc channels = float_channels(array->texel_bytes);
    cudaArray_t handle = NULL;
    cudaError_t error =
        cudaMallocArray(&handle, &channels, array->columns, array->rows, cudaArrayDefault);
    array->handle = handle;
    return granted("the array", error, failure);
}

static void destroy_array(struct gpu *gpu, void *handle)
{
    cuda_use(gpu);
    cudaFreeArray(handle);
}

static void copy_to_array(struct gpu *gpu, const struct array *array, struct buffer from)
{
    cuda_use(gpu);
    size_t row_bytes = array->columns * array->texel_bytes;
    cudaMemcpy2DToArrayAsync(array->handle, 0, 0, cuda_address(from), row_bytes, row_bytes,
                             array->rows, cudaMemcpyDefault, NULL);
}

static void copy_from_array(struct gpu *gpu, const struct array *array, struct buffer to)
{
    cuda_use(gpu);
    size_t row_bytes = array->columns * array->texel_bytes;
    cudaMemcpy2DFromArrayAsync(cuda_address(to), row_bytes, array->handle, 0, 0, row_bytes,
                               array->rows, cudaMemcpyDefault, NULL);
}

static bool reads_array(enum texture_kind kind)
{
    return kind == TEXTURE_POINT || kind == TEXTURE_BILINEAR;
}

static struct cudaResourceDesc resource_of(const struct texture_source *source)
{
    if (reads_array(source->kind))
        return (struct cudaResourceDesc){cudaResourceTypeArray,
                                         .res.array = {source->array.handle}};
    struct cudaChannelFormatDesc channels =
        source->kind == TEXTURE_WORDS
            ? cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindUnsigned)
            : float_channels(source->texel_bytes);
    return (struct cudaResourceDesc){
        cudaResourceTypeLinear,
        .res.linear = {cuda_address(source->memory), channels, source->bytes}};
}

static struct cudaTextureDesc sampling_of(enum texture_kind kind)
{
    if (!reads_array(kind))
        return (struct cudaTextureDesc){0};
    bool bilinear = kind == TEXTURE_BILINEAR;
    enum cudaTextureAddressMode edge = bilinear ? cudaAddressModeWrap : cudaAddressModeClamp;
    return (struct cudaTextureDesc){.addressMode = {edge, edge, edge},
                                    .filterMode =
                                        bilinear ? cudaFilterModeLinear : cudaFilterModePoint,
                                    .normalizedCoords = bilinear};
}

static bool create_texture(struct gpu *gpu, const struct texture_source *source, uint64_t *texture,
                           struct failure *failure)
{
    cuda_use(gpu);
    struct cudaResourceDesc resource = resource_of(source);
    struct cudaTextureDesc sampling = sampling_of(source->kind);
    cudaTextureObject_t object = 0;
    cudaError_t error = cudaCreateTextureObject(&object, &resource, &sampling, NULL);
    *texture = object;
    return granted("the texture", error, failure);
}

static void destroy_texture(struct gpu *gpu, uint64_t texture)
{
    cuda_use(gpu);
    cudaDestroyTextureObject(texture);
}

const struct image_operations cuda_images = {create_array,    destroy_array,  copy_to_array,
                                             copy_from_array, create_texture, destroy_texture};
