/* Images. An array is a 2D image, and a texture on linear memory is a 1D image of a buffer.
 * The samplers belong to the kernels, so a texture's handle is its image. */
#include "harness/backend/opencl/driver.h"
#include "harness/backend/opencl/optional.h"

/* cl_image_desc */
struct image_shape {
    cl_uint type;
    size_t columns, rows, depth, layers, row_pitch_bytes, slice_pitch_bytes;
    cl_uint mip_levels, samples;
    cl_mem buffer;
};

static cl_mem create_image(const struct opencl_gpu *opencl, struct image_shape shape,
                           uint32_t texel_bytes, cl_uint channel_type, struct failure *failure)
{
    const cl_uint format[] = {texel_bytes == 16 ? CL_RGBA : CL_R, channel_type};
    cl_int status;
    cl_mem image =
        opencl->cl.CreateImage(opencl->context, CL_MEM_READ_ONLY, format, &shape, NULL, &status);
    if (status != CL_SUCCESS)
        failure_set(failure, "the driver refused an image of this size or format (error %d)",
                    status);
    return image;
}

static bool create_array(struct gpu *gpu, struct array *array, struct failure *failure)
{
    struct image_shape shape = {CL_MEM_OBJECT_IMAGE2D, array->columns, array->rows};
    array->handle = create_image(opencl_of(gpu), shape, array->texel_bytes, CL_FLOAT, failure);
    return array->handle != NULL;
}

static void destroy_array(struct gpu *gpu, void *handle)
{
    opencl_free(gpu, MEMORY_DEVICE, (struct buffer){handle});
}

static const size_t corner[3] = {0};

static void copy_to_array(struct gpu *gpu, const struct array *array, struct buffer from)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    const size_t region[] = {array->columns, array->rows, 1};
    cl_event *event = opencl_event(opencl);
    cl_int status =
        from.host
            ? opencl->cl.EnqueueWriteImage(opencl->queue, array->handle, false, corner, region, 0,
                                           0, from.host, 0, NULL, event)
            : opencl->cl.EnqueueCopyBufferToImage(opencl->queue, from.handle, array->handle,
                                                  from.offset, corner, region, 0, NULL, event);
    opencl_check(opencl, status, "a copy to an image");
}

static void copy_from_array(struct gpu *gpu, const struct array *array, struct buffer to)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    const size_t region[] = {array->columns, array->rows, 1};
    cl_event *event = opencl_event(opencl);
    cl_int status =
        to.host ? opencl->cl.EnqueueReadImage(opencl->queue, array->handle, false, corner, region,
                                              0, 0, to.host, 0, NULL, event)
                : opencl->cl.EnqueueCopyImageToBuffer(opencl->queue, array->handle, to.handle,
                                                      corner, region, to.offset, 0, NULL, event);
    opencl_check(opencl, status, "a copy from an image");
}

static cl_mem view_linear_memory(const struct opencl_gpu *opencl,
                                 const struct texture_source *source, struct failure *failure)
{
    bool words = source->kind == TEXTURE_WORDS;
    uint32_t texel_bytes = words ? sizeof(uint32_t) : source->texel_bytes;
    /* A sub-buffer could start anywhere, but not every driver lays an image over one. */
    if (source->memory.offset) {
        failure_set(failure, "an OpenCL image of linear memory must start where its buffer does");
        return NULL;
    }
    struct image_shape shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, source->bytes / texel_bytes,
                                .buffer = source->memory.handle};
    return create_image(opencl, shape, texel_bytes, words ? CL_UNSIGNED_INT32 : CL_FLOAT, failure);
}

static bool create_texture(struct gpu *gpu, const struct texture_source *source, uint64_t *texture,
                           struct failure *failure)
{
    *texture =
        (uintptr_t)(source->array.handle ? source->array.handle
                                         : view_linear_memory(opencl_of(gpu), source, failure));
    return *texture != 0;
}

/* An array's texture is the array itself, so it is not released here. */
static void destroy_texture(struct gpu *gpu, uint64_t texture)
{
    enum { CL_IMAGE_BUFFER = 0x1118 };
    cl_mem image = (cl_mem)(uintptr_t)texture; /* NOLINT(performance-no-int-to-ptr) */
    cl_mem buffer = NULL;
    opencl_of(gpu)->cl.GetImageInfo(image, CL_IMAGE_BUFFER, sizeof(cl_mem), (void *)&buffer, NULL);
    if (buffer)
        destroy_array(gpu, image);
}

const struct image_operations opencl_images = {create_array,    destroy_array,  copy_to_array,
                                               copy_from_array, create_texture, destroy_texture};
