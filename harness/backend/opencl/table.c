#include "harness/backend/opencl/driver.h"

DECLARE_LAUNCHERS(opencl);

const struct backend opencl_backend = {
    .name = "opencl",
    .only_by_name = true,
    .capabilities = CAPABILITY_DOUBLES,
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
};
