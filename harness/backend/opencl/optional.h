/* The OpenCL back end's optional tables. */
#pragma once

#include "harness/backend/optional.h"

extern const struct queue_operations opencl_queues;
extern const struct row_operations opencl_rows;
extern const struct memset_operations opencl_memsets;
extern const struct pinning_operations opencl_pinning;
extern const struct image_operations opencl_images;
