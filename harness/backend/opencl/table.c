#include "harness/backend/opencl/driver.h"
#include "harness/backend/opencl/optional.h"

DECLARE_LAUNCHERS(opencl);

const struct backend opencl_backend = {
    .name = "opencl",
    .only_by_name = true,
    .capabilities = CAPABILITY_DOUBLES | CAPABILITY_BUFFER_MAPS | CAPABILITY_KERNEL_PIPES |
                    CAPABILITY_INDEXED_CONSTANTS,
    .count = opencl_count,
    .describe = opencl_describe,
    .advice = opencl_advice,
    .open = opencl_open,
    .close = opencl_close,
    .start_building = opencl_start_building,
    .finish_building = opencl_finish_building,
    .allocate = opencl_allocate,
    .free = opencl_free,
    .copy = opencl_copy,
    .wait = opencl_wait,
    .is_lost = opencl_is_lost,
    .start_timer = opencl_start_timer,
    .stop_timer = opencl_stop_timer,
    .collect = opencl_collect,
    .launchers = opencl_launchers,
    .launchers_end = opencl_launchers_end,
    .queues = &opencl_queues,
    .rows = &opencl_rows,
    .memsets = &opencl_memsets,
    .pinning = &opencl_pinning,
    .images = &opencl_images,
};
